//! Zones: convex sets of clock values, as difference bound matrices (Dill; Bengtsson and Yi).
//!
//! Clock 0 is always 0. Invariant: a zone is not empty, and each of its bounds is tight.

/// A bound on the difference of two clocks: twice its constant, plus 1 unless it is strict.
pub(super) type Bound = i32;

/// Sums of such constants, one for each clock, fit a [`Bound`].
pub(super) const LARGEST_CONSTANT: i32 = 1 << 23;
pub(super) const MOST_CLOCKS: usize = 60;

const NONE: Bound = Bound::MAX;
const AT_MOST_ZERO: Bound = 1;

pub(super) fn bound(constant: i32, is_strict: bool) -> Bound {
    2 * constant + i32::from(!is_strict)
}

fn sum(a: Bound, b: Bound) -> Bound {
    if a == NONE || b == NONE { NONE } else { a + b - ((a | b) & 1) }
}

/// The bound on the opposite difference that holds exactly where this one does not.
pub(super) fn negation(bound: Bound) -> Bound {
    1 - bound
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Zone {
    /// The clocks, with clock 0.
    size: usize,
    /// That of `x - y` is in row `x` and column `y`.
    bounds: Box<[Bound]>,
}

impl Zone {
    /// Where each of so many `clocks` is 0.
    pub(super) fn origin(clocks: usize) -> Self {
        Self { size: clocks + 1, bounds: vec![AT_MOST_ZERO; (clocks + 1) * (clocks + 1)].into() }
    }

    /// All values of so many `clocks`.
    pub(super) fn all(clocks: usize) -> Self {
        (1..=clocks).fold(Self::origin(clocks), Self::freed)
    }

    fn at(&self, x: usize, y: usize) -> Bound {
        self.bounds[x * self.size + y]
    }

    fn set(&mut self, x: usize, y: usize, bound: Bound) {
        self.bounds[x * self.size + y] = bound;
    }

    /// Each pair of clocks, those with clock 0 first.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = self.size;
        (0..size).flat_map(move |x| (x + 1..size).flat_map(move |y| [(x, y), (y, x)]))
    }

    /// The part in which `x - y` is within `bound`.
    pub(super) fn constrained(mut self, x: usize, y: usize, bound: Bound) -> Option<Self> {
        if bound >= self.at(x, y) {
            return Some(self);
        } else if sum(bound, self.at(y, x)) < AT_MOST_ZERO {
            return None;
        }
        for from in 0..self.size {
            let through = sum(self.at(from, x), bound);
            if through < self.at(from, y) {
                (0..self.size)
                    .for_each(|to| self.set(from, to, self.at(from, to).min(sum(through, self.at(y, to)))));
            }
        }
        Some(self)
    }

    /// Whether some pair of clocks alone shows that it has nothing in common with `other`.
    pub(super) fn is_apart_from(&self, other: &Self) -> bool {
        self.pairs().any(|(x, y)| sum(self.at(x, y), other.at(y, x)) < AT_MOST_ZERO)
    }

    pub(super) fn intersection(&self, other: &Self) -> Option<Self> {
        let start = (!self.is_apart_from(other)).then(|| self.clone())?;
        self.pairs().try_fold(start, |zone, (x, y)| zone.constrained(x, y, other.at(x, y)))
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        self.bounds.iter().zip(&other.bounds).all(|(own, other)| own >= other)
    }

    /// Its part within `other`, and disjoint zones that make up the rest.
    pub(super) fn split(self, other: &Self) -> (Option<Self>, Vec<Self>) {
        if other.includes(&self) {
            return (Some(self), Vec::new());
        }
        let Some(common) = self.intersection(other) else { return (None, vec![self]) };
        // A bound that the others imply would cut the rest into more pieces than it needs.
        let mut cuts: Vec<_> = self.pairs().filter(|&(x, y)| other.at(x, y) < self.at(x, y)).collect();
        for index in (0..cuts.len()).rev() {
            let mut others =
                cuts.iter().enumerate().filter(|&(place, _)| place != index).map(|(_, &cut)| cut);
            let without =
                others.try_fold(self.clone(), |zone, (x, y)| zone.constrained(x, y, other.at(x, y)));
            if without.as_ref() == Some(&common) {
                cuts.remove(index);
            }
        }
        let mut rest = Vec::new();
        let inside = cuts.into_iter().try_fold(self, |zone, (x, y)| {
            rest.extend(zone.clone().constrained(y, x, negation(other.at(x, y))));
            zone.constrained(x, y, other.at(x, y))
        });
        (inside, rest)
    }

    /// Zones that make up what the `zones` have outside `other`.
    pub(super) fn all_without(zones: Vec<Self>, other: &Self) -> Vec<Self> {
        zones.into_iter().flat_map(|zone| zone.split(other).1).collect()
    }

    /// The time successors: all values that it reaches as time passes.
    pub(super) fn future(mut self) -> Self {
        (1..self.size).for_each(|x| self.set(x, 0, NONE));
        self
    }

    /// The time predecessors: all values that reach it as time passes.
    pub(super) fn past(mut self) -> Self {
        for y in 1..self.size {
            self.set(0, y, (1..self.size).map(|x| self.at(x, y)).fold(AT_MOST_ZERO, Bound::min));
        }
        self
    }

    /// Whether time can pass for ever within it.
    pub(super) fn is_unbounded(&self) -> bool {
        !(1..self.size).any(|clock| self.is_bounded(clock))
    }

    pub(super) fn is_bounded(&self, clock: usize) -> bool {
        self.at(clock, 0) != NONE
    }

    /// The greatest whole number that `clock` is at least.
    pub(super) fn least(&self, clock: usize) -> i32 {
        -(self.at(0, clock) >> 1)
    }

    /// The size of the constant in each of its bounds.
    pub(super) fn constants(&self) -> impl Iterator<Item = u32> {
        self.bounds.iter().filter(|&&it| it != NONE).map(|it| (it >> 1).unsigned_abs())
    }

    /// With any value for `clock`.
    pub(super) fn freed(mut self, clock: usize) -> Self {
        for other in (0..self.size).filter(|&other| other != clock) {
            self.set(clock, other, NONE);
            self.set(other, clock, self.at(other, 0));
        }
        self
    }

    /// Where its values get to if each clock of the `resets` is given its value.
    pub(super) fn after(mut self, resets: &[(usize, i32)]) -> Self {
        for &(clock, value) in resets {
            for other in (0..self.size).filter(|&other| other != clock) {
                self.set(clock, other, sum(bound(value, false), self.at(0, other)));
                self.set(other, clock, sum(self.at(other, 0), bound(-value, false)));
            }
        }
        self
    }

    /// The values that those `resets` take into it.
    pub(super) fn before(&self, resets: &[(usize, i32)]) -> Option<Self> {
        resets.iter().try_fold(self.clone(), |zone, &(clock, value)| {
            Some(
                zone.constrained(clock, 0, bound(value, false))?
                    .constrained(0, clock, bound(-value, false))?
                    .freed(clock),
            )
        })
    }

    /// Adds values that no comparison with at most the `ceiling` of each clock can tell from its own, so that there
    /// are finitely many zones (Extra+_M of Behrmann, Bouyer, Larsen and Pelánek).
    pub(super) fn extrapolated(mut self, ceilings: &[i32]) -> Self {
        let is_beyond: Vec<_> = (0..self.size).map(|x| self.at(0, x) < bound(-ceilings[x], false)).collect();
        for (x, y) in self.pairs() {
            if x == 0 && is_beyond[y] {
                self.set(x, y, bound(-ceilings[y], true));
            } else if x != 0 && (self.at(x, y) > bound(ceilings[x], false) || is_beyond[x] || is_beyond[y]) {
                self.set(x, y, NONE);
            }
        }
        for via in 0..self.size {
            for (x, y) in self.pairs() {
                self.set(x, y, self.at(x, y).min(sum(self.at(x, via), self.at(via, y))));
            }
        }
        self
    }

    /// Takes back from the `original` what it tells of the difference of two clocks, up to a constant of this `size`.
    pub(super) fn keeping_difference(self, original: &Self, [x, y]: [usize; 2], size: i32) -> Self {
        [(x, y), (y, x)].into_iter().filter(|&(x, y)| original.at(x, y) <= bound(size, false)).fold(
            self,
            |zone, (x, y)| {
                zone.constrained(x, y, original.at(x, y).max(bound(-size, true)))
                    .expect("it includes the original")
            },
        )
    }

    /// The range of each of the clocks that have `names`, as in `2<x<=5`.
    pub(super) fn describe<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<String> {
        let relation = |bound: Bound| if bound & 1 == 0 { "<" } else { "<=" };
        let range = |(clock, name)| match (self.at(0, clock), self.at(clock, 0)) {
            (low, NONE) => format!("{}{}{name}", -(low >> 1), relation(low)),
            (low, high) if sum(low, high) == AT_MOST_ZERO => format!("{name}={}", high >> 1),
            (low, high) => format!("{}{}{name}{}{}", -(low >> 1), relation(low), relation(high), high >> 1),
        };
        (1..).zip(names).map(range).collect()
    }
}
