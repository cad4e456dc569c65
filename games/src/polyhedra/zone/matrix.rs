//! Difference-bound matrices (Dill; Miné).

use smallvec::SmallVec;

use super::row::{LARGEST, Row, product};

/// Stands for no bound. A sum with it is above [`LARGEST`].
pub(super) const UNBOUNDED: i128 = 8 * LARGEST;
/// A function of more coordinates is bounded by their ranges alone.
const MOST_PAIRED: usize = 6;

/// For each two coordinates, a bound from above on their difference. Coordinate 0 is always 0.
#[derive(Clone)]
pub(super) struct Matrix {
    side: usize,
    bounds: Vec<i128>,
}

/// A bound that is no tighter, and is in range.
fn weakened(bound: i128) -> i128 {
    if bound > LARGEST { UNBOUNDED } else { bound.max(-LARGEST) }
}

impl Matrix {
    /// `bound` is asked for each two distinct coordinates.
    pub(super) fn new(dimension: usize, mut bound: impl FnMut(usize, usize) -> i128) -> Self {
        let (side, mut bounds) = (dimension + 1, Vec::with_capacity((dimension + 1).pow(2)));
        for plus in 0..side {
            bounds
                .extend((0..side).map(|minus| if plus == minus { 0 } else { weakened(bound(plus, minus)) }));
        }
        Self { side, bounds }
    }

    pub(super) fn dimension(&self) -> usize {
        self.side - 1
    }

    /// The bound on `x[plus] - x[minus]`.
    pub(super) fn get(&self, plus: usize, minus: usize) -> i128 {
        self.bounds[plus * self.side + minus]
    }

    /// The pairs of distinct coordinates whose difference has a bound.
    pub(super) fn bounded(&self) -> impl Iterator<Item = (usize, usize)> {
        itertools::iproduct!(0..self.side, 0..self.side)
            .filter(|&(a, b)| a != b && self.get(a, b) < UNBOUNDED)
    }

    /// The function that this bound keeps from being negative.
    pub(super) fn constraint(&self, (plus, minus): (usize, usize)) -> Row {
        Row::difference(minus, plus, self.get(plus, minus))
    }

    /// Whether the bound follows from those to and from a third coordinate.
    pub(super) fn follows_via(&self, (plus, minus): (usize, usize), via: usize) -> bool {
        via != plus && via != minus && self.get(plus, via) + self.get(via, minus) <= self.get(plus, minus)
    }

    /// The first coordinate from which this one has a fixed distance. That may be itself.
    pub(super) fn leader(&self, index: usize) -> usize {
        (0..index).find(|&other| self.get(index, other) + self.get(other, index) == 0).unwrap_or(index)
    }

    /// The same function, over leaders alone unless that overflows.
    pub(super) fn over_leaders(&self, function: Row) -> Row {
        let followers = function.factors.iter().map(|&(index, factor)| (self.leader(index), index, factor));
        let moved = followers.filter(|it| it.0 != it.1).try_fold(
            None,
            |sum: Option<Row>, (leader, index, factor)| {
                sum.as_ref()
                    .unwrap_or(&function)
                    .combined(1, factor, &self.constraint((index, leader)))
                    .map(Some)
            },
        );
        moved.flatten().unwrap_or(function)
    }

    /// Adds a bound, and all that follows from it and one or two others. Returns false if they contradict each other.
    pub(super) fn tighten(&mut self, (plus, minus): (usize, usize), bound: i128) -> bool {
        let bound = weakened(bound);
        if bound >= self.get(plus, minus) {
            return true;
        } else if bound + self.get(minus, plus) < 0 {
            return false;
        }
        for from in 0..self.side {
            let through = weakened(self.get(from, plus) + bound);
            if through < self.get(from, minus) {
                self.relax(from, through, minus);
            }
        }
        true
    }

    /// Uses that `x[from] - x[through]` is at most `bound`.
    fn relax(&mut self, from: usize, bound: i128, through: usize) {
        for to in 0..self.side {
            let sum = weakened(bound + self.get(through, to));
            let own = &mut self.bounds[from * self.side + to];
            *own = sum.min(*own);
        }
    }

    /// Makes each bound as tight as any path of others, by the algorithm of Floyd and Warshall.
    pub(super) fn close(&mut self) {
        for (through, from) in itertools::iproduct!(0..self.side, 0..self.side) {
            if self.get(from, through) < UNBOUNDED {
                self.relax(from, self.get(from, through), through);
            }
        }
    }

    /// A bound from above on the function.
    pub(super) fn greatest(&self, function: &Row) -> i128 {
        let most = match function.as_difference() {
            Some((plus, minus)) => self.get(plus, minus),
            None => self.paired(&mut SmallVec::<[_; MOST_PAIRED]>::from_slice(&function.factors)),
        };
        weakened(most + function.constant)
    }

    /// The least bound that comes from pairing coordinates that are added with ones that are subtracted.
    fn paired(&self, factors: &mut [(usize, i64)]) -> i128 {
        let times = |plus, minus, factor| match self.get(plus, minus) {
            UNBOUNDED => UNBOUNDED,
            bound => product(bound, factor).map_or(UNBOUNDED, weakened),
        };
        let Some(first) = factors.iter().position(|it| it.1 > 0) else {
            let subtracted = factors.iter().filter(|it| it.1 < 0);
            return subtracted.fold(0, |sum, &(minus, factor)| weakened(sum + times(0, minus, -factor)));
        };
        let (plus, factor) = factors[first];
        factors[first].1 = 0;
        let mut least = weakened(times(plus, 0, factor) + self.paired(factors));
        for other in 0..if factors.len() <= MOST_PAIRED { factors.len() } else { 0 } {
            let (minus, others) = factors[other];
            if others < 0 && self.get(plus, minus) < weakened(self.get(plus, 0) + self.get(0, minus)) {
                let shared = factor.min(-others);
                (factors[first].1, factors[other].1) = (factor - shared, others + shared);
                least = least.min(weakened(times(plus, minus, shared) + self.paired(factors)));
                factors[other].1 = others;
            }
        }
        factors[first].1 = factor;
        least
    }
}
