//! A smashed array that is filled from its start with addresses in one object, as when a parser notes where each field begins.
//!
//! The state keeps how far it is filled, and the least and the greatest of the offsets. A load from the filled part gives any
//! offset between those. So an invariant can say that no field starts after the terminator of its buffer.
//!
//! The cells of the array are forgotten as addresses, so no other step can read them.

use std::ops::Range;

use frontend::cfg::BinaryOp::{Add, And, Eq, Sub, ULt, URem};
use frontend::cfg::Width;

use super::Value::{self, Known};
use super::memory::WAS_ADDRESS;
use super::smash::{ALL, IS_FILLED, IS_NEXT, IS_WRITABLE, Place};
use super::{Cause, Cell, Interpreter, Object, Pause, Read};
use crate::term::{ObjectId, TermId};

/// An object has at most one.
#[derive(Clone, Copy)]
pub(crate) struct CursorTable {
    pub(crate) object: ObjectId,
    /// The offsets at which the array starts and ends.
    pub(crate) bounds: [u32; 2],
    /// Each entry before this offset is an address in `target`, at an offset between the `extremes`. With no target there is none.
    pub(crate) filled: TermId,
    pub(crate) target: Option<ObjectId>,
    pub(crate) extremes: [TermId; 2],
    /// Whether the entry at `filled` is null.
    pub(crate) is_terminated: bool,
}

