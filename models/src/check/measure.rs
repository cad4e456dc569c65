//! `P`, `S`, `R`, `A` and `E`, once their formulas are sets of states.

use std::borrow::Cow;

use dashu::rational::RBig;
use games::mdp::{
    Accuracy, Decision, Delay, Horizon, Limit, Memory, Path, RewardBound, Rewards, Solver, Strategy,
    Unsolved, Values, Wanted,
};
use games::{Interrupt, Kind, NumberId, Objective};
use ltl::Formula;

use super::rewards::{by_edge, by_step, by_time};
use crate::explicit::{Earnings, Space, at};
use crate::query::{Bound, Earning, Measure, Quantity, Until};
use crate::{Diagnostic, ModelKind, Stop};

struct Analysis<'a> {
    solver: Solver<'a>,
    kind: ModelKind,
    exit_rates: Option<&'a [NumberId]>,
    earnings: &'a [Earnings],
    /// Those of the [formulas](Measure::formulas).
    sets: &'a [Vec<bool>],
}

/// The `sets` are those of the [formulas](Measure::formulas).
pub(crate) fn values(
    space: &mut Space,
    quantity: &Quantity,
    sets: &[Vec<bool>],
    accuracy: Accuracy,
    interrupt: &Interrupt,
    wanted: Wanted,
) -> Result<Values, Stop> {
    solve(space, quantity, sets, (accuracy, interrupt), wanted, None)
}

/// The decisions of a strategy that attains the [`values`] of the initial states.
pub(super) fn strategy(
    space: &mut Space,
    quantity: &Quantity,
    sets: &[Vec<bool>],
    accuracy: Accuracy,
    interrupt: &Interrupt,
) -> Result<Vec<Decision>, Stop> {
    let refusal = match &quantity.measure {
        Measure::Quantified(_) => Some("`A` and `E` are about paths, and have no strategy"),
        Measure::Reward(_, Earning::Cumulative(_) | Earning::Instant(_)) => {
            Some("a strategy for `C<=t` or `I=t` is not supported")
        }
        measure @ Measure::Until(_) if space.kind == ModelKind::Ma && measure.objective().is_none() => {
            Some("with a bound on time, the best strategy needs a clock")
        }
        Measure::Conditional(..) if space.initial > 1 => {
            Some("a strategy for a conditional probability needs one initial state")
        }
        _ => None,
    };
    if let Some(message) = refusal {
        return Err(Diagnostic::new(message, quantity.place).into());
    }
    let (initial, mut decisions) = (Vec::from_iter(0..space.initial as u32), Vec::new());
    solve(space, quantity, sets, (accuracy, interrupt), Wanted::Some(&initial), Some(&mut decisions))?;
    Ok(decisions)
}

fn solve(
    space: &mut Space,
    Quantity { measure, direction, place }: &Quantity,
    sets: &[Vec<bool>],
    (accuracy, interrupt): (Accuracy, &Interrupt),
    wanted: Wanted,
    strategy: Strategy,
) -> Result<Values, Stop> {
    let refusal = |message: &str| Diagnostic::new(message, *place);
    if let Measure::RewardBounded(_, bounds) = measure {
        for Earnings { states, is_averaged, .. } in
            bounds.iter().filter_map(|it| Some(&space.earnings[it.reward?]))
        {
            if space.kind.has_rates() && states.iter().any(|&it| it != NumberId::ZERO) {
                return Err(
                    refusal("a bound on a reward that grows with continuous time is not supported").into()
                );
            } else if *is_averaged {
                let message = "a bound on this reward is not supported, since the file gives it transition by transition";
                return Err(refusal(message).into());
            }
        }
    }
    let Space { kind, mdp, exit_rates, earnings, .. } = space;
    let solver = Solver { mdp, direction: *direction, accuracy, interrupt };
    let mut analysis =
        Analysis { solver, kind: *kind, exit_rates: kind.has_rates().then_some(exit_rates), earnings, sets };
    analysis.measure(measure, wanted, strategy).map_err(|unsolved| {
        let in_state = |fault: Diagnostic, state| match space.words.is_empty() {
            true => fault.into(),
            false => space.layout.in_state(fault, space.state(state)).into(),
        };
        match unsolved {
            Unsolved::Interrupted => Stop::Interrupted,
            Unsolved::LargeAutomaton => refusal("the automaton for this path is too large").into(),
            Unsolved::LargeProduct => refusal("the product of the model with this path is too large").into(),
            Unsolved::ImpossibleCondition(state) => {
                in_state(refusal("the condition has the probability 0"), state)
            }
            Unsolved::Zeno(state) => in_state(
                refusal("this needs time to pass, but commands without rates can follow each other for ever")
                    .hint("give the loop a rate, as in `<> done -> 1 : true;`"),
                state,
            ),
        }
    })
}

