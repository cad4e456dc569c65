//! What is written out of a model, and of its states.

use models::check::{self, Decision};
use models::exchange::Listing;
use models::explicit::Space;
use models::{Stop, System, jani};

use super::check::Instance;
use super::parsed::Values;
use crate::format::decimal;
use crate::request::{Export, Format};

impl Instance<'_> {
    pub(super) fn export_source(&self, constants: &Values) -> Result<(), models::Diagnostic> {
        for Export { path, format } in self.request.wanted.exports.iter().filter(|it| it.format.is_source()) {
            let text = match format {
                Format::Jani => self.to_jani()?,
                Format::Modules => self.parsed.lowered(constants)?.model,
                _ => self.parsed.lowered(constants)?.properties,
            };
            self.worker.export_text(path, text);
        }
        Ok(())
    }

    fn to_jani(&self) -> Result<String, models::Diagnostic> {
        let named = |&task: &usize| (self.worker.job.all_tasks()[task].name.as_deref(), self.property(task));
        let properties: Vec<_> = self.worker.part.tasks.iter().map(named).collect();
        let (text, warnings) = jani::export(self.system, &properties)?;
        self.remark(&warnings, &[]);
        Ok(text)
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
                let table = check::strategy(space, self.property(worker.job.selected[0]), interrupt)?;
                worker.export_table(path, table, ["choice", "action", "line"], cells);
            }
        }
        Ok(())
    }
}
