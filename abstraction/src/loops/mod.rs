//! Loop summaries: a few nodes of the game that stand for all the turns of a loop.
//!
//! A counter that is just compared with constants, and moved by them, makes the states in which it lives a
//! one-counter automaton, which [`games::counter`] solves without listing its levels. The result is the chance of each
//! exit and the expected reward, each between two rationals, and player 1 picks among those. So a game with summaries
//! is a game like any other, for every query.
//!
//! - `modes`: the states in which a counter lives. An inner loop is one draw among its exits.
//! - `pieces` and `automaton`: the ranges of the counter's values in which those states behave alike.
//! - `martingale` and `lifting`: where counters are more than compared, the loop as a program over the integers.
//! - `ranking`: where there is no such counter, a proof that the loop is left almost surely.

mod automaton;
mod lifting;
mod martingale;
mod modes;
mod pieces;
mod ranking;
mod threshold;

use std::ops::Range;
use std::rc::Rc;

use dashu::rational::RBig;
use frontend::cfg::{FunctionId, NodeId};
use games::Interrupt;
use games::counter::{Distribution, Enclosure, FIRST_OUTCOME, NEGLECTED, Solver, Weight};
use rustc_hash::FxHashMap;

use self::automaton::Scale;
use self::modes::{Counter, Exit, Loss, Mode, Modes, Node};
use self::pieces::values_of_choice;
use crate::effort::{Effort, Work};
use crate::execute::Chooser;
use crate::state::{BlockGraph, Edge, Machine, ScalarId, Scalars, SymbolicId, Target, UpdateId, name};
use crate::term::TermId;
use crate::tuning::{FEW_LEVELS, FIRST_MODES, MARTINGALE_SHARE, MOST_FAILURES, MOST_MARTINGALE_EFFORT, NEGLIGIBLE_LOSS};

/// How a counter gets its first value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Start {
    /// This variable of the state has a known one.
    Known(ScalarId),
    /// The edge to this state draws or picks it.
    Chosen(SymbolicId, UpdateId),
    /// This variable has a known one along the edge to this state, which draws or picks something else.
    KnownAlong(ScalarId, SymbolicId, UpdateId),
    /// The state branches on it, and may have any.
    Any,
}

/// What becomes of the runs that enter a loop.
pub(crate) struct Summary {
    exits: Vec<Exit>,
    /// The adversary picks one, and player 1 a distribution within it.
    pub(crate) options: Vec<Enclosure>,
    /// If no player has a say, the one distribution.
    distribution: Option<Distribution>,
    /// Whether its bounds are apart, or runs are likely to leave it with less known of them than is needed.
    is_lossy: bool,
    /// The argument, in the program's names.
    pub(crate) argument: String,
}

/// A way in which a summary is tried at a place in the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Attempt {
    Ranking((FunctionId, NodeId)),
    Martingale((FunctionId, NodeId), Origin),
    /// Within `depth` loops, for this variable, or else for a symbol.
    Counter {
        place: (FunctionId, NodeId),
        depth: usize,
        scalar: Option<ScalarId>,
        is_along_edge: bool,
    },
}

/// What is known of the counters where supermartingales are looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Known,
    Chosen,
    Nothing,
}

/// The kind of argument that a summariser looks for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Method {
    Counters,
    #[default]
    Ranking,
    Martingales,
}

/// Finds summaries, and keeps them from game to game.
#[derive(Default)]
pub(crate) struct Summariser {
    /// The variables whose known values are worth a summary, the outermost loop's first.
    pub(crate) counters: Vec<ScalarId>,
    pub(crate) most_modes: usize,
    /// Whether a summary has failed for want of a greater budget.
    pub(crate) is_cut_short: bool,
    method: Method,
    /// The multiplications that have given no summary under this budget.
    wasted: u64,
    /// The effort that is left for supermartingales.
    allowance: Effort,
    /// Whether a summary from known values is used though its bounds are apart, and whether one has been.
    accepts_loose: bool,
    has_loose: bool,
    bounded: FxHashMap<(SymbolicId, UpdateId), Option<Rc<Summary>>>,
    known: FxHashMap<(Mode, Start), Option<Rc<Summary>>>,
    ranked: FxHashMap<SymbolicId, Option<Rc<Summary>>>,
    failures: FxHashMap<Attempt, usize>,
    pub(crate) effort: Effort,
}

