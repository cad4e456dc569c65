//! What counts as the goal of a game.
//!
//! Each way in which a run stops has a node of its own, with one edge, to the goal or to the miss. To ask another
//! question of a game, just those edges are redirected. Its states and its predicates are kept.

use frontend::cfg::{Position, StopReason};
use games::{Game, NodeId};

use crate::execute::{Cause, Halt, Interpreter, UnmodelledId};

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
    /// Undefined behaviour. Under every other goal set, undefined behaviour is a frontier node. So a game that has been
    /// built cannot be changed to this set.
    Undefined,
    /// The program ends short of the target, or an assumption stops it.
    EndOrBlocked,
    /// The run reaches the target, the program ends, or an assumption is false.
    TargetEndOrBlocked,
    /// An assumption is false.
    Blocked,
    /// An assumption is false, or a function with no body does not return.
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

    /// None for a halt that is a miss or a frontier under this goal set, and under any that it may be changed to.
    pub(super) fn ending(self, interpreter: &Interpreter, halt: Halt) -> Option<Ending> {
        match halt {
            Halt::Goal => Some(Ending::Target),
            Halt::Miss => None,
            Halt::Stopped(id) => {
                let (reason, position) = interpreter.stop_reason(id);
                Some(Ending::Stopped(reason, position))
            }
            Halt::Unmodelled(id) => {
                let is_undefined = matches!(interpreter.unmodelled(id).cause, Cause::Undefined(_));
                (self == Self::Undefined && is_undefined).then_some(Ending::Undefined(id))
            }
        }
    }

    pub(super) fn end(self, ending: Ending) -> NodeId {
        if self.includes(ending) { Game::GOAL } else { Game::MISS }
    }
}

/// Whether a run that halts so has reached the goal. None if anything may follow.
pub(crate) fn is_goal(goal_set: Option<GoalSet>, interpreter: &Interpreter, halt: Halt) -> Option<bool> {
    let goal_set = goal_set.unwrap_or(GoalSet::TARGET);
    let ending = goal_set.ending(interpreter, halt);
    ending.map(|ending| goal_set.includes(ending)).or((halt == Halt::Miss).then_some(false))
}
