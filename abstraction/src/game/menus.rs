//! Combines the relations of an edge's clusters into the choices of the two players.
//!
//! Player 1 picks a row of each cluster that is its own. For the adversary's clusters it then offers either the
//! must-successors alone, or all may-successors. These two menus suffice: the menu of each concrete state lies between
//! them, and a longer menu is never worse for player 2.

use std::rc::Rc;

use dashu::rational::RBig;
use games::Interrupt;

use super::{Domain, Menu};
use crate::boolean_program::{BooleanProgram, ListId, Pick, Relation, Transition};
use crate::effort::{Effort, Work};
use crate::state::{Move, State, StateSpace, ValuationId};

/// One of player 1's options.
#[derive(Clone)]
pub(crate) struct Offer {
    /// For each part of the plan, the row that player 1 picks, or 0 where it does not pick.
    pub(crate) rows: Vec<usize>,
    /// Whether the adversary is offered all may-successors, and not just the must-successors.
    pub(crate) has_may_successors: bool,
}

impl Transition {
    /// Player 1's options, in the order of the menus.
    pub(crate) fn offers(&self) -> Vec<Offer> {
        let own = |relation: &Rc<Relation>| match relation.pick {
            Pick::Abstraction => (0..relation.rows.len()).collect(),
            Pick::Adversary(_) | Pick::Chance(_) => vec![0],
        };
        let doubtful = |relation: &Rc<Relation>| matches!(&relation.pick, Pick::Adversary(must) if must.len() < relation.rows.len());
        let alternatives: &[bool] =
            if self.relations.iter().any(doubtful) { &[false, true] } else { &[false] };
        let offers = |rows: Vec<usize>| {
            alternatives
                .iter()
                .map(move |&has_may_successors| Offer { rows: rows.clone(), has_may_successors })
        };
        product(self.relations.iter().map(own)).into_iter().flat_map(offers).collect()
    }

    fn menu(&self, space: &mut StateSpace, step: Move, offer: &Offer) -> Menu {
        let open = self.relations.iter().zip(&offer.rows).map(|(relation, &row)| match &relation.pick {
            Pick::Abstraction => vec![row],
            Pick::Adversary(must) if !offer.has_may_successors => must.clone(),
            Pick::Adversary(_) | Pick::Chance(_) => (0..relation.rows.len()).collect(),
        });
        let outcomes = product(open);
        let mut values = self.settled.clone();
        let state = |rows: &Vec<usize>| {
            for ((part, relation), &row) in self.plan.parts.iter().zip(&self.relations).zip(rows) {
                for (&place, &value) in part.outputs.iter().zip(&relation.rows[row]) {
                    values[place] = value;
                }
            }
            State { symbolic: step.target, valuation: space.valuations.intern(&values) }
        };
        let states: Vec<State> = outcomes.iter().map(state).collect();
        if states.len() == 1
            || !self.relations.iter().any(|relation| matches!(relation.pick, Pick::Chance(_)))
        {
            return Menu::Choice(states);
        }
        let chance = |rows: &Vec<usize>| {
            let factors =
                self.relations.iter().zip(rows).filter_map(|(relation, &row)| match &relation.pick {
                    Pick::Chance(chances) => Some(&chances[row]),
                    Pick::Abstraction | Pick::Adversary(_) => None,
                });
            space
                .graph
                .machine
                .interpreter
                .numbers
                .intern(&factors.fold(RBig::ONE, |product, factor| product * factor))
        };
        Menu::Draw(outcomes.iter().map(chance).zip(states).collect())
    }
}

/// Every way to take one item from each list.
fn product(lists: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    lists.fold(vec![vec![]], |prefixes, list| {
        prefixes
            .iter()
            .flat_map(|prefix| list.iter().map(move |&item| [prefix, &[item][..]].concat()))
            .collect()
    })
}

impl Domain for BooleanProgram {
    fn menus(&mut self, space: &mut StateSpace, step: Move, interrupt: &Interrupt) -> Vec<Menu> {
        if space.graph.machine.interpreter.precision.has_path_conditions {
            self.predicates.inherit(&mut space.graph, step);
        }
        if self.predicates.list(&mut space.graph, step.target) == ListId::EMPTY {
            return vec![Menu::Choice(vec![State { symbolic: step.target, valuation: ValuationId::EMPTY }])];
        }
        let transition = self.transition(space, step, interrupt);
        let successors: usize = transition.relations.iter().map(|relation| relation.rows.len()).product();
        self.provers.effort += Work::Successors(successors, transition.settled.len()).effort();
        transition.offers().iter().map(|offer| transition.menu(space, step, offer)).collect()
    }

    fn effort(&self) -> Effort {
        self.provers.effort
    }
}
