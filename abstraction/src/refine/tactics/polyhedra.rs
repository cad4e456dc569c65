//! While the value may be 0, tries to show that it is, by linear invariants (see [`crate::polyhedra`]). Their cost does
//! not grow with the bounds of loops or the sizes of buffers. If they rule the goal out, a further member has the game
//! that shows it.

use frontend::cfg::{Expr, Kind, Op, Program, Step};
use games::Interrupt;

use super::smash_arrays::cursors;
use super::{Member, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::execute::{Interpreter, Tracking};
use crate::game::is_goal;
use crate::polyhedra::{Failure, rule_out};
use crate::state::{Scalars, name, scalar_id, scalar_ids};
use crate::tuning::{FIRST_POLYHEDRA_ALLOWANCE, HEAD_START, LAST_RESORT_SHARE, POLYHEDRA_SHARE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "polyhedra",
    summary: "rule the goal out by linear inequalities between variables, which hold in every turn of a loop",
    make: |_| Box::<Polyhedra>::default(),
};

#[derive(Default)]
struct Polyhedra {
    /// Whether states tell the values of flags apart, since the analysis has been too coarse without.
    tracks_flags: bool,
    /// The allowance with which it has last run out of effort.
    too_little: Effort,
    is_over: bool,
}

impl<'a> Tactic<'a> for Polyhedra {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let effort = first.effort_of_all
            + Effort::from(first.needs_last_resort()) * settings.patience / LAST_RESORT_SHARE;
        let allowance = FIRST_POLYHEDRA_ALLOWANCE.max(effort / POLYHEDRA_SHARE);
        let is_due = effort >= HEAD_START && allowance > 3 * self.too_little;
        let (program, goal_set) = (first.builder.machine().program(), first.builder.goal_set());
        while !self.is_over && is_due && !first.is_positive && settings.tracks_freely() {
            let flags = if self.tracks_flags { flags(program) } else { Scalars::default() };
            if self.tracks_flags && flags.is_empty() {
                self.is_over = true;
                break;
            }
            let mut member = tracking_just(&flags, first, settings);
            let unwanted =
                |interpreter: &Interpreter, halt| is_goal(goal_set, interpreter, halt) != Some(false);
            match rule_out(&mut member.builder.space.graph, &unwanted, allowance, interrupt) {
                Ok(invariants) => {
                    self.is_over = true;
                    return Some(member.with_whole_game(invariants, interrupt));
                }
                Err(Failure::OutOfEffort) => {
                    self.too_little = allowance;
                    break;
                }
                Err(Failure::TooManyStates) => self.is_over = true,
                Err(Failure::TooCoarse) => self.is_over = std::mem::replace(&mut self.tracks_flags, true),
            }
        }
        None
    }
}

/// A sibling whose graph is about as small as the CFG: it tracks no other integers, and no contents of arrays.
pub(super) fn tracking_just<'a>(flags: &Scalars, first: &Member<'a>, settings: &Settings) -> Member<'a> {
    let program = first.builder.machine().program();
    let integers =
        scalar_ids(program).filter(|&id| first.builder.machine().variable(id).kind == Kind::Integer);
    let untracked = integers.filter(|id| !flags.contains(id)).chain(cursors(program)).collect();
    first.sibling(settings, untracked, |precision| {
        precision.smash_arrays();
        precision.has_path_conditions = false;
        precision.forgetting.clear();
        precision.track(Tracking::Named(flags.iter().map(|&id| name(program, id)).collect()));
    })
}

/// The integers that are set just to constants, to the outcomes of comparisons, and to each other.
fn flags(program: &Program) -> Scalars {
    fn is_flag(expr: &Expr, is_flag_variable: &impl Fn(frontend::cfg::Var) -> bool) -> bool {
        match expr {
            Expr::Var(var, width) => *width == 1 || is_flag_variable(*var),
            Expr::Resize(inner, _) | Expr::SignExtend(inner, _) => is_flag(inner, is_flag_variable),
            Expr::Ite(_, a, b) => is_flag(a, is_flag_variable) && is_flag(b, is_flag_variable),
            _ => expr.width() == 1 || expr.as_constant().is_some(),
        }
    }
    let functions = program.functions.iter_enumerated();
    let steps = functions.flat_map(|(id, it)| it.nodes.iter().map(move |node| (id, &node.step)));
    let setters = Vec::from_iter(steps.filter_map(|(id, step)| Some((id, step.result()?, step))));
    let integers = setters.iter().filter(|&&(id, var, _)| program.variable(id, var).kind == Kind::Integer);
    let mut flags: Scalars = integers.map(|&(id, var, _)| scalar_id(id, var)).collect();
    loop {
        let before = flags.len();
        for &(function, var, step) in &setters {
            let is_flag_variable = |var| flags.contains(&scalar_id(function, var));
            if !matches!(step, Step::Do(Op::Assign(_, value), _) if is_flag(value, &is_flag_variable)) {
                flags.remove(&scalar_id(function, var));
            }
        }
        if flags.len() == before {
            return flags;
        }
    }
}
