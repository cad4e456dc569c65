//! Symbolic execution with state merging, for a program whose runs are all finite.
//!
//! Every coin, draw and choice is a symbol. Where paths meet they become one, whose values are if-then-else terms, so
//! 64 coins make one state and not 2^64. What is left at the end is one term that says how the run stops. Its decision
//! diagram is a game (see `solver::diagram`), and solving that counts the draws.
//!
//! The path conditions of the waiting paths and of the halts exclude each other, and one of them always holds.
//!
//! - `order` and `cursor`: which path moves next.
//! - `answers` and `counters`: how a path forks.
//! - `outcome`: the questions to the paths that have stopped.
//! - `inputs`: the same machine path by path, where there are too many to merge.

mod answers;
mod counters;
mod cursor;
mod inputs;
mod order;
mod outcome;

use std::collections::BTreeMap;

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, FunctionId, NodeId, Op, Position, Step};
use games::Interrupt;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::answers::{Answer, History};
use self::counters::Counters;
use self::cursor::{Cursor, Progress};
pub(crate) use self::inputs::InputSearch;
use self::order::Ranks;
use crate::effort::{Effort, Work};
use crate::execute::{Branching, Chooser, Halt, Interpreter, Pause};
use crate::solver::{Race, Solver, Source, Usage};
use crate::state::{BlockEnd, Machine, SymbolicId, Target};
use crate::term::{Substitution, TermId, Terms};
use crate::tuning::{
    GATES_PER_SLOWDOWN, MERGING_SAT_BUDGET, MOST_MERGED_SYMBOLS, MOST_RETURNS, MOST_TURNS, MOST_UNMERGED,
    MOST_WAITING,
};

/// The width of a count of rewards, and of the number of a halt.
const COUNT_BITS: u32 = 32;

struct Path {
    state: SymbolicId,
    /// The conjuncts of the path condition, the oldest first.
    condition: Vec<TermId>,
    progress: Progress,
}

/// Some run may not end, or there are more paths or symbols than merging can bear.
pub(crate) struct Unmergeable;

pub(crate) struct Merger<'a> {
    pub(crate) machine: Machine<'a>,
    ranks: Ranks,
    /// By the ranks of their call stacks, and by their progress if a cursor is followed.
    waiting: BTreeMap<Vec<usize>, Vec<Path>>,
    /// The ranks of the paths that moved last.
    latest: Vec<usize>,
    counters: Counters,
    cursor: Cursor,
    /// How often paths have come back to each state at which some have forked. That is the sign of a loop with no bound,
    /// but paths that follow a cursor may just have missed each other.
    forked: FxHashMap<SymbolicId, u32>,
    /// The bits of symbols on which such paths have forked.
    tested: FxHashSet<TermId>,
    histories: FxHashMap<(FunctionId, NodeId), History>,
    /// How often in a row a branch that paths have met for the first time has gone both ways, or was costly to decide.
    first_streak: u32,
    /// Where paths first forked.
    pub(crate) position: Option<Position>,
    sources: Vec<Source>,
    /// For each symbol, the path condition under which it is made.
    made_under: Vec<TermId>,
    solver: Solver,
    /// Each way to stop, with its condition.
    pub(crate) halts: IndexMap<Halt, TermId, FxBuildHasher>,
    /// Each amount, with how often it is earned.
    pub(crate) rewards: IndexMap<RBig, TermId, FxBuildHasher>,
    pub(crate) effort: Effort,
}

impl<'a> Merger<'a> {
    pub(crate) fn new(like: &Machine<'a>) -> Self {
        let machine = like.for_merging(like.interpreter.precision.all_symbolic());
        let (waiting, forked, histories, position, sources, halts, rewards, effort) = Default::default();
        let (ranks, solver) = (Ranks::of(like.program()), Solver::new(MERGING_SAT_BUDGET));
        let mut merger = Self {
            machine,
            ranks,
            waiting,
            latest: vec![],
            counters: Counters::default(),
            cursor: Cursor::default(),
            forked,
            tested: FxHashSet::default(),
            histories,
            first_streak: 0,
            position,
            sources,
            made_under: vec![],
            solver,
            halts,
            rewards,
            effort,
        };
        let start = merger.machine.run_block(None, None, |_| Pause::Branching(Branching::None));
        merger.arrive(start, vec![], Progress::default());
        merger
    }

