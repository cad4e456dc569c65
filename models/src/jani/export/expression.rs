//! Expressions. Numbers are written as quotients of ints, so that every reader gets them exactly.

use dashu::base::DivRem;
use dashu::integer::IBig;
use dashu::rational::RBig;
use serde_json::{Value, json};

use super::Writer;
use crate::Expr;
use crate::expr::{End, Node, Op, Type};
use crate::jani::expression::{BINARY, UNARY};

/// An int that does not fit 32 bits is written in this base.
const BASE: i32 = 1_000_000_000;

/// `json!` would copy its operands, which takes quadratic time on a deep expression.
pub(super) fn operation<const N: usize>(op: &str, members: [(&str, Value); N]) -> Value {
    members.into_iter().chain([("op", op.into())]).collect()
}

pub(super) fn binary(op: &str, left: Value, right: Value) -> Value {
    operation(op, [("left", left), ("right", right)])
}

pub(super) fn number(number: &RBig) -> Value {
    let numerator = integer(number.numerator());
    if number.is_int() {
        numerator
    } else {
        binary("/", numerator, integer(&number.denominator().clone().into()))
    }
}

fn integer(number: &IBig) -> Value {
    if let Ok(small) = i32::try_from(number) {
        return json!(small);
    }
    let (high, low) = number.div_rem(IBig::from(BASE));
    binary("+", binary("*", integer(&high), json!(f64::from(BASE))), integer(&low))
}

/// A balanced tree, since readers limit the depth.
pub(super) fn chain(op: &str, mut operands: Vec<Value>) -> Value {
    match operands.len() {
        1 => operands.remove(0),
        count => {
            let later = operands.split_off(count.div_ceil(2));
            binary(op, chain(op, operands), chain(op, later))
        }
    }
}

impl Writer<'_> {
    /// It is propositional.
    pub(super) fn expression(&self, expr: &Expr) -> Value {
        match &expr.node {
            Node::Constant(value) if expr.ty == Type::Bool => json!(value.is_true()),
            Node::Constant(value) => number(&value.real()),
            Node::Variable(index) => json!(self.variables[*index]),
            Node::Apply(Op::Modulo, operands) if operands[0].range(&self.bounds).lo < End::At(RBig::ZERO) => {
                // Readers differ on the remainder of a negative number.
                let [left, right] = [0, 1].map(|index| self.expression(&operands[index]));
                binary("%", binary("+", binary("%", left, right.clone()), right.clone()), right)
            }
            Node::Apply(Op::Power, operands) if expr.ty == Type::Int => operation(
                "floor",
                [("exp", apply(Op::Power, operands.iter().map(|it| self.expression(it)).collect()))],
            ),
            Node::Apply(op, operands) => apply(*op, operands.iter().map(|it| self.expression(it)).collect()),
            Node::Query(_) => unreachable!("the expression is propositional"),
        }
    }
}

pub(super) fn apply(op: Op, mut operands: Vec<Value>) -> Value {
    let mut last = || operands.pop().expect("it has that many operands");
    match op {
        Op::Choose => operation("ite", [("else", last()), ("then", last()), ("if", last())]),
        Op::Provided(_) => last(),
        Op::Negate => binary("-", json!(0), last()),
        Op::Round => operation("floor", [("exp", binary("+", last(), json!(0.5)))]),
        Op::Iff => chain("=", operands),
        _ if let Some((name, _)) = UNARY.iter().find(|it| it.1 == op) => operation(name, [("exp", last())]),
        _ => chain(BINARY.iter().find(|it| it.1 == op).expect("the others are binary").0, operands),
    }
}
