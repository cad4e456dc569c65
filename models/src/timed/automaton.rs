//! The guards and the invariant of a timed automaton, with their comparisons of clocks set apart.

use std::collections::BTreeMap;

use dashu::base::Gcd;

use super::zone::{LARGEST_CONSTANT, MOST_CLOCKS, Zone, bound};
use crate::expr::{Node, Op, Type};
use crate::query::{Measure, Until};
use crate::{Diagnostic, Expr, Place, System};

/// The most combinations of variables under which a bound is evaluated, to find the greatest of its values.
const MOST_CASES: u64 = 1 << 20;
/// The most zones that one guard comes to.
const MOST_ZONES: usize = 1 << 12;

/// A formula in negation normal form.
pub(super) enum Condition {
    /// A formula that reads no clock, with the value that it must have.
    Clockless(Expr, bool),
    Compare(Comparison),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

pub(super) struct Comparison {
    /// Counted from 1.
    pub(super) clock: usize,
    /// The clock that is subtracted from it, or 0.
    pub(super) other: usize,
    /// `<`, `<=`, `>=` or `>`.
    pub(super) op: Op,
    pub(super) bound: Expr,
    pub(super) place: Place,
}

pub(super) struct Automaton<'a> {
    pub(super) system: &'a System,
    pub(super) invariant: Condition,
    /// One for each command.
    pub(super) guards: Vec<Condition>,
    /// Where the goal of the property is reached, and where it is missed, if that depends on the clocks.
    pub(super) ends: Option<[Condition; 2]>,
    /// The pairs of clocks that are compared with each other, each with the greatest size of a constant in that.
    pub(super) diagonals: BTreeMap<[usize; 2], i32>,
    /// For each clock, the greatest constant that it is compared with. Index 0 is the reference clock.
    pub(super) ceilings: Vec<i32>,
    /// Divides every constant that a clock is compared with or set to. It is 0 if all those constants are 0.
    pub(super) unit: u32,
}

impl<'a> Automaton<'a> {
    pub(super) fn new(system: &'a System, measure: Option<&Measure>) -> Result<Self, Diagnostic> {
        if system.clocks.len() > MOST_CLOCKS {
            return Err(Diagnostic::new(format!("a model has at most {MOST_CLOCKS} clocks"), None));
        }
        let ceilings = vec![0; system.clocks.len() + 1];
        let (invariant, (guards, ends, diagonals)) = (Condition::All(Vec::new()), Default::default());
        let mut automaton = Self { system, invariant, guards, ends, diagonals, ceilings, unit: 0 };
        automaton.invariant = automaton.condition(&system.invariant, true)?;
        for command in &system.commands {
            let guard = automaton.condition(&command.guard, true)?;
            automaton.guards.push(guard);
            for branch in &command.branches {
                automaton.refuse_clocks(&branch.weight)?;
                branch.rewards.iter().try_for_each(|(_, amount)| automaton.refuse_clocks(amount))?;
                for assignment in &branch.assignments {
                    automaton.refuse_clocks(&assignment.value)?;
                    if automaton.clock(assignment.variable).is_some() {
                        automaton.note_constants(&assignment.value)?;
                    }
                }
            }
        }
        let items =
            system.rewards.iter().flat_map(|it| it.states.iter().chain(it.moves.iter().map(|it| &it.1)));
        items
            .flat_map(|item| [&item.guard, &item.value])
            .try_for_each(|expr| automaton.refuse_clocks(expr))?;
        let formulas = measure.map_or(Vec::new(), Measure::formulas);
        if let Some(formula) = formulas.iter().find(|it| !it.is_propositional) {
            let message = "in a timed automaton, this must be a formula over the variables";
            return Err(Diagnostic::new(message, formula.place));
        } else if let [stay @ .., goal] = &formulas[..]
            && formulas.iter().any(|it| automaton.reads_clock(it))
        {
            let mut missed = vec![automaton.condition(goal, false)?];
            missed.push(
                stay.first().map_or(Ok(Condition::Any(Vec::new())), |it| automaton.condition(it, false))?,
            );
            automaton.ends = Some([automaton.condition(goal, true)?, Condition::All(missed)]);
        }
        Ok(automaton)
    }

    /// The number of a variable among the clocks, counted from 1.
    pub(super) fn clock(&self, variable: usize) -> Option<usize> {
        self.system.clocks.binary_search(&variable).ok().map(|place| place + 1)
    }

    pub(super) fn reads_clock(&self, expr: &Expr) -> bool {
        expr.variables().into_iter().any(|variable| self.clock(variable).is_some())
    }

    fn refuse_clocks(&self, expr: &Expr) -> Result<(), Diagnostic> {
        if !self.reads_clock(expr) {
            return Ok(());
        }
        Err(Diagnostic::new("this reads a clock, where none may be read", expr.place).hint(
            "a clock, or the difference of two, may be compared with an int, as in `x<=2*n` or `x-y>1`",
        ))
    }

