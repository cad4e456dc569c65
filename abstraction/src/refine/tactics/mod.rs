//! The tactics: every means by which a game is made more precise, or an edge cheaper to abstract.
//!
//! A tactic decides just what is tracked, listed, explored or summarised, so none can make a bound wrong. To add one,
//! write a file here with an `ENTRY`, and name the file in the schedule below.

use frontend::Diagnostic;
use frontend::cfg::Program;
use games::Interrupt;

use super::round::Round;
use super::{Member, Settings};

/// One means of refinement. Each member of the portfolio has its own copy.
pub(super) trait Tactic<'a> {
    /// Sets a member up, before its first game.
    fn prepare(&self, _: &mut Member) {}

    /// Takes its turn at a solved game whose bounds differ.
    fn refine(&mut self, _: &mut Round) {}

    /// After each round, a further member for the portfolio, made from the first.
    fn new_member(&mut self, _: &Member<'a>, _: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        None
    }

    /// Whether a proof of its own has run out of effort, and will be tried again.
    fn is_proving(&self) -> bool {
        false
    }

    /// Why it has found no summary of a loop.
    fn obstacle(&self) -> Option<&Diagnostic> {
        None
    }
}

pub(super) const MERGING: &str = merge_paths::ENTRY.name;

/// A tactic, as a user knows it.
pub struct TacticEntry {
    /// What `--without` calls it.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(super) make: for<'a> fn(&'a Program) -> Box<dyn Tactic<'a> + 'a>,
}

macro_rules! schedule {
    ($($file:ident),* $(,)?) => {
        $(mod $file;)*

        /// The tactics, in the order of their turns. Each is more costly, or less sure to help, than those before it.
        pub const TACTICS: &[TacticEntry] = &[$($file::ENTRY),*];
    };
}

schedule![
    intervals,
    cut_points,
    truth_tables,
    table_terms,
    remainders,
    share_blocks,
    dead_entries,
    dead_memory,
    forget_words,
    path_conditions,
    list_segments,
    join_draws,
    fuzz,
    zones,
    call_summaries,
    polyhedra,
    terminators,
    prophecy,
    list_ranges,
    real_intervals,
    values,
    invariants,
    smash_arrays,
    split_pivots,
    bound_operands,
    split_frontier,
    wide_objects,
    harder_queries,
    forget_buffers,
    forget_counters,
    counters,
    martingales,
    ranking,
    time_stamps,
    merge_paths,
    pdr,
    find_inputs,
    list_choices,
    predicates_alone,
    explore,
];
