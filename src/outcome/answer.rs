//! What is known about one property, under one setting of the constants.

use std::sync::Arc;
use std::time::Duration;

use abstraction::{OpenChecks, Unfinished};
use diagnostics::Diagnostic;
use games::{Bounds, Reason, Round, Size, Status};
use models::explicit::Estimate;

use super::explanation::Explanation;
use super::{Remark, Task};
use crate::request::{Engine, Setting};

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) task: Arc<Task>,
    pub(crate) setting: Setting,
    /// None for a simulation. It is never [`Engine::Auto`].
    pub(crate) engine: Option<Engine>,
    pub(crate) status: Status,
    pub(crate) bounds: Bounds,
    pub(crate) exact: Option<String>,
    /// What a simulation suggests. It has no bearing on the status or the bounds.
    pub(crate) estimate: Option<Estimate>,
    pub(crate) rounds: Vec<Round>,
    /// Of the last game or model that was solved.
    pub(crate) size: Size,
    /// Of the model that the games abstract, if its states are listed.
    pub(crate) concrete_states: Option<usize>,
    pub(crate) time: Duration,
    /// Undefined behaviour that keeps the bounds apart, and was neither found nor ruled out.
    pub(crate) open: Option<OpenChecks>,
    /// Where the search had come to, until it ends with warnings of its own.
    pub(crate) reached: Option<Diagnostic>,
    /// If the runs that crash, are killed or hang keep a threshold from holding, the bounds that count them.
    pub(crate) with_unfinished: Option<Bounds>,
    pub(crate) unfinished: Vec<Unfinished>,
    pub(crate) explanation: Option<Explanation>,
    /// Those of the last game, if they are wanted.
    pub(crate) predicates: Vec<Diagnostic>,
    pub(crate) remarks: Vec<Remark>,
}

impl Answer {
    /// What is known before any work is done.
    pub(crate) fn new(task: Arc<Task>, setting: Setting, engine: Option<Engine>) -> Self {
        Self {
            bounds: task.scale.widest_bounds(),
            task,
            setting,
            engine,
            status: Status::Unknown(Reason::Interrupted),
            exact: None,
            estimate: None,
            rounds: Vec::new(),
            size: Size::default(),
            concrete_states: None,
            time: Duration::ZERO,
            open: None,
            reached: None,
            with_unfinished: None,
            unfinished: Vec::new(),
            explanation: None,
            predicates: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub(crate) fn engine_name(&self) -> &'static str {
        match self.engine {
            None => "simulation",
            Some(Engine::Auto) => "auto",
            Some(Engine::Game) => "game",
            Some(Engine::Explicit) => "explicit",
            Some(Engine::Symbolic) => "symbolic",
        }
    }

    pub(crate) fn refines(&self) -> bool {
        self.engine == Some(Engine::Game)
    }

    /// The rounds of refinement. The explicit engine for C solves several MDPs too, but they are not reported.
    pub(crate) fn refinement_rounds(&self) -> &[Round] {
        if self.refines() { &self.rounds } else { &[] }
    }

    pub(crate) fn refinements(&self) -> usize {
        self.refinement_rounds().len().saturating_sub(1)
    }
}
