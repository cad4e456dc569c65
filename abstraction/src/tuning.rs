//! The numbers that steer abstraction and refinement. None bears on soundness: each trades time for precision.

use std::ops::RangeInclusive;

use crate::effort::Effort;

// Execution

/// A large block ends after so many jumps backwards, so that a loop which never ends becomes a cycle of states.
pub(crate) const MOST_TURNS: u32 = 1 << 12;
/// Or after so many for each object, if that is more.
pub(crate) const TURNS_PER_OBJECT: u32 = 3;
/// A choice among at most so many values is listed value by value, which is cheaper than any predicate.
pub(crate) const NARROW_CHOICE: u32 = 16;
/// No choice among more values than this is ever listed.
pub(crate) const MOST_LISTED: u128 = 1 << 20;
/// An operation that leaves fewer values than this of a wide draw, as `rand() % 10` does, is worth listing.
pub(crate) const FEW_RESULTS: u128 = 1 << 13;
/// A divisor with fewer values than this is listed.
pub(crate) const FEW_DIVISORS: u128 = 64;
/// The sizes of the tables whose look-ups are kept as terms. A smaller table is cheaper to list, and the term
/// for a larger one is too much for SAT.
pub(crate) const TABLE_SIZES: RangeInclusive<u128> = 33..=1024;
/// The store of a compound assignment lies within this many steps of its load.
pub(crate) const MOST_STEPS_TO_STORE: usize = 8;
/// A stored state keeps a sum of at most so many symbols. Longer ones would tell too many states apart.
pub(crate) const MOST_COMBINED: usize = 3;
/// With path conditions it keeps any term up to this depth, which is enough for a checksum over a pseudo-header.
pub(crate) const MOST_KEPT_DEPTH: u8 = 40;
/// An object whose size is a term has so many bytes for known offsets.
pub(crate) const WIDE_OBJECT_FRONT: u64 = (1 << 20) - 1;
/// Once more bytes than this are written elsewhere in it, its contents are forgotten.
pub(crate) const MOST_LOGGED_BYTES: u64 = 32;
/// Where arrays are smashed, a state remembers so many reads.
pub(crate) const MOST_REMEMBERED_READS: usize = 4;
/// There, a temporary that is at most so far from a variable is kept as that plus a constant.
pub(crate) const MOST_KEPT_DISTANCE: u128 = 64;
/// A write at an unknown offset of a struct is compared with so many of its arrays, the longest first.
pub(crate) const MOST_MEMBER_ARRAYS: usize = 3;
/// A step that has stored more values than this is taken to keep a counter or a cursor in memory.
pub(crate) const FEW_STORED_VALUES: usize = 4;
/// A loop over a constant table of at most so many bytes, such as a format, is unrolled.
pub(crate) const LONGEST_UNROLLED_TABLE: u64 = 100;
/// So is one with at most so many turns.
pub(crate) const MOST_UNROLLED_TURNS: u128 = 6;
/// A load from a static table of at most so many addresses has a branch for each.
pub(crate) const MOST_TESTED_ENTRIES: u8 = 64;
/// A known zero among so many last bytes of an object is taken for the end of its string.
pub(crate) const MOST_SEARCHED_FOR_ZERO: u64 = 1 << 12;

/// A wide value that is scaled through a `double` to at most so many integers has a step for each.
pub(crate) const MOST_STEPS: usize = 1 << 16;
/// From the first of these numbers up to the second it has a closed form instead, of at most so many pieces.
pub(crate) const FEW_SCALED_VALUES: u128 = 1 << 10;
pub(crate) const MOST_SCALED_VALUES: u128 = 1 << 24;
pub(crate) const MOST_SCALED_PIECES: usize = 64;

/// A draw that is scaled to at most so many values is counted by the weights of those.
pub(crate) const MOST_WEIGHTED_VALUES: u128 = 1 << 21;
/// The most bytes of a node that is folded into a list segment. A stored state has room for 4,096.
pub(crate) const LARGEST_NODE: u64 = 2048;
/// Where lists are folded, a longer row of nodes forgets the data in which they differ.
pub(crate) const LONGEST_EXACT_LIST: usize = 8;

