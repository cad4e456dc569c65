//! Almost-sure termination, by a ranking function.
//!
//! States are finite, so no drift is needed. It is enough that from each state of the loop, whatever the adversary
//! picks, chance can lead to the exit or to a state of lower rank. The ranks that are tried are the variables that the
//! loop tests, their negatives and differences, and pairs of those in lexicographic order. SAT checks each in machine
//! arithmetic, for all values of the symbols.

use dashu::rational::RBig;
use frontend::cfg::BinaryOp::{And, Or, Sub, Xor};
use games::counter::{Enclosure, FIRST_OUTCOME};
use games::{Interrupt, NumberId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Summary;
use super::modes::{Exit, Loss, Mode};
use crate::effort::{Effort, Work};
use crate::execute::Branching;
use crate::solver::Solver;
use crate::state::{BlockGraph, Edge, ScalarId, SymbolicId, Target, UpdateId};
use crate::term::{Substitution, Symbol, TermId};
use crate::tuning::{FIRST_MODES, FIRST_SAT_BUDGET, MOST_PATH_STEPS, MOST_RANKED, MOST_RANKING_EFFORT};

/// One part of a rank, as a number with no sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Measure {
    Falls(ScalarId, Reading),
    Rises(ScalarId, Reading),
    /// The first less the second.
    Difference(ScalarId, ScalarId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    Unsigned,
    Signed,
}

/// What a path is to reach.
#[derive(Clone, Copy)]
enum Obligation<'r> {
    /// Whatever chance does, the path takes no exit but this one before it comes to a loop head.
    ExitAt(Target),
    /// An exit, or a head at which the measures are below these values.
    Below(&'r [Measure], &'r [TermId]),
}

struct Proof<'p, 'a> {
    graph: &'p mut BlockGraph<'a>,
    /// The states with symbols that can be reached, each with its edges.
    states: IndexMap<SymbolicId, Vec<Edge>, FxBuildHasher>,
    /// Every cycle passes through one of these.
    heads: IndexSet<SymbolicId, FxBuildHasher>,
    solver: Solver,
    /// That for the paths and of the solver.
    effort: Effort,
    /// The choices along paths are numbered apart.
    choices: u32,
    steps_left: usize,
}

/// A summary that leads straight to the one exit, if the loop earns nothing and is sure to take it.
pub(super) fn summarise(
    graph: &mut BlockGraph,
    first: SymbolicId,
    effort: &mut Effort,
    interrupt: &Interrupt,
) -> Option<Summary> {
    let (states, heads) = Default::default();
    let solver = Solver::new(FIRST_SAT_BUDGET);
    let mut proof = Proof { graph, states, heads, solver, effort: 0, choices: 0, steps_left: 0 };
    let found = proof.find(first, interrupt);
    *effort += proof.effort + Work::Modes(proof.states.len()).effort();
    let (target, rank) = found?;
    let show = |scalar| graph.machine.name(scalar);
    let parts = rank.into_iter().map(|measure| match measure {
        Measure::Falls(scalar, _) => format!("`{}` falls", show(scalar)),
        Measure::Rises(scalar, _) => format!("`{}` rises", show(scalar)),
        Measure::Difference(a, b) => format!("`{} - {}` falls", show(a), show(b)),
    });
    let argument = format!(
        "the loop ends almost surely, since in each turn there is a chance that {}",
        Vec::from_iter(parts).join(", or else that ")
    );
    let edge = Edge { target, reward: NumberId::ZERO, marks: 0, update: UpdateId::NONE };
    let mut chances = vec![[RBig::ZERO; 2]; FIRST_OUTCOME];
    chances.push([RBig::ONE; 2]);
    let options = vec![Enclosure { chances, reward: [RBig::ZERO; 2] }];
    Some(Summary {
        exits: vec![Exit::new(&Mode::OUTSIDE, edge, Loss::Nothing)],
        options,
        distribution: None,
        is_lossy: false,
        argument,
    })
}

impl Proof<'_, '_> {
    fn find(&mut self, first: SymbolicId, interrupt: &Interrupt) -> Option<(Target, Vec<Measure>)> {
        self.explore(first, &mut vec![])?;
        (!self.heads.is_empty()).then_some(())?;
        self.heads.insert(first);
        let exits = self.states.values().flatten().filter(|edge| self.inner(edge).is_none());
        let exits: IndexSet<Target, FxBuildHasher> = exits.map(|edge| edge.target).collect();
        let exit = exits.into_iter().find(|&exit| self.holds_at_heads(&[], Some(exit)))?;
        let measures = self.measures();
        let singles = measures.iter().map(|&measure| vec![measure]);
        let pairs = measures
            .iter()
            .flat_map(|&a| measures.iter().filter(move |&&b| a != b).map(move |&b| vec![a, b]));
        for rank in singles.chain(pairs) {
            (self.effort < MOST_RANKING_EFFORT && !interrupt.is_raised()).then_some(())?;
            if self.holds_at_heads(&rank, None) {
                return Some((exit, rank));
            }
        }
        None
    }

