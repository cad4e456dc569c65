//! Random computations on a value that is just too wide for qprover to list.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{HEAD, below, bit, effect, program, repeat, shuffled};
use super::program::Program;

/// The `choice` of `x` and a bit `j` in either order, the `work` on them, and a test of `x` that a choice may enter.
fn tested(rng: &mut SmallRng, kind: &str, choice: String, work: &str) -> Program {
    let choices = [choice, format!("j = {};", bit(rng))];
    let test = match rng.random_range(0..6) {
        0 => format!("x >> {} & 1", rng.random_range(0..3)),
        1 => format!("(x & 3) == {}", below(rng, 3)),
        2..5 => format!("(x & 63) == {} + j", rng.random_range(0..8)),
        _ => format!("x < {} + j", rng.random_range(1..12)),
    };
    let turn = format!("{}\n{work}\n{HEAD}\n{}", shuffled(rng, choices), effect(rng, &test));
    let forget = pick(rng, &["x = n = 0;", "n = 0;\nx &= 1;"]);
    program(&[("x", kind)], repeat("i", rng.random_range(1..3), &format!("{turn}\n{forget}")))
}

/// A few bits that go through a CRC or a hash. Some have a bit too many for a truth table.
pub(super) fn with_a_deep_term(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (count, factor) = (rng.random_range(17..70), rng.random_range(1..128) * 2 + 1);
    let mut step = || match rng.random_range(0..7) {
        0 => format!("x = x * {factor} + (x >> 3);"),
        1 => "x ^= x >> 2;\nx += j + 1;".into(),
        2 => format!("x = (signed char) x < 9 ? x + {factor} : ~x;"),
        3 => format!("x = x >> 1 ^ (-(x & 1) & {factor});"),
        4 => format!("x += x % {factor} ^ n;"),
        _ => format!("x = x & 128 ? x << 1 ^ {factor} : x << 1;"),
    };
    let work = format!("for (int k = 0; k < 12; k++) {{\n{}\n{}\n}}", step(), step());
    let other = if rng.random_bool(0.2) { below(rng, 17) } else { "1".into() };
    let choice = format!("x ^= {};\nn = {other};", below(rng, count));
    let kind = pick(rng, &["unsigned char", "unsigned char", "unsigned short", "signed char"]);
    tested(rng, kind, choice, &work)
}

/// Look-ups in a table, which in some programs is not constant after all.
pub(super) fn with_a_table(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let entry = pick(rng, &["unsigned char", "signed char", "short"]);
    let entries = Vec::from_iter((0..72).map(|_| rng.random_range(-3..20).to_string())).join(", ");
    let index = pick(rng, &["x", "x + j", "x + 5", "(x ^ 21) & 63", "x * 3 & 63", "63 - x"]);
    let change = pick(rng, &["", "", "table[7] = j;", "table[x] = 1;", "table[x / 2]++;"]);
    let again = pick(rng, &["", "", "x = table[(x ^ n) & 63];", "x += table[n];"]);
    let constant = if change.is_empty() { "static const " } else { "" };
    // The harness does not keep the table, so no head lies within its life.
    let work = format!(
        "{{\n{constant}{entry} table[] = {{{entries}}};\n{change}\nx = table[{index}];\n{again}\n}}\nn = 0;"
    );
    let count = rng.random_range(33..65);
    let choice = format!("x = n = {};", below(rng, count));
    tested(rng, "int", choice, &work)
}

/// A draw modulo a number that has few values, and one that is scaled or taken modulo a constant. Either may be read in another way too.
pub(super) fn with_a_remainder(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let divisor = pick(rng, &["1 + n / 4", "3 + (n & 3)", "2 + n / 8", "5 + j + (n & 2)", "20 + n % 2"]);
    let draw = format!("x = uniform({});", pick(rng, &["17", "23", "32"]));
    let picks = [format!("n = {};", below(rng, 17)), draw];
    let first = match rng.random_range(0..6) {
        0 => format!("x = x % ({divisor}) + (x > 9);"),
        1 => format!("x /= {divisor};"),
        2 => format!("x = (x - 8) % ({divisor});"),
        _ => format!("x %= {divisor};"),
    };
    let first = format!("{first}\n{}", effect(rng, "x < 2"));
    // Just a draw of whole bits is split into its remainder and its quotient.
    let (count, constant) = (pick(rng, &["32", "64"]), rng.random_range(3..35));
    let rest = pick(rng, &["", "", "", " + (n > 9)", " + n % 3"]);
    let scalings = ["n * # >> 8", "n * # / 256", "n / 3", "(255 - n) * # / 256"];
    let scaled = pick(rng, &scalings).replace('#', &(30 + constant).to_string());
    let second = match rng.random() {
        true => format!("n = uniform({count});\nx = n % {constant}{rest};"),
        false => format!("n = uniform(256);\nx = ({scaled}){rest};"),
    };
    let (kind, choice) = (pick(rng, &["int", "unsigned", "unsigned char", "long"]), shuffled(rng, picks));
    tested(rng, kind, choice, &format!("{first}\nx = n = 0;\n{HEAD}\n{second}\nn = 0;"))
}
