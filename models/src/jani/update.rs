//! Assignments. They happen in the order of their indices, and those with one index at once. A system's all happen at
//! once, so each is rewritten in terms of the state before the first.

use indexmap::IndexMap;

use super::declarations::Scope;
use super::expression::{Selection, Value, admit};
use super::json::{self, Json};
use crate::expr::{Node, Op, Proviso};
use crate::{Diagnostic, Expr, Place};

/// The most ways in which the selections of one edge may go.
pub(super) const MOST_VARIANTS: usize = 1 << 12;

/// An assignment to one slot.
#[derive(Clone)]
pub(super) struct Write {
    pub(super) index: i32,
    pub(super) slot: usize,
    /// Where it happens. It is not simply true if the state picks the element of an array.
    pub(super) condition: Expr,
    pub(super) value: Expr,
    pub(super) place: Place,
}

/// The value that each slot is left with, and the place of its last assignment.
pub(super) type Outcome = IndexMap<usize, (Expr, Place)>;

impl<'a> Scope<'a> {
    /// The writes of some assignments, for each way in which their selections can go.
    pub(super) fn variants(&mut self, assignments: &[&'a Json]) -> Result<Vec<Vec<Write>>, Diagnostic> {
        let (mut variants, mut selection) = (Vec::new(), Some(Selection::default()));
        while selection.is_some() {
            if variants.len() == MOST_VARIANTS {
                return Err(assignments[0].error("these selections have too many values"));
            }
            self.selection = selection;
            let writes = assignments.iter().map(|it| self.writes(it)).collect::<Result<Vec<_>, _>>();
            selection = self.selection.take().and_then(Selection::advance);
            variants.push(writes?.concat());
        }
        Ok(variants)
    }

    pub(super) fn writes(&mut self, assignment: &'a Json) -> Result<Vec<Write>, Diagnostic> {
        let target = assignment.object(&["ref", "value", "index"])?.field("ref")?;
        let index = assignment.get("index").map_or(Ok(0), |it| self.integer(it))?;
        let (value, place, mut writes) =
            (self.value(assignment.field("value")?)?, assignment.place, Vec::new());
        for (condition, slots) in self.targets(target)? {
            slots.zip(&value, place, &mut |own, value| {
                let Node::Variable(slot) = own.node else {
                    return Err(target.error("this is not a variable"));
                };
                let value = admit(value.clone(), own.ty)?;
                writes.push(Write { index, slot, condition: condition.clone(), value, place });
                Ok(own.clone())
            })?;
        }
        Ok(writes)
    }

    /// What the left side of an assignment may be, each with the condition under which it is that.
    fn targets(&mut self, target: &'a Json) -> Result<Vec<(Expr, Value)>, Diagnostic> {
        let (place, mut all) = (target.place, Vec::new());
        if let json::Value::String(name) = &target.value {
            return Ok(vec![(Expr::truth(true, place), self.name(name, place)?)]);
        } else if target.op() != Some("aa") {
            return Err(target.expected("a variable, or an element of an array"));
        }
        for (outer, array) in self.targets(target.field("exp")?)? {
            let (elements, index) = self.indexing(&array, target)?;
            for (at, element) in (0..).zip(elements) {
                let is_picked = Expr::apply(Op::Equal, vec![index.clone(), Expr::int(at, place)], place)?;
                let condition = Expr::apply(Op::And, vec![outer.clone(), is_picked], place)?;
                all.extend((condition.as_truth() != Some(false)).then(|| (condition, element.clone())));
            }
        }
        Ok(all)
    }
}

/// What the `writes` come to. Until a slot is written, reading it gives what `before` has for it, or else the slot
/// itself. A conditional write that does not happen leaves a slot with what `unwritten` gives.
pub(super) fn outcome(
    mut writes: Vec<&Write>,
    before: &dyn Fn(usize) -> Option<Expr>,
    unwritten: &dyn Fn(usize) -> Expr,
) -> Result<Outcome, Diagnostic> {
    writes.sort_by_key(|it| it.index);
    let mut outcome = Outcome::new();
    for level in writes.chunk_by(|a, b| a.index == b.index) {
        let now = |slot| outcome.get(&slot).map(|it| it.0.clone()).or_else(|| before(slot));
        // For each slot: where this level has written it so far, and its value.
        let mut written = IndexMap::<usize, (Expr, Expr, Place)>::new();
        for &Write { slot, condition, value, place, .. } in level {
            let apply = |op, operands| Expr::apply(op, operands, *place);
            let (condition, value) = (condition.substituted(&now)?, value.substituted(&now)?);
            let (earlier, old, _) = written.get(slot).cloned().unwrap_or_else(|| {
                (
                    Expr::truth(false, *place),
                    outcome.get(slot).map_or_else(|| unwritten(*slot), |it| it.0.clone()),
                    *place,
                )
            });
            let agrees =
                apply(Op::Or, vec![earlier.not()?, apply(Op::Equal, vec![old.clone(), value.clone()])?])?;
            let value = apply(Op::Provided(Proviso::AssignmentsAgree), vec![agrees, value])?;
            let value = if condition.as_truth() == Some(true) {
                value
            } else {
                apply(Op::Choose, vec![condition.clone(), value, old])?
            };
            written.insert(*slot, (apply(Op::Or, vec![earlier, condition])?, value, *place));
        }
        outcome.extend(written.into_iter().map(|(slot, (_, value, place))| (slot, (value, place))));
    }
    Ok(outcome)
}
