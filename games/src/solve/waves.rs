//! Groups of components that do not depend on each other, and so can be solved side by side.

use crate::graph::Segment;
use crate::{Game, NodeId, threads};

/// Waves take a pass over all nodes. That pays if one in so many lies in a component other than the largest.
const NODES_PER_SHARED: usize = 16;

/// Its nodes lead only to those of earlier waves, to those of `acyclic` that come before, and into their own component.
#[derive(Default)]
pub(super) struct Wave<'a> {
    pub(super) acyclic: Vec<u32>,
    pub(super) components: Vec<&'a [u32]>,
}

/// Whether to solve the `segments` in waves.
pub(super) fn would_pay<'a>(segments: impl Iterator<Item = Segment<'a>>) -> bool {
    let (mut all, mut cyclic, mut largest) = (0, 0, 0);
    for segment in segments {
        let own = if segment.cyclic { segment.nodes.len() } else { 0 };
        (all, cyclic, largest) = (all + segment.nodes.len(), cyclic + own, largest.max(own));
    }
    cyclic - largest >= all / NODES_PER_SHARED && threads::would_share(cyclic - largest)
}

/// Puts each of the `segments` into the earliest wave that it can be in.
///
/// `ready` is space to work in, which is all 0 between calls. It gets the first wave that can use each node's value.
pub(super) fn of<'a>(
    game: &Game,
    segments: impl Iterator<Item = Segment<'a>> + Clone,
    ready: &mut [u32],
) -> Vec<Wave<'a>> {
    let mut waves = Vec::<Wave>::new();
    for Segment { nodes, cyclic } in segments.clone().flat_map(Segment::components) {
        let wave = latest(game, nodes, ready);
        nodes.iter().for_each(|&node| ready[node as usize] = wave + u32::from(cyclic));
        if waves.len() == wave as usize {
            waves.push(Wave::default());
        }
        let wave = &mut waves[wave as usize];
        if cyclic { wave.components.push(nodes) } else { wave.acyclic.push(nodes[0]) }
    }
    segments.flat_map(|it| it.nodes).for_each(|&node| ready[node as usize] = 0);
    waves
}

/// The latest wave in which a successor of the `nodes` is `ready`.
fn latest(game: &Game, nodes: &[u32], ready: &[u32]) -> u32 {
    if threads::would_share(nodes.len() / 8) {
        let (early, late) = nodes.split_at(nodes.len() / 2);
        let (early, late) = threads::join(|| latest(game, early, ready), || latest(game, late, ready));
        return early.max(late);
    }
    let successors = (0..nodes.len()).flat_map(|index| {
        game.fetch_ahead(&nodes[index..]);
        game.successors(NodeId::from_raw(nodes[index]))
    });
    successors.fold(0, |wave, next| ready[next.index()].max(wave))
}
