//! The exact game of a diagram in which draws lie above choices that were made before them.
//!
//! Those draws are hidden from the adversary, as in a partially observable MDP. So a node of the game is a *belief*: the
//! distribution over the diagram's nodes that the picks so far lead to. Once the earlier choices are all made, chance picks a
//! node of the belief. The game is small where many picks give the same belief, as all guesses at a uniform secret do.

use std::collections::BTreeMap;

use dashu::rational::RBig;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::diagram::{Decision, Source};
use super::order::Variable;
use crate::effort::{Effort, Work};

/// The entries of all beliefs, which take some 150 bytes each.
const MOST_ENTRIES: usize = 1 << 21;

/// What a variable is to the adversary.
#[derive(Clone, Copy)]
pub(super) struct Role {
    is_hidden: bool,
    /// How often the hidden draws have been revealed above it.
    stage: usize,
}

/// The role of each variable. None if some choice has to see one hidden draw, and must not see another. Player 1 may
/// see too much but not too little, so its choices lie below the adversary's earlier ones, and where nothing is hidden.
pub(super) fn roles(variables: &[Variable], sources: &[Source]) -> Option<Vec<Role>> {
    let mut earliest_choice = vec![usize::MAX; variables.len() + 1];
    for (index, it) in variables.iter().enumerate().rev() {
        let own = if matches!(sources[it.time], Source::Adversary) { it.time } else { usize::MAX };
        earliest_choice[index] = own.min(earliest_choice[index + 1]);
    }
    // The times of the earliest and the latest draw that are hidden.
    let (mut hidden, mut stage) = (None::<[usize; 2]>, 0);
    let role = |(it, earliest_choice): (&Variable, usize)| {
        stage += usize::from(hidden.take_if(|[_, latest]| *latest < earliest_choice).is_some());
        let is_hidden = sources[it.time].is_chance() && earliest_choice < it.time;
        match (&sources[it.time], hidden) {
            (Source::Adversary, Some([earliest, _])) if earliest < it.time => return None,
            (Source::Abstraction, _) if hidden.is_some() || earliest_choice < it.time => return None,
            _ if is_hidden => {
                hidden = Some(hidden.map_or([it.time; 2], |[a, b]| [a.min(it.time), b.max(it.time)]))
            }
            _ => {}
        }
        Some(Role { is_hidden, stage })
    };
    variables.iter().zip(earliest_choice).map(role).collect()
}

/// Nodes of the diagram, in their order, with probabilities that sum to 1.
type Belief = Vec<(usize, RBig)>;

/// Why a game is not complete.
pub(super) enum Incomplete {
    OutOfEffort,
    TooLarge,
}

/// The game of beliefs, as far as it is built.
pub(super) struct Beliefs {
    diagram: Vec<Decision>,
    /// The place in the order of the variable that each node tests. That of a leaf lies beyond all.
    levels: Vec<usize>,
    roles: Vec<Role>,
    game: IndexSet<Decision>,
    known: FxHashMap<Belief, usize>,
    entries: usize,
    /// All the entries that have been worked on, and the most that may be for now.
    steps: usize,
    most_steps: usize,
}

impl Beliefs {
    pub(super) fn new(diagram: Vec<Decision>, levels: Vec<usize>, roles: Vec<Role>) -> Self {
        let (game, known) = Default::default();
        Self { diagram, levels, roles, game, known, entries: 0, steps: 0, most_steps: 0 }
    }

    pub(super) fn effort(&self) -> Effort {
        Work::Beliefs(self.steps).effort()
    }

    /// Goes on for half as long again as it has so far, and for at least `fewest` steps.
    pub(super) fn run(&mut self, fewest: usize) -> Result<Vec<Decision>, Incomplete> {
        self.most_steps = self.steps + fewest.max(self.steps / 2);
        let root = self.node(vec![(self.diagram.len() - 1, RBig::ONE)], 0)?;
        Ok(self.game.drain(..=root).collect())
    }

