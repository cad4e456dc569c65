//! The symbolic states through which a counter lives, and the edges between them.
//!
//! The counter is a symbol, or the difference of two. Each edge defines it anew as a term over its old value. A run
//! *exits* along an edge after which nothing holds it, or after which the graph cannot be followed.

use dashu::rational::RBig;
use games::counter::Weight;
use games::{Interrupt, NumberId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Summariser;
use super::choices::{last_use, mean_reward, picked};
use super::entry::Start;
use super::threshold::Threshold;
use crate::effort::Work;
use crate::execute::{Branching, Chooser};
use crate::solver::Count;
use crate::state::{BlockGraph, Edge, Machine, SymbolicId, Target, UpdateId};
use crate::term::{Substitution, Symbol, TermId};
use crate::tuning::{MOST_DRAWN_IN_LOOP, MOST_NESTED};

/// The symbols from this index on stand for the values of counters, by the depth of their loops.
const FIRST_COUNTER: u32 = 1 << 30;

/// A symbol of a state, less another if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Counter(pub(super) TermId, pub(super) Option<TermId>);

/// A symbolic state, with the counters of the loops that are being summarised, the outermost first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mode {
    pub(super) symbolic: Option<SymbolicId>,
    pub(super) counters: Vec<Counter>,
}

/// An edge that a run takes from `source` as it exits. It earns nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Exit {
    pub(super) source: Mode,
    pub(super) target: Target,
    pub(super) update: UpdateId,
    pub(super) loss: Loss,
}

/// What is no longer known after an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Loss {
    Nothing,
    /// The values of symbols that are no counters, or what a branch after the exit needs.
    Others,
    /// The counter's own value.
    Counter,
}

#[derive(Clone)]
pub(super) enum Link {
    Exit(Exit),
    /// To a node, with the counter's new value as a term over its old one. The exit is the same edge, for where that
    /// term is of no use.
    Node(usize, TermId, Exit),
}

#[derive(Clone)]
pub(super) struct Arc {
    pub(super) probability: Weight,
    pub(super) reward: Weight,
    pub(super) link: Link,
}

pub(super) enum Body {
    Draw(Vec<Arc>),
    Choice(Vec<Arc>),
    /// A condition on the counter, and the arcs for false and for true.
    Test(TermId, Vec<Arc>),
    /// The same for a condition that compares the counter with a draw.
    Threshold(Threshold, Vec<Arc>),
}

/// A state, or with an edge, the moment at which that edge makes its choices.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) mode: Mode,
    pub(super) choosing: Option<(SymbolicId, UpdateId)>,
}

pub(super) struct Modes<'m, 'a> {
    pub(super) graph: &'m mut BlockGraph<'a>,
    summariser: &'m mut Summariser,
    interrupt: &'m Interrupt,
    pub(super) nodes: IndexSet<Node, FxBuildHasher>,
    pub(super) bodies: Vec<Body>,
    /// The relative error of the summaries of inner loops.
    pub(super) error: f64,
    /// Whether there were more nodes than the budget allows.
    pub(super) is_cut_short: bool,
    /// If there is one, the adversary gives it to each choice that is too wide to list. Else such a choice stays open.
    pick: Option<u128>,
    pub(super) has_open_picks: bool,
}

impl Exit {
    pub(super) fn edge(&self) -> Edge {
        Edge { target: self.target, reward: NumberId::ZERO, marks: 0, update: self.update }
    }

    /// An edge with no update does not depend on its source, so such exits to one target are equal.
    pub(super) fn new(source: &Mode, Edge { target, update, .. }: Edge, loss: Loss) -> Self {
        let source = if update == UpdateId::NONE { Mode::OUTSIDE } else { source.clone() };
        Self { source, target, update, loss }
    }
}

impl Body {
    pub(super) fn arcs(&self) -> &[Arc] {
        let (Self::Draw(arcs) | Self::Choice(arcs) | Self::Test(_, arcs) | Self::Threshold(_, arcs)) = self;
        arcs
    }
}

impl Mode {
    /// The mode before any loop is entered.
    pub(super) const OUTSIDE: Self = Self { symbolic: None, counters: Vec::new() };

