//! The store of symbolic states, each an interned string of words.
//!
//! A state is its call stack's number, a word for each live scalar and for each live declared object, and then its
//! [`Rest`], if it has any.

use std::rc::Rc;

use frontend::cfg::{FunctionId, Kind, NodeId, Object as Declaration, Program, Variable};
use frontend::{Live, Liveness};
use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashSet;

use super::annotations;
use super::canonical::{Generaliser, Numbering};
use super::contents::{MaskId, Masks, canonical};
use super::inspect::name;
use crate::effort::{INSTRUCTIONS_PER_TERM, INSTRUCTIONS_PER_WORD};
use crate::execute::{
    Byte, Cell, FANOUT, Interpreter, Life, Memory, Object, Read, Segment, Terminator, Tree, Value, Working,
    first_dynamic,
};
use crate::interner::Interner;
use crate::term::{ObjectId, TermId, Terms};

use crate::tuning::MOST_KEPT_DEPTH;

define_index_type! {
    /// A symbolic state.
    pub(crate) struct SymbolicId = u32;
}
define_index_type! {
    pub(super) struct StackId = u32;
}

/// A word below this is a constant, and one from it on a term. A pointer is the word of its first cell.
const FIRST_TERM: u32 = 1 << 30;
const FORGOTTEN: u32 = FIRST_TERM | TermId::FORGOTTEN_BYTE.raw();
/// A terminator is stored as a read of this value.
const TERMINATOR: u32 = u32::MAX;
/// The first words for the life of a node in a list segment, and for that of an object on the stack.
const LISTED: u32 = 6;
const ON_STACK: u32 = LISTED + (1 << u16::BITS);
/// The weight of a word covers the rewriting of so many nodes of memory.
const FEW_NODES: u64 = 64;
/// The words for an object that is not declared.
const OBJECT_WORDS: usize = 5;

/// The pending answers of a state, its remembered reads, and the other objects that can be reached. A first word has
/// the numbers of the former two.
#[derive(Default)]
pub(super) struct Rest<'w> {
    pub(super) answers: &'w [[u32; 3]],
    pub(super) reads: &'w [[u32; 3]],
    pub(super) others: &'w [[u32; OBJECT_WORDS]],
}

impl<'w> Rest<'w> {
    pub(super) fn of(words: &'w [u32]) -> Self {
        let Some((&counts, words)) = words.split_first() else { return Self::default() };
        let (answers, words) = words.split_at(3 * usize::from(counts as u16));
        let (reads, others) = words.split_at(3 * (counts >> u16::BITS) as usize);
        Self { answers: answers.as_chunks().0, reads: reads.as_chunks().0, others: others.as_chunks().0 }
    }
}

/// A global, or a local in every call of its function.
pub(crate) type ScalarId = (Option<FunctionId>, usize);
pub(crate) type Scalars = FxHashSet<ScalarId>;

struct LiveScalar<'a> {
    /// The place of its frame, if it is a local.
    frame: Option<usize>,
    id: ScalarId,
    variable: &'a Variable,
    tracked: bool,
    /// Whether, if it holds an address, the offset is a symbol.
    is_cursor: bool,
    /// Whether it just holds a part of an expression.
    is_temporary: bool,
}

impl LiveScalar<'_> {
    fn register(&self, state: &Working) -> usize {
        self.frame.map_or(0, |frame| state.frames[frame].first_local) + self.id.1
    }
}

struct LiveObject<'a> {
    /// Its number in a stored state.
    number: ObjectId,
    declaration: &'a Declaration,
    /// Its live bytes, unless all are.
    mask: Option<MaskId>,
}

impl LiveObject<'_> {
    /// Its number in the working state, whose `first` object is neither a static nor a function. A slot may have none yet.
    fn id(&self, first: ObjectId, state: &Working) -> Option<ObjectId> {
        self.number.index().checked_sub(first.index()).map_or(Some(self.number), |place| state.slots[place])
    }
}

/// What is live under one call stack.
#[derive(Default)]
struct LiveCells<'a> {
    scalars: Vec<LiveScalar<'a>>,
    objects: Vec<LiveObject<'a>>,
}

