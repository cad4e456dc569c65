//! What the commands can do in a state.

use std::collections::BTreeSet;
use std::ops::Range;

use games::NumberId;

use super::calculator::Calculator;
use super::code::{Compiler, Evaluator, Fault};
use super::effects::{Command, Effects};
use super::guards::{Candidates, Guards};
use crate::{Diagnostic, ModelKind, Place, System, system};

/// The most outcomes of one state.
const MOST_OUTCOMES: usize = 1 << 26;

/// The commands of a system, compiled.
pub(super) struct Commands {
    /// One guard for each slot. There is a slot for each command of each part of each synchronisation, in order.
    guards: Guards,
    slots: Vec<Slot>,
    commands: Vec<Command>,
    /// In a Markov automaton, the slots from this one on have rates, and count only if no earlier one makes a move.
    first_markovian: usize,
    /// How many rewards each outcome has: one for each structure, or none if no branch earns anything.
    pub(super) stride: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    command: usize,
    action: Option<usize>,
    /// The index of its part, and how many its synchronisation has.
    part: u32,
    parts: u32,
    /// Where the slots of its synchronisation end.
    end: u32,
}

/// Successors, each with a positive weight.
#[derive(Default)]
pub(super) struct Outcomes {
    pub(super) weights: Vec<NumberId>,
    pub(super) words: Vec<u64>,
    /// What their branches earn, in rows of [`Commands::stride`].
    pub(super) rewards: Vec<NumberId>,
}

pub(super) struct Move {
    pub(super) action: Option<usize>,
    /// Its command, or the first of those that move together.
    pub(super) command: usize,
    /// Where its outcomes are. It has at least one.
    pub(super) outcomes: Range<usize>,
}

/// The state that one thread needs to find moves.
pub(super) struct Mover<'a> {
    commands: &'a Commands,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) calculator: Calculator<'a>,
    pub(super) effects: Effects,
    /// Whether the last fault was a state with too many outcomes. That is a limit of this engine, and no fault of the
    /// model.
    pub(super) has_too_many_outcomes: bool,
    candidates: Candidates,
    /// The enabled slots of the synchronisation in hand.
    enabled: Vec<u32>,
    /// The effects of each of those.
    factors: Vec<Range<usize>>,
    /// For each part of that synchronisation: its range within `enabled`, and the index of the command that is taken
    /// now.
    parts: Vec<(Range<usize>, usize)>,
}

impl Commands {
    /// Branches earn only in the structures whose indices are among the `rewards`.
    pub(super) fn new(
        system: &System,
        rewards: &BTreeSet<usize>,
        compiler: &mut Compiler,
        calculator: &mut Calculator,
    ) -> Self {
        let is_markovian = |it: &system::Synchronisation| {
            system.kind == ModelKind::Ma && system.commands[it.parts[0][0]].has_rates
        };
        let mut ordered: Vec<_> = system.synchronisations.iter().collect();
        ordered.sort_by_key(|it| is_markovian(it));
        let first_markovian =
            ordered.iter().filter(|it| !is_markovian(it)).flat_map(|it| &it.parts).map(Vec::len).sum();
        let (mut slots, mut groups) = (Vec::new(), Vec::new());
        for &system::Synchronisation { action, ref parts } in ordered {
            let end = (slots.len() + parts.iter().map(Vec::len).sum::<usize>()) as u32;
            let add = |(part, commands): (u32, &Vec<usize>)| {
                let parts = parts.len() as u32;
                slots.extend(commands.iter().map(|&command| Slot { command, action, part, parts, end }));
                slots.len() - commands.len()..slots.len()
            };
            let ranges: Vec<_> = (0..).zip(parts).map(add).collect();
            groups.extend((ranges.len() > 1).then_some(ranges));
        }
        let guards: Vec<_> = slots.iter().map(|slot| &system.commands[slot.command].guard).collect();
        let guards = Guards::new(&guards, &groups, compiler);
        let commands: Vec<_> =
            system.commands.iter().map(|it| Command::new(it, rewards, compiler, calculator)).collect();
        let stride = if commands.iter().any(Command::earns) { system.rewards.len() } else { 0 };
        Self { guards, slots, commands, first_markovian, stride }
    }

