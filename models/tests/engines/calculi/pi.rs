//! Here a state is a list of processes, a message is a substitution, and a restriction makes a name that is new.

use std::collections::HashMap;
use std::fmt;

use models::calculus::Calculus;
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::{assert_values, instances, is_small, joined};
use crate::generators;

const STEPS: usize = 9;
/// `D0` and `D1` are sequential, and may be recursive. `D2` is a parallel composition. Each takes `x` and `y`.
const FORK: usize = 2;
const FREE: Name = Name('f', 0);

/// A spelling, and a number that tells the names of restrictions apart. In the text that is 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name(char, usize);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Process {
    /// To each with so many quarters of the probability.
    Silent(Vec<(u8, Process)>),
    Input(Name, Vec<Name>, Box<Process>),
    Output(Name, Vec<Name>, Box<Process>),
    Choice(Vec<Process>),
    Parallel(Vec<Process>),
    New(Name, Box<Process>),
    Match([Name; 2], bool, Box<Process>),
    Call(usize, Vec<Name>),
}
use Process::{Call, Choice, Input, Match, New, Output, Parallel, Silent};

/// With spellings, or `_`.
#[derive(Clone, Copy)]
enum Atom {
    Input(char),
    Output(char, char),
    Call(usize, char),
}

struct Generator(SmallRng);

/// What a step earns, and its successors with their probabilities.
type Step = (f64, Vec<(f64, Vec<Process>)>);

struct Semantics {
    definitions: Vec<Process>,
    atom: Atom,
    names_made: usize,
    values: HashMap<(Vec<Process>, usize), [f64; 4]>,
}

impl fmt::Display for Process {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = |names: &[Name]| joined(names, ", ", |name| name.0.to_string());
        match self {
            Silent(all) if all.len() == 1 => write!(out, "tau.{}", all[0].1),
            Silent(all) => {
                write!(out, "prob {{ {} }}", joined(all, ", ", |it| format!("{}/4 : {}", it.0, it.1)))
            }
            Input(channel, bound, next) => write!(out, "in({}, ({})).{next}", channel.0, names(bound)),
            Output(channel, sent, next) => write!(out, "out({}, ({})).{next}", channel.0, names(sent)),
            Choice(all) if all.is_empty() => write!(out, "0"),
            Choice(all) => write!(out, "({})", joined(all, " + ", Self::to_string)),
            Parallel(all) => write!(out, "({})", joined(all, " | ", Self::to_string)),
            New(name, body) => write!(out, "new {}.{body}", name.0),
            Match([a, b], is_equal, body) => {
                write!(out, "[{} {} {}] {body}", a.0, ["!=", "="][usize::from(*is_equal)], b.0)
            }
            Call(index, arguments) => write!(out, "D{index}({})", names(arguments)),
        }
    }
}

impl Process {
    /// With each free name replaced by its image, which nothing may capture.
    fn renamed(&self, bound: &[Name], image: &mut impl FnMut(Name) -> Name) -> Self {
        let mut name = |name: &Name| if bound.contains(name) { *name } else { image(*name) };
        match self {
            Silent(all) => Silent(all.iter().map(|it| (it.0, it.1.renamed(bound, image))).collect()),
            Input(channel, own, next) => {
                Input(name(channel), own.clone(), next.renamed(&[bound, own].concat(), image).into())
            }
            Output(channel, sent, next) => {
                Output(name(channel), sent.iter().map(name).collect(), next.renamed(bound, image).into())
            }
            Choice(all) => Choice(all.iter().map(|it| it.renamed(bound, image)).collect()),
            Parallel(all) => Parallel(all.iter().map(|it| it.renamed(bound, image)).collect()),
            New(own, body) => New(*own, body.renamed(&[bound, &[*own]].concat(), image).into()),
            Match(names, is_equal, body) => {
                Match(names.each_ref().map(name), *is_equal, body.renamed(bound, image).into())
            }
            Call(index, arguments) => Call(*index, arguments.iter().map(name).collect()),
        }
    }

    fn with(&self, old: &[Name], new: &[Name]) -> Self {
        self.renamed(&[], &mut |name| old.iter().position(|&it| it == name).map_or(name, |it| new[it]))
    }
}

impl Generator {
    fn pick(&mut self, spellings: &str) -> char {
        *spellings.chars().collect::<Vec<_>>().choose(&mut self.0).unwrap()
    }

    fn name(&mut self, scope: &str) -> Name {
        if self.0.random_ratio(1, 60) { FREE } else { Name(self.pick(&format!("ab{scope}")), 0) }
    }

    fn names(&mut self, count: usize, scope: &str) -> Vec<Name> {
        (0..count).map(|_| self.name(scope)).collect()
    }

    fn parallel(&mut self, count: usize, scope: &str, may_fork: bool) -> Process {
        Parallel((0..count).map(|_| self.next(3, scope, may_fork)).collect())
    }

