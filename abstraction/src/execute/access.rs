//! Loads, stores, copies and allocation. Each resolves its offsets and sizes before it changes anything.

use frontend::cfg::BinaryOp::{Add, ULt};
use frontend::cfg::{Fault, Layout, OFFSET_BITS, Op, Step, Storage, Width};
use smallvec::SmallVec;

use super::memory::{Byte, Cell, FANOUT};
use super::run::low_bits;
use super::value::Value::{self, Known, Pointer};
use super::working::Life;
use super::{Branching, Cause, Interpreter, Pause};
use crate::term::{ObjectId, Opaque, Term, TermId};
use crate::tuning::{MOST_STEPS_TO_STORE, TABLE_SIZES, WIDE_OBJECT_FRONT};

/// Keys that tell an instruction's operands apart, when it asks for their values (see [`Interpreter::ask`]).
pub(super) const TO: u8 = 0;
pub(super) const FROM: u8 = 1;
pub(super) const SIZE: u8 = 2;

/// The most bytes that one step copies or scans.
pub(super) const MOST_BYTES: u64 = 1 << 26;

type Cells = SmallVec<[Cell; 64]>;

impl<'a> Interpreter<'a> {
    /// The value, if the address is valid and the bytes are a known word or a pointer within one page.
    #[inline(always)]
    pub(super) fn load_quickly(&self, address: Value, displacement: u32, size: u8) -> Option<Value> {
        let Pointer(object, offset) = address else { return None };
        let (object, offset) = (&self.state.objects[object], offset.checked_add(displacement.into())?);
        if size > 8
            || offset >= object.size
            || u64::from(size) > object.size - offset
            || self.program.architecture.big_endian
        {
            return None;
        }
        let cells = &self.memory.page(object.contents, offset)[offset as usize % FANOUT..];
        match (size, cells) {
            (1, &[byte @ ..256, ..]) => return Some(Known(byte.into())),
            (4, &[a, b, c, d, ..]) if a | b | c | d < 256 => {
                return Some(Known((a | b << 8 | c << 16 | d << 24).into()));
            }
            _ => {}
        }
        let cells = cells.get(..size.into())?;
        let (bits, all) =
            cells.iter().rev().fold((0, 0), |(bits, all), &cell| (bits << 8 | u64::from(cell), all | cell));
        if all < 256 {
            return Some(Known(bits));
        }
        let is_whole = u32::from(size) * 8 == self.pointer_width()
            && (cells[0]..).zip(cells).all(|(next, &cell)| next == cell);
        match self.memory.decode(Cell(cells[0])) {
            Byte::Pointer(object, offset, 0) if is_whole => Some(Pointer(object, offset)),
            _ => None,
        }
    }

    /// Returns false unless the address is valid, and the value is a known word or a pointer within one page.
    #[inline(always)]
    pub(super) fn store_quickly(
        &mut self,
        address: Value,
        displacement: u32,
        value: Value,
        size: u8,
    ) -> bool {
        let Pointer(object, offset) = address else { return false };
        let (object, offset) = (&mut self.state.objects[object], offset.saturating_add(displacement.into()));
        let (within, size) = (offset as usize % FANOUT, usize::from(size));
        let fits = object.writable && offset < object.size && size as u64 <= object.size - offset;
        if !fits || within + size > FANOUT || self.program.architecture.big_endian {
            return false;
        }
        match value {
            Known(bits) => {
                let cells = &mut self.memory.page_mut(&mut object.contents, offset)[within..within + size];
                cells.iter_mut().zip(bits.to_le_bytes()).for_each(|(cell, byte)| *cell = byte.into());
            }
            Pointer(target, at) => {
                let first = self.memory.pointer_cell(target, at);
                let cells = &mut self.memory.page_mut(&mut object.contents, offset)[within..within + size];
                cells.iter_mut().zip(first.0..).for_each(|(cell, next)| *cell = next);
            }
            Value::Term(_) | Value::Forgotten => return false,
        }
        true
    }

