//! A folder of programs that exit with 0, such as c-testsuite's `tests/single-exec`.

use std::fs;
use std::io::{self, Error};
use std::path::Path;

use crate::{Prover, Report};

/// Asks qprover to prove that each C file in `folder` exits with 0.
pub fn judge(prover: &Prover, folder: &Path) -> io::Result<Report> {
    let unreadable = |error| Error::other(format!("cannot read {}: {error}", folder.display()));
    let entries = fs::read_dir(folder).map_err(unreadable)?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "c"));
    files.sort();
    if files.is_empty() {
        return Err(Error::other(format!("{} has no C files", folder.display())));
    }
    let mut report = Report::default();
    for file in files {
        let name = file.file_stem().unwrap_or_default().display().to_string();
        let flags = [format!("-I{}", folder.display())];
        prover.prove(name, &fs::read_to_string(file)?, &flags, "exit_status == 0", &mut report)?;
    }
    Ok(report)
}
