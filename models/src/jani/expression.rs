//! Expressions. Functions are written out where they are called, and an array is the list of its elements.

use dashu::rational::RBig;

use super::declarations::Scope;
use super::json::{self, Json};
use crate::expr::{self, End, MOST_DEPTH, Node, Op, Proviso, Type, too_deep};
use crate::{Diagnostic, Expr, Place};

/// The most expressions that are lowered, with each call written out.
const MOST_STEPS: usize = 20_000_000;
/// The most elements of an array, and the most values that a selection is tried with.
const MOST_ELEMENTS: i32 = 1 << 16;

/// The operators that have a `left` and a `right`, and are an [`Op`].
pub(super) const BINARY: [(&str, Op); 18] = [
    ("∧", Op::And),
    ("∨", Op::Or),
    ("⇒", Op::Implies),
    ("=", Op::Equal),
    ("≠", Op::Unequal),
    ("<", Op::Less),
    ("≤", Op::AtMost),
    ("≥", Op::AtLeast),
    (">", Op::Greater),
    ("+", Op::Add),
    ("-", Op::Subtract),
    ("*", Op::Multiply),
    ("/", Op::Divide),
    ("%", Op::Modulo),
    ("pow", Op::Power),
    ("log", Op::Log),
    ("min", Op::Min),
    ("max", Op::Max),
];

/// Those that have an `exp`.
pub(super) const UNARY: [(&str, Op); 3] = [("¬", Op::Not), ("floor", Op::Floor), ("ceil", Op::Ceil)];

#[derive(Clone, Debug)]
pub(super) enum Value {
    Scalar(Expr),
    Array(Vec<Value>),
}

/// Goes through all values of the nondeterministic selections in some assignments, which are lowered once for each.
#[derive(Default)]
pub(super) struct Selection {
    /// For each selection, the place of its present value among its values, and how many it has.
    picks: Vec<[usize; 2]>,
    met: usize,
}

impl Selection {
    /// The next combination, if there is one.
    pub(super) fn advance(mut self) -> Option<Self> {
        let last = self.picks.iter().rposition(|[pick, count]| pick + 1 < *count)?;
        self.picks.truncate(last + 1);
        self.picks[last][0] += 1;
        Some(Self { met: 0, ..self })
    }

    fn pick(&mut self, count: usize) -> usize {
        self.met += 1;
        self.picks.resize(self.picks.len().max(self.met), [0, count]);
        self.picks[self.met - 1][0]
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(elements: I) -> Self {
        Self::Array(elements.into_iter().collect())
    }
}

impl Value {
    /// Applies `combine` to each scalar and the one at its place in `other`, which must have the same lengths.
    pub(super) fn zip(
        &self,
        other: &Self,
        place: Place,
        combine: &mut impl FnMut(&Expr, &Expr) -> Result<Expr, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => combine(a, b).map(Self::Scalar),
            (Self::Array(a), Self::Array(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| a.zip(b, place, combine)).collect()
            }
            (Self::Array(_), Self::Array(_)) => {
                Err(Diagnostic::new("arrays of different lengths cannot take each other's place", place))
            }
            _ => Err(Diagnostic::new("an array and a single value cannot take each other's place", place)),
        }
    }

    fn choose(condition: &Expr, then: &Self, otherwise: &Self, place: Place) -> Result<Self, Diagnostic> {
        then.zip(otherwise, place, &mut |a, b| {
            Expr::apply(Op::Choose, vec![condition.clone(), a.clone(), b.clone()], place)
        })
    }

    /// The element that `index` picks from those of an array that start at `first`, by binary search.
    fn element(elements: &[Self], first: usize, index: &Expr) -> Result<Self, Diagnostic> {
        let (before, after) = elements.split_at(elements.len() / 2);
        if before.is_empty() {
            return Ok(after[0].clone());
        }
        let (middle, place) = (first + before.len(), index.place);
        let is_before = Expr::apply(Op::Less, vec![index.clone(), Expr::int(middle as i32, place)], place)?;
        match is_before.as_truth() {
            Some(true) => Self::element(before, first, index),
            Some(false) => Self::element(after, middle, index),
            None => Self::choose(
                &is_before,
                &Self::element(before, first, index)?,
                &Self::element(after, middle, index)?,
                place,
            ),
        }
    }
}

