//! Benchmarks of the built `teak`, through its public API. `tests/bench` runs them.

mod library;
mod measure;
mod reading;
mod relevance;
mod scale;

use std::{env, path::Path, process::ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["relevance", collection] => relevance::run(Path::new(collection)),
        ["reading", pages] => reading::run(Path::new(pages)),
        ["scale"] => scale::run(),
        _ => {
            eprintln!("usage: tests/bench relevance FOLDER | reading FOLDER | scale");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
