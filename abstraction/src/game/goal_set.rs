//! What counts as the goal of a game.
//!
//! Each way in which a run stops has a node of its own, so a game is turned to another question by redirecting
//! those few nodes, and keeps its states and its predicates.

use frontend::cfg::{Position, StopReason};
use games::{Game, NodeId};

use crate::execute::UnmodelledId;

/// How a run stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    /// It reaches the property's target.
    Target,
    Stopped(StopReason, Position),
    Undefined(UnmodelledId),
}

/// The endings that lead to the goal. The others lead to the miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GoalSet {
    Only(Ending),
    /// Undefined behaviour. Under every other goal set that is on the frontier, so a game cannot change to this one.
    Undefined,
    /// The program ends short of the target, or an assumption stops it.
    EndOrBlocked,
    /// The same, or the run reaches the target.
    TargetEndOrBlocked,
    /// An assumption is false.
    Blocked,
    /// The same, or a function with no body does not return.
    BlockedOrNoReturn,
    /// The run stops in any way.
    AnyStop,
}

impl GoalSet {
    pub(crate) const TARGET: Self = Self::Only(Ending::Target);

    pub(crate) fn includes(self, ending: Ending) -> bool {
        match self {
            Self::Only(wanted) => ending == wanted,
            Self::Undefined => matches!(ending, Ending::Undefined(_)),
            Self::EndOrBlocked => matches!(ending, Ending::Stopped(StopReason::End | StopReason::Blocked, _)),
            Self::TargetEndOrBlocked => ending == Ending::Target || Self::EndOrBlocked.includes(ending),
            Self::Blocked => matches!(ending, Ending::Stopped(StopReason::Blocked, _)),
            Self::BlockedOrNoReturn => {
                matches!(ending, Ending::Stopped(StopReason::Blocked | StopReason::NoReturn, _))
            }
            Self::AnyStop => true,
        }
    }

    pub(super) fn end(self, ending: Ending) -> NodeId {
        if self.includes(ending) { Game::GOAL } else { Game::MISS }
    }
}
