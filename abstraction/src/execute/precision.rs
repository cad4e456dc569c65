//! How much the interpreter tracks. Every precision is sound, and refinement moves it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use frontend::cfg::{FunctionId, Kind, NodeId, Variable};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::input;
use super::{Access, Deaths, Input, RealInterval, Value};
use crate::term::SiteId;
use crate::tuning::{DEEPER_RUNS, FEW_STORED_VALUES, NARROW_CHOICE};

/// Which integer variables keep their values in an abstract state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// Those for which it pays.
    Auto,
    /// None: pure predicate abstraction. Pointers, floating-point values and memory are still kept.
    Off,
    /// These, each a global, `function::local`, or a local of any function.
    Named(Vec<String>),
}

#[derive(Clone)]
pub(crate) struct Precision {
    /// The most calls of one function that may be open at once.
    pub(crate) max_depth: usize,
    /// Which integer variables keep their values and terms in a symbolic state. Any other is a symbol of its own,
    /// and all that is known of it comes from predicates.
    pub(crate) tracking: Tracking,
    /// A draw from at most so many values is listed value by value, and a wider one is a symbol.
    pub(crate) most_listed_draws: u32,
    /// The same for the adversary.
    pub(crate) most_listed_choices: u32,
    /// Whether the adversary's wide scalars start out unread, as its bytes in memory always do.
    pub(crate) lazy_scalars: bool,
    /// Whether a look-up in a large table gives a term, rather than asking for the index.
    pub(crate) table_terms: bool,
    /// Whether the adversary is offered the small values and the extremes beside each wide choice.
    pub(crate) offers_small_values: bool,
    /// Whether the adversary's bytes in a buffer of moderate size are symbols before any run reads them.
    pub(super) reads_all: bool,
    /// Whether they stay unread, and an access at an index that is not known is just checked against the bounds.
    pub(crate) smashes_arrays: bool,
    /// The steps that store a symbol in place of their value (see [`super::counter`]).
    pub(super) counting: FxHashSet<SiteId>,
    /// Whether it is followed where their strings end (see [`super::terminator`]).
    pub(crate) has_terminators: bool,
    /// Whether the zero that a test has last found in each is followed too.
    pub(crate) finds_zeros: bool,
    /// If present, an array that is filled with addresses in one object is summarised (see [`super::cursor_table`]). In an
    /// object with one of these layouts, a null pointer starts such a table too. There is no prophecy then, since a store to a
    /// table drops no column, and one to a column no table.
    pub(crate) table_layouts: Option<FxHashSet<u32>>,
    /// If present, one element is followed (see [`super::prophecy`]) in each smashed array that one of these steps accesses.
    pub(crate) indexing: Option<FxHashSet<SiteId>>,
    /// Under a prophecy, whether it follows whole entries of arrays of structs (see [`super::record`]).
    pub(crate) follows_records: bool,
    /// Under a prophecy, whether states tell apart where the element was last met, and what came of that.
    pub(crate) keeps_histories: bool,
    /// Under a prophecy, the loads that are guessed to give one number whatever their index.
    pub(crate) uniform_loads: FxHashMap<SiteId, u64>,
    /// Whether states tell apart by which branches runs have come (see [`super::trace`]).
    pub(crate) partitions_traces: bool,
    /// If present, the functions whose calls are run apart from their callers (see [`super::activation`]). Arrays are
    /// smashed then, and there is neither a prophecy nor a coroutine.
    pub(crate) recursive: Option<FxHashSet<FunctionId>>,
    /// Whether a state keeps its terms, and observes what the state before it did of the symbols that both have.
    pub(crate) has_path_conditions: bool,
    /// Whether runs of like nodes are folded (see [`super::segment`]). No array is smashed then.
    pub(crate) folds_lists: bool,
    /// If present, each step that picks a floating-point value picks one of these (see [`super::real_choice`]).
    pub(crate) real_intervals: Option<FxHashMap<SiteId, Vec<RealInterval>>>,
    /// The allocations whose sizes are kept as terms.
    pub(crate) wide_allocations: FxHashSet<SiteId>,
    /// The steps that forget entries of their tables (see [`super::dead_entries`]), and the labels of the other
    /// memory that is forgotten.
    pub(crate) forgetting: FxHashSet<SiteId>,
    /// Empty, or the memory that is forgotten after each step (see [`super::dead_memory`]).
    pub(crate) dead_memory: IndexVec<SiteId, Deaths>,
    /// Choices that are listed although they are wide. If they are too wide for that, their extremes are.
    pub(crate) listed: FxHashSet<SiteId>,
    /// The choices of any value of which some signed values around 0 are listed. A symbol stands for the others.
    pub(crate) listed_ranges: FxHashMap<(FunctionId, NodeId), RangeInclusive<i64>>,
    /// Whether every operation that leaves as few values of a wide draw as are listed has its results listed.
    pub(crate) lists_results: bool,
    /// Whether it branches on a divisor that has few values.
    pub(crate) lists_divisors: bool,
    /// Whether a state branches on each comparison of what has just been drawn or picked, and a block ends before it
    /// draws twice at one place.
    pub(crate) isolates_draws: bool,
    /// Whether a state branches on each other comparison too, and on the condition of each `?:`.
    pub(super) branches_on_conditions: bool,
    /// The operations among the [`Feedback::narrowings`] whose results are listed.
    pub(crate) listed_results: FxHashSet<SiteId>,
    /// If there are any, the adversary's wide choices are those of one of these.
    pub(super) inputs: Vec<input::Picks>,
    /// The bytes of the adversary's choices that some run reads, by site. They are symbols from the choice on.
    pub(super) read: FxHashMap<SiteId, BTreeSet<u32>>,
}

