//! `P`, `S`, `R`, `A`, `E` and filters become queries.

use dashu::rational::RBig;
use games::Direction;
use property::{Comparison, Operator, Optimum, Path, Quantifier, Question, RewardName};

use super::ast::{DefaultReward, Node, Term};
use super::scope::Scope;
use crate::expr::{Op, Type};
use crate::query::{Earning, Filter, Fold, Measure, Quantity, Query};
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
        let measure = self.measure(&operator.measure, place)?;
        let is_reward = matches!(measure, Measure::Reward(..));
        let quantity = |optimum| {
            let direction = if optimum == Optimum::Min { Direction::Minimise } else { Direction::Maximise };
            Quantity { measure, direction, place }
        };
        let expr = match &operator.question {
            Question::Value if self.model.kind.has_adversary() => {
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

    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        path: &'a Path<Term, Term>,
        place: Place,
    ) -> Result<Expr, Diagnostic> {
        let direction = if quantifier == Quantifier::All { Direction::Minimise } else { Direction::Maximise };
        let quantity = Quantity { measure: Measure::Quantified(self.ltl(path, place)?), direction, place };
        Expr::query(Query::Threshold(quantity, Op::AtLeast, RBig::ONE), Type::Bool, place)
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
        Ok(match measure {
            property::Measure::Probability(path) => self.probability(path, place)?,
            property::Measure::Conditional(path, condition) => self.conditional(path, condition, place)?,
            property::Measure::SteadyState(states) => Measure::SteadyState(self.typed(states, Type::Bool)?),
            property::Measure::Reward { name, until } => {
                Measure::Reward(self.reward_index(name, place)?, self.earning(until, place)?)
            }
            property::Measure::FinalValue(_) => unreachable!("just programs have `E`"),
        })
    }

    fn earning(
        &mut self,
        until: &'a property::Until<Term, Term>,
        place: Place,
    ) -> Result<Earning, Diagnostic> {
        Ok(match until {
            property::Until::Reached(goal) => Earning::Reach(self.typed(goal, Type::Bool)?),
            property::Until::Satisfied(path) => match self.ltl(path, place)? {
                path if path.formula.is_co_safe() => Earning::CoSafe(path),
                _ => {
                    return Err(Diagnostic::new("the path of a reward must be co-safe", place)
                        .hint("with its negations moved inwards, it may have `X`, `F` and `U`, but no `G`, `W` or `R`"));
                }
            },
            property::Until::Time(_) if self.model.kind == ModelKind::Ma => {
                return Err(Diagnostic::new(
                    "a reward up to a time is not supported in a Markov automaton",
                    place,
                ));
            }
            property::Until::Forever => Earning::Total,
            property::Until::Time(time) => Earning::Cumulative(self.time(time)?),
            property::Until::Instant(time) => Earning::Instant(self.time(time)?),
            property::Until::LongRun => Earning::LongRun,
            property::Until::End => unreachable!("just programs have the short forms"),
        })
    }

    pub(super) fn reward_index(
        &mut self,
        name: &'a RewardName<Term>,
        place: Place,
    ) -> Result<usize, Diagnostic> {
        let all = &self.model.rewards;
        let names = all.iter().map(|it| it.name.as_ref().map(|name| &*name.text));
        match name {
            RewardName::Time => {
                self.counts_time = true;
                Ok(all.len())
            }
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

    pub(super) fn time(&mut self, term: &'a Term) -> Result<RBig, Diagnostic> {
        let time = self.amount(term, Type::Real)?;
        if self.model.kind.is_discrete() && !(time.is_int() && time <= RBig::from(i64::MAX)) {
            return Err(Diagnostic::new("a bound on steps is a whole number of at most 63 bits", term.place));
        }
        Ok(time)
    }

    pub(super) fn amount(&mut self, term: &'a Term, ty: Type) -> Result<RBig, Diagnostic> {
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