/// The first levels of a counter.
struct Entry {
    first: Node,
    name: String,
    /// Its value, as a term over at most one symbol, with the greatest value of that.
    value: (TermId, u128),
    chooser: Option<Chooser>,
}

impl Summary {
    /// The edges by which runs leave, in the order of the outcomes from [`FIRST_OUTCOME`] on.
    pub(crate) fn exits(&self) -> impl Iterator<Item = Edge> {
        self.exits.iter().map(Exit::edge)
    }

    /// Adds the options of a summary for some of the adversary's strategies, which makes up for what is lost.
    fn offer(&mut self, other: Self) {
        let known = self.exits.len();
        self.exits.extend(other.exits);
        for option in &mut self.options {
            option.chances.resize(FIRST_OUTCOME + self.exits.len(), Default::default());
        }
        for mut option in other.options {
            option.chances.splice(FIRST_OUTCOME..FIRST_OUTCOME, vec![Default::default(); known]);
            self.options.push(option);
        }
        (self.distribution, self.is_lossy) = (None, false);
    }
}

impl Summariser {
    pub(crate) fn for_counters(counters: Vec<ScalarId>) -> Self {
        Self { counters, most_modes: FIRST_MODES, method: Method::Counters, ..Self::default() }
    }

    pub(crate) fn for_ranking() -> Self {
        Self::default()
    }

    pub(crate) fn for_martingales(counters: Vec<ScalarId>, allowance: Effort) -> Self {
        Self { counters, allowance, accepts_loose: true, method: Method::Martingales, ..Self::default() }
    }

    /// From now on, a loop whose counters are known is not summarised with bounds that are apart. Returns whether one was.
    pub(crate) fn refuse_loose_summaries(&mut self) -> bool {
        let had_loose = std::mem::take(&mut self.has_loose);
        if had_loose {
            (self.accepts_loose, self.allowance) = (false, MOST_MARTINGALE_EFFORT / MARTINGALE_SHARE);
            self.forget();
        }
        had_loose
    }

    /// Drops what rests on the edges, the counters or the budget, after a change of those.
    pub(crate) fn forget(&mut self) {
        self.known.clear();
        self.ranked.clear();
        self.bounded.clear();
        self.failures.clear();
        (self.is_cut_short, self.wasted) = (false, 0);
    }

    /// A summary of the runs from a state on.
    pub(crate) fn at(
        &mut self,
        graph: &mut BlockGraph,
        symbolic: SymbolicId,
        interrupt: &Interrupt,
    ) -> Option<Rc<Summary>> {
        let (known, has_question) = (self.known_counters(&graph.machine, symbolic), graph.question(symbolic).is_some());
        match self.method {
            Method::Counters => {
                let mode = Mode { symbolic: Some(symbolic), ..Mode::OUTSIDE };
                let mut starts = known.into_iter().map(Start::Known).chain(has_question.then_some(Start::Any));
                starts.find_map(|start| self.summarise(graph, &mode, start, interrupt))
            }
            Method::Ranking => {
                let attempt = Attempt::Ranking(graph.machine.place(symbolic));
                if let Some(known) = self.ranked.get(&symbolic) {
                    return known.clone();
                } else if !has_question || self.has_failed(attempt) {
                    return None;
                }
                let summary = ranking::summarise(graph, symbolic, &mut self.effort, interrupt).map(Rc::new);
                *self.failures.entry(attempt).or_default() += usize::from(summary.is_none());
                self.ranked.entry(symbolic).or_insert(summary).clone()
            }
            Method::Martingales => {
                let origin = if known.is_empty() { Origin::Nothing } else { Origin::Known };
                if self.has_failed(Attempt::Martingale(graph.machine.place(symbolic), origin)) {
                    return None;
                }
                let (target, edge) = graph.machine.forget(symbolic, &Scalars::from_iter(known));
                (edge.update != UpdateId::NONE).then(|| self.bound(graph, (target, edge.update), origin, interrupt))?
            }
        }
    }

