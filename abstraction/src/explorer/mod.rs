//! Builds the game. Its states are shapes, each with what is known there of its symbols.
//!
//! Exploration stops at a budget. What is left stays on the frontier, which is sound, and is explored when
//! the solved game shows that it matters.

mod agenda;

use games::{Advice, Game, Interrupt, Kind, NodeId, NumberId, Player};
use index_vec::{IndexVec, define_index_type};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::machine::{Edge, GapId, Machine, Prompt, ShapeId, Target, UpdateId};
use crate::slices::Slices;
use crate::unfolding::Unfolding;
use agenda::{Agenda, Cost};

const FIRST_BUDGET: usize = 1 << 14;
const MOST_STATES: usize = 1 << 25;
/// Each step adds this to a state's cost, so that endless choices of the players starve no other state.
const STEP_COST: Cost = 1.0 / 1024.0;

define_index_type! {
    /// The values of the terms that are observed in a shape. If the shape asks a question, that comes
    /// foremost. A value may be unknown, when there are too many to tell apart.
    pub(crate) struct ValuationId = u32;
}

impl ValuationId {
    pub(crate) const EMPTY: Self = Self::from_raw_unchecked(0);
}

pub(crate) type Valuations = Slices<ValuationId, Option<u64>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) shape: ShapeId,
    pub(crate) valuation: ValuationId,
}

/// What follows once player 1 has chosen.
pub(crate) enum Menu {
    /// Player 2 picks one of at least one.
    Choice(Vec<State>),
    Draw(Vec<(NumberId, State)>),
}

/// An edge into a shape with symbols, taken from a state, or from the program's start.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) source: Option<State>,
    pub(crate) update: UpdateId,
    pub(crate) target: ShapeId,
}

/// What an engine knows about symbols.
pub(crate) trait Knowledge {
    /// The menus among which player 1 picks: at least one, and for each concrete state that the source
    /// stands for, a mixture of them that is no better for player 2, and one that is no worse.
    fn menus(&mut self, space: &mut Space, step: Move, interrupt: &Interrupt) -> Vec<Menu>;
}

/// Everything that states refer to.
pub(crate) struct Space<'a> {
    pub(crate) unfolding: Unfolding<'a>,
    pub(crate) valuations: Valuations,
}

/// Why player 1 has a choice.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// The successors are the menus of this move, in order.
    Move(Move),
    /// The state does not know its shape's condition.
    Branch(ShapeId),
}

#[derive(Clone, Copy)]
struct Entry {
    state: Option<State>,
    cost: Cost,
}

pub(crate) struct Explorer<'a> {
    pub(crate) space: Space<'a>,
    /// The most states to expand.
    budget: usize,
    pub(crate) built: Built,
}

/// The game so far, and what its nodes stand for.
#[derive(Default)]
pub(crate) struct Built {
    pub(crate) game: Game,
    pub(crate) states: usize,
    expanded: usize,
    entries: IndexVec<NodeId, Entry>,
    /// The node of each shape with the empty valuation, or the start if it has none. Most states are such.
    plain: IndexVec<ShapeId, NodeId>,
    valued: FxHashMap<State, NodeId>,
    agenda: Agenda,
    pub(crate) gaps: IndexMap<GapId, NodeId, FxBuildHasher>,
    pub(crate) doubts: FxHashMap<NodeId, Doubt>,
    /// The shapes in which some state had too many answers to its question.
    pub(crate) overflowed: IndexSet<ShapeId, FxBuildHasher>,
}

impl Built {
    pub(crate) fn state(&self, node: NodeId) -> Option<State> {
        self.entries.get(node)?.state
    }

    /// Whether `node` is a state that has been reached and not expanded.
    pub(crate) fn is_unexplored(&self, node: NodeId) -> bool {
        self.game.kind(node) == Kind::Frontier && self.state(node).is_some()
    }

    fn add_node(&mut self, state: Option<State>) -> NodeId {
        let node = self.game.add_node();
        self.entries.resize(node.index(), Entry { state: None, cost: Cost::INFINITY });
        self.entries.push(Entry { state, cost: Cost::INFINITY })
    }