/// Refuses an expression of another type. A whole constant passes as an int, since tools differ on which are ints.
pub(super) fn admit(expr: Expr, ty: Type) -> Result<Expr, Diagnostic> {
    let expr = if ty == Type::Int { as_int(expr) } else { expr };
    ty.admit(expr.ty, expr.place).map(|()| expr)
}

fn as_int(expr: Expr) -> Expr {
    let value = expr.as_constant().filter(|_| expr.ty == Type::Real).map(expr::Value::real);
    let whole = value.filter(|it| it.is_int()).and_then(|it| i32::try_from(it.numerator()).ok());
    whole.map_or(expr.clone(), |it| Expr::int(it, expr.place))
}

fn real(number: RBig, place: Place) -> Expr {
    Expr::constant(expr::Value::Real(number), Type::Real, place)
}

impl<'a> Scope<'a> {
    pub(super) fn scalar(&mut self, json: &'a Json) -> Result<Expr, Diagnostic> {
        match self.value(json)? {
            Value::Scalar(expr) => Ok(expr),
            Value::Array(_) => Err(json.error("expected a single value, but this is an array")),
        }
    }

    pub(super) fn typed(&mut self, json: &'a Json, ty: Type) -> Result<Expr, Diagnostic> {
        admit(self.scalar(json)?, ty)
    }

    /// The value of an int that must not depend on the state.
    pub(super) fn integer(&mut self, json: &'a Json) -> Result<i32, Diagnostic> {
        let expr = self.typed(json, Type::Int)?;
        if !expr.variables().is_empty() {
            return Err(json.error("this must be constant, but it depends on the state"));
        }
        Ok(expr.evaluate(&[])?.int())
    }

    pub(super) fn value(&mut self, json: &'a Json) -> Result<Value, Diagnostic> {
        self.steps += 1;
        if self.depth > MOST_DEPTH {
            return Err(json
                .error(too_deep())
                .hint("a function may call itself only until constant arguments stop it"));
        } else if self.steps > MOST_STEPS {
            return Err(json.error(format!(
                "with its functions written out, the model has more than {MOST_STEPS} parts"
            )));
        }
        self.depth += 1;
        let value = match &json.value {
            json::Value::Bool(truth) => Ok(Value::Scalar(Expr::truth(*truth, json.place))),
            json::Value::Number(digits) => number(digits, json.place).map(Value::Scalar),
            json::Value::String(name) => self.name(name, json.place),
            json::Value::Object(_) => self.operation(json),
            _ => Err(json.expected("an expression")),
        };
        self.depth -= 1;
        value
    }

    pub(super) fn name(&self, name: &str, place: Place) -> Result<Value, Diagnostic> {
        if let Some((_, value)) = self.bound.iter().rfind(|it| it.0 == name) {
            return Ok(value.clone());
        }
        let tables = self.current.map(|it| &self.elements[it].names).into_iter().chain([&self.globals]);
        match tables.clone().find_map(|it| it.values.get(name)) {
            Some(Ok(Value::Scalar(expr))) => Ok(Value::Scalar(match &expr.node {
                Node::Variable(slot) => Expr::variable(*slot, expr.ty, place),
                _ => Expr::constant(expr.evaluate(&[])?, expr.ty, place),
            })),
            Some(other) => other.clone(),
            None => Err(Diagnostic::new(format!("unknown name `{name}`"), place)
                .suggest(name, tables.flat_map(|it| it.values.keys().copied()))),
        }
    }