    /// A summary by supermartingales, of the runs from a state whose symbols the update defines.
    fn bound(
        &mut self,
        graph: &mut BlockGraph,
        start: (SymbolicId, UpdateId),
        origin: Origin,
        interrupt: &Interrupt,
    ) -> Option<Rc<Summary>> {
        let attempt = Attempt::Martingale(graph.machine.place(start.0), origin);
        if let Some(known) = self.bounded.get(&start) {
            return known.clone();
        } else if self.has_failed(attempt) || self.is_cut_short {
            return None;
        }
        let mut work = games::martingale::Work { done: 0, most: Work::most_long_products(self.allowance) };
        let mut counters = Scalars::from_iter(self.counters.iter().copied());
        let found = martingale::summarise(graph, start, &mut counters, &mut work, interrupt);
        let effort = Work::LongProducts(work.done.min(work.most)).effort();
        log::debug!("supermartingales have taken an effort of {effort}, and are loose: {:?}", found.as_ref().map(|it| it.is_lossy));
        (self.effort, self.allowance) = (self.effort + effort, self.allowance.saturating_sub(effort));
        self.is_cut_short = work.done > work.most;
        let is_loose = origin == Origin::Known && found.as_ref().is_some_and(|it| it.is_lossy);
        self.has_loose |= is_loose && self.accepts_loose;
        // With more effort, the bounds may yet meet.
        let is_final = found.as_ref().is_some_and(|it| !it.is_lossy) || !self.is_cut_short || !self.accepts_loose;
        let summary = found.filter(|_| is_final && (self.accepts_loose || !is_loose)).map(Rc::new);
        *self.failures.entry(attempt).or_default() += MOST_FAILURES * usize::from(summary.is_none());
        self.bounded.entry(start).or_insert(summary).clone()
    }

    /// A summary of the runs along an edge that gives a counter its first value.
    pub(crate) fn along(
        &mut self,
        graph: &mut BlockGraph,
        edge: Edge,
        interrupt: &Interrupt,
    ) -> Option<Rc<Summary>> {
        let Target::State(target) = edge.target else { return None };
        graph.machine.update(edge.update).chooser?;
        match self.method {
            Method::Counters => {
                let known = self.known_counters(&graph.machine, target).into_iter();
                let known = known.map(|scalar| Start::KnownAlong(scalar, target, edge.update));
                let mut starts = [Start::Chosen(target, edge.update)].into_iter().chain(known);
                starts.find_map(|start| self.summarise(graph, &Mode::OUTSIDE, start, interrupt))
            }
            Method::Martingales => self.bound(graph, (target, edge.update), Origin::Chosen, interrupt),
            Method::Ranking => None,
        }
    }

    /// The counters that have a known value in the state.
    fn known_counters(&self, machine: &Machine, symbolic: SymbolicId) -> Vec<ScalarId> {
        self.counters
            .iter()
            .copied()
            .filter(|&scalar| machine.known_integers(symbolic).any(|it| it.0 == scalar))
            .collect()
    }

    fn has_failed(&self, attempt: Attempt) -> bool {
        self.failures.get(&attempt).is_some_and(|&failures| failures >= MOST_FAILURES)
    }

    fn summarise(
        &mut self,
        graph: &mut BlockGraph,
        mode: &Mode,
        start: Start,
        interrupt: &Interrupt,
    ) -> Option<Rc<Summary>> {
        let key = (mode.clone(), start);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let (symbolic, scalar) = match start {
            Start::Known(scalar) => (mode.symbolic?, Some(scalar)),
            Start::Chosen(target, _) => (target, None),
            Start::KnownAlong(scalar, target, _) => (target, Some(scalar)),
            Start::Any => (mode.symbolic?, None),
        };
        let (place, is_along_edge) = (graph.machine.place(symbolic), matches!(start, Start::KnownAlong(..)));
        let attempt = Attempt::Counter { place, depth: mode.counters.len(), scalar, is_along_edge };
        if self.has_failed(attempt) || self.wasted > Work::most_for_modes(self.most_modes) / 2 {
            return None;
        }
        let entries = entries(graph, mode, start);
        let was_cut_short = self.is_cut_short;
        let summary = entries.iter().find_map(|entry| self.solve(graph, entry, interrupt)).map(Rc::new);
        // The next state of the loop would need as great a budget.
        let weight = if self.is_cut_short && !was_cut_short { MOST_FAILURES } else { 1 };
        *self.failures.entry(attempt).or_default() += weight * usize::from(summary.is_none());
        self.known.entry(key).or_insert(summary).clone()
    }

