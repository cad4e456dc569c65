//! Finds why the bounds of a solved game differ.
//!
//! Why there always is advice: in the game for one of the two bounds, both players optimise in the same direction.
//! Suppose that their optimal play meets no frontier node, and no node where player 1 moves differently for the other
//! bound. Then the adversary can force the same play in the other game, so the bounds are equal. Hence, if the bounds
//! differ and the strategies are optimal, some pivot or frontier node has positive weight.

use super::best_bounds::Knowledge;
use super::both_bounds::{Analysis, Task};
use super::weights::weights;
use crate::Direction::{self, Maximise, Minimise};
use crate::graph::{Class, Extractor, Opponent, ensure_progress};
use crate::interrupt::Expired;
use crate::{Advice, Game, Kind, NodeId, Pivot, Player};

/// The nodes that come first are the likeliest, and so many of them show what serves the adversary.
const MOST_ADVANTAGES: usize = 1 << 12;

/// The strategies for the lower bound and for the upper one.
type Strategies = [Vec<NodeId>; 2];

fn index(side: Direction) -> usize {
    usize::from(side == Maximise)
}

/// Compares the strategies for the two bounds. If they show no difference that a play reaches, it tries again without
/// breaking ties, and then with strategies computed in rationals, which may add to `knowledge`.
pub(super) fn advise(
    task: Task,
    analysis: &mut Analysis,
    knowledge: &mut Knowledge,
) -> Result<Advice, Expired> {
    if analysis.solutions.len() == 1 {
        return Ok(Advice::default());
    }
    let has_weight =
        |advice: &Advice| !advice.frontier.is_empty() || advice.pivots.iter().any(|pivot| pivot.weight > 0.0);
    let advisor = Advisor { task, analysis };
    let advice = advisor.compare(&advisor.agree(advisor.solved())?)?;
    if has_weight(&advice) {
        return Ok(advice);
    }
    // The moves that seemed tied were not: the bounds differ by less than the rounding error.
    let advice = advisor.compare(&advisor.solved())?;
    if has_weight(&advice) {
        return Ok(advice);
    }
    for side in [Minimise, Maximise] {
        analysis.use_rationals(task, side, knowledge);
    }
    let advisor = Advisor { task, analysis };
    advisor.compare(&advisor.solved())
}

struct Advisor<'a> {
    task: Task<'a>,
    analysis: &'a Analysis,
}

