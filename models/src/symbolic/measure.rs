//! `P`, `S` and `R` by iteration on diagrams. Once that has taken as long as listing the states would, they go to the
//! sparse solvers instead.
//!
//! Invariant: as in [`games::mdp`], an interval is the point 0, 1 or infinity if and only if the value is.

use dashu::rational::RBig;
use games::mdp::{Accuracy, Uniformisation, Values};
use games::{Direction, Interval, Objective};

use super::algebra::Number;
use super::bellman::{Bellman, Choice, Grid, Vector, hull};
use super::graph::{Allowed, Classes};
use super::listed::Region;
use super::model::Model;
use crate::check::steps;
use crate::dd::{Dd, Numbering, Set};
use crate::query::{Earning, Measure, Quantity, Until};
use crate::{Diagnostic, ModelKind, Stop};

/// The steps on diagrams that take about as long as listing and solving one transition.
const STEPS_PER_TRANSITION: u64 = 4;
/// How much finer than the tolerance each step is rounded, so that the errors of many stay below it.
const HEADROOM: f64 = 4096.0;
const ONE: Interval = Interval::point(1.0);

/// The values of a quantity.
pub(super) struct Solution {
    pub(super) vector: Vector,
    /// The states that the sparse solvers took over, with their values. For those states, `vector` is to be ignored.
    pub(super) listed: Option<(Numbering, Values)>,
}

enum Halt {
    Stop(Stop),
    /// Listing the states promises to be faster.
    OverBudget,
}

struct Analysis<'a> {
    model: &'a Model,
    direction: Direction,
    accuracy: Accuracy,
    /// The count of diagram operations at which to give up.
    deadline: u64,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl Model {
    /// The values of the `wanted` states. The `sets` are those of the [formulas](Measure::formulas).
    pub(super) fn values(
        &self,
        quantity: &Quantity,
        sets: &[Set],
        accuracy: Accuracy,
        wanted: &Set,
    ) -> Result<Solution, Stop> {
        let Quantity { measure, direction, .. } = quantity;
        if self.interrupt.is_raised() {
            return Err(Stop::Interrupted);
        }
        if let Measure::Quantified(path) = measure
            && let Some(holds) = self.ctl(&path.formula, sets, *direction)?
        {
            return Ok(Solution { vector: holds.times(ONE), listed: None });
        } else if measure.needs_automaton() || (measure.is_long_run() && self.layers.len() > 1) {
            return self.by_listing(quantity, sets, accuracy, wanted);
        }
        let rewards = self.rewards_by_step(measure);
        let (mut settled, mut open) = (self.algebra.forest.constant(Interval::ZERO), self.reachable.clone());
        let mut classes = None;
        if let Some(objective) = measure.objective() {
            let (via, goal) = self.via_and_goal(sets);
            let found = classes.insert(self.classify((&objective, *direction), &via, &goal, &rewards)?);
            (settled, open) = (
                found.top.times(Interval::point(objective.top())),
                self.complement(&found.top.or(&found.zero)),
            );
            log::debug!("{} open states, after {} steps", open.count(), self.algebra.forest.work());
            if accuracy == Accuracy::Qualitative || open.and(wanted).is_zero() {
                return Ok(Solution {
                    vector: settled.over(&open.times(Interval { lo: 0.0, hi: objective.top() })),
                    listed: None,
                });
            }
        }
        let region = Region::new(self, open.clone());
        let budget = match region.transitions() {
            Some(_) if accuracy == Accuracy::Exact => 0,
            Some(transitions) => STEPS_PER_TRANSITION * transitions,
            None => u64::MAX,
        };
        let deadline = self.algebra.forest.work().saturating_add(budget);
        let analysis = Analysis { model: self, direction: *direction, accuracy, deadline };
        let vector = match measure.objective().zip(classes.as_ref()) {
            Some((objective, classes)) => analysis.unbounded(&objective, &open, classes, &rewards),
            None => analysis.timed(measure, sets, &rewards, wanted),
        };
        log::debug!("solved: {}, after {} steps", vector.is_ok(), self.algebra.forest.work());
        match vector {
            Ok(vector) => Ok(Solution { vector, listed: None }),
            Err(Halt::Stop(stop)) => Err(stop),
            Err(Halt::OverBudget) => {
                let listed = region.solve(quantity, classes.as_ref(), sets, accuracy, &wanted.and(&open))?;
                Ok(Solution { vector: settled, listed: Some(listed) })
            }
        }
    }

    /// For the measures that are not solved on diagrams.
    fn by_listing(
        &self,
        quantity: &Quantity,
        sets: &[Set],
        accuracy: Accuracy,
        wanted: &Set,
    ) -> Result<Solution, Stop> {
        let region = Region::new(self, self.reachable.clone());
        if region.transitions().is_none() {
            let message = "this property needs the states to be listed, and they are too many";
            return Err(Stop::Outgrown(Diagnostic::new(message, quantity.place)));
        }
        let listed = region.solve(quantity, None, sets, accuracy, wanted)?;
        Ok(Solution { vector: self.algebra.forest.constant(Interval::ZERO), listed: Some(listed) })
    }

    /// The states in which runs go on, and the goal.
    fn via_and_goal(&self, sets: &[Set]) -> (Set, Set) {
        match sets {
            [stay, goal] => (stay.outside(goal), goal.clone()),
            [goal] => (self.complement(goal), goal.clone()),
            _ => (self.reachable.clone(), self.algebra.forest.constant(false)),
        }
    }

    /// For each layer, the expected reward of its choice, plus that of the time spent in the state before it.
    fn rewards_by_step(&self, measure: &Measure) -> Vec<Dd<Number>> {
        let Measure::Reward(index, _) = measure else { return self.no_rewards() };
        let staying = self.algebra.over(&self.state_rewards[*index], &self.exit_rates);
        self.layers
            .iter()
            .map(|it| self.algebra.plus(&staying.within(&it.enabled), &it.rewards[*index]))
            .collect()
    }

    fn no_rewards(&self) -> Vec<Dd<Number>> {
        vec![self.algebra.forest.constant(Number::ZERO); self.layers.len()]
    }
}

