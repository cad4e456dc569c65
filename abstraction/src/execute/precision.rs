//! How much the machine tracks. Every policy is sound; refinement moves it.

use frontend::cfg::{Kind, Variable};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::term::SiteId;
use crate::tuning::NARROW_CHOICE;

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
    /// Choices that are listed although they are wide. If they are too wide for that, their extremes are.
    pub(crate) listed: FxHashSet<SiteId>,
    /// The operations, by their addresses in the CFG, that have been seen to narrow a wide draw, as the
    /// remainder in `rand() % 10` does, or to look a term up in a table.
    pub(crate) narrowings: IndexSet<usize, FxBuildHasher>,
    /// How many of those, from the start, ask for their values. It never changes once the machine has run.
    pub(crate) asking: usize,
    /// The bytes of the adversary's choices that some run reads. They are symbols from the choice on.
    pub(super) eager: FxHashSet<(SiteId, u32)>,
    /// The sites of those bytes.
    pub(super) eager_sites: FxHashSet<SiteId>,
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
            listed: FxHashSet::default(),
            narrowings: IndexSet::default(),
            asking: 0,
            eager: FxHashSet::default(),
            eager_sites: FxHashSet::default(),
            demanded: FxHashSet::default(),
        }
    }

    pub(super) fn tracks(&self, variable: &Variable, name: impl FnOnce() -> String) -> bool {
        match &self.tracking {
            Tracking::Named(names) if variable.kind == Kind::Integer => {
                let name = name();
                names.iter().any(|wanted| name == *wanted || name.ends_with(&format!("::{wanted}")))
            }
            Tracking::Off => variable.kind != Kind::Integer,
            Tracking::Named(_) | Tracking::Auto => true,
        }
    }

    pub(super) fn asks_at(&self, operation: usize) -> bool {
        self.narrowings.get_index_of(&operation).is_some_and(|index| index < self.asking)
    }

    /// Gives the demanded bytes to the adversary. If there were any, the edges made so far are outdated.
    pub(crate) fn meet_demands(&mut self) -> bool {
        let before = self.eager.len();
        self.eager_sites.extend(self.demanded.iter().map(|&(site, _)| site));
        self.eager.extend(self.demanded.drain());
        self.eager.len() > before
    }
}