/// A run on constants drops its dead objects once there are so many more, or so many more gaps that coroutines have left
/// among the registers.
pub(crate) const MOST_NEW_OBJECTS: usize = 1 << 16;
pub(crate) const MOST_NEW_REGISTERS: usize = 1 << 20;

// The Boolean program

/// A larger term is not worth a predicate: it comes from unrolling a hash or the like.
pub(crate) const MOST_SUBTERMS: usize = 2500;
/// The most outcomes of one cluster. Beyond it, some of its terms are left unknown.
pub(crate) const MOST_ROWS: usize = 1 << 13;
/// The same for a term whose own range is wider than that, which is seldom narrowed at all. It holds until
/// refinement stalls.
pub(crate) const MOST_WIDE_VALUES: usize = 1 << 8;
/// The most successors of one edge. Beyond it, its largest clusters are left unknown.
pub(crate) const MOST_SUCCESSORS: usize = 1 << 14;
/// A draw with more outcomes than this is not searched for the conditions that enable them.
pub(crate) const MOST_SEARCHED_DRAWS: usize = 4;
/// Until refinement stalls, a checksum over more drawn bits than this is not counted.
pub(crate) const MOST_COUNTED_CHECKSUM_BITS: u32 = 24;
/// How many Skolem terms are tried for one must-successor. Where a few do not cover all states, more seldom do.
pub(crate) const MOST_SKOLEM_TERMS: usize = 6;
/// The effort that one SAT call may take, until refinement stalls.
pub(crate) const FIRST_SAT_BUDGET: Effort = 50_000;
/// A cluster's solver is kept for its next question, until there are so many.
pub(crate) const MOST_SOLVERS: usize = 256;
/// With more models than this, cut points have lost too much.
pub(crate) const MOST_MODELS_WITH_CUTS: usize = 16;

// The game

/// The states of the first game. It takes some 20 ms, and settles most programs.
pub(crate) const FIRST_STATES: usize = 1 << 14;
/// The states of the largest game, which takes a few GiB.
pub(crate) const MOST_STATES: usize = 1 << 25;
/// One game takes at most this effort for its predicates, or as much as all games before it.
pub(crate) const FIRST_ALLOWANCE: Effort = 100_000;
/// Likewise for running its blocks, with three times as much as all games before it.
pub(crate) const FIRST_BLOCK_ALLOWANCE: Effort = 100_000;
/// All edges of a listed choice are run at once. After this effort, the others leave their loops to later blocks, which
/// are within the allowance.
pub(crate) const LISTING_ALLOWANCE: Effort = 2 * FIRST_BLOCK_ALLOWANCE;
/// Up to this effort, a member with costly blocks goes on alone while each game leaves at most this share of the gap.
pub(crate) const GAINING_EFFORT: Effort = 32 * FIRST_BLOCK_ALLOWANCE;
pub(crate) const GAINING: f64 = 0.95;
/// Its blocks must have taken so many times the effort of its predicates.
pub(crate) const GAINING_BLOCKS: Effort = 4;
/// A first game that has built so many terms is slow to go on with, as each later state holds them all.
pub(crate) const MANY_TERMS: usize = 1 << 16;
/// Against the budget, so many edges of a listed choice count as one more state.
pub(crate) const EDGES_PER_STATE: usize = 4;
/// The same for the turns of loops within an edge.
pub(crate) const TURNS_PER_STATE: u64 = 64;
/// Once one answer has this share of the adversary's advantages at a place, the other answers there count as less likely
/// by so many factors of e.
pub(crate) const PREFERRED_SHARE: f64 = 0.67;
pub(crate) const DISCREPANCY: f32 = 3.0;

// Refinement

