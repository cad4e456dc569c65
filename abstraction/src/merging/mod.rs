//! Symbolic execution with state merging, for a program whose runs are all finite.
//!
//! Every coin, draw and choice is a symbol. Where paths meet they become one, whose values are if-then-else terms, so
//! 64 coins make one state and not 2^64. What is left at the end is one term that says how the run stops. Its decision
//! diagram is a game (see `solver::diagram`), and solving that counts the draws.
//!
//! The path conditions of the waiting paths and of the halts exclude each other, and one of them always holds.
//!
//! `inputs` runs the same machine path by path, where there are too many to merge.

mod inputs;
mod order;

use std::collections::BTreeMap;

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, FunctionId, NodeId, Position};
use games::Interrupt;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(crate) use self::inputs::InputSearch;
use self::order::Ranks;
use crate::effort::{Effort, Work};
use crate::execute::{Branching, Chooser, Halt, Input, Interpreter, Origin, Pause};
use crate::solver::{Race, Solver, Source, Usage, projected};
use crate::state::{BlockEnd, Machine, SymbolicId, Target};
use crate::term::{Symbol, TermId, Terms};
use crate::tuning::{
    GATES_PER_SLOWDOWN, MERGING_SAT_BUDGET, MOST_FORKED, MOST_MERGED_SYMBOLS, MOST_TURNS, MOST_UNMERGED,
    MOST_WAITING, OPEN_BRANCH, OPEN_NEW_BRANCHES, QUICK_SAT_BUDGET,
};

/// The width of a count of rewards, and of the number of a halt.
const COUNT_BITS: u32 = 32;

struct Path {
    state: SymbolicId,
    /// The conjuncts of the path condition, the oldest first.
    condition: Vec<TermId>,
}

/// The value on which a path forks, unless there are too many, with the conjuncts that it adds.
type Answer = (Option<u64>, Vec<TermId>);

/// Some run may not end, or there are more paths or symbols than merging can bear.
pub(crate) struct Unmergeable;

