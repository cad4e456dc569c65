//! Writes what the value analysis has found into the program: constants, decided branches and known callees.

use rustc_hash::FxHashMap;

use super::{displaced, rewrite};
use crate::analysis::growth::slow_sums;
use crate::analysis::values::{Facts, Region, Site, Value};
use crate::cfg::{Base, Callee, Expr, Kind, NodeId, Observation, Op, Program, Step, Stop, Width};

/// Node numbers stay, and no node reads more than it did, so the facts still apply afterwards.
pub(in crate::analysis) fn fold(program: &mut Program, facts: &Facts) {
    let shortcuts: FxHashMap<_, _> = facts.sites().flat_map(|site| shortcuts(program, facts, site)).collect();
    let slow = slow_sums(program, facts);
    for site in facts.sites() {
        let mut step = folded(program, facts, site, slow.contains(&site));
        // A shortcut rests on what holds along its own edge, so no edge takes a second one.
        step.redirect(|next| shortcuts.get(&(site, next)).copied().unwrap_or(next));
        program.functions[site.function].nodes[site.node].step = step;
    }
    for (function, facts) in program.functions.iter_mut().zip(&facts.functions) {
        facts.pointers().for_each(|local| function.locals[local].kind = Kind::Pointer);
    }
}

fn folded(program: &Program, facts: &Facts, site: Site, is_slow: bool) -> Step {
    if !facts.is_reached(site) {
        return Step::Stop(Stop::Unmodelled("code that just an undefined operation leads to".into()));
    }
    let mut step = site.step(program).clone();
    step.for_each_operand_mut(|operand| {
        let mut is_root = true;
        *operand = rewrite(operand, &mut |part| {
            let worthwhile = std::mem::take(&mut is_root)
                || matches!(part, Expr::Var(..))
                || matches!(part, Expr::Binary(op, ..) if op.compares());
            worthwhile.then(|| constant(facts, site, &facts.evaluate(site, part), part.width()))?
        });
    });
    let Step::Do(op, _) = &mut step else { return step };
    match op {
        Op::Check(condition) if facts.decides(program, site, condition) == Some(true) => *op = Op::Skip,
        Op::Test(var, condition) if let Some(holds) = facts.decides(program, site, condition) => {
            *op = Op::Assign(*var, Expr::Const(holds.into(), 1))
        }
        Op::Signed(var, operator, a, b) if is_slow || !facts.may_overflow(site, *operator, a, b) => {
            *op = Op::Assign(*var, Expr::binary(*operator, a.clone(), b.clone()))
        }
        Op::Expire(slot) if !facts.may_dangle(Region::Slot(site.function, *slot)) => *op = Op::Skip,
        Op::Observe(Observation::Target(_) | Observation::Leaves(_), Expr::Const(0, _))
        | Op::Copy { size: Expr::Const(0, _), .. }
        | Op::Fill { size: Expr::Const(0, _), .. } => *op = Op::Skip,
        // Clearing the unused end of a buffer too changes nothing, but shows that the buffer is dead before.
        Op::Fill { byte: Expr::Const(0, _), size: Expr::Const(size, _), .. } => {
            let unused = facts.writes(program, site).and_then(|it| facts.zeros_after(program, &it));
            *size += u128::from(unused.unwrap_or(0));
        }
        Op::Assign(var, Expr::Var(source, _)) if var == source => *op = Op::Skip,
        Op::Load(var, _) => {
            if let Some(value) = facts.reads(program, site).and_then(|it| facts.unchanging(program, &it)) {
                *op = Op::Assign(*var, value);
            }
        }
        Op::Call { callee, .. } => {
            if let Callee::Pointer(Expr::Address(Base::Function(id), _)) = *callee {
                *callee = Callee::Direct(id);
            }
        }
        _ => {}
    }
    step
}

/// The one member of the value, if the node can name it.
fn constant(facts: &Facts, site: Site, value: &Value, width: Width) -> Option<Expr> {
    if let Some(bits) = value.constant(width) {
        return Some(Expr::Const(bits, width));
    }
    let (region, offsets) = value.bounded_pointer()?;
    let base = match region {
        Region::Static(id) => Base::Static(id),
        Region::Function(id) => Base::Function(id),
        Region::Slot(owner, id)
            if owner == site.function && facts.is_single(region) && !facts.may_dangle(region) =>
        {
            Base::Slot(id)
        }
        Region::Slot(..) | Region::Allocated(..) | Region::Foreign => return None,
    };
    Some(displaced(Expr::Address(base, width), offsets.constant(width)?))
}

/// Jump threading: the edges into a branch after which it always goes one way, each with that way.
///
/// A header is bypassed just to leave its loop, since the loop would otherwise get a second entry.
fn shortcuts(program: &Program, facts: &Facts, site: Site) -> Vec<((Site, NodeId), NodeId)> {
    let function = &facts.functions[site.function];
    let Step::Branch(condition, then, otherwise) = site.step(program) else { return Vec::new() };
    if function.flow.sole_predecessor(site.node).is_some() || !facts.is_reached(site) {
        return Vec::new();
    }
    let exit = function.loops.get(&site.node).and_then(|found| found.exit);
    let shortcut = |&from: &NodeId| {
        let holds = facts.evaluate_from(program, from, site, condition).constant(1)?;
        let target = if holds == 1 { *then } else { *otherwise };
        let edge = (site.at(from), site.node);
        (!function.flow.is_header(site.node) || exit == Some(target)).then_some((edge, target))
    };
    function.flow.predecessors(site.node).iter().filter_map(shortcut).collect()
}
