//! How and where runs fail to end. Only what is proved to have a positive probability is reported.

use frontend::Place;
use frontend::cfg::{Position, StopReason};
use games::{Abstraction, Bounds, Direction, Game, Interrupt, Kind, NodeId, Objective, Query, Refinement};

use super::probability;
use crate::engine::Engine;
use crate::game::{Ending, GoalSet};
use crate::tuning::{MOST_ENDINGS, UNFINISHED_EFFORT};

/// The relative error of the probabilities, which are shown with three digits.
const ERROR: f64 = 1e-4;
/// Runs that are less likely than this are not searched for, though they are told if they are met.
const NEGLIGIBLE: f64 = 1e-6;

/// Runs that stop in one way at one place, or that never stop.
#[derive(Clone, Debug, PartialEq)]
pub struct Unfinished {
    /// What becomes of them.
    pub kind: UnfinishedKind,
    /// Where they stop, or a line of a loop that some never leave.
    pub place: Option<Place>,
    /// The greatest probability of such runs. For a false assumption that no adversary can avoid, the least.
    pub probability: Bounds,
    /// Whether every run is stopped by an assumption, or by a function with no body.
    pub stops_all: bool,
}

/// What becomes of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnfinishedKind {
    /// It stops.
    Stops(StopReason),
    /// It goes on for ever.
    Hangs,
}

/// The runs that hang or stop outside the `expected` endings, and those that chance leads into a false assumption. A
/// probability in the engine's games may be off by `slack`.
pub(super) fn find(
    engine: &mut Engine,
    expected: GoalSet,
    slack: f64,
    interrupt: &Interrupt,
) -> Vec<Unfinished> {
    let mut search = Search { engine, slack, interrupt, found: vec![] };
    let (greatest, least) = (Direction::Maximise, Direction::Minimise);
    if search.refine(expected, &probability(Objective::Avoid, greatest, ERROR)) {
        search.note_stops(|ending| !expected.includes(ending), greatest);
        search.note_hang();
    }
    let may_block = search.endings(|ending| GoalSet::Blocked.includes(ending)).next().is_some();
    if expected == GoalSet::TargetEndOrBlocked
        && may_block
        && search.refine(GoalSet::Blocked, &probability(Objective::Reach, least, ERROR))
    {
        // An adversary may have the choice of which assumption is false.
        _ = search.note_stops(|ending| GoalSet::Blocked.includes(ending), least)
            || search.note_stops(|ending| GoalSet::Blocked.includes(ending), greatest);
    }
    if !search.found.is_empty() {
        let stops_all = search
            .engine
            .bounds(GoalSet::BlockedOrNoReturn, &probability(Objective::Reach, least, ERROR), interrupt)
            .lower
            == 1.0;
        search.found.iter_mut().for_each(|runs| runs.stops_all = stops_all);
    }
    search.engine.set_goal_set(GoalSet::TARGET);
    search.found
}

struct Search<'s, 'a> {
    engine: &'s mut Engine<'a>,
    slack: f64,
    interrupt: &'s Interrupt,
    found: Vec<Unfinished>,
}

impl Search<'_, '_> {
    /// Refines for as long as that is cheap, and returns whether the value is proved to be positive.
    fn refine(&mut self, goal_set: GoalSet, query: &Query) -> bool {
        let most_effort =
            (3 * self.engine.effort()).clamp(*UNFINISHED_EFFORT.start(), *UNFINISHED_EFFORT.end());
        let mut refinement = Refinement::new(query);
        self.engine.set_goal_set(goal_set);
        while !self.interrupt.is_raised() {
            refinement.step(self.engine, self.interrupt, &mut |_, _| {});
            let Bounds { lower, upper } = refinement.knowledge().bounds();
            let is_settled = refinement.knowledge().suffices() || upper <= NEGLIGIBLE;
            if is_settled || refinement.stopped().is_some() || self.engine.effort() > most_effort {
                return lower > self.slack && !self.interrupt.is_raised();
            }
        }
        false
    }

