//! Compiling and running C.

use std::io::{self, Error};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Compiles `source` beside itself, with the meaning that qprover gives to overflow and aliasing.
pub(crate) fn compile(source: &Path, flags: &[&str]) -> io::Result<PathBuf> {
    let program = source.with_extension("");
    let mut cc = Command::new("cc");
    cc.args(["-std=gnu17", "-w", "-fwrapv", "-fno-strict-aliasing"]).args(flags);
    output(cc.arg(source).arg("-o").arg(&program))?;
    Ok(program)
}

/// What a command prints, if it succeeds.
pub(crate) fn output(command: &mut Command) -> io::Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|error| Error::other(format!("cannot run {name}: {error}")))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        return Err(Error::other(format!("{name} failed ({}): {messages}", output.status)));
    }
    String::from_utf8(output.stdout).map_err(Error::other)
}
