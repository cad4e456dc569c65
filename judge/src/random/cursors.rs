//! Random programs for linear invariants. Each tests a bound that is tight, or just too tight.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{HEAD, bit, program, repeat};
use super::program::Program;
use super::{buffers, loops};

type Shape = fn(&mut SmallRng) -> Program;

/// Counters, sums, classes of bytes and indices.
pub(super) fn over_numbers(seed: u64) -> Program {
    mixed(seed, loops::with_an_assertion, &[with_a_sum, with_a_byte, with_a_byte, with_a_grid, with_names])
}

/// Strings that are scanned or copied.
pub(super) fn over_strings(seed: u64) -> Program {
    mixed(seed, buffers::with_a_string, &[with_copies, with_copies, with_a_token])
}

/// A third of the programs are `plain` ones.
fn mixed(seed: u64, plain: fn(u64) -> Program, shapes: &[Shape]) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    if seed.is_multiple_of(3) { plain(seed) } else { shapes.choose(rng).expect("there is one")(rng) }
}

/// An error if `value` is above `bound`, or in some programs if it is at it.
fn at_most(rng: &mut SmallRng, value: &str, bound: impl std::fmt::Display) -> String {
    format!("if ({value} {} {bound}) reach_error();", pick(rng, &[">", ">", ">="]))
}

/// A test of `byte`, with the least and the greatest value that pass it.
fn class(rng: &mut SmallRng, byte: &str) -> (String, u8, u8) {
    let classes = [
        ("isdigit(#)", b'0', b'9'),
        ("(isdigit)(#)", b'0', b'9'),
        ("isalpha(#)", b'A', b'z'),
        ("isxdigit(#)", b'0', b'f'),
        ("isspace(#)", b'\t', b' '),
        ("(isalpha(#) || # == '_' || isdigit(#))", b'0', b'z'),
        ("(# >= 'a' && # <= 'f')", b'a', b'f'),
        ("((unsigned) (# - '0') < 8)", b'0', b'7'),
        ("((unsigned char) ((# | 32) - 'a') < 26)", b'A', b'z'),
        ("((# & 0xc0) == 0x80)", 0x80, 0xbf),
        ("((signed char) # < -2)", 0x80, 0xfd),
    ];
    let (test, least, greatest) = *classes.choose(rng).expect("there is one");
    (test.replace('#', byte), least, greatest)
}

/// A sum that grows by a few in each turn, perhaps in a short inner loop.
fn with_a_sum(rng: &mut SmallRng) -> Program {
    let (most, turns) = (rng.random_range(2..5), rng.random_range(4..10));
    let step = match rng.random_range(0..6) {
        0 => format!("sum += ndet({});", most + 1),
        1 => format!("sum += {} ? {most} : {};", bit(rng), pick(rng, &["1", "0", "-1"])),
        2 => repeat("j", most, &format!("if ({}) sum++;", bit(rng))),
        3 => repeat("j", most, &format!("sum++;\nif ({}) break;", bit(rng))),
        4 => format!("for (j = ndet({}); j > 0; j--) sum++;", most + 1),
        _ => format!("sum += ndet({most});\nif (i == {} && {}) sum += 2;", turns - 2, bit(rng)),
    };
    let test = match rng.random_range(0..5) {
        0 => at_most(rng, "sum", most * (turns - 1)),
        1 => at_most(rng, "sum", format!("{most} * n")),
        2 => at_most(rng, &format!("sum / {most}"), "i"),
        _ => at_most(rng, "sum", format!("{most} * i")),
    };
    let (inside, after) = if rng.random() { (&*test, "") } else { ("", &*test) };
    let text = format!("n = ndet({turns});\n{}\n{after}", repeat("i", "n", &format!("{inside}\n{step}")));
    program(&[("sum", pick(rng, &["int", "unsigned", "long", "short", "unsigned char"]))], text)
}

/// Bytes from the adversary, which are bounded by just the class that they are in.
fn with_a_byte(rng: &mut SmallRng) -> Program {
    let (test, least, greatest) = class(rng, "c");
    let (inside, after) = match rng.random_range(0..5) {
        0 => (at_most(rng, "c", greatest), String::new()),
        1 => (at_most(rng, &least.to_string(), "c"), String::new()),
        2 => (format!("j = c - {least};"), at_most(rng, "j", greatest - least)),
        3 => (format!("if ({}) j++;", class(rng, "c").0), "if (j) reach_error();".into()),
        _ => {
            (format!("if (c == {}) j++;", rng.random_range(least..=greatest)), "if (j) reach_error();".into())
        }
    };
    let other = pick(rng, &["", "", " else break;"]);
    let turn = format!("c = nondet_uchar();\nif ({test}) {{\n{inside}\n}}{other}\nc = 0;");
    let text = format!("n = ndet(4);\n{}\n{HEAD}\n{after}", repeat("i", "n", &turn));
    program(&[("c", pick(rng, &["unsigned char", "unsigned char", "int"]))], text)
}

