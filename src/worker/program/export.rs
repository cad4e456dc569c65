//! The concrete MDP of a program, for `--export`.

use abstraction::{ExplicitEngine, Settings};
use frontend::cfg::Program;
use games::{Abstraction, Direction, Objective, Query};
use models::exchange::Listing;

use super::{Event, Worker};
use crate::job;
use crate::message::Message;

impl Worker<'_, job::Program> {
    /// The `program` is sliced to the property of `query`.
    pub(super) fn export(
        &self,
        program: &Program,
        settings: &Settings,
        query: &Query,
    ) -> Result<(), Message> {
        let mut engine = ExplicitEngine::exhaustive(program, settings);
        engine.build(self.interrupt);
        if self.interrupt.is_raised() {
            return Ok(());
        }
        let listing = Listing::of_game(engine.game());
        if listing.count("unmodelled") > 0 {
            let warning = "the exported MDP is not the whole program, so its values may differ";
            self.warn([
                Message::new(warning).hint("the label \"unmodelled\" marks the states that are not modelled")
            ]);
        }
        let optimum = if query.direction == Direction::Minimise { "min" } else { "max" };
        let property = match query.objective {
            Objective::Reach => format!("P{optimum}=? [ F \"goal\" ]"),
            Objective::Avoid => format!("P{optimum}=? [ G !\"goal\" ]"),
            Objective::RewardToGoal => format!("R{optimum}=? [ F \"goal\" ]"),
            Objective::TotalReward { .. } => format!("R{optimum}=? [ C ]"),
        };
        (self.tell)(Event::Note(Message::new(format!("in the exported model, the value is {property}"))));
        self.export_listing(listing)
            .map_err(|error| Message { hint: error.hint, ..Message::new(error.message) })
    }
}
