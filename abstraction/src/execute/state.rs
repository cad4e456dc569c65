//! The machine's working state.

use frontend::cfg::{FunctionId, NodeId, Program, Var, Width};
use smallvec::SmallVec;

use super::memory::Contents;
use crate::term::{Opaque, Term, TermId, Terms};

/// What a variable holds. A constant of up to 64 bits is always `Known`, and needs no term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Known(u64, Width),
    Term(TermId),
    Forgotten,
}

impl Value {
    pub(super) fn of(terms: &Terms, term: TermId) -> Self {
        match *terms.get(term) {
            Term::Const(bits) if terms.width(term) <= 64 => Self::Known(bits as u64, terms.width(term)),
            Term::Opaque(Opaque::Forgotten) => Self::Forgotten,
            _ => Self::Term(term),
        }
    }

    #[inline]
    pub(super) fn constant(terms: &mut Terms, bits: u128, width: Width) -> Self {
        if width <= 64 { Self::Known(bits as u64, width) } else { Self::Term(terms.constant(bits, width)) }
    }

    /// The value as a term. `width` is its width, which a forgotten value does not know.
    pub(super) fn term(self, terms: &mut Terms, width: Width) -> TermId {
        match self {
            Self::Known(bits, width) => terms.constant(bits.into(), width),
            Self::Term(term) => term,
            Self::Forgotten => terms.opaque(Opaque::Forgotten, width),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) function: FunctionId,
    /// The node to execute, or the call that is under way.
    pub(super) node: NodeId,
    /// Where its part of [`State::scalars`] starts.
    pub(super) first_local: usize,
    /// Where its part of [`State::objects`] starts.
    pub(super) first_slot: usize,
}

pub(super) struct Allocation {
    pub(super) size: u64,
    /// The depth of the call at whose return it dies, or 0 if it lives until it is freed.
    pub(super) owner: u32,
    /// Its place in the machine's list of layouts.
    pub(super) layout: u32,
    pub(super) contents: Contents,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) frames: Vec<Frame>,
    /// The globals, and then each frame's locals.
    pub(super) scalars: Vec<Value>,
    /// The statics, and then each frame's slots.
    pub(super) objects: Vec<Contents>,
    /// The last entry is in use.
    pub(super) heap: Vec<Option<Allocation>>,
    /// The operands of the current step whose values have been asked for, by their place in the step.
    pub(super) answers: SmallVec<[(u32, u64); 3]>,
}

impl State {
    pub(super) fn frame(&self) -> &Frame {
        self.frames.last().expect("a state has a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a state has a frame")
    }

    pub(super) fn stack(&self) -> impl DoubleEndedIterator<Item = (FunctionId, NodeId)> + Clone {
        self.frames.iter().map(|frame| (frame.function, frame.node))
    }

    #[inline]
    pub(super) fn variable(&mut self, var: Var) -> &mut Value {
        let index = match var {
            Var::Global(id) => id.index(),
            Var::Local(id) => self.frame().first_local + id.index(),
        };
        &mut self.scalars[index]
    }

    pub(super) fn push_frame(&mut self, program: &Program, function: FunctionId, node: NodeId) {
        let (first_local, first_slot) = (self.scalars.len(), self.objects.len());
        self.frames.push(Frame { function, node, first_local, first_slot });
        let function = &program.functions[function];
        self.scalars.resize(first_local + function.locals.len(), Value::Forgotten);
        self.objects.resize_with(first_slot + function.slots.len(), Contents::default);
    }

    pub(super) fn pop_frame(&mut self) {
        let depth = self.frames.len() as u32;
        let frame = self.frames.pop().expect("a state has a frame");
        self.scalars.truncate(frame.first_local);
        self.objects.truncate(frame.first_slot);
        for entry in &mut self.heap {
            entry.take_if(|allocation| allocation.owner == depth);
        }
        self.trim_heap();
    }

    pub(super) fn trim_heap(&mut self) {
        while self.heap.pop_if(|entry| entry.is_none()).is_some() {}
    }
}