    fn endings(&self, wanted: impl Fn(Ending) -> bool) -> impl Iterator<Item = (StopReason, Position)> {
        self.engine.builder().built.endings.keys().filter_map(move |&ending| match ending {
            Ending::Stopped(reason, position) if wanted(ending) => Some((reason, position)),
            _ => None,
        })
    }

    /// Returns whether it has found any.
    fn note_stops(&mut self, wanted: impl Fn(Ending) -> bool, direction: Direction) -> bool {
        let (before, query) = (self.found.len(), probability(Objective::Reach, direction, ERROR));
        for (reason, position) in self.endings(wanted).take(MOST_ENDINGS).collect::<Vec<_>>() {
            let bounds =
                self.engine.bounds(GoalSet::Only(Ending::Stopped(reason, position)), &query, self.interrupt);
            self.note(UnfinishedKind::Stops(reason), Some(position), bounds);
        }
        self.found.len() > before
    }

    fn note_hang(&mut self) {
        let query = probability(Objective::Avoid, Direction::Maximise, ERROR);
        self.engine.set_goal_set(GoalSet::AnyStop);
        let bounds = games::bounds(self.engine.game(), &query, self.interrupt).bounds();
        if bounds.lower > self.slack {
            let builder = self.engine.builder();
            let strategy = games::strategy(&builder.built.game, &query, self.interrupt);
            let cycle = strategy
                .map(|strategy| endless_cycle(&builder.built.game, &strategy.moves))
                .unwrap_or_default();
            let states = cycle.into_iter().filter_map(|node| builder.built.state(node));
            // The outermost call that a run never leaves has the loop, and its head comes first.
            let head = states
                .map(|it| (builder.machine().depth(it.symbolic), builder.machine().position(it.symbolic)));
            self.note(UnfinishedKind::Hangs, head.min().map(|(_, position)| position), bounds);
        }
    }

    fn note(&mut self, kind: UnfinishedKind, position: Option<Position>, Bounds { lower, upper }: Bounds) {
        if lower > self.slack {
            let is_exact = self.slack == 0.0;
            let widened = Bounds {
                lower: (lower - self.slack).next_down().max(0.0),
                upper: (upper + self.slack).next_up().min(1.0),
            };
            let place = position.map(|position| self.engine.program().place(position));
            self.found.push(Unfinished {
                kind,
                place,
                stops_all: false,
                probability: if is_exact { Bounds { lower, upper } } else { widened },
            });
        }
    }
}

/// A cycle that a play of `strategy` can reach, and from which it reaches no end. It is empty if there is none.
fn endless_cycle(game: &Game, strategy: &[NodeId]) -> Vec<NodeId> {
    let moves = |node: NodeId| match game.kind(node) {
        Kind::Choice(_) if game.successors(node).len() > 1 => std::slice::from_ref(&strategy[node.index()]),
        _ => game.successors(node),
    };
    let (mut reached, mut sources) = (vec![Game::START], vec![vec![]; game.nodes().len()]);
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        next += 1;
        for &target in moves(node) {
            reached.extend(sources[target.index()].is_empty().then_some(target));
            sources[target.index()].push(node);
        }
    }
    let mut can_end = vec![false; game.nodes().len()];
    let mut open: Vec<NodeId> = reached.iter().copied().filter(|&node| moves(node).is_empty()).collect();
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut can_end[node.index()], true) {
            open.extend(&sources[node.index()]);
        }
    }
    let mut walk = indexmap::IndexSet::new();
    let mut node = reached.into_iter().find(|node| !can_end[node.index()]);
    while let Some(current) = node.filter(|&current| walk.insert(current)) {
        node = moves(current).first().copied();
    }
    walk.into_iter().skip_while(|&walked| Some(walked) != node).collect()
}
