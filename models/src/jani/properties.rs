//! The properties of a file become terms of the PRISM language, before the constants are known.
//!
//! A part that has no operator of properties in it is a *leaf*, and so is a reward. It stays JSON, and the term refers
//! to it by a name that cannot be written.

use property::{
    Comparison, Connective, Counted, Limit, Logic, Measure, Operator, Optimum, Quantifier, Question,
    RewardName, Until, Window,
};

use super::declarations::Scope;
use super::expression::{BINARY, UNARY};
use super::json::{self, Json};
use super::network::Reward;
use crate::expr::{Op, Type};
use crate::prism::ast::{Name, Node, Term};
use crate::prism::{Properties, Property};
use crate::query::Fold;
use crate::{Diagnostic, ModelKind};

type Path = property::Path<Term, Term>;

const QUANTITIES: [&str; 6] = ["Pmin", "Pmax", "Emin", "Emax", "Smin", "Smax"];
const TEMPORAL: [&str; 6] = ["U", "W", "R", "F", "G", "X"];
const OTHERS: [&str; 6] = ["filter", "∀", "∃", "initial", "deadlock", "timelock"];

pub(super) const FOLDS: [(&str, Fold); 10] = [
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("sum", Fold::Sum),
    ("avg", Fold::Average),
    ("count", Fold::Count),
    ("∀", Fold::ForAll),
    ("∃", Fold::Exists),
    ("argmin", Fold::ArgMin),
    ("argmax", Fold::ArgMax),
    ("values", Fold::State),
];

#[derive(Debug, Default)]
pub(super) struct Leaves {
    pub(super) formulas: Vec<Json>,
    pub(super) rewards: Vec<Accumulation>,
}

/// An expression, and when its value is earned.
#[derive(Debug)]
pub(super) struct Accumulation {
    amount: Json,
    in_state: bool,
    on_exit: bool,
    on_step: bool,
    needs_assignment: bool,
}

struct Translator {
    leaves: Leaves,
    kind: ModelKind,
    has_one_initial_state: bool,
    /// The names of the model's constants, variables and functions that are bools, or arrays of them.
    bools: Vec<String>,
}

impl Leaves {
    /// The name of the formula, or the reward, with this index.
    pub(super) fn name(index: usize) -> String {
        format!("\"{index}")
    }
}

impl Accumulation {
    pub(super) fn lower<'a>(&'a self, scope: &mut Scope<'a>) -> Result<Reward, Diagnostic> {
        let amount = scope.typed(&self.amount, Type::Real)?;
        let [in_state, on_exit, on_step] =
            [self.in_state, self.on_exit, self.on_step].map(|it| it.then(|| amount.clone()));
        Ok(Reward { name: None, in_state, on_exit, on_step, needs_assignment: self.needs_assignment })
    }
}

pub(super) fn translate(model: &Json, kind: ModelKind) -> Result<(Leaves, Properties), Diagnostic> {
    let automata = model.list("automata")?;
    let mut variables =
        [model].into_iter().chain(automata).flat_map(|it| it.list("variables").unwrap_or_default());
    let has_one_initial_state = variables.all(|it| it.get("initial-value").is_some())
        && automata.iter().all(|it| it.list("initial-locations").is_ok_and(|all| all.len() == 1));
    if kind == ModelKind::Pta && !has_one_initial_state {
        return Err(model.error("a timed automaton has one initial state"));
    }
    let declared = ["constants", "variables", "functions"]
        .into_iter()
        .flat_map(|key| model.list(key).unwrap_or_default());
    let is_bool = |it: &&Json| {
        std::iter::successors(it.get("type"), |ty| ty.get("base")).any(|ty| ty.string() == Ok("bool"))
    };
    let bools = declared.filter(is_bool).filter_map(|it| it.text("name").ok()).map(str::to_owned).collect();
    let mut translator = Translator { leaves: Leaves::default(), kind, has_one_initial_state, bools };
    let mut all = Properties::default();
    for property in model.list("properties")? {
        let (name, expression) =
            (property.object(&["name", "expression"])?.field("name")?, property.field("expression")?);
        let term = translator
            .whole(expression)
            .unwrap_or_else(|fault| term(Node::Lowered(Box::new(Err(fault))), expression));
        let (text, place) = (name.string()?.to_owned(), name.place);
        all.list.push(Property { name: Some(Name { text: text.clone(), place }), text, place, term });
    }
    Ok((translator.leaves, all))
}

