//! The canonical form of the terms in a state, which lets equal states meet and keeps symbolic states few.
//!
//! A stored term is wiring over symbols, over symbols plus constants, and over short linear combinations of
//! symbols that the state holds anyway. Any other subterm becomes a symbol of its own, the same one wherever
//! it occurs, and symbols are numbered as they are met. So copies, byte swaps, constant differences and
//! changes of unit survive, and every other relation is left to predicates.

use frontend::cfg::OFFSET_BITS;

use crate::term::{Substitution, Symbol, Term, TermId, Terms};
use crate::tuning::MOST_COMBINED;

pub(super) struct Generaliser {
    constants: Substitution,
    /// From terms of the running block to terms over the new symbols.
    renamed: Substitution,
    /// What each new symbol stands for.
    pub(super) definitions: Vec<TermId>,
    /// The short combinations that became symbols, since not all of their summands had been met.
    given_up: Vec<TermId>,
}

impl Generaliser {
    /// `constants` gives values to some of the old symbols.
    pub(super) fn new(constants: Substitution) -> Self {
        Self { renamed: constants.clone(), constants, definitions: vec![], given_up: vec![] }
    }

    /// If a combination was met before its summands, forgets everything but for those, and returns true.
    pub(super) fn start_again(&mut self, terms: &mut Terms) -> bool {
        let summands = self.given_up.iter().map(|&sum| terms.get(sum).children());
        let is_held = |&summand: &TermId| match terms.get(summand) {
            Term::Extract(..) | Term::Concat(_) | Term::Repeat(_) => {
                self.is_wiring_over_symbols(terms, summand)
            }
            _ => self.is_plain(terms, summand),
        };
        let held: Vec<TermId> = summands.filter(|summands| summands.iter().all(is_held)).flatten().collect();
        if !held.is_empty() {
            *self = Self::new(std::mem::take(&mut self.constants));
            for &summand in &held {
                self.generalise(terms, summand);
            }
        }
        !held.is_empty()
    }

    pub(super) fn generalise(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        if !terms.facts(term).has_symbol() {
            return term;
        }
        if let Some(&known) = self.renamed.get(&term) {
            return known;
        }
        let result = match terms.get(term) {
            Term::Extract(..) | Term::Concat(_) | Term::Repeat(_) | Term::Not(_) => {
                terms.map_children(term, &mut |terms, child| self.generalise(terms, child))
            }
            Term::Sum(constant, summands) => {
                let (has_offset, is_short) = (*constant != 0, summands.len() <= MOST_COMBINED);
                if is_short && summands.iter().all(|&(summand, _)| self.is_plain(terms, summand)) {
                    terms.map_children(term, &mut |terms, child| self.generalise(terms, child))
                } else {
                    self.given_up.extend((is_short && is_combination(terms, term)).then_some(term));
                    if has_offset { self.generalise_offset(terms, term) } else { self.name(terms, term) }
                }
            }
            _ => self.name(terms, term),
        };
        self.renamed.insert(term, result);
        result
    }

    /// Whether the summand `term` needs no new symbol, and will put no sum inside wiring, which could nest
    /// without end.
    fn is_plain(&self, terms: &Terms, term: TermId) -> bool {
        let is_offset = |&known: &TermId| is_offset_symbol(terms, known);
        self.renamed.get(&term).is_some_and(is_offset) || self.is_wiring_over_symbols(terms, term)
    }

    fn is_wiring_over_symbols(&self, terms: &Terms, term: TermId) -> bool {
        match terms.get(term) {
            Term::Const(_) => true,
            wiring @ (Term::Extract(..) | Term::Concat(_) | Term::Repeat(_)) => {
                wiring.children().iter().all(|&child| self.is_wiring_over_symbols(terms, child))
            }
            _ => self
                .renamed
                .get(&term)
                .is_some_and(|&known| matches!(terms.get(known), Term::Symbol(_) | Term::Const(_))),
        }
    }

    /// Where `base + constant` is met before `base`, it becomes the symbol, so that a counter which starts
    /// anywhere has one symbolic state. An address keeps its constant, which suggests the object that it points into.
    fn generalise_offset(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        let (base, constant) = terms.split_constant(term);
        let is_address = terms.width(term) == 64 && (1 << (OFFSET_BITS - 1)..1 << 63).contains(&constant);
        let named = match self.renamed.get(&base) {
            Some(&known) if is_offset_symbol(terms, known) => known,
            // Wiring inside a sum could nest without end.
            Some(_) => return self.name(terms, term),
            None => {
                let shift = if is_address { 0 } else { constant };
                let shifted = terms.add_constant(base, shift);
                let symbol = self.name(terms, shifted);
                let named = terms.add_constant(symbol, shift.wrapping_neg());
                self.renamed.insert(base, named);
                named
            }
        };
        terms.add_constant(named, constant)
    }

    /// A new symbol that stands for `term`.
    pub(super) fn name(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        self.definitions.push(term);
        terms.symbol(Symbol::Old(self.definitions.len() as u32 - 1), terms.width(term))
    }
}

/// Whether `term` is a sum, other than a constant plus one term that is no wiring.
fn is_combination(terms: &Terms, term: TermId) -> bool {
    let is_wiring = |term| matches!(terms.get(term), Term::Extract(..) | Term::Concat(_) | Term::Repeat(_));
    matches!(terms.get(term), Term::Sum(_, summands) if !matches!(summands[..], [(base, 1)] if !is_wiring(base)))
}

/// Whether `term`, which is stored, is a symbol, a constant, or a sum.
fn is_offset_symbol(terms: &Terms, term: TermId) -> bool {
    matches!(terms.get(term), Term::Symbol(_) | Term::Const(_) | Term::Sum(..))
}
