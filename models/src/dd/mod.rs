//! Multi-terminal binary decision diagrams, over the bits of a state and of its successor.
//!
//! Bit `i` of the state is at level `2i`, and that of the successor at level `2i + 1`. A *vector* tests only the state,
//! and a *matrix* tests both. A diagram whose leaves are truth values is a set or a relation.

mod numbering;
mod numbers;
mod product;
mod table;

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use games::Interrupt;

pub(crate) use numbering::Numbering;
pub(crate) use table::Bits;
use table::{LEAF, Ref, TRUE, Table, ZERO};

/// What a diagram may have in its leaves. The value whose bits are all 0 is the type's *zero*.
pub(crate) trait Leaf: Copy {
    fn bits(self) -> Bits;
    fn of_bits(bits: Bits) -> Self;
}

impl Leaf for bool {
    fn bits(self) -> Bits {
        [self.into(), 0]
    }

    fn of_bits(bits: Bits) -> Self {
        bits[0] != 0
    }
}

/// The manager of a set of diagrams, which share their nodes.
#[derive(Clone)]
pub(crate) struct Forest(Rc<Shared>);

struct Shared {
    table: RefCell<Table>,
    /// The number of bits in a state.
    bits: u32,
    operations: Cell<u32>,
}

/// A diagram. Equal functions are equal diagrams.
pub(crate) struct Dd<T> {
    root: Ref,
    forest: Forest,
    leaf: PhantomData<T>,
}

pub(crate) type Set = Dd<bool>;

/// Names a function of leaves, so that its results are remembered from one use to the next.
#[derive(Clone, Copy)]
pub(crate) struct Operation(u32);

/// The operations that every forest has.
#[derive(Clone, Copy)]
enum Builtin {
    Within = 1,
    Outside,
    Overlay,
    Image,
    Preimage,
    Expectation,
    Span,
    Union,
    Hull,
    Plus,
    Times,
    Min,
    Max,
    Clamp,
    /// This stands for a family of operations, one for each level.
    Branch,
}

impl From<Builtin> for Operation {
    fn from(builtin: Builtin) -> Self {
        Self(builtin as u32)
    }
}

impl Forest {
    /// It stops working when it is interrupted, or has more than `most_nodes`.
    pub(crate) fn new(bits: u32, most_nodes: usize, interrupt: &Interrupt) -> Self {
        let table = RefCell::new(Table::new(most_nodes, interrupt));
        Self(Rc::new(Shared { table, bits, operations: Cell::new(Builtin::Branch as u32 + 2 * bits) }))
    }

    /// It also stops once it has taken about so many [steps](Self::work).
    pub(crate) fn limit_work(&self, most: u64) {
        self.0.table.borrow_mut().most_work = most;
    }

    /// Goes on under another interrupt, and says whether the last one was raised. If so, just the diagrams from before
    /// that are valid.
    pub(crate) fn resume(&self, interrupt: &Interrupt) -> bool {
        self.0.table.borrow_mut().resume(interrupt)
    }

    /// Whether it has stopped working. From then on, no diagram means anything.
    pub(crate) fn has_stopped(&self) -> bool {
        self.0.table.borrow().has_stopped
    }

    /// The steps that its operations have taken.
    pub(crate) fn work(&self) -> u64 {
        self.0.table.borrow().work
    }

    pub(crate) fn operation(&self) -> Operation {
        self.0.operations.update(|last| last.checked_add(1).expect("no run has 2^32 operations"));
        Operation(self.0.operations.get())
    }

    pub(crate) fn constant<T: Leaf>(&self, value: T) -> Dd<T> {
        self.make(|table| table.leaf(value.bits()))
    }

    /// The diagram of `value(n)`, where `n` is the number whose binary digits are at these `levels`, most significant
    /// first.
    pub(crate) fn tabulate<T: Leaf>(&self, levels: &[u32], mut value: impl FnMut(u32) -> T) -> Dd<T> {
        self.make(|table| {
            let leaves = (0..1 << levels.len()).map(|number| table.leaf(value(number).bits())).collect();
            let join = |nodes: Vec<Ref>, &level| {
                nodes.as_chunks().0.iter().map(|&pair| table.node(level, pair)).collect()
            };
            levels.iter().rev().fold(leaves, join)[0]
        })
    }

    /// Where the binary digits at these `levels` make `number`.
    pub(crate) fn cube(&self, levels: &[u32], number: u32) -> Set {
        self.make(|table| table.cube(levels, number))
    }

    /// The relation in which these `bits` do not change. They are in ascending order.
    pub(crate) fn identity(&self, bits: impl DoubleEndedIterator<Item = u32>) -> Set {
        self.make(|table| {
            bits.rev().fold(TRUE, |below, bit| {
                let children = [[below, ZERO], [ZERO, below]].map(|pair| table.node(2 * bit + 1, pair));
                table.node(2 * bit, children)
            })
        })
    }

