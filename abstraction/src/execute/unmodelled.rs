//! What the machine does not model, and where it met it.

use frontend::cfg::{Fault, FunctionId, NodeId, Position, Program};
use index_vec::define_index_type;

use super::{Machine, Pause, Target};

define_index_type! {
    /// An interned [`Unmodelled`].
    pub(crate) struct UnmodelledId = u32;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Unmodelled {
    pub(crate) cause: Cause,
    pub(crate) position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Undefined(Fault),
    /// A construct that the front end names.
    Construct(String),
    /// Floating-point arithmetic with no known result.
    Float,
    /// A probability or a reward with no exact value.
    Inexact,
    /// An address, a size or a range that can have too many values.
    TooManyValues,
    TooDeep,
    /// A read of something that was never written, or that is no longer kept.
    Forgotten,
}

/// The line that a user would look at: that of the innermost frame outside the library's models.
pub(super) fn user_position(
    program: &Program,
    stack: impl DoubleEndedIterator<Item = (FunctionId, NodeId)> + Clone,
) -> Position {
    let own = stack.clone().rfind(|&(function, _)| !program.functions[function].library);
    let (function, node) = own.or(stack.into_iter().next_back()).expect("a state has a frame");
    program.functions[function].nodes[node].position
}

impl Machine<'_> {
    pub(crate) fn unmodelled(&self, id: UnmodelledId) -> &Unmodelled {
        &self.unmodelled[id.index()]
    }

    pub(super) fn unmodelled_here(&mut self, cause: Cause) -> UnmodelledId {
        let position = user_position(self.program, self.state.stack());
        UnmodelledId::new(self.unmodelled.insert_full(Unmodelled { cause, position }).0)
    }

    pub(super) fn give_up(&mut self, cause: Cause) -> Pause {
        Pause::Stop(Target::Unmodelled(self.unmodelled_here(cause)))
    }

    pub(super) fn undefined(&mut self, fault: Fault) -> Pause {
        self.give_up(Cause::Undefined(fault))
    }
}
