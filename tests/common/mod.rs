//! Running `qprover` and the C compiler, and reading numbers exactly.

pub(crate) mod project;

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use dashu::rational::RBig;
use property::Question;
use serde::Deserialize;
use serde_json::value::RawValue;

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Of a longer output, a failing test shows so many lines from each end, and so many characters of each.
const SHOWN_LINES: usize = 12;
const SHOWN_CHARACTERS: usize = 240;

/// A process that has ended.
pub(crate) struct Finished {
    /// None if a signal ended it.
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl fmt::Debug for Finished {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "exit status {:?}\n{}{}", self.status, brief(&self.stderr), brief(&self.stdout))
    }
}

/// An output, cut down for the message of a failing test. Of qprover's JSON, that is a line for each result.
pub(crate) fn brief(output: &str) -> String {
    let document: serde_json::Value = serde_json::from_str(output).unwrap_or_default();
    let summary = |result: &serde_json::Value| {
        let [property, status, lower, upper, exact, stats] =
            ["property", "status", "lower", "upper", "exact", "stats"].map(|key| &result[key]);
        format!("{property}: {status} in [{lower}, {upper}], exactly {exact}, {stats}")
    };
    let mut lines: Vec<String> = match document["results"].as_array() {
        Some(results) => results.iter().map(summary).collect(),
        None => output.lines().map(str::to_owned).collect(),
    };
    if let Some(extra @ 2..) = lines.len().checked_sub(2 * SHOWN_LINES) {
        lines.splice(SHOWN_LINES..SHOWN_LINES + extra, [format!("({extra} more lines)")]);
    }
    lines.iter().flat_map(|line| line.chars().take(SHOWN_CHARACTERS).chain(['\n'])).collect()
}

pub(crate) fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Finished { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub(crate) fn qprover(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qprover"));
    command.current_dir(folder).args(arguments).env("NO_COLOR", "1");
    command
}

/// Compiles `files` to a program in `folder`, with the headers that `qprover` prints.
pub(crate) fn compile(folder: &Path, files: &[PathBuf], flags: &[&str]) -> Command {
    let print = |name, arguments: &[&str]| {
        std::fs::write(folder.join(name), finish(&mut qprover(folder, arguments)).stdout).unwrap();
    };
    print("qprover.h", &["--print-header"]);
    print("qprover_net.h", &["--print-header", "qprover_net.h"]);
    let program = folder.join("program");
    let cc = finish(
        Command::new("cc").args(flags).arg("-I").arg(folder).args(files).args(["-lm", "-o"]).arg(&program),
    );
    assert_eq!(cc.status, Some(0), "{cc:?}");
    let mut command = Command::new(program);
    command.current_dir(folder).env_remove("QPROVER_SEED");
    command
}

/// A non-negative rational, or infinity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Finite(RBig),
    Infinite,
}

impl Value {
    /// Reads a decimal, a fraction or `inf`.
    pub(crate) fn read(text: &str) -> Self {
        match property::parse(&format!("R<={text}")).map(|property| property.question) {
            Ok(Question::Threshold(_, _, number)) => Self::Finite(number),
            _ if text.trim_matches('"') == "inf" => Self::Infinite,
            _ => panic!("`{text}` is not a number"),
        }
    }
}

/// The bounds of a result or a round, with the digits that were printed.
#[derive(Debug, Deserialize)]
pub(crate) struct Interval {
    lower: Box<RawValue>,
    upper: Box<RawValue>,
    #[serde(default)]
    pub(crate) rounds: Vec<Interval>,
}

impl Interval {
    /// That of each result in a JSON document.
    pub(crate) fn of_results(json: &str) -> Vec<Self> {
        #[derive(Deserialize)]
        struct Document {
            results: Vec<Interval>,
        }
        serde_json::from_str::<Document>(json).unwrap().results
    }

    pub(crate) fn ends(&self) -> [Value; 2] {
        [&self.lower, &self.upper].map(|end| Value::read(end.get()))
    }

    /// Whether it contains `value`, and did after every round.
    pub(crate) fn always_contains(&self, value: &Value) -> bool {
        let [lower, upper] = self.ends();
        lower <= *value && *value <= upper && self.rounds.iter().all(|round| round.always_contains(value))
    }
}