    /// Runs until all paths have stopped, or the effort has reached `most`. Once they have stopped, returns the search
    /// for a decision diagram of these terms: the index into [`Self::halts`], and the counts of [`Self::rewards`].
    pub(crate) fn run(&mut self, most: Effort, interrupt: &Interrupt) -> Result<Option<Race>, Unmergeable> {
        while self.effort < most && !interrupt.is_raised() {
            let Some((_, mut paths)) = self.waiting.pop_first() else { return Ok(Some(self.race())) };
            paths.sort_by(|a, b| a.condition.cmp(&b.condition));
            let paths = self.merge(paths)?;
            let (is_alone, had_cursor) = (paths.len() == 1, self.cursor.is_followed());
            let ranks = Vec::from_iter(self.ranks.along(self.machine.stack(paths[0].state).iter().copied()));
            let starts_turn = ranks <= std::mem::replace(&mut self.latest, ranks.clone());
            for mut path in paths {
                if starts_turn {
                    let held = self.counters.held_still(&mut self.machine.interpreter.terms, &path.condition);
                    if !held.is_empty() {
                        path.state = self.machine.with_values(path.state, held);
                    }
                }
                self.advance(path, is_alone, interrupt)?;
            }
            self.effort += sat_effort(self.solver.take_usage(), &self.solver);
            if self.sources.len() > MOST_MERGED_SYMBOLS {
                return Err(Unmergeable);
            } else if self.cursor.is_followed() && !had_cursor {
                // Whatever moves with the cursor has become a term by now, so it starts again.
                log::debug!("merging starts again, and follows a cursor");
                let cursor = std::mem::take(&mut self.cursor);
                *self = Self { cursor, effort: self.effort, ..Self::new(&self.machine) };
                self.machine.interpreter.feedback.accesses = Some(vec![]);
            }
        }
        Ok(None)
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.machine.interpreter.terms
    }

    /// Runs the path until it forks, or has caught up with another.
    fn advance(&mut self, path: Path, is_alone: bool, interrupt: &Interrupt) -> Result<(), Unmergeable> {
        let before = self.machine.interpreter.executed;
        let (ranks, next, mut steps) = (&self.ranks, self.waiting.keys().next(), 0);
        let is_alone = is_alone && (next.is_none() || !self.cursor.is_followed());
        let run = |interpreter: &mut Interpreter| match next {
            None if is_alone => {
                let pause = interpreter.run(MOST_TURNS);
                steps = if matches!(pause, Pause::Branching(Branching::None)) { MOST_TURNS } else { 0 };
                pause
            }
            _ => loop {
                steps += 1;
                if let Err(pause) = interpreter.step() {
                    break pause;
                }
                let is_behind =
                    |next: &Vec<usize>| ranks.along(interpreter.stacks()).lt(next.iter().copied());
                if !is_alone || steps == MOST_TURNS || !next.is_some_and(is_behind) {
                    break Pause::Branching(Branching::None);
                }
            },
        };
        let end = self.machine.run_block(Some(path.state), None, run);
        self.effort += Work::Steps(steps.into())
            .effort()
            .max(Work::Instructions(self.machine.interpreter.executed - before).effort());
        self.fork(end, path.condition, path.progress, interrupt)
    }

    /// If the block has paused before completing a node, forks the path for each value on which that node branches.
    /// This recurses, since one node may branch on several terms.
    fn fork(
        &mut self,
        end: BlockEnd,
        condition: Vec<TermId>,
        progress: Progress,
        interrupt: &Interrupt,
    ) -> Result<(), Unmergeable> {
        let (Target::State(state), Some(branching)) = (end.target, end.branching) else {
            self.arrive(end, condition, progress);
            return Ok(());
        };
        self.note_symbols(&condition);
        self.position.get_or_insert(self.machine.position(state));
        let returns = *self.forked.entry(state).and_modify(|it| *it += 1).or_default();
        (returns == 0 || self.cursor.is_followed() && returns <= MOST_RETURNS)
            .then_some(())
            .ok_or(Unmergeable)?;
        let answers = self.answers((state, branching), &condition, interrupt)?;
        self.look_for_cursor(state, &answers);
        for Answer { value, conjuncts, settled } in answers {
            let step = |it: &mut Interpreter| it.step().err().unwrap_or(Pause::Branching(Branching::None));
            let mut end = self.machine.run_block(Some(state), Some(value), step);
            // A pause that just starts a new block for another chooser is no branch, so the path does not fork on it.
            end.branching.take_if(|it| *it == Branching::None);
            if let (Target::State(next), None, Some(settled)) = (&mut end.target, end.branching, settled) {
                *next = self.machine.with_values(*next, Substitution::from_iter([settled]));
            }
            (self.waiting.values().map(Vec::len).sum::<usize>() <= MOST_WAITING)
                .then_some(())
                .ok_or(Unmergeable)?;
            self.fork(end, [&condition[..], &conjuncts].concat(), progress, interrupt)?;
        }
        Ok(())
    }

