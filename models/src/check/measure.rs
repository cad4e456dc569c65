//! `P`, `S` and `R`, once their formulas are sets of states.

use std::sync::Mutex;

use dashu::rational::RBig;
use games::mdp::{Accuracy, Horizon, Interrupted, Mdp, Rewards, Solver, Values, Wanted};
use games::{Interrupt, Kind, NumberId, Objective};

use crate::ModelKind;
use crate::explicit::{Calculator, Earnings, Space, at};
use crate::query::{Earning, Measure, Quantity, Until};

struct Analysis<'a> {
    solver: Solver<'a>,
    /// The exit rate of each state, if the model is a CTMC.
    exit_rates: Option<&'a [NumberId]>,
}

/// The `sets` are those of the [formulas](Measure::formulas).
pub(crate) fn values(
    space: &mut Space,
    quantity: &Quantity,
    sets: &[Vec<bool>],
    accuracy: Accuracy,
    interrupt: &Interrupt,
    wanted: Wanted,
) -> Result<Values, Interrupted> {
    let Space { kind, mdp, exit_rates, earnings, .. } = space;
    let solver = Solver { mdp, direction: quantity.direction, accuracy, interrupt };
    let mut analysis = Analysis { solver, exit_rates: (*kind == ModelKind::Ctmc).then_some(exit_rates) };
    if let Some((objective, rewards)) = analysis.objective(&quantity.measure, earnings) {
        return analysis.solver.unbounded(objective, |state| end(sets, state), &rewards, wanted);
    }
    match &quantity.measure {
        Measure::Next(_) => {
            let last = analysis.values(|state| indicator(sets[0][state]));
            analysis.solver.bounded(1, last, |_| None, &Rewards::default(), wanted)
        }
        Measure::Until(until) => analysis.until(until, sets, wanted),
        Measure::SteadyState(_) => {
            let rates: Vec<_> = sets[0].iter().copied().map(indicator).collect();
            analysis.solver.long_run(&rates, analysis.exit_rates, wanted)
        }
        Measure::Reward(index, earning) => analysis.reward(&earnings[*index], earning, wanted),
    }
}

/// For each state at which runs do not end, the index of a choice that attains the [`values`]. None if the best choice
/// depends on the number of steps.
pub(super) fn strategy(
    Space { mdp, earnings, .. }: &mut Space,
    quantity: &Quantity,
    sets: &[Vec<bool>],
    accuracy: Accuracy,
    interrupt: &Interrupt,
) -> Result<Option<Vec<Option<usize>>>, Interrupted> {
    let solver = Solver { mdp, direction: quantity.direction, accuracy, interrupt };
    let mut analysis = Analysis { solver, exit_rates: None };
    let Some((objective, rewards)) = analysis.objective(&quantity.measure, earnings) else { return Ok(None) };
    analysis.solver.strategy(objective, |state| end(sets, state), &rewards).map(Some)
}

