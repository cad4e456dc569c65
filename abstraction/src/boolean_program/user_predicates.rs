//! Predicates that the user supplies.

use frontend::cfg::{Expr, Op, Program, Step, Width};

use crate::term::{TermId, Terms};

/// A predicate over named integer variables, which is observed wherever those are live.
#[derive(Clone, Debug)]
pub struct UserPredicate {
    condition: Expr,
    /// The names of the globals that `condition` may mention. The copy of a local is named as that is.
    names: Vec<String>,
}

impl UserPredicate {
    /// The conditions of a formula, given the unreduced program that has it as its target. None if it reads
    /// memory or nothing.
    pub fn of_target(program: &Program) -> Option<Vec<Self>> {
        let start = &program.functions[program.start];
        let names: Vec<String> = program.globals.iter().map(|global| global.variable.name.clone()).collect();
        // The target is tested between the start's first call, which initialises, and its second.
        let mut first = std::iter::successors(Some(&start.nodes[start.entry].step), |step| {
            Some(&start.nodes[step.successors().next()?].step)
        });
        let mut open: Vec<_> =
            first.find(|step| matches!(step, Step::Do(Op::Call { .. }, _)))?.successors().collect();
        let (mut seen, mut predicates) = (vec![false; start.nodes.len()], vec![]);
        while let Some(node) = open.pop() {
            let step = &start.nodes[node].step;
            match step {
                _ if std::mem::replace(&mut seen[node.index()], true) => continue,
                Step::Do(Op::Load(..), _) => return None,
                Step::Do(Op::Call { .. }, _) => continue,
                Step::Branch(condition, ..) => {
                    predicates.push(Self { condition: condition.clone(), names: names.clone() })
                }
                _ => {}
            }
            open.extend(step.successors());
        }
        let mut terms = Terms::default();
        predicates.retain(|predicate| {
            predicate.term(&mut terms, &mut |terms, _, width| terms.constant(0, width)).is_some()
        });
        Some(predicates).filter(|predicates| !predicates.is_empty())
    }

    /// The predicate as a term over what `variable` gives for each name.
    pub(crate) fn term(&self, terms: &mut Terms, variable: &mut Variable) -> Option<TermId> {
        terms
            .of_expr(&self.condition, &mut |terms, id, width| variable(terms, &self.names[id.index()], width))
    }
}

type Variable<'v> = dyn FnMut(&mut Terms, &str, Width) -> TermId + 'v;
