//! The engine `game`: predicate abstraction of the symbols in shapes, and its refinement.
//!
//! Each shape *observes* some terms over its symbols, and an abstract state knows their values. A predicate
//! is an observed term of one bit. A wider one, such as an index, is a value that is known although the
//! symbols in it are not.
//!
//! - `observed` and `shared`: which terms each shape observes.
//! - `plan`: an edge's effect on them, split into independent clusters.
//! - `relation`: one cluster's outcomes, from the `provers`. These are the Boolean program.
//! - `witness`: which outcomes the adversary can force.
//! - `menus`: the clusters' outcomes, combined into the players' choices.
//! - `refine` and `lesson`: new terms to observe, by weakest preconditions.
//! - `lane`: a sequence of ever finer games.
//! - `search`: the likeliest runs in the last of them.
//! - `explain`: those runs and the predicates, for a person to read.
//!
//! Where predicates multiply, values may do better, or far worse, and nothing tells which in advance. So a
//! second lane, which leans to values, then takes turns with the first, each getting about the same effort.
//! Every game of either is sound, and the refinement loop keeps the best bounds.

mod dump;
mod explain;
mod lane;
mod lesson;
mod menus;
mod observed;
mod plan;
mod provers;
mod refine;
mod relation;
mod search;
mod shared;
mod witness;

use frontend::Diagnostic;
use frontend::cfg::Program;
use games::{Abstraction, Advice, Game, Interrupt, NodeId, Size};

use crate::explorer::Effort;
use crate::{Engine, Settings, Tracking, blame};
pub use dump::BooleanProgram;
use lane::Lane;

/// The bounds are closing while each gap is below this share of an earlier one.
const CLOSING: f64 = 0.99;

/// The engine `game`.
pub struct GameEngine<'a> {
    settings: Settings,
    /// The lane whose turn it is.
    lane: Lane<'a>,
    waiting: Option<Lane<'a>>,
    /// The last gap that showed the bounds to be closing, and the effort for predicates by then.
    milestone: (f64, Effort),
}

impl<'a> GameEngine<'a> {
    /// An engine that has explored nothing yet.
    pub fn new(program: &'a Program, settings: &Settings) -> Self {
        let lane = Lane::new(program, settings);
        Self { settings: settings.clone(), lane, waiting: None, milestone: (f64::INFINITY, 0) }
    }

    /// The Boolean probabilistic program, as far as the last game uses it.
    pub fn boolean_program(&self) -> BooleanProgram {
        BooleanProgram::of(&self.lane.explorer, &self.lane.predicates)
    }

    fn lanes(&self) -> impl Iterator<Item = &Lane<'a>> {
        std::iter::once(&self.lane).chain(&self.waiting)
    }

    /// Whether the bounds have stayed where they are for more effort than the settings allow.
    fn has_stalled(&mut self, advice: &Advice) -> bool {
        let (gap, proving) =
            (advice.bounds.upper - advice.bounds.lower, self.lanes().map(Lane::proving).sum());
        if gap < CLOSING * self.milestone.0 {
            self.milestone = (gap, proving);
        }
        proving - self.milestone.1 > self.settings.patience
    }
}

impl Abstraction for GameEngine<'_> {
    fn build(&mut self, interrupt: &Interrupt) {
        self.lane.explorer.build(&mut self.lane.predicates, interrupt);
    }

    fn game(&self) -> &Game {
        &self.lane.explorer.built.game
    }

    fn size(&self) -> Size {
        Size {
            states: self.lane.explorer.built.states,
            predicates: self.lane.predicates.observed.distinct(),
            predicates_found: self.lanes().map(|lane| lane.predicates.observed.distinct()).sum(),
            sat_calls: self.lanes().map(|lane| lane.predicates.provers.sat_calls).sum(),
        }
    }

    fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool {
        if self.has_stalled(advice) {
            return false;
        }
        // Asked before this round adds its predicates, since the next game shows which choices those split.
        let multiplied = self.lane.suggests_values();
        self.lane.refine(advice, interrupt);
        log::debug!(
            "effort: {} for predicates, {} for states",
            self.lane.proving(),
            self.lane.explorer.effort
        );
        if interrupt.is_raised() {
            return false;
        }
        let is_time = multiplied || self.lane.stuck && self.lane.suggests_values();
        if is_time && self.waiting.is_none() && self.settings.tracking == Tracking::Auto {
            self.waiting = Some(self.lane.leaning_to_values(&self.settings));
        }
        if let Some(other) = &mut self.waiting
            && !other.stuck
            && (self.lane.stuck || other.turns_taken() < self.lane.turns_taken())
        {
            std::mem::swap(other, &mut self.lane);
        }
        !self.lane.stuck
    }
}

impl Engine for GameEngine<'_> {
    fn describe(&self, node: NodeId) -> Option<String> {
        let Lane { explorer, predicates, .. } = &self.lane;
        let state = explorer.built.state(node)?;
        let values = explorer.space.valuations.get(state.valuation);
        let known =
            dump::show_values(&explorer.machine().terms, predicates.observed.of_built(state.shape), values);
        Some(format!("{} {known}", explorer.machine().describe(state.shape)).trim_end().into())
    }

    fn warnings(&self, advice: &Advice) -> Vec<Diagnostic> {
        let hint = "narrow the choices that these come from, stub the computation, or give a `--predicate` that decides it";
        blame::warnings(&self.lane.explorer, advice, hint)
    }
}