/// In one round a state gains as many predicates as it has, or this many. So the depth around a loop doubles.
pub(crate) const LEAST_QUOTA: usize = 8;
/// How much more is explored in a round that changes nothing else.
pub(crate) const FAST_GROWTH: f64 = 4.0;
/// The same in a round that adds predicates, which multiply the states by themselves.
pub(crate) const SLOW_GROWTH: f64 = 2.0;
/// It is also that of a game with so many states, whose frontier's chance has just fallen to this share.
pub(crate) const LARGE_GAME: usize = 1 << 17;
pub(crate) const RECEDING: f64 = 1e-3;
/// A frontier that accounts for less than this share of the gap is not what holds it open.
pub(crate) const NEGLIGIBLE_SHARE: f64 = 1e-9;
/// If unexplored states this unlikely still hold the bounds apart, as for a reward, exploring further will not help.
pub(crate) const NEGLIGIBLE_CHANCE: f64 = 1e-12;
/// Once they are this unlikely, the lower bound on a reward has settled. If then a single run takes this effort without
/// an end or a repetition, the states are too many to list.
pub(crate) const SETTLED_CHANCE: f64 = 1e-9;
pub(crate) const ENDLESS_RUN: Effort = 500_000;
/// A game of so many states is costly enough to try forgetting its counters.
pub(crate) const MANY_STATES: usize = 1 << 20;
/// A variable with fewer values than this is not what makes a game infinite.
pub(crate) const FEW_VALUES: usize = 16;
/// Counters in memory are looked for in so many states of a game, and at most so many are watched, with as
/// many neighbours.
pub(crate) const SAMPLED_STATES: usize = 256;
pub(crate) const MOST_WATCHED: usize = 5;
/// How many rounds of predicates forgotten counters get, before they are tracked again.
pub(crate) const COARSE_ROUNDS: u32 = 6;
/// Entries are taken for dead once so many random runs in a row have not read them, if that takes at most so many
/// blocks of `MOST_TURNS`.
pub(crate) const CONFIRMING_RUNS: usize = 16;
pub(crate) const MOST_SAMPLED_BLOCKS: usize = 1024;
/// Until one has left an entry dead, each has so many.
pub(crate) const FIRST_SAMPLED_BLOCKS: usize = 4;
/// A random run with small values picks at most so many bytes in one step.
pub(crate) const MOST_SAMPLED_BYTES: u64 = 1 << 16;
/// Whether those runs forget different contents is seen from so many bytes.
pub(crate) const MOST_COMPARED_BYTES: u64 = 2048;
/// Dead memory is guessed from about so many accesses, and from so many bytes of each.
pub(crate) const MOST_LOGGED_ACCESSES: usize = 1 << 17;
pub(crate) const MOST_LOGGED_SIZE: usize = 1 << 12;
/// An entry of an array that has so many bytes is a buffer of its own.
pub(crate) const SMALLEST_PACKET: u64 = 32;
pub(crate) const MOST_DEAD_COUNTERS: usize = 64;
/// A counter may add up the lengths of packets.
pub(crate) const LARGEST_COUNTER_STEP: u64 = 1 << 16;
/// It is forgotten if at most this share of so many states would be left without it.
pub(crate) const DISTINCT_WITHOUT_DEAD_MEMORY: f64 = 0.9;
pub(crate) const COMPARED_STATES: usize = 1 << 12;
/// A word of memory is forgotten if that makes the states fewer by this factor.
pub(crate) const LEAST_SAVING: f64 = 1.6;
/// It must be 0 in more states at one place than this.
pub(crate) const FEW_ZEROS: usize = 2;
/// The graph without it takes at most so many times the effort of the first member.
pub(crate) const MOST_FORGETTING_SHARE: f64 = 12.0;
/// So many words are tried, each on so many states.
pub(crate) const MOST_TRIED_WORDS: usize = 24;
pub(crate) const STATES_FOR_SAVING: usize = 1 << 11;
/// Unlikely contents of buffers are forgotten where this many states differ in nothing else.
pub(crate) const STATES_PER_BUFFERLESS_STATE: usize = 2;
/// The number of contents of a buffer that are then kept.
pub(crate) const LIKELY_CONTENTS: usize = 2;
/// The bytes of such a buffer, and the most entries of an array that is searched for them.
pub(crate) const BUFFER_SIZES: RangeInclusive<u64> = 8..=4096;
pub(crate) const MOST_NESTED_BUFFERS: u64 = 16;
/// With this many turns of loops for each state, it pays to save even a few states.
pub(crate) const LONG_BLOCK: u64 = 256;
/// A loop with more tries is left to the summaries, which need its counter to be known.
pub(crate) const MOST_SHARED_TRIES: i128 = 64;
/// Where values are preferred, a choice is listed once predicates split it into this many classes.
pub(crate) const SOME_CLASSES: usize = 3;
/// The same for the extremes of a choice that is too wide to list.
pub(crate) const MANY_CLASSES: usize = 64;
/// A draw whose counts depend on the state is listed if it has at most so many values.
pub(crate) const MOST_DEPENDENT_VALUES: u128 = 1 << 12;

