//! `P`, `S`, `R` and filters become queries.

use dashu::rational::RBig;
use games::Direction;
use property::{Comparison, Connective, Limit, Operator, Optimum, Path, Question, RewardName, Window};

use super::ast::{DefaultReward, Node, Term};
use super::scope::Scope;
use crate::expr::{Op, Type};
use crate::query::{Earning, Filter, Fold, Measure, Quantity, Query, Until};
use crate::{Diagnostic, Expr, ModelKind, Place};

impl<'a> Scope<'a> {
    /// Lowers a whole property. The filter `range` gives two numbers, so it is refused anywhere but at the top.
    pub(super) fn property(&mut self, term: &'a Term) -> Result<Expr, Diagnostic> {
        let whole = self.expression(term)?;
        let mut inner = None;
        whole.walk(&mut |part| {
            let is_range = matches!(part.as_query(), Some(Query::Filter(Filter { fold: Fold::Range, .. })));
            inner = inner.or((is_range && part.place != whole.place).then_some(part.place));
        });
        inner.map_or(Ok(whole), |place| {
            Err(Diagnostic::new("a range cannot be part of another property", place))
        })
    }

    pub(super) fn filter(
        &mut self,
        fold: Fold,
        value: &'a Term,
        states: Option<&'a Term>,
        place: Place,
    ) -> Result<Expr, Diagnostic> {
        let value = self.expression(value)?;
        let states = states.map_or(Ok(Expr::truth(true, place)), |it| self.typed(it, Type::Bool))?;
        filter(fold, value, states, place)
    }

    pub(super) fn operator(
        &mut self,
        operator: &'a Operator<Term, Term>,
        place: Place,
    ) -> Result<Expr, Diagnostic> {
        let measure = match self.measure(&operator.measure, place)? {
            Measure::Next(next) if operator.negates_path => Measure::Next(next.not()?),
            Measure::Until(until) if operator.negates_path => {
                Measure::Until(Until { is_negated: !until.is_negated, ..until })
            }
            measure => measure,
        };
        let is_reward = matches!(measure, Measure::Reward(..));
        let quantity = |optimum| {
            let direction = if optimum == Optimum::Min { Direction::Minimise } else { Direction::Maximise };
            Quantity { measure, direction }
        };
        let expr = match &operator.question {
            Question::Value if matches!(self.model.kind, ModelKind::Mdp | ModelKind::Pta) => {
                return Err(Diagnostic::new("the value in this model depends on the adversary", place)
                    .hint("ask for the least or the greatest, as in `Pmin=?` or `Rmax=?`"));
            }
            Question::Value => Expr::query(Query::Value(quantity(Optimum::Max)), Type::Real, place),
            Question::Optimum(optimum) => Expr::query(Query::Value(quantity(*optimum)), Type::Real, place),
            Question::Threshold(optimum, comparison, term) => {
                let bound = self.amount(term, Type::Real)?;
                if !is_reward && bound > RBig::ONE {
                    return Err(Diagnostic::new("a probability is at most 1", term.place));
                }
                let op = match comparison {
                    Comparison::Below => Op::Less,
                    Comparison::AtMost => Op::AtMost,
                    Comparison::AtLeast => Op::AtLeast,
                    Comparison::Above => Op::Greater,
                };
                Expr::query(Query::Threshold(quantity(*optimum), op, bound), Type::Bool, place)
            }
        };
        self.select(expr?, &operator.selectors)
    }

    /// The older form of a filter: `{states}`, and then `{min}`, `{max}` or both.
    fn select(&mut self, value: Expr, selectors: &'a [Term]) -> Result<Expr, Diagnostic> {
        let Some((states, folds)) = selectors.split_first() else { return Ok(value) };
        let name = |term: &'a Term| if let Node::Name(name) = &term.node { name } else { "" };
        let fold = match folds.iter().map(name).collect::<Vec<_>>()[..] {
            [] if value.ty == Type::Bool => Fold::ForAll,
            [] => Fold::State,
            ["min"] => Fold::Min,
            ["max"] => Fold::Max,
            ["min", "max"] | ["max", "min"] => Fold::Range,
            _ => return Err(Diagnostic::new("expected `{min}`, `{max}` or both", folds[0].place)),
        };
        let place = value.place;
        filter(fold, value, self.typed(states, Type::Bool)?, place)
    }

    fn measure(
        &mut self,
        measure: &'a property::Measure<Term, Term>,
        place: Place,
    ) -> Result<Measure, Diagnostic> {
        let measure = match measure {
            property::Measure::Probability(path) => self.path(path, place)?,
            property::Measure::SteadyState(states) => Measure::SteadyState(self.typed(states, Type::Bool)?),
            property::Measure::Reward { name, until } => {
                Measure::Reward(self.reward_index(name, place)?, self.earning(until)?)
            }
            property::Measure::FinalValue(_) => unreachable!("just programs have `E`"),
        };
        let is_long_run = matches!(measure, Measure::SteadyState(_) | Measure::Reward(_, Earning::LongRun));
        if is_long_run && self.model.kind == ModelKind::Mdp {
            return Err(Diagnostic::new("long-run averages are not supported in an MDP", place));
        }
        Ok(measure)
    }

