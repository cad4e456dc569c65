//! Property-directed reachability (PDR, or IC3; Bradley), with frames of its own for each loop head.
//!
//! A *cube* is a conjunction of comparisons. A *lemma* says that no run is in some cube at its loop head within so many
//! segments from the start, which is its *level*. To rule a cube out, the search rules out its predecessors one level
//! down, and then drops the literals that did not matter. Once some level has no lemma, those above it are inductive.
//!
//! So flags that have nothing to do with each other add up in the proof, where they would multiply in a game. The
//! encoding is trusted, but the search is not: another solver confirms the invariant, and a run that it finds is just offered to the adversary.
//!
//! - `segments`: the paths between loop heads, as terms.
//! - `implicant`: the predecessors of a cube.

mod implicant;
mod segments;

use std::collections::BTreeSet;

use frontend::cfg::{BinaryOp, Position};
use games::Interrupt;
use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::implicant::implicant;
use self::segments::{Cut, Encoder, Segment};
use crate::effort::{Effort, Work};
use crate::execute::{Halt, Input, Interpreter};
use crate::flow::Flow;
use crate::solver::{Incremental, Lifter, Solver, TooHard};
use crate::state::{BlockGraph, Edge, Machine, Target, is_hidden};
use crate::term::{Substitution, TermId, Terms};
use crate::tuning::{CONFIRMING_BUDGET, MOST_ENCODING_EFFORT, PDR_SAT_BUDGET, QUICK_SAT_BUDGET};

/// An explanation names so many variables of an invariant.
const MOST_NAMES: usize = 5;

/// Sorted literals.
type Cube = Vec<TermId>;

pub(crate) enum Verdict {
    /// No run halts in a way that is unwanted, by these invariants of the loops. The graph is frozen without those halts.
    RuledOut(Vec<(Position, String)>),
    /// A run may do so with this input.
    Reached(Input),
    Unconfirmed,
}

struct Lemma {
    cube: Cube,
    level: usize,
}

/// A cube from which runs reach an unwanted halt.
struct Obligation {
    cut: Cut,
    cube: Cube,
    /// The choices that lead on from it, and the obligation that they lead to.
    next: Option<(Substitution, usize)>,
}

/// Whether some state one level down leads into a cube.
enum Entry {
    /// One at that cut point does, as the last model of its solver shows.
    From(Cut),
    /// None leads into even this part of the cube.
    Blocked(Cube),
}

pub(crate) struct Pdr {
    flow: Flow,
    segments: IndexVec<Cut, Segment>,
    predecessors: IndexVec<Cut, Vec<Cut>>,
    lifter: Lifter,
    /// Each has the lemmas of its cut point.
    solvers: IndexVec<Cut, Incremental>,
    lemmas: IndexVec<Cut, Vec<Lemma>>,
    obligations: Vec<Obligation>,
    /// The obligations that are open, each after its level. The lowest level and the latest obligation come first.
    open: BTreeSet<(usize, std::cmp::Reverse<usize>)>,
    /// The level at which unwanted halts are being ruled out.
    top: usize,
    /// All but that of the solvers.
    own_effort: Effort,
}

impl Pdr {
    /// None if the graph is too large.
    pub(crate) fn new(
        graph: &mut BlockGraph,
        flow: Flow,
        unwanted: &dyn Fn(&Interpreter, Halt) -> bool,
        interrupt: &Interrupt,
    ) -> Option<Self> {
        let mut lifter = Lifter::of_constants();
        let (mut effort, machine) = (graph.machine.effort(), &mut graph.machine);
        let encoder = Encoder { machine, lifter: &mut lifter, flow: &flow, unwanted, effort: &mut effort };
        let segments = encoder.segments(MOST_ENCODING_EFFORT, interrupt)?;
        let sources = |cut| segments.indices().filter(|&it| segments[it].exits.contains_key(&cut)).collect();
        Some(Self {
            flow,
            predecessors: segments.indices().map(sources).collect(),
            lifter,
            solvers: segments.iter().map(|_| Incremental::new()).collect(),
            lemmas: segments.iter().map(|_| vec![]).collect(),
            segments,
            obligations: vec![],
            open: BTreeSet::new(),
            top: 0,
            own_effort: effort,
        })
    }

