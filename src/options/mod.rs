//! The command line.

mod bench;
mod ci;
mod exchange;
mod experiment;
mod files;
mod refinement;
mod refused;
mod setup;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use abstraction::Settings;
use clap::{ArgAction, Parser, Subcommand, ValueEnum};
use frontend::{Diagnostic, Target};
use games::Precision;
use log::LevelFilter;

use crate::answer::Engine;
use crate::constants::Constants;
pub(crate) use bench::{Bench, Share};
use ci::Ci;
use exchange::Exchange;
pub(crate) use exchange::Format;
use experiment::Experiment;
pub(crate) use files::{FileKind, Notation, companions, reward_suffixes};
use refinement::Refinement;
pub(crate) use refinement::list_heuristics;
pub(crate) use refused::RefusedLine;
use setup::Setup;

const AFTER_HELP: &str = "\
Examples:
  qprover ping.c --prop 'Pmax fail'
  qprover sender.c --prop 'P<=0.01 [ F \"error\" ]' --json
  qprover sender.c --prop 'P<=0.01 fail' --explain --witness run.c --report sender.html
  qprover sender.c sender.props --const TRIES=1:5,LOSS=0.1
  qprover sender.c sender.props --timeout 600 --junit results.xml
  qprover bench plan.toml --jobs 4

Exit status:
  0  every query converged and every threshold holds
  1  a threshold is violated
  2  bad input or usage
  3  no threshold is violated, but some bounds did not converge or decide";

/// Proves bounds on the probabilities and expected costs of a C program, or of a model in the PRISM language.
#[derive(Clone, Debug, Parser)]
#[command(version, after_help = AFTER_HELP, arg_required_else_help = true, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(disable_help_subcommand = true)]
pub(crate) struct Options {
    /// C files (.c, .i) or one model (.prism, .pm, .nm, .sm, .pi, .spa, .tra, .drn), and properties files (.props, .pctl, .csl)
    #[arg(value_name = "FILE", required_unless_present_any = ["print_header", "list_heuristics"])]
    pub(crate) files: Vec<PathBuf>,

    /// A property to check, such as 'Pmax fail'; may be repeated
    #[arg(long = "prop", value_name = "PROPERTY")]
    pub(crate) properties: Vec<String>,

    /// Search DIR for headers
    #[arg(short = 'I', value_name = "DIR", help_heading = "Program")]
    pub(crate) include_dirs: Vec<PathBuf>,

