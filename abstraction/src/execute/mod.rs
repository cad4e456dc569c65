//! The symbolic machine, which runs a CFG on constants and terms.
//!
//! A *symbolic state* is a stored machine state: a call stack, and a constant or a term over symbols in each live
//! cell. It stands for every concrete state that its symbols can give. An *edge* is a *block*: the
//! deterministic run from a symbolic state to the next point at which someone must answer a [`Branching`]. Nothing is
//! stored inside a block, and nothing here asks a solver or depends on a predicate, so edges outlive
//! refinement rounds.
//!
//! A block may make fresh symbols, but all of one [`Chooser`], and it never passes a coin. So no choice
//! is moved across a draw, or across a choice of the other player.

mod access;
mod address;
mod choose;
mod evaluate;
mod execute;
mod freeze;
mod generalise;
mod inspect;
mod memory;
mod precision;
mod resolve;
mod scene;
mod script;
mod state;
mod unmodelled;

use dashu::rational::RBig;
use frontend::Liveness;
use frontend::cfg::{FloatOp, FunctionId, Layout, NodeId, Program, Width};
use games::{NumberId, Numbers};
use index_vec::define_index_type;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::term::{SiteId, Substitution, TermId, Terms};
use crate::tuning::MOST_TURNS;
pub(crate) use freeze::Scalars;
use freeze::StateStore;
use memory::Pages;
pub(crate) use precision::Precision;
pub use precision::Tracking;
use script::Tape;
pub(crate) use script::{Script, Stage};
use state::{State, Value};
pub(crate) use unmodelled::{Cause, Unmodelled, UnmodelledId};

define_index_type! {
    /// A stored state of the machine.
    pub(crate) struct SymbolicId = u32;
}
define_index_type! {
    /// An interned [`Update`].
    pub(crate) struct UpdateId = u32;
}

/// What a symbolic state waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branching {
    /// Nothing.
    None,
    /// 0 or 1, with these probabilities, which are both positive.
    Coin([NumberId; 2]),
    /// A value below this one, each as likely.
    Uniform(u32),
    /// A value below this one, from the adversary.
    Ndet(u32),
    /// The value of this term. If it has fresh symbols, no state can know it.
    On(TermId),
}

/// A block, by its effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) target: Target,
    pub(crate) reward: NumberId,
    pub(crate) update: UpdateId,
}

/// Where a block ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Shape(SymbolicId),
    Goal,
    Miss,
    /// Where the machine cannot go on, and anything may follow.
    Unmodelled(UnmodelledId),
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