    pub(super) fn has_rates(&self, command: usize) -> bool {
        self.commands[command].has_rates
    }

    pub(super) fn place(&self, command: usize) -> Place {
        self.commands[command].place
    }
}

impl Outcomes {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    pub(super) fn clear(&mut self) {
        self.weights.clear();
        self.words.clear();
        self.rewards.clear();
    }

    /// Gives the latest outcomes their rows of rewards, which are 0.
    #[inline]
    pub(super) fn pad_rewards(&mut self, stride: usize) {
        if stride > 0 {
            self.rewards.resize(self.len() * stride, NumberId::ZERO);
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, weight: NumberId, words: impl Iterator<Item = u64>) {
        self.weights.push(weight);
        self.words.extend(words);
    }
}

impl<'a> Mover<'a> {
    pub(super) fn new(commands: &'a Commands, evaluator: Evaluator<'a>, calculator: Calculator<'a>) -> Self {
        let (has_too_many_outcomes, candidates, enabled, factors, parts) = Default::default();
        let effects = Effects::new(evaluator.layout.width, commands.stride);
        Self {
            commands,
            evaluator,
            calculator,
            effects,
            has_too_many_outcomes,
            candidates,
            enabled,
            factors,
            parts,
        }
    }

    /// Makes `moves` those of `state`, and adds to the `outcomes`.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        state: &[u64],
        moves: &mut Vec<Move>,
        outcomes: &mut Outcomes,
    ) -> Result<(), Fault> {
        let Commands { guards, slots, first_markovian, stride, .. } = self.commands;
        moves.clear();
        self.effects.make_room();
        guards.find_candidates(state, &mut self.candidates);
        let mut done = 0;
        while let Some(slot) = self.candidates.list.get(done).map(|&it| it as usize) {
            if slot >= *first_markovian
                && moves.first().is_some_and(|it| !self.commands.has_rates(it.command))
            {
                break;
            }
            let Slot { command, action, parts, end, .. } = slots[slot];
            if parts > 1 {
                if self.find_enabled(&mut done, end, state)? == parts {
                    self.synchronise(state, moves, outcomes)?;
                }
                continue;
            }
            done += 1;
            if guards.confirm(slot, state, &mut self.evaluator)? {
                let (range, first) = (self.effects_of(command, state)?, outcomes.len());
                for effect in range.clone() {
                    outcomes.push(self.effects.weights[effect], self.effects.successor(effect, state));
                }
                if *stride > 0 {
                    outcomes.rewards.extend(self.effects.rewards(range));
                }
                if outcomes.len() > first {
                    moves.push(Move { action, command, outcomes: first..outcomes.len() });
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn effects_of(&mut self, command: usize, state: &[u64]) -> Result<Range<usize>, Fault> {
        let command = (command, &self.commands.commands[command]);
        self.effects.of(command, state, &mut self.evaluator, &mut self.calculator)
    }

    /// Passes the candidates of the synchronisation whose slots `end` there. Finds the enabled ones of each part,
    /// until one has none, and returns how many parts came before that.
    #[inline(always)]
    fn find_enabled(&mut self, done: &mut usize, end: u32, state: &[u64]) -> Result<u32, Fault> {
        let (Commands { guards, slots, .. }, mut parts) = (self.commands, 0);
        self.enabled.clear();
        for &slot in self.candidates.list[*done..].iter().take_while(|&&slot| slot < end) {
            let part = slots[slot as usize].part;
            if part <= parts && guards.confirm(slot as usize, state, &mut self.evaluator)? {
                self.enabled.push(slot);
                parts = part + 1;
            }
            *done += 1;
        }
        Ok(parts)
    }

    /// Adds a move for each way to take one enabled command from each part.
    #[inline(always)]
    fn synchronise(
        &mut self,
        state: &[u64],
        moves: &mut Vec<Move>,
        outcomes: &mut Outcomes,
    ) -> Result<(), Fault> {
        let Commands { slots, stride, .. } = self.commands;
        let Slot { command, action, parts, .. } = slots[self.enabled[0] as usize];
        let mut is_single = *stride == 0 && self.enabled.len() == parts as usize;
        self.factors.clear();
        for index in 0..self.enabled.len() {
            let range = self.effects_of(slots[self.enabled[index] as usize].command, state)?;
            is_single &= range.len() == 1;
            self.factors.push(range);
        }
        if !is_single {
            return self.multiply_out(state, moves, outcomes);
        }
        // Most moves have one outcome.
        let (first, mut weight) = (outcomes.len(), NumberId::ONE);
        outcomes.words.extend(state.iter().copied());
        let next = &mut outcomes.words[first * state.len()..][..state.len()];
        for factor in &self.factors {
            weight = self.calculator.times(weight, self.effects.weights[factor.start]);
            self.effects.apply(factor.start, next);
        }
        outcomes.weights.push(weight);
        moves.push(Move { action, command, outcomes: first..first + 1 });
        Ok(())
    }

    /// The part of [`Self::synchronise`] for any number of commands and effects.
    fn multiply_out(
        &mut self,
        state: &[u64],
        moves: &mut Vec<Move>,
        outcomes: &mut Outcomes,
    ) -> Result<(), Fault> {
        let slot = |index: &u32| &self.commands.slots[*index as usize];
        self.parts.clear();
        for part in self.enabled.chunk_by(|a, b| slot(a).part == slot(b).part) {
            let first = self.parts.last().map_or(0, |it| it.0.end);
            self.parts.push((first..first + part.len(), first));
        }
        loop {
            let &Slot { command, action, .. } = slot(&self.enabled[self.parts[0].1]);
            let taken = || self.parts.iter().map(|&(_, taken)| self.factors[taken].clone());
            let (first, count) = (outcomes.len(), taken().map(|it| it.len()).fold(1, usize::saturating_mul));
            if count.saturating_add(first - moves.first().map_or(first, |it| it.outcomes.start))
                > MOST_OUTCOMES
            {
                self.has_too_many_outcomes = true;
                let message = format!("a state has more than {MOST_OUTCOMES} transitions");
                let place = self.commands.place(command);
                return Err(self.evaluator.layout.in_state(Diagnostic::new(message, place), state));
            } else if count > 0 {
                outcomes.push(NumberId::ONE, state.iter().copied());
                outcomes.pad_rewards(self.commands.stride);
                for range in taken() {
                    multiply(outcomes, first, (&self.effects, range), state.len(), &mut self.calculator);
                }
                moves.push(Move { action, command, outcomes: first..outcomes.len() });
            }
            let advances = |(range, taken): &mut (Range<usize>, usize)| {
                *taken = if *taken + 1 < range.end { *taken + 1 } else { range.start };
                *taken != range.start
            };
            if !self.parts.iter_mut().rev().any(advances) {
                return Ok(());
            }
        }
    }
}

/// Replaces the outcomes from `first` on by their products with a `range` of the `effects`, which is not empty.
#[inline]
fn multiply(
    outcomes: &mut Outcomes,
    first: usize,
    (effects, range): (&Effects, Range<usize>),
    width: usize,
    calculator: &mut Calculator,
) {
    let count = outcomes.len() - first;
    for _ in 1..range.len() {
        outcomes.weights.extend_from_within(first..first + count);
        outcomes.words.extend_from_within(first * width..(first + count) * width);
    }
    if let rows @ [_, ..] = effects.rewards(range.clone()) {
        let stride = rows.len() / range.len();
        let earlier = outcomes.rewards.split_off(first * stride);
        for row in rows.chunks(stride) {
            outcomes
                .rewards
                .extend(earlier.iter().zip(row.iter().cycle()).map(|(&a, &b)| calculator.plus(a, b)));
        }
    }
    let mut own = first;
    for effect in range {
        for _ in 0..count {
            outcomes.weights[own] = calculator.times(outcomes.weights[own], effects.weights[effect]);
            effects.apply(effect, &mut outcomes.words[own * width..][..width]);
            own += 1;
        }
    }
}
