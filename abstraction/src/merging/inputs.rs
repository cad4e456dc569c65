//! A directed search for inputs: values for the adversary's wide choices with which some run stops in a given way.
//!
//! This is symbolic execution path by path. Where an index or a size is not known, the symbols in it get values, so the
//! cursors of a parser are known numbers, and no two paths with the same ones are both followed. The paths take turns
//! by novelty (Lipovetzky and Geffner) and by how great each number is, since a fault is often at a far end.
//!
//! Paths are dropped freely. An input is just offered to the adversary, so nothing rests on the search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use frontend::cfg::{FunctionId, NodeId};
use games::Interrupt;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sat_effort;
use crate::effort::{Effort, Work};
use crate::execute::{Branching, Chooser, Halt, Input, Interpreter, Origin, Value};
use crate::solver::{Constraint, Solver};
use crate::state::{Machine, ScalarId, SymbolicId, Target};
use crate::term::{Substitution, TermId};
use crate::tuning::{FIRST_SAT_BUDGET, MOST_FORK_EFFORT, MOST_FORKED, MOST_TURNS};

type Place = (FunctionId, NodeId);
/// A variable with its known value, or a pointer with its known offset.
type Number = (ScalarId, u64);

/// A step of a path, after the earlier ones.
struct Step {
    earlier: Option<Rc<Step>>,
    /// The fresh symbols that the adversary has picked in it.
    picks: std::ops::Range<usize>,
    /// The symbols that have got a value in it.
    values: Vec<Constraint>,
}

struct Path {
    state: SymbolicId,
    last: Rc<Step>,
    /// What the branches so far say of the symbols that have no value yet.
    condition: Rc<Vec<Constraint>>,
}

pub(crate) struct InputSearch<'a> {
    machine: Machine<'a>,
    /// Each is taken out as it is followed.
    paths: Vec<Option<Path>>,
    novel: VecDeque<usize>,
    by_size: IndexMap<ScalarId, BinaryHeap<(u64, Reverse<usize>)>, FxBuildHasher>,
    /// The place and the known numbers of each path so far, and each of those numbers alone.
    seen: FxHashSet<(Vec<Place>, Vec<Number>)>,
    features: FxHashSet<(Place, Option<Number>)>,
    turn: usize,
    /// Constraints that share symbols, with values for those, unless there are none.
    models: FxHashMap<Vec<Constraint>, Option<Vec<Constraint>>>,
    /// An input for each way to stop that has been found.
    pub(crate) found: IndexMap<Halt, Input, FxBuildHasher>,
    pub(crate) effort: Effort,
}

impl Drop for Step {
    /// A long path would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Rc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

impl<'a> InputSearch<'a> {
    pub(crate) fn new(like: &Machine<'a>) -> Self {
        let machine = like.for_merging(like.interpreter.precision.for_inputs());
        let (paths, novel, by_size, seen, features, turn, models, found, effort) = Default::default();
        let mut search = Self { machine, paths, novel, by_size, seen, features, turn, models, found, effort };
        search.go(None, None, Rc::default(), vec![]);
        search
    }

    /// Goes on until its effort has reached `most`. Returns false if no path is left.
    pub(crate) fn run(&mut self, most: Effort, interrupt: &Interrupt) -> bool {
        while self.effort < most && !interrupt.is_raised() {
            let Some(path) = self.next() else { return false };
            self.fork(&path, interrupt);
        }
        true
    }

    fn next(&mut self) -> Option<Path> {
        for _ in 0..=self.by_size.len() {
            self.turn = (self.turn + 1) % (self.by_size.len() + 1);
            let mut pop = || match self.by_size.get_index_mut(self.turn) {
                Some((_, queue)) => queue.pop().map(|it| it.1.0),
                None => self.novel.pop_front(),
            };
            if let Some(path) = std::iter::from_fn(&mut pop).find_map(|index| self.paths[index].take()) {
                return Some(path);
            }
        }
        None
    }

    fn fork(&mut self, path: &Path, interrupt: &Interrupt) {
        let term = match self.machine.run_block(Some(path.state), None, |it| it.run(1)).branching {
            Some(Branching::On(term)) => term,
            Some(Branching::Coin(_)) => {
                return (0..2).for_each(|it| self.go(Some(path), Some(it), path.condition.clone(), vec![]));
            }
            Some(Branching::Uniform(count) | Branching::Ndet(count)) => {
                return (0..count.into())
                    .for_each(|it| self.go(Some(path), Some(it), path.condition.clone(), vec![]));
            }
            Some(Branching::None) | None => return self.go(Some(path), None, path.condition.clone(), vec![]),
        };
        let terms = &self.machine.interpreter.terms;
        if terms.width(term) == 1 {
            for answer in [0, 1] {
                let condition = [&path.condition[..], &[(term, answer)]].concat();
                if self.model(self.related(&condition, term)).is_some() {
                    self.go(Some(path), Some(answer as u64), condition.into(), vec![]);
                }
            }
            return;
        }
        let (mut solver, symbols) = (Solver::new(FIRST_SAT_BUDGET), terms.symbols(&[term]));
        let (related, wanted) = (self.related(&path.condition, term), [&[term], &symbols[..]].concat());
        let models = solver.some_models(terms, &related, (&wanted, 1), MOST_FORKED, interrupt).0;
        self.effort += sat_effort(solver.take_usage(), &solver);
        let most = self.effort + MOST_FORK_EFFORT;
        for model in models {
            if self.effort > most {
                break;
            }
            let values = Vec::from_iter(symbols.iter().copied().zip(model[1..].iter().copied()));
            let terms = &mut self.machine.interpreter.terms;
            let mut constants = Substitution::from_iter(
                values.iter().map(|it| (it.0, terms.constant(it.1, terms.width(it.0)))),
            );
            let mut condition = Vec::from_iter(
                path.condition.iter().map(|it| (terms.substitute(it.0, &mut constants), it.1)),
            );
            condition.retain(|it| terms.as_constant(it.0).is_none());
            let state = self.machine.with_values(path.state, constants);
            let path = Path { state, last: path.last.clone(), condition: Rc::default() };
            self.go(Some(&path), Some(model[0] as u64), condition.into(), values);
        }
    }

