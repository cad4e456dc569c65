//! Long-run averages: the gain of each maximal end component, weighted by the chance of ending there. In a chain those
//! are the bottom components.

use dashu::rational::RBig;

use super::draft::Draft;
use super::end_components::Finder;
use super::gain::{Bottom, Gain};
use super::mean_payoff::Recurrent;
use super::{
    Accuracy, Decision, Interrupted, Memory, Rewards, Solver, Strategy, Unsolved, Values, Wanted, state_of,
};
use crate::arithmetic::Interval;
use crate::graph::Extractor;
use crate::interrupt::Grace;
use crate::{Direction, Exact, Game, Kind, NodeId, NumberId, Numbers, Objective};

const TRANSIENT: u32 = u32::MAX;

impl Solver<'_> {
    /// The long-run average of `rates`, which has one for each state. A step takes one unit of time, unless
    /// there are `exit_rates`. The model has no choices, and every state is explored.
    pub fn long_run(
        &mut self,
        rates: &[NumberId],
        exit_rates: Option<&[NumberId]>,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        let (mdp, grace) = (&*self.mdp, Grace::new(self.interrupt));
        let sccs = mdp.sccs(wanted, |_| true, grace.for_passes())?;
        let mut bottom_of = vec![TRANSIENT; mdp.states];
        let mut extractor = Extractor::new(mdp.game.nodes().len());
        let mut gains = Vec::new();
        for component in sccs.segments().filter(|segment| segment.cyclic) {
            grace.for_passes().check()?;
            let (members, number) =
                (component.nodes.iter().map(|&raw| NodeId::from_raw(raw)), gains.len() as u32);
            members.clone().for_each(|member| bottom_of[state_of(member)] = number);
            let mut successors = members.clone().flat_map(|member| mdp.game.successors(member));
            // The first component has none before it to lead to.
            if component.nodes[0] == sccs.nodes()[0]
                || successors.all(|&next| bottom_of[state_of(next)] == number)
            {
                let bottom = Bottom { game: &mdp.game, nodes: component.nodes, rates, exit_rates };
                gains.push(bottom.gain(self.accuracy, &mut extractor, grace.for_numerics()));
            } else {
                members.for_each(|member| bottom_of[state_of(member)] = TRANSIENT);
            }
        }

        let (count, accuracy) = (wanted.states(mdp.states).len(), self.accuracy);
        mean_gain(&gains, count, accuracy, |shares| {
            let game = &mut self.mdp.game;
            let coin = |share: &RBig| {
                let edges = coin(share, &mut game.numbers, [Game::GOAL, Game::MISS]);
                game.add_edges(edges.into_iter())
            };
            let coins: Vec<_> = shares.iter().map(coin).collect();
            let replace = |state: usize| coins.get(bottom_of[state] as usize).copied();
            self.altered(replace, &Rewards::default(), |it| it.solve(Objective::Reach, wanted))
        })
    }

    /// The best long-run average in an MDP, or in a Markov automaton if there are `exit_rates`. The `rewards` are
    /// earned in each visit. Every state is explored.
    pub fn mean_payoff(
        &mut self,
        rewards: &Rewards,
        exit_rates: Option<&[NumberId]>,
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let (mdp, grace) = (&*self.mdp, Grace::new(self.interrupt));
        let reached = mdp.reached(wanted, |_| true, grace.for_passes())?;
        let mut finder = Finder::new(mdp, grace.for_passes());
        exit_rates.map_or(Ok(()), |rates| finder.refuse_zeno(&reached, rates))?;
        let mut components = finder.maximal(&reached, |_, _| true)?;
        let (mut gains, mut inner) = (Vec::new(), Vec::new());
        for states in &mut components {
            grace.for_passes().check()?;
            states.sort_unstable();
            let (gain, choices) = Recurrent::new(self, states, rewards, exit_rates).gain(self, &grace)?;
            gains.push(gain);
            inner.extend(strategy.is_some().then_some(choices));
        }

        let mut outer = Vec::new();
        let solve = |shares: &[RBig]| {
            let values;
            (values, outer) = self.best_stop(&components, shares, wanted, strategy.is_some())?;
            Ok(values)
        };
        let values = mean_gain(&gains, wanted.states(mdp.states).len(), self.accuracy, solve)?;
        if let Some(decisions) = strategy {
            // With one component, every strategy ends in it.
            let has_one = outer.is_empty();
            outer.resize(mdp.states, Some(0));
            for (states, choices) in components.iter().zip(inner) {
                if has_one || outer[states[0] as usize] == Some(mdp.choices(states[0] as usize).count()) {
                    states.iter().zip(choices).for_each(|(&state, it)| outer[state as usize] = Some(it));
                }
            }
            let decision = |(state, choice): (usize, Option<usize>)| {
                Some(Decision { state, memory: Memory::None, choice: choice? })
            };
            decisions.extend(outer.into_iter().enumerate().filter_map(decision));
        }
        Ok(values)
    }

    /// The best expected share, if the first state of each of the `components` has a last choice, which ends the run
    /// with that component's. A run that never takes one gets the worst share there can be.
    fn best_stop(
        &self,
        components: &[Vec<u32>],
        shares: &[RBig],
        wanted: Wanted,
        wants_strategy: bool,
    ) -> Result<(Values, Vec<Option<usize>>), Interrupted> {
        let (goal, mut numbers) = (self.mdp.states as u32, self.mdp.numbers().clone());
        let (objective, ends) = match self.direction {
            Direction::Maximise => (Objective::Reach, [goal, goal + 1]),
            Direction::Minimise => (Objective::Avoid, [goal + 1, goal]),
        };
        let stops = components.iter().zip(shares).map(|(it, share)| (it[0], coin(share, &mut numbers, ends)));
        let mut draft = Draft::copy_with(self.mdp, &stops.collect());
        (0..2).for_each(|_| draft.end_state(NumberId::ZERO));
        let (mut mdp, rewards) = draft.finish(numbers);
        let end = |state: usize| Some([Kind::Goal, Kind::Miss][state.checked_sub(goal as usize)?]);
        let listed: Vec<_> = wanted.states(self.mdp.states).map(|state| state as u32).collect();
        let asked = (&rewards, Wanted::Some(&listed));
        self.on(&mut mdp).unbounded_and_maybe_strategy(objective, end, asked, wants_strategy)
    }
}

