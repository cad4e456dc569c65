//! Random programs with no undefined behaviour, and with at most one side effect in each expression.
//!
//! A loop that may not end is in `main`, and passes a `head` of the harness in each turn. Its body draws and
//! stores only small numbers, so that it has few states.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::program::{Program, Sort, Tree, Variable};

/// Roughly the most paths that a program may have.
const PATHS: u32 = 1600;

const TYPES: [&str; 10] = [
    "int",
    "int",
    "int",
    "unsigned",
    "unsigned char",
    "signed char",
    "short",
    "unsigned short",
    "long",
    "unsigned long",
];
const CONSTANTS: [&str; 20] = [
    "0",
    "1",
    "1",
    "2",
    "2",
    "3",
    "5",
    "7",
    "10",
    "16",
    "17",
    "30",
    "127",
    "128",
    "255",
    "(-1)",
    "(-9)",
    "4u",
    "65535",
    "0x7fffffff",
];
const PROBABILITIES: [&str; 6] = ["0.5", "0.5", "0.1", "0.3", "1.0 / 3", "6.0 / 7"];
const COUNTERS: [&str; 3] = ["i", "j", "k"];
const MEMORY: [&str; 13] = [
    "bytes[$ & 7]",
    "bytes[2]",
    "cursor[$ & 3]",
    "(*cursor)",
    "(*alias)",
    "one.low",
    "one.sign",
    "one.count",
    "two.sign",
    "record->count",
    "record->low",
    "word.half[$ & 1]",
    "word.whole",
];

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Context {
    /// How many blocks are around it.
    depth: usize,
    /// How often a run may come to it.
    turns: u32,
    in_loop: bool,
    in_endless_loop: bool,
}

struct Generator {
    rng: SmallRng,
    /// The factor by which the paths may still multiply.
    paths: u32,
    in_main: bool,
    /// The scalars in scope. The first four may be written.
    scalars: Vec<&'static str>,
    /// The places in scope that have been given the outcome of a choice. They are read most.
    chosen: Vec<Tree>,
    /// How often a place is in memory.
    memory: f64,
    /// By how much a call of `step` multiplies the paths.
    step_paths: u32,
}

fn expression(text: impl Into<String>, parts: impl Into<Vec<Tree>>) -> Tree {
    Tree::new(Sort::Expression, text, parts)
}

fn statement(text: impl Into<String>, parts: impl Into<Vec<Tree>>) -> Tree {
    Tree::new(Sort::Statement, text.into() + "\n", parts)
}

fn sequence(statements: Vec<Tree>) -> Tree {
    Tree::new(Sort::Statement, "$".repeat(statements.len()), statements)
}

