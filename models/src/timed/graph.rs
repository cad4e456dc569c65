//! The forwards reachability graph: each node is a location with a zone of the clock values on entering it.
//!
//! The graph is built without the deadline, so that a time-lock is found however late it is. The deadline is imposed
//! afterwards, and a zone then bounds the elapsed time only by the deadline. Tracking that time from the start would
//! give many overlapping zones, and refinement would have to split each of them at the same times.
//!
//! Some models need an *entry clock*, which every move resets. With it, a guard can depend on the clock values with which
//! its node was entered: on whether those broke the invariant, or the property was decided while time passed.

use games::{Game, Interrupt, NodeId, NumberId, Numbers};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::automaton::Automaton;
use super::locations::{Locations, Move, Outcome};
use super::traps::Traps;
use super::zone::{Zone, bound, negation};
use super::{avoided_zeno_lock, broken_invariant, time_lock, zeno_lock};
use crate::explicit::{initial_values, scaling_assumptions};
use crate::query::Until;
use crate::{Diagnostic, Stop};

/// A new zone is compared with so many of the latest of its location.
const MOST_COMPARED: usize = 256;

pub(super) struct Graph {
    pub(super) start: Target,
    pub(super) nodes: Vec<Node>,
    pub(super) numbers: Numbers,
    /// The last is a *stopwatch*, which no command reads or resets. It has any value until a deadline is imposed.
    pub(super) clocks: usize,
    /// Whether the goal holds in some location that is entered.
    pub(super) has_goal: bool,
    pub(super) assumptions: Vec<Diagnostic>,
}

pub(super) struct Node {
    pub(super) zone: Zone,
    pub(super) transitions: Vec<Transition>,
}

/// Time passes until the guard holds, and then a branch is drawn. Waiting past the deadline, or for ever, is a
/// transition too.
#[derive(Clone)]
pub(super) struct Transition {
    pub(super) guard: Zone,
    /// Whether it stands for waiting past the deadline, or for ever.
    pub(super) is_waiting: bool,
    /// Whether it stands for waiting until the clocks decide the property.
    pub(super) is_decision: bool,
    pub(super) branches: Vec<Branch>,
}

#[derive(Clone)]
pub(super) struct Branch {
    pub(super) probability: NumberId,
    pub(super) resets: Vec<(usize, i32)>,
    pub(super) target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Node(usize),
    /// [`Game::GOAL`] or [`Game::MISS`].
    End(NodeId),
}

struct Search<'a> {
    locations: Locations<'a>,
    until: &'a Until,
    entry_clock: Option<usize>,
    stopwatch: usize,
    ceilings: Vec<i32>,
    /// The location and the zone of each node.
    found: IndexSet<(usize, Zone), FxBuildHasher>,
    by_location: FxHashMap<usize, Vec<usize>>,
    numbers: Numbers,
    has_goal: bool,
}

