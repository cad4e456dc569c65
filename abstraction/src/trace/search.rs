//! Finds the likeliest runs of the adversary's strategy.
//!
//! The search walks the game with a value for each symbol, so player 1 has no say: the values decide its
//! choices. Where an edge chooses wide values, SAT finds some that lead to the strategy's next state. The walk
//! is A*, and its estimate is the likeliest path on in the game alone. The `k` likeliest paths pass only
//! the `k` likeliest visits of each state with its values, so no more are expanded, and a loop that these values
//! never leave is given up.
//!
//! A run that never ends is found as a *lasso*: a path to a node from which no end can be reached, and on from there
//! until a state comes back with the same values. In a game with marks, it is a path to a node where the adversary's
//! tour starts, and along that until such a loop has marks that are accepted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use games::{Game, Interrupt, Kind, NodeId, NumberId, Player, Strategy, Tour};
use rustc_hash::{FxHashMap, FxHashSet};

use super::replay::{Lasso, Script};
use crate::boolean_program::Predicates;
use crate::execute::{Branching, Chooser, Halt};
use crate::game::AbstractGame;
use crate::solver::{Constraint, Solver};
use crate::state::{Edge, Target};
use crate::state::{State, StateSpace};
use crate::term::{Substitution, TermId, Terms};

const SAT_BUDGET: u64 = 1 << 20;
/// Costs are whole multiples of this, so that equally likely paths tie, and the deepest goes on.
const COST_UNIT: f64 = 1e-9;

/// The most edges of a lasso after its likeliest path.
const LONGEST_LASSO: usize = 1 << 12;

/// Minus the logarithm of a probability.
type Cost = u64;

/// A node of the game with values for its symbols, and the edge that led to it.
struct Visit {
    parent: usize,
    answer: Option<u64>,
    fresh: Vec<Constraint>,
    /// The successor of the parent's node by which it is reached. That has the marks of the edge.
    via: NodeId,
    node: NodeId,
    values: Vec<u128>,
    cost: Cost,
}

impl Visit {
    fn at(node: NodeId) -> Self {
        Self { parent: 0, answer: None, fresh: vec![], via: node, node, values: vec![], cost: 0 }
    }
}

/// A path through the game from the start to an end, or a lasso, which counts as a miss unless its marks are accepted.
pub(crate) struct Path {
    pub(crate) log_probability: f64,
    pub(crate) end: NodeId,
    /// That of a lasso goes round its loop twice.
    pub(crate) script: Script,
    pub(crate) lasso: Option<Lasso>,
}

/// How far a search goes.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// The most paths that will be taken from it.
    pub(crate) paths: usize,
    pub(crate) visits: usize,
}

pub(crate) struct Search<'s, 'a> {
    space: &'s mut StateSpace<'a>,
    built: &'s AbstractGame,
    observed: &'s Predicates,
    strategy: &'s [NodeId],
    tour: Option<&'s Tour>,
    interrupt: &'s Interrupt,
    extent: Extent,
    /// How often each node has come up with these values.
    turns: FxHashMap<(NodeId, Vec<u128>), usize>,
    estimates: Vec<Cost>,
    /// By node: whether a lasso starts there. It is empty unless lassos are wanted.
    is_endless: Vec<bool>,
    visits: Vec<Visit>,
    open: BinaryHeap<(Reverse<Cost>, usize)>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(crate) fn new(
        (space, built, observed): (&'s mut StateSpace<'a>, &'s AbstractGame, &'s Predicates),
        Strategy { moves: strategy, tour }: &'s Strategy,
        (ends, wants_lassos): (&[NodeId], bool),
        extent: Extent,
        interrupt: &'s Interrupt,
    ) -> Self {
        let (start, game, tour) = (Visit::at(Game::START), &built.game, tour.as_ref());
        let is_endless = match tour {
            _ if !wants_lassos => Vec::new(),
            Some(tour) => tour.is_won.clone(),
            None => endless(game, strategy),
        };
        let endless = game.nodes().zip(&is_endless).filter(|it| *it.1).map(|it| it.0);
        let ends: Vec<_> = ends.iter().copied().chain(endless).collect();
        let (estimates, open) = (estimates(game, strategy, &ends), [(Reverse(0), 0)].into());
        let (turns, visits) = (FxHashMap::default(), vec![start]);
        Self {
            space,
            built,
            observed,
            strategy,
            tour,
            interrupt,
            extent,
            turns,
            estimates,
            is_endless,
            visits,
            open,
        }
    }

