//! The refinement loop: build a game, solve both bounds, and refine where they differ.

mod advice;
mod analysis;
mod knowledge;
mod outcome;
mod strategy;
mod weights;

use std::time::{Duration, Instant};

pub use outcome::{Bounds, Outcome, Reason, Round, Status};
pub use strategy::strategy;

use self::advice::advise;
use self::analysis::{Analysis, Task};
use self::knowledge::Knowledge;
use crate::interrupt::Grace;
use crate::{Abstraction, Advice, Interrupt, Query};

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
    let grace = Grace::new(interrupt);
    let mut knowledge = Knowledge::new(query);
    let mut rounds = vec![];
    let mut refining = Duration::ZERO;
    let (reason, advice) = loop {
        let started = Instant::now();
        abstraction.build(interrupt);
        let building = started.elapsed();
        let task = Task { game: abstraction.game(), query, grace: &grace };
        let analysis = Analysis::new(task, &mut knowledge);
        let round = Round {
            bounds: knowledge.bounds(),
            size: abstraction.size(),
            nodes: task.game.nodes().len(),
            building,
            solving: started.elapsed() - building,
            refining,
        };
        log::debug!("{round:?}");
        on_round(&round);
        rounds.push(round);
        if knowledge.suffices() {
            break (Reason::Stuck, Advice::default());
        }

        let started = Instant::now();
        let advised =
            analysis.and_then(|mut analysis| Ok((advise(task, &mut analysis, &mut knowledge)?, analysis)));
        let Ok((advice, mut analysis)) = advised else { break (Reason::Interrupted, Advice::default()) };
        let is_last = max_refinements.is_some_and(|most| rounds.len() > most);
        let goes_on = !is_last && !knowledge.suffices() && !interrupt.is_raised();
        let refined = goes_on && abstraction.refine(&advice, interrupt);
        refining = started.elapsed();
        if interrupt.is_raised() {
            break (Reason::Interrupted, advice);
        }
        if !refined {
            let task = Task { game: abstraction.game(), query, grace: &grace };
            let finished = analysis.exhaust(task, &mut knowledge).is_ok() && !interrupt.is_raised();
            let reason = if is_last { Reason::RefinementLimit } else { Reason::Stuck };
            break (if finished { reason } else { Reason::Interrupted }, advice);
        }
    };
    let bounds = knowledge.bounds();
    if let Some(last) = rounds.last_mut() {
        last.bounds = bounds;
    }
    Outcome {
        status: knowledge.status().unwrap_or(Status::Unknown(reason)),
        bounds,
        exact: knowledge.value().filter(|_| query.exact).cloned(),
        rounds,
        advice: if knowledge.suffices() { Advice::default() } else { advice },
    }
}