// The portfolio

/// Predicates are multiplying once one state has so many.
pub(crate) const MANY_PREDICATES: usize = 8;
/// The effort that predicates get before values have a turn.
pub(crate) const HEAD_START: Effort = 20_000;
/// A member that has nothing left to do but explore is the likelier to end, and gets this many times the effort
/// for its states.
pub(crate) const EXPLORING_SHARE: Effort = 4;
/// The bounds count as closing while each gap is below this share of an earlier one.
pub(crate) const CLOSING: f64 = 0.99;
/// With this much effort for predicates, listing choices is worth a try.
pub(crate) const COSTLY_PREDICATES: Effort = 150_000;
/// That lists the choices among so many values.
pub(crate) const MODERATE_CHOICE: u32 = 1 << 10;
/// The tests that narrow a wide choice are looked for in so many nodes after it.
pub(crate) const MOST_NODES_TO_TEST: usize = 48;
/// An interval of floating-point values is split into so many parts, until one pick has the second number.
pub(crate) const PARTS_OF_INTERVAL: u64 = 4;
pub(crate) const MOST_REAL_INTERVALS: usize = 1 << 16;
/// With this much effort in all, tracking no values is worth a try.
pub(crate) const COSTLY_VALUES: Effort = 1_000_000;
/// So it is once predicates have taken so many times the effort of the states.
pub(crate) const HARD_STATES: Effort = 100;
/// A member that seldom helps has one part in so many of the effort of each other: a larger part up to this effort, and
/// a smaller one from there on.
pub(crate) const AUXILIARY_HEAD_START: Effort = 250_000;
pub(crate) const EARLY_AUXILIARY_SHARE: Effort = 4;
pub(crate) const AUXILIARY_SHARE: Effort = 12;
/// It gets a full share once one of its games has left less than this part of the least gap so far.
pub(crate) const PROMOTING: f64 = 0.1;
/// It keeps the turn if that part is below the first of these, or below the second and it has no predicates.
pub(crate) const CONVERGING: f64 = 0.05;
pub(crate) const CONVERGING_BY_LISTING: f64 = 0.4;
/// A game tightens the bounds if it leaves less than this part of the gap, or if with no upper bound the lower one was
/// less than this part of its own. Of the effort for such a game of listed values, one part in so many counts.
pub(crate) const TIGHTENING: f64 = 0.95;
pub(crate) const TIGHTENING_SHARE: Effort = 8;
/// How often a tactic looks at a game for a reason to start a member, or for guesses.
pub(crate) const MOST_TRIALS: usize = 3;
/// Invariants are guessed for at most so many states, and from at most so many conditions.
pub(crate) const MOST_GUESSED_STATES: usize = 400;
pub(crate) const MOST_GUESSES: usize = 16;

// Loop summaries

