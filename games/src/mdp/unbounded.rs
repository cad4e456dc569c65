//! Reachability and expected rewards with no bound on time, by the solvers of games.

use super::{Accuracy, FIRST, Interrupted, Mdp, Rewards, Solver, Values, Wanted, node};
use crate::game::Node;
use crate::interrupt::Grace;
use crate::self_check::{self, Claims};
use crate::solve::{self, Derivation, Effort, Problem, Solution, solve_exactly};
use crate::{Kind, NodeId, NumberId, Objective, Precision, Query};

impl Mdp {
    /// Puts the `rewards` into its game.
    pub(super) fn set_rewards(&mut self, rewards: &Rewards) {
        let (game, states) = (&mut self.game, self.states);
        debug_assert!(game.rewards.is_empty(), "a model has no rewards of its own");
        if !rewards.is_empty() {
            let earned = (0..game.nodes().len() - FIRST as usize).map(|index| rewards.at(index, states));
            game.rewards = [NumberId::ZERO; FIRST as usize].into_iter().chain(earned).collect();
        }
    }
}

impl Solver<'_> {
    /// The values of the `wanted` states under `objective`. Runs end at each state to which `end` gives the
    /// kind [`Kind::Goal`] or [`Kind::Miss`].
    pub fn unbounded(
        &mut self,
        objective: Objective,
        end: impl Fn(usize) -> Option<Kind>,
        rewards: &Rewards,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        let replace = |state| end(state).map(Node::end);
        self.altered(replace, rewards, |solver| solver.solve(objective, wanted))
    }

    /// The same values, with the index of an optimal one of its [choices](super::Mdp::choices) for each state at which
    /// runs do not end. That means nothing for a state that the `wanted` ones do not reach.
    pub fn unbounded_with_strategy(
        &mut self,
        objective: Objective,
        end: impl Fn(usize) -> Option<Kind>,
        rewards: &Rewards,
        wanted: Wanted,
    ) -> Result<(Values, Vec<Option<usize>>), Interrupted> {
        self.altered(
            |state| end(state).map(Node::end),
            rewards,
            |solver| {
                let (values, solution) = solver.solve_within(objective, wanted, usize::MAX, true)?;
                Ok((values, solver.choices_of(&solution)))
            },
        )
    }

    /// One of those two, so that no strategy takes memory unless it is wanted.
    pub(super) fn unbounded_and_maybe_strategy(
        &mut self,
        objective: Objective,
        end: impl Fn(usize) -> Option<Kind>,
        (rewards, wanted): (&Rewards, Wanted),
        wants_strategy: bool,
    ) -> Result<(Values, Vec<Option<usize>>), Interrupted> {
        if wants_strategy {
            self.unbounded_with_strategy(objective, end, rewards, wanted)
        } else {
            Ok((self.unbounded(objective, end, rewards, wanted)?, Vec::new()))
        }
    }

    pub(super) fn choices_of(&self, Solution { strategy, .. }: &Solution) -> Vec<Option<usize>> {
        let game = &self.mdp.game;
        let place = |own: NodeId| match game.kind(own) {
            Kind::Choice(_) => game.successors(own).iter().position(|&it| it == strategy[own.index()]),
            kind => (kind == Kind::Chance).then_some(0),
        };
        (0..self.mdp.states).map(node).map(place).collect()
    }

    /// Does `work` on a temporarily changed game: it has these `rewards`, and each state for which `replace` gives a
    /// node is replaced by that node, which earns nothing.
    pub(super) fn altered<T>(
        &mut self,
        replace: impl Fn(usize) -> Option<Node>,
        rewards: &Rewards,
        work: impl FnOnce(&Self) -> T,
    ) -> T {
        self.mdp.set_rewards(rewards);
        let (game, states) = (&mut self.mdp.game, self.mdp.states);
        let mut replaced = Vec::new();
        for state in 0..states {
            if let Some(new) = replace(state) {
                replaced.push((node(state), std::mem::replace(game.node_mut(node(state)), new)));
                game.rewards.get_mut(node(state).index()).into_iter().for_each(|it| *it = NumberId::ZERO);
            }
        }
        let result = work(self);
        let game = &mut self.mdp.game;
        replaced.into_iter().for_each(|(own, old)| *game.node_mut(own) = old);
        game.rewards = Vec::new();
        result
    }

    pub(super) fn solve(&self, objective: Objective, wanted: Wanted) -> Result<Values, Interrupted> {
        Ok(self.solve_within(objective, wanted, usize::MAX, false)?.0)
    }

    /// The bounds are those reached in so many [turns](solve::Solver::most_turns).
    pub(super) fn solve_within(
        &self,
        objective: Objective,
        wanted: Wanted,
        most_turns: usize,
        wants_strategy: bool,
    ) -> Result<(Values, Solution), Interrupted> {
        let (game, grace, tolerance) =
            (&self.mdp.game, Grace::new(self.interrupt), self.accuracy.tolerance());
        let (direction, precision) = (self.direction, Precision::Relative(tolerance));
        let query = Query { objective, direction, threshold: None, precision, exact: false };
        let problem = Problem::new(game, &query, direction);
        let sccs = self.mdp.sccs(wanted, |_| true, grace.for_passes())?;
        debug_assert!(sccs.nodes().iter().all(|&raw| game.kind(NodeId::from_raw(raw)) != Kind::Frontier));
        let effort = Effort { tolerance, gives_up_early: self.accuracy == Accuracy::Qualitative };
        let mut solver = solve::Solver::new(problem, effort, &grace);
        solver.most_turns = solver.most_turns.min(most_turns);
        if wants_strategy || self.accuracy == Accuracy::Exact || self_check::is_enabled() {
            solver = solver.with_strategy();
        }
        let mut solution = solver.solve(&sccs)?;

        let roots = wanted.states(self.mdp.states).map(node);
        let mut derivation = self_check::is_enabled().then(Derivation::new);
        let exact = (self.accuracy == Accuracy::Exact).then(|| {
            let roots: Vec<_> = roots.clone().collect();
            solve_exactly(problem, &mut solution, &roots, derivation.as_mut(), grace.for_numerics())
        });
        let exact = exact.flatten();
        if let Some(derivation) = &derivation {
            let claimed: Vec<_> = roots.clone().zip(exact.iter().flatten().cloned()).collect();
            for side in [direction, direction.opposite()] {
                let claims = Claims { game, query: &query, side, sccs: &sccs, solution: &solution };
                self_check::confirm_exactly(claims, (&claimed, derivation), grace.for_passes())?;
            }
        }
        let floats = || Values::Floats(roots.map(|root| solution.values[root.index()]).collect());
        Ok((exact.map_or_else(floats, Values::Exact), solution))
    }
}
