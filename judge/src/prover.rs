//! Calling qprover, and holding its JSON against known values.

use std::fmt::{self, Write};
use std::fs;
use std::io::{self, Error};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use dashu::rational::RBig;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use tempfile::TempDir;

use crate::native;
use crate::report::{DEFAULT, Finding, Report, Verdict};
use crate::value::Value;

/// The binary under test, and a folder for its inputs.
pub struct Prover {
    binary: PathBuf,
    pub(crate) seconds: f64,
    folder: TempDir,
}

/// A property with its true answer.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) property: String,
    pub(crate) value: Value,
    /// Whether it holds, if it is a threshold.
    pub(crate) holds: Option<bool>,
}

/// One call of qprover, judged.
pub(crate) struct Run {
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
    /// The position of the claim that earned the verdict, if one alone did.
    pub(crate) culprit: Option<usize>,
    /// The bounds after every round of every property.
    pub(crate) bounds: Vec<[Value; 2]>,
    /// The states, nodes, predicates and SAT calls of those rounds.
    pub(crate) sizes: Vec<[u64; 4]>,
    /// Whether the output lists assumptions, such as that the adversary plays a function with no body.
    assumes: bool,
}

#[derive(Deserialize)]
pub(crate) struct Document {
    pub(crate) results: Vec<Answer>,
    assumptions: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
pub(crate) struct Answer {
    pub(crate) status: String,
    lower: Box<RawValue>,
    upper: Box<RawValue>,
    pub(crate) exact: Option<String>,
    rounds: Vec<Round>,
}

#[derive(Deserialize)]
struct Round {
    lower: Box<RawValue>,
    upper: Box<RawValue>,
    states: u64,
    nodes: u64,
    predicates: u64,
    sat_calls: u64,
}

impl Prover {
    /// Each call of `binary` gets `seconds` as its `--timeout`.
    pub fn new(binary: &Path, seconds: f64) -> io::Result<Self> {
        Ok(Self { binary: binary.into(), seconds, folder: tempfile::tempdir()? })
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        let path = self.folder().join(name);
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Each flag of `--list-heuristics`, with its values.
    pub(crate) fn heuristics(&self) -> io::Result<Vec<(String, Vec<String>)>> {
        let listing = native::output(Command::new(&self.binary).arg("--list-heuristics"))?;
        let mut flags: Vec<(String, Vec<String>)> = Vec::new();
        for word in listing.lines().filter_map(|line| line.split_whitespace().next()) {
            if word.starts_with("--") {
                flags.push((word.into(), Vec::new()));
            } else if let Some((_, values)) = flags.last_mut() {
                // A word in capitals is a placeholder.
                values.extend(word.starts_with(char::is_lowercase).then(|| word.into()));
            }
        }
        Ok(flags)
    }

    pub(crate) fn run(
        &self,
        text: &str,
        flags: &[String],
        claims: &[Claim],
        seconds: f64,
    ) -> io::Result<Run> {
        self.run_file(&self.write("case.c", text)?, flags, claims, seconds)
    }

    pub(crate) fn run_file(
        &self,
        file: &Path,
        flags: &[String],
        claims: &[Claim],
        seconds: f64,
    ) -> io::Result<Run> {
        let properties: Vec<_> = claims.iter().map(|claim| claim.property.as_str()).collect();
        Ok(match self.ask(file, flags, &properties, seconds)? {
            Ok(document) => judge(&document, claims),
            Err((verdict, reason)) => Run::whole(verdict, reason),
        })
    }

    /// An answer for each property, or else why there is none.
    pub(crate) fn ask(
        &self,
        file: &Path,
        flags: &[String],
        properties: &[&str],
        seconds: f64,
    ) -> io::Result<Result<Document, (Verdict, String)>> {
        let mut command = Command::new(&self.binary);
        command.arg(file).args(flags);
        command.args(["--json", "--timeout", &seconds.to_string()]).env("NO_COLOR", "1");
        command.args(properties.iter().flat_map(|property| ["--prop", property]));
        let failed = |error| Error::other(format!("cannot run {}: {error}", self.binary.display()));
        Ok(read(&command.output().map_err(failed)?, properties.len()))
    }

    /// Judges a program without choices, which ends with `condition` true.
    pub(crate) fn prove(
        &self,
        name: String,
        text: &str,
        flags: &[String],
        condition: &str,
        report: &mut Report,
    ) -> io::Result<()> {
        let sure = |direction| {
            [Claim { property: format!("P{direction} {condition}"), value: Value::ONE, holds: None }]
        };
        let claims = sure("min");
        let Run { mut verdict, mut reason, assumes, .. } = self.run(text, flags, &claims, self.seconds)?;
        // The native run is then one of the adversary's options, so only the greatest probability is known.
        if verdict == Verdict::Wrong
            && assumes
            && self.run(text, flags, &sure("max"), self.seconds)?.verdict != Verdict::Wrong
        {
            (verdict, reason) =
                (Verdict::Unconverged, "it depends on the assumptions that qprover lists".into());
        }
        report.count(DEFAULT, verdict);
        if verdict != Verdict::Converged {
            report.findings.push(Finding { name, verdict, reason, case: case(text, flags, &claims) });
        }
        Ok(())
    }
}

/// The program under the comments that make it a file of `tests/cases/`, which picks the engine itself.
pub(crate) fn case(text: &str, flags: &[String], claims: &[Claim]) -> String {
    let (engines, flags): (Vec<_>, Vec<_>) = flags.iter().partition(|flag| flag.starts_with("--engine="));
    let flags: String = flags.into_iter().map(|flag| format!(" {flag}")).collect();
    let engine = engines.first().map_or("game", |flag| &flag["--engine=".len()..]);
    let mut head = String::new();
    for Claim { property, value, holds } in claims {
        let expected = holds.map_or(format!("VALUE: {value}"), |holds| format!("VERDICT: {}", status(holds)));
        let _ = writeln!(head, "// RUN: --prop '{property}'{flags}\n// ENGINE: {engine}\n// {expected}");
    }
    format!("{head}// WHY: every path of the compiled program was run.\n{text}")
}

fn status(holds: bool) -> &'static str {
    if holds { "holds" } else { "violated" }
}

fn read(output: &Output, properties: usize) -> Result<Document, (Verdict, String)> {
    let messages = String::from_utf8_lossy(&output.stderr);
    let crashed = ["panicked", "internal error"].iter().any(|sign| messages.contains(sign));
    match (output.status.code(), serde_json::from_slice::<Document>(&output.stdout)) {
        (Some(2), _) if !crashed && !messages.is_empty() => {
            Err((Verdict::Refused, messages.lines().next().unwrap_or_default().into()))
        }
        (Some(0 | 1 | 3), Ok(document)) if !crashed && document.results.len() == properties => Ok(document),
        _ => Err((Verdict::Wrong, format!("{}: {messages}", output.status))),
    }
}

impl Run {
    /// With a verdict that no single claim earned.
    fn whole(verdict: Verdict, reason: String) -> Self {
        Self { verdict, reason, culprit: None, bounds: Vec::new(), sizes: Vec::new(), assumes: false }
    }
}

fn judge(document: &Document, claims: &[Claim]) -> Run {
    let mut run = Run::whole(Verdict::Converged, String::new());
    run.assumes = !document.assumptions.is_empty();
    for (position, (answer, claim)) in document.results.iter().zip(claims).enumerate() {
        let Some(bounds) = answer.bounds() else {
            return Run::whole(Verdict::Wrong, format!("a bound of {} is no number", claim.property));
        };
        let (verdict, fault) = answer.judge(&bounds, claim);
        if verdict > run.verdict {
            run.reason = format!("{} is {}; {fault}: {answer}", claim.property, claim.value);
            (run.verdict, run.culprit) = (verdict, Some(position));
        }
        run.bounds.extend(bounds);
        run.sizes.extend(answer.rounds.iter().map(|it| [it.states, it.nodes, it.predicates, it.sat_calls]));
    }
    run
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}, {}]", self.status, self.lower, self.upper)
    }
}

