//! Stale entries of a queue tell states apart, and no static analysis sees that they are dead. So this tactic guesses
//! that each step which may leave entries dead does so (see [`crate::execute`]). Random runs refute most wrong guesses,
//! and games refute the rest.

use games::Interrupt;
use rustc_hash::FxHashSet;

use super::{Round, Tactic, TacticEntry};
use crate::execute::{Interpreter, Precision};
use crate::state::{Machine, Sampler, Scalars};
use crate::term::SiteId;
use crate::tuning::{CONFIRMING_RUNS, FIRST_SAMPLED_BLOCKS, MOST_SAMPLED_BLOCKS};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "dead-entries",
    summary: "forget the entries of a queue, a buffer or a bitmap that no run goes back to",
    make: |_| Box::<DeadEntries>::default(),
};

#[derive(Default)]
struct DeadEntries {
    is_tried: bool,
}

impl Tactic<'_> for DeadEntries {
    fn refine(&mut self, round: &mut Round) {
        let builder = &round.member.builder;
        let is_large = builder.built.states >= builder.budget() / 2 || builder.has_long_blocks();
        if self.is_tried
            || !is_large
            || round.is_one_run()
            || !round.frontier_matters()
            || !round.member.is_first()
        {
            return;
        }
        self.is_tried = true;
        let mut precision = builder.machine().interpreter.precision.clone();
        precision.forgetting = builder.machine().interpreter.may_forget();
        let sites = confirmed(builder.machine(), precision, round.interrupt);
        if !sites.is_empty() {
            log::info!("{} steps are taken to leave entries dead", sites.len());
            round.member.builder.space.graph.machine.interpreter.precision.forgetting.extend(sites);
            round.member.builder.forget_edges();
            (round.learned, round.member.goes_first) = (true, true);
        }
    }
}

/// The sites whose guess survives several random runs in a row, and whose forgotten contents differ between runs.
pub(super) fn confirmed(machine: &Machine, precision: Precision, interrupt: &Interrupt) -> FxHashSet<SiteId> {
    if precision.forgetting.is_empty() {
        return FxHashSet::default();
    }
    let (mut sampler, mut confirming) = (Sampler::new(machine.sibling(precision, Scalars::default()), 0), 0);
    while confirming < CONFIRMING_RUNS {
        // Most programs leave nothing dead, which short runs show.
        let has_entries = !sampler.machine.interpreter.feedback.dead_entries.is_empty();
        sampler.run(
            if has_entries { MOST_SAMPLED_BLOCKS / (2 * CONFIRMING_RUNS) } else { FIRST_SAMPLED_BLOCKS },
            interrupt,
        );
        let Interpreter { precision, feedback, .. } = &mut sampler.machine.interpreter;
        confirming = if precision.meet_demands(feedback) { 0 } else { confirming + 1 };
        if sampler.blocks > MOST_SAMPLED_BLOCKS || confirming > 1 && feedback.dead_entries.is_empty() {
            return FxHashSet::default();
        }
    }
    let Interpreter { precision, feedback, .. } = sampler.machine.interpreter;
    let varied = feedback.dead_entries.into_iter().filter(|(_, contents)| contents.len() > 1);
    varied.map(|((site, _), _)| site).filter(|site| precision.forgetting.contains(site)).collect()
}
