//! Choices. A state branches on a narrow one, with an edge for each value. A wide one is a fresh symbol.

use std::ops::RangeInclusive;

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, Choice, Fault, RealRange, Width, mask, signed};
use games::NumberId;

use super::value::Value;
use super::{Branching, Cause, Chooser, Fresh, Interpreter, Origin, Pause};
use crate::term::{Opaque, Symbol, TermId};
use crate::tuning::{MANY_DRAWS, MOST_LISTED, NARROW_CHOICE};

/// A choice whose operand is known.
#[derive(Clone, Copy)]
pub(crate) enum Request {
    /// With the probabilities of false and of true.
    Coin([NumberId; 2]),
    /// A value below this one.
    Below(u64, Chooser),
    /// A signed value from the first to the second.
    Between(i64, i64),
    Any,
}

/// Makes the choices of one run.
pub(crate) trait Oracle {
    /// The value of that width. None ends the run.
    fn choose(&mut self, at: &Interpreter, request: Request, width: Width) -> Option<u128>;

    /// What the adversary puts in `size` bytes of memory. The step has picked `before` bytes so far.
    fn bytes(&mut self, at: &Interpreter, before: u64, size: u64) -> Vec<u8>;
}

impl Interpreter<'_> {
    pub(super) fn choose(
        &mut self,
        choice: &Choice,
        operand: Option<Value>,
        width: Width,
    ) -> Result<Value, Pause> {
        let operand = operand.unwrap_or(Value::Forgotten);
        let request = match choice {
            Choice::Unmodelled(what) => {
                return self
                    .unknown(Cause::Construct(what.clone()), width)
                    .map(|it| Value::of(&self.terms, it));
            }
            Choice::Coin(_) => Request::Coin(self.sides(operand)?),
            Choice::Any => Request::Any,
            Choice::Uniform(_) => {
                let count = self.number(operand, width)?;
                Request::Below(self.require(0, count)?, Chooser::Chance)
            }
            Choice::Ndet(_) | Choice::Between(..) => match (self.number(operand, width)?, choice) {
                (Value::Known(count), Choice::Ndet(_)) => Request::Below(count, Chooser::Adversary),
                (Value::Known(most), &Choice::Between(least, _)) => {
                    Request::Between(least.into(), signed(most.into(), width).max(least.into()) as i64)
                }
                (bound, _) => {
                    let least = if let Choice::Between(least, _) = *choice { Some(least) } else { None };
                    let value = self.pick_up_to_term(bound, least, width)?;
                    self.record_choice(0, value, width);
                    return Ok(value);
                }
            },
        };
        if matches!(request, Request::Below(count, _) if signed(count.into(), width) < 1) {
            return Err(self.undefined(Fault::EmptyRange));
        }
        if let Some(mut oracle) = self.oracle.take() {
            let bits = oracle.choose(self, request, width);
            self.oracle = Some(oracle);
            let bits = bits.ok_or_else(|| self.give_up(Cause::Forgotten))?;
            return Ok(Value::constant(&mut self.terms, bits, width));
        }
        let value = match request {
            Request::Coin(sides) => {
                Value::Known(match sides.iter().position(|&side| side == NumberId::ONE) {
                    Some(certain) => certain as u64,
                    None => self.answer(Branching::Coin(sides))?,
                })
            }
            Request::Below(count, chooser) => self.pick(chooser, u128::from(count) - 1, width, true)?,
            Request::Between(0, most) => self.pick(Chooser::Adversary, most as u128, width, true)?,
            Request::Between(least, most) => {
                let value = self.pick(Chooser::Adversary, most.abs_diff(least).into(), width, false)?;
                self.apply(BinaryOp::Add, value, Value::Known(least as u64 & mask(width) as u64), width)
            }
            Request::Any
                if self.picks_real(width)
                    && let Some([interval, sample]) = self.pick_interval(width)? =>
            {
                self.record_choice(0, sample, width);
                return Ok(interval);
            }
            Request::Any if let Some(listed) = self.listed_range() => self.pick_by_range(listed, width)?,
            Request::Any => self.pick(Chooser::Adversary, mask(width), width, true)?,
        };
        self.record_choice(0, value, width);
        Ok(value)
    }

    /// What names the current step's choice in the reduced and in the whole program (see [`frontend::cfg::Tag`]).
    pub(crate) fn key(&self) -> u64 {
        let keys = self.stack().map(|(function, node)| self.program.functions[function].nodes[node].tag.key);
        keys.fold(0, u64::wrapping_add)
    }

    /// Records what the current step has chosen from byte `offset` on.
    fn record_choice(&mut self, offset: u64, value: Value, width: Width) {
        let Some(mut record) = self.record.take() else { return };
        let (key, term) = (self.key().wrapping_add(offset), value.term(&mut self.terms, width));
        let (term, size) = (self.terms.resize(term, width.next_multiple_of(8)), width.div_ceil(8).into());
        for at in 0..size {
            let from = 8 * self.program.architecture.significance(at, size) as Width;
            record.push((key.wrapping_add(at), self.terms.extract(term, from, 8)));
        }
        self.record = Some(record);
    }

    /// The exact reading of a value that must lie in the `range`. If just an interval is known, player 1 picks one of its ends. A coin or a
    /// reward in between is worth a mixture of the two, so that is sound.
    pub(super) fn exact(&mut self, value: Value, range: RealRange) -> Result<RBig, Pause> {
        let known = self.as_real(value, 64).and_then(|real| real.is_within(range).zip(real.exact_ends()));
        let (is_within, [least, greatest]) = known.ok_or_else(|| self.give_up(Cause::Inexact))?;
        if !is_within {
            return Err(self.undefined(range.fault()));
        } else if least == greatest {
            return Ok(least);
        }
        let is_greatest = self.unknown(Cause::Inexact, 1)?;
        Ok(if self.require(0, Value::of(&self.terms, is_greatest))? == 1 { greatest } else { least })
    }

    /// The probabilities of false and of true.
    fn sides(&mut self, probability: Value) -> Result<[NumberId; 2], Pause> {
        if let Some(&sides) = self.coins.get(&probability) {
            return Ok(sides);
        }
        let heads = self.exact(probability, RealRange::Probability)?;
        let sides = [self.numbers.intern(&(RBig::ONE - &heads)), self.numbers.intern(&heads)];
        if self.as_real(probability, 64).is_some_and(|real| real.exact().is_some()) {
            self.coins.insert(probability, sides);
        }
        Ok(sides)
    }

    pub(super) fn answer(&mut self, branching: Branching) -> Result<u64, Pause> {
        self.block.answer.take().flatten().ok_or(Pause::Branching(branching))
    }

    /// A value from 0 to `greatest`. One that is `copied` may be left unread.
    fn pick(&mut self, chooser: Chooser, greatest: u128, width: Width, copied: bool) -> Result<Value, Pause> {
        if greatest == 0 {
            return Ok(Value::constant(&mut self.terms, 0, width));
        }
        let (site, bits) = (self.site(), greatest.ilog2() + 1);
        let drawn = chooser == Chooser::Chance;
        let most = if drawn { self.precision.most_listed_draws } else { self.precision.most_listed_choices };
        let listable = greatest < MOST_LISTED;
        let unread =
            copied && !drawn && self.precision.lazy_scalars && !self.precision.read.contains_key(&site);
        let wanted = self.precision.listed.contains(&site) || self.precision.lazy_scalars && !unread;
        let term = if greatest < most.into() || listable && wanted {
            let count = greatest as u32 + 1;
            let answer =
                self.answer(if drawn { Branching::Uniform(count) } else { Branching::Ndet(count) })?;
            return Ok(Value::constant(&mut self.terms, answer.into(), width));
        } else if !drawn && !self.precision.inputs.is_empty() {
            self.pick_input()?;
            let value = self.next_of_input(greatest).unwrap_or(0);
            return Ok(Value::constant(&mut self.terms, value, width));
        } else if unread {
            let bytes: Vec<_> = (0..bits.div_ceil(8))
                .map(|offset| self.terms.opaque(Opaque::Unread(site, offset), 8))
                .collect();
            self.terms.concat(&bytes)
        } else {
            if !drawn && (self.precision.listed.contains(&site) || self.precision.offers_small_values) {
                // The extremes are offered beside the symbol, which stands for them too. They need no predicates.
                let small = 0..if self.precision.offers_small_values { NARROW_CHOICE.into() } else { 1 };
                let extremes = Vec::from_iter(small.chain([greatest / 2, greatest / 2 + 1, greatest]));
                if let Some(&extreme) =
                    extremes.get(self.answer(Branching::Ndet(extremes.len() as u32 + 1))? as usize)
                {
                    return Ok(Value::constant(&mut self.terms, extreme, width));
                }
            }
            self.admit(chooser)?;
            self.feedback.has_many_draws |= drawn && self.block.fresh.len() > MANY_DRAWS;
            let is_again = || self.block.fresh.iter().any(|it| it.origin == Origin::Site(site));
            if drawn && self.precision.isolates_draws && is_again() {
                return Err(Pause::Branching(Branching::None));
            }
            self.feedback.has_wide_choice |= !drawn;
            self.feedback.has_wide_draw |= drawn;
            let symbol = self.fresh(Fresh { greatest, origin: Origin::Site(site) }, bits);
            self.terms.up_to(symbol, greatest)
        };
        let term = self.terms.resize(term, width);
        Ok(Value::of(&self.terms, term))
    }

    fn listed_range(&self) -> Option<RangeInclusive<i64>> {
        self.precision.listed_ranges.get(&self.stack().next_back()?).cloned()
    }

    /// The adversary's pick of any value: one of those `listed`, a greater one or a less one. There must be some of each.
    fn pick_by_range(&mut self, listed: RangeInclusive<i64>, width: Width) -> Result<Value, Pause> {
        let (first, last, half) = (*listed.start(), *listed.end(), 1 << (width - 1));
        let count = last.abs_diff(first) + 1;
        let (least, others) = match self.answer(Branching::Ndet(count as u32 + 2))? {
            answer if answer < count => {
                return Ok(Value::constant(
                    &mut self.terms,
                    (first + answer as i64) as u128 & mask(width),
                    width,
                ));
            }
            answer if answer == count => (last as u128 + 1, half - last as u128 - 1),
            _ => (half, half - u128::from(first.unsigned_abs())),
        };
        self.admit(Chooser::Adversary)?;
        let symbol = self.fresh(Fresh { greatest: others - 1, origin: Origin::Choice }, width - 1);
        let offset = self.terms.up_to(symbol, others - 1);
        let offset = self.terms.resize(offset, width);
        let term = self.terms.add_constant(offset, least);
        Ok(Value::of(&self.terms, term))
    }

    /// The adversary's pick below a bound that is not known, or from `least` up to it.
    fn pick_up_to_term(&mut self, bound: Value, least: Option<i8>, width: Width) -> Result<Value, Pause> {
        let positive = self.apply(BinaryOp::SLt, Value::Known(0), bound, width);
        if least.is_none() && self.ask(0, positive)? != Some(1) {
            return Err(self.undefined(Fault::EmptyRange));
        }
        self.admit(Chooser::Adversary)?;
        let symbol = self.fresh(Fresh { greatest: mask(width), origin: Origin::Choice }, width);
        let bound = bound.term(&mut self.terms, width);
        let first = self.terms.constant(least.unwrap_or(0) as u128, width);
        let within = match least {
            None => self.terms.below(symbol, bound),
            Some(_) => {
                let [early, late] =
                    [(symbol, first), (bound, symbol)].map(|(a, b)| self.terms.binary(BinaryOp::SLt, a, b));
                let outside = self.terms.binary(BinaryOp::Or, early, late);
                self.terms.not(outside)
            }
        };
        Ok(Value::Term(self.terms.ite(within, symbol, first)))
    }

    /// A value that the abstraction picks.
    pub(crate) fn unknown(&mut self, cause: Cause, width: Width) -> Result<TermId, Pause> {
        if self.oracle.is_some() {
            return Ok(self.terms.constant(0, width));
        }
        self.admit(Chooser::Abstraction)?;
        let origin = Origin::Unmodelled(self.unmodelled_here(cause));
        Ok(self.fresh(Fresh { greatest: mask(width), origin }, width))
    }

    /// Ends the block if it has fresh symbols of another chooser.
    pub(super) fn admit(&mut self, chooser: Chooser) -> Result<(), Pause> {
        if *self.block.chooser.get_or_insert(chooser) == chooser {
            Ok(())
        } else {
            Err(Pause::Branching(Branching::None))
        }
    }

    /// The term for the byte that the adversary, who has been admitted, picks after `before` others in this step.
    pub(super) fn adversary_byte(&mut self, before: u64) -> TermId {
        self.feedback.has_wide_choice = true;
        let byte = match self.next_of_input(mask(8)) {
            Some(bits) => self.terms.constant(bits, 8),
            None => self.fresh(Fresh { greatest: mask(8), origin: Origin::Byte(self.site()) }, 8),
        };
        self.record_choice(before, Value::Term(byte), 8);
        byte
    }

    /// A symbol for a coin, whose probability the caller keeps.
    pub(crate) fn coin_symbol(&mut self) -> TermId {
        self.fresh(Fresh { greatest: 1, origin: Origin::Choice }, 1)
    }

    fn fresh(&mut self, fresh: Fresh, width: Width) -> TermId {
        self.block.fresh.push(fresh);
        self.terms.symbol(Symbol::Fresh(self.block.fresh.len() as u32 - 1), width)
    }
}
