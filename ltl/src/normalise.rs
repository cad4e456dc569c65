//! Rewrites any formula as a Boolean combination of *components* and their negations. A component has no `U` under
//! a `W`, or it is `F G` of a formula that has no `U`. So it has a deterministic co-Büchi automaton.
//!
//! The rules are those of Esparza, Rubio and Sickert's rewrite system for the normalisation of LTL. In them, `a[x]` is
//! a formula with the part `x`, and `a[y]` is that formula with `y` in its place. They hold since every operator is
//! monotone, and looks only ahead.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::terms::{FALSE, Node, Shape, TRUE, Term, Terms, Until};
use crate::{Acceptance, TooLarge};

/// The most terms that rewriting may make, and the most leaves of all the conditions that it makes.
const MOST_PARTS: usize = 1 << 20;

pub(crate) struct Normaliser<'a> {
    terms: &'a mut Terms,
    /// The automaton of the component with the index `i` rejects if it sees the mark `i` infinitely often.
    pub(crate) components: IndexSet<Term>,
    without_strong_under_weak: FxHashMap<Term, Term>,
    steps: usize,
}

impl<'a> Normaliser<'a> {
    pub(crate) fn new(terms: &'a mut Terms) -> Self {
        Self { terms, components: IndexSet::new(), without_strong_under_weak: FxHashMap::default(), steps: 0 }
    }

    fn count_step(&mut self) -> Result<(), TooLarge> {
        self.steps += 1;
        if self.steps.max(self.terms.len()) > MOST_PARTS { Err(TooLarge) } else { Ok(()) }
    }

    /// The condition on the components' automata under which `term` holds.
    pub(crate) fn condition(&mut self, term: Term) -> Result<Acceptance, TooLarge> {
        self.count_step()?;
        let (node, shape) = (self.terms.node(term).clone(), self.terms.shape(term));
        if let Node::And(parts) | Node::Or(parts) = &node {
            let parts = parts.iter().map(|&it| self.condition(it)).collect::<Result<Vec<_>, _>>()?;
            return Ok(if let Node::And(_) = node { Acceptance::all(parts) } else { Acceptance::any(parts) });
        }
        let operands = node.operands();
        let rewritten = match node {
            _ if let Some(&inner) = operands.iter().find(|&&it| self.terms.shape(it).has_limit) => {
                self.pull_out(term, self.find(inner, |it| it.has_limit, Node::is_limit))
            }
            Node::Recurs(inner) if self.terms.shape(inner).has_weak => self.strengthen_recurring(inner),
            Node::Persists(inner) if self.terms.shape(inner).has_strong => self.weaken_persisting(inner),
            Node::Recurs(_) => return Ok(self.negated_component(term)),
            _ if !shape.has_strong_under_weak => {
                return Ok(Acceptance::Fin(self.components.insert_full(term).0));
            }
            _ if !shape.has_weak_under_strong => return Ok(self.negated_component(term)),
            _ => self.lift_strong(term)?,
        };
        self.condition(rewritten)
    }

    fn negated_component(&mut self, term: Term) -> Acceptance {
        let negation = self.terms.negation(term);
        Acceptance::Inf(self.components.insert_full(negation).0)
    }

    /// An outermost part of `term` that `is_wanted`. There is one, and it is in each part whose shape `has` one.
    fn find(&self, mut term: Term, has: fn(Shape) -> bool, is_wanted: impl Fn(&Node) -> bool) -> Term {
        while !is_wanted(self.terms.node(term)) {
            let mut operands = self.terms.node(term).operands().into_iter();
            term = operands.find(|&it| has(self.terms.shape(it))).expect("its shape says so");
        }
        term
    }

    fn find_until(&self, term: Term, weak: bool) -> (Term, Until) {
        let has: fn(Shape) -> bool = if weak { |it| it.has_weak } else { |it| it.has_strong };
        let is_wanted =
            |node: &Node| matches!(node, Node::Until(it) if it.within.is_none() && it.is_weak == weak);
        let found = self.find(term, has, is_wanted);
        let Node::Until(until) = *self.terms.node(found) else { unreachable!("it was wanted") };
        (found, until)
    }

