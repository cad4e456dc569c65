//! What is known so far. It is sound at every moment, so it can be printed whenever time runs out.

use std::time::Duration;

use games::{Bounds, Reason, Round, Size, Status};
use indexmap::{IndexMap, IndexSet};

use crate::explanation::Explanation;
use crate::job::Job;
use crate::limits::Limit;
use crate::message::Message;

/// What is known about a whole job.
#[derive(Debug)]
pub(crate) struct Findings {
    /// One for each of the job's rows.
    pub(crate) answers: Vec<Answer>,
    pub(crate) warnings: IndexMap<Message, Circumstances>,
    pub(crate) assumptions: IndexSet<Message>,
    /// What `--dump` asks for.
    pub(crate) dump: String,
    /// What cut the work short.
    pub(crate) limit: Option<Limit>,
}

/// When a warning applies, and why.
#[derive(Debug, Default)]
pub(crate) struct Circumstances {
    /// Indices of settings, in ascending order.
    pub(crate) settings: Vec<usize>,
    pub(crate) causes: Vec<String>,
}

/// What is known about one property.
#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: Status,
    pub(crate) bounds: Bounds,
    pub(crate) exact: Option<String>,
    pub(crate) rounds: Vec<Round>,
    /// Of the last game solved.
    pub(crate) size: Size,
    pub(crate) time: Duration,
    pub(crate) explanation: Option<Explanation>,
    /// Those of the last game, if a report is to show them.
    pub(crate) predicates: Vec<Message>,
}

impl Findings {
    /// What is known before any work is done.
    pub(crate) fn new(job: &Job) -> Self {
        let answers = job.rows().map(|(task, _)| Answer {
            status: Status::Unknown(Reason::Interrupted),
            bounds: task.widest_bounds(),
            exact: None,
            rounds: Vec::new(),
            size: Size::default(),
            time: Duration::ZERO,
            explanation: None,
            predicates: Vec::new(),
        });
        Self {
            answers: answers.collect(),
            warnings: IndexMap::new(),
            assumptions: IndexSet::new(),
            dump: String::new(),
            limit: None,
        }
    }
}

impl Answer {
    pub(crate) fn refinements(&self) -> usize {
        self.rounds.len().saturating_sub(1)
    }
}