    fn look_for_cursor(&mut self, state: SymbolicId, answers: &[Answer]) {
        let (function, node) = self.machine.place(state);
        if !self.cursor.is_followed()
            && let Step::Do(Op::Load(..), _) = self.machine.program().functions[function].nodes[node].step
            && let Some((least, greatest)) = answers.iter().filter_map(|it| it.value).minmax().into_option()
        {
            self.cursor.note_fork((function, node), least, greatest);
            if self.cursor.is_followed() {
                // The reads of this fork show which buffer it is.
                self.machine.interpreter.feedback.accesses = Some(vec![]);
            }
        }
    }

    /// Says who picks the symbols that the interpreter has just made, on a path with that condition.
    fn note_symbols(&mut self, condition: &[TermId]) {
        let made = self.machine.interpreter.block.fresh.len();
        if self.made_under.len() < made {
            let holds = self.terms().conjunction(condition);
            self.made_under.resize(made, holds);
        }
        let block = &self.machine.interpreter.block;
        self.sources.extend(block.fresh[self.sources.len()..].iter().map(|fresh| match block.chooser {
            Some(Chooser::Chance) => Source::Draw(fresh.greatest),
            Some(Chooser::Adversary) => Source::Adversary,
            Some(Chooser::Abstraction) | None => Source::Abstraction,
        }));
    }

    fn arrive(
        &mut self,
        BlockEnd { target, earned, .. }: BlockEnd,
        condition: Vec<TermId>,
        mut progress: Progress,
    ) {
        if let Some(accesses) = &mut self.machine.interpreter.feedback.accesses {
            self.cursor.follow(&mut progress, accesses.drain(..));
        }
        self.note_symbols(&condition);
        self.effort += Work::Modes(1).effort() + Work::Propagations(condition.len() as u64).effort();
        let terms = &mut self.machine.interpreter.terms;
        if !earned.is_zero() {
            let count = self.rewards.entry(earned).or_insert_with(|| terms.constant(0, COUNT_BITS));
            let holds = terms.conjunction(&condition);
            let once = terms.resize(holds, COUNT_BITS);
            *count = terms.binary(BinaryOp::Add, *count, once);
        }
        match target {
            Target::Halt(halt) => {
                let (any, holds) =
                    (self.halts.entry(halt).or_insert(terms.truth(false)), terms.conjunction(&condition));
                *any = terms.binary(BinaryOp::Or, *any, holds);
            }
            Target::State(state) => self.wait(Path { state, condition, progress }),
        }
    }

    fn wait(&mut self, mut path: Path) {
        let stack = self.machine.stack(path.state);
        let key = if self.cursor.is_followed() {
            self.ranks.with_progress(stack, &mut path.progress)
        } else {
            self.ranks.along(stack.iter().copied()).collect()
        };
        self.waiting.entry(key).or_default().push(path);
    }

    /// The paths are sorted by their conditions. Those that forked last are merged first, so that their conjuncts cancel.
    fn merge(&mut self, mut paths: Vec<Path>) -> Result<Vec<Path>, Unmergeable> {
        let [first, .., last] = &paths[..] else { return Ok(paths) };
        let shared = shared_conjuncts(first, last);
        let middle = paths.partition_point(|it| it.condition.get(shared) == first.condition.get(shared));
        let later = paths.split_off(middle.min(paths.len() - 1));
        let mut merged = self.merge(paths)?;
        for path in self.merge(later)? {
            if !merged.iter_mut().any(|into| self.absorb(into, &path)) {
                merged.push(path);
            }
        }
        (merged.len() <= MOST_UNMERGED).then_some(merged).ok_or(Unmergeable)
    }

    fn absorb(&mut self, into: &mut Path, path: &Path) -> bool {
        let shared = shared_conjuncts(into, path);
        let [own, other] = [&*into, path].map(|it| self.terms().conjunction(&it.condition[shared..]));
        let state = self.machine.merge(own, [into.state, path.state]);
        self.note_symbols(&[]);
        self.effort += Work::Modes(1).effort();
        let Some(state) = state else { return false };
        let terms = self.terms();
        let either = (terms.not(own) != other).then(|| terms.binary(BinaryOp::Or, own, other));
        into.condition.splice(shared.., either);
        into.state = state;
        true
    }
}

/// Each call gives a value to every gate so far, and with many gates each conflict takes longer too.
fn sat_effort(usage: Usage, solver: &Solver) -> Effort {
    let gates = solver.gates() as u64;
    usage.effort
        + usage.effort * gates / GATES_PER_SLOWDOWN
        + Work::Propagations(usage.calls * gates).effort()
        + Work::Terms(usage.lost_gates).effort()
}

fn shared_conjuncts(a: &Path, b: &Path) -> usize {
    a.condition.iter().zip(&b.condition).take_while(|(a, b)| a == b).count()
}