    fn state_node(&mut self, state: State, cost: Cost) -> NodeId {
        let known = if state.valuation == ValuationId::EMPTY {
            self.plain.resize(self.plain.len().max(state.shape.index() + 1), Game::START);
            &mut self.plain[state.shape]
        } else {
            self.valued.entry(state).or_insert(Game::START)
        };
        let node = if *known == Game::START {
            *known = NodeId::new(self.game.nodes().len());
            self.states += 1;
            self.add_node(Some(state))
        } else {
            *known
        };
        self.schedule(node, cost);
        node
    }

    fn schedule(&mut self, node: NodeId, cost: Cost) {
        if cost + 1.0 < self.entries[node].cost && self.game.kind(node) == Kind::Frontier {
            self.entries[node].cost = cost;
            self.agenda.push(node, cost);
        }
    }

    /// A node at which `player` picks, or the successor itself if there is just one.
    fn choice(&mut self, player: Player, among: &[NodeId]) -> NodeId {
        if let [single] = *among {
            return single;
        }
        let node = self.add_node(None);
        self.game.define_choice(node, player, among.iter().copied());
        node
    }
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(machine: Machine<'a>) -> Self {
        let space = Space { unfolding: Unfolding::new(machine), valuations: Slices::with_empty() };
        Self { space, budget: FIRST_BUDGET, built: Built::default() }
    }

    pub(crate) fn machine(&self) -> &Machine<'a> {
        &self.space.unfolding.machine
    }

    /// Drops the game, after a change in what is known in its states.
    pub(crate) fn restart(&mut self) {
        self.built = Built::default();
    }

    /// Explores up to the budget, and again for as long as that changes the machine's policy.
    pub(crate) fn build(&mut self, knowledge: &mut dyn Knowledge, interrupt: &Interrupt) {
        loop {
            Expansion { space: &mut self.space, built: &mut self.built, knowledge, interrupt }
                .run(self.budget);
            if interrupt.is_raised() || !self.space.unfolding.machine.policy.meet_demands() {
                break;
            }
            self.space.unfolding.forget_edges();
            self.restart();
        }
        self.built.game.numbers = self.machine().numbers.clone();
    }

    /// Raises the budget by `factor`, and turns exploration to the states that `advice` weighs. Returns
    /// false if there are none, or if the game is as large as it may be.
    pub(crate) fn widen_search(&mut self, advice: &Advice, factor: f64) -> bool {
        let built = &mut self.built;
        let wanted: Vec<_> = advice.frontier.iter().filter(|&&(node, _)| built.is_unexplored(node)).collect();
        if wanted.is_empty() || built.expanded >= MOST_STATES {
            return false;
        }
        for node in built.agenda.drain() {
            built.entries[node].cost = Cost::INFINITY;
        }
        for &&(node, weight) in &wanted {
            built.schedule(node, -weight.ln().min(0.0) as Cost);
        }
        self.budget = self.budget.max((built.expanded as f64 * factor) as usize + 1).min(MOST_STATES);
        true
    }
}

struct Expansion<'e, 'a> {
    space: &'e mut Space<'a>,
    built: &'e mut Built,
    knowledge: &'e mut dyn Knowledge,
    interrupt: &'e Interrupt,
}

impl Expansion<'_, '_> {
    fn run(&mut self, budget: usize) {
        if self.built.game.kind(Game::START) == Kind::Frontier {
            let edge = self.space.unfolding.start();
            let next = self.follow(None, edge, 0.0);
            self.built.game.define_choice(Game::START, Player::Adversary, [next]);
        }
        while self.built.expanded < budget && !self.interrupt.is_raised() {
            let Some(node) = self.built.agenda.pop() else { break };
            if let Entry { state: Some(state), cost } = self.built.entries[node]
                && self.built.game.kind(node) == Kind::Frontier
            {
                self.expand(node, state, cost + STEP_COST);
                self.built.expanded += 1;
            }
        }
    }