    /// The node of the game for a belief that was formed in that `stage`.
    fn node(&mut self, belief: Belief, stage: usize) -> Result<usize, Incomplete> {
        self.steps += belief.len();
        if self.steps > self.most_steps {
            return Err(Incomplete::OutOfEffort);
        }
        let (top, level) =
            belief.iter().map(|it| (it.0, self.levels[it.0])).min_by_key(|it| it.1).expect("it sums to 1");
        let role = self.roles.get(level).copied();
        if belief.len() > 1 && role.is_none_or(|role| role.stage != stage) {
            return self.revealed(belief);
        }
        if belief.len() > 1 && belief.iter().any(|it| self.is_leaf(it.0)) {
            return self.with_leaves_revealed(belief, stage);
        }
        if let Some(&known) = self.known.get(&belief) {
            return Ok(known);
        }
        let node = match (self.diagram[top].clone(), role) {
            (_, Some(Role { is_hidden: true, stage })) => {
                self.node(self.after(&belief, level, None), stage)?
            }
            (decision, Some(Role { stage, .. })) => {
                let low = self.node(self.after(&belief, level, Some(0)), stage)?;
                let next = [low, self.node(self.after(&belief, level, Some(1)), stage)?];
                match decision {
                    _ if next[0] == next[1] => low,
                    // The range of a draw that is seen is the same in every node, and so is this probability.
                    Decision::Chance(_, heads) => self.add(Decision::Chance(next, heads)),
                    Decision::Adversary(_) => self.add(Decision::Adversary(next)),
                    _ => self.add(Decision::Abstraction(next)),
                }
            }
            (leaf, None) => self.add(leaf),
        };
        self.entries += belief.len();
        self.known.insert(belief, node);
        if self.entries > MOST_ENTRIES { Err(Incomplete::TooLarge) } else { Ok(node) }
    }

    /// The belief once the variable at `level` has been set to that side, or else been drawn unseen.
    fn after(&self, belief: &Belief, level: usize, side: Option<usize>) -> Belief {
        let mut after = BTreeMap::<usize, RBig>::new();
        let mut add = |node, probability| *after.entry(node).or_default() += probability;
        for (node, probability) in belief.iter().cloned() {
            match (&self.diagram[node], side) {
                (Decision::Chance([low, high], heads), None) if self.levels[node] == level => {
                    add(*low, &probability * (RBig::ONE - heads));
                    add(*high, probability * heads);
                }
                (decision, Some(side))
                    if self.levels[node] == level
                        && let Some(next) = decision.successors() =>
                {
                    add(next[side], probability)
                }
                _ => add(node, probability),
            }
        }
        after.into_iter().collect()
    }

    /// The game in which chance picks a node of the belief.
    fn revealed(&mut self, belief: Belief) -> Result<usize, Incomplete> {
        let certain = |(node, probability)| Ok((self.node(vec![(node, RBig::ONE)], 0)?, probability));
        let outcomes = belief.into_iter().map(certain).collect::<Result<Vec<_>, _>>()?;
        Ok(self.coins(outcomes))
    }

    fn is_leaf(&self, node: usize) -> bool {
        matches!(self.diagram[node], Decision::Leaf(_))
    }

    /// No pick matters at a leaf, so the adversary gains nothing by learning that it is not at one. Beliefs that differ just
    /// in the weights of their leaves then share the rest of the game.
    fn with_leaves_revealed(&mut self, belief: Belief, stage: usize) -> Result<usize, Incomplete> {
        let (leaves, open): (Belief, Belief) = belief.into_iter().partition(|it| self.is_leaf(it.0));
        let share = open.iter().fold(RBig::ZERO, |sum, it| sum + &it.1);
        let rest = self.node(
            open.into_iter().map(|(node, probability)| (node, probability / &share)).collect(),
            stage,
        )?;
        let leaves =
            leaves.into_iter().map(|(leaf, probability)| (self.add(self.diagram[leaf].clone()), probability));
        let outcomes = Vec::from_iter(leaves.chain([(rest, share)]));
        Ok(self.coins(outcomes))
    }

    /// A chain of coins that picks among nodes of the game.
    fn coins(&mut self, outcomes: Vec<(usize, RBig)>) -> usize {
        let either = |(rest, before): (usize, RBig), (node, probability): (usize, RBig)| {
            let sum = before + &probability;
            (self.add(Decision::Chance([rest, node], probability / &sum)), sum)
        };
        outcomes.into_iter().reduce(either).expect("it sums to 1").0
    }

    fn add(&mut self, decision: Decision) -> usize {
        self.game.insert_full(decision).0
    }
}
