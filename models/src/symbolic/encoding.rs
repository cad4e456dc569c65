//! Which bits hold each variable, and in what order.

use crate::Diagnostic;
use crate::system::{System, Variable};

/// A variable's diagram has a leaf for each of its values.
const MOST_BITS: u32 = 20;
const PLACEMENT_ROUNDS: usize = 50;

pub(super) struct Encoding {
    /// For each variable, its bits from the highest digit down. They hold its value less its lower bound.
    bits: Vec<std::ops::Range<u32>>,
    pub(super) total: u32,
}

impl Encoding {
    pub(super) fn new(system: &System) -> Result<Self, Diagnostic> {
        let (mut bits, mut total) = (vec![0..0; system.variables.len()], 0);
        for variable in order(system) {
            let Variable { name, low, high, .. } = &system.variables[variable];
            let width = u32::BITS - high.abs_diff(*low).leading_zeros();
            if width > MOST_BITS {
                let message = format!(
                    "the symbolic engine takes variables of up to 2^{MOST_BITS} values, and `{name}` has more"
                );
                return Err(
                    Diagnostic::new(message, None).hint("narrow its range, or use `--engine explicit`")
                );
            }
            bits[variable] = total..total + width;
            total += width;
        }
        Ok(Self { bits, total })
    }

    /// The levels of a variable in the state, or in its successor.
    pub(super) fn levels(&self, variable: usize, is_next: bool) -> Vec<u32> {
        self.bits[variable].clone().map(|bit| 2 * bit + u32::from(is_next)).collect()
    }

    /// The bits of some variables, in ascending order.
    pub(super) fn bits_of(&self, variables: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut all: Vec<_> = variables.flat_map(|variable| self.bits[variable].clone()).collect();
        all.sort_unstable();
        all
    }

    pub(super) fn decode(&self, state: &[bool], variables: &[Variable]) -> Vec<i32> {
        let value = |(bits, variable): (&std::ops::Range<u32>, &Variable)| {
            let digits = bits.clone().fold(0, |number, bit| 2 * number + u32::from(state[bit as usize]));
            variable.low.wrapping_add_unsigned(digits)
        };
        self.bits.iter().zip(variables).map(value).collect()
    }
}

/// A diagram is small if the variables that depend on each other are close. The order of the declarations keeps
/// modules together and is often chosen with care, so it is kept unless FORCE (Aloul, Markov and Sakallah) at least
/// halves the distance within the groups.
fn order(system: &System) -> Vec<usize> {
    let (groups, count) = (groups(system), system.variables.len());
    let mut places: Vec<f64> = (0..count).map(|place| place as f64).collect();
    let spread = |places: &[f64]| {
        let span = |group: &Vec<usize>| {
            let all = group.iter().map(|&variable| places[variable]);
            all.clone().fold(0.0, f64::max) - all.fold(f64::MAX, f64::min) + 1.0 - group.len() as f64
        };
        groups.iter().map(span).sum::<f64>()
    };
    let mut order: Vec<_> = (0..count).collect();
    let mut best = (spread(&places) / 2.0, order.clone());
    for _ in 0..PLACEMENT_ROUNDS {
        let mut pulls: Vec<_> = places.iter().map(|&place| (place * 1e-6, 1e-6)).collect();
        for group in &groups {
            let weight = 1.0 / group.len() as f64;
            let centre = group.iter().map(|&variable| places[variable]).sum::<f64>() * weight;
            group.iter().for_each(|&it| pulls[it] = (pulls[it].0 + centre * weight, pulls[it].1 + weight));
        }
        order.sort_by(|&a, &b| (pulls[a].0 / pulls[a].1).total_cmp(&(pulls[b].0 / pulls[b].1)));
        order.iter().enumerate().for_each(|(place, &variable)| places[variable] = place as f64);
        if spread(&places) < best.0 {
            best = (spread(&places), order.clone());
        }
    }
    best.1
}

/// For each command, and for each synchronisation of several parts, the variables that it reads or writes.
fn groups(system: &System) -> Vec<Vec<usize>> {
    let of_command = |&index: &usize| {
        let command = &system.commands[index];
        let assignments = command.branches.iter().flat_map(|branch| &branch.assignments);
        let used = assignments.flat_map(|it| it.value.variables().into_iter().chain([it.variable]));
        let weights = command.branches.iter().flat_map(|branch| branch.weight.variables());
        command.guard.variables().into_iter().chain(used).chain(weights).collect::<Vec<_>>()
    };
    let joint = system.synchronisations.iter().filter(|it| it.parts.len() > 1);
    let joint = joint.map(|it| it.parts.iter().flatten().flat_map(of_command).collect());
    let mut groups: Vec<Vec<_>> = (0..system.commands.len()).map(|it| of_command(&it)).chain(joint).collect();
    for group in &mut groups {
        group.sort_unstable();
        group.dedup();
    }
    groups.retain(|group| group.len() > 1);
    groups.sort();
    groups.dedup();
    groups
}
