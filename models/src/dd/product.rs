//! A matrix times a vector. Each step takes one bit of the state together with that of the successor.

use games::Interval;

use super::table::{LEAF, Ref, TRUE, Table, ZERO};
use super::{Builtin, Dd, Leaf, Set};

impl Table {
    /// The highest bit that `node` tests, or else `bits`.
    #[inline]
    fn top(&self, node: Ref, bits: u32) -> u32 {
        (self.get(node).level / 2).min(bits)
    }

    /// The four cofactors of `matrix`, indexed by the state's `bit` and then by the successor's.
    #[inline]
    fn quadrants(&self, matrix: Ref, bit: u32) -> [[Ref; 2]; 2] {
        self.cofactors(matrix, 2 * bit).map(|row| self.cofactors(row, 2 * bit + 1))
    }

    /// The image of `set`, or with `BACKWARDS` its preimage.
    fn image<const BACKWARDS: bool>(&mut self, relation: Ref, set: Ref) -> Ref {
        if relation == ZERO || set == ZERO {
            return ZERO;
        } else if relation == TRUE {
            return TRUE;
        }
        let operation = if BACKWARDS { Builtin::Preimage } else { Builtin::Image };
        self.cached([operation as u32, relation, set], |table| {
            let bit = table.top(relation, LEAF).min(table.top(set, LEAF));
            let ([[a, b], [c, d]], [low, high]) =
                (table.quadrants(relation, bit), table.cofactors(set, 2 * bit));
            let halves = if BACKWARDS { [[a, b], [c, d]] } else { [[a, c], [b, d]] };
            let children = halves.map(|[left, right]| match table.image::<BACKWARDS>(left, low) {
                TRUE => TRUE,
                first => {
                    let second = table.image::<BACKWARDS>(right, high);
                    table.union(first, second)
                }
            });
            table.node(2 * bit, children)
        })
    }

    /// The sum over the successor's bits from `first` on, of which there are `bits` in all.
    fn expectation(&mut self, matrix: Ref, vector: Ref, first: u32, bits: u32) -> Ref {
        if matrix == ZERO || vector == ZERO {
            return ZERO;
        }
        let bit = self.top(matrix, bits).min(self.top(vector, bits));
        let below = self.cached([Builtin::Expectation as u32, matrix, vector], |table| {
            table.of_leaves(matrix, vector, |weight, value: Interval| value.weighted(weight)).unwrap_or_else(
                || {
                    let [low, high] = table.cofactors(vector, 2 * bit);
                    let children = table.quadrants(matrix, bit).map(|[left, right]| {
                        let left = table.expectation(left, low, bit + 1, bits);
                        let right = table.expectation(right, high, bit + 1, bits);
                        table.plus(left, right)
                    });
                    table.node(2 * bit, children)
                },
            )
        });
        (first..bit).fold(below, |sum, _| self.plus(sum, sum))
    }

    /// The hull of the successors' values. It is the leaf `empty` for a state that has none.
    fn span(&mut self, relation: Ref, vector: Ref, empty: Ref) -> Ref {
        if relation == ZERO {
            return empty;
        } else if relation == TRUE && self.get(vector).level == LEAF {
            return vector;
        }
        self.cached([Builtin::Span as u32, relation, vector], |table| {
            let bit = table.top(relation, LEAF).min(table.top(vector, LEAF));
            let [low, high] = table.cofactors(vector, 2 * bit);
            let children = table.quadrants(relation, bit).map(|[left, right]| {
                let (left, right) = (table.span(left, low, empty), table.span(right, high, empty));
                table.apply(Builtin::Hull.into(), left, right, &mut |table, a, b| match (a, b) {
                    _ if a == empty || a == b => Some(b),
                    _ if b == empty => Some(a),
                    _ => table.of_leaves(a, b, Interval::hull),
                })
            });
            table.node(2 * bit, children)
        })
    }
}

impl Set {
    /// The successors of the states of `set`.
    pub(crate) fn image(&self, set: &Self) -> Self {
        self.forest.make(|table| table.image::<false>(self.root, set.root))
    }

    /// The states that have a successor in `set`.
    pub(crate) fn preimage(&self, set: &Self) -> Self {
        self.forest.make(|table| table.image::<true>(self.root, set.root))
    }

    /// For each state, the hull of the `values` of its successors.
    pub(crate) fn span(&self, values: &Dd<Interval>) -> Dd<Interval> {
        self.forest.make(|table| {
            let empty = table.leaf(Interval::EMPTY.bits());
            table.span(self.root, values.root, empty)
        })
    }
}

impl Dd<Interval> {
    /// The product of this matrix and a vector of finite `values`.
    pub(crate) fn expectation(&self, values: &Self) -> Self {
        self.forest.make(|table| table.expectation(self.root, values.root, 0, self.forest.0.bits))
    }
}
