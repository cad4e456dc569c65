//! What is compiled and run natively: `qprover.h`, the examples and the models of the C library.

#[expect(dead_code, reason = "each test crate uses a part")]
mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{ROOT, compile, finish};

const STRICT: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

fn paths(names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| Path::new(ROOT).join(name)).collect()
}

#[test]
fn the_header_draws_at_random_from_its_seed() {
    let folder = tempfile::tempdir().unwrap();
    let files = paths(&["tests/native/choices.c", "tests/native/choices_elsewhere.c"]);
    let mut program = compile(folder.path(), &files, &STRICT);
    let runs = ["1", "1", "2"].map(|seed| finish(program.env("QPROVER_SEED", seed)));
    assert_eq!(runs[0].stdout, runs[1].stdout);
    assert_ne!(runs[0].stdout, runs[2].stdout);

    for run in runs {
        assert_eq!(run.status, Some(0));
        let counts: Vec<i32> = run.stdout.split_whitespace().map(|count| count.parse().unwrap()).collect();
        // Each is within five standard deviations of its mean.
        for (count, (mean, spread)) in counts.iter().zip([(15_000, 530), (10_000, 460), (60, 40), (0, 0)]) {
            assert!((count - mean).abs() <= spread, "{counts:?}");
        }
    }
}

#[test]
fn every_example_compiles_cleanly_and_ends() {
    for entry in fs::read_dir(Path::new(ROOT).join("examples-c")).unwrap() {
        let (file, folder) = (entry.unwrap().path(), tempfile::tempdir().unwrap());
        if file.extension().is_some_and(|extension| extension == "c") {
            let run = finish(&mut compile(folder.path(), &[file], &STRICT));
            assert!(matches!(run.status, Some(0 | 1)) || run.stderr.contains("Assertion"), "{run:?}");
        }
    }
}

/// The second opinion on the derivation in ping.c: with the adversary's choice made by a fair coin, a request
/// goes unanswered with probability 1 - 0.9 * 0.9 * 0.9.
#[test]
fn ping_loses_requests_at_the_derived_rate() {
    let folder = tempfile::tempdir().unwrap();
    let mut ping =
        compile(folder.path(), &paths(&["examples-c/ping.c"]), &["-DPROBES=50000", "-DWANTED=50000"]);
    let run = finish(&mut ping);
    let answered = run.stdout.lines().filter(|line| line.starts_with("64 bytes from")).count();
    // 500 is five standard deviations.
    assert!(answered.abs_diff(36_450) <= 500, "{answered}");
    assert!(run.stdout.contains(&format!("50000 packets transmitted, {answered} received")));
}

#[test]
fn the_library_models_agree_with_the_system() {
    let output = |models: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let mut files = paths(&["tests/native/exercise_library.c"]);
        files.extend(models.iter().map(|model| Path::new(ROOT).join(format!("frontend/library/{model}.c"))));
        let run = finish(&mut compile(folder.path(), &files, &["-w", "-fno-builtin"]));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        run.stdout
    };
    // The other models rest on what the engines provide, and have cases in `cases/library`.
    let modelled = output(&[
        "byte_order",
        "compare",
        "ctype",
        "ctype_tables",
        "integer",
        "search",
        "sort",
        "sprintf",
        "strerror",
        "string",
        "strtol",
    ]);
    let real = output(&[]);
    let mut last = "";
    for (modelled, real) in modelled.lines().zip(real.lines()) {
        assert_eq!(modelled, real, "after {last}");
        last = real;
    }
    assert_eq!(modelled.len(), real.len());
}
