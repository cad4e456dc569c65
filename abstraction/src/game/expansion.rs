//! Turns the edges that leave a state into nodes of the game.

use dashu::rational::RBig;
use games::{Game, Interrupt, Kind, NodeId, NumberId, Player};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::guidance::Guidance;
use super::nodes::{AbstractGame, Entry};
use super::worklist::Cost;
use super::{Domain, GoalSet, Imprecision, Menu};
use crate::effort::Effort;
use crate::execute::{Branching, Halt};
use crate::loops::Summariser;
use crate::state::{Edge, Move, Scalars, State, StateSpace, SymbolicId, Target, UpdateId, ValuationId};
use crate::tuning::{
    EARLY_STATES, EDGES_PER_STATE, HEAD_START, MANY_DRAWS, STATES_PER_SUMMARY, TURNS_PER_STATE,
};

/// Each step adds this to a state's cost, so that endless choices of the players starve no other state.
const STEP_COST: Cost = 1.0 / 1024.0;

pub(super) struct Expansion<'e, 'a> {
    pub(super) space: &'e mut StateSpace<'a>,
    pub(super) built: &'e mut AbstractGame,
    pub(super) domain: &'e mut dyn Domain,
    /// It stops when `domain` has taken this effort.
    pub(super) most_effort: Effort,
    /// The same for the machine that runs the blocks.
    pub(super) most_for_blocks: Effort,
    pub(super) guidance: &'e Guidance,
    pub(super) summariser: Option<&'e mut Summariser>,
    /// The most states to expand.
    pub(super) budget: usize,
    pub(super) counts_turns: bool,
    /// Whether states that the last game's strategies do not reach may be expanded too.
    pub(super) expands_idle: bool,
    pub(super) goal_set: Option<GoalSet>,
    pub(super) interrupt: &'e Interrupt,
}

impl Expansion<'_, '_> {
    /// Expands states up to the budget. If `diverging` is given, each state first forgets the values of those
    /// variables.
    pub(super) fn run(&mut self, diverging: Option<&Scalars>) {
        if self.built.game.kind(Game::START) == Kind::Frontier {
            let edge = self.space.graph.start();
            let next = self.follow(None, edge, 0.0);
            self.built.game.define_choice(Game::START, Player::Adversary, [next]);
        }
        // The next game's strategies often move to a state that the last ones did not reach, so some such states are
        // expanded too. Otherwise each could cost a round.
        let idle_budget = if self.expands_idle { 2 * self.built.expanded } else { 0 };
        // The states that result from forgetting. They do not forget again: forgetting takes no step of the program, so
        // that could make a spurious cycle.
        let mut coarse = FxHashSet::default();
        while self.built.expanded < self.budget
            && self.domain.effort() < self.most_effort
            && self.space.graph.machine.effort() < self.most_for_blocks
            && !self.interrupt.is_raised()
            && !self.lacks_summaries()
            && !self.space.graph.machine.interpreter.has_wrong_guess()
        {
            let Some(node) = self.built.worklist.pop(self.built.expanded < idle_budget) else { break };
            let Entry { state: Some(state), cost } = self.built.entries[node] else { continue };
            if self.built.game.kind(node) != Kind::Frontier {
                continue;
            }
            self.built.expanded += 1;
            let turns = self.space.graph.machine.interpreter.turns;
            let diverging = diverging.filter(|_| !coarse.contains(&state.symbolic));
            match diverging.and_then(|diverging| self.space.graph.forgetting(state.symbolic, diverging)) {
                Some((target, edge)) => {
                    coarse.insert(target);
                    let next = self.follow(Some(state), edge, cost);
                    self.built.game.define_choice(node, Player::Adversary, [next]);
                }
                None => self.expand(node, state, cost + STEP_COST),
            }
            if self.counts_turns {
                self.built.expanded +=
                    ((self.space.graph.machine.interpreter.turns - turns) / TURNS_PER_STATE) as usize;
            }
        }
    }

    /// Whether to stop a game that was meant to have loop summaries and has none, since it would repeat the first
    /// member's work. Either summaries need a greater budget, or predicates have already grown costly.
    fn lacks_summaries(&self) -> bool {
        let is_hopeless =
            self.summariser.as_ref().is_some_and(|it| it.is_cut_short || self.domain.effort() > HEAD_START);
        is_hopeless && self.built.arguments.is_empty() && self.built.expanded >= EARLY_STATES
    }

    fn expand(&mut self, node: NodeId, state: State, cost: Cost) {
        let symbolic = state.symbolic;
        if let Some(summariser) = &mut self.summariser
            && let Some(summary) = summariser.at(&mut self.space.graph, symbolic, self.interrupt)
        {
            return self.summarise(node, symbolic, &summary, cost);
        }
        let branching = self.space.graph.branching(symbolic);
        if let Branching::Uniform(count) | Branching::Ndet(count) = branching {
            self.built.expanded += count as usize / EDGES_PER_STATE;
        }
        match branching {
            Branching::Coin(sides) => self.draw(node, state, cost, &sides),
            Branching::Uniform(count) => {
                let each = RBig::from_parts(1.into(), count.into());
                let each = self.space.graph.machine.interpreter.numbers.intern(&each);
                self.draw(node, state, cost, &vec![each; count as usize]);
            }
            Branching::Ndet(count) => {
                let (mut among, place) =
                    (SmallVec::<[NodeId; 4]>::new(), self.space.graph.machine.place(symbolic));
                for answer in 0..count {
                    let edge = self.space.graph.listed_edge(symbolic, answer, count);
                    among.push(self.follow(Some(state), edge, cost + self.guidance.cost(place, answer)));
                }
                let mut distinct = among.clone();
                distinct.sort_unstable();
                distinct.dedup();
                let among = if distinct.len() < among.len() { distinct } else { among };
                self.built.game.define_choice(node, Player::Adversary, among);
            }
            Branching::None => self.answer(node, state, cost, &[None]),
            Branching::On(term) => {
                let observed = self.space.valuations.get(state.valuation).first().copied().flatten();
                match self.space.graph.question(symbolic).and(observed) {
                    None if self.space.graph.machine.interpreter.terms.width(term) == 1 => {
                        self.built.imprecisions.insert(node, Imprecision::Branch(symbolic));
                        self.answer(node, state, cost, &[Some(0), Some(1)]);
                    }
                    None => {
                        self.built.overflowed.insert(symbolic);
                        self.answer(node, state, cost, &[None]);
                    }
                    known => self.answer(node, state, cost, &[known]),
                }
            }
        }
    }

