//! A program in a folder of its own.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{Finished, ROOT, brief, finish, qprover};

/// `Pmin fail` is 0 and `Pmax fail` is 19/100.
pub(crate) const MESSAGES: &str = include_str!("../../examples-c/messages.c");

/// A folder that holds `main.c`.
pub(crate) struct Project(pub(crate) TempDir);

impl Project {
    pub(crate) fn new(program: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap()).with("main.c", program)
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub(crate) fn with_examples(self) -> Self {
        for folder in ["examples-c", "models"] {
            symlink(Path::new(ROOT).join(folder), self.0.path().join(folder)).unwrap();
        }
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// A shell that finds `qprover`, and whose home is the folder.
    pub(crate) fn shell(&self, script: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_qprover")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(&self.0).env("PATH", path).env("HOME", self.0.path());
        command.env("NO_COLOR", "1");
        command
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        qprover(self.0.path(), shlex::split(arguments).unwrap())
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, status: i32) -> Finished {
        let run = finish(&mut self.command(arguments));
        assert_eq!(run.status, Some(status), "{arguments}: {run:?}");
        run
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), status).stdout).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_has(output: &str, parts: &[&str]) {
    for part in parts {
        assert!(output.contains(part), "no `{part}` in:\n{}", brief(output));
    }
}