pub(super) fn generate(seed: u64) -> Program {
    let mut rng = SmallRng::seed_from_u64(seed);
    let memory = [0.0, 0.15, 0.4][rng.random_range(0..3)];
    let mut generator = Generator {
        rng,
        paths: 20,
        in_main: false,
        scalars: vec!["a", "b", "x", "y"],
        chosen: Vec::new(),
        memory,
        step_paths: 1,
    };
    let variables = generator.variables();
    let step = generator.step();
    Program { variables, step, body: generator.body() }
}

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.rng).expect("there is something to pick")
    }

    fn percent(&mut self) -> u32 {
        self.rng.random_range(0..100)
    }

    fn variables(&mut self) -> Vec<Variable> {
        let [shared, other, local, count] = [(); 4].map(|()| self.pick(&TYPES));
        let [a, b, c, d] = [(); 4].map(|()| self.pick(&CONSTANTS));
        let [low, sign] = [(); 2].map(|()| self.rng.random_range(2..10));
        let globals = [
            ("result", "unsigned char result;".into()),
            ("seen", "_Bool seen;".into()),
            ("a", format!("{shared} a = {a};")),
            ("b", format!("{other} b;")),
            ("bytes", format!("unsigned char bytes[8] = {{3, 0, {b}, 1}};")),
            ("cursor", "unsigned char *cursor = bytes;".into()),
            ("alias", format!("{shared} *alias = &a;")),
            (
                "one",
                format!(
                    "struct {{ unsigned low : {low}; int sign : {sign}; {count} count; }} one = {{1, -2, 5}};"
                ),
            ),
            ("two", "__typeof__(one) two;".into()),
            ("record", "__typeof__(one) *record = &one;".into()),
            ("word", "union { int whole; short half[2]; unsigned char byte[4]; } word;".into()),
        ];
        let locals = [("c", format!("{shared} c = {c};")), ("d", format!("{local} d = {d};"))];
        let counters = COUNTERS.map(|name| (name, format!("int {name} = 0;")));
        let scoped = |global| move |(name, declaration)| Variable { name, declaration, global };
        globals
            .map(scoped(true))
            .into_iter()
            .chain(locals.into_iter().chain(counters).map(scoped(false)))
            .collect()
    }

    fn step(&mut self) -> Tree {
        let [result, x, y] = [(); 3].map(|()| self.pick(&TYPES));
        let before = self.paths;
        let body = self.block(Context { depth: 1, turns: 1, in_loop: false, in_endless_loop: false });
        self.step_paths = before / self.paths;
        let text = format!("static {result} step({x} x, {y} y) {{\n$return $;\n}}\n");
        Tree::new(Sort::Fixed, text, [body, self.value(1)])
    }

    fn body(&mut self) -> Tree {
        (self.in_main, self.paths, self.scalars) = (true, PATHS, vec!["a", "b", "c", "d"]);
        self.chosen.clear();
        let top = Context { depth: 0, turns: 1, in_loop: false, in_endless_loop: false };
        let mut statements = vec![self.store_choice(top)];
        for position in 0..self.rng.random_range(2..=6) {
            let next = if self.percent() < 60 / (1 + position) {
                self.store_choice(top)
            } else {
                self.statement(top)
            };
            statements.push(Tree::new(Sort::Statement, "@head(__LINE__);\n$", [next]));
        }
        statements.push(match self.percent() {
            0..70 => statement("result = $;", [self.comparison(1)]),
            _ => statement("result = $ + 2 * ($ & 3);", [self.comparison(0), self.value(0)]),
        });
        sequence(statements)
    }

    fn scalar(&mut self) -> &'static str {
        self.scalars[self.rng.random_range(0..self.scalars.len())]
    }

    fn memory(&mut self, sort: Sort) -> Tree {
        let text = self.pick(&MEMORY);
        let index = text.contains('$').then(|| expression(self.scalar(), []));
        Tree::new(sort, text, Vec::from_iter(index))
    }

    fn written_scalar(&mut self) -> Tree {
        Tree::new(Sort::Fixed, self.scalars[self.rng.random_range(0..4)], [])
    }

    fn target(&mut self) -> Tree {
        if self.rng.random_bool(self.memory) { self.memory(Sort::Fixed) } else { self.written_scalar() }
    }

    /// An integer without side effects.
    fn value(&mut self, depth: u32) -> Tree {
        let text = match if depth == 0 { 0 } else { self.percent() } {
            0..35 if self.percent() < 50 && !self.chosen.is_empty() => {
                let place = &self.chosen[self.rng.random_range(0..self.chosen.len())];
                return Tree { sort: Sort::Expression, ..place.clone() };
            }
            0..35 if self.percent() < 35 => return expression(self.pick(&CONSTANTS), []),
            0..35 if self.rng.random_bool(self.memory) => return self.memory(Sort::Expression),
            0..35 => return expression(self.scalar(), []),
            35..65 => format!("($ {} $)", self.pick(&["+", "+", "+", "-", "-", "^", "&", "|"])),
            65..78 => format!(
                "($ {})",
                self.pick(&["% 3", "% 4", "/ 3", "/ 4", "* 3", "* 37", ">> 1", "<< 3", "<< 28", "- 9"])
            ),
            78..82 => {
                self.pick(&["($ * $)", "($ >> ($ & 3))", "($ << ($ & 7))", "($ % (1 + ($ & 3)))"]).into()
            }
            82..88 => format!(
                "(({})$)",
                self.pick(&["_Bool", "signed char", "unsigned char", "short", "unsigned", "long"])
            ),
            88..94 => self.pick(&["(~$)", "(-$)", "(!$)"]).into(),
            _ => {
                return expression(
                    "($ ? $ : $)",
                    [self.comparison(0), self.value(depth - 1), self.value(depth - 1)],
                );
            }
        };
        let operands: Vec<_> = text.matches('$').map(|_| self.value(depth - 1)).collect();
        expression(text, operands)
    }

    fn relation(&mut self) -> String {
        format!("($ {} $)", self.pick(&["<", "<", "<=", ">", ">=", "==", "!="]))
    }

    /// Its sides differ, and it mostly reads a chosen value, so that it can go either way.
    fn comparison(&mut self, depth: u32) -> Tree {
        loop {
            let sides = [self.value(depth), self.value(depth)];
            let reads = |place: &Tree| sides.iter().any(|side| side.contains(&place.text));
            if sides[0].text != sides[1].text && (self.chosen.iter().any(reads) || self.percent() < 10) {
                return expression(self.relation(), sides);
            }
        }
    }

    fn afford(&mut self, outcomes: u32, context: Context) -> bool {
        let left = self.paths / outcomes.saturating_pow(context.turns);
        if left > 0 {
            self.paths = left;
        }
        left > 0
    }

    fn coin(&mut self) -> Tree {
        match self.percent() {
            0..80 => expression(format!("coin({})", self.pick(&PROBABILITIES)), []),
            80..90 => expression("coin($ ? 0.25 : 0.9)", [self.comparison(0)]),
            _ => {
                expression(self.pick(&["coin(1.0 / (1 + ($ & 3)))", "coin(($ & 3) / 3.0)"]), [self.value(0)])
            }
        }
    }

    /// A call that makes a choice, or a plain value if there would be too many paths.
    fn choice(&mut self, context: Context) -> Tree {
        let chooser = self.pick(&["ndet", "uniform"]);
        let (narrow, wide) = (self.rng.random_range(2..=4), self.rng.random_range(17..=40));
        let call = |outcomes| (expression(format!("{chooser}({outcomes})"), []), outcomes);
        let (tree, outcomes) = match self.percent() {
            0..20 => (self.coin(), 2),
            20..30 => call(narrow),
            30..35 => (expression(format!("{chooser}(1 + ($ & 3))"), [self.value(0)]), 4),
            _ if context.in_endless_loop && self.percent() < 80 => call(narrow),
            35..88 => call(wide),
            88..93 => (expression(format!("{chooser}(17 + ($ & 3))"), [self.value(0)]), 20),
            93..97 => (expression(self.pick(&["(rand() % 32)", "(rand() >> 2 & 7)"]), []), 32),
            _ => (expression("nondet_uchar()", []), 256),
        };
        if self.afford(outcomes, context) {
            tree
        } else if self.afford(2, context) {
            self.coin()
        } else {
            self.value(1)
        }
    }

    fn condition(&mut self, context: Context) -> Tree {
        match self.percent() {
            0..20 if self.afford(2, context) => self.coin(),
            20..35 => expression(self.relation(), [self.choice(context), self.value(0)]),
            35..50 => expression(
                self.pick(&["($ && $)", "($ || $)"]),
                [self.comparison(0), self.condition(context)],
            ),
            _ => self.comparison(1),
        }
    }

    fn store(&mut self, target: Tree, value: Tree, context: Context) -> Tree {
        let text = if context.in_endless_loop {
            self.pick(&["$ = $ & 3;", "$ = $ % 3;", "$ = $ & 1;"]).into()
        } else {
            format!("$ {} $;", self.pick(&["=", "=", "=", "=", "=", "+=", "-=", "^="]))
        };
        statement(text, [target, value])
    }

    fn store_choice(&mut self, context: Context) -> Tree {
        let (target, choice) = (self.target(), self.choice(context));
        self.chosen.push(target.clone());
        self.store(target, choice, context)
    }

    fn block(&mut self, context: Context) -> Tree {
        let inner = Context { depth: context.depth + 1, ..context };
        sequence((0..self.rng.random_range(1..=2)).map(|_| self.statement(inner)).collect())
    }

    fn statement(&mut self, context: Context) -> Tree {
        let nests = context.depth < COUNTERS.len() && self.percent() < 100 >> context.depth;
        match self.percent() {
            0..14 if nests => statement("if ($) {\n$}", [self.condition(context), self.block(context)]),
            14..22 if nests => {
                let parts = [self.condition(context), self.block(context), self.block(context)];
                statement("if ($) {\n$} else {\n$}", parts)
            }
            22..25 if nests => {
                let parts = [self.value(1), self.block(context), self.block(context), self.block(context)];
                statement("switch ($ & 3) {\ncase 0:;\n$case 2:;\n$break;\ndefault:;\n$}", parts)
            }
            25..43 if nests && self.in_main => self.repetition(context),
            43..53 => self.observation(context),
            53..63 if self.memory > 0.0 && !context.in_endless_loop => self.memory_statement(context),
            63..68 if self.in_main && self.afford(self.step_paths, context) => {
                let (x, y) = (self.value(1), self.value(0));
                statement("$ = step($, $);", [self.written_scalar(), x, y])
            }
            68..71 if !context.in_endless_loop => statement(self.pick(&["$++;", "--$;"]), [self.target()]),
            71..80 => self.store_choice(context),
            80..90 => self.observation(context),
            _ => {
                let (target, value) = (self.target(), self.value(2));
                if self.chosen.iter().any(|place| value.contains(&place.text)) {
                    self.chosen.push(target.clone());
                }
                self.store(target, value, context)
            }
        }
    }

    fn repetition(&mut self, context: Context) -> Tree {
        let i = COUNTERS[context.depth];
        if self.percent() < 40 || context.in_endless_loop {
            let bound = self.value(0);
            self.scalars.push(i);
            let body = self.block(Context { turns: context.turns * 2, in_loop: true, ..context });
            let limit = self.pick(&["2 + !$", "($ & 3)"]);
            return statement(
                format!("for ({i} = 0; {i} < {limit}; {i}++) {{\n@head(__LINE__);\n$}}"),
                [bound, body],
            );
        }
        let inner = Context { in_loop: true, in_endless_loop: true, ..context };
        match self.percent() {
            // The counter may skip its bound, and then wraps.
            0..15 => {
                let header =
                    format!("for ({i} = $ & 7; {i} != 4; {i} = ({i} + {}) & 7)", self.pick(&[1, 2, 3]));
                statement(header + " {\n@head(__LINE__);\n$}", [self.value(0), self.block(inner)])
            }
            15..50 => {
                statement("do {\n@head(__LINE__);\n$} while ($);", [self.block(inner), self.condition(inner)])
            }
            _ => statement("while ($) {\n@head(__LINE__);\n$}", [self.condition(inner), self.block(inner)]),
        }
    }

    /// What a property sees, or a jump.
    fn observation(&mut self, context: Context) -> Tree {
        let text = match self.percent() {
            0..15 if context.in_loop => self.pick(&["if ($) break;", "if ($) continue;"]),
            0..50 => self.pick(&["if ($) reward(1);", "if ($) reward(2.5);", "reward($ ? 0.1 : 3);"]),
            50..60 => return statement("reward($ & 3);", [self.value(0)]),
            60..80 => "seen = $;\n@if (seen) mark();",
            80..90 => "if ($) reach_error();",
            _ => "__VERIFIER_assume($);",
        };
        statement(text, [self.condition(context)])
    }

    fn memory_statement(&mut self, context: Context) -> Tree {
        let text = match self.percent() {
            0..10 if self.afford(256, context) => {
                "{\nunsigned char byte = 0;\nfill(&byte);\n*cursor = byte;\n}"
            }
            10..30 if self.in_main => return statement("alias = $ ? &a : &c;", [self.condition(context)]),
            30..45 => return statement("record = $ ? &one : &two;", [self.condition(context)]),
            _ => self.pick(&[
                "cursor = bytes + ($ & 3);",
                "cursor = $ & 1 ? word.byte : bytes + 4;",
                "two = *record;",
                "*record = two;",
                "memmove(word.byte, cursor, 1 + ($ & 3));",
                "memset(cursor, $, $ & 3);",
            ]),
        };
        let operands: Vec<_> = text.matches('$').map(|_| self.value(0)).collect();
        statement(text, operands)
    }
}
