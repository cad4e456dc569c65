//! A loop as a program over the integers, which [`games::martingale`] bounds.
//!
//! The loop's counters are symbols in every state, and the symbols are the program's variables. A node is a state that
//! draws or lets the adversary pick. A move runs through all the tests up to the next such state. So a node never has
//! the values with which the loop exits, which its polynomial would not fit.

use std::collections::BTreeMap;

use dashu::rational::RBig;
use frontend::cfg::{FunctionId, NodeId, Width};
use games::martingale::{self, Move, Next, Node, Polynomial, Program, Span, Value, Work, moment};
use games::{Interrupt, NumberId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Summary;
use super::choices::{drawn_values, last_use};
use super::lifting::{Lifter, cases, span};
use super::modes::{Exit, Loss, Mode};
use super::pieces::values_of_choice;
use crate::effort::INSTRUCTIONS_PER_TERM;
use crate::execute::{Branching, Chooser};
use crate::state::{
    AffineReward, BlockGraph, Edge, ScalarId, Scalars, SymbolicId, Target, UpdateId, is_hidden,
};
use crate::term::{Substitution, Symbol, TermId};
use crate::tuning::{FEW_COUNTS, MOST_DIMENSIONS, MOST_LOOP_NODES, MOST_PATH_STEPS};

/// The width of a variable, and whether it is read with a sign.
type Reading = (Width, bool);

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Start,
    State(SymbolicId),
    /// The moment at which the edge to that state has made its choices. The first edge has no source.
    Chosen(Option<SymbolicId>, SymbolicId, UpdateId),
}

/// What is known of a node before its cases are.
#[derive(Clone, Default)]
struct Variables {
    spans: Vec<Span>,
    /// The symbols of its state, as terms over the variables.
    symbols: Vec<TermId>,
    /// If what has been drawn just decides the next branch: its edges, each with its chance.
    toss: Option<[(RBig, Edge); 2]>,
}

/// The values on both sides of a test with `!=` are no convex set, and no one polynomial fits them. So each side may have
/// its own nodes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Sides {
    /// On which side a run was when it last passed each such test, by the place of that.
    tests: BTreeMap<(FunctionId, NodeId), Vec<bool>>,
    /// The variables that have wrapped since the last one, each with whether it was too great.
    wrapped: BTreeMap<usize, bool>,
}

struct Region<'r, 'a> {
    graph: &'r mut BlockGraph<'a>,
    counters: &'r Scalars,
    nodes: IndexMap<(Place, Sides), Variables, FxBuildHasher>,
    /// Those of the walk that is under way.
    sides: Sides,
    /// Whether there are nodes for each side, and the values are analysed twice.
    is_thorough: bool,
    exits: IndexSet<Exit, FxBuildHasher>,
    /// The places in the program that the loop's states are at.
    places: FxHashSet<(FunctionId, NodeId)>,
    beyond: FxHashMap<SymbolicId, bool>,
    forgotten: FxHashMap<SymbolicId, (SymbolicId, Edge)>,
    affine_rewards: FxHashMap<SymbolicId, Option<AffineReward>>,
}

/// A summary of the runs from `target` on, whose symbols `update` defines. More
/// variables may turn out to be `counters`.
pub(super) fn summarise(
    graph: &mut BlockGraph,
    start: (SymbolicId, UpdateId),
    counters: &mut Scalars,
    work: &mut Work,
    interrupt: &Interrupt,
) -> Option<Summary> {
    let quick = attempt(graph, start, (counters, false), work, interrupt);
    if quick.as_ref().is_some_and(|it| !it.is_lossy) {
        return quick;
    }
    attempt(graph, start, (counters, true), work, interrupt).or(quick)
}

fn attempt(
    graph: &mut BlockGraph,
    (target, update): (SymbolicId, UpdateId),
    (counters, is_thorough): (&mut Scalars, bool),
    work: &mut Work,
    interrupt: &Interrupt,
) -> Option<Summary> {
    loop {
        let (nodes, sides, exits, places, beyond, forgotten, affine_rewards) = Default::default();
        let mut region = Region {
            graph,
            counters,
            nodes,
            sides,
            is_thorough,
            exits,
            places,
            beyond,
            forgotten,
            affine_rewards,
        };
        let Some(program) = region.program(target, update, work, interrupt) else {
            let further = Some(region.further_counters()).filter(|it| !it.is_empty())?;
            counters.extend(further);
            continue;
        };
        let head = loop_head(&program)?;
        let solution = martingale::solve(&program, work)?;
        let argument =
            region.argument(head, &solution.potentials[head], !solution.options[0].reward[1].is_zero());
        let exits = Vec::from_iter(region.exits);
        let is_lossy = !solution.is_tight;
        return Some(Summary { exits, options: solution.options, distribution: None, is_lossy, argument });
    }
}

