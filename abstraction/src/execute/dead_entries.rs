//! Steps after which no run reads some entries of a table:
//!
//! - a load, for the earlier entries of its array, as in a walk along a queue;
//! - a store, for the later ones, as in a buffer that is filled again;
//! - the setting or clearing of a bit, for the lower bits of its word, as in a bitmap of sequence numbers.
//!
//! That is a guess, on which soundness does not rest. Such a step overwrites the entries with unread bytes that carry
//! its site. If a run does read one, it is over-approximated, and that site forgets nothing in later games.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use frontend::cfg::{BinaryOp, Width, mask};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::bytecode::Instruction;
use super::memory::WAS_ADDRESS;
use super::{Byte, Cause, Cell, Interpreter, Life, Pause, Precision, Value};
use crate::term::{ObjectId, Opaque, SiteId, Term};
use crate::tuning::MOST_COMPARED_BYTES;

impl Interpreter<'_> {
    /// The loads, stores and changes of bits that may be guessed to leave entries dead.
    pub(crate) fn may_forget(&self) -> FxHashSet<SiteId> {
        let sites = (0..self.sites()).map(SiteId::new);
        let changes_bits = |site: SiteId| {
            matches!(
                self.code.instructions[site.index()],
                Instruction::Binary { op: BinaryOp::Or | BinaryOp::And, .. }
            )
        };
        sites.filter(|&site| self.is_access(site) || changes_bits(site)).collect()
    }

    fn is_access(&self, site: SiteId) -> bool {
        matches!(self.code.instructions[site.index()], Instruction::Load { .. } | Instruction::Store { .. })
    }

    /// The object at the address, the bytes of the array that it is in, and those of its entry.
    pub(super) fn entry_at(
        &self,
        address: Value,
        displacement: u32,
    ) -> Option<(ObjectId, Range<u64>, Range<u64>)> {
        let Value::Pointer(id, offset) = address else { return None };
        let (object, offset) = (self.state.objects[id], offset.wrapping_add(displacement.into()));
        let layout =
            self.code.layouts[object.layout as usize].filter(|_| object.writable && !object.is_wide)?;
        let (array, size) = match object.life {
            Life::Heap if layout.size() > 0 && object.size > layout.size() => (0..object.size, layout.size()),
            _ => layout.array_around(offset)?,
        };
        let start = offset - (offset - array.start) % size;
        Some((id, array.start..array.end.min(object.size), start..start + size))
    }

    /// Follows the running load, which has read at that address.
    pub(super) fn forget_earlier_entries(&mut self, address: Value, displacement: u32) {
        let entry = self.entry_at(address, displacement);
        let Some((id, array, entry)) = entry.filter(|it| it.1.start < it.2.start) else { return };
        if self.oracle.is_some() {
            let size = entry.end - entry.start;
            let cells = self.cells(id, entry.start - size, size);
            if self.forgetter(&cells).is_none() {
                self.note_forgotten(self.site(), entry.start, &cells);
            }
        }
        self.forget_bytes(self.site(), id, array.start..entry.start);
    }

    /// Follows the running store likewise. Returns whether the block should end, so that runs which differed in those
    /// entries meet before they repeat any work.
    pub(super) fn forget_later_entries(&mut self, address: Value, displacement: u32) -> bool {
        let Some((id, array, entry)) = self.entry_at(address, displacement) else { return false };
        if entry.end >= array.end || self.cells(id, entry.end, 1)[0].is_unread() {
            return false;
        }
        if self.oracle.is_some() {
            let cells = self.cells(id, entry.end, (array.end - entry.end).min(MOST_COMPARED_BYTES));
            // To fill a buffer that is still blank forgets nothing.
            if cells.iter().any(|&cell| cell != cells[0]) {
                self.note_forgotten(self.site(), entry.end, &cells);
            }
        }
        self.forget_bytes(self.site(), id, entry.end..array.end);
        self.oracle.is_none()
    }

    /// The `result` of the running `|` or `&`. If that sets one bit, those below the highest are forgotten. If it clears
    /// one, those below that are.
    pub(super) fn without_lower_bits(
        &mut self,
        op: BinaryOp,
        result: Value,
        operands: [Value; 2],
        width: Width,
    ) -> Value {
        let changed = |it: &Value| match *it {
            Value::Known(bits) if op == BinaryOp::And => Some(!u128::from(bits) & mask(width)),
            Value::Known(bits) => Some(bits.into()),
            _ => None,
        };
        let changed = operands.iter().filter_map(changed).find(|it| it.is_power_of_two());
        let Some(changed) = changed.filter(|_| !self.state.has_exposed_address) else { return result };
        let (site, whole) = (self.site(), result.term(&mut self.terms, width));
        let top = *self.terms.parts(whole).last().expect("a term has a part");
        let Some(known) = self.terms.as_constant(top) else { return result };
        let highest = known.checked_ilog2().map_or(0, |it| width - self.terms.width(top) + it);
        let lower = if op == BinaryOp::And { changed.ilog2() } else { highest };
        if lower == 0 {
            return result;
        } else if self.oracle.is_some() {
            self.note_forgotten(site, lower.into(), top);
        }
        let unread = self.terms.opaque(Opaque::Unread(site, 0), 8);
        let unread = self.terms.concat(&vec![unread; lower.div_ceil(8) as usize]);
        let parts = [self.terms.extract(unread, 0, lower), self.terms.extract(whole, lower, width - lower)];
        let term = self.terms.concat(&parts);
        Value::of(&self.terms, term)
    }

    /// `a op b`, if that just tests, sets, clears or moves bits of a word of which some are forgotten.
    pub(super) fn on_forgotten_bits(
        &mut self,
        op: BinaryOp,
        [a, b]: [Value; 2],
        width: Width,
    ) -> Option<Value> {
        let (word, bits) = match (op, a, b) {
            _ if self.precision.forgetting.is_empty() => return None,
            (BinaryOp::Shl | BinaryOp::LShr, Value::Term(word), Value::Known(_)) => (word, 1),
            (BinaryOp::And | BinaryOp::Or, Value::Term(word), Value::Known(bits))
            | (BinaryOp::And | BinaryOp::Or, Value::Known(bits), Value::Term(word)) => (word, bits),
            _ => return None,
        };
        let is_plain = |part| match self.terms.get(self.terms.as_slice(part).0) {
            Term::Opaque(Opaque::Unread(site, _)) => self.precision.forgetting.contains(site),
            other => matches!(other, Term::Const(_)),
        };
        let is_one_bit = [1, width - 1].contains(&bits.count_ones());
        (is_one_bit && self.terms.parts(word).into_iter().all(is_plain)).then(|| self.apply(op, a, b, width))
    }

    pub(super) fn note_forgotten(&mut self, site: SiteId, place: u64, contents: impl Hash) {
        self.feedback.dead_entries.entry((site, place)).or_default().insert(FxBuildHasher.hash_one(contents));
    }

    pub(super) fn forget_bytes(&mut self, site: SiteId, object: ObjectId, offsets: Range<u64>) {
        let mark = if self.is_plain_data(object, offsets.clone()) { 0 } else { WAS_ADDRESS };
        let cell = self.memory.unread_cell(site, mark);
        self.memory.fill(&mut self.state.objects[object].contents, offsets, cell, &self.terms);
    }

    /// The access that has forgotten one of these, or the label of their part of memory.
    fn forgetter(&self, cells: &[Cell]) -> Option<SiteId> {
        cells.iter().find_map(|&cell| match self.memory.decode(cell) {
            Byte::Unread(site, _) if self.is_label(site) || self.is_access(site) => Some(site),
            _ => None,
        })
    }

    /// Whether a run has read what a step forgot, so that the game is to be built again.
    pub(crate) fn has_wrong_guess(&self) -> bool {
        let forgetting = &self.precision.forgetting;
        !forgetting.is_empty() && self.feedback.demanded.iter().any(|it| forgetting.contains(&it.0))
    }

    /// Stops a play that reads what an access has forgotten.
    pub(super) fn expect_live(&mut self, object: ObjectId, offsets: Range<u64>) -> Result<(), Pause> {
        let Precision { forgetting, table_layouts, follows_records, .. } = &self.precision;
        if forgetting.is_empty() && table_layouts.is_none() && !follows_records {
            return Ok(());
        }
        let cells = self.cells(object, offsets.start, offsets.end - offsets.start);
        let Some(site) = self.forgetter(&cells) else { return Ok(()) };
        self.feedback.demanded.insert((site, 0));
        Err(self.give_up(Cause::Forgotten))
    }
}