impl Graph {
    /// Runs end where `until` is decided.
    pub(super) fn new(
        automaton: &Automaton,
        until: &Until,
        interrupt: &Interrupt,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Self, Stop> {
        let has_entry_clock = automaton.ends.is_some() || automaton.system.may_break_invariant;
        let entry_clock = has_entry_clock.then_some(automaton.ceilings.len());
        let ceilings: Vec<_> =
            automaton.ceilings.iter().copied().chain(entry_clock.map(|_| 0)).chain([0]).collect();
        let (clocks, system) = (ceilings.len() - 1, automaton.system);
        let (locations, (found, by_location, numbers)) =
            (Locations::new(automaton, clocks), Default::default());
        let mut search = Search {
            locations,
            until,
            entry_clock,
            stopwatch: clocks,
            ceilings,
            found,
            by_location,
            numbers,
            has_goal: false,
        };
        let start = search.enter(initial_values(system, interrupt)?, Zone::origin(clocks))?;
        let mut nodes = Vec::new();
        while let Some((location, zone)) = search.found.get_index(nodes.len()).cloned() {
            if interrupt.is_raised() {
                return Err(Stop::Interrupted);
            } else if nodes.len() % 4096 == 4095 {
                progress(nodes.len());
            }
            nodes.push(search.expand(location, &zone)?);
        }
        let assumptions = scaling_assumptions(system, search.locations.scaled.iter().copied());
        let mut graph =
            Self { start, nodes, numbers: search.numbers, clocks, has_goal: search.has_goal, assumptions };
        let in_state = |fault, (node, zone): (usize, Zone)| {
            search.locations.in_state(fault, search.found[node].0, &zone)
        };
        if graph.always_diverges() {
            return Ok(graph);
        }
        match graph.avoid_traps(interrupt)? {
            Traps::None => {}
            Traps::Avoided(trap) => graph.assumptions.push(in_state(avoided_zeno_lock(system), trap)),
            Traps::Unavoidable(trap) => return Err(in_state(zeno_lock(system), trap).into()),
        }
        Ok(graph)
    }

    /// Makes a miss of each transition that is taken after the `time`, or at it if that `is_strict`.
    pub(super) fn impose_deadline(&mut self, (time, is_strict): (i32, bool)) {
        let (clock, bound) = (self.clocks, bound(time, is_strict));
        let in_time = |zone: &Zone| zone.clone().constrained(clock, 0, bound);
        for Node { zone, transitions } in &mut self.nodes {
            *zone = in_time(zone).expect("the start is before the deadline");
            // A late guard is dropped if every clock valuation that can wait for it can also wait for another.
            let mut late: Vec<Zone> = Vec::new();
            let guards =
                transitions.iter().filter_map(|it| it.guard.clone().constrained(0, clock, negation(bound)));
            let decisions =
                transitions.iter().filter(|it| it.is_decision).filter_map(|it| in_time(&it.guard));
            for guard in before(guards.collect(), &decisions.collect::<Vec<_>>()) {
                let covers = |a: &Zone, b: &Zone| a.clone().past().includes(b);
                if !late.iter().any(|known| covers(known, &guard)) {
                    late.retain(|known| !covers(&guard, known));
                    late.push(guard);
                }
            }
            let moves = std::mem::take(transitions).into_iter().filter(|it| !it.is_waiting);
            transitions.extend(moves.filter_map(|it| Some(Transition { guard: in_time(&it.guard)?, ..it })));
            transitions.extend(late.into_iter().map(Transition::waiting));
        }
    }
}

impl Node {
    /// The clock values that cannot wait for any transition.
    pub(super) fn stuck(&self) -> Vec<Zone> {
        let leaving = self.transitions.iter().map(|transition| transition.guard.clone().past());
        leaving.fold(vec![self.zone.clone()], |zones, leaving| Zone::all_without(zones, &leaving))
    }
}

impl Transition {
    fn waiting(guard: Zone) -> Self {
        Self { is_waiting: true, is_decision: false, ..Self::decision(guard, Game::MISS) }
    }

    fn decision(guard: Zone, end: NodeId) -> Self {
        let branch = Branch { probability: NumberId::ONE, resets: Vec::new(), target: Target::End(end) };
        Self { guard, is_waiting: false, is_decision: true, branches: vec![branch] }
    }
}

/// The parts of some `zones` that time gets to before it has got to one of the `others`.
fn before(zones: Vec<Zone>, others: &[Zone]) -> Vec<Zone> {
    others.iter().fold(zones, |zones, other| Zone::all_without(zones, &other.clone().future()))
}

impl Search<'_> {
    fn enter(&mut self, values: Vec<i32>, zone: Zone) -> Result<Target, Diagnostic> {
        let location = self.locations.number(values);
        let own =
            self.locations.get(location).map_err(|fault| self.locations.in_state(fault, location, &zone))?;
        let (automaton, outside) = (self.locations.automaton, own.outside(&zone));
        if let Some(outside) = outside.first().filter(|_| !automaton.system.may_break_invariant) {
            return Err(self.locations.in_state(broken_invariant(automaton.system), location, outside));
        }
        let end =
            self.end(location, &zone).map_err(|fault| self.locations.in_state(fault, location, &zone))?;
        self.has_goal |= end == Some(Game::GOAL);
        if let Some(end) = end {
            return Ok(Target::End(end));
        }
        let wider = zone.clone().extrapolated(&self.ceilings);
        let wider = automaton
            .diagonals
            .iter()
            .fold(wider, |it, (&pair, &size)| it.keeping_difference(&zone, pair, size));
        let wider = wider.freed(self.stopwatch);
        let inside =
            own.invariant.as_ref().filter(|_| outside.is_empty()).and_then(|it| wider.intersection(it));
        Ok(Target::Node(self.node(location, inside.unwrap_or(wider))))
    }

