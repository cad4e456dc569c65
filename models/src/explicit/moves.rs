//! What the commands can do in a state.

use std::collections::BTreeSet;
use std::ops::Range;

use dashu::base::Abs;
use dashu::rational::RBig;
use games::NumberId;
use rustc_hash::FxHashSet;

use super::calculator::Calculator;
use super::code::{Amount, Compiler, Evaluator, Fault, Integer};
use super::guards::{Candidates, Guards};
use super::layout::{Field, Layout};
use super::remarks::{out_of_range, wrong_sum};
use crate::expr::Value;
use crate::{Diagnostic, ModelKind, Place, System, system};

/// Probabilities whose sum is within `1 / TOLERANCE` of 1 are taken to have been rounded, and are scaled.
const TOLERANCE: u64 = 1_000_000_000;

/// The most outcomes of one state.
const MOST_OUTCOMES: usize = 1 << 26;

/// The commands of a system, compiled.
pub(super) struct Commands {
    /// One guard for each slot. There is a slot for each command of each part of each synchronisation, in order.
    guards: Guards,
    slots: Vec<Slot>,
    synchronisations: Vec<Synchronisation>,
    commands: Vec<Command>,
    /// In a Markov automaton, the slots from this one on have rates, and count only if no earlier one makes a move.
    first_markovian: usize,
    /// How many rewards each outcome has: one for each structure, or none if no branch earns anything.
    pub(super) stride: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    command: usize,
    synchronisation: usize,
}

struct Synchronisation {
    action: Option<usize>,
    /// The slots of each part.
    parts: Vec<Range<usize>>,
    end: usize,
}

struct Command {
    branches: Vec<Branch>,
    /// Whether its weights need to add up to 1, and are not known to.
    needs_sum_check: bool,
    /// Its weight, if it always has one outcome, with that weight and no reward.
    sole_weight: Option<NumberId>,
    has_rates: bool,
    place: Place,
}

struct Branch {
    weight: Amount,
    /// The assignments of constants: a word, the bits of it that stay, and the bits that are set.
    constants: Vec<(usize, u64, u64)>,
    assignments: Vec<Assignment>,
    rewards: Vec<(usize, Amount)>,
}

struct Assignment {
    value: Integer,
    field: Field,
    high: i32,
    variable: usize,
    place: Place,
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
    /// The commands whose probabilities were scaled.
    pub(super) scaled: BTreeSet<usize>,
    /// Whether the last fault was a state with too many outcomes. That is a limit of this engine, and no fault of the
    /// model.
    pub(super) has_too_many_outcomes: bool,
    tolerated: FxHashSet<NumberId>,
    candidates: Candidates,
    /// The enabled commands of the synchronisation in hand, each with its outcomes among the `factors`.
    enabled: Vec<(usize, Range<usize>)>,
    /// For each part of that synchronisation: its range within `enabled`, and the index of the command that is taken
    /// now.
    parts: Vec<(Range<usize>, usize)>,
    factors: Outcomes,
}

pub(crate) fn is_rounded_one(sum: &RBig) -> bool {
    (sum - RBig::ONE).abs() * RBig::from(TOLERANCE) <= RBig::ONE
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
        let (mut slots, mut synchronisations) = (Vec::new(), Vec::new());
        for (synchronisation, own) in ordered.into_iter().enumerate() {
            let add = |part: &Vec<usize>| {
                slots.extend(part.iter().map(|&command| Slot { command, synchronisation }));
                slots.len() - part.len()..slots.len()
            };
            let parts = own.parts.iter().map(add).collect();
            synchronisations.push(Synchronisation { action: own.action, parts, end: slots.len() });
        }
        let guards: Vec<_> = slots.iter().map(|slot| &system.commands[slot.command].guard).collect();
        let joint: Vec<_> =
            synchronisations.iter().map(|it| &it.parts[..]).filter(|it| it.len() > 1).collect();
        let guards = Guards::new(&guards, &joint, compiler);
        let commands: Vec<_> =
            system.commands.iter().map(|it| Command::new(it, rewards, compiler, calculator)).collect();
        let earns = commands.iter().flat_map(|it| &it.branches).any(|it| !it.rewards.is_empty());
        let stride = if earns { system.rewards.len() } else { 0 };
        Self { guards, slots, synchronisations, commands, first_markovian, stride }
    }

    pub(super) fn has_rates(&self, command: usize) -> bool {
        self.commands[command].has_rates
    }

    pub(super) fn place(&self, command: usize) -> Place {
        self.commands[command].place
    }
}

