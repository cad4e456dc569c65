//! A Markov automaton up to a time. The best choice depends on how much time is left.
//!
//! After uniformisation, steps come with the ticks of a Poisson process. A strategy that counts the ticks but has no
//! clock does no better than the best. A *prophet*, who knows how many ticks will come, does no worse. Their values
//! are the two bounds (Unif+, by Butkova, Hatefi, Hermanns and Krčál).
//!
//! Here the time is cut into *periods*, which are solved from the last. Both know when a period starts, so their gap
//! shrinks with the square of the work. With one period and faster ticks, it would shrink only in proportion.
//!
//! The first pass has one period, and gives bounds on its way, in case time runs out. If the values that change all start
//! as the least, they just rise. So the value after some ticks is a lower bound, but for the runs that have fewer. The same
//! holds downwards.

use dashu::rational::RBig;
use rustc_hash::FxHashMap;

use super::closure::{Closure, Stage};
use super::draft::Draft;
use super::end_components::Finder;
use super::rows::{Rows, TINY};
use super::{Accuracy, Rewards, Solver, Uniformisation, Unsolved, Wanted};
use crate::arithmetic::{greater, less};
use crate::interrupt::{Deadline, Expired, Grace};
use crate::{Direction, Interval, Kind, NumberId, Objective};

/// The fewest ticks that are expected in one of several periods. With fewer, most steps would go to the Poisson tail.
const TICKS: f64 = 8.0;
/// The share of the greatest value that the first pass may lose by cutting off the Poisson tails.
const FIRST_CUTOFF: f64 = 1e-12;
/// Covers the rounding of a sum of two products, and of their weights.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// The ticks of the first pass between two looks at the bounds.
const STRIDE: usize = 16;

/// The time for which a Markov automaton is followed.
#[derive(Clone, Debug)]
pub struct Delay<'a> {
    /// For each state.
    pub exit_rates: &'a [NumberId],
    /// It is not negative.
    pub time: &'a RBig,
    /// [`Objective::RewardToGoal`] if the values are no probabilities, and else [`Objective::Reach`].
    pub objective: Objective,
    /// Whether a run that stays among instantaneous states for ever is worth 0, and is not refused. Each state that takes
    /// time and moves must then have the value 0. No other worth will do, since values are scaled by Poisson weights.
    pub allows_zeno: bool,
}

/// The model, with its states that take time apart from the others. Vectors have an entry for each state.
struct Automaton<'a> {
    direction: Direction,
    instantaneous: Closure<'a>,
    /// The states that take time and whose values change, each with its exit rate. Each has one of the `rows`.
    changing: Vec<(usize, RBig)>,
    rows: Rows,
    /// The other states whose values the closure is given.
    constant: Vec<usize>,
    /// Holds all values.
    range: Interval,
    deadline: Deadline<'a>,
}

/// The ticks of one period.
struct Period {
    /// The probability of each number of ticks.
    weights: Vec<Interval>,
    /// A bound on that of more.
    rest: f64,
    /// For each changing state, the probabilities that it stays at a tick, and that it leaves.
    shares: Vec<[f64; 2]>,
}

/// The bounds so far on each of the `wanted` states.
struct Known {
    wanted: Vec<usize>,
    bounds: Vec<Interval>,
}

impl Known {
    fn learn(&mut self, bounds: impl Fn(usize) -> Interval) {
        self.bounds.iter_mut().zip(&self.wanted).for_each(|(it, &state)| *it = it.intersect(bounds(state)));
    }
}

