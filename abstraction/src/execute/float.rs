//! Floating-point operations. A comparison is a term over the bits of its operands. No term stands for arithmetic, so its
//! result for an operand that is not known is the abstraction's pick.
//!
//! But `(double)rand() / RAND_MAX` is a monotone function of an integer, since rounding keeps order. So a comparison of
//! it with a known value, or its conversion to an integer, is a step function, whose steps bisection finds exactly.

use frontend::cfg::{
    BinaryOp, Condition, Expr, FloatOp, Number, Op, Real, RealRange, Rounding, Step, Width, signed,
};

use super::bytecode::Register;
use super::scaling::ClosedForm;
use super::value::Value;
use super::{Cause, Interpreter, Origin, Pause};
use crate::effort::INSTRUCTIONS_PER_WORD;
use crate::term::{Opaque, Term, TermId, Terms};
use crate::tuning::{FEW_SCALED_VALUES, MOST_SCALED_VALUES, MOST_STEPS};

/// The most nodes between the conversion of an integer and the reward that it sets.
const MOST_CHAINED: usize = 16;
/// The steps of a function from which their number is estimated.
const SAMPLED_STEPS: usize = 256;

/// An operation whose other operand, if it has one, is known.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub(super) op: FloatOp,
    /// None in the place of the one that varies.
    pub(super) operands: Vec<Option<Number>>,
    pub(super) width: Width,
}

/// A monotone function of an integer.
#[derive(Clone)]
pub(crate) struct Monotone {
    /// The integer, with its sign bit flipped if it is read with sign. So its order is that of unsigned numbers.
    pub(super) key: TermId,
    pub(super) flip: u128,
    pub(super) operations: Vec<Operation>,
}

impl Monotone {
    fn at(&self, terms: &Terms, key: u128, rounding: Rounding) -> Option<Number> {
        self.operations.iter().try_fold(
            Number::Integer(key ^ self.flip, terms.width(self.key)),
            |value, it| {
                let operands = it.operands.iter().map(|known| known.as_ref().unwrap_or(&value).clone());
                it.op.apply(&Vec::from_iter(operands), it.width, rounding)
            },
        )
    }

    /// Its values for the least and for the greatest key.
    fn ends(&self, terms: &Terms, rounding: Rounding) -> Option<[(u128, Number); 2]> {
        let end = |key| Some((key, self.at(terms, key, rounding)?));
        Some([end(terms.facts(self.key).least)?, end(terms.facts(self.key).greatest)?])
    }

    /// The steps of a function to the integers, unless they are too many. Each has its least key, and its value unless
    /// that depends on how the target rounds.
    fn steps(&self, terms: &Terms, rounding: Rounding) -> Option<Vec<(u128, Option<u128>)>> {
        let at = |key| match self.at(terms, key, rounding) {
            Some(Number::Integer(bits, _)) => (key, Some(bits)),
            _ => (key, None),
        };
        let (mut from, last) = (at(terms.facts(self.key).least), at(terms.facts(self.key).greatest));
        let mut steps = vec![from];
        while from.1 != last.1 {
            // A step is likely to be as long as the last one with a value like its own.
            let before = steps.windows(2).rfind(|pair| pair[0].1.is_some() == from.1.is_some());
            let guess = from.0.saturating_add(before.map_or(0, |pair| pair[1].0 - pair[0].0));
            let mut probes = [guess.saturating_sub(2), guess.saturating_add(2)].into_iter();
            let mut after = last;
            while after.0 - from.0 > 1 {
                let probe = probes.find(|&key| from.0 < key && key < after.0);
                let middle = at(probe.unwrap_or(from.0 + (after.0 - from.0) / 2));
                *(if middle.1 == from.1 { &mut from } else { &mut after }) = middle;
            }
            from = after;
            steps.push(from);
            // The steps are about equally long, so a few tell whether there will be too many.
            let is_hopeless = || {
                let beyond = (from.0 - steps[1].0)
                    .saturating_mul((MOST_STEPS / SAMPLED_STEPS * 2) as u128)
                    .saturating_add(from.0);
                beyond <= last.0 && at(beyond).1.is_some_and(|it| Some(it) != last.1)
            };
            (steps.len() <= MOST_STEPS && !(steps.len() == SAMPLED_STEPS && is_hopeless())).then_some(())?;
        }
        Some(steps)
    }

    /// The term that is each of the `steps` from its key on.
    pub(super) fn tree(&self, terms: &mut Terms, steps: &[(u128, TermId)]) -> TermId {
        if let [(_, value)] = *steps {
            return value;
        }
        let (low, high) = steps.split_at(steps.len() / 2);
        let first_high = terms.constant(high[0].0, terms.width(self.key));
        let (is_low, low, high) =
            (terms.below(self.key, first_high), self.tree(terms, low), self.tree(terms, high));
        terms.ite(is_low, low, high)
    }
}

