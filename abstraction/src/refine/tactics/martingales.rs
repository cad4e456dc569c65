//! A loop whose counters are more than compared is bounded by polynomial supermartingales, in a member of its own (see
//! [`crate::loops`]). The search for those has a share of the portfolio's effort, and starts again as that grows.

use frontend::cfg::{Op, Step};
use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::loops::Summariser;
use crate::refine::round::{Frontier, LongLoop};
use crate::tuning::{
    EARLY_STATES, FIRST_MARTINGALE_ALLOWANCE, MARTINGALE_HEAD_START, MARTINGALE_SHARE,
    MOST_MARTINGALE_EFFORT, SUMMARY_DELAY,
};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "martingales",
    summary: "bound a loop's expected cost by polynomials in its counters, which linear programming finds",
    make: |program| {
        let mut nodes = program.functions.iter().flat_map(|function| &function.nodes);
        let earns = nodes.any(|node| matches!(node.step, Step::Do(Op::Earn(_), _)));
        let next_trial = Some(if earns { MARTINGALE_HEAD_START } else { SUMMARY_DELAY });
        Box::new(Martingales { signs: LongLoop::default(), next_trial })
    },
};

struct Martingales {
    signs: LongLoop,
    /// The effort of the portfolio at which it is next tried.
    next_trial: Option<Effort>,
}

impl<'a> Tactic<'a> for Martingales {
    fn refine(&mut self, round: &mut Round) {
        if round.member.is_first()
            && self.next_trial.is_some()
            && self.signs.diverging.is_empty()
            && self.signs.words.is_empty()
        {
            self.signs = round.long_loop();
        }
        let is_own = round.member.comes_from(&ENTRY);
        let Some(summariser) = round.member.builder.summariser.as_mut().filter(|_| is_own) else { return };
        // The first turns may be few enough to list. A rough summary will then do for the unlikely rest.
        if summariser.refuse_loose_summaries() {
            round.frontier = Some(Frontier::Changes);
            round.member.is_auxiliary = true;
        }
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let effort = if first.stuck { MOST_MARTINGALE_EFFORT } else { first.effort_of_all };
        if self.signs == LongLoop::default() || effort < self.next_trial? || !settings.tracks_freely() {
            return None;
        }
        let (mut member, counters) = first.summarising_sibling(settings, &self.signs);
        let allowance = FIRST_MARTINGALE_ALLOWANCE.max(effort / MARTINGALE_SHARE);
        member.builder.summariser = Some(Summariser::for_martingales(counters, allowance));
        member.builder.limit_budget(EARLY_STATES);
        self.next_trial = None;
        let has_summaries = member.has_summaries(first, interrupt)?;
        let goes_on = !has_summaries
            && member.builder.summariser.as_ref()?.is_cut_short
            && effort < MOST_MARTINGALE_EFFORT;
        self.next_trial = goes_on.then_some(3 * allowance * MARTINGALE_SHARE);
        has_summaries.then_some(member)
    }
}