    fn path(&mut self, path: &'a Path<Term, Term>, place: Place) -> Result<Measure, Diagnostic> {
        let (always, mut formula) = (Expr::truth(true, place), |term| self.typed(term, Type::Bool));
        let (is_negated, stay, window, goal) = match path {
            Path::Next(next) => return Ok(Measure::Next(formula(next)?)),
            Path::Eventually(window, goal) => (false, always, window, formula(goal)?),
            Path::Always(window, safe) => (true, always, window, formula(safe)?.not()?),
            Path::Binary(left, connective, window, right) => {
                let (left, right) = (formula(left)?, formula(right)?);
                match connective {
                    Connective::Until => (false, left, window, right),
                    Connective::Release => (true, left.not()?, window, right.not()?),
                    // As in PRISM, `a W b` is `!((a & !b) U (!a & !b))`, whatever its bounds.
                    Connective::WeakUntil => {
                        let without_right = |left| Expr::apply(Op::And, vec![right.not()?, left], place);
                        (true, without_right(left.clone())?, window, without_right(left.not()?)?)
                    }
                }
            }
            Path::AtEnd(_) => unreachable!("just programs have the short forms"),
        };
        let (from, to) = self.window(window, place)?;
        let ends_strictly =
            self.model.kind == ModelKind::Pta && window.to.as_ref().is_some_and(|it| it.strict);
        Ok(Measure::Until(Until { is_negated, stay, goal, from, to, ends_strictly }))
    }

    /// In continuous time it makes no difference whether an end is included, except that `<0` is empty. As in PRISM,
    /// `>0` in a CTMC is no bound at all.
    fn window(
        &mut self,
        window: &'a Window<Term>,
        place: Place,
    ) -> Result<(Option<RBig>, Option<RBig>), Diagnostic> {
        let (is_discrete, is_ctmc) = (self.model.kind.is_discrete(), self.model.kind == ModelKind::Ctmc);
        let mut end = |limit: &'a Option<Limit<Term>>, inwards: i32| {
            let Some(Limit { at, strict }) = limit else { return Ok(None) };
            let time = self.time(at)?;
            let shifts = *strict && (is_discrete || (inwards < 0 && time.is_zero()));
            Ok::<_, Diagnostic>(Some((
                time + RBig::from(if shifts { inwards } else { 0 }),
                *strict && !is_ctmc,
            )))
        };
        let from = end(&window.from, 1)?.filter(|(time, strict)| *strict || !time.is_zero()).map(|it| it.0);
        let to = end(&window.to, -1)?.map(|it| it.0);
        if to.as_ref().is_some_and(|to| to < from.as_ref().unwrap_or(&RBig::ZERO)) {
            return Err(Diagnostic::new("no time is within these bounds", place));
        }
        Ok((from, to))
    }

    fn earning(&mut self, until: &'a property::Until<Term, Term>) -> Result<Earning, Diagnostic> {
        Ok(match until {
            property::Until::Reached(goal) => Earning::Reach(self.typed(goal, Type::Bool)?),
            property::Until::Forever => Earning::Total,
            property::Until::Time(time) => Earning::Cumulative(self.time(time)?),
            property::Until::Instant(time) => Earning::Instant(self.time(time)?),
            property::Until::LongRun => Earning::LongRun,
            property::Until::End => unreachable!("just programs have the short forms"),
        })
    }

    fn reward_index(&mut self, name: &'a RewardName<Term>, place: Place) -> Result<usize, Diagnostic> {
        let all = &self.model.rewards;
        let names = all.iter().map(|it| it.name.as_ref().map(|name| &*name.text));
        match name {
            _ if all.is_empty() => Err(Diagnostic::new("the model has no rewards", place)),
            RewardName::Default => match self.model.origin.default_reward {
                DefaultReward::First => Ok(0),
                DefaultReward::Unnamed(index) => Ok(index),
                DefaultReward::Unknown => {
                    let example = names.flatten().next().unwrap_or("name");
                    Err(Diagnostic::new(
                        "the file does not tell which of its rewards is the model's first",
                        place,
                    )
                    .hint(format!("name one, as in `R{{\"{example}\"}}`")))
                }
            },
            RewardName::Named(name) => names.clone().position(|it| it == Some(name)).ok_or_else(|| {
                Diagnostic::new(format!("the model has no rewards named \"{name}\""), place)
                    .suggest(name, names.flatten())
            }),
            RewardName::Numbered(term) => {
                let number = usize::try_from(self.value(term, Type::Int)?.int()).unwrap_or(0);
                let message = format!("the model's rewards are numbered from 1 to {}", all.len());
                number
                    .checked_sub(1)
                    .filter(|&it| it < all.len())
                    .ok_or_else(|| Diagnostic::new(message, term.place))
            }
        }
    }

    fn time(&mut self, term: &'a Term) -> Result<RBig, Diagnostic> {
        let time = self.amount(term, Type::Real)?;
        if self.model.kind.is_discrete() && !(time.is_int() && time <= RBig::from(i64::MAX)) {
            return Err(Diagnostic::new("a bound on steps is a whole number of at most 63 bits", term.place));
        }
        Ok(time)
    }

    fn amount(&mut self, term: &'a Term, ty: Type) -> Result<RBig, Diagnostic> {
        let amount = self.value(term, ty)?.real().into_owned();
        if amount < RBig::ZERO {
            Err(Diagnostic::new("a bound is not negative", term.place))
        } else {
            Ok(amount)
        }
    }
}

fn filter(fold: Fold, value: Expr, states: Expr, place: Place) -> Result<Expr, Diagnostic> {
    let (wanted, ty) = match fold {
        Fold::Min | Fold::Max | Fold::Sum | Fold::Range => (Type::Real, value.ty),
        Fold::Average => (Type::Real, Type::Real),
        Fold::ArgMin | Fold::ArgMax => (Type::Real, Type::Bool),
        Fold::Count => (Type::Bool, Type::Int),
        Fold::ForAll | Fold::Exists => (Type::Bool, Type::Bool),
        Fold::First | Fold::State | Fold::Print | Fold::PrintAll => (value.ty, value.ty),
    };
    wanted.admit(value.ty, value.place)?;
    Expr::query(Query::Filter(Filter { fold, value, states }), ty, place)
}
