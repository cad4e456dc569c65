//! Reduction keeps the exact value of random programs with pointers, copies, calls and loops.
//!
//! `QPROVER_SEEDS=100..5000` runs other seeds than the usual ones.

use abstraction::{ExplicitEngine, Settings};
use frontend::cfg::Program;
use frontend::{Checks, Input, Monitor, Sources};
use games::{Direction, Exact, Interrupt, Objective, Precision, Query};
use rand::prelude::*;

const DECLARATIONS: &str = "
void *memmove(), *memset(), *calloc(), exit();
struct pair { unsigned char tag; int value; int *link; };
int a, b, c, *p = &a, *q = &b, *heap, words[4] = {1, 2}, *links[2] = {&c, words + 1};
struct pair one = {1, 2, &a}, two = {0, 0, &c};
unsigned char bytes[40], small;
";
const INTEGERS: [&str; 14] = [
    "a",
    "b",
    "c",
    "x",
    "y",
    "small",
    "*p",
    "*q",
    "*r",
    "one.value",
    "two.tag",
    "own.value",
    "words[1]",
    "bytes[2]",
];
const POINTERS: [&str; 6] = ["p", "q", "one.link", "two.link", "own.link", "links[1]"];

/// Writes programs that have few states and no undefined behaviour.
struct Generator {
    rng: SmallRng,
    /// How many functions may be called.
    callable: u32,
    choices_left: u32,
}

