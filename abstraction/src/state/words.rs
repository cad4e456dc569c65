//! Integers in memory that a loop may count with, such as a member of a struct on the heap.
//!
//! A word that a machine *watches* counts as one more global. Its object is known just by its place in a stored state,
//! and so may be another one in another state. Nothing rests on that, since to forget any word is sound.

use frontend::cfg::{Kind, Layout, Variable, Width};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::store::whole;
use super::{Edge, Machine, ScalarId, Scalars, SymbolicId, Target};
use crate::execute::{Cell, Tree, Value};
use crate::term::{ObjectId, TermId};
use crate::tuning::FEW_VALUES;

/// The entries of a longer array are data.
const MOST_ENTRIES: u64 = 8;

/// Where an object is in a stored state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    Declared(ObjectId),
    /// By its place among the other objects, and the word that has its layout.
    Allocated(usize, u32),
}

#[derive(Clone)]
pub(crate) struct Word {
    home: Home,
    offset: u64,
    pub(super) variable: Variable,
    /// Whether it was found for its own values, and not as a neighbour.
    pub(crate) is_growing: bool,
}

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        (self.home, self.offset) == (other.home, other.offset)
    }
}

/// An object of a stored state.
struct Stored<'a> {
    home: Home,
    contents: Tree,
    size: u64,
    layout: Option<&'a Layout>,
    name: &'a str,
}

/// Visits each scalar of the layout that may be a counter, with its offset, its size, its sign and the way to it.
fn leaves<'l>(
    layout: &'l Layout,
    start: u64,
    path: &mut Vec<(&'l str, u64)>,
    visit: &mut impl FnMut(u64, u64, bool, &[(&str, u64)]),
) {
    let mut part = |step, layout, start| {
        path.push(step);
        leaves(layout, start, path, visit);
        path.pop();
    };
    match layout {
        &Layout::Scalar(size @ ..=8, signed) => visit(start, size, signed, path),
        Layout::Array(entry, count @ ..=MOST_ENTRIES) => {
            (0..*count).for_each(|index| part(("[", index), entry, start + index * entry.size()))
        }
        Layout::Record(_, members) => {
            members.iter().for_each(|(offset, name, member)| part((name, 0), member, start + offset))
        }
        Layout::Scalar(..) | Layout::Array(..) => {}
    }
}

impl Stored<'_> {
    fn words(&self) -> Vec<Word> {
        let mut words = vec![];
        let mut add = |offset, size: u64, signed, path: &[(&str, u64)]| {
            let step = |&(name, index): &(&str, u64)| {
                if name == "[" { format!("[{index}]") } else { format!(".{name}") }
            };
            let name = self.name.to_owned()
                + &String::from_iter(path.iter().filter(|it| !it.0.is_empty()).map(step));
            let variable = Variable { name, width: 8 * size as Width, kind: Kind::Integer, signed };
            words.push(Word { home: self.home, offset, variable, is_growing: false });
        };
        self.layout.into_iter().for_each(|layout| leaves(layout, 0, &mut vec![], &mut add));
        words
    }
}

