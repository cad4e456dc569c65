//! The symbolic machine, which runs a CFG on constants and terms.
//!
//! A *shape* is a stored machine state: a call stack, and a constant or a term over symbols in each live
//! cell. It stands for every concrete state that its symbols can give. An *edge* is a *stretch*: the
//! deterministic run from a shape to the next point at which someone must answer a [`Prompt`]. Nothing is
//! stored inside a stretch, and nothing here asks a solver or depends on a predicate, so edges outlive
//! refinement rounds.
//!
//! A stretch may make fresh symbols, but all of one [`Chooser`], and it never passes a coin. So no choice
//! is moved across a draw, or across a choice of the other player.

mod access;
mod address;
mod choose;
mod evaluate;
mod execute;
mod freeze;
mod gap;
mod generalise;
mod inspect;
mod memory;
mod policy;
mod resolve;
mod scene;
mod script;
mod state;

use dashu::rational::RBig;
use frontend::Liveness;
use frontend::cfg::{FloatOp, FunctionId, Layout, NodeId, Program, Width};
use games::{NumberId, Numbers};
use index_vec::define_index_type;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Tracking;
use crate::term::{SiteId, Substitution, TermId, Terms};
pub(crate) use choose::MOST_LISTED;
pub(crate) use freeze::Scalars;
use freeze::Shapes;
pub(crate) use gap::{Cause, Gap, GapId};
use memory::Pages;
pub(crate) use policy::Policy;
use script::Tape;
pub(crate) use script::{Script, Stage};
use state::{State, Value};

/// A stretch ends after so many jumps backwards, so that a loop which never ends becomes a cycle of shapes.
const MOST_TURNS: u32 = 1 << 12;

define_index_type! {
    /// A stored state of the machine.
    pub(crate) struct ShapeId = u32;
}
define_index_type! {
    /// An interned [`Update`].
    pub(crate) struct UpdateId = u32;
}

/// What a shape waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prompt {
    /// Nothing.
    Proceed,
    /// 0 or 1, with these probabilities, which are both positive.
    Coin([NumberId; 2]),
    /// A value below this one, each as likely.
    Uniform(u32),
    /// A value below this one, from the adversary.
    Ndet(u32),
    /// The value of this term. If it has fresh symbols, no state can know it.
    Question(TermId),
}

/// A stretch, by its effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) target: Target,
    pub(crate) reward: NumberId,
    pub(crate) update: UpdateId,
}

/// Where a stretch ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Shape(ShapeId),
    Goal,
    Miss,
    /// Where the machine cannot go on, and anything may follow.
    Gap(GapId),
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
    /// A choice whose values the machine can list or sample instead, if the [`Policy`] says so.
    Site(SiteId),
    /// Any other choice of the program.
    Choice,
    /// Something that is not modelled.
    Gap(GapId),
}

/// Why a step cannot be taken. A step changes nothing that it would change again before it pauses.
enum Pause {
    Prompt(Prompt),
    Stop(Target),
}

