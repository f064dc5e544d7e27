//! The commands `teak` and `textstack-mcp`.

mod client;
mod commands;
mod framing;
mod output;
#[cfg(all(test, feature = "server"))]
mod reference;
#[cfg(feature = "server")]
mod serve;
mod sign_in;
mod textstack;

use std::{env, io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use client::ClientOptions;
use teak_proto::Refusal;

/// A personal library that you host yourself and share with your AI assistant.
#[derive(Parser)]
#[command(name = "teak", version, max_term_width = 100, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    client: ClientOptions,
}

const EXIT_CODES: &str = "Exit codes: 2 usage, 3 credentials, 4 not found, 5 rate limit, 1 anything else.";

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "server")]
    #[command(flatten)]
    Server(serve::Command),
    #[cfg(feature = "server")]
    #[command(name = serve::EXTRACT, hide = true)]
    Extract,
    #[command(flatten)]
    Client(Box<commands::Command>),
    /// Print a script that completes Teak's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn teak() -> ExitCode {
    #[cfg(feature = "server")]
    serve::choose_cryptography();
    finish(run(arguments()))
}

pub fn textstack_mcp() -> ExitCode {
    finish(textstack::run(arguments()))
}

/// An empty variable is how many tools say "not set". For a list of what is trusted, it must not mean the default.
fn arguments<T: Parser>() -> T {
    fn without_empty_variables(command: clap::Command) -> clap::Command {
        command.mut_subcommands(without_empty_variables).mut_args(|argument| {
            let is_empty = argument.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty());
            let is_list = matches!(argument.get_value_names(), Some([name]) if name == "HOSTS" || name == "RANGES");
            if is_empty && !is_list { argument.env(None::<&'static str>) } else { argument }
        })
    }
    T::from_arg_matches(&without_empty_variables(T::command()).get_matches()).unwrap_or_else(|fault| fault.exit())
}

fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Whoever reads the output, such as `head`, has had enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let refusal = error.downcast_ref::<Refusal>();
    let message = refusal.map_or_else(|| format!("{error:#}"), |refusal| refusal.message.clone());
    output::complain(&message);
    ExitCode::from(match refusal.map(|refusal| refusal.status.as_u16()) {
        _ if error.is::<commands::Usage>() => 2,
        Some(401 | 403) => 3,
        Some(404) => 4,
        Some(429) => 5,
        _ => 1,
    })
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        #[cfg(feature = "server")]
        Command::Server(command) => serve::runtime()?.block_on(command.run()),
        #[cfg(feature = "server")]
        Command::Extract => serve::extract(),
        Command::Client(command) => {
            let client = cli.client.connect()?;
            on_this_thread(command.run(&client)).map_err(|error| client.explain(error))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "teak", &mut script);
            Ok(io::Write::write_all(&mut io::stdout(), &script)?)
        }
    }
}

fn on_this_thread(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // Dropping it would wait for a read of standard input that may never end.
    runtime.shutdown_background();
    outcome
}
