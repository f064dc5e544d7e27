//! Benchmarks of the built `teak`, through its public API. `tests/bench` runs them.

mod measure;
mod relevance;

use std::{env, path::Path, process::ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["relevance", collection] => relevance::run(Path::new(collection)),
        _ => {
            eprintln!("usage: tests/bench relevance FOLDER");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
