//! The class of escaped regions, which keeps the analysis of a large program from growing with its square.
//!
//! In a program with its own allocator, most values come to depend on the addresses of most objects. Such a value
//! names the class, as in Steensgaard's analysis, in place of each member. What an access through it does to the
//! members is then worked out once, and not once for each access. When the analysis is done, the members take the
//! place of the class again.

use super::memory::Stored;
use super::region::RegionSet;
use super::solver::Solver;
use super::value::FAR;
use super::{Interval, Region, Site, Value};
use crate::cfg::Width;

/// A number that depends on the addresses of more regions than this names the class.
const MOST_TAINTED: usize = 24;
/// So does a pointer into more regions than this, once the analysis has used up its budget.
const MOST_TARGETS: usize = 3;

#[derive(Default)]
pub(super) struct Escaped {
    pub(super) regions: RegionSet,
    /// Whether something is read through the class. The addresses that a member holds are then those of members.
    is_read: bool,
    /// Whether something is written through it. Each byte of a member may then have any value.
    is_written: bool,
    /// Whether that may be an address.
    is_given_addresses: bool,
    /// The calls that may go to any function in the class.
    pub(super) callers: Vec<Site>,
    /// The members to which the flags have yet to be applied.
    open: Vec<Region>,
}

impl Escaped {
    fn add(&mut self, region: Region) {
        if !self.regions.contains(region) {
            self.regions.insert(region);
            self.open.push(region);
        }
    }

    fn add_all(&mut self, value: &Value) {
        value.regions().for_each(|region| self.add(region));
    }

    fn raise(&mut self, flag: fn(&mut Self) -> &mut bool) {
        if !std::mem::replace(flag(self), true) {
            self.open = self.regions.iter().collect();
        }
    }

    pub(super) fn read(&mut self) {
        self.raise(|it| &mut it.is_read);
    }

    /// Notes a write, whose bytes come from these values.
    pub(super) fn write<'v>(&mut self, values: impl Iterator<Item = &'v Value>) {
        self.raise(|it| &mut it.is_written);
        for value in values.filter(|value| !value.is_plain()) {
            self.raise(|it| &mut it.is_given_addresses);
            self.add_all(value);
        }
    }

    /// Notes a store to a region. Returns whether the region is known to hold such a value already.
    pub(super) fn absorbs(&mut self, region: Region, value: &Value) -> bool {
        let is_closed = self.is_read && self.regions.contains(region);
        if is_closed {
            self.add_all(value);
        }
        is_closed && self.is_given_addresses
    }

    /// Makes a value that is too large name the class.
    pub(super) fn shorten(&mut self, value: &mut Value, width: Width, is_over_budget: bool) {
        let is_data = |it: &&(Region, Interval)| !matches!(it.0, Region::Function(_));
        if is_over_budget && value.targets.iter().filter(is_data).count() > MOST_TARGETS {
            value.targets.iter().filter(is_data).for_each(|it| self.add(it.0));
            value.taint.has_escaped = true;
        }
        if value.taint.has_escaped || value.taint.len() > MOST_TAINTED {
            value.taint.iter().for_each(|region| self.add(region));
            value.taint = RegionSet::escaped();
            let before = value.targets.len();
            value.targets.retain(|it| !self.regions.contains(it.0));
            if value.targets.len() < before {
                value.number = Some(Interval::any(width));
            }
        }
    }
}

impl Stored {
    /// Bytes at any place, which may be parts of the addresses of any members.
    pub(super) fn escaped() -> Self {
        let value = Value { taint: RegionSet::escaped(), ..Value::default() };
        Self { offsets: Interval::new(0, FAR, 1), size: 1, value }
    }
}

impl Solver<'_> {
    /// Applies what is done through the class to its new members.
    pub(super) fn settle_escaped(&mut self) {
        while let Some(region) = self.escaped.open.pop() {
            if let Region::Function(_) = region {
                self.woken.append(&mut self.escaped.callers);
                continue;
            }
            let contents = self.facts.memory.entry(region).or_default();
            if self.escaped.is_read {
                contents.stored.iter().for_each(|stored| self.escaped.add_all(&stored.value));
            }
            if self.escaped.is_written
                && !matches!(region, Region::Static(id) if self.program.statics[id].read_only)
            {
                contents.written.insert(0..FAR as u64);
                if self.escaped.is_given_addresses {
                    if self.escaped.is_read {
                        contents.stored.clear();
                    }
                    contents.stored.push(Stored::escaped());
                }
                self.wake_readers(region);
            }
        }
    }
}