    /// Include FILE at the top of every C file, as `cc -include` does
    #[arg(long = "include", value_name = "FILE", help_heading = "Program")]
    pub(crate) includes: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "Program")]
    pub(crate) defines: Vec<String>,

    /// Set macros, or the constants of a model, as in A=1,B=0.5; A=1:5 and A=0:0.1:1 sweep
    #[arg(long = "const", value_name = "NAME=VALUE,...", help_heading = "Program")]
    pub(crate) constants: Vec<Constants>,

    /// Start in FUNCTION instead of main
    #[arg(long, value_name = "FUNCTION", help_heading = "Program")]
    pub(crate) entry: Option<String>,

    /// Add WORD to the program's argv; may be repeated
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true, help_heading = "Program")]
    pub(crate) arguments: Vec<OsString>,

    /// Give the program WORD as argv[0], instead of a.out
    #[arg(long, value_name = "WORD", allow_hyphen_values = true, help_heading = "Program")]
    pub(crate) argv0: Option<OsString>,

    /// Put a variable in the program's environment, which is otherwise empty; may be repeated
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = assignment, help_heading = "Program")]
    pub(crate) environment: Vec<String>,

    /// Take the types and the macros of this target, such as arm-none-eabi, and not of x86-64 Linux
    #[arg(long, value_name = "TRIPLE", value_parser = target, help_heading = "Program")]
    pub(crate) target: Option<Target>,

    /// Let signed overflow wrap, as `cc -fwrapv` does
    #[arg(long, help_heading = "Program")]
    pub(crate) wrapv: bool,

    /// Take undefined behaviour as ruled out, and list that as an assumption
    #[arg(long, help_heading = "Program")]
    pub(crate) assume_no_ub: bool,

    /// How to compute the bounds
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    pub(crate) engine: EngineName,

    /// Confirm each bound and each SAT model by a second method
    #[arg(long, help_heading = "Method")]
    pub(crate) self_check: bool,

    /// Stop when upper - lower <= X * upper
    #[arg(long, value_name = "X", default_value = "1e-6", value_parser = non_negative)]
    #[arg(allow_negative_numbers = true, help_heading = "Precision")]
    pub(crate) epsilon: f64,

    /// Stop when upper - lower <= X instead
    #[arg(long, help_heading = "Precision")]
    absolute: bool,

    /// Also give the value as a fraction
    #[arg(long, help_heading = "Precision")]
    pub(crate) exact: bool,

    /// Stop after this long in all, and print the bounds reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    pub(crate) timeout: Option<Duration>,

    /// Stop before this much CPU time is used, and print the bounds reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    pub(crate) cpu_limit: Option<Duration>,

    /// Stop at this much memory, and print the bounds reached
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    pub(crate) memory_limit: Option<u64>,

    /// Refine at most N times for each property
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(crate) max_refinements: Option<usize>,

    /// Leave recursion deeper than N unmodelled
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_depth, help_heading = "Limits")]
    max_depth: usize,

    /// Print one JSON document
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,

    /// Show the N likeliest runs under the worst adversary, step by step
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "3")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100), help_heading = "Output")]
    pub(crate) explain: Option<u8>,

    /// Write the results, the runs and the marked source as one web page
    #[arg(long, value_name = "FILE.html", conflicts_with = "dump", help_heading = "Output")]
    pub(crate) report: Option<PathBuf>,

    /// Save the likeliest run as a C file, with which the compiled program replays it
    #[arg(long, value_name = "FILE.c", help_heading = "Output")]
    pub(crate) witness: Option<PathBuf>,

    /// Print a stage of the method, and send the results to stderr
    #[arg(long, value_enum, value_name = "STAGE", conflicts_with = "json", help_heading = "Output")]
    pub(crate) dump: Option<Stage>,

    /// How to print that stage
    #[arg(
        long,
        value_enum,
        default_value_t,
        value_name = "FORMAT",
        requires = "dump",
        help_heading = "Output"
    )]
    pub(crate) dump_format: DumpFormat,

    /// Print a header, with which a program also compiles and runs natively
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "qprover.h")]
    #[arg(value_parser = frontend::HEADERS.map(|(name, _)| name), exclusive = true, help_heading = "Output")]
    pub(crate) print_header: Option<String>,

    /// Log each round to stderr; repeat for more
    #[arg(short, long, action = ArgAction::Count, help_heading = "Output")]
    pub(crate) verbose: u8,

    #[command(flatten)]
    pub(crate) refinement: Refinement,

    #[command(flatten)]
    pub(crate) experiment: Experiment,

    #[command(flatten)]
    pub(crate) ci: Ci,

    #[command(flatten)]
    pub(crate) exchange: Exchange,

    #[command(flatten)]
    pub(crate) setup: Setup,

    #[command(subcommand)]
    pub(crate) mode: Option<Mode>,
}