/// What is earned, on average, in each visit.
pub(crate) fn rewards_by_step(space: &mut Space, measure: &Measure) -> Rewards {
    let Space { kind, mdp, exit_rates, earnings, .. } = space;
    let Measure::Reward(index, _) = measure else { return Rewards::default() };
    by_step(mdp, (*kind == ModelKind::Ctmc).then_some(exit_rates), &earnings[*index])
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
    /// What a measure that has no bound on time asks of a game.
    fn objective(&mut self, measure: &Measure, earnings: &[Earnings]) -> Option<(Objective, Rewards)> {
        let objective = measure.objective()?;
        let rewards = if let Measure::Reward(index, _) = measure {
            by_step(self.solver.mdp, self.exit_rates, &earnings[*index])
        } else {
            Rewards::default()
        };
        Some((objective, rewards))
    }

    /// A negated path is solved directly, since computing `1 - p` would lose the relative precision of a small value.
    fn until(&mut self, until: &Until, sets: &[Vec<bool>], wanted: Wanted) -> Result<Values, Interrupted> {
        let (stay, goal) = (&sets[0], &sets[1]);
        let worth = |is_met: bool| indicator(is_met != until.is_negated);
        let is_met = |state: usize| (goal[state] || !stay[state]).then_some(goal[state]);
        let later = if until.from.is_some() { Wanted::All } else { wanted };
        let values = if let Some(to) = &until.to {
            let (time, last) =
                (to - until.from.as_ref().unwrap_or(&RBig::ZERO), self.values(|it| worth(goal[it])));
            self.after(&time, last, |state| is_met(state).map(worth), later)?
        } else {
            self.solver.unbounded(until.objective(), |state| end(sets, state), &Rewards::default(), later)?
        };
        let Some(from) = &until.from else { return Ok(values) };
        self.after(from, values, |state| (!stay[state]).then_some(worth(false)), wanted)
    }

    /// The expectation of the `last` values after `time`. A run stops early at a state for which `end` gives a value,
    /// and takes that value instead.
    fn after(
        &self,
        time: &RBig,
        last: Values,
        end: impl Fn(usize) -> Option<NumberId> + Sync,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        let Some(exit_rates) = self.exit_rates else {
            return self.solver.bounded(steps(time), last, end, &Rewards::default(), wanted);
        };
        let mut last = last.into_floats();
        for (state, value) in last.iter_mut().enumerate() {
            *value = end(state).map_or(*value, |id| self.solver.mdp.numbers().interval(id));
        }
        let horizon = Horizon { exit_rates, time, cumulative: false };
        self.solver.transient(horizon, last, |state| end(state).is_none(), wanted).map(Values::Floats)
    }

    fn reward(
        &mut self,
        earnings: &Earnings,
        earning: &Earning,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        match (earning, self.exit_rates) {
            (Earning::Reach(_) | Earning::Total, _) => unreachable!("these have an objective"),
            (Earning::Cumulative(time), None) => {
                let rewards = by_step(self.solver.mdp, self.exit_rates, earnings);
                self.solver.bounded(steps(time), self.values(|_| NumberId::ZERO), |_| None, &rewards, wanted)
            }
            (Earning::Cumulative(time), Some(exit_rates)) => {
                let rates = by_time(self.solver.mdp, self.exit_rates, earnings);
                let (rates, horizon) =
                    (self.values(|it| rates[it]), Horizon { exit_rates, time, cumulative: true });
                self.solver.transient(horizon, rates.into_floats(), |_| true, wanted).map(Values::Floats)
            }
            (Earning::Instant(time), _) => {
                self.after(time, self.values(|it| at(&earnings.states, it)), |_| None, wanted)
            }
            (Earning::LongRun, exit_rates) => {
                let rates = by_time(self.solver.mdp, self.exit_rates, earnings);
                self.solver.long_run(&rates, exit_rates, wanted)
            }
        }
    }

    fn values(&self, value: impl Fn(usize) -> NumberId) -> Values {
        Values::of((0..self.solver.mdp.states()).map(value), self.solver.mdp.numbers(), self.solver.accuracy)
    }
}

/// What is earned, on average, in each visit.
fn by_step(mdp: &mut Mdp, exit_rates: Option<&[NumberId]>, Earnings { states, moves }: &Earnings) -> Rewards {
    let visit = |calculator: &mut Calculator, state, exit_rate| {
        let staying = calculator.over(at(states, state), exit_rate);
        calculator.plus(staying, at(&moves.states, state))
    };
    Rewards { states: calculate(mdp, exit_rates, visit), draws: moves.draws.clone() }
}

/// What is earned, on average, in each unit of time. The model is a chain.
fn by_time(
    mdp: &mut Mdp,
    exit_rates: Option<&[NumberId]>,
    Earnings { states, moves }: &Earnings,
) -> Vec<NumberId> {
    calculate(mdp, exit_rates, |calculator, state, exit_rate| {
        let moving = calculator.times(at(&moves.states, state), exit_rate);
        calculator.plus(at(states, state), moving)
    })
}

/// A `number` for each state, given its exit rate, which is 1 in discrete time.
fn calculate(
    mdp: &mut Mdp,
    exit_rates: Option<&[NumberId]>,
    number: impl Fn(&mut Calculator, usize, NumberId) -> NumberId,
) -> Vec<NumberId> {
    let numbers = Mutex::new(std::mem::take(mdp.numbers_mut()));
    let mut calculator = Calculator::new(&numbers);
    let exit_rate = |state: usize| exit_rates.map_or(NumberId::ONE, |rates| rates[state]);
    let all = (0..mdp.states()).map(|it| number(&mut calculator, it, exit_rate(it))).collect();
    *mdp.numbers_mut() = calculator.finish();
    all
}