    fn make<T>(&self, build: impl FnOnce(&mut Table) -> Ref) -> Dd<T> {
        let mut table = self.0.table.borrow_mut();
        table.tidy();
        let root = build(&mut table);
        *table.roots.entry(root).or_default() += 1;
        Dd { root, forest: self.clone(), leaf: PhantomData }
    }
}

impl Table {
    /// The usual recursive apply. It descends both diagrams until `ends` gives a result, which it must for any two
    /// leaves.
    fn apply<F>(&mut self, operation: Operation, a: Ref, b: Ref, ends: &mut F) -> Ref
    where
        F: FnMut(&mut Self, Ref, Ref) -> Option<Ref>,
    {
        if let Some(result) = ends(self, a, b) {
            return result;
        }
        self.cached([operation.0, a, b], |table| {
            let level = table.get(a).level.min(table.get(b).level);
            let ([a0, a1], [b0, b1]) = (table.cofactors(a, level), table.cofactors(b, level));
            let children = [table.apply(operation, a0, b0, ends), table.apply(operation, a1, b1, ends)];
            table.node(level, children)
        })
    }

    fn union(&mut self, a: Ref, b: Ref) -> Ref {
        self.apply(Builtin::Union.into(), a.min(b), a.max(b), &mut |_, a, b| match (a, b) {
            (ZERO, other) | (other, ZERO) => Some(other),
            (TRUE, _) | (_, TRUE) => Some(TRUE),
            _ => (a == b).then_some(a),
        })
    }

    fn cube(&mut self, levels: &[u32], number: u32) -> Ref {
        levels.iter().rev().enumerate().fold(TRUE, |below, (digit, &level)| {
            self.node(level, if number >> digit & 1 == 0 { [below, ZERO] } else { [ZERO, below] })
        })
    }

    /// The leaf that `function` makes of `a` and `b`, if both are leaves.
    #[inline]
    fn of_leaves<T: Leaf, U: Leaf, V: Leaf>(
        &mut self,
        a: Ref,
        b: Ref,
        function: impl FnOnce(T, U) -> V,
    ) -> Option<Ref> {
        let (a, b) = (self.bits(a)?, self.bits(b)?);
        Some(self.leaf(function(T::of_bits(a), U::of_bits(b)).bits()))
    }
}

impl<T: Leaf> Dd<T> {
    pub(crate) fn is_zero(&self) -> bool {
        self.root == ZERO
    }

    fn apply<U, V>(
        &self,
        operation: impl Into<Operation>,
        other: &Dd<U>,
        mut ends: impl FnMut(&mut Table, Ref, Ref) -> Option<Ref>,
    ) -> Dd<V> {
        self.forest.make(|table| table.apply(operation.into(), self.root, other.root, &mut ends))
    }

    pub(crate) fn map<U: Leaf>(&self, function: impl FnMut(T) -> U) -> Dd<U> {
        self.map_as(self.forest.operation(), function)
    }

    pub(crate) fn map_as<U: Leaf>(&self, operation: Operation, mut function: impl FnMut(T) -> U) -> Dd<U> {
        self.zip_as(operation, self, |value, _| function(value))
    }

    pub(crate) fn zip<U: Leaf, V: Leaf>(&self, other: &Dd<U>, function: impl FnMut(T, U) -> V) -> Dd<V> {
        self.zip_as(self.forest.operation(), other, function)
    }

    /// The `function` may be slow, so its results are remembered too.
    fn zip_as<U: Leaf, V: Leaf>(
        &self,
        operation: Operation,
        other: &Dd<U>,
        function: impl FnMut(T, U) -> V,
    ) -> Dd<V> {
        self.combine(operation, other, |_, _| None, function)
    }

    /// Like [`Self::zip`] for a function of which 0 is a neutral element.
    pub(crate) fn sum_as(&self, operation: Operation, other: &Self, function: impl FnMut(T, T) -> T) -> Self {
        self.combine(operation, other, |a, b| (a == ZERO || b == ZERO).then_some(a.max(b)), function)
    }

    /// Like [`Self::zip`] for a function which is 0 if an operand is.
    pub(crate) fn product_as(
        &self,
        operation: Operation,
        other: &Self,
        function: impl FnMut(T, T) -> T,
    ) -> Self {
        self.combine(operation, other, |a, b| (a == ZERO || b == ZERO).then_some(ZERO), function)
    }