    fn operation(&mut self, json: &'a Json) -> Result<Value, Diagnostic> {
        if json.get("distribution").is_some() {
            return Err(json.error("sampling from a distribution is not supported"));
        } else if let Some(constant) = json.get("constant") {
            let float = match constant.string()? {
                "e" => std::f64::consts::E,
                "π" => std::f64::consts::PI,
                other => return Err(constant.error(format!("unknown constant `{other}`"))),
            };
            self.assumptions.insert(json.error("this constant stands for its value in double precision"));
            return Ok(Value::Scalar(real(RBig::try_from(float).expect("it is finite"), json.place)));
        }
        match json.text("op")? {
            "ite" => {
                let (condition, then, otherwise) =
                    (self.typed(json.field("if")?, Type::Bool)?, json.field("then")?, json.field("else")?);
                match condition.as_truth() {
                    Some(holds) => self.value(if holds { then } else { otherwise }),
                    None => {
                        Value::choose(&condition, &self.value(then)?, &self.value(otherwise)?, json.place)
                    }
                }
            }
            "call" => self.call(json),
            "av" => json.field("elements")?.array()?.iter().map(|it| self.value(it)).collect(),
            "ac" => {
                let (name, length) = (json.text("var")?, self.integer(json.field("length")?)?);
                if !(0..=MOST_ELEMENTS).contains(&length) {
                    return Err(json.error(format!(
                        "the length of an array is from 0 to {MOST_ELEMENTS}, and not {length}"
                    )));
                }
                (0..length)
                    .map(|index| self.binding(name, Expr::int(index, json.place), json.field("exp")?))
                    .collect()
            }
            "aa" => {
                let array = self.value(json.field("exp")?)?;
                let (elements, index) = self.indexing(&array, json)?;
                let element = Value::element(elements, 0, &index)?;
                // With one element there is no comparison, so the index must be evaluated in another way.
                let is_valid = Expr::apply(Op::Equal, vec![index, Expr::int(0, json.place)], json.place)?;
                if elements.len() > 1 {
                    Ok(element)
                } else {
                    Value::choose(&is_valid, &element, &element, json.place)
                }
            }
            op => self.arithmetic(op, json).map(Value::Scalar),
        }
    }

