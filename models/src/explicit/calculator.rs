//! Exact arithmetic on interned numbers. A model has few distinct ones, so each result is remembered.

use std::sync::{Mutex, MutexGuard, PoisonError};

use dashu::rational::RBig;
use games::{NumberId, Numbers};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
enum Operation {
    Plus,
    Times,
    Over,
}

/// One thread's access to the shared numbers.
pub(crate) struct Calculator<'a> {
    numbers: &'a Mutex<Numbers>,
    /// By operation.
    known: [FxHashMap<(NumberId, NumberId), NumberId>; 3],
    /// The ids of 0, 1, 2 and so on.
    counts: Vec<NumberId>,
    floats: FxHashMap<NumberId, f64>,
}

impl<'a> Calculator<'a> {
    pub(crate) fn new(numbers: &'a Mutex<Numbers>) -> Self {
        Self { numbers, known: Default::default(), counts: Vec::new(), floats: FxHashMap::default() }
    }

    /// The numbers, once no other calculator needs them.
    pub(crate) fn finish(self) -> Numbers {
        std::mem::take(&mut self.numbers())
    }

    /// A float next to the number.
    pub(super) fn float(&mut self, id: NumberId) -> f64 {
        self.floats.get(&id).copied().unwrap_or_else(|| {
            let float = self.numbers().down(id);
            self.floats.insert(id, float);
            float
        })
    }

    pub(crate) fn intern(&mut self, number: &RBig) -> NumberId {
        self.numbers().intern(number)
    }

    pub(super) fn exact(&self, id: NumberId) -> RBig {
        self.numbers().exact(id).clone()
    }

    pub(super) fn count(&mut self, count: usize) -> NumberId {
        while self.counts.len() <= count {
            let id = self.intern(&self.counts.len().into());
            self.counts.push(id);
        }
        self.counts[count]
    }

    #[inline]
    pub(crate) fn plus(&mut self, a: NumberId, b: NumberId) -> NumberId {
        match (a, b) {
            (NumberId::ZERO, other) | (other, NumberId::ZERO) => other,
            _ => self.recall(Operation::Plus, a, b),
        }
    }

    #[inline]
    pub(crate) fn sum(&mut self, terms: &[NumberId]) -> NumberId {
        terms.iter().fold(NumberId::ZERO, |sum, &term| self.plus(sum, term))
    }

    /// The `edges` in ascending order, with each successor once.
    pub(crate) fn merged<T: Copy + Ord>(&mut self, mut edges: Vec<(T, NumberId)>) -> Vec<(T, NumberId)> {
        edges.sort_by_key(|&(next, _)| next);
        edges.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = self.plus(earlier.1, later.1);
            }
            is_same
        });
        edges
    }

    #[inline]
    pub(crate) fn times(&mut self, a: NumberId, b: NumberId) -> NumberId {
        match (a, b) {
            (NumberId::ONE, other) | (other, NumberId::ONE) => other,
            (NumberId::ZERO, _) | (_, NumberId::ZERO) => NumberId::ZERO,
            _ => self.recall(Operation::Times, a, b),
        }
    }

    /// `b` is not 0, unless `a` is.
    #[inline]
    pub(crate) fn over(&mut self, a: NumberId, b: NumberId) -> NumberId {
        if a == NumberId::ZERO || b == NumberId::ONE { a } else { self.recall(Operation::Over, a, b) }
    }

    #[inline]
    fn recall(&mut self, operation: Operation, a: NumberId, b: NumberId) -> NumberId {
        self.known[operation as usize].get(&(a, b)).copied().unwrap_or_else(|| self.compute(operation, a, b))
    }

    #[cold]
    fn compute(&mut self, operation: Operation, a: NumberId, b: NumberId) -> NumberId {
        let mut numbers = self.numbers();
        let result = match operation {
            Operation::Plus => numbers.exact(a) + numbers.exact(b),
            Operation::Times => numbers.exact(a) * numbers.exact(b),
            Operation::Over => numbers.exact(a) / numbers.exact(b),
        };
        let id = numbers.intern(&result);
        self.known[operation as usize].insert((a, b), id);
        id
    }

    fn numbers(&self) -> MutexGuard<'a, Numbers> {
        self.numbers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
