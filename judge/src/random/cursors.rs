//! Random programs for linear invariants. Each tests a bound that is tight, or just too tight.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{HEAD, bit, program, repeat, shuffled};
use super::program::Program;
use super::{buffers, loops};

type Shape = fn(&mut SmallRng) -> Program;

/// Counters, sums, rings, classes of bytes, indices and tables of cursors.
pub(super) fn over_numbers(seed: u64) -> Program {
    mixed(
        seed,
        loops::with_an_assertion,
        &[
            with_a_sum,
            with_a_byte,
            with_a_byte,
            with_a_grid,
            with_names,
            with_a_ring,
            with_parity,
            with_a_table,
        ],
    )
}

/// Strings that are scanned or copied.
pub(super) fn over_strings(seed: u64) -> Program {
    mixed(seed, buffers::with_a_string, &[with_copies, with_copies, with_a_token])
}

/// Elements of arrays, and entries of arrays of structs.
pub(super) fn over_elements(seed: u64) -> Program {
    mixed(seed, buffers::with_elements, &[with_records])
}

/// A third of the programs are `plain` ones.
fn mixed(seed: u64, plain: fn(u64) -> Program, shapes: &[Shape]) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    if seed.is_multiple_of(3) { plain(seed) } else { shapes.choose(rng).expect("there is one")(rng) }
}

/// An error if `value` is above `bound`, or in some programs if it is at it.
pub(super) fn at_most(rng: &mut SmallRng, value: &str, bound: impl std::fmt::Display) -> String {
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

/// A queue whose indices wrap around.
fn with_a_ring(rng: &mut SmallRng) -> Program {
    let size = rng.random_range(13..18);
    let mut advance = |index: &str| {
        let forms = [
            "# = (# + 1) % SIZE;",
            "if (++# == SIZE) # = 0;",
            "# = # + 1 < SIZE ? # + 1 : 0;",
            "# = (# + 1) % (SIZE + 1);",
        ];
        forms[rng.random_range(0..13) / 4].replace('#', index).replace("SIZE", &size.to_string())
    };
    let (put, take) = (advance("i"), advance("j"));
    let room = format!("n {} {size}", pick(rng, &["<", "<", "<", "<="]));
    let tests = [
        format!("if ((j + n) % {size} != i) reach_error();"),
        format!("if (i == j && n != 0 && n != {size}) reach_error();"),
        "if (i > j && i - j != n) reach_error();".into(),
        "if (i == j && n != 0) reach_error();".into(),
    ];
    let test = tests.choose(rng).expect("there is one");
    let turn = format!(
        "if (ndet(2)) {{\nif ({room}) {{\n{put}\nn++;\n}}\n}} else if (n > 0) {{\n{take}\nn--;\n}}\n{test}"
    );
    program(&[], format!("for (;;) {{\n{HEAD}\nif (ndet(2)) break;\n{turn}\n}}"))
}

/// A count that grows in every other turn.
fn with_parity(rng: &mut SmallRng) -> Program {
    let test = pick(rng, &["i % 2 == 0", "i % 2", "i & 1", "!(i & 1)", "i % 2 == 1", "i % 3 == 0"]);
    let end = pick(rng, &["2 * n", "2 * n", "2 * n + 1"]);
    let claim = if rng.random() { at_most(rng, "j", "n") } else { "if (j != n) reach_error();".into() };
    let turns = repeat("i", end, &format!("if ({test}) j++;"));
    program(&[], format!("n = ndet({});\n{turns}\n{claim}", rng.random_range(4..9)))
}

/// A table is filled with cursors into one buffer, and perhaps changed, before they are tested.
fn with_a_table(rng: &mut SmallRng) -> Program {
    let (most, first) = (rng.random_range(3..6), rng.random_range(0..3));
    let start = pick(rng, &["", "", "table[0] = bytes + 1;\nj = 1;", "j = ndet(2);"]);
    let fill = format!("for (i = {first}; i < n; i++) if ({}) table[j++] = bytes + i;", bit(rng));
    let changes = [
        "",
        "",
        "table[j] = 0;",
        "if (j) table[ndet(2) * (j - 1)] = bytes + n;",
        "if (j) table[j - 1] = 0;",
        "if (j) table[j - 1] = other;",
        "table[1] = bytes + 9;",
        "memset(table, 0, 8 * ndet(2));",
        "if (j > 1) memmove(table, table + 1, 8);",
    ];
    let change = pick(rng, &changes);
    let claim = match rng.random_range(0..4) {
        0 => format!("if (*entry - bytes {} {first}) reach_error();", pick(rng, &["<", "<", "<="])),
        1 => String::new(),
        _ => at_most(rng, "*entry - bytes + 1", "n"),
    };
    let end = pick(rng, &["entry < table + j", "entry < table + j", "*entry", "entry <= table + j"]);
    let tests = format!(
        "for (char **entry = table; {end}; entry++) {{\nif (!*entry || *entry == other) reach_error();\n{claim}\n}}"
    );
    program(
        &[],
        format!(
            "char bytes[12], other[1], *table[20] = {{0}};\nn = 1 + ndet({most});\n{start}\n{fill}\n{change}\n{tests}"
        ),
    )
}

/// Each entry of a table gets a cursor and a length, and perhaps is changed, before they are tested.
fn with_records(rng: &mut SmallRng) -> Program {
    let (kind, start, offset) =
        *[("char *", "bytes + i", "table[i].start - bytes"), ("int", "i", "table[i].start")]
            .choose(rng)
            .expect("there is one");
    let members = shuffled(rng, [format!("{kind} start;"), "short length;".into(), "int kind;".into()]);
    let length = pick(rng, &["n - i", "n - i", "1", "1 + ndet(2)"]);
    let stores = [
        format!("table[j].start = {start};"),
        format!("table[j].length = {length};"),
        "table[j].kind = i;".into(),
    ];
    let fill = format!("for (i = 0; i < n; i++) if ({}) {{\n{}\nj++;\n}}", bit(rng), shuffled(rng, stores));
    let changes = [
        "",
        "",
        "",
        "if (j) table[j - 1].length++;",
        "if (j) table[0].start++;",
        "if (j > 1) table[1].length = table[0].length;",
        "if (j > 1) table[0] = table[j - 1];",
        "if (j) table[j - 1].kind = -1;",
        "if (j > 1) ((char *)&table[j - 1].length)[1] = 1;",
        "if (j > 1) memset(&table[1].length, 1, 1 + ndet(2));",
    ];
    let (change, claim) = (pick(rng, &changes), at_most(rng, &format!("{offset} + table[i].length"), "n"));
    let claim =
        if rng.random_bool(0.8) { claim } else { format!("if ({offset} != table[i].kind) reach_error();") };
    let declarations = format!("char bytes[12];\nstruct {{\n{members}\n}} table[9];");
    program(
        &[],
        format!("{declarations}\nn = 1 + ndet(4);\n{fill}\n{change}\nfor (i = 0; i < j; i++) {claim}"),
    )
}
