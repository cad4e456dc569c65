//! The values of expressions, and questions about those that are not constants.

use frontend::cfg::{BinaryOp, Expr, Real, Var, Width, mask, signed};

use super::state::Value;
use super::{Branching, Cause, Chooser, Machine, Pause};
use crate::term::{Opaque, Term, TermId};
use crate::tuning::FEW_RESULTS;

const NARROWING: [BinaryOp; 7] = {
    use BinaryOp::{AShr, And, LShr, SDiv, SRem, UDiv, URem};
    [URem, SRem, UDiv, SDiv, And, LShr, AShr]
};
/// The places of a step's own operands are below this.
const FIRST_INNER_PLACE: u32 = 6;

impl Machine<'_> {
    /// The value of `expr` for computing with: nothing in it is opaque or forgotten.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Value, Pause> {
        let term = match expr {
            &Expr::Const(bits, width) => return Ok(Value::constant(&mut self.terms, bits, width)),
            Expr::Real(real) => return Ok(Value::Known(real.bits(), real.width())),
            &Expr::Address(base) => return Ok(Value::Known(self.address_of(base), 64)),
            &Expr::Var(var, width) => return self.read(var, width),
            Expr::Not(operand) => match self.evaluate(operand)? {
                Value::Known(bits, width) => return Ok(Value::Known(!bits & mask(width) as u64, width)),
                value => {
                    let term = self.term(value);
                    self.terms.not(term)
                }
            },
            Expr::Binary(op, a, b) => match (self.evaluate(a)?, self.evaluate(b)?) {
                (Value::Known(a, width), Value::Known(b, _)) => {
                    let bits = op.apply(a.into(), b.into(), width) as u64;
                    return Ok(Value::Known(bits, if op.compares() { 1 } else { width }));
                }
                (a, b) => {
                    let (a, b) = (self.term(a), self.term(b));
                    let term = self.terms.binary(*op, a, b);
                    if NARROWING.contains(op) && self.terms.as_constant(b).is_some() {
                        return self.narrowed(expr, term);
                    }
                    term
                }
            },
            Expr::Ite(condition, then, otherwise) => match self.evaluate(condition)? {
                Value::Known(holds, _) => return self.evaluate(if holds == 1 { then } else { otherwise }),
                condition => {
                    let values = [condition, self.evaluate(then)?, self.evaluate(otherwise)?];
                    let [condition, then, otherwise] = values.map(|value| self.term(value));
                    self.terms.ite(condition, then, otherwise)
                }
            },
            Expr::Resize(operand, _) | Expr::SignExtend(operand, _) => {
                let value = self.evaluate(operand)?;
                return Ok(self.convert(expr, value));
            }
        };
        Ok(Value::of(&self.terms, term))
    }

    /// The value of an operation that may leave few values of a wide draw. The policy says whether to ask.
    fn narrowed(&mut self, operation: &Expr, term: TermId) -> Result<Value, Pause> {
        let (value, facts) = (Value::of(&self.terms, term), *self.terms.facts(term));
        let address = std::ptr::from_ref(operation).addr();
        if !facts.has_symbol() || facts.greatest - facts.least >= FEW_RESULTS {
            return Ok(value);
        }
        if self.precision.asks_at(address) {
            let place = self.place_of(operation);
            let answer = self.ask(place, value, 0)?;
            return Ok(answer.map_or(value, |bits| Value::Known(bits, operation.width())));
        }
        if facts.has_fresh && self.block.chooser == Some(Chooser::Chance) {
            self.precision.narrowings.insert(address);
        }
        Ok(value)
    }

    /// The place under which the answer for a part of an operand is kept.
    fn place_of(&mut self, expr: &Expr) -> u32 {
        FIRST_INNER_PLACE + self.inner_places.insert_full(std::ptr::from_ref(expr).addr()).0 as u32
    }

    /// The value of `expr` for copying: what is opaque stays so, if it is just moved.
    pub(super) fn fetch(&mut self, expr: &Expr) -> Result<Value, Pause> {
        match expr {
            &Expr::Var(var, _) => Ok(*self.state.variable(var)),
            Expr::Real(real) => Ok(Value::Term(self.terms.of_real(real))),
            Expr::Resize(operand, _) | Expr::SignExtend(operand, _) => {
                let value = self.fetch(operand)?;
                Ok(self.convert(expr, value))
            }
            Expr::Ite(condition, then, otherwise) => match self.evaluate(condition)? {
                Value::Known(holds, _) => self.fetch(if holds == 1 { then } else { otherwise }),
                condition => {
                    // No term stands for one of two exact readings, so a probability has to know which.
                    let arms = [self.fetch(otherwise)?, self.fetch(then)?];
                    let is_real = |&arm: &Value| matches!(arm, Value::Term(term) if matches!(self.terms.get(term), Term::Opaque(Opaque::Real(_))));
                    if arms.iter().any(is_real) {
                        let place = self.place_of(expr);
                        return Ok(arms[self.require(place, condition)? as usize]);
                    }
                    self.evaluate(expr)
                }
            },
            _ => self.evaluate(expr),
        }
    }

    /// The value of `conversion`, given that of its operand.
    fn convert(&mut self, conversion: &Expr, value: Value) -> Value {
        let (Expr::Resize(operand, width) | Expr::SignExtend(operand, width)) = conversion else {
            return value;
        };
        let by_sign = matches!(conversion, Expr::SignExtend(..));
        if let Value::Known(bits, from) = value {
            let bits = if by_sign { signed(bits.into(), from) as u128 } else { bits.into() };
            return Value::constant(&mut self.terms, bits & mask(*width), *width);
        }
        let term = value.term(&mut self.terms, operand.width());
        let term =
            if by_sign { self.terms.sign_extend(term, *width) } else { self.terms.resize(term, *width) };
        Value::of(&self.terms, term)
    }

    /// A result of [`Self::evaluate`] as a term.
    pub(super) fn term(&mut self, value: Value) -> TermId {
        debug_assert_ne!(value, Value::Forgotten);
        value.term(&mut self.terms, 0)
    }

    #[inline]
    fn read(&mut self, var: Var, width: Width) -> Result<Value, Pause> {
        match *self.state.variable(var) {
            known @ Value::Known(..) => Ok(known),
            Value::Term(term) if !self.terms.facts(term).has_opaque => Ok(Value::Term(term)),
            opaque => self.materialise(var, opaque, width),
        }
    }

    /// Replaces floating-point values by their bits, and lets the abstraction pick what is unread or
    /// forgotten. The variable keeps those picks, so that later reads agree.
    fn materialise(&mut self, var: Var, opaque: Value, width: Width) -> Result<Value, Pause> {
        let term = opaque.term(&mut self.terms, width);
        let mut parts = self.terms.parts(term);
        let mut picked = false;
        for part in &mut parts {
            let leaves = self.terms.subterms(&[*part], |id| self.terms.facts(id).has_opaque);
            let opaque = leaves.into_iter().find_map(|leaf| match *self.terms.get(leaf) {
                Term::Opaque(opaque) => Some((leaf, opaque)),
                _ => None,
            });
            match opaque {
                None => {}
                Some((leaf, Opaque::Real(real))) => {
                    let bits =
                        self.terms.constant(self.terms.real(real).bits().into(), self.terms.width(leaf));
                    *part = self.terms.substitute(*part, &mut [(leaf, bits)].into_iter().collect());
                }
                Some((_, opaque)) => {
                    if let Opaque::Unread(site, offset) = opaque {
                        self.precision.demanded.insert((site, offset));
                    }
                    *part = self.unknown(Cause::Forgotten, self.terms.width(*part))?;
                    picked = true;
                }
            }
        }
        let term = self.terms.concat(&parts);
        let value = Value::of(&self.terms, term);
        if picked {
            *self.state.variable(var) = value;
        }
        Ok(value)
    }

    /// A result of [`Self::fetch`] as a floating-point value, if it is a known one.
    pub(super) fn as_real(&mut self, value: Value) -> Option<Real> {
        match value {
            Value::Known(bits, width @ (32 | 64)) => Some(Real::from_bits(bits, width)),
            Value::Term(term) => match *self.terms.get(term) {
                Term::Opaque(Opaque::Real(real)) => Some(self.terms.real(real).clone()),
                _ => None,
            },
            _ => None,
        }
    }

    /// The constant that `value`, operand number `place` of the current step, is here, plus `bias`. This
    /// pauses to ask if need be, and is none if the answer is that there are too many.
    pub(super) fn ask(&mut self, place: u32, value: Value, bias: u64) -> Result<Option<u64>, Pause> {
        if let Some(&(_, answer)) = self.state.answers.iter().find(|&&(asked, _)| asked == place) {
            return Ok(Some(answer));
        }
        let term = match value {
            Value::Known(bits, _) => return Ok(Some(bits.wrapping_add(bias))),
            Value::Term(term) if self.terms.width(term) <= 64 => term,
            _ => return Ok(None),
        };
        let answer = self.block.answer.take().ok_or(Pause::Branching(Branching::On(term)))?;
        let answer = answer.map(|answer| answer.wrapping_add(bias));
        self.state.answers.extend(answer.map(|answer| (place, answer)));
        Ok(answer)
    }

    /// As [`Self::ask`], for a step that cannot do without the constant.
    #[inline]
    pub(super) fn require(&mut self, place: u32, value: Value) -> Result<u64, Pause> {
        if let Value::Known(bits, _) = value {
            return Ok(bits);
        }
        self.ask(place, value, 0)?.ok_or_else(|| self.give_up(Cause::TooManyValues))
    }
}
