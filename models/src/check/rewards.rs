//! A reward structure in the form that each solver takes.

use std::sync::Mutex;

use games::NumberId;
use games::mdp::{Mdp, Rewards};

use crate::explicit::{Calculator, Earnings, Space, at};
use crate::query::Measure;

/// What is earned, on average, in each visit.
pub(crate) fn rewards_by_step(space: &mut Space, measure: &Measure) -> Rewards {
    let Space { kind, mdp, exit_rates, earnings, .. } = space;
    let Measure::Reward(index, _) = measure else { return Rewards::default() };
    by_step(mdp, kind.has_rates().then_some(exit_rates), &earnings[*index])
}

pub(super) fn by_step(
    mdp: &mut Mdp,
    exit_rates: Option<&[NumberId]>,
    Earnings { states, moves, .. }: &Earnings,
) -> Rewards {
    let visit = |calculator: &mut Calculator, state, exit_rate| {
        let staying = if exit_rate == NumberId::ZERO {
            exit_rate
        } else {
            calculator.over(at(states, state), exit_rate)
        };
        calculator.plus(staying, at(&moves.states, state))
    };
    Rewards { states: for_each_state(mdp, exit_rates, visit), draws: moves.draws.clone() }
}

/// What is earned, on average, in each unit of time. The model is a chain.
pub(super) fn by_time(
    mdp: &mut Mdp,
    exit_rates: Option<&[NumberId]>,
    Earnings { states, moves, .. }: &Earnings,
) -> Vec<NumberId> {
    for_each_state(mdp, exit_rates, |calculator, state, exit_rate| {
        let moving = calculator.times(at(&moves.states, state), exit_rate);
        calculator.plus(at(states, state), moving)
    })
}

/// What is earned on each edge of each choice of each state, with the reward of the state that it leaves.
pub(super) fn by_edge(mdp: &mut Mdp, Earnings { states, moves, edges, .. }: &Earnings) -> Vec<NumberId> {
    calculating(mdp, |mdp, calculator| {
        let mut all = Vec::new();
        for state in 0..mdp.states() {
            for (draw, own) in mdp.choices(state) {
                let of_choice = draw.map_or(at(&moves.states, state), |draw| at(&moves.draws, draw));
                for _ in own {
                    all.push(
                        calculator
                            .plus(at(states, state), edges.get(all.len()).copied().unwrap_or(of_choice)),
                    );
                }
            }
        }
        all
    })
}

/// A `number` for each state, given its exit rate, which is 1 in discrete time.
fn for_each_state(
    mdp: &mut Mdp,
    exit_rates: Option<&[NumberId]>,
    number: impl Fn(&mut Calculator, usize, NumberId) -> NumberId,
) -> Vec<NumberId> {
    let exit_rate = |state: usize| exit_rates.map_or(NumberId::ONE, |rates| rates[state]);
    calculating(mdp, |mdp, calculator| {
        (0..mdp.states()).map(|it| number(calculator, it, exit_rate(it))).collect()
    })
}

/// Lends the numbers of the model to a calculator.
fn calculating<T>(mdp: &mut Mdp, work: impl FnOnce(&Mdp, &mut Calculator) -> T) -> T {
    let numbers = Mutex::new(std::mem::take(mdp.numbers_mut()));
    let mut calculator = Calculator::new(&numbers);
    let result = work(mdp, &mut calculator);
    *mdp.numbers_mut() = calculator.finish();
    result
}
