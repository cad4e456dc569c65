//! Random loops over a counter of 8 bits. They are short enough to list, and wrap often.

use rand::prelude::*;

fn pick<'t>(rng: &mut SmallRng, texts: &[&'t str]) -> &'t str {
    texts.choose(rng).expect("there is one")
}

fn test(rng: &mut SmallRng) -> String {
    let level = rng.random_range(0..130);
    match rng.random_range(0..10) {
        0 => format!("i > {level}"),
        1 => format!("i == {level}"),
        2 => format!("i % {} == 1", rng.random_range(2..6)),
        3 => format!("i >= {level} && i < {} && i & 1", level + rng.random_range(1..4)),
        4 => "mode".into(),
        5 => "ndet(2)".into(),
        _ => format!("coin({})", pick(rng, &["0.5", "0.1", "0.01", "0.9"])),
    }
}

fn statement(rng: &mut SmallRng, depth: u32) -> String {
    match rng.random_range(if depth < 2 { 0..8 } else { 3..8 }) {
        0 | 1 => format!("if ({}) {{ {} }}", test(rng), statement(rng, depth + 1)),
        2 => format!(
            "if ({}) {{ {} }} else {{ {} }}",
            test(rng),
            statement(rng, depth + 1),
            statement(rng, depth + 1)
        ),
        3 => format!("if ({} && coin(0.02)) {{ hit = {}; return 0; }}", test(rng), rng.random_range(0..2)),
        4 => format!("if (coin(0.3)) {};", pick(rng, &["i++", "i--", "i += 2", "continue"])),
        5 => format!("reward({});", pick(rng, &["1", "0.5", "3"])),
        6 => format!("mode = {};", pick(rng, &["!mode", "coin(0.2)", "0"])),
        _ => "if (coin(0.03)) hit = !hit;".into(),
    }
}

/// A program, and a condition on its variables.
pub(crate) fn program(seed: u64) -> (String, String) {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (low, high) = (rng.random_range(0..20), rng.random_range(90..127));
    let (start, goes_on, step) = match rng.random_range(0..6) {
        0 => (high.to_string(), format!("i > {low}"), "i--"),
        1 => (high.to_string(), format!("i != {low}"), "i++"),
        2 => (format!("uniform({high})"), "i > 0".into(), "i--"),
        3 => (format!("ndet({high})"), "i != 0".into(), "i--"),
        4 => (low.to_string(), format!("i <= {high}"), "i += 2"),
        _ => (low.to_string(), format!("i < {high}"), "i++"),
    };
    let body: Vec<_> = (0..rng.random_range(2..5)).map(|_| statement(rng, 0)).collect();
    let (sign, body) = (pick(rng, &["signed", "unsigned"]), body.join("\n"));
    let text = format!(
        "int hit, mode;\nint main(void) {{\n{sign} char i = {start};\nwhile ({goes_on}) {{\n{body}\n{step};\n}}\nreturn 0;\n}}\n"
    );
    (text, pick(rng, &["hit", "!hit", "hit || mode"]).into())
}
