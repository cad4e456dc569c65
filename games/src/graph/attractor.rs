//! Where a player can force a play to go, with positive probability or almost surely.

use std::collections::VecDeque;

use super::{Component, Owner};
use crate::Direction;
use crate::interrupt::{Deadline, Expired};

/// A set of nodes and exits, with the moves that the players make in and around it.
pub(super) struct Region {
    pub(super) inside: Vec<bool>,
    /// Inside the region, the player's winning moves. Outside it, the opponent's moves that keep the play outside.
    pub(super) strategy: Vec<u32>,
}

/// Grows positive attractors, in time linear in the edges of the candidates.
struct Attractor<'a> {
    component: &'a Component,
    opponent: Owner,
    /// How many more successors of a candidate must join before it does. It is 0 for other nodes.
    missing: Vec<u32>,
    joined: Vec<u32>,
}

impl<'a> Attractor<'a> {
    fn new(component: &'a Component, player: Direction) -> Self {
        let opponent = Owner::Player(player.opposite());
        Self { component, opponent, missing: vec![0; component.len()], joined: vec![] }
    }

    /// Adds to the region those `candidates` from which the player can reach it with positive probability, passing only
    /// through candidates. Each of the player's nodes that joins gets a move to a node that joined earlier. Each node
    /// that stays outside gets a move to another outside.
    fn grow(&mut self, region: &mut Region, candidates: &[u32]) {
        let Region { inside, strategy } = region;
        self.joined.clear();
        for node in candidates.iter().map(|&node| node as usize) {
            let successors = self.component.successors(node).iter();
            self.missing[node] = if self.component.owner(node) == self.opponent {
                successors.filter(|&&next| !inside[next as usize]).count() as u32
            } else if let Some(next) = successors.copied().find(|&next| inside[next as usize]) {
                strategy[node] = next;
                0
            } else {
                1
            };
            if self.missing[node] == 0 {
                self.joined.push(node as u32);
            }
        }
        let mut done = 0;
        while let Some(node) = self.joined.get(done).map(|&node| node as usize) {
            done += 1;
            inside[node] = true;
            for source in self.component.predecessors(node) {
                if self.missing[source] > 0 {
                    self.missing[source] -= 1;
                    if self.missing[source] == 0 {
                        strategy[source] = node as u32;
                        self.joined.push(source as u32);
                    }
                }
            }
        }
        for node in candidates.iter().map(|&node| node as usize).filter(|&node| !inside[node]) {
            self.missing[node] = 0;
            let mut successors = self.component.successors(node).iter().copied();
            strategy[node] = successors.find(|&next| !inside[next as usize]).expect("it would have joined");
        }
    }
}

/// Where `player` reaches `target` with positive probability.
pub(super) fn positive(component: &Component, player: Direction, target: impl Fn(usize) -> bool) -> Region {
    let inside: Vec<bool> = (0..component.len_with_exits()).map(target).collect();
    let candidates: Vec<_> =
        component.nodes().filter(|&node| !inside[node]).map(|node| node as u32).collect();
    let mut region = Region { inside, strategy: component.any_strategy() };
    Attractor::new(component, player).grow(&mut region, &candidates);
    region
}

/// What a node or exit means to the player of [`almost_sure`]. An exit is won or lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Won,
    Lost,
    /// A play that passes such nodes infinitely often is won.
    Recurring,
    Neutral,
}

