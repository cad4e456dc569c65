//! Formulas in negation normal form. Equal ones are stored once, and each constructor simplifies.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Formula, Steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

pub(crate) const TRUE: Term = Term(0);
pub(crate) const FALSE: Term = Term(1);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// An atom, with the value that it must have.
    Literal(usize, bool),
    /// The conjunction of no terms is true.
    And(Vec<Term>),
    Or(Vec<Term>),
    /// After so many steps, at least 1.
    Next(u64, Term),
    Until(Until),
    /// `G F`. It and `F G` are the *limit* formulas, whose truth no prefix changes.
    Recurs(Term),
    /// `F G`.
    Persists(Term),
}

/// `stay U goal`, or `stay W goal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Until {
    pub(crate) stay: Term,
    pub(crate) goal: Term,
    /// Whether it also holds if `stay` holds throughout.
    pub(crate) is_weak: bool,
    /// The last step that it looks at, which is at least 1.
    pub(crate) within: Option<u64>,
}

/// What occurs in a term, outside its limit formulas. An until with a bound is neither strong nor weak here, since it
/// could be written out with `X`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub(crate) has_strong: bool,
    pub(crate) has_weak: bool,
    pub(crate) has_strong_under_weak: bool,
    pub(crate) has_weak_under_strong: bool,
    pub(crate) has_limit: bool,
}

pub(crate) struct Terms {
    nodes: IndexMap<Node, Shape, FxBuildHasher>,
    negations: FxHashMap<Term, Term>,
}

impl Until {
    pub(crate) fn strong(stay: Term, goal: Term) -> Self {
        Self { stay, goal, is_weak: false, within: None }
    }

    pub(crate) fn always(stay: Term) -> Self {
        Self { stay, goal: FALSE, is_weak: true, within: None }
    }
}

impl Node {
    pub(crate) fn operands(&self) -> Vec<Term> {
        match self {
            Self::Literal(..) => Vec::new(),
            Self::And(all) | Self::Or(all) => all.clone(),
            Self::Next(_, inner) | Self::Recurs(inner) | Self::Persists(inner) => vec![*inner],
            Self::Until(until) => vec![until.stay, until.goal],
        }
    }

    pub(crate) fn is_limit(&self) -> bool {
        matches!(self, Self::Recurs(_) | Self::Persists(_))
    }
}

