//! While the value may be 0, tries to show that it is by linear invariants over one element of each array, whose index
//! is a prophecy variable (see [`crate::execute::Prophecy`]). That proves a claim about all elements, however many.

use std::cell::Cell;

use games::Interrupt;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Member, Settings, TacticEntry};
use crate::execute::{Feedback, Precision};
use crate::polyhedra::Failure;
use crate::refine::attempts::{Analysing, Attempts, InBothDomains, tracking_just};
use crate::refine::variables::short_counters;
use crate::state::{Machine, Sampler, Scalars};
use crate::term::SiteId;
use crate::tuning::{CONFIRMING_RUNS, UNLIKELY_POLYHEDRA_SHARE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "prophecy",
    summary: "prove a claim about each element of a long array by following one, at an index guessed in advance",
    make: |_| {
        Box::new(InBothDomains::new(|domain| Prophecy {
            attempts: Attempts::new(domain),
            uniform_loads: None,
            keeps_histories: false,
            records: Records::Untried,
        }))
    },
};

struct Prophecy {
    attempts: Attempts,
    /// Guessed before the first attempt, and dropped if the analysis is too coarse with them.
    uniform_loads: Option<FxHashMap<SiteId, u64>>,
    /// Whether the analysis has been too coarse without histories, which make its graph much larger.
    keeps_histories: bool,
    records: Records,
}

/// Whether whole entries of arrays of structs are followed. That goes first in a graph that has such an array.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Records {
    Untried,
    Followed,
    Tried,
}

impl Analysing for Prophecy {
    fn attempts(&self) -> &Attempts {
        &self.attempts
    }

    fn new_member<'a>(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        loop {
            let allowance = self.attempts.allowance(first, settings, UNLIKELY_POLYHEDRA_SHARE)?;
            let machine = first.builder.machine();
            let has_choice = machine.interpreter.feedback.has_wide_choice;
            let guesses = self.uniform_loads.get_or_insert_with(|| {
                if has_choice { uniform_loads(machine, interrupt) } else { FxHashMap::default() }
            });
            let mut member = tracking_just(&short_counters(machine.program()), first, settings);
            let precision = &mut member.builder.space.graph.machine.interpreter.precision;
            (precision.indexing, precision.uniform_loads) = (Some(Default::default()), guesses.clone());
            precision.keeps_histories = self.keeps_histories;
            precision.follows_records = self.records == Records::Followed;
            let has_records = Cell::new(false);
            let is_promising = |feedback: &Feedback| {
                has_records.set(feedback.has_records && self.records == Records::Untried);
                feedback.has_read_element && !has_records.get()
            };
            match self.attempts.rule_out(member, is_promising, allowance, interrupt) {
                Err(Failure::TooCoarse) if self.records == Records::Followed || has_records.get() => {
                    self.records =
                        if self.records == Records::Untried { Records::Followed } else { Records::Tried };
                    self.attempts.reset();
                }
                Err(Failure::TooCoarse) if !guesses.is_empty() => {
                    guesses.clear();
                    self.attempts.reset();
                }
                Err(Failure::TooCoarse)
                    if self.attempts.was_promising && !std::mem::replace(&mut self.keeps_histories, true) =>
                {
                    self.attempts.reset()
                }
                result => return result.ok(),
            }
        }
    }
}

/// The loads that have given one number at several places in short random runs, each with that number.
fn uniform_loads(machine: &Machine, interrupt: &Interrupt) -> FxHashMap<SiteId, u64> {
    let precision = Precision::new(machine.interpreter.precision.max_depth);
    let mut sampler = Sampler::with_small_values(machine.sibling(precision, Scalars::default()), 0);
    sampler.machine.interpreter.feedback.accesses = Some(vec![]);
    (0..CONFIRMING_RUNS).for_each(|_| _ = sampler.run(1, interrupt));
    let loads =
        sampler.machine.interpreter.feedback.accesses.take().into_iter().flatten().filter(|it| !it.writes);
    let by_site = loads.filter_map(|it| Some((it.site?, (it.number, it.offsets.start)))).into_group_map();
    let uniform = |(site, loads): (SiteId, Vec<(Option<u64>, u64)>)| {
        let number = loads.iter().map(|it| it.0).all_equal_value().ok()??;
        (!loads.iter().map(|it| it.1).all_equal()).then_some((site, number))
    };
    by_site.into_iter().filter_map(uniform).collect()
}