    /// The constraints that share symbols with `term`, directly or through others.
    fn related(&self, condition: &[Constraint], term: TermId) -> Vec<Constraint> {
        let terms = &self.machine.interpreter.terms;
        let (mut symbols, mut related) = (terms.symbols(&[term]), vec![]);
        let mut others = Vec::from_iter(condition.iter().map(|&it| (it, terms.symbols(&[it.0]))));
        while let Some(at) = others.iter().rposition(|it| it.1.iter().any(|symbol| symbols.contains(symbol)))
        {
            let (constraint, own) = others.remove(at);
            related.push(constraint);
            symbols.extend(own);
        }
        related
    }

    fn model(&mut self, constraints: Vec<Constraint>) -> Option<Vec<Constraint>> {
        let terms = &self.machine.interpreter.terms;
        let solve = |constraints: &Vec<Constraint>| {
            let mut solver = Solver::new(FIRST_SAT_BUDGET);
            let symbols = terms.symbols(&Vec::from_iter(constraints.iter().map(|it| it.0)));
            let values = solver.model(terms, constraints, &symbols).ok().flatten();
            self.effort += sat_effort(solver.take_usage(), &solver) + solver.gates() as Effort;
            Some(symbols.into_iter().zip(values?).collect())
        };
        self.models.entry(constraints).or_insert_with_key(solve).clone()
    }

    /// Runs on from a path, or from the start, to the next fork.
    fn go(
        &mut self,
        from: Option<&Path>,
        answer: Option<u64>,
        condition: Rc<Vec<Constraint>>,
        values: Vec<Constraint>,
    ) {
        let first = self.machine.interpreter.block.fresh.len();
        let run = |interpreter: &mut Interpreter| interpreter.run(MOST_TURNS);
        let work = |it: &Interpreter| Work::Steps(it.turns).effort() + Work::Terms(it.terms.len()).effort();
        let before = work(&self.machine.interpreter);
        let end = self.machine.run_block(from.map(|it| it.state), answer.map(Some), run);
        let block = &self.machine.interpreter.block;
        let picks = first..if block.chooser == Some(Chooser::Adversary) { block.fresh.len() } else { first };
        let last = Rc::new(Step { earlier: from.map(|it| it.last.clone()), picks, values });
        self.effort += Work::Modes(2).effort() + condition.len() as Effort / 4;
        self.effort += work(&self.machine.interpreter) - before;
        let state = match end.target {
            Target::State(state) => state,
            Target::Halt(halt) if self.found.contains_key(&halt) => return,
            Target::Halt(halt) => {
                let input = self.input(&last, &condition);
                return self.found.extend(input.map(|input| (halt, input)));
            }
        };
        let (place, mut numbers) =
            (self.machine.place(state), Vec::from_iter(self.machine.known_integers(state)));
        let offsets = self.machine.offsets(state).into_iter();
        numbers.extend(
            offsets.filter_map(
                |(id, it)| {
                    if let Value::Known(offset) = it { Some((id, offset)) } else { None }
                },
            ),
        );
        // A node may ask for several values, one after the other.
        let has_moved = self.machine.interpreter.block.has_moved;
        if !self.seen.insert((self.machine.stack(state).to_vec(), numbers.clone())) && has_moved {
            return;
        }
        let features = numbers.iter().copied().map(Some).chain([None]);
        if features.filter(|&it| self.features.insert((place, it))).count() > 0 || numbers.is_empty() {
            self.novel.push_back(self.paths.len());
        }
        for (scalar, number) in numbers {
            self.by_size.entry(scalar).or_default().push((number, Reverse(self.paths.len())));
        }
        self.paths.push(Some(Path { state, last, condition }));
    }

    /// The adversary's picks along a path. None if it has made none.
    fn input(&mut self, last: &Step, condition: &[Constraint]) -> Option<Input> {
        let steps = Vec::from_iter(std::iter::successors(Some(last), |step| step.earlier.as_deref()));
        let mut values = self.model(condition.to_vec())?;
        values.extend(steps.iter().flat_map(|step| &step.values));
        let Interpreter { terms, block, .. } = &self.machine.interpreter;
        let values = FxHashMap::from_iter(values.into_iter().map(|it| (terms.fresh_index(it.0), it.1)));
        let picks = steps.iter().rev().flat_map(|step| step.picks.clone());
        let pick = |index: usize| {
            let (Origin::Site(site) | Origin::Byte(site)) = block.fresh[index].origin else { return None };
            Some((
                site,
                values
                    .get(&Some(index))
                    .copied()
                    .filter(|&it| it <= block.fresh[index].greatest)
                    .unwrap_or(0),
            ))
        };
        Some(Input::from_iter(picks.filter_map(pick))).filter(|input| !input.is_empty())
    }
}
