//! A loop with more turns than can be listed is summarised in a member of its own (see [`crate::loops`]).

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::loops::Summariser;
use crate::refine::round::{Frontier, LongLoop};
use crate::state::Scalars;
use crate::tuning::{MOST_MODES, MOST_TRIALS};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "counters",
    summary: "solve a loop whose counter is just compared with constants by doubling, without listing its turns",
    make: |_| Box::<Counters>::default(),
};

#[derive(Default)]
struct Counters {
    signs: LongLoop,
    /// The signs with which a member has been tried.
    tried: Vec<LongLoop>,
    has_member: bool,
}

impl<'a> Tactic<'a> for Counters {
    fn refine(&mut self, round: &mut Round) {
        if round.member.comes_from(&ENTRY) {
            return extend(round);
        }
        if round.member.is_first() && !self.has_member && self.tried.len() < MOST_TRIALS {
            self.signs = round.long_loop();
        }
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        if self.signs == LongLoop::default() || self.tried.contains(&self.signs) || !settings.tracks_freely() {
            return None;
        }
        self.tried.push(self.signs.clone());
        let mut member = first.sibling(settings, Scalars::default(), |_| {});
        let counters = self.signs.diverging.clone();
        member.builder.summariser = Some(Summariser::for_counters(counters));
        member.builder.forget(first.builder.forgotten().cloned());
        let has_summaries = member.has_summaries(interrupt);
        member.is_auxiliary = !has_summaries && self.signs.diverging.is_empty();
        self.has_member = has_summaries || member.builder.summariser.as_ref()?.is_cut_short;
        self.has_member.then_some(member)
    }
}

/// Gives the summaries the counters of outer loops, or a greater budget. With neither, a game that has none is no
/// better than that of the first member.
fn extend(round: &mut Round) {
    let found = round.diverging().to_vec();
    round.member.is_auxiliary &= round.member.builder.built.arguments.is_empty();
    let builder = &mut round.member.builder;
    let summariser = builder.summariser.as_mut().expect("it is the member that summarises");
    let outer: Vec<_> = found.into_iter().filter(|it| !summariser.counters.contains(it)).collect();
    let grows = summariser.is_cut_short && summariser.most_modes < MOST_MODES;
    if grows || !outer.is_empty() {
        // The cost grows with the cube, so this nearly triples it.
        summariser.most_modes += if grows { 2 * summariser.most_modes / 5 } else { 0 };
        summariser.counters.splice(0..0, outer);
        summariser.forget();
        builder.start_small();
        round.frontier = Some(Frontier::Changes);
    } else {
        round.gives_up = builder.built.arguments.is_empty();
    }
}
