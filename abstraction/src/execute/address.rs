//! The numbering of objects, which turns them into pointers and back.
//!
//! A slot is numbered by its place on the stack and an allocation by the lowest number that is free, so
//! equal states hold equal pointers.

use std::ops::Range;

use frontend::cfg::{Base, FunctionId, OFFSET_BITS, Object, StaticId};

use super::Machine;
use super::memory::Contents;
use super::state::State;

const FIRST_FUNCTION: u64 = 1;
const FIRST_DECLARED: u64 = 1 << 20;
const FIRST_ALLOCATED: u64 = 1 << 22;
/// An object keeps its bytes up to here. Later ones read as forgotten.
pub(super) const MOST_BYTES: u64 = 1 << 24;

/// A live memory object.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    /// Into [`State::objects`] if it is declared, and else into [`State::heap`].
    index: usize,
    pub(super) declaration: Option<&'a Object>,
    pub(super) size: u64,
    pub(super) read_only: bool,
}

pub(super) fn offset_of(address: u64) -> u64 {
    address & ((1 << OFFSET_BITS) - 1)
}

pub(super) fn allocation_address(index: usize) -> u64 {
    (FIRST_ALLOCATED + index as u64) << OFFSET_BITS
}

/// The start of the object that a constant points into, or just before.
pub(super) fn nearest_base(constant: u64) -> u64 {
    let rounded = constant.wrapping_add(1 << (OFFSET_BITS - 1));
    rounded - offset_of(rounded)
}

impl Region<'_> {
    pub(super) fn heap_index(&self) -> Option<usize> {
        self.declaration.is_none().then_some(self.index)
    }

    pub(super) fn contents<'s>(&self, state: &'s mut State) -> &'s mut Contents {
        match self.declaration {
            Some(_) => &mut state.objects[self.index],
            None => &mut state.heap[self.index].as_mut().expect("a region is live").contents,
        }
    }

    /// The offsets among `range` at which writes are kept.
    pub(super) fn kept(&self, range: Range<u64>) -> impl Iterator<Item = u64> {
        const ALL: &[Range<u64>] = std::slice::from_ref(&(0..MOST_BYTES));
        let relevant = self.declaration.map_or(ALL, |object| &object.relevant);
        let from = relevant.partition_point(|part| part.end <= range.start);
        let (start, end) = (range.start, range.end.min(MOST_BYTES));
        let overlapping = relevant[from..].iter().take_while(move |part| part.start < end);
        overlapping.flat_map(move |part| part.start.max(start)..part.end.min(end))
    }
}

impl<'a> Machine<'a> {
    pub(super) fn address_of(&self, base: Base) -> u64 {
        let number = match base {
            Base::Function(id) => FIRST_FUNCTION + id.index() as u64,
            Base::Static(id) => FIRST_DECLARED + id.index() as u64,
            Base::Slot(id) => FIRST_DECLARED + (self.state.frame().first_slot + id.index()) as u64,
        };
        number << OFFSET_BITS
    }

    pub(super) fn function_at(&self, address: u64) -> Option<FunctionId> {
        let index = (address >> OFFSET_BITS).checked_sub(FIRST_FUNCTION)? as usize;
        (offset_of(address) == 0 && index < self.program.functions.len()).then(|| FunctionId::new(index))
    }

    /// The live object that `address` belongs to, whether or not its offset is within bounds.
    pub(super) fn region(&self, address: u64) -> Option<Region<'a>> {
        let number = address >> OFFSET_BITS;
        if let Some(index) = number.checked_sub(FIRST_ALLOCATED) {
            let size = self.state.heap.get(index as usize)?.as_ref()?.size;
            return Some(Region { index: index as usize, declaration: None, size, read_only: false });
        }
        let index = number.checked_sub(FIRST_DECLARED)? as usize;
        let (object, read_only) = match self.state.frames.iter().rfind(|frame| frame.first_slot <= index) {
            Some(frame) => {
                (self.program.functions[frame.function].slots.get(index - frame.first_slot)?, false)
            }
            None => {
                let declared = &self.program.statics[StaticId::new(index)];
                (&declared.object, declared.read_only)
            }
        };
        Some(Region { index, declaration: Some(object), size: object.layout.size(), read_only })
    }
}