impl Command {
    fn new(
        own: &system::Command,
        needed: &BTreeSet<usize>,
        compiler: &mut Compiler,
        calculator: &mut Calculator,
    ) -> Self {
        let noun = if own.has_rates { "rate" } else { "probability" };
        let mut compile = |branch: &system::Branch| {
            let rewards = branch.rewards.iter().filter(|it| needed.contains(&it.0));
            let rewards = rewards
                .map(|(index, value)| (*index, compiler.amount(value, "reward", calculator)))
                .collect();
            let weight = compiler.amount(&branch.weight, noun, calculator);
            Branch { rewards, ..Branch::new(weight, &branch.assignments, compiler) }
        };
        let branches: Vec<_> = own.branches.iter().map(&mut compile).collect();
        let constant = |it: &Branch| if let Amount::Constant(id) = it.weight { Some(id) } else { None };
        let sum = branches.iter().map(constant).collect::<Option<Vec<_>>>().map(|all| calculator.sum(&all));
        let needs_sum_check = !own.has_rates && sum != Some(NumberId::ONE);
        let is_plain = !needs_sum_check && matches!(&branches[..], [only] if only.rewards.is_empty());
        Self {
            branches,
            needs_sum_check,
            sole_weight: sum.filter(|&sum| is_plain && sum != NumberId::ZERO),
            has_rates: own.has_rates,
            place: own.place,
        }
    }
}

impl Branch {
    fn new(weight: Amount, all: &[system::Assignment], compiler: &mut Compiler) -> Self {
        let Layout { variables, fields, width } = compiler.layout;
        let (mut kept, mut set, mut assignments) = (vec![u64::MAX; *width], vec![0; *width], Vec::new());
        for &system::Assignment { variable, ref value, place } in all {
            let (field, high) = (fields[variable], variables[variable].high);
            match value.as_constant().map(Value::int).filter(|it| (field.low..=high).contains(it)) {
                Some(constant) => {
                    kept[field.word as usize] &= !field.bits();
                    field.set(&mut set, constant);
                }
                None => assignments.push(Assignment {
                    value: compiler.integer(value),
                    field,
                    high,
                    variable,
                    place,
                }),
            }
        }
        let constants = (0..*width).filter(|&word| kept[word] != u64::MAX).map(|it| (it, kept[it], set[it]));
        Self { weight, constants: constants.collect(), assignments, rewards: Vec::new() }
    }

    /// Gives the variables that it assigns in `state` their values in `next`.
    #[inline]
    fn apply(&self, state: &[u64], next: &mut [u64], evaluator: &mut Evaluator) -> Result<(), Fault> {
        self.constants.iter().for_each(|&(word, kept, set)| next[word] = next[word] & kept | set);
        for &Assignment { ref value, field, high, variable, place } in &self.assignments {
            let (value, layout) = (evaluator.integer(value, state)?, evaluator.layout);
            if !(field.low..=high).contains(&value) {
                return Err(layout.in_state(out_of_range(&layout.variables[variable], value, place), state));
            }
            field.set(next, value);
        }
        Ok(())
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

    /// Adds an outcome, and gives its words.
    #[inline]
    pub(super) fn push(&mut self, weight: NumberId, state: &[u64]) -> &mut [u64] {
        self.weights.push(weight);
        let first = self.words.len();
        // A call of `memcpy` would take longer than these few words.
        state.iter().for_each(|&word| self.words.push(word));
        &mut self.words[first..]
    }
}

impl<'a> Mover<'a> {
    pub(super) fn new(commands: &'a Commands, evaluator: Evaluator<'a>, calculator: Calculator<'a>) -> Self {
        let (scaled, has_too_many_outcomes, tolerated, candidates, enabled, parts, factors) =
            Default::default();
        Self {
            commands,
            evaluator,
            calculator,
            scaled,
            has_too_many_outcomes,
            tolerated,
            candidates,
            enabled,
            parts,
            factors,
        }
    }

