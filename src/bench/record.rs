//! The result of a job, as it is stored. Every later release must read what these types have written.

use games::Bounds;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::cli::fingerprint::Fingerprint;

pub(super) const FORMAT: u32 = 1;

/// What makes two jobs the same.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key {
    pub(super) arguments: Vec<String>,
    /// The fingerprint of the files.
    pub(super) inputs: String,
}

impl Key {
    /// For a shell.
    pub(super) fn command(&self) -> String {
        let words = std::iter::once("qprover").chain(self.arguments.iter().map(String::as_str));
        shlex::Quoter::new().allow_nul(true).join(words).expect("every byte is allowed")
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// Comes first, so that a line that was cut short can be told from other text.
    pub(super) format: u32,
    pub(super) program: String,
    pub(super) constants: String,
    pub(super) property: String,
    pub(super) configuration: String,
    pub(super) outcome: Outcome,
    /// By the clock, for the whole process.
    pub(super) seconds: f64,
    pub(super) cpu_seconds: f64,
    /// The peak of resident memory.
    pub(super) mib: u64,
    pub(super) results: Vec<Answer>,
    /// Why the job failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    /// Of qprover.
    pub(super) version: String,
    /// The fingerprint of qprover. The first release wrote none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) build: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) read: Option<Fingerprint>,
    pub(super) job: Key,
}

impl Record {
    pub(super) fn has_failed(&self) -> bool {
        self.outcome == Outcome::Failed
    }

    /// Whether the same qprover made both, of the same files.
    pub(super) fn has_provenance_of(&self, other: &Self) -> bool {
        self.build == other.build && self.read == other.read
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    /// Every property converged or was decided.
    Solved,
    /// Some bounds stayed apart, within the limits.
    Unknown,
    Timeout,
    Memout,
    /// The input was refused, or the process crashed.
    Failed,
}

impl Outcome {
    pub(super) const ALL: [Self; 5] =
        [Self::Solved, Self::Unknown, Self::Timeout, Self::Memout, Self::Failed];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unknown => "unknown",
            Self::Timeout => "timeout",
            Self::Memout => "memout",
            Self::Failed => "failed",
        }
    }
}

/// A part of one of the `results` of `--json`. The bounds keep their digits, which are rounded outwards.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) property: String,
    pub(super) status: String,
    lower: Box<RawValue>,
    upper: Box<RawValue>,
    pub(super) exact: Option<String>,
    pub(super) stats: Stats,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stats {
    pub(super) states: u128,
    pub(super) refinements: u64,
    pub(super) predicates: u64,
}

impl Answer {
    pub(super) fn digits(&self) -> [&str; 2] {
        [&self.lower, &self.upper].map(|bound| bound.get().trim_matches('"'))
    }

    pub(super) fn bounds(&self) -> Bounds {
        let [lower, upper] = self.digits().map(str::parse);
        Bounds { lower: lower.unwrap_or(f64::NEG_INFINITY), upper: upper.unwrap_or(f64::INFINITY) }
    }

    /// Whether a threshold holds, if that is decided.
    pub(super) fn verdict(&self) -> Option<&str> {
        Some(self.status.as_str()).filter(|status| ["holds", "violated"].contains(status))
    }
}