fn term(node: Node, json: &Json) -> Term {
    Term { node, place: json.place, depth: 1 }
}

fn is_leaf(json: &Json) -> bool {
    let is_own =
        json.op().is_some_and(|op| [QUANTITIES, TEMPORAL, OTHERS].iter().any(|all| all.contains(&op)));
    !is_own && json.members().iter().all(|it| is_leaf(&it.1))
}

/// Whether it has a temporal operator that belongs to no `P` or the like within it.
fn is_path(json: &Json) -> bool {
    match json.op() {
        Some(op) if TEMPORAL.contains(&op) => true,
        Some("¬" | "∧" | "∨" | "⇒") => json.members().iter().any(|it| is_path(&it.1)),
        _ => false,
    }
}

impl Translator {
    /// A property is asked of the initial states in any case.
    fn whole(&mut self, json: &Json) -> Result<Term, Diagnostic> {
        let is_of_initial = json.op() == Some("filter") && json.field("states")?.op() == Some("initial");
        let keeps_one_value = |fun| matches!(fun, "min" | "max" | "sum" | "avg" | "∃");
        match json.get("fun").map(Json::string).transpose()? {
            Some(fun)
                if is_of_initial
                    && (matches!(fun, "values" | "∀")
                        || (self.has_one_initial_state && keeps_one_value(fun))) =>
            {
                self.term(json.field("values")?)
            }
            _ => self.term(json),
        }
    }

    fn term(&mut self, json: &Json) -> Result<Term, Diagnostic> {
        if is_leaf(json) {
            self.leaves.formulas.push(json.clone());
            return Ok(term(Node::Name(Leaves::name(self.leaves.formulas.len() - 1)), json));
        }
        let name = json.text("op")?;
        let apply = |own: &mut Self, op, keys: &[&str]| {
            keys.iter()
                .map(|key| own.term(json.field(key)?))
                .collect::<Result<_, _>>()
                .map(|all| Node::Apply(op, all))
        };
        let node = match name {
            "initial" => Node::Label("init".to_owned()),
            "deadlock" => Node::Label("deadlock".to_owned()),
            "filter" => {
                let fun = json.object(&["op", "fun", "values", "states"])?.text("fun")?;
                let fold = FOLDS
                    .iter()
                    .find(|it| it.0 == fun)
                    .ok_or_else(|| json.error(format!("unknown filter \"{fun}\"")))?;
                Node::Filter(
                    fold.1,
                    self.term(json.field("values")?)?.into(),
                    Some(self.term(json.field("states")?)?.into()),
                )
            }
            "∀" => Node::Quantified(Quantifier::All, self.path(json.field("exp")?)?.into()),
            "∃" => Node::Quantified(Quantifier::Exists, self.path(json.field("exp")?)?.into()),
            "ite" => apply(self, Op::Choose, &["if", "then", "else"])?,
            _ if QUANTITIES.contains(&name) => self.operator(json, None)?,
            _ if let Some(&(_, op)) = UNARY.iter().find(|it| it.0 == name) => apply(self, op, &["exp"])?,
            _ if let Some(&(_, op)) = BINARY.iter().find(|it| it.0 == name) => match threshold(json, op)? {
                Some((quantity, comparison, bound)) => self.operator(quantity, Some((comparison, bound)))?,
                None => apply(self, op, &["left", "right"])?,
            },
            _ => {
                return Err(json
                    .field("op")?
                    .error(format!("the operator \"{name}\" is not supported here")));
            }
        };
        Ok(term(node, json))
    }

    fn operator(&mut self, json: &Json, threshold: Option<(Comparison, &Json)>) -> Result<Node, Diagnostic> {
        let (letter, optimum) = json.text("op")?.split_at(1);
        let optimum = if optimum == "min" { Optimum::Min } else { Optimum::Max };
        let measure = match letter {
            "P" => Measure::Probability(self.path(json.object(&["op", "exp"])?.field("exp")?)?),
            "S" => self.long_run(json.object(&["op", "exp", "accumulate"])?)?,
            _ => self.expectation(json)?,
        };
        let question = match threshold {
            Some((comparison, bound)) => Question::Threshold(optimum, comparison, self.term(bound)?),
            None => Question::Optimum(optimum),
        };
        Ok(Node::Operator(Box::new(Operator { measure, question, selectors: Vec::new() })))
    }

