//! The `qprover` command.

fn main() {}