    pub(super) fn load(&mut self, address: Value, displacement: u32, size: Width) -> Result<Value, Pause> {
        let address = self.displaced(address, displacement);
        if let Some((object, offset)) = self.within_wide_object(FROM, address, size.into())? {
            return self.load_wide(object, offset, size);
        }
        if let Some(term) = self.look_up(address, size) {
            return Ok(Value::of(&self.terms, term));
        }
        self.note_unknown_index(address);
        let (object, offset) = self.locate(FROM, address, size.into(), false)?;
        let offsets = offset..offset + u64::from(size);
        if !self.loads_dead_counter() || !self.is_plain_data(object, offsets.clone()) {
            self.expect_live(object, offsets)?;
        }
        if !matches!(address, Pointer(..)) {
            self.log_access(None, object, offset..offset + u64::from(size), false);
        }
        Ok(self.read_value(object, offset, size))
    }

    pub(super) fn store(
        &mut self,
        address: Value,
        displacement: u32,
        value: Value,
        size: Width,
    ) -> Result<(), Pause> {
        let address = self.displaced(address, displacement);
        if let Some((object, offset)) = self.within_wide_object(TO, address, size.into())? {
            return self.store_wide(object, offset, value, size);
        }
        self.note_unknown_index(address);
        let (object, offset) = self.locate(TO, address, size.into(), true)?;
        self.write_value(object, offset, value, size);
        Ok(())
    }

    fn note_unknown_index(&mut self, address: Value) {
        let is_unknown = matches!(address.as_address(&mut self.terms), Some((_, Value::Term(_))));
        self.feedback.has_unknown_index |= is_unknown && !self.precision.read.is_empty();
    }

    /// Adds a displacement to an address. Any other value is left as it is, since an access through it fails anyway.
    pub(super) fn displaced(&mut self, address: Value, displacement: u32) -> Value {
        let Some((object, offset)) = address.as_address(&mut self.terms) else { return address };
        let offset = self.apply(Add, offset, Known(displacement.into()), self.pointer_width());
        self.address(object, offset)
    }

    /// The object and the offset of an access of at least one byte. All offsets outside the object count as one.
    pub(super) fn locate(
        &mut self,
        place: u8,
        address: Value,
        size: u64,
        writes: bool,
    ) -> Result<(ObjectId, u64), Pause> {
        let Some((id, offset)) = address.as_address(&mut self.terms) else {
            let fault = self.stray(address)?;
            return Err(self.undefined(fault));
        };
        if let Some((object, offset)) = self.within_wide_object(place, address, size)? {
            let offset = Known(self.require(place, offset)?);
            return object.in_front(offset, size).ok_or_else(|| self.give_up(Cause::TooManyValues));
        }
        let object = self.state.objects[id];
        let limit = (object.size + 1).saturating_sub(size);
        let offset = self.at_most(place, offset, limit)?;
        if offset < limit && (object.writable || !writes) {
            return Ok((id, offset));
        }
        let fault = self.access_fault(id, offset < limit)?;
        Err(self.undefined(fault))
    }

    /// Why an access to the object fails, given whether it `fits`.
    pub(super) fn access_fault(&mut self, id: ObjectId, fits: bool) -> Result<Fault, Pause> {
        let object = self.state.objects[id];
        Ok(match object.life {
            _ if fits => Fault::ReadOnly,
            Life::Expired | Life::Freed(_) => Fault::Dangling,
            Life::External if object.size == 0 => {
                return Err(
                    self.give_up(Cause::Construct("an object whose size the program does not give".into()))
                );
            }
            _ => Fault::OutOfBounds,
        })
    }

    /// The least of a number and `limit`, so that all greater values count as one.
    pub(super) fn at_most(&mut self, place: u8, number: Value, limit: u64) -> Result<u64, Pause> {
        let term = match self.number(number, self.pointer_width())? {
            Value::Term(term) if limit > 0 => term,
            Known(bits) => return Ok(bits.min(limit)),
            _ => return Ok(limit),
        };
        let wide_limit = self.terms.constant(limit.into(), self.pointer_width());
        let within = self.terms.below(term, wide_limit);
        let [term, limit] = [term, wide_limit].map(|term| self.terms.resize(term, limit.ilog2() + 1));
        let clamped = self.terms.ite(within, term, limit);
        self.require(place, Value::of(&self.terms, clamped))
    }

