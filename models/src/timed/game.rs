//! The game of a reachability graph, and its refinement.
//!
//! The zone of each node is partitioned into *blocks*. A *choice* is a transition with a block for each branch to lead
//! to. It is *valid* for the clock values that can wait for the guard and then reach exactly those blocks. Player 1
//! picks the clock values, and with them a *menu* of valid choices, from which the adversary picks.

use games::{Abstraction, Advice, Game, Interrupt, NodeId, NumberId, Player, Size};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{Graph, Node, Target, Transition};
use super::zone::Zone;
use crate::refinement::offer;

pub(super) struct Zones {
    graph: Graph,
    /// Whether the goal and a miss change places.
    swaps_ends: bool,
    /// Block `i` is the whole zone of node `i`. The parts that blocks are split into come after those.
    blocks: Vec<Block>,
    game: Game,
    /// The nodes of the game that are blocks, each with the nodes of its menus.
    origins: FxHashMap<NodeId, (usize, Vec<NodeId>)>,
}

struct Block {
    node: usize,
    zone: Zone,
    /// The blocks that it has been split into.
    parts: std::ops::Range<usize>,
    offer: Option<Offer>,
}

struct Offer {
    choices: Vec<Choice>,
    /// Indices of choices, in ascending order.
    menus: IndexSet<Vec<usize>>,
}

struct Choice {
    valid: Zone,
    /// Its targets are blocks.
    branches: Vec<(NumberId, Target)>,
}

impl Zones {
    pub(super) fn new(graph: Graph, swaps_ends: bool) -> Self {
        let whole =
            |(node, own): (usize, &Node)| Block { node, zone: own.zone.clone(), parts: 0..0, offer: None };
        let blocks = graph.nodes.iter().enumerate().map(whole).collect();
        Self { graph, swaps_ends, blocks, game: Game::default(), origins: FxHashMap::default() }
    }

    pub(super) fn swap_ends(&mut self) {
        self.swaps_ends = !self.swaps_ends;
    }

    /// The blocks of `target` that may meet `zone`.
    fn blocks_near(&self, target: Target, zone: &Zone) -> Vec<Target> {
        let Target::Node(whole) = target else { return vec![target] };
        let (mut pending, mut found) = (vec![whole], Vec::new());
        while let Some(block) = pending.pop() {
            let parts = self.blocks[block].parts.clone();
            found.extend(parts.is_empty().then_some(Target::Node(block)));
            pending.extend(parts.filter(|&part| !self.blocks[part].zone.is_apart_from(zone)));
        }
        found
    }

    fn choices(&self, zone: &Zone, transition: &Transition) -> Vec<Choice> {
        let firing = zone.clone().future().intersection(&transition.guard);
        let mut cases: Vec<_> = firing.map(|firing| (firing, Vec::new())).into_iter().collect();
        for branch in &transition.branches {
            let extend = |(firing, earlier): (Zone, Vec<_>)| {
                let targets = self.blocks_near(branch.target, &firing.clone().after(&branch.resets));
                let is_sure = targets.len() == 1;
                targets.into_iter().filter_map(move |target| {
                    let part = match target {
                        Target::Node(block) if !is_sure => {
                            firing.intersection(&self.blocks[block].zone.before(&branch.resets)?)?
                        }
                        _ => firing.clone(),
                    };
                    Some((part, [&earlier[..], &[(branch.probability, target)]].concat()))
                })
            };
            cases = cases.into_iter().flat_map(extend).collect();
        }
        cases
            .into_iter()
            .filter_map(|(firing, branches)| {
                Some(Choice { valid: zone.intersection(&firing.past())?, branches })
            })
            .collect()
    }

    fn offer(&self, Block { node, zone, .. }: &Block) -> Offer {
        let transitions = self.graph.nodes[*node].transitions.iter();
        let choices: Vec<_> = transitions.flat_map(|transition| self.choices(zone, transition)).collect();
        let mut cells = vec![(zone.clone(), Vec::new())];
        for (index, choice) in choices.iter().enumerate() {
            for place in 0..cells.len() {
                if cells[place].0.is_apart_from(&choice.valid) {
                    continue;
                } else if !choice.valid.includes(&cells[place].0) {
                    let (Some(inside), outside) = cells[place].0.clone().split(&choice.valid) else {
                        continue;
                    };
                    let menu = cells[place].1.clone();
                    cells.extend(outside.into_iter().map(|part| (part, menu.clone())));
                    cells[place].0 = inside;
                }
                cells[place].1.push(index);
            }
        }
        // Values with no choice are [dead](super::traps), and no run gets to them.
        Offer {
            choices,
            menus: cells.into_iter().map(|(_, menu)| menu).filter(|it| !it.is_empty()).collect(),
        }
    }

