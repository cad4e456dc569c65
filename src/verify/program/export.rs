//! The concrete MDP of a program, as an export.

use abstraction::ExplicitEngine;
use diagnostics::Diagnostic;
use frontend::cfg::Program;
use games::{Abstraction, Direction, Objective};
use ltl::Acceptance;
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
    let Goal { query, .. } = &instance.goals[instance.index(attempt)];
    let optimum = if query.direction == Direction::Minimise { "min" } else { "max" };
    // A mark that no state has is no label.
    let is_absent = |mark| (listing.count(&Listing::mark_label(mark)) == 0).then_some(false);
    let endless = program.acceptance.as_ref().map(|it| as_path(&it.assuming(&is_absent)));
    let property = match (&query.objective, endless) {
        (Objective::Reach, None) => format!("P{optimum}=? [ F \"goal\" ]"),
        (Objective::Reach, Some(endless)) => format!("P{optimum}=? [ (F \"goal\") | {endless} ]"),
        (Objective::Avoid, None) => format!("P{optimum}=? [ G !\"goal\" ]"),
        (Objective::Avoid, Some(endless)) => format!("P{optimum}=? [ (G !\"goal\") & !{endless} ]"),
        (Objective::RewardToGoal, _) => format!("R{optimum}=? [ F \"goal\" ]"),
        (Objective::TotalReward { .. }, _) => format!("R{optimum}=? [ C ]"),
    };
    let note = Diagnostic::plain(format!("in the exported model, the value is {property}"));
    attempt.remark(Remark::Note, [note]);
    instance.worker.export_listing(listing).map_err(|it| Diagnostic::plain(it.message).maybe_hint(it.hint))
}

/// The `condition` in LTL, over the labels of the marks.
fn as_path(condition: &Acceptance) -> String {
    let joined = |parts: &[Acceptance], by| Vec::from_iter(parts.iter().map(as_path)).join(by);
    match condition {
        Acceptance::Constant(truth) => truth.to_string(),
        Acceptance::Inf(mark) => format!("(G F \"{}\")", Listing::mark_label(*mark)),
        Acceptance::Fin(mark) => format!("(F G !\"{}\")", Listing::mark_label(*mark)),
        Acceptance::And(parts) => format!("({})", joined(parts, " & ")),
        Acceptance::Or(parts) => format!("({})", joined(parts, " | ")),
    }
}