    /// The symbol for the value of the counter at that depth.
    fn variable(&self, machine: &mut Machine, depth: usize) -> TermId {
        let terms = &mut machine.interpreter.terms;
        terms.symbol(Symbol::Old(FIRST_COUNTER + depth as u32), terms.width(self.counters[depth].0))
    }

    /// Terms over its symbols, as terms over its counters and the symbols that are left.
    fn express(&self, machine: &mut Machine, roots: &[TermId]) -> Vec<TermId> {
        let mut substitution = Substitution::default();
        for (depth, &Counter(symbol, less)) in self.counters.iter().enumerate() {
            let sum =
                Vec::from_iter([self.variable(machine, depth)].into_iter().chain(less).map(|it| (it, 1)));
            let terms = &mut machine.interpreter.terms;
            substitution.insert(symbol, terms.linear(0, &sum, terms.width(symbol)));
        }
        roots.iter().map(|&root| machine.interpreter.terms.substitute(root, &mut substitution)).collect()
    }

    /// The symbols of the edge's target, each with its definition over the counters.
    pub(super) fn definitions(&self, machine: &mut Machine, update: UpdateId) -> Vec<(TermId, TermId)> {
        let definitions = self.express(machine, &machine.update(update).definitions.clone());
        let terms = &mut machine.interpreter.terms;
        (0..)
            .zip(definitions)
            .map(|(index, it)| (terms.symbol(Symbol::Old(index), terms.width(it)), it))
            .collect()
    }

    /// The first so many counters after an edge with these definitions, if it leaves them as they are.
    pub(super) fn carried(
        &self,
        machine: &mut Machine,
        definitions: &[(TermId, TermId)],
        count: usize,
    ) -> Option<Vec<Counter>> {
        let carry = |depth| {
            let variable = self.variable(machine, depth);
            Some(Counter(definitions.iter().find(|it| it.1 == variable)?.0, None))
        };
        (0..count).map(carry).collect()
    }

    /// The term, written over the innermost counter. None if it depends on any other symbol.
    pub(super) fn over_counter(&self, machine: &mut Machine, term: TermId) -> Option<TermId> {
        let (term, variable) =
            (self.express(machine, &[term])[0], self.variable(machine, self.counters.len() - 1));
        machine.interpreter.terms.symbols(&[term]).iter().all(|&it| it == variable).then_some(term)
    }
}

impl<'m, 'a> Modes<'m, 'a> {
    /// Explores from `first`, which is node 0. None if that cannot be followed.
    pub(super) fn of(
        graph: &'m mut BlockGraph<'a>,
        summariser: &'m mut Summariser,
        (first, pick): (Node, Option<u128>),
        interrupt: &'m Interrupt,
    ) -> Option<Self> {
        let (nodes, bodies, error, is_cut_short, has_open_picks) = Default::default();
        let mut modes =
            Self { graph, summariser, interrupt, nodes, bodies, error, is_cut_short, pick, has_open_picks };
        (first.choosing.is_some() || modes.can_follow(&first.mode)).then_some(())?;
        modes.nodes.insert(first);
        while let Some(node) = modes.nodes.get_index(modes.bodies.len()).cloned() {
            let body = match node.choosing {
                Some((target, update)) => modes.choices(&node.mode, target, update),
                None => modes.state(&node.mode),
            };
            modes.bodies.push(body.filter(|_| !interrupt.is_raised())?);
        }
        modes.summariser.effort += Work::Modes(modes.bodies.len()).effort();
        Some(modes)
    }

    fn can_follow(&mut self, mode: &Mode) -> bool {
        let Branching::On(term) = self.graph.branching(mode.symbolic.expect("it is a state")) else {
            return true;
        };
        let machine = &mut self.graph.machine;
        machine.interpreter.terms.width(term) == 1 && mode.over_counter(machine, term).is_some()
    }

