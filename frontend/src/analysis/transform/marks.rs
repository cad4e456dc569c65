//! The part of the monitor's pass that lets an automaton judge the runs that never end.
//!
//! Such a run may be observed just finitely often, as where it hangs in a loop that changes no atom. It then stays at its
//! last observation, whose verdict a global keeps. Each loop that may not end gives a mark for that verdict, so every run
//! that never ends gets some mark infinitely often.

use ltl::Acceptance::{self, Fin, Inf};

use super::prepend;
use super::slice::endless_headers;
use crate::Automaton;
use crate::analysis::Facts;
use crate::cfg::{Expr, Global, Kind, Node, Observation, Op, Program, Step, Var, Variable};

/// The mark of every move.
const MOVES: usize = Automaton::MOST_MARKS;
/// Those of a turn of a loop, if the last move rejects, and if it accepts.
const WAITS: [usize; 2] = [MOVES + 1, MOVES + 2];

/// Turns the moves of the automaton, which has this `acceptance`, into marks.
pub(super) fn add_marks(program: &mut Program, acceptance: &Acceptance) {
    let facts = Facts::of(program);
    let headers = Vec::from_iter(program.functions.indices().map(|id| endless_headers(program, &facts, id)));
    let variable = Variable { name: "%accepts".into(), width: 1, kind: Kind::Integer, signed: false };
    let accepts = Var::Global(program.globals.push(Global { variable, initial: Expr::Const(0, 1) }));
    for (function, headers) in program.functions.iter_mut().zip(headers) {
        for id in function.nodes.indices() {
            if let Step::Do(op, _) = &mut function.nodes[id].step
                && let Op::Observe(Observation::Moves(_, marks), verdict) = op.clone()
            {
                *op = Op::Mark(marks | 1 << MOVES);
                prepend(function, id, |next| Step::Do(Op::Assign(accepts, verdict), next));
            }
        }
        for header in headers {
            let position = function.nodes[header].position;
            let moved = function.nodes.push(function.nodes[header].clone());
            let [no, yes] = WAITS
                .map(|mark| function.nodes.push(Node::new(Step::Do(Op::Mark(1 << mark), moved), position)));
            function.nodes[header] = Node::new(Step::Branch(Expr::Var(accepts, 1), yes, no), position);
        }
    }
    program.acceptance = Some(Acceptance::any([
        Acceptance::all([Inf(MOVES), acceptance.clone()]),
        Acceptance::all([Fin(MOVES), Inf(WAITS[1])]),
    ]));
}
