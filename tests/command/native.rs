//! What is compiled and run natively: `qprover.h`, the examples and the models of the C library.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{ROOT, compile, finish};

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

/// Runs a program of `tests/native` with the system's library and with the models in its place.
fn assert_models_agree(exercise: &str, models: &[&str]) {
    let output = |models: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let mut files = paths(&[exercise, "tests/native/model_support.c"]);
        for model in models {
            let includes = ["system.h", "prelude.h", &format!("{model}.c")]
                .map(|name| format!("#include \"{ROOT}/frontend/library/{name}\"\n"));
            let file = folder.path().join(format!("{model}.c"));
            fs::write(&file, format!("#define errno (*__errno_location())\n{}", includes.concat())).unwrap();
            files.push(file);
        }
        let run = finish(&mut compile(folder.path(), &files, &["-w", "-fno-builtin"]));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        run.stdout
    };
    let (modelled, real) = (output(models), output(&[]));
    let mut last = "";
    for (modelled, real) in modelled.lines().zip(real.lines()) {
        assert_eq!(modelled, real, "after {last}");
        last = real;
    }
    assert_eq!(modelled.len(), real.len());
}

/// The models that neither test has rest on what the engines provide, and have cases in `cases/library`.
#[test]
fn the_library_models_agree_with_the_system() {
    let models = [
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
    ];
    assert_models_agree("tests/native/exercise_library.c", &models);
}

#[test]
fn the_models_of_options_and_addresses_agree_with_the_system() {
    assert_models_agree("tests/native/exercise_utilities.c", &["getopt", "inet", "netdb", "sscanf"]);
}

/// The second opinion on docs/existing-code.md: with one try and half of all datagrams lost, 3 runs in 4 fail.
#[test]
fn an_unedited_client_runs_natively_on_the_lossy_channel() {
    let folder = tempfile::tempdir().unwrap();
    let files = paths(&["examples-c/existing/nettime.c", "examples-c/existing/network.c"]);
    let mut client =
        compile(folder.path(), &files, &[&STRICT[..], &["-DLOSS=0.5", "-D_GNU_SOURCE"]].concat());
    client.args(["--tries=1", "192.0.2.1"]);
    let statuses = (0..300).map(|seed| finish(client.env("QPROVER_SEED", seed.to_string())).status);
    let failures =
        statuses.inspect(|status| assert!(matches!(status, Some(0 | 1)))).filter(|&it| it == Some(1));
    // 38 is five standard deviations.
    assert!(failures.count().abs_diff(225) <= 38);
}
