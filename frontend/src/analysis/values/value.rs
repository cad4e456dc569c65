//! Abstract values: numbers, and pointers as objects with offsets.
//!
//! An access is defined just if its address was computed from that of its object, by any operators and through
//! any memory. So a number points to no objects but those in its taint.

use super::interval::{Interval, Relation, WIDEST};
use super::region::{Region, RegionSet};
use crate::cfg::{BinaryOp, OFFSET_BITS, Width};

/// No object is as large.
pub(crate) const FAR: i128 = 1 << OFFSET_BITS;

/// A set of bit-vectors. The default is the empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value {
    /// Its members that are not covered by `targets`.
    pub number: Option<Interval>,
    /// Sorted. An offset beyond half of [`FAR`] stands for all those farther out.
    pub targets: Vec<(Region, Interval)>,
    /// The regions from whose addresses `number` may have been computed.
    pub taint: RegionSet,
}

fn is_bounded(offsets: Interval) -> bool {
    -FAR / 2 < offsets.low && offsets.high < FAR / 2
}

/// Whether no address at these offsets has wrapped around to 0. A narrow target may have an object near its last address.
fn cannot_reach_null(offsets: Interval, width: Width) -> bool {
    offsets.low >= 0 && if width == 64 { is_bounded(offsets) } else { offsets.high == 0 }
}

/// The offsets, with those farther out than [`FAR`] brought in.
fn saturated(offsets: Interval) -> Interval {
    offsets
        .within(-FAR, FAR)
        .filter(|_| {
            is_bounded(offsets)
                || offsets.stride < FAR / 4 && offsets.low < FAR / 2 && offsets.high > -FAR / 2
        })
        .unwrap_or(Interval::new(-FAR, FAR, 1))
}

/// Offsets plus a number as wide as a pointer. An end that was unbounded stays so.
fn displaced(offsets: Interval, by: Interval, width: Width) -> Interval {
    let mut sum = offsets.plus(by.view(width, true));
    // A narrow pointer can go all the way round, and come back into its object.
    if width <= OFFSET_BITS && (sum.low < -(1 << (width - 1)) || sum.high >= 1 << (width - 1)) {
        return Interval::new(-FAR, FAR, 1);
    }
    let stride = sum.stride.max(1);
    let distance = |gap: i128| gap.max(0) / stride * stride;
    if offsets.low <= -FAR / 2 {
        sum.low -= distance(sum.low + FAR);
    }
    if offsets.high >= FAR / 2 {
        sum.high += distance(FAR - sum.high);
    }
    saturated(Interval::new(sum.low, sum.high, stride))
}

impl From<Interval> for Value {
    fn from(number: Interval) -> Self {
        Self { number: Some(number), ..Self::default() }
    }
}

impl Value {
    pub(crate) fn any(width: Width) -> Self {
        Interval::any(width).into()
    }

    pub(crate) fn address(region: Region) -> Self {
        Self { targets: vec![(region, Interval::point(0))], ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.number.is_none() && self.targets.is_empty()
    }

    /// Whether no address had a part in it.
    pub(crate) fn is_plain(&self) -> bool {
        self.targets.is_empty() && self.taint.is_empty()
    }

    /// Whether it may be the address of any [escaped](super::escape) region.
    pub(super) fn is_escaped(&self) -> bool {
        self.number.is_some() && self.taint.has_escaped
    }

    pub(crate) fn constant(&self, width: Width) -> Option<u128> {
        self.number.filter(|_| self.targets.is_empty())?.constant(width)
    }

    /// Its region and offsets, if it is surely a pointer into one region.
    pub(crate) fn pointer(&self) -> Option<(Region, Interval)> {
        match *self.targets {
            [target] if self.number.is_none() => Some(target),
            _ => None,
        }
    }

    /// As [`Self::pointer`], if the offsets also have bounds.
    pub(crate) fn bounded_pointer(&self) -> Option<(Region, Interval)> {
        self.pointer().filter(|&(_, offsets)| is_bounded(offsets))
    }

    /// A cover of all its members.
    pub(crate) fn interval(&self, width: Width) -> Interval {
        self.number.filter(|_| self.targets.is_empty()).unwrap_or(Interval::any(width))
    }

    /// The regions whose addresses had a part in it.
    pub(crate) fn regions(&self) -> impl Iterator<Item = Region> {
        self.targets.iter().map(|&(region, _)| region).chain(self.taint.iter())
    }

    /// A number that was computed from the sources.
    pub(crate) fn derived<'a>(number: Interval, sources: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut value = Self::from(number);
        sources.into_iter().for_each(|source| value.add_taint(source));
        value
    }

    /// Records that the source had a part in it.
    pub(crate) fn add_taint(&mut self, source: &Self) {
        source.targets.iter().for_each(|&(region, _)| self.taint.insert(region));
        self.taint.union(&source.taint);
    }

    pub(crate) fn join(&mut self, other: &Self, width: Width) {
        self.number = match (self.number, other.number) {
            (Some(a), Some(b)) => Some(a.join(b, width)),
            (a, b) => a.or(b),
        };
        for &(region, offsets) in &other.targets {
            match self.targets.binary_search_by_key(&region, |it| it.0) {
                Ok(at) => self.targets[at].1 = self.targets[at].1.hull(offsets),
                Err(at) => self.targets.insert(at, (region, offsets)),
            }
        }
        self.taint.union(&other.taint);
    }

