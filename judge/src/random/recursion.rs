//! Random recursive programs. Each tests a bound on what the recursion leaves, which is tight or just too tight.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::cursors::at_most;
use super::loops::pick;
use super::pieces::{bit, program};
use super::program::{Program, Sort, Tree};

pub(super) fn with_recursion(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let shapes = [with_a_result, with_a_result, with_a_counter, with_a_cursor, with_a_buffer];
    shapes.choose(rng).expect("there is one")(rng)
}

fn with_step(program: Program, step: String) -> Program {
    Program { step: Tree::new(Sort::Fixed, step + "\n", []), ..program }
}

/// A function of two numbers, which may call itself twice and may use its own variables afterwards.
fn with_a_result(rng: &mut SmallRng) -> Program {
    let (most, gain) = (rng.random_range(3..7), rng.random_range(1..3));
    let (kind, base) = (pick(rng, &["int", "long", "unsigned"]), pick(rng, &["b", "b", "0", "1"]));
    let body = match rng.random_range(0..6) {
        0 => format!("return step(a - 1, b + {gain});"),
        1 => format!("return step(a - 1, b) + {gain};"),
        2 => format!("return {} ? step(a - 1, b + {gain}) : step(a - 1, b);", bit(rng)),
        3 => format!("{kind} r = step(a - 1, b);\nreturn r >= b + {most} ? r : r + {gain};"),
        4 => format!("{kind} r = step(a - 1, b + {gain});\nif (r < b) reach_error();\nreturn r;"),
        _ => format!("return step(0, step(a - 1, b)) + {gain};"),
    };
    let bound =
        pick(rng, &["j + # * n", "j + # * n", "j + n", "j + # * n + 1"]).replace('#', &gain.to_string());
    let test = at_most(rng, "x", bound);
    let main = format!("n = ndet({most});\nj = ndet(3);\nx = step(n, j);\n{test}");
    with_step(
        program(&[("x", kind)], main),
        format!("static {kind} step(int a, {kind} b) {{\nif (a <= 0) return {base};\n{body}\n}}"),
    )
}

/// The recursion counts in a global, or through a pointer to a local of some caller, or to the heap.
fn with_a_counter(rng: &mut SmallRng) -> Program {
    let count = pick(rng, &["i++;", "++*p;", "++*p;", "*p += 1;\ni++;"]);
    let (before, after) = if rng.random() { (count, "") } else { ("", count) };
    let call = match rng.random_range(0..5) {
        0 => "int own = *p;\nstep(&own, a - 1);\n*p = own;".into(),
        1 => "int own = 0;\nstep(&own, a - 1);\nif (own > a) reach_error();".into(),
        2 => "int *own = calloc(1, sizeof *own);\nstep(own, a - 1);\n*p += *own;\nfree(own);".into(),
        3 => format!("if ({}) step(p, a - 1);", bit(rng)),
        _ => "step(p, a - 1);".to_string(),
    };
    let value = pick(rng, &["j", "j", "i"]);
    let main = format!("n = ndet({});\nstep(&j, n);\n{}", rng.random_range(3..7), at_most(rng, value, "n"));
    with_step(
        program(&[], main),
        format!("static void step(int *p, int a) {{\nif (a <= 0) return;\n{before}\n{call}\n{after}\n}}"),
    )
}

/// The recursion returns a cursor, or null.
fn with_a_cursor(rng: &mut SmallRng) -> Program {
    let (guard, skip) =
        (pick(rng, &["p >= end", "p >= end", "p > end", "end - p < 2"]), rng.random_range(1..3));
    let nested = pick(
        rng,
        &[
            "return step(p, end);",
            "p = step(p, end);\nreturn p ? step(p, end) : p;",
            "return step(p, end) ? p : 0;",
        ],
    );
    let step = format!(
        "static char *step(char *p, char *end) {{\nif ({guard}) return 0;\np += {skip};\nif ({}) return p;\n{nested}\n}}",
        bit(rng)
    );
    let test = at_most(rng, "after - bytes", "n");
    let main = format!(
        "char bytes[12];\nn = ndet(6);\nchar *after = step(bytes, bytes + n);\nif (after) {{\n{test}\n}}"
    );
    with_step(program(&[], main), step)
}

/// The caller has read a byte that the recursion may overwrite.
fn with_a_buffer(rng: &mut SmallRng) -> Program {
    let write = pick(rng, &["", "", "p[a] = 7;", "if (a == 2) p[0] = 7;", "if (a == 9) p[0] = 7;"]);
    let step =
        format!("static void step(char *p, int a) {{\nif (a <= 0) return;\nstep(p, a - 1);\n{write}\n}}");
    let main = "char bytes[8] = {0};\nn = ndet(4);\nj = ndet(4);\nbytes[ndet(2)] = 1;\n\
        if (bytes[j] != 7) {\nstep(bytes, n);\nif (bytes[j] == 7) reach_error();\n}";
    with_step(program(&[], main.into()), step)
}