    pub(crate) fn effort(&self) -> Effort {
        self.own_effort + self.solvers.iter().map(Incremental::effort).sum::<Effort>()
    }

    /// Goes on until there is a verdict, or the effort has reached `most`.
    pub(crate) fn run(
        &mut self,
        graph: &mut BlockGraph,
        unwanted: &dyn Fn(&Interpreter, Halt) -> bool,
        most: Effort,
        interrupt: &Interrupt,
    ) -> Option<Verdict> {
        let terms = &mut graph.machine.interpreter.terms;
        while self.effort() < most && !interrupt.is_raised() {
            if let Some((level, index)) = self.open.pop_first() {
                match self.discharge(terms, level, index.0) {
                    Ok(None) => {}
                    Ok(Some(first)) => return Some(Verdict::Reached(self.input(terms, first))),
                    Err(TooHard) => _ = self.open.insert((level, index)),
                }
            } else if let Some(level) = self.propagate(terms, interrupt) {
                self.lemmas.iter_mut().for_each(|lemmas| lemmas.retain(|it| it.level > level));
                return Some(self.conclude(graph, unwanted, interrupt));
            } else {
                self.top += 1;
                log::debug!(
                    "level {} with {} lemmas",
                    self.top,
                    self.lemmas.iter().map(Vec::len).sum::<usize>()
                );
                self.obligations.clear();
                self.oblige(self.top, Obligation { cut: Cut::UNWANTED, cube: vec![], next: None });
            }
        }
        None
    }

    fn oblige(&mut self, level: usize, obligation: Obligation) {
        self.open.insert((level, std::cmp::Reverse(self.obligations.len())));
        self.obligations.push(obligation);
    }

    /// Rules the obligation out at that level, or opens one for a predecessor. Returns that if it is the program's start.
    fn discharge(&mut self, terms: &mut Terms, level: usize, index: usize) -> Result<Option<usize>, TooHard> {
        let (cut, cube) = (self.obligations[index].cut, self.obligations[index].cube.clone());
        self.own_effort += Work::Propagations(self.lemmas[cut].len() as u64).effort() + 1;
        let known = self.lemmas[cut].iter().filter(|it| it.level >= level && is_part(&it.cube, &cube));
        let next_level = match known.map(|it| it.level).max() {
            Some(known) => known + 1,
            None => match self.entry(terms, cut, &cube, level, PDR_SAT_BUDGET)? {
                Entry::Blocked(core) => self.learn(terms, cut, core, level) + 1,
                Entry::From(source) => {
                    let wanted = self.leading_into(terms, source, cut, &cube);
                    let (cube, choices) = implicant(terms, &mut self.solvers[source], &wanted);
                    self.own_effort += Work::Terms(4 * cube.len()).effort();
                    self.oblige(level - 1, Obligation { cut: source, cube, next: Some((choices, index)) });
                    if source == Cut::START {
                        return Ok(Some(self.obligations.len() - 1));
                    }
                    level
                }
            },
        };
        // The cube has to be ruled out at the higher levels too, and to try that now finds runs longer than the top.
        self.open.extend((next_level <= self.top).then_some((next_level, std::cmp::Reverse(index))));
        Ok(None)
    }

    /// The guard of the exit from `source` to `cut`, and then each literal of the cube as a term over the source's symbols.
    fn leading_into(&mut self, terms: &mut Terms, source: Cut, cut: Cut, cube: &[TermId]) -> Vec<TermId> {
        let exit = self.segments[source].exits.get_mut(&cut).expect("a predecessor has the exit");
        let before = |&literal: &TermId| {
            let literal = terms.substitute(literal, &mut exit.before);
            self.lifter.lift(terms, literal)
        };
        [exit.guard].into_iter().chain(cube.iter().map(before)).collect()
    }

