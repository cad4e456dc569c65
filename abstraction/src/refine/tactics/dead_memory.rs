//! A buffer keeps the last packet long after that has been sent or delivered, and a counter of statistics keeps what no
//! step looks at. Both tell states apart, and behind pointers no static analysis sees that they are dead. So this tactic
//! finds the memory that random runs do not use, and guesses that no run does (see [`crate::execute`]).

use games::Interrupt;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::dead_entries::confirmed;
use super::{Round, Tactic, TacticEntry};
use crate::execute::{Access, Dead, Interpreter, Part, Precision};
use crate::state::{Machine, Sampler, Scalars};
use crate::term::{ObjectId, SiteId};
use crate::tuning::{
    COMPARED_STATES, CONFIRMING_RUNS, DISTINCT_WITHOUT_DEAD_MEMORY, LARGEST_COUNTER_STEP, MOST_DEAD_COUNTERS,
    MOST_LOGGED_ACCESSES, MOST_LOGGED_SIZE, MOST_SAMPLED_BLOCKS,
};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "dead-memory",
    summary: "forget what a buffer holds until it is filled again, and a counter that is just added to",
    make: |_| Box::<DeadMemory>::default(),
};

#[derive(Default)]
struct DeadMemory {
    is_tried: bool,
}

impl Tactic<'_> for DeadMemory {
    fn refine(&mut self, round: &mut Round) {
        let is_listing = round.member.is_first() && round.member.boolean.provers.effort == 0;
        if self.is_tried
            || !is_listing
            || round.learned
            || round.is_one_run()
            || !round.frontier_matters()
            || !round.member.builder.has_costly_blocks()
        {
            return;
        }
        self.is_tried = true;
        let builder = &mut round.member.builder;
        let (precision, latest) =
            (guessed(builder.machine(), round.interrupt), builder.built.latest(COMPARED_STATES));
        let deaths = precision.dead_memory.iter().flatten().flat_map(|all| all.iter());
        let parts = Vec::from_iter(IndexSet::<_>::from_iter(deaths.map(|it| (&it.part, it.label))));
        if parts.is_empty() {
            return;
        }
        let distinct = builder.space.graph.machine.count_ignoring(&latest, &parts);
        log::debug!("{} states become {distinct} without {} parts of memory", latest.len(), parts.len());
        if distinct as f64 > DISTINCT_WITHOUT_DEAD_MEMORY * latest.len() as f64 {
            return;
        }
        if let Some(precision) = with_confirmed(builder.machine(), precision, round.interrupt) {
            round.member.builder.space.graph.machine.interpreter.precision = precision;
            round.member.builder.forget_edges();
            (round.learned, round.member.goes_first) = (true, true);
        }
    }
}

/// The precision with just those of its guesses that further random runs confirm, unless there are none.
pub(super) fn with_confirmed(
    machine: &Machine,
    mut precision: Precision,
    interrupt: &Interrupt,
) -> Option<Precision> {
    let earlier = &machine.interpreter.precision.forgetting;
    precision.forgetting = &confirmed(machine, precision.clone(), interrupt) | earlier;
    let count = Some(precision.forgetting.len() - earlier.len()).filter(|&it| it > 0)?;
    log::info!("{count} parts of memory are taken to be dead at times");
    for deaths in &mut precision.dead_memory {
        deaths.take_if(|all| !all.iter().any(|it| precision.forgetting.contains(&it.label)));
    }
    Some(precision)
}

/// The machine's precision with the guesses.
pub(super) fn guessed(machine: &Machine, interrupt: &Interrupt) -> Precision {
    let (mut precision, mut runs) = (machine.interpreter.precision.clone(), vec![]);
    // Fair coins lead to the rare branches, which may be the only ones to read something.
    for sampler in [Sampler::new, Sampler::with_fair_coins] {
        let mut sampler = sampler(machine.sibling(precision.clone(), Scalars::default()), 1);
        let mut left = MOST_LOGGED_ACCESSES / 2;
        for _ in 0..CONFIRMING_RUNS {
            if left > 0 {
                sampler.machine.interpreter.feedback.accesses = Some(vec![]);
                let is_full =
                    |at: &Interpreter| at.feedback.accesses.as_ref().is_some_and(|it| it.len() > left);
                sampler.run_until(MOST_SAMPLED_BLOCKS / CONFIRMING_RUNS, |at| {
                    is_full(at) || interrupt.is_raised()
                });
                runs.extend(sampler.machine.interpreter.feedback.accesses.take());
                left = left.saturating_sub(runs.last().map_or(0, Vec::len));
            }
        }
    }
    let buffers = dead_buffers(&runs).into_iter().map(|it| (it, false));
    let (mut parts, mut deaths) = (IndexSet::<&Part>::new(), IndexMap::<SiteId, Vec<Dead>>::new());
    for ((site, part), is_counter) in buffers.chain(dead_counters(&runs).into_iter().map(|it| (it, true))) {
        let label = SiteId::new(machine.interpreter.sites() + parts.insert_full(part).0);
        precision.forgetting.insert(label);
        deaths.entry(site).or_default().push(Dead { part: part.clone(), is_counter, label });
    }
    precision.dead_memory.resize(machine.interpreter.sites(), None);
    deaths.into_iter().for_each(|(site, own)| precision.dead_memory[site] = Some(own.into()));
    precision
}