/// Whether a run ends at `state`, given the sets of a measure that has no bound on time.
pub(crate) fn end(sets: &[Vec<bool>], state: usize) -> Option<Kind> {
    match sets {
        [.., goal] if goal[state] => Some(Kind::Goal),
        [stay, _] if !stay[state] => Some(Kind::Miss),
        _ => None,
    }
}

fn indicator(holds: bool) -> NumberId {
    if holds { NumberId::ONE } else { NumberId::ZERO }
}

pub(crate) fn steps(time: &RBig) -> u64 {
    u64::try_from(time.numerator()).expect("a bound on steps has 63 bits")
}

impl Analysis<'_> {
    fn measure(&mut self, measure: &Measure, wanted: Wanted, strategy: Strategy) -> Result<Values, Unsolved> {
        let (sets, exit_rates) = (self.sets, self.exit_rates);
        let path = |formula| Path { formula, atoms: sets };
        match measure {
            _ if let Some(objective) = measure.objective() => {
                self.unbounded(measure, objective, wanted, strategy)
            }
            Measure::Next(_) if strategy.is_some() => self.solver.temporal(
                Path { formula: &Formula::Next(Formula::Atom(0).into()), atoms: sets },
                wanted,
                strategy,
            ),
            Measure::Next(_) => {
                let last = self.values(|state| indicator(sets[0][state]));
                Ok(self.solver.bounded(1, last, |_| None, &Rewards::default(), wanted)?)
            }
            Measure::Until(until) if strategy.is_some() => {
                let [from, to] =
                    [&until.from, &until.to].map(|it| it.clone().map(|at| Limit { at, is_strict: false }));
                self.reward_bounded(until, &[Bound { reward: None, from, to }], wanted, strategy)
            }
            Measure::Until(until) => self.until(until, wanted),
            Measure::RewardBounded(until, bounds) => self.reward_bounded(until, bounds, wanted, strategy),
            Measure::Temporal(own) => self.solver.temporal(path(&own.formula), wanted, strategy),
            Measure::Conditional(own, condition) => {
                self.solver.conditional(path(&own.formula), condition, wanted, strategy)
            }
            Measure::Quantified(own) => self.solver.quantified(path(&own.formula), wanted),
            Measure::SteadyState(_) => {
                let states = sets[0].iter().copied().map(indicator).collect();
                self.long_run(&Earnings { states, ..Earnings::default() }, wanted, strategy)
            }
            Measure::Reward(index, Earning::LongRun) => {
                self.long_run(&self.earnings[*index], wanted, strategy)
            }
            Measure::Reward(index, Earning::CoSafe(own)) => {
                let rewards = by_step(self.solver.mdp, exit_rates, &self.earnings[*index]);
                self.solver.reward_until(path(&own.formula), &rewards, wanted, strategy)
            }
            Measure::Reward(index, Earning::Cumulative(time)) => {
                self.cumulative(&self.earnings[*index], time, wanted)
            }
            Measure::Reward(index, Earning::Instant(time)) => {
                let last = self.values(|state| at(&self.earnings[*index].states, state));
                self.after((time, Objective::RewardToGoal, false), last, |_| None, wanted)
            }
            Measure::Reward(_, Earning::Reach(_) | Earning::Total) => unreachable!("these have an objective"),
        }
    }

    fn unbounded(
        &mut self,
        measure: &Measure,
        objective: Objective,
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let (end, rewards) = (
            |state| end(self.sets, state),
            match measure {
                Measure::Reward(index, _) => {
                    by_step(self.solver.mdp, self.exit_rates, &self.earnings[*index])
                }
                _ => Rewards::default(),
            },
        );
        let Some(decisions) = strategy else {
            return Ok(self.solver.unbounded(objective, end, &rewards, wanted)?);
        };
        let (values, choices) = self.solver.unbounded_with_strategy(objective, end, &rewards, Wanted::All)?;
        let decision = |(state, choice): (usize, Option<usize>)| {
            Some(Decision { state, memory: Memory::None, choice: choice? })
        };
        decisions.extend(choices.into_iter().enumerate().filter_map(decision));
        Ok(values)
    }

    /// A negated path is solved directly, since computing `1 - p` would lose the relative precision of a small value.
    fn until(&mut self, until: &Until, wanted: Wanted) -> Result<Values, Unsolved> {
        let (sets @ [stay, goal], objective) = (self.sets, until.objective()) else {
            unreachable!("it has two formulas")
        };
        let worth = |is_met: bool| indicator(is_met != until.is_negated);
        let is_met = |state: usize| (goal[state] || !stay[state]).then_some(goal[state]);
        let later = if until.from.is_some() { Wanted::All } else { wanted };
        let values = if let Some(to) = &until.to {
            let (time, last) =
                (to - until.from.as_ref().unwrap_or(&RBig::ZERO), self.values(|it| worth(goal[it])));
            self.after(
                (&time, Objective::Reach, !until.is_negated),
                last,
                |state| is_met(state).map(worth),
                later,
            )?
        } else {
            self.solver.unbounded(objective, |state| end(sets, state), &Rewards::default(), later)?
        };
        let Some(from) = &until.from else { return Ok(values) };
        self.after(
            (from, Objective::Reach, false),
            values,
            |state| (!stay[state]).then_some(worth(false)),
            wanted,
        )
    }

    /// The expectation of the `last` values after `time`. A run stops early at a state for which `end` gives a value,
    /// and takes that value instead. Only a Markov automaton needs the rest of its [`Delay`].
    fn after(
        &mut self,
        (time, objective, allows_zeno): (&RBig, Objective, bool),
        last: Values,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        wanted: Wanted,
    ) -> Result<Values, Unsolved> {
        let Some(exit_rates) = self.exit_rates else {
            return Ok(self.solver.bounded(steps(time), last, end, &Rewards::default(), wanted)?);
        };
        let (mut last, moves) = (last.into_floats(), |state| end(state).is_none());
        for (state, value) in last.iter_mut().enumerate() {
            *value = end(state).map_or(*value, |id| self.solver.mdp.numbers().interval(id));
        }
        Ok(Values::Floats(match self.kind {
            ModelKind::Ma => self.solver.deadline(
                Delay { exit_rates, time, objective, allows_zeno },
                last,
                moves,
                wanted,
            )?,
            _ => {
                self.solver.transient(Horizon { exit_rates, time, cumulative: false }, last, moves, wanted)?
            }
        }))
    }

    fn reward_bounded(
        &mut self,
        until: &Until,
        bounds: &[Bound],
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let mut with_costs = |Bound { reward, from, to }: &Bound| {
            let steps =
                || Earnings { states: vec![NumberId::ONE; self.solver.mdp.states()], ..Earnings::default() };
            let earnings =
                reward.map_or_else(|| Cow::Owned(steps()), |index| Cow::Borrowed(&self.earnings[index]));
            RewardBound { costs: by_edge(self.solver.mdp, &earnings), from: from.clone(), to: to.clone() }
        };
        let bounds: Vec<_> = bounds.iter().map(&mut with_costs).collect();
        self.solver.reward_bounded(
            until.objective(),
            [&self.sets[0], &self.sets[1]],
            &bounds,
            wanted,
            strategy,
        )
    }

    fn cumulative(&mut self, earnings: &Earnings, time: &RBig, wanted: Wanted) -> Result<Values, Unsolved> {
        let Some(exit_rates) = self.exit_rates else {
            let rewards = by_step(self.solver.mdp, None, earnings);
            return Ok(self.solver.bounded(
                steps(time),
                self.values(|_| NumberId::ZERO),
                |_| None,
                &rewards,
                wanted,
            )?);
        };
        let rates = by_time(self.solver.mdp, self.exit_rates, earnings);
        let (rates, horizon) = (self.values(|it| rates[it]), Horizon { exit_rates, time, cumulative: true });
        Ok(Values::Floats(self.solver.transient(horizon, rates.into_floats(), |_| true, wanted)?))
    }

    fn long_run(
        &mut self,
        earnings: &Earnings,
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        if self.kind.has_adversary() {
            let rewards = by_step(self.solver.mdp, self.exit_rates, earnings);
            return self.solver.mean_payoff(&rewards, self.exit_rates, wanted, strategy);
        }
        let rates = by_time(self.solver.mdp, self.exit_rates, earnings);
        Ok(self.solver.long_run(&rates, self.exit_rates, wanted)?)
    }

    fn values(&self, value: impl Fn(usize) -> NumberId) -> Values {
        Values::of((0..self.solver.mdp.states()).map(value), self.solver.mdp.numbers(), self.solver.accuracy)
    }
}
