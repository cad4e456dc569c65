//! Hands some states over to the sparse solvers.

use std::sync::Mutex;

use dashu::integer::UBig;
use games::mdp::{Accuracy, Builder, Values, Wanted};
use games::{NumberId, Numbers};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::algebra::Number;
use super::graph::Classes;
use super::model::Model;
use crate::dd::{Dd, Numbering, Set};
use crate::explicit::{Calculator, Earnings, Space};
use crate::query::{Measure, Quantity};
use crate::{ModelKind, Stop, check};

/// Some states, whose transitions may be listed.
pub(super) struct Region<'a> {
    model: &'a Model,
    inner: Set,
}

/// Takes numbers from the diagrams to the sparse solvers.
struct Translator<'a> {
    model: &'a Model,
    calculator: Calculator<'a>,
    known: FxHashMap<Number, NumberId>,
}

impl<'a> Region<'a> {
    pub(super) fn new(model: &'a Model, inner: Set) -> Self {
        Self { model, inner }
    }

    /// The number of its transitions. None if they are too many to list.
    pub(super) fn transitions(&self) -> Option<u64> {
        let all: UBig =
            self.model.layers.iter().map(|layer| layer.relation.within(&self.inner).entries()).sum();
        u64::try_from(all).ok().filter(|&all| all <= self.model.limits.listed_transitions)
    }

    /// The values of the `wanted` states. If there are `classes`, they give the values of the states that border the
    /// region. Otherwise the `sets` are those of the quantity's formulas.
    pub(super) fn solve(
        &self,
        quantity: &Quantity,
        classes: Option<&Classes>,
        sets: &[Set],
        accuracy: Accuracy,
        wanted: &Set,
    ) -> Result<(Numbering, Values), Stop> {
        let Self { model, inner } = self;
        let states = inner.or(&model.relation.image(inner));
        model.poll()?;
        let numbering = Numbering::new(&states);
        let sets = match (classes, &quantity.measure) {
            (None, _) => sets.to_vec(),
            (Some(Classes { top, .. }), Measure::Until(until)) if !until.is_negated => {
                vec![inner.clone(), top.clone()]
            }
            (Some(Classes { zero, .. }), _) => vec![inner.clone(), zero.clone()],
        };
        let sets: Vec<_> = sets.iter().map(|set| numbering.list(set)).collect();
        let listed: Vec<_> =
            (0..).zip(numbering.list(wanted)).filter_map(|(state, is)| is.then_some(state)).collect();
        let mut space = self.space(&numbering, &quantity.measure, classes);
        model.poll()?;
        log::debug!("{} states go to the sparse solvers", space.states());
        let values =
            check::values(&mut space, quantity, &sets, accuracy, &model.interrupt, Wanted::Some(&listed))?;
        model.wind_down();
        Ok((Numbering::new(wanted), values))
    }

    fn space(&self, numbering: &Numbering, measure: &Measure, classes: Option<&Classes>) -> Space {
        let (model, numbers) = (self.model, Mutex::new(Numbers::default()));
        let mut translator =
            Translator { model, calculator: Calculator::new(&numbers), known: FxHashMap::default() };
        let mut space = Space::empty(model.kind, model.layout(), 0);
        let structure = if let Measure::Reward(index, _) = measure { Some(*index) } else { None };
        let mut allowed = model.choices_of(&self.inner);
        // Rewards are finite in the region, so a choice that may lead to infinity is never taken.
        if let Some(classes) = classes.filter(|_| structure.is_some()) {
            allowed = model.staying_in(&model.complement(&classes.top), &allowed);
        }
        let mut entries = Vec::new();
        let mut move_rewards = Vec::new();
        for (index, (layer, own)) in (0u32..).zip(model.layers.iter().zip(&allowed)) {
            let visit = |row, column, weight| entries.push((row, index, column, translator.id(weight)));
            numbering.for_each_entry(&layer.matrix.within(own), visit);
            move_rewards
                .extend(structure.map(|structure| translator.list(numbering, &layer.rewards[structure])));
        }
        entries.par_sort_unstable_by_key(|&(row, layer, column, _)| (row, layer, column));
        if model.kind == ModelKind::Ctmc {
            space.exit_rates = translator.list(numbering, &model.exit_rates);
        }

        let (mut builder, mut earnings) = (Builder::default(), Earnings::default());
        let (mut rest, mut targets, mut weights, mut successors) = (&entries[..], vec![], vec![], vec![]);
        for state in 0..numbering.len() {
            let row;
            (row, rest) = rest.split_at(rest.iter().take_while(|entry| entry.0 as usize == state).count());
            let exit_rate = space.exit_rates.get(state).copied().unwrap_or(NumberId::ONE);
            let has_choice = row.first().map(|it| it.1) != row.last().map(|it| it.1);
            let reward = |choice: &[(u32, u32, u32, NumberId)]| {
                Some(move_rewards.get(choice.first()?.1 as usize)?[state])
            };
            targets.clear();
            for choice in row.chunk_by(|a, b| a.1 == b.1) {
                successors.splice(.., choice.iter().map(|entry| entry.2));
                weights.splice(.., choice.iter().map(|entry| translator.calculator.over(entry.3, exit_rate)));
                if has_choice {
                    targets.push(builder.add_draw(&weights, &successors));
                    earnings.moves.draws.extend(reward(choice));
                } else {
                    builder.add_chance(&weights, &successors);
                }
            }
            let own = reward(row).filter(|_| !has_choice).unwrap_or(NumberId::ZERO);
            earnings.moves.states.extend(structure.map(|_| own));
            if has_choice {
                builder.add_choice(&targets);
            } else if row.is_empty() {
                builder.add_unexplored();
            }
        }
        if let Some(structure) = structure {
            earnings.states = translator.list(numbering, &model.state_rewards[structure]);
            space.earnings.resize(structure, Earnings::default());
            space.earnings.push(earnings);
        }
        space.mdp = builder.finish(translator.calculator.finish());
        space
    }
}

impl Translator<'_> {
    fn id(&mut self, number: Number) -> NumberId {
        let exact = || self.calculator.intern(&self.model.algebra.exact(number).unwrap_or_default());
        *self.known.entry(number).or_insert_with(exact)
    }

    fn list(&mut self, numbering: &Numbering, vector: &Dd<Number>) -> Vec<NumberId> {
        numbering.list(vector).into_iter().map(|number| self.id(number)).collect()
    }
}
