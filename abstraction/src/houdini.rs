//! Invariants among the program's own equations, by the method of Houdini (Flanagan and Leino).
//!
//! Each state starts with all of those that its variables can express, and loses each that some edge into it does not
//! keep. That is decided by algebra alone, so an equation between products costs no more than another.

use std::collections::HashMap;

use frontend::cfg::BinaryOp;
use games::Interrupt;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::boolean_program::GlobalPredicates;
use crate::flow::Flow;
use crate::solver::{Constraint, decide_by_algebra};
use crate::state::{Edge, Machine, SymbolicId, Target, is_hidden};
use crate::term::{Substitution, Symbol, Term, TermId, Terms};
use crate::tuning::{MOST_GUESSED_STATES, MOST_GUESSES};

/// One expression is followed back through at most so many blocks.
const MOST_SPLIT_EXPRESSION: usize = 16;

/// Leaves just those edges open that the equations allow. It does nothing unless one of them has a product, since polyhedra
/// find the others.
pub(crate) fn cut_by_equations(machine: &mut Machine, flow: &mut Flow, interrupt: &Interrupt) {
    if flow.locations.len() > MOST_GUESSED_STATES {
        return;
    }
    let (tested, terms) = (tested_equations(machine, flow), &machine.interpreter.terms);
    let mut subterms = terms.subterms(&Vec::from_iter(tested.iter().map(|it| it.1)), |_| true).into_iter();
    if !subterms.any(|it| matches!(terms.get(it), Term::Binary(BinaryOp::Mul, ..))) {
        return;
    }
    let mut candidates = GlobalPredicates::default();
    for &(state, equation) in &tested {
        let is_declared = |&symbol: &TermId| !is_hidden(&machine.holder(state, symbol));
        if candidates.len() < MOST_GUESSES
            && machine.interpreter.terms.symbols(&[equation]).iter().all(is_declared)
        {
            candidates.share(machine, state, equation);
        }
    }
    let tested = tested.into_iter().into_group_map();
    let mut search = Search { machine, candidates, tested, holding: FxHashMap::default(), changed: vec![] };
    search.follow(flow.start, &[]);
    let mut open = FxHashSet::default();
    while let Some(state) = search.changed.pop() {
        if interrupt.is_raised() {
            return;
        }
        let known = Vec::from_iter(search.holding[&state].iter().map(|&it| (it, 1)));
        let terms = &mut search.machine.interpreter.terms;
        let condition = flow.locations[&state].condition.filter(|&it| !terms.facts(it).has_fresh);
        let truth = condition.and_then(|it| decide_by_algebra(terms, &known, &[it])[0]);
        for (answer, edge) in
            flow.open_edges(state).filter(|it| truth.is_none_or(|truth| usize::from(truth) == it.0))
        {
            open.insert((state, answer));
            search.follow(edge, &[condition.map(|it| (it, answer as u128)).as_slice(), &known].concat());
        }
    }
    flow.open = Some(open);
}

/// Each equation that a state tests. One over a temporary comes with its preconditions, back to where all its variables are the
/// program's own, since a check for overflow ends a block in the middle of an expression.
fn tested_equations(machine: &mut Machine, flow: &Flow) -> Vec<(SymbolicId, TermId)> {
    let edges = flow
        .locations
        .iter()
        .flat_map(|(&state, it)| it.edges.iter().map(move |edge| (edge.target, (state, edge.update))));
    let (entering, mut all) = (edges.into_group_map(), vec![]);
    for (&state, location) in &flow.locations {
        let mut next =
            location.condition.and_then(|it| Some((state, equation_of(&mut machine.interpreter.terms, it)?)));
        for _ in 0..MOST_SPLIT_EXPRESSION {
            // A fresh symbol means something else on each edge.
            let Some((state, equation)) =
                next.take().filter(|it| !machine.interpreter.terms.facts(it.1).has_fresh)
            else {
                break;
            };
            all.push((state, equation));
            let symbols = machine.interpreter.terms.symbols(&[equation]);
            if let Some(&[(source, update)]) = entering.get(&Target::State(state)).map(Vec::as_slice)
                && symbols.into_iter().any(|it| is_hidden(&machine.holder(state, it)))
            {
                let (mut before, terms) = (machine.precondition(update), &mut machine.interpreter.terms);
                let precondition = terms.substitute(equation, &mut before);
                next = equation_of(terms, precondition).map(|it| (source, it));
            }
        }
    }
    all
}

fn equation_of(terms: &mut Terms, condition: TermId) -> Option<TermId> {
    let (positive, _) = terms.strip_not(condition);
    matches!(terms.get(positive), Term::Binary(BinaryOp::Eq, ..)).then_some(positive)
}

struct Search<'s, 'a> {
    machine: &'s mut Machine<'a>,
    candidates: GlobalPredicates,
    /// The further ones of single states.
    tested: HashMap<SymbolicId, Vec<TermId>>,
    /// For each state that has been reached, the equations that are left.
    holding: FxHashMap<SymbolicId, Vec<TermId>>,
    /// The states whose edges have not been followed since they were reached, or last lost an equation.
    changed: Vec<SymbolicId>,
}

impl Search<'_, '_> {
    /// The known equations over the symbols of the edge's target, where those are copies plus constants. Halfway through
    /// a turn, an invariant is seldom one that the program tests.
    fn carried(&mut self, edge: Edge, known: &[Constraint]) -> Vec<TermId> {
        let definitions = self.machine.update(edge.update).definitions.clone();
        let (terms, mut inverse) = (&mut self.machine.interpreter.terms, Substitution::default());
        for (index, definition) in (0..).zip(definitions) {
            let (source, constant) = terms.split_constant(definition);
            if terms.old_index(source).is_some() {
                let own = terms.symbol(Symbol::Old(index), terms.width(definition));
                inverse.insert(source, terms.add_constant(own, constant.wrapping_neg()));
            }
        }
        let is_equation = |&&(term, value): &&Constraint| {
            value == 1 && matches!(terms.get(term), Term::Binary(BinaryOp::Eq, ..))
        };
        let equations = known.iter().filter(is_equation).map(|it| it.0);
        let covered = Vec::from_iter(
            equations.filter(|&it| terms.symbols(&[it]).iter().all(|it| inverse.contains_key(it))),
        );
        covered.into_iter().map(|it| terms.substitute(it, &mut inverse)).collect()
    }

    /// `known` holds in the edge's source.
    fn follow(&mut self, edge: Edge, known: &[Constraint]) {
        let Target::State(target) = edge.target else { return };
        let before = self.holding.get(&target).cloned();
        let equations = before.clone().unwrap_or_else(|| {
            let own = self.candidates.instances(self.machine, target);
            let tested = self.tested.get(&target).cloned().unwrap_or_default();
            own.into_iter().chain(tested).chain(self.carried(edge, known)).unique().collect()
        });
        let mut precondition = self.machine.precondition(edge.update);
        let terms = &mut self.machine.interpreter.terms;
        let wanted = Vec::from_iter(equations.iter().map(|&it| terms.substitute(it, &mut precondition)));
        let truths = decide_by_algebra(terms, known, &wanted);
        let kept =
            Vec::from_iter(equations.into_iter().zip(truths).filter(|it| it.1 == Some(true)).map(|it| it.0));
        if before.is_none_or(|before| before.len() > kept.len()) {
            self.holding.insert(target, kept);
            self.changed.push(target);
        }
    }
}
