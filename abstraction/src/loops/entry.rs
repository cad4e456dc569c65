//! What the counter of a loop is, and how it gets its first value.

use std::ops::Range;

use frontend::cfg::BinaryOp;
use games::counter::{FIRST_OUTCOME, NEGLECTED, Solver, Weight};

use super::Summary;
use super::modes::{Counter, Exit, Loss, Mode, Node};
use crate::execute::Chooser;
use crate::state::{BlockGraph, Machine, ScalarId, Scalars, SymbolicId, UpdateId};
use crate::term::TermId;
use crate::tuning::{FEW_LEVELS, NEGLIGIBLE_LOSS};

/// An edge that draws or picks something, by its target and its update.
type Along = (SymbolicId, UpdateId);

/// Where a counter's first value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Start {
    /// This variable of the state has a known one.
    Known(ScalarId),
    /// The same, where the other known counters keep their distances to it, as sequence numbers do.
    Tied(ScalarId),
    /// The counter is the difference of two variables, which is known, such as the tail and the head of a queue.
    Difference(ScalarId, ScalarId),
    /// The edge draws or picks it.
    Chosen(Along),
    /// It is what the edge draws or picks, less this known variable.
    ChosenDifference(ScalarId, Along),
    /// This variable has a known one along the edge.
    KnownAlong(ScalarId, Along),
    /// The state branches on it, and may have any.
    Any,
}

/// The first levels of a counter.
pub(super) struct Entry {
    pub(super) first: Node,
    pub(super) name: String,
    /// Its value, as a term over at most one symbol, with the greatest value of that.
    pub(super) value: (TermId, u128),
    pub(super) chooser: Option<Chooser>,
}

impl Start {
    /// The starts to try in a state with these `known` counters. The `difference` of two comes first, since it is the
    /// quickest to refute.
    pub(super) fn all_at(known: &[ScalarId], difference: Option<Self>, has_question: bool) -> Vec<Self> {
        let singles = known.iter().map(|&scalar| Self::Known(scalar));
        let tied = known.first_chunk().map(|&[leader, _]| Self::Tied(leader));
        difference.into_iter().chain(singles).chain(tied).chain(has_question.then_some(Self::Any)).collect()
    }

    /// The difference between the first two of the `counters`, if the state knows it.
    pub(super) fn difference(
        machine: &mut Machine,
        symbolic: SymbolicId,
        counters: &[ScalarId],
    ) -> Option<Self> {
        let (&[a, b], values) = (counters.first_chunk()?, machine.values(symbolic));
        let terms = &mut machine.interpreter.terms;
        let [x, y] = [a, b].map(|scalar| values.iter().find(|it| it.0 == scalar).map(|it| it.1));
        let (x, y) = x.zip(y).filter(|&(x, y)| terms.width(x) == terms.width(y))?;
        let difference = terms.binary(BinaryOp::Sub, x, y);
        terms.as_constant(difference).map(|_| Self::Difference(a, b))
    }

    /// The starts to try along an edge that draws or picks something.
    pub(super) fn all_along(known: &[ScalarId], edge: Along) -> Vec<Self> {
        let differences = known.iter().map(|&scalar| Self::ChosenDifference(scalar, edge));
        let singles = known.iter().map(|&scalar| Self::KnownAlong(scalar, edge));
        differences.chain([Self::Chosen(edge)]).chain(singles).collect()
    }

    pub(super) fn scalar(self) -> Option<ScalarId> {
        match self {
            Self::Known(it)
            | Self::Tied(it)
            | Self::Difference(it, _)
            | Self::ChosenDifference(it, _)
            | Self::KnownAlong(it, _) => Some(it),
            Self::Chosen(_) | Self::Any => None,
        }
    }

