//! Takes out the moves that no adversary makes, since they risk a *trap*: a node from which time cannot diverge.
//!
//! Invariant: a clock valuation is *dead* just if time fails to diverge from it, with some probability, under every
//! adversary. Afterwards no transition leads to a dead one, and each of the others has a transition.

use games::Interrupt;

use super::graph::{Branch, Graph, Node, Target, Transition};
use super::zone::Zone;
use crate::Stop;

pub(super) enum Traps {
    None,
    /// With one of them.
    Avoided(usize),
    /// The start is dead, because of this one or others.
    Unavoidable(usize),
}

impl Graph {
    pub(super) fn avoid_traps(&mut self, interrupt: &Interrupt) -> Result<Traps, Stop> {
        let (mut dead, mut example) = (vec![Vec::new(); self.nodes.len()], None);
        loop {
            let sources = self.sources();
            let mut pending = self.traps(&sources);
            pending.retain(|&trap| !self.nodes[trap].transitions.is_empty());
            let Some(&trap) = pending.first() else { return Ok(example.map_or(Traps::None, Traps::Avoided)) };
            let example = *example.get_or_insert(trap);
            pending.iter().for_each(|&trap| self.nodes[trap].transitions.clear());
            while let Some(node) = pending.pop() {
                if interrupt.is_raised() {
                    return Err(Stop::Interrupted);
                }
                for zone in dead[node].iter().fold(self.nodes[node].stuck(), Zone::all_without) {
                    if self.start == Target::Node(node) && zone.includes(&Zone::origin(self.clocks)) {
                        return Ok(Traps::Unavoidable(example));
                    }
                    pending
                        .extend(sources[node].iter().filter(|&&it| self.nodes[it].keep_out_of(node, &zone)));
                    dead[node].push(zone);
                }
            }
        }
    }

    /// For each node, those that have a branch to it.
    fn sources(&self) -> Vec<Vec<usize>> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            for branch in node.transitions.iter().flat_map(|transition| &transition.branches) {
                if let Target::Node(to) = branch.target
                    && sources[to].last() != Some(&from)
                {
                    sources[to].push(from);
                }
            }
        }
        sources
    }

    /// The nodes that reach neither an end, which waiting for ever is too, nor a cycle on which time may diverge.
    fn traps(&self, sources: &[Vec<usize>]) -> Vec<usize> {
        let is_end = |branch: &Branch| matches!(branch.target, Target::End(_));
        let can_end =
            |&node: &usize| self.nodes[node].transitions.iter().flat_map(|it| &it.branches).any(is_end);
        let mut ways_out = self.where_time_may_diverge();
        ways_out.extend((0..self.nodes.len()).filter(can_end));
        cut_off(ways_out, sources).collect()
    }
}

/// The nodes that have no path to any of the `targets`, given the `sources` of the edges to each node.
pub(super) fn cut_off(
    mut targets: Vec<usize>,
    sources: &[Vec<usize>],
) -> impl Iterator<Item = usize> + use<> {
    let mut is_cut_off = vec![true; sources.len()];
    while let Some(node) = targets.pop() {
        if std::mem::take(&mut is_cut_off[node]) {
            targets.extend(&sources[node]);
        }
    }
    (0..sources.len()).filter(move |&node| is_cut_off[node])
}

impl Node {
    /// Cuts from its guards the values that may lead into the `zone` of `target`. Returns whether there were any.
    fn keep_out_of(&mut self, target: usize, zone: &Zone) -> bool {
        let mut is_cut = false;
        for transition in std::mem::take(&mut self.transitions) {
            let branches = transition.branches.iter().filter(|branch| branch.target == Target::Node(target));
            let risky = branches.filter_map(|branch| zone.before(&branch.resets));
            let guards = risky.fold(vec![transition.guard.clone()], |all, it| Zone::all_without(all, &it));
            is_cut |= guards != std::slice::from_ref(&transition.guard);
            self.transitions
                .extend(guards.into_iter().map(|guard| Transition { guard, ..transition.clone() }));
        }
        is_cut
    }
}
