//! Here a state is a process, and a run carries what is left of the program: its partial derivatives.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexSet;
use models::calculus::Calculus;
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::{assert_values, instances, is_small, joined};
use crate::generators;

const ACTIONS: [&str; 3] = ["a", "b", "c"];
/// Each has a parameter `n`, from 0 to 2.
const DEFINITIONS: usize = 2;

/// `mod(n + k, 3)` if it is relative, and else `k`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Number {
    k: u8,
    is_relative: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Process {
    /// Its rate is one more than the number.
    Prefix(&'static str, Number, Box<Process>),
    Choice(Vec<Process>),
    /// Unless the number is 0.
    Guarded(Number, Box<Process>),
    Call(usize, Number),
    Parallel(Box<Process>, Vec<&'static str>, Box<Process>),
    Hiding(&'static str, Box<Process>),
}
use Process::{Call, Choice, Guarded, Hiding, Parallel, Prefix};

/// Whether some component behaves as this definition with an `n` of at least so much.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Literal(bool, usize, u8);

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Program {
    Action(&'static str),
    Test(Literal),
    Sequence(Vec<Program>),
    Either(Vec<Program>),
    Star(Box<Program>),
}

/// Programs to run one after another, the next one last.
type Rest = Vec<Program>;

struct Generator(SmallRng);

struct Semantics(Vec<Process>);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_relative { write!(out, "mod(n + {}, 3)", self.k) } else { write!(out, "{}", self.k) }
    }
}

impl fmt::Display for Process {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Prefix(action, rate, next) => write!(out, "({action}, 1 + {rate}); {next}"),
            Choice(all) if all.is_empty() => write!(out, "stop"),
            Choice(all) => write!(out, "({})", joined(all, " + ", Self::to_string)),
            Guarded(number, inner) => write!(out, "([{number} > 0] -> {inner})"),
            Call(index, argument) => write!(out, "D{index}({argument})"),
            Parallel(left, shared, right) => write!(out, "({left} |[{}]| {right})", shared.join(", ")),
            Hiding(action, inner) => write!(out, "(hide {action} in {inner})"),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}D{}(n >= {})", if self.0 { "" } else { "!" }, self.1, self.2)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Action(action) => write!(out, "{action}"),
            Self::Test(literal) => write!(out, "{literal}?"),
            Self::Sequence(all) => write!(out, "{}", joined(all, "; ", Self::to_string)),
            Self::Either(all) => write!(out, "({})", joined(all, " + ", Self::to_string)),
            Self::Star(body) => write!(out, "({body})*"),
        }
    }
}

impl Process {
    /// A sequential process, with a value for `n`.
    fn with(&self, n: u8) -> Self {
        let value =
            |it: &Number| Number { k: (it.k + if it.is_relative { n } else { 0 }) % 3, is_relative: false };
        match self {
            Prefix(action, rate, next) => Prefix(action, value(rate), next.with(n).into()),
            Choice(all) => Choice(all.iter().map(|it| it.with(n)).collect()),
            Guarded(number, inner) => Guarded(value(number), inner.with(n).into()),
            Call(index, argument) => Call(*index, value(argument)),
            Parallel(..) | Hiding(..) => unreachable!(),
        }
    }
}

impl Generator {
    fn action(&mut self) -> &'static str {
        ACTIONS.choose(&mut self.0).unwrap()
    }

    fn number(&mut self) -> Number {
        Number { k: self.0.random_range(0..3), is_relative: self.0.random() }
    }

    /// It may call the first `callable` definitions with no prefix before that.
    fn sequential(&mut self, depth: usize, callable: usize) -> Process {
        match self.0.random_range(0..12) {
            0 if depth == 0 => Choice(Vec::new()),
            roll if callable > 0 && (depth == 0 || roll < 4) => {
                Call(self.0.random_range(0..callable), self.number())
            }
            4 => Guarded(self.number(), self.sequential(depth, callable).into()),
            5..9 if depth > 0 => {
                Choice(vec![self.sequential(depth, callable), self.sequential(depth - 1, callable)])
            }
            _ => Prefix(
                self.action(),
                self.number(),
                self.sequential(depth.saturating_sub(1), DEFINITIONS).into(),
            ),
        }
    }

    fn system(&mut self, components: usize) -> Process {
        if components == 1 {
            return self.sequential(1, DEFINITIONS).with(0);
        }
        let (left, shared) = (
            self.0.random_range(1..components),
            ACTIONS.into_iter().filter(|_| self.0.random_ratio(1, 3)).collect(),
        );
        let both = Parallel(self.system(left).into(), shared, self.system(components - left).into());
        if self.0.random_ratio(1, 4) { Hiding(self.action(), both.into()) } else { both }
    }

    fn literal(&mut self) -> Literal {
        Literal(self.0.random(), self.0.random_range(0..DEFINITIONS), self.0.random_range(0..3))
    }

    fn program(&mut self, depth: usize) -> Program {
        match self.0.random_range(if depth == 0 { 0..4 } else { 3..10 }) {
            0 => Program::Test(self.literal()),
            1..4 => Program::Action(["a", "b", "c", "tau", "any", "any"].choose(&mut self.0).unwrap()),
            4 | 5 => Program::Sequence(vec![self.program(depth - 1), self.program(depth - 1)]),
            6 | 7 => Program::Either(vec![self.program(depth - 1), self.program(depth - 1)]),
            _ => Program::Star(self.program(depth - 1).into()),
        }
    }
}

