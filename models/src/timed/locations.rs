//! The values of an automaton's variables, and what can be done from each.

use std::rc::Rc;

use dashu::rational::RBig;
use indexmap::IndexSet;

use super::automaton::Automaton;
use super::zone::Zone;
use crate::Diagnostic;
use crate::explicit::{is_rounded_one, negative, out_of_range, wrong_sum};
use crate::system::Synchronisation;

/// The most ways in which the commands of one location may combine.
const MOST_MOVES: usize = 1 << 16;

pub(super) struct Locations<'a> {
    pub(super) automaton: &'a Automaton<'a>,
    /// All values of the clocks, with the stopwatch.
    all: Zone,
    /// A clock counts as 0 here.
    values: IndexSet<Vec<i32>>,
    known: Vec<Option<Rc<Location>>>,
    /// The commands whose probabilities were scaled.
    pub(super) scaled: Vec<usize>,
}

pub(super) struct Location {
    /// None if it holds nowhere.
    pub(super) invariant: Option<Zone>,
    /// Their guards are within the invariant.
    pub(super) moves: Vec<Move>,
    /// The moves whatever the invariant, if a state may break it.
    pub(super) urgent_moves: Vec<Move>,
}

/// Commands that move together.
#[derive(Clone)]
pub(super) struct Move {
    pub(super) guard: Zone,
    pub(super) commands: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Outcome {
    pub(super) probability: RBig,
    pub(super) resets: Vec<(usize, i32)>,
    pub(super) values: Vec<i32>,
}

impl Location {
    /// The parts of `zone` that break its invariant.
    pub(super) fn outside(&self, zone: &Zone) -> Vec<Zone> {
        self.invariant.as_ref().map_or(vec![zone.clone()], |invariant| zone.clone().split(invariant).1)
    }
}

impl<'a> Locations<'a> {
    pub(super) fn new(automaton: &'a Automaton, clocks: usize) -> Self {
        Self {
            automaton,
            all: Zone::all(clocks),
            values: IndexSet::new(),
            known: Vec::new(),
            scaled: Vec::new(),
        }
    }

    pub(super) fn number(&mut self, values: Vec<i32>) -> usize {
        self.values.insert_full(values).0
    }

    pub(super) fn values(&self, location: usize) -> &[i32] {
        &self.values[location]
    }

    /// The `fault`, with the state in which it happens.
    pub(super) fn in_state(&self, fault: Diagnostic, location: usize, zone: &Zone) -> Diagnostic {
        let Automaton { system, .. } = self.automaton;
        let variables = system.variables.iter().zip(&self.values[location]).enumerate();
        let plain = variables.filter(|&(index, _)| self.automaton.clock(index).is_none());
        let mut parts: Vec<_> = plain
            .map(|(_, (variable, &value))| format!("{}={}", variable.name, variable.show(value)))
            .collect();
        parts.extend(zone.describe(system.clocks.iter().map(|&clock| system.variables[clock].name.as_str())));
        fault.note(format!("in the state ({})", parts.join(", ")))
    }

    pub(super) fn get(&mut self, location: usize) -> Result<Rc<Location>, Diagnostic> {
        self.known.resize(self.values.len(), None);
        if let Some(known) = &self.known[location] {
            return Ok(known.clone());
        }
        let (Automaton { system, invariant, .. }, values) = (self.automaton, &self.values[location]);
        let mut zones = invariant.zones(values, self.all.clone())?;
        if zones.len() > 1 {
            return Err(Diagnostic::new(
                "the invariant has gaps, or is no conjunction of bounds",
                system.invariant.place,
            ));
        }
        let (invariant, mut moves) = (zones.pop(), Vec::new());
        for (synchronisation, invariant) in system.synchronisations.iter().zip(invariant.iter().cycle()) {
            moves.extend(self.moves(synchronisation, values, invariant)?);
        }
        let mut urgent_moves = Vec::new();
        for synchronisation in system.synchronisations.iter().filter(|_| system.may_break_invariant) {
            urgent_moves.extend(self.moves(synchronisation, values, &self.all)?);
        }
        Ok(self.known[location].insert(Rc::new(Location { invariant, moves, urgent_moves })).clone())
    }

    fn moves(
        &self,
        synchronisation: &Synchronisation,
        values: &[i32],
        invariant: &Zone,
    ) -> Result<Vec<Move>, Diagnostic> {
        let start = vec![Move { guard: invariant.clone(), commands: Vec::new() }];
        synchronisation.parts.iter().try_fold(start, |moves, part| {
            let mut longer = Vec::new();
            for (own, &command) in moves.iter().flat_map(|own| part.iter().map(move |command| (own, command)))
            {
                let guards = self.automaton.guards[command].zones(values, own.guard.clone())?;
                longer.extend(
                    guards
                        .into_iter()
                        .map(|guard| Move { guard, commands: [&own.commands[..], &[command]].concat() }),
                );
                if longer.len() > MOST_MOVES {
                    return Err(too_many(self.automaton, command));
                }
            }
            Ok(longer)
        })
    }

    /// What a move that is taken leads to.
    pub(super) fn outcomes(&mut self, location: usize, own: &Move) -> Result<Vec<Outcome>, Diagnostic> {
        let start =
            Outcome { probability: RBig::ONE, resets: Vec::new(), values: self.values[location].clone() };
        own.commands
            .iter()
            .try_fold(vec![start], |outcomes, &command| self.execute(command, location, &outcomes))
    }

    /// Each of the `earlier` outcomes, with each branch of the command with this index.
    fn execute(
        &mut self,
        index: usize,
        location: usize,
        earlier: &[Outcome],
    ) -> Result<Vec<Outcome>, Diagnostic> {
        let (system, values) = (self.automaton.system, &self.values[location]);
        let (command, mut outcomes, mut sum) = (&system.commands[index], Vec::new(), RBig::ZERO);
        if earlier.len() * command.branches.len() > MOST_MOVES {
            return Err(too_many(self.automaton, index));
        }
        for branch in &command.branches {
            let weight = branch.weight.evaluate(values)?.real().into_owned();
            if weight < RBig::ZERO {
                return Err(negative("probability", weight, branch.weight.place));
            }
            for mut outcome in earlier.iter().filter(|_| !weight.is_zero()).cloned() {
                outcome.probability *= &weight;
                for assignment in &branch.assignments {
                    let (variable, value) =
                        (&system.variables[assignment.variable], assignment.value.evaluate(values)?.int());
                    match self.automaton.clock(assignment.variable) {
                        Some(clock) if value >= 0 => outcome.resets.push((clock, value)),
                        Some(_) => {
                            return Err(Diagnostic::new(
                                format!("this sets a clock to {value}"),
                                assignment.place,
                            ));
                        }
                        None if (variable.low..=variable.high).contains(&value) => {
                            outcome.values[assignment.variable] = value
                        }
                        None => return Err(out_of_range(variable, value, assignment.place)),
                    }
                }
                outcomes.push(outcome);
            }
            sum += weight;
        }
        if !is_rounded_one(&sum) {
            return Err(wrong_sum(sum, command.place));
        } else if !sum.is_one() {
            self.scaled.push(index);
            outcomes.iter_mut().for_each(|outcome| outcome.probability /= &sum);
        }
        Ok(outcomes)
    }
}

fn too_many(automaton: &Automaton, command: usize) -> Diagnostic {
    let message = format!("this synchronises with others in more than {MOST_MOVES} ways");
    Diagnostic::new(message, automaton.system.commands[command].place)
}