    fn expand(&mut self, node: NodeId, state: State, cost: Cost) {
        let shape = state.shape;
        match self.space.unfolding.prompt(shape) {
            Prompt::Coin(sides) => self.draw(node, state, cost, &sides),
            Prompt::Uniform(count) => {
                let each = dashu::rational::RBig::from_parts(1.into(), count.into());
                let each = self.space.unfolding.machine.numbers.intern(&each);
                self.draw(node, state, cost, &vec![each; count as usize]);
            }
            Prompt::Ndet(count) => {
                let mut among: SmallVec<[NodeId; 4]> = SmallVec::new();
                for answer in 0..count {
                    let edge = self.space.unfolding.listed_edge(shape, answer, count);
                    among.push(self.follow(Some(state), edge, cost));
                }
                among.sort_unstable();
                among.dedup();
                self.built.game.define_choice(node, Player::Adversary, among);
            }
            Prompt::Proceed => self.answer(node, state, cost, &[None]),
            Prompt::Question(term) => {
                let observed = self.space.valuations.get(state.valuation).first().copied().flatten();
                match self.space.unfolding.question(shape).and(observed) {
                    None if self.space.unfolding.machine.terms.width(term) == 1 => {
                        self.built.doubts.insert(node, Doubt::Branch(shape));
                        self.answer(node, state, cost, &[Some(0), Some(1)]);
                    }
                    None => {
                        self.built.overflowed.insert(shape);
                        self.answer(node, state, cost, &[None]);
                    }
                    known => self.answer(node, state, cost, &[known]),
                }
            }
        }
    }

    fn cost_of(&self, probability: NumberId) -> Cost {
        -self.space.unfolding.machine.numbers.up(probability).ln() as Cost
    }

    fn draw(&mut self, node: NodeId, state: State, cost: Cost, probabilities: &[NumberId]) {
        let mut distribution: SmallVec<[(NumberId, NodeId); 4]> = SmallVec::new();
        for (answer, &probability) in (0..).zip(probabilities) {
            let edge = self.space.unfolding.listed_edge(state.shape, answer, probabilities.len() as u32);
            distribution
                .push((probability, self.follow(Some(state), edge, cost + self.cost_of(probability))));
        }
        self.built.game.define_chance(node, distribution);
    }

    /// Defines `node` as player 1's choice among the answers, or as a plain step if there is one.
    fn answer(&mut self, node: NodeId, state: State, cost: Cost, answers: &[Option<u64>]) {
        let mut among: SmallVec<[NodeId; 2]> = SmallVec::new();
        for &answer in answers {
            let edge = self.space.unfolding.edge(state.shape, answer);
            among.push(self.follow(Some(state), edge, cost));
        }
        let player = if among.len() == 1 { Player::Adversary } else { Player::Abstraction };
        self.built.game.define_choice(node, player, among);
    }

    /// The node at which a play goes along `edge`.
    fn follow(&mut self, source: Option<State>, edge: Edge, cost: Cost) -> NodeId {
        let next = match edge.target {
            Target::Goal => Game::GOAL,
            Target::Miss => Game::MISS,
            Target::Gap(gap) => match self.built.gaps.get(&gap) {
                Some(&node) => node,
                None => {
                    let node = self.built.add_node(None);
                    self.built.gaps.insert(gap, node);
                    node
                }
            },
            Target::Shape(shape) if edge.update == UpdateId::NONE => {
                self.built.state_node(State { shape, valuation: ValuationId::EMPTY }, cost)
            }
            Target::Shape(target) => self.follow_move(Move { source, update: edge.update, target }, cost),
        };
        if edge.reward == NumberId::ZERO {
            return next;
        }
        let node = self.built.add_node(None);
        self.built.game.define_choice(node, Player::Adversary, [next]);
        self.built.game.set_reward(node, edge.reward);
        node
    }

    fn follow_move(&mut self, step: Move, cost: Cost) -> NodeId {
        let menus = self.knowledge.menus(self.space, step, self.interrupt);
        let menus: SmallVec<[NodeId; 2]> = menus.into_iter().map(|menu| self.menu_node(menu, cost)).collect();
        let node = self.built.choice(Player::Abstraction, &menus);
        if menus.len() > 1 {
            self.built.doubts.insert(node, Doubt::Move(step));
        }
        node
    }

    fn menu_node(&mut self, menu: Menu, cost: Cost) -> NodeId {
        match menu {
            Menu::Choice(states) => {
                let among: SmallVec<[NodeId; 2]> =
                    states.into_iter().map(|state| self.built.state_node(state, cost)).collect();
                self.built.choice(Player::Adversary, &among)
            }
            Menu::Draw(mut outcomes) => {
                let distribution: Vec<_> = outcomes
                    .drain(..)
                    .map(|(chance, state)| {
                        (chance, self.built.state_node(state, cost + self.cost_of(chance)))
                    })
                    .collect();
                let node = self.built.add_node(None);
                self.built.game.define_chance(node, distribution);
                node
            }
        }
    }
}
