//! Orders of a component's nodes for Gauss-Seidel sweeps. A sweep carries values along a play as far as its next *back
//! edge*, which is one to a node that does not come earlier. So the fewer of those a play takes, the fewer sweeps.

use super::{Component, Owner, Sccs};
use crate::Numbers;
use crate::interrupt::{Deadline, Expired};

/// An edge is unlikely if its probability is below such a share of the likeliest of its node. The rarest go first.
const UNLIKELY: [f64; 2] = [1.0 / 32.0, 1.0 / 4.0];
/// The block of the nodes that are on no cycle any longer.
const NONE: u32 = u32::MAX;

/// A depth-first postorder that makes the unlikely edges the back edges, where that breaks up the cycles. A search that
/// followed them, as it would a rare restart, would come upon its own path again and again by likely edges.
///
/// The nodes are numbered in a depth-first postorder. None if that is to be kept.
pub(crate) fn likely_first_order(
    component: &Component,
    numbers: &Numbers,
    deadline: Deadline,
) -> Result<Option<Vec<u32>>, Expired> {
    let len = component.len();
    let (mut order, mut blocks, mut largest) = ((0..len as u32).collect::<Vec<_>>(), vec![0; len], len);
    let mut dropped = 0;
    for share in UNLIKELY {
        let least = |node: usize| match component.owner(node) {
            Owner::Chance => share * component.edges(node).map(|it| numbers.up(it.0)).fold(0.0, f64::max),
            Owner::Player(_) => 0.0,
        };
        let edges = |node: usize, is_likely: bool| {
            let (least, blocks, own) = (least(node), &blocks, blocks[node]);
            let is_inner = move |next: u32| own != NONE && blocks.get(next as usize) == Some(&own);
            let is_kept = move |weight| (numbers.up(weight) >= least) == is_likely;
            component.edges(node).filter(move |it| is_kept(it.0) && is_inner(it.1)).map(|it| it.1)
        };
        let draws = component.nodes().filter(|&node| component.owner(node) == Owner::Chance);
        let unlikely = draws.map(|node| edges(node, false).count()).sum();
        if std::mem::replace(&mut dropped, unlikely) == unlikely || unlikely == 0 {
            continue;
        }
        // Each block is searched from its root, which is its last node. No edge leaves a block, so they keep their order.
        let by_block =
            order.chunk_by(|&a, &b| blocks[a as usize] == blocks[b as usize] && blocks[a as usize] != NONE);
        let roots = by_block.flat_map(|block| block.iter().rev().copied());
        let sccs = Sccs::new(len, roots, |node| edges(node as usize, true), deadline)?;
        let left = sccs.segments().filter(|it| it.cyclic).map(|it| it.nodes.len()).max().unwrap_or(0);
        if 2 * left <= largest {
            for (block, segment) in (0..).zip(sccs.segments()) {
                let block = if segment.cyclic { block } else { NONE };
                segment.nodes.iter().for_each(|&node| blocks[node as usize] = block);
            }
            (order, largest, dropped) = (sccs.nodes().to_vec(), left, 0);
        }
    }
    Ok((largest < len).then_some(order))
}

/// How many nodes a back edge leads to, if they are swept in this `order`.
pub(crate) fn back_edge_targets(component: &Component, order: &[u32]) -> usize {
    // A node is open until it is passed or counted. No exit is.
    let (mut is_open, mut count) = (vec![true; component.len()], 0);
    is_open.resize(component.len_with_exits(), false);
    for node in order.iter().map(|&node| node as usize) {
        for &next in component.successors(node) {
            count += usize::from(std::mem::take(&mut is_open[next as usize]));
        }
        is_open[node] = false;
    }
    count
}

/// The reverse of a breadth-first search from the `entry`.
pub(crate) fn breadth_first_order(component: &Component, entry: u32) -> Vec<u32> {
    let len = component.len();
    let (mut is_found, mut order, mut done) = (vec![false; len], vec![entry], 0);
    is_found[entry as usize] = true;
    while let Some(&node) = order.get(done) {
        let is_new =
            |&&next: &&u32| is_found.get_mut(next as usize).is_some_and(|it| !std::mem::replace(it, true));
        order.extend(component.successors(node as usize).iter().filter(is_new));
        done += 1;
    }
    // Some nodes may have been reachable only within an end component that was collapsed.
    order.extend((0..len as u32).filter(|&node| !is_found[node as usize]));
    order.reverse();
    order
}
