//! Orders for the variables of a decision diagram that is read as a game, from the top down.
//!
//! A player who picks a variable sees those above it. So an order is *faithful* if it moves no variable across one of
//! another chooser. Any other order gives every choice to player 1, who may see too much but must not see too little:
//! each choice has to lie below all earlier draws.

use std::cmp::Reverse;

use frontend::cfg::Width;

use super::diagram::Source;
use crate::term::TermId;

/// One bit of a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variable {
    pub(super) symbol: TermId,
    pub(super) bit: Width,
    /// The place of its choice among all, which are in the order in which a run makes them.
    pub(super) time: usize,
}

#[derive(PartialEq, Eq)]
pub(super) struct Order {
    pub(super) variables: Vec<Variable>,
    pub(super) is_faithful: bool,
}

/// The orders that are worth a try, for variables that are given as the circuit first needs them.
pub(super) fn orders(by_need: &[Variable], sources: &[Source]) -> Vec<Order> {
    let mut by_time = by_need.to_vec();
    by_time.sort_by_key(|it| (it.time, Reverse(it.bit)));
    // Bits of one weight are neighbours, which keeps sums and comparisons linear in size.
    let mut by_weight = by_time.clone();
    by_weight.sort_by_key(|it| (!matches!(sources[it.time], Source::Coin(_)), Reverse(it.bit)));

    // A value that each step may reset depends on the latest choices most.
    let mut latest_first = by_time.clone();
    latest_first.sort_by_key(|it| Reverse(it.time));

    let mut turns = vec![0; sources.len()];
    for pair in by_time.windows(2).filter(|pair| pair[0].time != pair[1].time) {
        let changes = !sources[pair[0].time].has_chooser_of(&sources[pair[1].time]);
        turns[pair[1].time] = turns[pair[0].time] + usize::from(changes);
    }
    let mut orders = vec![];
    for variables in [by_time, by_need.to_vec(), by_weight, latest_first] {
        let mut faithful = variables.clone();
        faithful.sort_by_key(|it| turns[it.time]);
        let free = (variables != faithful && sees_earlier_draws(&variables, sources))
            .then_some(Order { variables, is_faithful: false });
        for order in [Order { variables: faithful, is_faithful: true }].into_iter().chain(free) {
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
    }
    orders
}

fn sees_earlier_draws(variables: &[Variable], sources: &[Source]) -> bool {
    let mut latest_choice = 0;
    variables.iter().all(|it| {
        if !sources[it.time].is_chance() {
            latest_choice = latest_choice.max(it.time);
        }
        !sources[it.time].is_chance() || it.time >= latest_choice
    })
}