impl Interpreter<'_> {
    /// The object and the offset of an access to a whole address, with the object's table.
    fn table_access(
        &mut self,
        address: Value,
        size: Width,
    ) -> Option<(ObjectId, Value, Option<CursorTable>)> {
        (self.precision.table_layouts.is_some() && 8 * size == self.pointer_width()).then_some(())?;
        let (object, offset) = address.as_address(&mut self.terms)?;
        Some((object, offset, self.state.tables.iter().copied().find(|it| it.object == object)))
    }

    /// Whether the offset is that of a filled entry, and whether it is that of the next.
    fn place_in_table(&mut self, table: &CursorTable, offset: Value) -> Result<[bool; 2], Pause> {
        let (width, start) = (self.pointer_width(), Known(table.bounds[0].into()));
        let (offset, filled) = (self.number(offset, width)?, Value::of(&self.terms, table.filled));
        let is_next = self.apply(Eq, offset, filled, width);
        if self.require(IS_NEXT, is_next)? == 1 {
            return Ok([false, true]);
        }
        let [within, length] = [offset, filled].map(|it| self.apply(Sub, it, start, width));
        let excess = self.apply(URem, within, Known((width / 8).into()), width);
        let (is_aligned, is_before) =
            (self.apply(Eq, excess, Known(0), width), self.apply(ULt, within, length, width));
        let is_filled = self.apply(And, is_aligned, is_before, 1);
        Ok([self.require(IS_FILLED, is_filled)? == 1, false])
    }

    /// None unless the load, which is valid, is of an entry that a table knows.
    pub(super) fn load_cursor(&mut self, address: Value, size: Width) -> Result<Option<Value>, Pause> {
        let Some((object, offset, mut table)) = self.table_access(address, size) else { return Ok(None) };
        if table.is_none() && matches!(offset, Value::Term(_)) && !self.state.objects[object].is_wide {
            // The first entries have been stored at known places.
            let part = self.array_around(object, offset, false)?;
            table = self.known_cursors(object, &part).filter(|it| it.target.is_some());
        }
        let Some(table) = table else { return Ok(None) };
        let [is_filled, is_next] = self.place_in_table(&table, offset)?;
        let Some(target) = table.target.filter(|_| is_filled) else {
            return Ok((is_next && table.is_terminated).then_some(Known(0)));
        };
        let offset = offset.term(&mut self.terms, 8 * size);
        if let Some(value) = self.remembered(object, offset, size.into()) {
            return Ok(Some(Value::of(&self.terms, value)));
        }
        let any = self.unknown(Cause::Forgotten, 8 * size)?;
        let [least, greatest] = table.extremes;
        let [_, cursor] = self.ordered(any, least);
        let [cursor, _] = self.ordered(cursor, greatest);
        let cursor = self.address(target, Value::of(&self.terms, cursor));
        let value = cursor.term(&mut self.terms, 8 * size);
        self.remember(Read { object, offset, value });
        Ok(Some(cursor))
    }

    /// Returns whether the store is done, as one to an entry of a table or to the next.
    pub(super) fn store_cursor(&mut self, address: Value, value: Value, size: Width) -> Result<bool, Pause> {
        let Some((object, offset, table)) = self.table_access(address, size) else { return Ok(false) };
        let (cursor, count) = (value.as_address(&mut self.terms), Known(size.into()));
        let Object { layout, is_wide, writable, .. } = self.state.objects[object];
        let is_wanted = match (table, cursor) {
            (Some(table), Some((target, _))) => table.target.is_none_or(|it| it == target),
            (Some(_), None) => value == Known(0),
            _ if is_wide || !matches!(offset, Value::Term(_)) => false,
            (None, Some(_)) => true,
            (None, None) => {
                value == Known(0)
                    && self.precision.table_layouts.as_ref().is_some_and(|it| it.contains(&layout))
            }
        };
        if !is_wanted || !writable {
            return Ok(false);
        } else if let Some(fault) = self.accessible(IS_WRITABLE, address, count, true)? {
            return Err(self.undefined(fault));
        }
        let part = self.array_around(object, offset, true)?;
        let table = table.or_else(|| self.known_cursors(object, &part));
        let Some(mut table) = table.filter(|it| it.bounds.map(u64::from) == [part.start, part.end]) else {
            return Ok(false);
        };
        match (self.place_in_table(&table, offset)?, cursor) {
            ([_, true], None) => table.is_terminated = true,
            ([is_filled, is_next], Some((target, at)))
                if (is_filled || is_next) && table.target.is_none_or(|it| it == target) =>
            {
                let at = self.number(at, 8 * size)?.term(&mut self.terms, 8 * size);
                self.add_cursor(&mut table, target, at);
                self.feedback.table_layouts.insert(layout);
                if is_next {
                    let filled = self.apply(Add, Value::of(&self.terms, table.filled), count, 8 * size);
                    (table.filled, table.is_terminated) = (filled.term(&mut self.terms, 8 * size), false);
                }
            }
            _ => return Ok(false),
        }
        // Taken as exact, the place keeps just a terminator that has been noted, and starts none among the entries.
        let terminator = self.terminator_after(
            &Place { object, offset, part: part.clone(), is_exact: true },
            count,
            false,
        )?;
        self.outdate(address);
        self.state.terminators.extend(terminator);
        self.state.tables.retain(|it| it.object != object);
        self.state.tables.push(table);
        let cell = self.memory.unread_cell(self.site(), WAS_ADDRESS);
        self.memory.fill(&mut self.state.objects[object].contents, part, cell, &self.terms);
        Ok(true)
    }

    /// The member that an access to an address stays within, or else all of the object.
    fn array_around(&mut self, object: ObjectId, offset: Value, writes: bool) -> Result<Range<u64>, Pause> {
        let size = Known((self.pointer_width() / 8).into());
        let member = self.member_around(object, [offset, size], writes)?;
        Ok(self.clamped(object, member.unwrap_or(ALL)))
    }

    /// The table of the addresses in one object with which that part of the object starts.
    fn known_cursors(&mut self, object: ObjectId, part: &Range<u64>) -> Option<CursorTable> {
        let (width, bounds) =
            (self.pointer_width(), [part.start.try_into().ok()?, part.end.try_into().ok()?]);
        let (size, mut filled, zero) = (u64::from(width / 8), part.start, self.terms.constant(0, width));
        let mut table = CursorTable {
            object,
            bounds,
            filled: zero,
            target: None,
            extremes: [zero; 2],
            is_terminated: false,
        };
        while filled + size <= part.end
            && self.cells(object, filled, size).iter().all(|it| !it.is_unread())
            && let Some((target, at)) = self.read_value(object, filled, width / 8).as_address(&mut self.terms)
            && table.target.is_none_or(|it| it == target)
        {
            let at = at.term(&mut self.terms, width);
            self.add_cursor(&mut table, target, at);
            filled += size;
        }
        table.is_terminated =
            filled + size <= part.end && self.cells(object, filled, size).iter().all(|&it| it == Cell(0));
        Some(CursorTable { filled: self.terms.constant(filled.into(), width), ..table })
    }

    fn add_cursor(&mut self, table: &mut CursorTable, target: ObjectId, at: TermId) {
        let [least, greatest] = if table.target.replace(target).is_some() { table.extremes } else { [at; 2] };
        table.extremes = [self.ordered(least, at)[0], self.ordered(greatest, at)[1]];
    }

    /// The lesser of two offsets, and then the greater.
    fn ordered(&mut self, one: TermId, other: TermId) -> [TermId; 2] {
        let is_less = self.terms.below(one, other);
        [self.terms.ite(is_less, one, other), self.terms.ite(is_less, other, one)]
    }

    /// Drops the tables and the columns that a write may change. It is within that part of the object at the address, or anywhere if that is none.
    pub(super) fn outdate_tables(&mut self, address: Value, part: Range<u64>) {
        let written = address.as_address(&mut self.terms).map(|it| it.0);
        let is_apart = |[start, end]: [u32; 2]| part.end <= start.into() || part.start >= end.into();
        let lasts = |own, bounds| written.is_some_and(|object| object != own || is_apart(bounds));
        self.state.tables.retain(|it| lasts(it.object, it.bounds));
        self.state.columns.retain(|it| lasts(it.object, it.bounds));
    }
}
