//! A program often takes any value, and then assumes that it is small. That is as good as a narrow choice, so a further
//! member lists the values that the assumption may allow. It has the others as symbols, which the assumption stops.

use std::ops::RangeInclusive;

use frontend::cfg::{Choice, Expr, Function, FunctionId, NodeId, Op, Program, Step, Var, signed};
use games::Interrupt;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::{HEAD_START, MODERATE_CHOICE, MOST_NODES_TO_TEST};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "list-ranges",
    summary: "take turns with a game that lists the values to which an assumption narrows a wide choice",
    make: |_| Box::<ListRanges>::default(),
};

#[derive(Default)]
struct ListRanges {
    is_tried: bool,
}

impl<'a> Tactic<'a> for ListRanges {
    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        if self.is_tried || first.effort() < HEAD_START && !first.stuck || !settings.tracks_freely() {
            return None;
        }
        self.is_tried = true;
        let ranges = Some(ranges(first.builder.machine().program())).filter(|it| !it.is_empty())?;
        let mut member = first.sibling(settings, Scalars::default(), |it| it.listed_ranges = ranges);
        member.builder.counts_turns = true;
        Some(member)
    }
}

fn ranges(program: &Program) -> FxHashMap<(FunctionId, NodeId), RangeInclusive<i64>> {
    let mut ranges = FxHashMap::default();
    for (id, function) in program.functions.iter_enumerated() {
        for (node, step) in function.nodes.iter_enumerated().map(|(node, it)| (node, &it.step)) {
            let &Step::Do(Op::Choose(var, Choice::Any), next) = step else { continue };
            let (constants, variable) = (assumed_constants(function, var, next), program.variable(id, var));
            let greatest = constants.iter().copied().fold(0, i128::max);
            let least = constants.iter().copied().fold(0, i128::min);
            let half = 1_i128 << (variable.width.min(64) - 1);
            // A test for 0 alone is as likely to be one of a result.
            if (1..=2 * i128::from(MODERATE_CHOICE)).contains(&(greatest - least))
                && -half < least
                && greatest + 1 < half
            {
                ranges.insert((id, node), least as i64..=greatest as i64);
            }
        }
    }
    ranges
}

/// The constants in the conditions on `var` or a copy of it on which runs stop or return, soon after `start`.
fn assumed_constants(function: &Function, var: Var, start: NodeId) -> Vec<i128> {
    let leaves = |node: NodeId| matches!(function.nodes[node].step, Step::Stop(_) | Step::Return(_));
    let (mut reached, mut constants) = (IndexSet::from([start]), vec![]);
    let mut copies = vec![var];
    for index in 0..MOST_NODES_TO_TEST {
        let Some(step) = reached.get_index(index).map(|&node| &function.nodes[node].step) else { break };
        let mut is_read = false;
        step.for_each_read(|it| is_read |= copies.contains(&it));
        match step {
            Step::Branch(condition, ..) if is_read && step.successors().any(leaves) => {
                condition.for_each_leaf(&mut |leaf| {
                    if let Expr::Const(bits, width @ 2..) = *leaf {
                        constants.push(signed(bits, width));
                    }
                });
            }
            Step::Do(Op::Assign(copy, Expr::Var(..) | Expr::Resize(..) | Expr::SignExtend(..)), _)
                if is_read =>
            {
                copies.push(*copy);
            }
            // An assumption comes before the value is put to use.
            _ if is_read || step.result() == Some(var) => continue,
            _ => {}
        }
        reached.extend(step.successors());
    }
    constants
}
