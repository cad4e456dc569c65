//! What the judge makes of a run, and of many.

use std::collections::BTreeMap;
use std::fmt;

/// How one call of qprover went, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every answer converged or was decided, and is right.
    Converged,
    /// Every interval contains its value, but some are wide.
    Unconverged,
    /// The input was refused, with a cause.
    Refused,
    /// A wrong interval or verdict, a crash, or bounds that differ between two runs.
    Wrong,
}

/// A run that did not converge to the right answers.
#[derive(Debug)]
pub struct Finding {
    /// Names the program, and serves as a file name.
    pub name: String,
    /// How the run went.
    pub verdict: Verdict,
    /// What qprover said, and what is true.
    pub reason: String,
    /// The program, in the form of a file of `tests/cases/`.
    pub case: String,
}

/// The outcome of a series of programs.
#[derive(Debug, Default)]
pub struct Report {
    /// For each way to call qprover, the number of runs with each verdict.
    pub(crate) runs: BTreeMap<&'static str, [usize; 4]>,
    /// The programs that were replaced, because running them natively took too long.
    pub(crate) replaced: usize,
    /// The runs that deserve a look.
    pub findings: Vec<Finding>,
}

/// The mode in which qprover gets no flags but a time limit.
pub(crate) const DEFAULT: &str = "default";

impl Report {
    pub(crate) fn count(&mut self, mode: &'static str, verdict: Verdict) {
        self.runs.entry(mode).or_default()[verdict as usize] += 1;
    }

    /// The number of programs judged.
    pub fn programs(&self) -> usize {
        let all = || self.runs.values().flatten().sum();
        self.runs.get(DEFAULT).map_or_else(all, |counts| counts.iter().sum())
    }

    /// The number of programs that converged with default flags.
    pub fn converged(&self) -> usize {
        self.runs.get(DEFAULT).map_or(0, |counts| counts[Verdict::Converged as usize])
    }

    /// Whether no run went wrong.
    pub fn is_sound(&self) -> bool {
        self.findings.iter().all(|finding| finding.verdict != Verdict::Wrong)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding { name, verdict, reason, case } in &self.findings {
            writeln!(f, "{name}: {verdict:?}: {reason}")?;
            if *verdict == Verdict::Wrong {
                writeln!(f, "{case}")?;
            }
        }
        writeln!(f, "Mode               Converged  Unconverged  Refused  Wrong")?;
        for (mode, [converged, unconverged, refused, wrong]) in &self.runs {
            writeln!(f, "{mode:17}  {converged:9}  {unconverged:11}  {refused:7}  {wrong:5}")?;
        }
        write!(f, "{} programs, and {} more that ran too long natively", self.programs(), self.replaced)
    }
}