/// What the running stretch has gathered.
#[derive(Default)]
struct Stretch {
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
    pub(crate) policy: Policy,
    pub(crate) terms: Terms,
    pub(crate) numbers: Numbers,
    pages: Pages,
    shapes: Shapes<'a>,
    updates: IndexSet<Update, FxBuildHasher>,
    sites: IndexSet<(FunctionId, NodeId), FxBuildHasher>,
    /// The addresses in the CFG of the parts of operands that have been asked for.
    inner_places: IndexSet<usize, FxBuildHasher>,
    /// What allocations are known to hold.
    layouts: IndexSet<Option<&'a Layout>, FxBuildHasher>,
    gaps: IndexSet<Gap, FxBuildHasher>,
    /// Rational arithmetic is slow, and programs repeat it.
    coins: FxHashMap<Value, [NumberId; 2]>,
    float_results: FxHashMap<(FloatOp, Width, [Value; 2]), Value>,
    state: State,
    stretch: Stretch,
    tape: Tape,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, policy: Policy) -> Self {
        Self {
            program,
            liveness: Liveness::of(program),
            policy,
            terms: Terms::default(),
            numbers: Numbers::default(),
            pages: Pages::default(),
            shapes: Shapes::new(program),
            updates: [Update::default()].into_iter().collect(),
            sites: IndexSet::default(),
            inner_places: IndexSet::default(),
            layouts: IndexSet::default(),
            gaps: IndexSet::default(),
            coins: FxHashMap::default(),
            float_results: FxHashMap::default(),
            state: State::default(),
            stretch: Stretch::default(),
            tape: Tape::Off,
        }
    }

    /// A machine that has run nothing yet, with the same policy and the same numbers for sites.
    pub(crate) fn sibling(&self) -> Self {
        Self { sites: self.sites.clone(), ..Self::new(self.program, self.policy.clone()) }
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
    pub(crate) fn start(&mut self) -> (Edge, Option<Prompt>) {
        self.stretch = Stretch::default();
        match self.initialise() {
            Ok(()) => self.run(None),
            Err(pause) => self.finish(pause),
        }
    }

    /// The edge from `shape` for an answer to its prompt, and its target's prompt if that came to light.
    pub(crate) fn resume(&mut self, shape: ShapeId, answer: Option<u64>) -> (Edge, Option<Prompt>) {
        self.thaw(shape);
        self.stretch.answer = Some(answer);
        self.run(Some(shape))
    }

    pub(crate) fn prompt(&mut self, shape: ShapeId) -> Prompt {
        self.thaw(shape);
        match self.step() {
            Err(Pause::Prompt(prompt)) => prompt,
            Ok(_) | Err(Pause::Stop(_)) => Prompt::Proceed,
        }
    }

    /// `shape` with constants for some of its symbols.
    pub(crate) fn instantiate(&mut self, shape: ShapeId, constants: Substitution) -> ShapeId {
        self.thaw(shape);
        self.freeze(constants, &Scalars::default()).0
    }

    /// `shape` with a symbol of its own for each of `scalars`, and the edge to it.
    pub(crate) fn forget(&mut self, shape: ShapeId, scalars: &Scalars) -> (ShapeId, Edge) {
        self.thaw(shape);
        let (target, definitions) = self.freeze(Substitution::default(), scalars);
        let update = self.intern_update(definitions);
        (target, Edge { target: Target::Shape(target), reward: NumberId::ZERO, update })
    }

    /// Runs from the current state, which is that of `source`.
    fn run(&mut self, mut source: Option<ShapeId>) -> (Edge, Option<Prompt>) {
        let mut turns_left = if self.policy.tracking == Tracking::Auto { MOST_TURNS } else { 1 };
        let pause = loop {
            match self.step() {
                Ok(backwards) => turns_left -= u32::from(backwards),
                Err(pause) => break pause,
            }
            source = None;
            self.stretch.answer = None;
            self.state.answers.clear();
            if turns_left == 0 {
                break Pause::Prompt(Prompt::Proceed);
            }
        };
        let (edge, prompt) = self.finish(pause);
        // Without a step taken, this would be a cycle that the program does not have.
        if source.is_some_and(|source| edge.target == Target::Shape(source)) {
            let pause = self.give_up(Cause::Forgotten);
            return self.finish(pause);
        }
        (edge, prompt)
    }

    fn finish(&mut self, pause: Pause) -> (Edge, Option<Prompt>) {
        let earned = &self.stretch.earned;
        let reward = if earned.is_zero() { NumberId::ZERO } else { self.numbers.intern(earned) };
        let prompt = match pause {
            Pause::Stop(target) => return (Edge { target, reward, update: UpdateId::NONE }, None),
            Pause::Prompt(prompt) => prompt,
        };
        let (shape, definitions) = self.freeze(Substitution::default(), &Scalars::default());
        let update = self.intern_update(definitions);
        // With symbols, the shape may know less than the stretch did, and so wait for something else.
        let settled = update == UpdateId::NONE && !matches!(prompt, Prompt::Proceed | Prompt::Question(_));
        (Edge { target: Target::Shape(shape), reward, update }, settled.then_some(prompt))
    }

    fn intern_update(&mut self, definitions: Vec<TermId>) -> UpdateId {
        if definitions.is_empty() {
            return UpdateId::NONE;
        }
        let fresh = std::mem::take(&mut self.stretch.fresh);
        UpdateId::new(
            self.updates.insert_full(Update { definitions, chooser: self.stretch.chooser, fresh }).0,
        )
    }

    fn site(&mut self) -> SiteId {
        let frame = self.state.frame();
        SiteId::new(self.sites.insert_full((frame.function, frame.node)).0)
    }
}
