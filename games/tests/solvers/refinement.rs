//! The loop, over an engine that explores an unbounded walk as it is advised.

use games::Comparison::AtMost;
use games::Direction::Maximise;
use games::Objective::Reach;
use games::{
    Abstraction, Advice, Exact, Game, Interrupt, NodeId, Outcome, Query, Reason, Size, Status, verify,
};

use crate::support::{contains, flip, query, ratio, with_threshold};

/// A walk that starts one step above the goal. It goes down or up with probability 2/5 each, and else
/// misses. Its value solves `x = 2/5 + 2/5 x^2`, and is 1/2.
struct Walk {
    game: Game,
    /// From the goal to the frontier.
    levels: Vec<NodeId>,
    wanted: usize,
    /// The round in which the build is interrupted.
    interrupted_in: Option<usize>,
    builds: usize,
}

impl Walk {
    fn new() -> Self {
        let levels = vec![Game::GOAL, Game::START];
        Self { game: Game::default(), levels, wanted: 3, interrupted_in: None, builds: 0 }
    }

    fn verify(mut self, query: &Query, max_refinements: Option<usize>) -> Outcome {
        let mut seen = vec![];
        let outcome = verify(&mut self, query, max_refinements, &Interrupt::default(), &mut |round| {
            seen.push(round.bounds)
        });
        assert_eq!(seen, outcome.rounds.iter().map(|round| round.bounds).collect::<Vec<_>>());
        assert!(seen.is_sorted_by(|old, new| old.lower <= new.lower && new.upper <= old.upper));
        assert!(seen.iter().all(|&bounds| contains(bounds, &Exact::Finite(ratio(1, 2)))), "{seen:?}");
        outcome
    }
}

impl Abstraction for Walk {
    fn build(&mut self, interrupt: &Interrupt) {
        self.builds += 1;
        while self.levels.len() < self.wanted {
            let &[.., below, level] = &self.levels[..] else { unreachable!() };
            let (up, above) = (self.game.add_node(), self.game.add_node());
            flip(&mut self.game, level, &ratio(2, 5), below, up);
            flip(&mut self.game, up, &ratio(2, 3), above, Game::MISS);
            self.levels.push(above);
        }
        if self.interrupted_in == Some(self.builds) {
            interrupt.raise();
        }
    }

    fn game(&self) -> &Game {
        &self.game
    }

    fn size(&self) -> Size {
        Size { states: self.levels.len(), ..Size::default() }
    }

    fn refine(&mut self, advice: &Advice, _: &Interrupt) -> bool {
        assert!(
            matches!(advice.frontier[..], [(node, weight)] if Some(&node) == self.levels.last() && weight > 0.0)
        );
        self.wanted *= 2;
        true
    }
}

#[test]
fn it_refines_until_the_bounds_converge() {
    let outcome = Walk::new().verify(&query(Reach, Maximise), None);
    assert_eq!(outcome.status, Status::Converged);
    assert_eq!(outcome.rounds.iter().map(|round| round.size.states).collect::<Vec<_>>(), [3, 6, 12, 24]);
    assert!(outcome.advice.frontier.is_empty());
}

#[test]
fn it_stops_when_a_threshold_is_decided() {
    let outcome = Walk::new().verify(&with_threshold(&query(Reach, Maximise), AtMost, &ratio(6, 10)), None);
    assert_eq!((outcome.status, outcome.rounds.len()), (Status::Holds, 2));
}

#[test]
fn a_threshold_inside_the_bounds_keeps_it_refining() {
    let outcome = Walk::new().verify(&with_threshold(&query(Reach, Maximise), AtMost, &ratio(1, 2)), Some(7));
    assert_eq!((outcome.status, outcome.rounds.len()), (Status::Unknown(Reason::RefinementLimit), 8));
    assert_eq!(outcome.advice.frontier.len(), 1);
}

#[test]
fn an_interrupt_ends_it_after_the_round() {
    let outcome = Walk { interrupted_in: Some(2), ..Walk::new() }.verify(&query(Reach, Maximise), None);
    assert_eq!((outcome.status, outcome.rounds.len()), (Status::Unknown(Reason::Interrupted), 2));
    assert!(outcome.bounds.lower >= 0.4);
}
