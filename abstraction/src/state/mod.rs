//! The states of the abstraction, and the graph of large blocks between them.
//!
//! An abstract state has two parts. Its *symbolic state* is a call stack, with a constant or a term over symbols
//! in each live cell. Its *valuation* gives the values of that symbolic state's predicates.

mod affine_reward;
mod annotations;
mod buffers;
mod calls;
mod canonical;
mod contents;
mod draws;
mod graph;
mod inspect;
mod lists;
mod machine;
mod merge;
mod sample;
mod store;
mod words;

use index_vec::define_index_type;

pub(crate) use self::affine_reward::AffineReward;
pub(crate) use self::calls::{Boundary, Return};
pub(crate) use self::graph::{Arrival, BlockGraph};
pub(crate) use self::inspect::{is_hidden, name, scalar_id, scalar_ids};
pub(crate) use self::machine::{Edge, Machine, Target, UpdateId};
pub(crate) use self::merge::BlockEnd;
pub(crate) use self::sample::Sampler;
pub(crate) use self::store::{ScalarId, Scalars, SymbolicId};
pub(crate) use self::words::Word;
use crate::interner::Interner;

define_index_type! {
    /// The values of a symbolic state's predicates. If it branches on a term, that term's value comes first.
    /// A value is unknown where there are too many to tell apart.
    pub(crate) struct ValuationId = u32;
}

impl ValuationId {
    pub(crate) const EMPTY: Self = Self::from_raw_unchecked(0);
}

pub(crate) type Valuations = Interner<ValuationId, Option<u64>>;

/// An abstract state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) symbolic: SymbolicId,
    pub(crate) valuation: ValuationId,
}

/// An edge into a state that has symbols, taken from an abstract state or from the program's start.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) source: Option<State>,
    pub(crate) update: UpdateId,
    pub(crate) target: SymbolicId,
}

/// Everything that abstract states refer to.
pub(crate) struct StateSpace<'a> {
    pub(crate) graph: BlockGraph<'a>,
    pub(crate) valuations: Valuations,
}
