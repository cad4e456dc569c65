//! A model as guarded commands over bounded integers, with every name resolved and every constant known.

use indexmap::IndexMap;

use crate::expr::Type;
use crate::{Expr, Place};

/// What it means that several commands are enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    /// Each is as likely as the others.
    Dtmc,
    /// They race, and weights are rates.
    Ctmc,
    /// The adversary picks one.
    Mdp,
    /// The adversary picks one, and how long to wait for it.
    Pta,
    /// A Markov automaton. The adversary picks one that has probabilities, and that takes no time. Only where none of
    /// those is enabled, the commands that have rates race.
    Ma,
}

/// A model.
#[derive(Clone, Debug)]
pub struct System {
    /// Its kind.
    pub kind: ModelKind,
    pub(crate) variables: Vec<Variable>,
    /// The variables that are clocks, in ascending order. Each has the range from 0 to 0.
    pub(crate) clocks: Vec<usize>,
    /// Time may pass only while this holds.
    pub(crate) invariant: Expr,
    /// Whether a state that breaks the invariant may be entered, and must then be left at once. Otherwise it is a
    /// time-lock.
    pub(crate) may_break_invariant: bool,
    /// Holds in the initial states, and in no others.
    pub(crate) initial: Expr,
    pub(crate) commands: Vec<Command>,
    pub(crate) actions: Vec<String>,
    pub(crate) synchronisations: Vec<Synchronisation>,
    pub(crate) rewards: Vec<RewardStructure>,
    pub(crate) labels: IndexMap<String, Expr>,
    /// Whether deadlocks are intended, and so get no warning.
    pub(crate) may_stop: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Not [`Type::Real`].
    pub(crate) ty: Type,
    pub(crate) low: i32,
    pub(crate) high: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct Command {
    pub(crate) guard: Expr,
    pub(crate) branches: Vec<Branch>,
    /// Whether its weights are rates. The commands of one synchronisation agree on that.
    pub(crate) has_rates: bool,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Branch {
    /// A probability or a rate.
    pub(crate) weight: Expr,
    /// No two are to one variable.
    pub(crate) assignments: Vec<Assignment>,
    /// What it earns, each with the index of its reward structure. Branches that are taken together earn the sum.
    pub(crate) rewards: Vec<(usize, Expr)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub(crate) variable: usize,
    pub(crate) value: Expr,
    pub(crate) place: Place,
}

/// Commands that move together. A move takes one enabled command from each part, and multiplies their weights.
#[derive(Clone, Debug)]
pub(crate) struct Synchronisation {
    pub(crate) action: Option<usize>,
    /// Lists of commands. No list is empty, and no two assign to one variable.
    pub(crate) parts: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RewardStructure {
    pub(crate) name: Option<String>,
    /// Whether a property brought it in, so that it is no part of an exported model. Such structures come last.
    pub(crate) is_implicit: bool,
    /// Earned in each step, or in each unit of time.
    pub(crate) states: Vec<RewardItem>,
    /// Earned by each move that has the action.
    pub(crate) moves: Vec<(Option<usize>, RewardItem)>,
}

#[derive(Clone, Debug)]
pub(crate) struct RewardItem {
    pub(crate) guard: Expr,
    pub(crate) value: Expr,
}

impl ModelKind {
    /// Whether time passes in steps.
    pub(crate) fn is_discrete(self) -> bool {
        matches!(self, Self::Dtmc | Self::Mdp)
    }

    pub(crate) fn has_adversary(self) -> bool {
        matches!(self, Self::Mdp | Self::Pta | Self::Ma)
    }

    /// Whether each state has an exit rate.
    pub(crate) fn has_rates(self) -> bool {
        matches!(self, Self::Ctmc | Self::Ma)
    }
}

impl RewardStructure {
    /// 1 for each step, or each unit of time.
    pub(crate) fn time(place: Place) -> Self {
        let item = RewardItem { guard: Expr::truth(true, place), value: Expr::int(1, place) };
        Self { is_implicit: true, states: vec![item], ..Self::default() }
    }
}

impl Variable {
    /// Whether it stands for a label of a model that was read state by state.
    pub(crate) fn is_hidden(&self) -> bool {
        self.name.starts_with('"')
    }

    pub(crate) fn show(&self, value: i32) -> String {
        if self.ty == Type::Bool { (value != 0).to_string() } else { value.to_string() }
    }
}

impl System {
    /// The names of its labels.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.keys().map(String::as_str)
    }

    /// The names of its actions.
    pub fn actions(&self) -> &[String] {
        &self.actions
    }
}
