//! Loop summaries: a few nodes of the game that stand for all the turns of a loop.
//!
//! A counter that is just compared with constants, and moved by them, makes the states in which it lives a
//! one-counter automaton, which [`games::counter`] solves without listing its levels. The result is the chance of each
//! exit and the expected reward, each between two rationals, and player 1 picks among those. So a game with summaries
//! is a game like any other, for every query.
//!
//! - `entry`: what the counter is, and how it gets its first value.
//! - `modes`: the states in which a counter lives. An inner loop is one draw among its exits.
//! - `pieces` and `automaton`: the ranges of the counter's values in which those states behave alike.
//! - `martingale` and `lifting`: where counters are more than compared, the loop as a program over the integers.
//! - `ranking`: where there is no such counter, a proof that the loop is left almost surely.

mod automaton;
mod choices;
mod entry;
mod lifting;
mod martingale;
mod modes;
mod obstacle;
mod pieces;
mod ranking;
mod threshold;

use std::mem::Discriminant;
use std::rc::Rc;

use dashu::rational::RBig;
use frontend::Diagnostic;
use frontend::cfg::{FunctionId, NodeId};
use games::Interrupt;
use games::counter::{Distribution, Enclosure, FIRST_OUTCOME, Solver, Weight};
use rustc_hash::FxHashMap;

use self::automaton::Scale;
use self::entry::{Entry, Start};
use self::modes::{Exit, Mode, Modes};
use self::obstacle::Obstacle;
use self::pieces::values_of_choice;
use crate::effort::{Effort, Work};
use crate::execute::Chooser;
use crate::state::{BlockGraph, Edge, Machine, ScalarId, Scalars, SymbolicId, Target, UpdateId, is_hidden};
use crate::tuning::{
    FIRST_MODES, MARTINGALE_SHARE, MOST_EAGER_BYTES, MOST_FAILURES, MOST_MARTINGALE_EFFORT, MOST_MODES,
    MOST_RANKING_EFFORT, MOST_TRIED_SYMBOLS,
};

/// What becomes of the runs that enter a loop.
pub(crate) struct Summary {
    exits: Vec<Exit>,
    /// The adversary picks one, and player 1 a distribution within it.
    pub(crate) options: Vec<Enclosure>,
    /// If no player has a say, the one distribution.
    distribution: Option<Distribution>,
    /// Whether it is imprecise: its bounds are apart, or runs are likely to lose values at their exit that are needed
    /// later.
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
        start: Discriminant<Start>,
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
    most_modes: usize,
    /// Whether a summary has failed for want of a greater budget.
    pub(crate) is_cut_short: bool,
    /// Why the first counter that was tried has no summary.
    pub(crate) obstacle: Option<Diagnostic>,
    method: Method,
    /// The work that has given no summary under this budget: multiplications for counters, and effort for ranks.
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

impl Summary {
    /// The edges by which runs leave, in the order of the outcomes from [`FIRST_OUTCOME`] on.
    pub(crate) fn exits(&self) -> impl Iterator<Item = Edge> {
        self.exits.iter().map(Exit::edge)
    }

    /// Adds the options of `other`, a precise summary under one fixed strategy of the adversary. This summary then no
    /// longer counts as lossy.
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

