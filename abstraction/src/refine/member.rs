//! A member of the portfolio: one sequence of ever more precise games.

use frontend::Diagnostic;
use frontend::cfg::{Position, Program};
use games::{Advice, Interrupt};

use super::Settings;
use super::preconditions::Preconditions;
use super::round::{LongLoop, Round};
use super::tactics::{MERGING, TACTICS, Tactic, TacticEntry};
use crate::boolean_program::BooleanProgram;
use crate::effort::Effort;
use crate::execute::{Input, Precision};
use crate::game::GameBuilder;
use crate::state::{Machine, ScalarId, Scalars};
use crate::tuning::{
    AUXILIARY_HEAD_START, AUXILIARY_SHARE, CLOSING, EARLY_AUXILIARY_SHARE, EXPLORING_SHARE,
    FIRST_BLOCK_ALLOWANCE, GAINING, GAINING_BLOCKS, GAINING_EFFORT, LAST_RESORT_SHARE, MANY_TERMS,
    MARTINGALE_SHARE, NEGLIGIBLE_SHARE, TIGHTENING_SHARE,
};

pub(crate) struct Member<'a> {
    pub(crate) builder: GameBuilder<'a>,
    pub(crate) boolean: BooleanProgram,
    pub(super) preconditions: Preconditions,
    /// The tactic that has added it to the portfolio. The first member, which the others come from, has none.
    origin: Option<&'static str>,
    /// Whether it seldom helps, and so gets a small share of the effort.
    pub(super) is_auxiliary: bool,
    /// Whether it also observes the values that its predicates compare, and lists the choices that they split.
    pub(super) prefers_values: bool,
    /// Whether the search for linear invariants starts with zones, and whether it summarises recursive calls.
    pub(super) tries_zones: bool,
    pub(super) summarises_calls: bool,
    /// Whether no predicate settles its pivots, so that exploring is all that it can do.
    pub(super) just_explores: bool,
    /// Whether, in its last game, a play passed a pivot.
    pub(super) has_pivots: bool,
    /// Whether its last game was imprecise because states were unexplored, or an index had too many values to list.
    pub(super) lacks_states: bool,
    /// Whether one long run has made it likely that no game will give a reward an upper bound.
    pub(crate) has_endless_states: bool,
    /// In the first member, the effort of the whole portfolio.
    pub(super) effort_of_all: Effort,
    /// In the first member, whether a game of any member has shown that the length of runs has no bound.
    pub(super) has_unbounded_runs: bool,
    /// In the first member, whether a game of any member has shown that the value is not 0.
    pub(super) is_positive: bool,
    /// In the first member, whether some tactic [is proving](Tactic::is_proving) that the value is 0.
    pub(super) awaits_proof: bool,
    /// In the first member, whether chance steers a long loop whose summary is about to be tried. That is likelier to help than an invariant.
    pub(super) awaits_summary: bool,
    /// In the first member, the least gap between the bounds of any game.
    pub(super) least_gap: f64,
    /// The part of its effort that is ignored when members take turns. `settled` is the remaining effort, as it was
    /// when its last game was solved.
    discount: Effort,
    settled: Effort,
    /// How many unexplored states the plays of that game reached.
    frontier: usize,
    /// Whether it has found no way to a more precise game.
    pub(super) stuck: bool,
    /// Whether it has a game that has not been solved yet, and is to be before any other.
    pub(super) goes_first: bool,
    /// Whether a tactic has a further member ready, which is likely to do better than its own next game.
    pub(super) awaits_member: bool,
    tactics: Vec<(&'static str, Box<dyn Tactic<'a> + 'a>)>,
}

impl<'a> Member<'a> {
    pub(super) fn first(program: &'a Program, settings: &Settings) -> Self {
        let mut precision = Precision::new(settings.max_depth);
        precision.track(settings.tracking.clone());
        Self::new(Machine::new(program, precision), settings)
    }

    /// A new member with the same goal set, which has explored nothing yet. It does not track `untracked`. Its
    /// precision is a copy of this member's, changed by `adjust`.
    pub(super) fn sibling(
        &self,
        settings: &Settings,
        untracked: Scalars,
        adjust: impl FnOnce(&mut Precision),
    ) -> Self {
        let mut precision = self.builder.machine().interpreter.precision.clone();
        adjust(&mut precision);
        let mut sibling = Self::new(self.builder.machine().sibling(precision, untracked), settings);
        self.builder.goal_set().into_iter().for_each(|goal_set| sibling.builder.set_goal_set(goal_set));
        sibling
    }

