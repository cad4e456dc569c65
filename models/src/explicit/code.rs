//! Expressions, compiled to read packed states in machine integers.
//!
//! Rationals are slow, so a part that needs them is evaluated once for each combination of the integers in it. Compiled
//! code builds no error messages. On an overflow or the like it sets a flag, and [`Expr::evaluate`] then finds the
//! value or the error.

use std::cmp::Ordering;

use dashu::rational::RBig;
use games::NumberId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calculator::Calculator;
use super::layout::{Field, Layout};
use super::negative;
use crate::expr::{Node, Op, Type, Value};
use crate::{Diagnostic, Expr};

/// A part that reads just one variable, of at most so many bits, is looked up in a table.
const TABLE_BITS: u32 = 8;
/// The most parts that one compiler tries that for, which bounds the time and the memory that tables take.
const MOST_TABLES: usize = 1024;
/// The most patterns that are all tested, with no branch between them.
const MOST_PATTERNS: usize = 32;

/// It is boxed because results pass through the inner loops.
pub(crate) type Fault = Box<Diagnostic>;

/// A propositional expression of the type bool or int.
pub(crate) struct Integer {
    code: Code,
    expr: Expr,
}

/// A probability, a rate or a reward.
pub(super) enum Amount {
    Constant(NumberId),
    Varying(Box<(Function, Expr, &'static str)>),
}

enum Code {
    Constant(i32),
    Variable(Field),
    /// Whether the stored bits are among the `count` values that start at `first`. That range may wrap around.
    Within {
        field: Field,
        first: u32,
        count: u32,
    },
    /// The value for each raw value of the field.
    Table(Field, Box<[i32]>),
    /// Whether the state has one of the patterns.
    Matches(Vec<Pattern>),
    Apply(Op, Box<[Code]>),
    Call(Box<Function>),
}

/// A conjunction of equations on the variables of one word: the bits of `mask` are those of `bits`.
#[derive(Clone, Copy)]
struct Pattern {
    word: u32,
    mask: u64,
    bits: u64,
}

/// An expression whose variables stand for the values of `arguments`.
pub(super) struct Function {
    id: i32,
    body: Expr,
    arguments: Vec<Code>,
}

/// The id of a function, and then its arguments.
type Call = SmallVec<[i32; 4]>;

/// Compiles expressions for one layout. Functions are cached by an id that is unique only within one compiler, so an
/// [`Evaluator`] must run the code of only one.
pub(crate) struct Compiler<'a> {
    pub(super) layout: &'a Layout,
    functions: i32,
    tables: usize,
}

/// Runs compiled code on one thread, and caches the results of its functions.
pub(crate) struct Evaluator<'a> {
    pub(super) layout: &'a Layout,
    integers: FxHashMap<Call, i32>,
    amounts: FxHashMap<Call, NumberId>,
    gave_up: bool,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        Self { layout, functions: 0, tables: 0 }
    }

    pub(crate) fn integer(&mut self, expr: &Expr) -> Integer {
        Integer { code: self.code(expr), expr: expr.clone() }
    }

    /// `noun` says what it is, should it be negative.
    pub(super) fn amount(&mut self, expr: &Expr, noun: &'static str, calculator: &mut Calculator) -> Amount {
        match expr.as_constant().map(|value| value.real()).filter(|value| **value >= RBig::ZERO) {
            Some(value) => Amount::Constant(calculator.intern(&value)),
            None => {
                let mut arguments = Vec::new();
                let body = self.abstracted(expr, &mut arguments);
                Amount::Varying(Box::new((self.function(body, arguments), expr.clone(), noun)))
            }
        }
    }

    fn code(&mut self, expr: &Expr) -> Code {
        let code = self.operations(expr);
        let is_leaf = |it: &Code| !matches!(it, Code::Apply(..) | Code::Call(_));
        let is_shallow = matches!(&code, Code::Apply(_, operands) if operands.iter().all(is_leaf));
        let is_shallow = is_shallow || matches!(&code, Code::Matches(all) if all.len() > 1);
        if !is_shallow || self.tables == MOST_TABLES {
            return code;
        }
        self.tables += 1;
        let table = self.layout.tabulate(expr, TABLE_BITS);
        table.map_or(code, |(variable, values)| Code::Table(self.layout.fields[variable], values.into()))
    }

    fn operations(&mut self, expr: &Expr) -> Code {
        let (op, operands) = match &expr.node {
            Node::Constant(value) => return Code::Constant(value.int()),
            Node::Variable(index) => return Code::Variable(self.layout.fields[*index]),
            Node::Query(_) => unreachable!("the expression is propositional"),
            Node::Apply(op, operands) => (*op, operands),
        };
        let is_native = !matches!(op, Op::Power | Op::Floor | Op::Ceil | Op::Round);
        if !is_native || operands.iter().any(|it| it.ty == Type::Real) {
            let mut arguments = Vec::new();
            let operands = operands.iter().map(|it| self.abstracted(it, &mut arguments)).collect();
            return Code::Call(Box::new(self.function(expr.with_operands(op, operands), arguments)));
        }
        let operands: Vec<_> = operands.iter().map(|it| self.code(it)).collect();
        match (op, &operands[..]) {
            (_, &[Code::Variable(field), Code::Constant(bound)]) if op.is_comparison() => {
                within(field, op, bound).unwrap_or_else(|| Code::Apply(op, operands.into()))
            }
            (Op::Not, &[Code::Variable(field)]) => Code::Within { field, first: 0, count: 1 },
            (Op::And | Op::Or, _) => junction(op, operands),
            _ => Code::Apply(op, operands.into()),
        }
    }

    /// Replaces each maximal integer subexpression of `expr` by a fresh variable, and adds its code to the `arguments`.
    fn abstracted(&mut self, expr: &Expr, arguments: &mut Vec<Code>) -> Expr {
        match &expr.node {
            Node::Constant(_) => expr.clone(),
            Node::Apply(op, operands) if expr.ty == Type::Real => {
                expr.with_operands(*op, operands.iter().map(|it| self.abstracted(it, arguments)).collect())
            }
            _ => {
                arguments.push(self.code(expr));
                Expr::variable(arguments.len() - 1, expr.ty, expr.place)
            }
        }
    }

    fn function(&mut self, body: Expr, arguments: Vec<Code>) -> Function {
        self.functions += 1;
        Function { id: self.functions, body, arguments }
    }
}

