//! The graph of one function, while it is built.
//!
//! Invariant: [`Graph::at`] is an open node, one that has no step yet. Code that nothing jumps to is built
//! like any other, and dropped at the end together with its notes. That is how operands that C does not
//! evaluate get their types.

use std::sync::Arc;

use index_vec::IndexVec;

use super::bits::reads;
use crate::Diagnostic;
use crate::Target;
use crate::cfg::{
    Base, Choice, Expr, Kind, Label, Layout, LocalId, Node, NodeId, Object, Op, Position, SlotId, Step, Stop,
    Tag, Var, Variable, Width,
};
use crate::types::Type;
use std::rc::Rc;

/// Something to tell the user if control can reach a node.
pub(super) enum Note {
    Refusal(Diagnostic),
    Warning(Diagnostic),
    Assumption(Diagnostic),
    Reward(Option<String>),
}

/// Where a step comes from.
#[derive(Clone)]
struct Source {
    offset: usize,
    label: Option<Arc<Label>>,
    monitor: Option<usize>,
}

pub(super) struct Graph {
    steps: IndexVec<NodeId, (Option<Step>, Source)>,
    pub(super) locals: IndexVec<LocalId, Variable>,
    pub(super) slots: IndexVec<SlotId, Object>,
    pub(super) notes: Vec<(NodeId, Note)>,
    /// Where the next step goes.
    pub(super) at: NodeId,
    /// The offset in the source of the construct being lowered.
    pub(super) offset: usize,
    /// The label of the steps being emitted.
    pub(super) label: Option<Arc<Label>>,
    /// The monitor that they belong to.
    pub(super) monitor: Option<usize>,
    target: Rc<Target>,
}

/// An object of which every byte may matter.
pub(super) fn object(name: &str, layout: Layout, alignment: u64) -> Object {
    let whole = 0..layout.size();
    Object {
        name: name.to_owned(),
        relevant: Vec::from_iter((!whole.is_empty()).then_some(whole)),
        layout,
        alignment,
    }
}

impl Graph {
    pub(super) const ENTRY: NodeId = NodeId::from_raw_unchecked(0);

    pub(super) fn new(offset: usize, target: Rc<Target>) -> Self {
        Self {
            steps: IndexVec::from_vec(vec![(None, Source { offset, label: None, monitor: None })]),
            locals: IndexVec::new(),
            slots: IndexVec::new(),
            notes: Vec::new(),
            at: Self::ENTRY,
            offset,
            label: None,
            monitor: None,
            target,
        }
    }

    fn source(&self) -> Source {
        Source { offset: self.offset, label: self.label.clone(), monitor: self.monitor }
    }

    /// The number that the next new node will get.
    pub(super) fn next_node(&self) -> NodeId {
        self.steps.next_idx()
    }

    /// A new open node.
    pub(super) fn node(&mut self) -> NodeId {
        self.steps.push((None, self.source()))
    }

    /// Gives the open node its step, and goes on at `next`.
    fn close(&mut self, step: Step, next: NodeId) {
        self.steps[self.at] = (Some(step), self.source());
        self.at = next;
    }

    /// Gives the open node a step that control does not come back from.
    pub(super) fn end(&mut self, step: Step) {
        let dead = self.node();
        self.close(step, dead);
    }

    pub(super) fn emit(&mut self, op: Op) {
        let next = self.node();
        self.close(Step::Do(op, next), next);
    }

    /// Goes to the open node `next`, and on from there.
    pub(super) fn enter(&mut self, next: NodeId) {
        self.close(Step::Do(Op::Skip, next), next);
    }

    pub(super) fn jump(&mut self, target: NodeId) {
        self.end(Step::Do(Op::Skip, target));
    }

    /// Leads each of the open nodes to `target`.
    pub(super) fn join(&mut self, open: impl IntoIterator<Item = NodeId>, target: NodeId) {
        for node in open {
            self.steps[node] = (Some(Step::Do(Op::Skip, target)), self.source());
        }
    }

    pub(super) fn branch(&mut self, condition: Expr, then: NodeId, otherwise: NodeId) {
        match condition.as_constant() {
            Some(0) => self.jump(otherwise),
            Some(_) => self.jump(then),
            None => self.end(Step::Branch(condition, then, otherwise)),
        }
    }

    /// Goes on where the condition holds, and returns the open node for where it does not.
    pub(super) fn split(&mut self, condition: Expr) -> NodeId {
        let (then, otherwise) = (self.node(), self.node());
        self.branch(condition, then, otherwise);
        self.at = then;
        otherwise
    }