    /// Unless it says what accumulates, it counts the values of the states and those that transitions assign.
    fn long_run(&mut self, json: &Json) -> Result<Measure<Term, Term>, Diagnostic> {
        let amount = json.field("exp")?;
        if self.is_formula(amount) {
            return Ok(Measure::SteadyState(self.term(amount)?));
        }
        let name = self.reward(json)?;
        if json.get("accumulate").is_none() {
            let own = self.leaves.rewards.last_mut().expect("it has just been added");
            (own.on_step, own.needs_assignment) = (true, true);
        }
        Ok(Measure::Reward { name, until: Until::LongRun })
    }

    /// Whether an expression is a bool, as far as its outermost operator shows.
    fn is_formula(&self, json: &Json) -> bool {
        let is_bool = |name: &str| self.bools.iter().any(|it| it == name);
        match (&json.value, json.op()) {
            (json::Value::Bool(_), _) => true,
            (json::Value::String(name), _) => is_bool(name),
            (_, Some("ite")) => json.get("then").is_some_and(|it| self.is_formula(it)),
            (_, Some("aa")) => json.get("exp").is_some_and(|it| self.is_formula(it)),
            (_, Some("call")) => json.text("function").is_ok_and(is_bool),
            (_, Some(name)) => match BINARY.iter().chain(&UNARY).find(|it| it.0 == name) {
                Some((_, op)) => op.is_logical() || op.is_comparison(),
                None => OTHERS.contains(&name),
            },
            _ => false,
        }
    }

    fn expectation(&mut self, json: &Json) -> Result<Measure<Term, Term>, Diagnostic> {
        json.object(&[
            "op",
            "exp",
            "accumulate",
            "reach",
            "step-instant",
            "time-instant",
            "reward-instants",
        ])?;
        let accumulates = !json.list("accumulate")?.is_empty();
        let instant = json.get("time-instant").or(json.get("step-instant"));
        let until = match (json.get("reach"), instant) {
            _ if let Some(instants) = json.get("reward-instants") => return Err(instants.error("reward instants are not supported")),
            _ if let Some(steps) = json.get("step-instant").filter(|_| !self.kind.is_discrete() || json.get("time-instant").is_some()) => {
                return Err(steps.error("a step instant is supported only alone, and in discrete time"));
            }
            (Some(goal), None) if accumulates => Until::Reached(self.term(goal)?),
            (None, Some(time)) if accumulates => Until::Time(self.term(time)?),
            (None, Some(time)) => Until::Instant(self.term(time)?),
            (None, None) if accumulates => Until::Forever,
            _ => return Err(json.error("an expectation is supported at an instant, or accumulated until one, until a goal or for ever")),
        };
        Ok(Measure::Reward { name: self.reward(json)?, until })
    }

    /// That of an object with an `exp`. If nothing accumulates, it is the value of the state.
    fn reward(&mut self, json: &Json) -> Result<RewardName<Term>, Diagnostic> {
        let (amount, ways) = (json.field("exp")?.clone(), json.list("accumulate")?);
        let mut own = Accumulation {
            amount,
            in_state: ways.is_empty(),
            on_exit: false,
            on_step: false,
            needs_assignment: false,
        };
        for way in ways {
            *match (way.string()?, self.kind.is_discrete()) {
                ("steps", _) => &mut own.on_step,
                ("exit", true) | ("time", false) => &mut own.in_state,
                ("exit", false) => &mut own.on_exit,
                ("time", true) => {
                    return Err(way.error("a model in discrete time accumulates \"steps\" or \"exit\""));
                }
                _ => return Err(way.error("expected \"steps\", \"time\" or \"exit\"")),
            } = true;
        }
        self.leaves.rewards.push(own);
        Ok(RewardName::Named(Leaves::name(self.leaves.rewards.len() - 1)))
    }

