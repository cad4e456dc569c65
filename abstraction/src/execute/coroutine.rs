//! Coroutines, whose call stacks lie one after the other in the working state.
//!
//! Invariant: the running one comes last, and the others are in the order of their numbers. So calls and returns
//! work at the end as they do with one stack, and equal states have their frames in one order. Registers stay where
//! they are, so a return may leave a gap among them until the next state is loaded.

use frontend::cfg::{FunctionId, NodeId};

use super::Interpreter;
use super::working::{Frame, Life, Working};

impl Working {
    /// The frames of the running coroutine, the outermost first.
    pub(crate) fn running_frames(&self) -> &[Frame] {
        &self.frames[self.running..]
    }

    /// The life of an object that dies when the running call returns.
    pub(super) fn life_of_call(&self) -> Life {
        /// No call stack has so many frames.
        const DEPTH_BITS: u32 = 24;
        Life::Stack(self.frame().coroutine << DEPTH_BITS | self.running_frames().len() as u32)
    }

    /// Moves the frames from `middle` on, with their slots, before those from `first` up to there.
    fn exchange(&mut self, first: usize, middle: usize) {
        let (Some(&low), Some(&high)) = (self.frames.get(first), self.frames.get(middle)) else { return };
        let slots = self.slots.len() - high.first_slot;
        self.slots[low.first_slot..].rotate_right(slots);
        for frame in &mut self.frames[first..middle] {
            frame.first_slot += slots;
        }
        for frame in &mut self.frames[middle..] {
            frame.first_slot -= high.first_slot - low.first_slot;
        }
        self.frames[first..].rotate_left(middle - first);
    }

    /// Makes this coroutine the running one.
    pub(super) fn resume(&mut self, number: u32) {
        let own = self.frame().coroutine;
        let place = self.frames[..self.running].partition_point(|frame| frame.coroutine < own);
        if place < self.running {
            self.exchange(place, self.running);
        }
        let first = self.frames.partition_point(|frame| frame.coroutine < number);
        let end = self.frames.partition_point(|frame| frame.coroutine <= number);
        self.exchange(first, end);
        self.running = self.frames.len() - (end - first);
    }
}

impl Interpreter<'_> {
    /// The function and the node of each frame of each coroutine.
    pub(crate) fn stacks(&self) -> impl Iterator<Item = (FunctionId, NodeId)> {
        self.state.frames.iter().map(|frame| (frame.function, self.code.nodes[frame.pc as usize]))
    }

    /// Adds the outermost frame of a coroutine, which is then the running one. A call that has descended is in
    /// coroutine 0.
    pub(super) fn push_root(&mut self, function: FunctionId, pc: super::bytecode::Pc) {
        let number = self.program.roots().position(|root| root == function);
        let number = number.or(self.precision.recursive.as_ref().map(|_| 0));
        self.state.running = self.state.frames.len();
        self.push_frame(function, pc);
        self.state.frame_mut().coroutine = number.expect("a call stack starts at a root") as u32;
    }
}
