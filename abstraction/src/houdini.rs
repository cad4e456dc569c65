//! Invariants among the program's own equations, by the method of Houdini (Flanagan and Leino).
//!
//! Each state starts with all of those that its variables can express, and loses each that some edge into it does not
//! keep. That is decided by algebra alone, so an equation between products costs no more than another.

use frontend::cfg::BinaryOp;
use games::Interrupt;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::boolean_program::GlobalPredicates;
use crate::flow::Flow;
use crate::solver::{Constraint, decide_by_algebra};
use crate::state::{Edge, Machine, SymbolicId, Target};
use crate::term::{Substitution, Symbol, Term, TermId, Terms};
use crate::tuning::{MOST_GUESSED_STATES, MOST_GUESSES};

/// Leaves just those edges open that the equations allow. It does nothing unless one of them has a product, since polyhedra
/// find the others.
pub(crate) fn cut_by_equations(machine: &mut Machine, flow: &mut Flow, interrupt: &Interrupt) {
    let terms = &mut machine.interpreter.terms;
    let tested =
        flow.locations.iter().filter_map(|(&state, it)| Some((state, equation_of(terms, it.condition?)?)));
    let tested = Vec::from_iter(tested);
    let mut subterms = terms.subterms(&Vec::from_iter(tested.iter().map(|it| it.1)), |_| true).into_iter();
    if flow.locations.len() > MOST_GUESSED_STATES
        || !subterms.any(|it| matches!(terms.get(it), Term::Binary(BinaryOp::Mul, ..)))
    {
        return;
    }
    let mut candidates = GlobalPredicates::default();
    for (state, equation) in tested {
        if candidates.len() < MOST_GUESSES {
            candidates.share(machine, state, equation);
        }
    }
    let mut search = Search { machine, candidates, holding: FxHashMap::default(), changed: vec![] };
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

fn equation_of(terms: &mut Terms, condition: TermId) -> Option<TermId> {
    let (positive, _) = terms.strip_not(condition);
    matches!(terms.get(positive), Term::Binary(BinaryOp::Eq, ..)).then_some(positive)
}

struct Search<'s, 'a> {
    machine: &'s mut Machine<'a>,
    candidates: GlobalPredicates,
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
            own.into_iter().chain(self.carried(edge, known)).unique().collect()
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