/// Keeps just the lower ends of the `open` states' values if they are `from_below`, and else just the upper ones.
fn one_sided(values: &Vector, open: &Set, from_below: bool, top: f64) -> Vector {
    let widen =
        |it: Interval| if from_below { Interval { hi: top, ..it } } else { Interval { lo: 0.0, ..it } };
    values.map(widen).within(open).over(&values.outside(open))
}

impl Analysis<'_> {
    fn poll(&self) -> Result<(), Halt> {
        self.model.poll()?;
        if self.model.interrupt.is_raised() {
            return Err(Stop::Interrupted.into());
        }
        if self.model.algebra.forest.work() >= self.deadline { Err(Halt::OverBudget) } else { Ok(()) }
    }

    fn grid(&self, steps: f64, top: f64) -> Grid {
        let tolerance = if self.accuracy == Accuracy::Exact { 0.0 } else { self.accuracy.tolerance() };
        Grid::new(tolerance / steps.max(HEADROOM), top, self.model.algebra.forest.operation())
    }

    /// The operator for the `allowed` choices of the `open` states. The others have their `fixed` values.
    fn bellman(
        &self,
        open: &Set,
        allowed: &Allowed,
        rewards: &[Dd<Number>],
        fixed: Vector,
        (grid, clamps): (Grid, bool),
    ) -> Bellman {
        let Model { algebra, layers, exit_rates, kind, .. } = self.model;
        let choices = layers.iter().zip(allowed).zip(rewards).filter(|((_, own), _)| !own.is_zero());
        let choices = choices.map(|((layer, own), rewards)| {
            let barred = if self.direction == Direction::Minimise { f64::INFINITY } else { 0.0 };
            Choice {
                matrix: algebra.rounded(&layer.matrix.within(own)),
                relation: clamps.then(|| layer.relation.within(own)),
                offset: algebra
                    .rounded(&rewards.within(own))
                    .over(&open.outside(own).times(Interval::point(barred))),
            }
        });
        let scale = (*kind == ModelKind::Ctmc)
            .then(|| algebra.rounded(&algebra.over(&open.times(Number::ONE), exit_rates)));
        Bellman { choices: choices.collect(), direction: self.direction, scale, fixed, grid }
    }

    /// Iterates until nothing changes, or for so many `steps`.
    fn iterate(&self, bellman: &Bellman, values: Vector, steps: u64) -> Result<Vector, Halt> {
        self.iterate_or_widen(bellman, values, steps, None)
    }

    /// Likewise. After an interrupt, it gives what `widen` makes of the last values.
    fn iterate_or_widen(
        &self,
        bellman: &Bellman,
        mut values: Vector,
        steps: u64,
        widen: Option<&dyn Fn(&Vector) -> Vector>,
    ) -> Result<Vector, Halt> {
        self.poll()?;
        for _ in 0..steps {
            let next = bellman.step(&values);
            if let Some(widen) = widen.filter(|_| self.is_cut_short()) {
                return Ok(widen(&values));
            }
            self.poll()?;
            if next == values {
                break;
            }
            values = next;
        }
        Ok(values)
    }

    /// Whether to make do with the bounds from before an interrupt. They do not tell whether a value is at an end of
    /// the scale, so they serve just for numbers.
    fn is_cut_short(&self) -> bool {
        let is_cut_short = matches!(self.accuracy, Accuracy::Relative(_)) && self.model.interrupt.is_raised();
        if is_cut_short {
            self.model.wind_down();
        }
        is_cut_short
    }

    /// Value iteration for an objective with no time bound.
    ///
    /// The value is usually the least fixed point. The lower ends, iterated from 0, stay below it. The upper ends are
    /// above it once they are a fixed point of the operator rounded up. If a minimiser has to leave an end component
    /// that costs nothing, the value is the greatest fixed point instead, and iteration starts from above.
    fn unbounded(
        &self,
        objective: &Objective,
        open: &Set,
        classes: &Classes,
        rewards: &[Dd<Number>],
    ) -> Result<Vector, Halt> {
        self.poll()?;
        let (model, top) = (self.model, objective.top());
        let settled = classes.top.times(Interval::point(top));
        let (mut allowed, mut fixed) = (model.choices_of(open), settled.clone());
        if top.is_infinite() {
            (allowed, fixed) =
                (model.staying_in(&model.complement(&classes.top), &allowed), fixed.outside(&classes.top));
        }
        let free: Allowed =
            model.free_choices(open, rewards).iter().zip(&allowed).map(|(a, b)| a.and(b)).collect();
        let is_reachability_player =
            self.direction == objective.reachability_player() && model.layers.len() > 1;
        let has_free_end_component = is_reachability_player
            && !model.can_stay(&free, &model.algebra.forest.constant(false))?.is_zero();
        let bellman = |rewards: &[_]| {
            self.bellman(
                open,
                &allowed,
                rewards,
                fixed.clone(),
                (self.grid(1.0, top), has_free_end_component),
            )
        };
        let is_from_below = !has_free_end_component || self.direction == Direction::Maximise;
        let start = if is_from_below {
            fixed.clone()
        } else if top == 1.0 {
            fixed.over(&open.times(ONE))
        } else {
            // An upper bound to start from: if each free choice is given a cost, the fixed point is unique, and is at
            // least the value.
            let positive: Vec<_> =
                rewards.iter().zip(&free).map(|(own, free)| own.over(&free.times(Number::ONE))).collect();
            self.iterate(&bellman(&positive), fixed.clone(), u64::MAX)?.map(|value| Interval::point(value.hi))
        };
        let widen = |values: &Vector| one_sided(values, open, is_from_below, top);
        Ok(self.iterate_or_widen(&bellman(rewards), start, u64::MAX, Some(&widen))?.over(&settled))
    }

    fn timed(
        &self,
        measure: &Measure,
        sets: &[Set],
        rewards: &[Dd<Number>],
        wanted: &Set,
    ) -> Result<Vector, Halt> {
        self.poll()?;
        let Model { algebra, reachable, exit_rates, state_rewards, kind, .. } = self.model;
        let by_time = || algebra.rounded(&algebra.times(&rewards[0], exit_rates));
        let zero = algebra.forest.constant(Interval::ZERO);
        match measure {
            Measure::Next(_) => self.steps(1, sets[0].times(ONE), reachable, &zero, rewards),
            Measure::Until(until) => self.until(until, sets, wanted),
            Measure::SteadyState(_) => self.long_run(&sets[0].times(ONE)),
            Measure::Reward(_, Earning::LongRun) => self.long_run(&by_time()),
            Measure::Reward(index, Earning::Instant(time)) => {
                self.after(time, algebra.rounded(&state_rewards[*index]), reachable, &zero, wanted)
            }
            Measure::Reward(_, Earning::Cumulative(time)) if *kind == ModelKind::Ctmc => {
                let average = if time.is_zero() {
                    zero
                } else {
                    self.transient((time, true), by_time(), reachable, wanted)?
                };
                Ok(average.weighted(&algebra.forest.constant(Interval::around(time))))
            }
            Measure::Reward(_, Earning::Cumulative(time)) => {
                self.steps(steps(time), zero.clone(), reachable, &zero, rewards)
            }
            _ => unreachable!("the others have an objective, or are listed or refused"),
        }
    }

    fn until(&self, until: &Until, sets: &[Set], wanted: &Set) -> Result<Vector, Halt> {
        let (model, (via, goal)) = (self.model, self.model.via_and_goal(sets));
        let later = if until.from.is_some() { &model.reachable } else { wanted };
        let values = if let Some(to) = &until.to {
            let last = if until.is_negated { model.complement(&goal) } else { goal }.times(ONE);
            let time = to - until.from.as_ref().unwrap_or(&RBig::ZERO);
            self.after(&time, last.clone(), &via, &last.outside(&via), later)?
        } else {
            let classes =
                model.classify((&until.objective(), self.direction), &via, &goal, &model.no_rewards())?;
            self.unbounded(
                &until.objective(),
                &model.complement(&classes.zero.or(&classes.top)),
                &classes,
                &model.no_rewards(),
            )?
        };
        let Some(from) = &until.from else { return Ok(values) };
        let failed = model.complement(&sets[0]).times(if until.is_negated { ONE } else { Interval::ZERO });
        self.after(from, values, &sets[0], &failed, wanted)
    }

    /// The expectation of the `last` values after `time`. A run that leaves `via` before has its `fixed` value.
    fn after(
        &self,
        time: &RBig,
        last: Vector,
        via: &Set,
        fixed: &Vector,
        wanted: &Set,
    ) -> Result<Vector, Halt> {
        if self.model.kind != ModelKind::Ctmc {
            return self.steps(steps(time), last, via, fixed, &self.model.no_rewards());
        }
        let last = last.within(via).over(fixed);
        if time.is_zero() { Ok(last) } else { self.transient((time, false), last, via, wanted) }
    }

    fn steps(
        &self,
        steps: u64,
        last: Vector,
        via: &Set,
        fixed: &Vector,
        rewards: &[Dd<Number>],
    ) -> Result<Vector, Halt> {
        let rounding = (self.grid(4.0 * steps as f64, f64::INFINITY), rewards.iter().all(Dd::is_zero));
        let bellman = self.bellman(via, &self.model.choices_of(via), rewards, fixed.clone(), rounding);
        // If the first step starts from 0 in each state that moves, and changes no other, the values just rise.
        let rises = last.outside(via) == *fixed && last.within(via).is_zero();
        let top = if rounding.1 { hull(&last, &self.model.reachable).hi } else { f64::INFINITY };
        let widen = |values: &Vector| one_sided(values, via, true, top);
        self.iterate_or_widen(&bellman, last, steps, rises.then_some(&widen))
    }

    /// The uniformised chain. A `moving` state leaves with its rates times `tick`, and otherwise stays. The other
    /// states have `fixed` values.
    fn uniformised(&self, moving: &Set, tick: &RBig, fixed: Vector, grid: Grid) -> Bellman {
        let Model { algebra, layers, exit_rates, .. } = self.model;
        let ticks = moving.times(algebra.intern(tick.clone()));
        let leaving = algebra.times(exit_rates, &moving.times(algebra.intern(-tick)));
        let staying = algebra
            .plus(&moving.times(Number::ONE), &leaving)
            .within(&algebra.forest.identity(0..algebra.encoding.total));
        let matrix = layers
            .iter()
            .fold(staying, |sum, layer| algebra.plus(&sum, &algebra.times(&layer.matrix, &ticks)));
        let choice = Choice {
            matrix: algebra.rounded(&matrix),
            relation: None,
            offset: algebra.forest.constant(Interval::ZERO),
        };
        Bellman { choices: vec![choice], direction: self.direction, scale: None, fixed, grid }
    }

    fn fastest(&self, states: &Set) -> f64 {
        hull(&self.model.algebra.rounded(&self.model.exit_rates), states).hi
    }

    /// Graph analysis for a transient value. Returns the `moving` states whose expectation of `values` is neither
    /// surely 0 nor surely 1, and the values of all other states.
    fn undecided(&self, values: &Vector, moving: &Set) -> Result<(Set, Vector), Stop> {
        let differs = |point: Interval| {
            self.model.may_reach(moving, &values.map(|it| it != point).and(&self.model.reachable))
        };
        let (not_zero, not_one) = (differs(Interval::ZERO)?, differs(ONE)?);
        Ok((
            not_zero.and(&not_one).and(moving),
            moving.outside(&not_one).times(ONE).over(&values.outside(moving)),
        ))
    }

    /// The expectation of `values` at a positive time, or their average up to it.
    fn transient(
        &self,
        (time, average): (&RBig, bool),
        mut values: Vector,
        via: &Set,
        wanted: &Set,
    ) -> Result<Vector, Halt> {
        let (forest, top) = (&self.model.algebra.forest, hull(&values, &self.model.reachable).hi);
        let (moving, fixed) = self.undecided(&values, via)?;
        let (wanted, fastest) = (wanted.and(&moving), self.fastest(&moving));
        let Some(clock) = Uniformisation::new(fastest, time, average) else {
            return Ok(fixed.over(&moving.times(Interval { lo: 0.0, hi: top })));
        };
        let grid = self.grid(8.0 * fastest * Interval::around(time).hi, top);
        let bellman = self.uniformised(&moving, &clock.tick, fixed.clone(), grid);
        let (mut sum, mut done) = (forest.constant(Interval::ZERO), 0);
        self.poll()?;
        for weight in clock.weights() {
            if done % 16 == 0
                && 4.0 * top * clock.rest(done) <= self.accuracy.tolerance() * hull(&sum, &wanted).lo
            {
                break;
            }
            let more = grid.round(&sum.plus(&values.within(&wanted).weighted(&forest.constant(weight))));
            let next = bellman.step(&values);
            if self.is_cut_short() {
                break;
            }
            self.poll()?;
            (sum, values, done) = (more, next, done + 1);
        }
        let rest = Interval { lo: 0.0, hi: top }.weighted(Interval::point(clock.rest(done)));
        Ok(grid.round(&sum.plus(&wanted.times(rest))).over(&fixed))
    }

    /// The long-run average of `rates`: the gain of each bottom component, weighted by the chance of ending there.
    fn long_run(&self, rates: &Vector) -> Result<Vector, Halt> {
        let model = self.model;
        let mut bottoms = model.absorbing();
        let mut gains = rates.within(&bottoms);
        let mut rest = model.complement(&model.may_reach(&model.reachable, &bottoms)?);
        while !rest.is_zero() {
            self.poll()?;
            let bottom = model.bottom_component(&rest)?;
            gains = gains.over(&bottom.times(self.gain(rates, &bottom)?));
            (rest, bottoms) = (rest.outside(&model.may_reach(&rest, &bottom)?), bottoms.or(&bottom));
        }
        let (range, passed) = (hull(&gains, &bottoms), model.complement(&bottoms));
        if gains == bottoms.times(range) {
            return Ok(model.reachable.times(range));
        }
        let not_one = model.may_reach(&passed, &gains.map(|gain| gain != ONE).and(&bottoms))?;
        let (open, fixed) = (passed.and(&not_one), gains.over(&passed.outside(&not_one).times(ONE)));
        let rounding = (self.grid(1.0, range.hi), false);
        self.iterate(
            &self.bellman(&open, &model.choices_of(&open), &model.no_rewards(), fixed.clone(), rounding),
            fixed,
            u64::MAX,
        )
    }

    /// The long-run average of `rates` in a `bottom` component. A step preserves a vector's mean under the stationary
    /// distribution, and that mean is the gain. So the gain lies between the least and the greatest entry after every
    /// step.
    fn gain(&self, rates: &Vector, bottom: &Set) -> Result<Interval, Halt> {
        let (mut values, mut bounds) = (rates.within(bottom), hull(rates, bottom));
        let Ok(pace) = RBig::try_from(1.25 * self.fastest(bottom) + f64::MIN_POSITIVE) else {
            return Ok(bounds);
        };
        let grid = self.grid(1e6, bounds.hi);
        let bellman = self.uniformised(bottom, &(RBig::ONE / pace), values.outside(bottom), grid);
        let mut error = 0.0;
        while bounds.relative_width() > (self.accuracy.tolerance() / 2.0).max(8.0 * error) {
            self.poll()?;
            values = bellman.step(&values);
            let now = hull(&values, bottom);
            (bounds, error) = (
                Interval { lo: bounds.lo.max(now.lo), hi: bounds.hi.min(now.hi) },
                error + grid.resolution(),
            );
        }
        Ok(bounds)
    }
}
