//! Paths become measures. One temporal operator on state formulas has solvers of its own, and any other path is LTL.

use dashu::rational::RBig;
use ltl::{Formula, Steps};
use property::{Connective, Counted, Limit, Logic, Window};

use super::ast::Term;
use super::scope::Scope;
use crate::check::steps;
use crate::expr::{Op, Type};
use crate::query::{Bound, Ltl, Measure, Until};
use crate::{Diagnostic, Expr, ModelKind, Place};

type Path = property::Path<Term, Term>;

/// `<=>` and `W` repeat their operands, so a short path can have exponential size when they are written out.
const MOST_PARTS: usize = 1 << 20;

/// Lowers paths to LTL, and moves their negations to the atoms.
struct Translator<'a, 'b> {
    scope: &'b mut Scope<'a>,
    atoms: Vec<Expr>,
    place: Place,
    parts: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn probability(&mut self, path: &'a Path, place: Place) -> Result<Measure, Diagnostic> {
        let (mut inner, mut is_negated) = (path, false);
        while let Path::Not(operand) = inner {
            (inner, is_negated) = (operand, !is_negated);
        }
        let (always, mut formula) = (Expr::truth(true, place), |term| self.typed(term, Type::Bool));
        let (is_dual, stay, windows, goal) = match inner {
            Path::Next(next) if let Some(next) = next.as_state() => {
                return Ok(Measure::Next(if is_negated { formula(next)?.not()? } else { formula(next)? }));
            }
            Path::Eventually(windows, goal) if let Some(goal) = goal.as_state() => {
                (false, always, windows, formula(goal)?)
            }
            Path::Always(windows, safe) if let Some(safe) = safe.as_state() => {
                (true, always, windows, formula(safe)?.not()?)
            }
            Path::Binary(left, connective, windows, right)
                if let (Some(left), Some(right)) = (left.as_state(), right.as_state()) =>
            {
                let (left, right) = (formula(left)?, formula(right)?);
                match connective {
                    Connective::Until => (false, left, windows, right),
                    Connective::Release => (true, left.not()?, windows, right.not()?),
                    // As in PRISM, `a W b` is `!((a & !b) U (!a & !b))`, whatever its bounds.
                    Connective::WeakUntil => {
                        let without_right = |left| Expr::apply(Op::And, vec![right.not()?, left], place);
                        (true, without_right(left.clone())?, windows, without_right(left.not()?)?)
                    }
                }
            }
            _ => return self.ltl(path, place).map(Measure::Temporal),
        };
        let until = Until {
            is_negated: is_negated != is_dual,
            stay,
            goal,
            from: None,
            to: None,
            ends_strictly: false,
        };
        match &windows[..] {
            [] => Ok(Measure::Until(until)),
            [window] if self.is_time(window) => {
                let (from, to) = self.window(window, place)?;
                let ends_strictly =
                    self.model.kind == ModelKind::Pta && window.to.as_ref().is_some_and(|it| it.strict);
                Ok(Measure::Until(Until { from, to, ends_strictly, ..until }))
            }
            _ => Ok(Measure::RewardBounded(
                until,
                windows.iter().map(|it| self.bound(it, place)).collect::<Result<_, _>>()?,
            )),
        }
    }

    pub(super) fn conditional(
        &mut self,
        path: &'a Path,
        condition: &'a Path,
        place: Place,
    ) -> Result<Measure, Diagnostic> {
        let mut translator = Translator { scope: self, atoms: Vec::new(), place, parts: 0 };
        let (formula, condition) = (translator.formula(path, true)?, translator.formula(condition, true)?);
        Ok(Measure::Conditional(Ltl { formula, atoms: translator.atoms }, condition))
    }

    pub(super) fn ltl(&mut self, path: &'a Path, place: Place) -> Result<Ltl, Diagnostic> {
        let mut translator = Translator { scope: self, atoms: Vec::new(), place, parts: 0 };
        Ok(Ltl { formula: translator.formula(path, true)?, atoms: translator.atoms })
    }

    fn is_time(&self, window: &Window<Term>) -> bool {
        match window.counted {
            Counted::Time => true,
            Counted::Steps => self.model.kind.is_discrete(),
            Counted::Reward(_) => false,
        }
    }

    /// In continuous time it makes no difference whether an end is included, except that `<0` is empty. As in PRISM,
    /// `>0` is then no bound at all.
    fn window(
        &mut self,
        window: &'a Window<Term>,
        place: Place,
    ) -> Result<(Option<RBig>, Option<RBig>), Diagnostic> {
        let (is_discrete, has_rates) = (self.model.kind.is_discrete(), self.model.kind.has_rates());
        let mut end = |limit: &'a Option<Limit<Term>>, inwards: i32| {
            let Some(Limit { at, strict }) = limit else { return Ok(None) };
            let time = self.time(at)?;
            let shifts = *strict && (is_discrete || (inwards < 0 && time.is_zero()));
            Ok::<_, Diagnostic>(Some((
                time + RBig::from(if shifts { inwards } else { 0 }),
                *strict && !has_rates,
            )))
        };
        let from = end(&window.from, 1)?.filter(|(time, strict)| *strict || !time.is_zero()).map(|it| it.0);
        let to = end(&window.to, -1)?.map(|it| it.0);
        if to.as_ref().is_some_and(|to| to < from.as_ref().unwrap_or(&RBig::ZERO)) {
            return Err(Diagnostic::new("no time is within these bounds", place));
        }
        Ok((from, to))
    }

    fn bound(
        &mut self,
        Window { counted, from, to }: &'a Window<Term>,
        place: Place,
    ) -> Result<Bound, Diagnostic> {
        let reward = match counted {
            Counted::Time if !self.model.kind.is_discrete() => {
                return Err(Diagnostic::new(
                    "a bound on continuous time cannot go with another bound",
                    place,
                ));
            }
            Counted::Time | Counted::Steps => None,
            Counted::Reward(name) => Some(self.reward_index(name, place)?),
        };
        let mut limit = |Limit { at, strict }: &'a Limit<Term>| {
            self.amount(at, Type::Real).map(|at| games::mdp::Limit { at, is_strict: *strict })
        };
        let (from, to) = (from.as_ref().map(&mut limit).transpose()?, to.as_ref().map(limit).transpose()?);
        if from.as_ref().zip(to.as_ref()).is_some_and(|(from, to)| to.at < from.at) {
            return Err(Diagnostic::new("no amount is within these bounds", place));
        }
        Ok(Bound { reward, from, to })
    }
}

