//! Random loops over counters, which are short enough to run path by path, and often wrap.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::program::{Program, Sort, Tree, Variable};

pub(super) fn pick<'t>(rng: &mut SmallRng, texts: &[&'t str]) -> &'t str {
    texts.choose(rng).expect("there is one")
}

fn coin(rng: &mut SmallRng) -> String {
    format!("coin({})", pick(rng, &["0.5", "0.1", "0.25", "0.9", "1.0 / 3"]))
}

/// A loop between two statements, whose body has up to three more before its step.
fn program(rng: &mut SmallRng, texts: [String; 4], statement: fn(&mut SmallRng) -> String) -> Program {
    program_over(rng, &["signed char", "unsigned char"], texts, statement)
}

/// The same with counters of one of these types.
fn program_over(
    rng: &mut SmallRng,
    types: &[&str],
    [before, condition, step, after]: [String; 4],
    statement: fn(&mut SmallRng) -> String,
) -> Program {
    let line = |text: String| Tree::new(Sort::Statement, text + "\n", []);
    let body = Vec::from_iter((0..rng.random_range(1..4)).map(|_| line(statement(rng))));
    // No run takes this branch, but qprover cannot tell, so player 1 has a choice on the way to the loop.
    let unmodelled =
        "int none = 0;\n__asm__(\"nop\" : \"+r\"(none));\nif (none) {\nif (coin(0.5)) result = 1;\n}\n";
    let before = if rng.random_bool(0.15) { format!("{before}\n{unmodelled}") } else { before };
    let text = format!(
        "{before}\nwhile ({condition}) {{\n@head(__LINE__);\n{}{step}\n}}\n{after}\n",
        "$".repeat(body.len())
    );
    let counter = pick(rng, types);
    let variable = |(name, kind): (&'static str, &str)| Variable {
        name,
        declaration: format!("{kind} {name};"),
        global: true,
    };
    let variables =
        [("result", "unsigned char"), ("seen", "_Bool"), ("mode", "_Bool"), ("i", counter), ("j", counter)];
    Program {
        variables: variables.map(variable).into(),
        step: line(String::new()),
        body: Tree::new(Sort::Fixed, text, body),
    }
}

/// A counter that is just compared with constants, or with a draw.
pub(super) fn with_one_counter(seed: u64) -> Program {
    fn test(rng: &mut SmallRng) -> String {
        let level = rng.random_range(0..70);
        match rng.random_range(0..11) {
            0 => format!("i > {level}"),
            1 => format!("i == {level}"),
            2 => format!("i % {} == 1", rng.random_range(2..6)),
            3 => format!("uniform({}) {} i", rng.random_range(17..24), pick(rng, &["<", ">=", "==", ">"])),
            4 => "mode".into(),
            5 => "ndet(2)".into(),
            _ => coin(rng),
        }
    }
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (low, high) = (rng.random_range(0..8), rng.random_range(35..60));
    let (start, condition, step) = match rng.random_range(0..7) {
        0 => (high.to_string(), format!("i > {low}"), "i--;"),
        1 => ("230".into(), format!("i != {high}"), "i++;"),
        2 => (format!("uniform({high})"), "i > 0".into(), "i--;"),
        3 => (format!("ndet({high})"), "i != 0".into(), "i--;"),
        4 => (low.to_string(), format!("i <= {}", 2 * high), "i += 2;"),
        5 => ("90".into(), "i > 80".into(), "i++;"),
        _ => (low.to_string(), format!("i < {high}"), "i++;"),
    };
    program(rng, [format!("i = {start};"), condition, step.into(), "result += mode;".into()], |rng| {
        let action = pick(
            rng,
            &[
                "reward(1);",
                "mode = !mode;",
                "if (coin(0.025)) break;",
                "if (coin(0.3)) continue;",
                "result = 1;",
            ],
        );
        let action = if rng.random_bool(0.1) {
            pick(rng, &["if (coin(0.2)) i--;", "if (coin(0.2)) i++;"])
        } else {
            action
        };
        format!("if ({}) {{\n{action}\n}}", test(rng))
    })
}

