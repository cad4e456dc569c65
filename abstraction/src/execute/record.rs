//! A [prophecy](super::prophecy) that follows a whole entry of each array of structs, and no element of another array. So an
//! invariant can relate its members, as in `start + length <= size` for each token that a parser has noted.
//!
//! A member of another entry is unknown. It is guessed to be an address in the object that this member was last set to point
//! into, or else a plain number. That guess is checked of the entry that is followed, as that of a uniform load is.
//! That needs it to be the same under every prophecy, so each store sets it, whichever entry that is to.

use std::cmp::Ordering;
use std::ops::Range;

use frontend::cfg::BinaryOp::{Add, Eq, Mul, SLt, Sub};
use frontend::cfg::Width;

use super::Value::{self, Known};
use super::memory::WAS_ADDRESS;
use super::prophecy::INDEX_WIDTH;
use super::smash::{IS_ABOVE, IS_ALIGNED, IS_AS_GUESSED, IS_BELOW, IS_WRITABLE};
use super::{Cause, Cell, Interpreter, Pause};
use crate::term::{ObjectId, TermId, Terms};

/// One member of all entries of an array.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub(crate) object: ObjectId,
    /// The offsets at which the array starts and ends.
    pub(crate) bounds: [u32; 2],
    /// The same for the member, within an entry.
    pub(crate) bytes: [u32; 2],
    /// The object of the address that was last stored in it.
    pub(crate) target: Option<ObjectId>,
    /// Its value in the entry that is followed, if that is known.
    pub(crate) value: Option<TermId>,
}

impl Column {
    fn place(&self) -> (ObjectId, [u32; 2], [u32; 2]) {
        (self.object, self.bounds, self.bytes)
    }

    fn array(&self) -> Range<u64> {
        self.bounds[0].into()..self.bounds[1].into()
    }

    fn overlaps(&self, other: &Self) -> bool {
        let [[start, end], [other_start, other_end]] =
            [self, other].map(|it| if self.bounds == other.bounds { it.bytes } else { it.bounds });
        self.object == other.object && start < other_end && other_start < end
    }
}

