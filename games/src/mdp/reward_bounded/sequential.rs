//! Solves the epochs one by one. Within one, an edge either stays there, or leads to a value that is known.

use indexmap::IndexSet;

use super::Until;
use super::epochs::BEYOND;
use crate::interrupt::Grace;
use crate::mdp::closure::{Closure, Stage};
use crate::mdp::draft::Draft;
use crate::mdp::product::Sink;
use crate::mdp::{Solver, Unsolved, Wanted};
use crate::{Interval, NumberId, Objective};

/// What an epoch's equations depend on. There are few distinct ones.
#[derive(PartialEq, Eq, Hash)]
struct Pattern {
    has_earned_enough: bool,
    /// For each class, whether its edges stay in the epoch.
    stays: Vec<bool>,
}

/// The equations of the epochs that have one pattern.
struct Equations {
    /// Its states are the model's, and then one for each of the `exits`.
    stage: Stage,
    /// The class of an edge that leaves the epoch, and the place of its target among the entries.
    exits: Vec<(u32, u32)>,
    /// The states at which runs end.
    sinks: Vec<(u32, Sink)>,
}

impl Solver<'_> {
    pub(super) fn sequentially(
        &self,
        objective: &Objective,
        until: &mut Until,
        wanted: Wanted,
    ) -> Result<Vec<Interval>, Unsolved> {
        let (grace, classes) = (Grace::new(self.interrupt), 0..until.epochs.class_count() as u32);
        // For each epoch, its pattern, and how many edges of the graph of epochs lead to it from one that is not solved.
        let (mut patterns, mut pattern_of, mut readers) = (IndexSet::new(), Vec::new(), Vec::new());
        while pattern_of.len() < until.epochs.len() {
            grace.for_passes().check_at(pattern_of.len())?;
            let (epoch, mut stays) = (pattern_of.len() as u32, Vec::new());
            for class in classes.clone() {
                let next = until.epochs.after(epoch, class)?;
                readers.resize(until.epochs.len(), 0u32);
                stays.push(next == epoch);
                readers.get_mut(next as usize).filter(|_| next != epoch).into_iter().for_each(|it| *it += 1);
            }
            let has_earned_enough = until.epochs.has_earned_enough(epoch);
            pattern_of.push(patterns.insert_full(Pattern { has_earned_enough, stays }).0);
        }
        // The *entries* are the states at which an epoch can be entered. Only their values are kept.
        let mut entries = IndexSet::new();
        let equations: Vec<_> =
            patterns.iter().map(|it| self.equations(objective, until, it, &mut entries)).collect();
        let tolerance = self.accuracy.tolerance() / pattern_of.len() as f64;
        let closures = equations.iter().map(|it| Closure::new(&it.stage, tolerance, &grace));
        let mut closures = closures.collect::<Result<Vec<_>, _>>()?;

        let worth =
            |sink| Interval::point(f64::from((sink == Sink::Goal) == (*objective == Objective::Reach)));
        let mut order: Vec<_> = (0..pattern_of.len() as u32).collect();
        order.sort_unstable_by(|&a, &b| until.epochs.counts(b).cmp(until.epochs.counts(a)));
        let (mut kept, mut values) = (vec![Box::<[Interval]>::default(); order.len()], Vec::new());
        for epoch in order {
            grace.for_passes().check()?;
            let pattern = pattern_of[epoch as usize];
            let Equations { stage, exits, sinks } = &equations[pattern];
            let later =
                classes.clone().map(|it| until.epochs.after(epoch, it)).collect::<Result<Vec<_>, _>>()?;
            values.resize(stage.slots(), Interval::ZERO);
            sinks.iter().for_each(|&(state, sink)| values[state as usize] = worth(sink));
            for (value, &(class, entry)) in values[self.mdp.states..].iter_mut().zip(exits) {
                *value = match later[class as usize] {
                    BEYOND => worth(Sink::Miss),
                    next => kept[next as usize][entry as usize],
                };
            }
            closures[pattern].solve(&mut values)?;
            kept[epoch as usize] = entries.iter().map(|&state| values[state]).collect();
            for next in later.into_iter().filter(|&it| it != epoch && it != BEYOND).map(|it| it as usize) {
                readers[next] -= 1;
                if readers[next] == 0 {
                    kept[next] = Box::default();
                }
            }
        }
        Ok(wanted.states(self.mdp.states).map(|state| values[state]).collect())
    }

    fn equations(
        &self,
        objective: &Objective,
        until: &Until,
        Pattern { has_earned_enough, stays }: &Pattern,
        entries: &mut IndexSet<usize>,
    ) -> Equations {
        let (mdp, mut draft, mut exits, mut sinks) =
            (&*self.mdp, Draft::default(), IndexSet::new(), Vec::new());
        for state in 0..mdp.states {
            let (sink, mut classes) =
                (until.sink_if(state, *has_earned_enough), until.epochs.classes_of(state).iter());
            sinks.extend(sink.map(|sink| (state as u32, sink)));
            for (_, edges) in mdp.choices(state).filter(|_| sink.is_none()) {
                let edges = edges.zip(&mut classes).map(|((probability, next), &class)| {
                    let mut exit = || exits.insert_full((class, entries.insert_full(next).0 as u32)).0;
                    (probability, if stays[class as usize] { next } else { mdp.states + exit() } as u32)
                });
                draft.add_choice(edges, NumberId::ZERO);
            }
            draft.end_state(NumberId::ZERO);
        }
        exits.iter().for_each(|_| draft.end_state(NumberId::ZERO));
        let stage = Stage::new(draft.finish(mdp.numbers().clone()), objective.clone(), self.direction);
        Equations { stage, exits: exits.into_iter().collect(), sinks }
    }
}
