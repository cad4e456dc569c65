//! Both bounds of one game, to the precision that the query turns out to need.

use std::cmp::Ordering;

use super::best_bounds::{Knowledge, Limit};
use crate::Direction::{self, Maximise, Minimise};
use crate::arithmetic::Interval;
use crate::graph::{Class, Sccs};
use crate::interrupt::{Expired, Grace};
use crate::self_check::{self, Claims};
use crate::solve::{Derivation, Effort, Problem, Quality, Solution, solve, solve_exactly};
use crate::{Bounds, Exact, Game, Kind, NodeId, Player, Precision, Query};

/// A game with fewer nodes than this is solved before a second thread would be of use.
const WORTH_A_THREAD: usize = 10_000;
/// The finest tolerance that value iteration is asked for.
const FINEST: Effort = Effort { tolerance: 1e-13, gives_up_early: false };

/// A solved game.
pub(super) struct Analysis {
    pub(super) sccs: Sccs,
    /// The solution for the lower bound, and then that for the upper one. There is only one if the game has no frontier
    /// and player 1 has no choice, since the bounds are then equal.
    pub(super) solutions: Vec<Solution>,
    /// Whether each solution has been tried in rationals.
    tried_exactly: [bool; 2],
    tolerance: f64,
}

/// The game, the query and the deadlines of an [`Analysis`].
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) game: &'a Game,
    pub(super) query: &'a Query,
    pub(super) grace: &'a Grace<'a>,
}

impl<'a> Task<'a> {
    pub(super) fn problem(self, side: Direction) -> Problem<'a> {
        Problem::new(self.game, self.query, side)
    }

    /// Does `work` for the lower bound and for the upper one.
    pub(super) fn on_both_sides<T: Send>(self, work: impl Fn(Direction) -> T + Sync) -> [T; 2] {
        if self.game.nodes().len() < WORTH_A_THREAD {
            return [work(Minimise), work(Maximise)];
        }
        std::thread::scope(|scope| {
            let upper = scope.spawn(|| work(Maximise));
            [work(Minimise), upper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
        })
    }

    fn solve(self, sccs: &Sccs, effort: Effort) -> Result<Vec<Solution>, Expired> {
        let is_uncertain = |node| match self.game.kind(node) {
            Kind::Choice(Player::Abstraction) => self.game.successors(node).len() > 1,
            kind => kind == Kind::Frontier,
        };
        let solve = |side| solve(self.problem(side), sccs, effort, self.grace);
        // Only the reachable nodes matter, but a scan of all nodes in memory order is much faster, so it goes first.
        if self.game.nodes().any(is_uncertain)
            && sccs.nodes().iter().any(|&n| is_uncertain(NodeId::from_raw(n)))
        {
            self.on_both_sides(solve).into_iter().collect()
        } else {
            Ok(vec![solve(Minimise)?])
        }
    }
}

impl Analysis {
    /// Solves the game, and adds what that shows to `knowledge`.
    pub(super) fn new(task: Task, knowledge: &mut Knowledge) -> Result<Self, Expired> {
        let Task { game, query, grace } = task;
        let successors = |node| game.successors(NodeId::from_raw(node)).iter().map(|next| next.raw());
        let sccs = Sccs::new(game.nodes().len(), [Game::START.raw()], successors, grace.for_passes())?;
        let (Precision::Relative(epsilon) | Precision::Absolute(epsilon)) = query.precision;
        let tolerance = (epsilon / 8.0).clamp(FINEST.tolerance, 1e-4);
        // A threshold of 0 or 1 is decided by graph analysis. The numbers are then only printed, and get little effort.
        let threshold = query.threshold.as_ref().map(|threshold| Interval::around(&threshold.bound));
        let gives_up_early =
            [0.0, query.objective.top()].iter().any(|&end| threshold == Some(Interval::point(end)));
        let solutions = task.solve(&sccs, Effort { tolerance, gives_up_early })?;
        let mut analysis = Self { sccs, solutions, tried_exactly: [false; 2], tolerance };
        analysis.report(task, knowledge)?;
        if !knowledge.suffices() && analysis.quality() == Quality::CutShort {
            analysis.solve_again(task, Effort { tolerance, gives_up_early: false }, knowledge)?;
        }
        // More precision is needed, and refinement cannot help, if the floats do not separate the game's two values, or
        // if the threshold lies within the rounding error of one of them.
        let in_doubt = |analysis: &Self, side| {
            let value = analysis.solution(side).value();
            !analysis.is_apart(task)
                || (!gives_up_early && threshold.is_some_and(|threshold| threshold.overlaps(value)))
        };
        if !query.exact && (in_doubt(&analysis, Minimise) || in_doubt(&analysis, Maximise)) {
            analysis.tighten(task, knowledge)?;
        }
        for side in [Maximise, Minimise] {
            if in_doubt(&analysis, side) {
                analysis.use_rationals(task, side, knowledge);
            }
        }
        Ok(analysis)
    }