/// The first node that lies on a cycle.
fn loop_head(program: &Program) -> Option<usize> {
    let arcs = program.nodes.iter().enumerate().flat_map(|(index, node)| {
        let moves = node.cases.iter().flat_map(|case| &case.moves);
        moves.filter_map(move |it| if let Next::Node(next, _) = it.next { Some((index, next)) } else { None })
    });
    let graph = petgraph::graphmap::DiGraphMap::<usize, ()>::from_edges(arcs);
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter();
    components.filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0])).flatten().min()
}

impl Region<'_, '_> {
    fn program(
        &mut self,
        target: SymbolicId,
        update: UpdateId,
        work: &mut Work,
        interrupt: &Interrupt,
    ) -> Option<Program> {
        self.nodes.insert((Place::Start, Sides::default()), Variables::default());
        let mut nodes = vec![];
        while let Some((key, variables)) = self.nodes.get_index(nodes.len()) {
            let ((place, sides), Variables { spans, symbols, toss }) = (key.clone(), variables.clone());
            (self.nodes.len() <= MOST_LOOP_NODES && spans.len() <= MOST_DIMENSIONS && !interrupt.is_raised())
                .then_some(())?;
            let branching =
                if let Place::State(state) = place { self.graph.branching(state) } else { Branching::None };
            let mut arcs =
                |count: u32, state, probability: &dyn Fn(&BlockGraph, u32) -> RBig| {
                    Vec::from_iter((0..count).map(|it| {
                        (probability(self.graph, it), Some(self.graph.listed_edge(state, it, count)))
                    }))
                };
            let arcs = match (place, branching) {
                (Place::State(state), Branching::Coin(sides)) => arcs(2, state, &|graph, side| {
                    graph.machine.interpreter.numbers.exact(sides[side as usize]).clone()
                }),
                (Place::State(state), Branching::Uniform(count)) => {
                    arcs(count, state, &|_, _| RBig::ONE / RBig::from(count))
                }
                (Place::State(state), Branching::Ndet(count)) => arcs(count, state, &|_, _| RBig::ONE),
                _ => toss.map_or(vec![(RBig::ONE, None)], |arcs| arcs.map(|it| (it.0, Some(it.1))).into()),
            };
            let cases = cases(&spans, work, |lifter| {
                let step = |(probability, edge): &(RBig, Option<Edge>)| {
                    let mut reward = Default::default();
                    self.sides.clone_from(&sides);
                    let next = match place {
                        Place::Start => self.chosen(lifter, (None, &[]), target, update)?,
                        Place::State(state) | Place::Chosen(_, state, _) => {
                            let is_new = !matches!(place, Place::State(_)) && edge.is_none();
                            self.walk(lifter, (state, symbols.clone()), (*edge, is_new), &mut reward)?
                        }
                    };
                    Some(Move { probability: probability.clone(), reward, next })
                };
                arcs.iter().map(step).collect()
            })?;
            nodes.push(Node { spans, is_choice: matches!(branching, Branching::Ndet(_)), cases });
        }
        Some(Program { nodes, exits: self.exits.len(), is_analysed_twice: self.is_thorough })
    }