    /// The target of its edge, if it has one.
    pub(super) fn target(self) -> Option<SymbolicId> {
        match self {
            Self::Chosen(edge) | Self::ChosenDifference(_, edge) | Self::KnownAlong(_, edge) => Some(edge.0),
            Self::Known(_) | Self::Tied(_) | Self::Difference(..) | Self::Any => None,
        }
    }

    /// The ways in which a counter may start like this from `mode`.
    pub(super) fn entries(self, graph: &mut BlockGraph, mode: &Mode, counters: &[ScalarId]) -> Vec<Entry> {
        let machine = &mut graph.machine;
        match (self, mode.symbolic) {
            (Self::Chosen(edge), _) => defined(machine, mode, edge, true),
            (Self::ChosenDifference(less, (target, update)), _) => {
                let (values, terms) = (machine.values(target), &machine.interpreter.terms);
                let holders = Vec::from_iter(values.into_iter().filter(|it| terms.facts(it.1).has_symbol()));
                holders
                    .into_iter()
                    .filter_map(|it| difference(machine, target, Some(update), [it.0, less]))
                    .collect()
            }
            (Self::KnownAlong(scalar, (target, update)), _) => {
                let entry =
                    machine.forget_along(target, update, scalar).map(|(target, update, [symbol, value])| {
                        let mode = Mode { symbolic: None, counters: vec![Counter(symbol, None)] };
                        let (first, name) =
                            (Node { mode, choosing: Some((target, update)) }, machine.name(scalar));
                        Entry { first, name, value: (value, 0), chooser: None }
                    });
                Vec::from_iter(entry)
            }
            (Self::Known(scalar), Some(symbolic)) => {
                let (target, edge) = machine.forget(symbolic, &Scalars::from_iter([scalar]));
                defined(machine, mode, (target, edge.update), false)
            }
            (Self::Tied(scalar), Some(symbolic)) => {
                let tied = machine.forget_together(symbolic, scalar, counters);
                tied.map_or(vec![], |edge| defined(machine, mode, edge, false))
            }
            (Self::Difference(a, b), Some(symbolic)) => {
                Vec::from_iter(difference(machine, symbolic, None, [a, b]))
            }
            (Self::Any, Some(symbolic)) => at_any_value(graph, symbolic),
            (_, None) => vec![],
        }
    }
}

impl Entry {
    /// One that starts in a state.
    fn new(
        machine: &Machine,
        symbolic: SymbolicId,
        counters: Vec<Counter>,
        value: (TermId, u128),
        chooser: Option<Chooser>,
    ) -> Self {
        let symbols = counters.last().into_iter().flat_map(|it| [Some(it.0), it.1]).flatten();
        let name = Vec::from_iter(symbols.map(|it| machine.holder(symbolic, it))).join(" - ");
        Self {
            first: Node { mode: Mode { symbolic: Some(symbolic), counters }, choosing: None },
            name,
            value,
            chooser,
        }
    }

    /// None if the loop is short.
    pub(super) fn summary(
        &self,
        solver: &mut Solver,
        has_choices: bool,
        starts: &[(Range<i128>, Weight)],
        exits: Vec<Exit>,
    ) -> Option<Summary> {
        let all = solver.distribution(starts)?;
        let ranges: Vec<_> = starts.iter().map(|it| it.0.clone()).collect();
        let (options, distribution) = match (self.chooser, has_choices) {
            (None | Some(Chooser::Chance), false) => (vec![all.enclosure()], Some(all.clone())),
            (None, true) => (solver.with_choices(0, &all)?, None),
            (Some(Chooser::Adversary), false) => (solver.extremes(&ranges)?, None),
            (Some(Chooser::Abstraction), false) => (vec![solver.extremes(&ranges)?.swap_remove(0)], None),
            (Some(_), true) => return None,
        };
        // If player 1 picks the counter's first value, the state is imprecise already, so losing other symbols is
        // tolerated.
        let harmless = if self.chooser == Some(Chooser::Abstraction) { Loss::Others } else { Loss::Nothing };
        let chances = options.iter().flat_map(|option| exits.iter().zip(&option.chances[FIRST_OUTCOME..]));
        let lost: f64 = chances.filter(|it| it.0.loss > harmless).map(|it| it.1[1].to_f64().value()).sum();
        let levels = all.levels.end - all.levels.start;
        let argument =
            "moves by constants and is compared with constants, so its turns are solved by doubling".into();
        let is_lossy = lost + all.chances[NEGLECTED].up() > NEGLIGIBLE_LOSS;
        (levels > FEW_LEVELS).then_some(Summary { exits, options, distribution, is_lossy, argument })
    }
}

