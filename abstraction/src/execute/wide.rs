//! Objects whose size is a term.
//!
//! The `size` of such an object is 0, so a step that does not handle such objects never takes an access to one for
//! valid. Its cells hold the term, and pointers to two further objects, so states store it as they do any other:
//!
//! - the *front*, which has the first bytes, as they were written at known offsets;
//! - the *log* of the other writes, and of all that came after the first of those. A read is an if-then-else over it.
//!
//! Bytes beyond the front that the log lacks are forgotten, unless the front is all zeros, and then they are zeros too.
//! The front has one more cell than is ever written at a known offset, so it is all zeros just if the whole was cleared.

use std::ops::Range;

use frontend::cfg::BinaryOp::{Add, Eq};
use frontend::cfg::{Fault, Width};

use super::Value::{Known, Pointer};
use super::access::SIZE;
use super::{Cause, Cell, Interpreter, Life, Object, Pause, Value};
use crate::term::{ObjectId, TermId};
use crate::tuning::{MOST_LOGGED_BYTES, WIDE_OBJECT_FRONT};

/// Added to an operand's key, this gives the key for the branch on whether that operand stays within the object.
const FITS: u8 = SIZE + 1;
/// The cells for a word in the object, or for an offset in the log.
const WORD: u64 = 8;
/// An entry of the log is an offset and a byte.
const ENTRY: u64 = WORD + 1;

/// What the cells of such an object hold.
#[derive(Clone, Copy)]
pub(super) struct WideObject {
    id: ObjectId,
    pub(super) size: Value,
    front: ObjectId,
    log: ObjectId,
    logged: u64,
}