    /// Just the start is at level 0. A run's first visit to the cube comes from outside it, so that may be assumed.
    fn entry(
        &mut self,
        terms: &mut Terms,
        cut: Cut,
        cube: &[TermId],
        level: usize,
        budget: Effort,
    ) -> Result<Entry, TooHard> {
        let mut is_needed = vec![false; cube.len()];
        for source in self.predecessors[cut].clone().into_iter().filter(|&it| it == Cut::START || level > 1) {
            let question =
                (&self.leading_into(terms, source, cut, cube)[..], (source == cut).then_some(cube));
            let Some(core) = self.solvers[source].refute(terms, level - 1, question, budget)? else {
                return Ok(Entry::From(source));
            };
            is_needed.iter_mut().zip(&core[1..]).for_each(|(is_needed, now)| *is_needed |= now);
        }
        Ok(Entry::Blocked(
            cube.iter().zip(is_needed).filter_map(|(&it, is_needed)| is_needed.then_some(it)).collect(),
        ))
    }

    fn blocked(&mut self, terms: &mut Terms, cut: Cut, cube: &[TermId], level: usize) -> Option<Cube> {
        let Ok(Entry::Blocked(core)) = self.entry(terms, cut, cube, level, QUICK_SAT_BUDGET) else {
            return None;
        };
        Some(core)
    }

    /// Makes a lemma of a cube that is blocked at that level, with as few literals and as high a level as it can have.
    /// Returns that level.
    fn learn(&mut self, terms: &mut Terms, cut: Cut, mut cube: Cube, mut level: usize) -> usize {
        for literal in cube.clone().into_iter().rev() {
            let rest = Vec::from_iter(cube.iter().copied().filter(|&it| it != literal));
            if rest.len() < cube.len() {
                cube = self.blocked(terms, cut, &rest, level).unwrap_or(cube);
            }
        }
        while level < self.top
            && let Some(core) = self.blocked(terms, cut, &cube, level + 1)
        {
            (cube, level) = (core, level + 1);
        }
        self.add_lemma(terms, cut, Lemma { cube, level });
        level
    }

    fn add_lemma(&mut self, terms: &Terms, cut: Cut, lemma: Lemma) {
        log::trace!(
            "lemma at {cut:?}, level {}: not {}",
            lemma.level,
            lemma.cube.iter().map(|&it| terms.show(it)).join(" && ")
        );
        self.own_effort += Work::Propagations(self.lemmas[cut].len() as u64).effort();
        self.solvers[cut].forbid(terms, lemma.level, &lemma.cube);
        self.lemmas[cut].retain(|it| it.level > lemma.level || !is_part(&lemma.cube, &it.cube));
        self.lemmas[cut].push(lemma);
    }

    /// Raises the lemmas that hold one level up. Returns a level below the top that is left without any.
    fn propagate(&mut self, terms: &mut Terms, interrupt: &Interrupt) -> Option<usize> {
        (1..self.top).find(|&level| {
            for cut in self.segments.indices() {
                let cubes = self.lemmas[cut].iter().filter(|it| it.level == level).map(|it| it.cube.clone());
                for cube in Vec::from_iter(cubes).into_iter().take_while(|_| !interrupt.is_raised()) {
                    if let Some(cube) = self.blocked(terms, cut, &cube, level + 1) {
                        self.add_lemma(terms, cut, Lemma { cube, level: level + 1 });
                    }
                }
            }
            self.lemmas.iter().flatten().all(|it| it.level != level)
        })
    }