/// The counter is a symbol that the edge from `mode` sets to a constant, or if it `is_chosen`, to a term over one choice.
fn defined(machine: &mut Machine, mode: &Mode, (target, update): Along, is_chosen: bool) -> Vec<Entry> {
    let definitions = mode.definitions(machine, update);
    let Some(outer) = mode.carried(machine, &definitions, mode.counters.len()) else { return vec![] };
    let entry = |&(symbol, value): &(TermId, TermId)| {
        let (greatest, chooser) = range(machine, update, value, is_chosen)?;
        let counters = outer.iter().copied().chain([Counter(symbol, None)]).collect();
        Some(Entry::new(machine, target, counters, (value, greatest), chooser))
    };
    definitions.iter().filter_map(entry).collect()
}

/// The greatest value of the one choice that a first value rests on, and who makes it.
fn range(
    machine: &Machine,
    update: UpdateId,
    value: TermId,
    is_chosen: bool,
) -> Option<(u128, Option<Chooser>)> {
    match machine.fresh_symbols(update, &[value])[..] {
        _ if machine.interpreter.terms.facts(value).has_old => None,
        [] if !is_chosen => Some((0, None)),
        [(_, greatest)] if is_chosen => Some((greatest, machine.update(update).chooser)),
        _ => None,
    }
}

/// The counter is the difference of two variables of a state, which may have been entered with `choices`.
fn difference(
    machine: &mut Machine,
    symbolic: SymbolicId,
    choices: Option<UpdateId>,
    pair: [ScalarId; 2],
) -> Option<Entry> {
    (machine.variable(pair[0]).width == machine.variable(pair[1]).width).then_some(())?;
    let (target, edge) = machine.forget(symbolic, &Scalars::from_iter(pair));
    let update = choices.map_or(edge.update, |first| machine.compose(first, edge.update));
    let values = machine.values(target);
    let [a, b] = pair.map(|scalar| values.iter().find(|it| it.0 == scalar).map(|it| it.1));
    let (a, b, mut before) = (a?, b?, machine.precondition(update));
    let terms = &mut machine.interpreter.terms;
    terms.old_index(a).and(terms.old_index(b))?;
    let difference = terms.binary(BinaryOp::Sub, a, b);
    let value = terms.substitute(difference, &mut before);
    let (greatest, chooser) = range(machine, update, value, choices.is_some())?;
    Some(Entry::new(machine, target, vec![Counter(a, Some(b))], (value, greatest), chooser))
}

/// The counter is the symbol that the state's condition has, or the difference of the two that it has.
fn at_any_value(graph: &mut BlockGraph, symbolic: SymbolicId) -> Vec<Entry> {
    let question = graph.question(symbolic);
    let terms = &graph.machine.interpreter.terms;
    let counters = match terms.symbols(question.as_slice())[..] {
        [symbol] => vec![Counter(symbol, None)],
        [a, b] if terms.width(a) == terms.width(b) => vec![Counter(a, Some(b)), Counter(b, Some(a))],
        _ => vec![],
    };
    let entry = |counter: Counter| {
        let value = (counter.0, terms.facts(counter.0).greatest);
        Entry::new(&graph.machine, symbolic, vec![counter], value, Some(Chooser::Abstraction))
    };
    counters.into_iter().map(entry).collect()
}
