//! Symbolic execution: an interpreter that runs the CFG on constants, addresses and terms.
//!
//! It runs one *large block* at a time: from a stored state to the next coin, listed choice, or branch on a term.
//! It calls no solver and knows no predicate, so a block is run once and kept for all rounds of refinement.
//!
//! A block may make fresh symbols, but all of one [`Chooser`], and it never passes a coin. So no choice is moved
//! across a draw, or across a choice of the other player.
//!
//! An address is an object and an offset, and never a number. So an access finds just the object that its address
//! came from, and nothing rests on where objects lie.

mod access;
mod activation;
mod address;
mod bytecode;
mod check;
mod choose;
mod compute;
mod coroutine;
mod counter;
mod cursor_table;
mod dead_entries;
mod dead_memory;
mod float;
mod folding;
mod havoc;
mod input;
mod memory;
mod precision;
mod prophecy;
mod real_choice;
mod record;
mod run;
mod scaling;
mod segment;
mod smash;
mod terminator;
mod trace;
mod unmodelled;
mod value;
mod wide;
mod working;

use std::rc::Rc;

use dashu::rational::RBig;
use frontend::cfg::{FloatOp, OFFSET_BITS, Op, Position, Program, Step, StopReason, Storage, Width};
use games::{MarkSet, NumberId, Numbers};
use index_vec::define_index_type;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::activation::{Activation, Crossing};
use self::bytecode::Code;
pub(crate) use self::choose::{Oracle, Request};
pub(crate) use self::cursor_table::CursorTable;
pub(crate) use self::dead_memory::{Access, Dead, Deaths, Part};
use self::float::Monotone;
pub(crate) use self::input::Input;
pub(crate) use self::memory::{Byte, Cell, FANOUT, Memory, Tree};
pub use self::precision::Tracking;
pub(crate) use self::precision::{Feedback, Precision};
pub(crate) use self::prophecy::Prophecy;
pub(crate) use self::real_choice::RealInterval;
pub(crate) use self::record::Column;
pub(crate) use self::segment::Segment;
pub(crate) use self::smash::Read;
pub(crate) use self::terminator::Terminator;
pub(crate) use self::trace::Trace;
pub(crate) use self::unmodelled::{Cause, Unmodelled, UnmodelledId, first_unmodelled, user_position};
pub(crate) use self::value::Value;
pub(crate) use self::working::{Life, Object, Working, first_dynamic};
use crate::term::{ObjectId, SiteId, Substitution, TermId, Terms};

define_index_type! {
    /// A [`StopReason`] at a position.
    pub(crate) struct StopId = u32;
}

/// How a state branches, and so what must be said for execution to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branching {
    /// It has one successor.
    None,
    /// On a coin: 0 or 1, with these probabilities, which are both positive.
    Coin([NumberId; 2]),
    /// On a value below this one, each as likely.
    Uniform(u32),
    /// On a value below this one, from the adversary.
    Ndet(u32),
    /// On the value of this term. If it has fresh symbols, no state can know it.
    On(TermId),
}

/// How a run stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Halt {
    Goal,
    Miss,
    Stopped(StopId),
    /// The interpreter cannot go on, and anything may follow.
    Unmodelled(UnmodelledId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Chooser {
    Adversary,
    Chance,
    Abstraction,
}

/// A symbol that a block makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fresh {
    /// Greater values of the symbol act as 0 does, and a draw never gives them.
    pub(crate) greatest: u128,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// A choice whose values can be listed or sampled instead, if the [`Precision`] says so.
    Site(SiteId),
    /// A byte that the adversary writes.
    Byte(SiteId),
    /// Any other choice of the program.
    Choice,
    /// Something that is not modelled.
    Unmodelled(UnmodelledId),
}

/// Why a block ends. A node that pauses is executed again from its start, so its effects before the pause must be safe
/// to repeat.
#[derive(Clone, Copy)]
pub(crate) enum Pause {
    Branching(Branching),
    Halt(Halt),
}

/// What the running block has gathered.
#[derive(Default)]
pub(crate) struct Block {
    /// The value on which its first node branches, until that takes it. None inside means that the term has too
    /// many values to list.
    pub(crate) answer: Option<Option<u64>>,
    /// Where arrays are smashed, the term that has had the answer, and its value. A check and the access after it ask the same.
    pub(crate) answered: Option<(TermId, u64)>,
    /// What the symbols stand for that it has stored in place of counters.
    pub(crate) stand_ins: Substitution,
    /// Whether a node has been completed.
    pub(crate) has_moved: bool,
    pub(crate) chooser: Option<Chooser>,
    pub(crate) fresh: Vec<Fresh>,
    /// The fresh symbols that stand for monotone functions of integers.
    pub(crate) monotone: FxHashMap<TermId, Monotone>,
    pub(crate) earned: RBig,
    pub(crate) marks: MarkSet,
    /// How many more turns it could have made, had it not been ended early.
    pub(crate) skipped_turns: u32,
    /// Whether the answer has gone to the conversion of an integer to floating point.
    pub(crate) has_converted_answer: bool,
    /// The step before which it has stopped.
    pub(crate) crossing: Option<Crossing>,
}

