//! The moves of a state become its distributions, and its rewards.

use std::sync::Mutex;

use games::{NumberId, Numbers};

use super::calculator::Calculator;
use super::code::{Amount, Compiler, Evaluator, Fault, Integer};
use super::index::Index;
use super::layout::Layout;
use super::moves::{Commands, Move, Mover, Outcomes};
use super::store::hash;
use super::{Needs, Origin};
use crate::system::{RewardItem, RewardStructure};
use crate::{ModelKind, System};

/// All that is compiled of a system.
pub(super) struct Rules {
    kind: ModelKind,
    pub(super) commands: Commands,
    decided: Option<Integer>,
    rewards: Vec<Structure>,
    notes_origins: bool,
}

#[derive(Default)]
struct Structure {
    states: Items,
    /// By action, with the moves that have none first. It is empty if no move earns.
    moves: Vec<Items>,
    /// Whether a move or a branch earns.
    has_moves: bool,
    /// Whether to note what each edge earns.
    is_bounded: bool,
}

#[derive(Default)]
struct Items {
    /// The guard and the amount of each.
    list: Vec<(Integer, Amount)>,
    index: Option<Index>,
}

/// The matrix rows of some consecutive states. Their successors are packed states that have not been numbered yet.
#[derive(Default)]
pub(super) struct Chunk {
    /// For each state, how many distributions it has. One that is not explored has none.
    pub(super) choices: Vec<u32>,
    /// For each distribution, where its outcomes end.
    pub(super) ends: Vec<u32>,
    pub(super) outcomes: Outcomes,
    /// For each outcome.
    pub(super) hashes: Vec<u32>,
    pub(super) exit_rates: Vec<NumberId>,
    /// The deadlocks, by their indices within the chunk.
    pub(super) deadlocks: Vec<u32>,
    pub(super) origins: Vec<Origin>,
    /// By reward structure: what each state earns, and what each distribution does. Each list may be empty.
    pub(super) rewards: Vec<[Vec<NumberId>; 2]>,
    /// By reward structure: what each outcome earns, if that is noted.
    pub(super) costs: Vec<Vec<NumberId>>,
}

/// The state that one thread needs to fill chunks.
pub(super) struct Expander<'a> {
    rules: &'a Rules,
    pub(super) mover: Mover<'a>,
    /// Whether each state is taken for a deadlock, unless it needs no successors.
    pub(super) halts: bool,
    moves: Vec<Move>,
    candidates: Vec<u32>,
}

impl Rules {
    pub(super) fn new(
        system: &System,
        needs: &Needs,
        compiler: &mut Compiler,
        calculator: &mut Calculator,
    ) -> Self {
        let commands = Commands::new(system, &needs.rewards, compiler, calculator);
        let decided = needs.decided.as_ref().map(|formula| compiler.integer(formula));
        let mut compile = |items: Vec<&RewardItem>| Items::new(&items, compiler, calculator);
        let structure = |(index, own): (usize, &RewardStructure)| {
            if !needs.rewards.contains(&index) {
                return Structure::default();
            }
            let mut moves = vec![Vec::new(); if own.moves.is_empty() { 0 } else { system.actions.len() + 1 }];
            own.moves.iter().for_each(|(action, item)| moves[place_of(*action)].push(item));
            let mut branches = system.commands.iter().flat_map(|it| &it.branches).flat_map(|it| &it.rewards);
            Structure {
                has_moves: !moves.is_empty() || branches.any(|it| it.0 == index),
                is_bounded: needs.bounded.contains(&index),
                states: compile(own.states.iter().collect()),
                moves: moves.into_iter().map(&mut compile).collect(),
            }
        };
        let rewards = system.rewards.iter().enumerate().map(structure).collect();
        Self {
            kind: system.kind,
            commands,
            decided,
            rewards,
            notes_origins: needs.origins && system.kind.has_adversary(),
        }
    }
}

fn place_of(action: Option<usize>) -> usize {
    action.map_or(0, |action| action + 1)
}

