//! Removes what nothing reaches or mentions, and numbers the rest densely.

use index_vec::{Idx, IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::analysis::flow::reverse_postorder;
use crate::cfg::{
    Base, Callee, Expr, Function, FunctionId, GlobalId, LocalId, Node, NodeId, Op, Program, SlotId, StaticId,
    Step, Stop, Var,
};

/// Afterwards, nodes are in reverse postorder, and a `Skip` is left just as a loop that does nothing.
pub(in crate::analysis) fn tidy(program: &mut Program) {
    let mut functions = Renumbering::<FunctionId>::new(program.functions.len());
    let mut globals = Renumbering::<GlobalId>::new(program.globals.len());
    let mut statics = Renumbering::<StaticId>::new(program.statics.len());
    functions.renumber(&mut program.start);
    program.coroutines.iter_mut().for_each(|root| functions.renumber(root));
    loop {
        if let Some(id) = functions.next_unvisited() {
            let function = &mut program.functions[id];
            tidy_nodes(function);
            let mut locals = Renumbering::<LocalId>::new(function.locals.len());
            let mut slots = Renumbering::<SlotId>::new(function.slots.len());
            function.parameters.iter_mut().for_each(|parameter| locals.renumber(parameter));
            let mut variable = |var: &mut Var| match var {
                Var::Global(id) => globals.renumber(id),
                Var::Local(id) => locals.renumber(id),
            };
            for Node { step, .. } in &mut function.nodes {
                step.for_each_operand_mut(|operand| {
                    operand.for_each_leaf_mut(&mut |leaf| match leaf {
                        Expr::Var(var, _) => variable(var),
                        Expr::Address(Base::Slot(id), _) => slots.renumber(id),
                        _ => renumber_address(leaf, &mut functions, &mut statics),
                    });
                });
                step.result_mut().map(&mut variable);
                match step {
                    Step::Do(Op::Call { callee: Callee::Direct(id), .. }, _) => functions.renumber(id),
                    Step::Do(Op::Expire(id), _) => slots.renumber(id),
                    _ => {}
                }
            }
            locals.apply(&mut function.locals);
            slots.apply(&mut function.slots);
        } else if let Some(id) = globals.next_unvisited() {
            let initial = &mut program.globals[id].initial;
            initial.for_each_leaf_mut(&mut |leaf| renumber_address(leaf, &mut functions, &mut statics));
        } else if let Some(id) = statics.next_unvisited() {
            for (_, value) in &mut program.statics[id].initial {
                value.for_each_leaf_mut(&mut |leaf| renumber_address(leaf, &mut functions, &mut statics));
            }
        } else {
            break;
        }
    }
    functions.apply(&mut program.functions);
    globals.apply(&mut program.globals);
    statics.apply(&mut program.statics);
}

/// Tells apart the copies that inlining has made of a variable: the second `f::x` becomes `f::x#2`.
pub(in crate::analysis) fn distinguish_names(function: &mut Function) {
    let mut counts: FxHashMap<String, u32> = FxHashMap::default();
    let locals = function.locals.iter_mut().map(|local| &mut local.name);
    for (index, name) in locals.chain(function.slots.iter_mut().map(|slot| &mut slot.name)).enumerate() {
        if name.strip_prefix('%').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit())) {
            *name = format!("%{index}");
        } else if let count @ 2.. = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            *name = format!("{name}#{count}");
        }
    }
}

fn renumber_address(
    leaf: &mut Expr,
    functions: &mut Renumbering<FunctionId>,
    statics: &mut Renumbering<StaticId>,
) {
    match leaf {
        Expr::Address(Base::Function(id), _) => functions.renumber(id),
        Expr::Address(Base::Static(id), _) => statics.renumber(id),
        _ => {}
    }
}

fn tidy_nodes(function: &mut Function) {
    let nodes = &mut function.nodes;
    // Equal outcomes share a node, so that a branch between them is seen to decide nothing.
    let mut outcomes = [None; 3];
    for (id, node) in nodes.iter_mut_enumerated() {
        let outcome = match node.step {
            Step::Stop(Stop::Goal) => 0,
            Step::Stop(Stop::Miss) => 1,
            Step::Return(None) => 2,
            Step::Branch(Expr::Const(holds, _), then, otherwise) => {
                node.step = Step::Do(Op::Skip, if holds == 0 { otherwise } else { then });
                continue;
            }
            _ => continue,
        };
        match outcomes[outcome] {
            Some(first) => node.step = Step::Do(Op::Skip, first),
            None => outcomes[outcome] = Some(id),
        }
    }
    let targets = skip_targets(nodes);
    for node in nodes.iter_mut() {
        node.step.redirect(|next| targets[next]);
    }
    let entry = targets[function.entry];
    let mut numbers = Renumbering::new(nodes.len());
    for mut node in reverse_postorder(nodes.len(), entry, |node| nodes[node].step.successors()) {
        numbers.renumber(&mut node);
    }
    numbers.apply(nodes);
    for node in nodes {
        node.step.redirect(|next| numbers.new[next].expect("a successor is reached"));
    }
    function.entry = NodeId::new(0);
}

/// For each node, the first from it on that is no `Skip`, or else a node on a cycle of them.
fn skip_targets(nodes: &IndexVec<NodeId, Node>) -> IndexVec<NodeId, NodeId> {
    let mut targets: IndexVec<NodeId, NodeId> = nodes.indices().collect();
    let mut seen: IndexVec<NodeId, bool> = index_vec![false; nodes.len()];
    let mut path = Vec::new();
    for mut node in nodes.indices() {
        while let (Step::Do(Op::Skip, next), false) = (&nodes[node].step, seen[node]) {
            seen[node] = true;
            path.push(node);
            node = *next;
        }
        let target = targets[node];
        path.drain(..).for_each(|skipped| targets[skipped] = target);
    }
    targets
}

/// Numbers items in the order in which they are first mentioned.
struct Renumbering<I: Idx> {
    new: IndexVec<I, Option<I>>,
    old: Vec<I>,
    visited: usize,
}

impl<I: Idx> Renumbering<I> {
    fn new(size: usize) -> Self {
        Self { new: index_vec![None; size], old: Vec::new(), visited: 0 }
    }

    fn renumber(&mut self, id: &mut I) {
        *id = *self.new[*id].get_or_insert_with(|| {
            self.old.push(*id);
            I::from_usize(self.old.len() - 1)
        });
    }

    /// The old number of a mentioned item that has not been returned before.
    fn next_unvisited(&mut self) -> Option<I> {
        self.old.get(self.visited).copied().inspect(|_| self.visited += 1)
    }

    fn apply<T>(&self, items: &mut IndexVec<I, T>) {
        let mut all: IndexVec<I, Option<T>> = std::mem::take(items).into_iter().map(Some).collect();
        *items = self.old.iter().filter_map(|&id| all[id].take()).collect();
    }
}
