//! Which bytes an operation touches, and what memory may hold at any time.

use std::ops::Range;

use super::interval::Interval;
use super::region::Region;
use super::safety::is_fresh;
use super::value::{FAR, Value, widened_offsets};
use super::{Facts, Site};
use crate::analysis::bytes::ByteSet;
use crate::cfg::{Condition, Expr, Extent, Object, Op, Program, StaticId, Step, Storage};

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
    /// Another place in the same region.
    pub(super) fn moved(self, offsets: Interval, size: u64) -> Self {
        Self { offsets, size, ..self }
    }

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
        Region::Allocated(..) | Region::Function(_) | Region::Foreign => None,
    }
}

/// The size of each object of the region, if that is known.
pub(super) fn region_size(program: &Program, region: Region) -> Option<u64> {
    match region {
        Region::Allocated(function, node) => match program.functions[function].nodes[node].step {
            Step::Do(Op::Allocate { size: Expr::Const(size, _), .. }, _) => {
                Some(size.min(FAR as u128) as u64)
            }
            _ => None,
        },
        Region::Foreign => None,
        _ => Some(declaration(program, region).map_or(0, |object| object.layout.size())),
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
            Step::Do(Op::Check(condition) | Op::Test(_, condition), _) => match &**condition {
                Condition::Terminated(text, most) => (text, Interval::new(0, self.sizes(site, most).high, 1)),
                Condition::Format(format, packed) => {
                    return Some(self.format_reads(program, site, format, packed));
                }
                _ => return None,
            },
            _ => {
                return self
                    .reach_at(program, site)
                    .map(|reach| reach.reads)
                    .filter(|it| !it.spans.is_empty());
            }
        };
        Some(self.access_at(program, site, address, sizes, false))
    }

    /// What the node writes to memory.
    pub(crate) fn writes(&self, program: &Program, site: Site) -> Option<Access> {
        let Step::Do(op, _) = site.step(program) else { return None };
        let (address, sizes) = match op {
            Op::Store { address, value } => (address, Interval::point((value.width() / 8).into())),
            Op::Copy { to, size, .. } | Op::Fill { to, size, .. } | Op::Havoc(to, Extent::Bytes(size)) => {
                (to, self.sizes(site, size))
            }
            Op::Havoc(to, Extent::Prefix { most, .. }) => {
                (to, Interval::new(0, self.sizes(site, most).high, 1))
            }
            Op::Allocate { size, storage: Storage::Heap | Storage::Stack, .. } => {
                let address = Value::address(Region::Allocated(site.function, site.node));
                return Some(self.access(
                    program,
                    &address,
                    Interval::new(0, self.sizes(site, size).high, 1),
                    true,
                ));
            }
            _ => return self.reach_at(program, site).map(|reach| reach.writes),
        };
        Some(self.access_at(program, site, address, sizes, true))
    }

    pub(super) fn sizes(&self, site: Site, size: &Expr) -> Interval {
        self.evaluate(site, size).interval(size.width()).view(size.width(), false)
    }

    fn access_at(
        &self,
        program: &Program,
        site: Site,
        address: &Expr,
        sizes: Interval,
        writes: bool,
    ) -> Access {
        let value = self.evaluate(site, address);
        let access = self.access(program, &value, sizes, writes);
        if sizes.stride == 0 {
            Access { invalid: access.invalid, ..self.exactly(access.spans, address, &value) }
        } else {
            access
        }
    }

    /// The access that touches the whole of one of the spans.
    pub(super) fn exactly(&self, spans: Vec<Span>, address: &Expr, value: &Value) -> Access {
        let exact = matches!(*spans, [span] if span.offsets.stride == 0);
        let is_alive = |region| is_fresh(address) || !self.may_dangle(region);
        let certain =
            exact && value.pointer().is_some_and(|(region, offsets)| offsets.stride == 0 && is_alive(region));
        Access { spans, exact, certain, invalid: false }
    }

    pub(super) fn access(&self, program: &Program, address: &Value, sizes: Interval, writes: bool) -> Access {
        let taint = address.taint.iter().filter(|_| address.number.is_some());
        let anywhere = taint.map(|region| (region, Interval::new(0, FAR, 1)));
        let spans = address.targets.iter().copied().chain(anywhere).filter_map(|(region, offsets)| {
            let read_only = matches!(region, Region::Static(id) if program.statics[id].read_only);
            let limit = region_size(program, region).unwrap_or(FAR as u64);
            let offsets = offsets.within(0, i128::from(limit) - sizes.low.max(1))?;
            let size = sizes.high.min(i128::from(limit) - offsets.low) as u64;
            (size > 0 && !(writes && read_only)).then_some(Span { region, offsets, size, limit })
        });
        let spans: Vec<Span> = spans.collect();
        Access {
            invalid: spans.is_empty() && sizes.low > 0 && !address.is_empty(),
            spans,
            ..Access::default()
        }
    }

    /// The value that a load always yields, if the bytes are a static's and are never written.
    pub(crate) fn unchanging(&self, program: &Program, access: &Access) -> Option<Expr> {
        let (region @ Region::Static(id), bytes) = access.certain()? else { return None };
        if self.is_written(region, bytes.clone()) { None } else { initial_value(program, id, bytes) }
    }

    /// How many bytes follow the access in its static, if they are all zero for ever.
    pub(crate) fn zeros_after(&self, program: &Program, access: &Access) -> Option<u64> {
        let (region @ Region::Static(id), Range { end, .. }) = access.certain()? else { return None };
        let object = &program.statics[id];
        let initialised = !object.initial_in(end..u64::MAX).is_empty();
        (!initialised && !self.is_written(region, end..u64::MAX)).then(|| object.object.layout.size() - end)
    }

    pub(super) fn is_written(&self, region: Region, bytes: Range<u64>) -> bool {
        self.memory.get(&region).is_some_and(|contents| contents.written.overlaps(bytes))
    }
}

/// What at most 16 bytes of a static hold at the start, unless they are part of a pointer or a real.
pub(crate) fn initial_value(program: &Program, id: StaticId, bytes: Range<u64>) -> Option<Expr> {
    let (object, architecture, size) = (&program.statics[id], program.architecture, bytes.end - bytes.start);
    let mut known = [0; 16];
    for (start, value) in object.initial_in(bytes.clone()) {
        let own = *start..start + u64::from(value.width() / 8);
        if own == bytes {
            return Some(value.clone());
        }
        for at in own.start.max(bytes.start)..own.end.min(bytes.end) {
            let byte = value.as_constant()? >> (8 * architecture.significance(at - start, own.end - start));
            known[architecture.significance(at - bytes.start, size) as usize] = byte as u8;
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