/// The edges of a draw that gives the first of the `ends` with the probability `share`, and else the second.
fn coin<T>(share: &RBig, numbers: &mut Numbers, ends: [T; 2]) -> Vec<(NumberId, T)> {
    let weights = [share, &(RBig::ONE - share)].map(|it| numbers.intern(it));
    weights.into_iter().zip(ends).filter(|it| it.0 != NumberId::ZERO).collect()
}

/// The expected gain of `count` states. `solve` finds that as a probability, given each component's gain as a share of
/// the greatest.
fn mean_gain(
    gains: &[Gain],
    count: usize,
    accuracy: Accuracy,
    mut solve: impl FnMut(&[RBig]) -> Result<Values, Interrupted>,
) -> Result<Values, Interrupted> {
    if let [Gain { bounds, exact }] = gains {
        return Ok(match exact.clone().filter(|_| accuracy == Accuracy::Exact) {
            Some(gain) => Values::Exact(vec![Exact::Finite(gain); count]),
            None => Values::Floats(vec![*bounds; count]),
        });
    }
    let mut mean = |gains: Vec<RBig>| {
        let scale = &gains.iter().cloned().fold(RBig::ONE, Ord::max);
        let shares = solve(&gains.iter().map(|gain| gain / scale).collect::<Vec<_>>())?;
        let exactly = |share| if let Exact::Finite(it) = share { Exact::Finite(it * scale) } else { share };
        let factor = Interval::around(scale);
        Ok(match shares {
            Values::Floats(all) => Values::Floats(all.into_iter().map(|it| it.weighted(factor)).collect()),
            Values::Exact(all) => Values::Exact(all.into_iter().map(exactly).collect()),
        })
    };
    if let Some(gains) = gains.iter().map(|gain| gain.exact.clone()).collect() {
        return mean(gains);
    }
    // An infinite bound is replaced by any positive one, which still tells where the value is 0.
    let is_unbounded = gains.iter().any(|gain| gain.exact.is_none() && gain.bounds.hi.is_infinite());
    let mut side = |end: fn(Interval) -> f64| {
        let rational = |gain: &Gain| gain.exact.clone().or_else(|| end(gain.bounds).try_into().ok());
        mean(gains.iter().map(|gain| rational(gain).unwrap_or(RBig::ONE)).collect()).map(Values::into_floats)
    };
    let (upper, lower) = (side(|it| it.hi)?, side(|it| it.lo)?);
    let both = |(lower, upper): (Interval, Interval)| Interval {
        lo: lower.lo,
        hi: if is_unbounded && upper.hi > 0.0 { f64::INFINITY } else { upper.hi },
    };
    Ok(Values::Floats(lower.into_iter().zip(upper).map(both).collect()))
}