    fn path(&mut self, json: &Json) -> Result<Path, Diagnostic> {
        if !is_path(json) {
            return self.term(json).map(Path::State);
        }
        let name = json.text("op")?;
        let (keys, has_bounds): (&[_], _) = (
            if json.get("exp").is_some() { &["exp"] } else { &["left", "right"] },
            matches!(name, "U" | "W" | "R" | "F" | "G"),
        );
        json.object(
            &[
                &["op"][..],
                keys,
                if has_bounds { &["step-bounds", "time-bounds", "reward-bounds"] } else { &[] },
            ]
            .concat(),
        )?;
        let windows = self.windows(json)?;
        let mut part = |key| json.field(key).and_then(|it| self.path(it));
        Ok(match name {
            "¬" => Path::Not(part("exp")?.into()),
            "X" => Path::Next(part("exp")?.into()),
            "F" => Path::Eventually(windows, part("exp")?.into()),
            "G" => Path::Always(windows, part("exp")?.into()),
            "∧" => Path::Logic(Logic::And, vec![part("left")?, part("right")?]),
            "∨" => Path::Logic(Logic::Or, vec![part("left")?, part("right")?]),
            "⇒" => Path::Logic(Logic::Implies, vec![part("left")?, part("right")?]),
            "U" => Path::Binary(part("left")?.into(), Connective::Until, windows, part("right")?.into()),
            "W" => Path::Binary(part("left")?.into(), Connective::WeakUntil, windows, part("right")?.into()),
            _ => Path::Binary(part("left")?.into(), Connective::Release, windows, part("right")?.into()),
        })
    }

    fn windows(&mut self, json: &Json) -> Result<Vec<Window<Term>>, Diagnostic> {
        let mut ranges = Vec::from_iter(json.get("step-bounds").map(|it| (Counted::Steps, it)));
        ranges.extend(json.get("time-bounds").map(|it| (Counted::Time, it)));
        for bound in json.list("reward-bounds")? {
            if bound.object(&["exp", "accumulate", "bounds"])?.list("accumulate")?.is_empty() {
                return Err(bound.error("a bound on a reward needs something to accumulate"));
            }
            ranges.push((Counted::Reward(self.reward(bound)?), bound.field("bounds")?));
        }
        let window = |(counted, range): (_, &Json)| {
            range.object(&["lower", "lower-exclusive", "upper", "upper-exclusive"])?;
            let mut limit = |key: &str| {
                let strict = range.flag(&format!("{key}-exclusive"))?;
                range.get(key).map(|it| self.term(it).map(|at| Limit { at, strict })).transpose()
            };
            Ok(Window { counted, from: limit("lower")?, to: limit("upper")? })
        };
        ranges.into_iter().map(window).collect()
    }
}

/// The quantity, the comparison and the bound, if `json` compares a quantity with a leaf. An equation is a threshold
/// only at the ends of the scale.
fn threshold(json: &Json, op: Op) -> Result<Option<(&Json, Comparison, &Json)>, Diagnostic> {
    let (left, right) = (json.field("left")?, json.field("right")?);
    let is_quantity = |it: &Json| it.op().is_some_and(|op| QUANTITIES.contains(&op));
    let (quantity, bound, is_mirrored) = match () {
        _ if is_quantity(left) && is_leaf(right) => (left, right, false),
        _ if is_quantity(right) && is_leaf(left) => (right, left, true),
        _ => return Ok(None),
    };
    let level = if let json::Value::Number(digits) = &bound.value { property::decimal(digits) } else { None };
    let is_zero = level.as_ref().is_some_and(|it| it.is_zero());
    let is_top = level.is_some_and(|it| it.is_one()) && quantity.text("op")?.starts_with('P');
    let comparison = match (op, is_mirrored) {
        (Op::Less, false) | (Op::Greater, true) => Comparison::Below,
        (Op::AtMost, false) | (Op::AtLeast, true) => Comparison::AtMost,
        (Op::AtLeast, false) | (Op::AtMost, true) => Comparison::AtLeast,
        (Op::Greater, false) | (Op::Less, true) => Comparison::Above,
        (Op::Equal, _) if is_zero => Comparison::AtMost,
        (Op::Unequal, _) if is_zero => Comparison::Above,
        (Op::Equal, _) if is_top => Comparison::AtLeast,
        (Op::Unequal, _) if is_top => Comparison::Below,
        _ => return Ok(None),
    };
    Ok(Some((quantity, comparison, bound)))
}
