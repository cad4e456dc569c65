//! What a static object holds at the start, while its initialiser is read.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::cfg::{Architecture, Expr, mask};
use crate::types::BitField;

/// Values of whole bytes by their offsets, over zeros. No two overlap.
#[derive(Default)]
pub(super) struct Image(BTreeMap<u64, Expr>);

fn end(start: u64, value: &Expr) -> u64 {
    start + u64::from(value.width() / 8)
}

impl Image {
    /// Removes each value that has a byte in the range.
    pub(super) fn clear(&mut self, bytes: Range<u64>) {
        while let Some((&start, value)) = self.0.range(..bytes.end).next_back()
            && end(start, value) > bytes.start
        {
            self.0.remove(&start);
        }
    }

    pub(super) fn put(&mut self, start: u64, value: Expr) {
        self.clear(start..end(start, &value));
        self.0.insert(start, value);
    }

    /// Bit-fields are kept byte by byte, since they share bytes.
    pub(super) fn put_bits(&mut self, start: u64, bits: BitField, value: u128, architecture: Architecture) {
        let field = mask(bits.width) << bits.shift;
        let bytes = field.to_le_bytes().into_iter().zip((value << bits.shift & field).to_le_bytes());
        let size = u64::from(bits.span() / 8);
        for (index, (field, value)) in (0..size).zip(bytes) {
            let at = start + architecture.significance(index, size);
            let others = if let Some(&Expr::Const(byte, 8)) = self.0.get(&at) { byte as u8 } else { 0 };
            self.put(at, Expr::Const((others & !field | value).into(), 8));
        }
    }

    pub(super) fn into_values(self) -> Vec<(u64, Expr)> {
        self.0.into_iter().collect()
    }
}
