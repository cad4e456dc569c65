//! Array smashing: an access whose offset or size is not known is just checked against the bounds.
//!
//! What it reads is unknown, and what it writes makes its array unknown. But a parser tests `p[1]` and then uses `p[1]`,
//! so the state remembers the latest reads, until their object is written or their cursor moves.

use std::cmp::Reverse;
use std::ops::Range;

use frontend::cfg::BinaryOp::{Eq, Sub, ULt, URem};
use frontend::cfg::{Extent, Op, Width};

use super::Value::{self, Known};
use super::access::SIZE;
use super::{Cause, Cell, Interpreter, Object, Pause, first_dynamic};
use crate::term::{ObjectId, TermId};
use crate::tuning::{LONGEST_UNROLLED_TABLE, MOST_MEMBER_ARRAYS, MOST_REMEMBERED_READS, MOST_TESTED_ENTRIES};

/// Keys for [`Interpreter::ask`], past those of an access that is not smashed.
const IS_READABLE: u8 = SIZE + 3;
pub(super) const IS_WRITABLE: u8 = SIZE + 4;
/// Whether a load, or a write, covers the terminator.
pub(super) const IS_TERMINATOR: u8 = SIZE + 5;
pub(super) const IS_FOUND_ZERO: u8 = SIZE + 6;
pub(super) const IS_ALIGNED: u8 = SIZE + 7;
pub(super) const IS_BELOW: u8 = SIZE + 8;
pub(super) const IS_ABOVE: u8 = SIZE + 9;
pub(super) const IS_AS_GUESSED: u8 = SIZE + 10;
pub(super) const IS_NEXT: u8 = SIZE + 11;
pub(super) const IS_FILLED: u8 = SIZE + 12;
/// The first of two keys for each member of a struct, one for a read and one for a write.
const IS_IN_MEMBER: u8 = SIZE + 13;
/// The first of the keys for the entries of a table.
const IS_ENTRY: u8 = IS_IN_MEMBER + 2 * MOST_MEMBER_ARRAYS as u8;

pub(super) const ALL: Range<u64> = 0..u64::MAX;

/// The object has this value at that offset.
#[derive(Clone, Copy)]
pub(crate) struct Read {
    pub(crate) object: ObjectId,
    pub(crate) offset: TermId,
    pub(crate) value: TermId,
}

/// A valid access, whose bytes hold no address.
pub(super) struct Place {
    pub(super) object: ObjectId,
    pub(super) offset: Value,
    /// The part of the object that it is within. That is just its own bytes if it `is_exact`.
    pub(super) part: Range<u64>,
    pub(super) is_exact: bool,
}

