//! How the adversary makes a play that goes on for ever, and is accepted. That takes memory: it heads for one mark of
//! an accepting end component after the other.

use std::collections::VecDeque;

use ltl::{Acceptance, Marks};

use super::components::Components;
use super::{Arena, listed};
use crate::graph::Marked;
use crate::interrupt::Expired;
use crate::{Game, MarkSet, NodeId};

/// The plays that go on for ever, and count as reaching the goal.
#[derive(Clone, Debug)]
pub struct Tour {
    /// For each node, whether the adversary can be sure of such a play from there.
    pub is_won: Vec<bool>,
    /// One for each mark that may have to recur.
    pub legs: Vec<Leg>,
    condition: Acceptance,
}

/// The way to one mark. It stays among the nodes that are won, and within an accepting end component once it is there.
#[derive(Clone, Debug)]
pub struct Leg {
    /// The mark.
    pub mark: MarkSet,
    /// For each node, the fewest edges to it, if there is a way.
    pub distances: Vec<Option<u32>>,
    /// For each node that has a way, its first edge.
    pub moves: Vec<NodeId>,
}

impl Tour {
    /// Whether a play counts as reaching the goal if it sees just these `marks` infinitely often.
    pub fn accepts(&self, marks: MarkSet) -> bool {
        self.condition.accepts(&listed(marks.into()))
    }
}

impl Arena<'_> {
    pub(super) fn tour(&self, is_won: Vec<bool>) -> Result<Tour, Expired> {
        let game = self.game;
        // An accepting end component is known by one of its nodes.
        let mut homes = vec![None; is_won.len()];
        let mut components = Components::new(game, self.deadline);
        for nodes in self.cycles() {
            let won = Vec::from_iter(nodes.iter().copied().filter(|&node| is_won[node as usize]));
            for members in components.end_components(&won, &Marks::new())? {
                let accepting = components.accepting_within(&members, &self.surely)?.unwrap_or_default();
                accepting.iter().for_each(|&node| homes[node as usize] = Some(accepting[0]));
            }
        }
        let mut arrivals = Vec::new();
        for node in game.nodes().filter(|node| is_won[node.index()]) {
            let home = homes[node.index()];
            let stays =
                |next: &&NodeId| is_won[next.index()] && (home.is_none() || homes[next.index()] == home);
            arrivals.extend(game.successors(node).iter().filter(stays).map(|&next| (next, node)));
        }
        arrivals.sort_unstable();
        let leaves = game.acceptance.iter().flat_map(Acceptance::leaves);
        let wanted: Marks = leaves
            .filter_map(|leaf| if let Acceptance::Inf(mark) = leaf { Some(*mark) } else { None })
            .collect();
        let leg = |mark: usize| {
            self.deadline.check()?;
            let has_mark =
                |node: &NodeId| homes[node.index()].is_some() && game.marks(*node) >> mark & 1 == 1;
            Ok(Leg::new(game, 1 << mark, game.nodes().filter(has_mark).collect(), &arrivals))
        };
        let legs = wanted.ones().map(leg).collect::<Result<_, _>>()?;
        Ok(Tour { is_won, legs, condition: self.surely.clone() })
    }
}

impl Leg {
    /// A breadth-first search back from the nodes that are `open`. Each of the sorted `arrivals` is a reversed edge.
    fn new(game: &Game, mark: MarkSet, mut open: VecDeque<NodeId>, arrivals: &[(NodeId, NodeId)]) -> Self {
        let mut distances = vec![None; game.nodes().len()];
        let mut moves = Vec::from_iter(game.nodes().map(|it| *game.successors(it).first().unwrap_or(&it)));
        open.iter().for_each(|node| distances[node.index()] = Some(0));
        while let Some(node) = open.pop_front() {
            let (first, further) =
                (arrivals.partition_point(|it| it.0 < node), distances[node.index()].map(|it| it + 1));
            for &(_, source) in arrivals[first..].iter().take_while(|it| it.0 == node) {
                if distances[source.index()].is_none() {
                    (distances[source.index()], moves[source.index()]) = (further, node);
                    open.push_back(source);
                }
            }
        }
        Self { mark, distances, moves }
    }
}
