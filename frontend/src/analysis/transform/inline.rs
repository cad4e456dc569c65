//! Inlining, which is how the analyses come to tell one call of a function from another.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use super::read;
use crate::analysis::calls::CallGraph;
use crate::analysis::flow::reverse_postorder;
use crate::cfg::{
    Base, Callee, Expr, Function, FunctionId, Kind, Node, NodeId, Op, Program, Step, Storage, Var, Variable,
};

/// The most nodes by which the copies of one function may enlarge the program.
const MOST_COPIED: usize = 800;
/// The same for all functions together.
const BUDGET: usize = 4000;
/// A function of so many nodes takes in no more, since some analyses pay for each variable at each node.
const LARGEST_CALLER: usize = 8000;

/// Keeps the budget from round to round.
pub(in crate::analysis) struct Inliner {
    budget: usize,
}

impl Inliner {
    pub(in crate::analysis) fn new() -> Self {
        Self { budget: BUDGET }
    }

    /// The program must be tidy. A library model with a loop is inlined just if `models` is set, since the
    /// slicer knows that such a loop ends just while it is in its model. Returns whether any call was.
    pub(in crate::analysis) fn inline(&mut self, program: &mut Program, models: bool) -> bool {
        let calls = CallGraph::of(program);
        let Plan { inlined, is_kept } = self.plan(program, &calls, models);
        // Callers come first, so that each body is copied as it is written, and a chain of calls takes linear time.
        for &id in calls.bottom_up.iter().rev().filter(|&&id| is_kept[id]) {
            let mut open = VecDeque::from(inlined[id].clone());
            while let Some(node) = open.pop_front() {
                let callee = direct_callee(&program.functions[id].nodes[node]).expect("the plan has calls");
                let is_own = inlined[id].last().is_some_and(|&last| node <= last);
                let is_last = id == program.start && is_own && is_last_call(&program.functions[id], node);
                let body = program.functions[callee].clone();
                let first = splice(&mut program.functions[id], node, body, is_last);
                open.extend(inlined[callee].iter().map(|&call| call + first));
            }
        }
        inlined.iter().any(|calls| !calls.is_empty())
    }

    fn plan(&mut self, program: &Program, calls: &CallGraph, models: bool) -> Plan {
        let mut sites: IndexVec<FunctionId, usize> = index_vec![0; program.functions.len()];
        for node in program.functions.iter().flat_map(|function| &function.nodes) {
            direct_callee(node).into_iter().for_each(|callee| sites[callee] += 1);
        }
        let mut plan =
            Plan { inlined: index_vec![Vec::new(); sites.len()], is_kept: calls.addressed.clone() };
        program.roots().for_each(|root| plan.is_kept[root] = true);
        // For each function that may be inlined, its nodes with those of the calls that are inlined in it.
        let mut sizes: IndexVec<FunctionId, Option<usize>> = index_vec![None; sites.len()];
        for &id in &calls.bottom_up {
            let function = &program.functions[id];
            let mut size = function.nodes.len();
            for (node, callee) in
                function.nodes.iter_enumerated().filter_map(|(id, it)| Some((id, direct_callee(it)?)))
            {
                let added = &program.functions[callee];
                match sizes[callee]
                    .filter(|own| size + own <= LARGEST_CALLER && fits(program, id, node, callee))
                {
                    Some(own) => {
                        size += own + added.parameters.len() + added.slots.len();
                        plan.inlined[id].push(node);
                    }
                    None => plan.is_kept[callee] = true,
                }
            }
            let growth = size.saturating_sub(2) * sites[id].saturating_sub(1);
            let frees_stack =
                |node: &Node| matches!(node.step, Step::Do(Op::Allocate { storage: Storage::Stack, .. }, _));
            if !calls.recursive[id]
                && growth <= MOST_COPIED.min(self.budget)
                && !function.nodes.iter().any(frees_stack)
                && (models || !calls.within_library[id] || !has_loop(function))
            {
                (sizes[id], self.budget) = (Some(size), self.budget - growth);
            }
        }
        plan
    }
}

struct Plan {
    /// The calls to inline in each function, in ascending order.
    inlined: IndexVec<FunctionId, Vec<NodeId>>,
    /// Whether a function is still called afterwards.
    is_kept: IndexVec<FunctionId, bool>,
}

fn direct_callee(node: &Node) -> Option<FunctionId> {
    match node.step {
        Step::Do(Op::Call { callee: Callee::Direct(callee), .. }, _) => Some(callee),
        _ => None,
    }
}

/// Whether the call is that of the entry function, and nothing but the formulas runs after it. Those may still look
/// at its slots.
fn is_last_call(start: &Function, call: NodeId) -> bool {
    let after = reverse_postorder(start.nodes.len(), call, |node| start.nodes[node].step.successors());
    after[1..].iter().map(|&node| &start.nodes[node]).all(|node| {
        node.tag.monitor.is_some()
            || matches!(node.step, Step::Do(Op::Assign(..) | Op::Skip, _) | Step::Stop(_))
    })
}

