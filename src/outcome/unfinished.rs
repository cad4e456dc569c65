//! Words for the runs that do not end, and for undefined behaviour that is not ruled out.

use abstraction::{OpenChecks, Unfinished, UnfinishedKind};
use diagnostics::Place;
use frontend::cfg::StopReason;
use games::Bounds;

use crate::format::decimal;
use diagnostics::Diagnostic;

const DIGITS: usize = 3;
const MOST_CHECKS: usize = 10;

/// Its name in JSON, and what the runs do.
pub(crate) fn words(kind: UnfinishedKind) -> (&'static str, &'static str) {
    match kind {
        UnfinishedKind::Stops(StopReason::End) => ("end", "end without the target"),
        UnfinishedKind::Stops(StopReason::Error) => ("error", "fail an `assert` or call `reach_error`"),
        UnfinishedKind::Stops(StopReason::Abort) => ("abort", "call `abort` or trap"),
        UnfinishedKind::Stops(StopReason::Killed) => ("killed", "are killed by a signal"),
        UnfinishedKind::Stops(StopReason::NoReturn) => {
            ("noreturn", "call a function that has no body and does not return")
        }
        UnfinishedKind::Stops(StopReason::Blocked) => ("blocked", "are stopped by a false assumption"),
        UnfinishedKind::Stops(StopReason::Deadlock) => ("deadlock", "wait in a deadlock"),
        UnfinishedKind::Hangs => ("hang", "go on for ever"),
    }
}

/// The warning that a short form, such as `Pmax fail`, leaves these runs out. It lacks the probability, which may differ from setting to setting.
pub(crate) fn warning(runs: &Unfinished) -> Diagnostic {
    let hint = if runs.kind == UnfinishedKind::Stops(StopReason::Blocked) {
        "an assumption discards such runs, and does not make the others more likely; draw just the values that are meant"
    } else {
        "a short form counts just the runs that end; `Pmin=? [ F \"end\" ]` gives the probability of that"
    };
    let message = format!("some runs {} here, and never end", words(runs.kind).1);
    Diagnostic::new(message, runs.place.clone()).hint(hint)
}

/// Such as "with probability 0.25".
pub(crate) fn chance(Bounds { lower, upper }: Bounds) -> String {
    let shown = |value| decimal::representative(Bounds { lower: value, upper: value }, DIGITS);
    if upper - lower <= 1e-3 * upper {
        format!("with probability {}", shown(upper))
    } else {
        format!("with a probability in {}", decimal::interval(Bounds { lower, upper }, DIGITS))
    }
}

/// A sentence with the line and the probability. The line is left out for runs that end normally, since it is
/// the same for all.
pub(crate) fn sentence(runs: &Unfinished) -> String {
    let place = match &runs.place {
        Some(Place::Line { file, line }) if runs.kind != UnfinishedKind::Stops(StopReason::End) => {
            format!(" at {file}:{line}")
        }
        _ => String::new(),
    };
    format!("some runs {}{place}, {}", words(runs.kind).1, chance(runs.probability))
}

/// A warning for each check that is open, up to a limit.
pub(crate) fn open_checks(OpenChecks { checks, .. }: &OpenChecks) -> impl Iterator<Item = Diagnostic> {
    let hint = "it has been neither found nor ruled out; allow more time, or give `--assume-no-ub`";
    let more = checks.len().checked_sub(MOST_CHECKS).filter(|&more| more > 0);
    let last =
        more.map(|more| Diagnostic::plain(format!("{more} further checks for undefined behaviour are open")));
    checks.iter().take(MOST_CHECKS).map(move |check| check.clone().hint(hint)).chain(last)
}
