//! Which bytes an operation touches, and what memory may hold at any time.

use std::ops::Range;

use super::interval::Interval;
use super::region::Region;
use super::value::{FAR, Value, widened_offsets};
use super::{Facts, Site};
use crate::analysis::bytes::ByteSet;
use crate::cfg::{Expr, Extent, Object, Op, Program, Static, Step};

/// Past this many offsets, an access is taken to touch the bytes between them too.
const MOST_OFFSETS: i128 = 256;
/// Past this many, a region's pointers are no longer told apart by their place.
const MOST_POINTERS: usize = 32;

/// Where in one region an access may fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub region: Region,
    /// Where it starts.
    pub offsets: Interval,
    /// The most bytes that it has.
    pub size: u64,
    /// The size of the region.
    limit: u64,
}

impl Span {
    /// The first byte of each start or run of starts, with how far the run reaches beyond it.
    pub(crate) fn starts(&self) -> impl Iterator<Item = (u64, u64)> + use<> {
        let Interval { low, high, stride } = self.offsets;
        let apart = stride > self.size.into() && self.offsets.count() <= MOST_OFFSETS;
        let (firsts, slack) = if apart { (self.offsets, 0) } else { (Interval::point(low), high - low) };
        firsts.members().map(move |first| (first as u64, slack as u64))
    }

    /// A cover of the bytes that are this far into the access.
    pub(crate) fn part(&self, within: Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
        let limit = self.limit;
        self.starts().map(move |(first, slack)| first + within.start..limit.min(first + slack + within.end))
    }

    pub(crate) fn ranges(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        self.part(0..self.size)
    }
}

/// The bytes that one operand of an operation may read or write, where that is defined.
#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    pub spans: Vec<Span>,
    /// Whether it touches just the bytes of its one span, and all of them, unless it is undefined.
    exact: bool,
    /// Whether it is exact, and never undefined.
    certain: bool,
    /// Whether it is always undefined.
    pub invalid: bool,
}

impl Access {
    /// The bytes that it touches whenever it is defined.
    pub(crate) fn exact(&self) -> Option<(Region, Range<u64>)> {
        let span = self.spans.first().filter(|_| self.exact)?;
        Some((span.region, span.offsets.low as u64..span.offsets.low as u64 + span.size))
    }

    /// As [`Self::exact`], if it is always defined.
    pub(crate) fn certain(&self) -> Option<(Region, Range<u64>)> {
        self.exact().filter(|_| self.certain)
    }
}

pub(crate) fn declaration(program: &Program, region: Region) -> Option<&Object> {
    match region {
        Region::Static(id) => Some(&program.statics[id].object),
        Region::Slot(function, id) => Some(&program.functions[function].slots[id]),
        Region::Allocated(..) | Region::Function(_) => None,
    }
}

fn region_size(program: &Program, region: Region) -> u64 {
    match region {
        Region::Allocated(function, node) => match program.functions[function].nodes[node].step {
            Step::Do(Op::Allocate(_, Expr::Const(size, _), ..), _) => size.min(FAR as u128) as u64,
            _ => FAR as u64,
        },
        _ => declaration(program, region).map_or(0, |object| object.layout.size()),
    }
}

impl Facts {
    /// What the node reads from memory.
    pub(crate) fn reads(&self, program: &Program, site: Site) -> Option<Access> {
        let (address, sizes) = match site.step(program) {
            Step::Do(Op::Load(var, address), _) => {
                (address, Interval::point((program.variable(site.function, *var).width / 8).into()))
            }
            Step::Do(Op::Copy { from, size, .. }, _) => (from, self.sizes(site, size)),
            _ => return None,
        };
        Some(self.access(program, &self.evaluate(site, address), sizes, false))
    }

    /// What the node writes to memory.
    pub(crate) fn writes(&self, program: &Program, site: Site) -> Option<Access> {
        let Step::Do(op, _) = site.step(program) else { return None };
        let (address, sizes) = match op {
            Op::Store { address, value } => (address, Interval::point((value.width() / 8).into())),
            Op::Copy { to, size, .. } | Op::Fill { to, size, .. } | Op::Havoc(to, Extent::Bytes(size)) => {
                (to, self.sizes(site, size))
            }
            Op::Havoc(address, Extent::Pointee(pointee)) => {
                return Some(self.pointee(program, &self.evaluate(site, address), *pointee));
            }
            _ => return None,
        };
        Some(self.access(program, &self.evaluate(site, address), sizes, true))
    }

    fn sizes(&self, site: Site, size: &Expr) -> Interval {
        self.evaluate(site, size).interval(size.width()).view(size.width(), false)
    }

