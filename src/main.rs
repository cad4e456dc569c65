//! The `qprover` command.

#[global_allocator]
static ALLOCATOR: qprover::__Allocator = qprover::__Allocator;

fn main() -> std::process::ExitCode {
    qprover::__command()
}
