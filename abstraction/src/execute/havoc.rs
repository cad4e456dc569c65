//! Memory that the adversary fills.
//!
//! It starts out *unread*, and costs no symbols. If a run computes with an unread byte, that byte of that site
//! becomes a symbol from the choice on, and the game is built again.

use std::ops::Range;

use frontend::cfg::{BinaryOp, PointeeId};
use indexmap::IndexSet;

use super::access::{FROM, MOST_BYTES, SIZE, TO};
use super::memory::{Byte, Cell};
use super::value::Value::{self, Known};
use super::working::Life;
use super::{Cause, Chooser, Interpreter, Pause};
use crate::term::{ObjectId, Opaque, Term};
use crate::tuning::MOST_EAGER_BYTES;

impl Interpreter<'_> {
    /// Fills `size` bytes, or just the first `count` of them.
    pub(super) fn havoc(&mut self, to: Value, size: Value, count: Option<Value>) -> Result<(), Pause> {
        let size = self.size_at(size, to)?;
        if size == 0 {
            return Ok(());
        }
        let (object, start) = self.locate(TO, to, size, true)?;
        let mut count = self.number(count.unwrap_or(Known(size)), self.pointer_width())?;
        // An address beyond the count stays, and no term stands for either it or the adversary's bytes.
        if self.memory.has_address(self.state.objects[object].contents, start..start + size, &self.terms) {
            count = Known(self.at_most(FROM, count, size)?);
        }
        self.admit_adversary_bytes()?;
        if let Known(count) = count {
            self.write_adversary_bytes(object, start..start + count.min(size), 0);
            return Ok(());
        }
        // A byte that some run reads is the new one below the count, and else the old one.
        let read = self.read_offsets(start..start + size);
        let old: Vec<Cell> = read.iter().map(|&offset| self.cells(object, offset, 1)[0]).collect();
        self.write_adversary_bytes(object, start..start + size, 0);
        for (offset, old) in read.into_iter().zip(old) {
            let (old, new) = (self.byte_term(old, offset), self.cells(object, offset, 1)[0]);
            if let Term::Opaque(Opaque::Unread(site, at)) = *self.terms.get(old) {
                self.feedback.demanded.insert((site, at));
            }
            let is_new = self.apply(BinaryOp::ULt, Known(offset - start), count, self.pointer_width());
            let (is_new, new) = (is_new.term(&mut self.terms, 1), self.byte_term(new, offset));
            let cell = match self.terms.facts(old).has_opaque {
                true => Cell::FORGOTTEN,
                false => Cell::of_term(self.terms.ite(is_new, new, old)),
            };
            self.memory.write(&mut self.state.objects[object].contents, offset, &[cell]);
        }
        Ok(())
    }

    /// Fills all that a function with no body can write through a pointer to `pointee`. Unless `most` is all ones,
    /// the first object has so many bytes.
    pub(super) fn havoc_reachable(
        &mut self,
        address: Value,
        pointee: PointeeId,
        most: Value,
    ) -> Result<(), Pause> {
        let Some((object, offset)) = self.address_or_number(address)? else { return Ok(()) };
        let size = self.state.objects[object].size;
        let offset = self.at_most(TO, offset, size)?;
        let given = match most {
            Known(most) if most >> (self.pointer_width() - 1) == 1 => None,
            _ => Some(self.at_most(FROM, most, size - offset)?),
        };
        let (mut reached, mut written) = (IndexSet::from([(object, offset, pointee)]), vec![]);
        let mut keys = SIZE..=u8::MAX;
        for index in 0.. {
            let Some(&(object, start, pointee)) = reached.get_index(index) else { break };
            if self.segment(object).is_some() {
                return Err(self
                    .give_up(Cause::Construct("a change to a long list by a function with no body".into())));
            }
            if self.state.objects[object].life == Life::Function {
                return Err(self.give_up(Cause::Construct("a call back from a function with no body".into())));
            }
            let size = self.known_size(object)?;
            let pointee = &self.program.pointees[pointee];
            let end = start
                + given.filter(|_| index == 0).unwrap_or_else(|| self.extent(object, start, pointee.size));
            if end - start > MOST_BYTES {
                return Err(self.give_up(Cause::TooLarge));
            }
            self.expect_live(object, start.min(size)..end.min(size))?;
            let stride = pointee.size.filter(|&size| size > 0).unwrap_or(u64::MAX);
            let type_at = |offset: u64| pointee.pointers.iter().find(|it| it.0 == (offset - start) % stride);
            for (offset, target, at) in self.pointers_in(object, start..end)? {
                // A known one takes a key too, so that the others keep theirs when one has become known.
                let key = keys.next();
                let at = match at {
                    Known(at) => at,
                    _ => {
                        let key = key.ok_or_else(|| self.give_up(Cause::TooManyValues))?;
                        self.at_most(key, at, self.state.objects[target].size)?
                    }
                };
                reached.insert((target, at, type_at(offset).map_or(PointeeId::VOID, |it| it.1)));
            }
            if self.state.objects[object].writable && !pointee.constant {
                written.extend(
                    without(start..end, &pointee.constant_parts, stride).into_iter().map(|it| (object, it)),
                );
            }
        }
        self.admit_adversary_bytes()?;
        let mut picked = 0;
        for (object, offsets) in written {
            let size = offsets.end - offsets.start;
            self.write_adversary_bytes(object, offsets, picked);
            picked += size;
        }
        Ok(())
    }

    /// How many bytes a pointer to a type of size `pointee` gives access to.
    fn extent(&self, object: ObjectId, offset: u64, pointee: Option<u64>) -> u64 {
        let object = &self.state.objects[object];
        match (self.code.layouts[object.layout as usize], object.life) {
            (Some(layout), Life::Static | Life::External | Life::Slot) => layout.extent(offset, pointee),
            (Some(layout), _) => layout.extent_in_allocation(object.size, offset, pointee),
            (None, _) => object.size.saturating_sub(offset),
        }
    }

    /// Each pointer among these bytes: where it is stored, its target, and its offset in the target. A play stops where
    /// a number may hide one.
    fn pointers_in(
        &mut self,
        object: ObjectId,
        offsets: Range<u64>,
    ) -> Result<Vec<(u64, ObjectId, Value)>, Pause> {
        let (mut found, size) = (vec![], u64::from(self.pointer_width() / 8));
        let (has_room, mut is_hidden) = (offsets.end - offsets.start >= size, false);
        let first = self.program.architecture.significance(0, size) as u32;
        self.memory.for_each_term_or_pointer(
            self.state.objects[object].contents,
            offsets,
            &mut |offset, byte| match byte {
                Byte::Pointer(target, at, byte) if byte == first => {
                    found.push((offset, Value::Pointer(target, at)))
                }
                Byte::Term(term)
                    if self.terms.facts(term).has_address && self.terms.as_slice(term).1 == 8 * first =>
                {
                    found.push((offset, Value::Term(self.terms.as_slice(term).0)));
                }
                Byte::Term(term) if !self.terms.facts(term).has_address => {
                    is_hidden |= self.may_hide_address(term)
                }
                _ => {}
            },
        );
        let split = |(offset, it): (u64, Value)| {
            it.as_address(&mut self.terms).map(|(target, at)| (offset, target, at))
        };
        let found = found.into_iter().map(split).collect::<Option<_>>().filter(|_| !(is_hidden && has_room));
        found.ok_or_else(|| self.give_up(Cause::StrayPointer))
    }

    pub(super) fn admit_adversary_bytes(&mut self) -> Result<(), Pause> {
        if !self.precision.inputs.is_empty() {
            self.pick_input()
        } else if self.precision.reads_all || self.precision.read.contains_key(&self.site()) {
            self.admit(Chooser::Adversary)
        } else {
            Ok(())
        }
    }

    /// The offsets among these at which some run reads what this site picks.
    fn read_offsets(&self, offsets: Range<u64>) -> Vec<u64> {
        if self.precision.reads_all {
            return offsets.take(MOST_EAGER_BYTES).collect();
        }
        let read = self.precision.read.get(&self.site()).into_iter().flatten();
        read.map(|&offset| u64::from(offset)).filter(|offset| offsets.contains(offset)).collect()
    }

    /// The step has picked `before` bytes so far.
    fn write_adversary_bytes(&mut self, object: ObjectId, offsets: Range<u64>, before: u64) {
        let unread = self.memory.unread_cell(self.site(), 0);
        self.memory.fill(&mut self.state.objects[object].contents, offsets.clone(), unread, &self.terms);
        self.write_read_bytes(object, offsets, before);
    }

    /// Puts symbols in place of the unread bytes that some run reads, or the oracle's bytes in place of all.
    pub(super) fn write_read_bytes(&mut self, object: ObjectId, offsets: Range<u64>, before: u64) {
        if let Some(mut oracle) = self.oracle.take() {
            let bytes = oracle.bytes(self, before, (offsets.end - offsets.start).min(MOST_BYTES));
            let cells: Vec<Cell> = bytes.into_iter().map(|byte| Cell(byte.into())).collect();
            self.memory.write(&mut self.state.objects[object].contents, offsets.start, &cells);
            self.oracle = Some(oracle);
            return;
        }
        for offset in self.read_offsets(offsets.clone()) {
            let byte = self.adversary_byte(before + offset - offsets.start);
            self.memory.write(&mut self.state.objects[object].contents, offset, &[Cell::of_term(byte)]);
        }
    }
}

/// The offsets without the `parts` of each element, which are sorted.
fn without(offsets: Range<u64>, parts: &[Range<u64>], stride: u64) -> Vec<Range<u64>> {
    let (mut rest, mut start) = (vec![], offsets.start);
    for element in offsets.clone().step_by(stride as usize).take_while(|_| !parts.is_empty()) {
        for part in parts {
            rest.push(start..offsets.end.min(element + part.start));
            start = start.max(element + part.end);
        }
    }
    rest.push(start..offsets.end);
    rest.retain(|part| !part.is_empty());
    rest
}
