//! Qualitative analysis: finds the nodes whose value is 0, 1 or infinite.
//!
//! At the nodes that remain, values are positive and finite, and the [reachability
//! player](Objective::reachability_player) can ensure that no play stays among them for ever without a reward. The
//! numerical solvers rely on that.

use super::attractor::{Region, Role, almost_sure, positive};
use super::{Component, Owner};
use crate::Direction::{Maximise, Minimise};
use crate::interrupt::{Deadline, Expired};
use crate::{Direction, Objective};

/// What the graph tells of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Zero,
    Between,
    /// 1 for a probability, and infinity for a reward.
    Top,
}

/// The class of each inner node, and optimal moves where that is not [`Class::Between`].
pub(crate) struct Classes {
    pub(crate) classes: Vec<Class>,
    pub(crate) strategy: Vec<u32>,
}

impl Classes {
    /// Gives `class`, and the region's move, to each unclassified node that is `inside` the region, or else outside it.
    /// Returns whether there were any.
    fn settle(&mut self, region: &Region, inside: bool, class: Class) -> bool {
        let mut any = false;
        for (node, old) in self.classes.iter_mut().enumerate() {
            if region.inside[node] == inside && *old == Class::Between {
                (*old, self.strategy[node], any) = (class, region.strategy[node], true);
            }
        }
        any
    }
}

/// Classifies the nodes of a strongly connected component, given the class of each exit. A play can get from each
/// node to each exit unless a player prevents it, which often saves a search.
pub(crate) fn classify(
    component: &Component,
    objective: &Objective,
    exit_class: impl Fn(usize) -> Class,
    deadline: Deadline,
) -> Result<Classes, Expired> {
    let len = component.len();
    let mut result = Classes { classes: vec![Class::Between; len], strategy: component.any_strategy() };
    let exit = |node: usize| (node >= len).then(|| exit_class(node));
    let exits = || (len..component.len_with_exits()).map(&exit_class);
    let has_exit = |class| exits().any(|it| it == class);
    let has_only = |class| exits().all(|it| it == class);
    let reach = |player: Direction, wanted: &dyn Fn(Class) -> bool, for_free: bool| {
        let role = |node| match exit(node) {
            Some(class) if wanted(class) => Role::Won,
            None if !(for_free && component.earns(node)) => Role::Neutral,
            _ => Role::Lost,
        };
        almost_sure(component, player, role, deadline)
    };
    match objective {
        Objective::Reach | Objective::Avoid => {
            let reachability_player = objective.reachability_player();
            let (worst, best) = if reachability_player == Maximise {
                (Class::Zero, Class::Top)
            } else {
                (Class::Top, Class::Zero)
            };
            if component.has_player(reachability_player.opposite()) || has_only(worst) {
                let is_hopeful = |node| exit(node).is_some_and(|class| class != worst);
                result.settle(&positive(component, reachability_player, is_hopeful), false, worst);
            }
            if has_exit(best) && (component.has_player(reachability_player) || has_only(best)) {
                result.settle(&reach(reachability_player, &|class| class == best, false)?, true, best);
            }
        }
        Objective::RewardToGoal => {
            if component.has_player(Maximise) || has_exit(Class::Top) || exits().len() == 0 {
                result.settle(&reach(Minimise, &|class| class != Class::Top, false)?, false, Class::Top);
            }
            if has_exit(Class::Zero) {
                result.settle(&reach(Minimise, &|class| class == Class::Zero, true)?, true, Class::Zero);
            }
        }
        Objective::TotalReward { .. } => {
            let pays = |node| component.earns(node) || exit(node).is_some_and(|class| class != Class::Zero);
            result.settle(&positive(component, Maximise, pays), false, Class::Zero);
            settle_endless_rewards(component, &mut result, &exit_class, deadline)?;
        }
    }
    debug_assert!(component.nodes().all(|node| {
        component.owner(node) == Owner::Chance || component.successors(node).contains(&result.strategy[node])
    }));
    Ok(result)
}

/// A total reward is infinite where the maximiser has a chance of getting to an infinite exit, or to where
/// it earns infinitely often almost surely.
fn settle_endless_rewards(
    component: &Component,
    result: &mut Classes,
    exit_class: &impl Fn(usize) -> Class,
    deadline: Deadline,
) -> Result<(), Expired> {
    let is_top = |result: &Classes, node: usize| {
        result.classes.get(node).copied().unwrap_or_else(|| exit_class(node)) == Class::Top
    };
    loop {
        let attracted = positive(component, Maximise, |node| is_top(result, node));
        result.settle(&attracted, true, Class::Top);
        let role = |node| match node {
            _ if is_top(result, node) => Role::Won,
            _ if node >= component.len() => Role::Lost,
            _ if component.earns(node) => Role::Recurring,
            _ => Role::Neutral,
        };
        let endless = almost_sure(component, Maximise, role, deadline)?;
        if !result.settle(&endless, true, Class::Top) {
            return Ok(());
        }
    }
}