    fn expand(&mut self, index: usize) {
        let Visit { node, ref values, .. } = self.visits[index];
        let turns = self.turns.entry((node, values.clone())).or_default();
        *turns += 1;
        if *turns > self.extent.paths {
            return;
        }
        for visit in self.successors(index) {
            if let Some(total) =
                visit.cost.checked_add(self.estimates[visit.node.index()]).filter(|&it| it < Cost::MAX)
            {
                self.open.push((Reverse(total), self.visits.len()));
                self.visits.push(visit);
            }
        }
    }

    fn successors(&mut self, index: usize) -> Vec<Visit> {
        let Visit { node, ref values, cost, .. } = self.visits[index];
        let (values, mut found) = (values.clone(), Vec::new());
        for (answer, edge, chance) in self.edges(node, &values) {
            // A coin's sides are among the successors, but may have been merged.
            let successors = match self.built.game.kind(node) {
                Kind::Chance => self.built.game.successors(node).to_vec(),
                _ => moves(&self.built.game, self.strategy, node),
            };
            let step = Step { edge, values: &values };
            let game = &self.built.game;
            let fitting = successors.into_iter().filter(|&via| game.marks(via) == edge.marks);
            let reached = fitting.map(|via| (via, self.arrive(via, step, false))).find(|it| !it.1.is_empty());
            let Some((via, visits)) = reached else { continue };
            let follow = |visit: Visit| Visit {
                parent: index,
                answer,
                via,
                cost: cost + chance + visit.cost,
                ..visit
            };
            found.extend(visits.into_iter().map(follow));
            if game.kind(node) != Kind::Chance {
                break;
            }
        }
        found
    }

    /// The lasso from an endless visit. Almost all runs from there are as good, so it has the probability of that visit,
    /// and stands for them all.
    fn lasso_from(&mut self, entry: usize) -> Option<Path> {
        let strategy = self.strategy;
        let found = self.find_loop(entry);
        self.strategy = strategy;
        let ((first, last), mut script) = (found?, Script::default());
        let stem = self.record(0, first, &mut script);
        let [cycle, _] = [(); 2].map(|()| self.record(first, last, &mut script));
        let log_probability = -(self.visits[entry].cost as f64) * COST_UNIT;
        let end = if self.tour.is_some() { Game::GOAL } else { Game::MISS };
        Some(Path { log_probability, end, script, lasso: Some(Lasso { stem, cycle }) })
    }

    /// Takes the likeliest edge again and again, or the likeliest of the shortest ways along each leg of the tour in turn.
    /// Returns the visits at which a loop starts and ends.
    fn find_loop(&mut self, entry: usize) -> Option<(usize, usize)> {
        let (mut seen, mut last, mut turn) = (FxHashSet::default(), entry, 0);
        let legs = self.tour.map_or(&[][..], |tour| &tour.legs);
        for _ in (0..LONGEST_LASSO).take_while(|_| !self.interrupt.is_raised()) {
            let Visit { node, ref values, .. } = self.visits[last];
            if !seen.insert((node, values.clone()))
                && let Some(first) = self.loop_start(entry, last)
            {
                return Some((first, last));
            }
            let mut ahead = (turn..turn + legs.len()).map(|turn| (turn, &legs[turn % legs.len()]));
            let leg = ahead.find(|(_, leg)| leg.distances[node.index()].is_some());
            if let Some((own, leg)) = leg {
                (turn, self.strategy) = (own, &leg.moves);
            }
            let distance = |node: NodeId| leg.and_then(|it| it.1.distances[node.index()]).unwrap_or(u32::MAX);
            let successors = self.successors(last).into_iter();
            let next = successors.min_by_key(|it| (distance(it.via), distance(it.node), it.cost))?;
            turn += usize::from(distance(next.via) == 0);
            last = self.visits.len();
            self.visits.push(next);
        }
        None
    }

