//! What is known so far. It is sound at every moment, so it can be printed whenever time runs out.

use std::path::PathBuf;
use std::time::Duration;

use abstraction::{OpenChecks, Unfinished};
use games::{Bounds, Reason, Round, Size, Status};
use indexmap::{IndexMap, IndexSet};
use models::explicit::Estimate;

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
    /// What the filters of a model list.
    pub(crate) notes: Vec<Message>,
    /// What `--dump` asks for.
    pub(crate) dump: String,
    /// For each name that an export was given, the files that it comes to, with their texts.
    pub(crate) exports: IndexMap<PathBuf, Vec<(PathBuf, String)>>,
    /// What cut the work short.
    pub(crate) limit: Option<Limit>,
}

/// When a warning applies, and why.
#[derive(Debug, Default)]
pub(crate) struct Circumstances {
    /// Indices of settings, in ascending order.
    pub(crate) settings: Vec<usize>,
    /// Each with the index of its setting.
    pub(crate) causes: IndexSet<(usize, String)>,
}

/// What is known about one property.
#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) engine: Engine,
    pub(crate) status: Status,
    pub(crate) bounds: Bounds,
    pub(crate) exact: Option<String>,
    /// What a simulation suggests. It has no bearing on the status or the bounds.
    pub(crate) estimate: Option<Estimate>,
    pub(crate) rounds: Vec<Round>,
    /// Of the last game solved.
    pub(crate) size: Size,
    /// Of the model that the games abstract, if its states are listed.
    pub(crate) concrete_states: Option<usize>,
    pub(crate) time: Duration,
    /// Undefined behaviour that keeps the bounds apart, and was neither found nor ruled out.
    pub(crate) open: Option<OpenChecks>,
    /// If the runs that crash, are killed or hang keep a threshold from holding, the bounds that count them.
    pub(crate) with_unfinished: Option<Bounds>,
    pub(crate) unfinished: Vec<Unfinished>,
    pub(crate) explanation: Option<Explanation>,
    /// Those of the last game, if a report is to show them.
    pub(crate) predicates: Vec<Message>,
}

/// What gave an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    Game,
    Explicit,
    Symbolic,
    Simulation,
}

impl Engine {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Explicit => "explicit",
            Self::Symbolic => "symbolic",
            Self::Simulation => "simulation",
        }
    }
}

impl Findings {
    /// What is known before any work is done.
    pub(crate) fn new(job: &Job) -> Self {
        let answers = job.rows().map(|(task, _)| Answer {
            engine: job.options.first_engine(),
            status: Status::Unknown(Reason::Interrupted),
            bounds: task.widest_bounds(),
            exact: None,
            estimate: None,
            rounds: Vec::new(),
            size: Size::default(),
            concrete_states: None,
            time: Duration::ZERO,
            open: None,
            with_unfinished: None,
            unfinished: Vec::new(),
            explanation: None,
            predicates: Vec::new(),
        });
        Self {
            answers: answers.collect(),
            warnings: IndexMap::new(),
            assumptions: IndexSet::new(),
            notes: Vec::new(),
            dump: String::new(),
            exports: IndexMap::new(),
            limit: None,
        }
    }

    /// Notes that a warning applies under the setting with this index.
    pub(crate) fn warn(&mut self, warning: Message, setting: usize) -> &mut Circumstances {
        let circumstances = self.warnings.entry(warning).or_default();
        if let Err(place) = circumstances.settings.binary_search(&setting) {
            circumstances.settings.insert(place, setting);
        }
        circumstances
    }
}

impl Answer {
    pub(crate) fn refines(&self) -> bool {
        self.engine == Engine::Game
    }

    pub(crate) fn refinements(&self) -> usize {
        if self.refines() { self.rounds.len().saturating_sub(1) } else { 0 }
    }
}
