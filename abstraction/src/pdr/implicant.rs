//! Model-based projection: from one state that leads into a cube, to a cube of states that all do with the same choices.
//!
//! Its literals are the program's own comparisons, as they read on the paths that the model takes. So a lemma is over
//! words and not over their bits.

use std::collections::BTreeSet;

use frontend::cfg::BinaryOp::{And, Or};
use rustc_hash::FxHashSet;

use crate::solver::Incremental;
use crate::term::{Substitution, Term, TermId, Terms};

/// Literals over the old symbols, sorted, and values for some fresh ones. Together they imply the `wanted` bits, which
/// hold in the solver's last model.
pub(super) fn implicant(
    terms: &mut Terms,
    solver: &mut Incremental,
    wanted: &[TermId],
) -> (Vec<TermId>, Substitution) {
    let (literals, choices, resolved, justified) = Default::default();
    let mut search = Search { solver, literals, choices, resolved, justified };
    wanted.iter().for_each(|&bit| search.justify(terms, bit));
    (search.literals.into_iter().collect(), search.choices)
}

struct Search<'s> {
    solver: &'s mut Incremental,
    literals: BTreeSet<TermId>,
    choices: Substitution,
    resolved: Substitution,
    justified: FxHashSet<TermId>,
}

impl Search<'_> {
    /// Adds literals under which the bit keeps its value.
    fn justify(&mut self, terms: &mut Terms, bit: TermId) {
        if !self.justified.insert(bit) {
            return;
        }
        let value = self.solver.value(terms, bit);
        match *terms.get(bit) {
            Term::Binary(op @ (And | Or), a, b) if (op == Or) == (value == 1) => {
                let deciding = [a, b].into_iter().filter(|&it| self.solver.value(terms, it) == value);
                let cheapest =
                    deciding.min_by_key(|it| (!self.justified.contains(it), terms.facts(*it).depth));
                cheapest.into_iter().for_each(|it| self.justify(terms, it));
            }
            Term::Ite(condition, then, otherwise) => {
                let arm = self.arm(terms, condition, [otherwise, then]);
                self.justify(terms, arm);
            }
            ref other
                if other.children().iter().all(|&it| terms.width(it) == 1)
                    && !matches!(other, Term::Symbol(_)) =>
            {
                other.children().into_iter().for_each(|it| self.justify(terms, it));
            }
            _ => {
                let atom = self.resolve_operands(terms, bit);
                if terms.as_constant(atom).is_none() {
                    self.literals.insert(if value == 1 { atom } else { terms.not(atom) });
                }
            }
        }
    }

    fn arm(&mut self, terms: &mut Terms, condition: TermId, arms: [TermId; 2]) -> TermId {
        self.justify(terms, condition);
        arms[self.solver.value(terms, condition) as usize]
    }

    /// A term with no conditions and no fresh symbols, which is equal to this one under the literals and the choices.
    fn resolve(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        if let Some(&known) = self.resolved.get(&term) {
            return known;
        }
        let result = match *terms.get(term) {
            Term::Ite(condition, then, otherwise) => {
                let arm = self.arm(terms, condition, [otherwise, then]);
                self.resolve(terms, arm)
            }
            Term::Binary(..) if terms.width(term) == 1 => {
                self.justify(terms, term);
                self.value(terms, term)
            }
            _ => self.resolve_operands(terms, term),
        };
        *self.resolved.entry(term).or_insert(result)
    }

    fn resolve_operands(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        if terms.fresh_index(term).is_none() {
            return terms.map_children(term, &mut |terms, operand| self.resolve(terms, operand));
        }
        let value = self.value(terms, term);
        *self.choices.entry(term).or_insert(value)
    }

    fn value(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        let bits = self.solver.value(terms, term);
        terms.constant(bits, terms.width(term))
    }
}