    /// The latest visit since the `entry` that is like the `last`, with marks between them that are accepted.
    fn loop_start(&self, entry: usize, last: usize) -> Option<usize> {
        let (Visit { node, values, .. }, mut first, mut marks) = (&self.visits[last], last, 0);
        while first != entry {
            marks |= self.built.game.marks(self.visits[first].via);
            first = self.visits[first].parent;
            let earlier = &self.visits[first];
            if (&earlier.node, &earlier.values) == (node, values)
                && self.tour.is_none_or(|it| it.accepts(marks))
            {
                return Some(first);
            }
        }
        None
    }

    /// The edges that a state with these values can take, each with its answer and its cost.
    fn edges(&mut self, node: NodeId, values: &[u128]) -> Vec<(Option<u64>, Edge, Cost)> {
        let graph = &mut self.space.graph;
        let Some(State { symbolic, valuation: known }) = self.built.state(node) else {
            return vec![(None, graph.start(), 0)];
        };
        let costs = match graph.branching(symbolic) {
            Branching::Coin(sides) => sides.map(|side| cost_of(&self.built.game, side)).to_vec(),
            Branching::Uniform(count) => vec![(f64::from(count).ln() / COST_UNIT) as Cost; count as usize],
            Branching::Ndet(count) => vec![0; count as usize],
            Branching::None => return vec![(None, graph.edge(symbolic, None), 0)],
            Branching::On(term) => {
                let terms = &mut graph.machine.interpreter.terms;
                let mut valuation = valuation(terms, &[term], values, &[]);
                // A term with too many values has one edge for them all, as where a draw becomes a `double`.
                let is_listed =
                    terms.width(term) == 1 || matches!(self.space.valuations.get(known), [Some(_), ..]);
                let answer = is_listed.then(|| evaluate(terms, term, &mut valuation) as u64);
                return vec![(answer, graph.edge(symbolic, answer), 0)];
            }
        };
        let count = costs.len() as u32;
        (0..)
            .zip(costs)
            .map(|(answer, cost)| (Some(answer.into()), graph.listed_edge(symbolic, answer, count), cost))
            .collect()
    }

    /// The states and ends at or below `node` that the step can really lead to. `guessed` says that player 1
    /// has picked on the path, which for a draw means that its probability is not known.
    fn arrive(&mut self, node: NodeId, step: Step, guessed: bool) -> Vec<Visit> {
        let game = &self.built.game;
        let plain = Visit::at(node);
        match (self.built.state(node), game.kind(node), step.edge.target) {
            (Some(state), _, target) if target == Target::State(state.symbolic) => {
                let found = self.enter(state, step, guessed);
                found.map(|(fresh, values)| Visit { fresh, values, ..plain }).into_iter().collect()
            }
            (None, Kind::Goal, Target::Halt(Halt::Goal))
            | (None, Kind::Miss, Target::Halt(Halt::Miss | Halt::Stopped(_))) => vec![plain],
            (None, Kind::Choice(player), _) => {
                let guessed = guessed || player == Player::Abstraction;
                let mut arrivals =
                    moves(game, self.strategy, node).into_iter().map(|next| self.arrive(next, step, guessed));
                arrivals.find(|visits| !visits.is_empty()).unwrap_or_default()
            }
            (None, Kind::Chance, _) => {
                let mut visits = vec![];
                for (&next, &chance) in game.successors(node).iter().zip(game.probabilities(node)) {
                    let cost = cost_of(game, chance);
                    visits.extend(
                        self.arrive(next, step, false).into_iter().map(|visit| Visit { cost, ..visit }),
                    );
                }
                visits
            }
            _ => vec![],
        }
    }

