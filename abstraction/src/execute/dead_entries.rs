//! Loads after which no run goes back to an earlier entry of the same array, as in a walk along a queue.
//!
//! That is a guess, on which soundness does not rest. Such a load leaves its site in the earlier entries, as if it had
//! picked bytes that are unread. A run that does read one is not followed further, and the site is then guessed no more.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::bytecode::Instruction;
use super::{Byte, Cause, Cell, Interpreter, Life, Pause, Value};
use crate::term::{ObjectId, SiteId};

impl Interpreter<'_> {
    pub(crate) fn loads(&self) -> FxHashSet<SiteId> {
        (0..self.code.instructions.len()).map(SiteId::new).filter(|&site| self.is_load(site)).collect()
    }

    fn is_load(&self, site: SiteId) -> bool {
        matches!(self.code.instructions[site.index()], Instruction::Load { .. })
    }

    /// Follows the running load, which has read at that address.
    pub(super) fn forget_earlier_entries(&mut self, address: Value, displacement: u32) {
        let (Value::Pointer(id, offset), site) = (address, self.site()) else { return };
        let (object, offset) = (self.state.objects[id], offset.wrapping_add(displacement.into()));
        let layout = self.code.layouts[object.layout as usize].filter(|_| object.writable && !object.is_wide);
        let entries = match (layout, object.life) {
            (Some(layout), Life::Heap) if layout.size() > 0 && object.size > layout.size() => {
                Some((0..offset - offset % layout.size(), layout.size()))
            }
            (Some(layout), _) => layout.entries_before(offset),
            (None, _) => None,
        };
        let Some((earlier, size)) = entries.filter(|it| !it.0.is_empty()) else { return };
        if self.oracle.is_some() {
            let cells = self.cells(id, earlier.end - size, size);
            if self.forgetter(&cells).is_none() {
                let contents = self.feedback.dead_entries.entry((site, earlier.end)).or_default();
                contents.insert(FxBuildHasher.hash_one(&cells));
            }
        }
        let cell = self.memory.unread_cell(site, 0);
        self.memory.fill(&mut self.state.objects[id].contents, earlier, cell, &self.terms);
    }

    /// The load that has forgotten one of these.
    fn forgetter(&self, cells: &[Cell]) -> Option<SiteId> {
        cells.iter().find_map(|&cell| match self.memory.decode(cell) {
            Byte::Unread(site, _) if self.is_load(site) => Some(site),
            _ => None,
        })
    }

    /// Stops a play that reads what a load has forgotten.
    pub(super) fn expect_live(&mut self, object: ObjectId, offsets: Range<u64>) -> Result<(), Pause> {
        if self.precision.forgetting_loads.is_empty() {
            return Ok(());
        }
        let cells = self.cells(object, offsets.start, offsets.end - offsets.start);
        let Some(site) = self.forgetter(&cells) else { return Ok(()) };
        self.feedback.demanded.insert((site, 0));
        Err(self.give_up(Cause::Forgotten))
    }
}