pub(crate) struct Interpreter<'a> {
    pub(crate) program: &'a Program,
    code: Rc<Code<'a>>,
    pub(crate) precision: Precision,
    pub(crate) feedback: Feedback,
    pub(crate) terms: Terms,
    pub(crate) numbers: Numbers,
    pub(crate) memory: Memory,
    pub(crate) state: Working,
    pub(crate) block: Block,
    /// How often all blocks so far have jumped backwards.
    pub(crate) turns: u64,
    /// About how many instructions they have executed. One that builds a term counts as many.
    pub(crate) executed: u64,
    /// If there is one, it makes every choice, and no symbol is made.
    pub(crate) oracle: Option<Box<dyn Oracle + 'a>>,
    /// If there is one, each chosen byte is added to it, after its key.
    pub(crate) record: Option<Vec<(u64, TermId)>>,
    unmodelled: IndexSet<Unmodelled, FxBuildHasher>,
    stop_reasons: IndexSet<(StopReason, Position), FxBuildHasher>,
    /// Rational arithmetic is slow, and programs repeat it.
    coins: FxHashMap<Value, [NumberId; 2]>,
    float_results: FxHashMap<(FloatOp, [Width; 2], [Value; 2]), Value>,
    closed_forms: scaling::ClosedForms,
    /// For each level, the tree in which every byte is forgotten.
    forgotten: Vec<Tree>,
    writable_statics: Vec<ObjectId>,
    has_stack_allocations: bool,
}

impl<'a> Interpreter<'a> {
    pub(crate) fn new(program: &'a Program, precision: Precision) -> Self {
        Self::with(program, Rc::new(Code::of(program)), precision)
    }

    /// One for the same program that has run nothing yet.
    pub(crate) fn sibling(&self, precision: Precision) -> Self {
        Self::with(self.program, self.code.clone(), precision)
    }

    fn with(program: &'a Program, code: Rc<Code<'a>>, precision: Precision) -> Self {
        let (terms, mut memory) = (Terms::default(), Memory::new(first_dynamic(program)));
        let levels = 0..=Tree::level_for(1 << OFFSET_BITS);
        let mut steps = program.functions.iter().flat_map(|function| &function.nodes).map(|node| &node.step);
        let statics = program.statics.iter().enumerate();
        Self {
            program,
            code,
            precision,
            feedback: Feedback::default(),
            forgotten: levels.map(|level| memory.uniform(Cell::FORGOTTEN, level, &terms)).collect(),
            terms,
            numbers: Numbers::default(),
            memory,
            state: Working::default(),
            block: Block::default(),
            turns: 0,
            executed: 0,
            oracle: None,
            record: None,
            unmodelled: IndexSet::default(),
            stop_reasons: IndexSet::default(),
            coins: FxHashMap::default(),
            float_results: FxHashMap::default(),
            closed_forms: FxHashMap::default(),
            writable_statics: statics.filter(|it| !it.1.read_only).map(|it| ObjectId::new(it.0)).collect(),
            has_stack_allocations: steps
                .any(|it| matches!(it, Step::Do(Op::Allocate { storage: Storage::Stack, .. }, _))),
        }
    }

    pub(crate) fn stop_reason(&self, id: StopId) -> (StopReason, Position) {
        self.stop_reasons[id.index()]
    }

    /// What `halt` of another interpreter for the same program is called in this one.
    pub(crate) fn same_halt(&mut self, other: &Interpreter, halt: Halt) -> Halt {
        match halt {
            Halt::Goal | Halt::Miss => halt,
            Halt::Stopped(id) => {
                Halt::Stopped(StopId::new(self.stop_reasons.insert_full(other.stop_reason(id)).0))
            }
            Halt::Unmodelled(id) => Halt::Unmodelled(UnmodelledId::new(
                self.unmodelled.insert_full(other.unmodelled(id).clone()).0,
            )),
        }
    }

    fn pointer_width(&self) -> Width {
        self.program.architecture.pointer_width
    }

    /// The instruction that is being executed.
    pub(crate) fn site(&self) -> SiteId {
        SiteId::from_raw(self.state.frame().pc)
    }

    /// How many instructions there are.
    pub(crate) fn sites(&self) -> usize {
        self.code.instructions.len()
    }
}