impl Solver<'_> {
    /// The best expectation of the finite `values` of the state that a run waits in after the delay. Runs stay for
    /// ever in a state that `moves` rejects.
    pub fn deadline(
        &mut self,
        delay: Delay,
        mut values: Vec<Interval>,
        moves: impl Fn(usize) -> bool,
        wanted: Wanted,
    ) -> Result<Vec<Interval>, Unsolved> {
        let grace = Grace::new(self.interrupt);
        let reached = self.mdp.reached(wanted, &moves, grace.for_passes())?;
        let mut is_instantaneous = vec![false; self.mdp.states];
        let moving: Vec<_> = reached.iter().copied().filter(|&it| moves(it as usize)).collect();
        moving
            .iter()
            .for_each(|&it| is_instantaneous[it as usize] = delay.exit_rates[it as usize] == NumberId::ZERO);
        if !delay.allows_zeno {
            Finder::new(self.mdp, grace.for_passes()).refuse_zeno(&moving, delay.exit_rates)?;
        }
        let waiting = reached.iter().map(|&it| it as usize).filter(|&it| !is_instantaneous[it]);
        let keeps = self.keeping_an_end(&delay, &values, (&is_instantaneous, &moves))?;
        let (changing, constant): (Vec<_>, Vec<_>) = waiting.clone().partition(|&it| moves(it) && !keeps[it]);

        let (mdp, mut draft, mut rows) = (&*self.mdp, Draft::default(), Rows::new(self.direction));
        for (state, &is_inner) in is_instantaneous.iter().enumerate() {
            for (_, edges) in mdp.choices(state).filter(|_| is_inner) {
                draft.add_choice(edges.map(|(weight, next)| (weight, next as u32)), NumberId::ZERO);
            }
            draft.end_state(NumberId::ZERO);
        }
        for &state in &changing {
            rows.add_choice(
                mdp.choice(state, 0).map(|(it, next)| (mdp.numbers().up(it), next)),
                Interval::ZERO,
            );
            rows.end_row();
        }
        let stage = Stage::new(draft.finish(mdp.numbers().clone()), delay.objective.clone(), self.direction);
        let mut automaton = Automaton {
            direction: self.direction,
            instantaneous: Closure::new(&stage, 1e-4 * self.accuracy.tolerance(), &grace)?,
            changing: changing
                .into_iter()
                .map(|it| (it, mdp.numbers().exact(delay.exit_rates[it]).clone()))
                .collect(),
            rows,
            constant,
            range: waiting.map(|state| values[state]).fold(Interval::EMPTY, Interval::hull),
            deadline: grace.for_numerics(),
        };
        values.resize(stage.slots(), Interval::ZERO);
        Ok(automaton.narrow(delay.time, values, wanted.states(mdp.states).collect(), self.accuracy)?)
    }

    /// For each state that takes time, whether its value is an end of the scale, and surely stays that.
    fn keeping_an_end(
        &mut self,
        delay: &Delay,
        values: &[Interval],
        (is_instantaneous, moves): (&[bool], &impl Fn(usize) -> bool),
    ) -> Result<Vec<bool>, Unsolved> {
        let mut keeps = vec![false; self.mdp.states];
        for (end, direction) in [(0.0, self.direction), (delay.objective.top(), self.direction.opposite())] {
            let differs = |state: usize| match values[state] == Interval::point(end) {
                false if !is_instantaneous[state] => Some(Kind::Goal),
                _ => (!moves(state)).then_some(Kind::Miss),
            };
            let (accuracy, interrupt) = (Accuracy::Qualitative, self.interrupt);
            let mut solver = Solver { mdp: self.mdp, direction, accuracy, interrupt };
            let chances = solver.unbounded(Objective::Reach, differs, &Rewards::default(), Wanted::All)?;
            keeps
                .iter_mut()
                .zip(chances.into_floats())
                .for_each(|(it, chance)| *it |= chance == Interval::ZERO);
        }
        Ok(keeps)
    }
}

