//! LTL for a program, by a deterministic automaton that is compiled into it.
//!
//! A run is *settled* once it stops, or once its past decides the formula. For a co-safe formula it is enough to reach a
//! state that settles it as true, and for a safe one to avoid those that settle it as false. For any other, the marks of
//! the automaton judge the runs that are never settled.
//!
//! There is no `X`, so repeating an observation changes no formula's truth. That lets the program leave out the
//! observations in which no atom can have changed, and decides a run that has stopped or is observed no more.

use dashu::rational::RBig;
use frontend::{Automaton, Marking, Move, Test};
use ltl::{Acceptance, Edge, Formula, Marks, State, Steps};
use property::{Connective, Logic};

type Path = property::Path<property::Formula, RBig>;

/// The automaton is copied to each place where an atom may change, so it must be small.
const MOST_ATOMS: usize = 10;
const MOST_STATES: usize = 64;
/// `<=>` and `W` repeat their operands.
const MOST_PARTS: usize = 1 << 12;

const NO_NEXT: &str = "a program has no `X`: C does not say what one step is, so the value would depend on how the \
                       code is written; for the next change of `a`, write `a U (!a && b)`";
const TOO_LARGE: &str = "the automaton for this path is too large";

pub(super) struct Temporal {
    formula: Formula,
    pub(super) atoms: Vec<property::Formula>,
    parts: usize,
}