impl Interpreter<'_> {
    /// An object of `size` bytes, which takes over the life of `front`, and starts with its bytes.
    pub(super) fn widen(&mut self, front: ObjectId, size: Value) -> ObjectId {
        let log = self.new_object(MOST_LOGGED_BYTES * ENTRY, 1, Life::Heap, 0, Cell::FORGOTTEN);
        let own = Object { contents: self.forgotten[0], size: 0, is_wide: true, ..self.state.objects[front] };
        let id = self.state.objects.push(own);
        self.state.objects[front].life = Life::Heap;
        self.write_wide_object(WideObject { id, size, front, log, logged: 0 });
        id
    }

    pub(super) fn size_of(&mut self, id: ObjectId) -> Value {
        self.wide_object(id).map_or(Known(self.state.objects[id].size), |object| object.size)
    }

    /// For a step that cannot do with a term.
    pub(super) fn known_size(&mut self, id: ObjectId) -> Result<u64, Pause> {
        let object = self.state.objects[id];
        if object.is_wide { Err(self.give_up(Cause::TooManyValues)) } else { Ok(object.size) }
    }

    fn write_wide_object(&mut self, WideObject { id, size, front, log, logged }: WideObject) {
        for (place, value) in (0..).zip([size, Pointer(front, 0), Pointer(log, logged)]) {
            self.write_value(id, place * WORD, value, self.pointer_width() / 8);
        }
    }

    pub(super) fn wide_object(&mut self, id: ObjectId) -> Option<WideObject> {
        self.state.objects[id].is_wide.then_some(())?;
        match [0, 1, 2].map(|place| self.read_value(id, place * WORD, self.pointer_width() / 8)) {
            [size, Pointer(front, _), Pointer(log, logged)] => {
                Some(WideObject { id, size, front, log, logged })
            }
            _ => unreachable!("just `write_wide_object` writes these cells"),
        }
    }

    /// The object and the offset, if the address is in such an object. An access of `size` bytes there is valid.
    pub(super) fn within_wide_object(
        &mut self,
        place: u8,
        address: Value,
        size: u64,
    ) -> Result<Option<(WideObject, Value)>, Pause> {
        let Some((id, offset)) = address.as_address(&mut self.terms) else { return Ok(None) };
        let Some(object) = self.wide_object(id) else { return Ok(None) };
        let fits = self.fits(object.size, offset, Known(size));
        match self.require(FITS + place, fits)? {
            1 => Ok(Some((object, offset))),
            _ => Err(self.undefined(Fault::OutOfBounds)),
        }
    }

    pub(super) fn load_wide(
        &mut self,
        object: WideObject,
        offset: Value,
        size: Width,
    ) -> Result<Value, Pause> {
        if let Some((front, offset)) = object.in_front(offset, size.into()) {
            return Ok(self.read_value(front, offset, size));
        }
        let (architecture, mut bytes) = (self.program.architecture, vec![]);
        for byte in 0..size.into() {
            let at = Known(architecture.significance(byte, size.into()));
            let at = self.apply(Add, offset, at, self.pointer_width());
            bytes.push(self.logged_byte(object, at)?);
        }
        let term = self.terms.concat(&bytes);
        Ok(Value::of(&self.terms, term))
    }

    fn logged_byte(&mut self, object: WideObject, offset: Value) -> Result<TermId, Pause> {
        let (width, mut candidates, mut certain) = (self.pointer_width(), vec![], None);
        for entry in (0..object.logged).rev().map(|index| index * ENTRY) {
            let (at, byte) =
                (self.read_value(object.log, entry, width / 8), self.read_value(object.log, entry + WORD, 1));
            let at = self.number(at, width)?;
            match self.apply(Eq, at, offset, width) {
                Known(0) => {}
                Value::Term(is_there) => candidates.push((is_there, byte)),
                _ => {
                    certain = Some(byte);
                    break;
                }
            }
        }
        let front = self.state.objects[object.front].contents;
        let mut byte = match (certain, offset) {
            (Some(byte), _) => byte,
            (None, Known(at)) if at < WIDE_OBJECT_FRONT => self.read_value(object.front, at, 1),
            _ if front == self.memory.uniform(Cell(0), front.level, &self.terms) => Known(0),
            _ => {
                self.expect_no_address(object.front)?;
                Value::Forgotten
            }
        };
        for (is_there, later) in candidates.into_iter().rev() {
            let [later, earlier] =
                [self.number(later, 8)?, self.number(byte, 8)?].map(|it| it.term(&mut self.terms, 8));
            let term = self.terms.ite(is_there, later, earlier);
            byte = Value::of(&self.terms, term);
        }
        Ok(byte.term(&mut self.terms, 8))
    }

    pub(super) fn store_wide(
        &mut self,
        mut object: WideObject,
        offset: Value,
        value: Value,
        size: Width,
    ) -> Result<(), Pause> {
        if let Some((front, offset)) = object.in_front(offset, size.into()) {
            self.write_value(front, offset, value, size);
            return Ok(());
        }
        let (width, value) = (self.pointer_width(), value.term(&mut self.terms, 8 * size));
        if object.logged + u64::from(size) > MOST_LOGGED_BYTES {
            [object.front, object.log].into_iter().try_for_each(|part| self.expect_no_address(part))?;
            object = self.refill(object, Cell::FORGOTTEN);
        }
        for at in 0..size.into() {
            let from = 8 * self.program.architecture.significance(at, size.into()) as Width;
            let (at, byte) = (self.apply(Add, offset, Known(at), width), self.terms.extract(value, from, 8));
            self.write_value(object.log, object.logged * ENTRY, at, width / 8);
            self.write_value(object.log, object.logged * ENTRY + WORD, Value::of(&self.terms, byte), 1);
            object.logged += 1;
        }
        self.write_wide_object(object);
        Ok(())
    }

    /// Stops a play before it would forget bytes that may be an address.
    fn expect_no_address(&mut self, part: ObjectId) -> Result<(), Pause> {
        if self.is_plain_data(part, 0..u64::MAX) { Ok(()) } else { Err(self.give_up(Cause::TooManyValues)) }
    }

    /// Whether [`Self::forget_in_wide`] would forget no address.
    pub(super) fn is_plain_in_wide(&self, object: WideObject, offsets: Range<u64>) -> bool {
        let offsets = if object.logged == 0 { offsets } else { 0..u64::MAX };
        self.is_plain_data(object.front, self.clamped(object.front, offsets))
            && self.is_plain_data(object.log, 0..u64::MAX)
    }

    /// Forgets these bytes and all beyond the front, or all bytes if any are in the log.
    pub(super) fn forget_in_wide(&mut self, object: WideObject, offsets: Range<u64>) {
        if object.logged == 0 {
            [offsets, WIDE_OBJECT_FRONT..u64::MAX]
                .into_iter()
                .for_each(|it| self.forget_cells(object.front, it));
        } else {
            self.refill(object, Cell::FORGOTTEN);
        }
    }

    /// Puts `cell` everywhere in the object.
    pub(super) fn refill(&mut self, object: WideObject, cell: Cell) -> WideObject {
        for (id, cell) in [(object.front, cell), (object.log, Cell::FORGOTTEN)] {
            self.memory.fill(&mut self.state.objects[id].contents, 0..u64::MAX, cell, &self.terms);
        }
        let object = WideObject { logged: 0, ..object };
        self.write_wide_object(object);
        object
    }
}

impl WideObject {
    /// Where the front has these bytes, if nothing in the log may hide them.
    pub(super) fn in_front(self, offset: Value, size: u64) -> Option<(ObjectId, u64)> {
        let Known(offset) = offset else { return None };
        (self.logged == 0 && offset.saturating_add(size) <= WIDE_OBJECT_FRONT).then_some((self.front, offset))
    }
}