    fn cost_of(&self, probability: NumberId) -> Cost {
        -self.space.graph.machine.interpreter.numbers.up(probability).ln() as Cost
    }

    fn draw(&mut self, node: NodeId, state: State, cost: Cost, probabilities: &[NumberId]) {
        let mut distribution: SmallVec<[(NumberId, NodeId); 4]> = SmallVec::new();
        for (answer, &probability) in (0..).zip(probabilities) {
            let edge = self.space.graph.listed_edge(state.symbolic, answer, probabilities.len() as u32);
            distribution
                .push((probability, self.follow(Some(state), edge, cost + self.cost_of(probability))));
        }
        self.built.game.define_chance(node, distribution);
    }

    /// Defines `node` as player 1's choice among the answers, or as a plain step if there is one.
    fn answer(&mut self, node: NodeId, state: State, cost: Cost, answers: &[Option<u64>]) {
        let mut among: SmallVec<[NodeId; 2]> = SmallVec::new();
        for &answer in answers {
            let edge = self.space.graph.edge(state.symbolic, answer);
            among.push(self.follow(Some(state), edge, cost));
        }
        let player = if among.len() == 1 { Player::Adversary } else { Player::Abstraction };
        self.built.game.define_choice(node, player, among);
    }

    /// The node at which a play goes along `edge`.
    pub(super) fn follow(&mut self, source: Option<State>, edge: Edge, cost: Cost) -> NodeId {
        // An edge with very many draws is slow to execute, so it counts as several states against the budget.
        let draws = self.space.graph.machine.update(edge.update).fresh.len();
        self.built.expanded += if draws > MANY_DRAWS { draws / EDGES_PER_STATE } else { 0 };
        let next = match edge.target {
            Target::Halt(halt) => self.halt_node(halt),
            Target::State(symbolic) if edge.update == UpdateId::NONE => {
                self.built.state_node(State { symbolic, valuation: ValuationId::EMPTY }, cost)
            }
            Target::State(target) if let Some(node) = self.summary_along(target, edge, cost) => node,
            Target::State(target) => self.follow_move(Move { source, update: edge.update, target }, cost),
        };
        let next = self.earning(edge.reward, next);
        if edge.marks == 0 {
            return next;
        }
        let node = self.built.add_node(None);
        self.built.game.define_choice(node, Player::Adversary, [next]);
        self.built.game.set_marks(node, edge.marks);
        node
    }

    /// The node at which a play earns `reward`, and goes on to `next`.
    pub(super) fn earning(&mut self, reward: NumberId, next: NodeId) -> NodeId {
        if reward == NumberId::ZERO {
            return next;
        }
        let node = self.built.add_node(None);
        self.built.game.define_choice(node, Player::Adversary, [next]);
        self.built.game.set_reward(node, reward);
        node
    }

    /// The node for a loop whose counter `edge` chooses. A run may come back to it, so it is known before it is defined.
    fn summary_along(&mut self, target: SymbolicId, edge: Edge, cost: Cost) -> Option<NodeId> {
        let summariser = self.summariser.as_mut()?;
        if let Some(&node) = self.built.summarised.get(&(target, edge.update)) {
            return Some(node);
        }
        let is_within_budget = self.built.summarised.len() < self.budget / STATES_PER_SUMMARY;
        let summary =
            is_within_budget.then(|| summariser.along(&mut self.space.graph, edge, self.interrupt))??;
        let node = self.built.add_node(None);
        self.built.summarised.insert((target, edge.update), node);
        self.summarise(node, target, &summary, cost);
        Some(node)
    }

    pub(super) fn halt_node(&mut self, halt: Halt) -> NodeId {
        let interpreter = &self.space.graph.machine.interpreter;
        match (self.goal_set.and_then(|it| Some((it.ending(interpreter, halt)?, it))), halt) {
            (Some((ending, goal_set)), _) => self.built.ending_node(ending, goal_set),
            (None, Halt::Goal) => Game::GOAL,
            (None, Halt::Miss | Halt::Stopped(_)) => Game::MISS,
            (None, Halt::Unmodelled(id)) => self.built.unmodelled_node(id),
        }
    }

    fn follow_move(&mut self, step: Move, cost: Cost) -> NodeId {
        let menus = self.domain.menus(self.space, step, self.interrupt);
        let menus: SmallVec<[NodeId; 2]> = menus.into_iter().map(|menu| self.menu_node(menu, cost)).collect();
        let node = self.built.choice(Player::Abstraction, &menus);
        if menus.len() > 1 {
            self.built.imprecisions.insert(node, Imprecision::Move(step));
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
