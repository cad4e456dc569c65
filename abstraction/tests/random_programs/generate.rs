//! Small random C programs whose concrete MDPs are finite, and free of undefined behaviour.

use rand::prelude::*;

const VARIABLES: [&str; 5] = ["a", "b", "c", "d", "e"];
const TYPES: [&str; 6] = ["int", "int", "unsigned", "unsigned char", "signed char", "short"];

pub(crate) struct Generator {
    rng: SmallRng,
    /// How many more choices may have many values. Each multiplies the concrete states.
    wide_choices: u32,
    in_loop: bool,
}

impl Generator {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: SmallRng::seed_from_u64(seed), wide_choices: 2, in_loop: false }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.rng).expect("there are items")
    }

    pub(crate) fn program(&mut self) -> String {
        let globals: String = VARIABLES.map(|name| format!("{} {name};\n", self.pick(&TYPES))).concat();
        let helper = format!(
            "static int helper(int x) {{ {} return x + {}; }}",
            self.assignment(),
            self.expression(1)
        );
        let first: String = (0..2).map(|_| self.choice() + "\n").collect();
        let body = self.block(5, 2);
        format!("{globals}unsigned char bytes[4];\n{helper}\nint main(void) {{\n{first}{body}return 0;\n}}\n")
    }

    /// A formula over the globals.
    pub(crate) fn condition(&mut self) -> String {
        let op = self.pick(&["==", "!=", "<", "<=", ">"]);
        let comparison = format!("{} {op} {}", self.expression(1), self.expression(0));
        match self.rng.random_range(0..8) {
            0 => format!("({comparison} && {})", self.condition()),
            1 => format!("({comparison} || {})", self.condition()),
            _ => format!("({comparison})"),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.random_bool(0.3) {
            return match self.rng.random_range(0..10) {
                0..=5 => self.pick(&VARIABLES).into(),
                6 => format!("bytes[{}]", self.rng.random_range(0..4)),
                _ => self.pick(&[0, 1, 1, 2, 3, 7, 20, 130]).to_string(),
            };
        }
        let (a, b) = (self.expression(depth - 1), self.expression(depth - 1));
        match self.rng.random_range(0..12) {
            0..=6 => format!("({a} {} {b})", self.pick(&["+", "+", "-", "-", "^", "&", "|"])),
            7 => format!("({a} {} {})", self.pick(&["%", "/", ">>", "*"]), self.pick(&[2, 3, 5])),
            8 => format!("bytes[{a} & 3]"),
            9 => format!("({a} < {b} ? {a} : {})", self.expression(0)),
            10 => format!("(*(short *)&bytes[2] + {a})"),
            _ => format!("({a} == {b})"),
        }
    }

    fn place(&mut self) -> String {
        match self.rng.random_range(0..10) {
            0 => format!("bytes[{} & 3]", self.expression(0)),
            1 => "*(short *)&bytes[2]".into(),
            _ => self.pick(&VARIABLES).into(),
        }
    }

    fn assignment(&mut self) -> String {
        format!("{} = {};", self.place(), self.expression(2))
    }

    fn choice(&mut self) -> String {
        let wide = self.wide_choices > 0 && !self.in_loop && self.rng.random_bool(0.6);
        self.wide_choices -= u32::from(wide);
        let value = match (wide, self.rng.random_range(0..6)) {
            (true, 0 | 1) => format!("ndet({})", self.pick(&[17, 24, 40])),
            (true, 2 | 3) => format!("uniform({})", self.pick(&[17, 24, 32])),
            (true, 4) => "__VERIFIER_nondet_uchar() % 32".into(),
            (true, _) => format!("ndet(({} & 15) + 1)", self.pick(&VARIABLES)),
            (false, 0..=2) => self.coin(),
            (false, 3 | 4) => format!("ndet({})", self.rng.random_range(2..4)),
            (false, _) => format!("uniform(({} & 1) + 2)", self.pick(&VARIABLES)),
        };
        format!("{} = {value};", self.pick(&VARIABLES))
    }

    fn coin(&mut self) -> String {
        format!("coin({})", self.pick(&["0.5", "0.1", "0.75", "1.0 / 3"]))
    }

    fn block(&mut self, most: usize, depth: u32) -> String {
        (0..self.rng.random_range(most / 2 + 1..=most)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.rng.random_range(if depth == 0 { 0..11 } else { 0..19 }) {
            0..=3 => self.assignment(),
            4..=7 => self.choice(),
            8 => format!("reward({});", self.pick(&["1", "0.5", "(a & 3) * 0.25"])),
            9 => format!("{} = helper({});", self.pick(&VARIABLES), self.expression(1)),
            10 => format!(
                "if ({} && {}) {}",
                self.condition(),
                self.coin(),
                self.pick(&["return 1;", "for (;;) {}", "reach_error();"])
            ),
            11..=15 => {
                let condition = if self.rng.random_bool(0.3) { self.coin() } else { self.condition() };
                format!(
                    "if ({condition}) {{\n{}}} else {{\n{}}}",
                    self.block(2, depth - 1),
                    self.block(2, depth - 1)
                )
            }
            16 | 17 => {
                let outer = std::mem::replace(&mut self.in_loop, true);
                let body = self.block(2, depth - 1);
                self.in_loop = outer;
                format!("for (int i{depth} = 0; i{depth} < 2; i{depth}++) {{\n{body}}}")
            }
            _ => {
                // The loop may be endless, so its one variable stays small.
                let variable = self.pick(&VARIABLES);
                let test = [self.coin(), "ndet(2)".into(), format!("{variable} != 2")]
                    .choose(&mut self.rng)
                    .cloned();
                let step = [self.coin(), "ndet(2)".into(), "2".into()].choose(&mut self.rng).cloned();
                let (test, step) = test.zip(step).expect("there are items");
                let earn = self.pick(&["", "reward(1);"]);
                format!("while ({test}) {{ {variable} = ({variable} + {step}) & 3; {earn} }}")
            }
        }
    }
}