    /// How runs end on entering a location, if they do so with all clock values of `zone`.
    fn end(&self, location: usize, zone: &Zone) -> Result<Option<NodeId>, Diagnostic> {
        let values = self.locations.values(location);
        let [is_reached, is_missed] = match &self.locations.automaton.ends {
            Some([reached, missed]) => {
                [reached, missed].map(|it| Ok(it.zones(values, zone.clone())?.contains(zone)))
            }
            None => [(&self.until.goal, true), (&self.until.stay, false)]
                .map(|(formula, truth)| Ok::<_, Diagnostic>(formula.evaluate(values)?.is_true() == truth)),
        };
        Ok(if is_reached? { Some(Game::GOAL) } else { is_missed?.then_some(Game::MISS) })
    }

    /// A node whose zone includes `zone`, which is added if there is none. A larger zone will do, since refinement
    /// splits it where that matters.
    fn node(&mut self, location: usize, zone: Zone) -> usize {
        let (known, state) = (self.by_location.entry(location).or_default(), (location, zone));
        let wider = known
            .iter()
            .rev()
            .take(MOST_COMPARED)
            .copied()
            .find(|&node| self.found[node].1.includes(&state.1));
        wider.unwrap_or_else(|| {
            let (node, is_new) = self.found.insert_full(state);
            known.extend(is_new.then_some(node));
            node
        })
    }

    fn expand(&mut self, location: usize, zone: &Zone) -> Result<Node, Diagnostic> {
        let (automaton, own, future) =
            (self.locations.automaton, self.locations.get(location)?, zone.clone().future());
        let (inside, outside) =
            (own.invariant.as_ref().and_then(|it| future.intersection(it)), own.outside(zone));
        if inside.as_ref().is_some_and(|it| {
            outside.iter().any(|outside| outside.intersection(&it.clone().past()).is_some())
        }) {
            let fault = Diagnostic::new(
                "a condition for time to pass may bound a clock only from above",
                automaton.system.invariant.place,
            );
            return Err(self.locations.in_state(fault, location, zone));
        }
        // Where the goal is reached, and where it is missed, among the clock values that the node can have.
        let mut ends = [Vec::new(), Vec::new()];
        for (zones, condition) in ends.iter_mut().zip(automaton.ends.iter().flatten()) {
            for part in inside.iter().chain(&outside) {
                let found = condition.zones(self.locations.values(location), part.clone());
                zones.extend(found.map_err(|it| self.locations.in_state(it, location, part))?);
            }
        }
        let [reached, missed] = [0, 1].map(|it| before(ends[it].clone(), &ends[1 - it]));
        self.has_goal |= !reached.is_empty();
        let mut transitions: Vec<_> =
            reached.into_iter().map(|it| Transition::decision(it, Game::GOAL)).collect();
        transitions.extend(missed.into_iter().map(|it| Transition::decision(it, Game::MISS)));
        let ends = ends.concat();

        let urgent = outside.iter().flat_map(|part| own.urgent_moves.iter().map(move |it| (part, it)));
        for (part, candidate) in own.moves.iter().map(|it| (&future, it)).chain(urgent) {
            for guard in before(part.intersection(&candidate.guard).into_iter().collect(), &ends) {
                transitions.push(self.transition(location, candidate, guard)?);
            }
        }
        let waiting = before(inside.into_iter().collect(), &ends);
        transitions.extend(waiting.into_iter().filter(Zone::is_unbounded).map(Transition::waiting));

        let node = Node { zone: zone.clone(), transitions };
        match node.stuck().first() {
            Some(zone) => {
                Err(self.locations.in_state(time_lock(self.locations.automaton.system), location, zone))
            }
            None => Ok(node),
        }
    }

    fn transition(&mut self, location: usize, own: &Move, guard: Zone) -> Result<Transition, Diagnostic> {
        let outcomes = self
            .locations
            .outcomes(location, own)
            .map_err(|it| self.locations.in_state(it, location, &guard))?;
        let branch = |Outcome { probability, mut resets, values }| {
            resets.extend(self.entry_clock.map(|clock| (clock, 0)));
            let target = self.enter(values, guard.clone().after(&resets))?;
            Ok(Branch { probability: self.numbers.intern(&probability), resets, target })
        };
        let branches = outcomes.into_iter().map(branch).collect::<Result<_, Diagnostic>>()?;
        Ok(Transition { guard, is_waiting: false, is_decision: false, branches })
    }
}