impl Interpreter<'_> {
    /// The column that the constant part of an address suggests, with the size of an entry.
    pub(super) fn column_at(&mut self, address: Value, size: Width) -> Option<(Column, u64)> {
        let (object, offset) = address.as_address(&mut self.terms)?;
        let offset = offset.term(&mut self.terms, self.program.architecture.pointer_width);
        let constant = self.terms.as_constant(offset).unwrap_or_else(|| self.terms.split_constant(offset).1);
        let constant = Some(constant as u64).filter(|&it| it < self.state.objects[object].size)?;
        let (_, array, entry) = self.entry_at(Value::Pointer(object, constant), 0)?;
        let (start, stride) = ((constant - entry.start).try_into().ok()?, entry.end - entry.start);
        let array = self.clamped(object, array);
        let (bounds, bytes) =
            ([array.start.try_into().ok()?, array.end.try_into().ok()?], [start, start + size]);
        let known = self.state.columns.iter().find(|it| it.place() == (object, bounds, bytes));
        let column = known.copied().unwrap_or(Column { object, bounds, bytes, target: None, value: None });
        (stride > size.into() && u64::from(bytes[1]) <= stride).then_some((column, stride))
    }

    /// The column of a valid access, and whether that is to the entry that is followed.
    fn access_column(&mut self, address: Value, size: Width) -> Result<Option<(Column, bool)>, Pause> {
        let found = self.column_at(address, size);
        let has_columns =
            found.is_some_and(|(own, _)| self.state.columns.iter().any(|it| it.object == own.object));
        let is_wanted = has_columns || found.is_some() && matches!(address, Value::Term(_));
        let order = self.note_access(is_wanted, |this, index, is_indexing| {
            found.filter(|_| is_indexing).map(|it| this.compare_entry(address, it, index)).transpose()
        })?;
        Ok(found.zip(order).map(|((column, _), (_, order))| (column, order.is_eq())))
    }

    /// It gives up on an access that leaves the array, or that meets the entry but not at the column.
    fn compare_entry(
        &mut self,
        address: Value,
        (column, stride): (Column, u64),
        index: TermId,
    ) -> Result<Ordering, Pause> {
        let (width, array, [start, end]) =
            (self.pointer_width(), column.array(), column.bytes.map(u64::from));
        let (_, offset) = address.as_address(&mut self.terms).expect("it has a column");
        let offset = self.number(offset, width)?;
        let within = self.apply(Sub, offset, Known(array.start), width);
        let is_within = self.fits(Known(array.end - array.start), within, Known(end - start));
        if self.require(IS_AS_GUESSED, is_within)? == 0 {
            return Err(self.give_up(Cause::Forgotten));
        }
        let within = self.convert(within, width, 64, false);
        let index = self.convert(Value::of(&self.terms, index), INDEX_WIDTH, 64, true);
        let entry = self.apply(Mul, index, Known(stride), 64);
        let [last, entry_last, member] = [(within, end - start - 1), (entry, stride - 1), (entry, start)]
            .map(|(it, by)| self.apply(Add, it, Known(by), 64));
        for (key, [a, b], order) in
            [(IS_BELOW, [last, entry], Ordering::Less), (IS_ABOVE, [entry_last, within], Ordering::Greater)]
        {
            let holds = self.apply(SLt, a, b, 64);
            if self.require(key, holds)? == 1 {
                return Ok(order);
            }
        }
        let is_member = self.apply(Eq, within, member, 64);
        if self.require(IS_ALIGNED, is_member)? == 1 {
            Ok(Ordering::Equal)
        } else {
            Err(self.give_up(Cause::Forgotten))
        }
    }

    /// None unless the load, which is valid, is from a column.
    pub(super) fn load_member(&mut self, address: Value, size: Width) -> Result<Option<Value>, Pause> {
        let Some((mut column, is_followed)) = self.access_column(address, size)? else { return Ok(None) };
        self.feedback.has_read_element = true;
        if !is_followed {
            let any = Value::Term(self.unknown(Cause::Forgotten, 8 * size)?);
            return Ok(Some(column.target.map_or(any, |target| self.address(target, any))));
        } else if column.value.is_none() && self.is_plain_data(column.object, column.array()) {
            column.value = Some(self.unknown(Cause::Forgotten, 8 * size)?);
            self.set_column(column);
        }
        let is_as_guessed = |terms: &mut Terms, value: TermId| match column.target {
            Some(target) => terms.split_address(value).is_some_and(|it| it.0 == target),
            None => !terms.facts(value).has_opaque,
        };
        match column.value {
            Some(value) if !self.state.has_exposed_address && is_as_guessed(&mut self.terms, value) => {
                Ok(Some(Value::of(&self.terms, value)))
            }
            _ => Err(self.give_up(Cause::Forgotten)),
        }
    }

    /// Returns whether the store is done. Its array is then forgotten, but for the entry that is followed.
    pub(super) fn store_member(&mut self, address: Value, value: Value, size: Width) -> Result<bool, Pause> {
        if self.column_at(address, size).is_some()
            && let Some(fault) = self.accessible(IS_WRITABLE, address, Known(size.into()), true)?
        {
            return Err(self.undefined(fault));
        }
        let Some((mut column, is_followed)) = self.access_column(address, size)? else { return Ok(false) };
        let (object, term) = (column.object, value.term(&mut self.terms, 8 * size));
        column.target = value.as_address(&mut self.terms).map(|it| it.0).or(column.target);
        column.value = if is_followed { Some(term) } else { column.value };
        let is_plain = !self.may_hide_address(term) && self.is_plain_data(object, column.array());
        let cell = if is_plain { Cell::FORGOTTEN } else { self.memory.unread_cell(self.site(), WAS_ADDRESS) };
        self.memory.fill(&mut self.state.objects[object].contents, column.array(), cell, &self.terms);
        self.outdate(address);
        self.state.columns.retain(|it| !it.overlaps(&column));
        self.set_column(column);
        Ok(true)
    }

    /// The columns of an array are kept in one order, so that equal states meet.
    fn set_column(&mut self, column: Column) {
        self.state.columns.retain(|it| it.place() != column.place());
        self.state.columns.push(column);
        self.state.columns.sort_by_key(|it| (it.bounds, it.bytes));
    }
}
