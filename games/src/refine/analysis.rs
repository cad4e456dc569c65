//! Both bounds of one game, to the precision that the query turns out to need.

use std::cmp::Ordering;

use super::knowledge::{Knowledge, Limit};
use crate::Direction::{self, Maximise, Minimise};
use crate::arithmetic::Interval;
use crate::graph::{Class, Sccs};
use crate::interrupt::{Expired, Grace};
use crate::self_check::{self, Claims};
use crate::solve::{Effort, Problem, Quality, Solution, Workings, solve, solve_exactly};
use crate::{Exact, Game, Kind, NodeId, Player, Precision, Query};

/// A game with fewer nodes than this is solved before a second thread would be of use.
const WORTH_A_THREAD: usize = 10_000;
/// The most that value iteration is asked for.
const UTMOST: Effort = Effort { tolerance: 1e-13, hasty: false };

/// A solved game.
pub(super) struct Analysis {
    pub(super) sccs: Sccs,
    /// For the lower bound, and for the upper one unless nothing in the game can set them apart.
    pub(super) solutions: Vec<Solution>,
    /// Whether each solution has been tried in rationals.
    tried_exactly: [bool; 2],
    tolerance: f64,
}

/// What an [`Analysis`] is of.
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
        // The first test reads the nodes in the order that they are stored in, and is much the faster.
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
        let tolerance = (epsilon / 8.0).clamp(UTMOST.tolerance, 1e-4);
        // The graph decides a threshold of 0 or 1, and numbers are then only for show.
        let threshold = query.threshold.as_ref().map(|threshold| Interval::around(&threshold.bound));
        let hasty = [0.0, query.objective.top()].iter().any(|&end| threshold == Some(Interval::point(end)));
        let solutions = task.solve(&sccs, Effort { tolerance, hasty })?;
        let mut analysis = Self { sccs, solutions, tried_exactly: [false; 2], tolerance };
        analysis.report(task, knowledge)?;
        if !knowledge.suffices() && analysis.quality() == Quality::CutShort {
            analysis.solve_again(task, Effort { tolerance, hasty: false }, knowledge)?;
        }
        // Where refinement cannot be what is missing, precision is.
        let in_doubt = |analysis: &Self, side| {
            let value = analysis.solution(side).value();
            !analysis.is_apart(task)
                || (!hasty && threshold.is_some_and(|threshold| threshold.overlaps(value)))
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

    /// Does what is left to do for a game that will not be refined.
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
        if knowledge.suffices() || self.quality() == Quality::Final || self.tolerance == UTMOST.tolerance {
            return Ok(());
        }
        self.solve_again(task, UTMOST, knowledge)
    }

    pub(super) fn use_rationals(&mut self, task: Task, side: Direction, knowledge: &mut Knowledge) {
        let index = self.index(side);
        // Bounds in floats gain nothing from a fraction that no float comes near.
        let wants_floats = !task.query.exact && task.query.threshold.is_none();
        let value = self.solutions[index].value();
        let out_of_range = value.hi < 1e-315 || value.lo == f64::MAX;
        if knowledge.suffices() || self.tried_exactly[index] || (wants_floats && out_of_range) {
            return;
        }
        self.tried_exactly[index] = true;
        let (solution, deadline) = (&mut self.solutions[index], task.grace.for_numerics());
        let mut workings = self_check::is_enabled().then(Workings::new);
        let values = solve_exactly(task.problem(side), solution, &[Game::START], workings.as_mut(), deadline);
        let Some([value]) = values.as_deref() else { return };
        for served in [Minimise, Maximise].into_iter().filter(|&served| self.index(served) == index) {
            let confirm = |workings| {
                self_check::confirm_exactly(
                    self.claims(task, served),
                    (&[(Game::START, value.clone())], workings),
                    deadline,
                )
            };
            if workings.as_ref().is_none_or(|workings| confirm(workings).is_ok()) {
                knowledge.learn(served, Limit::at(value.clone()));
            }
        }
    }
}