impl Terms {
    pub(crate) fn new() -> Self {
        let nodes = [Node::And(Vec::new()), Node::Or(Vec::new())].map(|it| (it, Shape::default()));
        Self { nodes: nodes.into_iter().collect(), negations: FxHashMap::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn node(&self, term: Term) -> &Node {
        self.nodes.get_index(term.0 as usize).expect("it was interned here").0
    }

    pub(crate) fn shape(&self, term: Term) -> Shape {
        self.nodes[term.0 as usize]
    }

    fn intern(&mut self, node: Node) -> Term {
        let mut shape = Shape { has_limit: node.is_limit(), ..Shape::default() };
        for inner in node.operands().into_iter().filter(|_| !node.is_limit()).map(|it| self.shape(it)) {
            shape.has_strong |= inner.has_strong;
            shape.has_weak |= inner.has_weak;
            shape.has_strong_under_weak |= inner.has_strong_under_weak;
            shape.has_weak_under_strong |= inner.has_weak_under_strong;
            shape.has_limit |= inner.has_limit;
        }
        if let Node::Until(Until { is_weak, within: None, .. }) = node {
            shape.has_strong_under_weak |= is_weak && shape.has_strong;
            shape.has_weak_under_strong |= !is_weak && shape.has_weak;
            shape.has_weak |= is_weak;
            shape.has_strong |= !is_weak;
        }
        Term(self.nodes.insert_full(node, shape).0 as u32)
    }

    pub(crate) fn of(&mut self, formula: &Formula) -> Term {
        match formula {
            Formula::Constant(true) => TRUE,
            Formula::Constant(false) => FALSE,
            Formula::Atom(atom) => self.intern(Node::Literal(*atom, true)),
            Formula::Not(inner) => {
                let inner = self.of(inner);
                self.negation(inner)
            }
            Formula::And(all) | Formula::Or(all) => {
                let all: Vec<_> = all.iter().map(|it| self.of(it)).collect();
                self.join(matches!(formula, Formula::And(_)), all)
            }
            Formula::Next(inner) => {
                let inner = self.of(inner);
                self.next(1, inner)
            }
            Formula::Until(stay, steps, goal) => {
                let (stay, goal) = (self.of(stay), self.of(goal));
                self.until_between(stay, *steps, goal)
            }
            Formula::Release(left, steps, right) => {
                let [stay, goal] = [left, right].map(|it| self.of(it)).map(|it| self.negation(it));
                let until = self.until_between(stay, *steps, goal);
                self.negation(until)
            }
        }
    }

    fn until_between(&mut self, stay: Term, Steps { from, to }: Steps, goal: Term) -> Term {
        let later = self.until(Until { within: to.map(|to| to - from), ..Until::strong(stay, goal) });
        let Some(last) = from.checked_sub(1) else { return later };
        let parts = [self.until(Until { within: Some(last), ..Until::always(stay) }), self.next(from, later)];
        self.and(parts)
    }

    pub(crate) fn and(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.join(true, parts)
    }

    pub(crate) fn or(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.join(false, parts)
    }

    fn join(&mut self, is_and: bool, parts: impl IntoIterator<Item = Term>) -> Term {
        let (mut all, decisive) = (Vec::new(), if is_and { FALSE } else { TRUE });
        for part in parts {
            match (self.node(part), is_and) {
                _ if part == decisive => return decisive,
                (Node::And(inner), true) | (Node::Or(inner), false) => all.extend(inner),
                _ => all.push(part),
            }
        }
        all.sort_unstable();
        all.dedup();
        match all[..] {
            [only] => only,
            _ => self.intern(if is_and { Node::And(all) } else { Node::Or(all) }),
        }
    }

    fn ignores_prefixes(&self, term: Term) -> bool {
        term == TRUE || term == FALSE || self.node(term).is_limit()
    }

    pub(crate) fn next(&mut self, steps: u64, inner: Term) -> Term {
        if steps == 0 || self.ignores_prefixes(inner) { inner } else { self.intern(Node::Next(steps, inner)) }
    }

    pub(crate) fn until(&mut self, until @ Until { stay, goal, is_weak, within }: Until) -> Term {
        let cannot_wait = !is_weak && (within == Some(0) || self.ignores_prefixes(goal));
        if goal == TRUE || stay == FALSE || stay == goal || cannot_wait {
            return goal;
        } else if is_weak && (within == Some(0) || self.ignores_prefixes(stay)) {
            return self.or([stay, goal]);
        } else if within.is_some() || (if is_weak { goal != FALSE } else { stay != TRUE }) {
            return self.intern(Node::Until(until));
        }
        // It is `G stay` or `F goal`.
        let inner = if is_weak { stay } else { goal };
        let around = |inner| if is_weak { Until::always(inner) } else { Until::strong(TRUE, inner) };
        match (self.node(inner).clone(), is_weak) {
            (Node::Until(Until { stay: TRUE, goal, is_weak: false, within: None }), true) => {
                self.recurs(goal)
            }
            (Node::Until(Until { stay, goal: FALSE, is_weak: true, within: None }), false) => {
                self.persists(stay)
            }
            (Node::Until(Until { goal, is_weak: false, within: None, .. }), false) => {
                self.until(around(goal))
            }
            (Node::Until(Until { stay, goal, is_weak: true, within: None }), true) => {
                let either = self.or([stay, goal]);
                self.until(around(either))
            }
            // Smaller formulas are more often of a shape that needs no rewriting.
            (Node::And(parts), true) | (Node::Or(parts), false) if self.looks_far(inner) => {
                let parts: Vec<_> = parts.into_iter().map(|it| self.until(around(it))).collect();
                self.join(is_weak, parts)
            }
            _ => self.intern(Node::Until(until)),
        }
    }

    fn looks_far(&self, term: Term) -> bool {
        let Shape { has_strong, has_weak, has_limit, .. } = self.shape(term);
        has_strong || has_weak || has_limit
    }

    pub(crate) fn recurs(&mut self, inner: Term) -> Term {
        match *self.node(inner) {
            _ if self.ignores_prefixes(inner) => inner,
            Node::Next(_, goal) | Node::Until(Until { goal, is_weak: false, .. }) => self.recurs(goal),
            Node::Until(Until { stay, goal: FALSE, within: None, .. }) => self.persists(stay),
            _ => self.intern(Node::Recurs(inner)),
        }
    }

    pub(crate) fn persists(&mut self, inner: Term) -> Term {
        match *self.node(inner) {
            _ if self.ignores_prefixes(inner) => inner,
            Node::Next(_, later) => self.persists(later),
            Node::Until(Until { stay, goal, is_weak: true, .. }) => {
                let either = self.or([stay, goal]);
                self.persists(either)
            }
            Node::Until(Until { stay: TRUE, goal, within: None, .. }) => self.recurs(goal),
            _ => self.intern(Node::Persists(inner)),
        }
    }

    pub(crate) fn negation(&mut self, term: Term) -> Term {
        if let Some(&known) = self.negations.get(&term) {
            return known;
        }
        let node = self.node(term).clone();
        let operands: Vec<_> = node.operands().into_iter().map(|it| self.negation(it)).collect();
        let negation = match node {
            Node::Literal(atom, value) => self.intern(Node::Literal(atom, !value)),
            Node::And(_) => self.or(operands),
            Node::Or(_) => self.and(operands),
            Node::Next(steps, _) => self.next(steps, operands[0]),
            Node::Recurs(_) => self.persists(operands[0]),
            Node::Persists(_) => self.recurs(operands[0]),
            Node::Until(Until { is_weak, within, .. }) => {
                let (stay, goal) = (operands[1], self.and(operands));
                self.until(Until { stay, goal, is_weak: !is_weak, within })
            }
        };
        self.negations.insert(term, negation);
        negation
    }

    /// A term like `term`, with other `operands`.
    pub(crate) fn rebuilt(&mut self, term: Term, operands: Vec<Term>) -> Term {
        match *self.node(term) {
            Node::Literal(..) => term,
            Node::And(_) => self.and(operands),
            Node::Or(_) => self.or(operands),
            Node::Next(steps, _) => self.next(steps, operands[0]),
            Node::Recurs(_) => self.recurs(operands[0]),
            Node::Persists(_) => self.persists(operands[0]),
            Node::Until(until) => self.until(Until { stay: operands[0], goal: operands[1], ..until }),
        }
    }

    /// `term`, with `new` for each `old` that is not within a limit formula.
    pub(crate) fn replace(&mut self, term: Term, old: Term, new: Term) -> Term {
        self.replace_known(term, &mut [(old, new)].into_iter().collect())
    }

    fn replace_known(&mut self, term: Term, known: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&new) = known.get(&term) {
            return new;
        } else if self.node(term).is_limit() {
            return term;
        }
        let operands =
            self.node(term).operands().into_iter().map(|it| self.replace_known(it, known)).collect();
        let new = self.rebuilt(term, operands);
        known.insert(term, new);
        new
    }
}