    /// Makes `moves` those of `state`, and adds to the `outcomes`.
    pub(super) fn find(
        &mut self,
        state: &[u64],
        moves: &mut Vec<Move>,
        outcomes: &mut Outcomes,
    ) -> Result<(), Fault> {
        let Commands { guards, slots, synchronisations, first_markovian, .. } = self.commands;
        moves.clear();
        guards.find_candidates(state, &mut self.candidates);
        let mut from = 0;
        while let Some(slot) = self.candidates.next(from) {
            if slot >= *first_markovian
                && moves.first().is_some_and(|it| !self.commands.has_rates(it.command))
            {
                break;
            }
            let synchronisation = &synchronisations[slots[slot].synchronisation];
            if synchronisation.parts.len() > 1 {
                from = synchronisation.end;
                if slot < synchronisation.parts[0].end && self.is_enabled(synchronisation, state)? {
                    let action = synchronisation.action;
                    match self.sole_weight() {
                        Some(weight) => moves.push(self.move_as_one(action, weight, state, outcomes)?),
                        None => self.synchronise(action, state, moves, outcomes)?,
                    }
                }
            } else {
                from = slot + 1;
                if guards.confirm(slot, state, &mut self.evaluator)? {
                    let range = self.execute(slots[slot].command, state, outcomes)?;
                    if !range.is_empty() {
                        moves.push(Move {
                            action: synchronisation.action,
                            command: slots[slot].command,
                            outcomes: range,
                        });
                    }
                }
            }
        }
        Ok(())
    }

    /// Finds the enabled commands of each part, until one has none.
    #[inline]
    fn is_enabled(&mut self, synchronisation: &Synchronisation, state: &[u64]) -> Result<bool, Fault> {
        self.enabled.clear();
        self.parts.clear();
        for part in &synchronisation.parts {
            let (first, mut from) = (self.enabled.len(), part.start);
            while let Some(slot) = self.candidates.next(from).filter(|&slot| slot < part.end) {
                if self.commands.guards.confirm(slot, state, &mut self.evaluator)? {
                    self.enabled.push((self.commands.slots[slot].command, 0..0));
                }
                from = slot + 1;
            }
            if self.enabled.len() == first {
                return Ok(false);
            }
            self.parts.push((first..self.enabled.len(), first));
        }
        Ok(true)
    }

    /// The weight of the one outcome that the enabled commands have together, if each part has one such command.
    #[inline]
    fn sole_weight(&mut self) -> Option<NumberId> {
        let mut weights = self.enabled.iter().map(|it| self.commands.commands[it.0].sole_weight);
        let one = (self.enabled.len() == self.parts.len()).then_some(NumberId::ONE)?;
        weights.try_fold(one, |product, own| Some(self.calculator.times(product, own?)))
    }

    /// Adds that outcome. Most moves are of this kind, and it saves multiplying them out.
    #[inline]
    fn move_as_one(
        &mut self,
        action: Option<usize>,
        weight: NumberId,
        state: &[u64],
        outcomes: &mut Outcomes,
    ) -> Result<Move, Fault> {
        let next = outcomes.push(weight, state);
        for &(command, _) in &self.enabled {
            self.commands.commands[command].branches[0].apply(state, next, &mut self.evaluator)?;
        }
        outcomes.pad_rewards(self.commands.stride);
        Ok(Move { action, command: self.enabled[0].0, outcomes: outcomes.len() - 1..outcomes.len() })
    }

    /// Adds a move for each way to take one enabled command from each part.
    fn synchronise(
        &mut self,
        action: Option<usize>,
        state: &[u64],
        moves: &mut Vec<Move>,
        outcomes: &mut Outcomes,
    ) -> Result<(), Fault> {
        let mut factors = std::mem::take(&mut self.factors);
        factors.clear();
        for index in 0..self.enabled.len() {
            self.enabled[index].1 = self.execute(self.enabled[index].0, state, &mut factors)?;
        }
        loop {
            let taken = || self.parts.iter().map(|&(_, taken)| self.enabled[taken].1.clone());
            let (first, count) = (outcomes.len(), taken().map(|it| it.len()).fold(1, usize::saturating_mul));
            if count.saturating_add(first - moves.first().map_or(first, |it| it.outcomes.start))
                > MOST_OUTCOMES
            {
                self.has_too_many_outcomes = true;
                let message = format!("a state has more than {MOST_OUTCOMES} transitions");
                let place = self.commands.commands[self.enabled[0].0].place;
                return Err(self.evaluator.layout.in_state(Diagnostic::new(message, place), state));
            } else if count > 0 {
                outcomes.push(NumberId::ONE, state);
                outcomes.pad_rewards(self.commands.stride);
                taken().for_each(|range| {
                    multiply(outcomes, first, (&factors, range), state, &mut self.calculator)
                });
                moves.push(Move {
                    action,
                    command: self.enabled[self.parts[0].1].0,
                    outcomes: first..outcomes.len(),
                });
            }
            let advances = |(range, taken): &mut (Range<usize>, usize)| {
                *taken = if *taken + 1 < range.end { *taken + 1 } else { range.start };
                *taken != range.start
            };
            if !self.parts.iter_mut().rev().any(advances) {
                self.factors = factors;
                return Ok(());
            }
        }
    }