    /// Enlarges a value that has grown from `old`, so that it can grow just a few times more.
    pub(crate) fn widen(&mut self, old: &Self, width: Width) {
        if let (Some(old), Some(number)) = (old.number, &mut self.number) {
            *number = old.widen(*number, width);
        }
        for (region, offsets) in &mut self.targets {
            if let Ok(at) = old.targets.binary_search_by_key(region, |it| it.0) {
                *offsets = widened_offsets(old.targets[at].1, *offsets);
            }
        }
    }

    /// The sum with a number.
    pub(crate) fn plus(&self, number: Interval, width: Width) -> Self {
        Self {
            number: self.number.map(|own| own.plus(number).wrapped(width)),
            targets: self
                .targets
                .iter()
                .map(|&(region, it)| (region, displaced(it, number, width)))
                .collect(),
            taint: self.taint.clone(),
        }
    }

    /// `a op b`. `is_single` tells whether a region is one object at a time.
    pub(crate) fn apply(
        op: BinaryOp,
        a: &Self,
        b: &Self,
        width: Width,
        is_single: impl Fn(Region) -> bool,
    ) -> Self {
        if a.is_empty() || b.is_empty() {
            return Self::default();
        }
        let result_width = if op.compares() { 1 } else { width };
        let same_object =
            a.bounded_pointer().zip(b.bounded_pointer()).filter(|(a, b)| a.0 == b.0 && is_single(a.0));
        let shifted = |pointer: &Self, by: Interval, source: &Self| {
            let mut sum = pointer.plus(by, width);
            if !source.taint.is_empty() {
                sum.number = Some(Interval::any(width));
                sum.add_taint(source);
            }
            sum
        };
        match (op, same_object) {
            _ if width > WIDEST => Self::derived(Interval::any(result_width), [a, b]),
            (BinaryOp::Sub | BinaryOp::Eq, Some((a, b))) => Interval::apply(op, a.1, b.1, width).into(),
            (BinaryOp::PLt, Some((a, b))) => Interval::apply(BinaryOp::SLt, a.1, b.1, width).into(),
            (BinaryOp::Eq, _) if a.is_null_and_not(b, width) || b.is_null_and_not(a, width) => {
                Interval::point(0).into()
            }
            _ if op.compares() => Interval::apply(op, a.interval(width), b.interval(width), width).into(),
            (BinaryOp::Add, _) if a.targets.is_empty() && !b.targets.is_empty() => {
                shifted(b, a.interval(width), a)
            }
            (BinaryOp::Add, _) if b.targets.is_empty() && !a.targets.is_empty() => {
                shifted(a, b.interval(width), b)
            }
            (BinaryOp::Sub, _) if b.targets.is_empty() && !a.targets.is_empty() => {
                shifted(a, b.interval(width).negated(), b)
            }
            _ => Self::derived(Interval::apply(op, a.interval(width), b.interval(width), width), [a, b]),
        }
    }

    /// Whether this is null, and the other is surely a pointer that is not.
    fn is_null_and_not(&self, other: &Self, width: Width) -> bool {
        self.targets.is_empty()
            && self.number == Some(Interval::point(0))
            && other.number.is_none()
            && other.targets.iter().all(|it| cannot_reach_null(it.1, width))
    }

    /// A cover of the members that stand in the relation to some member of `other`.
    pub(crate) fn satisfying(
        mut self,
        relation: Relation,
        other: &Self,
        width: Width,
        is_single: impl Fn(Region) -> bool,
    ) -> Self {
        self.number = self.number.and_then(|it| it.satisfying(relation, other.interval(width), width));
        if relation.op == BinaryOp::Eq && relation.holds && other.constant(width) == Some(0) {
            self.targets.retain(|it| !cannot_reach_null(it.1, width));
        }
        if let Some((region, limits)) = other.bounded_pointer().filter(|it| is_single(it.0))
            && let Some(op) = on_offsets(relation.op)
            && let Ok(at) = self.targets.binary_search_by_key(&region, |it| it.0)
        {
            match self.targets[at].1.satisfying(Relation { op, ..relation }, limits, 64) {
                Some(offsets) => self.targets[at].1 = offsets,
                None => drop(self.targets.remove(at)),
            }
        }
        self
    }
}

/// The comparison of their offsets that a comparison of two addresses in one object comes to, wherever that lies.
pub(crate) fn on_offsets(op: BinaryOp) -> Option<BinaryOp> {
    match op {
        BinaryOp::Eq => Some(BinaryOp::Eq),
        BinaryOp::PLt => Some(BinaryOp::SLt),
        _ => None,
    }
}

/// `grown`, with each end that is not that of `old` moved on to zero or out of every object.
pub(crate) fn widened_offsets(old: Interval, grown: Interval) -> Interval {
    let stride = grown.stride.max(1);
    let floor = if grown.low >= 0 { 0 } else { -FAR };
    let low = if grown.low < old.low { grown.low - (grown.low - floor) / stride * stride } else { grown.low };
    Interval::new(low, if grown.high > old.high { FAR } else { grown.high }, stride)
}
