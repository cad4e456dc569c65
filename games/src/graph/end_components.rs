//! Maximal end components without rewards, in an MDP.
//!
//! The player moves freely within one, so its nodes have one value: that of the best way out. This fails in
//! a game, where the other player has a say in which way out is taken.
//!
//! Invariant: every end component without rewards lies within one block. Blocks split until each is one.

use std::borrow::Cow;

use super::{Component, Owner, Sccs};
use crate::Direction;
use crate::interrupt::{Deadline, Expired};

/// The block of the nodes that are in no end component.
const NONE: u32 = u32::MAX;
/// How many edges a search for a small closed set follows.
const SEARCH_LIMIT: usize = 64;

struct Blocks<'a> {
    mdp: &'a Component,
    block: Vec<u32>,
    count: u32,
    /// How many edges of each node stay in its block.
    staying: Vec<u32>,
    /// Nodes that left a block, with that block. The counts of their predecessors are yet to be updated.
    moved: Vec<(u32, u32)>,
    /// Nodes of the player that lost an edge.
    suspects: Vec<u32>,
}

impl Blocks<'_> {
    /// Drops `node` if it cannot stay in its block.
    fn review(&mut self, node: usize) {
        let edges = self.mdp.successors(node).len() as u32;
        if self.staying[node] < if self.mdp.owner(node) == Owner::Chance { edges } else { 1 } {
            self.moved.push((node as u32, self.block[node]));
            self.block[node] = NONE;
        } else if self.staying[node] < edges {
            self.suspects.push(node as u32);
        }
    }

    /// Drops all nodes that cannot stay in their blocks. Returns whether any block changed.
    fn prune(&mut self) -> bool {
        let mdp = self.mdp;
        for node in mdp.nodes() {
            let stays = |&&next: &&u32| self.block[next as usize] == self.block[node];
            self.staying[node] = mdp.successors(node).iter().filter(stays).count() as u32;
        }
        for node in mdp.nodes() {
            if self.block[node] != NONE {
                self.review(node);
            }
        }
        if self.moved.is_empty() {
            self.suspects.clear();
            return false;
        }
        loop {
            while let Some((node, old)) = self.moved.pop() {
                for source in mdp.predecessors(node as usize) {
                    if self.block[source] == old {
                        self.staying[source] -= 1;
                        self.review(source);
                    }
                }
            }
            let Some(suspect) = self.suspects.pop() else { return true };
            self.split_off_closed_set(suspect as usize);
        }
    }

    /// If `seed` reaches only a few nodes within its block, makes those a block of their own. Without this shortcut, a
    /// random walk in which the player can wait at every step would need one pass over all nodes for each step.
    fn split_off_closed_set(&mut self, seed: usize) {
        let old = self.block[seed];
        if old == NONE {
            return;
        }
        let mut reached = vec![seed];
        let (mut done, mut followed) = (0, 0);
        while let Some(&node) = reached.get(done) {
            done += 1;
            followed += self.mdp.successors(node).len();
            if followed > SEARCH_LIMIT {
                return;
            }
            for &next in self.mdp.successors(node) {
                if self.block[next as usize] == old && !reached.contains(&(next as usize)) {
                    reached.push(next as usize);
                }
            }
        }
        for node in reached {
            self.block[node] = self.count;
            self.moved.push((node as u32, old));
        }
        self.count += 1;
    }

    fn split_into_sccs(&mut self, deadline: Deadline) -> Result<(), Expired> {
        let (mdp, block) = (self.mdp, &self.block);
        let roots = (0..mdp.len() as u32).filter(|&node| block[node as usize] != NONE);
        let within = |node: u32| {
            let successors = mdp.successors(node as usize).iter().copied();
            successors.filter(move |&next| block[next as usize] == block[node as usize])
        };
        let sccs = Sccs::new(mdp.len(), roots, within, deadline)?;
        self.count = 0;
        for segment in sccs.segments() {
            for &node in segment.nodes {
                self.block[node as usize] = if segment.cyclic { self.count } else { NONE };
            }
            self.count += u32::from(segment.cyclic);
        }
        Ok(())
    }
}

/// The maximal end components in which nothing is earned: how many there are, and the number of each node's. A node or
/// an exit that is in none has a number beyond those.
pub(crate) fn end_components(mdp: &Component, deadline: Deadline) -> Result<(u32, Vec<u32>), Expired> {
    let block =
        (0..mdp.len_with_exits()).map(|node| if node < mdp.len() && !mdp.earns(node) { 0 } else { NONE });
    let mut blocks = Blocks {
        mdp,
        block: block.collect(),
        count: 1,
        staying: vec![0; mdp.len()],
        moved: vec![],
        suspects: vec![],
    };
    blocks.prune();
    loop {
        deadline.check()?;
        blocks.split_into_sccs(deadline)?;
        if blocks.count == 0 || !blocks.prune() {
            return Ok((blocks.count, blocks.block));
        }
    }
}

/// An MDP with the same nodes and values as `mdp`, in which `player` cannot stay for ever without a reward.
/// One node of each end component gets all its ways out, and the others lead to that node.
///
/// Staying must be no better for the player than any way out, and there must be one.
pub(crate) fn collapse_end_components<'a>(
    mdp: Cow<'a, Component>,
    player: Direction,
    deadline: Deadline,
) -> Result<Cow<'a, Component>, Expired> {
    let (count, block) = end_components(&mdp, deadline)?;
    if count == 0 {
        return Ok(mdp);
    }
    let mut representatives = vec![NONE; count as usize];
    let mut ways_out = vec![vec![]; count as usize];
    for node in mdp.nodes().rev().filter(|&node| block[node] != NONE) {
        representatives[block[node] as usize] = node as u32;
        let leaving = mdp.successors(node).iter().filter(|&&next| block[next as usize] != block[node]);
        ways_out[block[node] as usize].extend(leaving);
    }
    Ok(Cow::Owned(mdp.rewired(|node| {
        let block = block[node] as usize;
        let representative = representatives.get(block..=block)?;
        Some((player, if representative[0] == node as u32 { &ways_out[block][..] } else { representative }))
    })))
}
