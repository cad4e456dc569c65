//! The end components of a game in which the two players work together.

use ltl::Marks;

use super::marks_of;
use crate::graph::{Extractor, Marked, Owner, end_components};
use crate::interrupt::{Deadline, Expired};
use crate::{Direction, Game, Kind, NodeId, NumberId};

pub(super) struct Components<'a> {
    game: &'a Game,
    extractor: Extractor,
    deadline: Deadline<'a>,
}

impl<'a> Components<'a> {
    pub(super) fn new(game: &'a Game, deadline: Deadline<'a>) -> Self {
        Self { game, extractor: Extractor::new(game.nodes().len()), deadline }
    }
}

impl Marked for Components<'_> {
    fn marks(&self, nodes: &[u32]) -> Marks {
        marks_of(self.game, nodes)
    }

    fn end_components(&mut self, nodes: &[u32], avoided: &Marks) -> Result<Vec<Vec<u32>>, Expired> {
        let (game, avoided) = (self.game, avoided.ones().fold(0, |all, mark| all | 1 << mark));
        let mut members = nodes.to_vec();
        members.retain(|&node| game.marks(NodeId::from_raw(node)) & avoided == 0);
        let mdp = self.extractor.extract(&members, |node| {
            let is_chance = game.kind(node) == Kind::Chance;
            let owner = if is_chance { Owner::Chance } else { Owner::Player(Direction::Maximise) };
            (owner, NumberId::ZERO, game.edges(node))
        });
        let (count, blocks) = end_components(&mdp, self.deadline)?;
        let mut all = vec![Vec::new(); count as usize];
        for (member, block) in members.into_iter().zip(blocks).filter(|it| it.1 < count) {
            all[block as usize].push(member);
        }
        Ok(all)
    }
}
