//! What the interpreter does not model, and where it met it.

use frontend::cfg::{Fault, FunctionId, NodeId, Position, Program};
use index_vec::define_index_type;

use super::{Fresh, Halt, Interpreter, Origin, Pause};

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
    /// The number that an address is.
    Address,
    /// An access through a number that comes from no object.
    StrayPointer,
    /// An object or a copy that is too large to hold.
    TooLarge,
    TooDeep,
    /// A read of something that was never written, or that is no longer kept.
    Forgotten,
}

impl Cause {
    /// Whether it is just the effect of a value that is not known, whose origin would tell the user more.
    pub(crate) fn comes_of_unknown_value(&self) -> bool {
        matches!(self, Self::Inexact | Self::TooManyValues)
    }
}

/// The line that a user would look at: that of the innermost frame outside the library's models.
pub(crate) fn user_position(
    program: &Program,
    stack: impl DoubleEndedIterator<Item = (FunctionId, NodeId)> + Clone,
) -> Position {
    let own = stack.clone().rfind(|&(function, _)| !program.functions[function].library);
    let (function, node) = own.or(stack.into_iter().next_back()).expect("a state has a frame");
    program.functions[function].nodes[node].position
}

/// What is not modelled in the first of these symbols that stands for such a thing.
pub(crate) fn first_unmodelled(symbols: &[Fresh]) -> Option<UnmodelledId> {
    symbols.iter().find_map(|fresh| if let Origin::Unmodelled(id) = fresh.origin { Some(id) } else { None })
}

impl Interpreter<'_> {
    pub(crate) fn unmodelled(&self, id: UnmodelledId) -> &Unmodelled {
        &self.unmodelled[id.index()]
    }

    pub(crate) fn has_met(&self, cause: &Cause) -> bool {
        self.unmodelled.iter().any(|it| it.cause == *cause)
    }

    pub(super) fn unmodelled_here(&mut self, cause: Cause) -> UnmodelledId {
        self.unmodelled_at(cause, user_position(self.program, self.stack()))
    }

    pub(crate) fn unmodelled_at(&mut self, cause: Cause, position: Position) -> UnmodelledId {
        UnmodelledId::new(self.unmodelled.insert_full(Unmodelled { cause, position }).0)
    }

    pub(crate) fn give_up(&mut self, cause: Cause) -> Pause {
        let origin = first_unmodelled(&self.block.fresh).filter(|_| cause.comes_of_unknown_value());
        Pause::Halt(Halt::Unmodelled(origin.unwrap_or_else(|| self.unmodelled_here(cause))))
    }

    pub(super) fn undefined(&mut self, fault: Fault) -> Pause {
        self.give_up(Cause::Undefined(fault))
    }
}
