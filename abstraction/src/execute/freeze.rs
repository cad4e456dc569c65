//! Between the working state and symbolic states, which are interned strings of words.
//!
//! A symbolic state is its call stack's number, a word for each live scalar and each live object, and then the
//! heap and the pending answers, if there are any.

use frontend::cfg::{FunctionId, NodeId, Object, Program, Variable};
use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashSet;

use super::generalise::Generaliser;
use super::memory::{Contents, ContentsId};
use super::state::{Allocation, Value};
use super::{Block, Machine, SymbolicId};
use crate::slices::Slices;
use crate::term::{Substitution, TermId, Terms};

define_index_type! {
    struct StackId = u32;
}

const FORGOTTEN: u32 = u32::MAX;
/// A word below this is a constant. Another is a term's id plus this.
const FIRST_TERM: u32 = 1 << 31;

/// A global, or a local in every call of its function.
pub(crate) type ScalarId = (Option<FunctionId>, usize);
pub(crate) type Scalars = FxHashSet<ScalarId>;

struct LiveScalar<'a> {
    index: usize,
    id: ScalarId,
    variable: &'a Variable,
    tracked: bool,
}

/// What is live under one call stack, each with its index in the state.
struct LiveCells<'a> {
    scalars: Vec<LiveScalar<'a>>,
    objects: Vec<(usize, &'a Object)>,
}

pub(super) struct StateStore<'a> {
    words: Slices<SymbolicId, u32>,
    stacks: Slices<StackId, (FunctionId, NodeId)>,
    live: IndexVec<StackId, LiveCells<'a>>,
    /// The statics that are part of a symbolic state. The others never change.
    writable: Vec<usize>,
    word_buffer: Vec<u32>,
    stack_buffer: Vec<(FunctionId, NodeId)>,
}

impl StateStore<'_> {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            words: Slices::default(),
            stacks: Slices::default(),
            live: IndexVec::new(),
            writable: (0..program.statics.len()).filter(|&index| !program.statics[index].read_only).collect(),
            word_buffer: vec![],
            stack_buffer: vec![],
        }
    }
}

fn encode(terms: &mut Terms, value: Value) -> u32 {
    match value {
        Value::Known(bits, _) if bits < FIRST_TERM.into() => bits as u32,
        Value::Known(_, width) => FIRST_TERM + value.term(terms, width).raw(),
        Value::Term(term) => FIRST_TERM + term.raw(),
        Value::Forgotten => FORGOTTEN,
    }
}

