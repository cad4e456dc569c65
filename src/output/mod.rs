//! Output files. Each is written whole or not at all, none takes the place of an input, and none that an earlier run
//! wrote can be mistaken for this run's.
//!
//! Before the work starts, a run *claims* its outputs: it checks that each can be written, and renames that of an
//! earlier run. So however the run ends, even by SIGKILL, a name holds this run's output or none, and the earlier
//! one is kept until it has been replaced.
//!
//! The headers of a C program are not known until it has been read. Before that, a file that qprover did not write
//! might be one of them, and is not destroyed.

mod kinds;
mod target;

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::request::{FileKind, Notation, companions};
use diagnostics::Diagnostic;
use kinds::Contents;
pub(crate) use kinds::WITNESS_MARK;
use target::{Identity, Target};

/// The files that one run writes.
pub(crate) struct Outputs {
    claims: Vec<Claim>,
    inputs: HashSet<Identity>,
    knows_all_inputs: bool,
    /// What is to go to pipes and devices. Writing there can block, so it is left to the end.
    streams: Vec<(PathBuf, Vec<u8>)>,
    failures: Vec<Diagnostic>,
}

struct Claim {
    flag: &'static str,
    /// As the user named it.
    path: PathBuf,
    /// None once the claim has been refused.
    target: Option<Target>,
    /// What was there before this run.
    contents: Contents,
    /// Where that is now, if it has been set aside.
    aside: Option<PathBuf>,
}

