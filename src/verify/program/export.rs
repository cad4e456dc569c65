//! The concrete MDP of a program, as an export.

use abstraction::ExplicitEngine;
use diagnostics::Diagnostic;
use frontend::cfg::Program;
use games::{Abstraction, Direction, Objective};
use models::exchange::Listing;

use super::Goal;
use super::check::Instance;
use crate::outcome::Remark;
use crate::verify::Phase;
use crate::verify::worker::Attempt;

/// The `program` is sliced to the attempt's property.
pub(super) fn export(instance: &Instance, attempt: &Attempt, program: &Program) -> Result<(), Diagnostic> {
    attempt.phase(Phase::Building);
    let mut engine = ExplicitEngine::exhaustive(program, &instance.settings);
    engine.build(attempt.interrupt);
    if attempt.interrupt.is_raised() {
        return Ok(());
    }
    let listing = Listing::of_game(engine.game());
    if listing.count("unmodelled") > 0 {
        let warning =
            Diagnostic::plain("the exported MDP is not the whole program, so its values may differ")
                .hint("the label \"unmodelled\" marks the states that are not modelled");
        attempt.remark(Remark::Warning, [warning]);
    }
    let Goal { query, other_side, .. } = &instance.goals[instance.index(attempt)];
    let optimum = if query.direction == Direction::Minimise { "min" } else { "max" };
    let property = match query.objective {
        Objective::Reach => format!("P{optimum}=? [ F \"goal\" ]"),
        Objective::Avoid => format!("P{optimum}=? [ G !\"goal\" ]"),
        Objective::RewardToGoal => format!("R{optimum}=? [ F \"goal\" ]"),
        Objective::TotalReward { .. } => format!("R{optimum}=? [ C ]"),
    };
    let proviso = if other_side.is_some() { ", if the runs that never end settle the path" } else { "" };
    let note = Diagnostic::plain(format!("in the exported model, the value is {property}{proviso}"));
    attempt.remark(Remark::Note, [note]);
    instance.worker.export_listing(listing).map_err(|it| Diagnostic::plain(it.message).maybe_hint(it.hint))
}