    /// What may follow a prefix.
    fn next(&mut self, depth: usize, scope: &str, may_fork: bool) -> Process {
        match self.0.random_range(0..16) {
            0 if may_fork => New(Name('n', 0), self.parallel(2, &format!("{scope}n"), false).into()),
            1 if may_fork => Call(FORK, self.names(2, scope)),
            2 if depth == 0 => Choice(Vec::new()),
            roll if depth == 0 || roll > 10 => Call(self.0.random_range(0..FORK), self.names(2, scope)),
            _ => self.guarded(depth - 1, scope, (may_fork, true)),
        }
    }

    fn guarded(&mut self, depth: usize, scope: &str, (may_fork, may_call): (bool, bool)) -> Process {
        let (length, flags) =
            (*[0, 1, 1, 1, 1, 1, 1, 1, 2].choose(&mut self.0).unwrap(), (may_fork, may_call));
        let channel = if self.0.random_ratio(1, 2) { Name('a', 0) } else { self.name(scope) };
        match self.0.random_range(0..18) {
            0 => Silent(vec![(4, self.next(depth, scope, may_fork))]),
            1 | 2 => Silent([1, 3].map(|quarters| (quarters, self.next(depth, scope, may_fork))).into()),
            3..7 => {
                let bound = &["xz", "zy"].choose(&mut self.0).unwrap()[..length];
                let next = self.next(depth, &format!("{scope}{bound}{bound}"), may_fork);
                Input(channel, bound.chars().map(|it| Name(it, 0)).collect(), next.into())
            }
            7..11 => Output(channel, self.names(length, scope), self.next(depth, scope, may_fork).into()),
            11 | 12 => New(Name('n', 0), self.guarded(depth, &format!("{scope}nnn"), flags).into()),
            13 => Match(
                [self.name(scope), self.name(scope)],
                self.0.random(),
                self.guarded(depth, scope, flags).into(),
            ),
            14 if may_call => Call(0, self.names(2, scope)),
            _ => Choice(vec![
                self.guarded(depth, scope, flags),
                self.guarded(depth.saturating_sub(1), scope, flags),
            ]),
        }
    }

    fn atom(&mut self, spellings: &str) -> Atom {
        match self.0.random_range(0..4) {
            0 => Atom::Input(self.pick(spellings)),
            1 => Atom::Output(self.pick(spellings), self.pick(spellings)),
            _ => Atom::Call(self.0.random_range(0..FORK), self.pick(spellings)),
        }
    }
}

impl Semantics {
    fn opened(&mut self, name: Name, body: &Process) -> Process {
        self.names_made += 1;
        body.with(&[name], &[Name(name.0, 1000 + self.names_made)])
    }

    fn body(&self, index: usize, arguments: &[Name]) -> Process {
        self.definitions[index].with(&[Name('x', 0), Name('y', 0)], arguments)
    }

    fn threads(&mut self, process: Process) -> Vec<Process> {
        let parts = match process {
            Parallel(all) => all,
            New(name, body) => vec![self.opened(name, &body)],
            Call(FORK, arguments) => vec![self.body(FORK, &arguments)],
            _ => return vec![process],
        };
        parts.into_iter().flat_map(|part| self.threads(part)).collect()
    }

    /// With its names numbered in order, so that more states are equal.
    fn state(&mut self, processes: Vec<Process>) -> Vec<Process> {
        let mut numbers = HashMap::new();
        let mut image = |name: Name| {
            let next = numbers.len() + 1;
            if name.1 == 0 { name } else { Name(name.0, *numbers.entry(name).or_insert(next)) }
        };
        self.threads(Parallel(processes)).iter().map(|thread| thread.renamed(&[], &mut image)).collect()
    }

    /// The prefixes and the calls that no prefix guards.
    fn heads(&mut self, process: &Process) -> Vec<Process> {
        match process {
            Choice(all) => all.iter().flat_map(|it| self.heads(it)).collect(),
            New(name, body) => {
                let body = self.opened(*name, body);
                self.heads(&body)
            }
            Match([a, b], is_equal, body) if (a == b) == *is_equal => self.heads(body),
            Match(..) => Vec::new(),
            Call(index, arguments) => {
                [vec![process.clone()], self.heads(&self.body(*index, arguments))].concat()
            }
            _ => vec![process.clone()],
        }
    }

