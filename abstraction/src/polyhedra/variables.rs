//! The variables of a state's polyhedra, which are some of its symbols.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use frontend::cfg::{BinaryOp, Kind};
use games::polyhedra::Affine;
use itertools::Itertools;
use petgraph::graphmap::UnGraphMap;
use rustc_hash::FxHashMap;

use super::case::Reading;
use super::packs::Pack;
use super::strides::Stride;
use crate::flow::Flow;
use crate::state::{Machine, Return, SymbolicId, Target, UpdateId};
use crate::term::{Symbol, Term, TermId};
use crate::tuning::{MOST_VARIABLES, NARROW_VARIABLE};

#[derive(Default)]
pub(super) struct Variables {
    pub(super) symbols: Vec<Reading>,
    /// For each of those, what its variable counts.
    pub(super) strides: Vec<Stride>,
    /// For each of those, the name of the program's variable that holds it.
    pub(super) names: Vec<Option<String>>,
    /// Whether no pack has left any symbol out. Otherwise a condition on none of the variables is passed over.
    pub(super) is_whole: bool,
    /// Whether those without a sign are modular (see [`super::case`]).
    pub(super) is_modular: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Scope<'p> {
    /// If there is one, the other symbols are left out.
    pub(super) pack: Option<&'p Pack>,
    pub(super) is_modular: bool,
}

/// How the symbols are read. Every choice is sound.
pub(super) struct Choice {
    /// No other symbol is a variable.
    pub(super) live: Pack,
    /// A state that is not among these has none.
    pub(super) strides: FxHashMap<SymbolicId, Vec<Stride>>,
    /// A symbol that is not among these has a sign, unless it is narrow or can be modular.
    pub(super) signs: Signs,
}

impl Choice {
    pub(super) fn variables(
        &self,
        flow: &Flow,
        machine: &mut Machine,
        scope: Scope,
    ) -> FxHashMap<SymbolicId, Variables> {
        flow.locations
            .iter()
            .map(|(&state, it)| (state, self.variables_of(state, it.entering, machine, scope)))
            .collect()
    }

    fn variables_of(
        &self,
        state: SymbolicId,
        entering: UpdateId,
        machine: &mut Machine,
        Scope { pack, is_modular }: Scope,
    ) -> Variables {
        let (definitions, holders) = (machine.update(entering).definitions.clone(), machine.numbers(state));
        let live = Vec::from_iter((0..definitions.len()).filter(|&index| self.live.has(state, index)));
        let is_wanted = |&index: &usize| pack.is_none_or(|it| it.has(state, index));
        let wanted = Vec::from_iter(live.iter().copied().filter(is_wanted));
        let variable = |&index: &usize| {
            let width = machine.interpreter.terms.width(definitions[index]);
            let symbol = machine.interpreter.terms.symbol(Symbol::Old(index as u32), width);
            let is_signed =
                self.signs.get(&(state, index)).copied().unwrap_or(!is_modular && width > NARROW_VARIABLE);
            let stride = self.strides.get(&state).map_or(Stride::ANY, |it| it[index].clone());
            (
                (symbol, is_signed),
                stride,
                holders.iter().find(|it| it.1 == symbol).map(|it| machine.name(it.0)),
            )
        };
        let (symbols, strides, names) = wanted.iter().take(MOST_VARIABLES).map(variable).multiunzip();
        Variables { symbols, strides, names, is_whole: wanted.len() == live.len(), is_modular }
    }
}

impl Variables {
    pub(super) fn is_modular(&self, (_, is_signed): Reading) -> bool {
        self.is_modular && !is_signed
    }

    /// The value of the symbol at that place.
    pub(super) fn value(&self, place: usize) -> Affine {
        self.strides[place].number(Affine::variable(place))
    }

    /// The place of a symbol among them.
    pub(super) fn place(&self, symbol: TermId) -> Option<usize> {
        self.symbols.iter().position(|it| it.0 == symbol)
    }
}

/// Whether symbols, each by its state and its index, are read with a sign.
pub(super) type Signs = FxHashMap<(SymbolicId, usize), bool>;

/// A symbol is read as the declared variable that holds it is, or else as the nearest one that it is copied from or to.
/// Failing that, two that are compared without a sign have none. Each change of reading splits a polyhedron.
pub(super) fn signs(flow: &Flow, machine: &mut Machine) -> Signs {
    let (mut copies, mut open, mut temporaries) =
        (UnGraphMap::<_, ()>::new(), VecDeque::new(), Signs::default());
    let mut compared = VecDeque::new();
    for (&state, location) in &flow.locations {
        for (holder, term) in machine.numbers(state) {
            let (variable, index) = (machine.variable(holder), machine.interpreter.terms.old_index(term));
            let reading = index.map(|index| ((state, index), variable.signed && variable.width > 1));
            match variable.kind {
                Kind::Integer if variable.name.starts_with('%') => {
                    temporaries.extend(reading.filter(|it| it.1))
                }
                Kind::Integer => open.extend(reading),
                _ => {}
            }
        }
        let terms = &machine.interpreter.terms;
        for term in terms.subterms(location.condition.as_slice(), |_| true) {
            if let Term::Binary(BinaryOp::ULt, a, b) = *terms.get(term)
                && let [Some(a), Some(b)] = [a, b].map(|it| terms.old_index(it))
            {
                compared.extend([((state, a), false), ((state, b), false)]);
            }
        }
        for Return { edge, exit, values } in &location.returns {
            let (definitions, terms) = (&machine.update(edge.update).definitions, &machine.interpreter.terms);
            for (index, value) in values.iter().enumerate() {
                let before = terms.old_index(*value).map(|it| (state, it));
                let after = definitions.iter().position(|it| it == value);
                let after = after.and_then(|it| {
                    if let Target::State(target) = edge.target { Some((target, it)) } else { None }
                });
                before
                    .into_iter()
                    .chain(after)
                    .for_each(|copy| _ = copies.add_edge((*exit, index), copy, ()));
            }
        }
        for edge in &location.edges {
            let Target::State(target) = edge.target else { continue };
            let definitions = machine.update(edge.update).definitions.iter().enumerate();
            for (to, from) in
                definitions.filter_map(|(to, &it)| Some((to, machine.interpreter.terms.old_index(it)?)))
            {
                copies.add_edge((state, from), (target, to), ());
            }
        }
    }
    let mut signs = Signs::default();
    while let Some((symbol, is_signed)) = open.pop_front().or_else(|| compared.pop_front()) {
        if let Entry::Vacant(entry) = signs.entry(symbol) {
            entry.insert(is_signed);
            open.extend(copies.neighbors(symbol).map(|copy| (copy, is_signed)));
        }
    }
    temporaries.into_iter().chain(signs).collect()
}
