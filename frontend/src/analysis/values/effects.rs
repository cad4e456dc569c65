//! What the [`Solver`] makes of loads and of writes to memory.

use super::memory::Stored;
use super::solver::Solver;
use super::value::FAR;
use super::{Access, Interval, Region, Site, Span, Value};
use crate::cfg::{Expr, Op, Width};

impl Solver<'_> {
    /// What the node reads, which it is told of changes to from now on.
    fn watch(&mut self, site: Site) -> Access {
        let access = self.facts.reads(self.program, site).unwrap_or_default();
        self.facts.work += access.spans.len();
        access
            .spans
            .iter()
            .for_each(|span| _ = self.memory_readers.entry(span.region).or_default().insert(site));
        access
    }

    /// The stored pointers that the span overlaps, each with whether it then does so exactly.
    fn overlapped(&self, span: Span) -> impl Iterator<Item = (&Stored, bool)> {
        let stored = self.facts.memory.get(&span.region).into_iter().flat_map(|it| &it.stored);
        stored.filter_map(move |stored| Some((stored, stored.overlap(&span)?)))
    }

    /// Whether the address may be that of any escaped region.
    fn is_escaped(&self, site: Site, address: &Expr) -> bool {
        !self.escaped.regions.is_empty() && self.facts.evaluate(site, address).is_escaped()
    }

    pub(super) fn load(&mut self, site: Site, address: &Expr, width: Width) -> Value {
        let access = self.watch(site);
        if let Some(initial) = self.facts.unchanging(self.program, &access) {
            return self.facts.evaluate(site, &initial);
        }
        let (mut value, mut work) = (Value::any(width), 0);
        if self.is_escaped(site, address) {
            self.escaped.read();
            value.taint.has_escaped = true;
        }
        for (stored, whole) in access.spans.iter().flat_map(|&span| self.overlapped(span)) {
            work += 1 + stored.value.targets.len();
            if whole {
                value.join(&stored.value, width);
            } else {
                value.add_taint(&stored.value);
            }
        }
        self.facts.work += work;
        value
    }

    pub(super) fn write(&mut self, site: Site, op: &Op) {
        // Each with offsets from the start of the write.
        let mut moved = Vec::new();
        match op {
            Op::Store { value, .. } => {
                let size = (value.width() / 8).into();
                moved.push(Stored {
                    offsets: Interval::point(0),
                    size,
                    value: self.facts.evaluate(site, value),
                });
            }
            Op::Fill { byte, .. } => {
                moved.push(Stored {
                    offsets: Interval::new(0, FAR, 1),
                    size: 1,
                    value: self.facts.evaluate(site, byte),
                });
            }
            Op::Copy { from, .. } => {
                if self.is_escaped(site, from) {
                    self.escaped.read();
                    moved.push(Stored::escaped());
                }
                for span in self.watch(site).spans {
                    moved.extend(self.overlapped(span).map(|(stored, _)| Stored {
                        offsets: stored.offsets.plus(span.offsets.negated()),
                        ..stored.clone()
                    }));
                }
            }
            _ => {
                let reach = self.facts.reach_at(self.program, site).unwrap_or_default();
                for region in reach.regions {
                    self.memory_readers.entry(region).or_default().insert(site);
                }
                if reach.has_escaped {
                    self.escaped.read();
                    self.escaped.write(std::iter::empty());
                }
            }
        }
        if let Op::Store { address: to, .. } | Op::Copy { to, .. } | Op::Fill { to, .. } | Op::Havoc(to, _) =
            op
            && self.is_escaped(site, to)
        {
            self.escaped.write(moved.iter().map(|stored| &stored.value));
        }
        for span in self.facts.writes(self.program, site).unwrap_or_default().spans {
            self.facts.work += 1 + moved.len();
            let written = &mut self.facts.memory.entry(span.region).or_default().written;
            if matches!(span.region, Region::Static(_))
                && span.ranges().filter(|it| written.insert(it.clone())).count() > 0
            {
                self.wake_readers(span.region);
            }
            for stored in &moved {
                if let Some(within) =
                    stored.offsets.within(1 - i128::from(stored.size), i128::from(span.size) - 1)
                {
                    self.store(span.region, Stored { offsets: within.plus(span.offsets), ..stored.clone() });
                }
            }
        }
    }

    pub(super) fn store(&mut self, region: Region, mut stored: Stored) {
        if stored.value.is_plain() || self.escaped.absorbs(region, &stored.value) {
            return;
        }
        self.escaped.shorten(&mut stored.value, 64, self.facts.work > self.budget);
        stored.value.number = None;
        if self.facts.memory.entry(region).or_default().store(stored) {
            self.wake_readers(region);
        }
    }

    pub(super) fn wake_readers(&mut self, region: Region) {
        self.woken.extend(self.memory_readers.remove(&region).unwrap_or_default());
    }
}