/// The members that are read just to be written back at once, a little greater or smaller, each with the steps that access it.
fn dead_counters(runs: &[Vec<Access>]) -> IndexSet<(SiteId, &Part)> {
    let (mut counters, mut used) = (IndexSet::<&Part, FxBuildHasher>::default(), FxHashSet::default());
    for run in runs {
        for (time, read) in run.iter().enumerate().filter(|it| !it.1.writes) {
            let is_back = |it: &Access| {
                let step = it.number.zip(read.number).map(|(new, old)| new.abs_diff(old));
                it.writes
                    && (it.object, &it.offsets) == (read.object, &read.offsets)
                    && step.is_some_and(|step| step <= LARGEST_COUNTER_STEP)
            };
            match &read.member {
                Some(part) if read.site.is_some() && run[time..].iter().take(3).any(is_back) => {
                    counters.extend([part])
                }
                other => used.extend(other),
            }
        }
    }
    counters.retain(|part| !used.contains(part));
    counters.truncate(MOST_DEAD_COUNTERS);
    let accesses = runs.iter().flatten().filter_map(|it| Some((it.site?, it.member.as_ref()?)));
    accesses.filter(|it| counters.contains(it.1)).collect()
}

/// A set of kinds of buffer, by their numbers. Those beyond the last bit are left alone.
type Kinds = u64;

/// For each kind of buffer, the first steps after a write at which all buffers of that kind are always dead.
fn dead_buffers(runs: &[Vec<Access>]) -> IndexSet<(SiteId, &Part)> {
    let written = runs.iter().flatten().filter(|it| it.writes).filter_map(|it| it.buffer.as_ref());
    let mut kinds = IndexSet::<&Part, FxBuildHasher>::from_iter(written);
    kinds.truncate(Kinds::BITS as usize);
    let kind = |access: &Access| kinds.get_index_of(&access.buffer.as_ref()?);
    let mut live_after = FxHashMap::<SiteId, Kinds>::default();
    for run in runs {
        let first_use =
            FxHashMap::from_iter(run.iter().enumerate().rev().map(|(time, it)| (it.object, time)));
        // For each kind, the bytes that are read before they are written again.
        let (mut live, mut now): (_, Kinds) = (vec![FxHashSet::<(ObjectId, u64)>::default(); kinds.len()], 0);
        for (time, access) in run.iter().enumerate().rev() {
            access.site.into_iter().for_each(|site| *live_after.entry(site).or_default() |= now);
            let Some(kind) = kind(access) else { continue };
            for byte in access.offsets.clone().take(MOST_LOGGED_SIZE).map(|offset| (access.object, offset)) {
                _ = if access.writes { live[kind].remove(&byte) } else { live[kind].insert(byte) };
            }
            if !access.is_static && first_use[&access.object] == time {
                live[kind].retain(|it| it.0 != access.object);
            }
            now = now & !(1 << kind) | Kinds::from(!live[kind].is_empty()) << kind;
        }
    }
    let mut dead = IndexSet::new();
    for run in runs {
        let mut stale: Kinds = 0;
        for access in run {
            stale |= kind(access).filter(|_| access.writes).map_or(0, |it| 1 << it);
            if let Some(site) = access.site.filter(|site| stale & !live_after[site] != 0) {
                let own = stale & !live_after[&site];
                dead.extend(
                    kinds.iter().enumerate().filter(|it| own >> it.0 & 1 == 1).map(|it| (site, *it.1)),
                );
                stale &= !own;
            }
        }
    }
    dead
}