pub(super) struct StateStore<'a> {
    /// Without it, everything is kept.
    liveness: Option<Rc<Liveness>>,
    /// The variables that are symbols in every state, whatever the precision says.
    untracked: Scalars,
    /// Whether states keep their terms as they are, to be merged.
    pub(super) keeps_terms: bool,
    pub(super) words: Interner<SymbolicId, u32>,
    stacks: Interner<StackId, (FunctionId, NodeId)>,
    live: IndexVec<StackId, LiveCells<'a>>,
    masks: Masks,
    /// The work of storing states so far, as a number of instructions that would take as long.
    pub(super) stored: u64,
    word_buffer: Vec<u32>,
    stack_buffer: Vec<(FunctionId, NodeId)>,
}

pub(super) fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

pub(super) fn whole(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The word for a scalar.
pub(super) fn encode(memory: &mut Memory, terms: &Terms, term: TermId) -> u32 {
    match Value::of(terms, term) {
        Value::Known(bits) if bits < FIRST_TERM.into() => bits as u32,
        Value::Pointer(object, offset) => memory.pointer_cell(object, offset).0,
        Value::Forgotten => FORGOTTEN,
        _ => FIRST_TERM + term.raw(),
    }
}

/// The value for a scalar's word.
pub(super) fn decode(interpreter: &Interpreter, word: u32) -> Value {
    match word {
        ..FIRST_TERM => Value::Known(word.into()),
        _ if Cell(word).is_pointer()
            && let Byte::Pointer(object, offset, _) = interpreter.memory.decode(Cell(word)) =>
        {
            Value::Pointer(object, offset)
        }
        _ => Value::of(&interpreter.terms, TermId::from_raw(word - FIRST_TERM)),
    }
}

/// A life as a word. Of a freed object, it just matters whether another has been allocated since.
fn life_word(life: Life, allocations: u32) -> u32 {
    match life {
        Life::Freed(when) => u32::from(when == allocations),
        Life::Expired => 2,
        Life::Foreign => 3,
        Life::Stack(depth) => ON_STACK + depth,
        Life::Listed(segment) => LISTED + u32::from(segment.word()),
        Life::Slot => 5,
        _ => 4,
    }
}

fn life_of(word: u32) -> Life {
    match word {
        0 | 1 => Life::Freed(word),
        2 => Life::Expired,
        3 => Life::Foreign,
        4 => Life::Heap,
        5 => Life::Slot,
        LISTED..ON_STACK => Life::Listed(Segment::of_word((word - LISTED) as u16)),
        _ => Life::Stack(word - ON_STACK),
    }
}

impl<'a> StateStore<'a> {
    pub(super) fn new(liveness: Option<Rc<Liveness>>) -> Self {
        let (words, stacks, live, masks, word_buffer, stack_buffer) = Default::default();
        Self {
            liveness,
            untracked: Scalars::default(),
            keeps_terms: false,
            words,
            stacks,
            live,
            masks,
            stored: 0,
            word_buffer,
            stack_buffer,
        }
    }

    /// An empty store for the same program.
    pub(super) fn sibling(&self, untracked: Scalars) -> Self {
        Self { untracked, ..Self::new(self.liveness.clone()) }
    }

    /// Makes these integers symbols in every state that is stored from now on.
    pub(super) fn untrack(&mut self, integers: &Scalars) {
        self.untracked.extend(integers);
        let scalars = self.live.iter_mut().flat_map(|cells| &mut cells.scalars);
        scalars.for_each(|scalar| scalar.tracked &= !integers.contains(&scalar.id));
    }

    fn current_stack(&mut self, interpreter: &Interpreter<'a>) -> StackId {
        self.stack_buffer.clear();
        self.stack_buffer.extend(interpreter.stacks());
        let (stack, new) = self.stacks.insert(&self.stack_buffer);
        if new {
            let (program, nodes) = (interpreter.program, &self.stack_buffer);
            let live =
                self.liveness.as_ref().map_or_else(|| Live::all(program, nodes), |it| it.at(program, nodes));
            let cells = self.live_cells(interpreter, &live);
            self.live.push(cells);
        }
        stack
    }

    fn live_cells(&mut self, interpreter: &Interpreter<'a>, live: &Live) -> LiveCells<'a> {
        let program: &'a Program = interpreter.program;
        let scalar = |frame, id, variable| LiveScalar {
            frame,
            id,
            variable,
            is_cursor: variable.kind == Kind::Pointer && self.untracked.contains(&id),
            is_temporary: variable
                .name
                .split_once('%')
                .is_some_and(|it| it.1.starts_with(|c: char| c.is_ascii_digit())),
            tracked: !self.untracked.contains(&id)
                && interpreter.precision.tracks(variable, || name(program, id)),
        };
        let mut object = |number, declaration: &'a Declaration, bytes: &[_]| LiveObject {
            number,
            declaration,
            mask: self.masks.of(bytes, declaration.layout.size()),
        };
        let mut cells = LiveCells::default();
        cells
            .scalars
            .extend(live.globals.ones().map(|id| scalar(None, (None, id), &program.globals[id].variable)));
        for (id, bytes) in &live.statics {
            cells.objects.push(object(ObjectId::new(id.index()), &program.statics[*id].object, bytes));
        }
        for (place, (frame, live)) in interpreter.state.frames.iter().zip(&live.frames).enumerate() {
            let function = &program.functions[frame.function];
            let local = |id| scalar(Some(place), (Some(frame.function), id), &function.locals[id]);
            cells.scalars.extend(live.locals.ones().map(local));
            for (id, bytes) in &live.slots {
                let number = first_dynamic(program) + frame.first_slot + id.index();
                cells.objects.push(object(number, &function.slots[*id], bytes));
            }
        }
        cells
    }

    /// Stores the working state, with `constants` in place of some symbols, and symbols in place of `forgotten`.
    /// Returns it, and what each of its symbols stands for.
    pub(super) fn store(
        &mut self,
        interpreter: &mut Interpreter<'a>,
        mut generaliser: Generaliser,
        forgotten: &Scalars,
    ) -> (SymbolicId, Vec<TermId>) {
        (self.store_with(interpreter, &mut generaliser, forgotten), generaliser.definitions)
    }

    /// The same for a caller that wants more of the generaliser.
    pub(super) fn store_with(
        &mut self,
        interpreter: &mut Interpreter<'a>,
        generaliser: &mut Generaliser,
        forgotten: &Scalars,
    ) -> SymbolicId {
        let stack = self.current_stack(interpreter);
        generaliser.keeps_terms = self.keeps_terms;
        // A block that was ended early keeps its terms whole, so that ending it loses no precision.
        let keeps_operators =
            interpreter.precision.has_path_conditions || interpreter.block.skipped_turns > 0;
        generaliser.most_kept = if keeps_operators { MOST_KEPT_DEPTH } else { 0 };
        self.encode(interpreter, stack, generaliser, forgotten);
        if generaliser.start_again(&mut interpreter.terms) {
            self.encode(interpreter, stack, generaliser, forgotten);
        }
        let cells = generaliser.rewritten_nodes.saturating_sub(FEW_NODES) * FANOUT as u64;
        let (words, symbols) = (self.word_buffer.len() as u64 + cells, generaliser.definitions.len() as u64);
        self.stored += words * INSTRUCTIONS_PER_WORD + symbols * INSTRUCTIONS_PER_TERM;
        self.words.intern(&self.word_buffer)
    }

    /// Writes the words of the working state to the buffer.
    fn encode(
        &mut self,
        interpreter: &mut Interpreter,
        stack: StackId,
        generaliser: &mut Generaliser,
        forgotten: &Scalars,
    ) {
        let Interpreter { program, state, terms, memory, precision, .. } = interpreter;
        let (words, first) = (&mut self.word_buffer, first_dynamic(program));
        generaliser.objects = Numbering::new(first, &state.slots, state.objects.len());
        words.clear();
        words.push(stack.raw());
        for scalar @ &LiveScalar { id, tracked, is_cursor, is_temporary, variable, .. } in
            &self.live[stack].scalars
        {
            let untracked = !tracked || !forgotten.is_empty() && forgotten.contains(&id);
            let term = match state.registers[scalar.register(state)] {
                Value::Known(bits) if (!untracked || is_cursor) && bits < FIRST_TERM.into() => {
                    words.push(bits as u32);
                    continue;
                }
                Value::Pointer(object, offset) if !is_cursor => {
                    words.push(memory.pointer_cell(generaliser.objects.number(object), offset).0);
                    continue;
                }
                value => value.term(terms, variable.width),
            };
            let is_named = untracked && (is_cursor || !terms.facts(term).has_opaque);
            // An index such as `at + 1` keeps its form in a temporary, so that a second read there is seen to be the same.
            let index = (is_named && is_temporary && precision.smashes_arrays)
                .then(|| generaliser.near_copy(terms, term));
            let term = match index.flatten() {
                Some(index) => index,
                None if is_named => generaliser.forget(terms, term),
                None => generaliser.generalise(terms, term),
            };
            words.push(encode(memory, terms, term));
        }
        for object @ &LiveObject { declaration, mask, .. } in &self.live[stack].objects {
            let size = declaration.layout.size();
            let mut tree = match object.id(first, state) {
                Some(id) => state.objects[id].contents,
                None => memory.uniform(Cell::FORGOTTEN, Tree::level_for(size), terms),
            };
            if let Some(mask) = mask {
                tree = self.masks.apply(memory, terms, tree, mask, 0);
            }
            words.push(canonical(memory, terms, generaliser, tree).node);
        }
        let is_used = |object| {
            let Object { writable, life, .. } = state.objects[object];
            let is_declared =
                life == Life::Static || life == Life::Slot && state.slots.contains(&Some(object));
            !writable
                || !is_declared
                || self.live[stack].objects.iter().any(|it| it.id(first, state) == Some(object))
        };
        let annotations = annotations::encode(state, terms, generaliser, is_used);
        let lasting = |read: &Read| {
            is_used(read.object).then_some(())?;
            // A byte that a variable holds may yet be found to be 0, although its cursor has moved on.
            let is_awaited = precision.finds_zeros && generaliser.has_named(read.value);
            let offset = generaliser.over_copies(terms, read.offset);
            let offset = offset.or_else(|| is_awaited.then(|| generaliser.name(terms, read.offset)))?;
            Some((generaliser.objects.number(read.object), offset, Some(read.value)))
        };
        let mut reads = Vec::from_iter(state.reads.iter().filter_map(lasting));
        let terminators = state.terminators.iter().filter(|it| is_used(it.object));
        reads.extend(terminators.map(|it| (generaliser.objects.number(it.object), it.offset, None)));
        // The sort is stable, which keeps an object's two terminators in their order.
        reads.sort_by_key(|&(object, offset, value)| (object, value.map(|value| (offset, value))));
        let answers = state.answers.iter().copied().chain(annotations);
        let counts = (reads.len() as u32) << u16::BITS | answers.clone().count() as u32;
        if counts == 0 && generaliser.objects.others.is_empty() {
            return;
        }
        words.push(counts);
        let first_annotation = words.len() + 3 * state.answers.len();
        for (place, answer) in answers {
            words.push(place);
            words.extend(halves(answer));
        }
        for (object, offset, value) in reads {
            words.extend(match value {
                // An element that kept its constant might take a new one in each turn.
                Some(value) if state.prophecy.is_some() => {
                    [object.raw(), offset.raw(), generaliser.name(terms, value).raw()]
                }
                Some(value) => [object.raw(), offset.raw(), generaliser.generalise(terms, value).raw()],
                None => [object.raw(), generaliser.name(terms, offset).raw(), TERMINATOR],
            });
        }
        for index in 0.. {
            let Some(&id) = generaliser.objects.others.get(index) else { break };
            let Object { contents, size, life, is_wide, aligned_bits, layout, .. } = state.objects[id];
            let contents = canonical(memory, terms, generaliser, contents).node;
            words.extend([
                life_word(life, state.allocations),
                (layout << 1 | u32::from(is_wide)) << u8::BITS | u32::from(aligned_bits),
                contents,
            ]);
            words.extend(halves(size));
        }
        annotations::name_numbers(state, terms, generaliser, &mut words[first_annotation..]);
    }

    /// Makes a stored state the working one.
    pub(super) fn load(&self, interpreter: &mut Interpreter, symbolic: SymbolicId) {
        let (stack, scalars, objects, rest) = self.parts(symbolic);
        interpreter.reset(self.stacks.get(stack));
        for (scalar, &word) in self.live[stack].scalars.iter().zip(scalars) {
            let register = scalar.register(&interpreter.state);
            interpreter.state.registers[register] = decode(interpreter, word);
        }
        let state = &mut interpreter.state;
        self.live[stack]
            .objects
            .iter()
            .zip(objects)
            .for_each(|(it, &node)| state.objects[it.number].contents.node = node);
        let Rest { answers, reads, others } = Rest::of(rest);
        state.answers.extend(answers.iter().map(|&[place, low, high]| (place, whole(low, high))));
        for &[object, offset, value] in reads {
            let (object, offset) = (ObjectId::from_raw(object), TermId::from_raw(offset));
            match value {
                TERMINATOR => state.terminators.push(Terminator { object, offset }),
                _ => state.reads.push(Read { object, offset, value: TermId::from_raw(value) }),
            }
        }
        annotations::decode(state);
        for &[life, layout, node, low, high] in others {
            let (size, aligned_bits, layout) = (whole(low, high), layout as u8, layout >> u8::BITS);
            let contents = Tree { node, level: Tree::level_for(size) };
            state.objects.push(Object {
                contents,
                size,
                life: life_of(life),
                writable: true,
                is_wide: layout & 1 == 1,
                aligned_bits,
                layout: layout >> 1,
            });
        }
    }

    pub(super) fn stack(&self, symbolic: SymbolicId) -> &[(FunctionId, NodeId)] {
        self.stacks.get(self.parts(symbolic).0)
    }

    /// The live scalars of a state, each with the word for its value.
    pub(super) fn scalars(
        &self,
        symbolic: SymbolicId,
    ) -> impl Iterator<Item = (ScalarId, &'a Variable, u32)> {
        let (stack, words, ..) = self.parts(symbolic);
        self.live[stack].scalars.iter().zip(words).map(|(scalar, &word)| (scalar.id, scalar.variable, word))
    }

    /// The live declared objects of a state.
    pub(super) fn objects(&self, symbolic: SymbolicId) -> impl Iterator<Item = (&'a Declaration, Tree)> {
        self.numbered_objects(symbolic).map(|(_, object, contents)| (object, contents))
    }

    pub(super) fn numbered_objects(
        &self,
        symbolic: SymbolicId,
    ) -> impl Iterator<Item = (ObjectId, &'a Declaration, Tree)> {
        let (stack, _, words, _) = self.parts(symbolic);
        self.live[stack].objects.iter().zip(words).map(|(&LiveObject { number, declaration, .. }, &node)| {
            (number, declaration, Tree { node, level: Tree::level_for(declaration.layout.size()) })
        })
    }

    /// The words for its objects that are not declared.
    pub(super) fn other_objects(&self, symbolic: SymbolicId) -> &[[u32; OBJECT_WORDS]] {
        Rest::of(self.parts(symbolic).3).others
    }

    /// A state's stack, and its words for scalars, for declared objects, and for the rest.
    pub(super) fn parts(&self, symbolic: SymbolicId) -> (StackId, &[u32], &[u32], &[u32]) {
        let (&stack, words) = self.words.get(symbolic).split_first().expect("a state starts with its stack");
        let live = &self.live[StackId::from_raw(stack)];
        let (scalars, words) = words.split_at(live.scalars.len());
        let (objects, rest) = words.split_at(live.objects.len());
        (StackId::from_raw(stack), scalars, objects, rest)
    }
}
