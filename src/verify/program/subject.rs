//! What becomes the one program that is checked: some C files, or a system.

use std::path::{Path, PathBuf};

use diagnostics::Diagnostic;
use frontend::{Database, Input, Sources};

use crate::outcome::explanation::Built;
use crate::request::{ProgramOptions, Request, Setting, SystemFile, first_given, read_text};

pub(super) enum Subject {
    Files(Vec<PathBuf>, Database),
    System(SystemFile),
}

/// The subject under one setting of the constants.
pub(super) struct Reading {
    pub(super) sources: Sources,
    pub(super) built: Built,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) assumptions: Vec<Diagnostic>,
}

impl Subject {
    pub(super) fn of_files(files: Vec<PathBuf>, request: &Request) -> Result<Self, Diagnostic> {
        let ProgramOptions { compile_commands, target, .. } = &request.program;
        let database =
            compile_commands.as_ref().map(|path| Database::read(path, &files, target.as_ref(), read_text));
        Ok(Self::Files(files, database.transpose()?.unwrap_or_default()))
    }

    pub(super) fn of_system(path: &Path, request: &Request) -> Result<Self, Diagnostic> {
        let ProgramOptions { entry, compile_commands, target, .. } = &request.program;
        let flags = [
            ("--entry", entry.function.is_some()),
            ("--arg", !entry.arguments.is_empty()),
            ("--argv0", entry.name.is_some()),
            ("--env", !entry.environment.is_empty()),
            ("--compile-commands", compile_commands.is_some()),
            ("--target", target.is_some()),
        ];
        if let Some(flag) = first_given(flags) {
            let error =
                Diagnostic::plain(format!("{flag} is for one program, and {} is a system", path.display()));
            return Err(error.hint("each [[node]] has its own `entry`, `args`, `env` and `compile_commands`"));
        }
        SystemFile::read(path).map(Self::System)
    }

    pub(super) fn system_file(&self) -> Option<&SystemFile> {
        if let Self::System(file) = self { Some(file) } else { None }
    }

    /// The text of a constant. A system has defaults.
    pub(super) fn constant<'a>(&'a self, setting: &'a Setting, name: &str) -> Option<&'a str> {
        self.system_file().map_or(setting.get(name), |file| file.constant(setting, name))
    }

    pub(super) fn read(&self, request: &Request, setting: &Setting) -> Result<Reading, Diagnostic> {
        let options = &request.program;
        match self {
            Self::Files(files, database) => {
                let target = options.target.clone().unwrap_or_default();
                let input = Input {
                    files: files.clone(),
                    include_dirs: options.include_dirs.clone(),
                    defines: options.defines.iter().cloned().chain(setting.defines()).collect(),
                    includes: options.includes.clone(),
                    compilations: database.compilations.clone(),
                    target: if options.wrapv || options.assume_no_ub { target.wrapping() } else { target },
                    entry: options.entry.clone(),
                };
                let (warnings, assumptions) = (database.warnings.clone(), database.assumptions.clone());
                Ok(Reading {
                    sources: Sources::read(&input)?,
                    built: Built::Program(input.into()),
                    warnings,
                    assumptions,
                })
            }
            Self::System(file) => {
                let described = file.describe(setting, options)?;
                Ok(Reading {
                    sources: Sources::read_system(&described.system)?,
                    built: Built::System(described.system.into()),
                    warnings: described.warnings,
                    assumptions: described.assumptions,
                })
            }
        }
    }
}
