//! How a project's build compiles each file, as a JSON compilation database records it.
//!
//! No command of a database is run. Each flag is honoured, known to be harmless, or refused. The preprocessor gets
//! just the flags that are put together here, so a database cannot make it load a plug-in or write a file.

mod command;
mod compiler;
mod database;
mod flags;
mod harmless;
mod language;
mod machine;
mod search;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

pub use self::database::Database;
use self::language::Standard;
use crate::target::{Macros, Overflow};
use crate::{Diagnostic, Target};

/// How one file is compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compilation {
    pub(crate) target: Target,
    pub(crate) standard: Standard,
    /// What flags such as `-O2` and `-pthread` predefine.
    pub(crate) macros: Macros,
    /// Folders, forced headers, `-D` and `-U`, in the order in which the preprocessor takes them. Each flag is
    /// followed by its value, and every path is absolute.
    pub(crate) preprocessing: Vec<OsString>,
    /// The flags that any preprocessor takes, whatever its target, and that have no value.
    pub(crate) modes: Vec<&'static str>,
    /// The flags that make `cc` compile as the build does, if the target is the host.
    pub(crate) host_flags: Vec<String>,
    pub(crate) system_headers: SystemHeaders,
}

/// What a build says about the headers of the C library.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SystemHeaders {
    /// Whether none are searched, as under `-nostdinc`.
    pub(crate) are_excluded: bool,
    pub(crate) sysroot: Option<PathBuf>,
    /// The compiler's path, or its bare name, and the triple with which that name starts.
    pub(crate) toolchain: Option<(PathBuf, String)>,
    pub(crate) are_picolibc: bool,
}

impl Compilation {
    /// With no flags.
    pub(crate) fn of(target: Target) -> Self {
        Self { target, ..Self::default() }
    }

    /// Those with which `cc` compiles it, if the target is the host.
    pub(crate) fn host_flags(&self) -> Vec<OsString> {
        let standard = (self.standard != Standard::default()).then(|| self.standard.flag());
        let wraps = self.target.dialect.overflow == Overflow::Wraps
            && !self.host_flags.iter().any(|it| it == "-fwrapv");
        let modes = self.modes.iter().chain(wraps.then_some(&"-fwrapv")).map(|&mode| mode.to_owned());
        let flags =
            standard.into_iter().chain(self.host_flags.clone()).chain(modes).chain(self.macros.arguments());
        let sysroot = self.system_headers.sysroot.iter().flat_map(|root| ["--sysroot".into(), root.into()]);
        flags.map(OsString::from).chain(sysroot).chain(self.preprocessing.clone()).collect()
    }

    pub(crate) fn has_quote_folders(&self) -> bool {
        self.preprocessing.iter().step_by(2).any(|flag| flag == "-iquote")
    }
}

fn refusal(message: impl Into<String>, hint: &str) -> Diagnostic {
    Diagnostic::plain(message).maybe_hint((!hint.is_empty()).then(|| hint.into()))
}
