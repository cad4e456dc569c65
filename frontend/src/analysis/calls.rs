//! The call graph, in which a call through a pointer may go to any function whose address is taken.

use index_vec::{IndexVec, index_vec};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::cfg::{Base, Callee, Expr, FunctionId, Op, Program, Step};

pub(super) struct CallGraph {
    /// Callees come before their callers, except on cycles.
    pub bottom_up: Vec<FunctionId>,
    /// Whether a function is on a cycle.
    pub recursive: IndexVec<FunctionId, bool>,
    /// Whether its address is taken.
    pub addressed: IndexVec<FunctionId, bool>,
    /// Whether a function is a library model that never calls back into the program.
    pub within_library: IndexVec<FunctionId, bool>,
}

impl CallGraph {
    pub(super) fn of(program: &Program) -> Self {
        let vertex = |function: FunctionId| NodeIndex::new(function.index());
        let mut graph = DiGraph::<(), ()>::new();
        program.functions.iter().for_each(|_| _ = graph.add_node(()));
        let pointer = graph.add_node(());
        let mut edges = Vec::new();
        let mut take_addresses = |expr: &Expr| {
            expr.for_each_leaf(&mut |leaf| {
                if let Expr::Address(Base::Function(function), _) = *leaf {
                    graph.add_edge(pointer, vertex(function), ());
                }
            });
        };
        program.globals.iter().for_each(|global| take_addresses(&global.initial));
        program.statics.iter().flat_map(|it| &it.initial).for_each(|(_, value)| take_addresses(value));
        for (caller, function) in program.functions.iter_enumerated() {
            for node in &function.nodes {
                node.step.for_each_operand(&mut take_addresses);
                if let Step::Do(Op::Call { callee, .. }, _) = &node.step
                    && !matches!(callee, Callee::Coroutine(_))
                {
                    let callee = if let Callee::Direct(callee) = *callee { vertex(callee) } else { pointer };
                    edges.push((vertex(caller), callee));
                }
            }
        }
        graph.extend_with_edges(edges);
        let none = index_vec![false; program.functions.len()];
        let mut calls = Self {
            bottom_up: Vec::new(),
            recursive: none.clone(),
            addressed: none.clone(),
            within_library: none,
        };
        graph.neighbors(pointer).for_each(|function| calls.addressed[function.index()] = true);
        for component in kosaraju_scc(&graph) {
            for &member in component.iter().filter(|&&member| member != pointer) {
                let function = FunctionId::new(member.index());
                calls.bottom_up.push(function);
                calls.recursive[function] = component.len() > 1 || graph.contains_edge(member, member);
                calls.within_library[function] = program.functions[function].loops_end
                    && function != program.start
                    && graph.neighbors(member).all(|it| it != pointer && calls.within_library[it.index()]);
            }
        }
        calls
    }
}
