//! Large-block encoding: all the paths from one loop head to the next, merged into terms over the symbols of the first.

use std::collections::BTreeMap;

use frontend::cfg::{BinaryOp, Width};
use games::Interrupt;
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::effort::{Effort, Work};
use crate::execute::{Chooser, Halt, Interpreter, Origin};
use crate::flow::Flow;
use crate::loop_nest::Element;
use crate::solver::Lifter;
use crate::state::{Edge, Machine, SymbolicId, Target};
use crate::term::{SiteId, Substitution, Symbol, TermId, Terms};

define_index_type! {
    /// A cut point: the program's start, its unwanted halts, or the head of a loop.
    pub(super) struct Cut = u32;
}

impl Cut {
    pub(super) const START: Self = Self::from_raw_unchecked(0);
    pub(super) const UNWANTED: Self = Self::from_raw_unchecked(1);
}

/// A choice of the adversary within a segment.
pub(super) struct Pick {
    pub(super) site: SiteId,
    /// The condition under which it is made.
    pub(super) is_made: TermId,
    pub(super) value: TermId,
}

/// How runs get from one cut point to another.
pub(super) struct Exit {
    pub(super) guard: TermId,
    /// The values of the symbols there.
    pub(super) values: Vec<TermId>,
    /// The same, for weakest preconditions.
    pub(super) before: Substitution,
}

/// The paths from a cut point. Each choice on them is a fresh symbol of its own.
#[derive(Default)]
pub(super) struct Segment {
    /// None unless it starts at the head of a loop.
    pub(super) head: Option<SymbolicId>,
    pub(super) exits: BTreeMap<Cut, Exit>,
    /// In the order in which any run makes them.
    pub(super) picks: Vec<Pick>,
}

#[derive(Clone, Default)]
struct Path {
    /// Its conjuncts, the oldest first. The conditions of all paths exclude each other.
    condition: Vec<TermId>,
    values: Vec<TermId>,
}

/// The places at which paths wait. Each edge leads to a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// By its rank in the loop nest.
    State(usize),
    Cut(Cut),
}

pub(super) struct Encoder<'e, 'a> {
    pub(super) machine: &'e mut Machine<'a>,
    pub(super) lifter: &'e mut Lifter,
    pub(super) flow: &'e Flow,
    pub(super) unwanted: &'e dyn Fn(&Interpreter, Halt) -> bool,
    pub(super) effort: &'e mut Effort,
}

/// One segment, as far as it is encoded.
struct Walk<'w> {
    places: &'w FxHashMap<SymbolicId, Place>,
    waiting: BTreeMap<Place, Vec<Path>>,
    picks: Vec<Pick>,
    symbols: u32,
}

impl Encoder<'_, '_> {
    /// None if that takes more than the effort `most`.
    pub(super) fn segments(mut self, most: Effort, interrupt: &Interrupt) -> Option<IndexVec<Cut, Segment>> {
        let (mut order, mut heads) = (vec![], IndexSet::<_, FxBuildHasher>::default());
        flatten(&self.flow.loop_nest(), &mut order, &mut heads);
        let place = |(rank, state): (usize, &SymbolicId)| {
            let cut = heads.get_index_of(state).map(|index| Place::Cut(Cut::UNWANTED + 1 + index));
            (*state, cut.unwrap_or(Place::State(rank)))
        };
        let places = order.iter().enumerate().map(place).collect();
        let mut segments = IndexVec::new();
        for head in [None, None].into_iter().chain(heads.iter().copied().map(Some)) {
            let mut walk = Walk { places: &places, waiting: BTreeMap::new(), picks: vec![], symbols: 0 };
            if let Some(head) = head {
                let values = self.symbols(head);
                self.leave(&mut walk, head, Path { condition: vec![], values });
            } else if segments.next_idx() == Cut::START {
                self.follow(&mut walk, self.flow.start, vec![], &Substitution::default());
            }
            let mut exits = BTreeMap::new();
            while let Some((place, mut paths)) = walk.waiting.pop_first() {
                (*self.effort <= most && !interrupt.is_raised()).then_some(())?;
                paths.sort_by(|a, b| a.condition.cmp(&b.condition));
                let terms = &mut self.machine.interpreter.terms;
                let path = join(terms, &paths);
                match place {
                    Place::State(rank) => self.leave(&mut walk, order[rank], path),
                    Place::Cut(cut) => {
                        let (guard, before) =
                            (terms.conjunction(&path.condition), terms.defining(&path.values));
                        exits.insert(cut, Exit { guard, values: path.values, before });
                    }
                }
            }
            segments.push(Segment { head, exits, picks: walk.picks });
        }
        Some(segments)
    }

