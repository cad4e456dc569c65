//! Finds each file's command in `compile_commands.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Compilation, command, flags, refusal};
use crate::{Diagnostic, Target};

const MOST_MIB: u64 = 256;

/// More than this many for one command means that they name each other.
const MOST_RESPONSE_FILES: usize = 100;

/// What a database says of the C files of one program.
#[derive(Clone, Debug, Default)]
pub struct Database {
    /// By the path that the user gave.
    pub compilations: BTreeMap<PathBuf, Compilation>,
    /// Where the database has several answers.
    pub warnings: Vec<Diagnostic>,
    /// Where it has none.
    pub assumptions: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Database {
    /// `target` overrides the one that a command gives. The database and its response files are read by
    /// `read_text`, which gets a path and the most MiB that it may hold.
    pub fn read<E: From<Diagnostic>>(
        path: &Path,
        files: &[PathBuf],
        target: Option<&Target>,
        read_text: impl Fn(&Path, u64) -> Result<String, E>,
    ) -> Result<Self, E> {
        let (name, entries) = (path.display(), entries(path, &read_text(path, MOST_MIB)?)?);
        let mut found = Self::default();
        for file in files {
            let (real, shown) = (file.canonicalize().map_err(|it| unreadable(file, &it))?, file.display());
            let placed = |error: Diagnostic| Diagnostic {
                message: format!("{} (for {shown} in {name})", error.message),
                ..error
            };
            let mut compilations = Vec::new();
            for entry in entries.iter().filter(|entry| entry.file == real) {
                let words = entry.words(&read_text, placed)?;
                compilations.push(flags::read(&words, &entry.directory, target).map_err(placed));
            }
            let Some(first) = compilations.first().cloned().transpose()? else { continue };
            if compilations.iter().any(|other| other.as_ref() != Ok(&first)) {
                let text = format!("{name} compiles {shown} in several ways, of which the first is checked");
                found.warnings.push(refusal(text, ""));
            }
            found.compilations.insert(file.clone(), first);
        }
        found.complete(path, files)?;
        Ok(found)
    }

    /// A harness is in no build, but must see the headers and the types as the code under test does.
    fn complete(&mut self, path: &Path, files: &[PathBuf]) -> Result<(), Diagnostic> {
        let name = path.display();
        let Some(listed) = files.iter().find(|&file| self.compilations.contains_key(file)) else {
            let hint = "if the sources have moved since it was written, generate it again";
            return Err(refusal(format!("{name} has no entry for any of the C files"), hint));
        };
        let first = self.compilations[listed].clone();
        for file in files {
            let (shown, listed) = (file.display(), listed.display());
            let own = self.compilations.entry(file.clone()).or_insert_with(|| {
                let text =
                    format!("{shown} is not in {name}, and takes the target, flags and macros of {listed}");
                self.assumptions.push(refusal(text, ""));
                first.clone()
            });
            if !own.target.links_with(&first.target) {
                let (one, other) = (first.target.to_string(), own.target.to_string());
                let how = match one == other {
                    true => "with types of different sizes".into(),
                    false => format!("for {one} and for {other}"),
                };
                let text =
                    format!("{name} compiles {listed} and {shown} {how}, so they cannot be one program");
                return Err(refusal(text, "check them apart, or use the database of one build"));
            }
        }
        Ok(())
    }
}

/// The entries whose files exist, with absolute folders and canonical files.
fn entries(path: &Path, text: &str) -> Result<Vec<Entry>, Diagnostic> {
    let entries: Vec<Entry> = serde_json::from_str(text).map_err(|error| {
        let hint = "`cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` and `bear -- make` write one";
        refusal(format!("{} is not a compilation database: {error}", path.display()), hint)
    })?;
    let mut home = std::path::absolute(path).map_err(|error| unreadable(path, &error))?;
    home.pop();
    let resolve = |entry: Entry| {
        let directory = home.join(&entry.directory);
        Some(Entry { file: directory.join(&entry.file).canonicalize().ok()?, directory, ..entry })
    };
    Ok(entries.into_iter().filter_map(resolve).collect())
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    refusal(format!("cannot read {}: {error}", path.display()), "")
}

impl Entry {
    /// The command's words, with its response files read. `placed` adds to a message which entry it is about.
    fn words<E: From<Diagnostic>>(
        &self,
        read_text: impl Fn(&Path, u64) -> Result<String, E>,
        placed: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Result<Vec<String>, E> {
        let mut pending = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => command::split(command).map_err(&placed)?,
            (None, None) => {
                return Err(placed(refusal("an entry has neither `arguments` nor `command`", "")).into());
            }
        };
        pending.reverse();
        let (mut words, mut response_files) = (Vec::new(), 0);
        while let Some(word) = pending.pop() {
            let Some(file) = word.strip_prefix('@') else {
                words.push(word);
                continue;
            };
            response_files += 1;
            if response_files > MOST_RESPONSE_FILES {
                let text = format!("a command reads over {MOST_RESPONSE_FILES} response files");
                return Err(placed(refusal(text, "")).into());
            }
            let text = read_text(&self.directory.join(file), MOST_MIB)?;
            pending.extend(command::split(&text).map_err(&placed)?.into_iter().rev());
        }
        Ok(words)
    }
}
