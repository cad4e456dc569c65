//! Results that are right, but probably not what was meant.

use abstraction::{Answer, Unfinished};
use diagnostics::suggestion;
use frontend::cfg::StopReason;
use frontend::{Earnings, Monitor};
use games::{Abstraction, Bounds, Comparison, Direction, Game, Kind, Objective, Query};

use super::Goal;
use super::check::Instance;
use crate::outcome::{Remark, unfinished};
use crate::verify::worker::Attempt;
use diagnostics::Diagnostic;

/// Labels that a correct program never reaches.
const FAULTS: [&str; 3] = ["\"error\"", "\"abort\"", "\"ub\""];

impl Instance<'_> {
    /// Warns of what stands out in an answer, and of the runs that a short form leaves out.
    pub(super) fn tell_surprises(&self, attempt: &Attempt, answer: &mut Answer) {
        let (goal, interrupt) = (&self.goals[self.index(attempt)], attempt.interrupt);
        let surprise = Surprise::of(&goal.query, answer.outcome.bounds, answer.engine.game());
        let warning = surprise.and_then(|surprise| surprise.warning(goal));
        attempt.remark(Remark::Warning, warning.clone());
        if interrupt.is_raised() {
            return;
        }
        let found = match warning {
            Some(warning) if surprise == Some(Surprise::Infinite) && goal.monitor.stop_reasons => {
                let found = answer.misses(interrupt);
                attempt.remark(|runs| Remark::Caused(warning.clone(), unfinished::sentence(runs)), &found);
                found
            }
            _ if goal.is_short => {
                let found = answer.unfinished(interrupt);
                let warning =
                    |runs| Remark::Caused(unfinished::warning(runs), unfinished::chance(runs.probability));
                attempt.remark(warning, found.iter().filter(|runs| !runs.stops_all));
                found
            }
            _ if surprise.is_some()
                && self
                    .lowered
                    .stop_reasons()
                    .any(|it| matches!(it, StopReason::Blocked | StopReason::NoReturn)) =>
            {
                // All properties share this result, so it gets the time of the whole part.
                let find = || self.verifier.unfinished(self.goals.len(), self.worker.interrupt());
                return tell_if_all_are_blocked(attempt, goal, self.unfinished.get_or_init(find));
            }
            _ => return,
        };
        tell_if_all_are_blocked(attempt, goal, &found);
        attempt.update(|answer| answer.unfinished = found);
    }
}

fn tell_if_all_are_blocked(attempt: &Attempt, goal: &Goal, found: &[Unfinished]) {
    let hint =
        "a false `__VERIFIER_assume`, or a `noreturn` function with no body, stops a run without \"end\"";
    let warning = goal.task.message("an assumption blocks every run").hint(hint);
    let blocked = found.iter().filter(|runs| runs.stops_all);
    attempt.remark(|runs| Remark::Caused(warning.clone(), unfinished::sentence(runs)), blocked);
}

/// What stands out in a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Surprise {
    /// The value is the one that a program which does nothing has.
    Trivial,
    Unreached,
    Infinite,
}

impl Surprise {
    fn of(query: &Query, bounds: Bounds, game: &Game) -> Option<Self> {
        match query.objective {
            _ if bounds.lower.is_infinite() => Some(Self::Infinite),
            Objective::Avoid => (bounds.lower == 1.0).then_some(Self::Trivial),
            _ if bounds.upper > 0.0 => None,
            Objective::Reach if query.direction == Direction::Maximise || has_no_goal(game) => {
                Some(Self::Unreached)
            }
            _ => Some(Self::Trivial),
        }
    }

    fn warning(self, goal: &Goal) -> Option<Diagnostic> {
        let Monitor { target, at_end, stay, deadline, .. } = &goal.monitor;
        match (self, target) {
            (Self::Infinite, Some(_)) => Some(
                goal.task
                    .message("the expected reward is infinite, since some runs never reach the target")
                    .hint(
                        "such a run earns infinity; `[ C ]` counts just what is earned, as in `Rmax=? [ C ]`",
                    ),
            ),
            (Self::Infinite, None) => Some(
                goal.task.message("the expected reward is infinite, since some runs go on earning for ever"),
            ),
            (Self::Unreached, Some(target)) if !is_hoped_unreachable(goal, target) => Some(if *at_end {
                goal.task
                    .message("no run ends with the target true")
                    .hint("the short form looks at the end of a run; `Pmax=? [ F E ]` looks at every step")
            } else if deadline.is_some() {
                goal.task.message("no run reaches the target by the deadline")
            } else if stay.is_some() {
                goal.task.message("no run reaches the target while the left side of `U` holds")
            } else {
                goal.task.message("no run reaches the target")
            }),
            _ => None,
        }
    }
}

/// A warning if the goal counts a reward that is not among those `earned`.
pub(super) fn unearned_reward(goal: &Goal, earned: &[Option<String>]) -> Option<Diagnostic> {
    let wanted = match (&goal.monitor.earnings, &goal.monitor.deadline) {
        (Earnings::Reward(name), _) => name,
        (_, deadline) => &deadline.as_ref()?.reward,
    };
    if earned.contains(wanted) {
        return None;
    }
    let names: Vec<_> = earned.iter().flatten().map(String::as_str).collect();
    let (text, call) = match wanted {
        Some(name) => (format!("the reward \"{name}\""), format!("named_reward(\"{name}\", 1)")),
        None => ("the default reward".to_owned(), "reward(1)".to_owned()),
    };
    let hint = match (wanted.as_ref().and_then(|name| suggestion(name, names.iter().copied())), &names[..]) {
        (Some(hint), _) => hint,
        (None, []) => format!("earn it with a call such as `{call}`"),
        (None, [first, ..]) => {
            format!("it earns \"{}\"; name one as in `R{{\"{first}\"}}max`", names.join("\", \""))
        }
    };
    Some(goal.task.message(format!("the program never earns {text}")).hint(hint))
}

/// Whether the property asks for a proof that its target is never reached.
fn is_hoped_unreachable(goal: &Goal, target: &str) -> bool {
    let threshold = goal.query.threshold.as_ref();
    threshold.is_some_and(|it| it.comparison == Comparison::AtMost && it.bound.is_zero())
        || FAULTS.iter().any(|label| target.contains(label))
}

/// Whether no edge leads to the goal, or to the frontier behind which it might lie.
fn has_no_goal(game: &Game) -> bool {
    let mut entered = game.nodes().flat_map(|node| game.successors(node)).chain([&Game::START]);
    entered.all(|&node| !matches!(game.kind(node), Kind::Goal | Kind::Frontier))
}
