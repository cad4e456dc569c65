//! A pointer that steps through one known object becomes its offset there.
//!
//! A loop over a pointer is then a loop over an index, so it gets the same distances, summaries and invariants.

use rustc_hash::FxHashMap;

use super::rewrite;
use crate::analysis::ssa::local;
use crate::cfg::BinaryOp::{Add, Eq, PLt, SLt, Sub};
use crate::cfg::{Base, Expr, Function, Kind, LocalId, Op, Step, Var};

/// The pointers that become offsets, each with its object.
type Cursors = FxHashMap<LocalId, Base>;

/// Returns whether it has changed a pointer.
pub(in crate::analysis) fn keep_offsets(function: &mut Function) -> bool {
    let cursors = cursors(function);
    let kinds = Vec::from_iter(function.locals.iter().map(|it| it.kind));
    let split = |expr: &Expr| split(expr, &cursors, &kinds);
    for node in function.nodes.iter_mut().filter(|_| !cursors.is_empty()) {
        if let Step::Do(Op::Assign(Var::Local(pointer), value), _) = &mut node.step
            && cursors.contains_key(pointer)
        {
            *value = split(value).expect("each value of a cursor is in its object").1;
            continue;
        }
        node.step.for_each_operand_mut(|operand| {
            *operand = rewrite(operand, &mut |part| match *part {
                Expr::Var(_, width) => {
                    split(part).map(|(base, offset)| Expr::binary(Add, Expr::Address(base, width), offset))
                }
                Expr::Binary(op @ (Sub | Eq | PLt), ref a, ref b) => {
                    let ((one, x), (other, y)) = (split(a)?, split(b)?);
                    (one == other).then(|| Expr::binary(if op == PLt { SLt } else { op }, x, y))
                }
                _ => None,
            });
        });
    }
    for &cursor in cursors.keys() {
        (function.locals[cursor].kind, function.locals[cursor].signed) = (Kind::Integer, true);
    }
    !cursors.is_empty()
}

/// The object and the offset of an address that is a known one or a cursor, plus plain numbers.
fn split(expr: &Expr, cursors: &Cursors, kinds: &[Kind]) -> Option<(Base, Expr)> {
    match *expr {
        Expr::Address(base, width) => Some((base, Expr::Const(0, width))),
        Expr::Var(var, _) => Some((*cursors.get(&local(var)?)?, expr.clone())),
        Expr::Binary(op @ (Add | Sub), ref address, ref number) => {
            let mut is_plain = true;
            number.for_each_leaf(&mut |leaf| {
                is_plain &= match *leaf {
                    Expr::Var(Var::Local(it), _) => kinds[it.index()] == Kind::Integer,
                    _ => leaf.as_constant().is_some(),
                }
            });
            let (base, offset) = split(address, cursors, kinds).filter(|_| is_plain)?;
            Some((base, Expr::binary(op, offset, (**number).clone())))
        }
        _ => None,
    }
}

fn cursors(function: &Function) -> Cursors {
    let kinds = Vec::from_iter(function.locals.iter().map(|it| it.kind));
    let steps = || function.nodes.iter().map(|node| &node.step);
    let setters = Vec::from_iter(steps().filter_map(|step| {
        let pointer = local(step.result()?).filter(|&it| kinds[it.index()] == Kind::Pointer)?;
        Some((pointer, if let Step::Do(Op::Assign(_, value), _) = step { Some(value) } else { None }))
    }));
    let base_of = |value: Option<&Expr>, cursors: &Cursors| Some(split(value?, cursors, &kinds)?.0);
    // Each pointer gets the object of one of its values, and loses it unless all its values have that.
    let mut cursors = Cursors::default();
    while let Some(found) = (setters.iter().filter(|it| !cursors.contains_key(&it.0)))
        .find_map(|&(pointer, value)| Some((pointer, base_of(value, &cursors)?)))
    {
        cursors.extend([found]);
    }
    // A pointer to a slot that has expired is not one to the object that the slot has next.
    let expires =
        |base| steps().any(|step| matches!(*step, Step::Do(Op::Expire(slot), _) if base == Base::Slot(slot)));
    cursors.retain(|pointer, base| !function.parameters.contains(pointer) && !expires(*base));
    while let Some((pointer, _)) = setters
        .iter()
        .find(|it| cursors.get(&it.0).is_some_and(|&base| base_of(it.1, &cursors) != Some(base)))
    {
        cursors.remove(pointer);
    }
    cursors
}
