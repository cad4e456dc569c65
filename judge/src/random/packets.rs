//! Random programs that send a short packet over a noisy line, or parse one that the adversary has picked.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{HEAD, below, bit, effect, program, repeat, shuffled};
use super::program::Program;

const PACKET: (&str, &str) = ("s", "struct { unsigned char a[8]; int length; }");

/// Noise on several bytes. What follows may depend on any of them, so it matters what is forgotten.
pub(super) fn with_noise(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let damage = format!("if ({}) s.a[i] ^= {};", bit(rng), pick(rng, &["1", "2", "i + 1"]));
    let clear = pick(rng, &["memset(s.a, 0, 8);", "memset(s.a, 1, 8);", "s.a[0] = s.a[1] = 0;"]);
    let send = format!("{clear}\n{}", repeat("i", rng.random_range(4..7), &damage));
    let test = pick(rng, &["s.a[0] == s.a[3]", "s.a[1]", "s.a[s.a[0] & 3]", "s.a[2] + s.a[3] > 1"]);
    let sum = "for (i = 0; i < 8; i++) s.length ^= s.a[i];";
    let steps = [
        effect(rng, test),
        format!("{sum}\n{}\ns.length = 0;", effect(rng, "s.length")),
        format!("if ({}) {}", bit(rng), pick(rng, &["break;", "s.a[1] = 0;", "memmove(s.a, s.a + 1, 3);"])),
    ];
    let turn = format!("{send}\n{}", shuffled(rng, steps));
    program(&[PACKET], repeat("j", rng.random_range(1..4), &turn))
}

/// A retry loop around a long check. The count of tries may steer the run, or even enter the check.
pub(super) fn with_retries(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let damage = [format!("n ^= {};", below(rng, 3)), "if (coin(0.25)) n += 3;".into()];
    let check = "for (i = 0; i < 3000; i++) n = (n * 5 + i) & 7;";
    let (start, level) = (pick(rng, &["0", "0", "0", "0", "tries"]), rng.random_range(0..4));
    let test = format!("tries {} {level}", pick(rng, &["==", "<", ">"]));
    let change = pick(rng, &["tries++;", "tries = 1;", "tries += 2;", "break;"]);
    let (good, last) = (rng.random_range(0..8), pick(rng, &["break;", "break;", "result ^= 1;"]));
    let steps = [
        format!("n = {start};\n{}\n{check}\nif (n == {good}) {last}\nn = 0;", shuffled(rng, damage)),
        effect(rng, &test),
        format!("if (tries == {} && {}) {change}", rng.random_range(0..4), bit(rng)),
    ];
    let turns = repeat("tries", rng.random_range(3..9), &shuffled(rng, steps));
    let counter = pick(rng, &["int", "unsigned char", "long"]);
    program(&[("tries", counter)], format!("{turns}\n{}", effect(rng, "tries > 2")))
}

/// A parser that tests a length and then skips that far. The test may be too lax, or the length may change after it.
pub(super) fn with_a_parser(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    // Natively, `fill` writes just the first byte, so no other is read.
    let receive = "fill(line.a);\ns.a[i] = line.a[0] & (i == 2 ? 3 : 1);\nline.a[0] = 0;";
    let start = [repeat("i", rng.random_range(4..6), receive), format!("n = 4 + {};", bit(rng))];
    let at = pick(rng, &["i", "i", "i + 1", "n - i", "2"]);
    let change = match rng.random_range(0..8) {
        0 => "memmove(s.a + i, s.a + i + 1, 2);".into(),
        1..3 => format!("s.a[{at}] = {};", pick(rng, &["0", "3", "s.a[i + 1]"])),
        _ => pick(rng, &["s.length = s.a[i];", "break;", "continue;", "i++;"]).into(),
    };
    let test = pick(rng, &["i + s.a[i] >= n", "i + s.a[i] >= n", "s.a[i] >= n - i", "i + s.a[i] > n"]);
    let guard = pick(rng, &["coin(0.1)", "!uniform(4)", "ndet(2) && coin(0.25)", "coin(0.25) && ndet(2)"]);
    let steps = [format!("if ({test}) break;"), format!("if (i < 2 && {guard}) {change}")];
    let (start, steps) = (shuffled(rng, start), shuffled(rng, steps));
    let parse = format!("for (i = 0; i < n; i += 1 + s.a[i]) {{\n{HEAD}\n{steps}\n}}\n{HEAD}");
    let failure = pick(rng, &["i > n", "i > n", "i > n", "i > n + 1", "i == n"]);
    let text = format!("{start}\n{parse}\nif ({failure} && {}) reach_error();", bit(rng));
    program(&[PACKET, ("line", "struct { unsigned char a[40]; }")], text)
}
