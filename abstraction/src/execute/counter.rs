//! Counters and cursors in memory, such as the length that a struct keeps beside its buffer.
//!
//! A state keeps the constants in its memory, so such a counter would unroll its loop. Where that is not wanted, a symbol
//! *stands in* for it. The state that ends the block names that symbol like any other, and its definition is the value.
//!
//! This rests on a rule for the whole interpreter: a term in place of a known value or offset may make a step branch or
//! give up, but never changes its verdict.

use frontend::cfg::Width;

use super::{Interpreter, Value};
use crate::term::{Symbol, TermId};
use crate::tuning::FEW_STORED_VALUES;

/// The index of a block's first such symbol, which is past those of every state.
const FIRST_STAND_IN: u32 = 1 << 29;

impl Interpreter<'_> {
    /// What the running step is to store for the value. Of an address, just the offset is replaced.
    pub(super) fn stand_in_for_counter(&mut self, value: Value, width: Width) -> Value {
        let (site, address) = (self.site(), value.as_address(&mut self.terms));
        let number = address.map_or(value, |it| it.1);
        let stored = self.feedback.stored.entry(site).or_default();
        stored.extend((stored.len() <= FEW_STORED_VALUES).then_some(number));
        let number = number.term(&mut self.terms, width);
        if !self.precision.counting.contains(&site) || self.terms.facts(number).has_opaque {
            return value;
        }
        let symbol = Value::Term(self.stand_in(number));
        address.map_or(symbol, |(object, _)| self.address(object, symbol))
    }

    /// A new symbol for the term.
    pub(crate) fn stand_in(&mut self, term: TermId) -> TermId {
        let index = FIRST_STAND_IN + self.block.stand_ins.len() as u32;
        let (symbol, mut value) = (self.terms.symbol(Symbol::Old(index), self.terms.width(term)), [term]);
        self.resolve_stand_ins(&mut value);
        self.block.stand_ins.insert(symbol, value[0]);
        symbol
    }

    /// Puts the values in place of the symbols that stand in for them.
    pub(crate) fn resolve_stand_ins(&mut self, terms: &mut [TermId]) {
        if !self.block.stand_ins.is_empty() {
            let mut values = self.block.stand_ins.clone();
            terms.iter_mut().for_each(|it| *it = self.terms.substitute(*it, &mut values));
        }
    }
}