    fn is_current(&self, offer: &Offer) -> bool {
        let mut targets = offer.choices.iter().flat_map(|choice| &choice.branches);
        targets.all(
            |(_, target)| !matches!(target, Target::Node(block) if !self.blocks[*block].parts.is_empty()),
        )
    }

    /// The block in which runs start.
    fn start(&self) -> Target {
        self.blocks_near(self.graph.start, &Zone::origin(self.graph.clocks))[0]
    }
}

impl Abstraction for Zones {
    fn build(&mut self, interrupt: &Interrupt) {
        let mut game = Game::new(self.graph.numbers.clone());
        let (mut found, swaps_ends) = (IndexMap::<usize, NodeId, FxBuildHasher>::default(), self.swaps_ends);
        let node_of = |target, game: &mut Game, found: &mut IndexMap<_, _, _>| match target {
            Target::Node(block) => *found.entry(block).or_insert_with(|| game.add_node()),
            Target::End(end) if (end == Game::GOAL) == swaps_ends => Game::MISS,
            Target::End(_) => Game::GOAL,
        };
        let start = node_of(self.start(), &mut game, &mut found);
        game.define_choice(Game::START, Player::Adversary, [start]);
        self.origins.clear();
        while let Some((&block, &node)) =
            found.get_index(self.origins.len()).filter(|_| !interrupt.is_raised())
        {
            let known = self.blocks[block].offer.take().filter(|offer| self.is_current(offer));
            let own = known.unwrap_or_else(|| self.offer(&self.blocks[block]));
            let draw = |Choice { branches, .. }: &Choice| {
                let branches: Vec<_> = branches
                    .iter()
                    .map(|&(weight, it)| (weight, node_of(it, &mut game, &mut found)))
                    .collect();
                if let [(_, only)] = branches[..] {
                    return only;
                }
                let draw = game.add_node();
                game.define_chance(draw, branches);
                draw
            };
            let draws: Vec<_> = own.choices.iter().map(draw).collect();
            let menus =
                offer(&mut game, node, own.menus.iter().map(|menu| menu.iter().map(|&choice| draws[choice])));
            self.origins.insert(node, (block, menus));
            self.blocks[block].offer = Some(own);
        }
        self.game = game;
    }

    fn game(&self) -> &Game {
        &self.game
    }

    fn size(&self) -> Size {
        Size { states: self.origins.len(), ..Size::default() }
    }

    /// Splits the block of each pivot by the zone in which one choice is valid. That choice is in the menu for one
    /// bound, and not in the menu for the other.
    fn refine(&mut self, advice: &Advice, _: &Interrupt) -> bool {
        let before = self.blocks.len();
        for pivot in advice.pivots.iter().filter(|pivot| pivot.weight > 0.0 || pivot.conflict) {
            let (block, menus) = &self.origins[&pivot.node];
            let Block { node, zone, offer, .. } = &mut self.blocks[*block];
            let (node, offer) = (*node, offer.take().expect("a block of the game has its offer"));
            let menu = |wanted| &offer.menus[menus.iter().position(|&menu| menu == wanted).unwrap_or(0)];
            let [lower, upper] = [pivot.lower, pivot.upper].map(menu);
            let is_telling =
                |it: &&usize| lower.binary_search(it).is_err() || upper.binary_search(it).is_err();
            let telling = lower.iter().chain(upper).find(is_telling).expect("the menus of a block differ");
            let (inside, mut parts) = zone.clone().split(&offer.choices[*telling].valid);
            parts.extend(inside);
            self.blocks[*block].parts = self.blocks.len()..self.blocks.len() + parts.len();
            self.blocks.extend(parts.into_iter().map(|zone| Block { node, zone, parts: 0..0, offer: None }));
        }
        self.blocks.len() > before
    }
}
