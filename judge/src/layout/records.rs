//! Random structs, unions and enumerations.

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::Questions;

const RECORDS_PER_PROGRAM: usize = 20;

/// The types that a bit-field may have. The last is the widest.
pub(super) const INTEGERS: [&str; 10] = [
    "_Bool",
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "signed",
    "unsigned",
    "long",
    "unsigned long long",
];
const SCALARS: [&str; 14] = [
    "char",
    "char",
    "short",
    "int",
    "long",
    "long long",
    "void *",
    "float",
    "double",
    "long double",
    "wchar_t",
    "va_list",
    "_Atomic long long",
    "_Complex double",
];

/// `sizes` are those of [`INTEGERS`].
pub(super) fn ask(questions: &mut Questions, rng: &mut SmallRng, sizes: &[u64]) {
    let mut records = Records { questions, rng, sizes, members: 0 };
    (0..RECORDS_PER_PROGRAM).for_each(|number| records.define(number));
}

struct Records<'a> {
    questions: &'a mut Questions,
    rng: &'a mut SmallRng,
    sizes: &'a [u64],
    members: usize,
}

impl Records<'_> {
    /// Defines the type `T<number>`, which may contain the earlier ones.
    fn define(&mut self, number: usize) {
        self.questions.numbers.extend([format!("sizeof(T{number})"), format!("_Alignof(T{number})")]);
        let mut definition = format!("typedef {} T{number};\n", self.record(number));
        if self.rng.random_bool(0.15) {
            definition = format!("#pragma pack(push, {})\n{definition}#pragma pack(pop)\n", self.alignment());
        }
        self.questions.declarations += &definition;
    }

    fn record(&mut self, number: usize) -> String {
        let keyword = if self.rng.random_bool(0.2) { "union" } else { "struct" };
        let members: String = (0..self.rng.random_range(1..=6)).map(|_| self.member(number)).collect();
        format!("{keyword} {{ {members}}}{}", self.attribute(0.2))
    }

    fn member(&mut self, number: usize) -> String {
        self.members += 1;
        let (name, which) = (format!("m{}", self.members), self.rng.random_range(0..INTEGERS.len()));
        let (integer, width) = (INTEGERS[which], if which == 0 { 1 } else { 8 * self.sizes[which] });
        let width = self.rng.random_range(1..=width);
        let declaration = match self.rng.random_range(0..21) {
            0 => return format!("{}; ", self.record(number)),
            1 => return format!("{integer} : 0; "),
            2 => return format!("{integer} : {width}; "),
            3..11 => {
                self.questions.images.push((
                    format!("T{number}"),
                    name.clone(),
                    self.rng.random::<u32>().into(),
                ));
                // Whether its value is promoted to `int`, and its sign.
                let value = format!("((T{number} *)0)->{name} + 0");
                self.questions
                    .numbers
                    .push(format!("2 * (sizeof({value}) > sizeof(int)) + ((__typeof__({value}))-1 < 0)"));
                return format!("{integer} {name} : {width}{}; ", self.attribute(0.06));
            }
            11 if number > 0 => format!("T{} {name}", self.rng.random_range(0..number)),
            12..15 => format!("{} {name}[{}]", self.scalar(), self.rng.random_range(0..4)),
            15 => format!("{} {name}", self.enumeration()),
            _ => format!("{} {name}", self.scalar()),
        };
        self.questions.numbers.push(format!("offsetof(T{number}, {name})"));
        format!("{declaration}{}; ", self.attribute(0.06))
    }

    fn enumeration(&mut self) -> String {
        let sign = if self.rng.random_bool(0.3) { "-" } else { "" };
        let bits = self
            .rng
            .random_range(0..8 * self.sizes[INTEGERS.len() - 1] - 2)
            .min(self.rng.random_range(0..40));
        format!("enum {{ E{} = {sign}{}LL }}", self.members, 1_u64 << bits)
    }

    fn scalar(&mut self) -> &'static str {
        SCALARS.choose(self.rng).expect("there are types")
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