#[derive(Clone, Debug, Subcommand)]
pub(crate) enum Mode {
    /// Run programs, properties and heuristics in every combination, and compare the heuristics
    Bench(Bench),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum EngineName {
    /// The best for the input: game for C; for a model explicit, or symbolic if the states are too many, or game if it has clocks
    #[default]
    Auto,
    /// Abstraction refinement
    Game,
    /// The concrete MDP
    Explicit,
    /// Decision diagrams, for a model
    Symbolic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Stage {
    /// The control-flow graph, sliced to the property if there is one
    Cfg,
    /// The last round's Boolean probabilistic program
    BooleanProgram,
    /// The last round's game
    Game,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum DumpFormat {
    #[default]
    Text,
    Dot,
}

impl Options {
    pub(crate) fn precision(&self) -> Precision {
        if self.absolute { Precision::Absolute(self.epsilon) } else { Precision::Relative(self.epsilon) }
    }

    pub(crate) fn settings(&self) -> Settings {
        let (tracking, heuristics) = (self.refinement.track_values.clone(), self.refinement.heuristics());
        let without = self.refinement.without.clone();
        Settings { max_depth: self.max_depth, tracking, heuristics, without, ..Settings::default() }
    }

    /// The first C file or the model, by which reports name what is checked.
    pub(crate) fn main_file(&self) -> Option<&Path> {
        self.subject_files().next()
    }

    /// The names of the files that are not properties files.
    pub(crate) fn program_files(&self) -> impl Iterator<Item = String> {
        self.subject_files().map(|file| file.display().to_string())
    }

    fn subject_files(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| FileKind::of(file) != Some(FileKind::Properties))
    }

    /// The flags that are given, and mean nothing for a model.
    pub(crate) fn flags_for_programs(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("-I", !self.include_dirs.is_empty()),
            ("--include", !self.includes.is_empty()),
            ("-D", !self.defines.is_empty()),
            ("--entry", self.entry.is_some()),
            ("--arg", !self.arguments.is_empty()),
            ("--argv0", self.argv0.is_some()),
            ("--env", !self.environment.is_empty()),
            ("--target", self.target.is_some()),
            ("--wrapv", self.wrapv),
            ("--assume-no-ub", self.assume_no_ub),
            ("--compile-commands", self.ci.compile_commands.is_some()),
            ("--predicate", !self.refinement.predicates.is_empty()),
            ("--explain", self.explain.is_some()),
            ("--witness", self.witness.is_some()),
            ("--dump", self.dump.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// The flags that are given, and mean nothing for a program.
    pub(crate) fn flags_for_models(&self) -> impl Iterator<Item = &'static str> {
        self.flags_for_commands().chain(self.exchange.tables().map(|(flag, _)| flag))
    }

    /// The flags that are given, and need a model that is made of commands.
    pub(crate) fn flags_for_commands(&self) -> impl Iterator<Item = &'static str> {
        let symbolic = (self.engine == EngineName::Symbolic).then_some("--engine symbolic");
        self.exchange.simulate.map(|_| "--simulate").into_iter().chain(symbolic)
    }

    /// The files to read that the command line names.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.files.iter().chain(&self.includes).chain(&self.ci.compile_commands).cloned().collect()
    }

    /// The files to write, each with its flag.
    pub(crate) fn outputs(&self) -> Vec<(&'static str, &Path)> {
        let flags = [
            ("--junit", &self.ci.junit),
            ("--sarif", &self.ci.sarif),
            ("--report", &self.report),
            ("--witness", &self.witness),
            ("--csv", &self.experiment.csv),
            ("--plot", &self.experiment.plot),
        ];
        let reports = flags.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)));
        reports.chain(self.exchange.outputs()).collect()
    }

    /// Whether every result is to be explained.
    pub(crate) fn explains(&self) -> bool {
        self.explain.is_some() || self.witness.is_some()
    }

    /// The macros that `-D` defines.
    pub(crate) fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.defines.iter().filter_map(|define| define.split(['=', '(']).next())
    }

    pub(crate) fn is_for_model(&self) -> bool {
        matches!(self.main_file().and_then(FileKind::of), Some(FileKind::Model(_)))
    }

    /// The engine that starts. With `auto`, another may take over.
    pub(crate) fn first_engine(&self) -> Engine {
        match (self.engine, self.is_for_model()) {
            _ if self.exchange.simulate.is_some() => Engine::Simulation,
            (EngineName::Explicit, _) | (EngineName::Auto, true) => Engine::Explicit,
            (EngineName::Symbolic, _) => Engine::Symbolic,
            (EngineName::Game | EngineName::Auto, _) => Engine::Game,
        }
    }

    /// Whether that is `game`.
    pub(crate) fn refines(&self) -> bool {
        self.first_engine() == Engine::Game
    }

    /// Whether the control-flow graph is all that is wanted.
    pub(crate) fn dumps_cfg(&self) -> bool {
        self.dump == Some(Stage::Cfg)
    }

    pub(crate) fn log_level(&self) -> LevelFilter {
        match self.verbose {
            0 => LevelFilter::Off,
            1 => LevelFilter::Info,
            2 => LevelFilter::Debug,
            _ => LevelFilter::Trace,
        }
    }
}

fn target(triple: &str) -> Result<Target, String> {
    triple
        .parse()
        .map_err(|error: Diagnostic| format!("{error}; {}", error.hint.as_deref().unwrap_or_default()))
}

fn assignment(text: &str) -> Result<String, &'static str> {
    text.find('=').filter(|&at| at > 0).map(|_| text.to_owned()).ok_or("expected NAME=VALUE")
}

fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|x: &f64| x.is_finite() && *x >= 0.0)
        .ok_or("expected a number that is at least 0")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    non_negative(text).map(|x| Duration::try_from_secs_f64(x).unwrap_or(Duration::MAX))
}