    /// The constant that a size is. All sizes that do not fit in the object at `address` count as one.
    pub(super) fn size_at(&mut self, size: Value, address: Value) -> Result<u64, Pause> {
        let room = match address.as_address(&mut self.terms) {
            Some((object, _)) if self.state.objects[object].is_wide => {
                let size = self.number(size, self.pointer_width())?;
                return self.require(SIZE, size);
            }
            Some((object, Known(offset))) => self.state.objects[object].size.saturating_sub(offset),
            Some((object, _)) => self.state.objects[object].size,
            None => 0,
        };
        self.at_most(SIZE, size, room + 1)
    }

    pub(super) fn cells(&self, object: ObjectId, offset: u64, size: u64) -> Cells {
        let mut cells = Cells::new();
        self.memory.read(self.state.objects[object].contents, offset..offset + size, &mut cells);
        cells
    }

    /// The term for a cell at that offset of its object.
    pub(super) fn byte_term(&mut self, cell: Cell, offset: u64) -> TermId {
        match self.memory.decode(cell) {
            Byte::Term(term) => term,
            Byte::Pointer(object, at, byte) => {
                let width = self.pointer_width();
                let whole = Pointer(object, at).term(&mut self.terms, width);
                self.terms.extract(whole, 8 * byte, 8)
            }
            Byte::Unread(site, distance) => {
                self.terms.opaque(Opaque::Unread(site, distance.wrapping_add(offset as u32)), 8)
            }
        }
    }

    /// The cell for a term of 8 bits at that offset.
    fn cell(&mut self, byte: TermId, offset: u64) -> Cell {
        let (whole, from) = self.terms.as_slice(byte);
        match (self.terms.get(byte), Value::of(&self.terms, whole)) {
            (&Term::Opaque(Opaque::Unread(site, at)), _) => {
                self.memory.unread_cell(site, at.wrapping_sub(offset as u32))
            }
            (_, Pointer(object, at)) if from % 8 == 0 => {
                Cell(self.memory.pointer_cell(object, at).0 + from / 8)
            }
            _ => Cell::of_term(byte),
        }
    }

    pub(super) fn read_value(&mut self, object: ObjectId, offset: u64, size: Width) -> Value {
        let (cells, architecture) = (self.cells(object, offset, size.into()), self.program.architecture);
        let places = (0..size.into()).map(|byte| architecture.significance(byte, size.into()));
        let bytes: SmallVec<[TermId; 16]> =
            places.map(|at| self.byte_term(cells[at as usize], offset + at)).collect();
        if let Some(bits) =
            bytes.iter().rev().try_fold(0, |bits, byte| Some(bits << 8 | u128::from(byte.as_byte()?)))
        {
            return Value::constant(&mut self.terms, bits, 8 * size);
        }
        let term = self.terms.concat(&bytes);
        Value::of(&self.terms, term)
    }

    pub(crate) fn write_value(&mut self, object: ObjectId, offset: u64, value: Value, size: Width) {
        let architecture = self.program.architecture;
        let cell = |at| match (value, architecture.significance(at, size.into()) as u32) {
            (Known(bits), byte) => Cell(low_bits(bits >> (8 * byte), 8) as u32),
            (Pointer(target, at), byte) => Cell(self.memory.pointer_cell(target, at).0 + byte),
            (Value::Term(term), byte) => {
                let byte = self.terms.extract(term, 8 * byte, 8);
                self.cell(byte, offset + at)
            }
            (Value::Forgotten, _) => Cell::FORGOTTEN,
        };
        let cells: Cells = (0..size.into()).map(cell).collect();
        self.memory.write(&mut self.state.objects[object].contents, offset, &cells);
    }

