//! What a state holds beside its variables and its memory. It is stored as answers at places that no instruction has.

use super::canonical::Generaliser;
use super::store::{halves, whole};
use crate::execute::{Activation, Column, CursorTable, Prophecy, Trace, Working};
use crate::term::{ObjectId, TermId, Terms};

/// The input that the adversary has picked.
const INPUT: u32 = u32::MAX;
/// Present if the run has exposed an address.
const EXPOSED: u32 = INPUT - 1;
const PROPHECY: u32 = INPUT - 2;
const TRACE: u32 = INPUT - 3;
/// An activation has one answer for its entry, and one for each of its objects and numbers.
const ENTRY: u32 = INPUT - 4;
const ENTRY_OBJECT: u32 = INPUT - 5;
const ENTRY_NUMBER: u32 = INPUT - 6;
/// Each table of cursors has four answers.
const TABLE: u32 = INPUT - 7;
/// So has each column.
const COLUMN: u32 = INPUT - 8;
/// In place of an object or a term.
const ABSENT: u32 = u32::MAX;

/// The first ones are for the numbers of the activation, and are to be [filled in](name_numbers). A table or a column is kept if its
/// object `is_used`.
pub(super) fn encode(
    state: &Working,
    terms: &mut Terms,
    generaliser: &mut Generaliser,
    is_used: impl Fn(ObjectId) -> bool,
) -> Vec<(u32, u64)> {
    let mut all = vec![];
    let mut add = |place, [low, high]: [u32; 2]| all.push((place, whole(low, high)));
    if let Some(Activation { entry, numbers, objects }) = &state.activation {
        numbers.iter().for_each(|_| add(ENTRY_NUMBER, [0; 2]));
        objects.iter().for_each(|&it| add(ENTRY_OBJECT, [generaliser.objects.number(it).raw(), 0]));
        add(ENTRY, [*entry, 0]);
    }
    for table in state.tables.iter().filter(|it| is_used(it.object)) {
        add(TABLE, objects(generaliser, table.object, table.target));
        add(TABLE, table.extremes.map(|it| generaliser.name(terms, it).raw()));
        add(TABLE, table.bounds);
        add(TABLE, [generaliser.name(terms, table.filled).raw(), table.is_terminated.into()]);
    }
    for column in state.columns.iter().filter(|it| is_used(it.object)) {
        add(COLUMN, objects(generaliser, column.object, column.target));
        add(COLUMN, column.bounds);
        add(COLUMN, column.bytes);
        add(COLUMN, [column.value.map_or(ABSENT, |it| generaliser.forget(terms, it).raw()), 0]);
    }
    state.trace.iter().for_each(|it| add(TRACE, it.0));
    state
        .prophecy
        .iter()
        .for_each(|&it| add(PROPHECY, Prophecy { index: generaliser.name(terms, it.index), ..it }.words()));
    state.has_exposed_address.then(|| add(EXPOSED, [0; 2]));
    state.input.iter().for_each(|&it| add(INPUT, it));
    all
}

fn objects(generaliser: &mut Generaliser, object: ObjectId, target: Option<ObjectId>) -> [u32; 2] {
    [Some(object), target].map(|it| it.map_or(ABSENT, |it| generaliser.objects.number(it).raw()))
}

/// Fills in the numbers of the activation, among the `words` that start with the first annotation. That is done once all else
/// has its symbols, so that each number which is unchanged shares one.
pub(super) fn name_numbers(
    state: &Working,
    terms: &mut Terms,
    generaliser: &mut Generaliser,
    words: &mut [u32],
) {
    for (&number, [_, word, _]) in
        state.activation.iter().flat_map(|it| &it.numbers).zip(words.as_chunks_mut().0)
    {
        *word =
            generaliser.over_copies(terms, number).unwrap_or_else(|| generaliser.name(terms, number)).raw();
    }
}

/// Takes them from the end of the state's answers.
pub(super) fn decode(state: &mut Working) {
    let mut take = |place| {
        let (_, answer) = *state.answers.last().filter(|it| it.0 == place)?;
        state.answers.pop();
        Some(halves(answer))
    };
    (state.input, state.has_exposed_address) = (take(INPUT), take(EXPOSED).is_some());
    (state.prophecy, state.trace) = (take(PROPHECY).map(Prophecy::of_words), take(TRACE).map(Trace));
    let mut all = |place| {
        let mut all = Vec::from_iter(std::iter::from_fn(|| take(place)));
        all.reverse();
        all
    };
    let present = |word: u32| Some(word).filter(|&it| it != ABSENT);
    for &[[object, target], bounds, bytes, [value, _]] in all(COLUMN).as_chunks().0 {
        let (target, value) = (present(target).map(ObjectId::from_raw), present(value).map(TermId::from_raw));
        state.columns.push(Column { object: ObjectId::from_raw(object), bounds, bytes, target, value });
    }
    for &[[object, target], extremes, bounds, [filled, is_terminated]] in all(TABLE).as_chunks().0 {
        state.tables.push(CursorTable {
            object: ObjectId::from_raw(object),
            bounds,
            filled: TermId::from_raw(filled),
            target: present(target).map(ObjectId::from_raw),
            extremes: extremes.map(TermId::from_raw),
            is_terminated: is_terminated == 1,
        });
    }
    state.activation = all(ENTRY).first().map(|&[entry, _]| Activation {
        entry,
        objects: all(ENTRY_OBJECT).iter().map(|it| ObjectId::from_raw(it[0])).collect(),
        numbers: all(ENTRY_NUMBER).iter().map(|it| TermId::from_raw(it[0])).collect(),
    });
}