    /// The deadline of a measure that can be asked of an automaton, with whether it is strict.
    pub(super) fn deadline(
        &self,
        measure: &Measure,
        place: Place,
    ) -> Result<Option<(i32, bool)>, Diagnostic> {
        match measure {
            Measure::Until(Until { from: None, to: Some(to), ends_strictly, .. }) => {
                let deadline =
                    i32::try_from(to.numerator()).ok().filter(|&it| to.is_int() && it <= LARGEST_CONSTANT);
                let refusal = || {
                    Diagnostic::new(format!("a deadline is a whole number up to {LARGEST_CONSTANT}"), place)
                };
                Ok(Some((deadline.ok_or_else(refusal)?, *ends_strictly)))
            }
            Measure::Until(Until { from: None, .. })
            | Measure::Reward(_, crate::query::Earning::Reach(_)) => Ok(None),
            _ => Err(Diagnostic::new(
                "a timed automaton takes `F`, `G` and `U`, with or without a deadline, and rewards to a goal",
                place,
            )),
        }
    }

    /// That `formula` has the truth value `holds`.
    fn condition(&mut self, formula: &Expr, holds: bool) -> Result<Condition, Diagnostic> {
        let Node::Apply(op, operands) = &formula.node else {
            return Ok(Condition::Clockless(formula.clone(), holds));
        };
        let join = |is_all: bool, parts| if is_all { Condition::All(parts) } else { Condition::Any(parts) };
        match (*op, &operands[..]) {
            _ if !self.reads_clock(formula) => Ok(Condition::Clockless(formula.clone(), holds)),
            (Op::Not, [inner]) => self.condition(inner, !holds),
            (Op::And | Op::Or, _) => {
                let parts = operands.iter().map(|it| self.condition(it, holds)).collect::<Result<_, _>>()?;
                Ok(join((*op == Op::And) == holds, parts))
            }
            (Op::Implies, [a, b]) => {
                Ok(join(!holds, vec![self.condition(a, !holds)?, self.condition(b, holds)?]))
            }
            (Op::Choose, [test, a, b]) if !self.reads_clock(test) => {
                let mut case = |when, then| {
                    Ok(Condition::Any(vec![
                        Condition::Clockless(test.clone(), when),
                        self.condition(then, holds)?,
                    ]))
                };
                Ok(Condition::All(vec![case(false, a)?, case(true, b)?]))
            }
            (op, [a, b]) if op.is_comparison() && a.ty != Type::Bool => {
                let ([clock, other], bound, is_mirrored) = self.difference(a, b, formula)?;
                Type::Int.admit(bound.ty, bound.place)?;
                let mut greatest = self.note_constants(&bound)?;
                if other > 0 {
                    greatest = greatest.max(self.note_constants(&Expr::apply(
                        Op::Negate,
                        vec![bound.clone()],
                        bound.place,
                    )?)?);
                    let known = self.diagonals.entry([clock.min(other), clock.max(other)]).or_default();
                    (*known, self.ceilings[other]) =
                        (greatest.max(*known), greatest.max(self.ceilings[other]));
                }
                self.ceilings[clock] = self.ceilings[clock].max(greatest);
                let accepts = |order: std::cmp::Ordering| {
                    op.accepts(if is_mirrored { order.reverse() } else { order }) == holds
                };
                let (is_all, ops): (_, &[_]) = match [-1, 0, 1].map(|difference| accepts(difference.cmp(&0)))
                {
                    [true, false, false] => (true, &[Op::Less]),
                    [true, true, false] => (true, &[Op::AtMost]),
                    [false, true, true] => (true, &[Op::AtLeast]),
                    [false, false, true] => (true, &[Op::Greater]),
                    [false, true, false] => (true, &[Op::AtMost, Op::AtLeast]),
                    _ => (false, &[Op::Less, Op::Greater]),
                };
                let compare = |&op| {
                    Condition::Compare(Comparison {
                        clock,
                        other,
                        op,
                        bound: bound.clone(),
                        place: formula.place,
                    })
                };
                Ok(join(is_all, ops.iter().map(compare).collect()))
            }
            _ => self.refuse_clocks(formula).map(|()| Condition::Clockless(formula.clone(), holds)),
        }
    }