    /// The adversary's wide choices within the loop are left to player 1. If it matters what they are, the adversary is
    /// also offered the strategies that always pick 0, or always 1.
    fn solve(&mut self, graph: &mut BlockGraph, entry: &Entry, interrupt: &Interrupt) -> Option<Summary> {
        let found = self.solve_under(graph, (entry, None), interrupt).and_then(|(mut summary, has_open_picks)| {
            let picks = if summary.is_lossy && has_open_picks { 0..2 } else { 0..0 };
            for pick in picks {
                let under = self.solve_under(graph, (entry, Some(pick)), interrupt).filter(|it| !it.0.is_lossy);
                under.into_iter().for_each(|it| summary.offer(it.0));
            }
            Some(summary).filter(|it| !it.is_lossy)
        });
        let name = &entry.name;
        log::debug!("the loop over `{name}` has {} summary", if found.is_some() { "a" } else { "no" });
        found.map(|summary| Summary { argument: format!("the counter `{name}` {}", summary.argument), ..summary })
    }

    /// A summary, and whether the adversary has wide choices that it leaves open.
    fn solve_under(
        &mut self,
        graph: &mut BlockGraph,
        (entry, pick): (&Entry, Option<u128>),
        interrupt: &Interrupt,
    ) -> Option<(Summary, bool)> {
        let most_work = Work::most_for_modes(self.most_modes);
        let mut modes = Modes::of(graph, self, (entry.first.clone(), pick), interrupt)?;
        let (stride, mut effort, mut is_cut_short) = (modes.stride()?, 0, modes.is_cut_short);
        let (has_open_picks, mut lossy) = (modes.has_open_picks, None);
        // A counter wraps between its greatest value and its least, and those depend on how it is read.
        let found = [false, true].into_iter().find_map(|is_signed| {
            // From some of many first values, runs are likely to meet the modes that were left out.
            if is_cut_short && (is_signed || entry.chooser.is_some()) {
                return None;
            }
            let starts = values_of_choice(&mut modes.graph.machine.interpreter.terms, entry.value, is_signed)?;
            let mut starts = Vec::from_iter(starts.into_iter().map(|it| (it.0, Weight::of_rational(&RBig::from(it.1)))));
            let mut scale = Scale { is_signed, origin: 0, stride: 1 };
            if entry.chooser.is_none() {
                scale = Scale { is_signed, origin: starts[0].0.start, stride };
                starts[0].0 = 0..1;
            }
            let (automaton, exits) = modes.automaton(scale)?;
            let mut solver = Solver::new(&automaton, most_work, interrupt);
            let mut summary = entry.summary(&mut solver, automaton.has_choices(), &starts, exits);
            (effort, is_cut_short) = (effort + solver.work(), is_cut_short || solver.is_exhausted());
            lossy = lossy.take().or(summary.take_if(|it| it.is_lossy));
            summary
        });
        self.effort += Work::Multiplications(effort).effort();
        self.is_cut_short |= found.is_none() && is_cut_short;
        self.wasted += if found.is_none() && is_cut_short { effort } else { 0 };
        Some((found.or(lossy)?, has_open_picks && !is_cut_short))
    }
}

impl Entry {
    /// One that starts in a state.
    fn new(machine: &Machine, symbolic: SymbolicId, counters: Vec<Counter>, value: (TermId, u128), chooser: Option<Chooser>) -> Self {
        let symbols = counters.last().into_iter().flat_map(|it| [Some(it.0), it.1]).flatten();
        let name = Vec::from_iter(symbols.map(|it| machine.holder(symbolic, it))).join(" - ");
        Self { first: Node { mode: Mode { symbolic: Some(symbolic), counters }, choosing: None }, name, value, chooser }
    }