impl Temporal {
    pub(super) fn new(path: &Path) -> Result<Self, &'static str> {
        let mut own = Self { formula: Formula::Constant(true), atoms: Vec::new(), parts: 0 };
        own.formula = own.lower(path)?;
        if own.atoms.len() > MOST_ATOMS { Err(TOO_LARGE) } else { Ok(own) }
    }

    fn lower(&mut self, path: &Path) -> Result<Formula, &'static str> {
        self.parts += 1;
        let (always, never) = (Formula::Constant(true).into(), Formula::Constant(false).into());
        Ok(match path {
            _ if self.parts > MOST_PARTS => return Err(TOO_LARGE),
            Path::Next(_) => return Err(NO_NEXT),
            Path::Eventually(windows, _) | Path::Always(windows, _) | Path::Binary(_, _, windows, _)
                if !windows.is_empty() =>
            {
                return Err("a bound is not supported in a path of several operators");
            }
            Path::State(atom) | Path::AtEnd(atom) => {
                let known = self.atoms.iter().position(|it| it.text == atom.text);
                self.atoms.extend(known.is_none().then(|| atom.clone()));
                Formula::Atom(known.unwrap_or(self.atoms.len() - 1))
            }
            Path::Not(inner) => !self.lower(inner)?,
            Path::Logic(Logic::And, parts) => Formula::And(self.lower_all(parts)?),
            Path::Logic(Logic::Or, parts) => Formula::Or(self.lower_all(parts)?),
            Path::Logic(Logic::Implies, parts) => self.implication(&parts[0], &parts[1])?,
            Path::Logic(Logic::Iff, parts) => Formula::And(vec![
                self.implication(&parts[0], &parts[1])?,
                self.implication(&parts[1], &parts[0])?,
            ]),
            Path::Eventually(_, goal) => Formula::Until(always, Steps::default(), self.lower(goal)?.into()),
            Path::Always(_, safe) => Formula::Release(never, Steps::default(), self.lower(safe)?.into()),
            Path::Binary(left, Connective::WeakUntil, _, right) => {
                let either = Formula::Or(vec![self.lower(left)?, self.lower(right)?]);
                Formula::Release(self.lower(right)?.into(), Steps::default(), either.into())
            }
            Path::Binary(left, connective, _, right) => {
                let operator =
                    if *connective == Connective::Until { Formula::Until } else { Formula::Release };
                operator(self.lower(left)?.into(), Steps::default(), self.lower(right)?.into())
            }
        })
    }

    fn lower_all(&mut self, paths: &[Path]) -> Result<Vec<Formula>, &'static str> {
        paths.iter().map(|it| self.lower(it)).collect()
    }

    fn implication(&mut self, premise: &Path, conclusion: &Path) -> Result<Formula, &'static str> {
        Ok(Formula::Or(vec![!self.lower(premise)?, self.lower(conclusion)?]))
    }

    /// Whether every run on which the formula has this `truth` is settled.
    pub(super) fn is_settled_when(&self, truth: bool) -> bool {
        if truth { self.formula.is_co_safe() } else { (!self.formula.clone()).is_co_safe() }
    }

    /// The automaton whose target is the runs on which the formula has this `truth`.
    pub(super) fn automaton(&self, truth: bool) -> Result<Automaton, &'static str> {
        let mut automaton = ltl::Automaton::new(&[&self.formula]).map_err(|_| TOO_LARGE)?;
        // By state and letter. A letter has a bit for each atom.
        let (mut edges, mut states) = (Vec::<Vec<Edge>>::new(), 1);
        while edges.len() < states {
            let edge =
                |letter: usize| automaton.step(edges.len() as State, &mut |atom| letter >> atom & 1 == 1);
            let row =
                (0..1 << self.atoms.len()).map(edge).collect::<Result<Vec<_>, _>>().map_err(|_| TOO_LARGE)?;
            states = row.iter().fold(states, |states, edge| states.max(edge.target as usize + 1));
            edges.push(row);
            if states > MOST_STATES {
                return Err(TOO_LARGE);
            }
        }
        let holds = automaton.acceptance(0);
        let sought = if truth { holds.clone() } else { holds.negated() };
        let acceptance = (!self.is_settled_when(truth)).then(|| sought.clone());
        let is_too_high = |leaf: &&Acceptance| matches!(leaf, Acceptance::Inf(mark) | Acceptance::Fin(mark) if *mark >= Automaton::MOST_MARKS);
        if acceptance.iter().any(|it| it.leaves().iter().any(is_too_high)) {
            return Err(TOO_LARGE);
        }
        // A run that repeats one letter is on its cycle after as many steps as there are states.
        let accepts_repeated = |state: usize, letter: usize| {
            let run = std::iter::successors(Some(&edges[state][letter]), |it| {
                Some(&edges[it.target as usize][letter])
            });
            let mut marks = Marks::new();
            run.skip(states).take(states).for_each(|edge| marks.union_with(&edge.marks));
            sought.accepts(&marks)
        };
        let end = |is_sought: bool| if is_sought { Move::Reach } else { Move::Miss };
        let step = |state: usize, letter: usize| {
            let Edge { target, marks } = &edges[state][letter];
            let marking = acceptance.is_some().then(|| Marking {
                marks: marks.ones().filter(|&mark| mark < Automaton::MOST_MARKS).map(|mark| 1 << mark).sum(),
                accepts_if_last: accepts_repeated(state, letter),
            });
            automaton.verdict(0, *target).map_or(Move::Go(*target, marking), |holds| end(holds == truth))
        };
        let stop = |state: usize, letter: usize| end(accepts_repeated(state, letter));
        let tree = |own: &dyn Fn(usize, usize) -> Move| {
            by_state(0..states, &|state| by_letter(self.atoms.len(), 0, &|letter| own(state, letter)))
        };
        Ok(Automaton {
            atoms: self.atoms.iter().map(|it| it.text.clone()).collect(),
            step: tree(&step),
            stop: tree(&stop),
            acceptance,
        })
    }
}

fn by_state(states: std::ops::Range<usize>, own: &dyn Fn(usize) -> Move) -> Move {
    let middle = states.start.midpoint(states.end);
    if middle == states.start {
        return own(middle);
    }
    branch(
        Test::StateBelow(middle as u32),
        [by_state(middle..states.end, own), by_state(states.start..middle, own)],
    )
}

/// The first so many `atoms` are open, and the `letter` has the bits of the others.
fn by_letter(atoms: usize, letter: usize, own: &dyn Fn(usize) -> Move) -> Move {
    let Some(atom) = atoms.checked_sub(1) else { return own(letter) };
    branch(Test::Atom(atom), [0, 1].map(|bit| by_letter(atom, letter | bit << atom, own)))
}

fn branch(test: Test, [no, yes]: [Move; 2]) -> Move {
    if no == yes { no } else { Move::If(test, Box::new([no, yes])) }
}
