//! Array smashing: an access at an index that is not known is just checked against the bounds.
//!
//! What it reads is unknown. But a parser tests `p[1]` and then uses `p[1]`, so the state remembers the latest reads,
//! until their object is written or their cursor moves.

use frontend::cfg::{Op, Width};

use super::Value::{self, Known};
use super::{Cause, Cell, Interpreter, Pause};
use crate::term::{ObjectId, TermId};
use crate::tuning::MOST_REMEMBERED_READS;

/// The object has this value at that offset.
#[derive(Clone, Copy)]
pub(crate) struct Read {
    pub(crate) object: ObjectId,
    pub(crate) offset: TermId,
    pub(crate) value: TermId,
}

impl Interpreter<'_> {
    /// The object and the offset, if the access is smashed. It is then valid.
    fn smashed(
        &mut self,
        address: Value,
        size: Width,
        writes: bool,
    ) -> Result<Option<(ObjectId, TermId)>, Pause> {
        let Some((object, Value::Term(offset))) = address.as_address(&mut self.terms) else {
            return Ok(None);
        };
        self.feedback.has_unknown_index |= !self.precision.read.is_empty();
        if !self.precision.smashes_arrays || !self.is_plain_data(object, 0..u64::MAX) {
            return Ok(None);
        }
        let fault = self.accessible(address, Known(size.into()), writes)?;
        fault.map_or(Ok(Some((object, offset))), |fault| Err(self.undefined(fault)))
    }

    /// None unless the load is smashed.
    pub(super) fn load_smashed(&mut self, address: Value, size: Width) -> Result<Option<Value>, Pause> {
        let Some((object, offset)) = self.smashed(address, size, false)? else { return Ok(None) };
        let is_same =
            |it: &&Read| (it.object, it.offset, self.terms.width(it.value)) == (object, offset, 8 * size);
        if let Some(earlier) = self.state.reads.iter().find(is_same) {
            return Ok(Some(Value::of(&self.terms, earlier.value)));
        }
        let value = self.unknown(Cause::Forgotten, 8 * size)?;
        if self.state.reads.len() < MOST_REMEMBERED_READS {
            self.state.reads.push(Read { object, offset, value });
        }
        Ok(Some(Value::of(&self.terms, value)))
    }

    /// Returns whether the store is smashed.
    pub(super) fn store_smashed(&mut self, address: Value, value: Value, size: Width) -> Result<bool, Pause> {
        let is_address = match value {
            Value::Term(term) => self.terms.facts(term).has_address,
            other => matches!(other, Value::Pointer(..)),
        };
        if is_address {
            return Ok(false);
        }
        let Some((object, _)) = self.smashed(address, size, true)? else { return Ok(false) };
        let object = &mut self.state.objects[object];
        self.memory.fill(&mut object.contents, 0..object.size, Cell::FORGOTTEN, &self.terms);
        Ok(true)
    }

    /// Drops the reads that a write to the address may outdate.
    pub(super) fn outdate_reads(&mut self, address: Value) {
        let written = address.as_address(&mut self.terms);
        self.state.reads.retain(|read| written.is_some_and(|it| it.0 != read.object));
    }

    /// The same for an operation with these operands.
    pub(super) fn outdate_reads_by(&mut self, op: &Op, operands: &[Value]) {
        match op {
            Op::Choose(..) | Op::Float(..) | Op::Test(..) | Op::Check(_) | Op::Room(..) | Op::Earn(_) => {}
            Op::Mark(_) => {}
            Op::Copy { .. } | Op::Fill { .. } => self.outdate_reads(operands[0]),
            _ => self.state.reads.clear(),
        }
    }
}