impl<'a> Translator<'a, '_> {
    /// That `path` has the truth value `holds`.
    fn formula(&mut self, path: &'a Path, holds: bool) -> Result<Formula, Diagnostic> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            let message =
                format!("with `<=>` and `W` written out, this path has more than {MOST_PARTS} parts");
            return Err(Diagnostic::new(message, self.place));
        }
        let join =
            |is_and: bool, parts| if is_and == holds { Formula::And(parts) } else { Formula::Or(parts) };
        let (is_until, left, steps, right) = match path {
            Path::State(term) => return self.atom(term, holds),
            Path::Not(inner) => return self.formula(inner, !holds),
            Path::Next(next) => return Ok(Formula::Next(self.formula(next, holds)?.into())),
            Path::Logic(logic @ (Logic::And | Logic::Or), parts) => {
                let parts = parts.iter().map(|it| self.formula(it, holds)).collect::<Result<_, _>>()?;
                return Ok(join(*logic == Logic::And, parts));
            }
            Path::Logic(Logic::Implies, parts) => {
                return self.either([(&parts[0], false), (&parts[1], true)], holds);
            }
            Path::Logic(Logic::Iff, parts) => {
                let mut way = |it: bool| self.either([(&parts[0], it), (&parts[1], !it)], holds);
                return Ok(join(true, vec![way(false)?, way(true)?]));
            }
            Path::Eventually(windows, goal) => {
                (true, Formula::Constant(holds), self.steps(windows)?, self.formula(goal, holds)?)
            }
            Path::Always(windows, safe) => {
                (false, Formula::Constant(!holds), self.steps(windows)?, self.formula(safe, holds)?)
            }
            // `a W b` is `(!a | b) R (a | b)`. If it starts at once, `b R (a | b)` is the same.
            Path::Binary(left, Connective::WeakUntil, windows, right) => {
                let steps = self.steps(windows)?;
                let released = match steps.from {
                    0 => self.formula(right, holds)?,
                    _ => self.either([(left, false), (right, true)], holds)?,
                };
                (false, released, steps, self.either([(left, true), (right, true)], holds)?)
            }
            Path::Binary(left, connective, windows, right) => (
                *connective == Connective::Until,
                self.formula(left, holds)?,
                self.steps(windows)?,
                self.formula(right, holds)?,
            ),
            Path::AtEnd(_) => unreachable!("just programs have the short forms"),
        };
        Ok(if is_until == holds { Formula::Until } else { Formula::Release }(
            left.into(),
            steps,
            right.into(),
        ))
    }

    /// That one of two paths has the truth value beside it, or unless that `holds`, that neither has.
    fn either(&mut self, paths: [(&'a Path, bool); 2], holds: bool) -> Result<Formula, Diagnostic> {
        let parts = paths.into_iter().map(|(path, truth)| self.formula(path, truth == holds));
        parts.collect::<Result<_, _>>().map(if holds { Formula::Or } else { Formula::And })
    }

    /// A constant stays an atom, since a reward is earned until its state is read. So `X true` takes a step, as in PRISM.
    fn atom(&mut self, term: &'a Term, holds: bool) -> Result<Formula, Diagnostic> {
        let mut atom = self.scope.typed(term, Type::Bool)?;
        let negates_formula = !holds && atom.is_propositional;
        if !holds && !negates_formula {
            atom = atom.not()?;
        }
        let index = self.atoms.iter().position(|known| known.is_same_formula(&atom)).unwrap_or_else(|| {
            self.atoms.push(atom);
            self.atoms.len() - 1
        });
        Ok(if negates_formula { !Formula::Atom(index) } else { Formula::Atom(index) })
    }

    fn steps(&mut self, windows: &'a [Window<Term>]) -> Result<Steps, Diagnostic> {
        let message = match windows {
            [] => return Ok(Steps::default()),
            [window] if self.scope.model.kind.is_discrete() && self.scope.is_time(window) => {
                let (from, to) = self.scope.window(window, self.place)?;
                return Ok(Steps { from: from.as_ref().map_or(0, steps), to: to.as_ref().map(steps) });
            }
            [Window { counted: Counted::Time, .. }] => "a bound on continuous time",
            _ => "a bound on a reward",
        };
        Err(Diagnostic::new(format!("{message} is not supported in this path"), self.place)
            .hint("it goes on the one temporal operator of a `P` that has no condition"))
    }
}
