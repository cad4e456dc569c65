//! The flags that say where headers are, and those that define macros.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::command::Flag;
use super::{SystemHeaders, refusal};
use crate::Diagnostic;

/// In the order in which a compiler searches their folders.
const FOLDER_FLAGS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];

/// What such flags have said so far.
pub(super) struct Search<'a> {
    directory: &'a Path,
    /// That of the last `-iprefix`.
    prefix: &'a str,
    folders: Vec<(&'a str, PathBuf)>,
    /// The forced headers and the macros.
    others: Vec<(&'a str, &'a str)>,
    system: SystemHeaders,
}

impl<'a> Search<'a> {
    pub(super) fn new(directory: &'a Path, flags: &'a [Flag]) -> Self {
        let last =
            |name: &str| flags.iter().rfind(|flag| flag.name == name).and_then(|flag| flag.value.as_ref());
        let sysroot =
            last("-isysroot").or(last("--sysroot")).filter(|it| !it.is_empty()).map(|it| directory.join(it));
        let system = SystemHeaders { sysroot, ..SystemHeaders::default() };
        Self { directory, prefix: "", folders: Vec::new(), others: Vec::new(), system }
    }

    /// Returns whether the flag is one of these.
    pub(super) fn read(&mut self, flag: &'a Flag) -> Result<bool, Diagnostic> {
        let (name, value) = (flag.name.as_str(), flag.value.as_deref().unwrap_or_default());
        let prefixed = || self.directory.join(format!("{}{value}", self.prefix));
        match name {
            "-I" if value == "-" => return Ok(false),
            _ if FOLDER_FLAGS.contains(&name) => self.folders.push((name, self.folder(value))),
            "-isystem-after" => self.folders.push(("-idirafter", self.folder(value))),
            "-iprefix" => self.prefix = value,
            // Despite its manual, gcc searches these before the standard folders.
            "-iwithprefix" => self.folders.push(("-isystem", prefixed())),
            "-iwithprefixbefore" => self.folders.push(("-I", prefixed())),
            // The compiler proper would take a value that starts with `@` for a file of further flags.
            "-D" | "-U" if !value.starts_with(|it: char| it.is_alphabetic() || "_$".contains(it)) => {
                return Err(refusal(format!("`{flag}` does not name a macro"), ""));
            }
            "-include" | "-imacros" if value.starts_with(['@', '-']) => {
                return Err(refusal(format!("`{flag}` does not name a header"), "start the path with ./"));
            }
            "-D" | "-U" | "-include" | "-imacros" => self.others.push((name, value)),
            "-nostdinc" | "-nostdlibinc" => self.system.are_excluded = true,
            "-specs" if value.ends_with("picolibc.specs") => self.system.are_picolibc = true,
            "--sysroot" | "-isysroot" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A path that starts with `=` or `$SYSROOT` lies in the sysroot.
    fn folder(&self, path: &str) -> PathBuf {
        match (path.strip_prefix('=').or(path.strip_prefix("$SYSROOT")), &self.system.sysroot) {
            (Some(path), Some(sysroot)) => sysroot.join(path.trim_start_matches('/')),
            _ => self.directory.join(path),
        }
    }

    /// Each flag followed by its value, and where the system's headers are.
    pub(super) fn finish(mut self) -> (Vec<OsString>, SystemHeaders) {
        self.folders.sort_by_key(|(flag, _)| FOLDER_FLAGS.iter().position(|it| it == flag));
        let header = |name: &str| {
            let folders = [self.directory].into_iter().chain(self.folders.iter().map(|it| it.1.as_path()));
            // What is in none of these folders is a system header.
            folders
                .map(|folder| folder.join(name))
                .find(|path| path.is_file())
                .map_or(name.into(), OsString::from)
        };
        let folders = self.folders.iter().map(|(flag, path)| [flag.into(), path.into()]);
        let others = self.others.iter().map(|&(flag, value)| match flag {
            "-D" | "-U" => [flag.into(), value.into()],
            _ => [flag.into(), header(value)],
        });
        (folders.chain(others).flatten().collect(), self.system)
    }
}
