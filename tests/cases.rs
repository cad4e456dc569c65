//! End-to-end cases. Each C file in `examples-c/` or in a folder of `tests/cases/` says what is expected
//! of it, in comments. So does each system there, whose comments start with `#`. Deeper folders hold the other files of a case.
//!
//! | line | meaning |
//! | --- | --- |
//! | `// RUN: ARGUMENTS` | starts a case: `qprover FILE ARGUMENTS`, in the file's folder, with each engine |
//! | `// VALUE: 1/6` | the bounds converge, and contain this in every round |
//! | `// ENCLOSES: 1/6` | they contain it, and need not converge |
//! | `// VERDICT: holds` | the threshold `holds`, or is `violated` or `unknown` |
//! | `// REFUSED: TEXT` | the exit status is 2, and the message has this text |
//! | `// SAYS: TEXT` | the output has this text |
//! | `// STATES: 2000` | the last game has at most so many states |
//! | `// ENGINE: game` | run with this engine alone |
//! | `// WHY: TEXT` | where the expected value comes from |
//! | `// NATIVE` | a case of its own: compiled with `cc`, the file exits with 0 |

#[expect(dead_code, reason = "each test crate uses a part")]
mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Finished, Interval, ROOT, Value, compile, finish, qprover};
use dashu::rational::RBig;
use libtest_mimic::{Arguments, Trial};

/// Ends a case that would otherwise never end. No case comes near it.
const LAST_RESORT: [&str; 2] = ["--timeout", "120"];

#[derive(Clone)]
struct Case {
    line: usize,
    arguments: Vec<String>,
    engines: Vec<String>,
    /// Each is a key and its text.
    expectations: Vec<(String, String)>,
}

fn main() {
    let groups =
        entries(&Path::new(ROOT).join("tests/cases")).into_iter().chain([Path::new(ROOT).join("examples-c")]);
    let files = groups.flat_map(|group| entries(&group));
    let sources = files.filter(|file| match file.extension().and_then(|it| it.to_str()) {
        Some("toml") => fs::read_to_string(file).unwrap().contains("[[node]]"),
        extension => matches!(extension, Some("c" | "i")),
    });
    libtest_mimic::run(&Arguments::from_args(), sources.flat_map(trials).collect()).exit();
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn trials(file: PathBuf) -> Vec<Trial> {
    let name = file.strip_prefix(ROOT).unwrap().display().to_string();
    let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
    let mut trials = Vec::new();
    for case in cases(&text) {
        for engine in case.engines.clone() {
            let (file, case) = (file.clone(), case.clone());
            trials
                .push(trial(format!("{name}:{}:{engine}", case.line), move || check(&file, &case, &engine)));
        }
    }
    if trials.is_empty() {
        trials.push(trial(name.clone(), || panic!("the file has no `// RUN:` line")));
    }
    if text.lines().any(|line| line == "// NATIVE") {
        trials.push(trial(format!("{name}:native"), || run_natively(file)));
    }
    trials
}

fn trial(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}

fn cases(text: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let comment =
            line.strip_prefix("// ").or(line.strip_prefix("# ").filter(|_| text.contains("[[node]]")));
        let Some((key, rest)) = comment.and_then(|comment| comment.split_once(": ")) else { continue };
        if key == "RUN" {
            let arguments = shlex::split(rest).expect("arguments as in a shell");
            let engines = vec!["game".to_owned(), "explicit".to_owned()];
            cases.push(Case { line: index + 1, arguments, engines, expectations: Vec::new() });
        } else if let Some(case) = cases.last_mut() {
            match key {
                "WHY" => {}
                "ENGINE" => case.engines = vec![rest.to_owned()],
                _ => case.expectations.push((key.to_owned(), rest.to_owned())),
            }
        }
    }
    cases
}

fn check(file: &Path, case: &Case, engine: &str) {
    let mut command = qprover(file.parent().unwrap(), [file.file_name().unwrap()]);
    command.args(&case.arguments).args(["--json", "--self-check", "--engine", engine]);
    if !case.arguments.iter().any(|argument| argument == LAST_RESORT[0]) {
        command.args(LAST_RESORT);
    }
    let run = finish(&mut command);
    assert!(!case.expectations.is_empty(), "the case expects nothing");
    for (key, text) in &case.expectations {
        assert!(meets(&run, case, key, text), "expected {key}: {text}, but {run:?}");
    }
}

fn meets(run: &Finished, case: &Case, key: &str, text: &str) -> bool {
    let document: serde_json::Value = serde_json::from_str(&run.stdout).unwrap_or_default();
    let result = &document["results"][0];
    let interval = || Interval::of_results(&run.stdout).remove(0);
    let given = |flag| case.arguments.iter().any(|argument| argument == flag);
    match key {
        "VALUE" => {
            let value = Value::read(text);
            run.status == Some(0)
                && result["status"] == "converged"
                && interval().always_contains(&value)
                && (given("--epsilon") || is_narrow(&interval()))
                && result["exact"].as_str().map(Value::read) == given("--exact").then_some(value)
        }
        "ENCLOSES" => matches!(run.status, Some(0 | 1 | 3)) && interval().always_contains(&Value::read(text)),
        "VERDICT" => {
            let status = [("holds", 0), ("violated", 1), ("unknown", 3)].into_iter().find(|it| it.0 == text);
            result["status"] == text && run.status == status.map(|it| it.1)
        }
        "REFUSED" => run.status == Some(2) && run.stdout.is_empty() && run.stderr.contains(text),
        "SAYS" => run.stderr.contains(text) || run.stdout.contains(text),
        "STATES" => result["stats"]["states"].as_u64().is_some_and(|states| states <= text.parse().unwrap()),
        _ => panic!("unknown key {key}"),
    }
}

/// Whether the interval is within the default precision, with a little to spare for its decimals.
fn is_narrow(interval: &Interval) -> bool {
    match interval.ends() {
        [Value::Finite(lower), Value::Finite(upper)] => (&upper - lower) * RBig::from(999_999) <= upper,
        [lower, upper] => lower == upper,
    }
}

fn run_natively(file: PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    // Without built-ins it is the C library that answers, and not the compiler.
    let run = finish(&mut compile(folder.path(), &[file], &["-w", "-fno-builtin"]));
    assert_eq!(run.status, Some(0), "{run:?}");
}
