//! Orders for the variables of a decision diagram that is read as a game, from the top down.
//!
//! A player who picks a variable sees those above it. So an order is *faithful* if it moves no variable across one of
//! another chooser. Any other order may show a player too much, but not too little: each choice has to lie below all earlier
//! draws. [`super::belief`] and [`super::oblivious`] make games of such diagrams.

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

/// The orders that are worth a try, for variables that are given as the circuit needs them: from its oldest gate
/// on, and from its outputs back. A chain of gates is cheapest under the latter, in which each new variable goes on top.
pub(super) fn orders([by_need, backwards]: [&[Variable]; 2], sources: &[Source]) -> Vec<Order> {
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
    for variables in [by_time, by_need.to_vec(), by_weight, latest_first, backwards.to_vec()] {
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

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// On a small program the first order wins the race, so the judge seldom sees the others.
    #[test]
    fn no_order_lets_a_player_see_more_or_less_than_it_may() {
        let (rng, mut unfaithful) = (&mut SmallRng::seed_from_u64(0), 0);
        let kinds = [Source::Coin(1.into()), Source::Draw(3), Source::Adversary, Source::Abstraction];
        for _ in 0..2000 {
            let sources = Vec::from_iter((0..5).map(|_| kinds.choose(rng).unwrap().clone()));
            let variable =
                |it: usize| Variable { symbol: TermId::new(it / 2), bit: it as Width % 2, time: it / 2 };
            let mut by_need = Vec::from_iter((0..10).map(variable));
            by_need.shuffle(rng);
            by_need.truncate(rng.random_range(2..=10));
            let mut backwards = by_need.clone();
            backwards.shuffle(rng);
            for Order { variables, is_faithful } in orders([&by_need, &backwards], &sources) {
                assert!(variables.len() == by_need.len() && by_need.iter().all(|it| variables.contains(it)));
                unfaithful += usize::from(!is_faithful);
                for (index, above) in variables.iter().enumerate() {
                    for below in variables[index..].iter().filter(|below| below.time < above.time) {
                        let (later, earlier) = (&sources[above.time], &sources[below.time]);
                        assert!(later.is_chance() || !earlier.is_chance(), "a choice misses an earlier draw");
                        assert!(
                            !is_faithful || later.has_chooser_of(earlier),
                            "two choosers have changed places"
                        );
                    }
                }
            }
        }
        assert!(unfaithful > 0);
    }
}
