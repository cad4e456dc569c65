//! The transitions between symbolic states: each is a large block, from one stored state to the next.

use std::rc::Rc;

use frontend::Liveness;
use frontend::cfg::{BinaryOp, Program};
use games::{MarkSet, NumberId};
use index_vec::define_index_type;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Word;
use super::buffers::LikelyContents;
use super::canonical::Generaliser;
use super::store::{ScalarId, Scalars, StateStore, SymbolicId};
use crate::effort::{Effort, Work};
use crate::execute::{
    Activation, Block, Branching, Cause, Chooser, Fresh, Halt, Interpreter, Pause, Precision, Prophecy,
    Tracking,
};
use crate::term::{Substitution, Symbol, TermId};
use crate::tuning::{MOST_TURNS, TURNS_PER_OBJECT};

define_index_type! {
    /// An interned [`Update`].
    pub(crate) struct UpdateId = u32;
}

impl UpdateId {
    /// The update of an edge whose target has no symbols.
    pub(crate) const NONE: Self = Self::from_raw_unchecked(0);
}

/// A large block, by its effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) target: Target,
    pub(crate) reward: NumberId,
    /// They matter just to a run that goes on.
    pub(crate) marks: MarkSet,
    pub(crate) update: UpdateId,
}

/// Where a block ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    State(SymbolicId),
    Halt(Halt),
}

/// How the symbols of an edge's target come from those of its source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Update {
    /// For each symbol of the target, a term over the source's symbols and the fresh ones.
    pub(crate) definitions: Vec<TermId>,
    /// Who picks the fresh symbols, if there are any.
    pub(crate) chooser: Option<Chooser>,
    pub(crate) fresh: Vec<Fresh>,
}