    /// Values for the step's fresh symbols with which it enters `state`, and the values of the symbols there.
    fn enter(&mut self, state: State, step: Step, guessed: bool) -> Option<(Vec<Constraint>, Vec<u128>)> {
        let machine = &mut self.space.graph.machine;
        let update = machine.update(step.edge.update).clone();
        let terms = &mut machine.interpreter.terms;
        let mut old = valuation(terms, &update.definitions, step.values, &[]);
        old.retain(|&symbol, _| terms.facts(symbol).has_old);
        let definitions: Vec<TermId> =
            update.definitions.iter().map(|&term| terms.substitute(term, &mut old)).collect();
        let mut precondition = terms.defining(&definitions);
        let mut goal = vec![];
        for (&term, &value) in
            self.observed.of_built(state.symbolic).iter().zip(self.space.valuations.get(state.valuation))
        {
            let (term, Some(value)) = (terms.substitute(term, &mut precondition), value) else { continue };
            match terms.as_constant(term) {
                Some(bits) if bits != value.into() => return None,
                Some(_) => {}
                None => goal.push((term, value.into())),
            }
        }
        let mut fresh = vec![];
        if !goal.is_empty() {
            if update.chooser == Some(Chooser::Abstraction)
                || guessed && update.chooser == Some(Chooser::Chance)
            {
                return None;
            }
            let symbols = terms.symbols(&goal.iter().map(|&(term, _)| term).collect::<Vec<_>>());
            let model = Solver::new(SAT_BUDGET).model(terms, &goal, &symbols).ok()??;
            fresh = symbols.into_iter().zip(model).collect();
        }
        let mut valuation = valuation(terms, &definitions, &[], &fresh);
        Some((fresh, definitions.iter().map(|&term| evaluate(terms, term, &mut valuation)).collect()))
    }

    fn path_to(&mut self, end: usize) -> Path {
        let (Visit { node, cost, .. }, mut script) = (&self.visits[end], Script::default());
        let (node, log_probability) = (*node, -(*cost as f64) * COST_UNIT);
        self.record(0, end, &mut script);
        Path { log_probability, end: node, script, lasso: None }
    }

    /// Adds the choices between the visits `first` and `last` to the `script`, and returns how many bytes they are.
    fn record(&mut self, first: usize, last: usize, script: &mut Script) -> usize {
        let indices = std::iter::successors(Some(last), |&index| Some(self.visits[index].parent));
        let (indices, mut count) = (indices.take_while(|&index| index != first), 0);
        for index in indices.collect::<Vec<_>>().into_iter().rev() {
            let (visit, machine) = (&self.visits[index], &mut self.space.graph.machine);
            let source = &self.visits[visit.parent];
            let bytes =
                machine.record(self.built.state(source.node).map(|state| state.symbolic), visit.answer);
            let roots: Vec<TermId> = bytes.iter().filter_map(|&(_, byte)| byte).collect();
            let mut valuation =
                valuation(&mut machine.interpreter.terms, &roots, &source.values, &visit.fresh);
            count += roots.len();
            for (key, byte) in bytes {
                let byte = byte.map(|it| evaluate(&mut machine.interpreter.terms, it, &mut valuation) as u8);
                script.entry(key).or_default().push_back(byte);
            }
        }
        count
    }
}

impl Iterator for Search<'_, '_> {
    type Item = Path;