impl<'a> Expander<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &'a Layout, numbers: &'a Mutex<Numbers>) -> Self {
        let mover = Mover::new(&rules.commands, Evaluator::new(layout), Calculator::new(numbers));
        Self { rules, mover, halts: false, moves: Vec::new(), candidates: Vec::new() }
    }

    /// Makes `chunk` that of the states with these `words`.
    pub(super) fn fill(&mut self, words: &[u64], chunk: &mut Chunk) -> Result<(), Fault> {
        let Chunk { choices, ends, outcomes, hashes, exit_rates, deadlocks, origins, rewards, costs } = chunk;
        origins.clear();
        [choices, ends, hashes, deadlocks].into_iter().for_each(Vec::clear);
        rewards.resize_with(self.rules.rewards.len(), Default::default);
        costs.resize_with(self.rules.rewards.len(), Default::default);
        rewards.iter_mut().flatten().chain(costs).chain([exit_rates]).for_each(Vec::clear);
        outcomes.clear();
        // A constant width lets the compiler unroll each loop over the words of a state.
        match self.mover.evaluator.layout.width {
            1 => self.add_all(words, 1, chunk),
            2 => self.add_all(words, 2, chunk),
            width => self.add_all(words, width, chunk),
        }
    }

    #[inline(always)]
    fn add_all(&mut self, words: &[u64], width: usize, chunk: &mut Chunk) -> Result<(), Fault> {
        for state in words.chunks_exact(width) {
            self.add(&state[..width], chunk)?;
        }
        chunk.hashes.extend(chunk.outcomes.words.chunks_exact(width).map(hash));
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, state: &[u64], chunk: &mut Chunk) -> Result<(), Fault> {
        let Self { rules, mover, halts, moves, candidates } = self;
        for (structure, [earned, _]) in rules.rewards.iter().zip(&mut chunk.rewards) {
            if !structure.states.list.is_empty() {
                earned.push(structure.states.total(state, mover, candidates)?);
            }
        }
        if let Some(decided) = &rules.decided
            && mover.evaluator.holds(decided, state)?
        {
            chunk.choices.push(0);
            chunk.exit_rates.extend(rules.kind.has_rates().then_some(NumberId::ONE));
            return Ok(());
        }

        let first = chunk.outcomes.len();
        if *halts {
            moves.clear();
        } else {
            mover.find(state, moves, &mut chunk.outcomes)?;
        }
        if moves.is_empty() {
            chunk.deadlocks.push(chunk.choices.len() as u32);
            chunk.outcomes.push(NumberId::ONE, state.iter().copied());
            chunk.outcomes.pad_rewards(rules.commands.stride);
        }
        let is_race =
            rules.kind.has_rates() && moves.first().is_none_or(|it| rules.commands.has_rates(it.command));
        let has_choice = rules.kind.has_adversary() && !is_race && moves.len() > 1;
        if rules.notes_origins {
            let origin =
                |it: &Move| Origin { action: it.action, place: Some(rules.commands.place(it.command)) };
            let origins = moves.iter().map(origin).chain([Origin::default()]);
            chunk.origins.extend(origins.take(if has_choice { moves.len() } else { 1 }));
        }
        let mut exit_rate = NumberId::ZERO;
        if has_choice {
            chunk.choices.push(moves.len() as u32);
            chunk.ends.extend(moves.iter().map(|it| it.outcomes.end as u32));
        } else {
            let weights = &mut chunk.outcomes.weights[first..];
            let sum = if is_race {
                mover.calculator.sum(weights)
            } else {
                mover.calculator.count(moves.len().max(1))
            };
            if sum != NumberId::ONE {
                weights.iter_mut().for_each(|weight| *weight = mover.calculator.over(*weight, sum));
            }
            exit_rate = if is_race { sum } else { exit_rate };
            chunk.choices.push(1);
            chunk.ends.push(chunk.outcomes.len() as u32);
        }
        chunk.exit_rates.extend(rules.kind.has_rates().then_some(exit_rate));
        let rules = self.rules;
        for index in (0..rules.rewards.len()).filter(|&index| rules.rewards[index].has_moves) {
            self.add_move_rewards(index, state, has_choice, chunk)?;
        }
        Ok(())
    }

    /// Adds what each distribution of the `state` in hand earns on average, in the structure with this `index`.
    #[inline]
    fn add_move_rewards(
        &mut self,
        index: usize,
        state: &[u64],
        has_choice: bool,
        chunk: &mut Chunk,
    ) -> Result<(), Fault> {
        let Self { rules, mover, moves, candidates, .. } = self;
        let (structure, stride) = (&rules.rewards[index], rules.commands.stride);
        let (outcomes, earned, costs) =
            (&chunk.outcomes, &mut chunk.rewards[index][1], &mut chunk.costs[index]);
        let mut mean = NumberId::ZERO;
        for Move { action, outcomes: range, .. } in moves.iter() {
            let items = structure.moves.get(place_of(*action));
            let of_action = items.map_or(Ok(NumberId::ZERO), |it| it.total(state, mover, candidates))?;
            let (calculator, mut own) = (&mut mover.calculator, of_action);
            if !has_choice && of_action != NumberId::ZERO {
                let probability = calculator.sum(&outcomes.weights[range.clone()]);
                own = calculator.times(probability, of_action);
            }
            for outcome in range.clone().filter(|_| stride > 0 || structure.is_bounded) {
                let of_branches =
                    if stride > 0 { outcomes.rewards[outcome * stride + index] } else { NumberId::ZERO };
                let share = calculator.times(outcomes.weights[outcome], of_branches);
                own = calculator.plus(own, share);
                costs.extend(structure.is_bounded.then(|| calculator.plus(of_action, of_branches)));
            }
            if has_choice { earned.push(own) } else { mean = calculator.plus(mean, own) }
        }
        earned.extend((!has_choice).then_some(mean));
        costs.extend((structure.is_bounded && moves.is_empty()).then_some(NumberId::ZERO));
        Ok(())
    }
}

impl Items {
    fn new(items: &[&RewardItem], compiler: &mut Compiler, calculator: &mut Calculator) -> Self {
        let index = Index::new(&items.iter().map(|it| &it.guard).collect::<Vec<_>>(), compiler.layout);
        let list = items
            .iter()
            .map(|it| (compiler.integer(&it.guard), compiler.amount(&it.value, "reward", calculator)));
        Self { list: list.collect(), index }
    }

    /// The sum of those whose guards hold. `candidates` is space to work in.
    #[inline]
    fn total(&self, state: &[u64], mover: &mut Mover, candidates: &mut Vec<u32>) -> Result<NumberId, Fault> {
        let mut add = |sum, (guard, amount): &(Integer, Amount)| {
            if !mover.evaluator.holds(guard, state)? {
                return Ok(sum);
            }
            let amount = mover.evaluator.amount(amount, state, &mut mover.calculator)?;
            Ok(mover.calculator.plus(sum, amount))
        };
        let Some(index) = &self.index else { return self.list.iter().try_fold(NumberId::ZERO, add) };
        index.candidates(state, candidates);
        candidates.iter().try_fold(NumberId::ZERO, |sum, &item| add(sum, &self.list[item as usize]))
    }
}
