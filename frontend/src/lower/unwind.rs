//! `setjmp` and `longjmp`, in terms of ordinary calls and returns.
//!
//! Each `setjmp` has a slot of its own, and saves that slot's address, which names both the site and the
//! running call. `longjmp` puts that address in a global and returns. A caller that finds the global set
//! resumes at its own `setjmp` if the address is one of its own, and otherwise returns in turn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::offset;
use super::bits::{equals, nonzero};
use super::place::{Location, Place};
use super::prescan::Hook;
use super::scope::Binding;
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{
    BinaryOp, Callee, Expr, Function, FunctionId, Kind, Node, NodeId, Op, Program, Step, Stop, Var,
};
use crate::types::{Shape, Type};

/// A compiler keeps a local of more bytes in memory.
const MOST_IN_REGISTERS: u64 = 64;
const CLOBBERED: &str = "a local that is not `volatile`, and changes between `setjmp` and `longjmp`,";

/// Where a `setjmp` returns for the second time.
pub(super) struct Landing {
    token: Expr,
    node: NodeId,
}

/// The globals of a jump under way.
#[derive(Clone, Copy)]
struct Jump {
    /// The token of the `setjmp` to reach, or null.
    target: Var,
    value: Var,
    /// The function that every `longjmp` calls, which does nothing.
    thrower: FunctionId,
}

#[derive(Default)]
pub(super) struct Unwinding {
    jump: Option<Jump>,
    /// The functions that a call through a pointer may reach.
    pub(super) addressed: FxHashSet<FunctionId>,
    /// Each function's landings, and what it must do when it is left.
    frames: FxHashMap<FunctionId, (Vec<Landing>, Vec<Op>)>,
}

impl Unwinding {
    pub(super) fn record(&mut self, function: FunctionId, landings: Vec<Landing>, epilogue: &[Op]) {
        self.frames.insert(function, (landings, epilogue.to_vec()));
    }

    /// Follows each call that may end in a `longjmp` with a test for that.
    pub(super) fn add_tests(&mut self, program: &mut Program) {
        let Some(jump) = self.jump else { return };
        let mut throwers = FxHashSet::from_iter([jump.thrower]);
        loop {
            let known = throwers.len();
            for (id, function) in program.functions.iter_enumerated() {
                if !self.throwing_calls(function, &throwers).is_empty() {
                    throwers.insert(id);
                }
            }
            if throwers.len() == known {
                break;
            }
        }
        let roots: Vec<FunctionId> = program.roots().collect();
        for (id, function) in program.functions.iter_mut_enumerated() {
            let calls = self.throwing_calls(function, &throwers);
            let Some(&first) = calls.first() else { continue };
            let position = function.nodes[first].position;
            let mut add = |step| function.nodes.push(Node::new(step, position));
            let (landings, epilogue) = self.frames.remove(&id).unwrap_or_default();
            let lost = Stop::Unmodelled("a `longjmp` to a function that has returned".into());
            let mut handler = add(if roots.contains(&id) { Step::Stop(lost) } else { Step::Return(None) });
            for op in epilogue {
                handler = add(Step::Do(op, handler));
            }
            let target = Expr::Var(jump.target, program.architecture.pointer_width);
            for Landing { token, node } in landings {
                handler = add(Step::Branch(Expr::binary(BinaryOp::Eq, target.clone(), token), node, handler));
            }
            for call in calls {
                let test = function.nodes.next_idx();
                let Node { step: Step::Do(_, next), position, .. } = &mut function.nodes[call] else {
                    continue;
                };
                let step = Step::Branch(nonzero(target.clone()), handler, std::mem::replace(next, test));
                let position = *position;
                function.nodes.push(Node::new(step, position));
            }
        }
    }

    fn throwing_calls(&self, function: &Function, throwers: &FxHashSet<FunctionId>) -> Vec<NodeId> {
        let throws = |node: &Node| match &node.step {
            Step::Do(Op::Call { callee: Callee::Direct(callee), .. }, _) => throwers.contains(callee),
            Step::Do(Op::Call { callee: Callee::Pointer(_), .. }, _) => {
                !throwers.is_disjoint(&self.addressed)
            }
            _ => false,
        };
        function.nodes.iter_enumerated().filter(|(_, node)| throws(node)).map(|(id, _)| id).collect()
    }
}