    /// The adversary's picks in the run that starts with this obligation. A choice that does not matter is 0.
    fn input(&self, terms: &mut Terms, mut index: usize) -> Input {
        let (mut input, mut state) = (vec![], Substitution::default());
        while let Obligation { cut, next: Some((ref choices, next)), .. } = self.obligations[index] {
            let Segment { exits, picks, .. } = &self.segments[cut];
            let values = &exits[&self.obligations[next].cut].values;
            let wanted = picks.iter().flat_map(|it| [it.is_made, it.value]).chain(values.iter().copied());
            state.extend(choices);
            for symbol in terms.symbols(&Vec::from_iter(wanted)) {
                state.entry(symbol).or_insert_with(|| terms.constant(0, terms.width(symbol)));
            }
            for pick in picks {
                let [is_made, value] = [pick.is_made, pick.value].map(|it| terms.substitute(it, &mut state));
                if let [Some(1), Some(value)] = [is_made, value].map(|it| terms.as_constant(it)) {
                    input.push((pick.site, value));
                }
            }
            let values = Vec::from_iter(values.iter().map(|&it| terms.substitute(it, &mut state)));
            (state, index) = (terms.defining(&values), next);
        }
        input
    }

    /// The lemmas that are left should be inductive.
    fn conclude(
        &mut self,
        graph: &mut BlockGraph,
        unwanted: &dyn Fn(&Interpreter, Halt) -> bool,
        interrupt: &Interrupt,
    ) -> Verdict {
        if !self.is_inductive(&mut graph.machine.interpreter.terms, interrupt) {
            return Verdict::Unconfirmed;
        }
        let mut ruled_out = FxHashSet::default();
        for (&state, location) in &self.flow.locations {
            let is_unwanted = |it: &Edge| matches!(it.target, Target::Halt(halt) if unwanted(&graph.machine.interpreter, halt));
            ruled_out.extend(location.edges.iter().positions(is_unwanted).map(|answer| (state, answer)));
        }
        self.flow.freeze(graph, |branch| !ruled_out.contains(&branch));
        Verdict::RuledOut(
            self.segments.indices().filter_map(|cut| self.phrase(&mut graph.machine, cut)).collect(),
        )
    }

    /// Whether no segment leads from a state that its lemmas allow to an unwanted halt, or to a state that others forbid.
    fn is_inductive(&mut self, terms: &mut Terms, interrupt: &Interrupt) -> bool {
        let mut is_forbidden = IndexVec::<Cut, TermId>::new();
        for (cut, lemmas) in self.lemmas.iter_enumerated() {
            let cubes = Vec::from_iter(lemmas.iter().map(|it| terms.conjunction(&it.cube)));
            let any =
                cubes.into_iter().fold(terms.truth(false), |any, it| terms.binary(BinaryOp::Or, any, it));
            is_forbidden.push(if cut == Cut::START || cut == Cut::UNWANTED {
                terms.truth(cut != Cut::START)
            } else {
                any
            });
        }
        self.segments.indices().all(|source| {
            let mut solver = Solver::new(CONFIRMING_BUDGET);
            Vec::from_iter(self.segments[source].exits.keys().copied()).into_iter().all(|cut| {
                let wanted = self.leading_into(terms, source, cut, &[is_forbidden[cut]]);
                !interrupt.is_raised()
                    && solver.model(terms, &[(is_forbidden[source], 0), (wanted[0], 1), (wanted[1], 1)], &[])
                        == Ok(None)
            })
        })
    }

    fn phrase(&self, machine: &mut Machine, cut: Cut) -> Option<(Position, String)> {
        let (head, lemmas) = (self.segments[cut].head?, &self.lemmas[cut]);
        let literals = Vec::from_iter(lemmas.iter().flat_map(|it| it.cube.iter().copied()));
        let (symbols, mut values) =
            (machine.interpreter.terms.symbols(&literals), machine.named_values(head));
        values.retain(|(name, value)| symbols.contains(value) && !is_hidden(name));
        let names = values.iter().take(MOST_NAMES).map(|(name, _)| format!("`{name}`")).join(", ");
        let others = if values.len() > MOST_NAMES { " and others" } else { "" };
        let text = format!("each turn of this loop keeps an inductive invariant of {names}{others}");
        (!values.is_empty()).then(|| (machine.position(head), text))
    }
}

fn is_part(part: &[TermId], cube: &[TermId]) -> bool {
    part.iter().all(|literal| cube.binary_search(literal).is_ok())
}