    /// What the address points to, if that is an entry of a large table of constants whatever the index.
    pub(super) fn look_up(&mut self, address: Value, size: Width) -> Option<TermId> {
        let (object, Value::Term(offset)) = address.as_address(&mut self.terms)? else { return None };
        let (start, index, stride) = match *self.terms.get(offset) {
            Term::Sum(start, ref summands) if let [(index, stride)] = summands[..] => (start, index, stride),
            Term::Sum(..) => return None,
            _ => (0, offset, 1),
        };
        let count = self.terms.facts(index).greatest.saturating_add(1);
        let end = || start.checked_add((count - 1).checked_mul(stride)?)?.checked_add(size.into());
        if !self.precision.table_terms
            || self.precision.listed_results.contains(&self.site())
            || !TABLE_SIZES.contains(&count)
            || self.is_written_back()
            || end()? > self.state.objects[object].size.into()
        {
            return None;
        }
        let mut level = vec![];
        for entry in 0..count {
            let Known(bits) = self.read_value(object, (start + entry * stride) as u64, size) else {
                return None;
            };
            level.push(self.terms.constant(bits.into(), 8 * size));
        }
        for bit in 0..(count - 1).ilog2() + 1 {
            let condition = self.terms.extract(index, bit, 1);
            level = level
                .chunks(2)
                .map(|pair| self.terms.ite(condition, pair[pair.len() - 1], pair[0]))
                .collect();
        }
        self.feedback.narrowings.insert(self.site());
        Some(level[0])
    }

    /// Whether a store to the same address follows this load, as in `buffer[i] ^= mask`. The store needs the index's
    /// value anyway, and a term for the entry would hide how the two are related.
    fn is_written_back(&self) -> bool {
        let nodes = &self.program.functions[self.state.frame().function].nodes;
        let Step::Do(Op::Load(_, loaded), next) = self.current_step() else {
            return false;
        };
        let following = std::iter::successors(Some(&nodes[*next].step), |step| match step {
            Step::Do(_, next) => Some(&nodes[*next].step),
            _ => None,
        });
        let mut following = following.take(MOST_STEPS_TO_STORE);
        following.any(|step| matches!(step, Step::Do(Op::Store { address, .. }, _) if address == loaded))
    }

    pub(super) fn copy(&mut self, to: Value, from: Value, size: Value) -> Result<(), Pause> {
        let size = self.size_at(size, to)?;
        if size == 0 {
            return Ok(());
        }
        let ((target, to), (source, from)) =
            (self.locate(TO, to, size, true)?, self.locate(FROM, from, size, false)?);
        if size > MOST_BYTES {
            return Err(self.give_up(Cause::TooLarge));
        }
        self.expect_live(source, from..from + size)?;
        self.log_access(None, source, from..from + size, false);
        self.log_access(None, target, to..to + size, true);
        let (mut cells, mut last) = (self.cells(source, from, size), (Cell::FORGOTTEN, Cell::FORGOTTEN));
        for cell in cells.iter_mut().filter(|cell| cell.is_unread()) {
            if *cell != last.0
                && let Byte::Unread(site, distance) = self.memory.decode(*cell)
            {
                last = (
                    *cell,
                    self.memory.unread_cell(site, distance.wrapping_add(from.wrapping_sub(to) as u32)),
                );
            }
            *cell = last.1;
        }
        self.memory.write(&mut self.state.objects[target].contents, to, &cells);
        Ok(())
    }

    pub(super) fn fill(&mut self, to: Value, byte: Value, size: Value) -> Result<(), Pause> {
        if let Pointer(id, 0) = to
            && let Some(object) = self.wide_object(id)
            && object.size == size
        {
            let cell = Cell::of_term(byte.term(&mut self.terms, 8));
            self.refill(object, cell);
            return Ok(());
        }
        let size = self.size_at(size, to)?;
        if size > 0 {
            let (object, offset) = self.locate(TO, to, size, true)?;
            self.log_access(None, object, offset..offset + size, true);
            let cell = Cell::of_term(byte.term(&mut self.terms, 8));
            self.memory.fill(
                &mut self.state.objects[object].contents,
                offset..offset + size,
                cell,
                &self.terms,
            );
        }
        Ok(())
    }

