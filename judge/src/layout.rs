//! Random structs and unions: qprover must find the size, the alignment and the place of each member that the
//! compiler does.

use std::io;
use std::process::Command;

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::{Prover, Report, native};

const RECORDS_PER_PROGRAM: usize = 20;

/// The types that a bit-field may have, with their widths.
const INTEGERS: [(&str, u32); 9] = [
    ("_Bool", 1),
    ("char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 64),
    ("unsigned long long", 64),
];
const SCALARS: [&str; 9] =
    ["char", "char", "short", "int", "long", "void *", "float", "double", "long double"];

/// A bit-field's place is the position of its lowest bit.
const PRELUDE: &str = "\
static long lowest_bit(const unsigned char *bytes) {
    long bit = 0;
    while (!bytes[bit / 8]) bit += 8;
    while (!(bytes[bit / 8] >> bit % 8 & 1)) bit++;
    return bit;
}
#define BIT(T, member) ({ static T object; object.member = 1; lowest_bit((void *)&object); })
#define OFFSET(T, member) __builtin_offsetof(T, member)
";

/// Judges `count` programs of several records each, from the seed `first` on.
pub fn judge(prover: &Prover, first: u64, count: usize) -> io::Result<Report> {
    let mut report = Report::default();
    for seed in (first..).take(count) {
        let mut records = Records { rng: SmallRng::seed_from_u64(seed), facts: Vec::new(), members: 0 };
        let types: String = (0..RECORDS_PER_PROGRAM).map(|number| records.define(number)).collect();
        let program = |body: String| format!("{PRELUDE}{types}int main(void) {{\n{body}}}\n");

        let prints = records.facts.iter().map(|fact| format!("__builtin_printf(\"%ld \", {fact});\n"));
        let native = native::compile(&prover.write("layout.c", program(prints.collect()))?, &[])?;
        let numbers = native::output(&mut Command::new(native))?;

        let pairs = records.facts.iter().zip(numbers.split_whitespace());
        let checks = pairs.map(|(fact, number)| format!("    if ({fact} != {number}) return __LINE__;\n"));
        let text = program(checks.collect());
        prover.prove(format!("layout_{seed}"), &text, &[], "exit_status == 0", &mut report)?;
    }
    Ok(report)
}

struct Records {
    rng: SmallRng,
    /// C expressions that measure the records.
    facts: Vec<String>,
    members: usize,
}

impl Records {
    /// The definition of the type `T<number>`, which may contain the earlier ones.
    fn define(&mut self, number: usize) -> String {
        self.facts.extend([format!("sizeof(T{number})"), format!("_Alignof(T{number})")]);
        let definition = format!("typedef {} T{number};\n", self.record(number));
        if self.rng.random_bool(0.15) {
            return format!("#pragma pack(push, {})\n{definition}#pragma pack(pop)\n", self.alignment());
        }
        definition
    }

    fn record(&mut self, number: usize) -> String {
        let keyword = if self.rng.random_bool(0.2) { "union" } else { "struct" };
        let members: String = (0..self.rng.random_range(1..=6)).map(|_| self.member(number)).collect();
        format!("{keyword} {{ {members}}}{}", self.attribute(0.2))
    }

    fn member(&mut self, number: usize) -> String {
        self.members += 1;
        let name = format!("m{}", self.members);
        let &(integer, width) = INTEGERS.choose(&mut self.rng).expect("there are types");
        let (declaration, measure) = match self.rng.random_range(0..20) {
            0 => return format!("{}; ", self.record(number)),
            1 => return format!("{integer} : 0; "),
            2 => return format!("{integer} : {}; ", self.rng.random_range(1..=width)),
            3..11 => (format!("{integer} {name} : {}", self.rng.random_range(1..=width)), "BIT"),
            11 if number > 0 => (format!("T{} {name}", self.rng.random_range(0..number)), "OFFSET"),
            12..15 => (format!("{} {name}[{}]", self.scalar(), self.rng.random_range(0..4)), "OFFSET"),
            _ => (format!("{} {name}", self.scalar()), "OFFSET"),
        };
        self.facts.push(format!("{measure}(T{number}, {name})"));
        format!("{declaration}{}; ", self.attribute(0.06))
    }

    fn scalar(&mut self) -> &'static str {
        SCALARS.choose(&mut self.rng).expect("there are types")
    }

    /// Each of `packed` and `aligned` comes with this probability.
    fn attribute(&mut self, probability: f64) -> String {
        let aligned = format!(" __attribute__((aligned({})))", self.alignment());
        let both = [" __attribute__((packed))", &aligned];
        both.into_iter().filter(|_| self.rng.random_bool(probability)).collect()
    }

    fn alignment(&mut self) -> u32 {
        1 << self.rng.random_range(0..5)
    }
}
