//! What to check, and how, as plain data. The command fills it in from its flags, and the library from its builders.

mod constants;
mod files;
mod system;
mod wanted;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use abstraction::{Settings, Tracking};
use frontend::{Entry, Target};
use games::Precision;

pub(crate) use constants::{Constants, Setting, Sweep};
pub(crate) use files::{
    FileKind, Notation, companions, read_document, read_text, recording_reads, reward_suffixes,
};
pub(crate) use system::SystemFile;
pub(crate) use wanted::{Detail, Export, Format, Stage, Wanted};

/// The most runs that explain one result.
pub(crate) const MOST_RUNS: u8 = 100;

/// One call of qprover. [`Request::default`] has the defaults of both the command and the library.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The program or the model, and any properties files.
    pub(crate) files: Vec<PathBuf>,
    /// The texts of further properties.
    pub(crate) properties: Vec<String>,
    /// Whether to check the properties that a model's own file holds.
    pub(crate) takes_own_properties: bool,
    /// If there are any, just the properties with these names are checked.
    pub(crate) names: Vec<String>,
    pub(crate) constants: Vec<Constants>,
    pub(crate) program: ProgramOptions,
    pub(crate) engine: Engine,
    /// How the engines for C work. The engine `game` for models takes the splitter from here too.
    pub(crate) refinement: Settings,
    /// The texts of the predicates to start with.
    pub(crate) predicates: Vec<String>,
    pub(crate) max_refinements: Option<usize>,
    /// If this is given, values are estimated from random runs, and nothing is proved.
    pub(crate) simulation: Option<Simulation>,
    pub(crate) epsilon: f64,
    /// Whether `epsilon` bounds the gap itself, and not its ratio to the upper bound.
    pub(crate) absolute: bool,
    pub(crate) exact: bool,
    pub(crate) timeout: Option<Duration>,
    pub(crate) cpu_limit: Option<Duration>,
    /// In MiB.
    pub(crate) memory_limit: Option<u64>,
    /// How many settings or properties to work on at once.
    pub(crate) jobs: NonZeroUsize,
    /// For each setting of a model. By default, the cores are shared among the jobs.
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) wanted: Wanted,
    /// Whether the process does nothing else, and ends soon after the check. All its memory and CPU time then count
    /// towards the limits, and a worker that does not stop in time is left behind.
    pub(crate) owns_process: bool,
}

/// How a C program is compiled and started.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProgramOptions {
    pub(crate) include_dirs: Vec<PathBuf>,
    /// As for `cc -include`.
    pub(crate) includes: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub(crate) defines: Vec<String>,
    pub(crate) compile_commands: Option<PathBuf>,
    pub(crate) entry: Entry,
    pub(crate) target: Option<Target>,
    pub(crate) wrapv: bool,
    pub(crate) assume_no_ub: bool,
}

/// How the bounds are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the input. An outcome names the engine that was picked.
    Auto,
    /// Abstraction refinement.
    Game,
    /// The concrete states, one by one.
    Explicit,
    /// Decision diagrams, for a model.
    Symbolic,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simulation {
    pub(crate) runs: u64,
    pub(crate) seed: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            properties: Vec::new(),
            takes_own_properties: true,
            names: Vec::new(),
            constants: Vec::new(),
            program: ProgramOptions::default(),
            engine: Engine::Auto,
            refinement: Settings::default(),
            predicates: Vec::new(),
            max_refinements: None,
            simulation: None,
            epsilon: 1e-6,
            absolute: false,
            exact: false,
            timeout: None,
            cpu_limit: None,
            memory_limit: None,
            jobs: NonZeroUsize::MIN,
            threads: None,
            wanted: Wanted::default(),
            owns_process: false,
        }
    }
}

impl Request {
    pub(crate) fn precision(&self) -> Precision {
        if self.absolute { Precision::Absolute(self.epsilon) } else { Precision::Relative(self.epsilon) }
    }

    /// The files that are not properties files. Reports name what is checked by the first.
    pub(crate) fn subject_files(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| FileKind::of(file) != Some(FileKind::Properties))
    }

    /// All the files that it names for reading.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .chain(&self.program.includes)
            .chain(&self.program.compile_commands)
            .cloned()
            .collect()
    }

    /// Whether it brings properties of its own to a JANI file, and names none. The file's are then left out, since
    /// they cannot be left off the command line as a properties file can.
    pub(crate) fn replaces_own_properties(&self) -> bool {
        let kinds: Vec<_> = self.files.iter().filter_map(|file| FileKind::of(file)).collect();
        kinds.contains(&FileKind::Model(Notation::Jani))
            && self.names.is_empty()
            && (!self.properties.is_empty() || kinds.contains(&FileKind::Properties))
    }

    pub(crate) fn is_for_model(&self) -> bool {
        matches!(self.subject_files().next().and_then(FileKind::of), Some(FileKind::Model(_)))
    }

    /// The engine that starts. Under [`Engine::Auto`], another may take over.
    pub(crate) fn first_engine(&self) -> Engine {
        match self.engine {
            Engine::Auto if self.is_for_model() => Engine::Explicit,
            Engine::Auto => Engine::Game,
            named => named,
        }
    }

    pub(crate) fn refines(&self) -> bool {
        self.first_engine() == Engine::Game && self.simulation.is_none()
    }

    /// How many jobs run at once. More than there are cores would take more memory, and no less time.
    pub(crate) fn parallel_jobs(&self) -> usize {
        cores().min(self.jobs.get())
    }

    /// How many threads build and solve one model.
    pub(crate) fn threads_of_each_job(&self) -> usize {
        self.threads.map_or(cores() / self.parallel_jobs(), |threads| cores().min(threads.get()))
    }
}

impl ProgramOptions {
    /// The names of the macros in `defines`.
    pub(crate) fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.defines.iter().filter_map(|define| define.split(['=', '(']).next())
    }

    /// The flag of the first option that does not have its default.
    pub(crate) fn first_given(&self) -> Option<&'static str> {
        first_given([
            ("-I", !self.include_dirs.is_empty()),
            ("--include", !self.includes.is_empty()),
            ("-D", !self.defines.is_empty()),
            ("--entry", self.entry.function.is_some()),
            ("--arg", !self.entry.arguments.is_empty()),
            ("--argv0", self.entry.name.is_some()),
            ("--env", !self.entry.environment.is_empty()),
            ("--target", self.target.is_some()),
            ("--wrapv", self.wrapv),
            ("--assume-no-ub", self.assume_no_ub),
            ("--compile-commands", self.compile_commands.is_some()),
        ])
    }
}

/// The first of the flags that are paired with true.
pub(crate) fn first_given(flags: impl IntoIterator<Item = (&'static str, bool)>) -> Option<&'static str> {
    flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
}

/// Reads which variables keep their values: `auto`, `off`, or names with commas between.
pub(crate) fn tracking(text: &str) -> Result<Tracking, &'static str> {
    let names: Vec<String> = text.split(',').map(|name| name.trim().to_owned()).collect();
    match text {
        "auto" => Ok(Tracking::Auto),
        "off" => Ok(Tracking::Off),
        _ if names.iter().any(String::is_empty) => {
            Err("expected auto, off, or names such as `tries,main::i`")
        }
        _ => Ok(Tracking::Named(names)),
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}
