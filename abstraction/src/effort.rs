//! The one measure of work. It is counted and not timed, so that every run takes the same decisions.

/// An amount of work. A unit takes roughly a microsecond.
pub(crate) type Effort = u64;

const LONG_PRODUCTS_PER_UNIT: u64 = 16;
const STEPS_PER_UNIT: u64 = 16;
const COUNTED_PER_UNIT: u64 = 128;
/// To store a word of a state, or to build a term, takes as long as so many instructions on known values.
pub(crate) const INSTRUCTIONS_PER_WORD: u64 = 8;
pub(crate) const INSTRUCTIONS_PER_TERM: u64 = 64;

/// What an engine spends its time on.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// Building and solving a game of so many states.
    Game(usize),
    /// So many calls of the SAT solver, apart from its search, which a back end measures itself.
    SatCalls(u64),
    /// Giving values to so many gates, or copying so many conjuncts.
    Propagations(u64),
    /// Counting on BDDs, in so many steps.
    Count(u64),
    /// The same from the first step to the last. The later steps of a long count miss the processor's caches.
    WholeCount(u64),
    /// Updating so many probabilities of beliefs.
    Beliefs(usize),
    /// Working out so many values of terms, for a truth table.
    Evaluations(usize),
    /// Splitting an edge into clusters, with so many predicates at its two ends.
    Plan(usize),
    /// Storing a cluster's relation, with so many values in its question and its answer.
    Relation(usize),
    /// Computing so many successors, each with so many predicates.
    Successors(usize, usize),
    /// Adding a predicate to a state that has so many.
    Predicate(usize),
    /// Interpreting so many nodes, one by one.
    Steps(u64),
    /// Executing so many instructions on known values.
    Instructions(u64),
    /// The same in a random run, which counts its jumps.
    Counted(u64),
    /// Building and simplifying so many new terms.
    Terms(usize),
    /// Exploring or merging so many states, for a summary.
    Modes(usize),
    /// So many multiplications in a summary.
    Multiplications(u64),
    /// The same for integers of any length.
    LongProducts(u64),
    /// Working on polyhedra of this size in all.
    Polyhedra(usize),
    /// Picking so many values in a random run.
    Picks(usize),
}

impl Work {
    /// The weights come from profiles of the benchmarks.
    pub(crate) fn effort(self) -> Effort {
        match self {
            Self::Game(states) => 2 * states as Effort,
            Self::SatCalls(calls) => 20 * calls,
            Self::Propagations(count) => count / 10,
            Self::Count(steps) => 40 + steps / 10,
            Self::WholeCount(steps) => Self::Count(steps + 2 * steps.saturating_sub(1 << 18)).effort(),
            Self::Beliefs(count) => count as Effort,
            Self::Evaluations(count) => count as Effort / 512,
            Self::Plan(predicates) => 2 * predicates as Effort,
            Self::Relation(values) => (8 + values as Effort) / 4,
            Self::Successors(count, predicates) => (count * (1 + predicates / 32)) as Effort,
            Self::Predicate(present) => 1 + present as Effort / 256,
            Self::Steps(count) => count / STEPS_PER_UNIT,
            Self::Instructions(count) => count / 256,
            Self::Counted(count) => count / COUNTED_PER_UNIT,
            Self::Terms(count) => 2 * count as Effort,
            Self::Modes(count) => 10 * count as Effort,
            Self::Multiplications(count) => count / 128,
            Self::LongProducts(count) => count / LONG_PRODUCTS_PER_UNIT,
            Self::Polyhedra(size) => size as Effort / 16,
            Self::Picks(count) => count as Effort / 32,
        }
    }

    pub(crate) fn most_counted(effort: Effort) -> u64 {
        effort * COUNTED_PER_UNIT
    }

    pub(crate) fn most_long_products(effort: Effort) -> u64 {
        effort * LONG_PRODUCTS_PER_UNIT
    }

    /// The multiplications that a summary of so many modes may take.
    pub(crate) fn most_for_modes(modes: usize) -> u64 {
        (modes as u64).pow(3) + 20_000_000
    }
}