/// What the interpreter has met that another precision would treat better.
#[derive(Default)]
pub(crate) struct Feedback {
    /// The operations that have left few values of a wide draw, as the remainder in `rand() % 10` does, or have looked
    /// a term up in a table.
    pub(crate) narrowings: FxHashSet<SiteId>,
    /// Whether the adversary's bytes have been read at an index that is not known.
    pub(crate) has_unknown_index: bool,
    /// Under a prophecy, the steps that have accessed memory at an offset that is not known.
    pub(super) indexing: FxHashSet<SiteId>,
    /// Whether one of those has accessed a member of an array of structs.
    pub(crate) has_records: bool,
    /// Whether a read has branched on being of the element at the prophecy, and whether one has on meeting a terminator.
    pub(crate) has_read_element: bool,
    pub(crate) has_read_string: bool,
    /// Where arrays are smashed, the accesses at an unknown offset to a short table of constants or addresses.
    pub(crate) table_accesses: FxHashSet<(FunctionId, NodeId)>,
    /// There too, the first few numbers or offsets that each step has stored.
    pub(super) stored: FxHashMap<SiteId, FxHashSet<Value>>,
    /// The layouts of the objects that have had a table of cursors.
    pub(super) table_layouts: FxHashSet<u32>,
    /// The further functions that have been called from within themselves.
    pub(super) recursive: FxHashSet<FunctionId>,
    /// Whether a block has made very many draws.
    pub(crate) has_many_draws: bool,
    /// Whether a draw has been a symbol.
    pub(crate) has_wide_draw: bool,
    /// Whether the adversary has had a symbol for a value or a byte.
    pub(crate) has_wide_choice: bool,
    /// Whether it has picked a floating-point value.
    pub(crate) has_real_choice: bool,
    /// The allocations at which a play has stopped since the size has too many values.
    pub(crate) wide_allocations: FxHashSet<SiteId>,
    /// In random runs, the hashes of what each step has forgotten beside each place.
    pub(crate) dead_entries: FxHashMap<(SiteId, u64), FxHashSet<u64>>,
    /// For each site, how often a run that counts has jumped to it.
    pub(crate) arrivals: Vec<u32>,
    /// For each site, the least distance in such runs between the operands of a comparison, or between an access and the
    /// end of its object.
    pub(crate) margins: Vec<u64>,
    /// If present, each access to memory is added to it.
    pub(crate) accesses: Option<Vec<Access>>,
    /// Bytes that were read while unread, so that the abstraction had to pick them.
    pub(super) demanded: FxHashSet<(SiteId, u32)>,
}

impl Precision {
    pub(crate) fn new(max_depth: usize) -> Self {
        Self {
            max_depth,
            tracking: Tracking::Auto,
            most_listed_draws: NARROW_CHOICE,
            most_listed_choices: NARROW_CHOICE,
            lazy_scalars: false,
            table_terms: false,
            offers_small_values: false,
            reads_all: false,
            smashes_arrays: false,
            counting: FxHashSet::default(),
            has_terminators: false,
            finds_zeros: false,
            table_layouts: None,
            indexing: None,
            follows_records: false,
            keeps_histories: false,
            uniform_loads: FxHashMap::default(),
            forgetting: FxHashSet::default(),
            dead_memory: IndexVec::new(),
            partitions_traces: false,
            recursive: None,
            has_path_conditions: false,
            folds_lists: false,
            real_intervals: None,
            wide_allocations: FxHashSet::default(),
            listed: FxHashSet::default(),
            listed_ranges: FxHashMap::default(),
            lists_results: false,
            lists_divisors: false,
            isolates_draws: false,
            branches_on_conditions: false,
            listed_results: FxHashSet::default(),
            inputs: vec![],
            read: FxHashMap::default(),
        }
    }

