//! The `teak` command.

fn main() -> std::process::ExitCode {
    teak::teak()
}