    /// A sibling with one game, in which the adversary may take all its picks from the input, the narrow ones too.
    pub(super) fn keeping_to(&self, settings: &Settings, input: Input) -> Self {
        let mut sibling = self.sibling(settings, Scalars::default(), |precision| {
            *precision = precision.with_inputs(vec![input]).deeper();
            precision.most_listed_choices = 0;
        });
        sibling.builder.counts_turns = true;
        sibling.final_game()
    }

    /// A sibling with the precision that loop summaries need, and the loop's counters as that sibling numbers them.
    pub(super) fn summarising_sibling(&self, settings: &Settings, signs: &LongLoop) -> (Self, Vec<ScalarId>) {
        let mut sibling = self.sibling(settings, Scalars::default(), Precision::expose_loops);
        let words = sibling.builder.space.graph.machine.watch(&signs.words);
        (sibling, [&signs.diverging[..], &words].concat())
    }

    pub(super) fn obstacles(&self) -> impl Iterator<Item = &Diagnostic> {
        self.tactics.iter().filter_map(|(_, tactic)| tactic.obstacle())
    }

    pub(super) fn is_first(&self) -> bool {
        self.origin.is_none()
    }

    /// Whether it is stuck for want of precision or of states, so that even a costly tactic is worth a try.
    pub(super) fn needs_last_resort(&self) -> bool {
        self.stuck && (self.has_pivots || self.lacks_states)
    }

    /// In the first member, the effort of which the tactics get their shares.
    pub(super) fn effort_with_last_resort(&self, settings: &Settings) -> Effort {
        self.effort_of_all + Effort::from(self.needs_last_resort()) * settings.patience / LAST_RESORT_SHARE
    }

    /// In the first member, whether the games so far have told next to nothing. Chance then plays little part in what
    /// holds the bounds apart.
    pub(super) fn knows_nothing(&self) -> bool {
        self.least_gap > CLOSING
    }

    pub(crate) fn is_merged(&self) -> bool {
        self.origin == Some(MERGING)
    }

    pub(super) fn comes_from(&self, tactic: &TacticEntry) -> bool {
        self.origin == Some(tactic.name)
    }

    pub(super) fn auxiliary(self) -> Self {
        Self { is_auxiliary: true, ..self }
    }

    /// The same member with no tactics, so that its first game is its last. That is solved before any other.
    pub(super) fn final_game(self) -> Self {
        Self { tactics: vec![], goes_first: true, ..self }
    }

    /// The same, with the whole game of a graph that has been frozen for the sake of these `invariants`.
    pub(super) fn with_whole_game(
        mut self,
        invariants: Vec<(Position, String)>,
        interrupt: &Interrupt,
    ) -> Self {
        self.builder.lift_budget();
        self.builder.build(&mut self.boolean, interrupt);
        self.builder.built.arguments.extend(invariants);
        self.final_game()
    }

    /// Builds its game, and returns whether a loop is summarised in it. None if its blocks take too long, as they do
    /// where a loop over data has lost its counter. The member is then of no use.
    pub(super) fn has_summaries(&mut self, first: &Self, interrupt: &Interrupt) -> Option<bool> {
        let most = 2 * FIRST_BLOCK_ALLOWANCE + first.effort_of_all / MARTINGALE_SHARE;
        self.builder.space.graph.machine.most_effort = most;
        self.builder.build(&mut self.boolean, interrupt);
        self.builder.space.graph.machine.most_effort = Effort::MAX;
        (self.builder.machine().effort() <= most).then_some(!self.builder.built.arguments.is_empty())
    }

    fn new(mut machine: Machine<'a>, settings: &Settings) -> Self {
        let mut boolean = BooleanProgram::new(settings.heuristics.approximation.method);
        for predicate in &settings.user_predicates {
            boolean.predicates.global.add_user_predicate(&mut machine.interpreter.terms, predicate);
        }
        let mut member = Self {
            builder: GameBuilder::new(machine, settings.first_states),
            boolean,
            preconditions: Preconditions::default(),
            origin: None,
            is_auxiliary: false,
            prefers_values: false,
            tries_zones: false,
            summarises_calls: false,
            just_explores: false,
            has_pivots: false,
            lacks_states: false,
            has_endless_states: false,
            effort_of_all: 0,
            has_unbounded_runs: false,
            is_positive: false,
            awaits_proof: false,
            awaits_summary: false,
            least_gap: f64::INFINITY,
            discount: 0,
            settled: 0,
            frontier: 0,
            stuck: false,
            goes_first: false,
            awaits_member: false,
            tactics: vec![],
        };
        for entry in TACTICS.iter().filter(|entry| !settings.without.contains(&entry.name)) {
            let tactic = (entry.make)(member.builder.machine().program());
            tactic.prepare(&mut member);
            member.tactics.push((entry.name, tactic));
        }
        member
    }

