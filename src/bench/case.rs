//! Cases, which say what to ask, and configurations, which say how to answer it.

use std::collections::HashMap;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use clap::Parser;
use fnv::FnvHasher;
use indexmap::IndexMap;

use crate::cli::flags::Flags;
use crate::request::{Constants, FileKind, Request, Sweep};
use diagnostics::Diagnostic;

pub(super) const MOST_JOBS: usize = 100_000;
pub(super) const MOST_INPUT_MIB: u64 = 64;

/// A command line needs a file, so this stands in where flags are checked alone.
const ANY_FILE: &str = "program.c";

/// A program or a model, one setting of its constants, and what is asked of it.
pub(super) struct Case {
    pub(super) program: String,
    pub(super) constants: String,
    pub(super) property: String,
    pub(super) arguments: Vec<String>,
    /// Of the contents of the files that the arguments name.
    pub(super) fingerprint: String,
}

impl Case {
    pub(super) fn title(&self) -> String {
        let with = if self.constants.is_empty() { "" } else { " with " };
        format!("`{}` of {}{with}{}", self.property, self.program, self.constants)
    }

    /// The arguments that decide which files are read.
    pub(super) fn without_property(&self) -> Vec<&String> {
        let property = self.arguments.iter().position(|it| it == "--prop").map_or(0..0, |at| at..at + 2);
        self.arguments.iter().enumerate().filter(|it| !property.contains(&it.0)).map(|it| it.1).collect()
    }
}

/// The cases of one program and one property, which differ in their constants.
pub(super) struct Family<'a> {
    pub(super) program: &'a str,
    pub(super) property: &'a str,
    /// All but the constants.
    pub(super) arguments: Vec<String>,
    pub(super) constants: &'a [Constants],
}

/// The cases found so far, each once.
pub(super) struct Cases<'a> {
    folder: &'a Path,
    cases: IndexMap<Vec<String>, Case>,
    digests: HashMap<PathBuf, u64>,
}

impl<'a> Cases<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, cases: IndexMap::new(), digests: HashMap::new() }
    }

    /// A path of the plan, as seen from the working folder.
    pub(super) fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        let whole = self.folder.join(path);
        if whole.as_os_str().is_empty() { ".".into() } else { whole }
    }

    pub(super) fn add(&mut self, family: Family) -> Result<(), Diagnostic> {
        let request = parse(&family.arguments)?;
        let mut hasher = FnvHasher::default();
        for input in request.inputs() {
            hasher.write(&self.digest(self.locate(input))?.to_le_bytes());
        }
        for setting in Sweep::new(family.constants, request.program.defined_names())?.iter() {
            let (constants, mut arguments) = (setting.to_string(), family.arguments.clone());
            if !constants.is_empty() {
                arguments.extend(["--const".to_owned(), constants.clone()]);
            }
            self.cases.entry(arguments.clone()).or_insert(Case {
                program: family.program.to_owned(),
                constants,
                property: family.property.to_owned(),
                arguments,
                fingerprint: format!("{:016x}", hasher.finish()),
            });
        }
        if self.cases.len() > MOST_JOBS { Err(too_many()) } else { Ok(()) }
    }

    fn digest(&mut self, file: PathBuf) -> Result<u64, Diagnostic> {
        if let Some(&digest) = self.digests.get(&file) {
            return Ok(digest);
        }
        let mut hasher = FnvHasher::default();
        hasher.write(&frontend::read_text(&file, MOST_INPUT_MIB)?);
        Ok(*self.digests.entry(file).or_insert(hasher.finish()))
    }

    /// The cases, and the files that they name.
    pub(super) fn finish(self) -> (Vec<Case>, Vec<PathBuf>) {
        (self.cases.into_values().collect(), self.digests.into_keys().collect())
    }
}

/// Flags that leave the question as it is, so that the answers under any two can be compared.
#[derive(Clone)]
pub(super) struct Configuration {
    pub(super) name: String,
    pub(super) flags: Vec<String>,
}

impl Configuration {
    pub(super) fn new(name: String, flags: Vec<String>) -> Result<Self, Diagnostic> {
        let request = parse(&[&[ANY_FILE.to_owned()], &flags[..]].concat())?;
        let counts =
            [request.files.len() - 1, request.properties.len(), request.names.len(), request.constants.len()];
        if counts != [0; 4] || request.program.first_given().is_some() {
            return Err(Diagnostic::plain("a configuration must not change the program or the property")
                .hint("give such flags to a [[program]]"));
        }
        Ok(Self { name, flags })
    }
}

/// Reads arguments as the job would, and refuses those that a bench cannot use.
pub(super) fn parse(arguments: &[String]) -> Result<Request, Diagnostic> {
    // With `--json` there, a flag that prints something else is in conflict.
    let words = ["qprover", "--json"].into_iter().chain(arguments.iter().map(String::as_str));
    let flags = Flags::try_parse_from(words).map_err(|error| {
        let text = error.to_string();
        match text.strip_prefix("error: ") {
            Some(text) => Diagnostic::plain(text.split("\n\n").next().unwrap_or(text).trim_end()),
            None => Diagnostic::plain("a job must check a property, and not print help"),
        }
    })?;
    let request = flags.request();
    if let Some((flag, _)) = flags.outputs().first() {
        Err(Diagnostic::plain(format!("with {flag}, the jobs would overwrite each other's files")))
    } else if request.timeout.is_some() || request.cpu_limit.is_some() || request.memory_limit.is_some() {
        Err(Diagnostic::plain("all jobs have the same limits")
            .hint("set `timeout` and `memory-limit` at the top of the plan"))
    } else {
        Ok(request)
    }
}

/// A path as an argument that cannot be taken for a flag.
pub(super) fn argument(path: &Path) -> Result<String, Diagnostic> {
    let text = path.to_str().ok_or_else(|| Diagnostic::plain(format!("the name {path:?} is not UTF-8")))?;
    Ok(if text.starts_with('-') { format!("./{text}") } else { text.to_owned() })
}

pub(super) fn is_model(path: &Path) -> bool {
    matches!(FileKind::of(path), Some(FileKind::Model(notation)) if !notation.is_listing())
}

pub(super) fn is_properties(path: &Path) -> bool {
    FileKind::of(path) == Some(FileKind::Properties)
}

pub(super) fn too_many() -> Diagnostic {
    Diagnostic::plain(format!("a plan has at most {MOST_JOBS} jobs")).hint("split it into several plans")
}