    /// Follows a run from a state whose symbols have these values, to the next node or exit. It goes along `edge` if
    /// there is one. If the state `is_new`, it may be that node itself.
    fn walk(
        &mut self,
        lifter: &mut Lifter,
        (mut state, mut values): (SymbolicId, Vec<TermId>),
        (mut edge, mut is_new): (Option<Edge>, bool),
        reward: &mut [Polynomial; 2],
    ) -> Option<Next> {
        let mut path = vec![];
        while path.len() < MOST_PATH_STEPS && !self.graph.machine.is_spent() {
            let (coarse, forgetting) = self.forgetting(state);
            if is_new {
                (state, values) = (coarse, self.after(forgetting.update, &values));
                self.places.insert(self.graph.machine.place(state));
            }
            let taken = match (edge.take(), self.graph.branching(state)) {
                (Some(edge), _) => edge,
                (_, Branching::Coin(_) | Branching::Uniform(_) | Branching::Ndet(_)) => {
                    return self.node(lifter, state, &values);
                }
                _ if path.contains(&state) => return self.node(lifter, state, &values),
                (_, Branching::None) => self.graph.edge(state, None),
                (_, Branching::On(term)) => match self.answer(lifter, state, (term, &values), reward) {
                    Some(edge) => edge,
                    None => return Some(self.exit(forgetting)),
                },
            };
            path.push(state);
            let earned =
                Polynomial::constant(self.graph.machine.interpreter.numbers.exact(taken.reward).clone());
            *reward = std::mem::take(reward).map(|it| it + earned.clone());
            let Target::State(target) = taken.target else { return Some(self.exit(taken)) };
            let (machine, terms) = (&self.graph.machine, &self.graph.machine.interpreter.terms);
            if machine.update(taken.update).definitions.iter().any(|&it| terms.facts(it).has_fresh) {
                return self.chosen(lifter, (Some(state), &values), target, taken.update);
            } else if taken.update == UpdateId::NONE && self.is_beyond(target) {
                return Some(self.exit(taken));
            }
            (state, values, is_new) = (target, self.after(taken.update, &values), true);
        }
        None
    }

    /// Whether a state with no symbol lies behind the loop. The answer lasts, so that a walk can be repeated.
    fn is_beyond(&mut self, state: SymbolicId) -> bool {
        let is_new = !self.places.contains(&self.graph.machine.place(state));
        *self.beyond.entry(state).or_insert(is_new)
    }

    fn forgetting(&mut self, state: SymbolicId) -> (SymbolicId, Edge) {
        *self.forgotten.entry(state).or_insert_with(|| self.graph.machine.forget(state, self.counters))
    }

    /// The values of the symbols after an update.
    fn after(&mut self, update: UpdateId, values: &[TermId]) -> Vec<TermId> {
        let definitions = self.graph.machine.update(update).definitions.clone();
        let terms = &mut self.graph.machine.interpreter.terms;
        let mut values = terms.defining(values);
        let after = definitions.iter().map(|&it| terms.substitute(it, &mut values)).collect();
        self.graph.machine.interpreter.executed += values.len() as u64 * INSTRUCTIONS_PER_TERM;
        after
    }

    fn exit(&mut self, edge: Edge) -> Next {
        let exit = Exit::new(&Mode::OUTSIDE, Edge { reward: NumberId::ZERO, ..edge }, Loss::Nothing);
        Next::Exit(self.exits.insert_full(exit).0)
    }

    /// The edge from a state that branches on `term`. None if that has many values, and is no reward.
    fn answer(
        &mut self,
        lifter: &mut Lifter,
        state: SymbolicId,
        (term, values): (TermId, &[TermId]),
        reward: &mut [Polynomial; 2],
    ) -> Option<Edge> {
        let terms = &mut self.graph.machine.interpreter.terms;
        let mut values = terms.defining(values);
        let term = terms.substitute(term, &mut values);
        let width = terms.width(term);
        if width == 1 {
            lifter.signs.clear();
            let holds = lifter.holds(terms, term);
            if self.is_thorough && !lifter.signs.is_empty() {
                self.sides.tests.insert(self.graph.machine.place(state), lifter.signs.clone());
                self.sides.wrapped.clear();
            }
            return Some(self.graph.edge(state, Some(holds.into())));
        }
        let affine_reward = self
            .affine_rewards
            .entry(state)
            .or_insert_with(|| self.graph.machine.affine_reward(state, width));
        let AffineReward { is_signed, offset, slope, edge } = affine_reward.clone()?;
        let value = lifter.value(&mut self.graph.machine.interpreter.terms, term, is_signed);
        let least = RBig::from((-&offset / &slope).ceil());
        let amounts = match value {
            Some(value) if lifter.is_at_least(&value, &least) => [value.clone(), value],
            None if !is_signed || lifter.fork() => {
                let [lowest, most] = span(width, is_signed);
                [lowest.max(least), most].map(Polynomial::constant)
            }
            // The reward is negative.
            _ => return Some(self.graph.edge(state, Some(1 << (width - 1)))),
        };
        for (sum, amount) in reward.iter_mut().zip(amounts) {
            *sum = std::mem::take(sum) + amount.times(&slope) + Polynomial::constant(offset.clone());
        }
        Some(edge)
    }