    pub(crate) fn effort(&self) -> Effort {
        self.boolean.provers.effort + self.builder.effort() - self.discount
    }

    /// Updates the member's share of the effort after one of its games is solved. If it has `tightened` the portfolio's
    /// bounds just by listing states, it is likely to converge, so most of that effort is discounted and it gets the
    /// next turns. All of it is discounted if the frontier is shrinking too.
    pub(super) fn settle(&mut self, tightened: bool, advice: &Advice) {
        let is_costly = self.boolean.provers.effort == 0 && self.builder.has_costly_blocks();
        let lists =
            (self.builder.counts_turns || is_costly) && advice.pivots.iter().all(|pivot| pivot.weight == 0.0);
        if tightened && (lists || self.just_explores) {
            let (recent, is_running_out) =
                (self.effort() - self.settled, advice.frontier.len() < self.frontier);
            self.discount += if is_running_out { recent } else { recent - recent / TIGHTENING_SHARE };
        }
        self.is_auxiliary |= self.just_explores && !tightened;
        (self.settled, self.frontier) = (self.effort(), advice.frontier.len());
    }

    /// Whether it should go on alone, now that its game has left this `share` of the gap. Any other member would have to run
    /// the same costly blocks again. Early games that are cut short stand for one game, so there any gain will do, and the
    /// first needs none.
    pub(super) fn gains_by_costly_blocks(&self, share: f64, is_first_game: bool) -> bool {
        let mostly_lists = self.builder.has_costly_blocks()
            && self.boolean.provers.effort * GAINING_BLOCKS <= self.builder.machine().effort();
        let is_cut_short =
            self.builder.is_cut_short() && self.boolean.provers.effort < self.builder.machine().effort();
        self.effort() < GAINING_EFFORT
            && (is_cut_short
                && (share < 1.0 - NEGLIGIBLE_SHARE
                    || is_first_game
                        && self.effort() < 2 * FIRST_BLOCK_ALLOWANCE
                        && self.builder.machine().interpreter.terms.len() < MANY_TERMS)
                || mostly_lists && share < GAINING)
    }

    /// Its effort, as it counts when members take turns.
    pub(super) fn share_used(&self) -> Effort {
        if self.goes_first {
            return 0;
        } else if self.is_auxiliary {
            let early = self.effort().min(AUXILIARY_HEAD_START);
            return early * EARLY_AUXILIARY_SHARE + (self.effort() - early) * AUXILIARY_SHARE;
        }
        let for_predicates = if self.has_pivots && !self.just_explores {
            self.effort()
        } else {
            self.boolean.provers.effort.min(self.effort())
        };
        for_predicates + (self.effort() - for_predicates) / EXPLORING_SHARE
    }

    /// Gives each tactic its turn at the solved game. If none helps, it is stuck, and keeps that game.
    pub(super) fn refine(&mut self, settings: &Settings, advice: &Advice, interrupt: &Interrupt) {
        (self.goes_first, self.awaits_member) = (false, false);
        let mut tactics = std::mem::take(&mut self.tactics);
        let mut round = Round::new(self, &settings.heuristics, advice, interrupt);
        tactics.iter_mut().for_each(|(_, tactic)| tactic.refine(&mut round));
        round.finish();
        self.tactics = tactics;
        log::debug!(
            "effort of the member `{}`: {} for predicates, {} for states",
            self.origin.unwrap_or("first"),
            self.boolean.provers.effort,
            self.builder.effort()
        );
    }

    /// The members that its tactics would add to the portfolio now.
    pub(super) fn new_members(&mut self, settings: &Settings, interrupt: &Interrupt) -> Vec<Self> {
        let mut tactics = std::mem::take(&mut self.tactics);
        let mut members: Vec<Self> = vec![];
        for (name, tactic) in &mut tactics {
            let Some(member) = tactic.new_member(self, settings, interrupt) else { continue };
            log::info!("the tactic `{name}` adds a member to the portfolio");
            // A game with a summary or an input is likely to be the last, so it goes first and the other tactics wait.
            let goes_first = member.goes_first || !member.builder.built.arguments.is_empty();
            members.push(Self { origin: Some(name), goes_first, ..member });
            if goes_first {
                break;
            }
        }
        // A member that goes first may have kept the summary from its turn.
        self.awaits_summary &=
            members.last().is_some_and(|it| it.goes_first && it.builder.summariser.is_none());
        self.awaits_proof = tactics.iter().any(|(_, tactic)| tactic.is_proving());
        self.tactics = tactics;
        members
    }
}
