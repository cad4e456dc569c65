//! How much of a model its properties need.

use std::collections::BTreeSet;

use crate::expr::{Node, Op};
use crate::query::{Earning, Filter, Measure, Query, Until};
use crate::{Expr, System};

/// What to build.
#[derive(Debug)]
pub struct Needs {
    /// Holds in the states that need no successors. It is propositional.
    pub(crate) decided: Option<Expr>,
    /// Indices of reward structures.
    pub(crate) rewards: BTreeSet<usize>,
    /// Those of them that are needed edge by edge.
    pub(crate) bounded: BTreeSet<usize>,
    /// Whether to note where each choice comes from.
    pub(crate) origins: bool,
    pub(crate) most_bytes: usize,
}

impl Needs {
    /// Every state and every reward.
    pub fn all(system: &System) -> Self {
        Self {
            decided: None,
            rewards: (0..system.rewards.len()).collect(),
            bounded: (0..system.rewards.len()).collect(),
            origins: true,
            most_bytes: usize::MAX,
        }
    }

    /// What gives these `properties` their values in the initial states.
    pub fn of(properties: &[Expr]) -> Self {
        let (mut rewards, mut bounded) = (BTreeSet::new(), BTreeSet::new());
        let mut note = |part: &Expr| match part.as_query().and_then(Query::quantity).map(|it| &it.measure) {
            Some(Measure::Reward(index, _)) => _ = rewards.insert(*index),
            Some(Measure::RewardBounded(_, bounds)) => {
                bounded.extend(bounds.iter().filter_map(|it| it.reward))
            }
            _ => {}
        };
        properties.iter().for_each(|property| property.walk(&mut note));
        rewards.extend(&bounded);
        Self { decided: decided_by_all(properties), rewards, bounded, origins: false, most_bytes: usize::MAX }
    }

    /// The same needs, with a limit on memory. A model that takes more has [outgrown](crate::Stop::Outgrown) the
    /// engine.
    pub fn within(self, most_bytes: usize) -> Self {
        Self { most_bytes, ..self }
    }
}

fn decided_by_all(properties: &[Expr]) -> Option<Expr> {
    let place = properties.first()?.place;
    Expr::apply(Op::And, properties.iter().map(decided).collect::<Option<_>>()?, place).ok()
}

/// The states past which nothing changes the value that `property` has in an initial state.
fn decided(property: &Expr) -> Option<Expr> {
    let everywhere = Some(Expr::truth(true, property.place));
    let query = match &property.node {
        Node::Query(query) => &**query,
        Node::Apply(_, operands) if !property.is_propositional => return decided_by_all(operands),
        _ => return everywhere,
    };
    let formula = match query {
        Query::Initial => everywhere?,
        Query::Filter(Filter { value, states, .. }) if matches!(states.as_query(), Some(Query::Initial)) => {
            decided(value)?
        }
        _ => match &query.quantity()?.measure {
            Measure::RewardBounded(_, bounds) if bounds.iter().any(|it| it.from.is_some()) => return None,
            Measure::Until(Until { stay, goal, from: None, .. })
            | Measure::RewardBounded(Until { stay, goal, .. }, _) => {
                Expr::apply(Op::Or, vec![goal.clone(), stay.not().ok()?], property.place).ok()?
            }
            Measure::Reward(_, Earning::Reach(goal)) => goal.clone(),
            _ => return None,
        },
    };
    // Constant folding may have dropped a nested query from `formula`. The checker still evaluates that query, and it
    // needs every state.
    let is_flat =
        query.quantity().is_none_or(|it| it.measure.formulas().iter().all(|it| it.is_propositional));
    is_flat.then_some(formula)
}