    /// A symbol is read as the variable that holds it is declared.
    fn reading(&mut self, state: SymbolicId, symbol: TermId) -> Reading {
        let machine = &mut self.graph.machine;
        let (values, terms) = (machine.values(state), &machine.interpreter.terms);
        let holders = values
            .iter()
            .filter(|it| terms.width(it.1) == terms.width(symbol) && terms.symbols(&[it.1]) == [symbol]);
        let holder = holders.min_by_key(|it| it.1 != symbol);
        (
            terms.width(symbol),
            terms.width(symbol) > 1 && holder.is_some_and(|it| machine.variable(it.0).signed),
        )
    }

    fn symbol(&mut self, index: usize, like: TermId) -> TermId {
        let terms = &mut self.graph.machine.interpreter.terms;
        terms.symbol(Symbol::Old(index as u32), terms.width(like))
    }

    /// The span of a symbol of `state`, and its value.
    fn variable(
        &mut self,
        lifter: &mut Lifter,
        state: SymbolicId,
        symbol: TermId,
        value: TermId,
    ) -> (Span, Value) {
        let (width, is_signed) = self.reading(state, symbol);
        let terms = &mut self.graph.machine.interpreter.terms;
        lifter.overflows = None;
        let value = lifter.value(terms, value, is_signed);
        if !self.sides.tests.is_empty() {
            self.sides.wrapped.extend(terms.old_index(symbol).zip(lifter.overflows));
        }
        (span(width, is_signed), value.filter(|it| it.degree() <= 1).map_or(Value::Unknown, Value::Known))
    }

    fn node(&mut self, lifter: &mut Lifter, state: SymbolicId, values: &[TermId]) -> Option<Next> {
        (values.len() <= MOST_DIMENSIONS).then_some(())?;
        let symbols = Vec::from_iter(values.iter().enumerate().map(|(index, &it)| self.symbol(index, it)));
        let (spans, values) =
            symbols.iter().zip(values).map(|(&it, &value)| self.variable(lifter, state, it, value)).unzip();
        Some(Next::Node(self.insert(Place::State(state), Variables { spans, symbols, toss: None }), values))
    }

    fn insert(&mut self, place: Place, variables: Variables) -> usize {
        self.nodes.insert_full((place, self.sides.clone()), variables).0
    }

    /// The edges of the branch at `target` with their chances, if the edge into it has drawn for nothing else.
    fn toss(&mut self, target: SymbolicId, update: UpdateId) -> Option<[(RBig, Edge); 2]> {
        (self.graph.machine.update(update).chooser == Some(Chooser::Chance)).then_some(())?;
        let (mut drawn, terms) = (
            Mode::OUTSIDE.definitions(&mut self.graph.machine, update),
            &self.graph.machine.interpreter.terms,
        );
        drawn.retain(|it| terms.facts(it.1).has_fresh);
        let question = last_use(self.graph, target, update, &Vec::from_iter(drawn.iter().map(|it| it.0)))?;
        let chance = moment(&drawn_values(&mut self.graph.machine, question, update, false)?, 1);
        let chances = [(0, RBig::ONE - &chance), (1, chance)];
        let is_open = chances.iter().all(|it| !it.1.is_zero());
        is_open.then(|| chances.map(|(answer, chance)| (chance, self.graph.edge(target, Some(answer)))))
    }