impl Outputs {
    /// Claims each of the `named` paths, which come with their flags. If one is refused, so is the run, but the others
    /// are claimed all the same.
    pub(crate) fn claim(
        named: &[(&'static str, PathBuf)],
        inputs: &[PathBuf],
    ) -> (Self, Result<(), Diagnostic>) {
        let is_kind = |path: &&PathBuf, kind| FileKind::of(path) == Some(kind);
        let listings = inputs.iter().filter(|it| is_kind(it, FileKind::Model(Notation::PrismFiles)));
        let beside = listings.flat_map(|it| companions(it)).map(|(_, path)| path);
        let has_program =
            inputs.iter().any(|it| is_kind(&it, FileKind::Program) || is_kind(&it, FileKind::System));
        let has_model = inputs.iter().any(|it| matches!(FileKind::of(it), Some(FileKind::Model(_))));
        let mut outputs = Self {
            claims: Vec::new(),
            inputs: inputs.iter().cloned().chain(beside).filter_map(|it| Identity::of(&it).ok()).collect(),
            knows_all_inputs: has_model && !has_program,
            streams: Vec::new(),
            failures: Vec::new(),
        };
        let mut result = Ok(());
        // If no input is left, the user forgot the value of `--export`, and it took the model's name instead.
        for &(flag, ref path) in
            named.iter().filter(|(flag, _)| *flag != "--export" || has_program || has_model)
        {
            for path in kinds::files_of(flag, path) {
                result = result.and(outputs.add(flag, path));
            }
        }
        (outputs, result)
    }

    fn add(&mut self, flag: &'static str, path: PathBuf) -> Result<(), Diagnostic> {
        let mut claim = Claim { flag, contents: Contents::of(&path), path, target: None, aside: None };
        let result = self.admit(&claim).and_then(|target| {
            if claim.contents == Contents::EarlierOutput {
                claim.aside = target.set_aside().map_err(|error| failure(&claim.path, &error))?;
            }
            claim.target = Some(target);
            Ok(())
        });
        self.claims.push(claim);
        result
    }

    fn admit(&mut self, claim: &Claim) -> Result<Target, Diagnostic> {
        let Claim { flag, path, contents, .. } = claim;
        let target = Target::of(path).map_err(|error| failure(path, &error))?;
        if self.inputs.contains(&target.identity) || kinds::is_meant_as_input(flag, path, *contents) {
            return Err(claim.overwrites_input());
        } else if target.is_stream() {
            return Ok(target);
        }
        // If two flags name one file, neither gets it.
        let revoke = |other: &mut Claim| other.target.take_if(|it| it.is(&target)).map(|_| other.flag);
        if let Some(rival) = self.claims.iter_mut().find_map(revoke).or_else(|| target.redirected_stream()) {
            return Err(Diagnostic::plain(format!("{rival} and {flag} would both write {}", path.display())));
        }
        target.try_draft().map_err(|error| failure(path, &error))?;
        Ok(target)
    }

    /// Whether a file is to be replaced that qprover did not write, and a C program might include.
    pub(crate) fn might_be_headers(&self) -> bool {
        !self.knows_all_inputs && self.claims.iter().any(|claim| claim.contents == Contents::Other)
    }

    /// Adds `files` that have been read, and refuses the outputs that are among them.
    pub(crate) fn protect(&mut self, files: &[PathBuf]) -> Result<(), Diagnostic> {
        self.inputs.extend(files.iter().filter(|it| it.is_file()).filter_map(|it| Identity::of(it).ok()));
        let mut result = Ok(());
        for claim in &mut self.claims {
            if claim.target.take_if(|target| self.inputs.contains(&target.identity)).is_some() {
                result = result.and(Err(claim.overwrites_input()));
            }
        }
        result
    }

    /// Says that every input has been [protected](Self::protect).
    pub(crate) fn know_all_inputs(&mut self) {
        self.knows_all_inputs = true;
    }

    /// Writes to a path that has been claimed, and says whether that worked. A failure is kept for
    /// [`Self::finish`], so that the other outputs are still written.
    pub(crate) fn write(&mut self, path: &Path, contents: impl AsRef<[u8]>) -> bool {
        let claim = self.claims.iter_mut().find(|claim| claim.path == path);
        let Some(Claim { target: Some(target), contents: found, aside, .. }) = claim else { return false };
        if target.is_stream() {
            self.streams.push((path.to_owned(), contents.as_ref().to_vec()));
            return true;
        }
        let might_be_header = *found == Contents::Other && !self.knows_all_inputs;
        if might_be_header && !kinds::is_named_as_report(path) {
            let text =
                format!("{} is left as it is, since it may be a header of the program", path.display());
            self.failures.push(Diagnostic::plain(text).hint("if it is not, remove it"));
            return false;
        }
        let mut write = || {
            if might_be_header {
                *aside = target.set_aside()?;
                return target.replace(contents.as_ref());
            }
            target.replace(contents.as_ref())?;
            target.remove_aside();
            *aside = None;
            Ok(())
        };
        write().map_err(|error| self.failures.push(failure(path, &error))).is_ok()
    }

    /// Writes one of the files of an export. The names of those for numbered reward structures were not known
    /// before the work, so they are claimed here.
    pub(crate) fn export(&mut self, path: &Path, contents: &str) {
        if !self.claims.iter().any(|claim| claim.path == path) {
            let owner = path.with_extension("tra");
            let claimed = if owner.exists() {
                Err(Diagnostic::plain(format!(
                    "cannot write {}: that name belongs to {}",
                    path.display(),
                    owner.display()
                ))
                .hint("export under another name"))
            } else {
                self.add("--export", path.to_owned())
            };
            self.failures.extend(claimed.err());
        }
        self.write(path, contents);
    }

    /// Whether `path` has been claimed.
    pub(crate) fn has(&self, path: &Path) -> bool {
        self.claims.iter().any(|claim| claim.path == path)
    }

    /// Writes to the pipes and devices. Returns the failures, and a note on each earlier output that stays set aside.
    pub(crate) fn finish(mut self) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        for (path, contents) in &self.streams {
            self.failures.extend(target::append(path, contents).err().map(|error| failure(path, &error)));
        }
        let note = |Claim { path, aside, .. }: &Claim| {
            let name = aside.as_ref()?.file_name()?.display();
            Some(Diagnostic::plain(format!("the earlier {} has been renamed to {name}", path.display())))
        };
        (self.failures, self.claims.iter().filter_map(note).collect())
    }
}

impl Claim {
    fn overwrites_input(&self) -> Diagnostic {
        Diagnostic::plain(format!("{} would overwrite the input {}", self.flag, self.path.display()))
            .hint(format!("give the file to write right after {}", self.flag))
    }
}

/// Just the kind of error is given, since its own text may name the temporary file.
fn failure(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        kind => kind.to_string(),
    };
    Diagnostic::plain(format!("cannot write {}: {cause}", path.display()))
}