impl Answer {
    /// Those of each round, and then the final ones.
    pub(crate) fn bounds(&self) -> Option<Vec<[Value; 2]>> {
        let rounds = self.rounds.iter().map(|round| (&round.lower, &round.upper));
        let all = rounds.chain([(&self.lower, &self.upper)]);
        all.map(|(lower, upper)| Some([Value::read(lower.get())?, Value::read(upper.get())?])).collect()
    }

    fn judge(&self, bounds: &[[Value; 2]], claim: &Claim) -> (Verdict, &'static str) {
        if bounds.iter().any(|[lower, upper]| !(lower..=upper).contains(&&claim.value)) {
            (Verdict::Wrong, "the bounds of some round miss it")
        } else if self.exact.as_ref().is_some_and(|exact| Value::read(exact).as_ref() != Some(&claim.value)) {
            (Verdict::Wrong, "the fraction differs")
        } else if self.status == "unknown" {
            (Verdict::Unconverged, "a gap remains")
        } else if self.status != claim.holds.map_or("converged", status) {
            (Verdict::Wrong, "the status is wrong")
        } else if claim.holds.is_none() && !bounds.last().is_some_and(is_narrow) {
            (Verdict::Wrong, "the bounds are too wide for the status")
        } else {
            (Verdict::Converged, "")
        }
    }
}

/// Whether the bounds are within the default precision, with a little to spare for their decimals.
fn is_narrow(bounds: &[Value; 2]) -> bool {
    match bounds {
        [Value::Finite(lower), Value::Finite(upper)] => (upper - lower) * RBig::from(999_999) <= *upper,
        [lower, upper] => lower == upper,
    }
}
