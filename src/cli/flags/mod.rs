//! The command line.

mod bench;
mod ci;
mod exchange;
mod experiment;
mod refinement;
mod refused;
mod setup;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use abstraction::Settings;
use clap::{ArgAction, Parser, Subcommand, ValueEnum};
use diagnostics::Diagnostic;
use frontend::{Entry, Target};
use log::LevelFilter;

use crate::request::{
    Constants, Detail, Engine, MOST_RUNS, ProgramOptions, Request, Simulation, Stage, Wanted,
};
pub(crate) use bench::{Bench, Share};
use ci::Ci;
use exchange::Exchange;
use experiment::Experiment;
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
  qprover init server.c client.c
  qprover system.toml --prop 'Pmax client::exit_status != 0' --explain --pcap run.pcapng
  qprover bench plan.toml --jobs 4

Exit status:
  0  every query converged and every threshold holds
  1  a threshold is violated
  2  bad input or usage
  3  no threshold is violated, but some bounds did not converge or decide";

/// Proves bounds on the probabilities and expected costs of a C program, or of a model in the PRISM language or JANI.
#[derive(Clone, Debug, Parser)]
#[command(version, after_help = AFTER_HELP, arg_required_else_help = true, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(disable_help_subcommand = true)]
pub(crate) struct Flags {
    /// C files (.c, .i), one system (.toml) or one model (.prism, .pm, .nm, .sm, .ma, .jani, .pi, .spa, .tra, .drn), and properties files (.props, .pctl, .csl)
    #[arg(value_name = "FILE", required_unless_present_any = ["print_header", "list_heuristics"])]
    files: Vec<PathBuf>,

    /// A property to check, such as 'Pmax fail'; may be repeated
    #[arg(long = "prop", value_name = "PROPERTY")]
    properties: Vec<String>,

    /// Check just the property with this name; may be repeated
    #[arg(long = "property", value_name = "NAME")]
    names: Vec<String>,

    /// Search DIR for headers
    #[arg(short = 'I', value_name = "DIR", help_heading = "Program")]
    include_dirs: Vec<PathBuf>,

