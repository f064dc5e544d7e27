//! The `textstack-mcp` command.

fn main() -> std::process::ExitCode {
    teak::textstack_mcp()
}
