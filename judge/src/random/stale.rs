//! Random programs that leave data behind, to which a rare run may go back after all.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{HEAD, below, bit, effect, program, rare_effect, repeat, shuffled};
use super::program::Program;

/// A bitmap whose bits are set or cleared, a queue, or a buffer that is filled again.
pub(super) fn with_entries(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (length, earlier) = (rng.random_range(4..7), pick(rng, &["0", "1", "i / 2", "i - (i > 0)"]));
    let text = match rng.random_range(0..4) {
        0 => {
            let first = effect(rng, "!(bits >> i & 1)");
            let steps = [
                format!("if ({}) {{\n{first}\nbits |= 1u << i;\n}}", bit(rng)),
                format!("if ({}) bits |= 1u << i;", bit(rng)),
                rare_effect(rng, &format!("bits >> ({earlier}) & 1")),
            ];
            repeat("i", length, &shuffled(rng, steps))
        }
        1 => {
            let clear =
                pick(rng, &["bits &= ~(1 << i);", "bits &= ~(1u << i);", "bits = ~(1ul << i) & bits;"]);
            let first = effect(rng, "bits >> i & 1");
            let steps = [
                format!("if ({}) {{\n{first}\n{clear}\n}}", bit(rng)),
                format!("if ({}) {}", bit(rng), pick(rng, &[clear, clear, "bits |= 1u << i;"])),
                rare_effect(rng, &format!("bits >> ({earlier}) & 1")),
            ];
            let start = pick(rng, &["-1", "0x3f", "0x5d"]);
            format!("bits = {start};\n{}", repeat("i", length, &shuffled(rng, steps)))
        }
        2 => {
            let steps = [
                format!("if (n < {length} && {}) {{\nj = {};\ns.a[n++] = j;\n}}", bit(rng), bit(rng)),
                format!("if (i < n) {{\n{}\ni++;\n}}", effect(rng, "s.a[i]")),
                rare_effect(rng, &format!("s.a[{earlier}]")),
            ];
            format!("while (i < {length}) {{\n{HEAD}\n{}\n}}", shuffled(rng, steps))
        }
        _ => {
            let fill = repeat("i", "n", &format!("s.a[i] = {};", bit(rng)));
            let test = pick(rng, &["s.a[0] == s.a[n - 1]", "s.a[0] + s.a[1] > 0", "s.a[n - 1]"]);
            let old = pick(rng, &["s.a[2]", "s.a[n]", "s.a[0]"]);
            let steps = [effect(rng, test), rare_effect(rng, old)];
            repeat("j", length - 1, &format!("n = 2 + {};\n{fill}\n{}", bit(rng), shuffled(rng, steps)))
        }
    };
    let record = format!("struct {{ {} a[7]; }}", pick(rng, &["unsigned char", "short", "int"]));
    program(&[("bits", pick(rng, &["unsigned char", "unsigned", "unsigned long"])), ("s", &record)], text)
}

/// Packets that are written and summed up behind a pointer, beside a counter of statistics.
pub(super) fn with_memory(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let writes = [0, 3, 7].map(|at| format!("p->a[{at}] = {};", bit(rng)));
    let sum = "for (i = 0; i < 1208; i++) n = (n * 3 + p->a[i % 8]) % 11;";
    let clear = pick(rng, &["memset(p->a, 0, 8);", "for (i = 0; i < 8; i++) p->a[i] = i;"]);
    let send = format!(
        "{clear}\n{}\n{sum}\n{}\nn = 0;\n{HEAD}",
        shuffled(rng, writes),
        effect(rng, "n + p->a[3] < 6")
    );
    let old = pick(rng, &["p->a[0]", "p->a[7]", "p->a[3] == p->a[0]", "p->sent & 1", "p->sent > 1"]);
    let steps = [
        format!("if (j == 0 || {}) {{\n{send}\n}}", bit(rng)),
        format!("if ({}) p->sent {};", bit(rng), pick(rng, &["++", "+= 2", "--"])),
        rare_effect(rng, old),
    ];
    let turns = repeat("j", rng.random_range(2..5), &shuffled(rng, steps));
    let record = "struct { unsigned char a[8]; int sent; }";
    program(&[("s", record), ("p", "__typeof__(s) *")], format!("p = &s;\n{turns}"))
}

/// The number of the last reply, in a struct behind a pointer. The outcome may depend on it in each turn, seldom, or never.
pub(super) fn with_a_word(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let level = rng.random_range(0..20);
    let number = format!("4 * j + {}{}", below(rng, 4), pick(rng, &["", "", " + 1", " - 3", " + 120"]));
    // This is false for each value, which no analysis of ranges sees.
    let never = "p->last * p->last % 4 == 2";
    let test = match rng.random_range(0..7) {
        0 => format!("p->last == {level}"),
        1 => format!("p->last > {level}"),
        2 => "p->last & 1".into(),
        3 => "p->last == j".into(),
        4 => "*(unsigned char *) &p->last < 4".into(),
        5 => "p->a[p->last & 3]".into(),
        _ => never.into(),
    };
    let reading = match rng.random_range(0..4) {
        0 => format!("if (j == {} && {}) {{\n{}\n}}", rng.random_range(1..6), bit(rng), effect(rng, &test)),
        1 => effect(rng, &test),
        2 => format!("if ({test} && j > 4 && n) result ^= 1;"),
        _ => String::new(),
    };
    let change =
        pick(rng, &["", "", "p->last = 0;", "p->last ^= 1;", "p->a[1] = 1;", "memset(p, 0, sizeof s);"]);
    let steps = [
        format!("if ({}) p->last = {number};\n{HEAD}", bit(rng)),
        format!("if ({}) n = !n;\n{HEAD}", bit(rng)),
        format!("if ({never}) break;\n{reading}\n{HEAD}"),
        format!("if (j == 2 && n) {{\n{change}\n}}"),
    ];
    let turns = rng.random_range(6..8);
    let turns = repeat("j", turns, &shuffled(rng, steps));
    let kind = pick(rng, &["int", "unsigned short", "signed char", "long"]);
    let record = format!("struct {{ unsigned char a[4]; {kind} last; }}");
    let end = format!("if (n == {}) result ^= 1;", bit(rng));
    program(&[("s", &record), ("p", "__typeof__(s) *")], format!("p = &s;\np->a[2] = 1;\n{turns}\n{end}"))
}