    /// Raises the budget if a summary has failed for want of it. Returns whether it has.
    pub(crate) fn grow(&mut self) -> bool {
        let grows = self.is_cut_short && self.most_modes < MOST_MODES;
        // The cost is cubic in the number of modes, so two fifths more modes nearly triple it.
        self.most_modes += if grows { 2 * self.most_modes / 5 } else { 0 };
        grows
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
        let (known, has_question) =
            (self.known_counters(&graph.machine, symbolic), graph.question(symbolic).is_some());
        match self.method {
            Method::Counters => {
                let mode = Mode { symbolic: Some(symbolic), ..Mode::OUTSIDE };
                let starts = Start::all_at(
                    &known,
                    Start::difference(&mut graph.machine, symbolic, &self.counters),
                    has_question,
                );
                starts.into_iter().find_map(|start| self.summarise(graph, &mode, start, interrupt))
            }
            Method::Ranking => {
                let attempt = Attempt::Ranking(graph.machine.place(symbolic));
                if let Some(known) = self.ranked.get(&symbolic) {
                    return known.clone();
                } else if !has_question || self.has_failed(attempt) || self.wasted >= MOST_RANKING_EFFORT {
                    return None;
                }
                let before = self.effort;
                let summary = ranking::summarise(graph, symbolic, &mut self.effort, interrupt).map(Rc::new);
                self.wasted += if summary.is_none() { self.effort - before } else { 0 };
                *self.failures.entry(attempt).or_default() += usize::from(summary.is_none());
                self.ranked.entry(symbolic).or_insert(summary).clone()
            }
            Method::Martingales => {
                let origin = if known.is_empty() { Origin::Nothing } else { Origin::Known };
                if self.has_failed(Attempt::Martingale(graph.machine.place(symbolic), origin)) {
                    return None;
                }
                let (target, edge) = graph.machine.forget(symbolic, &Scalars::from_iter(known));
                (edge.update != UpdateId::NONE)
                    .then(|| self.bound(graph, (target, edge.update), origin, interrupt))?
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
        log::debug!(
            "supermartingales have taken an effort of {effort}, and are loose: {:?}",
            found.as_ref().map(|it| it.is_lossy)
        );
        (self.effort, self.allowance) = (self.effort + effort, self.allowance.saturating_sub(effort));
        self.is_cut_short = work.done > work.most;
        let is_loose = origin == Origin::Known && found.as_ref().is_some_and(|it| it.is_lossy);
        self.has_loose |= is_loose && self.accepts_loose;
        // With more effort, the bounds may yet meet.
        let is_final =
            found.as_ref().is_some_and(|it| !it.is_lossy) || !self.is_cut_short || !self.accepts_loose;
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
        // A block that chooses more than a packet has run through many turns, and so does not lead into a loop.
        let update = graph.machine.update(edge.update);
        let chooser = update.chooser.filter(|_| update.fresh.len() <= MOST_EAGER_BYTES)?;
        match self.method {
            Method::Counters => {
                let mut known = self.known_counters(&graph.machine, target);
                known.retain(|_| chooser != Chooser::Abstraction);
                let starts = Start::all_along(&known, (target, edge.update));
                starts.into_iter().find_map(|start| self.summarise(graph, &Mode::OUTSIDE, start, interrupt))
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
        let place = graph.machine.place(start.target().or(mode.symbolic)?);
        let (depth, scalar) = (mode.counters.len(), start.scalar());
        let attempt = Attempt::Counter { place, depth, scalar, start: std::mem::discriminant(&start) };
        // Variables with known values multiply the modes, so they are no longer tried once much effort has been wasted.
        let is_costly = scalar.is_some() && self.wasted > Work::most_for_modes(self.most_modes) / 2;
        if self.has_failed(attempt) || is_costly {
            return None;
        }
        let mut entries = start.entries(graph, mode, &self.counters);
        if entries.len() > MOST_TRIED_SYMBOLS {
            entries.retain(|it| graph.machine.interpreter.terms.width(it.value.0) > 8);
            entries.truncate(MOST_TRIED_SYMBOLS);
        }
        let was_cut_short = self.is_cut_short;
        let solve = |entry: &Entry| {
            let found = self.solve(graph, entry, interrupt);
            log::debug!(
                "the loop over `{}` has {} summary",
                entry.name,
                if found.is_ok() { "a" } else { "no" }
            );
            if let (Err(obstacle), Start::Known(_), 0, Some(symbolic)) = (&found, start, depth, mode.symbolic)
                && !is_hidden(&entry.name)
            {
                self.obstacle.get_or_insert_with(|| obstacle.warning(&graph.machine, symbolic, &entry.name));
            }
            found.ok()
        };
        let summary = entries.iter().find_map(solve).map(Rc::new);
        // The next state of the loop would need as great a budget.
        let weight = if self.is_cut_short && !was_cut_short { MOST_FAILURES } else { 1 };
        *self.failures.entry(attempt).or_default() += weight * usize::from(summary.is_none());
        self.known.entry(key).or_insert(summary).clone()
    }

    /// The adversary's wide choices within the loop are left to player 1. If it matters what they are, the adversary is
    /// also offered the strategies that always pick 0, or always 1.
    fn solve(
        &mut self,
        graph: &mut BlockGraph,
        entry: &Entry,
        interrupt: &Interrupt,
    ) -> Result<Summary, Obstacle> {
        let (mut summary, has_open_picks) = self.solve_under(graph, (entry, None), interrupt)?;
        for pick in if summary.is_lossy && has_open_picks { 0..2 } else { 0..0 } {
            // If this fails, a later state, in which what is picked goes to no known value, may do better.
            let (under, _) = self.solve_under(graph, (entry, Some(pick)), interrupt)?;
            (!under.is_lossy).then(|| summary.offer(under)).ok_or(Obstacle::Dependence)?;
        }
        let counter = if is_hidden(&entry.name) {
            "the loop's counter".into()
        } else {
            format!("the counter `{}`", entry.name)
        };
        summary.argument = format!("{counter} {}", summary.argument);
        Some(summary).filter(|it| !it.is_lossy).ok_or(Obstacle::Dependence)
    }

    /// A summary, and whether the adversary has wide choices that it leaves open.
    fn solve_under(
        &mut self,
        graph: &mut BlockGraph,
        (entry, pick): (&Entry, Option<u128>),
        interrupt: &Interrupt,
    ) -> Result<(Summary, bool), Obstacle> {
        let most_work = Work::most_for_modes(self.most_modes);
        let mut modes =
            Modes::of(graph, self, (entry.first.clone(), pick), interrupt).ok_or(Obstacle::Dependence)?;
        let (stride, mut effort, mut is_cut_short) =
            (modes.stride().ok_or(Obstacle::Shape)?, 0, modes.is_cut_short);
        let (has_open_picks, mut lossy) = (modes.has_open_picks, None);
        // A counter wraps between its greatest value and its least, and those depend on how it is read.
        let found = [false, true].into_iter().find_map(|is_signed| {
            // If the first value is chosen, runs from some of its values are likely to reach the modes that were left
            // out.
            if is_cut_short && (is_signed || entry.chooser.is_some()) {
                return None;
            }
            let starts =
                values_of_choice(&mut modes.graph.machine.interpreter.terms, entry.value, is_signed)?;
            let mut starts =
                Vec::from_iter(starts.into_iter().map(|it| (it.0, Weight::of_rational(&RBig::from(it.1)))));
            let mut scale = Scale {
                is_signed,
                origin: 0,
                stride: 1,
                is_coarse: entry.chooser == Some(Chooser::Abstraction),
            };
            if entry.chooser.is_none() {
                scale = Scale { origin: starts[0].0.start, stride, ..scale };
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
        match found.or(lossy.filter(|_| !is_cut_short)) {
            Some(summary) => Ok((summary, has_open_picks && !is_cut_short)),
            None => Err(if is_cut_short { Obstacle::Size } else { Obstacle::Shape }),
        }
    }
}