    fn steps(&mut self, state: &[Process], heads: &[(usize, Process)]) -> Vec<Step> {
        let mut after = |changes: &[(usize, &Process)]| {
            let mut next = state.to_vec();
            changes.iter().for_each(|&(thread, process)| next[thread] = process.clone());
            self.state(next)
        };
        let mut steps = Vec::new();
        for (thread, head) in heads {
            match head {
                Silent(all) => steps.push((
                    2.0,
                    all.iter().map(|it| (f64::from(it.0) / 4.0, after(&[(*thread, &it.1)]))).collect(),
                )),
                Input(channel, ..) => assert!(*channel != FREE, "the system is not input-closed"),
                Output(FREE, _, next) => steps.push((0.0, vec![(1.0, after(&[(*thread, next)]))])),
                Output(channel, sent, next) => {
                    for (other, head) in heads.iter().filter(|it| it.0 != *thread) {
                        if let Input(own, bound, body) = head
                            && own == channel
                            && bound.len() == sent.len()
                        {
                            let earned = if channel.0 == 'a' { 0.0 } else { 16.0 };
                            steps.push((
                                earned,
                                vec![(1.0, after(&[(*thread, next), (*other, &body.with(bound, sent))]))],
                            ));
                        }
                    }
                }
                _ => {}
            }
        }
        if steps.is_empty() { vec![(0.0, vec![(1.0, state.to_vec())])] } else { steps }
    }

    /// Within so many steps: the least and the greatest probability of meeting the atom, and likewise the reward.
    fn values(&mut self, state: Vec<Process>, steps: usize) -> [f64; 4] {
        if let Some(&known) = self.values.get(&(state.clone(), steps)) {
            return known;
        }
        let heads = state
            .iter()
            .enumerate()
            .flat_map(|(thread, it)| self.heads(it).into_iter().map(move |head| (thread, head)));
        let heads: Vec<_> = heads.collect();
        let fits = |pattern: char, name: Name| pattern == '_' || pattern == name.0;
        let holds = f64::from(heads.iter().any(|(_, head)| match (self.atom, head) {
            (Atom::Input(wanted), Input(channel, ..)) => fits(wanted, *channel),
            (Atom::Output(on, wanted), Output(channel, sent, _)) => {
                fits(on, *channel) && matches!(sent[..], [it] if fits(wanted, it))
            }
            (Atom::Call(own, wanted), Call(index, arguments)) => own == *index && fits(wanted, arguments[0]),
            _ => false,
        }));
        let mut best = None;
        for (earned, successors) in if steps == 0 { Vec::new() } else { self.steps(&state, &heads) } {
            let mut own = [0.0, 0.0, holds + earned, holds + earned];
            for (probability, next) in successors {
                own.iter_mut()
                    .zip(self.values(next, steps - 1))
                    .for_each(|(sum, value)| *sum += probability * value);
            }
            let [a, b, c, d] = best.unwrap_or(own);
            best = Some([own[0].min(a), own[1].max(b), own[2].min(c), own[3].max(d)]);
        }
        let [a, b, c, d] = best.unwrap_or_default();
        *self.values.entry((state, steps)).or_insert([holds.max(a), holds.max(b), c, d])
    }
}

#[test]
fn random_processes_keep_their_meaning() {
    let (mut tried, mut compared, mut telling) = (0, 0, 0);
    for random in generators(400) {
        let mut generator = Generator(random);
        let mut definitions = [(); FORK].map(|()| generator.guarded(1, "xy", (false, false))).to_vec();
        definitions.push(generator.parallel(2, "xy", false));
        let (system, atom) = (generator.parallel(3, "", true), generator.atom("abn__"));
        let label = match atom {
            Atom::Input(channel) => format!("in({channel})"),
            Atom::Output(channel, name) => format!("out({channel}, {name})"),
            Atom::Call(index, name) => format!("D{index}({name}, _)"),
        };
        let defined: String = definitions
            .iter()
            .enumerate()
            .map(|(index, body)| format!("D{index}(x, y) := {body}\n"))
            .collect();
        let model = format!(
            "free f; new a, b;\nSystem := {system}\n{defined}Unused := new n.0\nlabel goal = {label};\n\
             rewards goal : 1; [tau] : 2; [out(b)] : 16; [out(n)] : 16; endrewards"
        );
        let properties = format!(
            "Pmin=? [ F<={STEPS} \"goal\" ]; Pmax=? [ F<={STEPS} \"{label}\" ]; Rmin=? [ C<={STEPS} ]; Rmax=? [ C<={STEPS} ]"
        );
        tried += 1;
        match instances(Calculus::Pi, &model, &properties) {
            Ok(both) if !is_small(&both[0], 2000) => {}
            Ok(both) => {
                compared += 1;
                let mut semantics = Semantics { definitions, atom, names_made: 0, values: HashMap::new() };
                let state = semantics.state(vec![system]);
                let expected = semantics.values(state, STEPS);
                both.iter().for_each(|instance| assert_values(instance, &expected, &model));
                telling += usize::from(expected[2] < expected[3]);
            }
            Err(error) => assert!(
                ["input-closed", "environment", "has more than"].iter().any(|it| error.message.contains(it)),
                "{error:?}\n{model}"
            ),
        }
    }
    println!("of {tried} systems, {compared} are compared, and in {telling} the scheduler matters");
    assert!(2 * compared > tried && 4 * telling > tried);
}