    fn inner(&self, edge: &Edge) -> Option<SymbolicId> {
        if let Target::State(target) = edge.target {
            Some(target).filter(|it| self.states.contains_key(it))
        } else {
            None
        }
    }

    /// A depth-first search, up to where runs stop or hold no symbol.
    fn explore(&mut self, symbolic: SymbolicId, path: &mut Vec<SymbolicId>) -> Option<()> {
        if self.states.contains_key(&symbolic) {
            self.heads.extend(path.contains(&symbolic).then_some(symbolic));
            return Some(());
        }
        let graph = &mut *self.graph;
        let edges: Vec<Edge> = match graph.branching(symbolic) {
            Branching::None => vec![graph.edge(symbolic, None)],
            Branching::On(term) if graph.machine.interpreter.terms.width(term) > 1 => return None,
            Branching::On(_) => [0, 1].map(|answer| graph.edge(symbolic, Some(answer))).into(),
            Branching::Coin(_) => [0, 1].map(|answer| graph.listed_edge(symbolic, answer, 2)).into(),
            Branching::Uniform(count) | Branching::Ndet(count) => {
                (0..count).map(|answer| graph.listed_edge(symbolic, answer, count)).collect()
            }
        };
        (self.states.len() < FIRST_MODES && edges.iter().all(|edge| edge.reward == NumberId::ZERO))
            .then_some(())?;
        self.states.insert(symbolic, edges.clone());
        path.push(symbolic);
        for edge in edges {
            if let (Target::State(target), false) = (edge.target, edge.update == UpdateId::NONE) {
                self.explore(target, path)?;
            }
        }
        path.pop().map(drop)
    }

    /// The measures of the variables that are in the loop's conditions.
    fn measures(&mut self) -> Vec<Measure> {
        let mut measures = IndexSet::<_, FxBuildHasher>::default();
        for symbolic in Vec::from_iter(self.states.keys().copied()) {
            let Some(question) = self.graph.question(symbolic) else { continue };
            let machine = &mut self.graph.machine;
            let mut values = machine.values(symbolic);
            let (terms, asked) = (&machine.interpreter.terms, machine.interpreter.terms.symbols(&[question]));
            values.retain(|it| terms.symbols(&[it.1]).iter().any(|symbol| asked.contains(symbol)));
            for &(scalar, value) in &values {
                let reading =
                    if machine.variable(scalar).signed { Reading::Signed } else { Reading::Unsigned };
                measures.extend([Measure::Falls(scalar, reading), Measure::Rises(scalar, reading)]);
                let others =
                    values.iter().filter(|it| it.0 != scalar && terms.width(it.1) == terms.width(value));
                measures.extend(others.map(|it| Measure::Difference(scalar, it.0)));
            }
        }
        measures.into_iter().take(MOST_RANKED).collect()
    }

    /// The measures at a state, as terms over its symbols. A variable that is dead counts as 0.
    fn rank(&mut self, symbolic: SymbolicId, measures: &[Measure]) -> Option<Box<[TermId]>> {
        let machine = &mut self.graph.machine;
        let values = machine.values(symbolic);
        let mut value = |scalar, reading| {
            let width = machine.variable(scalar).width;
            let terms = &mut machine.interpreter.terms;
            let value = values.iter().find(|it| it.0 == scalar).map_or(terms.constant(0, width), |it| it.1);
            let bias = terms.constant(u128::from(reading == Reading::Signed) << (width - 1), width);
            terms.binary(Xor, value, bias)
        };
        let operands = measures.iter().map(|&measure| match measure {
            Measure::Falls(scalar, reading) => (Some(value(scalar, reading)), None),
            Measure::Rises(scalar, reading) => (None, Some(value(scalar, reading))),
            Measure::Difference(a, b) => {
                (Some(value(a, Reading::Unsigned)), Some(value(b, Reading::Unsigned)))
            }
        });
        let operands: Vec<_> = operands.collect();
        let terms = &mut machine.interpreter.terms;
        let term = |operands| match operands {
            (Some(a), Some(b)) => Some(terms.binary(Sub, a, b)),
            (None, Some(b)) => Some(terms.not(b)),
            (a, None) => a,
        };
        operands.into_iter().map(term).collect()
    }