impl Lowerer<'_> {
    fn jump_globals(&mut self) -> Jump {
        let jump = self.unwinding.jump.unwrap_or_else(|| {
            let target = Var::Global(self.new_global("%longjmp_target", &self.target.pointer()));
            let value = Var::Global(self.new_global("%longjmp_value", &self.target.int()));
            let thrower = self.new_function("longjmp");
            self.program.functions[thrower].library = true;
            self.program.functions[thrower].nodes[super::Graph::ENTRY].step = Step::Return(None);
            Jump { target, value, thrower }
        });
        *self.unwinding.jump.insert(jump)
    }

    pub(super) fn set_jump(&mut self, buffer: Expr, saves_mask: Expr) -> Result<Value> {
        if self.linker.has(Hook::SignalMask) {
            let arguments = vec![
                Value::new(buffer.clone(), self.target.pointer()),
                Value::new(saves_mask, self.target.int()),
            ];
            self.call_library("__qprover_save_mask", arguments)?;
        }
        let jump = self.jump_globals();
        let token = self.graph.slot("%setjmp", &self.target.char());
        self.store(&Place::at(buffer, self.target.pointer()), token.clone())?;
        let width = self.target.int().width(&self.target);
        let result = self.graph.temporary(width, Kind::Integer);
        self.graph.emit(Op::Assign(result, Expr::Const(0, width)));
        let saved = self.save_locals()?;
        // The branch is never taken here. It keeps the landing, which is not yet reached from anywhere.
        let (landing, after) = (self.graph.node(), self.graph.node());
        self.graph.branch(nonzero(Expr::Var(jump.target, self.target.pointer_width())), landing, after);
        self.graph.at = landing;
        self.graph.emit(Op::Assign(jump.target, self.word(0)));
        self.graph.emit(Op::Assign(result, Expr::Var(jump.value, width)));
        for (place, old) in saved {
            let new = self.load(&place)?.expr;
            let unchanged = self.graph.split(Expr::binary(BinaryOp::Eq, new, old).inverted());
            let value = self.unmodelled(&place.ty, CLOBBERED).expr;
            self.store(&place, value)?;
            self.graph.enter(unchanged);
        }
        self.graph.enter(after);
        self.frame.landings.push(Landing { token, node: landing });
        Ok(Value::new(Expr::Var(result, width), self.target.int()))
    }

    /// The scalars among the locals that may be in registers, each with a copy of its value. One that changes before
    /// the `longjmp` then has whatever value the compiler has left for it.
    fn save_locals(&mut self) -> Result<Vec<(Place, Expr)>> {
        let mut locals = Vec::from_iter(self.frame.blocks.iter().flat_map(|block| &block.names));
        locals.sort_by_key(|local| local.0);
        let mut places = vec![];
        for (_, binding) in locals {
            if let Binding::Automatic(place) = binding
                && place.ty.size().is_some_and(|size| size <= MOST_IN_REGISTERS)
            {
                add_scalars(place.clone(), &mut places);
            }
        }
        let save = |place: Place| {
            let value = self.load(&place)?.expr;
            let copy = self.graph.snapshot(value, place.ty.kind());
            Ok((place, copy))
        };
        places.into_iter().map(save).collect()
    }

    pub(super) fn long_jump(&mut self, buffer: Expr, value: Expr) -> Result<()> {
        self.time_passes()?;
        let jump = self.jump_globals();
        let token = self.load(&Place::at(buffer.clone(), self.target.pointer()))?;
        let value = self.graph.snapshot(value, Kind::Integer);
        if self.linker.has(Hook::SignalMask) {
            self.call_library("__qprover_restore_mask", vec![Value::new(buffer, self.target.pointer())])?;
        }
        self.graph.emit(Op::Assign(
            jump.value,
            Expr::ite(equals(value.clone(), 0), Expr::Const(1, value.width()), value),
        ));
        self.graph.emit(Op::Assign(jump.target, token.expr));
        self.graph.emit(Op::Call {
            result: None,
            callee: Callee::Direct(jump.thrower),
            arguments: Vec::new(),
        });
        self.graph.give_up("a `longjmp` with no `setjmp`");
        Ok(())
    }
}

/// Adds the scalars within a place that are not `volatile`.
fn add_scalars(place: Place, scalars: &mut Vec<Place>) {
    match (&place.ty.shape, &place.location) {
        _ if place.ty.volatile => {}
        _ if place.ty.is_scalar() => scalars.push(place),
        (Shape::Array(element, _), Location::Memory(address)) => {
            for start in
                (0..place.ty.size().unwrap_or(0)).step_by(element.size().unwrap_or(1).max(1) as usize)
            {
                add_scalars(Place::at(offset(address.clone(), start), Type::clone(element)), scalars);
            }
        }
        (Shape::Record(record), Location::Memory(address)) => {
            for member in record.members() {
                let address = offset(address.clone(), member.offset);
                let location = member
                    .bits
                    .map_or(Location::Memory(address.clone()), |bits| Location::Bits(address.clone(), bits));
                add_scalars(Place { location, ..Place::at(address, member.ty.clone()) }, scalars);
            }
        }
        _ => {}
    }
}
