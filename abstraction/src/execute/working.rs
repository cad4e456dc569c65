//! The state that the interpreter works on: registers, a call stack and objects.

use frontend::cfg::{Base, Expr, FunctionId, NodeId, Program, SlotId};
use index_vec::IndexVec;
use smallvec::SmallVec;

use super::Interpreter;
use super::bytecode::Pc;
use super::memory::{Cell, Tree};
use super::value::Value;
use crate::term::ObjectId;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) function: FunctionId,
    /// The instruction to execute, or the call that is under way.
    pub(super) pc: Pc,
    /// Where its part of [`Working::registers`] starts.
    pub(crate) first_local: usize,
    /// Where its part of [`Working::slots`] starts.
    pub(crate) first_slot: usize,
    /// How many objects there were when it was called, or none if one of them may be its own.
    pub(super) objects_before: usize,
    /// The number of its coroutine.
    pub(super) coroutine: u32,
}

/// What an object is, and so how its life ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Life {
    Function,
    Static,
    /// A static that the program does not define.
    External,
    Slot,
    Heap,
    /// It is on the heap, in a list segment.
    Listed(super::Segment),
    /// It dies when the call at this place, by its coroutine and its depth, returns.
    Stack(u32),
    /// A function with no body has returned it.
    Foreign,
    /// It was on the stack.
    Expired,
    /// It was freed when there had been so many allocations. A later one may have its address.
    Freed(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Object {
    pub(crate) contents: Tree,
    /// 0 once it is dead.
    pub(crate) size: u64,
    pub(crate) life: Life,
    pub(crate) writable: bool,
    /// Whether its size is a term (see [`super::wide`]).
    pub(crate) is_wide: bool,
    /// So many low bits of its address are 0.
    pub(crate) aligned_bits: u8,
    /// Its place among the layouts of the code.
    pub(crate) layout: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Working {
    pub(crate) frames: Vec<Frame>,
    /// Where the frames of the running coroutine start.
    pub(super) running: usize,
    pub(crate) registers: Vec<Value>,
    /// The statics, the functions, and then all that have been made since the last stored state.
    pub(crate) objects: IndexVec<ObjectId, Object>,
    /// The object of each slot of each frame. It is made when the slot's address is first taken.
    pub(crate) slots: Vec<Option<ObjectId>>,
    /// The operands of the current node whose values have been asked for, by their places.
    pub(crate) answers: SmallVec<[(u32, u64); 3]>,
    /// The latest smashed reads that still hold.
    pub(crate) reads: Vec<super::Read>,
    /// At most two for each object: the last one, and then one that a test has found.
    pub(crate) terminators: Vec<super::Terminator>,
    pub(crate) tables: Vec<super::CursorTable>,
    pub(crate) columns: Vec<super::Column>,
    pub(crate) prophecy: Option<super::Prophecy>,
    pub(crate) trace: Option<super::Trace>,
    pub(crate) activation: Option<super::Activation>,
    /// Which of the given inputs the adversary has picked, and how far it has been read.
    pub(crate) input: Option<[u32; 2]>,
    /// Whether the run has computed a number from an address. Any unknown number may then encode an address.
    pub(crate) has_exposed_address: bool,
    /// How many objects have been put on the heap.
    pub(crate) allocations: u32,
    /// How many calls of each function are under way.
    pub(super) open_calls: IndexVec<FunctionId, u32>,
}

impl Working {
    pub(crate) fn frame(&self) -> &Frame {
        self.frames.last().expect("a state has a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a state has a frame")
    }
}

/// The number of the first object that is neither a static nor a function.
pub(crate) fn first_dynamic(program: &Program) -> ObjectId {
    ObjectId::new(program.statics.len() + program.functions.len())
}

impl<'a> Interpreter<'a> {
    /// That of an [`Object`].
    pub(crate) fn layout(&self, place: u32) -> Option<&'a frontend::cfg::Layout> {
        self.code.layouts[place as usize]
    }

    /// The function and the node of each frame of the running coroutine, the outermost first.
    pub(crate) fn stack(&self) -> impl DoubleEndedIterator<Item = (FunctionId, NodeId)> + Clone {
        self.state.running_frames().iter().map(|frame| (frame.function, self.code.nodes[frame.pc as usize]))
    }

    /// Sets up the state in which the program starts.
    pub(crate) fn initialise(&mut self) {
        let (program, code) = (self.program, self.code.clone());
        self.memory.clear_scratch();
        self.state = Working { open_calls: vec![0; program.functions.len()].into(), ..Working::default() };
        self.state.registers = program.globals.iter().map(|global| self.constant(&global.initial)).collect();
        self.state.registers.resize(program.globals.len() + code.scratch, Value::Forgotten);
        for constant in &code.constants {
            let value = self.constant(constant);
            self.state.registers.push(value);
        }
        for declared in &program.statics {
            let life = if declared.external { Life::External } else { Life::Static };
            let layout = code.layouts.get_index_of(&Some(&declared.object.layout)).unwrap_or(0) as u32;
            let id = self.new_object(
                declared.object.layout.size(),
                declared.object.alignment,
                life,
                layout,
                Cell(0),
            );
            for (offset, expr) in &declared.initial {
                let value = self.constant(expr);
                self.write_value(id, *offset, value, expr.width() / 8);
            }
            let object = &mut self.state.objects[id];
            (object.contents, object.writable) =
                (self.memory.share(object.contents, &self.terms), !declared.read_only);
        }
        program.functions.iter().for_each(|_| _ = self.new_object(0, 1, Life::Function, 0, Cell::FORGOTTEN));
        for root in program.coroutines.iter().copied().chain([program.start]) {
            self.push_root(root, code.start(root, program.functions[root].entry));
        }
    }

    /// The value of an expression that reads no variable. One that depends on where objects lie is not kept.
    fn constant(&mut self, expr: &Expr) -> Value {
        use frontend::cfg::BinaryOp::{Add, Sub};
        match *expr {
            Expr::Const(bits, width) => Value::constant(&mut self.terms, bits, width),
            Expr::Real(ref real) => Value::Term(self.terms.of_real(real)),
            Expr::Address(Base::Static(id), _) => Value::Pointer(ObjectId::new(id.index()), 0),
            Expr::Address(Base::Function(id), _) => {
                Value::Pointer(ObjectId::new(self.program.statics.len() + id.index()), 0)
            }
            Expr::Binary(op, ref a, ref b) => match (op, self.constant(a), self.constant(b)) {
                (Add | Sub, Value::Pointer(object, x), Value::Known(y))
                | (Add, Value::Known(y), Value::Pointer(object, x)) => {
                    Value::Pointer(object, op.apply(x.into(), y.into(), a.width()) as u64)
                }
                (Sub, Value::Pointer(one, x), Value::Pointer(other, y)) if one == other => {
                    Value::Known(op.apply(x.into(), y.into(), a.width()) as u64)
                }
                (_, Value::Known(x), Value::Known(y)) => {
                    Value::Known(op.apply(x.into(), y.into(), a.width()) as u64)
                }
                _ => Value::Forgotten,
            },
            Expr::Resize(ref a, width) | Expr::SignExtend(ref a, width) => {
                let value = self.constant(a);
                self.convert(value, a.width(), width, matches!(expr, Expr::SignExtend(..)))
            }
            _ => Value::Forgotten,
        }
    }

    /// Forgets every variable and every object that can change, and makes these the call stacks.
    pub(crate) fn reset(&mut self, stack: &[(FunctionId, NodeId)]) {
        let (program, state) = (self.program, &mut self.state);
        if let Some(first_local) = state.frames.iter().map(|frame| frame.first_local).min() {
            state.registers.truncate(first_local);
        }
        state.frames.drain(..).for_each(|frame| state.open_calls[frame.function] = 0);
        state.registers[..program.globals.len()].fill(Value::Forgotten);
        state.objects.truncate(first_dynamic(program).index());
        state.slots.clear();
        state.answers.clear();
        state.reads.clear();
        state.terminators.clear();
        state.tables.clear();
        state.columns.clear();
        (state.prophecy, state.input, state.has_exposed_address) = (None, None, false);
        (state.trace, state.activation, state.allocations) = (None, None, 1);
        self.memory.clear_scratch();
        for &id in &self.writable_statics {
            let contents = &mut state.objects[id].contents;
            *contents = self.forgotten[usize::from(contents.level)];
        }
        for stack in program.stacks(stack) {
            for (depth, &(function, node)) in (1..).zip(stack) {
                let is_top = depth == stack.len();
                let pc =
                    if is_top { self.code.start(function, node) } else { self.code.call(function, node) };
                if depth == 1 {
                    self.push_root(function, pc)
                } else {
                    self.push_frame(function, pc)
                }
                self.state.frame_mut().objects_before = 0;
                program.functions[function].slots.indices().for_each(|slot| _ = self.slot(slot));
            }
        }
    }

    #[inline]
    pub(super) fn push_frame(&mut self, function: FunctionId, pc: Pc) {
        let (state, own) = (&mut self.state, &self.program.functions[function]);
        let (first_local, first_slot) = (state.registers.len(), state.slots.len());
        state.frames.push(Frame {
            function,
            pc,
            first_local,
            first_slot,
            objects_before: state.objects.len(),
            coroutine: state.frames.last().map_or(0, |caller| caller.coroutine),
        });
        state.registers.resize(first_local + own.locals.len(), Value::Forgotten);
        state.slots.resize(first_slot + own.slots.len(), None);
        state.open_calls[function] += 1;
    }

    #[inline]
    pub(super) fn pop_frame(&mut self) {
        let own = self.state.life_of_call();
        let frame = self.state.frames.pop().expect("a state has a frame");
        if frame.first_local + self.program.functions[frame.function].locals.len()
            == self.state.registers.len()
        {
            self.state.registers.truncate(frame.first_local);
        }
        self.state.open_calls[frame.function] -= 1;
        while self.state.slots.len() > frame.first_slot {
            self.state.slots.pop().flatten().into_iter().for_each(|id| self.kill(id, Life::Expired));
        }
        if self.has_stack_allocations {
            for id in (frame.objects_before..self.state.objects.len()).map(ObjectId::new) {
                if self.state.objects[id].life == own {
                    self.kill(id, Life::Expired);
                }
            }
        }
    }

    /// The object of a slot of the running call.
    #[inline]
    pub(super) fn slot(&mut self, slot: SlotId) -> ObjectId {
        let &Frame { function, first_slot, .. } = self.state.frame();
        self.state.slots[first_slot + slot.index()].unwrap_or_else(|| {
            let (declared, layout) =
                (&self.program.functions[function].slots[slot], self.code.slot_layouts[function][slot]);
            let id = self.new_object(
                declared.layout.size(),
                declared.alignment,
                Life::Slot,
                layout,
                Cell::FORGOTTEN,
            );
            *self.state.slots[first_slot + slot.index()].insert(id)
        })
    }

    pub(super) fn expire(&mut self, slot: SlotId) {
        let place = self.state.frame().first_slot + slot.index();
        self.state.slots[place].take().into_iter().for_each(|id| self.kill(id, Life::Expired));
    }

    pub(super) fn new_object(
        &mut self,
        size: u64,
        alignment: u64,
        life: Life,
        layout: u32,
        fill: Cell,
    ) -> ObjectId {
        let level = Tree::level_for(size);
        let contents = match fill {
            Cell::FORGOTTEN => self.forgotten[usize::from(level)],
            _ => self.memory.uniform(fill, level, &self.terms),
        };
        let aligned_bits = alignment.max(1).trailing_zeros() as u8;
        self.state.objects.push(Object {
            contents,
            size,
            life,
            writable: true,
            is_wide: false,
            aligned_bits,
            layout,
        })
    }

    /// A dead object stays for as long as something points to it, so that its number is no other's.
    pub(super) fn kill(&mut self, id: ObjectId, life: Life) {
        self.state.reads.retain(|it| it.object != id);
        self.state.terminators.retain(|it| it.object != id);
        self.state.tables.retain(|it| it.object != id);
        self.state.columns.retain(|it| it.object != id);
        let object = &mut self.state.objects[id];
        self.memory.release(object.contents);
        *object = Object { contents: self.forgotten[0], size: 0, life, is_wide: false, layout: 0, ..*object };
    }
}
