//! Random programs made of fragments, each of which is at the edge of what C defines, or of ending.
//!
//! `fragments.txt` has the fragments and their notation. It just steers the odds: what a program does is known
//! from its native runs alone.

use std::fmt::Write;
use std::sync::LazyLock;

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// The probability that a fragment can get a value from beyond its edge.
const CROSSING: f64 = 0.4;
/// The probability that the result of an operation is not used, so that a slice may drop it.
const UNUSED: f64 = 0.3;

const TYPES: [&str; 6] = ["char", "unsigned char", "short", "int", "unsigned", "long"];
const PROBABILITIES: [&str; 6] = ["0.5", "0.5", "0.25", "0.1", "0.9", "0.01"];

/// Each header, with the starts of the names that need it. A program has just those, since they take time to read.
pub(super) const HEADERS: [(&str, &str); 13] = [
    ("assert.h", "assert"),
    ("ctype.h", "isalpha isdigit isspace toupper"),
    ("errno.h", "errno"),
    ("limits.h", "INT_M LONG_M"),
    ("math.h", "floor ceil sqrt fabs lround"),
    ("setjmp.h", "setjmp"),
    ("signal.h", "SIG"),
    ("stdarg.h", "va_list"),
    ("stdio.h", "printf snprintf sprintf sscanf puts fgets fread"),
    ("stdlib.h", "malloc calloc free abort exit atexit atoi strtol strtoul abs qsort bsearch getenv div"),
    ("string.h", "mem str"),
    ("unistd.h", "_exit read write getpid"),
    ("arpa/inet.h", "hton inet_"),
];

/// A piece of C that uses the variable `k`.
struct Fragment {
    name: &'static str,
    /// Values of `k` with which it is defined and ends.
    within: Vec<&'static str>,
    /// Values with which it may not be, or may not.
    beyond: Vec<&'static str>,
    /// What it needs at file scope.
    definitions: &'static str,
    statements: &'static str,
}

static FRAGMENTS: LazyLock<Vec<Fragment>> = LazyLock::new(|| {
    let read = |text: &'static str| {
        let (head, body) = text.split_once('\n')?;
        let (name, values) = head.split_once(": ")?;
        let (within, beyond) = values.split_once(" | ").unwrap_or((values, ""));
        let (definitions, statements) = body.split_once("--\n").unwrap_or(("", body));
        let [within, beyond] = [within, beyond].map(|list| list.split_whitespace().collect());
        Some(Fragment { name, within, beyond, definitions, statements })
    };
    let texts = include_str!("fragments.txt").split("\n== ").skip(1);
    texts.map(|text| read(text).expect("a fragment starts with its name and its values")).collect()
});

pub(super) struct Program {
    /// All but the headers and `sum`. No name but `main` is also in the program of another seed.
    pub(super) definitions: String,
    /// Whether it calls a function that qprover leaves to the adversary. Its native runs are then some of many.
    pub(super) is_open: bool,
}

impl Program {
    pub(super) fn generate(seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let (mut definitions, mut body, mut is_open) = (String::new(), String::new(), false);
        for index in 0..rng.random_range(1..=3) {
            // The seeds go through the fragments in turn, so that a short run has them all.
            let which = if index == 0 { seed as usize } else { rng.random_range(0..FRAGMENTS.len()) };
            let fragment = &FRAGMENTS[which % FRAGMENTS.len()];
            is_open |= fragment.name.starts_with("outside");
            let (own, statements) = instance(&mut rng, fragment, &format!("_{seed}_{index}"));
            definitions += &own;
            body += &statements;
        }
        let result = ["0", "sum % 3", "sum", "256 * (sum & 1)"].choose(&mut rng).expect("there are results");
        let _ = writeln!(definitions, "int main(void) {{\n{}    return {result};\n}}", indent(&body));
        Self { definitions, is_open }
    }

    pub(super) fn source(&self) -> String {
        let words = || self.definitions.split(|it: char| !it.is_alphanumeric() && it != '_');
        let is_used = |start| words().any(|word| word.starts_with(start) && word != "struct");
        let headers = HEADERS.iter().filter(|(_, starts)| starts.split(' ').any(is_used));
        let headers: String = headers.map(|(header, _)| format!("#include <{header}>\n")).collect();
        format!("{headers}unsigned sum;\n{}", self.definitions)
    }
}

fn pick<'a>(rng: &mut SmallRng, options: &[&'a str]) -> &'a str {
    options.choose(rng).expect("there are options")
}

fn indent(text: &str) -> String {
    text.lines().filter(|line| !line.is_empty()).map(|line| format!("    {line}\n")).collect()
}

/// The definitions and the statements of a fragment, with a way to choose its `k`.
fn instance(rng: &mut SmallRng, fragment: &Fragment, suffix: &str) -> (String, String) {
    let [usual, other] = [(); 2].map(|()| pick(rng, &fragment.within));
    let beyond = fragment.beyond.choose(rng).copied().unwrap_or(other);
    let rare = if rng.random_bool(CROSSING) { beyond } else { other };
    let coin = format!("coin({})", pick(rng, &PROBABILITIES));
    let choice = match rng.random_range(0..12) {
        0 => format!("int k = ndet(2) ? {rare} : {usual};"),
        1 => format!("int values[] = {{{usual}, {rare}, {other}}}, k = values[uniform(3)];"),
        2 => format!(
            "int tries = 0;\nwhile (tries < 2 && {coin}) tries++;\nint k = tries == 2 ? {rare} : {usual};"
        ),
        // In these two, just a relation between variables keeps `k` within the edge.
        3 => format!(
            "int heads = {coin}, tails = !heads, k = heads ? {other} : {usual};\nif (heads && tails) k = {beyond};"
        ),
        4 => format!("int heads = {coin}, k = heads ? {beyond} : {usual};\nif (heads) k = {rare};"),
        _ => format!("int k = {coin} ? {rare} : {usual};"),
    };
    let (mut definitions, mut statements) = (fragment.definitions.to_owned(), uses(rng, fragment.statements));
    match rng.random_range(0..6) {
        0 | 1 => {
            let _ = writeln!(definitions, "static void part@(int k) {{\n{}}}", indent(&statements));
            statements =
                pick(rng, &["part@(k);", "part@(k);", "void (*call)(int) = part@;\ncall(k);"]).into();
        }
        2 => statements = format!("for (int round = 0; round < 2; round++) {{\n{}}}", indent(&statements)),
        _ => {}
    }
    let block = format!("{{ // {}\n{}}}\n", fragment.name, indent(&format!("{choice}\n{statements}")));
    let (size, ty) = (rng.random_range(2..=9).to_string(), pick(rng, &TYPES));
    [definitions, block]
        .map(|text| alternatives(rng, &text).replace('@', suffix).replace("$N", &size).replace("$T", ty))
        .into()
}

/// Writes out each line `use EXPRESSION;`.
fn uses(rng: &mut SmallRng, statements: &str) -> String {
    let line = |line: &str| match line.split_once("use ") {
        Some((start, value)) if rng.random_bool(UNUSED) => format!("{start}{{ long unused = {value} }}\n"),
        Some((start, value)) => {
            format!("{start}{{ long value = {value} sum = sum * 31 + (unsigned)value; }}\n")
        }
        None => format!("{line}\n"),
    };
    statements.lines().map(line).collect()
}

/// Picks one of each `${A|B}`.
fn alternatives(rng: &mut SmallRng, text: &str) -> String {
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (options, rest) = part.split_once('}').expect("the alternatives are closed");
        text + pick(rng, &options.split('|').collect::<Vec<_>>()) + rest
    })
}
