//! Each `console` block of the README and the manual shows what its commands really print.

#[expect(dead_code, reason = "each test crate uses a part")]
mod common;

use std::path::Path;

use common::{ROOT, finish, qprover};

/// The lines without what they say of time and of the size of the game.
fn lasting(text: &str) -> Vec<&str> {
    let effort = text.lines().find_map(|line| line.find("  States")).unwrap_or(usize::MAX);
    let lines = text.trim_end().lines().filter(|line| !line.contains(" engine: "));
    lines.map(|line| line.get(..effort).unwrap_or(line).trim_end()).collect()
}

#[test]
fn the_examples_are_real() {
    for page in [
        "README.md",
        "docs/command-line.md",
        "docs/existing-code.md",
        "docs/experiments.md",
        "docs/heuristics.md",
        "docs/properties.md",
    ] {
        let text = std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
        let blocks = text.split("```").filter_map(|block| block.strip_prefix("console"));
        let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ qprover ").skip(1)).collect();
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let (arguments, shown) = example.split_once('\n').unwrap();
            let run = finish(&mut qprover(Path::new(ROOT), shlex::split(arguments).unwrap()));
            assert_eq!(lasting(&(run.stderr + &run.stdout)), lasting(shown), "{page}: {arguments}");
        }
    }
}