    /// Ends the run at a construct that is not modelled.
    pub(super) fn give_up(&mut self, what: impl Into<String>) {
        self.end(Step::Stop(Stop::Unmodelled(what.into())));
    }

    /// Puts `op` before whatever has been emitted from `node` on.
    pub(super) fn insert(&mut self, node: NodeId, op: Op) {
        if node == self.at {
            return self.emit(op);
        }
        let moved = (self.steps[node].0.take(), self.steps[node].1.clone());
        let next = self.steps.push(moved);
        self.steps[node].0 = Some(Step::Do(op, next));
    }

    pub(super) fn is_temporary(&self, var: Var) -> bool {
        matches!(var, Var::Local(id) if self.locals[id].name.starts_with('%'))
    }

    pub(super) fn temporary(&mut self, width: Width, kind: Kind) -> Var {
        let name = format!("%{}", self.locals.len());
        Var::Local(self.locals.push(Variable { name, width, kind, signed: false }))
    }

    /// A new temporary, set by the operation.
    pub(super) fn compute(&mut self, width: Width, kind: Kind, op: impl FnOnce(Var) -> Op) -> Expr {
        let var = self.temporary(width, kind);
        self.emit(op(var));
        Expr::Var(var, width)
    }

    /// If the temporary `var` holds what was just allocated, notes that the new object holds values of type `ty`.
    pub(super) fn type_allocation(&mut self, var: Var, ty: &Type) {
        const RECENT: usize = 12;
        let is_temporary = self.is_temporary(var);
        for (step, _) in self.steps.iter_mut().rev().take(RECENT) {
            if let Some(Step::Do(Op::Allocate { result, layout: layout @ None, .. }, _)) = step
                && is_temporary
                && *result == var
            {
                *layout = Some(Box::new(ty.layout()));
            }
        }
    }

    /// The present value of `expr`, which later steps do not change.
    pub(super) fn snapshot(&mut self, expr: Expr, kind: Kind) -> Expr {
        if reads(&expr, |_| true) {
            self.compute(expr.width(), kind, |var| Op::Assign(var, expr))
        } else {
            expr
        }
    }

    /// An equal integer expression that is cheap to repeat.
    pub(super) fn share(&mut self, expr: Expr) -> Expr {
        if matches!(expr, Expr::Var(..)) { expr } else { self.snapshot(expr, Kind::Integer) }
    }

    pub(super) fn choose(&mut self, ty: &Type, choice: Choice) -> Expr {
        let width = if ty.is_bool() { 1 } else { ty.width(&self.target) };
        let variable = Variable { width, ..ty.variable(&format!("%{}", self.locals.len()), &self.target) };
        let var = Var::Local(self.locals.push(variable));
        self.emit(Op::Choose(var, choice));
        Expr::Var(var, width).resized(ty.width(&self.target))
    }

    /// The address of a new automatic object.
    pub(super) fn slot(&mut self, name: &str, ty: &Type) -> Expr {
        self.slot_with(object(name, ty.layout(), self.target.align_variable(ty)))
    }

    pub(super) fn slot_with(&mut self, object: Object) -> Expr {
        Expr::Address(Base::Slot(self.slots.push(object)), self.target.pointer_width())
    }

    /// The note gets a node of its own, since other paths may yet join the open one.
    pub(super) fn note(&mut self, note: Note) {
        self.notes.push((self.at, note));
        self.emit(Op::Skip);
    }

    /// Takes the nodes, of which the unreachable ones are blank, and the notes of the reachable ones.
    pub(super) fn finish(
        &mut self,
        mut locate: impl FnMut(usize) -> Position,
    ) -> (IndexVec<NodeId, Node>, Vec<Note>) {
        let blank = Node::new(Step::Stop(Stop::Miss), locate(self.steps[Self::ENTRY].1.offset));
        let mut nodes = IndexVec::from_vec(vec![blank; self.steps.len()]);
        let mut reached = IndexVec::<NodeId, bool>::from_vec(vec![false; nodes.len()]);
        let mut pending = vec![Self::ENTRY];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reached[id], true) {
                let step = self.steps[id].0.take().unwrap_or(Step::Return(None));
                pending.extend(step.successors());
                let Source { offset, label, monitor } = self.steps[id].1.clone();
                nodes[id] =
                    Node { step, position: locate(offset), tag: Tag { label, monitor, ..Tag::default() } };
            }
        }
        (nodes, self.notes.drain(..).filter(|(node, _)| reached[*node]).map(|(_, note)| note).collect())
    }
}
