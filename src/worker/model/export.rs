//! What is written out of a model, and of its states.

use games::Bounds;
use models::check::{self, Decision};
use models::exchange::Listing;
use models::explicit::Space;
use models::{Diagnostic, Expr, Stop, System};

use super::{Event, Worker};
use crate::job::Model;
use crate::options::Format;
use crate::report::decimal;

impl Worker<'_, Model> {
    pub(super) fn export_source(&self, constants: &[(&str, &str)]) -> Result<(), Diagnostic> {
        for export in self.job.options.exchange.export.iter().filter(|export| export.format.is_source()) {
            let lowered = self.subject.lowered(constants)?;
            let text = if export.format == Format::Modules { lowered.model } else { lowered.properties };
            (self.tell)(Event::Exported(export.path.clone(), vec![(export.path.clone(), text)]));
        }
        Ok(())
    }

    /// The `space` is the whole model.
    pub(super) fn export(&self, space: &mut Space, system: &System, properties: &[Expr]) -> Result<(), Stop> {
        let flags = &self.job.options.exchange;
        if flags.export.iter().any(|export| !export.format.is_source()) {
            self.export_listing(Listing::of_space(space, system, self.interrupt)?)?;
        }
        if let Some(path) = &flags.export_strategy {
            let line_of = self.subject.line_finder();
            let cells = |Decision { choice, action, place }| {
                let line = place.map(|place| line_of(place).to_string());
                [choice.to_string(), action.unwrap_or_default(), line.unwrap_or_default()]
            };
            let table = check::strategy(space, &properties[0], self.interrupt)?;
            self.export_table(path, table, ["choice", "action", "line"], cells);
        }
        for (path, time) in
            [(&flags.export_transient, flags.time.as_ref()), (&flags.export_steady_state, None)]
        {
            if let Some(path) = path {
                let table = check::distribution(space, time, self.interrupt)?;
                self.export_table(path, table, ["lower", "upper"], |bounds: Bounds| decimal::ends(bounds));
            }
        }
        Ok(())
    }
}
