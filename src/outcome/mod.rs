//! What is known about a request, as plain data. It is sound at every moment, so it can be reported whenever time
//! runs out.

mod answer;
pub(crate) mod explanation;
mod remarks;
mod task;
pub(crate) mod timeline;
pub(crate) mod unfinished;

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;

use crate::request::Sweep;
pub(crate) use answer::Answer;
pub(crate) use remarks::{Remark, Remarks};
pub(crate) use task::{Scale, Task};

/// What is known about a whole request.
#[derive(Debug)]
pub(crate) struct Findings {
    /// Property by property, and for each of those setting by setting. An index into this is a *row*.
    pub(crate) answers: Vec<Answer>,
    pub(crate) sweep: Sweep,
    /// For each setting, the remarks that are about no one property.
    pub(crate) remarks: Vec<Vec<Remark>>,
    /// For the path of each export, the files that make it up, with their texts.
    pub(crate) exports: IndexMap<PathBuf, Vec<(PathBuf, String)>>,
    /// What cut the work short.
    pub(crate) limit: Option<Limit>,
}

/// Why the work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// By the clock, or of the CPU.
    Time,
    /// The memory that the request allows.
    Memory,
    /// The memory that the machine, the cgroup or `ulimit -v` leaves.
    FreeMemory,
    /// The caller asked for it. The command does so on a signal.
    Stop,
}

impl Findings {
    /// The likeliest run of the first violated threshold, or else of the first result that has one.
    pub(crate) fn run_to_save(&self) -> Option<(&Answer, &explanation::Explanation, &abstraction::Run)> {
        let explained = self.answers.iter().filter_map(|answer| {
            let explanation = answer.explanation.as_ref()?;
            Some((answer, explanation, explanation.runs.first()?))
        });
        explained.min_by_key(|(answer, ..)| answer.status != games::Status::Violated)
    }

    /// For each property, its answers under all the settings.
    pub(crate) fn by_property(&self) -> impl Iterator<Item = &[Answer]> {
        self.answers.chunks(self.sweep.len())
    }

    /// The remarks on all the answers, in an order that does not depend on which was worked on when.
    pub(crate) fn all_remarks(&self) -> Remarks {
        let under = |setting: usize| {
            let own = self.by_property().flat_map(move |answers| &answers[setting].remarks);
            self.remarks[setting].iter().chain(own).map(move |remark| (setting, remark))
        };
        let answers = self.answers.iter().zip((0..self.sweep.len()).cycle());
        Remarks::gather((0..self.sweep.len()).flat_map(under), answers, &self.sweep)
    }

    /// The remarks that bear on one answer.
    pub(crate) fn remarks_on(&self, row: usize) -> Remarks {
        let answer = &self.answers[row];
        let remarks = self.remarks[row % self.sweep.len()].iter().chain(&answer.remarks);
        Remarks::gather(remarks.map(|remark| (0, remark)), [(answer, 0)], &Sweep::default())
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Time => "time ran out",
            Self::Memory => "the memory limit was reached",
            Self::FreeMemory => "free memory ran low",
            Self::Stop => "stopped by a signal",
        })
    }
}
