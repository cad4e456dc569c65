//! How an engine works. No setting bears on soundness.

use crate::boolean_program::UserPredicate;
use crate::execute::Tracking;
use crate::refine::heuristics::Heuristics;

/// How an engine works.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The most calls of one function that may be open at once.
    pub max_depth: usize,
    /// Whether the engine `game` keeps the values of variables beside its predicates.
    pub tracking: Tracking,
    /// How the engine `game` refines.
    pub heuristics: Heuristics,
    /// The names of the [`TACTICS`](crate::TACTICS) that it does without.
    pub without: Vec<&'static str>,
    /// The predicates that it starts with.
    pub user_predicates: Vec<UserPredicate>,
    /// How much work that engine spends on predicates while the bounds stay where they are, before it gives
    /// up. A unit takes roughly a microsecond, but is counted, so that every run stops at the same point.
    pub patience: u64,
    /// How many states the first game expands. A loop that needs more is one to summarise.
    pub first_states: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_depth: 64,
            tracking: Tracking::Auto,
            heuristics: Heuristics::default(),
            without: vec![],
            user_predicates: vec![],
            patience: 30_000_000,
            first_states: crate::tuning::FIRST_STATES,
        }
    }
}

impl Settings {
    /// The same, but every game has states that a run can be read from.
    pub fn without_merging(&self) -> Self {
        Self { without: [&self.without[..], &[super::tactics::MERGING]].concat(), ..self.clone() }
    }

    /// Whether the user has left it to the tactics which values are tracked.
    pub(super) fn tracks_freely(&self) -> bool {
        self.tracking == Tracking::Auto
    }
}