/// A conjunction or a disjunction, in which neighbouring equations are tested at once. The operands keep their order,
/// since an earlier one may guard a later one against a fault.
fn junction(op: Op, operands: Vec<Code>) -> Code {
    let mut joined = Vec::<Code>::new();
    for operand in operands {
        let both = joined.last().and_then(patterns).zip(patterns(&operand));
        let merged = both.and_then(|(earlier, later)| match (op, &earlier[..], &later[..]) {
            (Op::Or, ..) => Some([earlier, later].concat()).filter(|all| all.len() <= MOST_PATTERNS),
            (_, [a], [b]) if a.word == b.word && a.mask & b.mask == 0 => {
                Some(vec![Pattern { word: a.word, mask: a.mask | b.mask, bits: a.bits | b.bits }])
            }
            _ => None,
        });
        match (merged, joined.last_mut()) {
            (Some(all), Some(last)) => *last = Code::Matches(all),
            _ => joined.push(operand),
        }
    }
    if joined.len() == 1 { joined.remove(0) } else { Code::Apply(op, joined.into()) }
}

/// The formula as a disjunction of patterns, if it is an equation or such a disjunction.
fn patterns(formula: &Code) -> Option<Vec<Pattern>> {
    let (field, raw) = match *formula {
        Code::Matches(ref all) => return Some(all.clone()),
        Code::Variable(field @ Field { mask: 1, low: 0, .. }) => (field, 1),
        Code::Within { field, first, count: 1 } if first <= field.mask => (field, first),
        _ => return None,
    };
    Some(vec![Pattern { word: field.word, mask: field.bits(), bits: u64::from(raw) << field.shift }])
}