impl Semantics {
    fn moves(&self, process: &Process) -> Vec<(&'static str, f64, Process)> {
        match process {
            Prefix(action, rate, next) => vec![(action, f64::from(1 + rate.k), (**next).clone())],
            Choice(all) => all.iter().flat_map(|it| self.moves(it)).collect(),
            Guarded(number, inner) if number.k > 0 => self.moves(inner),
            Guarded(..) => Vec::new(),
            Call(index, argument) => self.moves(&self.0[*index].with(argument.k)),
            Hiding(hidden, inner) => {
                let hide = |(action, rate, next)| {
                    (if action == *hidden { "tau" } else { action }, rate, Hiding(hidden, Box::new(next)))
                };
                self.moves(inner).into_iter().map(hide).collect()
            }
            Parallel(left, shared, right) => {
                let both = |left: &Process, right: &Process| {
                    Parallel(left.clone().into(), shared.clone(), right.clone().into())
                };
                let (lefts, rights, mut all) = (self.moves(left), self.moves(right), Vec::new());
                for (action, rate, next) in &lefts {
                    let partners = rights.iter().filter(|it| it.0 == *action && shared.contains(action));
                    all.extend(partners.map(|it| (*action, rate * it.1, both(next, &it.2))));
                }
                all.extend(
                    lefts
                        .iter()
                        .filter(|it| !shared.contains(&it.0))
                        .map(|it| (it.0, it.1, both(&it.2, right))),
                );
                all.extend(
                    rights
                        .iter()
                        .filter(|it| !shared.contains(&it.0))
                        .map(|it| (it.0, it.1, both(left, &it.2))),
                );
                all
            }
        }
    }

    fn behaves(&self, process: &Process, index: usize, least: u8) -> bool {
        let behaves = |process| self.behaves(process, index, least);
        match process {
            Prefix(..) => false,
            Choice(all) => all.iter().any(behaves),
            Guarded(number, inner) => number.k > 0 && behaves(inner),
            Call(own, argument) => {
                (*own == index && argument.k >= least) || behaves(&self.0[*own].with(argument.k))
            }
            Parallel(left, _, right) => behaves(left) || behaves(right),
            Hiding(_, inner) => behaves(inner),
        }
    }

    fn holds(&self, Literal(sign, index, least): Literal, state: &Process) -> bool {
        self.behaves(state, index, least) == sign
    }

    /// All that may be left of the `rests` with no action taken.
    fn unrolled(&self, rests: &BTreeSet<Rest>, state: &Process) -> BTreeSet<Rest> {
        let (mut all, mut open) = (BTreeSet::new(), Vec::from_iter(rests.clone()));
        while let Some(rest) = open.pop() {
            let Some((next, later)) = all.insert(rest.clone()).then(|| rest.split_last()).flatten() else {
                continue;
            };
            match next {
                Program::Action(_) => {}
                Program::Test(literal) => open.extend(self.holds(*literal, state).then(|| later.to_vec())),
                Program::Sequence(parts) => {
                    open.push(later.iter().chain(parts.iter().rev()).cloned().collect())
                }
                Program::Either(parts) => {
                    open.extend(parts.iter().map(|it| later.iter().chain([it]).cloned().collect()))
                }
                Program::Star(body) => {
                    open.extend([later.to_vec(), rest.iter().chain([&**body]).cloned().collect()])
                }
            }
        }
        all
    }

