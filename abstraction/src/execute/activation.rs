//! Calls of recursive functions that are run apart from their callers, so that the states are finitely many however deep the
//! calls go (Sharir and Pnueli's functional approach).
//!
//! Such a call *descends*: its frame becomes the whole stack. Its states keep what it was entered with, so an analysis can
//! relate that to what it returns. [`crate::state`] joins each such exit to each caller.

use frontend::cfg::{FunctionId, Width};

use super::bytecode::Register;
use super::{Branching, Cause, Interpreter, Life, Pause, Value};
use crate::term::{ObjectId, TermId};

/// What the call at the bottom of the stack was entered with.
#[derive(Clone, Default)]
pub(crate) struct Activation {
    /// The number of the stored state in which it was entered.
    pub(crate) entry: u32,
    /// The values that the symbols of that state had.
    pub(crate) numbers: Vec<TermId>,
    /// Those of its objects that are neither statics nor the call's own.
    pub(crate) objects: Vec<ObjectId>,
}

/// A step that no block takes, since it leads into such a call or out of it.
#[derive(Clone)]
pub(crate) enum Crossing {
    Call(FunctionId, Vec<Value>),
    Return(Option<(Value, Width)>),
}

impl Interpreter<'_> {
    /// Ends the block if the call is to descend, or is found to be recursive.
    pub(super) fn stop_at_recursion(&mut self, id: FunctionId, operands: &[Register]) -> Result<(), Pause> {
        if self.precision.recursive.as_ref().is_some_and(|it| it.contains(&id)) {
            let arguments = operands.iter().map(|&it| *self.register(it)).collect();
            Err(self.stop_at(Crossing::Call(id, arguments)))
        } else if self.state.open_calls[id] > 0 {
            self.feedback.recursive.insert(id);
            Err(self.give_up(Cause::TooDeep))
        } else {
            Ok(())
        }
    }

    pub(super) fn stop_at(&mut self, crossing: Crossing) -> Pause {
        self.block.crossing = Some(crossing);
        Pause::Branching(Branching::None)
    }

    /// Makes the call the whole stack. The objects of its callers live on.
    pub(crate) fn descend(&mut self, id: FunctionId, arguments: &[Value]) {
        let (function, state) = (&self.program.functions[id], &mut self.state);
        state.registers.truncate(state.frames[0].first_local);
        state.frames.drain(..).for_each(|frame| state.open_calls[frame.function] = 0);
        state.slots.clear();
        state.answers.clear();
        state.tables.clear();
        state.activation = None;
        for object in state.objects.iter_mut().filter(|it| matches!(it.life, Life::Stack(_))) {
            // No call has this depth.
            object.life = Life::Stack(0);
        }
        self.push_frame(id, self.code.start(id, function.entry));
        for (parameter, &argument) in function.parameters.iter().zip(arguments) {
            let register = self.state.frame().first_local + parameter.index();
            self.state.registers[register] = argument;
        }
    }

    /// Ends the lives of the objects of the call that has descended. No frame is left.
    pub(crate) fn end_activation(&mut self) {
        self.pop_frame();
    }

    /// Goes on after the call at which the state is, as if that had returned so.
    pub(crate) fn pass_call(&mut self, returned: Option<(Value, Width)>) {
        self.state.frame_mut().pc = self.after_call(returned);
        self.state.answers.clear();
        self.block.has_moved = true;
    }
}
