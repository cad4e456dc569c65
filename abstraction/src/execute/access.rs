//! Operations on memory. Each resolves its addresses and sizes to constants before it changes anything.

use std::ops::Range;

use frontend::cfg::{Expr, Extent, Fault, Layout, OFFSET_BITS, Storage, Width};
use smallvec::SmallVec;

use super::address::{MOST_BYTES, Region, allocation_address, nearest_base, offset_of};
use super::memory::Contents;
use super::resolve::{FROM, SIZE, TO};
use super::state::{Allocation, Value};
use super::{Chooser, Machine, Pause};
use crate::term::TermId;

impl<'a> Machine<'a> {
    pub(super) fn room_at(&self, address: u64) -> u64 {
        self.region(address).map_or(0, |region| region.size.saturating_sub(offset_of(address)))
    }

    /// The object and the offsets of an access.
    fn locate(&mut self, place: u32, address: &Expr, size: u64) -> Result<(Region<'a>, Range<u64>), Pause> {
        let address = self.resolve(place, address, size)?;
        self.locate_known(address, size)
    }

    fn locate_known(&mut self, address: u64, size: u64) -> Result<(Region<'a>, Range<u64>), Pause> {
        let fault = if nearest_base(address) == 0 { Fault::NullPointer } else { Fault::OutOfBounds };
        self.span(address, size).ok_or_else(|| self.undefined(fault))
    }

    pub(super) fn span(&self, address: u64, size: u64) -> Option<(Region<'a>, Range<u64>)> {
        let (region, offset) = (self.region(address)?, offset_of(address));
        (size <= region.size.saturating_sub(offset)).then(|| (region, offset..offset + size))
    }

    fn locate_writable(&mut self, address: &Expr, size: u64) -> Result<(Region<'a>, Range<u64>), Pause> {
        let (region, offsets) = self.locate(TO, address, size)?;
        if region.read_only { Err(self.undefined(Fault::ReadOnly)) } else { Ok((region, offsets)) }
    }

    /// Writes those of `offsets` that are kept. `byte` gets the distance from their start.
    pub(super) fn write(
        &mut self,
        region: Region,
        offsets: Range<u64>,
        mut byte: impl FnMut(&mut Self, u64) -> TermId,
    ) {
        for offset in region.kept(offsets.clone()) {
            let byte = byte(self, offset - offsets.start);
            self.pages.write(region.contents(&mut self.state), offset as usize, byte);
        }
    }

    pub(super) fn write_value(&mut self, region: Region, offset: u64, value: Value, width: Width) {
        self.write(region, offset..offset + u64::from(width / 8), |machine, index| match value {
            Value::Known(bits, _) => TermId::of_byte((bits >> (8 * index)) as u8),
            Value::Term(term) => machine.terms.extract(term, 8 * index as Width, 8),
            Value::Forgotten => TermId::FORGOTTEN_BYTE,
        });
    }

    pub(super) fn load(&mut self, address: &Expr, width: Width) -> Result<Value, Pause> {
        let (region, offsets) = match self.evaluate(address)? {
            Value::Known(address, _) => self.locate_known(address, (width / 8).into())?,
            value => match self.look_up(address, value, width) {
                Some(term) => return Ok(Value::of(&self.terms, term)),
                None => self.locate(FROM, address, (width / 8).into())?,
            },
        };
        Ok(self.read_value(region, offsets, width))
    }

    pub(super) fn read_value(&mut self, region: Region, offsets: Range<u64>, width: Width) -> Value {
        let contents = region.contents(&mut self.state);
        let bytes: SmallVec<[TermId; 16]> =
            offsets.map(|at| self.pages.read(contents, at as usize)).collect();
        let known =
            bytes.iter().rev().try_fold(0, |bits, byte| Some(bits << 8 | u128::from(byte.as_byte()?)));
        if let Some(bits) = known {
            return Value::constant(&mut self.terms, bits, width);
        }
        let term = self.terms.concat(&bytes);
        Value::of(&self.terms, term)
    }

    pub(super) fn store(&mut self, address: &Expr, value: &Expr) -> Result<(), Pause> {
        let width = value.width();
        let (region, offsets) = self.locate_writable(address, (width / 8).into())?;
        let value = self.fetch(value)?;
        self.write_value(region, offsets.start, value, width);
        Ok(())
    }