    fn probability(
        &self,
        system: Process,
        (stay, program, goal): (Literal, Program, Literal),
        [from, to]: [f64; 2],
    ) -> f64 {
        let mut states = IndexSet::from([(system, BTreeSet::from([vec![program]]))]);
        let (mut rows, mut stays, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((state, rests)) = states.get_index(rows.len()).cloned() {
            let rests = self.unrolled(&rests, &state);
            stays.push(self.holds(stay, &state));
            goals.push(self.holds(goal, &state) && rests.contains(&Vec::new()));
            let edge = |(action, rate, next)| {
                let reads = |it: &Program| [action, "any"].map(Program::Action).contains(it);
                let rests = rests.iter().filter_map(|rest| rest.split_last()).filter(|it| reads(it.0));
                (rate, states.insert_full((next, rests.map(|it| it.1.to_vec()).collect())).0)
            };
            rows.push(self.moves(&state).into_iter().map(edge).collect());
        }
        let late = transient(&rows, goals.iter().map(|&it| f64::from(it)).collect(), to - from, |it| {
            stays[it] && !goals[it]
        });
        let kept =
            late.iter().zip(&stays).map(|(&value, &stays)| if stays || from == 0.0 { value } else { 0.0 });
        transient(&rows, kept.collect(), from, |it| stays[it])[0]
    }
}

/// The expectation of the `values` after some `time`, by uniformisation in slices that each have a mean of at most 1.
fn transient(
    rows: &[Vec<(f64, usize)>],
    mut values: Vec<f64>,
    time: f64,
    moves: impl Fn(usize) -> bool,
) -> Vec<f64> {
    let fastest = rows.iter().map(|row| row.iter().map(|it| it.0).sum()).fold(1.0, f64::max);
    let slices = (fastest * time).ceil();
    for _ in 0..slices as usize {
        let mean = fastest * time / slices;
        let (mut weight, mut sums) = ((-mean).exp(), vec![0.0; rows.len()]);
        for steps in 1..18 {
            sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += weight * value);
            let change = |state: usize| {
                rows[state].iter().map(|it| it.0 * (values[it.1] - values[state])).sum::<f64>()
            };
            values = (0..rows.len())
                .map(|it| values[it] + if moves(it) { change(it) / fastest } else { 0.0 })
                .collect();
            weight *= mean / f64::from(steps);
        }
        values = sums;
    }
    values
}

#[test]
fn random_requirements_keep_their_meaning() {
    let (mut tried, mut compared, mut telling) = (0, 0, 0);
    for random in generators(600) {
        let mut generator = Generator(random);
        let definitions = Vec::from_iter((0..DEFINITIONS).map(|index| generator.sequential(2, index)));
        let components = generator.0.random_range(1..4);
        let (system, window) =
            (generator.system(components), *[[0.0, 0.5], [0.25, 0.5]].choose(&mut generator.0).unwrap());
        let stay = Literal(false, generator.0.random_range(0..DEFINITIONS), generator.0.random_range(2..5));
        let (program, goal) =
            (Program::Sequence(vec![generator.program(2), generator.program(3)]), generator.literal());
        let defined: String = definitions
            .iter()
            .enumerate()
            .map(|(index, body)| format!("D{index}(n [2]) := {body}\n"))
            .collect();
        let model = format!(
            "System := {system}\n{defined}Unused := (a, 1); (b, 1); (c, 1); stop\n\
             spdl it P(=?)({stay} [{program}]({}, {}) {goal})",
            window[0], window[1]
        );
        tried += 1;
        match instances(Calculus::Spa, &model, "") {
            Ok(both) if !is_small(&both[0], 300) => {}
            Ok(both) => {
                compared += 1;
                let expected = Semantics(definitions).probability(system, (stay, program, goal), window);
                both.iter().for_each(|instance| assert_values(instance, &[expected], &model));
                telling += usize::from(1e-6 < expected && expected < 1.0 - 1e-6);
            }
            Err(error) => assert!(
                error.message.ends_with("is hidden") || error.message.contains("not a state"),
                "{error:?}\n{model}"
            ),
        }
    }
    println!(
        "of {tried} requirements, {compared} are compared, and {telling} have a value strictly between 0 and 1"
    );
    assert!(2 * compared > tried && 8 * telling > tried);
}
