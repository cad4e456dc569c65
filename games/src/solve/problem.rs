//! The game for one of the two bounds: each node belongs to a maximiser, a minimiser or chance, and each end has a
//! value.

use dashu::rational::RBig;

use crate::arithmetic::{Exact, Interval};
use crate::graph::{Class, Owner};
use crate::{Direction, Game, Kind, NodeId, NumberId, Objective, Player, Query};

/// One bound of a game for a query.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(crate) game: &'a Game,
    pub(crate) objective: &'a Objective,
    /// The direction in which player 1 optimises, and in which the frontier is valued. It minimises for the lower
    /// bound.
    pub(crate) side: Direction,
    pub(crate) adversary: Direction,
    /// The value of [`Class::Top`].
    pub(crate) top: f64,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(game: &'a Game, query: &'a Query, side: Direction) -> Self {
        let objective = &query.objective;
        Self { game, objective, side, adversary: query.direction, top: objective.top() }
    }

    /// Who moves at `node`, unless plays end there.
    #[inline]
    pub(crate) fn owner(&self, node: NodeId) -> Option<Owner> {
        match self.game.kind(node) {
            Kind::Chance => Some(Owner::Chance),
            Kind::Choice(Player::Abstraction) => Some(Owner::Player(self.side)),
            Kind::Choice(Player::Adversary) => Some(Owner::Player(self.adversary)),
            Kind::Goal | Kind::Miss | Kind::Frontier => None,
        }
    }

    #[inline]
    pub(crate) fn reward(&self, node: NodeId) -> NumberId {
        if self.top == 1.0 { NumberId::ZERO } else { self.game.reward(node) }
    }

    /// The value of a node at which plays end.
    pub(crate) fn final_value(&self, kind: Kind) -> Exact {
        let is_top = match (kind, self.objective) {
            (Kind::Frontier, Objective::TotalReward { most: Some(most) })
                if self.side == Direction::Maximise =>
            {
                return Exact::Finite(most.clone());
            }
            (Kind::Frontier, _) => self.side == Direction::Maximise,
            (Kind::Goal, Objective::Reach) | (Kind::Miss, Objective::Avoid | Objective::RewardToGoal) => true,
            _ => false,
        };
        if is_top { Exact::of_float(self.top) } else { Exact::Finite(RBig::ZERO) }
    }

    /// The class of a solved node's value.
    #[inline]
    pub(crate) fn class(&self, value: Interval) -> Class {
        match value {
            Interval { hi: 0.0, .. } => Class::Zero,
            Interval { lo, .. } if lo == self.top => Class::Top,
            _ => Class::Between,
        }
    }

    /// The edges of `node`, without the moves that are surely worse than another, given the `value` of each successor.
    #[inline]
    pub(crate) fn viable_edges<V: Fn(NodeId) -> Interval + Copy>(
        &self,
        node: NodeId,
        value: V,
    ) -> impl Iterator<Item = (NumberId, NodeId)> + use<'a, V> {
        let options = self.game.successors(node).iter().map(|&next| value(next));
        let viable = match self.owner(node) {
            Some(Owner::Player(Direction::Minimise)) => {
                let best = options.fold(Interval::point(f64::INFINITY), Interval::min);
                Interval { lo: 0.0, hi: best.hi.min(f64::MAX).max(best.lo) }
            }
            Some(Owner::Player(Direction::Maximise)) => options.fold(Interval::ZERO, Interval::max),
            _ => Interval::EMPTY,
        };
        let is_draw = viable == Interval::EMPTY;
        self.game.edges(node).filter(move |&(_, next)| is_draw || value(next).overlaps(viable))
    }

    /// What [`Extractor::extract`](crate::graph::Extractor::extract) asks about a node that has `edges`.
    #[inline]
    pub(crate) fn describe<I>(&self, node: NodeId, edges: I) -> (Owner, NumberId, I) {
        (self.owner(node).expect("plays go on from a node on a cycle"), self.reward(node), edges)
    }
}
