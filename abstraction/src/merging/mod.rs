//! Symbolic execution with state merging, for a program whose runs are all finite.
//!
//! Every coin, draw and choice is a symbol. Where paths meet they become one, whose values are if-then-else terms, so
//! 64 coins make one state and not 2^64. What is left at the end is one term that says how the run stops. Its decision
//! diagram is a game (see `solver::diagram`), and solving that counts the draws.
//!
//! The path conditions of the waiting paths and of the halts exclude each other, and one of them always holds.
//!
//! `order` and `cursor` say which path moves next. `inputs` runs the same machine path by path, where there are too many to merge.

mod counters;
mod cursor;
mod inputs;
mod order;

use std::collections::BTreeMap;

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, FunctionId, NodeId, Op, Position, Step};
use games::Interrupt;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::counters::{Counters, sources};
use self::cursor::{Cursor, Progress};
pub(crate) use self::inputs::InputSearch;
use self::order::Ranks;
use crate::effort::{Effort, Work};
use crate::execute::{Branching, Chooser, Halt, Input, Interpreter, Origin, Pause};
use crate::solver::{Constraint, Race, Solver, Source, Usage, projected};
use crate::state::{BlockEnd, Machine, ScalarId, SymbolicId, Target};
use crate::term::{Substitution, Symbol, TermId, Terms};
use crate::tuning::{
    COSTLY_BRANCH, GATES_PER_SLOWDOWN, MERGING_SAT_BUDGET, MOST_FORKED, MOST_MERGED_SYMBOLS, MOST_SUBTERMS,
    MOST_TURNS, MOST_UNMERGED, MOST_WAITING, OPEN_BRANCH, OPEN_NEW_BRANCHES, QUICK_SAT_BUDGET,
};

/// The width of a count of rewards, and of the number of a halt.
const COUNT_BITS: u32 = 32;

struct Path {
    state: SymbolicId,
    /// The conjuncts of the path condition, the oldest first.
    condition: Vec<TermId>,
    progress: Progress,
}

/// One way for a path to go on from a fork.
#[derive(Default)]
struct Answer {
    /// The value on which it forks, unless there are too many.
    value: Option<u64>,
    /// What it adds to the path condition.
    conjuncts: Vec<TermId>,
    /// A term that the state may hold, and the constant that it is under those.
    settled: Option<(TermId, TermId)>,
}

/// How a branch has gone so far.
#[derive(Default)]
struct History {
    /// How often in a row it has gone both ways.
    streak: u32,
    /// How often in that streak SAT has been costly.
    costly_calls: u32,
    /// The streak at which SAT is next asked.
    next_call: u32,
    /// The known integers when SAT was last asked.
    integers: Vec<(ScalarId, u64)>,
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
    /// The states at which paths have forked. To come back to one is the sign of a loop with no bound.
    forked: FxHashSet<SymbolicId>,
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

    fn race(&mut self) -> Race {
        let wanted = self.outcome();
        Race::new(&mut self.machine.interpreter.terms, self.sources.clone(), &wanted)
    }

