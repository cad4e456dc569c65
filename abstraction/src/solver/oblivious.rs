//! Bounds from a diagram in which the adversary would see too much.
//!
//! Player 1 may see too much, so it takes the adversary's place. That alone leaves one bound trivial. So the adversary may
//! instead follow an *oblivious* strategy, which fixes each of its bits whatever is drawn. Any order of the variables counts those right.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::diagram::Decision;

/// The strategies seek or avoid one of so many leaves.
const MOST_LEAVES: usize = 4;
/// A larger diagram is not copied for each strategy.
const MOST_NODES: usize = 1 << 16;

/// A game whose bounds hold for the diagram. `levels` has the place in the order of each node's variable.
pub(super) fn bounding_game(diagram: &[Decision], levels: &[usize]) -> Vec<Decision> {
    let leaves = diagram.iter().positions(|it| matches!(it, Decision::Leaf(_)));
    let aims = iproduct!(leaves.take(if diagram.len() <= MOST_NODES { MOST_LEAVES } else { 0 }), [1.0, -1.0]);
    let strategies = aims.map(|(leaf, worth)| Some(greedy(diagram, levels, leaf, worth))).unique();
    let mut game = IndexSet::new();
    let roots =
        Vec::from_iter(strategies.chain([None]).map(|sides| copy(diagram, sides.as_deref(), &mut game)));
    let mut game = Vec::from_iter(game);
    // The first choice has one option twice, so that the root comes last even if there is no other.
    roots.iter().fold(roots[0], |others, &root| {
        game.push(Decision::Adversary([others, root]));
        game.len() - 1
    });
    game
}

/// For each of the adversary's nodes, the side that its variable is set to. From the top down, each is set as is best for
/// the `worth` of the leaf, were the later ones picked with full knowledge.
fn greedy(diagram: &[Decision], levels: &[usize], leaf: usize, worth: f64) -> Vec<bool> {
    let share = |decision: &Decision| {
        if let Decision::Chance(_, heads) = decision { heads.to_f64().value() } else { 0.5 }
    };
    let mut values = Vec::<f64>::with_capacity(diagram.len());
    for (node, decision) in diagram.iter().enumerate() {
        values.push(match (decision, decision.successors()) {
            (_, None) => f64::from(node == leaf) * worth,
            (Decision::Adversary(_), Some([low, high])) => values[low].max(values[high]),
            (_, Some([low, high])) => values[low] + share(decision) * (values[high] - values[low]),
        });
    }
    let (mut chances, mut sides) = (vec![0.0; diagram.len()], vec![false; diagram.len()]);
    chances[diagram.len() - 1] = 1.0;
    let inner = diagram.iter().enumerate().filter_map(|(node, it)| Some((node, it.successors()?)));
    let inner = Vec::from_iter(inner.sorted_by_key(|it| levels[it.0]));
    for level in inner.chunk_by(|a, b| levels[a.0] == levels[b.0]) {
        let gain: f64 =
            level.iter().map(|&(node, [low, high])| chances[node] * (values[high] - values[low])).sum();
        for &(node, [low, high]) in level {
            sides[node] = matches!(diagram[node], Decision::Adversary(_)) && gain > 0.0;
            let heads = if let Decision::Adversary(_) = diagram[node] {
                sides[node].into()
            } else {
                share(&diagram[node])
            };
            chances[low] += chances[node] * (1.0 - heads);
            chances[high] += chances[node] * heads;
        }
    }
    sides
}

/// Adds the diagram to the game, and returns its root. The adversary's nodes take their `sides`, or else are player 1's.
fn copy(diagram: &[Decision], sides: Option<&[bool]>, game: &mut IndexSet<Decision>) -> usize {
    let mut copies = Vec::<usize>::with_capacity(diagram.len());
    for (node, decision) in diagram.iter().enumerate() {
        copies.push(match (decision, decision.successors().map(|next| next.map(|it| copies[it])), sides) {
            (_, None, _) => game.insert_full(decision.clone()).0,
            (_, Some([low, high]), _) if low == high => low,
            (Decision::Adversary(_), Some(next), Some(sides)) => next[usize::from(sides[node])],
            (Decision::Chance(_, heads), Some(next), _) => {
                game.insert_full(Decision::Chance(next, heads.clone())).0
            }
            (_, Some(next), _) => game.insert_full(Decision::Abstraction(next)).0,
        });
    }
    copies[diagram.len() - 1]
}