    fn state(&mut self, mode: &Mode) -> Option<Body> {
        let symbolic = mode.symbolic?;
        // The inner loops of a first node have been tried already, as loops of their own.
        if !self.bodies.is_empty() && mode.counters.len() < MOST_NESTED {
            for scalar in self.summariser.known_counters(&self.graph.machine, symbolic) {
                if let Some(body) = self.inner(mode, Start::Known(scalar)) {
                    return Some(body);
                }
            }
        }
        let branching = self.graph.branching(symbolic);
        let mut listed = |count: u32, probability: &dyn Fn(&Machine, u32) -> Weight| {
            let arc = |answer| {
                let edge = self.graph.listed_edge(symbolic, answer, count);
                self.arc(mode, edge, probability(&self.graph.machine, answer))
            };
            (0..count).map(arc).collect()
        };
        Some(match branching {
            Branching::Coin(sides) => Body::Draw(listed(2, &|machine, side| {
                Weight::of(&machine.interpreter.numbers, sides[side as usize])
            })),
            Branching::Uniform(count) => {
                let each = Weight::of_rational(&RBig::from_parts(1.into(), count.into()));
                Body::Draw(listed(count, &|_, _| each))
            }
            Branching::Ndet(count) => Body::Choice(listed(count, &|_, _| Weight::ONE)),
            Branching::None => Body::Draw(vec![self.answer(mode, None)]),
            Branching::On(term) => {
                let condition = mode.over_counter(&mut self.graph.machine, term)?;
                Body::Test(condition, vec![self.answer(mode, Some(0)), self.answer(mode, Some(1))])
            }
        })
    }

    fn answer(&mut self, mode: &Mode, answer: Option<u64>) -> Arc {
        let edge = self.graph.edge(mode.symbolic.expect("it is a state"), answer);
        self.arc(mode, edge, Weight::ONE)
    }

    /// The summary of an inner loop, as a draw among its exits.
    fn inner(&mut self, mode: &Mode, start: Start) -> Option<Body> {
        let summary = self.summariser.summarise(self.graph, mode, start, self.interrupt)?;
        let distribution = summary.distribution.as_ref()?;
        let (endless, chances) = distribution.chances.split_at(games::counter::FIRST_OUTCOME);
        if endless.iter().any(|&chance| chance != Weight::ZERO) {
            return None;
        }
        self.error = self.error.max(2.0 * distribution.error);
        let mut arcs = vec![];
        for (exit, &probability) in summary.exits.iter().zip(chances).filter(|it| *it.1 != Weight::ZERO) {
            let mut source = exit.source.clone();
            source.counters.truncate(mode.counters.len());
            let link = match exit.update {
                UpdateId::NONE => Link::Exit(exit.clone()),
                _ => self.link(&source, exit.edge()),
            };
            arcs.push(Arc { probability, reward: distribution.reward, link });
        }
        Some(Body::Draw(arcs))
    }

    fn arc(&mut self, source: &Mode, edge: Edge, probability: Weight) -> Arc {
        let reward = Weight::of(&self.graph.machine.interpreter.numbers, edge.reward);
        Arc { probability, reward, link: self.link(source, edge) }
    }

    fn link(&mut self, source: &Mode, edge: Edge) -> Link {
        let (machine, lost) = (&mut self.graph.machine, Exit::new(source, edge, Loss::Counter));
        let Target::State(target) = edge.target else {
            return Link::Exit(Exit::new(source, edge, Loss::Nothing));
        };
        let definitions = source.definitions(machine, edge.update);
        let terms = &machine.interpreter.terms;
        let is_chosen = |it: &(TermId, TermId)| terms.facts(it.1).has_fresh && !terms.facts(it.1).has_old;
        let has_choices = definitions.iter().any(is_chosen);
        let (mode, value) = match self.entered(source, target, &definitions) {
            Ok(entered) => entered,
            Err(loss) => return Link::Exit(Exit::new(source, edge, loss)),
        };
        if self.nodes.len() >= self.summariser.most_modes {
            self.is_cut_short = true;
        }
        let (node, value) =
            if has_choices && self.machine().update(edge.update).chooser != Some(Chooser::Abstraction) {
                let unchanged = source.variable(&mut self.graph.machine, source.counters.len() - 1);
                (Node { mode: source.clone(), choosing: Some((target, edge.update)) }, unchanged)
            } else if self.can_follow(&mode) {
                (Node { mode, choosing: None }, value)
            } else {
                return Link::Exit(Exit::new(source, edge, Loss::Others));
            };
        if self.is_cut_short && !self.nodes.contains(&node) {
            return Link::Exit(lost);
        }
        Link::Node(self.nodes.insert_full(node).0, value, lost)
    }