    fn symbols(&mut self, state: SymbolicId) -> Vec<TermId> {
        let definitions = self.machine.update(self.flow.locations[&state].entering).definitions.clone();
        let terms = &mut self.machine.interpreter.terms;
        (0..).zip(definitions).map(|(index, it)| terms.symbol(Symbol::Old(index), terms.width(it))).collect()
    }

    /// Forks the path along each edge of the state.
    fn leave(&mut self, walk: &mut Walk, state: SymbolicId, path: Path) {
        let (location, terms) = (&self.flow.locations[&state], &mut self.machine.interpreter.terms);
        let mut values = terms.defining(&path.values);
        let answer = match location
            .condition
            .filter(|&it| !terms.facts(it).has_fresh && !self.flow.spent.contains(&state))
        {
            Some(condition) => {
                let condition = terms.substitute(condition, &mut values);
                Some(self.lifter.lift(terms, condition))
            }
            None => (location.edges.len() - 1).checked_ilog2().map(|top| walk.symbol(terms, top + 1)),
        };
        for (index, edge) in self.flow.open_edges(state) {
            let terms = &mut self.machine.interpreter.terms;
            let guard = answer.map(|answer| {
                let index = terms.constant(index as u128, terms.width(answer));
                terms.equal(answer, index)
            });
            match guard.map_or(Some(1), |guard| terms.as_constant(guard)) {
                Some(0) => {}
                Some(_) => self.follow(walk, edge, path.condition.clone(), &values),
                None => self.follow(walk, edge, [&path.condition[..], guard.as_slice()].concat(), &values),
            }
        }
    }

    /// `before` has the values of the symbols of the edge's source.
    fn follow(&mut self, walk: &mut Walk, edge: Edge, condition: Vec<TermId>, before: &Substitution) {
        let place = match edge.target {
            Target::State(state) => walk.places[&state],
            Target::Halt(halt) if (self.unwanted)(&self.machine.interpreter, halt) => {
                Place::Cut(Cut::UNWANTED)
            }
            Target::Halt(_) => return,
        };
        let (update, mut before) = (self.machine.update(edge.update).clone(), before.clone());
        let terms = &mut self.machine.interpreter.terms;
        let mut fresh = terms.symbols(&update.definitions);
        fresh.sort_by_key(|&symbol| terms.fresh_index(symbol));
        for symbol in fresh {
            let Some(choice) = terms.fresh_index(symbol).map(|index| update.fresh[index]) else { continue };
            let own = walk.symbol(terms, terms.width(symbol));
            before.insert(symbol, own);
            if let (Origin::Site(site) | Origin::Byte(site), Some(Chooser::Adversary)) =
                (choice.origin, update.chooser)
            {
                let (is_made, value) = (terms.conjunction(&condition), terms.up_to(own, choice.greatest));
                walk.picks.push(Pick { site, is_made, value });
            }
        }
        let values = Vec::from_iter(update.definitions.iter().map(|&it| terms.substitute(it, &mut before)));
        *self.effort +=
            Work::Terms(2 + before.len() / 8).effort() + Work::Propagations(condition.len() as u64).effort();
        walk.waiting.entry(place).or_default().push(Path { condition, values });
    }
}

impl Walk<'_> {
    fn symbol(&mut self, terms: &mut Terms, width: Width) -> TermId {
        self.symbols += 1;
        terms.symbol(Symbol::Fresh(self.symbols - 1), width)
    }
}

/// Lists the states so that each edge goes forwards or to one of the `heads`.
fn flatten(
    elements: &[Element<SymbolicId>],
    order: &mut Vec<SymbolicId>,
    heads: &mut impl Extend<SymbolicId>,
) {
    for element in elements {
        match element {
            Element::Node(state) => order.push(*state),
            Element::Loop(head, body) => {
                order.push(*head);
                heads.extend([*head]);
                flatten(body, order, heads);
            }
        }
    }
}

/// The paths are sorted by their conditions. Those that forked last are joined first, so that their conjuncts cancel.
fn join(terms: &mut Terms, paths: &[Path]) -> Path {
    let [first, .., last] = paths else { return paths[0].clone() };
    let shared = first.condition.iter().zip(&last.condition).take_while(|(a, b)| a == b).count();
    let middle = paths.partition_point(|it| it.condition.get(shared) == first.condition.get(shared));
    let (earlier, later) = paths.split_at(middle.min(paths.len() - 1));
    let [mut one, other] = [earlier, later].map(|paths| join(terms, paths));
    let [own, others] = [&one, &other].map(|it| terms.conjunction(&it.condition[shared..]));
    one.values.iter_mut().zip(other.values).for_each(|(value, other)| *value = terms.ite(own, *value, other));
    one.condition
        .splice(shared.., (terms.not(own) != others).then(|| terms.binary(BinaryOp::Or, own, others)));
    one
}
