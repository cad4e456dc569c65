//! Expressions as diagrams, with no rounding.

use std::cell::RefCell;

use dashu::rational::RBig;
use games::Interval;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::encoding::Encoding;
use crate::Expr;
use crate::dd::{Bits, Dd, Forest, Leaf, Operation, Set};
use crate::expr::{self, Node, Op, Type, Value};
use crate::system::Variable;

/// A rational by its place in a table, or a fault such as `1/0`. Its bits for 0 and 1 are those of false and true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Number(u64);

impl Number {
    pub(super) const ZERO: Self = Self(0);
    pub(super) const ONE: Self = Self(1);
    pub(super) const FAULT: Self = Self(u64::MAX);
}

impl Leaf for Number {
    fn bits(self) -> Bits {
        [self.0, 0]
    }

    fn of_bits(bits: Bits) -> Self {
        Self(bits[0])
    }
}

pub(super) struct Algebra {
    pub(super) forest: Forest,
    pub(super) encoding: Encoding,
    pub(super) variables: Vec<Variable>,
    numbers: RefCell<IndexSet<RBig, FxBuildHasher>>,
    /// Results, by the address of their expression. The expression is kept alive, so that its address is not reused.
    known: RefCell<FxHashMap<usize, (Expr, Dd<Number>)>>,
    of_variables: Vec<Dd<Number>>,
    plus: Operation,
    times: Operation,
}

impl Algebra {
    pub(super) fn new(forest: Forest, encoding: Encoding, variables: Vec<Variable>) -> Self {
        let numbers = RefCell::new([RBig::ZERO, RBig::ONE].into_iter().collect());
        let (plus, times, (known, of_variables)) =
            (forest.operation(), forest.operation(), Default::default());
        let mut algebra = Self { forest, encoding, variables, numbers, known, of_variables, plus, times };
        let of_variable = |(index, variable): (usize, &Variable)| {
            let value = |digits| variable.low.saturating_add_unsigned(digits).min(variable.high);
            let levels = algebra.encoding.levels(index, false);
            algebra.forest.tabulate(&levels, |digits| algebra.intern(value(digits).into()))
        };
        algebra.of_variables = algebra.variables.iter().enumerate().map(of_variable).collect();
        algebra
    }

    pub(super) fn intern(&self, number: RBig) -> Number {
        Number(self.numbers.borrow_mut().insert_full(number).0 as u64)
    }

    /// None for a fault.
    pub(super) fn exact(&self, number: Number) -> Option<RBig> {
        self.numbers.borrow().get_index(number.0 as usize).cloned()
    }

    fn value(&self, number: Number) -> Option<Value> {
        let exact = self.exact(number)?;
        let int = i32::try_from(exact.numerator()).ok().filter(|_| exact.is_int());
        Some(int.map_or(Value::Real(exact), Value::Int))
    }

    /// The states whose digits are within the range of each variable.
    pub(super) fn valid_states(&self) -> Set {
        self.variables.iter().enumerate().fold(self.forest.constant(true), |all, (index, variable)| {
            let levels = self.encoding.levels(index, false);
            all.and(&self.forest.tabulate(&levels, |digits| digits <= variable.high.abs_diff(variable.low)))
        })
    }

    /// The value of a propositional expression in each state.
    pub(super) fn of(&self, expr: &Expr) -> Dd<Number> {
        let (op, operands) = match &expr.node {
            Node::Constant(value) => return self.forest.constant(self.intern(value.real().into_owned())),
            Node::Variable(index) => return self.of_variables[*index].clone(),
            Node::Query(_) => unreachable!("the expression is propositional"),
            Node::Apply(op, operands) => (*op, operands),
        };
        let address = std::ptr::from_ref(&expr.node).addr();
        if let Some((_, known)) = self.known.borrow().get(&address) {
            return known.clone();
        }
        let (first, rest) = (self.of(&operands[0]), operands[1..].iter().map(|operand| self.of(operand)));
        let result = match (op, rest.len()) {
            (Op::Choose, _) => rest
                .zip([Number::ONE, Number::ZERO])
                .fold(self.where_is(&first, Number::FAULT).times(Number::FAULT), |all, (case, condition)| {
                    all.over(&case.within(&self.where_is(&first, condition)))
                }),
            (_, 0) => first.map(|a| self.apply(op, expr.ty, &[a])),
            _ => rest.fold(first, |all, next| all.zip(&next, |a, b| self.apply(op, expr.ty, &[a, b]))),
        };
        self.known.borrow_mut().insert(address, (expr.clone(), result.clone()));
        result
    }

