//! The top-level modules of `src/` depend on each other in one direction, and just the command meets the terminal.

use std::fs;
use std::path::Path;

use crate::common::ROOT;

/// Each module may use those before it.
const LAYERS: [&str; 10] =
    ["format", "request", "outcome", "verify", "output", "report", "api", "witness", "cli", "bench"];

const THE_COMMAND: [&str; 2] = ["cli", "bench"];
const FOR_THE_COMMAND: [&str; 8] =
    ["clap", "print!", "println!", "stdout()", "stderr()", "process::exit", "signal_hook", "ProgressBar"];

/// The code of a module and of those inside it, without comments.
fn code(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            let text = fs::read_to_string(path).unwrap();
            text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
        }
        Err(_) => String::new(),
    }
}

/// The top-level modules that the code names, as in `crate::a::b` or `crate::{a, b}`.
fn uses(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths
        .filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .filter(|it| !it.is_empty())
}

#[test]
fn no_modules_form_a_circle() {
    let folder = Path::new(ROOT).join("src");
    assert_eq!(
        fs::read_dir(&folder).unwrap().count(),
        LAYERS.len() + ["lib.rs", "main.rs"].len(),
        "a module has no layer"
    );
    for (index, layer) in LAYERS.into_iter().enumerate() {
        let code = code(&folder.join(layer));
        assert!(!code.is_empty() && !code.contains("super::super"), "{layer}");
        uses(&code).for_each(|used| assert!(LAYERS[..=index].contains(&used), "{layer} uses {used}"));
    }
}

#[test]
fn just_the_command_reads_flags_prints_or_exits() {
    for layer in LAYERS.into_iter().filter(|layer| !THE_COMMAND.contains(layer)) {
        let code = code(&Path::new(ROOT).join("src").join(layer));
        FOR_THE_COMMAND.iter().for_each(|word| assert!(!code.contains(word), "{layer} has {word}"));
    }
}