pub(super) fn decode(terms: &Terms, word: u32, variable: &Variable) -> Value {
    match word {
        FORGOTTEN => Value::Forgotten,
        FIRST_TERM.. => Value::of(terms, TermId::from_raw(word - FIRST_TERM)),
        _ => Value::Known(word.into(), variable.width),
    }
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

fn whole(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

impl<'a> Machine<'a> {
    fn current_stack(&mut self) -> StackId {
        let symbolics = &mut self.symbolics;
        symbolics.stack_buffer.clear();
        symbolics.stack_buffer.extend(self.state.stack());
        let (stack, new) = symbolics.stacks.insert(&symbolics.stack_buffer);
        if new {
            let cells = self.live_cells();
            self.symbolics.live.push(cells);
        }
        stack
    }

    fn live_cells(&self) -> LiveCells<'a> {
        let program = self.program;
        let live = self.liveness.at(program, &self.symbolics.stack_buffer);
        let statics = live.statics.ones().filter(|&index| !program.statics[index].read_only);
        let scalar = |index, id, variable| LiveScalar {
            index,
            id,
            variable,
            tracked: self.precision.tracks(variable, || self.name(id)),
        };
        let global = |id| scalar(id, (None, id), &program.globals[id].variable);
        let mut cells = LiveCells {
            scalars: live.globals.ones().map(global).collect(),
            objects: statics.map(|index| (index, &program.statics[index].object)).collect(),
        };
        for (frame, live) in self.state.frames.iter().zip(&live.frames) {
            let function = &program.functions[frame.function];
            let local = |id| scalar(frame.first_local + id, (Some(frame.function), id), &function.locals[id]);
            cells.scalars.extend(live.locals.ones().map(local));
            cells.objects.extend(live.slots.ones().map(|id| (frame.first_slot + id, &function.slots[id])));
        }
        cells
    }

    /// Stores the working state, with `constants` in place of some symbols, and
    /// symbols in place of `forgotten`. Returns the symbolic state, and what each of its symbols stands for.
    pub(super) fn freeze(
        &mut self,
        constants: Substitution,
        forgotten: &Scalars,
    ) -> (SymbolicId, Vec<TermId>) {
        let stack = self.current_stack();
        let mut generaliser = Generaliser::new(constants);
        self.encode(stack, &mut generaliser, forgotten);
        if generaliser.start_again(&mut self.terms) {
            self.encode(stack, &mut generaliser, forgotten);
        }
        (self.symbolics.words.intern(&self.symbolics.word_buffer), generaliser.definitions)
    }

    /// Writes the words of the working state to the buffer.
    fn encode(&mut self, stack: StackId, generaliser: &mut Generaliser, forgotten: &Scalars) {
        let Self { symbolics, state, terms, pages, .. } = self;
        let words = &mut symbolics.word_buffer;
        words.clear();
        words.push(stack.raw());
        for &LiveScalar { index, id, tracked, .. } in &symbolics.live[stack].scalars {
            let untracked = !tracked || forgotten.contains(&id);
            let value = match state.scalars[index] {
                value @ Value::Known(_, width) if untracked => {
                    let term = value.term(terms, width);
                    Value::Term(generaliser.name(terms, term))
                }
                Value::Term(term) if untracked && !terms.facts(term).has_opaque => {
                    Value::Term(generaliser.name(terms, term))
                }
                Value::Term(term) => {
                    let term = generaliser.generalise(terms, term);
                    Value::of(terms, term)
                }
                value => value,
            };
            words.push(encode(terms, value));
        }
        let mut block = |contents: &Contents| {
            let rename = &mut |terms: &mut Terms, byte| generaliser.generalise(terms, byte);
            pages.freeze(contents, terms, rename).raw()
        };
        words.extend(symbolics.live[stack].objects.iter().map(|&(index, _)| block(&state.objects[index])));
        if !state.heap.is_empty() || !state.answers.is_empty() {
            words.push(state.answers.len() as u32);
            for &(place, answer) in &state.answers {
                words.push(place);
                words.extend(halves(answer));
            }
            for (index, entry) in (0..).zip(&state.heap) {
                if let Some(allocation) = entry {
                    words.extend([index, allocation.owner, allocation.layout, block(&allocation.contents)]);
                    words.extend(halves(allocation.size));
                }
            }
        }
    }

    /// Makes `symbolic` the working state, at the start of a block.
    pub(super) fn thaw(&mut self, symbolic: SymbolicId) {
        let Self { program, symbolics, state, terms, .. } = self;
        self.block = Block::default();
        state.frames.clear();
        state.scalars.clear();
        state.scalars.resize(program.globals.len(), Value::Forgotten);
        state.objects.truncate(program.statics.len());
        for &index in &symbolics.writable {
            state.objects[index] = Contents::default();
        }
        state.heap.clear();
        state.answers.clear();

        let (stack, scalars, objects, rest) = symbolics.parts(symbolic);
        for &(function, node) in symbolics.stacks.get(stack) {
            state.push_frame(program, function, node);
        }
        for (&LiveScalar { index, variable, .. }, &word) in symbolics.live[stack].scalars.iter().zip(scalars)
        {
            state.scalars[index] = decode(terms, word, variable);
        }
        for (&(index, _), &word) in symbolics.live[stack].objects.iter().zip(objects) {
            state.objects[index] = ContentsId::from_raw(word).into();
        }
        let Some((&answers, rest)) = rest.split_first() else { return };
        let (answers, heap) = rest.split_at(3 * answers as usize);
        state
            .answers
            .extend(answers.as_chunks().0.iter().map(|&[place, low, high]| (place, whole(low, high))));
        for &[index, owner, layout, block, low, high] in heap.as_chunks().0 {
            state.heap.resize_with(index as usize, || None);
            let contents = ContentsId::from_raw(block).into();
            state.heap.push(Some(Allocation { size: whole(low, high), owner, layout, contents }));
        }
    }
}

impl<'a> StateStore<'a> {
    pub(super) fn stack(&self, symbolic: SymbolicId) -> &[(FunctionId, NodeId)] {
        self.stacks.get(self.parts(symbolic).0)
    }

    /// The live scalars of `symbolic`, each with the word for its value.
    pub(super) fn scalars(
        &self,
        symbolic: SymbolicId,
    ) -> impl Iterator<Item = (ScalarId, &'a Variable, u32)> {
        let (stack, words, ..) = self.parts(symbolic);
        self.live[stack].scalars.iter().zip(words).map(|(scalar, &word)| (scalar.id, scalar.variable, word))
    }

    /// The live objects of `symbolic`, but for the heap.
    pub(super) fn objects(&self, symbolic: SymbolicId) -> impl Iterator<Item = (&'a Object, ContentsId)> {
        let (stack, _, words, _) = self.parts(symbolic);
        self.live[stack]
            .objects
            .iter()
            .zip(words)
            .map(|(&(_, object), &word)| (object, ContentsId::from_raw(word)))
    }

    /// A symbolic state's stack, and its words for scalars, for objects, and for the rest.
    fn parts(&self, symbolic: SymbolicId) -> (StackId, &[u32], &[u32], &[u32]) {
        let (&stack, words) =
            self.words.get(symbolic).split_first().expect("a symbolic starts with its stack");
        let live = &self.live[StackId::from_raw(stack)];
        let (scalars, words) = words.split_at(live.scalars.len());
        let (objects, rest) = words.split_at(live.objects.len());
        (StackId::from_raw(stack), scalars, objects, rest)
    }
}
