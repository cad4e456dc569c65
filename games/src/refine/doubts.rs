//! Turns advice on the [reduction](crate::endless) of a marked game into advice on that game.

use rustc_hash::{FxHashMap, FxHashSet};

use super::both_bounds::Analysis;
use crate::endless::Reduction;
use crate::{Advice, Direction, Game, NodeId, Pivot};

/// A pivot at a gate is none of the `game`'s. What keeps the bounds apart there is that player 1 can spoil the marks of
/// that end component, so each of its choices in it takes the gate's place.
pub(super) fn blame_choices(
    advice: &mut Advice,
    game: &Game,
    Reduction { doubts, .. }: &Reduction,
    analysis: &Analysis,
    adversary: Direction,
) {
    let added: FxHashSet<NodeId> = doubts.iter().flat_map(|it| [it.gate, it.copy]).collect();
    let gates: FxHashMap<NodeId, Pivot> =
        advice.pivots.extract_if(.., |it| added.contains(&it.node)).map(|it| (it.node, it)).collect();
    let (hostile, mut blamed) = (&analysis.solution(adversary.opposite()).strategy, Vec::new());
    for doubt in doubts {
        let Some(gate) = gates.get(&doubt.gate).filter(|it| it.weight > 0.0) else { continue };
        for &node in &doubt.choices {
            let (successors, own) =
                (game.successors(node), hostile[if node == doubt.gate { doubt.copy } else { node }.index()]);
            let Some(&other) = successors.iter().find(|&&next| next != own) else { continue };
            let (lower, upper) = if adversary == Direction::Maximise { (own, other) } else { (other, own) };
            advice.values.extend(successors.iter().map(|&next| (next, analysis.bounds(next))));
            blamed.push(Pivot { node, lower, upper, ..*gate });
        }
    }
    let replaced: FxHashSet<NodeId> = blamed.iter().map(|it| it.node).chain(added).collect();
    advice.pivots.retain(|it| !replaced.contains(&it.node));
    advice.agreed.retain(|it| !replaced.contains(&it.node));
    advice.pivots.extend(blamed);
}
