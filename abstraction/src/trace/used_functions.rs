//! Finds the functions with no body whose behaviour, as the adversary picks it, decides the course of a run.
//!
//! The run is played again for each function, with plain values in place of all that the adversary picked in it. If it
//! then goes another way, the adversary has made use of that function.

use super::TraceStep;
use super::replay::{Played, Replayer, Script};

/// The bytes that replace the adversary's picks. Zero mostly means success, but can be a null pointer or the end of a
/// file, so 1 is tried too.
const FILLERS: [u8; 2] = [0, 1];
/// A replay has gone another way if it takes more than `LONGER.0 * steps + LONGER.1` steps.
const LONGER: (usize, usize) = (2, 10_000);

/// A function with no body of which the adversary makes use.
#[derive(Clone, Debug)]
pub struct UsedFunction {
    /// Its name.
    pub function: String,
    /// Its last call at which the adversary picks something that the property may depend on.
    pub step: TraceStep,
}

/// The latest comes first, since it is the nearest to where the run ends.
pub(crate) fn used_functions(replayer: &mut Replayer, script: &Script, played: &Played) -> Vec<UsedFunction> {
    let (mut tried, mut found) = (vec![], vec![]);
    for pick in played.picks.iter().rev().filter(|pick| pick.matters) {
        let Some(function) = pick.function.as_ref().filter(|function| !tried.contains(function)) else {
            continue;
        };
        tried.push(function);
        let course = |run: &Played| {
            let others = run.picks.iter().filter(|pick| pick.function.as_ref() != Some(function)).count();
            (run.halt, run.end.line, others, run.reward.to_bits())
        };
        let steps = LONGER.0 * played.steps + LONGER.1;
        let differs = |filler| {
            let other = replayer.play_altered(script.clone(), played.filler, (function, filler), steps);
            other.is_none_or(|other| course(&other) != course(played))
        };
        if FILLERS.into_iter().any(differs) && !replayer.is_exhausted() {
            found.push(UsedFunction { function: function.clone(), step: pick.step.clone() });
        }
    }
    found
}
