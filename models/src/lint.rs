//! Faults that show in the text of a system, with no state explored.
//!
//! An engine refuses a fault in a state that it explores, but need not explore past the states that decide the
//! properties. These checks cover every command and reward. They use interval arithmetic on the ranges of the
//! variables, narrowed by the guard, and report only what is wrong wherever the guard holds.

use dashu::rational::RBig;

use crate::explicit::{is_rounded_one, negative, out_of_range, wrong_sum};
use crate::expr::{End, Op, Range};
use crate::system::{Assignment, Command, RewardItem};
use crate::{Diagnostic, Expr, System};

struct Linter<'a> {
    system: &'a System,
    /// The least and the greatest value of each variable, under the guard in hand.
    bounds: Vec<[i32; 2]>,
}

/// A warning for each command and each reward that is at fault in every state that enables it.
pub(crate) fn warnings(system: &System) -> Vec<Diagnostic> {
    let mut bounds: Vec<_> = system.variables.iter().map(|it| [it.low, it.high]).collect();
    system.clocks.iter().for_each(|&clock| bounds[clock] = [0, i32::MAX]);
    let (mut linter, mut faults) = (Linter { system, bounds }, Vec::new());
    for command in &system.commands {
        faults.extend(linter.under(&command.guard, |linter| linter.command(command)).err());
    }
    for structure in &system.rewards {
        for RewardItem { guard, value } in
            structure.states.iter().chain(structure.moves.iter().map(|it| &it.1))
        {
            faults.extend(linter.under(guard, |linter| linter.amount(value, "reward").map(drop)).err());
        }
    }
    let note = "that is so wherever its guard holds, but the results do not depend on such a state";
    faults.into_iter().map(|fault| fault.note(note)).collect()
}

impl Linter<'_> {
    /// Runs `check` with the bounds narrowed by `guard`, unless they show that it never holds.
    fn under(
        &mut self,
        guard: &Expr,
        check: impl FnOnce(&Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (mut outer, mut others) = (Vec::new(), Vec::new());
        for conjunct in guard.conjuncts() {
            let Some((variable, [least, most])) = conjunct.as_interval() else {
                others.push(conjunct);
                continue;
            };
            let [low, high] = self.bounds[variable];
            outer.push((variable, [low, high]));
            self.bounds[variable] = [low.max(least), high.min(most)];
        }
        let is_empty = outer.iter().any(|&(it, _)| self.bounds[it][0] > self.bounds[it][1]);
        let never_holds = is_empty || others.iter().any(|it| it.range(&self.bounds).truth() == Some(false));
        let result = if never_holds { Ok(()) } else { check(self) };
        outer.into_iter().rev().for_each(|(variable, bounds)| self.bounds[variable] = bounds);
        result
    }

    fn command(&self, command: &Command) -> Result<(), Diagnostic> {
        let mut sum = Range::of_count(0);
        for branch in &command.branches {
            let weight =
                self.amount(&branch.weight, if command.has_rates { "rate" } else { "probability" })?;
            // A branch of weight 0 is not taken, and models use that to guard an update.
            if weight.lo > End::At(RBig::ZERO) {
                branch.assignments.iter().try_for_each(|it| self.assignment(it))?;
            }
            sum = Range::apply(Op::Add, &[sum, weight]);
        }
        match (End::At(RBig::ONE).clamp(sum.lo.clone(), sum.hi.clone()), sum.as_point()) {
            (End::At(nearest), _) if command.has_rates || is_rounded_one(&nearest) => Ok(()),
            (End::At(nearest), Some(_)) => Err(wrong_sum(nearest, command.place)),
            _ => Err(Diagnostic::new("these probabilities never sum to 1", command.place)),
        }
    }

    fn assignment(&self, Assignment { variable, value, place }: &Assignment) -> Result<(), Diagnostic> {
        let (own, range) = (&self.system.variables[*variable], self.range(value)?);
        let nearest = End::At(own.low.into()).clamp(range.lo, range.hi);
        match nearest {
            End::At(nearest)
                if let Ok(nearest) = i32::try_from(nearest.numerator())
                    && !(own.low..=own.high).contains(&nearest)
                    && !self.system.clocks.contains(variable) =>
            {
                Err(out_of_range(own, nearest, *place))
            }
            _ => Ok(()),
        }
    }

    /// The range of a probability, a rate or a reward, as `noun` says.
    fn amount(&self, expr: &Expr, noun: &str) -> Result<Range, Diagnostic> {
        match self.range(expr)? {
            Range { hi: End::At(most), .. } if most < RBig::ZERO => Err(negative(noun, most, expr.place)),
            range => Ok(range),
        }
    }

    /// Where the bounds fix each of its variables, `expr` is evaluated, which also finds a fault such as `1/0`.
    fn range(&self, expr: &Expr) -> Result<Range, Diagnostic> {
        let variables = expr.variables();
        if variables.iter().any(|&it| self.bounds[it][0] < self.bounds[it][1]) {
            return Ok(expr.range(&self.bounds));
        }
        let read = variables.last().map_or(0, |last| last + 1);
        let values: Vec<_> = self.bounds[..read].iter().map(|[low, _]| *low).collect();
        Ok(Range::from(&expr.evaluate(&values)?))
    }
}