    /// The elements of an `array`, and the index of an `access` to it, which is at fault where it is out of range.
    pub(super) fn indexing<'b>(
        &mut self,
        array: &'b Value,
        access: &'a Json,
    ) -> Result<(&'b [Value], Expr), Diagnostic> {
        let (index, place) = (self.typed(access.field("index")?, Type::Int)?, access.place);
        let elements = match array {
            Value::Array(elements) if !elements.is_empty() => elements,
            _ => return Err(access.error("this is no array, or has no elements")),
        };
        let within = |op, end| Expr::apply(op, vec![index.clone(), Expr::int(end, place)], place);
        let is_valid = Expr::apply(
            Op::And,
            vec![within(Op::AtLeast, 0)?, within(Op::Less, elements.len() as i32)?],
            place,
        )?;
        if is_valid.range(&self.bounds).truth() == Some(true) {
            return Ok((elements, index));
        }
        Ok((elements, Expr::apply(Op::Provided(Proviso::IndexInRange), vec![is_valid, index], place)?))
    }

    fn binding(&mut self, name: &'a str, value: Expr, body: &'a Json) -> Result<Value, Diagnostic> {
        self.bound.push((name, Value::Scalar(value)));
        let result = self.value(body);
        self.bound.pop();
        result
    }

    fn call(&mut self, json: &'a Json) -> Result<Value, Diagnostic> {
        let (name, arguments) = (json.text("function")?, json.field("args")?.array()?);
        let local = self.current.and_then(|it| self.elements[it].names.functions.get(name));
        let Some(&function) = local.or(self.globals.functions.get(name)) else {
            let unknown = json.field("function")?.error(format!("unknown function `{name}`"));
            return Err(unknown.suggest(name, self.globals.functions.keys().copied()));
        };
        let (parameters, owner) = (function.list("parameters")?, self.current.filter(|_| local.is_some()));
        if parameters.len() != arguments.len() {
            return Err(json.error(format!(
                "`{name}` takes {} arguments, and not {}",
                parameters.len(),
                arguments.len()
            )));
        } else if let Some(known) = self.known.get(&(function.place, owner)) {
            return Ok(known.clone());
        }
        let bound = parameters
            .iter()
            .zip(arguments)
            .map(|(it, argument)| Ok((it.text("name")?, self.value(argument)?)));
        let bound = bound.collect::<Result<_, Diagnostic>>()?;
        let outer = (
            std::mem::replace(&mut self.bound, bound),
            std::mem::replace(&mut self.current, owner),
            self.selection.take(),
        );
        let result = function.field("body").and_then(|body| self.value(body));
        (self.bound, self.current, self.selection) = outer;
        result.inspect(|value| {
            self.known.extend(arguments.is_empty().then(|| ((function.place, owner), value.clone())))
        })
    }

    fn arithmetic(&mut self, name: &str, json: &'a Json) -> Result<Expr, Diagnostic> {
        let apply = |op, operands| Expr::apply(op, operands, json.place);
        if let Some(&(_, op)) = BINARY.iter().find(|it| it.0 == name) {
            // A chain of these is flat, however long it is.
            let is_flat = matches!(op, Op::And | Op::Or | Op::Add | Op::Multiply);
            let (mut first, mut later) = (json, Vec::new());
            while later.is_empty() || (is_flat && first.op() == Some(name)) {
                later.push(first.field("right")?);
                first = first.field("left")?;
            }
            let operands = [first].into_iter().chain(later.into_iter().rev()).map(|it| self.scalar(it));
            let operands = operands.collect::<Result<Vec<_>, _>>()?;
            return match op {
                Op::Power | Op::Log => self.power_or_logarithm(op, operands, json),
                _ if op == Op::Modulo || op.is_comparison() => {
                    apply(op, operands.into_iter().map(as_int).collect())
                }
                _ => apply(op, operands),
            };
        } else if !matches!(name, "¬" | "floor" | "ceil" | "trc" | "abs" | "sgn") {
            let hint = "a selection must be rounded, as in `trc(nondet(...))`";
            let refusal = json.field("op")?.error(format!("the operator \"{name}\" is not supported here"));
            return Err(if name == "nondet" { refusal.hint(hint) } else { refusal });
        }
        let operand = json.field("exp")?;
        if operand.op() == Some("nondet") && matches!(name, "floor" | "ceil" | "trc") {
            return self.select(operand, name);
        }
        unary(name, self.scalar(operand)?, json.place)
    }

    /// A power of ints is an int only if its exponent cannot be negative.
    fn power_or_logarithm(
        &mut self,
        op: Op,
        mut operands: Vec<Expr>,
        json: &Json,
    ) -> Result<Expr, Diagnostic> {
        let is_whole = |it: &Expr| as_int(it.clone()).ty == Type::Int;
        let is_exact = op == Op::Power && is_whole(&operands[1]);
        let as_ints = Expr::apply(op, operands.clone(), json.place)?;
        let overflows = as_ints.as_constant().is_none() && as_ints.variables().is_empty();
        if overflows || operands[1].range(&self.bounds).lo < End::At(RBig::ZERO) {
            operands[0] = Expr::apply(
                Op::Multiply,
                vec![real(RBig::ONE, json.place), operands[0].clone()],
                json.place,
            )?;
        }
        let result = Expr::apply(op, operands, json.place)?;
        if !is_exact && !is_whole(&result) {
            self.assumptions.insert(
                json.error("a logarithm or a fractional power stands for its value in double precision"),
            );
        }
        Ok(result)
    }

    /// One of the values that a real selection can have once it is rounded. Its constraint compares it with whole
    /// constants, so the multiples of a half show all that it can be.
    fn select(&mut self, json: &'a Json, rounding: &str) -> Result<Expr, Diagnostic> {
        let (slot, place) = (self.slots.len(), json.place);
        let refusal = || {
            json.error("a selection is supported only between constant whole bounds, and in an assignment")
        };
        self.bounds.push([i32::MIN, i32::MAX]);
        let constraint =
            self.binding(json.text("var")?, Expr::variable(slot, Type::Real, place), json.field("exp")?);
        self.bounds.pop();
        let Value::Scalar(constraint) = constraint? else { return Err(refusal()) };
        let (constraint, mut ends) = (admit(constraint, Type::Bool)?, Vec::new());
        if !compares_with_ints(&constraint, slot, &mut ends) {
            return Err(refusal());
        }
        let (least, most) = (ends.iter().min().ok_or_else(refusal)?, ends.iter().max().ok_or_else(refusal)?);
        let (halves, mut values) = (2 * i64::from(*least) - 1..=2 * i64::from(*most) + 1, Vec::<Expr>::new());
        for half in halves.clone().take(2 * MOST_ELEMENTS as usize + 1) {
            let point = real(RBig::from(half) / RBig::from(2), place);
            let holds = constraint.substituted(&|_| Some(point.clone()))?.as_truth() == Some(true);
            if most.abs_diff(*least) >= MOST_ELEMENTS as u32
                || (holds && [*halves.start(), *halves.end()].contains(&half))
            {
                return Err(json.error("this selection has too many values"));
            }
            let value = unary(rounding, point, place)?;
            values.extend(
                (holds && values.last().is_none_or(|it| !it.is_same_formula(&value))).then_some(value),
            );
        }
        let selection = self.selection.as_mut().ok_or_else(refusal)?;
        values.get(selection.pick(values.len())).cloned().ok_or_else(|| json.error("no value satisfies this"))
    }
}