    /// Adds the outcomes of a command on its own, and tells where they are.
    #[inline]
    fn execute(
        &mut self,
        index: usize,
        state: &[u64],
        outcomes: &mut Outcomes,
    ) -> Result<Range<usize>, Fault> {
        let (command, first) = (&self.commands.commands[index], outcomes.len());
        for branch in &command.branches {
            let weight = self.evaluator.amount(&branch.weight, state, &mut self.calculator)?;
            if weight == NumberId::ZERO {
                continue;
            }
            branch.apply(state, outcomes.push(weight, state), &mut self.evaluator)?;
            outcomes.pad_rewards(self.commands.stride);
            for (structure, amount) in &branch.rewards {
                let place = (outcomes.len() - 1) * self.commands.stride + structure;
                outcomes.rewards[place] = self.evaluator.amount(amount, state, &mut self.calculator)?;
            }
        }
        if command.needs_sum_check {
            self.normalise(index, state, &mut outcomes.weights[first..])?;
        }
        Ok(first..outcomes.len())
    }

    fn normalise(&mut self, command: usize, state: &[u64], weights: &mut [NumberId]) -> Result<(), Fault> {
        let sum = self.calculator.sum(weights);
        if sum == NumberId::ONE {
            return Ok(());
        } else if !self.tolerated.contains(&sum) {
            let exact = self.calculator.exact(sum);
            if !is_rounded_one(&exact) {
                let fault = wrong_sum(exact, self.commands.commands[command].place);
                return Err(self.evaluator.layout.in_state(fault, state));
            }
            self.tolerated.insert(sum);
        }
        self.scaled.insert(command);
        weights.iter_mut().for_each(|weight| *weight = self.calculator.over(*weight, sum));
        Ok(())
    }
}

/// Replaces the outcomes from `first` on by their products with a `range` of the `factors`. The factors assign to other
/// variables of `state` than the outcomes did, so the two changes can be combined by exclusive or.
#[inline]
fn multiply(
    outcomes: &mut Outcomes,
    first: usize,
    (factors, range): (&Outcomes, Range<usize>),
    state: &[u64],
    calculator: &mut Calculator,
) {
    let (width, count) = (state.len(), outcomes.len() - first);
    for _ in 1..range.len() {
        outcomes.weights.extend_from_within(first..first + count);
        outcomes.words.extend_from_within(first * width..(first + count) * width);
    }
    if !factors.rewards.is_empty() {
        add_rewards(outcomes, first, (factors, range.clone()), calculator);
    }
    let mut own = first;
    for factor in range {
        let changed = &factors.words[factor * width..][..width];
        for _ in 0..count {
            outcomes.weights[own] = calculator.times(outcomes.weights[own], factors.weights[factor]);
            let words = outcomes.words[own * width..].iter_mut();
            words.zip(changed.iter().zip(state)).for_each(|(word, (new, old))| *word ^= new ^ old);
            own += 1;
        }
    }
}

/// The part of [`multiply`] for rewards: each row from `first` on is added to that of each factor.
fn add_rewards(
    outcomes: &mut Outcomes,
    first: usize,
    (factors, range): (&Outcomes, Range<usize>),
    calculator: &mut Calculator,
) {
    let stride = factors.rewards.len() / factors.len();
    let earlier = outcomes.rewards.split_off(first * stride);
    for row in factors.rewards[range.start * stride..range.end * stride].chunks(stride) {
        outcomes.rewards.extend(earlier.iter().zip(row.iter().cycle()).map(|(&a, &b)| calculator.plus(a, b)));
    }
}
