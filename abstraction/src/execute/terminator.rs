//! Where a smashed array is sure to have a zero byte, as in CSSV (Dor, Rodeh and Sagiv).
//!
//! A load of a byte branches on whether it is of that one. So an invariant can say that a scan of a string has not passed
//! it, and thereby that the scan stays within the array. Of several zeros the last is kept, since that ends every scan.
//! The one at which a scan has stopped may be kept too, so that a second scan is no longer than the first.

use std::ops::Range;

use frontend::cfg::BinaryOp::{And, Eq, Sub, ULt};

use super::Value::{self, Known};
use super::smash::{IS_FOUND_ZERO, IS_TERMINATOR, Place};
use super::{Cell, Interpreter, Pause, Read};
use crate::term::{ObjectId, TermId};
use crate::tuning::MOST_SEARCHED_FOR_ZERO;

/// The object has a zero byte at that offset, if the offset is within it.
#[derive(Clone, Copy)]
pub(crate) struct Terminator {
    pub(crate) object: ObjectId,
    pub(crate) offset: TermId,
}

impl Interpreter<'_> {
    /// The offset of the terminator that the state holds beside the contents.
    fn noted_terminator(&self, object: ObjectId) -> Option<Value> {
        let noted = self.state.terminators.iter().find(|it| it.object == object)?;
        Some(Value::of(&self.terms, noted.offset))
    }

    /// The noted terminator, or else the offset of the last zero in that part of the contents.
    fn terminator(&mut self, object: ObjectId, part: Range<u64>) -> Option<Value> {
        self.precision.has_terminators.then_some(())?;
        self.noted_terminator(object).or_else(|| {
            if self.state.objects[object].is_wide && self.is_cleared(object) {
                let size = self.size_of(object);
                return Some(self.apply(Sub, size, Known(1), self.pointer_width()));
            }
            let end = part.end.min(self.state.objects[object].size);
            let start = end.saturating_sub(MOST_SEARCHED_FOR_ZERO).max(part.start);
            let last = self
                .cells(object, start, end.checked_sub(start)?)
                .iter()
                .rposition(|&cell| cell == Cell(0))?;
            Some(Known(start + last as u64))
        })
    }

    /// Whether a load of one byte is of the terminator.
    pub(super) fn is_terminator(
        &mut self,
        &Place { object, offset, ref part, .. }: &Place,
    ) -> Result<bool, Pause> {
        let Some(terminator) = self.terminator(object, part.clone()) else { return Ok(false) };
        let offset = self.number(offset, self.pointer_width())?;
        let found = self.state.terminators.iter().filter(|it| it.object == object).nth(1);
        let found = found.map(|it| (IS_FOUND_ZERO, Value::of(&self.terms, it.offset)));
        for (key, zero) in found.into_iter().chain([(IS_TERMINATOR, terminator)]) {
            let is_there = self.apply(Eq, offset, zero, self.pointer_width());
            self.feedback.has_read_string |= matches!(is_there, Value::Term(_));
            if self.require(key, is_there)? == 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes the zero, if that answer to a question shows that a remembered byte is one.
    pub(super) fn note_found_zero(&mut self, question: TermId, answer: Option<u64>) {
        for Read { object, offset, value } in self.state.reads.clone() {
            let zero = self.terms.constant(0, self.terms.width(value));
            let is_zero = self.terms.equal(value, zero);
            if [(is_zero, Some(1)), (self.terms.not(is_zero), Some(0))].contains(&(question, answer)) {
                let last = self.terminator(object, 0..u64::MAX);
                let last = last.map(|it| it.term(&mut self.terms, self.program.architecture.pointer_width));
                self.state.terminators.retain(|it| it.object != object);
                self.state
                    .terminators
                    .extend(last.into_iter().chain([offset]).map(|offset| Terminator { object, offset }));
            }
        }
    }

    /// What to note once `count` bytes are written, of which there is at least one if they `are_zeros`. After an exact
    /// write, the contents have their own zeros.
    pub(super) fn terminator_after(
        &mut self,
        &Place { object, offset, ref part, is_exact }: &Place,
        count: Value,
        are_zeros: bool,
    ) -> Result<Option<Terminator>, Pause> {
        if !self.precision.has_terminators || is_exact && self.noted_terminator(object).is_none() {
            return Ok(None);
        }
        let width = self.pointer_width();
        let (before, offset, count) =
            (self.terminator(object, part.clone()), self.number(offset, width)?, self.number(count, width)?);
        let after = match before {
            None => are_zeros.then(|| offset.term(&mut self.terms, width)),
            Some(before) if are_zeros => {
                let [before, offset] = [before, offset].map(|it| it.term(&mut self.terms, width));
                let is_later = self.terms.below(before, offset);
                Some(self.terms.ite(is_later, offset, before))
            }
            Some(before) => {
                let distance = self.apply(Sub, before, offset, width);
                let is_overwritten = self.apply(ULt, distance, count, width);
                (self.require(IS_TERMINATOR, is_overwritten)? == 0)
                    .then(|| before.term(&mut self.terms, width))
            }
        };
        Ok(after.map(|offset| Terminator { object, offset }))
    }

    /// Whether a scan from the offset is sure to meet the terminator within the object.
    pub(super) fn meets_terminator(
        &mut self,
        place: u8,
        object: ObjectId,
        offset: Value,
    ) -> Result<bool, Pause> {
        let Some(terminator) = self.terminator(object, 0..u64::MAX) else { return Ok(false) };
        let (size, offset) = (self.size_of(object), self.number(offset, self.pointer_width())?);
        let (is_within, is_ahead) =
            (self.fits(size, terminator, Known(1)), self.at_least(terminator, offset));
        let holds = self.apply(And, is_within, is_ahead, 1);
        self.feedback.has_read_string |=
            matches!((terminator, offset), (Value::Term(_), _) | (_, Value::Term(_)));
        Ok(self.require(place, holds)? == 1)
    }
}
