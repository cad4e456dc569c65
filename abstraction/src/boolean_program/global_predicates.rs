//! Predicates that belong to no symbolic state. They are over variables, by name, and every symbolic state that holds those
//! variables observes them.

use frontend::cfg::Width;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::UserPredicate;
use crate::state::{Machine, ScalarId, SymbolicId};
use crate::term::{Substitution, Symbol, Term, TermId, Terms};

#[derive(Default)]
pub(crate) struct GlobalPredicates {
    /// In a predicate, old symbol `i` is variable `i`.
    variables: IndexSet<(String, Width), FxBuildHasher>,
    predicates: IndexSet<TermId, FxBuildHasher>,
}

impl GlobalPredicates {
    fn variable(&mut self, terms: &mut Terms, name: String, width: Width) -> TermId {
        terms.symbol(Symbol::Old(self.variables.insert_full((name, width)).0 as u32), width)
    }

    pub(crate) fn len(&self) -> usize {
        self.predicates.len()
    }

    /// Adds the predicate that the first variable is at most the second.
    pub(crate) fn order(&mut self, terms: &mut Terms, names: [String; 2], width: Width) {
        let [low, high] = names.map(|name| self.variable(terms, name, width));
        self.predicates.insert(terms.below(high, low));
    }

    /// Adds the whole value of a variable.
    pub(crate) fn observe(&mut self, machine: &mut Machine, scalar: ScalarId) {
        let (name, width) = (machine.name(scalar), machine.variable(scalar).width);
        let value = self.variable(&mut machine.interpreter.terms, name, width);
        self.predicates.insert(value);
    }

    pub(crate) fn add_user_predicate(&mut self, terms: &mut Terms, predicate: &UserPredicate) {
        let term = predicate.term(terms, &mut |terms, name, width| self.variable(terms, name.into(), width));
        self.predicates.extend(term);
    }

    /// Shares a term over the symbols of `symbolic`, if variables hold all of those.
    pub(crate) fn share(&mut self, machine: &mut Machine, symbolic: SymbolicId, term: TermId) {
        let mut lifting = Substitution::default();
        for (name, value) in machine.named_values(symbolic) {
            let terms = &mut machine.interpreter.terms;
            let (symbol, constant) = terms.split_constant(value);
            if matches!(terms.get(symbol), Term::Symbol(_)) && !lifting.contains_key(&symbol) {
                let variable = self.variable(terms, name, terms.width(value));
                lifting.insert(symbol, terms.add_constant(variable, constant.wrapping_neg()));
            }
        }
        self.predicates.extend(substitute_all(&mut machine.interpreter.terms, term, lifting));
    }

    /// The predicates whose variables `symbolic` holds, as terms over its symbols.
    pub(crate) fn instances(&self, machine: &mut Machine, symbolic: SymbolicId) -> Vec<TermId> {
        if self.predicates.is_empty() {
            return vec![];
        }
        let mut values = Substitution::default();
        for (name, value) in machine.named_values(symbolic) {
            let width = machine.interpreter.terms.width(value);
            if let Some(index) = self.variables.get_index_of(&(name, width)) {
                values.insert(machine.interpreter.terms.symbol(Symbol::Old(index as u32), width), value);
            }
        }
        let instance =
            |&predicate: &TermId| substitute_all(&mut machine.interpreter.terms, predicate, values.clone());
        self.predicates.iter().filter_map(instance).collect()
    }
}

/// `term` under `substitution`, if that replaces each of its symbols.
fn substitute_all(terms: &mut Terms, term: TermId, mut substitution: Substitution) -> Option<TermId> {
    let is_complete = terms.symbols(&[term]).iter().all(|symbol| substitution.contains_key(symbol));
    is_complete.then(|| terms.substitute(term, &mut substitution))
}