/// The states of one loop that a summary explores at first, and at most. Its cost grows with their cube.
pub(crate) const FIRST_MODES: usize = 160;
pub(crate) const MOST_MODES: usize = 1280;
/// With more outcomes than this, wide bounds on their chances are not made full use of, as that takes each order of them.
pub(crate) const MOST_ORDERED_OUTCOMES: usize = 5;
/// A block that draws so many wide values has run through many turns of a loop.
pub(crate) const MANY_DRAWS: usize = 1 << 10;
/// The most states times ranges of the counter.
pub(crate) const MOST_RULES: usize = 200_000;
/// The most loops around one another.
pub(crate) const MOST_NESTED: usize = 4;
/// A wide choice inside a loop is listed if it leaves at most so many values.
pub(crate) const MOST_DRAWN_IN_LOOP: usize = 128;
/// A counter with no more values than this needs no summary.
pub(crate) const FEW_LEVELS: i128 = 16;
/// A summary is used if runs leave it in a way that it cannot follow with at most this chance.
pub(crate) const NEGLIGIBLE_LOSS: f64 = 1e-15;
/// After so many failures at one place, no further state there is tried.
pub(crate) const MOST_FAILURES: usize = 2;
/// So many symbols of one state are tried as a counter. If it has more, as a packet does, no byte is tried.
pub(crate) const MOST_TRIED_SYMBOLS: usize = 8;
/// Against the budget, a summary counts as so many states.
pub(crate) const STATES_PER_SUMMARY: usize = 64;
/// The most parts from which ranks are made, and the most steps on all the paths from one state.
pub(crate) const MOST_RANKED: usize = 8;
pub(crate) const MOST_PATH_STEPS: usize = 2000;
/// The search for ranks ends once it has spent this in vain, as it may where a loop multiplies its variables.
pub(crate) const MOST_RANKING_EFFORT: Effort = 6 * FIRST_SAT_BUDGET;
/// Summaries that seldom help wait until the portfolio has had this effort: supermartingales for a probability, and
/// large automata where no known variable keeps growing.
pub(crate) const SUMMARY_DELAY: Effort = 1_500_000;
/// Where predicates are costly, an invariant is likelier to help than a summary, and has this effort first.
pub(crate) const INVARIANT_HEAD_START: Effort = 2_000;
/// For a reward, supermartingales are looked for once the portfolio has had this effort. They get one part in so
/// many of it, or the first allowance.
pub(crate) const MARTINGALE_HEAD_START: Effort = 30_000;
pub(crate) const MARTINGALE_SHARE: Effort = 4;
pub(crate) const FIRST_MARTINGALE_ALLOWANCE: Effort = 40_000;
pub(crate) const MOST_MARTINGALE_EFFORT: Effort = 6_000_000;
/// The most nodes of a loop as a program over the integers, the most variables of one, and the most cases.
pub(crate) const MOST_LOOP_NODES: usize = 40;
pub(crate) const MOST_DIMENSIONS: usize = 6;
pub(crate) const MOST_CASES: usize = 400;
/// Where there are too many nodes, a variable with more values than half of this may be a counter too.
pub(crate) const FEW_COUNTS: usize = 8;
/// A loop that can be summarised is among so many states from the start.
pub(crate) const EARLY_STATES: usize = 512;

// Polyhedra

/// An analysis gets one part in so many of the portfolio's effort, or the first allowance.
pub(crate) const ZONES_SHARE: Effort = 1;
pub(crate) const POLYHEDRA_SHARE: Effort = 2;
pub(crate) const FIRST_POLYHEDRA_ALLOWANCE: Effort = 100_000;
/// Under a prophecy, or for a value that is not 0, it is less likely to help and counts one part in so many of that effort.
pub(crate) const UNLIKELY_POLYHEDRA_SHARE: Effort = 3;
/// For such a value, zones have one part in so many of the first allowance.
pub(crate) const UNLIKELY_ZONES_SHARE: Effort = 12;
/// For such a value it waits until its part has come to this effort, by which time most small games have converged.
pub(crate) const UNLIKELY_ANALYSIS_START: Effort = 2 * HEAD_START;
/// For such a value it is tried just while the bounds are so far apart.
pub(crate) const WIDE_GAP: f64 = 0.25;
/// Its graph may have a symbolic state for each such part of its allowance, up to the limit.
pub(crate) const EFFORT_PER_ANALYSED_STATE: Effort = 125;
pub(crate) const MOST_ANALYSED_STATES: usize = 8000;
/// Invariants are disjunctive, and traces partitioned, just in a graph of at most so many.
pub(crate) const MOST_PARTITIONED_STATES: usize = 100;
/// The most symbols of a state that are variables of its polyhedra.
pub(crate) const MOST_VARIABLES: usize = 20;
/// The range of a variable with at most so many bits is part of a polyhedron.
pub(crate) const NARROW_VARIABLE: u32 = 16;
/// A deeper term may have any value.
pub(crate) const MOST_AFFINE_DEPTH: u8 = 16;
/// The most cases into which a condition or an update splits a polyhedron.
pub(crate) const MOST_POLYHEDRON_CASES: usize = 24;
/// If more polyhedra than this reach a state, they are joined.
pub(crate) const MOST_DISJUNCTS: usize = 6;
/// A disjunctive invariant has up to so many convex sets.
pub(crate) const MOST_PARTS_OF_INVARIANT: usize = 4;
/// A loop that is nested deeper is not analysed anew in each pass over the others.
pub(crate) const MOST_PEELED_DEPTH: usize = 2;
/// So many widenings of one loop stop at thresholds. After the second number, its variables may have any values.
pub(crate) const LIMITED_WIDENINGS: u32 = 10;
pub(crate) const MOST_WIDENINGS: u32 = 20;

