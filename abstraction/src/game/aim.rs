//! What counts as the goal of a game.
//!
//! Each way in which a run stops has a node of its own, so a game is turned to another question by redirecting
//! those few nodes, and keeps its states and its predicates.

use frontend::cfg::{Fate, Position};
use games::{Game, NodeId};

use crate::execute::UnmodelledId;

/// How a run stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    /// It reaches the property's target.
    Target,
    Fate(Fate, Position),
    Undefined(UnmodelledId),
}

/// The endings that lead to the goal. The others lead to the miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Just(Ending),
    /// Undefined behaviour. Under every other aim that is on the frontier, so a game cannot change to this one.
    Undefined,
    /// The program ends short of the target, or an assumption stops it.
    Harmless,
    /// The same, or the run reaches the target.
    Orderly,
    /// An assumption is false.
    Blocked,
    /// The same, or a function with no body does not return.
    Discarded,
    /// The run stops in any way.
    Stopped,
}

impl Aim {
    pub(crate) const TARGET: Self = Self::Just(Ending::Target);

    pub(crate) fn includes(self, ending: Ending) -> bool {
        match self {
            Self::Just(wanted) => ending == wanted,
            Self::Undefined => matches!(ending, Ending::Undefined(_)),
            Self::Harmless => matches!(ending, Ending::Fate(Fate::End | Fate::Blocked, _)),
            Self::Orderly => ending == Ending::Target || Self::Harmless.includes(ending),
            Self::Blocked => matches!(ending, Ending::Fate(Fate::Blocked, _)),
            Self::Discarded => matches!(ending, Ending::Fate(Fate::Blocked | Fate::NoReturn, _)),
            Self::Stopped => true,
        }
    }

    pub(super) fn end(self, ending: Ending) -> NodeId {
        if self.includes(ending) { Game::GOAL } else { Game::MISS }
    }
}
