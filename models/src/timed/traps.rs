//! Takes out the moves that no adversary makes, since they risk a *trap*: clock values from which time cannot diverge.
//!
//! A clock valuation is *dead* if no adversary makes time diverge from it with probability 1. The live valuations are
//! the largest set in which an adversary can stay, while always having a chance to let some fixed time pass
//! (Kwiatkowska, Norman, Sproston and Wang, 2007). After the removal, no transition leads to a dead valuation, and each
//! live one still has a transition.

use std::collections::{BTreeSet, VecDeque};

use dashu::base::Gcd;
use games::Interrupt;

use super::graph::{Graph, Node, Target, Transition};
use super::zone::{LARGEST_CONSTANT, Zone, bound};
use crate::Stop;

/// A node, with some of its clock values.
type State = (usize, Zone);

pub(super) enum Traps {
    None,
    /// Moves that risk a trap were removed. This is one such trap.
    Avoided(State),
    /// The start is dead, because of this one or others.
    Unavoidable(State),
}

impl Graph {
    pub(super) fn avoid_traps(&mut self, interrupt: &Interrupt) -> Result<Traps, Stop> {
        let (mut dead, mut example) = (vec![Vec::new(); self.nodes.len()], None);
        let mut spans = self.spans();
        loop {
            let sources = self.sources();
            let alive = |(node, zone): State| {
                dead[node].iter().fold(vec![zone], Zone::all_without).into_iter().map(move |it| (node, it))
            };
            // Most traps show in the cycles of the graph alone. That test finds whole nodes, at a cost that does not
            // depend on the constants, so it goes first.
            let mut traps: Vec<_> = self.evident_traps(&sources).flat_map(alive).collect();
            if traps.is_empty() {
                let span = spans.next().expect("there is no end to them");
                traps.extend(self.short_lived(span, &sources, interrupt)?.into_iter().flat_map(alive));
            }
            let Some(trap) = traps.first() else { return Ok(example.map_or(Traps::None, Traps::Avoided)) };
            let example = example.get_or_insert_with(|| trap.clone());
            // The nodes whose guards have been cut, so that more of their values may be stuck.
            let mut narrowed = BTreeSet::<usize>::new();
            loop {
                for (node, zone) in traps {
                    if interrupt.is_raised() {
                        return Err(Stop::Interrupted);
                    } else if self.start == Target::Node(node) && zone.includes(&Zone::origin(self.clocks)) {
                        return Ok(Traps::Unavoidable(example.clone()));
                    }
                    narrowed
                        .extend(sources[node].iter().filter(|&&it| self.nodes[it].keep_out_of(node, &zone)));
                    dead[node].push(zone);
                }
                let Some(node) = narrowed.pop_last() else { break };
                let stuck = dead[node].iter().fold(self.nodes[node].stuck(), Zone::all_without);
                traps = stuck.into_iter().map(|zone| (node, zone)).collect();
            }
        }
    }

    /// The time that must be able to pass, for each successive search. Any positive time would find the same dead
    /// valuations in the end. These start at the greatest common divisor of the constants, so that their scale does not
    /// matter. They double up to the largest constant, so that a long trap takes few searches.
    fn spans(&self) -> impl Iterator<Item = i32> + use<> {
        let guards = self.nodes.iter().flat_map(|node| &node.transitions).map(|it| &it.guard);
        let constants: BTreeSet<_> = guards.flat_map(Zone::constants).filter(|&it| it > 0).collect();
        let [unit, largest] = [constants.iter().copied().reduce(Gcd::gcd), constants.last().copied()]
            .map(|it| it.unwrap_or(1).min(LARGEST_CONSTANT as u32) as i32);
        std::iter::successors(Some(unit), move |span| Some(largest.min(2 * span)))
    }

    /// The nodes that can reach neither an end nor a cycle on which time may diverge. Waiting for ever counts as an
    /// end.
    fn evident_traps(&self, sources: &[Vec<usize>]) -> impl Iterator<Item = State> {
        let can_end = |&node: &usize| self.nodes[node].transitions.iter().any(Transition::can_end);
        let mut ways_out = self.where_time_may_diverge();
        ways_out.extend((0..self.nodes.len()).filter(can_end));
        cut_off(ways_out, sources).map(|node| (node, self.nodes[node].zone.clone()))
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

    /// The clock values from which no run lasts for `span`, or gets to an end.
    fn short_lived(
        &self,
        span: i32,
        sources: &[Vec<usize>],
        interrupt: &Interrupt,
    ) -> Result<Vec<State>, Stop> {
        // Their complement is found by a backward search, from the ends and from where the stopwatch has reached
        // `span`. The queue holds clock values at the moment of leaving a node.
        let (stopwatch, mut pending) = (self.clocks, VecDeque::new());
        for (node, own) in self.nodes.iter().enumerate() {
            for transition in &own.transitions {
                let least = if transition.can_end() { 0 } else { span };
                let leaving = transition.guard.clone().constrained(0, stopwatch, bound(-least, false));
                pending.extend(leaving.map(|it| (node, it)));
            }
        }
        let mut found = vec![Vec::<Zone>::new(); self.nodes.len()];
        while let Some((node, leaving)) = pending.pop_front() {
            if interrupt.is_raised() {
                return Err(Stop::Interrupted);
            }
            let entering = self.nodes[node].zone.intersection(&leaving.past());
            let Some(zone) = entering.filter(|it| !found[node].iter().any(|known| known.includes(it))) else {
                continue;
            };
            for &source in &sources[node] {
                for transition in &self.nodes[source].transitions {
                    let leaving =
                        transition.before(node, &zone).filter_map(|it| it.intersection(&transition.guard));
                    pending.extend(leaving.map(|it| (source, it)));
                }
            }
            found[node].retain(|known| !zone.includes(known));
            found[node].push(zone);
        }
        let rest = |(node, zones): (usize, Vec<Zone>)| {
            let lasting = zones.iter().filter_map(|it| it.before(&[(stopwatch, 0)]));
            let rest =
                lasting.fold(vec![self.nodes[node].zone.clone()], |all, it| Zone::all_without(all, &it));
            rest.into_iter().map(move |zone| (node, zone))
        };
        Ok(found.into_iter().enumerate().flat_map(rest).collect())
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

impl Transition {
    fn can_end(&self) -> bool {
        self.branches.iter().any(|it| matches!(it.target, Target::End(_)))
    }

    /// For each branch to `target`, the clock values that it takes into `zone`.
    fn before(&self, target: usize, zone: &Zone) -> impl Iterator<Item = Zone> {
        let branches = self.branches.iter().filter(move |branch| branch.target == Target::Node(target));
        branches.filter_map(|branch| zone.before(&branch.resets))
    }
}

impl Node {
    /// Cuts from its guards the values that may lead into the `zone` of `target`. Returns whether there were any.
    fn keep_out_of(&mut self, target: usize, zone: &Zone) -> bool {
        let mut is_cut = false;
        for transition in std::mem::take(&mut self.transitions) {
            let risky = transition.before(target, zone);
            let guards = risky.fold(vec![transition.guard.clone()], |all, it| Zone::all_without(all, &it));
            is_cut |= guards != std::slice::from_ref(&transition.guard);
            self.transitions
                .extend(guards.into_iter().map(|guard| Transition { guard, ..transition.clone() }));
        }
        is_cut
    }
}
