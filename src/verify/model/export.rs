//! What is written out of a model, and of its states.

use models::check::{self, Decision};
use models::exchange::Listing;
use models::explicit::Space;
use models::{Stop, System};

use super::check::Instance;
use super::parsed::Values;
use crate::format::decimal;
use crate::request::{Export, Format};

impl Instance<'_> {
    pub(super) fn export_source(&self, constants: &Values) -> Result<(), models::Diagnostic> {
        for Export { path, format } in self.request.wanted.exports.iter().filter(|it| it.format.is_source()) {
            let lowered = self.parsed.lowered(constants)?;
            self.worker.export_text(
                path,
                if *format == Format::Modules { lowered.model } else { lowered.properties },
            );
        }
        Ok(())
    }

    /// The `space` has all the states of `system`.
    pub(super) fn export(&self, space: &mut Space, system: &System) -> Result<(), Stop> {
        let (worker, interrupt) = (self.worker, self.worker.interrupt());
        if self.request.wanted.formats().any(|format| !format.is_source() && !format.is_table()) {
            worker.export_listing(Listing::of_space(space, system, interrupt)?)?;
        }
        for Export { path, format } in &self.request.wanted.exports {
            if let Format::Distribution(time) = format {
                let table = check::distribution(space, time.as_ref(), interrupt)?;
                worker.export_table(path, table, ["lower", "upper"], decimal::ends);
            } else if *format == Format::Strategy {
                let line_of = self.parsed.line_finder();
                let cells = |Decision { choice, action, place }| {
                    let line = place.map(|place| line_of(place).to_string());
                    [choice.to_string(), action.unwrap_or_default(), line.unwrap_or_default()]
                };
                let table = check::strategy(space, &self.properties[worker.job.selected[0]], interrupt)?;
                worker.export_table(path, table, ["choice", "action", "line"], cells);
            }
        }
        Ok(())
    }
}
