//! The canonical form of a state, which lets equal states meet and keeps them few.
//!
//! Objects are numbered as they are met, so those that nothing points to are dropped, and it does not matter in
//! which order they were allocated.
//!
//! A stored term just moves bits of symbols, of symbols plus constants, and of short linear combinations of symbols
//! that the state holds anyway. Any other subterm becomes a symbol of its own, the same one wherever it occurs, and
//! symbols too are numbered as they are met. So copies, byte swaps, constant differences and changes of unit
//! survive, and every other relation is left to predicates.

use frontend::cfg::{BinaryOp, signed};

use crate::term::{ObjectId, Opaque, Substitution, Symbol, Term, TermId, Terms};
use crate::tuning::{MOST_COMBINED, MOST_KEPT_DISTANCE};

/// The numbers that objects have in the stored state.
#[derive(Default)]
pub(super) struct Numbering {
    /// The objects before this one keep their numbers.
    first: usize,
    numbers: Vec<Option<ObjectId>>,
    next: usize,
    /// Those that are no slots, in the order of their numbers.
    pub(super) others: Vec<ObjectId>,
}

impl Numbering {
    /// The slots are numbered by their places on the stack. There are `count` objects.
    pub(super) fn new(first: ObjectId, slots: &[Option<ObjectId>], count: usize) -> Self {
        let mut numbers = vec![None; count - first.index()];
        for (place, slot) in slots.iter().enumerate() {
            slot.iter().for_each(|slot| numbers[slot.index() - first.index()] = Some(first + place));
        }
        Self { first: first.index(), numbers, next: first.index() + slots.len(), others: vec![] }
    }

    /// One that moves `count` objects into a state that has `next` already. Those that are `known` there come with their numbers.
    pub(super) fn among(first: ObjectId, count: usize, known: &[(ObjectId, ObjectId)], next: usize) -> Self {
        let mut numbering = Self { next, ..Self::new(first, &[], count) };
        known.iter().for_each(|&(old, new)| numbering.numbers[old.index() - first.index()] = Some(new));
        numbering
    }

    pub(super) fn number(&mut self, object: ObjectId) -> ObjectId {
        let Some(index) = object.index().checked_sub(self.first) else { return object };
        *self.numbers[index].get_or_insert_with(|| {
            self.others.push(object);
            self.next += 1;
            ObjectId::new(self.next - 1)
        })
    }
}

#[derive(Default)]
pub(super) struct Generaliser {
    pub(super) objects: Numbering,
    /// Whether it just numbers the objects, and leaves terms as they are.
    pub(super) keeps_terms: bool,
    /// A term that is no deeper than this keeps its operator.
    pub(super) most_kept: u8,
    /// How many nodes of memory it has been applied to.
    pub(super) rewritten_nodes: u64,
    replacements: Substitution,
    /// The oldest term that is replaced.
    first_replaced: Option<TermId>,
    /// The old symbols that are replaced by terms over the others.
    ties: Substitution,
    /// From terms of the running block to terms over the new symbols.
    renamed: Substitution,
    /// What each new symbol stands for.
    pub(super) definitions: Vec<TermId>,
    /// The short combinations that became symbols, since not all of their summands had been met.
    given_up: Vec<TermId>,
}

impl Generaliser {
    /// `replacements` gives constants for some of the old symbols. If it keeps its terms, any may replace any other.
    pub(super) fn new(replacements: Substitution) -> Self {
        Self {
            renamed: replacements.clone(),
            first_replaced: replacements.keys().min().copied(),
            replacements,
            ..Self::default()
        }
    }

    pub(super) fn with_ties(ties: Substitution) -> Self {
        Self { ties, ..Self::default() }
    }

    pub(super) fn changes_no_symbol(&self) -> bool {
        self.keeps_terms && self.replacements.is_empty() && self.ties.is_empty()
    }

    /// If a linear combination became a symbol just because its summands were met later, resets the numbering to those
    /// summands alone and returns true. The caller then encodes the state again.
    pub(super) fn start_again(&mut self, terms: &mut Terms) -> bool {
        let summands = self.given_up.iter().map(|&sum| terms.get(sum).children());
        let is_held = |&summand: &TermId| match terms.get(summand) {
            Term::Extract(..) | Term::Concat(_) | Term::Repeat(_) => {
                self.just_rearranges_symbols(terms, summand)
            }
            _ => self.is_plain(terms, summand),
        };
        let held: Vec<TermId> = summands.filter(|summands| summands.iter().all(is_held)).flatten().collect();
        if !held.is_empty() {
            *self = Self {
                most_kept: self.most_kept,
                ties: std::mem::take(&mut self.ties),
                ..Self::new(std::mem::take(&mut self.replacements))
            };
            for &summand in &held {
                self.generalise(terms, summand);
            }
        }
        !held.is_empty()
    }

