//! Where each variable is in the words of a state.

use crate::system::Variable;
use crate::{Diagnostic, Expr};

/// The bits of one word that hold a variable. They store its value minus `low`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(super) word: u32,
    pub(super) shift: u32,
    /// The mask of those bits, before it is shifted.
    pub(super) mask: u32,
    pub(super) low: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) variables: Vec<Variable>,
    /// One for each variable, from the low bits of the first word on.
    pub(super) fields: Vec<Field>,
    /// The words of a state. There is at least one.
    pub(crate) width: usize,
}

impl Field {
    #[inline]
    pub(super) fn raw(self, state: &[u64]) -> u32 {
        (state[self.word as usize] >> self.shift) as u32 & self.mask
    }

    #[inline]
    pub(super) fn get(self, state: &[u64]) -> i32 {
        self.low.wrapping_add_unsigned(self.raw(state))
    }

    /// The `value` is in the variable's range.
    #[inline]
    pub(super) fn set(self, state: &mut [u64], value: i32) {
        let word = &mut state[self.word as usize];
        *word = *word & !self.bits() | self.placed(value);
    }

    /// The bits of a word that stand for a `value` in the variable's range.
    #[inline]
    pub(super) fn placed(self, value: i32) -> u64 {
        u64::from(value.wrapping_sub(self.low) as u32) << self.shift
    }

    /// Its bits, in place.
    #[inline]
    pub(super) fn bits(self) -> u64 {
        u64::from(self.mask) << self.shift
    }
}

impl Layout {
    pub(crate) fn new(variables: Vec<Variable>) -> Self {
        let (mut word, mut used) = (0, 0);
        let place = |&Variable { low, high, .. }: &Variable| {
            let bits = u32::BITS - high.abs_diff(low).leading_zeros();
            if used + bits.max(1) > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: used - bits, mask: ((1u64 << bits) - 1) as u32, low }
        };
        let fields = variables.iter().map(place).collect();
        Self { variables, fields, width: word as usize + 1 }
    }

    pub(crate) fn pack(&self, values: &[i32], state: &mut [u64]) {
        self.fields.iter().zip(values).for_each(|(field, &value)| field.set(state, value));
    }

    pub(crate) fn packed(&self, values: &[i32]) -> Vec<u64> {
        let mut state = vec![0; self.width];
        self.pack(values, &mut state);
        state
    }

    pub(crate) fn unpack(&self, state: &[u64]) -> Vec<i32> {
        self.fields.iter().map(|field| field.get(state)).collect()
    }

    /// The one variable that an `expr` of the type bool or int reads, and its value for each raw value of that. None if
    /// the variable has more than so many `bits`, or some value is a fault.
    pub(super) fn tabulate(&self, expr: &Expr, bits: u32) -> Option<(usize, Vec<i32>)> {
        let &[variable] = &expr.variables()[..] else { return None };
        if self.fields[variable].mask >> bits != 0 {
            return None;
        }
        let mut values = vec![0; variable + 1];
        let table = (self.variables[variable].low..=self.variables[variable].high).map(|value| {
            values[variable] = value;
            expr.evaluate(&values).ok().map(|it| it.int())
        });
        Some((variable, table.collect::<Option<_>>()?))
    }

    /// As in `(x=1, done=false)`.
    pub(crate) fn describe(&self, state: &[u64]) -> String {
        let pair =
            |(variable, value): (&Variable, i32)| format!("{}={}", variable.name, variable.show(value));
        format!(
            "({})",
            self.variables.iter().zip(self.unpack(state)).map(pair).collect::<Vec<_>>().join(", ")
        )
    }

    /// The `fault`, with the state in which it happens.
    pub(crate) fn in_state(&self, fault: Diagnostic, state: &[u64]) -> Box<Diagnostic> {
        Box::new(fault.note(format!("in the state {}", self.describe(state))))
    }
}
