//! Games in which a play that never ends may count as reaching the goal, by the [marks](Game::acceptance) that it sees
//! infinitely often. The adversary seeks such plays, as it seeks the goal.
//!
//! Such a game is reduced to one with no marks, whose two values enclose its own:
//!
//! - A node from which the adversary wins almost surely, whatever player 1 does, becomes a goal (`winning`).
//! - With probability 1, the nodes that a play visits infinitely often are an end component. In each further maximal one
//!   that holds an accepting one (`components`), player 1 may stop at the goal.
//!
//! So the bound for which player 1 sides with the adversary is exact. The other is too if player 1 has no choice, and
//! else refinement takes its choices away.

mod components;
#[cfg(test)]
mod tests;
mod tour;
mod winning;

use ltl::{Acceptance, Marks};

use self::components::Components;
pub use self::tour::{Leg, Tour};
use crate::game::Node;
use crate::graph::{Marked, Sccs};
use crate::interrupt::{Deadline, Expired};
use crate::{Game, Kind, NodeId, Player};

/// A game with no marks. Its first nodes are those of the marked one.
pub(crate) struct Reduction {
    pub(crate) game: Game,
    pub(crate) doubts: Vec<Doubt>,
}

/// A maximal end component in which plays may be accepted, but need not be.
pub(crate) struct Doubt {
    /// Its node at which player 1 picks between the goal and the `copy`.
    pub(crate) gate: NodeId,
    /// What the gate is in the marked game.
    pub(crate) copy: NodeId,
    /// Player 1's own nodes in it.
    pub(crate) choices: Vec<NodeId>,
}

/// A marked game, with what each of its analyses needs.
struct Arena<'a> {
    game: &'a Game,
    sccs: Sccs,
    /// The plays that surely count as reaching the goal, and those that may.
    surely: Acceptance,
    possibly: Acceptance,
    deadline: Deadline<'a>,
}

impl<'a> Arena<'a> {
    /// None if no play that goes on for ever counts.
    fn of(game: &'a Game, deadline: Deadline<'a>) -> Result<Option<Self>, Expired> {
        let Some(acceptance) = &game.acceptance else { return Ok(None) };
        let successors = |node| game.successors(NodeId::from_raw(node)).iter().map(|next| next.raw());
        let sccs = Sccs::new(game.nodes().len(), [Game::START.raw()], successors, deadline)?;
        let is_unmarked = Acceptance::all(marks_of(game, sccs.nodes()).ones().map(Acceptance::Fin));
        let is_open = Acceptance::any([Acceptance::Inf(Game::UNKNOWN_MARKS.ilog2() as usize), is_unmarked]);
        let surely = Acceptance::all([is_open.negated(), acceptance.clone()]);
        let possibly = Acceptance::any([acceptance.clone(), is_open]);
        Ok(Some(Self { game, sccs, surely, possibly, deadline }))
    }

    /// The strongly connected components that have a cycle.
    fn cycles(&self) -> impl Iterator<Item = &[u32]> {
        self.sccs.segments().filter(|it| it.cyclic).map(|it| it.nodes)
    }

    /// The game in which the nodes that are `won` are goals.
    fn reduced(&self, won: &[bool]) -> Result<Reduction, Expired> {
        let (mut game, mut doubts) = (self.game.clone(), Vec::new());
        game.acceptance = None;
        let mut components = Components::new(self.game, self.deadline);
        for nodes in self.cycles() {
            let (sure, others): (Vec<u32>, Vec<u32>) = nodes.iter().partition(|&&node| won[node as usize]);
            sure.into_iter().for_each(|node| *game.node_mut(NodeId::from_raw(node)) = Node::end(Kind::Goal));
            for members in components.end_components(&others, &Marks::new())? {
                if components.accepting_within(&members, &self.possibly)?.is_some() {
                    doubts.push(Doubt::add(&mut game, &members));
                }
            }
        }
        Ok(Reduction { game, doubts })
    }
}

impl Doubt {
    /// One gate is enough, since the two players together get from anywhere among the `members` to anywhere else.
    fn add(game: &mut Game, members: &[u32]) -> Self {
        let nodes = members.iter().map(|&node| NodeId::from_raw(node));
        let choices = nodes.filter(|&node| game.kind(node) == Kind::Choice(Player::Abstraction)).collect();
        let (gate, copy) = (NodeId::from_raw(members[0]), game.add_node());
        *game.node_mut(copy) = std::mem::replace(game.node_mut(gate), Node::end(Kind::Frontier));
        game.define_choice(gate, Player::Abstraction, [Game::GOAL, copy]);
        Self { gate, copy, choices }
    }
}

impl Reduction {
    /// None if the `game` needs none.
    pub(crate) fn of(game: &Game, deadline: Deadline) -> Result<Option<Self>, Expired> {
        let Some(arena) = Arena::of(game, deadline)? else { return Ok(None) };
        arena.reduced(&arena.winning(true)?).map(Some)
    }

    /// One whose new goals are just the nodes from which the adversary can keep the play going and have it accepted, and
    /// how it does so.
    pub(crate) fn with_tour(game: &Game, deadline: Deadline) -> Result<Option<(Self, Tour)>, Expired> {
        let Some(arena) = Arena::of(game, deadline)? else { return Ok(None) };
        let won = arena.winning(false)?;
        Ok(Some((arena.reduced(&won)?, arena.tour(won)?)))
    }
}

fn marks_of(game: &Game, nodes: &[u32]) -> Marks {
    listed(nodes.iter().fold(0, |all, &node| all | game.marks(NodeId::from_raw(node))).into())
}

fn listed(marks: u64) -> Marks {
    (0..u64::BITS as usize).filter(|mark| marks >> mark & 1 == 1).collect()
}
