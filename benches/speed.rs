//! Runs the cases in `cases.txt`, each a name and the arguments of a run in `programs/`, and prints a table.
//!
//! `cargo bench` times every case with the default flags. Words after `--` pick the cases whose names contain one of
//! them.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

const CASES: &str = include_str!("cases.txt");
const REPEATS: usize = 3;
const TIMEOUT: &str = "10";

struct Measurement {
    seconds: f64,
    mib: u64,
    answered: bool,
    /// Summed over the properties.
    rounds: u64,
    sat_calls: u64,
    /// Of the largest last game.
    states: u64,
}

fn measure(arguments: &str) -> Measurement {
    let started = Instant::now();
    let mut child = Command::new(env!("CARGO_BIN_EXE_qprover"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs"))
        .args(shlex::split(arguments).expect("quotes that match"))
        .args(["--json", "--timeout", TIMEOUT])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("qprover starts");
    let mut json = String::new();
    child.stdout.take().expect("a pipe").read_to_string(&mut json).expect("text");
    let usage = child.wait4().expect("qprover ends");
    let seconds = started.elapsed().as_secs_f64();
    let document: Value = serde_json::from_str(&json).unwrap_or_else(|_| panic!("refused: {arguments}"));
    let list = |value: &Value| value.as_array().expect("a list").clone();
    let count = |value: &Value| value.as_u64().expect("a count");
    let results = list(&document["results"]);
    let rounds: Vec<Value> = results.iter().flat_map(|result| list(&result["rounds"])).collect();
    Measurement {
        seconds,
        mib: usage.rusage.maxrss >> 20,
        answered: results.iter().all(|result| result["status"] != "unknown"),
        rounds: rounds.len() as u64,
        sat_calls: rounds.iter().map(|round| count(&round["sat_calls"])).sum(),
        states: results.iter().map(|result| count(&result["stats"]["states"])).max().unwrap_or(0),
    }
}

fn row(cells: impl IntoIterator<Item = impl ToString>) {
    println!("| {} |", cells.into_iter().map(|cell| cell.to_string()).collect::<Vec<_>>().join(" | "));
}

fn head(titles: &[&str]) {
    row(titles);
    row(titles.iter().map(|_| "---"));
}

fn time(cases: &[(&str, &str)]) {
    head(&["Case", "Seconds", "MiB", "Rounds", "States", "SAT calls"]);
    for (name, arguments) in cases {
        let mut runs: Vec<_> = (0..REPEATS).map(|_| measure(arguments)).collect();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let run = &runs[REPEATS / 2];
        let seconds = if run.answered { format!("{:.2}", run.seconds) } else { "unknown".into() };
        let counts = [run.mib, run.rounds, run.states, run.sat_calls].map(|count| count.to_string());
        row([(*name).into(), seconds].into_iter().chain(counts));
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, but without the flag.
    if !arguments.iter().any(|word| word == "--bench") {
        return;
    }
    let words: Vec<_> = arguments.iter().filter(|&word| word != "--bench").collect();
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|&word| name.contains(word));
    let cases = CASES.lines().filter_map(|line| line.split_once(": "));
    time(&cases.filter(|(name, _)| is_picked(name)).collect::<Vec<_>>());
}
