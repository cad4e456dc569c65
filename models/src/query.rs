//! The parts of a property whose value in a state depends on other states.

use dashu::rational::RBig;
use games::mdp::Limit;
use games::{Direction, Objective};

use crate::expr::Op;
use crate::{Expr, Place};

#[derive(Debug)]
pub(crate) enum Query {
    /// The label `"init"`.
    Initial,
    /// The label `"deadlock"`.
    Deadlock,
    Value(Quantity),
    /// The operation is `<`, `<=`, `>=` or `>`, and the bound is not negative.
    Threshold(Quantity, Op, RBig),
    Filter(Filter),
}

#[derive(Debug)]
pub(crate) struct Quantity {
    pub(crate) measure: Measure,
    pub(crate) direction: Direction,
    pub(crate) place: Place,
}

/// In discrete time, every time is a whole number of steps.
#[derive(Debug)]
pub(crate) enum Measure {
    Next(Expr),
    Until(Until),
    /// An until that has no bound on time, and has these others.
    RewardBounded(Until, Vec<Bound>),
    /// The probability of any other path.
    Temporal(Ltl),
    /// The probability of a path, given another over the same atoms.
    Conditional(Ltl, ltl::Formula),
    /// 1 for a path that satisfies the formula, and else 0. The adversary picks the whole path, so this gives CTL's `E`
    /// if it maximises, and `A` if it minimises.
    Quantified(Ltl),
    SteadyState(Expr),
    /// Of the reward structure with this index.
    Reward(usize, Earning),
}

/// `stay U[from, to] goal`, or its negation. `F`, `G`, `W` and `R` come to this.
#[derive(Debug)]
pub(crate) struct Until {
    pub(crate) is_negated: bool,
    pub(crate) stay: Expr,
    pub(crate) goal: Expr,
    /// The earliest time at which the goal counts. None means from the start.
    pub(crate) from: Option<RBig>,
    /// The latest time at which the goal counts. It is not before `from`.
    pub(crate) to: Option<RBig>,
    /// Whether `to` itself is too late. That matters only in a timed automaton.
    pub(crate) ends_strictly: bool,
}

/// A range for what has been earned when the goal is reached.
#[derive(Debug)]
pub(crate) struct Bound {
    /// The index of a reward structure. With none, steps are counted.
    pub(crate) reward: Option<usize>,
    pub(crate) from: Option<Limit>,
    pub(crate) to: Option<Limit>,
}

/// A formula of LTL. It negates only propositional atoms, so it is monotone in all that can be undecided.
#[derive(Debug)]
pub(crate) struct Ltl {
    pub(crate) formula: ltl::Formula,
    pub(crate) atoms: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) enum Earning {
    Reach(Expr),
    /// Until a co-safe formula is settled as true.
    CoSafe(Ltl),
    Total,
    Cumulative(RBig),
    Instant(RBig),
    LongRun,
}

/// One value made of those that `value` has in the `states`.
#[derive(Debug)]
pub(crate) struct Filter {
    pub(crate) fold: Fold,
    pub(crate) value: Expr,
    pub(crate) states: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Min,
    Max,
    Sum,
    Average,
    Count,
    ForAll,
    Exists,
    /// The value in the state whose variables are least, in the order of their declarations.
    First,
    /// The value in the one state that there must be.
    State,
    /// From the least value to the greatest.
    Range,
    /// True in those of the states that have the least value.
    ArgMin,
    ArgMax,
    /// The value itself, in each state. Those in the states are listed, unless they are 0.
    Print,
    PrintAll,
}

impl Query {
    pub(crate) fn quantity(&self) -> Option<&Quantity> {
        match self {
            Self::Value(quantity) | Self::Threshold(quantity, ..) => Some(quantity),
            _ => None,
        }
    }

    pub(crate) fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Filter(Filter { value, states, .. }) => vec![value, states],
            _ => self.quantity().map_or(Vec::new(), |it| it.measure.formulas()),
        }
    }
}

impl Expr {
    /// The propositional formulas that this property asks to reach. If one holds in no state, that is probably a
    /// mistake. It is not under `P<=0`, which asks exactly that.
    pub(crate) fn targets(&self) -> Vec<Expr> {
        let mut all = Vec::new();
        self.walk(&mut |part| match part.as_query() {
            Some(Query::Threshold(_, Op::AtMost, bound)) if bound.is_zero() => {}
            query => match query.and_then(Query::quantity).map(|it| &it.measure) {
                Some(
                    Measure::Until(Until { is_negated: false, goal, .. })
                    | Measure::RewardBounded(Until { is_negated: false, goal, .. }, _)
                    | Measure::Reward(_, Earning::Reach(goal)),
                ) if goal.is_propositional => {
                    all.push(goal.clone());
                }
                _ => {}
            },
        });
        all
    }
}

impl Until {
    /// The objective of the game that it comes to, if its time bounds are ignored.
    pub(crate) fn objective(&self) -> Objective {
        if self.is_negated { Objective::Avoid } else { Objective::Reach }
    }
}

impl Measure {
    /// The objective of the game that it comes to. None if it has a bound, needs an automaton, or is a
    /// long-run average.
    pub(crate) fn objective(&self) -> Option<Objective> {
        match self {
            Self::Until(until @ Until { from: None, to: None, .. }) => Some(until.objective()),
            Self::Reward(_, Earning::Reach(_)) => Some(Objective::RewardToGoal),
            Self::Reward(_, Earning::Total) => Some(Objective::TotalReward { most: None }),
            _ => None,
        }
    }

    /// Its state formulas. Making any of them true in more states moves the measure in one and the same direction,
    /// unless it is conditional.
    pub(crate) fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Next(formula) | Self::SteadyState(formula) | Self::Reward(_, Earning::Reach(formula)) => {
                vec![formula]
            }
            Self::Until(until) | Self::RewardBounded(until, _) => vec![&until.stay, &until.goal],
            Self::Temporal(path)
            | Self::Conditional(path, _)
            | Self::Quantified(path)
            | Self::Reward(_, Earning::CoSafe(path)) => path.atoms.iter().collect(),
            Self::Reward(..) => Vec::new(),
        }
    }

    /// Whether it is solved on a product with an automaton.
    pub(crate) fn needs_automaton(&self) -> bool {
        matches!(
            self,
            Self::Temporal(_)
                | Self::Conditional(..)
                | Self::Quantified(_)
                | Self::Reward(_, Earning::CoSafe(_))
        )
    }

    pub(crate) fn is_long_run(&self) -> bool {
        matches!(self, Self::SteadyState(_) | Self::Reward(_, Earning::LongRun))
    }
}