/// Splicing leaves some edges that go backwards and close no cycle, which does no harm here.
fn has_loop(function: &Function) -> bool {
    function.nodes.iter_enumerated().any(|(id, node)| node.step.successors().any(|next| next <= id))
}

fn fits(program: &Program, caller: FunctionId, call: NodeId, callee: FunctionId) -> bool {
    let (nodes, callee) = (&program.functions[caller].nodes, &program.functions[callee]);
    let Step::Do(Op::Call { result, arguments, .. }, _) = &nodes[call].step else { return false };
    let result_fits = |node: &Node| match (&node.step, result) {
        (Step::Return(Some(value)), Some(var)) => value.width() == program.variable(caller, *var).width,
        (Step::Return(None), Some(_)) => false,
        _ => true,
    };
    arguments.len() >= callee.parameters.len()
        && callee
            .parameters
            .iter()
            .zip(arguments)
            .all(|(&it, argument)| callee.locals[it].width == argument.width())
        && callee.nodes.iter().all(result_fits)
}

/// Replaces the call by the callee's body. Returns by how much the numbers of its nodes have grown.
fn splice(caller: &mut Function, call: NodeId, callee: Function, is_last: bool) -> usize {
    let Node { step: Step::Do(Op::Call { result, arguments, .. }, mut next), position, tag } =
        caller.nodes[call].clone()
    else {
        unreachable!("just calls are inlined")
    };
    let (locals, slots) = (caller.locals.len(), caller.slots.len());
    for slot in callee.slots.indices().filter(|_| !is_last) {
        next = caller.nodes.push(Node::new(Step::Do(Op::Expire(slot + slots), next), position));
    }
    let nodes = caller.nodes.len();
    let qualify = |name: &mut String| {
        if !name.contains("::") && !name.starts_with('%') {
            // A `%` within a name keeps a variable of the library's out of messages.
            *name = format!("{}::{}{name}", callee.name, if callee.library { "%" } else { "" });
        }
    };
    for mut local in callee.locals {
        qualify(&mut local.name);
        caller.locals.push(local);
    }
    for mut slot in callee.slots {
        qualify(&mut slot.name);
        caller.slots.push(slot);
    }
    for mut node in callee.nodes {
        let move_local = |var: &mut Var| {
            if let Var::Local(id) = var {
                *id += locals;
            }
        };
        node.step.for_each_operand_mut(|operand| {
            operand.for_each_leaf_mut(&mut |leaf| match leaf {
                Expr::Var(var, _) => move_local(var),
                Expr::Address(Base::Slot(id), _) => *id += slots,
                _ => {}
            });
        });
        node.step.result_mut().map(move_local);
        if let Step::Do(Op::Expire(slot), _) = &mut node.step {
            *slot += slots;
        }
        node.step.redirect(|target| target + nodes);
        if let Step::Return(value) = node.step {
            node.step =
                Step::Do(result.zip(value).map_or(Op::Skip, |(var, value)| Op::Assign(var, value)), next);
        }
        if callee.library {
            node.position = position;
        }
        node.tag.key = node.tag.key.wrapping_add(tag.key);
        caller.nodes.push(node);
    }
    let mut first = callee.entry + nodes;
    for (&parameter, argument) in callee.parameters.iter().zip(arguments).rev() {
        let step = Step::Do(Op::Assign(Var::Local(parameter + locals), argument), first);
        first = caller.nodes.push(Node::new(step, position));
    }
    caller.nodes[call].step = Step::Do(Op::Skip, first);
    // The caller of a model is named in messages, but a function that a model calls names its own lines.
    caller.library &= callee.library;
    caller.loops_end &= callee.loops_end;
    nodes
}

/// Gives a function that returns values one `Return`, so that a branch between two can be seen not to matter.
pub(in crate::analysis) fn merge_returns(function: &mut Function) {
    let returned =
        |node: &Node| if let Step::Return(Some(value)) = &node.step { Some(value.width()) } else { None };
    let mut returns = function.nodes.iter().filter_map(|node| Some((returned(node)?, node.position)));
    let (Some((width, position)), Some(_)) = (returns.next(), returns.next()) else { return };
    let kind = function.nodes.iter().find_map(|node| match node.step {
        Step::Return(Some(Expr::Real(_))) => Some(Kind::Float),
        Step::Return(Some(Expr::Var(Var::Local(id), _))) => Some(function.locals[id].kind),
        _ => None,
    });
    let kind = kind.unwrap_or(Kind::Integer);
    let result = function.locals.push(Variable { name: "%result".into(), width, kind, signed: false });
    let exit = function.nodes.next_idx();
    for node in &mut function.nodes {
        if let Step::Return(Some(value)) = &node.step
            && value.width() == width
        {
            node.step = Step::Do(Op::Assign(Var::Local(result), value.clone()), exit);
        }
    }
    function.nodes.push(Node::new(Step::Return(Some(read(function, result))), position));
}
