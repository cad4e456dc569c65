//! A loop with more turns than can be listed is summarised in a member of its own (see [`crate::loops`]).

use frontend::Diagnostic;
use games::{Interrupt, Kind};

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::execute::Interpreter;
use crate::loops::Summariser;
use crate::refine::round::{Frontier, LongLoop};
use crate::tuning::{FIRST_MODES, HEAD_START, INVARIANT_HEAD_START, MOST_TRIALS, SUMMARY_DELAY};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "counters",
    summary: "solve a loop whose counter is just compared with constants by doubling, without listing its turns",
    make: |_| Box::<Counters>::default(),
};

#[derive(Default)]
struct Counters<'a> {
    signs: LongLoop,
    /// The evidence of a long loop for which a member has already been tried.
    tried: Vec<LongLoop>,
    /// Whether a member has had summaries from its start, and whether one is to find them with a greater budget.
    has_summaries: bool,
    has_growing_member: bool,
    /// That member, while it waits until the portfolio has had some effort.
    waiting: Option<Member<'a>>,
    /// The effort of the portfolio when there was first a sign of a long loop.
    noticed_at: Option<Effort>,
    obstacle: Option<Diagnostic>,
}

impl Counters<'_> {
    /// The effort of the portfolio at which to try. Where predicates are costly, they or an invariant are likelier to help.
    fn next_trial(&mut self, first: &Member) -> Effort {
        let noticed_at = *self.noticed_at.get_or_insert(first.effort_of_all);
        match first.boolean.provers.effort > HEAD_START {
            false => 0,
            true if self.tried.is_empty() => noticed_at + INVARIANT_HEAD_START,
            true => SUMMARY_DELAY / 2,
        }
    }
}

impl<'a> Tactic<'a> for Counters<'a> {
    fn refine(&mut self, round: &mut Round) {
        if round.member.comes_from(&ENTRY) {
            return extend(round);
        }
        let Interpreter { precision, feedback, .. } =
            &mut round.member.builder.space.graph.machine.interpreter;
        // A loop that adds up draws, or comparisons of them, has no branch, and so no state for each turn.
        if feedback.has_many_draws && !std::mem::replace(&mut precision.isolates_draws, true) {
            round.member.builder.forget_edges();
            round.learned = true;
        } else if round.member.is_first() && !self.has_summaries && self.tried.len() < MOST_TRIALS {
            self.signs = round.long_loop();
            let (game, is_due) =
                (&round.member.builder.built.game, round.member.boolean.provers.effort <= HEAD_START);
            round.member.awaits_summary = is_due
                && self.tried.is_empty()
                && !self.signs.diverging.is_empty()
                && game.nodes().any(|it| game.kind(it) == Kind::Chance);
        }
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let is_due = first.stuck || first.effort_of_all >= SUMMARY_DELAY;
        if is_due && self.waiting.is_some() {
            return self.waiting.take();
        }
        if self.signs == LongLoop::default() || self.tried.contains(&self.signs) || !settings.tracks_freely()
        {
            return None;
        }
        if !first.stuck && first.effort_of_all < self.next_trial(first) {
            return None;
        }
        self.tried.push(self.signs.clone());
        let (mut member, mut counters) = first.summarising_sibling(settings, &self.signs);
        // An inner loop's counter may have stopped taking new values by now, so any variable with many values is added.
        let inner = first.builder.values().into_iter().filter(|it| it.1.count > FIRST_MODES).map(|it| it.0);
        let inner = Vec::from_iter(inner.filter(|it| !counters.is_empty() && !counters.contains(it)));
        counters.extend(inner);
        member.builder.summariser = Some(Summariser::for_counters(counters));
        member.builder.forget(first.builder.forgotten().cloned());
        let has_summaries = member.has_summaries(first, interrupt)?;
        member.is_auxiliary = !has_summaries && self.signs.diverging.is_empty();
        let summariser = member.builder.summariser.as_mut()?;
        let grows = !has_summaries
            && summariser.is_cut_short
            && !std::mem::replace(&mut self.has_growing_member, true);
        self.obstacle = self.obstacle.take().or(summariser.obstacle.take()).filter(|_| !has_summaries);
        self.has_summaries = has_summaries;
        if grows && member.is_auxiliary && !is_due {
            self.waiting = Some(member);
            return None;
        }
        (has_summaries || grows).then_some(member)
    }

    fn obstacle(&self) -> Option<&Diagnostic> {
        self.obstacle.as_ref()
    }
}

/// Adds the counters of outer loops to the summariser, or raises its budget. If neither is possible, a game without
/// summaries is no better than the first member's.
fn extend(round: &mut Round) {
    let found = round.diverging().to_vec();
    round.member.is_auxiliary &= round.member.builder.built.arguments.is_empty();
    let builder = &mut round.member.builder;
    let summariser = builder.summariser.as_mut().expect("it is the member that summarises");
    let outer: Vec<_> = found.into_iter().filter(|it| !summariser.counters.contains(it)).collect();
    if summariser.grow() || !outer.is_empty() {
        summariser.counters.splice(0..0, outer);
        summariser.forget();
        builder.start_small();
        round.frontier = Some(Frontier::Changes);
    } else {
        round.gives_up = builder.built.arguments.is_empty();
    }
}