impl Advisor<'_> {
    fn solved(&self) -> Strategies {
        [Minimise, Maximise].map(|side| self.analysis.solution(side).strategy.clone())
    }

    fn differ(&self, strategies: &Strategies, node: NodeId) -> bool {
        self.task.game.kind(node) == Kind::Choice(Player::Abstraction)
            && strategies[0][node.index()] != strategies[1][node.index()]
    }

    /// Whether, for the bound `side`, the floats cannot tell `next` from the solver's move at `node`.
    fn is_tied(&self, side: Direction, node: NodeId, next: NodeId) -> bool {
        let (problem, solution) = (self.task.problem(side), self.analysis.solution(side));
        let best = solution.values[solution.strategy[node.index()].index()];
        let value = solution.values[next.index()];
        best.overlaps(value) && problem.class(best) == problem.class(value)
    }

    /// A successor that is best for both bounds, and `allowed`. The solver's move for the reachability player is tried
    /// first, since it is known not to close a cycle.
    fn common_move(&self, node: NodeId, allowed: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let reachability_player = self.task.query.objective.reachability_player();
        let own = [reachability_player, reachability_player.opposite()]
            .map(|side| self.analysis.solution(side).strategy[node.index()]);
        let mut moves = own.iter().chain(self.task.game.successors(node)).copied();
        moves.find(|&next| {
            self.is_tied(Minimise, node, next) && self.is_tied(Maximise, node, next) && allowed(next)
        })
    }

    /// Makes player 1's strategies agree on ties, where they stay optimal.
    fn agree(&self, mut strategies: Strategies) -> Result<Strategies, Expired> {
        let mut extractor = Extractor::new(self.task.game.nodes().len());
        for segment in self.analysis.sccs.segments() {
            self.task.grace.for_passes().check()?;
            let nodes = segment.nodes.iter().copied().map(NodeId::from_raw);
            let disputed: Vec<NodeId> = nodes.filter(|&node| self.differ(&strategies, node)).collect();
            if !segment.cyclic {
                for node in disputed {
                    if let Some(next) = self.common_move(node, |_| true) {
                        strategies.iter_mut().for_each(|strategy| strategy[node.index()] = next);
                    }
                }
            } else if !disputed.is_empty() {
                self.agree_on_cycles(segment.nodes, &disputed, &mut strategies, &mut extractor);
            }
        }
        Ok(strategies)
    }

    /// Like [`Self::agree`], within a component with cycles. There a tied move may keep the play in a cycle for ever.
    /// That would spoil the reachability player's strategy, and a strategy that has to earn an infinite reward, so such
    /// moves are undone.
    fn agree_on_cycles(
        &self,
        nodes: &[u32],
        disputed: &[NodeId],
        strategies: &mut Strategies,
        extractor: &mut Extractor,
    ) {
        let reachability_player = self.task.query.objective.reachability_player();
        let (problem, solution) =
            (self.task.problem(reachability_player), self.analysis.solution(reachability_player));
        let game = problem.game;
        let component = extractor.extract(nodes, |node| {
            // If the adversary optimises in the reachability player's direction, its moves are fixed to its strategy.
            let is_fixed = game.kind(node) == Kind::Choice(Player::Adversary)
                && problem.adversary == reachability_player;
            let is_open =
                move |&(_, next): &(_, NodeId)| !is_fixed || next == solution.strategy[node.index()];
            problem.describe(node, game.edges(node).filter(is_open))
        });
        let is_outside = |next| extractor.local(next).is_none_or(|local| local as usize >= nodes.len());
        let upper = self.analysis.solution(Maximise);
        for &node in disputed {
            let is_finite = upper.values[node.index()].lo.is_finite();
            let allowed = |next| is_finite || next == upper.strategy[node.index()] || is_outside(next);
            if let Some(next) = self.common_move(node, allowed) {
                strategies.iter_mut().for_each(|strategy| strategy[node.index()] = next);
            }
        }
        let (origins, moves) = (extractor.origins(), &mut strategies[index(reachability_player)]);
        let mut local: Vec<u32> =
            nodes.iter().map(|&node| extractor.local(moves[node as usize]).unwrap_or(0)).collect();
        let may_stay = |node: usize| {
            let value = solution.values[origins[node].index()];
            match reachability_player {
                Maximise => value.hi == 0.0 || value.lo.is_infinite() || component.earns(node),
                Minimise => problem.class(value) == Class::Top,
            }
        };
        let is_own =
            |node: usize, next: u32| origins[next as usize] == solution.strategy[origins[node].index()];
        ensure_progress(&component, &mut local, (reachability_player, Opponent::Free), may_stay, is_own);
        for &node in disputed {
            let own = extractor.local(node).expect("a disputed node is in the component");
            moves[node.index()] = origins[local[own as usize] as usize];
        }
    }

    fn advantage(&self, node: NodeId) -> Option<(NodeId, usize, f64)> {
        let sure = self.task.game.successors(node).iter().map(|&next| match self.task.query.direction {
            Maximise => self.analysis.bounds(next).lower,
            Minimise => -self.analysis.bounds(next).upper,
        });
        let (index, best) = sure.clone().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let advantage = best - sure.fold(best, f64::min);
        (advantage > 0.0 && advantage.is_finite()).then_some((node, index, advantage))
    }

    fn compare(&self, strategies: &Strategies) -> Result<Advice, Expired> {
        let Self { task, analysis } = *self;
        let deadline = task.grace.for_passes();
        let [low, high] = task.on_both_sides(|side| {
            weights(task.problem(side), &analysis.sccs, &strategies[index(side)], deadline)
        });
        let (low, high) = (low?, high?);
        let weight = |node: NodeId| low[node.index()].max(high[node.index()]).min(1.0);
        let bounds = |node: NodeId| analysis.bounds(node);
        let frontier_worth = task.problem(Maximise).top;
        let mut advice = Advice { bounds: bounds(Game::START), frontier_worth, ..Advice::default() };
        let mut distances = None;
        for node in task.game.nodes() {
            deadline.check_at(node.index())?;
            match task.game.kind(node) {
                Kind::Frontier if weight(node) > 0.0 => advice.frontier.push((node, weight(node))),
                Kind::Choice(Player::Adversary) if advice.advantages.len() < MOST_ADVANTAGES => {
                    advice.advantages.extend(self.advantage(node));
                }
                Kind::Choice(Player::Abstraction) => {
                    let successors = task.game.successors(node);
                    let [lower, upper] = strategies.each_ref().map(|strategy| strategy[node.index()]);
                    let (pivots, upper) = match successors.iter().find(|&&next| next != lower) {
                        _ if lower != upper => (&mut advice.pivots, upper),
                        Some(&other) if weight(node) > 0.0 => (&mut advice.agreed, other),
                        _ => continue,
                    };
                    advice.values.extend(successors.iter().map(|&next| (next, bounds(next))));

                    pivots.push(Pivot {
                        node,
                        lower,
                        upper,
                        conflict: self.common_move(node, |_| true).is_none(),
                        gap: bounds(node).gap(),
                        weight: weight(node),
                        distance: distances.get_or_insert_with(|| distances_from_start(task.game))
                            [node.index()],
                    });
                }
                _ => {}
            }
        }
        advice.agreed.retain(|pivot| pivot.gap > 0.0);
        Ok(advice)
    }
}

fn distances_from_start(game: &Game) -> Vec<u32> {
    let mut distances = vec![u32::MAX; game.nodes().len()];
    distances[Game::START.index()] = 0;
    game.breadth_first(|node, next| distances[next.index()] = distances[node.index()] + 1);
    distances
}
