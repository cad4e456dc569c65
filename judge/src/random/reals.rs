//! Random programs in which the adversary picks a `float` or a `double`, which is then assumed to be one of a few.
//!
//! The harness offers those values and their neighbours. Any other value fails the assumption as a neighbour does, so the
//! MDP is exact for each question.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{HEAD, bit, effect, program};
use super::program::Program;

/// A variable, with the literals of the values that it may have, in their order.
struct Pick {
    name: &'static str,
    kind: &'static str,
    values: Vec<String>,
}

impl Pick {
    /// The values lie around a place at which rounding, the exponent or the sign changes.
    fn new(rng: &mut SmallRng, name: &'static str, most: usize) -> Self {
        let is_float = rng.random_bool(0.7);
        let [whole, tiny, huge] = if is_float {
            [2f64.powi(24), f32::MIN_POSITIVE.into(), 2f64.powi(127)]
        } else {
            [2f64.powi(53), f64::MIN_POSITIVE, 2f64.powi(1023)]
        };
        let middle =
            *[0.0, 0.0, 0.1, 1.0, 1.0, 3.0, whole, whole, tiny, huge].choose(rng).expect("there is one");
        let middle = if rng.random_bool(0.25) { -middle } else { middle };
        let middle = if is_float { f64::from(middle as f32) } else { middle };
        let next = |&it: &f64| Some(if is_float { (it as f32).next_up().into() } else { it.next_up() });
        let before = |it: f64, _| if is_float { (it as f32).next_down().into() } else { it.next_down() };
        let count = rng.random_range(3..=most);
        let first = (0..rng.random_range(0..count)).fold(middle, before);
        let literal = |value: f64| format!("({value:e}{})", if is_float { "f" } else { "" });
        let values = std::iter::successors(Some(first), next).take(count).map(literal).collect();
        Self { name, kind: if is_float { "float" } else { "double" }, values }
    }

    fn statement(&self) -> String {
        let Self { name, kind, values } = self;
        let (low, high) = (&values[0], &values[values.len() - 1]);
        let assumption = format!("__VERIFIER_assume({name} >= {low} && {name} <= {high});");
        format!("@offer({low}, {high});\n{name} = __VERIFIER_nondet_{kind}();\n{assumption}")
    }

    fn value(&self, rng: &mut SmallRng) -> &str {
        self.values.choose(rng).expect("there are values")
    }
}

/// An expression over the picks, and the same with a value of each in its place. So a comparison of the two is close.
fn term(rng: &mut SmallRng, picks: &[Pick], depth: u32) -> [String; 2] {
    let own = picks.choose(rng).expect("there is a pick");
    if depth == 0 {
        return [own.name.into(), own.value(rng).into()];
    }
    let left = term(rng, picks, depth - 1);
    let right = match rng.random_range(0..4) {
        0 => term(rng, picks, depth - 1),
        1 => [own.value(rng); 2].map(String::from),
        _ => [pick(rng, &["1", "3", "0.5f", "0.1f", "0.1", "-2", "0.0f", "1e30f"]); 2].map(String::from),
    };
    let forms = ["A + B", "A - B", "B - A", "A * B", "A * B", "A / B", "B / A", "-A", "fabs(A)", "(float) A"];
    let form = pick(rng, &forms);
    [0, 1].map(|side| format!("({})", form.replace('A', &left[side]).replace('B', &right[side])))
}

fn condition(rng: &mut SmallRng, picks: &[Pick]) -> String {
    let depth = rng.random_range(1..3);
    let [value, sample] = term(rng, picks, depth);
    match rng.random_range(0..10) {
        0 => format!("{value} != {value}"),
        1 => format!("1 / {value} < 0"),
        2 => format!("fabs({value}) < 1e18 && (long long) {value} % 4 == {}", rng.random_range(0..4)),
        3 => format!("!({value} <= {sample})"),
        _ => format!("{value} {} {sample}", pick(rng, &["<", "<=", "==", "==", "!=", ">", ">="])),
    }
}

/// One or two picks. Coins may come before them, and between the tests of them.
pub(super) fn with_picks(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let picks = if rng.random_bool(0.25) {
        vec![Pick::new(rng, "x", 6), Pick::new(rng, "y", 6)]
    } else {
        vec![Pick::new(rng, "x", 40)]
    };
    let mut lines = vec![];
    for (position, own) in picks.iter().enumerate() {
        lines.extend(rng.random_bool(0.3).then(|| format!("n = {};", bit(rng))));
        lines.push(own.statement());
        for _ in 0..rng.random_range(1..4) {
            let (test, bit) = (condition(rng, &picks[..=position]), bit(rng));
            lines.push(match rng.random_range(0..6) {
                0 => format!("if ({bit}) {} = {};", own.name, term(rng, &picks[..=position], 1)[0]),
                1 => effect(rng, &format!("({test}) == n")),
                2 => effect(rng, &format!("{test} && {bit}")),
                3 => format!("if ({bit}) {{\n{}\n}}", effect(rng, &test)),
                _ => effect(rng, &test),
            });
            lines.push(HEAD.into());
        }
    }
    let last = condition(rng, &picks);
    lines.push(format!("if (({last}) == coin(0.25)) result ^= 1;"));
    program(&Vec::from_iter(picks.iter().map(|it| (it.name, it.kind))), lines.join("\n"))
}