impl Interpreter<'_> {
    /// None if the access may meet an address. One that is not valid ends the run.
    pub(super) fn place(
        &mut self,
        address: Value,
        size: Value,
        writes: bool,
    ) -> Result<Option<Place>, Pause> {
        let found = address.as_address(&mut self.terms);
        let Some((object, offset)) = found.filter(|it| !writes || self.state.objects[it.0].writable) else {
            return Ok(None);
        };
        let key = if writes { IS_WRITABLE } else { IS_READABLE };
        if let Some(fault) = self.accessible(key, address, size, writes)? {
            return Err(self.undefined(fault));
        }
        let (part, is_exact) = match (offset, size) {
            (Known(start), Known(size)) => (start..start.saturating_add(size), true),
            _ if !writes && self.is_plain(object, ALL) => (ALL, false),
            _ => (self.member_around(object, [offset, size], writes)?.unwrap_or(ALL), false),
        };
        Ok(self.is_plain(object, part.clone()).then_some(Place { object, offset, part, is_exact }))
    }

    /// The array in a struct that the access stays within. A write there leaves the other members alone.
    pub(super) fn member_around(
        &mut self,
        object: ObjectId,
        operands: [Value; 2],
        writes: bool,
    ) -> Result<Option<Range<u64>>, Pause> {
        let layout = self.layout(self.state.objects[object].layout);
        let mut arrays = layout.map_or(vec![], |it| it.member_arrays());
        arrays.sort_by_key(|it| Reverse(it.end - it.start));
        let width = self.pointer_width();
        let [offset, size] = [self.number(operands[0], width)?, self.number(operands[1], width)?];
        let keys = (IS_IN_MEMBER + u8::from(writes)..).step_by(2).take(MOST_MEMBER_ARRAYS);
        for (key, array) in keys.zip(arrays) {
            let is_within = if array.end == u64::MAX {
                self.at_least(offset, Known(array.start))
            } else {
                let within = self.apply(Sub, offset, Known(array.start), width);
                self.fits(Known(array.end - array.start), within, size)
            };
            if self.require(key, is_within)? == 1 {
                return Ok(Some(array));
            }
        }
        Ok(None)
    }

    fn is_plain(&mut self, object: ObjectId, part: Range<u64>) -> bool {
        match self.wide_object(object) {
            Some(wide) => self.is_plain_in_wide(wide, part),
            None => self.is_plain_data(object, self.clamped(object, part)),
        }
    }

    /// Those of the offsets that the object has.
    pub(super) fn clamped(&self, object: ObjectId, offsets: Range<u64>) -> Range<u64> {
        let size = self.state.objects[object].size;
        offsets.start.min(size)..offsets.end.min(size)
    }

    pub(super) fn remembered(&self, object: ObjectId, offset: TermId, size: u64) -> Option<TermId> {
        let is_same = |it: &&Read| {
            (it.object, it.offset, u64::from(self.terms.width(it.value) / 8)) == (object, offset, size)
        };
        self.state.reads.iter().find(is_same).map(|it| it.value)
    }

    /// None if the load is to be done as usual.
    pub(super) fn load_smashed(
        &mut self,
        address: Value,
        displacement: u32,
        size: Width,
    ) -> Result<Option<Value>, Pause> {
        let address = self.displaced(address, displacement);
        let place = self.place(address, Known(size.into()), false)?;
        if let Some(value) = self.load_prophesied(address, place.as_ref(), size)? {
            return Ok(Some(value));
        }
        if place.is_none() {
            if let Some(entry) = self.load_from_static_table(address, size)? {
                return Ok(Some(entry));
            } else if let Some(cursor) = self.load_cursor(address, size)? {
                return Ok(Some(cursor));
            }
        }
        self.note_table(address, place.is_none());
        let Some(place @ Place { object, offset, .. }) = place else { return Ok(None) };
        let (is_exact, offset) =
            (place.is_exact, offset.term(&mut self.terms, self.program.architecture.pointer_width));
        if let Some(value) = self.remembered(object, offset, size.into()) {
            return Ok(Some(Value::of(&self.terms, value)));
        }
        let value = if self.is_cleared(object) || size == 1 && self.is_terminator(&place)? {
            self.terms.constant(0, 8 * size)
        } else if is_exact && !self.is_unknown(&place) {
            return Ok(None);
        } else if let Some(entry) = self.look_up(address, size) {
            return Ok(Some(Value::of(&self.terms, entry)));
        } else {
            self.unknown(Cause::Forgotten, 8 * size)?
        };
        if !is_exact || self.terms.as_constant(value).is_none() {
            self.remember(Read { object, offset, value });
        }
        Ok(Some(Value::of(&self.terms, value)))
    }

    /// Branches on which address is loaded from a static table, such as one of names or of handlers. None if it is no such load.
    fn load_from_static_table(&mut self, address: Value, size: Width) -> Result<Option<Value>, Pause> {
        let width = self.pointer_width();
        let Some((object, offset @ Value::Term(_))) = address.as_address(&mut self.terms) else {
            return Ok(None);
        };
        let count = self.state.objects[object].size / u64::from(size);
        let is_summarised = self.state.tables.iter().any(|it| it.object == object);
        if is_summarised
            || object >= first_dynamic(self.program)
            || 8 * size != width
            || count > MOST_TESTED_ENTRIES.into()
        {
            return Ok(None);
        }
        let (size_as_value, mut start) = (Known(size.into()), 0);
        let excess = self.apply(URem, offset, size_as_value, width);
        let is_aligned = self.apply(Eq, excess, Known(0), width);
        if self.require(IS_ENTRY, is_aligned)? == 0 {
            return Ok(None);
        }
        // The access is within the table, so the last entry needs no test.
        for key in (IS_ENTRY + 1..).take(count.saturating_sub(1) as usize) {
            let is_later = self.apply(ULt, Known(start), offset, width);
            if self.require(key, is_later)? == 0 {
                break;
            }
            start += u64::from(size);
        }
        self.expect_live(object, start..start + u64::from(size))?;
        Ok(Some(self.read_value(object, start, size)))
    }

    /// Whether the contents tell nothing of the bytes at an exact place.
    fn is_unknown(&mut self, &Place { object, ref part, .. }: &Place) -> bool {
        let size = part.end - part.start;
        let stored = match self.wide_object(object) {
            Some(wide) => wide.in_front(Known(part.start), size),
            None => Some((object, part.start)),
        };
        let is_unknown = |cell: &Cell| cell.is_unread() || *cell == Cell::FORGOTTEN;
        stored.is_some_and(|(object, start)| self.cells(object, start, size).iter().all(is_unknown))
    }

    /// Reads at known offsets are never left behind by a cursor, so they are counted apart.
    pub(super) fn remember(&mut self, read: Read) {
        let is_known = |it: &Read| self.terms.as_constant(it.offset).is_some();
        if self.state.reads.iter().filter(|it| is_known(it) == is_known(&read)).count()
            < MOST_REMEMBERED_READS
        {
            self.state.reads.push(read);
        }
    }

    pub(super) fn store_smashed(
        &mut self,
        address: Value,
        displacement: u32,
        value: Value,
        size: Width,
    ) -> Result<(), Pause> {
        let (to, count) = (self.displaced(address, displacement), Known(size.into()));
        let term = value.term(&mut self.terms, 8 * size);
        let place = if self.terms.facts(term).has_address { None } else { self.place(to, count, true)? };
        self.note_table(to, place.is_none());
        if self.store_prophesied(to, place.as_ref(), term, size)?
            || self.store_cursor(to, value, size)?
            || self.write_smashed(to, place, count, value == Known(0))?
        {
            return Ok(());
        }
        let value = self.stand_in_for_counter(value, 8 * size);
        self.store(to, 0, value, size)
    }

    /// Notes an access to a short table of constants or addresses, whose index had better be tracked.
    fn note_table(&mut self, address: Value, has_addresses: bool) {
        if let Some((object, Value::Term(_))) = address.as_address(&mut self.terms)
            && let Object { writable, size, is_wide: false, .. } = self.state.objects[object]
            && (has_addresses || !writable)
            && size <= LONGEST_UNROLLED_TABLE
        {
            let step = self.stack().next_back();
            self.feedback.table_accesses.extend(step);
        }
    }

    /// Returns whether the operation, which is no load, store or call, is done. Any other is to be done as usual.
    pub(super) fn operate_smashed(&mut self, op: &Op, operands: &[Value]) -> Result<bool, Pause> {
        let (to, most, count, is_plain) = match (op, operands) {
            (Op::Copy { .. }, &[to, from, size]) => {
                (to, size, size, self.place(from, size, false)?.is_some())
            }
            (Op::Fill { .. }, &[to, byte, size]) => {
                (to, size, size, !matches!(byte, Value::Term(it) if self.may_hide_address(it)))
            }
            (Op::Havoc(_, Extent::Bytes(_)), &[to, size]) => (to, size, size, true),
            (Op::Havoc(_, Extent::Prefix { .. }), &[to, count, most]) => (to, most, count, true),
            (Op::Havoc(..), _) => (Value::Forgotten, Known(0), Known(0), false),
            (Op::Copy { .. } | Op::Fill { .. } | Op::Store { .. } | Op::Call { .. }, _) => {
                unreachable!("it has other operands")
            }
            (
                Op::Skip
                | Op::Assign(..)
                | Op::Signed(..)
                | Op::Concretise(..)
                | Op::Choose(..)
                | Op::Float(..),
                _,
            )
            | (
                Op::Load(..)
                | Op::Allocate { .. }
                | Op::Expire(_)
                | Op::Free(_)
                | Op::Room(..)
                | Op::Check(_),
                _,
            )
            | (Op::Test(..) | Op::Observe(..) | Op::Reward(..) | Op::Earn(_) | Op::Mark(_), _) => {
                return Ok(false);
            }
        };
        let mut place = if is_plain { self.place(to, most, true)? } else { None };
        if let (Some(place), Op::Copy { .. }) = (&mut place, op) {
            place.is_exact &= matches!(operands[1], Value::Pointer(..));
        }
        self.write_smashed(to, place, count, false)
    }

    /// Writes `count` bytes, which `are_zeros` or may be any. Returns whether that is done, which it is not if there is no
    /// place, or an exact one.
    fn write_smashed(
        &mut self,
        to: Value,
        place: Option<Place>,
        count: Value,
        are_zeros: bool,
    ) -> Result<bool, Pause> {
        // A write of an address, or over one, has no place, but its bytes may be known.
        let known = match (&place, to, count) {
            (None, Value::Pointer(object, start), Known(count)) => Some(Place {
                object,
                offset: Known(start),
                part: start..start.saturating_add(count),
                is_exact: true,
            }),
            _ => None,
        };
        let written = place.as_ref().or(known.as_ref());
        let terminator = written.map(|it| self.terminator_after(it, count, are_zeros)).transpose()?;
        self.outdate_tables(to, written.map_or(ALL, |it| it.part.clone()));
        self.outdate(to);
        self.state.terminators.extend(terminator.flatten());
        Ok(place.filter(|it| !it.is_exact).map(|it| self.forget_around(&it)).is_some())
    }

    pub(super) fn forget_around(&mut self, &Place { object, ref part, .. }: &Place) {
        match self.wide_object(object) {
            Some(wide) => self.forget_in_wide(wide, part.clone()),
            None => self.forget_cells(object, part.clone()),
        }
    }

    pub(super) fn forget_cells(&mut self, object: ObjectId, offsets: Range<u64>) {
        let offsets = self.clamped(object, offsets);
        self.memory.fill(&mut self.state.objects[object].contents, offsets, Cell::FORGOTTEN, &self.terms);
    }

    /// Whether all its bytes are known to be 0.
    pub(super) fn is_cleared(&mut self, object: ObjectId) -> bool {
        let object = match self.wide_object(object).map(|it| it.in_front(Known(0), 1)) {
            Some(Some((front, _))) => front,
            Some(None) => return false,
            None => object,
        };
        let contents = self.state.objects[object].contents;
        contents == self.memory.uniform(Cell(0), contents.level, &self.terms)
    }

    /// Drops what is remembered of the object at the address, or of all objects if it is no address.
    pub(super) fn outdate(&mut self, address: Value) {
        let written = address.as_address(&mut self.terms);
        let lasts = |object| written.is_some_and(|it| it.0 != object);
        self.state.reads.retain(|it| lasts(it.object));
        self.state.terminators.retain(|it| lasts(it.object));
    }
}
