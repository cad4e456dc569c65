//! Finds the files that a C program is read from, before the work starts.

use frontend::Sources;
use indexmap::IndexSet;

use super::{Event, Worker};

impl Worker<'_> {
    /// Tells the files of all settings, if the job wants them. A program that cannot be read gives none, and its error
    /// is left to the work itself, which can explain it.
    pub(super) fn list_files(&self) {
        let Some(program) = self.job.program().filter(|_| self.job.lists_files) else { return };
        (self.tell)(Event::Reading { setting: 0, task: 0 });
        let files = self.job.settings.iter().try_fold(IndexSet::new(), |mut files, setting| {
            let input =
                Some(program.input(&self.job.options, setting)).filter(|_| !self.interrupt.is_raised())?;
            files.extend(Sources::read(&input).ok()?.files());
            Some(files)
        });
        (self.tell)(Event::Done);
        files.into_iter().for_each(|files| (self.tell)(Event::Read(files.into_iter().collect())));
    }
}