/// Whether `formula` is a combination of comparisons of the `slot` with ints. Those are added to the `ends`.
fn compares_with_ints(formula: &Expr, slot: usize, ends: &mut Vec<i32>) -> bool {
    let Node::Apply(op, operands) = &formula.node else { return false };
    match (&operands[0].node, operands.get(1).map(|it| &it.node)) {
        _ if op.is_logical() => operands.iter().all(|it| compares_with_ints(it, slot, ends)),
        (Node::Variable(own), Some(Node::Constant(expr::Value::Int(end))))
        | (Node::Constant(expr::Value::Int(end)), Some(Node::Variable(own))) => {
            ends.push(*end);
            *own == slot && op.is_comparison()
        }
        _ => false,
    }
}

fn unary(name: &str, operand: Expr, place: Place) -> Result<Expr, Diagnostic> {
    let (apply, int) = (|op, operands| Expr::apply(op, operands, place), |it| Expr::int(it, place));
    let of_operand = |op| apply(op, vec![operand.clone()]);
    let if_sign = |op, then, otherwise| {
        apply(Op::Choose, vec![apply(op, vec![operand.clone(), int(0)])?, then, otherwise])
    };
    match UNARY.iter().find(|it| it.0 == name) {
        Some(&(_, op)) => of_operand(op),
        None if name == "trc" && operand.ty == Type::Int => Ok(operand),
        None if name == "trc" => if_sign(Op::Less, of_operand(Op::Ceil)?, of_operand(Op::Floor)?),
        None if name == "abs" => if_sign(Op::Less, of_operand(Op::Negate)?, operand.clone()),
        None => if_sign(Op::Less, int(-1), if_sign(Op::Greater, int(1), int(0))?),
    }
}

/// Digits alone are an int, if they fit one.
fn number(text: &str, place: Place) -> Result<Expr, Diagnostic> {
    if let Ok(integer) = text.parse() {
        return Ok(Expr::int(integer, place));
    }
    let size = property::decimal(text.trim_start_matches('-'));
    let size = size.ok_or_else(|| Diagnostic::new("the exponent of this number is out of range", place))?;
    Ok(real(if text.starts_with('-') { -size } else { size }, place))
}