    fn machine(&self) -> &Machine<'a> {
        &self.graph.machine
    }

    /// The mode after an edge with the counter's value there, or else what is lost as the run exits.
    fn entered(
        &mut self,
        source: &Mode,
        target: SymbolicId,
        definitions: &[(TermId, TermId)],
    ) -> Result<(Mode, TermId), Loss> {
        let (machine, depth) = (&mut self.graph.machine, source.counters.len() - 1);
        let own = source.variable(machine, depth);
        let outer = Vec::from_iter((0..depth).map(|depth| source.variable(machine, depth)));
        let terms = &mut machine.interpreter.terms;
        let singles = definitions.iter().map(|&(symbol, value)| (Counter(symbol, None), value, None));
        // One side of a difference has the counter in it, and a state may have thousands of other symbols.
        let moved =
            Vec::from_iter(definitions.iter().copied().filter(|it| terms.symbols(&[it.1]).contains(&own)));
        let partners = |a| if moved.contains(a) { definitions } else { &moved };
        let pairs = definitions.iter().flat_map(|a| partners(a).iter().map(move |b| (a, b)));
        let pairs = pairs.map(|(a, b)| (Counter(a.0, Some(b.0)), a.1, Some(b.1)));
        let found = singles.chain(pairs).find_map(|(counter, value, less)| {
            let value = match less {
                Some(less) if terms.width(less) != terms.width(value) => return None,
                Some(less) => terms.binary(frontend::cfg::BinaryOp::Sub, value, less),
                None => value,
            };
            // Of a difference and its negative, the one that keeps the counter's sign.
            let keeps_sign = less.is_none() || terms.split_constant(value).0 == own;
            (keeps_sign && terms.symbols(&[value]) == [own]).then_some((counter, value))
        });
        let Some((counter, value)) = found else {
            let mut old = terms.symbols(&Vec::from_iter(definitions.iter().map(|it| it.1)));
            old.retain(|symbol| terms.facts(*symbol).has_old && !outer.contains(symbol));
            return Err(if old.is_empty() { Loss::Nothing } else { Loss::Others });
        };
        let mut counters = source.carried(machine, definitions, depth).ok_or(Loss::Others)?;
        counters.push(counter);
        Ok((Mode { symbolic: Some(target), counters }, value))
    }

    /// An edge that draws or picks wide values: the first level of an inner counter, or what the next branch asks,
    /// or values that are few enough to list. Any others stay symbols.
    fn choices(&mut self, source: &Mode, target: SymbolicId, update: UpdateId) -> Option<Body> {
        let (target, update) = self.graph.past_conversion((target, update));
        let edge = Edge { target: Target::State(target), reward: NumberId::ZERO, marks: 0, update };
        if source.counters.len() < MOST_NESTED
            && !self.bodies.is_empty()
            && let Some(body) = self.inner(source, Start::Chosen((target, update)))
        {
            return Some(body);
        }
        let (is_draw, pick) = match self.machine().update(update).chooser? {
            Chooser::Chance => (true, None),
            Chooser::Adversary => (false, self.pick),
            // An automaton has no node for player 1.
            Chooser::Abstraction => return None,
        };
        let mut outcomes = IndexMap::<_, RBig, FxBuildHasher>::default();
        let definitions = source.definitions(&mut self.graph.machine, update);
        let (mode, value) = self.entered(source, target, &definitions).ok()?;
        let terms = &self.graph.machine.interpreter.terms;
        let (symbols, chosen): (Vec<_>, Vec<_>) =
            definitions.iter().copied().filter(|it| !terms.facts(it.1).has_old).unzip();
        if is_draw && let Some((reward, edge)) = mean_reward(self.graph, (target, update), &symbols) {
            return Some(Body::Draw(vec![Arc {
                reward,
                ..self.arc_after((&mode, value), edge, Weight::ONE)
            }]));
        }
        // A draw that is too wide to list is assumed to matter just for the next branch. If it is read later, the run
        // exits the summary at that point.
        let mut ranges = chosen.iter().map(|&it| self.machine().interpreter.terms.facts(it));
        let is_wide = is_draw && ranges.any(|it| it.greatest - it.least >= MOST_DRAWN_IN_LOOP as u128);
        let question = last_use(self.graph, target, update, if is_wide { &[] } else { &symbols });
        let has_old = question.is_some_and(|it| self.graph.machine.interpreter.terms.facts(it).has_old);
        if let Some(question) = question.filter(|_| is_draw && has_old)
            && let Some(threshold) = Threshold::of(&mut self.graph.machine, source, update, question)
        {
            let arc = |answer| {
                let edge = self.graph.edge(target, Some(answer));
                self.arc_after((&mode, value), edge, Weight::ONE)
            };
            return Some(Body::Threshold(threshold, [0, 1].map(arc).into()));
        }
        let mut count = |graph: &mut BlockGraph, wanted: &[TermId]| {
            let draws = graph.machine.fresh_symbols(update, wanted);
            let count = Count {
                draws: &draws,
                known: &[],
                wanted,
                most: MOST_DRAWN_IN_LOOP,
                splits_remainders: true,
            };
            let mut steps = 0;
            let found = count.distribution(&mut graph.machine.interpreter.terms, &mut steps, self.interrupt);
            self.summariser.effort += Work::Count(steps).effort();
            found
        };
        if let Some(question) = question.filter(|_| !has_old) {
            for (answer, chance) in count(self.graph, &[question])? {
                let Edge { target, reward, update, .. } = self.graph.edge(target, Some(answer[0] as u64));
                *outcomes.entry((target, reward, update)).or_default() += chance;
            }
        } else if let Some(listed) = count(self.graph, &chosen).or_else(|| {
            let values = picked(&mut self.graph.machine, update, &chosen, pick?)?;
            Some(vec![(values, RBig::ONE)])
        }) {
            for (values, chance) in listed {
                let terms = &mut self.graph.machine.interpreter.terms;
                let constants =
                    symbols.iter().zip(values).map(|(&it, bits)| (it, terms.constant(bits, terms.width(it))));
                let constants = constants.collect();
                let Edge { target, reward, update, .. } = self.graph.machine.instantiate(target, constants).1;
                *outcomes.entry((target, reward, update)).or_default() += chance;
            }
        } else {
            self.has_open_picks |= !is_draw;
            let link = match self.can_follow(&mode) {
                true => {
                    let node = self.nodes.insert_full(Node { mode, choosing: None }).0;
                    Link::Node(node, value, Exit::new(source, edge, Loss::Counter))
                }
                false => Link::Exit(Exit::new(source, edge, Loss::Others)),
            };
            return Some(Body::Draw(vec![Arc { probability: Weight::ONE, reward: Weight::ZERO, link }]));
        }
        let arc = |((target, reward, update), chance)| {
            let probability = if is_draw { Weight::of_rational(&chance) } else { Weight::ONE };
            self.arc_after((&mode, value), Edge { target, reward, marks: 0, update }, probability)
        };
        let arcs = outcomes.into_iter().map(arc).collect();
        Some(if is_draw { Body::Draw(arcs) } else { Body::Choice(arcs) })
    }

    /// The arc for an edge from `mode`, which has been entered with this value of the counter.
    fn arc_after(&mut self, (mode, value): (&Mode, TermId), edge: Edge, probability: Weight) -> Arc {
        let own = mode.variable(&mut self.graph.machine, mode.counters.len() - 1);
        let mut arc = self.arc(mode, edge, probability);
        if let Link::Node(_, next, _) = &mut arc.link {
            let terms = &mut self.graph.machine.interpreter.terms;
            *next = terms.substitute(*next, &mut Substitution::from_iter([(own, value)]));
        }
        arc
    }
}