// Property-directed reachability

/// It starts once the portfolio has had this effort, and gets one part in so many of that. Beyond twice that effort, it
/// has as much as all else.
pub(crate) const PDR_DELAY: Effort = 450_000;
pub(crate) const PDR_SHARE: Effort = 3;
/// It has this smaller part once the upper bound has fallen.
pub(crate) const UNLIKELY_PDR_SHARE: Effort = 10;
/// The most symbolic states, and the most effort to encode the paths among them.
pub(crate) const MOST_PDR_STATES: usize = 1 << 13;
pub(crate) const MOST_ENCODING_EFFORT: Effort = 1_000_000;
/// The effort for one SAT call, after which other work may have a turn, and for one that confirms the invariant.
pub(crate) const PDR_SAT_BUDGET: Effort = 100_000;
pub(crate) const CONFIRMING_BUDGET: Effort = 4_000_000;

// Fuzzing

/// Random runs get one part in so many of the portfolio's effort. They pause once they have found no new coverage for
/// this effort and three times that before.
pub(crate) const FUZZING_SHARE: Effort = 6;
pub(crate) const FUZZING_PATIENCE: Effort = 50_000;
/// They end at this effort if the adversary has had no choice in them.
pub(crate) const POINTLESS_FUZZING: Effort = 1_000;
/// Beyond this effort of the portfolio, they have half as much, unless the upper bound has fallen.
pub(crate) const FUZZING_DELAY: Effort = 600_000;
/// They have this much more when the first member is stuck.
pub(crate) const LAST_FUZZING: Effort = 300_000;
/// They recurse up to so many times `--max-depth`, and so does a game that keeps to one input.
pub(crate) const DEEPER_RUNS: usize = 32;
/// They start after at most so many times the head start.
pub(crate) const LATEST_FUZZING: f64 = 16.0;
/// Most runs are cut off after the first number of instructions, and all after the second.
pub(crate) const FIRST_FUZZED_STEPS: u64 = 1 << 13;
pub(crate) const MOST_FUZZED_STEPS: u64 = 1 << 25;
/// Where the games have seen just the start of one long run, a whole one may take so many beyond its share.
pub(crate) const MOST_INSISTED_STEPS: u64 = 1 << 25;

// Merging

