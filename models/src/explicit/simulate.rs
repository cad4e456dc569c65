//! Estimates from random runs of a chain. They prove nothing, and no state is stored.

use std::sync::Mutex;

use games::{Interrupt, NumberId, Numbers};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::code::{Compiler, Integer};
use super::layout::Layout;
use super::rows::{Chunk, Expander, Rules};
use super::{Calculator, Needs, at, initial};
use crate::query::{Earning, Measure, Until};
use crate::{Diagnostic, Expr, ModelKind, Stop, System};

/// A run that has no bound on its time is cut off after so many steps.
const MOST_STEPS: u64 = 10_000;
/// The runs that share a generator. Which thread makes them does not matter.
const BATCH: u64 = 256;
/// The quantile of the normal distribution for [`Estimate::CONFIDENCE`].
const Z: f64 = 2.575_829_303_549;
/// A variance below this share of the square of the mean may be just an error of rounding.
const ROUNDING: f64 = 1e-10;

/// What random runs suggest.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The mean of the runs. One that was cut off counts what it had earned, or as if it never met its goal.
    pub mean: f64,
    /// Wilson's interval for a probability, and the normal one for a reward. It allows a run that was cut off
    /// any value that it might still have had.
    pub interval: [f64; 2],
    /// How many runs were made.
    pub runs: u64,
    /// How many of them were cut off before their value was known.
    pub cut_off: u64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: u64,
    cut_off: u64,
    sum: f64,
    squares: f64,
}

/// How a run ends.
enum End {
    Worth(f64),
    CutOff(f64),
}

struct Walker<'a> {
    measure: &'a Measure,
    formulas: &'a [Integer],
    is_continuous: bool,
    expander: Expander<'a>,
    chunk: Chunk,
    random: SmallRng,
}

/// Makes so many `runs`, or as many as there is time for.
pub fn simulate(
    system: &System,
    property: &Expr,
    (runs, seed): (u64, u64),
    interrupt: &Interrupt,
) -> Result<Estimate, Stop> {
    let measure = measure(system, property)?;
    let (layout, numbers) = (Layout::new(system.variables.clone()), Mutex::new(Numbers::default()));
    let mut compiler = Compiler::new(&layout);
    let needs = Needs { decided: None, ..Needs::of(std::slice::from_ref(property)) };
    let rules = Rules::new(system, &needs, &mut compiler, &mut Calculator::new(&numbers));
    let formulas: Vec<_> = measure.formulas().into_iter().map(|formula| compiler.integer(formula)).collect();
    let start = initial::states(&system.initial, &layout, usize::MAX, interrupt)?;
    if start.len() > 1 {
        return Err(Diagnostic::new("a simulation needs one initial state", system.initial.place).into());
    }
    let batch = |index: u64| {
        let mut walker = Walker {
            measure,
            formulas: &formulas,
            is_continuous: system.kind == ModelKind::Ctmc,
            expander: Expander::new(&rules, &layout, &numbers),
            chunk: Chunk::default(),
            random: SmallRng::seed_from_u64(seed.rotate_left(32) ^ index),
        };
        let count = BATCH.min(runs - index * BATCH);
        (0..count).try_fold(Tally::default(), |tally, _| Ok(tally.with(walker.run(&start.words, interrupt)?)))
    };
    // A batch that is interrupted is left out whole.
    let mut tally = Tally::default();
    for first in (0..runs.div_ceil(BATCH)).step_by(64).take_while(|_| !interrupt.is_raised()) {
        let indices = first..runs.div_ceil(BATCH).min(first + 64);
        for result in indices.into_par_iter().map(batch).collect::<Vec<Result<_, Stop>>>() {
            match result {
                Ok(more) => tally = tally.plus(more),
                Err(Stop::Interrupted) => {}
                Err(refusal) => return Err(refusal),
            }
        }
    }
    if tally.runs == 0 { Err(Stop::Interrupted) } else { Ok(tally.estimate(measure)) }
}

fn measure<'a>(system: &System, property: &'a Expr) -> Result<&'a Measure, Diagnostic> {
    let measure = property.as_query().and_then(|query| query.quantity()).map(|it| &it.measure);
    let reason = match measure {
        _ if !matches!(system.kind, ModelKind::Dtmc | ModelKind::Ctmc) => {
            "random runs cannot find the best adversary, so a simulation needs a DTMC or a CTMC"
        }
        Some(measure) if measure.is_long_run() => "runs that end cannot show a long-run average",
        Some(measure) if measure.needs_automaton() || matches!(measure, Measure::RewardBounded(..)) => {
            "a simulation takes one temporal operator, with no condition and no bound on a reward"
        }
        Some(measure) if measure.formulas().iter().all(|formula| formula.is_propositional) => {
            return Ok(measure);
        }
        _ => "a simulation is for one `P` or `R`, with none inside it and no filter",
    };
    Err(Diagnostic::new(reason, property.place))
}