impl UpdateId {
    /// The update of an edge whose target has no symbols.
    pub(crate) const NONE: Self = Self::from_raw_unchecked(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Chooser {
    Adversary,
    Chance,
    Abstraction,
}

/// A symbol that an edge makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fresh {
    /// Greater values of the symbol act as 0 does, and a draw never gives them.
    pub(crate) greatest: u128,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// A choice whose values the machine can list or sample instead, if the [`Precision`] says so.
    Site(SiteId),
    /// Any other choice of the program.
    Choice,
    /// Something that is not modelled.
    Unmodelled(UnmodelledId),
}

/// Why a step cannot be taken. A step changes nothing that it would change again before it pauses.
enum Pause {
    Branching(Branching),
    Stop(Target),
}

/// What the running block has gathered.
#[derive(Default)]
struct Block {
    /// The answer to the source's prompt, until a step takes it. None inside means that the values of a
    /// question are too many to list.
    answer: Option<Option<u64>>,
    chooser: Option<Chooser>,
    fresh: Vec<Fresh>,
    earned: RBig,
}

pub(crate) struct Machine<'a> {
    program: &'a Program,
    liveness: Liveness,
    pub(crate) precision: Precision,
    pub(crate) terms: Terms,
    pub(crate) numbers: Numbers,
    pages: Pages,
    symbolics: StateStore<'a>,
    updates: IndexSet<Update, FxBuildHasher>,
    sites: IndexSet<(FunctionId, NodeId), FxBuildHasher>,
    /// The addresses in the CFG of the parts of operands that have been asked for.
    inner_places: IndexSet<usize, FxBuildHasher>,
    /// What allocations are known to hold.
    layouts: IndexSet<Option<&'a Layout>, FxBuildHasher>,
    unmodelled: IndexSet<Unmodelled, FxBuildHasher>,
    /// Rational arithmetic is slow, and programs repeat it.
    coins: FxHashMap<Value, [NumberId; 2]>,
    float_results: FxHashMap<(FloatOp, Width, [Value; 2]), Value>,
    state: State,
    block: Block,
    tape: Tape,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, precision: Precision) -> Self {
        Self {
            program,
            liveness: Liveness::of(program),
            precision,
            terms: Terms::default(),
            numbers: Numbers::default(),
            pages: Pages::default(),
            symbolics: StateStore::new(program),
            updates: [Update::default()].into_iter().collect(),
            sites: IndexSet::default(),
            inner_places: IndexSet::default(),
            layouts: IndexSet::default(),
            unmodelled: IndexSet::default(),
            coins: FxHashMap::default(),
            float_results: FxHashMap::default(),
            state: State::default(),
            block: Block::default(),
            tape: Tape::Off,
        }
    }

    /// A machine that has run nothing yet, with the same policy and the same numbers for sites.
    pub(crate) fn sibling(&self) -> Self {
        Self { sites: self.sites.clone(), ..Self::new(self.program, self.precision.clone()) }
    }

    pub(crate) fn program(&self) -> &'a Program {
        self.program
    }

    pub(crate) fn update(&self, id: UpdateId) -> &Update {
        &self.updates[id.index()]
    }

    /// The substitution that turns a term over an edge's target into its weakest precondition.
    pub(crate) fn precondition(&mut self, id: UpdateId) -> Substitution {
        self.terms.defining(&self.updates[id.index()].definitions)
    }

    /// The fresh symbols in `terms`, which are over those of an edge, each with its greatest value.
    pub(crate) fn fresh_symbols(&self, update: UpdateId, terms: &[TermId]) -> Vec<(TermId, u128)> {
        let fresh = &self.update(update).fresh;
        let with_greatest = |symbol| Some((symbol, fresh[self.terms.fresh_index(symbol)?].greatest));
        self.terms.symbols(terms).into_iter().filter_map(with_greatest).collect()
    }

    /// The edge from the program's start, and its target's prompt if that came to light.
    pub(crate) fn start(&mut self) -> (Edge, Option<Branching>) {
        self.block = Block::default();
        match self.initialise() {
            Ok(()) => self.run(None),
            Err(pause) => self.finish(pause),
        }
    }

    /// The edge from `symbolic` for an answer to its prompt, and its target's prompt if that came to light.
    pub(crate) fn resume(&mut self, symbolic: SymbolicId, answer: Option<u64>) -> (Edge, Option<Branching>) {
        self.thaw(symbolic);
        self.block.answer = Some(answer);
        self.run(Some(symbolic))
    }

    pub(crate) fn branching(&mut self, symbolic: SymbolicId) -> Branching {
        self.thaw(symbolic);
        match self.step() {
            Err(Pause::Branching(branching)) => branching,
            Ok(_) | Err(Pause::Stop(_)) => Branching::None,
        }
    }

    /// `symbolic` with constants for some of its symbols.
    pub(crate) fn instantiate(&mut self, symbolic: SymbolicId, constants: Substitution) -> SymbolicId {
        self.thaw(symbolic);
        self.freeze(constants, &Scalars::default()).0
    }

    /// `symbolic` with a symbol of its own for each of `scalars`, and the edge to it.
    pub(crate) fn forget(&mut self, symbolic: SymbolicId, scalars: &Scalars) -> (SymbolicId, Edge) {
        self.thaw(symbolic);
        let (target, definitions) = self.freeze(Substitution::default(), scalars);
        let update = self.intern_update(definitions);
        (target, Edge { target: Target::Shape(target), reward: NumberId::ZERO, update })
    }

    /// Runs from the current state, which is that of `source`.
    fn run(&mut self, mut source: Option<SymbolicId>) -> (Edge, Option<Branching>) {
        let mut turns_left = if self.precision.tracking == Tracking::Auto { MOST_TURNS } else { 1 };
        let pause = loop {
            match self.step() {
                Ok(backwards) => turns_left -= u32::from(backwards),
                Err(pause) => break pause,
            }
            source = None;
            self.block.answer = None;
            self.state.answers.clear();
            if turns_left == 0 {
                break Pause::Branching(Branching::None);
            }
        };
        let (edge, branching) = self.finish(pause);
        // Without a step taken, this would be a cycle that the program does not have.
        if source.is_some_and(|source| edge.target == Target::Shape(source)) {
            let pause = self.give_up(Cause::Forgotten);
            return self.finish(pause);
        }
        (edge, branching)
    }

    fn finish(&mut self, pause: Pause) -> (Edge, Option<Branching>) {
        let earned = &self.block.earned;
        let reward = if earned.is_zero() { NumberId::ZERO } else { self.numbers.intern(earned) };
        let branching = match pause {
            Pause::Stop(target) => return (Edge { target, reward, update: UpdateId::NONE }, None),
            Pause::Branching(branching) => branching,
        };
        let (symbolic, definitions) = self.freeze(Substitution::default(), &Scalars::default());
        let update = self.intern_update(definitions);
        // With symbols, the symbolic state may know less than the block did, and so wait for something else.
        let settled = update == UpdateId::NONE && !matches!(branching, Branching::None | Branching::On(_));
        (Edge { target: Target::Shape(symbolic), reward, update }, settled.then_some(branching))
    }

    fn intern_update(&mut self, definitions: Vec<TermId>) -> UpdateId {
        if definitions.is_empty() {
            return UpdateId::NONE;
        }
        let fresh = std::mem::take(&mut self.block.fresh);
        UpdateId::new(self.updates.insert_full(Update { definitions, chooser: self.block.chooser, fresh }).0)
    }

    fn site(&mut self) -> SiteId {
        let frame = self.state.frame();
        SiteId::new(self.sites.insert_full((frame.function, frame.node)).0)
    }
}