/// Counters that move at random, set rewards, and are compared with each other.
pub(super) fn with_two_counters(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let high = rng.random_range(17..26);
    let (before, condition, step) = match rng.random_range(0..7) {
        0 => (format!("j = {high};"), "i < j".into(), "i++;"),
        1 => (format!("i = {};", rng.random_range(0..90)), "coin(0.5)".into(), "i++;"),
        2 => (format!("i = ndet({high});"), "i > 0".into(), "i--;"),
        3 => (format!("i = {high};"), format!("i > 0 && i < {}", 2 * high), "i += coin(0.5) ? 1 : -1;"),
        4 => (format!("i = 3 * {high};"), "i > 20".into(), "i += coin(0.9) ? -1 : 1;"),
        5 => (String::new(), format!("i != {high}"), "i++;\nj += coin(0.5) ? 1 : -1;"),
        _ => (format!("i = {high};"), "i > 0".into(), "if (++j >= i) {\nj = 0;\ni--;\n}"),
    };
    let after = pick(
        rng,
        &[
            "result = i;",
            "result = j;",
            "reward(j * j);",
            "result = i > j;",
            "result = 1;",
            "reward(2 * i + 256);",
        ],
    );
    program(rng, [before, condition, step.into(), after.into()], |rng| {
        let (coin, reward) = (coin(rng), pick(rng, &["1", "0.5", "i + 128", "0.5 * (j + 128)", "3"]));
        match rng.random_range(0..12) {
            0 => format!("if ({coin}) continue;"),
            1 => "if (coin(0.025)) break;".into(),
            2 => format!("if (ndet(2)) {{\nif ({coin}) continue;\nreward(2);\n}}"),
            3 => format!("if ({coin}) j++;"),
            4 => format!("if (uniform(20) < {}) continue;", rng.random_range(1..10)),
            5 => format!("if (i == {}) continue;", rng.random_range(0..200)),
            6 | 7 => format!("if ({coin}) reward({reward});"),
            _ => format!("reward({reward});"),
        }
    })
}

/// A bound that the adversary picks, in a loop that may or may not end.
pub(super) fn with_any_bound(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (before, condition, step) = match rng.random_range(0..5) {
        0 => ("i = nondet_uchar();", "i > 0", "i--;"),
        1 => ("i = nondet_uchar();", "i != 0", "i -= 2;"),
        2 => ("i = nondet_uchar();", "i < 100", "i += 3;"),
        3 => ("i = nondet_uchar();", "i <= 127", "i++;"),
        _ => ("j = ndet(24);", "i < j", "i++;"),
    };
    program(rng, [before, condition, step, "result = 1;"].map(String::from), |rng| {
        let coin = coin(rng);
        match rng.random_range(0..10) {
            0 => format!("if (i == {}) continue;", rng.random_range(0..256)),
            1 => format!("if (ndet(2) && {coin}) continue;"),
            2 => format!("if (i > {} && ndet(2)) continue;", rng.random_range(60..256)),
            3 => format!("if ({coin}) mode = !mode;\nif (mode) continue;"),
            4 => "if (coin(0.025)) break;".into(),
            _ => format!("if ({coin}) continue;"),
        }
    })
}

/// Counters of any width, with a test of them that leads to an error. Often it holds in no run, or in just a few.
pub(super) fn with_an_assertion(seed: u64) -> Program {
    fn number(rng: &mut SmallRng) -> String {
        let small = rng.random_range(2..9);
        match rng.random_range(0..16) {
            0 => format!("i % {small}"),
            1 => format!("j / {small}"),
            2 => format!("(j - i) % {small}"),
            3 => format!("((j - {small}) >> 1)"),
            4 => format!("(i & {small})"),
            5 => format!(
                "({}) (j - i)",
                pick(rng, &["unsigned char", "signed char", "unsigned", "unsigned short"])
            ),
            6 => format!("(i < j ? i : {small})"),
            7 => "i * j".into(),
            8 => "~j".into(),
            9 => format!("j % (i + {small} | 1)"),
            10 | 11 => format!("j - {} * i", small / 2),
            _ => pick(rng, &["i", "j", "i + j", "i - j"]).into(),
        }
    }
    fn assertion(rng: &mut SmallRng) -> String {
        let (relation, level) = (pick(rng, &["<", ">", "==", "==", ">="]), rng.random_range(-6..30));
        let guard = pick(rng, &["", "", "", "mode && ", "i != j && "]);
        format!("if ({guard}{} {relation} {level}) reach_error();", number(rng))
    }
    let rng = &mut SmallRng::seed_from_u64(seed);
    let high = rng.random_range(4..15);
    let (before, condition, step) = match rng.random_range(0..6) {
        0 => (format!("j = ndet({high});"), "i < j && i < 20".into(), "i++;"),
        1 => (
            format!("j = nondet_uchar();\n__VERIFIER_assume(j >= 2 && j < {high});"),
            "i != 12".into(),
            "i++;",
        ),
        2 => (format!("i = {high};"), "i > 0".into(), "i--;"),
        3 => (format!("i = -{high};"), "i != 2".into(), "i++;"),
        4 => (format!("j = {high};"), format!("i < {high} && ndet(2)"), "i += 1 + ndet(2);"),
        _ => (String::new(), format!("i <= {high}"), "i++;"),
    };
    let (types, after) = (
        ["signed char", "unsigned char", "short", "int", "unsigned", "long", "unsigned long"],
        assertion(rng),
    );
    program_over(rng, &types, [before, condition, step.into(), after], |rng| match rng.random_range(0..9) {
        0 => assertion(rng),
        1 => format!("if ({}) j++;", coin(rng)),
        2 => "if (ndet(2)) j--;".into(),
        3 => format!("j += {};", rng.random_range(1..4)),
        4 => format!("j = {};", number(rng)),
        5 => "if (mode) j++;\nmode = !mode;".into(),
        6 => format!("if (j > {}) j = 0;", rng.random_range(2..9)),
        7 => "if (coin(0.1)) break;".into(),
        _ => "j += ndet(3);".into(),
    })
}
