//! Properties. Each function gives None for what JANI cannot express.

use dashu::rational::RBig;
use games::Direction;
use games::mdp::Limit;
use ltl::{Formula, Steps};
use serde_json::{Value, json};

use super::Writer;
use super::expression::{apply, binary, chain, number, operation};
use crate::Expr;
use crate::expr::Node;
use crate::jani::properties::FOLDS;
use crate::query::{Bound, Earning, Filter, Measure, Quantity, Query, Until};

impl Writer<'_> {
    pub(super) fn property(&self, property: &Expr) -> Option<Value> {
        let value = self.formula(property)?;
        let is_filter = matches!(property.as_query(), Some(Query::Filter(_)));
        Some(if is_filter { value } else { filter("values", value, json!({ "op": "initial" })) })
    }

    fn formula(&self, expr: &Expr) -> Option<Value> {
        let query = match &expr.node {
            Node::Query(query) => &**query,
            Node::Apply(op, operands) if !expr.is_propositional => {
                return Some(apply(*op, operands.iter().map(|it| self.formula(it)).collect::<Option<_>>()?));
            }
            _ => return Some(self.expression(expr)),
        };
        Some(match query {
            Query::Initial => json!({ "op": "initial" }),
            Query::Deadlock => json!({ "op": "deadlock" }),
            Query::Threshold(Quantity { measure: Measure::Quantified(path), direction, .. }, ..) => {
                let op = if *direction == Direction::Minimise { "∀" } else { "∃" };
                operation(op, [("exp", self.path(&path.formula, &path.atoms)?)])
            }
            Query::Value(quantity) => self.quantity(quantity)?,
            Query::Threshold(quantity, op, bound) => {
                apply(*op, vec![self.quantity(quantity)?, number(bound)])
            }
            Query::Filter(Filter { fold, value, states }) => {
                filter(FOLDS.iter().find(|it| it.1 == *fold)?.0, self.formula(value)?, self.formula(states)?)
            }
        })
    }

    fn quantity(&self, Quantity { measure, direction, .. }: &Quantity) -> Option<Value> {
        let operator = |letter: char, direction: Direction, operand: Value| {
            let name = format!("{letter}{}", if direction == Direction::Minimise { "min" } else { "max" });
            operation(&name, [("exp", operand)])
        };
        let (is_negated, path) = match measure {
            Measure::Until(until) => (until.is_negated, self.until(until, &[])?),
            Measure::RewardBounded(until, bounds) => (until.is_negated, self.until(until, bounds)?),
            Measure::Temporal(path) => (false, self.path(&path.formula, &path.atoms)?),
            Measure::SteadyState(states) => return Some(operator('S', *direction, self.formula(states)?)),
            Measure::Reward(index, earning) => {
                let letter = if let Earning::LongRun = earning { 'S' } else { 'E' };
                let mut whole = operator(letter, *direction, json!(self.rewards[*index]));
                let instant = if self.system.kind.is_discrete() { "step-instant" } else { "time-instant" };
                match earning {
                    Earning::Reach(goal) => whole["reach"] = self.formula(goal)?,
                    Earning::Cumulative(time) | Earning::Instant(time) => whole[instant] = number(time),
                    Earning::Total | Earning::LongRun => {}
                    Earning::CoSafe(_) => return None,
                }
                if !matches!(earning, Earning::Instant(_) | Earning::LongRun) {
                    whole["accumulate"] = self.accumulation();
                }
                return Some(whole);
            }
            Measure::Next(_) | Measure::Conditional(..) | Measure::Quantified(_) => return None,
        };
        Some(match is_negated {
            true => operator('P', *direction, always(path)),
            false => operator('P', *direction, path),
        })
    }

    fn accumulation(&self) -> Value {
        json!(["steps", if self.system.kind.is_discrete() { "exit" } else { "time" }])
    }

    fn until(
        &self,
        Until { stay, goal, from, to, ends_strictly, .. }: &Until,
        bounds: &[Bound],
    ) -> Option<Value> {
        let mut path = binary("U", self.formula(stay)?, self.formula(goal)?);
        let limit = |at: &Option<RBig>, is_strict| at.clone().map(|at| Limit { at, is_strict });
        if from.is_some() || to.is_some() {
            let key = if self.system.kind.is_discrete() { "step-bounds" } else { "time-bounds" };
            path[key] = range(&limit(from, false), &limit(to, *ends_strictly));
        }
        let bound = |Bound { reward, from, to }: &Bound| match reward {
            Some(index) => {
                json!({ "exp": self.rewards[*index], "accumulate": self.accumulation(), "bounds": range(from, to) })
            }
            None => json!({ "exp": 1, "accumulate": ["steps"], "bounds": range(from, to) }),
        };
        if !bounds.is_empty() {
            path["reward-bounds"] = bounds.iter().map(bound).collect();
        }
        Some(path)
    }

    fn path(&self, formula: &Formula, atoms: &[Expr]) -> Option<Value> {
        let all = |parts: &[Formula]| parts.iter().map(|it| self.path(it, atoms)).collect::<Option<_>>();
        Some(match formula {
            Formula::Constant(truth) => json!(truth),
            Formula::Atom(atom) => self.formula(&atoms[*atom])?,
            Formula::Not(inner) => not(self.path(inner, atoms)?),
            Formula::And(parts) => chain("∧", all(parts)?),
            Formula::Or(parts) => chain("∨", all(parts)?),
            Formula::Next(_) => return None,
            Formula::Until(left, steps, right) | Formula::Release(left, steps, right) => {
                let is_until = matches!(formula, Formula::Until(..));
                let [left, right] = [left, right]
                    .map(|it| self.path(it, atoms).map(|it| if is_until { it } else { not(it) }));
                let mut until = binary("U", left?, right?);
                if *steps != Steps::default() {
                    let limit = |at: u64| Limit { at: at.into(), is_strict: false };
                    until["step-bounds"] = range(&Some(limit(steps.from)), &steps.to.map(limit));
                }
                if is_until { until } else { not(until) }
            }
        })
    }
}

fn not(operand: Value) -> Value {
    operation("¬", [("exp", operand)])
}

/// The negation of an `until`. Where it can be, that is a `G`, which more readers take.
fn always(mut until: Value) -> Value {
    match until.as_object_mut() {
        Some(members) if members["left"] == true => {
            let goal = members.remove("left").and(members.remove("right")).unwrap_or_default();
            members.extend([("op".to_owned(), json!("G")), ("exp".to_owned(), not(goal))]);
            until
        }
        _ => not(until),
    }
}

fn filter(fun: &str, values: Value, states: Value) -> Value {
    operation("filter", [("fun", json!(fun)), ("values", values), ("states", states)])
}

fn range(from: &Option<Limit>, to: &Option<Limit>) -> Value {
    let ends = [("lower", from), ("upper", to)].into_iter().filter_map(|(key, it)| Some((key, it.as_ref()?)));
    ends.flat_map(|(key, it)| {
        [(key.to_owned(), number(&it.at)), (format!("{key}-exclusive"), json!(it.is_strict))]
    })
    .collect()
}