    fn combine<U: Leaf, V: Leaf>(
        &self,
        operation: Operation,
        other: &Dd<U>,
        shortcut: impl Fn(Ref, Ref) -> Option<Ref>,
        mut function: impl FnMut(T, U) -> V,
    ) -> Dd<V> {
        self.apply(operation, other, |table, a, b| {
            shortcut(a, b).or_else(|| {
                let compute = |table: &mut Table| table.of_leaves(a, b, &mut function).unwrap_or(ZERO);
                (table.get(a).level == LEAF && table.get(b).level == LEAF)
                    .then(|| table.cached([operation.0, a, b], compute))
            })
        })
    }

    /// Itself within `set`, and 0 elsewhere.
    pub(crate) fn within(&self, set: &Set) -> Self {
        self.apply(Builtin::Within, set, |_, own, set| match (own, set) {
            (ZERO, _) | (_, ZERO) => Some(ZERO),
            (TRUE, other) | (other, TRUE) => Some(other),
            _ => (own == set).then_some(own),
        })
    }

    /// Itself outside `set`, and 0 elsewhere.
    pub(crate) fn outside(&self, set: &Set) -> Self {
        self.apply(Builtin::Outside, set, |_, own, set| match (own, set) {
            (_, ZERO) => Some(own),
            (ZERO, _) | (_, TRUE) => Some(ZERO),
            _ => (own == set).then_some(ZERO),
        })
    }

    /// This diagram where it is not 0, and `other` elsewhere.
    pub(crate) fn over(&self, other: &Self) -> Self {
        self.apply(Builtin::Overlay, other, |table, own, other| match own {
            ZERO => Some(other),
            _ => (other == ZERO || other == own || table.get(own).level == LEAF).then_some(own),
        })
    }

    /// Where it is not 0.
    pub(crate) fn support(&self) -> Set {
        self.map(|value| value.bits() != [0, 0])
    }

    /// The relation of an assignment. The successor's bits at `levels` encode `number(v)`, where `v` is this diagram's
    /// value in the state. A state for which `number` gives None has no successor.
    pub(crate) fn assigned(&self, levels: &[u32], number: impl Fn(T) -> Option<u32>) -> Set {
        fn go(table: &mut Table, key: u32, node: Ref, leaf: &impl Fn(&mut Table, Bits) -> Ref) -> Ref {
            table.cached([key, node, node], |table| {
                if let Some(bits) = table.bits(node) {
                    return leaf(table, bits);
                }
                let own = table.get(node);
                let [low, high] = own.children.map(|child| go(table, key, child, leaf));
                table.branch(own.level, low, high)
            })
        }
        let Operation(key) = self.forest.operation();
        let leaf =
            |table: &mut Table, bits| number(T::of_bits(bits)).map_or(ZERO, |it| table.cube(levels, it));
        self.forest.make(|table| go(table, key, self.root, &leaf))
    }
}

impl Table {
    /// `low` where the bit at `level` is 0, and `high` where it is 1. Neither tests that bit.
    fn branch(&mut self, level: u32, low: Ref, high: Ref) -> Ref {
        self.apply(Operation(Builtin::Branch as u32 + level), low, high, &mut |table, low, high| {
            (low == high || level < table.get(low).level.min(table.get(high).level))
                .then(|| table.node(level, [low, high]))
        })
    }
}

impl Set {
    pub(crate) fn and(&self, other: &Self) -> Self {
        self.within(other)
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        self.forest.make(|table| table.union(self.root, other.root))
    }

    /// `value` within it, and 0 elsewhere.
    pub(crate) fn times<T: Leaf>(&self, value: T) -> Dd<T> {
        self.forest.constant(value).within(self)
    }

    /// The bits of one of its states. It is not empty.
    pub(crate) fn example(&self) -> Vec<bool> {
        let table = self.forest.0.table.borrow();
        let mut at = self.root;
        let bit = |bit| {
            let [low, high] = table.cofactors(at, 2 * bit);
            at = if low == ZERO { high } else { low };
            low == ZERO
        };
        (0..self.forest.0.bits).map(bit).collect()
    }

    /// The set of just that state.
    pub(crate) fn singleton(&self) -> Self {
        let bits = self.example();
        self.forest.make(|table| {
            bits.iter().enumerate().rev().fold(TRUE, |below, (bit, &is_set)| {
                table.node(2 * bit as u32, if is_set { [ZERO, below] } else { [below, ZERO] })
            })
        })
    }
}

impl<T> Clone for Dd<T> {
    fn clone(&self) -> Self {
        *self.forest.0.table.borrow_mut().roots.entry(self.root).or_default() += 1;
        Self { root: self.root, forest: self.forest.clone(), leaf: PhantomData }
    }
}

impl<T> Drop for Dd<T> {
    fn drop(&mut self) {
        let roots = &mut self.forest.0.table.borrow_mut().roots;
        if let Some(handles) = roots.remove(&self.root).filter(|&handles| handles > 1) {
            roots.insert(self.root, handles - 1);
        }
    }
}

impl<T> PartialEq for Dd<T> {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}
