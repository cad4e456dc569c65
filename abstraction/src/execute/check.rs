//! Tests the conditions under which C defines an operation. A state branches just on the outcome, and not on the
//! operands.

use frontend::cfg::BinaryOp::{And, Eq, Or, Sub, ULt, Xor};
use frontend::cfg::{ARGUMENT_STRIDE, Condition, Conversion, Fault, IfUnknown, conversions, mask};

use super::access::{FROM, MOST_BYTES, TO};
use super::memory::{Cell, FANOUT};
use super::value::Value::{self, Known};
use super::working::Life;
use super::{Cause, Interpreter, Pause};
use crate::term::ObjectId;

/// The places from this one on are for the strings of a format, three for each.
const FIRST_STRING: u8 = 2;

type Verdict = Result<Option<Fault>, Pause>;

impl Interpreter<'_> {
    /// The fault, if the condition does not hold of these operands.
    pub(super) fn violation(&mut self, condition: &Condition, operands: &[Value]) -> Verdict {
        let object = |this: &mut Self, address| this.address_or_number(address).map(|it| it.map(|it| it.0));
        match (condition, operands) {
            (&Condition::Holds(_, fault), &[holds]) => {
                let holds = self.number(holds, 1)?;
                self.unless(TO, holds, fault)
            }
            (Condition::Readable(..), &[address, size]) => self.accessible(TO, address, size, false),
            (Condition::Writable(..), &[address, size]) => self.accessible(TO, address, size, true),
            (Condition::Terminated(..), &[text, most]) => self.terminated(TO, text, most),
            (Condition::Format(..), &[format, arguments]) => self.format(format, arguments),
            (Condition::Freeable(_), &[address]) => Ok(self.freeable(address)?.err()),
            (Condition::Callable(_, widths), &[address]) => Ok(match self.function_at(address)? {
                Ok(id) => (!self.program.functions[id].takes(widths)).then_some(Fault::BadCall),
                Err(fault) => Some(fault),
            }),
            (Condition::SameObject(..), &[a, b]) => {
                Ok((object(self, a)? != object(self, b)?).then_some(Fault::PointerDifference))
            }
            (Condition::Disjoint(..), &[a, b, size]) => self.disjoint(a, b, size),
            (Condition::Device(_), &[address]) => {
                let is_device = match object(self, address)? {
                    Some(object) => self.state.objects[object].life == Life::External,
                    None => !self.is_below(TO, address, self.program.architecture.guard)?,
                };
                Ok((!is_device).then_some(Fault::OutOfBounds))
            }
            (&Condition::Within(ref expr, range, if_unknown), &[value]) => {
                let holds = match self.is_within(value, expr.width(), range) {
                    None if if_unknown == IfUnknown::Open => {
                        self.unknown(Cause::Float, 1).map(|it| Value::of(&self.terms, it))?
                    }
                    known => Known(known.unwrap_or(true).into()),
                };
                self.unless(TO, holds, range.fault())
            }
            _ => unreachable!("a condition gets its own operands"),
        }
    }

    fn unless(&mut self, place: u8, holds: Value, fault: Fault) -> Verdict {
        Ok((self.require(place, holds)? == 0).then_some(fault))
    }

    /// Branches on whether the number is below the limit.
    fn is_below(&mut self, place: u8, number: Value, limit: u64) -> Result<bool, Pause> {
        let number = self.number(number, self.pointer_width())?;
        let holds = self.apply(ULt, number, Known(limit), self.pointer_width());
        Ok(self.require(place, holds)? == 1)
    }

    /// Branches on whether a value that is no address is 0.
    pub(super) fn is_null(&mut self, place: u8, value: Value) -> Result<bool, Pause> {
        self.address_or_number(value)?;
        self.is_below(place, value, 1)
    }

    pub(super) fn at_least(&mut self, a: Value, b: Value) -> Value {
        let less = self.apply(ULt, a, b, self.pointer_width());
        self.apply(Xor, less, Known(1), 1)
    }

    /// Whether `size` bytes at that offset lie within the first `whole`.
    pub(super) fn fits(&mut self, whole: Value, offset: Value, size: Value) -> Value {
        let rest = self.apply(Sub, whole, size, self.pointer_width());
        let (is_small, is_early) = (self.at_least(whole, size), self.at_least(rest, offset));
        self.apply(And, is_small, is_early, 1)
    }

    pub(super) fn accessible(&mut self, place: u8, address: Value, size: Value, writes: bool) -> Verdict {
        let width = self.pointer_width();
        let size = self.number(size, width)?;
        let (is_empty, found) = (self.apply(Eq, size, Known(0), width), address.as_address(&mut self.terms));
        if let (Some((id, Value::Term(offset))), Known(size), false) = (found, size, writes)
            && self.remembered(id, offset, size).is_some()
        {
            return Ok(None);
        }
        let mut holds = is_empty;
        if let Some((id, offset)) = found.filter(|it| !writes || self.state.objects[it.0].writable) {
            let whole = self.size_of(id);
            let fits = self.fits(whole, offset, size);
            holds = self.apply(Or, holds, fits, 1);
            let site = self.site().index();
            if let (Known(whole), Known(offset), Known(size), Known(1)) = (whole, offset, size, fits)
                && let Some(least) = self.feedback.margins.get_mut(site)
            {
                *least = (whole - offset - size).min(*least);
            }
        }
        match found {
            _ if self.require(place, holds)? == 1 => Ok(None),
            Some((id, _)) => self.access_fault(id, writes && !self.state.objects[id].writable).map(Some),
            None => self.stray(address).map(Some),
        }
    }

    fn disjoint(&mut self, a: Value, b: Value, size: Value) -> Verdict {
        let (Some((one, x)), Some((other, y))) =
            (a.as_address(&mut self.terms), b.as_address(&mut self.terms))
        else {
            return Ok(None);
        };
        if one != other {
            return Ok(None);
        }
        let width = self.pointer_width();
        let size = self.number(size, width)?;
        let distances = [(x, y), (y, x)].map(|(a, b)| self.apply(Sub, a, b, width));
        let [forwards, backwards] = distances.map(|distance| self.at_least(distance, size));
        let (apart, same) = (self.apply(And, forwards, backwards, 1), self.apply(Eq, x, y, width));
        let holds = self.apply(Or, apart, same, 1);
        self.unless(TO, holds, Fault::Overlap)
    }

    /// The cells from the offset up to the first that is surely zero, and whether there is one.
    fn until_zero(&mut self, object: ObjectId, start: u64, most: u64) -> Result<(Vec<Cell>, bool), Pause> {
        let (mut cells, end) = (vec![], self.state.objects[object].size.min(start.saturating_add(most)));
        for at in (start..end).step_by(FANOUT) {
            if at - start > MOST_BYTES {
                return Err(self.give_up(Cause::TooLarge));
            }
            for cell in self.cells(object, at, (end - at).min(FANOUT as u64)) {
                if cell == Cell(0) {
                    return Ok((cells, true));
                }
                cells.push(cell);
            }
        }
        Ok((cells, false))
    }

    /// A zero that is sure to be there settles it, so the adversary's bytes before that stay unread.
    fn terminated(&mut self, place: u8, text: Value, most: Value) -> Verdict {
        let most = self.number(most, self.pointer_width())?;
        let Some((object, offset)) = text.as_address(&mut self.terms) else {
            return if self.is_below(place, most, 1)? { Ok(None) } else { self.stray(text).map(Some) };
        };
        if self.meets_terminator(place, object, offset)? {
            return Ok(None);
        }
        let size = self.known_size(object)?;
        let start = self.at_most(place + 1, offset, size)?;
        let mut holds = self.at_least(Known(size - start), most);
        if holds == Known(1) {
            return Ok(None);
        }
        let (cells, false) = self.until_zero(object, start, u64::MAX)? else { return Ok(None) };
        for (offset, cell) in (start..).zip(cells) {
            let byte = self.byte_term(cell, offset);
            let byte = self.number(Value::of(&self.terms, byte), 8)?;
            let is_zero = self.apply(Eq, byte, Known(0), 8);
            holds = self.apply(Or, holds, is_zero, 1);
        }
        let fault = if start == size { self.access_fault(object, false)? } else { Fault::Unterminated };
        self.unless(place + 2, holds, fault)
    }

    fn format(&mut self, format: Value, arguments: Value) -> Verdict {
        match format.as_address(&mut self.terms) {
            Some((object, _)) => _ = self.known_size(object)?,
            None if self.is_null(TO, format)? => return Ok(None),
            None => {}
        }
        let (object, start) = self.locate(FROM, format, 1, false)?;
        let (cells, is_terminated) = self.until_zero(object, start, u64::MAX)?;
        let text: Option<Vec<u8>> = cells.iter().map(|cell| u8::try_from(cell.0).ok()).collect();
        let uses = text.ok_or("a format that is not known").and_then(|text| conversions(&text));
        let uses = uses.map_err(|what| self.give_up(Cause::Construct(what.into())))?;
        if !is_terminated {
            return Ok(Some(Fault::Unterminated));
        }
        if uses.is_empty() {
            return Ok(None);
        }
        let Some((packed, at)) = arguments.as_address(&mut self.terms) else {
            return self.stray(arguments).map(|_| Some(Fault::BadCall));
        };
        let size = self.known_size(packed)?;
        let mut at = self.at_most(TO, at, size)?;
        let (width, mut precision, mut place) = (self.pointer_width(), None, FIRST_STRING);
        for conversion in uses {
            if at >= size {
                return Ok(Some(Fault::BadCall));
            }
            match conversion {
                Conversion::Value => {}
                Conversion::LongDouble => {
                    at += self.program.architecture.long_double_size.next_multiple_of(ARGUMENT_STRIDE)
                        - ARGUMENT_STRIDE;
                }
                Conversion::Precision => {
                    let number = self.read_value(packed, at, width.min(32) / 8);
                    precision = Some(self.convert(number, width.min(32), width, true));
                }
                Conversion::String(most) => {
                    let most =
                        precision.take().unwrap_or(Known(most.unwrap_or(u64::MAX).min(mask(width) as u64)));
                    let text = self.read_value(packed, at, width / 8);
                    if let fault @ Some(_) = self.terminated(place, text, most)? {
                        return Ok(fault);
                    }
                    place = place
                        .checked_add(3)
                        .filter(|&it| it < u8::MAX - 1)
                        .ok_or_else(|| self.give_up(Cause::TooLarge))?;
                }
            }
            at += ARGUMENT_STRIDE;
        }
        Ok(None)
    }
}
