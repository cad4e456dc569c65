//! The `qprover` command.

fn main() -> std::process::ExitCode {
    qprover::__command()
}
