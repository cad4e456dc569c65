//! While the value may be 0, property-directed reachability (see [`crate::pdr`]) tries to decide whether it is. A further
//! member has the game that shows it, or one in which the adversary may use the input that was found.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::execute::Interpreter;
use crate::flow::Flow;
use crate::game::is_goal;
use crate::pdr::{Pdr, Verdict};
use crate::refine::attempts::tracking_just;
use crate::state::Scalars;
use crate::tuning::{LAST_RESORT_SHARE, MOST_PDR_STATES, PDR_DELAY, PDR_SHARE, UNLIKELY_PDR_SHARE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "pdr",
    summary: "rule the goal out by an inductive invariant of clauses, or find a run that reaches it",
    make: |_| Box::<Reachability>::default(),
};

#[derive(Default)]
struct Reachability<'a> {
    /// The search, and the member whose graph it is of.
    search: Option<(Pdr, Member<'a>)>,
    is_over: bool,
}

impl<'a> Tactic<'a> for Reachability<'a> {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let effort = first.effort_of_all
            + Effort::from(first.needs_last_resort()) * settings.patience / LAST_RESORT_SHARE;
        let search = self.search.take();
        if self.is_over || first.is_positive || effort < PDR_DELAY || !settings.tracks_freely() {
            return None;
        }
        self.is_over = true;
        let goal_set = first.builder.goal_set();
        let unwanted = |interpreter: &Interpreter, halt| is_goal(goal_set, interpreter, halt) != Some(false);
        let (mut pdr, mut member) =
            search.filter(|it| it.1.builder.goal_set() == goal_set).or_else(|| {
                let mut member = tracking_just(&Scalars::default(), first, settings);
                let graph = &mut member.builder.space.graph;
                graph.machine.interpreter.precision.most_listed_draws = 0;
                let flow = Flow::of(graph, MOST_PDR_STATES, interrupt)?;
                Some((Pdr::new(graph, flow, &unwanted, interrupt)?, member))
            })?;
        let most = if first.knows_nothing() {
            (effort / PDR_SHARE).max(first.effort_of_all.saturating_sub(2 * PDR_DELAY))
        } else {
            effort / UNLIKELY_PDR_SHARE
        };
        let verdict = pdr.run(&mut member.builder.space.graph, &unwanted, most, interrupt);
        log::debug!("effort for property-directed reachability: {}", pdr.effort());
        match verdict {
            Some(Verdict::RuledOut(invariants)) => Some(member.with_whole_game(invariants, interrupt)),
            Some(Verdict::Reached(input)) => (!input.is_empty()).then(|| first.keeping_to(settings, input)),
            Some(Verdict::Unconfirmed) => None,
            None => {
                (self.search, self.is_over) = (Some((pdr, member)), false);
                None
            }
        }
    }
}
