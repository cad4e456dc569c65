//! Where the adversary wins with probability 1, whatever player 1 does.
//!
//! This is Zielonka's algorithm for Muller games, with attractors in which chance helps (Chatterjee). It rests on this:
//! where a player cannot win almost surely from any node, the other can from all.
//!
//! Invariant: in a *subgame*, chance has all its successors, and each player has at least one.

use ltl::Acceptance;

use super::{Arena, listed};
use crate::Direction::{self, Maximise, Minimise};
use crate::graph::{Component, Extractor, Owner};
use crate::interrupt::{Deadline, Expired};
use crate::{Kind, MarkSet, NodeId, NumberId, Player};

/// The marks of a strongly connected component's exits, at which a play stays for ever. No node has them.
const WON: u64 = 1 << MarkSet::BITS;
const LOST: u64 = WON << 1;

impl Arena<'_> {
    /// For each node, whether the adversary has the play accepted from there. If the goal `counts`, it may also end there.
    pub(super) fn winning(&self, counts: bool) -> Result<Vec<bool>, Expired> {
        let game = self.game;
        let owner = |node| match game.kind(node) {
            Kind::Choice(Player::Adversary) => Owner::Player(Maximise),
            Kind::Choice(Player::Abstraction) => Owner::Player(Minimise),
            _ => Owner::Chance,
        };
        let [is_won, is_lost] = [WON, LOST].map(|mark| Acceptance::Inf(mark.ilog2() as usize));
        let wins = Acceptance::any([is_won, Acceptance::all([is_lost.negated(), self.surely.clone()])]);
        let conditions = [wins.negated(), wins];
        let (mut won, mut extractor) = (vec![false; game.nodes().len()], Extractor::new(game.nodes().len()));
        for (index, scc) in self.sccs.components().enumerate() {
            self.deadline.check_at(index)?;
            if !scc.cyclic {
                let node = NodeId::from_raw(scc.nodes[0]);
                let mut successors = game.successors(node).iter().map(|next| won[next.index()]);
                won[node.index()] = match game.kind(node) {
                    Kind::Goal => counts,
                    Kind::Miss | Kind::Frontier => false,
                    Kind::Choice(Player::Adversary) => successors.any(|it| it),
                    Kind::Choice(Player::Abstraction) | Kind::Chance => successors.all(|it| it),
                };
                continue;
            }
            let graph = &extractor.extract(scc.nodes, |node| (owner(node), NumberId::ZERO, game.edges(node)));
            let marks =
                extractor.origins().iter().enumerate().map(|(local, &node)| match won[node.index()] {
                    _ if local < graph.len() => game.marks(node).into(),
                    true => WON,
                    false => LOST,
                });
            let (marks, missing) = (marks.collect(), vec![0; graph.len_with_exits()]);
            let mut muller =
                Muller { graph, marks, conditions: &conditions, missing, deadline: self.deadline };
            for local in muller.almost_sure((0..graph.len_with_exits() as u32).collect(), Maximise)? {
                won[extractor.origins()[local as usize].index()] = true;
            }
        }
        Ok(won)
    }
}

struct Muller<'a> {
    graph: &'a Component,
    marks: Vec<u64>,
    /// What the minimiser wants, and the maximiser.
    conditions: &'a [Acceptance; 2],
    /// While an attractor grows, how many more successors of a node must join before it does. It is 0 otherwise.
    missing: Vec<u32>,
    deadline: Deadline<'a>,
}

impl Muller<'_> {
    /// The nodes of the `subgame` from which the `player` wins with probability 1.
    fn almost_sure(&mut self, mut subgame: Vec<u32>, player: Direction) -> Result<Vec<u32>, Expired> {
        while !subgame.is_empty() {
            self.deadline.check()?;
            let lost = self.some_lost(&subgame, player)?;
            if lost.is_empty() {
                break;
            }
            subgame = self.without_attractor(&subgame, player.opposite(), &lost);
        }
        Ok(subgame)
    }

    /// Some nodes from which the opponent wins almost surely. There are none just if the `player` does from all.
    fn some_lost(&mut self, subgame: &[u32], player: Direction) -> Result<Vec<u32>, Expired> {
        let all = subgame.iter().fold(0, |all, &node| all | self.marks[node as usize]);
        let opponent = player.opposite();
        // Unless the opponent can keep the play within one of these sets, the player leaves each in turn, for ever.
        let sets =
            greatest_accepted(&self.conditions[usize::from(opponent == Maximise)], all, self.deadline)?;
        if sets == [all] {
            return self.almost_sure(subgame.to_vec(), opponent);
        }
        for set in sets {
            let beyond =
                Vec::from_iter(subgame.iter().copied().filter(|&it| self.marks[it as usize] & !set != 0));
            let rest = self.without_attractor(subgame, player, &beyond);
            let lost = self.almost_sure(rest, opponent)?;
            if !lost.is_empty() {
                return Ok(lost);
            }
        }
        Ok(Vec::new())
    }

    /// The subgame of the nodes from which the `player` cannot reach the `targets`, even with the help of chance.
    fn without_attractor(&mut self, subgame: &[u32], player: Direction, targets: &[u32]) -> Vec<u32> {
        let Self { graph, missing, .. } = self;
        subgame.iter().for_each(|&node| missing[node as usize] = 1);
        for node in subgame.iter().map(|&node| node as usize) {
            if node < graph.len() && graph.owner(node) == Owner::Player(player.opposite()) {
                let within = graph.successors(node).iter().filter(|&&next| missing[next as usize] > 0);
                missing[node] = within.count() as u32;
            }
        }
        targets.iter().for_each(|&node| missing[node as usize] = 0);
        let mut joined = targets.to_vec();
        while let Some(node) = joined.pop() {
            for source in graph.predecessors(node as usize) {
                if missing[source] > 0 {
                    missing[source] -= 1;
                    joined.extend((missing[source] == 0).then_some(source as u32));
                }
            }
        }
        subgame.iter().copied().filter(|&node| std::mem::take(&mut missing[node as usize]) > 0).collect()
    }
}

/// The maximal ones among the subsets of `marks` that the `condition` accepts.
fn greatest_accepted(condition: &Acceptance, marks: u64, deadline: Deadline) -> Result<Vec<u64>, Expired> {
    deadline.check()?;
    let own = listed(marks);
    let mut sets = Vec::new();
    match condition {
        _ if condition.accepts(&own) => sets.push(marks),
        Acceptance::Constant(_) | Acceptance::Inf(_) => {}
        Acceptance::Fin(mark) => sets.push(marks & !(1 << mark)),
        Acceptance::Or(parts) => {
            for part in parts {
                sets.extend(greatest_accepted(part, marks, deadline)?);
            }
        }
        Acceptance::And(parts) => {
            let broken = parts.iter().find(|part| !part.accepts(&own)).expect("the whole rejects them");
            for smaller in greatest_accepted(broken, marks, deadline)? {
                sets.extend(greatest_accepted(condition, smaller, deadline)?);
            }
        }
    }
    sets.sort_unstable();
    sets.dedup();
    let is_maximal = |&set: &u64| sets.iter().all(|&other| other == set || set & !other != 0);
    Ok(sets.iter().copied().filter(is_maximal).collect())
}