    fn access(&self, program: &Program, address: &Value, sizes: Interval, writes: bool) -> Access {
        let taint = address.taint.iter().filter(|_| address.number.is_some());
        let anywhere = taint.map(|region| (region, Interval::new(0, FAR, 1)));
        let spans = address.targets.iter().copied().chain(anywhere).filter_map(|(region, offsets)| {
            let read_only = matches!(region, Region::Static(id) if program.statics[id].read_only);
            let limit = region_size(program, region);
            let offsets = offsets.within(0, i128::from(limit) - sizes.low.max(1))?;
            let size = sizes.high.min(i128::from(limit) - offsets.low) as u64;
            (size > 0 && !(writes && read_only)).then_some(Span { region, offsets, size, limit })
        });
        let spans: Vec<Span> = spans.collect();
        let exact = matches!(*spans, [span] if span.offsets.stride == 0 && sizes.stride == 0);
        Access {
            exact,
            certain: exact && address.pointer().is_some_and(|(_, offsets)| offsets.stride == 0),
            invalid: spans.is_empty() && sizes.low > 0 && !address.is_empty(),
            spans,
        }
    }

    fn pointee(&self, program: &Program, address: &Value, pointee: Option<u64>) -> Access {
        let mut access = self.access(program, address, Interval::new(0, FAR, 1), true);
        for span in access.spans.iter_mut().filter(|span| span.offsets.stride == 0) {
            if let Some(object) = declaration(program, span.region) {
                span.size = object.layout.extent(span.offsets.low as u64, pointee);
                access.exact = address.pointer().is_some_and(|(_, offsets)| offsets.stride == 0);
            }
        }
        Access { certain: access.exact, ..access }
    }

    /// The value that a load always yields, if the bytes are a static's and are never written.
    pub(crate) fn unchanging(&self, program: &Program, access: &Access) -> Option<Expr> {
        let (region @ Region::Static(id), bytes) = access.certain()? else { return None };
        if self.is_written(region, bytes.clone()) { None } else { initial_value(&program.statics[id], bytes) }
    }

    /// How many bytes follow the access in its static, if they are all zero for ever.
    pub(crate) fn zeros_after(&self, program: &Program, access: &Access) -> Option<u64> {
        let (region @ Region::Static(id), Range { end, .. }) = access.certain()? else { return None };
        let object = &program.statics[id];
        let initialised = !object.initial_in(end..u64::MAX).is_empty();
        (!initialised && !self.is_written(region, end..u64::MAX)).then(|| object.object.layout.size() - end)
    }

    fn is_written(&self, region: Region, bytes: Range<u64>) -> bool {
        self.memory.get(&region).is_some_and(|contents| contents.written.overlaps(bytes))
    }
}

/// What at most 16 bytes of a static hold at the start, unless they are part of a pointer or a real.
pub(crate) fn initial_value(object: &Static, bytes: Range<u64>) -> Option<Expr> {
    let size = (bytes.end - bytes.start) as usize;
    let mut known = [0; 16];
    for (start, value) in object.initial_in(bytes.clone()) {
        let own = *start..start + u64::from(value.width() / 8);
        if own == bytes {
            return Some(value.clone());
        }
        for at in own.start.max(bytes.start)..own.end.min(bytes.end) {
            known[(at - bytes.start) as usize] = (value.as_constant()? >> (8 * (at - start))) as u8;
        }
    }
    Some(Expr::Const(u128::from_le_bytes(known), 8 * size as u32))
}

/// A value in which an address had a part, and where it was stored.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stored {
    pub offsets: Interval,
    pub size: u64,
    pub value: Value,
}

impl Stored {
    /// Whether the span may share a byte with it, and if so whether the two then have the same bytes.
    pub(super) fn overlap(&self, span: &Span) -> Option<bool> {
        let (own_size, size) = (i128::from(self.size), i128::from(span.size));
        let distances = self.offsets.plus(span.offsets.negated()).within(1 - own_size, size - 1)?;
        Some(own_size == size && distances == Interval::point(0))
    }
}

/// All that is ever written to a region. Plain numbers are not kept, so a written byte may hold any.
#[derive(Default)]
pub(super) struct Contents {
    pub written: ByteSet,
    pub stored: Vec<Stored>,
    changes: u32,
}

impl Contents {
    /// Returns whether anything changed.
    pub(super) fn store(&mut self, new: Stored) -> bool {
        let same_place = self.stored.iter().position(|it| (it.offsets, it.size) == (new.offsets, new.size));
        let crowded =
            || self.stored.iter().rposition(|it| it.size == new.size && self.stored.len() >= MOST_POINTERS);
        let Some(at) = same_place.or_else(crowded) else {
            self.stored.push(new);
            return true;
        };
        let old = &mut self.stored[at];
        let mut entry = old.clone();
        entry.offsets = widened_offsets(old.offsets, old.offsets.hull(new.offsets));
        entry.value.join(&new.value, 64);
        if entry == *old {
            return false;
        }
        self.changes += 1;
        if self.changes > super::solver::PATIENCE {
            entry.value.widen(&old.value, 64);
        }
        *old = entry;
        true
    }
}