impl<'a> Machine<'a> {
    fn stored_objects(&self, symbolic: SymbolicId) -> impl Iterator<Item = Stored<'a>> {
        let declared = self.store.numbered_objects(symbolic).map(|(number, object, contents)| Stored {
            home: Home::Declared(number),
            contents,
            size: object.layout.size(),
            layout: Some(&object.layout),
            name: &object.name,
        });
        let others = self.store.other_objects(symbolic).iter().enumerate();
        declared.chain(others.map(|(place, &[_, layout, node, low, high])| Stored {
            home: Home::Allocated(place, layout),
            contents: Tree { node, level: Tree::level_for(whole(low, high)) },
            size: whole(low, high),
            layout: self.interpreter.layout(layout >> (u8::BITS + 1)),
            name: "(allocated)",
        }))
    }

    /// The cells of an integer, the least significant first.
    fn cells_of(&self, object: &Stored, offset: u64, size: u64) -> Option<Vec<Cell>> {
        let mut cells = vec![];
        (size > 0 && offset + size <= object.size)
            .then(|| self.interpreter.memory.read(object.contents, offset..offset + size, &mut cells))?;
        if self.program().architecture.big_endian {
            cells.reverse();
        }
        Some(cells)
    }

    /// The words that have many values in these states, at `most` so many. If they `are_late`, they still take new
    /// ones in the later half.
    /// Their neighbours follow, since the bound of a loop and the counter of an outer one are likely to be among those.
    pub(crate) fn growing_words(&self, states: &[SymbolicId], most: usize, are_late: bool) -> Vec<Word> {
        let mut values = IndexMap::<(Home, u64), (FxHashSet<u64>, bool), FxBuildHasher>::default();
        let mut objects = FxHashMap::<Home, Stored>::default();
        for (index, object) in states
            .iter()
            .enumerate()
            .flat_map(|(index, &state)| self.stored_objects(state).map(move |it| (index, it)))
        {
            let has_changed = objects.get(&object.home).is_none_or(|it| it.contents != object.contents);
            let Some(layout) = object.layout.filter(|_| has_changed) else { continue };
            leaves(layout, 0, &mut vec![], &mut |offset, size, _, _| {
                if let Some(value) = self.cells_of(&object, offset, size).and_then(|cells| known(&cells)) {
                    let (seen, is_growing) = values.entry((object.home, offset)).or_default();
                    *is_growing |= seen.insert(value)
                        && seen.len() >= FEW_VALUES
                        && (2 * index >= states.len() || !are_late);
                }
            });
            objects.insert(object.home, object);
        }
        values.retain(|_, (_, is_growing)| *is_growing);
        values.sort_by(|_, a, _, b| b.0.len().cmp(&a.0.len()));
        values.truncate(most);
        let homes = IndexSet::<Home, FxBuildHasher>::from_iter(values.keys().map(|it| it.0));
        let mut words = Vec::from_iter(homes.iter().flat_map(|home| objects[home].words()));
        for word in &mut words {
            word.is_growing = values.contains_key(&(word.home, word.offset));
        }
        words.sort_by_key(|word| {
            let distances = values.keys().filter(|it| it.0 == word.home).map(|it| it.1.abs_diff(word.offset));
            (distances.min(), values.get_index_of(&(word.home, word.offset)))
        });
        words.truncate(2 * most);
        words
    }

    /// From now on, the words are among the integer variables. Returns those that are growing.
    pub(crate) fn watch(&mut self, words: &[Word]) -> Vec<ScalarId> {
        self.watched = words.to_vec();
        self.watched_words().filter(|it| it.1.is_growing).map(|it| it.0).collect()
    }

    /// From now on, edges forget each of the words once it is not 0.
    pub(crate) fn always_forget(&mut self, words: &[Word]) {
        self.watch(words);
        self.forgets_words = true;
    }

    /// The edge with those words forgotten in its target, if it has any.
    pub(super) fn without_words(&mut self, edge: Edge) -> Option<Edge> {
        let (Target::State(target), true) = (edge.target, self.forgets_words) else { return None };
        let counted = self.words(target).filter(|it| known(&it.1).is_some_and(|it| it != 0));
        let counted = Some(Scalars::from_iter(counted.map(|it| it.0))).filter(|it| !it.is_empty())?;
        let block = std::mem::take(&mut self.interpreter.block);
        let (coarse, forgetting) = self.forget(target, &counted);
        self.interpreter.block = block;
        Some(Edge {
            target: Target::State(coarse),
            update: self.compose(edge.update, forgetting.update),
            ..edge
        })
    }

    /// In how many of the states the word is 0, and how many stay distinct when it is forgotten.
    pub(crate) fn count_without(&mut self, states: &[SymbolicId], word: &Word) -> (usize, usize) {
        let watched = std::mem::replace(&mut self.watched, vec![word.clone()]);
        let zeros = states.iter().filter(|&&it| self.words(it).any(|it| known(&it.1) == Some(0))).count();
        let scalars = Scalars::from_iter(self.watched_words().map(|it| it.0));
        let distinct = FxHashSet::from_iter(states.iter().map(|&it| self.forget(it, &scalars).0));
        self.watched = watched;
        (zeros, distinct.len())
    }

    fn watched_words(&self) -> impl Iterator<Item = (ScalarId, &Word)> {
        (self.program().globals.len()..).map(|index| (None, index)).zip(&self.watched)
    }

    pub(super) fn watched_word(&self, scalar: ScalarId) -> Option<&Word> {
        self.watched_words().find(|it| it.0 == scalar).map(|it| it.1)
    }

    /// The watched words that a state has, each with its cells, unless those are of a pointer or unread.
    pub(super) fn words(&self, symbolic: SymbolicId) -> impl Iterator<Item = (ScalarId, Vec<Cell>)> {
        self.watched_words().filter_map(move |(scalar, word)| {
            let object = self.stored_objects(symbolic).find(|it| it.home == word.home)?;
            let cells = self.cells_of(&object, word.offset, (word.variable.width / 8).into())?;
            cells.iter().all(|&it| !it.is_pointer() && !it.is_unread()).then_some((scalar, cells))
        })
    }

    /// The same with their values.
    pub(super) fn word_values(&mut self, symbolic: SymbolicId) -> Vec<(ScalarId, TermId)> {
        let (words, terms) = (Vec::from_iter(self.words(symbolic)), &mut self.interpreter.terms);
        let value = |(scalar, cells): (ScalarId, Vec<Cell>)| {
            let term = terms.concat(&Vec::from_iter(cells.iter().map(|cell| TermId::from_raw(cell.0))));
            (!terms.facts(term).has_opaque).then_some((scalar, term))
        };
        words.into_iter().filter_map(value).collect()
    }

    /// In the working state, which is `symbolic`, gives each word among `scalars` a symbol that stands in for it.
    pub(super) fn replace_words(&mut self, symbolic: SymbolicId, scalars: &Scalars) {
        for (scalar, value) in self.word_values(symbolic) {
            let Some(&Word { home, offset, .. }) =
                self.watched_word(scalar).filter(|_| scalars.contains(&scalar))
            else {
                continue;
            };
            let objects = self.interpreter.state.objects.len();
            let object = match home {
                Home::Declared(number) => number,
                Home::Allocated(place, _) => {
                    ObjectId::new(objects - self.store.other_objects(symbolic).len() + place)
                }
            };
            let width = self.interpreter.terms.width(value);
            let symbol = self.interpreter.stand_in(value);
            self.interpreter.write_value(object, offset, Value::Term(symbol), width / 8);
        }
    }
}

/// The number in the cells, if they are constants.
pub(super) fn known(cells: &[Cell]) -> Option<u64> {
    cells.iter().rev().try_fold(0, |high, cell| Some(high << 8 | u64::from(u8::try_from(cell.0).ok()?)))
}