impl Automaton<'_> {
    /// Makes passes with ever more periods, until the bounds of the `wanted` states meet or time runs out.
    fn narrow(
        &mut self,
        time: &RBig,
        last: Vec<Interval>,
        wanted: Vec<usize>,
        accuracy: Accuracy,
    ) -> Result<Vec<Interval>, Expired> {
        let mut values = last.clone();
        if !time.is_zero() {
            self.changing.iter().for_each(|&(state, _)| values[state] = self.range);
        }
        self.instantaneous.solve(&mut values)?;
        let mut known = Known { bounds: wanted.iter().map(|&state| values[state]).collect(), wanted };
        if time.is_zero() || self.changing.is_empty() || accuracy == Accuracy::Qualitative {
            return Ok(known.bounds);
        }
        let fastest = self.changing.iter().map(|it| Interval::around(&it.1).hi).fold(0.0, f64::max);
        let (ticks, tolerance) = (fastest * Interval::around(time).hi, accuracy.tolerance());
        let (mut periods, mut cutoff) = (1, FIRST_CUTOFF);
        while let Some(period) = self.period(&(time / RBig::from(periods)), fastest, cutoff / periods as f64)
        {
            values.copy_from_slice(&last);
            let pass = (0..periods).try_for_each(|_| {
                self.go_back(&period, &mut values, Some(&mut known).filter(|_| periods == 1))
            });
            if pass.and_then(|()| self.instantaneous.solve(&mut values)).is_err() {
                break;
            }
            known.learn(|state| values[state]);
            let worst =
                known.bounds.iter().copied().max_by(|a, b| a.relative_width().total_cmp(&b.relative_width()));
            let Some(worst) = worst.filter(|it| it.relative_width() > tolerance) else { break };
            let (width, steps) = (worst.relative_width(), (periods * period.weights.len()) as f64);
            log::debug!("{periods} periods and {steps} steps leave a relative width of {width:e}");
            if 8.0 * cutoff * self.range.hi > worst.hi - worst.lo && cutoff > 1e-250 {
                cutoff *= (worst.hi * tolerance / self.range.hi).clamp(1e-30, 1e-3);
            } else if width < 16.0 * steps * ROUNDING || cutoff <= 1e-250 {
                break;
            } else {
                // The gap goes with 1 over the product of the periods and the ticks.
                let product = 1.5 * periods as f64 * ticks.max(TICKS * periods as f64) * width / tolerance;
                let enough = (product / ticks).min((product / TICKS).sqrt());
                periods = (enough.ceil() as usize).clamp(2 * periods, 16 * periods);
            }
        }
        Ok(known.bounds)
    }

    /// None if floats cannot hold the number of ticks.
    fn period(&self, length: &RBig, fastest: f64, cutoff: f64) -> Option<Period> {
        let clock = Uniformisation::new(fastest.max(TICKS / Interval::around(length).hi), length, false)?;
        let is_needed = |&(ticks, _): &(u64, Interval)| clock.rest(ticks) > cutoff;
        let weights: Vec<_> =
            (0..).zip(clock.weights()).take_while(is_needed).take(1 << 26).map(|it| it.1).collect();
        let mut known = FxHashMap::default();
        let shares = self.changing.iter().map(|(_, rate)| {
            *known.entry(rate).or_insert_with(|| {
                let leave = rate * &clock.tick;
                [RBig::ONE - &leave, leave].map(|it| it.to_f64().value())
            })
        });
        Some(Period { rest: clock.rest(weights.len() as u64), weights, shares: shares.collect() })
    }

    /// Takes the `values` of the changing states from the end of a period to its start. If that is all the time, it
    /// adds to what is `known` as it goes.
    fn go_back(
        &mut self,
        period: &Period,
        values: &mut [Interval],
        mut known: Option<&mut Known>,
    ) -> Result<(), Expired> {
        let (top, one) = (self.range.hi, Interval::point(1.0));
        let (rest, mut onward) = (Interval { lo: 0.0, hi: period.rest * top }, Vec::new());
        // The prophet's value is the mean, over the number of ticks, of the best value after so many steps.
        let (mut after, mut prophet) = (values.to_vec(), vec![rest; self.changing.len()]);
        let start = self.changing.iter().map(|it| values[it.0]).fold(Interval::EMPTY, Interval::hull);
        let (rises, falls) = (start.hi == self.range.lo, start.lo == top);
        // The probability of fewer ticks than have been taken. It starts with the weights that are left out.
        let mut fewer = Interval { lo: 0.0, hi: 1e-280 };
        for (index, &weight) in period.weights.iter().enumerate() {
            for (sum, &(state, _)) in prophet.iter_mut().zip(&self.changing) {
                *sum = weighted_sum((one, *sum), (weight, after[state]), top);
            }
            self.tick(period, &mut after, &mut onward)?;
            fewer = fewer.plus(weight);
            if let Some(known) = known.as_mut().filter(|_| index % STRIDE == 0 && fewer.hi < 1.0) {
                let enough = Interval { lo: (1.0 - fewer.hi).next_down(), hi: 1.0 };
                known.learn(|state| {
                    let sum =
                        weighted_sum((enough, after[state]), (fewer, Interval { lo: 0.0, hi: top }), top);
                    Interval { lo: if rises { sum.lo } else { 0.0 }, hi: if falls { sum.hi } else { top } }
                });
            }
        }
        if let Some(known) = known {
            for (&prophet, &(state, _)) in prophet.iter().zip(&self.changing) {
                after[state] = self.between(self.range, prophet);
            }
            self.instantaneous.solve(&mut after)?;
            known.learn(|state| after[state]);
        }
        // The other's value after some ticks has two parts: there are no more, or there is another.
        let mut counter = after;
        counter.fill(rest);
        for &weight in period.weights.iter().rev() {
            self.tick(period, &mut counter, &mut onward)?;
            for state in self.changing.iter().map(|it| it.0).chain(self.constant.iter().copied()) {
                counter[state] = weighted_sum((one, counter[state]), (weight, values[state]), top);
            }
        }
        for (prophet, &(state, _)) in prophet.into_iter().zip(&self.changing) {
            values[state] = self.between(counter[state], prophet);
        }
        Ok(())
    }

    /// The best value is between that of some strategy and the `prophet`'s.
    fn between(&self, strategy: Interval, prophet: Interval) -> Interval {
        match self.direction {
            Direction::Maximise => Interval { lo: strategy.lo, hi: prophet.hi },
            Direction::Minimise => Interval { lo: prophet.lo, hi: strategy.hi },
        }
    }

    /// Takes the `values` of the changing states back by one tick. `onward` is space to work in.
    fn tick(
        &mut self,
        period: &Period,
        values: &mut [Interval],
        onward: &mut Vec<Interval>,
    ) -> Result<(), Expired> {
        self.deadline.check()?;
        self.instantaneous.solve(values)?;
        onward.clear();
        onward.extend((0..self.rows.len()).map(|row| self.rows.value(row, values)));
        for ((&(state, _), shares), &onward) in self.changing.iter().zip(&period.shares).zip(&*onward) {
            let [stay, leave] = shares.map(Interval::point);
            values[state] = weighted_sum((stay, values[state]), (leave, onward), self.range.hi);
        }
        Ok(())
    }
}

/// The sum of two products of a weight and a value. Neither a value nor the sum is above `top`.
#[inline]
fn weighted_sum((p, a): (Interval, Interval), (q, b): (Interval, Interval), top: f64) -> Interval {
    let underflow = TINY * greater(top, 1.0);
    Interval {
        lo: greater((p.lo * a.lo + q.lo * b.lo) * (1.0 - ROUNDING) - underflow, 0.0),
        hi: less((p.hi * a.hi + q.hi * b.hi) * (1.0 + ROUNDING) + underflow, top),
    }
}