/// Where `player` wins with probability 1.
///
/// This is the usual nested fixed point: drop the nodes that cannot win at all, and then those from which the opponent
/// or chance may get to a dropped one. Each node remembers the successor through which it can win. Only the nodes that
/// lose this successor, the *orphans*, are searched again. A full search each time would be quadratic on a random walk
/// in which the player can wait at every step.
pub(super) fn almost_sure(
    component: &Component,
    player: Direction,
    role: impl Fn(usize) -> Role,
    deadline: Deadline,
) -> Result<Region, Expired> {
    let roles: Vec<Role> = (0..component.len_with_exits()).map(role).collect();
    let mut alive: Vec<bool> = roles.iter().map(|&role| role != Role::Lost).collect();
    let inside = roles.iter().map(|role| matches!(role, Role::Won | Role::Recurring)).collect();
    let mut region = Region { inside, strategy: component.any_strategy() };
    let mut options: Vec<u32> =
        component.nodes().map(|node| component.successors(node).len() as u32).collect();
    let mut dropped: Vec<_> = (0..roles.len() as u32).filter(|&node| !alive[node as usize]).collect();
    let mut orphans = Vec::new();
    let mut is_first_pass = true;
    let mut attractor = Attractor::new(component, player);
    loop {
        deadline.check()?;
        let Region { inside, strategy } = &mut region;
        while let Some(node) = dropped.pop() {
            for source in component.predecessors(node as usize) {
                if !alive[source] || roles[source] == Role::Won {
                    continue;
                }
                options[source] -= 1;
                if component.owner(source) != Owner::Player(player) || options[source] == 0 {
                    (alive[source], inside[source], strategy[source]) = (false, false, node);
                    dropped.push(source as u32);
                } else if inside[source] && roles[source] == Role::Neutral && strategy[source] == node {
                    inside[source] = false;
                    orphans.push(source as u32);
                }
            }
        }
        orphans.retain(|&node| alive[node as usize]);
        let mut done = 0;
        while let Some(&node) = orphans.get(done) {
            done += 1;
            for source in component.predecessors(node as usize) {
                let relies = component.owner(source) == attractor.opponent || strategy[source] == node;
                if inside[source] && roles[source] == Role::Neutral && relies {
                    inside[source] = false;
                    orphans.push(source as u32);
                }
            }
        }
        if std::mem::take(&mut is_first_pass) {
            let is_orphan = |&node: &u32| alive[node as usize] && roles[node as usize] == Role::Neutral;
            orphans.extend((0..component.len() as u32).filter(is_orphan));
        }
        attractor.grow(&mut region, &orphans);
        dropped.extend(orphans.drain(..).filter(|&node| !region.inside[node as usize]));
        if dropped.is_empty() {
            break;
        }
        dropped.iter().for_each(|&node| alive[node as usize] = false);
    }
    for node in component.nodes().filter(|&node| alive[node] && roles[node] == Role::Recurring) {
        let mut successors = component.successors(node).iter().copied();
        region.strategy[node] = successors.find(|&next| alive[next as usize]).expect("it would be dropped");
    }
    Ok(region)
}

/// What the other player may do in [`ensure_progress`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opponent {
    Free,
    KeepsToStrategy,
}

/// Changes the moves of `player` so that every node reaches an exit or a `target` with positive probability.
///
/// A move is changed only when the present moves bring no further node to a target, and only to an edge that is
/// `allowed`. A node that no such change helps keeps its move.
pub(crate) fn ensure_progress(
    component: &Component,
    strategy: &mut [u32],
    (player, opponent): (Direction, Opponent),
    target: impl Fn(usize) -> bool,
    allowed: impl Fn(usize, u32) -> bool,
) {
    let is_free =
        |node| opponent == Opponent::Free && component.owner(node) == Owner::Player(player.opposite());
    let needed = |node| match target(node) {
        true => 0,
        false if is_free(node) => component.successors(node).len() as u32,
        false => 1,
    };
    let mut missing: Vec<u32> = component.nodes().map(needed).collect();
    let mut arrived: Vec<usize> =
        (0..component.len_with_exits()).filter(|&node| missing.get(node).is_none_or(|&n| n == 0)).collect();
    let mut changes = VecDeque::new();
    loop {
        while let Some(node) = arrived.pop() {
            for source in component.predecessors(node) {
                let owner = component.owner(source);
                if missing[source] == 0 {
                    continue;
                } else if owner == Owner::Chance || is_free(source) || strategy[source] == node as u32 {
                    missing[source] -= 1;
                    if missing[source] == 0 {
                        arrived.push(source);
                    }
                } else if owner == Owner::Player(player) && allowed(source, node as u32) {
                    changes.push_back((source, node as u32));
                }
            }
        }
        let Some((node, next)) = changes.pop_front() else { return };
        if missing[node] > 0 {
            (missing[node], strategy[node]) = (0, next);
            arrived.push(node);
        }
    }
}