    pub(super) fn generalise(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        let term = if self.ties.is_empty() { term } else { terms.substitute(term, &mut self.ties) };
        if !terms.facts(term).has_symbol() && !terms.facts(term).has_address {
            return term;
        } else if self.keeps_terms && !terms.facts(term).has_address {
            return self
                .first_replaced
                .map_or(term, |first| terms.substitute_from(first, term, &mut self.replacements));
        }
        if let Some(&known) = self.renamed.get(&term) {
            return known;
        }
        if let Some((object, offset)) = terms.split_address(term) {
            let base = terms.opaque(Opaque::Address(self.objects.number(object)), terms.width(term));
            let offset = self.generalise(terms, offset);
            return terms.binary(BinaryOp::Add, base, offset);
        }
        let result = match terms.get(term) {
            Term::Extract(..) | Term::Concat(_) | Term::Repeat(_) | Term::Not(_) => {
                terms.map_children(term, &mut |terms, child| self.generalise(terms, child))
            }
            _ if (1..=self.most_kept).contains(&terms.facts(term).depth) => {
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

    /// Whether the summand `term` needs no new symbol, and will put no sum inside a slice or a concatenation. Those
    /// could nest without end.
    fn is_plain(&self, terms: &Terms, term: TermId) -> bool {
        let is_offset = |&known: &TermId| is_offset_symbol(terms, known);
        self.renamed.get(&term).is_some_and(is_offset) || self.just_rearranges_symbols(terms, term)
    }

    fn just_rearranges_symbols(&self, terms: &Terms, term: TermId) -> bool {
        match terms.get(term) {
            Term::Const(_) => true,
            rearrangement @ (Term::Extract(..) | Term::Concat(_) | Term::Repeat(_)) => {
                rearrangement.children().iter().all(|&child| self.just_rearranges_symbols(terms, child))
            }
            _ => self
                .renamed
                .get(&term)
                .is_some_and(|&known| matches!(terms.get(known), Term::Symbol(_) | Term::Const(_))),
        }
    }

    /// Where `base + constant` is met before `base`, it becomes the symbol, so that a counter which starts
    /// anywhere has one symbolic state.
    fn generalise_offset(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        let (base, constant) = terms.split_constant(term);
        let named = match self.renamed.get(&base) {
            Some(&known) if is_offset_symbol(terms, known) => known,
            // Slices and concatenations inside a sum could nest without end.
            Some(_) => return self.name(terms, term),
            None => {
                let symbol = self.name(terms, term);
                let named = terms.add_constant(symbol, constant.wrapping_neg());
                self.renamed.insert(base, named);
                named
            }
        };
        terms.add_constant(named, constant)
    }

    /// Whether the state so far has a symbol for the term.
    pub(super) fn has_named(&self, term: TermId) -> bool {
        self.definitions.contains(&term)
    }

    /// The term over the new symbols, if each of its own has been copied to one so far.
    pub(super) fn over_copies(&self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        let copy = |terms: &mut Terms, symbol: TermId| {
            let index = self.definitions.iter().position(|&it| it == symbol)?;
            Some((symbol, terms.symbol(Symbol::Old(index as u32), terms.width(symbol))))
        };
        let copies: Option<Substitution> =
            terms.symbols(&[term]).into_iter().map(|it| copy(terms, it)).collect();
        Some(terms.substitute(term, &mut copies?))
    }

    /// As [`Self::over_copies`], if the term is a symbol plus a small constant other than 0.
    pub(super) fn near_copy(&self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        let (base, constant) = terms.split_constant(term);
        let distance = signed(constant, terms.width(term)).unsigned_abs();
        (matches!(terms.get(base), Term::Symbol(_)) && (1..=MOST_KEPT_DISTANCE).contains(&distance))
            .then_some(())?;
        self.over_copies(terms, term)
    }

    /// A symbol of its own for a number, or for the offset of an address.
    pub(super) fn forget(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        match terms.split_address(term) {
            Some((object, offset)) => {
                let base = terms.opaque(Opaque::Address(self.objects.number(object)), terms.width(term));
                let offset = self.name(terms, offset);
                terms.binary(BinaryOp::Add, base, offset)
            }
            None if terms.facts(term).has_opaque => self.generalise(terms, term),
            None => self.name(terms, term),
        }
    }

    /// A new symbol that stands for `term`.
    pub(super) fn name(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        self.definitions.push(term);
        terms.symbol(Symbol::Old(self.definitions.len() as u32 - 1), terms.width(term))
    }
}

/// Whether `term` is a sum. A constant plus one term counts just if that term is a slice, a concatenation or a
/// repetition.
fn is_combination(terms: &Terms, term: TermId) -> bool {
    let is_rearrangement =
        |term| matches!(terms.get(term), Term::Extract(..) | Term::Concat(_) | Term::Repeat(_));
    matches!(terms.get(term), Term::Sum(_, summands) if !matches!(summands[..], [(base, 1)] if !is_rearrangement(base)))
}

/// Whether `term`, which is stored, is a symbol, a constant, or a sum.
fn is_offset_symbol(terms: &Terms, term: TermId) -> bool {
    matches!(terms.get(term), Term::Symbol(_) | Term::Const(_) | Term::Sum(..))
}