    pub(super) fn allocate(
        &mut self,
        size: Value,
        alignment: Value,
        storage: Storage,
        layout: Option<&'a Layout>,
    ) -> Result<Value, Pause> {
        let [size, alignment] = [size, alignment].map(|it| self.number(it, self.pointer_width()));
        let (wanted, alignment) = (size?, self.require(TO, alignment?)?);
        let known = self.size_to_allocate(wanted, storage)?;
        let size = known.unwrap_or(WIDE_OBJECT_FRONT + 1);
        let (life, fill) = match storage {
            Storage::Foreign if let Some(earlier) = self.earlier_result(size)? => {
                return Ok(Pointer(earlier, 0));
            }
            Storage::Foreign => (Life::Foreign, Some(Cell::FORGOTTEN)),
            Storage::ZeroedHeap => (Life::Heap, Some(Cell(0))),
            Storage::Heap => (Life::Heap, None),
            Storage::Stack => (self.state.life_of_call(), None),
        };
        self.admit_adversary_bytes()?;
        let layout =
            if layout.is_some() { self.code.layouts.get_index_of(&layout).unwrap_or(0) as u32 } else { 0 };
        let initial = fill.unwrap_or_else(|| self.memory.unread_cell(self.site(), 0));
        let object = self.new_object(size, alignment, life, layout, initial);
        self.state.allocations += u32::from(storage != Storage::Stack);
        if fill.is_none() {
            self.write_read_bytes(object, 0..known.unwrap_or(WIDE_OBJECT_FRONT), 0);
        }
        if known.is_none() {
            return Ok(Pointer(self.widen(object, wanted), 0));
        }
        Ok(Pointer(object, 0))
    }

    /// None if the size is to stay a term.
    fn size_to_allocate(&mut self, size: Value, storage: Storage) -> Result<Option<u64>, Pause> {
        let width = self.pointer_width();
        let known = match size {
            Value::Term(_) if self.precision.wide_allocations.contains(&self.site()) => None,
            _ => {
                let Some(known) = self.ask(SIZE, size)? else {
                    self.feedback
                        .wide_allocations
                        .extend((storage != Storage::Foreign).then_some(self.site()));
                    return Err(self.give_up(Cause::TooManyValues));
                };
                Some(known)
            }
        };
        let most = Known(low_bits((1 << OFFSET_BITS) - 1, width as u8));
        let is_too_large = self.apply(ULt, most, known.map_or(size, Known), width);
        if self.require(FROM, is_too_large)? == 0 { Ok(known) } else { Err(self.give_up(Cause::TooLarge)) }
    }

    /// The adversary's choice among the earlier results of that size that are still referred to. A stored state
    /// has no others, so the block ends first.
    fn earlier_result(&mut self, size: u64) -> Result<Option<ObjectId>, Pause> {
        let objects = self.state.objects.iter_enumerated().skip(super::first_dynamic(self.program).index());
        let earlier: Vec<_> =
            objects.filter(|(_, it)| it.life == Life::Foreign && it.size == size).map(|it| it.0).collect();
        if earlier.is_empty() || self.oracle.is_some() {
            return Ok(None);
        } else if self.block.has_moved {
            return Err(Pause::Branching(Branching::None));
        }
        let answer = self.answer(Branching::Ndet(earlier.len() as u32 + 1))?;
        Ok(answer.checked_sub(1).map(|index| earlier[index as usize]))
    }

    /// The object that `free` of the address would end, which is none for null.
    pub(super) fn freeable(&mut self, address: Value) -> Result<Result<Option<ObjectId>, Fault>, Pause> {
        let Some((object, offset)) = address.as_address(&mut self.terms) else {
            return Ok(if self.is_null(TO, address)? {
                Ok(None)
            } else {
                Err(self.stray(address).map(|_| Fault::BadFree)?)
            });
        };
        let is_start = self.at_most(TO, offset, 1)? == 0;
        let is_allocated = matches!(self.state.objects[object].life, Life::Heap | Life::Foreign);
        Ok(if is_start && is_allocated { Ok(Some(object)) } else { Err(Fault::BadFree) })
    }

    pub(super) fn free(&mut self, address: Value) -> Result<(), Pause> {
        let object = self.freeable(address)?.map_err(|fault| self.undefined(fault))?;
        object.into_iter().for_each(|object| self.kill(object, Life::Freed(self.state.allocations)));
        Ok(())
    }

    pub(super) fn room(&mut self, address: Value) -> Result<Value, Pause> {
        let Some((object, offset)) = self.address_or_number(address)? else { return Ok(Known(0)) };
        if offset == Known(0) {
            return Ok(self.size_of(object));
        }
        let size = self.known_size(object)?;
        Ok(Known(size - self.at_most(FROM, offset, size)?))
    }
}
