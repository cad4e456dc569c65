//! What may still be read at each point of a run.

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

use crate::cfg::{FunctionId, NodeId, Program, Var};

/// The result of the analysis, for every call stack.
pub struct Liveness {
    locals: IndexVec<FunctionId, IndexVec<NodeId, FixedBitSet>>,
}

/// What may be read before it is overwritten. Each set is indexed by the program's ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Live {
    /// The live globals.
    pub globals: FixedBitSet,
    /// The statics that have a live byte.
    pub statics: FixedBitSet,
    /// One for each frame of the stack.
    pub frames: Vec<LiveFrame>,
}

/// What is live in one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveFrame {
    /// The live locals.
    pub locals: FixedBitSet,
    /// The slots that have a live byte.
    pub slots: FixedBitSet,
}

impl Liveness {
    /// Analyses the program.
    pub fn of(program: &Program) -> Self {
        let locals = program.functions.iter().map(|function| {
            let none = FixedBitSet::with_capacity(function.locals.len());
            let mut live: IndexVec<NodeId, _> = function.nodes.iter().map(|_| none.clone()).collect();
            let mut changed = true;
            while std::mem::take(&mut changed) {
                for (id, node) in function.nodes.iter_enumerated().rev() {
                    let mut set = none.clone();
                    node.step.successors().for_each(|next| set.union_with(&live[next]));
                    if let Some(Var::Local(local)) = node.step.result() {
                        set.remove(local.index());
                    }
                    node.step.for_each_read(|var| {
                        if let Var::Local(local) = var {
                            set.insert(local.index());
                        }
                    });
                    changed |= set != live[id];
                    live[id] = set;
                }
            }
            live
        });
        Self { locals: locals.collect() }
    }

    /// What is live with this stack, outermost frame first. Every frame but the last is at its call, and
    /// the last is about to execute its node.
    pub fn at(&self, program: &Program, stack: &[(FunctionId, NodeId)]) -> Live {
        let all = |size| {
            let mut set = FixedBitSet::with_capacity(size);
            set.insert_range(..);
            set
        };
        let frame = |&(function, node): &(FunctionId, NodeId)| LiveFrame {
            locals: self.locals[function][node].clone(),
            slots: all(program.functions[function].slots.len()),
        };
        let frames = stack.iter().map(frame).collect();
        Live { globals: all(program.globals.len()), statics: all(program.statics.len()), frames }
    }
}