/// Merging has one part in so many of the portfolio's effort. Once all runs are known to be finite, it is the
/// likelier to help, and counting has more.
pub(crate) const MERGING_SHARE: Effort = 5;
pub(crate) const COUNTING_SHARE: Effort = 3;
/// Merging has this larger part while listing states, with no predicates, has told next to nothing.
pub(crate) const LIKELY_MERGING_SHARE: Effort = 2;
/// Merging has this smaller part where the value is not 0, and neither the states multiply nor a draw is wide.
pub(crate) const UNLIKELY_MERGING_SHARE: Effort = 20;
/// Beyond these efforts of the portfolio, they have as much as all else. Once the bounds have moved, merging has just the
/// first of them beside its part.
pub(crate) const MERGING_DELAY: Effort = 700_000;
pub(crate) const COUNTING_DELAY: Effort = 150_000;
/// A count has one part in so many of its effort before SAT tries to project the adversary's choices.
pub(crate) const FIRST_COUNTING_SHARE: Effort = 8;
/// A count goes on beyond its share if it expects to need less than so many times that.
pub(crate) const MOST_EXPECTED: Effort = 8;
/// When the first member is stuck, one part in so many of the patience counts as the portfolio's effort too.
pub(crate) const LAST_RESORT_SHARE: Effort = 3;
/// A branch that SAT cannot decide is taken both ways. It has the first effort at first, and at most the second.
pub(crate) const QUICK_SAT_BUDGET: Effort = 8_000;
pub(crate) const MERGING_SAT_BUDGET: Effort = 400_000;
/// With each so many gates, a conflict of the SAT solver takes as long again.
pub(crate) const GATES_PER_SLOWDOWN: Effort = 10_000;
pub(crate) const MOST_MERGED_SYMBOLS: usize = 1 << 14;
/// Once a branch has gone both ways so often in a row, SAT is asked just when that number has doubled.
pub(crate) const OPEN_BRANCH: u32 = 4;
/// After a costly call, that number has to grow by this factor, or by its square in a loop that counts.
pub(crate) const COSTLY_BRANCH: u32 = 6;
/// It has to double for the branches that paths meet for the first time, once so many of those have gone both ways.
pub(crate) const OPEN_NEW_BRANCHES: u32 = 16;
/// The search for inputs has one part in so many of the portfolio's effort, or more where the adversary's bytes give an
/// index, and ends with so many.
pub(crate) const SEARCH_SHARE: Effort = 16;
pub(crate) const PARSER_SEARCH_SHARE: Effort = 2;
pub(crate) const MOST_INPUTS: usize = 12;
/// The most values of an index for which a path forks.
pub(crate) const MOST_FORKED: usize = 300;
/// The search for inputs drops the remaining values of an index once their paths have taken this effort.
pub(crate) const MOST_FORK_EFFORT: Effort = 60_000;
/// The most paths that wait, and the most at one place that cannot be merged.
pub(crate) const MOST_WAITING: usize = 1 << 14;
/// Paths that follow a cursor may come back so often to a state at which others have forked.
pub(crate) const MOST_RETURNS: u32 = 4;
pub(crate) const MOST_UNMERGED: usize = 64;
/// So many of the bytes that the adversary writes in one step are symbols.
pub(crate) const MOST_EAGER_BYTES: usize = 2048;

// Undefined behaviour, and runs that do not end

/// The effort that ruling out undefined behaviour gets before the property has a turn, and again before the checks
/// are put into the property's own games.
pub(crate) const SAFETY_HEAD_START: Effort = 500_000;
/// A program that is costly to reduce is first tried as it is, with a game of so many states. That is given up
/// past this effort beside that for its blocks, or if plays go beyond those states with this chance.
pub(crate) const UNREDUCED_STATES: usize = 1 << 11;
pub(crate) const UNREDUCED_EFFORT: Effort = 20_000;
pub(crate) const UNREDUCED_UNEXPLORED: f64 = 1e-3;
/// With so many nodes after the shared reduction, the checked loop goes first, and path conditions are worth a try.
pub(crate) const LARGE_PROGRAM: usize = 2500;
/// It also goes first where ruling out undefined behaviour has taken this effort,
pub(crate) const COSTLY_SAFETY: Effort = 50_000;
/// and its program has less than this many times the nodes of either other loop's.
pub(crate) const SIMILAR_SIZE: f64 = 1.25;
/// It then has this effort to itself, and from there on so many times the effort of each other loop.
pub(crate) const CHECKED_HEAD_START: Effort = 1_500_000;
pub(crate) const CHECKED_SHARE: Effort = 3;
/// The same while its bounds are the closest.
pub(crate) const LEADING_SHARE: Effort = 8;
/// Undefined behaviour is not looked into while it widens the gap by less than this share.
pub(crate) const MINOR_SHARE: f64 = 1.0 / 16.0;
/// The most places whose probability is asked for. Each costs one solution of a game.
pub(crate) const MOST_ENDINGS: usize = 12;
/// To find the runs that do not end, a property's games are refined up to three times their effort, within these limits.
pub(crate) const UNFINISHED_EFFORT: RangeInclusive<Effort> = 100_000..=400_000;