/// IEEE 754's comparison. Apart from NaN, the order is that of the magnitudes as integers, negated where the sign is set.
fn compare(terms: &mut Terms, op: FloatOp, operands: [TermId; 2]) -> TermId {
    let width = terms.width(operands[0]);
    let infinity = if width == 32 { f32::INFINITY.to_bits().into() } else { f64::INFINITY.to_bits() };
    let (infinity, zero) = (terms.constant(infinity.into(), width), terms.constant(0, width));
    let [(a, a_is_nan), (b, b_is_nan)] = operands.map(|bits| {
        let (magnitude, is_negative) = (terms.extract(bits, 0, width - 1), terms.extract(bits, width - 1, 1));
        let magnitude = terms.resize(magnitude, width);
        let negated = terms.binary(BinaryOp::Sub, zero, magnitude);
        (terms.ite(is_negative, negated, magnitude), terms.below(infinity, magnitude))
    });
    let holds = match op {
        FloatOp::Eq => terms.equal(a, b),
        FloatOp::Lt => terms.binary(BinaryOp::SLt, a, b),
        _ => {
            let is_greater = terms.binary(BinaryOp::SLt, b, a);
            terms.not(is_greater)
        }
    };
    let [a_is_number, b_is_number] = [a_is_nan, b_is_nan].map(|it| terms.not(it));
    terms.conjunction(&[a_is_number, b_is_number, holds])
}