pub(crate) struct Merger<'a> {
    pub(crate) machine: Machine<'a>,
    ranks: Ranks,
    /// By the ranks of their call stacks.
    waiting: BTreeMap<Vec<usize>, Vec<Path>>,
    /// The states at which paths have forked. To come back to one is the sign of a loop with no bound.
    forked: FxHashSet<SymbolicId>,
    /// How often in a row the branch at each place has gone both ways, or was costly to decide.
    streaks: FxHashMap<(FunctionId, NodeId), u32>,
    /// The same for all the places at which a path has forked for the first time.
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
        let (waiting, forked, streaks, position, sources, halts, rewards, effort) = Default::default();
        let (ranks, solver) = (Ranks::of(like.program()), Solver::new(MERGING_SAT_BUDGET));
        let mut merger = Self {
            machine,
            ranks,
            waiting,
            forked,
            streaks,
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
        merger.arrive(start, vec![]);
        merger
    }

    /// Runs until all paths have stopped, or the effort has reached `most`. Once they have stopped, returns the search
    /// for a decision diagram of these terms: the index into [`Self::halts`], and the counts of [`Self::rewards`].
    pub(crate) fn run(&mut self, most: Effort, interrupt: &Interrupt) -> Result<Option<Race>, Unmergeable> {
        while self.effort < most && !interrupt.is_raised() {
            let Some((_, mut paths)) = self.waiting.pop_first() else { return Ok(Some(self.race())) };
            paths.sort_by(|a, b| a.condition.cmp(&b.condition));
            let paths = self.merge(paths)?;
            let is_alone = paths.len() == 1;
            for path in paths {
                self.advance(path, is_alone, interrupt)?;
            }
            self.effort += sat_effort(self.solver.take_usage(), &self.solver);
            if self.sources.len() > MOST_MERGED_SYMBOLS {
                return Err(Unmergeable);
            }
        }
        Ok(None)
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.machine.interpreter.terms
    }

    fn race(&mut self) -> Race {
        let wanted = self.outcome();
        Race::new(&mut self.machine.interpreter.terms, self.sources.clone(), &wanted)
    }

    /// Once all paths have stopped: a race with fewer bits for the adversary, if SAT finds one within the `budget`.
    pub(crate) fn projected_race(&mut self, budget: Effort, interrupt: &Interrupt) -> Option<Race> {
        let (wanted, mut solver) = (self.outcome(), Solver::new(budget));
        let terms = &mut self.machine.interpreter.terms;
        let wanted = projected(terms, (&self.sources, &wanted), &mut solver, interrupt);
        self.effort += solver.take_usage().effort + solver.gates() as Effort;
        Some(Race::new(terms, self.sources.clone(), &wanted?))
    }

    /// The adversary's picks in a run that has halted so far in a way that is `wanted`, if SAT finds one within the
    /// `budget`. This is bounded model checking, so the other paths need never stop.
    pub(crate) fn input_for(
        &mut self,
        wanted: impl Fn(&Interpreter, Halt) -> bool,
        budget: Effort,
    ) -> Option<Input> {
        let conditions = self.halts.iter().filter(|it| wanted(&self.machine.interpreter, *it.0));
        let conditions = Vec::from_iter(conditions.map(|it| *it.1));
        let Interpreter { terms, block, .. } = &mut self.machine.interpreter;
        let any = conditions.into_iter().reduce(|a, b| terms.binary(BinaryOp::Or, a, b))?;
        let (mut sites, mut asked) = (vec![], vec![]);
        for (index, (fresh, &condition)) in block.fresh.iter().zip(&self.made_under).enumerate() {
            if let (Origin::Site(site) | Origin::Byte(site), Source::Adversary) =
                (fresh.origin, &self.sources[index])
            {
                let symbol = terms.symbol(Symbol::Fresh(index as u32), fresh.greatest.ilog2() + 1);
                sites.push(site);
                asked.extend([condition, terms.up_to(symbol, fresh.greatest)]);
            }
        }
        let mut solver = Solver::new(budget);
        let model = (!sites.is_empty()).then(|| solver.model(terms, &[(any, 1)], &asked));
        self.effort += sat_effort(solver.take_usage(), &solver) + solver.gates() as Effort;
        let model = model?.ok()??;
        let picks = sites.into_iter().zip(model.as_chunks().0);
        Some(picks.filter_map(|(site, &[is_made, value])| (is_made == 1).then_some((site, value))).collect())
    }

    fn outcome(&mut self) -> Vec<TermId> {
        let terms = &mut self.machine.interpreter.terms;
        let mut halt = terms.constant(0, COUNT_BITS);
        for (index, &condition) in self.halts.values().enumerate().skip(1) {
            let index = terms.constant(index as u128, COUNT_BITS);
            halt = terms.ite(condition, index, halt);
        }
        [halt].into_iter().chain(self.rewards.values().copied()).collect()
    }

    /// Runs the path until it forks, or has caught up with another.
    fn advance(&mut self, path: Path, is_alone: bool, interrupt: &Interrupt) -> Result<(), Unmergeable> {
        let (ranks, next, mut steps) = (&self.ranks, self.waiting.keys().next(), 0);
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
        self.effort += Work::Steps(steps.into()).effort();
        self.fork(end, path.condition, interrupt)
    }

    /// If the block has paused before completing a node, forks the path for each value on which that node branches.
    /// This recurses, since one node may branch on several terms.
    fn fork(
        &mut self,
        end: BlockEnd,
        condition: Vec<TermId>,
        interrupt: &Interrupt,
    ) -> Result<(), Unmergeable> {
        let (Target::State(state), Some(branching)) = (end.target, end.branching) else {
            self.arrive(end, condition);
            return Ok(());
        };
        self.note_symbols(&condition);
        self.position.get_or_insert(self.machine.position(state));
        self.forked.insert(state).then_some(()).ok_or(Unmergeable)?;
        for (answer, conjuncts) in self.answers((state, branching), &condition, interrupt)? {
            let step = |it: &mut Interpreter| it.step().err().unwrap_or(Pause::Branching(Branching::None));
            let mut end = self.machine.run_block(Some(state), Some(answer), step);
            // A pause that just starts a new block for another chooser is no branch, so the path does not fork on it.
            end.branching.take_if(|it| *it == Branching::None);
            (self.waiting.values().map(Vec::len).sum::<usize>() <= MOST_WAITING)
                .then_some(())
                .ok_or(Unmergeable)?;
            self.fork(end, [&condition[..], &conjuncts].concat(), interrupt)?;
        }
        Ok(())
    }

    /// The answers that are possible under the path condition, each with what it adds to that.
    fn answers(
        &mut self,
        (state, branching): (SymbolicId, Branching),
        condition: &[TermId],
        interrupt: &Interrupt,
    ) -> Result<Vec<Answer>, Unmergeable> {
        let is_first = !self.streaks.contains_key(&self.machine.place(state));
        let streak = self.streaks.entry(self.machine.place(state)).or_default();
        let interpreter = &mut self.machine.interpreter;
        let mut known = Vec::from_iter(condition.iter().map(|&conjunct| (conjunct, 1)));
        let (term, values) = match branching {
            Branching::Coin([_, heads]) => {
                self.sources.push(Source::Coin(interpreter.numbers.exact(heads).clone()));
                (interpreter.coin_symbol(), vec![0, 1])
            }
            // To follow a path that no run takes is harmless, and a bare bit can seldom be ruled out.
            Branching::On(term) if interpreter.terms.is_bit_of_symbol(term) => (term, vec![0, 1]),
            Branching::On(term) if interpreter.terms.width(term) == 1 => {
                // After a streak, SAT is asked just at powers of two. So a loop is unrolled at most twice as far as it
                // really runs.
                let is_skipped = |streak: u32, least| streak >= least && !streak.is_power_of_two();
                let is_open = is_skipped(*streak, OPEN_BRANCH)
                    || is_first && is_skipped(self.first_streak, OPEN_NEW_BRANCHES);
                self.solver.budget = MERGING_SAT_BUDGET.min(QUICK_SAT_BUDGET * Effort::from(1 + *streak));
                let is_possible = |&value: &u128| {
                    known.truncate(condition.len());
                    known.push((term, value));
                    is_open || !matches!(self.solver.model(&interpreter.terms, &known, &[]), Ok(None))
                };
                let values = Vec::from_iter([0, 1].into_iter().filter(is_possible));
                let usage = self.solver.take_usage();
                self.solver.budget = MERGING_SAT_BUDGET;
                self.effort += sat_effort(usage, &self.solver);
                let goes_on = values.len() == 2 || usage.effort > QUICK_SAT_BUDGET / 2;
                for streak in [streak].into_iter().chain(is_first.then_some(&mut self.first_streak)) {
                    *streak = if goes_on { *streak + 1 } else { 0 };
                }
                (term, values)
            }
            Branching::On(term) => {
                match self.solver.all_models(&interpreter.terms, &known, &[term], MOST_FORKED, interrupt) {
                    Some(models) => (term, models.concat()),
                    None => return Ok(vec![(None, vec![])]),
                }
            }
            Branching::None | Branching::Uniform(_) | Branching::Ndet(_) => return Err(Unmergeable),
        };
        let mut answers = vec![];
        bisect(self.terms(), term, &values, vec![], &mut answers);
        Ok(answers)
    }

    /// Says who picks the symbols that the interpreter has just made, on a path with that condition.
    fn note_symbols(&mut self, condition: &[TermId]) {
        let made = self.machine.interpreter.block.fresh.len();
        if self.made_under.len() < made {
            let holds = conjunction(self.terms(), condition);
            self.made_under.resize(made, holds);
        }
        let block = &self.machine.interpreter.block;
        self.sources.extend(block.fresh[self.sources.len()..].iter().map(|fresh| match block.chooser {
            Some(Chooser::Chance) => Source::Draw(fresh.greatest),
            Some(Chooser::Adversary) => Source::Adversary,
            Some(Chooser::Abstraction) | None => Source::Abstraction,
        }));
    }

    fn arrive(&mut self, BlockEnd { target, earned, .. }: BlockEnd, condition: Vec<TermId>) {
        self.note_symbols(&condition);
        self.effort += Work::Modes(1).effort() + Work::Propagations(condition.len() as u64).effort();
        let terms = &mut self.machine.interpreter.terms;
        if !earned.is_zero() {
            let count = self.rewards.entry(earned).or_insert_with(|| terms.constant(0, COUNT_BITS));
            let holds = conjunction(terms, &condition);
            let once = terms.resize(holds, COUNT_BITS);
            *count = terms.binary(BinaryOp::Add, *count, once);
        }
        match target {
            Target::Halt(halt) => {
                let (any, holds) =
                    (self.halts.entry(halt).or_insert(terms.truth(false)), conjunction(terms, &condition));
                *any = terms.binary(BinaryOp::Or, *any, holds);
            }
            Target::State(state) => {
                let key = self.ranks.along(self.machine.stack(state).iter().copied()).collect();
                self.waiting.entry(key).or_default().push(Path { state, condition });
            }
        }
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
        let [own, other] = [&*into, path].map(|it| conjunction(self.terms(), &it.condition[shared..]));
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
}

fn shared_conjuncts(a: &Path, b: &Path) -> usize {
    a.condition.iter().zip(&b.condition).take_while(|(a, b)| a == b).count()
}

fn conjunction(terms: &mut Terms, conjuncts: &[TermId]) -> TermId {
    conjuncts
        .iter()
        .copied()
        .reduce(|all, conjunct| terms.and(all, conjunct))
        .unwrap_or_else(|| terms.truth(true))
}

/// Adds each of the sorted `values`, with the comparisons of `term` that tell it from the others.
fn bisect(
    terms: &mut Terms,
    term: TermId,
    values: &[u128],
    conjuncts: Vec<TermId>,
    answers: &mut Vec<Answer>,
) {
    if values.len() <= 1 {
        return answers.extend(values.first().map(|&value| (Some(value as u64), conjuncts)));
    }
    let (low, high) = values.split_at(values.len() / 2);
    let is_high = if terms.width(term) == 1 {
        term
    } else {
        let greatest = terms.constant(low[low.len() - 1], terms.width(term));
        terms.below(greatest, term)
    };
    for (half, conjunct) in [(low, terms.not(is_high)), (high, is_high)] {
        bisect(terms, term, half, [&conjuncts[..], &[conjunct]].concat(), answers);
    }
}
