//! Counters: terms that pick among constants and add them up, whatever their conditions read.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Substitution, Term, TermId, Terms};
use crate::tuning::MOST_FORKED;

/// So many operators may lie between a counter and the offset that is computed from it.
const MOST_OPERATORS: usize = 8;

#[derive(Default)]
pub(super) struct Counters {
    is_counter: FxHashMap<TermId, bool>,
    values: FxHashMap<TermId, Option<Rc<BTreeSet<u128>>>>,
    /// The conjuncts, and their parts, in which counters have been looked for.
    examined: FxHashSet<TermId>,
}

impl Counters {
    /// Replacements that hold each counter still outside the path `condition`, if a new conjunct of that tests it.
    ///
    /// On the runs that have left a loop at its limit, the counter's term would go on counting. Those values never
    /// matter, but there are more with each turn, and a diagram has to tell them all apart.
    pub(super) fn held_still(&mut self, terms: &mut Terms, condition: &[TermId]) -> Substitution {
        let is_selection = |it: TermId| matches!(terms.get(it), Term::Ite(..)) && terms.width(it) > 1;
        let old = condition.iter().rposition(|it| self.examined.contains(it)).map_or(0, |last| last + 1);
        let mut tested =
            terms.subterms(&condition[old..], |it| !self.examined.contains(&it) && !is_selection(it));
        self.examined.extend(&tested);
        tested.retain(|&it| is_selection(it) && self.is_counter(terms, it));
        let freeze = |counter: TermId| {
            let holds = terms.conjunction(condition);
            let least = terms.constant(terms.facts(counter).least, terms.width(counter));
            (counter, terms.ite(holds, counter, least))
        };
        tested.into_iter().map(freeze).collect()
    }

    fn is_counter(&mut self, terms: &Terms, term: TermId) -> bool {
        if let Some(&known) = self.is_counter.get(&term) {
            return known;
        }
        let is_counter = match *terms.get(term) {
            _ if terms.width(term) == 1 => true,
            Term::Symbol(_) | Term::Opaque(_) | Term::Binary(..) => false,
            ref other => other.children().into_iter().all(|it| self.is_counter(terms, it)),
        };
        *self.is_counter.entry(term).or_insert(is_counter)
    }

    /// A counter of which `term` is a function that takes no value twice. Returns it, with each value that it may have
    /// and the value of `term` for that, in the order of the former.
    pub(super) fn cases(&mut self, terms: &mut Terms, term: TermId) -> Option<(TermId, Vec<[u128; 2]>)> {
        let (counter, cases) = sources(terms, term).into_iter().rev().find_map(|counter| {
            let values = self.values(terms, counter)?;
            let case = |&value: &u128| {
                let constant = terms.constant(value, terms.width(counter));
                let result =
                    terms.substitute_from(counter, term, &mut Substitution::from_iter([(counter, constant)]));
                Some([value, terms.as_constant(result)?])
            };
            Some((counter, values.iter().map(case).collect::<Option<Vec<_>>>()?))
        })?;
        let results = FxHashSet::from_iter(cases.iter().map(|&[_, result]| result));
        (results.len() == cases.len()).then_some((counter, cases))
    }

    /// Some values among which are all that the term can have. None if they are too many.
    fn values(&mut self, terms: &mut Terms, term: TermId) -> Option<Rc<BTreeSet<u128>>> {
        if let Some(known) = self.values.get(&term) {
            return known.clone();
        }
        let values = self.find_values(terms, term).filter(|it| it.len() <= MOST_FORKED).map(Rc::new);
        self.values.entry(term).or_insert(values).clone()
    }

    fn find_values(&mut self, terms: &mut Terms, term: TermId) -> Option<BTreeSet<u128>> {
        let mut operands = terms.get(term).children();
        operands.retain(|it| terms.as_constant(*it).is_none());
        match (terms.get(term), &operands[..]) {
            (&Term::Const(bits), _) => Some([bits].into()),
            _ if terms.width(term) == 1 => Some([0, 1].into()),
            (&Term::Ite(_, a, b), _) => Some(&*self.values(terms, a)? | &*self.values(terms, b)?),
            (_, &[operand]) => {
                let values = self.values(terms, operand)?;
                let result = |&value: &u128| {
                    let value = terms.constant(value, terms.width(operand));
                    let result =
                        terms.map_children(term, &mut |_, it| if it == operand { value } else { it });
                    terms.as_constant(result)
                };
                values.iter().map(result).collect()
            }
            _ => None,
        }
    }
}

/// The term, the first wide operand that it is computed from, that of the operand, and so on.
pub(super) fn sources(terms: &Terms, term: TermId) -> Vec<TermId> {
    let operand = |&it: &TermId| {
        terms.get(it).children().into_iter().find(|&it| terms.width(it) > 1 && terms.facts(it).has_symbol())
    };
    std::iter::successors(Some(term), operand).take(MOST_OPERATORS).collect()
}