    /// Spends all remaining effort on a game that will not be refined, in case precision alone makes it converge.
    pub(super) fn exhaust(&mut self, task: Task, knowledge: &mut Knowledge) -> Result<(), Expired> {
        let (lower, upper) = (self.solution(Minimise).value(), self.solution(Maximise).value());
        let may_converge = match task.query.precision {
            Precision::Relative(epsilon) => upper.lo * (1.0 - epsilon) <= lower.hi,
            Precision::Absolute(epsilon) => upper.lo - epsilon <= lower.hi,
        };
        if may_converge && task.query.threshold.is_none() && knowledge.status().is_none() {
            self.tighten(task, knowledge)?;
            self.use_rationals(task, Minimise, knowledge);
            self.use_rationals(task, Maximise, knowledge);
        }
        Ok(())
    }

    fn index(&self, side: Direction) -> usize {
        if side == Minimise { 0 } else { self.solutions.len() - 1 }
    }

    pub(super) fn solution(&self, side: Direction) -> &Solution {
        &self.solutions[self.index(side)]
    }

    pub(super) fn bounds(&self, node: NodeId) -> Bounds {
        let [lower, upper] = [Minimise, Maximise].map(|side| self.solution(side).values[node.index()]);
        Bounds { lower: lower.lo, upper: upper.hi }
    }

    fn quality(&self) -> Quality {
        self.solution(Minimise).quality.max(self.solution(Maximise).quality)
    }

    /// Whether the floats show that the game's two values differ.
    fn is_apart(&self, task: Task) -> bool {
        let (lower, upper) = (self.solution(Minimise).value(), self.solution(Maximise).value());
        let problem = task.problem(Minimise);
        lower.hi < upper.lo || problem.class(lower) != problem.class(upper)
    }

    fn claims<'a>(&'a self, task: Task<'a>, side: Direction) -> Claims<'a> {
        Claims { game: task.game, query: task.query, side, sccs: &self.sccs, solution: self.solution(side) }
    }

    /// Under the self-check, bounds that there is no time to confirm are not reported.
    fn report(&self, task: Task, knowledge: &mut Knowledge) -> Result<(), Expired> {
        if self_check::is_enabled() {
            let confirm = |side| self_check::confirm(self.claims(task, side), task.grace.for_passes());
            task.on_both_sides(confirm).into_iter().collect::<Result<(), Expired>>()?;
        }
        for side in [Minimise, Maximise] {
            let (problem, value) = (task.problem(side), self.solution(side).value());
            let (end, inwards) =
                if side == Minimise { (value.lo, Ordering::Greater) } else { (value.hi, Ordering::Less) };
            let is_strict = problem.class(value) == Class::Between && (end == 0.0 || end == problem.top);
            knowledge
                .learn(side, Limit(Exact::of_float(end), if is_strict { inwards } else { Ordering::Equal }));
        }
        Ok(())
    }

    fn solve_again(&mut self, task: Task, effort: Effort, knowledge: &mut Knowledge) -> Result<(), Expired> {
        task.grace.for_numerics().check()?;
        self.solutions = task.solve(&self.sccs, effort)?;
        self.tolerance = effort.tolerance;
        self.report(task, knowledge)
    }

    fn tighten(&mut self, task: Task, knowledge: &mut Knowledge) -> Result<(), Expired> {
        if knowledge.suffices() || self.quality() == Quality::Final || self.tolerance == FINEST.tolerance {
            return Ok(());
        }
        self.solve_again(task, FINEST, knowledge)
    }

    pub(super) fn use_rationals(&mut self, task: Task, side: Direction, knowledge: &mut Knowledge) {
        let index = self.index(side);
        // If only floats are wanted, an exact value beyond their range would not narrow the bounds.
        let wants_floats = !task.query.exact && task.query.threshold.is_none();
        let value = self.solutions[index].value();
        let out_of_range = value.hi < 1e-315 || value.lo == f64::MAX;
        if knowledge.suffices() || self.tried_exactly[index] || (wants_floats && out_of_range) {
            return;
        }
        self.tried_exactly[index] = true;
        let (solution, deadline) = (&mut self.solutions[index], task.grace.for_numerics());
        let mut derivation = self_check::is_enabled().then(Derivation::new);
        let values =
            solve_exactly(task.problem(side), solution, &[Game::START], derivation.as_mut(), deadline);
        let Some([value]) = values.as_deref() else { return };
        for served in [Minimise, Maximise].into_iter().filter(|&served| self.index(served) == index) {
            let confirm = |derivation| {
                self_check::confirm_exactly(
                    self.claims(task, served),
                    (&[(Game::START, value.clone())], derivation),
                    deadline,
                )
            };
            if derivation.as_ref().is_none_or(|derivation| confirm(derivation).is_ok()) {
                knowledge.learn(served, Limit::at(value.clone()));
            }
        }
    }
}