/// The interpreter, with the store that it starts from and ends in.
pub(crate) struct Machine<'a> {
    pub(crate) interpreter: Interpreter<'a>,
    pub(super) store: StateStore<'a>,
    updates: IndexSet<Update, FxBuildHasher>,
    pub(super) watched: Vec<Word>,
    /// Whether edges forget those.
    pub(super) forgets_words: bool,
    /// If present, edges forget all contents of buffers other than these.
    pub(super) likely: Option<LikelyContents>,
    /// Past this effort, every block stops at once as one that is not modelled.
    pub(crate) most_effort: Effort,
    /// For some states, the answer from which on their blocks end at the first jump backwards.
    pub(super) hurried: FxHashMap<SymbolicId, u64>,
    /// For each state into which a call has descended, what the states after it keep of it.
    pub(super) activations: FxHashMap<SymbolicId, Activation>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, precision: Precision) -> Self {
        Self::with(
            Interpreter::new(program, precision),
            StateStore::new(Some(Rc::new(Liveness::of(program)))),
        )
    }

    /// One whose states keep what is dead too.
    pub(crate) fn keeping_all(program: &'a Program, precision: Precision) -> Self {
        Self::with(Interpreter::new(program, precision), StateStore::new(None))
    }

    /// One for the same program that has run nothing yet, and does not keep the values of `untracked`.
    pub(crate) fn sibling(&self, precision: Precision, untracked: Scalars) -> Self {
        Self::with(self.interpreter.sibling(precision), self.store.sibling(untracked))
    }

    fn with(interpreter: Interpreter<'a>, store: StateStore<'a>) -> Self {
        Self {
            interpreter,
            store,
            updates: [Update::default()].into_iter().collect(),
            watched: vec![],
            forgets_words: false,
            likely: None,
            most_effort: Effort::MAX,
            hurried: FxHashMap::default(),
            activations: FxHashMap::default(),
        }
    }

    /// Makes these integers symbols in the targets of all later edges.
    pub(crate) fn untrack(&mut self, integers: &Scalars) {
        self.store.untrack(integers);
    }

    /// That for running all blocks so far, and for storing their states.
    pub(crate) fn effort(&self) -> Effort {
        Work::Instructions(self.interpreter.executed + self.store.stored).effort()
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.effort() > self.most_effort
    }

    pub(crate) fn program(&self) -> &'a Program {
        self.interpreter.program
    }

    pub(crate) fn update(&self, id: UpdateId) -> &Update {
        &self.updates[id.index()]
    }

    /// The substitution that turns a term over an edge's target into its weakest precondition.
    pub(crate) fn precondition(&mut self, id: UpdateId) -> Substitution {
        self.interpreter.terms.defining(&self.updates[id.index()].definitions)
    }

    /// The fresh symbols in `terms`, which are over those of an edge, each with its greatest value.
    pub(crate) fn fresh_symbols(&self, update: UpdateId, roots: &[TermId]) -> Vec<(TermId, u128)> {
        let (fresh, terms) = (&self.update(update).fresh, &self.interpreter.terms);
        terms
            .symbols(roots)
            .into_iter()
            .filter_map(|it| Some((it, fresh[terms.fresh_index(it)?].greatest)))
            .collect()
    }

    /// The edge from the program's start, and how its target branches if that came to light.
    pub(crate) fn start(&mut self) -> (Edge, Option<Branching>) {
        self.interpreter.initialise();
        self.interpreter.block = Block { has_moved: true, ..Block::default() };
        self.run(None)
    }

    /// The edge from a state for one value of what it branches on, and how its target branches if that came to light.
    pub(crate) fn resume(&mut self, source: SymbolicId, answer: Option<u64>) -> (Edge, Option<Branching>) {
        self.load(source);
        self.interpreter.block.answer = Some(answer);
        self.run(Some(source))
    }

    pub(crate) fn branching(&mut self, symbolic: SymbolicId) -> Branching {
        self.load(symbolic);
        match self.interpreter.step() {
            Err(Pause::Branching(branching)) => branching,
            Ok(()) | Err(Pause::Halt(_)) => Branching::None,
        }
    }

    pub(crate) fn prophecy(&mut self, symbolic: SymbolicId) -> Option<Prophecy> {
        self.interpreter.precision.indexing.as_ref()?;
        self.load(symbolic);
        self.interpreter.state.prophecy
    }

    /// The bytes that are chosen along an edge, each after its key, as terms over its symbols. One has none if the edge's
    /// target does not depend on it. The start has no source.
    pub(crate) fn record(
        &mut self,
        source: Option<SymbolicId>,
        answer: Option<u64>,
    ) -> Vec<(u64, Option<TermId>)> {
        self.interpreter.record = Some(vec![]);
        let (edge, _) = match source {
            Some(source) => self.resume(source, answer),
            None => self.start(),
        };
        let (record, terms) = (self.interpreter.record.take().unwrap_or_default(), &self.interpreter.terms);
        let kept = FxHashSet::from_iter(terms.symbols(&self.update(edge.update).definitions));
        let is_kept = |&byte: &TermId| {
            !terms.facts(byte).has_fresh || terms.symbols(&[byte]).iter().any(|it| kept.contains(it))
        };
        record.into_iter().map(|(key, byte)| (key, Some(byte).filter(is_kept))).collect()
    }

    /// The state with constants for some of its symbols, and the edge to it.
    pub(crate) fn instantiate(
        &mut self,
        symbolic: SymbolicId,
        constants: Substitution,
    ) -> (SymbolicId, Edge) {
        self.store_again(symbolic, Generaliser::new(constants), &Scalars::default())
    }

    /// The same with terms over its other symbols.
    pub(crate) fn tie(&mut self, symbolic: SymbolicId, ties: Substitution) -> (SymbolicId, Edge) {
        self.store_again(symbolic, Generaliser::with_ties(ties), &Scalars::default())
    }

    /// The state with a symbol of its own for each of `scalars`, and the edge to it.
    pub(crate) fn forget(&mut self, symbolic: SymbolicId, scalars: &Scalars) -> (SymbolicId, Edge) {
        self.store_again(symbolic, Generaliser::default(), scalars)
    }

    /// The state in which the known `leader` is a symbol, and the known `others` of its width keep their distances to
    /// it. Returns it with the update that leads there.
    pub(crate) fn forget_together(
        &mut self,
        symbolic: SymbolicId,
        leader: ScalarId,
        others: &[ScalarId],
    ) -> Option<(SymbolicId, UpdateId)> {
        let width = self.variable(leader).width;
        let known = self.known_integers(symbolic).map(|it| it.0);
        let tied =
            Scalars::from_iter(known.filter(|it| others.contains(it) && self.variable(*it).width == width));
        let (apart, first) = self.forget(symbolic, &tied);
        let (mut values, mut before) = (self.values(apart), self.precondition(first.update));
        values.retain(|it| tied.contains(&it.0));
        let (lead, terms) = (values.iter().find(|it| it.0 == leader)?.1, &mut self.interpreter.terms);
        let mut ties = Substitution::default();
        for (_, symbol) in values.into_iter().filter(|it| it.1 != lead) {
            let distance = terms.binary(BinaryOp::Sub, symbol, lead);
            let distance = terms.substitute(distance, &mut before);
            ties.insert(symbol, terms.add_constant(lead, terms.as_constant(distance)?));
        }
        let (target, second) = (!ties.is_empty()).then(|| self.tie(apart, ties))?;
        Some((target, self.compose(first.update, second.update)))
    }

    /// The update of one edge and then another that chooses nothing.
    pub(crate) fn compose(&mut self, first: UpdateId, second: UpdateId) -> UpdateId {
        let (mut before, after) = (self.precondition(first), self.update(second).definitions.clone());
        let definitions =
            after.iter().map(|&it| self.interpreter.terms.substitute(it, &mut before)).collect();
        let update = Update { definitions, ..self.update(first).clone() };
        UpdateId::new(self.updates.insert_full(update).0)
    }

    /// The same for two edges that draw, or do not use what they choose.
    pub(super) fn compose_draws(&mut self, first: UpdateId, second: UpdateId) -> UpdateId {
        let (mut before, mut update) = (self.precondition(first), self.update(first).clone());
        let Update { definitions, chooser, fresh } = self.update(second).clone();
        let terms = &mut self.interpreter.terms;
        for symbol in terms.symbols(&definitions) {
            if let Some(index) = terms.fresh_index(symbol) {
                before.insert(
                    symbol,
                    terms.symbol(Symbol::Fresh(update.fresh.len() as u32), terms.width(symbol)),
                );
                assert_eq!(chooser, update.chooser, "no choice moves across a draw");
                update.fresh.push(fresh[index]);
            }
        }
        update.definitions = definitions.iter().map(|&it| terms.substitute(it, &mut before)).collect();
        if definitions.is_empty() {
            UpdateId::NONE
        } else {
            UpdateId::new(self.updates.insert_full(update).0)
        }
    }

    /// An edge like one to `target`, after which the known `scalar` is a symbol. Returns its target and its update, the
    /// old symbol that it copies the scalar from, and the value of that.
    pub(crate) fn forget_along(
        &mut self,
        target: SymbolicId,
        update: UpdateId,
        scalar: ScalarId,
    ) -> Option<(SymbolicId, UpdateId, [TermId; 2])> {
        let (coarse, edge) = self.forget(target, &Scalars::from_iter([scalar]));
        let (mut update, renamed) =
            (self.update(update).clone(), self.update(edge.update).definitions.clone());
        let terms = &mut self.interpreter.terms;
        let value = *renamed.iter().find(|&&it| terms.as_constant(it).is_some())?;
        let old = terms.symbols(&update.definitions).into_iter().filter_map(|it| terms.old_index(it));
        let symbol =
            terms.symbol(Symbol::Old(old.max().map_or(0, |last| last as u32 + 1)), terms.width(value));
        let mut before = terms.defining(&update.definitions);
        update.definitions = renamed
            .iter()
            .map(|&it| if it == value { symbol } else { terms.substitute(it, &mut before) })
            .collect();
        Some((coarse, UpdateId::new(self.updates.insert_full(update).0), [symbol, value]))
    }

    fn store_again(
        &mut self,
        symbolic: SymbolicId,
        generaliser: Generaliser,
        forgotten: &Scalars,
    ) -> (SymbolicId, Edge) {
        self.load(symbolic);
        self.replace_words(symbolic, forgotten);
        let (target, mut definitions) = self.store.store(&mut self.interpreter, generaliser, forgotten);
        self.interpreter.resolve_stand_ins(&mut definitions);
        let update = self.intern_update(definitions);
        (target, Edge { target: Target::State(target), reward: NumberId::ZERO, marks: 0, update })
    }

    /// Drops the dead objects of a working state that has no symbols, by way of the stored state that it gives.
    pub(crate) fn collect_garbage(&mut self) -> SymbolicId {
        let (state, _) = self.store.store(&mut self.interpreter, Generaliser::default(), &Scalars::default());
        self.store.load(&mut self.interpreter, state);
        state
    }

    /// Makes a stored state the working one.
    pub(crate) fn load(&mut self, symbolic: SymbolicId) {
        self.store.load(&mut self.interpreter, symbolic);
        self.interpreter.block = Block::default();
        if let Some(activation) = self.activations.get(&symbolic) {
            self.interpreter.state.activation = Some(activation.clone());
        }
    }

    /// Runs from the working state, which is that of `source`.
    fn run(&mut self, source: Option<SymbolicId>) -> (Edge, Option<Branching>) {
        let first_hurried = source.and_then(|it| self.hurried.get(&it).copied());
        let is_hurried = first_hurried.is_some() && self.interpreter.block.answer.flatten() >= first_hurried;
        let is_large = self.interpreter.precision.tracking == Tracking::Auto && !is_hurried;
        // To store a state takes time for each object, so a loop that fills a large heap has longer blocks.
        let objects = u32::try_from(self.interpreter.state.objects.len()).unwrap_or(u32::MAX);
        let turns = if is_large { MOST_TURNS.max(objects.saturating_mul(TURNS_PER_OBJECT)) } else { 1 };
        let pause = if self.is_spent() {
            self.interpreter.give_up(Cause::TooLarge)
        } else {
            self.interpreter.run(turns)
        };
        // Whether the prophecy has come true at a halt must show in the source of the halt's edge.
        let is_put_off = matches!(pause, Pause::Halt(_))
            && self.interpreter.state.prophecy.is_some()
            && self.interpreter.block.has_moved;
        let (edge, branching) =
            self.finish(if is_put_off { Pause::Branching(Branching::None) } else { pause });
        let (edge, branching) =
            self.without_unlikely_contents(edge).map_or((edge, branching), |it| (it, None));
        let (edge, branching) = self.with_folded_lists(edge).map_or((edge, branching), |it| (it, None));
        let (edge, branching) = self.without_words(edge).map_or((edge, branching), |it| (it, None));
        // Without a step taken, this would be a cycle that the program does not have.
        if !self.interpreter.block.has_moved && source.map(Target::State) == Some(edge.target) {
            let pause = self.interpreter.give_up(Cause::Forgotten);
            return self.finish(pause);
        }
        (edge, branching)
    }

    pub(super) fn finish(&mut self, pause: Pause) -> (Edge, Option<Branching>) {
        let Interpreter { block, numbers, .. } = &mut self.interpreter;
        let reward = if block.earned.is_zero() { NumberId::ZERO } else { numbers.intern(&block.earned) };
        let marks = block.marks;
        let branching = match pause {
            Pause::Halt(halt) => {
                return (Edge { target: Target::Halt(halt), reward, marks: 0, update: UpdateId::NONE }, None);
            }
            Pause::Branching(branching) => branching,
        };
        let (target, mut definitions) =
            self.store.store(&mut self.interpreter, Generaliser::default(), &Scalars::default());
        self.interpreter.resolve_stand_ins(&mut definitions);
        let update = self.intern_update(definitions);
        // With symbols, the stored state may know less than the block did, and so branch on something else.
        let settled = update == UpdateId::NONE && !matches!(branching, Branching::None | Branching::On(_));
        (Edge { target: Target::State(target), reward, marks, update }, settled.then_some(branching))
    }

    pub(super) fn intern_update(&mut self, definitions: Vec<TermId>) -> UpdateId {
        if definitions.is_empty() {
            return UpdateId::NONE;
        }
        let block = &mut self.interpreter.block;
        let update = Update { definitions, chooser: block.chooser, fresh: std::mem::take(&mut block.fresh) };
        UpdateId::new(self.updates.insert_full(update).0)
    }
}