    /// Turns the `comparison` of `a` with `b` into one of a clock less another, or less 0, with a bound. Also says
    /// whether the sides have changed places.
    fn difference(
        &self,
        a: &Expr,
        b: &Expr,
        comparison: &Expr,
    ) -> Result<([usize; 2], Expr, bool), Diagnostic> {
        // The terms of `a - b`: those that are added, and those that are subtracted.
        let (mut clocks, mut others) = <([Vec<usize>; 2], [Vec<Expr>; 2])>::default();
        let mut pending = vec![(a, 0), (b, 1)];
        while let Some((term, side)) = pending.pop() {
            match &term.node {
                _ if !self.reads_clock(term) => others[side].push(term.clone()),
                Node::Variable(index) => clocks[side].extend(self.clock(*index)),
                Node::Apply(Op::Add, terms) => pending.extend(terms.iter().map(|it| (it, side))),
                Node::Apply(Op::Subtract, terms) => {
                    pending.extend([(&terms[0], side), (&terms[1], 1 - side)])
                }
                _ => self.refuse_clocks(term)?,
            }
        }
        let (pair, side) = match clocks.each_ref().map(Vec::as_slice) {
            [&[x], []] => ([x, 0], 0),
            [[], &[x]] => ([x, 0], 1),
            [&[x], &[y]] if x != y => ([x, y], 0),
            _ => return Err(self.refuse_clocks(comparison).expect_err("it reads a clock")),
        };
        let sum = |terms: &[Expr]| match terms {
            [] => Ok(Expr::int(0, comparison.place)),
            [only] => Ok(only.clone()),
            _ => Expr::apply(Op::Add, terms.to_vec(), comparison.place),
        };
        let mut bound = sum(&others[1 - side])?;
        if !others[side].is_empty() {
            bound = Expr::apply(Op::Subtract, vec![bound, sum(&others[side])?], comparison.place)?;
        }
        Ok((pair, bound, side == 1))
    }

    /// Makes the unit divide each value of `expr`, and returns the greatest.
    fn note_constants(&mut self, expr: &Expr) -> Result<i32, Diagnostic> {
        let (variables, read) = (&self.system.variables, expr.variables());
        let size =
            |variable: usize| u64::from(variables[variable].high.abs_diff(variables[variable].low)) + 1;
        let cases = read.iter().map(|&variable| size(variable)).fold(1, u64::saturating_mul);
        if cases > MOST_CASES {
            return Err(Diagnostic::new("this bound on a clock depends on too many values", expr.place));
        }
        let (mut values, mut greatest) = (vec![0; variables.len()], 0);
        for case in 0..cases {
            read.iter().fold(case, |rest, &variable| {
                values[variable] =
                    variables[variable].low.wrapping_add_unsigned((rest % size(variable)) as u32);
                rest / size(variable)
            });
            // A fault is ignored here. It is reported later, if a reachable state has it.
            let value = expr.evaluate(&values).map_or(0, |value| value.int());
            if (1..=LARGEST_CONSTANT).contains(&value) {
                (greatest, self.unit) = (greatest.max(value), self.unit.gcd(value.unsigned_abs()));
            } else if value > 0 {
                let message =
                    format!("this can be {value}, and the constants of clocks go up to {LARGEST_CONSTANT}");
                return Err(Diagnostic::new(message, expr.place));
            }
        }
        Ok(greatest)
    }
}

impl Condition {
    /// Zones whose union is the part of `zone` in which it holds, where the variables have these `values`.
    pub(super) fn zones(&self, values: &[i32], zone: Zone) -> Result<Vec<Zone>, Diagnostic> {
        match self {
            Self::Clockless(formula, holds) => {
                Ok((formula.evaluate(values)?.is_true() == *holds).then_some(zone).into_iter().collect())
            }
            Self::Compare(Comparison { clock, other, op, bound: limit, .. }) => {
                let (limit, is_strict) = (
                    limit.evaluate(values)?.int().max(-LARGEST_CONSTANT),
                    matches!(op, Op::Less | Op::Greater),
                );
                let part = match op {
                    Op::Less | Op::AtMost => zone.constrained(*clock, *other, bound(limit, is_strict)),
                    _ => zone.constrained(*other, *clock, bound(-limit, is_strict)),
                };
                Ok(part.into_iter().collect())
            }
            Self::All(parts) => parts.iter().try_fold(vec![zone], |zones, part| {
                let zones = zones
                    .into_iter()
                    .map(|zone| part.zones(values, zone))
                    .collect::<Result<Vec<_>, _>>()?
                    .concat();
                if zones.len() > MOST_ZONES {
                    Err(Diagnostic::new("a guard has too many cases", None))
                } else {
                    Ok(zones)
                }
            }),
            Self::Any(parts) => {
                let mut zones: Vec<Zone> = Vec::new();
                for part in parts {
                    for new in part.zones(values, zone.clone())? {
                        if new == zone {
                            return Ok(vec![zone]);
                        } else if !zones.iter().any(|old| old.includes(&new)) {
                            zones.retain(|old| !new.includes(old));
                            zones.push(new);
                        }
                    }
                }
                Ok(zones)
            }
        }
    }

    /// Its comparisons of clocks.
    pub(super) fn comparisons(&self) -> Vec<&Comparison> {
        match self {
            Self::Clockless(..) => Vec::new(),
            Self::Compare(comparison) => vec![comparison],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::comparisons).collect(),
        }
    }
}
