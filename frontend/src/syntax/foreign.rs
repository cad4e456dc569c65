//! Refuses a unit for another target than the host, if the preprocessor may have read it wrongly.

use std::path::Path;

use super::preprocess::Setup;
use super::{Unit, macros};
use crate::{Diagnostic, Place, headers};

pub(super) fn check(unit: &Unit, setup: &Setup) -> Result<(), Diagnostic> {
    let target = &unit.target;
    if target.platform.is_host() {
        return Ok(());
    }
    if let Some(header) =
        unit.files.iter().find(|file| headers::is_hosts_alone(Path::new(file), &target.platform))
    {
        let message =
            format!("{} includes {header}, which describes the host and not {target}", unit.files[0]);
        return Err(Diagnostic::plain(message).hint("take the host's folders out of the search path"));
    }
    // The C library's headers test such macros too, but just to pick among ways to do the same.
    let is_own = |file: &&String| !setup.folders.iter().any(|folder| Path::new(file).starts_with(folder));
    for file in unit.files.iter().filter(|file| setup.macros.has_unknown() && is_own(file)) {
        for (word, line) in macros::words_of(Path::new(file)) {
            if let Some(cause) = setup.macros.doubt_about(&word).filter(|_| !setup.given.contains(&word)) {
                let message = format!("the macro `{word}` depends on {cause}, and its value is not known");
                return Err(Diagnostic::new(message, Place::Line { file: file.clone(), line })
                    .hint("give it with -D, or if the compiler does not define it, with -U in a database"));
            }
        }
    }
    Ok(())
}