    /// Include FILE at the top of every C file, as `cc -include` does
    #[arg(long = "include", value_name = "FILE", help_heading = "Program")]
    includes: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "Program")]
    defines: Vec<String>,

    /// Set macros, or the constants of a model, as in A=1,B=0.5; A=1:5 and A=0:0.1:1 sweep
    #[arg(long = "const", value_name = "NAME=VALUE,...", help_heading = "Program")]
    constants: Vec<Constants>,

    /// Start in FUNCTION instead of main
    #[arg(long, value_name = "FUNCTION", help_heading = "Program")]
    entry: Option<String>,

    /// Add WORD to the program's argv; may be repeated
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true, help_heading = "Program")]
    arguments: Vec<OsString>,

    /// Give the program WORD as argv[0], instead of a.out
    #[arg(long, value_name = "WORD", allow_hyphen_values = true, help_heading = "Program")]
    argv0: Option<OsString>,

    /// Put a variable in the program's environment, which is otherwise empty; may be repeated
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = assignment, help_heading = "Program")]
    environment: Vec<String>,

    /// Take the types and the macros of this target, such as arm-none-eabi, and not of x86-64 Linux
    #[arg(long, value_name = "TRIPLE", value_parser = target, help_heading = "Program")]
    target: Option<Target>,

    /// Let signed overflow wrap, as `cc -fwrapv` does
    #[arg(long, help_heading = "Program")]
    wrapv: bool,

    /// Take undefined behaviour as ruled out, and list that as an assumption
    #[arg(long, help_heading = "Program")]
    assume_no_ub: bool,

    /// How to compute the bounds
    #[arg(long, value_enum, default_value_t, help_heading = "Method")]
    engine: EngineName,

    /// Confirm each bound and each SAT model by a second method
    #[arg(long, help_heading = "Method")]
    pub(crate) self_check: bool,

    /// Stop when upper - lower <= X * upper
    #[arg(long, value_name = "X", default_value = "1e-6", value_parser = non_negative)]
    #[arg(allow_negative_numbers = true, help_heading = "Precision")]
    epsilon: f64,

    /// Stop when upper - lower <= X instead
    #[arg(long, help_heading = "Precision")]
    absolute: bool,

    /// Also give the value as a fraction
    #[arg(long, help_heading = "Precision")]
    exact: bool,

    /// Stop after this long in all, which the properties share, and print the bounds reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    timeout: Option<Duration>,

    /// Stop before this much CPU time is used, and print the bounds reached
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    cpu_limit: Option<Duration>,

    /// Stop at this much memory, and print the bounds reached
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    memory_limit: Option<u64>,

    /// Refine at most N times for each property
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_refinements: Option<usize>,

    /// Leave recursion deeper than N unmodelled, but for single runs that reach the target
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_depth, help_heading = "Limits")]
    max_depth: usize,

    /// Print one JSON document
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,

    /// Show the N likeliest runs under the worst adversary, step by step
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "3")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MOST_RUNS)), help_heading = "Output")]
    explain: Option<u8>,

    /// Write the results, the runs and the marked source as one web page
    #[arg(long, value_name = "FILE.html", conflicts_with = "dump", help_heading = "Output")]
    pub(crate) report: Option<PathBuf>,

    /// Save the likeliest run as a C file, with which the compiled program replays it
    #[arg(long, value_name = "FILE.c", help_heading = "Output")]
    pub(crate) witness: Option<PathBuf>,

    /// Save the packets of a system's likeliest run, for Wireshark
    #[arg(long, value_name = "FILE.pcapng", help_heading = "Output")]
    pub(crate) pcap: Option<PathBuf>,

    /// Print a stage of the method, and send the results to stderr
    #[arg(long, value_enum, value_name = "STAGE", conflicts_with = "json", help_heading = "Output")]
    dump: Option<StageName>,

    /// How to print that stage
    #[arg(
        long,
        value_enum,
        default_value_t,
        value_name = "FORMAT",
        requires = "dump",
        help_heading = "Output"
    )]
    dump_format: DumpFormat,

    /// Print a header, with which a program also compiles and runs natively
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "qprover.h")]
    #[arg(value_parser = frontend::HEADERS.map(|(name, _)| name), exclusive = true, help_heading = "Output")]
    pub(crate) print_header: Option<String>,

    /// Log each phase and each round to stderr; repeat for more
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
    /// Write system.toml and system.props to start from, with a node for each file that has a `main`
    Init {
        /// The C files of all the programs
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum EngineName {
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
enum StageName {
    /// The control-flow graph, sliced to the property if there is one
    Cfg,
    /// The last round's Boolean probabilistic program
    BooleanProgram,
    /// The last round's game
    Game,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum DumpFormat {
    #[default]
    Text,
    Dot,
}

impl Flags {
    pub(crate) fn request(&self) -> Request {
        let request = Request {
            files: self.files.clone(),
            properties: self.properties.clone(),
            takes_own_properties: true,
            names: self.names.clone(),
            constants: self.constants.clone(),
            program: self.program(),
            engine: match self.engine {
                EngineName::Auto => Engine::Auto,
                EngineName::Game => Engine::Game,
                EngineName::Explicit => Engine::Explicit,
                EngineName::Symbolic => Engine::Symbolic,
            },
            refinement: self.refinement.settings(self.max_depth),
            predicates: self.refinement.predicates.clone(),
            max_refinements: self.max_refinements,
            simulation: self.exchange.simulate.map(|runs| Simulation { runs, seed: self.exchange.seed }),
            epsilon: self.epsilon,
            absolute: self.absolute,
            exact: self.exact,
            timeout: self.timeout,
            cpu_limit: self.cpu_limit,
            memory_limit: self.memory_limit,
            jobs: self.experiment.jobs,
            threads: self.experiment.threads,
            wanted: self.wanted(),
            owns_process: true,
        };
        Request { takes_own_properties: !request.replaces_own_properties(), ..request }
    }

    fn program(&self) -> ProgramOptions {
        ProgramOptions {
            include_dirs: self.include_dirs.clone(),
            includes: self.includes.clone(),
            defines: self.defines.clone(),
            compile_commands: self.ci.compile_commands.clone(),
            entry: Entry {
                function: self.entry.clone(),
                name: self.argv0.clone(),
                arguments: self.arguments.clone(),
                environment: self.environment.clone(),
            },
            target: self.target.clone(),
            wrapv: self.wrapv,
            assume_no_ub: self.assume_no_ub,
        }
    }

    fn wanted(&self) -> Wanted {
        Wanted {
            runs: self.explain.map(usize::from),
            witness: self.witness.is_some(),
            capture: self.pcap.is_some(),
            detail: match (&self.report, self.json) {
                (Some(_), _) => Detail::Everything,
                (None, true) => Detail::FewRuns,
                (None, false) => Detail::OneRun,
            },
            dump: self.dump.map(|stage| match stage {
                StageName::Cfg => Stage::Cfg,
                StageName::BooleanProgram => Stage::BooleanProgram,
                StageName::Game => Stage::Game,
            }),
            dumps_dot: matches!(self.dump_format, DumpFormat::Dot),
            exports: self.exchange.exports(),
        }
    }

    /// The files to write, each with its flag.
    pub(crate) fn outputs(&self) -> Vec<(&'static str, PathBuf)> {
        let reports = [
            ("--junit", &self.ci.junit),
            ("--sarif", &self.ci.sarif),
            ("--report", &self.report),
            ("--witness", &self.witness),
            ("--pcap", &self.pcap),
            ("--csv", &self.experiment.csv),
            ("--plot", &self.experiment.plot),
        ];
        let reports = reports.into_iter().filter_map(|(flag, path)| Some((flag, path.clone()?)));
        reports.chain(self.exchange.exports().into_iter().map(|it| (it.format.flag(), it.path))).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_have_the_defaults_of_a_request() {
        let wanted = Wanted { detail: Detail::OneRun, ..Wanted::default() };
        let expected =
            Request { files: vec!["a.c".into()], wanted, owns_process: true, ..Request::default() };
        assert_eq!(format!("{:?}", Flags::parse_from(["qprover", "a.c"]).request()), format!("{expected:?}"));
    }
}