    /// One under which no choice is listed.
    pub(crate) fn all_symbolic(&self) -> Self {
        let (table_terms, reads_all) = (self.table_terms, true);
        Self {
            most_listed_draws: 0,
            most_listed_choices: 0,
            table_terms,
            reads_all,
            lists_divisors: self.lists_divisors,
            ..Self::new(self.max_depth)
        }
    }

    /// One under which the adversary's wide choices and bytes are symbols from the start.
    pub(crate) fn for_inputs(&self) -> Self {
        Self { table_terms: self.table_terms, reads_all: true, ..Self::new(self.max_depth) }
    }

    /// One under which they are those of an input.
    pub(crate) fn with_inputs(&self, inputs: Vec<Input>) -> Self {
        Self { inputs: inputs.into_iter().map(input::by_site).collect(), ..self.for_inputs() }
    }

    /// The same for following one run, which can afford to recurse much further.
    pub(crate) fn deeper(self) -> Self {
        Self { max_depth: self.max_depth.saturating_mul(DEEPER_RUNS), ..self }
    }

    pub(crate) fn smash_arrays(&mut self) {
        (self.smashes_arrays, self.has_path_conditions, self.folds_lists) = (true, true, false);
        self.track(Tracking::Off);
        self.read.clear();
        self.listed.clear();
        self.listed_results.clear();
    }

    pub(crate) fn track(&mut self, tracking: Tracking) {
        if tracking == Tracking::Off {
            self.most_listed_choices = 0;
        }
        self.tracking = tracking;
    }

    pub(crate) fn tracks(&self, variable: &Variable, name: impl FnOnce() -> String) -> bool {
        match &self.tracking {
            Tracking::Named(names) if variable.kind == Kind::Integer => {
                let name = name();
                names.iter().any(|wanted| name == *wanted || name.ends_with(&format!("::{wanted}")))
            }
            Tracking::Off => variable.kind != Kind::Integer,
            Tracking::Named(_) | Tracking::Auto => true,
        }
    }

    /// Makes each turn of a loop a few states, with few edges, between which a counter just moves by constants.
    pub(crate) fn expose_loops(&mut self) {
        (self.isolates_draws, self.branches_on_conditions) = (true, true);
        self.listed.clear();
    }

    /// Makes a graph of smashed arrays smaller or more precise by what has come up in it. If it does, the edges made so
    /// far are outdated.
    pub(crate) fn adapt(&mut self, feedback: &mut Feedback) -> bool {
        let sizes = |it: &Self| {
            let (indexing, recursive) = (it.indexing.iter().flatten(), it.recursive.iter().flatten());
            [
                it.wide_allocations.len(),
                it.counting.len(),
                indexing.count(),
                recursive.count(),
                it.table_layouts.iter().flatten().count(),
            ]
        };
        let before = sizes(self);
        self.wide_allocations.extend(feedback.wide_allocations.drain());
        self.counting
            .extend(feedback.stored.drain().filter(|it| it.1.len() > FEW_STORED_VALUES).map(|it| it.0));
        self.indexing.iter_mut().for_each(|sites| sites.extend(feedback.indexing.drain()));
        self.recursive.iter_mut().for_each(|functions| functions.extend(feedback.recursive.drain()));
        self.table_layouts.iter_mut().for_each(|layouts| layouts.extend(feedback.table_layouts.drain()));
        sizes(self) != before
    }

    /// Gives the demanded bytes to the adversary, or keeps them if a step forgot them. If there were any, the edges made so far are outdated.
    pub(crate) fn meet_demands(&mut self, feedback: &mut Feedback) -> bool {
        let (forgotten, unread): (Vec<_>, Vec<_>) =
            feedback.demanded.drain().partition(|(site, _)| self.forgetting.contains(site));
        forgotten.iter().for_each(|(site, _)| _ = self.forgetting.remove(site));
        let is_new =
            |&(site, offset): &_| !self.smashes_arrays && self.read.entry(site).or_default().insert(offset);
        unread.into_iter().filter(is_new).count() + forgotten.len() > 0
    }
}
