//! The texts of the exports that list a model's states.

use std::path::{Path, PathBuf};

use diagnostics::Diagnostic;
use models::check::Table;
use models::exchange::{Listing, PrismFile};

use super::worker::{Event, Worker};
use crate::format::csv;
use crate::request::{Format, Request};

/// For an input that has no processes.
pub(super) fn refuse_source(request: &Request) -> Result<(), Diagnostic> {
    let message = match request.wanted.formats().find(|format| format.is_source()) {
        Some(Format::Jani) if !request.is_for_model() => "--export writes JANI just for a model",
        _ if request.wanted.formats().any(|it| matches!(it, Format::Modules | Format::Properties)) => {
            "--export writes the PRISM language just for a .pi or .spa file"
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::plain(message).hint("export the states instead, as in `--export model.drn`"))
}

impl Worker<'_> {
    pub(super) fn export_listing(&self, mut listing: Listing) -> Result<(), models::Diagnostic> {
        listing.writes_fractions = self.request.exact;
        for export in &self.request.wanted.exports {
            let whole = |text| vec![(export.path.clone(), text)];
            let beside = |(suffix, text): (String, _)| {
                let mut name = export.path.with_extension("").into_os_string();
                name.push(suffix);
                (PathBuf::from(name), text)
            };
            let prism_files = |kind| listing.to_prism_files(kind).into_iter().map(beside);
            let files = match export.format {
                Format::PrismFile(kind) => prism_files(kind).collect(),
                Format::AllPrismFiles => PrismFile::ALL.into_iter().flat_map(prism_files).collect(),
                Format::Drn => whole(listing.to_drn()),
                Format::Mrmc => listing.to_mrmc()?.into_iter().map(beside).collect(),
                Format::Matlab => whole(listing.to_matlab()),
                Format::Dot => whole(listing.to_dot()),
                Format::Modules
                | Format::Properties
                | Format::Jani
                | Format::Strategy
                | Format::Distribution(_) => continue,
            };
            self.tell(Event::Exported(export.path.clone(), files));
        }
        Ok(())
    }

    /// As CSV, with a column for each variable, and then the `cells` under their `titles`.
    pub(super) fn export_table<T, const N: usize>(
        &self,
        path: &Path,
        Table { variables, rows }: Table<T>,
        titles: [&str; N],
        cells: impl Fn(T) -> [String; N],
    ) {
        let names = variables
            .into_iter()
            .map(|name| if titles.contains(&&*name) { format!("var {name}") } else { name });
        let header = names.chain(titles.map(str::to_owned)).collect();
        let rows = rows.into_iter().map(|(values, entry)| values.into_iter().chain(cells(entry)).collect());
        self.export_text(path, csv::table([header].into_iter().chain(rows)));
    }

    pub(super) fn export_text(&self, path: &Path, text: String) {
        self.tell(Event::Exported(path.to_owned(), vec![(path.to_owned(), text)]));
    }
}
