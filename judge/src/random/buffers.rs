//! Random loops over short arrays in a struct, with a test that often fails in no run, or in just a few.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::program::{Program, Sort, Tree, Variable};

/// Each array has five entries, and `n` is below that.
fn program(rng: &mut SmallRng, entry: &str, statements: Vec<String>) -> Program {
    let line = |text: String| Tree::new(Sort::Statement, text + "\n", []);
    let link = pick(rng, &["", "unsigned char *link; "]);
    let record = format!("struct {{ {link}{entry} a[5]; {entry} b[5]; int length; }}");
    let variable = |(name, kind): (&'static str, &str)| Variable {
        name,
        declaration: format!("{kind} {name};"),
        global: true,
    };
    let variables = [
        ("result", "unsigned char"),
        ("seen", "_Bool"),
        ("i", "int"),
        ("j", "int"),
        ("n", "int"),
        ("s", &record),
    ];
    let start = if link.is_empty() { "" } else { "s.link = &result;\n" };
    let text = format!("{start}n = ndet(5);\n{}", "$".repeat(statements.len()));
    Program {
        variables: variables.map(variable).into(),
        step: line(String::new()),
        body: Tree::new(Sort::Fixed, text, Vec::from_iter(statements.into_iter().map(line))),
    }
}

/// A string that is changed, and then scanned.
pub(super) fn with_a_string(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let mut statements =
        vec!["for (i = 0; i < 5; i++) s.a[i] = 1 + (i == n && ndet(2));\ns.a[n] = 0;".to_owned()];
    for _ in 0..rng.random_range(0..4) {
        let (at, byte) =
            (pick(rng, &["j", "j", "n", "n / 2", "2", "4"]), pick(rng, &["0", "0", "1", "s.a[0]"]));
        let change = match rng.random_range(0..8) {
            0 => format!("if (j < n) s.a[j] = {byte};"),
            1 => format!("memset(s.a, {byte}, {at});"),
            2 => format!("memmove(s.a, s.a + {at}, 5 - {at});"),
            3 => format!("s.b[{at}] = {byte};"),
            4 => format!("((char *) &s)[s.a - (char *) &s + {at} + ndet(2)] = {byte};"),
            5 => "for (s.length = 0; s.length < n; s.length++) s.a[s.length] = 2;".into(),
            _ => format!("s.a[{at}] = {byte};"),
        };
        statements.push(format!("j = ndet(5);\n{change}"));
    }
    let (start, step) = (
        pick(rng, &["0", "0", "n", "n / 2", "1"]),
        pick(rng, &["1", "1", "1", "2", "1 + !!s.a[i + (i < 4)]"]),
    );
    let failure = pick(rng, &["i >= 5", "i >= 5", "i > n", "i > n && i > j", "i == 4", "i < n"]);
    statements
        .push(format!("for (i = {start}; i < 5 && s.a[i];) i += {step};\nif ({failure}) reach_error();"));
    program(rng, "char", statements)
}

/// Arrays that are filled and copied, and then tested entry by entry.
pub(super) fn with_elements(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let over = |rng: &mut SmallRng, body: String| {
        let range = match rng.random_range(0..10) {
            0 => "i = 1; i < n; i++",
            1 => "i = 0; i <= n; i++",
            2 => "i = 0; i < n; i += 2",
            3 => "i = n - 1; i >= 0; i--",
            _ => "i = 0; i < n; i++",
        };
        format!("for ({range}) {{\n{body}\n}}")
    };
    let first = format!("s.a[i] = {};", pick(rng, &["i", "2", "ndet(2)", "i + ndet(2)", "n - i"]));
    let mut statements = vec![over(rng, first)];
    for _ in 0..rng.random_range(0..3) {
        let change = match rng.random_range(0..9) {
            0 => "s.a[i]++;",
            1 => "s.a[n - i] = s.a[i];",
            2 => "if (j < s.a[i]) j = s.a[i];",
            3 => "((char *) s.a)[i + 1] = 1;",
            4 => "s.a[1] = 0;",
            5 => "s.length += s.a[i] > 0;",
            _ => "s.b[i] = s.a[i];",
        };
        statements.push(over(rng, change.into()));
    }
    let bound = pick(rng, &["i", "0", "2", "n", "j", "i + 1", "s.b[i]", "s.a[0]"]);
    let test = format!("if (s.a[i] {} {bound}) reach_error();", pick(rng, &["<", ">", "!="]));
    statements.push(over(rng, test));
    let entry = pick(rng, &["signed char", "short", "int", "unsigned"]);
    program(rng, entry, statements)
}
