//! The moves of a system as matrices. The commands of each part of a synchronisation are added up, and the parts are
//! multiplied.

use std::collections::BTreeSet;

use super::algebra::{Algebra, Number};
use crate::dd::{Dd, Set};
use crate::explicit::is_rounded_one;
use crate::system::{Assignment, Command, Synchronisation};
use crate::{Diagnostic, ModelKind, System};

/// The most ways in which the commands of one synchronisation may combine, if their guards overlap.
const MOST_COMBINATIONS: usize = 1 << 12;

/// What some commands do, as weights from each state to its successors.
#[derive(Clone)]
pub(super) struct Move {
    pub(super) matrix: Dd<Number>,
    /// The sum of each row.
    pub(super) total: Dd<Number>,
    /// By reward structure: the sum of what each successor earns, times its weight.
    pub(super) earned: Vec<Dd<Number>>,
}

pub(super) struct Composer<'a> {
    system: &'a System,
    algebra: &'a Algebra,
    /// The indices of the reward structures that are needed.
    rewards: &'a BTreeSet<usize>,
    /// The states in which the model is at fault.
    pub(super) faults: Set,
    /// Each command whose probabilities are scaled, with the states in which they are.
    pub(super) scaled: Vec<(usize, Set)>,
}

/// One part of a synchronisation.
struct Part {
    /// No two commands of an MDP's layer are enabled at once. A chain has one layer.
    layers: Vec<Move>,
    enabled: Set,
    /// The states in which a guard cannot be evaluated. The next field has those in which an enabled command is at
    /// fault.
    unsure: Set,
    faults: Set,
}

impl<'a> Composer<'a> {
    pub(super) fn new(system: &'a System, rewards: &'a BTreeSet<usize>, algebra: &'a Algebra) -> Self {
        Self { system, rewards, algebra, faults: algebra.forest.constant(false), scaled: Vec::new() }
    }

    /// In an MDP, each of the moves is one choice. A chain has one move, which is the sum of all.
    pub(super) fn moves(&mut self, synchronisation: &Synchronisation) -> Result<Vec<Move>, Diagnostic> {
        let (algebra, first_scaled) = (self.algebra, self.scaled.len());
        let written = |commands: &[usize]| -> BTreeSet<_> {
            let branches = commands.iter().flat_map(|&command| &self.system.commands[command].branches);
            branches.flat_map(|branch| &branch.assignments).map(|assignment| assignment.variable).collect()
        };
        let writes: Vec<_> = synchronisation.parts.iter().map(|part| written(part)).collect();
        let kept = (0..algebra.variables.len()).filter(|it| writes.iter().all(|own| !own.contains(it)));
        let one = algebra.forest.constant(Number::ONE);
        let (frame, mut moves) =
            (self.frame(kept), vec![Move { matrix: one.clone(), total: one, ..self.no_move() }]);
        let [mut enabled, mut may_be, mut unsure, mut faults] =
            [true, true, false, false].map(|it| algebra.forest.constant(it));
        for (commands, writes) in synchronisation.parts.iter().zip(&writes).rev() {
            let part = self.part(commands, writes);
            let mut products = Vec::new();
            for (own, other) in part.layers.iter().flat_map(|own| moves.iter().map(move |other| (own, other)))
            {
                let total = algebra.times(&own.total, &other.total);
                let both =
                    |(a, b)| algebra.plus(&algebra.times(a, &other.total), &algebra.times(b, &own.total));
                products.extend((!total.is_zero()).then(|| Move {
                    matrix: algebra.times(&own.matrix, &other.matrix),
                    total,
                    earned: own.earned.iter().zip(&other.earned).map(both).collect(),
                }));
                if products.len() > MOST_COMBINATIONS {
                    let message =
                        "commands that are enabled at once combine in too many ways for the symbolic engine";
                    return Err(Diagnostic::new(message, self.system.commands[commands[0]].place));
                }
            }
            moves = products;
            (enabled, may_be) = (enabled.and(&part.enabled), may_be.and(&part.enabled.or(&part.unsure)));
            (unsure, faults) = (unsure.or(&part.unsure), faults.or(&part.faults));
        }
        self.faults = self.faults.or(&unsure.and(&may_be)).or(&faults.and(&enabled));
        self.scaled[first_scaled..].iter_mut().for_each(|(_, states)| *states = states.and(&enabled));
        Ok(moves.into_iter().map(|own| Move { matrix: own.matrix.within(&frame), ..own }).collect())
    }