    /// Frees what [`Self::of`] remembers.
    pub(super) fn forget(&self) {
        self.known.take();
    }

    fn apply(&self, op: Op, ty: Type, operands: &[Number]) -> Number {
        match (op, operands) {
            (Op::And | Op::Implies, &[Number::ONE, b]) | (Op::Or, &[Number::ZERO, b]) => b,
            (Op::Implies, [Number::ZERO, _]) => Number::ONE,
            (Op::And | Op::Or | Op::Implies, &[a, _]) => a,
            _ => {
                let values: Option<Vec<_>> = operands.iter().map(|&it| self.value(it)).collect();
                let result = values.and_then(|values| expr::apply(op, ty, &values).ok());
                result.map_or(Number::FAULT, |value| self.intern(value.real().into_owned()))
            }
        }
    }

    pub(super) fn where_is(&self, values: &Dd<Number>, wanted: Number) -> Set {
        values.map(|value| value == wanted)
    }

    /// Two sets: the states in which a formula holds, and those in which it is at fault. It is at fault if a conjunct
    /// cannot be evaluated and no other is false.
    pub(super) fn formula(&self, formula: &Expr) -> (Set, Set) {
        let (mut holds, mut may_hold) = (self.forest.constant(true), self.forest.constant(true));
        for conjunct in formula.conjuncts().iter().rev() {
            let values = self.of(conjunct);
            (holds, may_hold) =
                (holds.and(&self.where_is(&values, Number::ONE)), may_hold.and(&values.support()));
        }
        let faults = may_hold.outside(&holds);
        (holds, faults)
    }

    /// The value of a probability, a rate or a reward, and the states in which it is negative or cannot be evaluated.
    /// The value is 0 in those states.
    pub(super) fn amount(&self, expr: &Expr) -> (Dd<Number>, Set) {
        let values = self.of(expr);
        let faults = values.map(|value| self.exact(value).is_none_or(|exact| exact < RBig::ZERO));
        (values.outside(&faults), faults)
    }

    fn calculate(&self, a: Number, b: Number, operation: fn(RBig, RBig) -> RBig) -> Number {
        self.exact(a).zip(self.exact(b)).map_or(Number::FAULT, |(a, b)| self.intern(operation(a, b)))
    }

    pub(super) fn plus(&self, a: &Dd<Number>, b: &Dd<Number>) -> Dd<Number> {
        a.sum_as(self.plus, b, |a, b| self.calculate(a, b, |a, b| a + b))
    }

    pub(super) fn times(&self, a: &Dd<Number>, b: &Dd<Number>) -> Dd<Number> {
        a.product_as(self.times, b, |a, b| self.calculate(a, b, |a, b| a * b))
    }

    /// The quotient, which is 0 where `b` is.
    pub(super) fn over(&self, a: &Dd<Number>, b: &Dd<Number>) -> Dd<Number> {
        let inverse = |b| if b == Number::ZERO { b } else { self.calculate(Number::ONE, b, |a, b| a / b) };
        self.times(a, &b.map(inverse))
    }

    /// Encloses exact values, which are not negative, in floats.
    pub(super) fn rounded(&self, amounts: &Dd<Number>) -> Dd<Interval> {
        amounts.map(|amount| self.exact(amount).map_or(Interval::ZERO, |exact| Interval::around(&exact)))
    }
}