impl Walker<'_> {
    fn run(&mut self, start: &[u64], interrupt: &Interrupt) -> Result<End, Stop> {
        let float = |time: &dashu::rational::RBig| time.to_f64().value();
        let (opens, closes) = match self.measure {
            Measure::Until(Until { from, to, .. }) => (from.as_ref().map(float), to.as_ref().map(float)),
            Measure::Reward(_, Earning::Cumulative(time) | Earning::Instant(time)) => {
                (None, Some(float(time)))
            }
            _ => (None, None),
        };
        let (mut state, mut now, mut earned) = (start.to_vec(), 0.0, 0.0);
        for step in 0.. {
            if interrupt.is_raised() {
                return Err(Stop::Interrupted);
            } else if step >= MOST_STEPS && closes.is_none() && opens.is_none_or(|opens| opens < now) {
                break;
            }
            let evaluator = &mut self.expander.mover.evaluator;
            let truths = self.formulas.iter().map(|formula| evaluator.holds(formula, &state));
            let truths: smallvec::SmallVec<[bool; 2]> = truths.collect::<Result<_, _>>()?;
            let verdict = |is_met: bool| match self.measure {
                Measure::Until(until) => End::Worth(f64::from(is_met != until.is_negated)),
                _ => End::Worth(f64::from(is_met)),
            };
            match self.measure {
                Measure::Next(_) if step == 1 => return Ok(verdict(truths[0])),
                Measure::Until(_) if truths[1] && opens.is_none_or(|opens| opens <= now) => {
                    return Ok(verdict(true));
                }
                Measure::Until(_) if !truths[0] => return Ok(verdict(false)),
                Measure::Reward(_, Earning::Reach(_)) if truths[0] => return Ok(End::Worth(earned)),
                _ => {}
            }

            self.expander.fill(&state, &mut self.chunk)?;
            let (Chunk { outcomes, exit_rates, rewards, .. }, calculator) =
                (&self.chunk, &mut self.expander.mover.calculator);
            let is_absorbing = outcomes.words.chunks(state.len()).all(|next| next == state);
            let rate = if self.is_continuous { calculator.float(exit_rates[0]) } else { 1.0 };
            let stay =
                if self.is_continuous { -(1.0 - self.random.random::<f64>()).ln() / rate } else { 1.0 };
            let leaves = if is_absorbing { f64::INFINITY } else { now + stay };
            match self.measure {
                Measure::Until(_) if truths[1] && opens.is_some_and(|opens| opens < leaves) => {
                    return Ok(verdict(true));
                }
                Measure::Until(_) if is_absorbing || closes.is_some_and(|closes| closes < leaves) => {
                    return Ok(verdict(false));
                }
                Measure::Reward(structure, earning) => {
                    let [staying, moving] =
                        rewards[*structure].each_ref().map(|it| calculator.float(at(it, 0)));
                    let left = closes.map(|closes| closes - now).filter(|_| closes < Some(leaves));
                    match (earning, left) {
                        (Earning::Instant(_), Some(_)) => return Ok(End::Worth(staying)),
                        (_, Some(left)) if is_absorbing => {
                            return Ok(End::Worth(earned + left * (staying + rate * moving)));
                        }
                        (_, Some(left)) => return Ok(End::Worth(earned + left * staying)),
                        (Earning::Total, _) if is_absorbing && staying + moving == 0.0 => {
                            return Ok(End::Worth(earned));
                        }
                        _ if is_absorbing => return Ok(End::Worth(f64::INFINITY)),
                        _ => earned += stay * staying + moving,
                    }
                }
                _ => {}
            }
            let mut rest = self.random.random::<f64>();
            let is_drawn = |&weight: &NumberId| {
                rest -= calculator.float(weight);
                rest < 0.0
            };
            let drawn = outcomes.weights.iter().position(is_drawn).unwrap_or(outcomes.len() - 1);
            let width = state.len();
            state.copy_from_slice(&outcomes.words[drawn * width..][..width]);
            now = leaves;
        }
        Ok(End::CutOff(earned))
    }
}

impl Tally {
    fn with(self, end: End) -> Self {
        let (End::Worth(value) | End::CutOff(value)) = end;
        self.plus(Self {
            runs: 1,
            cut_off: matches!(end, End::CutOff(_)).into(),
            sum: value,
            squares: value * value,
        })
    }

    fn plus(self, other: Self) -> Self {
        Self {
            runs: self.runs + other.runs,
            cut_off: self.cut_off + other.cut_off,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }

    fn estimate(self, measure: &Measure) -> Estimate {
        let (n, Self { runs, cut_off, .. }) = (self.runs as f64, self);
        let (least, most) = (self.sum / n, (self.sum + cut_off as f64) / n);
        let mean =
            if matches!(measure, Measure::Until(Until { is_negated: true, .. })) { most } else { least };
        let variance = self.squares / n - mean * mean;
        let interval = if !matches!(measure, Measure::Reward(..)) {
            let wilson = |p: f64, z: f64| {
                (p + z * z / (2.0 * n) + z * (p * (1.0 - p) / n + z * z / (4.0 * n * n)).sqrt())
                    / (1.0 + z * z / n)
            };
            [
                if least == 0.0 { 0.0 } else { wilson(least, -Z) },
                if most == 1.0 { 1.0 } else { wilson(most, Z) },
            ]
        } else if variance > ROUNDING * mean * mean {
            let margin = Z * (variance / (n - 1.0)).sqrt();
            [(mean - margin).max(0.0), if cut_off > 0 { f64::INFINITY } else { mean + margin }]
        } else {
            // Runs that all earn the same tell nothing of what a rare one earns.
            [if mean.is_finite() { 0.0 } else { mean }, f64::INFINITY]
        };
        Estimate { mean, interval, runs, cut_off }
    }
}

impl Estimate {
    /// How often the interval is meant to hold the value.
    pub const CONFIDENCE: f64 = 0.99;
}
