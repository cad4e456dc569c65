//! The texts of the files that `--export` and its kin ask for.

use std::path::{Path, PathBuf};

use models::Diagnostic;
use models::check::Table;
use models::exchange::{Listing, PrismFile};

use super::{Event, Worker};
use crate::options::Format;
use crate::report::csv;

impl<S> Worker<'_, S> {
    pub(super) fn export_listing(&self, mut listing: Listing) -> Result<(), Diagnostic> {
        listing.writes_fractions = self.job.options.exact;
        for export in &self.job.options.exchange.export {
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
                Format::Modules | Format::Properties => continue,
            };
            (self.tell)(Event::Exported(export.path.clone(), files));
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
        let text = csv::table([header].into_iter().chain(rows));
        (self.tell)(Event::Exported(path.to_owned(), vec![(path.to_owned(), text)]));
    }
}