    /// Whether runs take just that exit, or with none, whether the measures are a rank.
    fn holds_at_heads(&mut self, measures: &[Measure], exit: Option<Target>) -> bool {
        Vec::from_iter(self.heads.iter().copied()).into_iter().all(|head| {
            let Some(values) = self.rank(head, measures) else { return false };
            (self.steps_left, self.choices) = (MOST_PATH_STEPS, 0);
            let obligation = exit.map_or(Obligation::Below(measures, &values), Obligation::ExitAt);
            let holds = self.reaches(head, &Substitution::default(), obligation, &mut vec![]);
            let terms = &self.graph.machine.interpreter.terms;
            // Other ranks have the same paths, which would be as many.
            self.effort += Effort::from(self.steps_left == 0) * MOST_RANKING_EFFORT;
            let Some(holds) = holds else { return false };
            let counterexample = self.solver.model(terms, &[(holds, 0)], &[]);
            self.effort += self.solver.take_usage().effort;
            // The queries for other ranks have the same paths in them, and would be as hard.
            self.effort += Effort::from(counterexample.is_err()) * MOST_RANKING_EFFORT;
            counterexample == Ok(None)
        })
    }

    /// The condition that the obligation is met from a state, whose symbols have these values. None if paths are too many.
    fn reaches(
        &mut self,
        symbolic: SymbolicId,
        values: &Substitution,
        obligation: Obligation,
        path: &mut Vec<SymbolicId>,
    ) -> Option<TermId> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.effort += Work::Terms(1 + values.len() / 8).effort();
        let branching = self.graph.branching(symbolic);
        path.push(symbolic);
        let edges = self.states[&symbolic].clone();
        let after: Vec<TermId> =
            edges.iter().map(|edge| self.along(edge, values, obligation, path)).collect::<Option<_>>()?;
        path.pop();
        if let Branching::On(condition) = branching {
            let condition = self.instances(&[condition], values)[0];
            return Some(self.graph.machine.interpreter.terms.ite(condition, after[1], after[0]));
        }
        let is_enough = matches!(
            (branching, obligation),
            (Branching::Coin(_) | Branching::Uniform(_), Obligation::Below(..))
        );
        let terms = &mut self.graph.machine.interpreter.terms;
        after.into_iter().reduce(|a, b| terms.binary(if is_enough { Or } else { And }, a, b))
    }

    fn along(
        &mut self,
        edge: &Edge,
        values: &Substitution,
        obligation: Obligation,
        path: &mut Vec<SymbolicId>,
    ) -> Option<TermId> {
        let Some(target) = self.inner(edge) else {
            let is_allowed = !matches!(obligation, Obligation::ExitAt(exit) if exit != edge.target);
            return Some(self.graph.machine.interpreter.terms.truth(is_allowed));
        };
        let definitions = self.instances(&self.graph.machine.update(edge.update).definitions.clone(), values);
        let values = self.graph.machine.interpreter.terms.defining(&definitions);
        let (measures, before) = match obligation {
            _ if !self.heads.contains(&target) => return self.reaches(target, &values, obligation, path),
            Obligation::ExitAt(_) => return Some(self.graph.machine.interpreter.terms.truth(true)),
            Obligation::Below(measures, before) => (measures, before),
        };
        let rank = self.rank(target, measures)?;
        let rank = self.instances(&rank, &values);
        let further = if path.contains(&target) {
            None
        } else {
            Some(self.reaches(target, &values, obligation, path)?)
        };
        let terms = &mut self.graph.machine.interpreter.terms;
        let mut is_lower = terms.truth(false);
        for (&now, &before) in rank.iter().zip(before).rev() {
            let (is_below, is_same) = (terms.below(now, before), terms.equal(now, before));
            let then = terms.and(is_same, is_lower);
            is_lower = terms.binary(Or, is_below, then);
        }
        Some(further.map_or(is_lower, |further| terms.binary(Or, is_lower, further)))
    }

    /// Substitutes `values` for the old symbols, and renames the fresh symbols apart from those of every other step.
    /// The proof obligation must hold for all values of the fresh symbols, whoever picks them.
    fn instances(&mut self, roots: &[TermId], values: &Substitution) -> Vec<TermId> {
        let (terms, mut values) = (&mut self.graph.machine.interpreter.terms, values.clone());
        for symbol in terms.symbols(roots) {
            if terms.facts(symbol).has_fresh {
                self.choices += 1;
                values.insert(symbol, terms.symbol(Symbol::Fresh(self.choices), terms.width(symbol)));
            }
        }
        roots.iter().map(|&root| terms.substitute(root, &mut values)).collect()
    }
}
