//! `A` and `E` with one temporal operator and no bound, as fixed points of sets.

use games::Direction;
use ltl::{Formula, Steps};

use super::model::Model;
use crate::Stop;
use crate::dd::Set;

impl Model {
    /// The states from which some path satisfies `path`, or for a minimiser all paths. None if it has another form.
    pub(super) fn ctl(
        &self,
        path: &Formula,
        atoms: &[Set],
        direction: Direction,
    ) -> Result<Option<Set>, Stop> {
        // All paths satisfy a formula where none satisfies its dual.
        let is_dual = direction == Direction::Minimise;
        let negated = |set: Set| if is_dual { self.complement(&set) } else { set };
        let operand = |formula| self.states_of(formula, atoms).map(negated);
        let some = match path {
            Formula::Next(next) if let Some(next) = operand(next) => self.relation.preimage(&next),
            Formula::Until(left, Steps { from: 0, to: None }, right)
            | Formula::Release(left, Steps { from: 0, to: None }, right)
                if let (Some(left), Some(right)) = (operand(left), operand(right)) =>
            {
                if matches!(path, Formula::Until(..)) != is_dual {
                    self.may_reach(&left, &right)?
                } else {
                    self.fixed_point(right, |set| Ok(set.and(&left.or(&self.relation.preimage(set)))))?
                }
            }
            _ => return Ok(self.states_of(path, atoms)),
        };
        Ok(Some(negated(some)))
    }

    /// Where a formula holds. None if it has a temporal operator.
    fn states_of(&self, formula: &Formula, atoms: &[Set]) -> Option<Set> {
        let nowhere = self.algebra.forest.constant(false);
        match formula {
            Formula::Constant(truth) => Some(if *truth { self.reachable.clone() } else { nowhere }),
            Formula::Atom(atom) => Some(atoms[*atom].clone()),
            Formula::Not(inner) => Some(self.complement(&self.states_of(inner, atoms)?)),
            Formula::And(parts) => parts
                .iter()
                .try_fold(self.reachable.clone(), |all, it| Some(all.and(&self.states_of(it, atoms)?))),
            Formula::Or(parts) => {
                parts.iter().try_fold(nowhere, |any, it| Some(any.or(&self.states_of(it, atoms)?)))
            }
            _ => None,
        }
    }
}
