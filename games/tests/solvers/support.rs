//! Short ways to write a game and to ask about it.

use dashu::rational::RBig;
use games::{
    Abstraction, Advice, Bounds, Comparison, Direction, Exact, Game, Interrupt, NodeId, Objective, Outcome,
    Precision, Query, Size, Status, Threshold, verify,
};

pub(crate) fn ratio(numerator: u64, denominator: u64) -> RBig {
    RBig::from(numerator) / RBig::from(denominator)
}

pub(crate) fn query(objective: Objective, direction: Direction) -> Query {
    Query { objective, direction, threshold: None, precision: Precision::Relative(1e-6), exact: false }
}

pub(crate) fn with_threshold(query: &Query, comparison: Comparison, bound: &RBig) -> Query {
    Query { threshold: Some(Threshold { comparison, bound: bound.clone() }), ..query.clone() }
}

/// An engine that has one game.
pub(crate) struct Fixed<'a>(pub(crate) &'a Game);

impl Abstraction for Fixed<'_> {
    fn build(&mut self, _: &Interrupt) {}

    fn game(&self) -> &Game {
        self.0
    }

    fn size(&self) -> Size {
        Size::default()
    }

    fn refine(&mut self, _: &Advice, _: &Interrupt) -> bool {
        false
    }
}

pub(crate) fn ask(game: &Game, query: &Query) -> Outcome {
    games::self_check::enable();
    verify(&mut Fixed(game), query, None, &Interrupt::default(), &mut |_| {})
}

pub(crate) fn exactly(float: f64) -> Exact {
    assert!(float >= 0.0, "{float} is no bound");
    RBig::try_from(float).map_or(Exact::Infinite, Exact::Finite)
}

pub(crate) fn contains(bounds: Bounds, value: &Exact) -> bool {
    exactly(bounds.lower) <= *value && *value <= exactly(bounds.upper)
}

pub(crate) fn draw(game: &mut Game, node: NodeId, distribution: &[(RBig, NodeId)]) {
    assert_eq!(distribution.iter().fold(RBig::ZERO, |sum, (p, _)| sum + p), RBig::ONE);
    let edges: Vec<_> = distribution.iter().map(|(p, next)| (game.numbers.intern(p), *next)).collect();
    game.define_chance(node, edges);
}

pub(crate) fn earn(game: &mut Game, node: NodeId, reward: &RBig) {
    let reward = game.numbers.intern(reward);
    game.set_reward(node, reward);
}

/// Makes `node` go to `heads` with probability `p`, and else to `tails`.
pub(crate) fn flip(game: &mut Game, node: NodeId, p: &RBig, heads: NodeId, tails: NodeId) {
    draw(game, node, &[(p.clone(), heads), (RBig::ONE - p, tails)]);
}

/// A new node that goes to `heads` with probability `p`, and else to `tails`.
pub(crate) fn coin(game: &mut Game, p: &RBig, heads: NodeId, tails: NodeId) -> NodeId {
    let node = game.add_node();
    flip(game, node, p, heads, tails);
    node
}

/// Checks that the bounds converge around `value`, and returns them.
#[track_caller]
pub(crate) fn assert_converges(game: &Game, query: &Query, value: &RBig) -> Bounds {
    let outcome = ask(game, query);
    assert_eq!(outcome.status, Status::Converged, "{:?}", outcome.bounds);
    assert!(contains(outcome.bounds, &Exact::Finite(value.clone())), "{:?}", outcome.bounds);
    outcome.bounds
}

/// Checks that the bounds converge around `value`, and that rationals find it.
#[track_caller]
pub(crate) fn assert_value(game: &Game, query: &Query, value: &RBig) {
    assert_converges(game, query, value);
    let exact = ask(game, &Query { exact: true, ..query.clone() }).exact;
    assert_eq!(exact, Some(Exact::Finite(value.clone())));
}