impl Generator {
    fn pick(&mut self, items: &[&'static str]) -> &'static str {
        items.choose(&mut self.rng).expect("there are items")
    }

    fn program(&mut self) -> String {
        let mut text = DECLARATIONS.to_owned();
        let locals = "int y = 1; struct pair own = one;";
        for index in 0..3 {
            let (body, result) = (self.block(3, 1), self.expression(1));
            text += &format!("int f{index}(int x, int *r) {{ {locals}\n{body}return {result}; }}\n");
            self.callable += 1;
        }
        self.choices_left = 3;
        let start = "int x = ndet(2), *r = words; heap = calloc(2, 4); b = coin(0.25);";
        format!("{text}int main(void) {{ {start} {locals}\n{}}}\n", self.block(7, 2))
    }

    fn place(&mut self) -> String {
        match self.rng.random_range(0..12) {
            0 => format!("bytes[{} & 7]", self.pick(&INTEGERS)),
            1 => format!("words[{} & 3]", self.pick(&INTEGERS)),
            2 => format!("*{}", self.pick(&POINTERS)),
            3 => self.pick(&["heap[1]", "((char *)&one.value)[1]", "((short *)words)[2]"]).into(),
            _ => self.pick(&INTEGERS).into(),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.rng.random_range(0..if depth == 0 { 3 } else { 7 }) {
            0 => self.pick(&["0", "1", "2", "3", "-1", "255"]).into(),
            1 | 2 => self.place(),
            3 => format!("({} {})", self.expression(depth - 1), self.pick(&["% 3", "/ 2", ">> 1", "& 6"])),
            _ => {
                let op = self.pick(&["+", "-", "*", "^", "<", "==", "!=", ">=", "&&"]);
                format!("({} {op} {})", self.expression(depth - 1), self.expression(depth - 1))
            }
        }
    }

    fn block(&mut self, length: u32, depth: u32) -> String {
        (0..length).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let (place, value) = (self.place(), self.expression(2));
        match self.rng.random_range(0..if depth == 0 { 10 } else { 15 }) {
            0 if self.choices_left > 0 && depth > 0 => {
                self.choices_left -= 1;
                format!("{place} = {};", self.pick(&["coin(0.3)", "ndet(2)", "uniform(3)"]))
            }
            1 => {
                let target = self.pick(&["&a", "&c", "&two.value", "words + 1", "heap + 1", "q", "own.link"]);
                format!("{} = {target};", self.pick(&POINTERS))
            }
            2 => self.copy(),
            3 | 4 if self.callable > 0 => {
                let (callee, pointer) =
                    (self.rng.random_range(0..self.callable), self.pick(&["&y", "r", "p", "&own.value"]));
                let callee = if self.rng.random_bool(0.2) {
                    format!("(x ? f0 : f{callee})")
                } else {
                    format!("f{callee}")
                };
                format!("{place} = {callee}({value}, {pointer});")
            }
            5 if self.rng.random_bool(0.3) => {
                let stop =
                    self.pick(&["exit(0);", "for (;;);", "while (small & 1) small += 2;", "return 0;"]);
                format!("if ({value} == 2) {stop}")
            }
            10 | 11 => format!(
                "if ({value}) {{ {} }} else {{ {} }}",
                self.block(2, depth - 1),
                self.block(1, depth - 1)
            ),
            12.. => {
                let head = self.pick(&[
                    "for (int i = 0; i < 3; i++, at += 2)",
                    "for (unsigned char i = x & 3; i--; at++)",
                    "for (int i = 5; i > (y & 3); i -= 2, at += 3)",
                    "for (int i = 0; at != bytes + 4; at += 2, i++)",
                    "for (unsigned i = x & 7; i; i >>= 1)",
                ]);
                let access =
                    self.pick(&["*at = x + 1;", "c += *at;", "a ^= bytes[i];", "if (i == y) break;", ""]);
                format!("{{ unsigned char *at = bytes; {head} {{ {access} {} }} }}", self.block(2, 0))
            }
            _ => format!("{place} {} {value};", self.pick(&["=", "=", "+="])),
        }
    }

    fn copy(&mut self) -> String {
        let copies = [
            "one = two;",
            "two = own;",
            "own = two;",
            "memmove(bytes + (x & 3), words, 8);",
            "memmove(words, words + 1, 12);",
            "memmove(&two.value, bytes + 1, y & 3);",
            "memmove(&q, &one.link, 8);",
            "memset(bytes, x, 3);",
            "memset(words, y, sizeof words);",
            "for (int k = 0; k < 8; k++) ((char *)&p)[k] = ((char *)&two.link)[k];",
            "q = (int *)(((long)p + 4 | 1) - 5);",
        ];
        self.pick(&copies).into()
    }
}

fn value(program: &Program, direction: Direction) -> Option<Exact> {
    let precision = Precision::Relative(1e-6);
    let query = Query { objective: Objective::Reach, direction, threshold: None, precision, exact: true };
    let mut engine = ExplicitEngine::new(program, &Settings::default());
    games::verify(&mut engine, &query, None, &Interrupt::default(), &mut |_| {}).exact
}

#[test]
fn reduction_keeps_the_value() {
    let seeds = std::env::var("QPROVER_SEEDS").unwrap_or_else(|_| "0..60".into());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..100");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("random.c");
    for seed in first.parse().expect("a number")..end.parse().expect("a number") {
        let text = Generator { rng: SmallRng::seed_from_u64(seed), callable: 0, choices_left: 0 }.program();
        std::fs::write(&file, &text).expect("a writable folder");
        let sources =
            Sources::read(&Input { files: vec![file.clone()], ..Input::default() }).expect("valid C");
        for target in ["a & 1", "c > b", "(one.value + two.tag) & 1", "(words[1] ^ bytes[2] ^ bytes[4]) & 1"]
        {
            let monitor =
                Monitor { target: Some(target.into()), at_end: seed % 4 != 0, ..Monitor::default() };
            let lowered = sources.lower(&[monitor]).expect("valid C");
            let (raw, reduced) = (lowered.whole(Some(0)), lowered.reduced(0, Checks::Kept));
            for direction in [Direction::Minimise, Direction::Maximise] {
                let expected = value(&raw, direction);
                let context = || format!("seed {seed}, {direction:?} {target}\n{text}\n{reduced}");
                assert!(expected.is_some(), "no exact value: {}", context());
                assert_eq!(value(reduced, direction), expected, "{}", context());
            }
        }
    }
}
