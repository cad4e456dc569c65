//! Results that are right, but probably not what was meant.

use frontend::{Earnings, Monitor};
use games::{Bounds, Comparison, Direction, Game, Kind, Objective, Query};
use property::suggestion;

use super::probe::Prober;
use crate::job::Goal;
use crate::message::Message;

/// Labels that a correct program never reaches.
const FAULTS: [&str; 3] = ["\"error\"", "\"abort\"", "\"ub\""];

/// What stands out in a result, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::worker) enum Surprise {
    /// The value is the one that a program which does nothing has.
    Trivial,
    Unreached,
    Infinite,
}

impl Surprise {
    pub(super) fn of(query: &Query, bounds: Bounds, game: &Game) -> Option<Self> {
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

    /// The warning that needs no further work.
    pub(super) fn warning(self, goal: &Goal) -> Option<Message> {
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

    /// Looks for causes, and tells each with the warning that it belongs to.
    pub(super) fn explain(self, goal: &Goal, prober: &Prober, tell: impl Fn(Message, String)) {
        let blocked = Monitor { blocked: true, ..Monitor::default() };
        if let Some(program) = prober.program(&blocked).filter(|program| prober.must_reach(program)) {
            let warning = goal.task.message("an assumption blocks every run").hint(
                "a false `__VERIFIER_assume`, or a `noreturn` function with no body, stops a run without \"end\"",
            );
            return tell(warning, format!("runs are stopped{}", at(prober.place(&program))));
        }
        let (Self::Infinite, Some(warning), Some(target)) = (self, self.warning(goal), &goal.monitor.target)
        else {
            return;
        };
        let stay = Some(format!("!({target})"));
        let before_target = |label: &str| Monitor {
            target: Some(format!("\"{label}\" && !({target})")),
            stay: stay.clone(),
            ..Monitor::default()
        };
        // Every run that returns from `main` ends at one place, so naming it says nothing.
        for (monitor, fate, is_placed) in [
            (before_target("error"), "fail an `assert` or call `reach_error`", true),
            (before_target("abort"), "call `abort`", true),
            (Monitor { stay: stay.clone(), ..blocked }, "are stopped by an assumption", true),
            (before_target("end"), "end without it", false),
        ] {
            if let Some(program) = prober.program(&monitor).filter(|program| prober.may_reach(program)) {
                let place = is_placed.then(|| prober.place(&program)).flatten();
                tell(warning.clone(), format!("some runs {fate}{}", at(place)));
            }
        }
        if prober.may_go_on_for_ever(&Monitor { target: Some(target.clone()), ..Monitor::default() }) {
            tell(warning, "some runs go on for ever without it".to_owned());
        }
    }
}

/// A warning if the goal counts a reward that is not among those `earned`.
pub(super) fn unearned_reward(goal: &Goal, earned: &[Option<String>]) -> Option<Message> {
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

fn at(place: Option<String>) -> String {
    place.map(|place| format!(" at {place}")).unwrap_or_default()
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