    /// None if the loop is short.
    fn summary(
        &self,
        solver: &mut Solver,
        has_choices: bool,
        starts: &[(Range<i128>, Weight)],
        exits: Vec<Exit>,
    ) -> Option<Summary> {
        let all = solver.distribution(starts)?;
        let ranges: Vec<_> = starts.iter().map(|it| it.0.clone()).collect();
        let (options, distribution) = match (self.chooser, has_choices) {
            (None | Some(Chooser::Chance), false) => (vec![all.enclosure()], Some(all.clone())),
            (None, true) => (solver.with_choices(0, &all)?, None),
            (Some(Chooser::Adversary), false) => (solver.extremes(&ranges)?, None),
            (Some(Chooser::Abstraction), false) => (vec![solver.extremes(&ranges)?.swap_remove(0)], None),
            (Some(_), true) => return None,
        };
        // Where the counter may have any value, the state is coarse already.
        let harmless = if self.chooser == Some(Chooser::Abstraction) { Loss::Others } else { Loss::Nothing };
        let chances = options.iter().flat_map(|option| exits.iter().zip(&option.chances[FIRST_OUTCOME..]));
        let lost: f64 = chances.filter(|it| it.0.loss > harmless).map(|it| it.1[1].to_f64().value()).sum();
        let levels = all.levels.end - all.levels.start;
        let argument =
            "moves by constants and is compared with constants, so its turns are solved by doubling".into();
        let is_lossy = lost + all.chances[NEGLECTED].up() > NEGLIGIBLE_LOSS;
        (levels > FEW_LEVELS).then_some(Summary { exits, options, distribution, is_lossy, argument })
    }
}

/// The ways in which a counter may start like this from `mode`.
fn entries(graph: &mut BlockGraph, mode: &Mode, start: Start) -> Vec<Entry> {
    let (target, update) = match (start, mode.symbolic) {
        (Start::Chosen(target, update), _) => (target, update),
        (Start::Known(scalar), Some(symbolic)) => {
            let (target, edge) = graph.machine.forget(symbolic, &Scalars::from_iter([scalar]));
            (target, edge.update)
        }
        (Start::KnownAlong(scalar, target, update), _) => {
            let Some((target, update, [symbol, value])) = graph.machine.forget_along(target, update, scalar) else { return vec![] };
            let mode = Mode { symbolic: None, counters: vec![Counter(symbol, None)] };
            let (first, name) = (Node { mode, choosing: Some((target, update)) }, name(graph.machine.program(), scalar));
            return vec![Entry { first, name, value: (value, 0), chooser: None }];
        }
        (Start::Any, Some(symbolic)) => return entries_at_any_value(graph, symbolic),
        (_, None) => return vec![],
    };
    let machine = &mut graph.machine;
    let definitions = mode.definitions(machine, update);
    let Some(outer) = mode.carried(machine, &definitions, mode.counters.len()) else { return vec![] };
    let entry = |&(symbol, value): &(TermId, TermId)| {
        let greatest = match (start, &machine.fresh_symbols(update, &[value])[..]) {
            _ if machine.interpreter.terms.facts(value).has_old => return None,
            (Start::Known(_), []) => 0,
            (Start::Chosen(..), &[(_, greatest)]) => greatest,
            _ => return None,
        };
        let counters = outer.iter().copied().chain([Counter(symbol, None)]).collect();
        let chooser = machine.update(update).chooser.filter(|_| greatest > 0);
        Some(Entry::new(machine, target, counters, (value, greatest), chooser))
    };
    definitions.iter().filter_map(entry).collect()
}

/// The counter is the symbol that the state's condition has, or the difference of the two that it has.
fn entries_at_any_value(graph: &mut BlockGraph, symbolic: SymbolicId) -> Vec<Entry> {
    let question = graph.question(symbolic);
    let terms = &graph.machine.interpreter.terms;
    let counters = match terms.symbols(question.as_slice())[..] {
        [symbol] => vec![Counter(symbol, None)],
        [a, b] if terms.width(a) == terms.width(b) => vec![Counter(a, Some(b)), Counter(b, Some(a))],
        _ => vec![],
    };
    let entry = |counter: Counter| {
        let value = (counter.0, terms.facts(counter.0).greatest);
        Entry::new(&graph.machine, symbolic, vec![counter], value, Some(Chooser::Abstraction))
    };
    counters.into_iter().map(entry).collect()
}
