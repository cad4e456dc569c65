//! Formula progression: what the rest of a word must satisfy, once its first letter is read.
//!
//! That is kept in disjunctive normal form, over literals and temporal terms. There are finitely many such forms.

use rustc_hash::FxHashMap;

use crate::TooLarge;
use crate::terms::{Node, Term, Terms, Until};

/// The most clauses of one form.
const MOST_CLAUSES: usize = 1 << 12;

/// A disjunction of conjunctions. Invariant: both are sorted, and nothing in them is redundant by [`implies`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dnf(Vec<Vec<Term>>);

/// Reads one letter.
pub(crate) struct Reader<'a> {
    terms: &'a mut Terms,
    letter: &'a mut dyn FnMut(usize) -> bool,
    known: FxHashMap<Term, Dnf>,
}

/// Whether `a` is `b`, or is the same until with a stricter bound. Without the latter, `G (a => F<=k b)` would
/// remember each set of deadlines, and not just the nearest.
fn implies(terms: &Terms, a: Term, b: Term) -> bool {
    match (terms.node(a), terms.node(b)) {
        (
            &Node::Until(own @ Until { within: Some(k), .. }),
            &Node::Until(other @ Until { within: Some(l), .. }),
        ) => Until { within: own.within, ..other } == own && if own.is_weak { k >= l } else { k <= l },
        _ => a == b,
    }
}

impl Dnf {
    pub(crate) fn constant(truth: bool) -> Self {
        Self(vec![Vec::new(); truth.into()])
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        self.0.first().map_or(Some(false), |clause| clause.is_empty().then_some(true))
    }

    pub(crate) fn of(terms: &Terms, term: Term) -> Result<Self, TooLarge> {
        match terms.node(term) {
            Node::And(parts) => {
                parts.iter().try_fold(Self::constant(true), |all, &it| all.and(&Self::of(terms, it)?, terms))
            }
            Node::Or(parts) => {
                parts.iter().try_fold(Self::constant(false), |all, &it| all.or(Self::of(terms, it)?, terms))
            }
            _ => Ok(Self(vec![vec![term]])),
        }
    }

    /// The clauses that are safety formulas: a word that violates one has a prefix that shows it.
    pub(crate) fn safe_part(&self, terms: &Terms) -> Self {
        let is_safe = |clause: &&Vec<Term>| clause.iter().all(|&it| !terms.shape(it).has_strong);
        Self(self.0.iter().filter(is_safe).cloned().collect())
    }

    fn or(mut self, other: Self, terms: &Terms) -> Result<Self, TooLarge> {
        let entails = |a: &[Term], b: &[Term]| b.iter().all(|&b| a.iter().any(|&a| implies(terms, a, b)));
        for clause in other.0 {
            if !self.0.iter().any(|known| entails(&clause, known)) {
                self.0.retain(|known| !entails(known, &clause));
                self.0.push(clause);
            }
        }
        self.0.sort_unstable();
        if self.0.len() > MOST_CLAUSES { Err(TooLarge) } else { Ok(self) }
    }

    fn and(&self, other: &Self, terms: &Terms) -> Result<Self, TooLarge> {
        if self.0.len() * other.0.len() > 4 * MOST_CLAUSES {
            return Err(TooLarge);
        }
        let both = |a: &[Term], b: &[Term]| {
            let mut clause = a.to_vec();
            for &new in b {
                if !clause.iter().any(|&known| implies(terms, known, new)) {
                    clause.retain(|&known| !implies(terms, new, known));
                    clause.push(new);
                }
            }
            clause.sort_unstable();
            clause
        };
        let clauses = self.0.iter().flat_map(|a| other.0.iter().map(move |b| both(a, b)));
        Self::constant(false).or(Self(clauses.collect()), terms)
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(terms: &'a mut Terms, letter: &'a mut dyn FnMut(usize) -> bool) -> Self {
        Self { terms, letter, known: FxHashMap::default() }
    }

    pub(crate) fn terms(&self) -> &Terms {
        self.terms
    }

    pub(crate) fn after(&mut self, form: &Dnf) -> Result<Dnf, TooLarge> {
        form.0.iter().try_fold(Dnf::constant(false), |any, clause| match any.truth() {
            Some(true) => Ok(any),
            _ => any.or(self.after_join(true, clause)?, self.terms),
        })
    }

    /// It stops at a part that decides the whole, so that fewer atoms are asked for.
    fn after_join(&mut self, is_and: bool, parts: &[Term]) -> Result<Dnf, TooLarge> {
        let mut whole = Dnf::constant(is_and);
        for &part in parts {
            if whole.truth() == Some(!is_and) {
                break;
            }
            let part = self.after_term(part)?;
            whole = if is_and { whole.and(&part, self.terms)? } else { whole.or(part, self.terms)? };
        }
        Ok(whole)
    }

    fn after_term(&mut self, term: Term) -> Result<Dnf, TooLarge> {
        if let Some(known) = self.known.get(&term) {
            return Ok(known.clone());
        }
        let rest = match self.terms.node(term).clone() {
            Node::Literal(atom, value) => Dnf::constant((self.letter)(atom) == value),
            Node::And(parts) => self.after_join(true, &parts)?,
            Node::Or(parts) => self.after_join(false, &parts)?,
            Node::Next(steps, inner) => {
                let later = self.terms.next(steps - 1, inner);
                Dnf::of(self.terms, later)?
            }
            Node::Until(until) => match self.after_term(until.goal)? {
                met if met.truth() == Some(true) => met,
                met => {
                    let later = match until.within {
                        Some(steps) => self.terms.until(Until { within: Some(steps - 1), ..until }),
                        None => term,
                    };
                    let goes_on =
                        self.after_term(until.stay)?.and(&Dnf::of(self.terms, later)?, self.terms)?;
                    met.or(goes_on, self.terms)?
                }
            },
            Node::Recurs(_) | Node::Persists(_) => unreachable!("a component has no limit formula inside"),
        };
        self.known.insert(term, rest.clone());
        Ok(rest)
    }
}
