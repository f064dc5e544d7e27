//! Keeps the command and setting references true. `UPDATE_EXPECT=1 tests/run reference` writes them.

use std::collections::BTreeMap;

use clap::{Arg, Command, CommandFactory};
use expect_test::expect_file;

use crate::{Cli, textstack};

const GENERATED: &str = "<!-- Generated from the code: UPDATE_EXPECT=1 tests/run reference -->";

fn with_all_below(path: String, command: &Command) -> Vec<(String, &Command)> {
    let below = command
        .get_subcommands()
        .filter(|below| !below.is_hide_set())
        .flat_map(|sub| with_all_below(format!("{path} {}", sub.get_name()), sub));
    [(path.clone(), command)].into_iter().chain(below).collect()
}

fn spelled(argument: &Arg) -> String {
    let value = argument.get_value_names().and_then(|names| names.first());
    let value = value.map_or_else(|| argument.get_id().as_str().to_uppercase(), ToString::to_string);
    let short = argument.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    match argument.get_long() {
        Some(long) if argument.is_require_equals_set() => format!("{short}--{long}[={value}]"),
        Some(long) if argument.get_action().takes_values() => format!("{short}--{long} {value}"),
        Some(long) => format!("{short}--{long}"),
        None => value,
    }
}

fn explained(argument: &Arg) -> String {
    let mut parts = vec![argument.get_help().map(ToString::to_string).unwrap_or_default()];
    let choices: Vec<_> =
        argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    if argument.get_action().takes_values() {
        parts.extend((!choices.is_empty()).then(|| format!("One of {}", choices.join(", "))));
        let defaults: Vec<_> = argument.get_default_values().iter().map(|value| value.to_string_lossy()).collect();
        parts.extend((!defaults.is_empty()).then(|| format!("Default: `{}`", defaults.join(","))));
    }
    parts.join(". ")
}

#[test]
fn the_command_reference_is_current() {
    let (teak, bridge) = (Cli::command(), textstack::Settings::command());
    let mut page = format!(
        "# Commands\n\n{GENERATED}\n\n{} The servers' flags are in [Settings](settings.md).\n",
        crate::EXIT_CODES
    );
    for (path, command) in with_all_below("teak".into(), &teak).into_iter().chain([("textstack-mcp".into(), &bridge)]) {
        let about = command.get_about().expect("every command says what it does").to_string();
        page += &format!("\n## {path}\n\n{}.\n", about.trim_end_matches('.'));
        let arguments = command.get_arguments().filter(|argument| argument.get_env().is_none());
        let rows: String =
            arguments.map(|argument| format!("| `{}` | {} |\n", spelled(argument), explained(argument))).collect();
        if !rows.is_empty() {
            page += &format!("\n| Argument | Meaning |\n| --- | --- |\n{rows}");
        }
    }
    expect_file!["../../docs/reference/commands.md"].assert_eq(&page);
}

#[test]
fn the_setting_reference_is_current() {
    let teak = Cli::command();
    let mut settings: BTreeMap<_, (&Arg, Vec<String>)> = BTreeMap::new();
    for (path, command) in with_all_below(String::new(), &teak) {
        for (name, argument) in command.get_arguments().filter_map(|argument| Some((argument.get_env()?, argument))) {
            let user = if path.is_empty() { "client commands".into() } else { format!("`{}`", path.trim()) };
            settings.entry(name).or_insert((argument, Vec::new())).1.push(user);
        }
    }
    let mut page =
        format!("# Settings\n\n{GENERATED}\n\n| Variable | Flag | For | Meaning |\n| --- | --- | --- | --- |\n");
    for (name, (argument, users)) in settings {
        page += &format!(
            "| `{}` | `{}` | {} | {} |\n",
            name.display(),
            spelled(argument),
            users.join(", "),
            explained(argument)
        );
    }
    page += "\n## textstack-mcp\n\n| Variable | Flag | Meaning |\n| --- | --- | --- |\n";
    let bridge = textstack::Settings::command();
    for (name, argument) in bridge.get_arguments().filter_map(|argument| Some((argument.get_env()?, argument))) {
        page += &format!("| `{}` | `{}` | {} |\n", name.display(), spelled(argument), explained(argument));
    }
    expect_file!["../../docs/reference/settings.md"].assert_eq(&page);
}
