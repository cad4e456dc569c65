//! Passes that make a program smaller, and the analyses behind them.
//!
//! The analyses come first: `flow` and `calls` give the shape of the graphs, `ssa` and `loops` the definitions
//! and counters of locals, and `values` what each variable may hold and each access may touch. On these rest
//! the passes in `transform`, and `liveness`.

mod bytes;
mod calls;
mod definitions;
mod flow;
mod growth;
mod liveness;
mod loops;
mod order;
mod quotients;
mod ssa;
#[cfg(test)]
mod tests;
mod transform;
mod values;

pub use liveness::{Live, LiveFrame, Liveness};
pub(crate) use order::{Part, cover_orders};
pub(crate) use quotients::{Initial, quotients};
pub use transform::Checks;
pub(crate) use transform::{apply_monitor, branch_on_checks, checks, stop_where_unmodelled, wrap_overflows};
pub(crate) use values::{Facts, Site};

use crate::cfg::{Op, Program, Step, Var};
use transform::{
    Inliner, convert_branches, distinguish_names, fold, forward, insert_checks, keep_distances, keep_offsets,
    localise_globals, merge_returns, open_conditions, remove_implied_checks, slice, split, tidy,
};

/// Each round opens chances for the next, but those after so many are seldom worth their time.
const MOST_ROUNDS: usize = 4;
/// Nor are those after so much [work](Facts::work), which takes about a tenth of a second.
const MOST_WORK: usize = 150_000;

/// A smaller program with the same value. Each function's nodes are numbered in reverse postorder.
pub(crate) fn reduce(program: Program) -> Program {
    let mut program = in_rounds(program, false);
    if program.functions.iter_mut().map(keep_offsets).filter(|&has_changed| has_changed).count() > 0 {
        simplify(&mut program);
    }
    if program.functions.iter_mut().map(keep_distances).filter(|&has_changed| has_changed).count() > 0 {
        simplify(&mut program);
        let facts = Facts::of(&program);
        fold(&mut program, &facts);
        simplify(&mut program);
        let facts = Facts::of(&program);
        slice(&mut program, &facts);
        tidy(&mut program);
    }
    remove_implied_checks(&mut program);
    simplify(&mut program);
    program.functions.iter_mut().for_each(convert_branches);
    tidy(&mut program);
    remove_dead_choices(&mut program);
    program.functions.iter_mut().for_each(distinguish_names);
    program.is_reduced = true;
    program
}

/// The same program without the steps that do nothing. It takes no analysis of values.
pub(crate) fn tidied(mut program: Program) -> Program {
    simplify(&mut program);
    program.functions.iter_mut().for_each(distinguish_names);
    program
}

impl Facts {
    /// Whether a reduction, which finds such facts some ten times over, would take about a second or more.
    pub(crate) fn is_costly(&self) -> bool {
        self.work > MOST_WORK
    }
}

/// A smaller program with the same value, in which a check comes before each operation that may be undefined.
pub(crate) fn reduce_with_checks(program: Program) -> Program {
    in_rounds(program, true)
}

/// The signed operations of 64 bits that cannot overflow in the steps that count.
fn slow_sums(program: &Program) -> rustc_hash::FxHashSet<Site> {
    growth::slow_sums(program, &Facts::of(program))
}

fn in_rounds(mut program: Program, adds_checks: bool) -> Program {
    program.functions.iter_mut().for_each(merge_returns);
    tidy(&mut program);
    let (mut inliner, mut work) = (Inliner::new(), 0);
    for round in 0..MOST_ROUNDS {
        localise_globals(&mut program);
        tidy(&mut program);
        let inlined = inliner.inline(&mut program, round > 0);
        tidy(&mut program);
        let before = size(&program);
        if inlined {
            localise_globals(&mut program);
        }
        simplify(&mut program);

        let facts = Facts::of(&program);
        let conditions = if adds_checks && round == 0 { open_conditions(&program, &facts) } else { vec![] };
        fold(&mut program, &facts);
        let was_split = split(&mut program, &facts);
        insert_checks(&mut program, conditions);
        simplify(&mut program);

        let facts = Facts::of(&program);
        slice(&mut program, &facts);
        tidy(&mut program);
        work += facts.work;
        log::debug!("reduction: {before} nodes before round {round}, and {} after it", size(&program));
        if round > 0 && !inlined && !was_split && size(&program) >= before || work > MOST_WORK {
            break;
        }
    }
    program
}

pub(crate) fn size(program: &Program) -> usize {
    program.functions.iter().map(|function| function.nodes.len()).sum()
}

fn simplify(program: &mut Program) {
    tidy(program);
    program.functions.iter_mut().for_each(forward);
    tidy(program);
}

/// The slicer does not follow memory and globals along the flow, so it keeps these.
fn remove_dead_choices(program: &mut Program) {
    let mut steps = program.functions.iter().flat_map(|function| &function.nodes).map(|node| &node.step);
    if !steps.any(|step| matches!(step, Step::Do(Op::Havoc(..) | Op::Choose(Var::Global(_), _), _))) {
        return;
    }
    let facts = Facts::of(program);
    let liveness = Liveness::with(program, &facts);
    let dead: Vec<_> = facts.sites().filter(|&site| liveness.is_dead_choice(program, &facts, site)).collect();
    for site in dead {
        if let Step::Do(op, _) = &mut program.functions[site.function].nodes[site.node].step {
            *op = Op::Skip;
        }
    }
    tidy(program);
}
