//! A buffer keeps the last packet long after that has been sent or delivered, which tells states apart. No static
//! analysis sees that it is dead, since a length says how much is read. So this tactic finds the steps after which
//! random runs never read a buffer before they write it, and guesses that no run does (see [`crate::execute`]).

use std::rc::Rc;

use games::Interrupt;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::dead_entries::confirmed;
use super::{Round, Tactic, TacticEntry};
use crate::execute::{Access, Buffers, Precision};
use crate::state::{Machine, Sampler, Scalars};
use crate::term::{ObjectId, SiteId};
use crate::tuning::{CONFIRMING_RUNS, MOST_LOGGED_BLOCKS, MOST_LOGGED_SIZE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "dead-buffers",
    summary: "forget what a buffer holds, from where no run reads it before it is filled again",
    make: |_| Box::<DeadBuffers>::default(),
};

#[derive(Default)]
struct DeadBuffers {
    is_tried: bool,
}

impl Tactic<'_> for DeadBuffers {
    fn refine(&mut self, round: &mut Round) {
        if self.is_tried || !round.member.is_first() || round.learned || !round.buffers_multiply() {
            return;
        }
        self.is_tried = true;
        let machine = round.member.builder.machine();
        let mut precision = guessed(machine, round.interrupt);
        let labels = Vec::from_iter(
            precision.forgetting.difference(&machine.interpreter.precision.forgetting).copied(),
        );
        if labels.is_empty() {
            return;
        }
        let confirmed = confirmed(machine, precision.clone(), round.interrupt);
        precision.forgetting.retain(|it| !labels.contains(it) || confirmed.contains(it));
        if labels.iter().any(|label| confirmed.contains(label)) {
            log::info!(
                "{} steps are taken to leave buffers dead",
                precision.dead_buffers.iter().flatten().count()
            );
            round.member.builder.space.graph.machine.interpreter.precision = precision;
            round.member.builder.forget_edges();
            (round.learned, round.member.goes_first) = (true, true);
        }
    }
}

/// A set of the kinds of buffer, by their numbers. Those from the last bit on are left alone.
type Kinds = u64;

/// The machine's precision, with each buffer forgotten at the first step after a write at which it is always dead.
fn guessed(machine: &Machine, interrupt: &Interrupt) -> Precision {
    let mut precision = machine.interpreter.precision.clone();
    let mut sampler = Sampler::new(machine.sibling(precision.clone(), Scalars::default()), 1);
    let mut runs = vec![];
    while runs.len() < CONFIRMING_RUNS && sampler.blocks < MOST_LOGGED_BLOCKS {
        sampler.machine.interpreter.feedback.accesses = Some(vec![]);
        sampler.run(MOST_LOGGED_BLOCKS / 4, interrupt);
        runs.extend(sampler.machine.interpreter.feedback.accesses.take());
    }
    let written = runs.iter().flatten().filter(|it| it.writes).filter_map(|it| it.buffers.as_ref());
    let kinds = IndexSet::<&Buffers, FxBuildHasher>::from_iter(written);
    let kind = |access: &Access| {
        kinds.get_index_of(&access.buffers.as_ref()?).filter(|&it| it < Kinds::BITS as usize)
    };
    let mut live = FxHashMap::<SiteId, Kinds>::default();
    runs.iter().for_each(|run| note_live(run, kind, &mut live));

    let mut dead = IndexMap::<SiteId, Kinds, FxBuildHasher>::default();
    for run in &runs {
        let mut stale: Kinds = 0;
        for access in run {
            stale |= kind(access).filter(|_| access.writes).map_or(0, |it| 1 << it);
            if let Some(site) = access.site.filter(|site| stale & !live[site] != 0) {
                *dead.entry(site).or_default() |= stale & !live[&site];
                stale &= live[&site];
            }
        }
    }
    precision.dead_buffers.resize(machine.interpreter.sites(), None);
    for (site, own) in dead {
        let own = kinds.iter().take(Kinds::BITS as usize).enumerate().filter(|it| own >> it.0 & 1 == 1);
        let own =
            Rc::from_iter(own.map(|(kind, &it)| (machine.interpreter.label_of_buffers(kind), it.clone())));
        precision.forgetting.extend(own.iter().map(|it: &(SiteId, Buffers)| it.0));
        precision.dead_buffers[site] = Some(own);
    }
    precision
}

/// Adds the kinds of buffer that are live after each step of a run, by going through it backwards.
fn note_live(run: &[Access], kind: impl Fn(&Access) -> Option<usize>, live: &mut FxHashMap<SiteId, Kinds>) {
    let first_use = FxHashMap::from_iter(run.iter().enumerate().rev().map(|(time, it)| (it.object, time)));
    // For each kind, the bytes that are read before they are written again.
    let mut awaited = vec![FxHashSet::<(ObjectId, u64)>::default(); Kinds::BITS as usize];
    let mut now: Kinds = 0;
    for (time, access) in run.iter().enumerate().rev() {
        access.site.into_iter().for_each(|site| *live.entry(site).or_default() |= now);
        let Some(kind) = kind(access) else { continue };
        for byte in access.offsets.clone().take(MOST_LOGGED_SIZE).map(|offset| (access.object, offset)) {
            _ = if access.writes { awaited[kind].remove(&byte) } else { awaited[kind].insert(byte) };
        }
        if !access.is_static && first_use[&access.object] == time {
            awaited[kind].retain(|it| it.0 != access.object);
        }
        now = now & !(1 << kind) | Kinds::from(!awaited[kind].is_empty()) << kind;
    }
}