    /// The node after the choices of an edge. Its variables are the old symbols that the edge reads, and the greatest
    /// terms that it makes of fresh ones alone.
    fn chosen(
        &mut self,
        lifter: &mut Lifter,
        (source, values): (Option<SymbolicId>, &[TermId]),
        target: SymbolicId,
        update: UpdateId,
    ) -> Option<Next> {
        let further = self.graph.past_conversion((target, update));
        let (coarse, forgetting) = self.forgetting(further.0);
        let composed = self.graph.machine.compose(further.1, forgetting.update);
        let toss = self.toss(coarse, composed);
        let (target, update) = if toss.is_some() { (coarse, composed) } else { (target, update) };
        let mut definitions = self.graph.machine.update(update).definitions.clone();
        let terms = &mut self.graph.machine.interpreter.terms;
        // After a toss, nothing reads what was drawn.
        for definition in definitions.iter_mut().filter(|_| toss.is_some()) {
            if terms.facts(*definition).has_fresh {
                *definition = terms.constant(0, terms.width(*definition));
            }
        }
        let mut parts = terms.subterms(&definitions, |it| terms.facts(it).has_old);
        parts.retain(|&it| {
            terms.old_index(it).is_some() || terms.facts(it).has_fresh && !terms.facts(it).has_old
        });
        (parts.len() <= MOST_DIMENSIONS).then_some(())?;
        let (mut substitution, mut variables) = (Substitution::default(), vec![]);
        for (index, &part) in parts.iter().enumerate() {
            substitution.insert(part, self.symbol(index, part));
            let own = definitions.iter().position(|&it| it == part).map(|index| self.symbol(index, part));
            let is_signed = own.map(|own| self.reading(target, own).1);
            let (machine, terms) = (&self.graph.machine, &self.graph.machine.interpreter.terms);
            let is_signed = is_signed.unwrap_or(terms.width(part) > 1);
            let unknown = (span(terms.width(part), is_signed), Value::Unknown);
            let is_alone =
                |symbol| parts.iter().filter(|&&it| terms.symbols(&[it]).contains(&symbol)).count() == 1;
            variables.push(
                match (terms.old_index(part), source, &machine.fresh_symbols(update, &[part])[..]) {
                    (Some(old), Some(source), _) => self.variable(lifter, source, part, values[old]),
                    (None, _, &[(symbol, greatest)]) if is_alone(symbol) => {
                        let chooser = machine.update(update).chooser;
                        let terms = &mut self.graph.machine.interpreter.terms;
                        values_of_choice(terms, (part, greatest), is_signed).map_or(unknown, |ranges| {
                            let ends = || ranges.iter().flat_map(|it| [it.0.start, it.0.end - 1]);
                            let span = [ends().min(), ends().max()].map(|end| end.unwrap_or(0).into());
                            (
                                span,
                                match chooser {
                                    Some(Chooser::Chance) => Value::Drawn(ranges),
                                    Some(Chooser::Adversary) => Value::Picked(ranges),
                                    _ => Value::Unknown,
                                },
                            )
                        })
                    }
                    _ => unknown,
                },
            );
        }
        let terms = &mut self.graph.machine.interpreter.terms;
        let symbols = definitions.iter().map(|&it| terms.substitute(it, &mut substitution)).collect();
        let (spans, values) = variables.into_iter().unzip();
        Some(Next::Node(
            self.insert(Place::Chosen(source, target, update), Variables { spans, symbols, toss }),
            values,
        ))
    }

    /// The variables that tell many of the states so far apart.
    fn further_counters(&self) -> Vec<ScalarId> {
        let states = self.forgotten.values().map(|it| it.0);
        let known = FxHashSet::from_iter(states.flat_map(|state| self.graph.machine.known_integers(state)));
        let mut counts = FxHashMap::<ScalarId, usize>::default();
        known.into_iter().for_each(|(scalar, _)| *counts.entry(scalar).or_default() += 1);
        let most = counts.values().copied().max().unwrap_or(0).max(FEW_COUNTS);
        counts
            .into_iter()
            .filter(|it| 2 * it.1 > most && !self.counters.contains(&it.0))
            .map(|it| it.0)
            .collect()
    }

    /// The potential of a node in words, with the names of the program's variables.
    fn argument(&mut self, node: usize, potential: &Polynomial, earns: bool) -> String {
        let (Place::State(state) | Place::Chosen(Some(state), ..)) = self.nodes.keys()[node].0 else {
            return String::new();
        };
        let (symbols, named) = (self.nodes[node].symbols.clone(), self.graph.machine.named_values(state));
        let is_state = matches!(self.nodes.keys()[node].0, Place::State(_));
        let name = |&variable: &usize| {
            let name = named.iter().find(|it| is_state && it.1 == symbols[variable] && !is_hidden(&it.0));
            name.map(|(name, _)| if name.contains(' ') { format!("({name})") } else { name.clone() })
        };
        let term = |(monomial, factor): (&[usize], &RBig)| {
            let factor = Some(factor.to_string()).filter(|it| it != "1" || monomial.is_empty());
            Some(
                factor
                    .into_iter()
                    .map(Some)
                    .chain(monomial.iter().map(name))
                    .collect::<Option<Vec<_>>>()?
                    .join(" * "),
            )
        };
        let mut terms = Vec::from_iter(potential.terms());
        terms.sort_by_key(|(monomial, factor)| (std::cmp::Reverse(monomial.len()), **factor < RBig::ZERO));
        let text = terms
            .into_iter()
            .map(term)
            .collect::<Option<Vec<_>>>()
            .map(|terms| terms.join(" + ").replace("+ -", "- "));
        let text = text.map_or("a polynomial in its counters".into(), |text| format!("`{text}`"));
        let what = if earns { "what it earns" } else { "1" };
        format!(
            "the loop is bounded by supermartingales: in each step {text} falls on average by at least {what}"
        )
    }
}
