//! `--simulate` for a program: an estimate from random runs, and the lines at which those go wrong.

use abstraction::{SampleEnd, Simulator, UnfinishedKind};
use diagnostics::Diagnostic;
use frontend::cfg::StopReason;
use games::Objective;
use indexmap::IndexMap;
use models::explicit::Estimate;

use super::check::Instance;
use crate::outcome::{Remark, unfinished};
use crate::request::Simulation;
use crate::verify::Phase;
use crate::verify::worker::Attempt;

/// A run that is cut off is slow, and no further one is made after so many.
const MOST_CUT_OFF: u64 = 100;
/// The quantile of the normal distribution for [`Estimate::CONFIDENCE`].
const Z: f64 = 2.575_829_303_549;

/// What the runs so far are worth. One whose value is open counts as if it never met the goal.
#[derive(Default)]
struct Tally {
    runs: u64,
    open: u64,
    sum: f64,
    squares: f64,
}

impl Instance<'_> {
    pub(super) fn simulate(&self, attempt: &Attempt, Simulation { runs, seed }: Simulation) {
        attempt.phase(Phase::Simulating);
        let index = self.index(attempt);
        let (objective, whole) = (&self.goals[index].query.objective, self.lowered.whole(Some(index)));
        let mut simulator = Simulator::new(&whole, self.settings.max_depth, seed);
        let (mut tally, mut ends) = (Tally::default(), IndexMap::<SampleEnd, u64>::new());
        while tally.runs < runs && ends.get(&SampleEnd::CutOff) < Some(&MOST_CUT_OFF) {
            let (end, earned) = simulator.run(attempt.interrupt);
            if attempt.interrupt.is_raised() {
                break;
            }
            tally.add(objective, &end, earned);
            *ends.entry(end).or_default() += 1;
        }
        let caused = |(end, count)| {
            let cause = format!("in {count} of {} random runs", tally.runs);
            Some(Remark::Caused(warning(end)?, cause))
        };
        attempt.remark(|remark| remark, ends.into_iter().filter_map(caused));
        let estimate = (tally.runs > 0).then(|| tally.estimate(objective));
        attempt.update(move |answer| answer.estimate = estimate);
    }
}

fn warning(end: SampleEnd) -> Option<Diagnostic> {
    match end {
        SampleEnd::Goal | SampleEnd::Miss | SampleEnd::CutOff | SampleEnd::Stops(StopReason::End, _) => None,
        SampleEnd::Stops(reason, place) => Some(Diagnostic::new(
            format!("some runs {} here", unfinished::words(UnfinishedKind::Stops(reason)).1),
            place,
        )),
        SampleEnd::Open(warning) => Some(warning),
    }
}

impl Tally {
    fn add(&mut self, objective: &Objective, end: &SampleEnd, earned: f64) {
        let (reaches, is_open) =
            (*end == SampleEnd::Goal, matches!(end, SampleEnd::Open(_) | SampleEnd::CutOff));
        let value = match objective {
            Objective::Reach | Objective::Avoid => f64::from(reaches),
            Objective::RewardToGoal if !reaches && !is_open => f64::INFINITY,
            Objective::RewardToGoal | Objective::TotalReward { .. } => earned,
        };
        (self.runs, self.open) = (self.runs + 1, self.open + u64::from(is_open));
        (self.sum, self.squares) = (self.sum + value, self.squares + value * value);
    }

    fn estimate(&self, objective: &Objective) -> Estimate {
        let (n, open) = (self.runs as f64, self.open as f64);
        let (least, most) = (self.sum / n, (self.sum + open) / n);
        let variance = self.squares / n - least * least;
        let (mean, interval) = match objective {
            Objective::Reach => (least, wilson(least, most, n)),
            Objective::Avoid => (1.0 - least, wilson(1.0 - most, 1.0 - least, n)),
            _ if variance > 1e-10 * least * least => {
                let margin = Z * (variance / (n - 1.0)).sqrt();
                (least, [(least - margin).max(0.0), if open > 0.0 { f64::INFINITY } else { least + margin }])
            }
            // If all samples earn the same, their variance says nothing about rare runs, so the interval stays
            // unbounded.
            _ => (least, [if least.is_finite() { 0.0 } else { least }, f64::INFINITY]),
        };
        Estimate { mean, interval, runs: self.runs, cut_off: self.open }
    }
}

/// Wilson's interval for a share of `n` runs that lies between these two.
fn wilson(least: f64, most: f64, n: f64) -> [f64; 2] {
    let end = |p: f64, z: f64| {
        (p + z * z / (2.0 * n) + z * (p * (1.0 - p) / n + z * z / (4.0 * n * n)).sqrt()) / (1.0 + z * z / n)
    };
    [if least == 0.0 { 0.0 } else { end(least, -Z) }, if most == 1.0 { 1.0 } else { end(most, Z) }]
}