impl Interpreter<'_> {
    /// The bits of some NaN: its exponent is all ones, and its fraction is not 0.
    pub(super) fn nan_bits(&mut self, width: Width) -> Result<TermId, Pause> {
        let bits = self.unknown(Cause::Float, width)?;
        let infinity = match width {
            32 => f32::INFINITY.to_bits().into(),
            64 => f64::INFINITY.to_bits(),
            _ => return Ok(bits),
        };
        let fraction = Value::Known((1 << infinity.trailing_zeros()) - 1);
        let fraction = self.apply(BinaryOp::And, Value::Term(bits), fraction, width);
        let is_zero = self.apply(BinaryOp::Eq, fraction, Value::Known(0), width);
        let last = self.convert(is_zero, 1, width, false);
        let bits = self.apply(BinaryOp::Or, Value::Term(bits), last, width);
        Ok(self.apply(BinaryOp::Or, bits, Value::Known(infinity), width).term(&mut self.terms, width))
    }

    /// The floating-point value of that width, if it is a known one.
    pub(super) fn as_real(&self, value: Value, width: Width) -> Option<Real> {
        match value {
            Value::Known(bits) => Some(Real::from_bits(bits, width)),
            Value::Term(term) if let Term::Opaque(Opaque::Real(real)) = *self.terms.get(term) => {
                Some(self.terms.real(real).clone())
            }
            Value::Term(term) if self.terms.as_constant(term) == Some(0) => Some(Real::from_bits(0, width)),
            _ => None,
        }
    }

    /// Whether the value lies in the range, if that is known.
    pub(super) fn is_within(&self, value: Value, width: Width, range: RealRange) -> Option<bool> {
        let Some(function) = self.monotone(value) else {
            return self.as_real(value, width)?.is_within(range);
        };
        let ends = function.ends(&self.terms, self.program.architecture.rounding)?;
        let holds = |(_, end): &(u128, Number)| matches!(end, Number::Real(real) if real.is_within(range) == Some(true));
        ends.iter().all(holds).then_some(true)
    }

    /// `widths` are those of the operands and of the result. An integer is listed if it has few values.
    pub(super) fn float(
        &mut self,
        op: FloatOp,
        operands: &[Value],
        widths: [Width; 2],
    ) -> Result<Value, Pause> {
        let mut values = [operands[0], operands[operands.len() - 1]];
        if op.takes_integer() {
            let integer = self.number(values[0], widths[0])?;
            let had_answer = self.block.answer.is_some();
            values = [self.ask(0, integer)?.map_or(integer, Value::Known); 2];
            self.block.has_converted_answer |= had_answer && self.block.answer.is_none();
        }
        if let Some(&result) = self.float_results.get(&(op, widths, values)) {
            return Ok(result);
        }
        let number = |&value: &Value| match value {
            Value::Known(bits) if op.takes_integer() => Some(Number::Integer(bits.into(), widths[0])),
            Value::Term(term) if op.takes_integer() => {
                Some(Number::Integer(self.terms.as_constant(term)?, widths[0]))
            }
            _ => self.as_real(value, widths[0]).map(Number::Real),
        };
        let operands: Vec<Option<Number>> = values[..operands.len()].iter().map(number).collect();
        let numbers: Option<Vec<Number>> = operands.iter().cloned().collect();
        let result = match numbers
            .and_then(|numbers| op.apply(&numbers, widths[1], self.program.architecture.rounding))
        {
            Some(Number::Integer(bits, _)) => Value::constant(&mut self.terms, bits, widths[1]),
            Some(Number::Real(real)) => Value::Term(self.terms.of_real(&real)),
            None => {
                return match self.compare_bits(op, values, widths[0])? {
                    Some(holds) => Ok(Value::of(&self.terms, holds)),
                    None => self.unknown_float(Operation { op, operands, width: widths[1] }, values),
                };
            }
        };
        self.float_results.insert((op, widths, values), result);
        Ok(result)
    }

    /// If the next nodes just convert an integer and earn an affine function of it, runs them for this `integer`, and
    /// forgets the floats. Returns whether it is read with a sign.
    pub(crate) fn earn_affine(&mut self, integer: u64) -> Option<bool> {
        use FloatOp::{Add, Convert, Div, FromSigned, FromUnsigned, Mul};
        let &Step::Do(Op::Float(first, reading @ (FromSigned | FromUnsigned), _), _) = self.current_step()
        else {
            return None;
        };
        let mut chain = vec![first];
        self.block.answer = Some(Some(integer));
        for _ in 0..MOST_CHAINED {
            self.step().ok().filter(|()| self.block.has_converted_answer)?;
            let is_last = |it: &Expr| matches!(it, Expr::Var(var, _) if chain.last() == Some(var));
            let Step::Do(op, _) = self.current_step() else { return None };
            match op {
                Op::Skip => {}
                Op::Check(check) if matches!(&**check, Condition::Within(it, RealRange::Reward, _) if is_last(it)) =>
                    {}
                Op::Assign(var, it) if is_last(it) => chain.push(*var),
                Op::Float(var, op, operands) => match (op, &operands[..]) {
                    (Convert, [it])
                    | (Add | Mul | Div, [it, Expr::Real(_)])
                    | (Add | Mul, [Expr::Real(_), it])
                        if is_last(it) =>
                    {
                        chain.push(*var)
                    }
                    _ => return None,
                },
                Op::Earn(it) if is_last(it) => {
                    self.step().ok()?;
                    chain.into_iter().for_each(|var| *self.register(Register::of(var)) = Value::Forgotten);
                    return Some(reading == FromSigned);
                }
                _ => return None,
            }
        }
        None
    }

    fn monotone(&self, value: Value) -> Option<&Monotone> {
        if let Value::Term(term) = value { self.block.monotone.get(&term) } else { None }
    }

    /// None unless it is a comparison of values that are just what their bits say. With excess precision they are
    /// not. The bits of a result that is not modelled would just be costly.
    fn compare_bits(
        &mut self,
        op: FloatOp,
        values: [Value; 2],
        width: Width,
    ) -> Result<Option<TermId>, Pause> {
        let is_unmodelled = |value| {
            let Value::Term(term) = value else { return false };
            let fresh = self.terms.fresh_index(term).and_then(|index| self.block.fresh.get(index));
            fresh.is_some_and(|it| matches!(it.origin, Origin::Unmodelled(_)))
        };
        let has_bits =
            |it| !is_unmodelled(it) && self.as_real(it, width).is_none_or(|it| it.bits().is_some());
        if !matches!((op, width), (FloatOp::Eq | FloatOp::Lt | FloatOp::Le, 32 | 64))
            || self.program.architecture.rounding == Rounding::Extended
            || !values.into_iter().all(has_bits)
        {
            return Ok(None);
        }
        let (a, b) = (self.number(values[0], width)?, self.number(values[1], width)?);
        let operands = [a, b].map(|it| it.term(&mut self.terms, width));
        Ok(Some(compare(&mut self.terms, op, operands)))
    }

    fn unknown_float(&mut self, operation: Operation, values: [Value; 2]) -> Result<Value, Pause> {
        use FloatOp::{Le, Lt, ToSigned, ToUnsigned};
        let (op, width, rounding) = (operation.op, operation.width, self.program.architecture.rounding);
        let function = self.followed_by(operation, values);
        if matches!(op, Lt | Le | ToSigned | ToUnsigned) {
            let term = match function {
                Some(function) => self.step_function(&function, width)?,
                None => self.unknown(Cause::Float, width)?,
            };
            return Ok(Value::of(&self.terms, term));
        }
        // With a finite operand, the values that give a NaN lie at an end of the range, but for 0 / 0.
        let is_number =
            |(_, end): &(u128, Number)| matches!(end, Number::Real(real) if !real.value().is_nan());
        let is_plain = |it: &Number| matches!(it, Number::Real(real) if real.value().is_finite() && (op != FloatOp::Div || real.value() != 0.0));
        let function = function.filter(|it| {
            it.operations.last().into_iter().flat_map(|it| &it.operands).flatten().all(is_plain)
                && it.ends(&self.terms, rounding).is_some_and(|ends| ends.iter().all(is_number))
        });
        let symbol = self.unknown(Cause::Float, width)?;
        self.block.monotone.extend(function.map(|function| (symbol, function)));
        Ok(Value::of(&self.terms, symbol))
    }

    fn step_function(&mut self, function: &Monotone, width: Width) -> Result<TermId, Pause> {
        let rounding = self.program.architecture.rounding;
        let count = match function.ends(&self.terms, rounding) {
            Some([(_, Number::Integer(a, _)), (_, Number::Integer(b, _))]) => {
                signed(a.wrapping_sub(b), width).unsigned_abs()
            }
            _ => 0,
        };
        let has_sum = function.operations.iter().any(|it| matches!(it.op, FloatOp::Add | FloatOp::Sub));
        let rounds_each = rounding == Rounding::Strict || rounding == Rounding::Fused && !has_sum;
        if (FEW_SCALED_VALUES..=MOST_SCALED_VALUES).contains(&count) && rounds_each {
            let facts = self.terms.facts(function.key);
            let form = self
                .closed_forms
                .entry((function.operations.clone(), [function.flip, facts.least, facts.greatest]))
                .or_insert_with(|| {
                    self.executed += count as u64 * INSTRUCTIONS_PER_WORD;
                    ClosedForm::of(function, &self.terms)
                });
            if let Some(form) = form {
                return Ok(form.term(function, &mut self.terms, width));
            }
        }
        let Some(steps) = function.steps(&self.terms, rounding) else {
            return self.unknown(
                Cause::Construct("scaling a value to so many integers in floating point".into()),
                width,
            );
        };
        let is_open = steps.iter().any(|it| it.1.is_none());
        let open = if is_open { Some(self.unknown(Cause::Float, width)?) } else { None };
        let term = |(key, bits): (u128, Option<u128>)| {
            Some((key, bits.map(|it| self.terms.constant(it, width)).or(open)?))
        };
        let steps = Vec::from_iter(steps.into_iter().filter_map(term));
        Ok(function.tree(&mut self.terms, &steps))
    }

    /// The result of the operation as a monotone function, if it is one.
    fn followed_by(&mut self, operation: Operation, values: [Value; 2]) -> Option<Monotone> {
        use FloatOp::{
            Add, Convert, Div, FromSigned, FromUnsigned, Le, Lt, Mul, Neg, Sub, ToSigned, ToUnsigned,
        };
        let mut function = match (operation.op, &operation.operands[..], values) {
            (FromSigned | FromUnsigned, [None], [Value::Term(integer), _]) => {
                let width = self.terms.width(integer);
                let is_natural =
                    operation.op == FromUnsigned || self.terms.facts(integer).greatest >> (width - 1) == 0;
                let flip = u128::from(!is_natural) << (width - 1);
                let sign = self.terms.constant(flip, width);
                Monotone { key: self.terms.binary(BinaryOp::Xor, integer, sign), flip, operations: vec![] }
            }
            (Neg | Convert | ToSigned | ToUnsigned, [None], [value, _])
            | (Add | Sub | Mul | Div | Lt | Le, [None, Some(_)], [value, _])
            | (Add | Sub | Mul | Lt | Le, [Some(_), None], [_, value]) => self.monotone(value)?.clone(),
            (FloatOp::Math(function), [None], [value, _]) if function.keeps_order() => {
                self.monotone(value)?.clone()
            }
            _ => return None,
        };
        function.operations.push(operation);
        Some(function)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparisons_of_bits_are_those_of_the_processor() {
        let magnitudes = [0.0, 5e-324, 1e-40, 1.0, 1.5, f64::MAX, f64::INFINITY, f64::NAN];
        let (terms, values) = (&mut Terms::default(), magnitudes.map(|it| [it, -it]).concat());
        for (a, b) in itertools::iproduct!(values.clone(), values) {
            let narrow = [a, b].map(|it| it as f32);
            let doubles = ([a, b].map(|it| terms.constant(it.to_bits().into(), 64)), [a, b]);
            let floats = (narrow.map(|it| terms.constant(it.to_bits().into(), 32)), narrow.map(f64::from));
            for (operands, [a, b]) in [doubles, floats] {
                for (op, holds) in [(FloatOp::Eq, a == b), (FloatOp::Lt, a < b), (FloatOp::Le, a <= b)] {
                    assert_eq!(compare(terms, op, operands), terms.truth(holds), "{a} {op:?} {b}");
                }
            }
        }
    }
}