    /// Once all paths have stopped: a race with fewer bits for the adversary, if SAT finds one within the `budget`.
    pub(crate) fn projected_race(
        &mut self,
        budget: Effort,
        effort: &mut Effort,
        interrupt: &Interrupt,
    ) -> Option<Race> {
        let (wanted, mut solver) = (self.outcome(), Solver::new(budget));
        let terms = &mut self.machine.interpreter.terms;
        let wanted = projected(terms, (&self.sources, &wanted), &mut solver, interrupt);
        *effort += solver.take_usage().effort + solver.gates() as Effort;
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
        let is_picked =
            |it| terms.fresh_index(it).is_some_and(|time| matches!(self.sources[time], Source::Adversary));
        terms.symbols(&[any]).into_iter().any(is_picked).then_some(())?;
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
        self.effort += Work::Steps(steps.into()).effort();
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
        self.forked.insert(state).then_some(()).ok_or(Unmergeable)?;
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
                self.machine.interpreter.feedback.accesses = Some(vec![]);
            }
        }
    }

    /// The answers that are possible under the path condition, each with what it adds to that.
    fn answers(
        &mut self,
        (state, branching): (SymbolicId, Branching),
        condition: &[TermId],
        interrupt: &Interrupt,
    ) -> Result<Vec<Answer>, Unmergeable> {
        let interpreter = &mut self.machine.interpreter;
        let (term, values) = match branching {
            Branching::Coin([_, heads]) => {
                self.sources.push(Source::Coin(interpreter.numbers.exact(heads).clone()));
                (interpreter.coin_symbol(), vec![0, 1])
            }
            // To follow a path that no run takes is harmless, and a bare bit can seldom be ruled out.
            Branching::On(term) if interpreter.terms.is_bit_of_symbol(term) => (term, vec![0, 1]),
            Branching::On(term) if interpreter.terms.width(term) == 1 => {
                (term, self.sides(state, term, condition))
            }
            Branching::On(term)
                if let Some((counter, cases)) = self.counters.cases(&mut interpreter.terms, term) =>
            {
                let terms = &mut interpreter.terms;
                let each = bisect(terms, counter, &Vec::from_iter(cases.iter().map(|it| it[0])));
                let answer = |(conjuncts, [value, result]): (_, [u128; 2])| Answer {
                    value: Some(result as u64),
                    conjuncts,
                    settled: Some((counter, terms.constant(value, terms.width(counter)))),
                };
                return Ok(each.into_iter().zip(cases).map(answer).collect());
            }
            Branching::On(term) => {
                let known = Vec::from_iter(condition.iter().map(|&conjunct| (conjunct, 1)));
                match self.solver.all_models(&interpreter.terms, &known, &[term], MOST_FORKED, interrupt) {
                    Some(models) if self.cursor.is_followed() => {
                        return Ok(self.settling(term, &models.concat(), known, interrupt));
                    }
                    Some(models) => (term, models.concat()),
                    None => return Ok(vec![Answer::default()]),
                }
            }
            Branching::None | Branching::Uniform(_) | Branching::Ndet(_) => return Err(Unmergeable),
        };
        let answer = |(conjuncts, value)| Answer { value: Some(value as u64), conjuncts, settled: None };
        Ok(bisect(self.terms(), term, &values).into_iter().zip(values).map(answer).collect())
    }

    /// An answer for each of the `values` of an offset. Where that leaves one value to the variable which the offset is
    /// computed from, the state gets to know it.
    fn settling(
        &mut self,
        offset: TermId,
        values: &[u128],
        known: Vec<Constraint>,
        interrupt: &Interrupt,
    ) -> Vec<Answer> {
        let terms = &mut self.machine.interpreter.terms;
        let sources = sources(terms, offset);
        let is_scaled = |&it: &TermId| {
            it == offset
                || terms.get(it).children().iter().filter(|&&it| terms.facts(it).has_symbol()).count() == 1
        };
        let source =
            sources.iter().copied().find(|it| !is_scaled(it)).or(sources.last().copied()).unwrap_or(offset);
        let each = bisect(terms, offset, values);
        let answer = |(conjuncts, &value): (_, &u128)| {
            let known = [&known[..], &[(offset, value)]].concat();
            let sole = self
                .solver
                .all_models(terms, &known, &[source], 1, interrupt)
                .and_then(|it| it.concat().pop());
            let settled = sole.map(|bits| (source, terms.constant(bits, terms.width(source))));
            Answer { value: Some(value as u64), conjuncts, settled }
        };
        each.into_iter().zip(values).map(answer).collect()
    }

    /// The values of the one bit on which `state` branches, but for one that SAT rules out under the path condition.
    ///
    /// Once the branch has a streak, SAT is asked just when that has doubled, or later if it is costly. So a loop is
    /// unrolled at most a few times as far as it really runs.
    fn sides(&mut self, state: SymbolicId, bit: TermId, condition: &[TermId]) -> Vec<u128> {
        let is_first = !self.histories.contains_key(&self.machine.place(state));
        let history = self.histories.entry(self.machine.place(state)).or_default();
        let is_open = history.streak < history.next_call
            || is_first && self.first_streak >= OPEN_NEW_BRANCHES && !self.first_streak.is_power_of_two();
        let size = || self.machine.interpreter.terms.subterms(&[bit], |_| true).len();
        let is_large = !is_open && history.costly_calls == 0 && size() > MOST_SUBTERMS;
        self.solver.budget = MERGING_SAT_BUDGET.min(QUICK_SAT_BUDGET << history.costly_calls);
        let is_possible = |&value: &u128| {
            let known = Vec::from_iter(condition.iter().map(|&conjunct| (conjunct, 1)).chain([(bit, value)]));
            !matches!(self.solver.model(&self.machine.interpreter.terms, &known, &[]), Ok(None))
        };
        let values =
            if is_open || is_large { vec![0, 1] } else { [0, 1].into_iter().filter(is_possible).collect() };
        let usage = self.solver.take_usage();
        self.solver.budget = MERGING_SAT_BUDGET;
        self.effort += sat_effort(usage, &self.solver);
        let is_costly = is_large || usage.effort > QUICK_SAT_BUDGET / 2;
        let goes_on = values.len() == 2 || is_costly;
        if !is_open {
            let integers = Vec::from_iter(self.machine.known_integers(state));
            // A loop that counts is likely to end by that count, with no help from SAT.
            let counts = !integers.is_empty() && integers != history.integers;
            history.integers = integers;
            if is_costly {
                history.costly_calls += 1;
                history.next_call = COSTLY_BRANCH.pow(1 + u32::from(counts)) * (history.streak + 1);
            } else if history.streak >= OPEN_BRANCH {
                history.next_call = 2 * history.streak;
            }
        }
        history.streak += 1;
        if !goes_on {
            *history = History::default();
        }
        if is_first {
            self.first_streak = if goes_on { self.first_streak + 1 } else { 0 };
        }
        values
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

/// For each of the sorted `values`, the comparisons of `term` that tell it from the others.
fn bisect(terms: &mut Terms, term: TermId, values: &[u128]) -> Vec<Vec<TermId>> {
    if values.len() <= 1 {
        return vec![vec![]; values.len()];
    }
    let (low, high) = values.split_at(values.len() / 2);
    let is_high = if terms.width(term) == 1 {
        term
    } else {
        let greatest = terms.constant(low[low.len() - 1], terms.width(term));
        terms.below(greatest, term)
    };
    let mut each = vec![];
    for (half, conjunct) in [(low, terms.not(is_high)), (high, is_high)] {
        each.extend(bisect(terms, term, half).into_iter().map(|rest| [vec![conjunct], rest].concat()));
    }
    each
}
