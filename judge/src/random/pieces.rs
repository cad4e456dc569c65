//! What the programs for the tactics on wide data are made of. Coins, draws and the adversary may each take any part.

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::loops::pick;
use super::program::{Program, Sort, Tree, Variable};

/// A line at which the harness joins the runs that are in the same state.
pub(super) const HEAD: &str = "@head(__LINE__);";

/// A program with these globals, each a name and its type, beside `result`, `seen`, `i`, `j` and `n`.
pub(super) fn program(globals: &[(&'static str, &str)], text: String) -> Program {
    let common = [("result", "unsigned char"), ("seen", "_Bool"), ("i", "int"), ("j", "int"), ("n", "int")];
    let variable = |&(name, kind): &(&'static str, &str)| Variable {
        name,
        declaration: format!("{kind} {name};"),
        global: true,
    };
    Program {
        variables: common.iter().chain(globals).map(variable).collect(),
        step: Tree::new(Sort::Statement, "", []),
        body: Tree::new(Sort::Fixed, text + "\n", []),
    }
}

/// A choice of 0 or 1.
pub(super) fn bit(rng: &mut SmallRng) -> &'static str {
    pick(rng, &["coin(0.5)", "coin(0.25)", "uniform(2)", "!uniform(3)", "ndet(2)", "ndet(2)"])
}

/// A choice among so many values.
pub(super) fn below(rng: &mut SmallRng, count: u32) -> String {
    format!("{}({count})", pick(rng, &["uniform", "ndet"]))
}

/// A statement by which a property may depend on `condition`.
pub(super) fn effect(rng: &mut SmallRng, condition: &str) -> String {
    match rng.random_range(0..8) {
        0 => format!("if ({condition}) reach_error();"),
        1 => format!("if ({condition}) reward(1);"),
        2 => format!("seen = {condition};\n@if (seen) mark();"),
        3 => format!("if (({condition}) == {}) result ^= 1;", bit(rng)),
        _ => format!("if ({condition}) result ^= 1;"),
    }
}

/// In every other program, an effect that random runs seldom come to. A guess that is made from such runs is then wrong.
pub(super) fn rare_effect(rng: &mut SmallRng, condition: &str) -> String {
    let tests = Vec::from_iter((0..rng.random_range(6..10)).map(|_| bit(rng))).join(" && ");
    let text = format!("if ({tests}) {{\n{}\n}}\n{HEAD}", effect(rng, condition));
    if rng.random() { text } else { String::new() }
}

/// The statements in a random order.
pub(super) fn shuffled<const N: usize>(rng: &mut SmallRng, mut statements: [String; N]) -> String {
    statements.shuffle(rng);
    statements.join("\n")
}

/// A loop whose turns start at a head.
pub(super) fn repeat(counter: &str, end: impl std::fmt::Display, body: &str) -> String {
    format!("for ({counter} = 0; {counter} < {end}; {counter}++) {{\n{HEAD}\n{body}\n}}")
}