    fn next(&mut self) -> Option<Path> {
        while self.visits.len() < self.extent.visits && !self.interrupt.is_raised() {
            let (_, index) = self.open.pop()?;
            let node = self.visits[index].node;
            match self.built.game.kind(node) {
                Kind::Goal | Kind::Miss => return Some(self.path_to(index)),
                Kind::Frontier => {}
                _ if self.is_endless.get(node.index()) == Some(&true) => {
                    if let lasso @ Some(_) = self.lasso_from(index) {
                        return lasso;
                    }
                }
                Kind::Chance | Kind::Choice(_) => self.expand(index),
            }
        }
        None
    }
}

/// An edge, taken with these values for the symbols of its source.
#[derive(Clone, Copy)]
struct Step<'v> {
    edge: Edge,
    values: &'v [u128],
}

fn cost_of(game: &Game, probability: NumberId) -> Cost {
    (-game.numbers.up(probability).ln() / COST_UNIT) as Cost
}

/// The strategy's move at a choice node, and after it any other of player 1.
fn moves(game: &Game, strategy: &[NodeId], node: NodeId) -> Vec<NodeId> {
    match (game.kind(node), game.successors(node)) {
        (_, &[single]) => vec![single],
        (Kind::Choice(Player::Abstraction), all) => [&[strategy[node.index()]], all].concat(),
        _ => vec![strategy[node.index()]],
    }
}

/// For each node, whether every play from it goes on for ever.
fn endless(game: &Game, strategy: &[NodeId]) -> Vec<bool> {
    let ends: Vec<_> = game.nodes().filter(|&node| game.successors(node).is_empty()).collect();
    estimates(game, strategy, &ends).into_iter().map(|cost| cost == Cost::MAX).collect()
}

/// For each node, the least cost of a path to one of `ends`, by Dijkstra's algorithm from those.
fn estimates(game: &Game, strategy: &[NodeId], ends: &[NodeId]) -> Vec<Cost> {
    let mut arrivals: Vec<(NodeId, NodeId, Cost)> = vec![];
    for node in game.breadth_first(|_, _| {}) {
        match game.kind(node) {
            Kind::Chance => {
                let edges = game.successors(node).iter().zip(game.probabilities(node));
                arrivals.extend(edges.map(|(&next, &chance)| (next, node, cost_of(game, chance))));
            }
            Kind::Choice(_) => {
                arrivals.extend(moves(game, strategy, node).into_iter().map(|next| (next, node, 0)))
            }
            Kind::Goal | Kind::Miss | Kind::Frontier => {}
        }
    }
    arrivals.sort_unstable();
    let mut costs = vec![Cost::MAX; game.nodes().len()];
    let mut open: BinaryHeap<_> = ends.iter().map(|&end| Reverse((0, end))).collect();
    while let Some(Reverse((cost, node))) = open.pop() {
        if cost < costs[node.index()] {
            costs[node.index()] = cost;
            let first = arrivals.partition_point(|&(next, ..)| next < node);
            let own = arrivals[first..].iter().take_while(|&&(next, ..)| next == node);
            open.extend(own.map(|&(_, source, step)| Reverse((cost.saturating_add(step), source))));
        }
    }
    costs
}

/// A constant for each symbol in `roots`: an old one's from `old`, a fresh one's from `fresh`, and else 0.
fn valuation(terms: &mut Terms, roots: &[TermId], old: &[u128], fresh: &[Constraint]) -> Substitution {
    let symbols = terms.symbols(roots);
    let constant = |symbol| {
        let chosen = fresh.iter().find(|&&(other, _)| other == symbol).map(|&(_, value)| value);
        let value = terms.old_index(symbol).and_then(|index| old.get(index).copied()).or(chosen);
        (symbol, terms.constant(value.unwrap_or(0), terms.width(symbol)))
    };
    symbols.into_iter().map(constant).collect()
}

fn evaluate(terms: &mut Terms, term: TermId, valuation: &mut Substitution) -> u128 {
    let value = terms.substitute(term, valuation);
    terms.as_constant(value).unwrap_or(0)
}