/// Nested loops over an array of two dimensions, with a test of how far they get.
fn with_a_grid(rng: &mut SmallRng) -> Program {
    let rows = pick(rng, &["n", "n", "n", "n - 1", "n + 1"]);
    let columns = pick(rng, &["width", "width", "width + 1", "i + 1", "3"]);
    let write = pick(rng, &["s.a[i][j] = i + j;", "s.a[j][i] = s.a[i][j] + 1;", "s.a[i][3 - j] = 1;"]);
    let (value, bound) = *[
        ("&s.a[i][j] - &s.a[0][0]", "4 * n - 2"),
        ("(char *) &s.a[j][i] - (char *) &s", "10 * sizeof s.a[0][0]"),
        ("4 * i + j", "10"),
        ("i + j", "n + width - 2"),
        ("sum", "3 * i + j"),
        ("sum", "3 * n - 1"),
    ]
    .choose(rng)
    .expect("there is one");
    let body = format!("{write}\n{}\nsum += s.a[i][j] != 0;", at_most(rng, value, bound));
    let text = format!("n = ndet(4);\nwidth = ndet(4);\n{}", repeat("i", rows, &repeat("j", columns, &body)));
    let record = format!("struct {{ {} a[4][4]; }}", pick(rng, &["signed char", "short", "int"]));
    program(&[("width", "int"), ("sum", "int"), ("s", &record)], text)
}

/// Loads from a static table of pointers, at an index that the adversary picks. The last entry is null.
fn with_names(rng: &mut SmallRng) -> Program {
    let letters = [(); 4].map(|()| rng.random_range(b'a'..=b'e'));
    let entries = letters.map(|letter| format!("\"{}z\"", char::from(letter))).join(", ");
    let (first, count) = (rng.random_range(0..2), rng.random_range(2..5));
    let greatest = letters[first..4.min(first + count)].iter().max().expect("there are entries");
    let index = match rng.random_range(0..4) {
        0 => format!("j = {first} + ndet({count});"),
        1 => format!("j = {first} + nondet_uchar() % {count};"),
        2 => format!("j = nondet_uchar();\nif (j < {first} || j >= {}) j = {first};", first + count),
        _ => format!("j = {first} + i % {count};"),
    };
    let test = match rng.random_range(0..4) {
        0 => "if (!names[j]) reach_error();".into(),
        1 => format!("if (names[j] == names[{}]) reach_error();", pick(rng, &["0", "4"])),
        _ => at_most(rng, "names[j] && names[j][0]", greatest),
    };
    let turns = repeat("i", "n", &format!("{index}\n{HEAD}\n{test}"));
    let table = format!("static const char *{}names[] = {{{entries}, 0}};", pick(rng, &["", "const "]));
    program(&[], format!("{table}\nn = ndet(6);\n{turns}"))
}

/// Strings that are joined in a buffer, under a test that should keep them off a zero in it. There is room beyond that.
fn with_copies(rng: &mut SmallRng) -> Program {
    let fill = "n = ndet(5);\nfor (i = 0; i < 5; i++) s.a[i] = 1 + (i == n && ndet(2));\ns.a[n] = 0;";
    let (copy, length, most) = match rng.random_range(0..5) {
        0 | 1 => ("strcpy(line.a, s.a);", "#", 4),
        2 => ("strcpy(line.a, s.a);\nstrcat(line.a, \"/\");", "# + 1", 5),
        3 => ("strcpy(line.a, \"ab\");\nstrcat(line.a, s.a);", "# + 2", 6),
        _ => ("strcpy(line.a, s.a);\nstrcat(line.a, s.a);", "2 * #", 8),
    };
    let length = length.replace('#', pick(rng, &["n", "strlen(s.a)"]));
    let guard = format!("{length} {} j{}", pick(rng, &["<", "<="]), pick(rng, &["", "", " + 1"]));
    let change = pick(rng, &["", "", "", "line.a[ndet(4)] = 0;"]);
    let scan = pick(rng, &["i = strlen(line.a);", "for (i = 0; line.a[i];) i++;"]);
    let clear = format!("j = ndet({});\nmemset(line.a, 1, 12);\nline.a[j] = 0;", most + 1);
    let text =
        format!("{fill}\n{clear}\nif ({guard}) {{\n{copy}\n{change}\n{scan}\n{}\n}}", at_most(rng, "i", "j"));
    program(&[("s", "struct { char a[5]; }"), ("line", "struct { char a[12]; }")], text)
}

/// A scan that goes on while the bytes are in a class. It stops at the terminator unless the class has 0.
fn with_a_token(rng: &mut SmallRng) -> Program {
    let (test, least, greatest) = class(rng, "s.a[i]");
    let fill = format!(
        "n = ndet(6);\nfor (i = 0; i < 6; i++) s.a[i] = {least};\nj = ndet(6);\ns.a[j] = {};\ns.a[n] = 0;",
        [least - 1, greatest, greatest + 1][rng.random_range(0..3)]
    );
    let test = match rng.random_range(0..6) {
        0 => format!("!{test}"),
        1 => format!("({test} || s.a[i] < {})", rng.random_range(0..2)),
        2 => format!("s.a[i] && !{}", class(rng, "s.a[i]").0),
        _ => test,
    };
    let (step, bound) = (pick(rng, &["1", "1", "1", "2"]), pick(rng, &["n", "5"]));
    let text = format!("{fill}\nfor (i = 0; i < 6 && {test};) i += {step};\n{}", at_most(rng, "i", bound));
    program(&[("s", "struct { unsigned char a[6]; }")], text)
}
