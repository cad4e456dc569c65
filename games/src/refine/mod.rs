//! The refinement loop: build a game, solve both bounds, and refine where they differ.

mod best_bounds;
mod both_bounds;
mod doubts;
mod outcome;
mod pivots;
mod single_game;
mod weights;

use std::time::{Duration, Instant};

pub use best_bounds::Knowledge;
pub use outcome::{Bounds, Outcome, Reason, Round, Status};
pub use single_game::{Strategy, bounds, strategy};

use self::both_bounds::{Analysis, Task};
use self::pivots::advise;
use crate::endless::Reduction;
use crate::interrupt::{Expired, Grace};
use crate::{Abstraction, Advice, Game, Interrupt, Query};

/// Refines `abstraction` until its games answer `query`, and calls `on_round` after each.
///
/// It builds at least one game. Once `interrupt` is raised, it takes a fraction of a second to make what it
/// can of the game in hand.
pub fn verify(
    abstraction: &mut dyn Abstraction,
    query: &Query,
    max_refinements: Option<usize>,
    interrupt: &Interrupt,
    on_round: &mut dyn FnMut(&Round),
) -> Outcome {
    let mut refinement = Refinement::new(query);
    loop {
        refinement.step(abstraction, interrupt, &mut |round, _| on_round(round));
        if refinement.knowledge.suffices() || refinement.stopped.is_some() {
            return refinement.outcome();
        }
        if max_refinements.is_some_and(|most| refinement.rounds.len() > most) {
            refinement.stop(abstraction, Reason::RefinementLimit, interrupt);
            return refinement.outcome();
        }
    }
}

/// The refinement loop, one round at a time, so that several can take turns.
///
/// Each call must be given the same abstraction.
pub struct Refinement {
    query: Query,
    knowledge: Knowledge,
    rounds: Vec<Round>,
    /// What is solved in place of the last game, if that has marks.
    reduction: Option<Reduction>,
    /// The last game, solved.
    analysis: Option<Analysis>,
    /// What holds its bounds apart, if that has been looked for.
    advice: Option<Advice>,
    /// The time taken since it was solved.
    refining: Duration,
    stopped: Option<Reason>,
}

impl Refinement {
    /// A loop that has made no round.
    pub fn new(query: &Query) -> Self {
        Self {
            query: query.clone(),
            knowledge: Knowledge::new(query),
            rounds: vec![],
            reduction: None,
            analysis: None,
            advice: None,
            refining: Duration::ZERO,
            stopped: None,
        }
    }

    /// All that the rounds have shown.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// How many games have been solved.
    pub fn rounds(&self) -> usize {
        self.rounds.len()
    }

    /// What holds the bounds of the last game apart, unless that answered the query.
    pub fn advice(&self) -> Option<&Advice> {
        self.advice.as_ref()
    }

    /// Why there will be no further round.
    pub fn stopped(&self) -> Option<Reason> {
        self.stopped
    }

    /// Refines the last game, if there is one, and solves the next. `on_round` is called as soon as its bounds
    /// are known. A loop may go on after it has answered its query.
    pub fn step(
        &mut self,
        abstraction: &mut dyn Abstraction,
        interrupt: &Interrupt,
        on_round: &mut dyn FnMut(&Round, &Knowledge),
    ) {
        let grace = Grace::new(interrupt);
        if !self.rounds.is_empty() {
            self.find_advice(abstraction, &grace);
            let started = Instant::now();
            let advice = self.advice.as_ref().filter(|_| !interrupt.is_raised());
            if !advice.is_some_and(|advice| abstraction.refine(advice, interrupt)) || interrupt.is_raised() {
                return self.stop(abstraction, Reason::Stuck, interrupt);
            }
            self.refining += started.elapsed();
        }
        (self.reduction, self.analysis, self.advice) = (None, None, None);

        let started = Instant::now();
        abstraction.build(interrupt);
        let building = started.elapsed();
        self.analysis = self.solve(abstraction.game(), &grace).ok();
        let round = Round {
            bounds: self.knowledge.bounds(),
            size: abstraction.size(),
            nodes: abstraction.game().nodes().len(),
            building,
            solving: started.elapsed() - building,
            refining: std::mem::take(&mut self.refining),
        };
        log::debug!("{round:?}");
        on_round(&round, &self.knowledge);
        self.rounds.push(round);
        if !self.knowledge.suffices() {
            self.find_advice(abstraction, &grace);
        }
        if interrupt.is_raised() {
            self.stopped = Some(Reason::Interrupted);
        }
    }

    fn solve(&mut self, game: &Game, grace: &Grace) -> Result<Analysis, Expired> {
        self.reduction = Reduction::of(game, grace.for_passes())?;
        let game = solved(game, &self.reduction);
        Analysis::new(Task { game, query: &self.query, grace }, &mut self.knowledge)
    }

    fn find_advice(&mut self, abstraction: &dyn Abstraction, grace: &Grace) {
        if let (Some(analysis), None) = (&mut self.analysis, &self.advice) {
            let (started, game) = (Instant::now(), solved(abstraction.game(), &self.reduction));
            self.advice =
                advise(Task { game, query: &self.query, grace }, analysis, &mut self.knowledge).ok();
            if let (Some(advice), Some(reduction)) = (&mut self.advice, &self.reduction) {
                doubts::blame_choices(advice, abstraction.game(), reduction, analysis, self.query.direction);
            }
            self.refining += started.elapsed();
        }
    }

    /// Ends the loop, after it has made the most of the last game.
    pub fn stop(&mut self, abstraction: &dyn Abstraction, reason: Reason, interrupt: &Interrupt) {
        // An interrupted refinement may have dropped the game.
        if let Some(mut analysis) = self.analysis.take().filter(|_| !interrupt.is_raised()) {
            let game = solved(abstraction.game(), &self.reduction);
            let task = Task { game, query: &self.query, grace: &Grace::new(interrupt) };
            // It fails just if it is interrupted.
            _ = analysis.exhaust(task, &mut self.knowledge);
        }
        self.stopped = Some(if interrupt.is_raised() { Reason::Interrupted } else { reason });
    }

    fn outcome(self) -> Outcome {
        let advice = self.advice.filter(|_| !self.knowledge.suffices()).unwrap_or_default();
        Outcome::new(&self.knowledge, self.stopped.unwrap_or(Reason::Stuck), self.rounds, advice)
    }
}

/// The game that is solved for `game`.
fn solved<'a>(game: &'a Game, reduction: &'a Option<Reduction>) -> &'a Game {
    reduction.as_ref().map_or(game, |it| &it.game)
}