    fn no_move(&self) -> Move {
        let zero = self.algebra.forest.constant(Number::ZERO);
        Move { matrix: zero.clone(), earned: vec![zero.clone(); self.system.rewards.len()], total: zero }
    }

    /// The relation in which these variables do not change.
    fn frame(&self, variables: impl Iterator<Item = usize>) -> Set {
        self.algebra.forest.identity(self.algebra.encoding.bits_of(variables).into_iter())
    }

    fn part(&mut self, commands: &[usize], writes: &BTreeSet<usize>) -> Part {
        let (algebra, nowhere) = (self.algebra, self.algebra.forest.constant(false));
        let mut part =
            Part { layers: Vec::new(), enabled: nowhere.clone(), unsure: nowhere.clone(), faults: nowhere };
        for &index in commands {
            let (guard, unsure) = algebra.formula(&self.system.commands[index].guard);
            (part.enabled, part.unsure) = (part.enabled.or(&guard), part.unsure.or(&unsure));
            let (own, faults) = self.command(index, &guard, writes);
            part.faults = part.faults.or(&faults);
            let fits = |layer: &&mut Move| {
                self.system.kind != ModelKind::Mdp || layer.total.within(&guard).is_zero()
            };
            match part.layers.iter_mut().find(fits) {
                Some(layer) => *layer = layer.plus(&own, algebra),
                None => part.layers.push(own),
            }
        }
        part
    }

    /// What a command does to the variables that its part `writes`, and where it is at fault.
    fn command(&mut self, index: usize, guard: &Set, writes: &BTreeSet<usize>) -> (Move, Set) {
        let (algebra, Command { branches, .. }) = (self.algebra, &self.system.commands[index]);
        let (mut own, mut faults) = (self.no_move(), algebra.forest.constant(false));
        for branch in branches {
            let (weight, bad) = algebra.amount(&branch.weight);
            let weight = weight.within(guard);
            let taken = weight.support();
            faults = faults.or(&bad.and(guard));
            let is_kept = |variable: &usize| branch.assignments.iter().all(|it| it.variable != *variable);
            let mut relation = self.frame(writes.iter().copied().filter(is_kept)).and(&taken);
            for assignment in &branch.assignments {
                let (sets, bad) = self.assignment(assignment, &taken);
                (relation, faults) = (relation.and(&sets), faults.or(&bad));
            }
            let mut earned = self.no_move().earned;
            for (structure, value) in branch.rewards.iter().filter(|it| self.rewards.contains(&it.0)) {
                let (amount, bad) = algebra.amount(value);
                (earned[*structure], faults) = (algebra.times(&amount, &weight), faults.or(&bad.and(&taken)));
            }
            own = own.plus(&Move { matrix: weight.within(&relation), total: weight, earned }, algebra);
        }
        let missing = guard.outside(&algebra.where_is(&own.total, Number::ONE));
        if self.system.kind != ModelKind::Ctmc && !missing.is_zero() {
            let is_near =
                own.total.map(|total| algebra.exact(total).is_some_and(|total| is_rounded_one(&total)));
            faults = faults.or(&missing.outside(&is_near));
            self.scaled.push((index, missing.and(&is_near)));
            let earned = own.earned.iter().map(|it| algebra.over(it, &own.total)).collect();
            own = Move {
                matrix: algebra.over(&own.matrix, &own.total),
                total: guard.times(Number::ONE),
                earned,
            };
        }
        (own, faults)
    }

    /// The relation that an assignment makes in the states where it is `taken`, and where it is at fault.
    fn assignment(&self, Assignment { variable, value, .. }: &Assignment, taken: &Set) -> (Set, Set) {
        let (algebra, own) = (self.algebra, &self.algebra.variables[*variable]);
        let digits = |value| {
            let value = i32::try_from(algebra.exact(value)?.numerator()).ok()?;
            (own.low..=own.high).contains(&value).then(|| value.abs_diff(own.low))
        };
        let values = algebra.of(value);
        let relation = values.assigned(&algebra.encoding.levels(*variable, true), digits);
        (relation, values.map(|value| digits(value).is_none()).and(taken))
    }
}

impl Move {
    pub(super) fn plus(&self, other: &Self, algebra: &Algebra) -> Self {
        Self {
            matrix: algebra.plus(&self.matrix, &other.matrix),
            total: algebra.plus(&self.total, &other.total),
            earned: self.earned.iter().zip(&other.earned).map(|(a, b)| algebra.plus(a, b)).collect(),
        }
    }
}