    /// `a[x] = (x & a[true]) | a[false]`, where `x` is a limit formula.
    fn pull_out(&mut self, term: Term, limit: Term) -> Term {
        let terms = &mut *self.terms;
        let [when_true, when_false] = [TRUE, FALSE].map(|truth| {
            let operands = terms.node(term).operands().into_iter();
            let operands = operands.map(|it| terms.replace(it, limit, truth)).collect();
            terms.rebuilt(term, operands)
        });
        let both = terms.and([limit, when_true]);
        terms.or([both, when_false])
    }

    /// `G F a[x W y] = G F a[x U y] | (F G x & G F a[true])`.
    fn strengthen_recurring(&mut self, inner: Term) -> Term {
        let (weak, until) = self.find_until(inner, true);
        let terms = &mut *self.terms;
        let [strong, met] = [terms.until(Until { is_weak: false, ..until }), TRUE].map(|new| {
            let inner = terms.replace(inner, weak, new);
            terms.recurs(inner)
        });
        let stays = terms.persists(until.stay);
        let both = terms.and([stays, met]);
        terms.or([strong, both])
    }

    /// `F G a[x U y] = (G F y & F G a[x W y]) | F G a[false]`.
    fn weaken_persisting(&mut self, inner: Term) -> Term {
        let (strong, until) = self.find_until(inner, false);
        let terms = &mut *self.terms;
        let [weak, unmet] = [terms.until(Until { is_weak: true, ..until }), FALSE].map(|new| {
            let inner = terms.replace(inner, strong, new);
            terms.persists(inner)
        });
        let recurs = terms.recurs(until.goal);
        let both = terms.and([recurs, weak]);
        terms.or([both, unmet])
    }

    /// An equivalent term in which no `U` is under a `W`, except within limit formulas.
    fn lift_strong(&mut self, term: Term) -> Result<Term, TooLarge> {
        if !self.terms.shape(term).has_strong_under_weak {
            return Ok(term);
        } else if let Some(&known) = self.without_strong_under_weak.get(&term) {
            return Ok(known);
        }
        self.count_step()?;
        let lifted = match *self.terms.node(term) {
            Node::Until(until @ Until { is_weak: true, within: None, .. }) => {
                let rewritten = self.split_weak(until);
                self.lift_strong(rewritten)?
            }
            _ => {
                let operands = self.terms.node(term).operands().into_iter().map(|it| self.lift_strong(it));
                let operands = operands.collect::<Result<_, _>>()?;
                self.terms.rebuilt(term, operands)
            }
        };
        self.without_strong_under_weak.insert(term, lifted);
        Ok(lifted)
    }

    /// If `b` has a `U`, then `a W b = (a U b) | G a`. Otherwise
    /// `a[x U y] W b = (G F y & (a[x W y] W b)) | (a[x U y] U (b | G a[false]))`.
    fn split_weak(&mut self, outer @ Until { stay, goal, .. }: Until) -> Term {
        if self.terms.shape(goal).has_strong {
            let parts = [Until::strong(stay, goal), Until::always(stay)].map(|it| self.terms.until(it));
            return self.terms.or(parts);
        }
        let (strong, inner) = self.find_until(stay, false);
        let terms = &mut *self.terms;
        let [weakened, unmet] = [terms.until(Until { is_weak: true, ..inner }), FALSE]
            .map(|new| terms.replace(stay, strong, new));
        let recurring = [terms.recurs(inner.goal), terms.until(Until { stay: weakened, ..outer })];
        let never_again = terms.until(Until::always(unmet));
        let end = terms.or([goal, never_again]);
        let parts = [terms.and(recurring), terms.until(Until::strong(stay, end))];
        terms.or(parts)
    }
}