/// The comparison as one test of a range. None if it holds of all 2^32 values, whose count does not fit.
fn within(field: Field, op: Op, bound: i32) -> Option<Code> {
    let all = 1 << u32::BITS;
    let raw = i64::from(bound) - i64::from(field.low);
    let [at, after] = [raw, raw + 1].map(|it| it.clamp(0, all));
    let (first, end) = match op {
        Op::Equal => (at, after),
        Op::Unequal => (after, at + all),
        _ => {
            let cut = if op.accepts(Ordering::Equal) == op.accepts(Ordering::Less) { after } else { at };
            if op.accepts(Ordering::Less) { (0, cut) } else { (cut, all) }
        }
    };
    Some(Code::Within { field, first: first as u32, count: (end - first).try_into().ok()? })
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        Self { layout, integers: FxHashMap::default(), amounts: FxHashMap::default(), gave_up: false }
    }

    #[inline(always)]
    pub(crate) fn integer(&mut self, integer: &Integer, state: &[u64]) -> Result<i32, Fault> {
        let value = self.run(&integer.code, state);
        if self.gave_up { self.exactly(&integer.expr, state).map(|it| it.int()) } else { Ok(value) }
    }

    #[inline(always)]
    pub(crate) fn holds(&mut self, formula: &Integer, state: &[u64]) -> Result<bool, Fault> {
        self.integer(formula, state).map(|value| value != 0)
    }

    #[inline]
    pub(super) fn amount(
        &mut self,
        amount: &Amount,
        state: &[u64],
        calculator: &mut Calculator,
    ) -> Result<NumberId, Fault> {
        match amount {
            Amount::Constant(id) => Ok(*id),
            Amount::Varying(varying) => self.varying(varying, state, calculator),
        }
    }

    fn varying(
        &mut self,
        (function, expr, noun): &(Function, Expr, &str),
        state: &[u64],
        calculator: &mut Calculator,
    ) -> Result<NumberId, Fault> {
        let call = Some(self.call(function, state)).filter(|_| !self.gave_up);
        if let Some(&id) = call.as_ref().and_then(|call| self.amounts.get(call)) {
            return Ok(id);
        }
        let value = self.exactly(expr, state)?;
        if *value.real() < RBig::ZERO {
            return Err(self.layout.in_state(negative(noun, value.real().into_owned(), expr.place), state));
        }
        let id = calculator.intern(&value.real());
        self.amounts.extend(call.map(|call| (call, id)));
        Ok(id)
    }

    #[cold]
    pub(crate) fn exactly(&mut self, expr: &Expr, state: &[u64]) -> Result<Value, Fault> {
        self.gave_up = false;
        expr.evaluate(&self.layout.unpack(state)).map_err(|fault| self.layout.in_state(fault, state))
    }

    /// Most operands are leaves, which thus need no call.
    #[inline(always)]
    fn run(&mut self, code: &Code, state: &[u64]) -> i32 {
        match code {
            Code::Constant(value) => *value,
            Code::Variable(field) => field.get(state),
            Code::Within { field, first, count } => (field.raw(state).wrapping_sub(*first) < *count).into(),
            Code::Table(field, values) => values[field.raw(state) as usize],
            Code::Matches(all) => {
                all.iter().fold(false, |any, it| any | (state[it.word as usize] & it.mask == it.bits)).into()
            }
            Code::Apply(op, operands) => self.apply(*op, operands, state),
            Code::Call(function) => self.recall(function, state),
        }
    }

    fn apply(&mut self, op: Op, operands: &[Code], state: &[u64]) -> i32 {
        match op {
            Op::And => return operands.iter().all(|it| self.run(it, state) != 0).into(),
            Op::Or => return operands.iter().any(|it| self.run(it, state) != 0).into(),
            _ => {}
        }
        let mut a = self.run(&operands[0], state);
        let rest = match op {
            Op::Not => return a ^ 1,
            Op::Negate => return self.checked(a.checked_neg()),
            Op::Implies if a == 0 => return 1,
            Op::Provided(_) if a == 0 => return self.checked(None),
            Op::Choose if a == 0 => &operands[2..],
            Op::Choose => &operands[1..2],
            _ => &operands[1..],
        };
        for operand in rest {
            let b = self.run(operand, state);
            a = match op {
                Op::Implies | Op::Choose | Op::Provided(_) => b,
                Op::Add => self.checked(a.checked_add(b)),
                Op::Subtract => self.checked(a.checked_sub(b)),
                Op::Multiply => self.checked(a.checked_mul(b)),
                Op::Modulo => self.checked((b > 0).then(|| a.rem_euclid(b))),
                Op::Min => a.min(b),
                Op::Max => a.max(b),
                Op::Equal | Op::Iff => (a == b).into(),
                Op::Unequal => (a != b).into(),
                Op::Less => (a < b).into(),
                Op::AtMost => (a <= b).into(),
                Op::AtLeast => (a >= b).into(),
                Op::Greater => (a > b).into(),
                _ => unreachable!("{op:?} is compiled to a call"),
            };
        }
        a
    }

    #[inline]
    fn checked(&mut self, result: Option<i32>) -> i32 {
        self.gave_up |= result.is_none();
        result.unwrap_or(0)
    }

    fn call(&mut self, function: &Function, state: &[u64]) -> Call {
        let mut call = Call::new();
        call.push(function.id);
        function.arguments.iter().for_each(|argument| call.push(self.run(argument, state)));
        call
    }

    fn recall(&mut self, function: &Function, state: &[u64]) -> i32 {
        let call = self.call(function, state);
        let value = self.integers.get(&call).copied().or_else(|| {
            let value = function.body.evaluate(&call[1..]).ok()?.int();
            self.integers.insert(call, value);
            Some(value)
        });
        self.checked(value)
    }
}
