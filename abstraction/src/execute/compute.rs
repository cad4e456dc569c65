//! Arithmetic on values that are not known words, and branching on them.

use frontend::cfg::{BinaryOp, Expr, Fault, GlobalId, Step, Var, Width};

use super::bytecode::Register;
use super::value::Value;
use super::{Branching, Cause, Chooser, Interpreter, Pause};
use crate::effort::INSTRUCTIONS_PER_TERM;
use crate::term::{Opaque, Substitution, Term, TermId};
use crate::tuning::{FEW_DIVISORS, FEW_RESULTS, MODERATE_CHOICE};

/// The operators that, with a constant, may leave few values of a wide one.
const NARROWING: [BinaryOp; 7] = {
    use BinaryOp::{AShr, And, LShr, SDiv, SRem, UDiv, URem};
    [URem, SRem, UDiv, SDiv, And, LShr, AShr]
};

/// The number of divisions and remainders at the start of [`NARROWING`].
const DIVISIONS: usize = 4;

impl Interpreter<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        a: Register,
        b: Register,
        width: Width,
    ) -> Result<Value, Pause> {
        let (x, y) = (*self.register(a), *self.register(b));
        // A dead counter is still added to, and stays forgotten. An address must not be lost in that way.
        if (op, x) == (BinaryOp::Add, Value::Forgotten) && matches!(y, Value::Known(_) | Value::Forgotten) {
            return Ok(x);
        } else if let (BinaryOp::Add | BinaryOp::Sub, Value::Known(_)) = (op, y)
            && let Some(result) = self.add_to_dead_counter(x, width)
        {
            return Ok(result);
        } else if let Some(result) = self.on_forgotten_bits(op, [x, y], width) {
            return Ok(result);
        }
        if width == self.pointer_width()
            && let Some(result) = self.on_addresses(op, x, y)?
        {
            return Ok(result);
        }
        let (is_comparison, was_exposed) = (op.compares(), self.state.has_exposed_address);
        let (a, mut b) = (self.operand(a, width)?, self.operand(b, width)?);
        // A program is taken not to piece an address together from the outcomes of comparisons.
        self.state.has_exposed_address &= was_exposed || !is_comparison;
        if let (Value::Term(_), Value::Term(divisor)) = (a, b)
            && NARROWING[..DIVISIONS].contains(&op)
            && self.precision.lists_divisors
            && self.terms.facts(divisor).greatest - self.terms.facts(divisor).least < FEW_DIVISORS
        {
            b = self.ask(1, b)?.map_or(b, Value::Known);
        }
        let result = self.apply(op, a, b, width);
        match (result, b) {
            (Value::Term(term), Value::Known(_)) if NARROWING.contains(&op) => self.narrowed(term),
            (Value::Term(term), _) if is_comparison => self.compared(term),
            _ => Ok(result),
        }
    }

    /// `a op b`, for numbers.
    pub(super) fn apply(&mut self, op: BinaryOp, a: Value, b: Value, width: Width) -> Value {
        if let (Value::Known(a), Value::Known(b)) = (a, b) {
            return Value::Known(super::run::apply(op, a, b, width as u8));
        }
        self.executed += INSTRUCTIONS_PER_TERM;
        let (a, b) = (a.term(&mut self.terms, width), b.term(&mut self.terms, width));
        let term = self.terms.binary(op, a, b);
        Value::of(&self.terms, term)
    }

    /// The result of a comparison. The precision says whether the state branches on it.
    fn compared(&mut self, term: TermId) -> Result<Value, Pause> {
        let (value, is_fresh) = (Value::Term(term), self.terms.facts(term).has_fresh);
        let is_due = match is_fresh {
            true => self.precision.isolates_draws && self.block.chooser != Some(Chooser::Abstraction),
            false => self.precision.branches_on_conditions,
        };
        Ok(self.list_if(is_due, value)?.map_or(value, Value::Known))
    }

    /// Branches on `value` if `is_due`, or if it was due when the last block ended at this instruction. That decision
    /// is stored in the state, so a state always branches on the same term.
    fn list_if(&mut self, is_due: bool, value: Value) -> Result<Option<u64>, Pause> {
        let mark = (self.state.frame().pc << u8::BITS | u32::from(u8::MAX), 0);
        if !self.state.answers.contains(&mark) {
            if !is_due {
                return Ok(None);
            }
            self.state.answers.push(mark);
        }
        self.ask(0, value)
    }

    /// The result of an operation that may leave few values of a wide draw. The precision says whether to list them.
    fn narrowed(&mut self, term: TermId) -> Result<Value, Pause> {
        let (value, facts) = (Value::Term(term), *self.terms.facts(term));
        if !facts.has_symbol() || facts.greatest - facts.least >= FEW_RESULTS {
            return Ok(value);
        }
        let is_drawn = facts.has_fresh && self.block.chooser == Some(Chooser::Chance);
        let is_moderate = facts.greatest - facts.least < MODERATE_CHOICE.into();
        let is_due = is_drawn && is_moderate && self.precision.lists_results;
        if let Some(known) =
            self.list_if(is_due || self.precision.listed_results.contains(&self.site()), value)?
        {
            return Ok(Value::Known(known));
        }
        if is_drawn {
            self.feedback.narrowings.insert(self.site());
        }
        Ok(value)
    }

    /// Arithmetic on an address that was cast to a signed integer is taken not to overflow.
    pub(super) fn without_overflow(
        &mut self,
        op: BinaryOp,
        a: Register,
        b: Register,
        width: Width,
    ) -> Result<Value, Pause> {
        let (x, y) = (*self.register(a), *self.register(b));
        if x.as_address(&mut self.terms).or(y.as_address(&mut self.terms)).is_some() {
            return self.binary(op, a, b, width);
        }
        let (a, b) = (self.operand(a, width)?, self.operand(b, width)?);
        let operands = [a, b].map(|value| value.term(&mut self.terms, width));
        let [x, y] = [0, 1].map(|index| match self.terms.as_constant(operands[index]) {
            Some(bits) => Expr::Const(bits, width),
            None => Expr::Var(Var::Global(GlobalId::new(index)), width),
        });
        if self.terms.may_overflow(op, operands[0], operands[1]) {
            let overflows =
                self.terms.of_expr(&Expr::overflows(op, &x, &y), &mut |_, id, _| operands[id.index()]);
            if self.require(0, Value::of(&self.terms, overflows.expect("it reads just the operands")))? == 1 {
                return Err(self.undefined(Fault::Overflow));
            }
        }
        Ok(self.apply(op, a, b, width))
    }

    pub(super) fn invert(&mut self, a: Register, width: Width) -> Result<Value, Pause> {
        let term = self.operand(a, width)?.term(&mut self.terms, width);
        let term = self.terms.not(term);
        Ok(Value::of(&self.terms, term))
    }

    /// A conversion just moves bits, so what is opaque stays so.
    pub(super) fn convert(&mut self, value: Value, from: Width, width: Width, by_sign: bool) -> Value {
        let term = value.term(&mut self.terms, from);
        let term = match by_sign {
            _ if width < from && self.terms.facts(term).has_opaque => self.terms.extract(term, 0, width),
            true => self.terms.sign_extend(term, width),
            false => self.terms.resize(term, width),
        };
        Value::of(&self.terms, term)
    }

    /// No term stands for one of two addresses or exact readings, so with those the state branches.
    pub(super) fn select(
        &mut self,
        condition: Register,
        a: Register,
        b: Register,
        width: Width,
    ) -> Result<Value, Pause> {
        let (condition, arms) = (self.operand(condition, 1)?, [*self.register(b), *self.register(a)]);
        let is_special = |&arm: &Value| match arm {
            Value::Term(term) => {
                self.terms.facts(term).has_address
                    || matches!(self.terms.get(term), Term::Opaque(Opaque::Real(_)))
            }
            _ => matches!(arm, Value::Pointer(..)),
        };
        if arms.iter().any(is_special)
            || self.precision.branches_on_conditions
            || matches!(condition, Value::Known(_))
        {
            return Ok(arms[self.require(0, condition)? as usize]);
        }
        let (a, b) = (self.operand(a, width)?, self.operand(b, width)?);
        let [condition, a, b] =
            [(condition, 1), (a, width), (b, width)].map(|it| it.0.term(&mut self.terms, it.1));
        let term = self.terms.ite(condition, a, b);
        Ok(Value::of(&self.terms, term))
    }

    /// The register's value as a number. It keeps what the abstraction picks for forgotten bytes, so that later
    /// reads agree.
    pub(super) fn operand(&mut self, register: Register, width: Width) -> Result<Value, Pause> {
        let value = *self.register(register);
        let number = self.number(value, width)?;
        let is_kept = |term| self.terms.facts(term).has_address || self.terms.has_real(term);
        if number != value
            && !matches!(value, Value::Pointer(..))
            && !matches!(value, Value::Term(term) if is_kept(term))
        {
            *self.register(register) = number;
        }
        Ok(number)
    }

    /// The value with nothing opaque in it. A floating-point value becomes its bits, and the abstraction picks what
    /// is unread or forgotten, and the bits of an address that its alignment leaves open.
    pub(super) fn number(&mut self, value: Value, width: Width) -> Result<Value, Pause> {
        match value {
            Value::Known(_) => return Ok(value),
            Value::Term(term) if !self.terms.facts(term).has_opaque => return Ok(value),
            _ => {}
        }
        let term = value.term(&mut self.terms, width);
        let mut parts = self.terms.parts(term);
        for part in &mut parts {
            let is_rearrangement =
                |id| self.terms.facts(id).has_opaque && !matches!(self.terms.get(id), Term::Sum(..));
            let leaves = self.terms.subterms(&[*part], is_rearrangement);
            let is_leaf = |&id: &TermId| {
                self.terms.facts(id).has_opaque
                    && matches!(self.terms.get(id), Term::Opaque(_) | Term::Sum(..))
            };
            let Some(leaf) = leaves.into_iter().find(is_leaf) else { continue };
            let bits = match *self.terms.get(leaf) {
                Term::Opaque(Opaque::Real(real)) => match self.terms.real(real).bits() {
                    Some(bits) => self.terms.constant(bits.into(), self.terms.width(leaf)),
                    None if self.terms.real(real).is_nan() => self.nan_bits(self.terms.width(leaf))?,
                    None => self.unknown(Cause::Float, self.terms.width(leaf))?,
                },
                Term::Opaque(opaque @ (Opaque::Unread(..) | Opaque::Forgotten)) => {
                    if let Opaque::Unread(site, offset) = opaque {
                        self.feedback.demanded.insert((site, offset));
                    }
                    self.unknown(Cause::Forgotten, self.terms.width(leaf))?
                }
                _ => self.address_bits(leaf)?,
            };
            *part = self.terms.substitute(*part, &mut Substitution::from_iter([(leaf, bits)]));
        }
        let term = self.terms.concat(&parts);
        Ok(Value::of(&self.terms, term))
    }

    /// The constant that a number is here. If it is a term the block ends, and the state branches on it. None if
    /// it has too many values. `place` tells apart what one instruction asks for.
    pub(super) fn ask(&mut self, place: u8, number: Value) -> Result<Option<u64>, Pause> {
        let term = match number {
            Value::Known(bits) => return Ok(Some(bits)),
            Value::Term(term) if self.terms.width(term) <= 64 => term,
            _ => return Ok(None),
        };
        let place = self.state.frame().pc << u8::BITS | u32::from(place);
        if let Some(&(_, answer)) = self.state.answers.iter().find(|&&(asked, _)| asked == place) {
            return Ok(Some(answer));
        }
        if let Some((_, answer)) = self.block.answered.filter(|it| it.0 == term) {
            // Answers are cleared just after a block's first node. One for a later node would be taken again in a loop.
            self.state.answers.extend((!self.block.has_moved).then_some((place, answer)));
            return Ok(Some(answer));
        }
        let answer = self.block.answer.take().ok_or(Pause::Branching(Branching::On(term)))?;
        self.block.answered = answer.filter(|_| self.precision.smashes_arrays).map(|answer| (term, answer));
        if self.precision.finds_zeros && matches!(self.current_step(), Step::Branch(..)) {
            self.note_found_zero(term, answer);
        }
        if self.precision.keeps_histories && matches!(self.current_step(), Step::Branch(..)) {
            self.note_outcome(answer);
        }
        if self.precision.partitions_traces && matches!(self.current_step(), Step::Branch(..)) {
            self.note_branch(term, answer);
        }
        self.state.answers.extend(answer.map(|answer| (place, answer)));
        Ok(answer)
    }

    pub(super) fn concretise(&mut self, value: Value, width: Width) -> Result<Value, Pause> {
        let number = self.number(value, width)?;
        Ok(self.ask(0, number)?.map_or(number, Value::Known))
    }

    /// As [`Self::ask`], for a step that cannot do without the constant.
    pub(super) fn require(&mut self, place: u8, number: Value) -> Result<u64, Pause> {
        self.ask(place, number)?.ok_or_else(|| self.give_up(Cause::TooManyValues))
    }
}