    pub(super) fn copy(&mut self, to: &Expr, from: &Expr, size: &Expr) -> Result<(), Pause> {
        let size = self.resolve_size(size, to)?;
        if size == 0 {
            return Ok(());
        }
        let (target, to) = self.locate_writable(to, size)?;
        let (source, from) = self.locate(FROM, from, size)?;
        // All is read before any is written, since the two may overlap.
        let contents = source.contents(&mut self.state);
        let read = |offset: u64| self.pages.read(contents, (offset - to.start + from.start) as usize);
        let bytes: SmallVec<[TermId; 64]> = target.kept(to.clone()).map(read).collect();
        for (offset, byte) in target.kept(to).zip(bytes) {
            self.pages.write(target.contents(&mut self.state), offset as usize, byte);
        }
        Ok(())
    }

    pub(super) fn fill(&mut self, to: &Expr, byte: &Expr, size: &Expr) -> Result<(), Pause> {
        let size = self.resolve_size(size, to)?;
        if size > 0 {
            let (region, offsets) = self.locate_writable(to, size)?;
            let byte = self.fetch(byte)?.term(&mut self.terms, 8);
            self.write(region, offsets, |_, _| byte);
        }
        Ok(())
    }

    pub(super) fn havoc(&mut self, address: &Expr, extent: &Extent) -> Result<(), Pause> {
        let size = match *extent {
            Extent::Bytes(ref size) => self.resolve_size(size, address)?,
            Extent::Pointee(pointee) => {
                let address = self.resolve(TO, address, 1)?;
                match self.region(address) {
                    Some(Region { read_only: true, .. }) => 0,
                    Some(Region { declaration: Some(object), .. }) => {
                        object.layout.extent(offset_of(address), pointee)
                    }
                    region => match region.and_then(|region| Some((region.size, self.layout_of(region)?))) {
                        Some((size, layout)) => {
                            layout.extent_in_allocation(size, offset_of(address), pointee)
                        }
                        None => self.room_at(address),
                    },
                }
            }
        };
        if size > 0 {
            let (region, offsets) = self.locate_writable(address, size)?;
            self.admit_adversary_bytes()?;
            self.write_adversary_bytes(region, offsets);
        }
        Ok(())
    }

    fn layout_of(&self, allocated: Region) -> Option<&'a Layout> {
        self.layouts[self.state.heap[allocated.heap_index()?].as_ref()?.layout as usize]
    }

    fn admit_adversary_bytes(&mut self) -> Result<(), Pause> {
        let site = self.site();
        if self.precision.eager_sites.contains(&site) { self.admit(Chooser::Adversary) } else { Ok(()) }
    }

    fn write_adversary_bytes(&mut self, region: Region, offsets: Range<u64>) {
        if self.is_playing() {
            let bytes = self.play_bytes((offsets.end - offsets.start).min(MOST_BYTES));
            return self.write(region, offsets, |_, index| TermId::of_byte(bytes[index as usize]));
        }
        let site = self.site();
        self.write(region, offsets, |machine, index| machine.adversary_byte(site, index as u32));
    }

    pub(super) fn allocate(
        &mut self,
        size: &Expr,
        storage: Storage,
        layout: Option<&'a Layout>,
    ) -> Result<Value, Pause> {
        let size = self.evaluate(size)?;
        // An offset has no room for more, so an access further in is out of bounds.
        let size = self.require(SIZE, size)?.min(1 << (OFFSET_BITS - 1));
        self.admit_adversary_bytes()?;
        let owner = if storage == Storage::Stack { self.state.frames.len() as u32 } else { 0 };
        let layout = self.layouts.insert_full(layout).0 as u32;
        let heap = &mut self.state.heap;
        let index = heap.iter().position(Option::is_none).unwrap_or(heap.len());
        heap.resize_with(heap.len().max(index + 1), || None);
        heap[index] = Some(Allocation { size, owner, layout, contents: Contents::default() });
        let address = allocation_address(index);
        let region = self.region(address).expect("it was just allocated");
        if storage == Storage::ZeroedHeap {
            self.write(region, 0..size, |_, _| TermId::of_byte(0));
        } else {
            self.write_adversary_bytes(region, 0..size);
        }
        Ok(Value::Known(address, 64))
    }

    pub(super) fn free(&mut self, address: &Expr) -> Result<(), Pause> {
        let address = self.resolve(TO, address, 0)?;
        if address == 0 {
            return Ok(());
        }
        let index =
            self.region(address).filter(|_| offset_of(address) == 0).and_then(|region| region.heap_index());
        let freed =
            index.and_then(|index| self.state.heap[index].take_if(|allocation| allocation.owner == 0));
        self.state.trim_heap();
        freed.map(drop).ok_or_else(|| self.undefined(Fault::BadFree))
    }

    pub(super) fn room(&mut self, address: &Expr) -> Result<Value, Pause> {
        let address = self.resolve(FROM, address, 1)?;
        Ok(Value::Known(self.room_at(address), 64))
    }
}
