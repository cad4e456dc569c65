//! Sums of 64 bits that grow too slowly to overflow in the steps that count.
//!
//! A signed overflow wraps after the first 2^40 steps of a run. Take all the locations that a value is copied
//! through. If each of their definitions is bounded by `base`, or adds at most `step` to one of the others, then
//! until that time none exceeds `base + 2^40 * step`.

use rustc_hash::FxHashSet;

use super::definitions::{AbstractLocation, Definition, Definitions};
use super::values::{Facts, Region, Site, initial_value};
use crate::cfg::{BinaryOp, Expr, Op, Program, Step, signed};

const COUNTED_STEPS: u128 = 1 << 40;
/// A range that reaches further than this has been widened, and says nothing.
const BOUNDED: u128 = 1 << 61;
/// How many definitions are looked at for one operation.
const FUEL: u32 = 2000;
/// How often a value may be scaled on its way. A cycle that scales it never gets below this.
const DEPTH: u32 = 4;

/// The signed operations of 64 bits that cannot overflow in the steps that count.
pub(super) fn slow_sums(program: &Program, facts: &Facts) -> FxHashSet<Site> {
    let sums =
        facts.sites().filter(|&site| facts.is_reached(site)).filter_map(|site| match site.step(program) {
            Step::Do(Op::Signed(_, op, a, b), _)
                if a.width() == 64 && facts.may_overflow(site, *op, a, b) =>
            {
                Some((site, Expr::Binary(*op, a.clone().into(), b.clone().into())))
            }
            _ => None,
        });
    let mut definitions = None;
    let is_slow = |(site, sum): &(Site, Expr)| {
        let definitions = definitions.get_or_insert_with(|| Definitions::new(program, facts));
        Growth { program, facts, definitions, fuel: FUEL }.of_operation(*site, sum, DEPTH).is_some()
    };
    sums.filter(is_slow).map(|(site, _)| site).collect()
}

struct Growth<'g> {
    program: &'g Program,
    facts: &'g Facts,
    definitions: &'g Definitions<'g>,
    fuel: u32,
}

/// The locations that a value is copied through.
#[derive(Default)]
struct Family {
    seen: FxHashSet<AbstractLocation>,
    open: Vec<AbstractLocation>,
    base: u128,
    step: u128,
}

impl Family {
    fn add(&mut self, location: AbstractLocation) {
        self.open.extend(self.seen.insert(location).then_some(location));
    }
}

/// Each method gives a bound below 2^63 on a magnitude.
impl Growth<'_> {
    fn by_range(&self, site: Site, expr: &Expr) -> Option<u128> {
        let range = self.facts.evaluate(site, expr).interval(64).view(64, true);
        Some(range.low.unsigned_abs().max(range.high.unsigned_abs())).filter(|&most| most <= BOUNDED)
    }

    fn of(&mut self, site: Site, expr: &Expr, depth: u32) -> Option<u128> {
        self.by_range(site, expr).or_else(|| self.of_operation(site, expr, depth))
    }

    fn of_operation(&mut self, site: Site, expr: &Expr, depth: u32) -> Option<u128> {
        let most = match expr {
            &Expr::Var(var, _) => {
                self.of_family(self.definitions.location(site, var), depth.checked_sub(1)?)?
            }
            Expr::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) => {
                self.of(site, a, depth)? + self.of(site, b, depth)?
            }
            Expr::Binary(BinaryOp::Mul, a, b) => self.of(site, a, depth)? * self.of(site, b, depth)?,
            Expr::Binary(BinaryOp::SDiv, a, b) => {
                self.of(site, a, depth)?
                    / b.as_constant().map_or(1, |it| signed(it, 64).unsigned_abs().max(1))
            }
            Expr::Ite(_, a, b) => self.of(site, a, depth)?.max(self.of(site, b, depth)?),
            _ => return None,
        };
        (most >> 63 == 0).then_some(most)
    }

    fn of_family(&mut self, location: AbstractLocation, depth: u32) -> Option<u128> {
        let mut family = Family::default();
        family.add(location);
        while let Some(location) = family.open.pop() {
            for definition in self.definitions.of(location) {
                self.fuel = self.fuel.checked_sub(1)?;
                match definition {
                    Definition::Copy(other) => family.add(other),
                    Definition::Expr(site, value) => self.define(&mut family, site, value, 0, depth)?,
                    Definition::Op(site, Op::Signed(_, op, a, b)) => {
                        let value = Expr::Binary(*op, a.clone().into(), b.clone().into());
                        self.define(&mut family, site, &value, 0, depth)?;
                    }
                    Definition::Op(
                        _,
                        Op::Fill { byte: Expr::Const(0, _), size: Expr::Const(size, _), .. },
                    ) if size % 8 == 0 => {}
                    Definition::Op(..) => return None,
                    Definition::Initial => family.base = family.base.max(self.initially(location)?),
                }
            }
        }
        family.step.checked_mul(COUNTED_STEPS)?.checked_add(family.base)
    }

    /// Notes that a location of the family is set to `value` plus at most `added`.
    fn define(
        &mut self,
        family: &mut Family,
        site: Site,
        value: &Expr,
        added: u128,
        depth: u32,
    ) -> Option<()> {
        match value {
            _ if value.width() != 64 => return None,
            _ if let Some(most) = self.by_range(site, value) => family.base = family.base.max(most + added),
            &Expr::Var(var, _) => {
                family.add(self.definitions.location(site, var));
                family.step = family.step.max(added);
            }
            Expr::Binary(BinaryOp::Add | BinaryOp::Sub, a, b)
                if let Some((other, step)) =
                    [(a, b), (b, a)].iter().find_map(|it| Some((it.0, self.by_range(site, it.1)?))) =>
            {
                self.define(family, site, other, added + step, depth)?;
            }
            Expr::Ite(_, a, b) => {
                [a, b].iter().try_for_each(|arm| self.define(family, site, arm, added, depth))?
            }
            _ => family.base = family.base.max(self.of_operation(site, value, depth)? + added),
        }
        Some(())
    }

    /// What is not initialised has been given to the adversary by a write, which is a definition of its own.
    fn initially(&self, location: AbstractLocation) -> Option<u128> {
        let magnitude = |value: &Expr| value.as_constant().map(|bits| signed(bits, 64).unsigned_abs());
        match location {
            AbstractLocation::Global(id) => magnitude(&self.program.globals[id].initial),
            AbstractLocation::Memory(Region::Static(id), offsets, size) if offsets.count() <= FUEL.into() => {
                let values =
                    offsets.members().map(|at| initial_value(self.program, id, at as u64..at as u64 + size));
                values.map(|value| magnitude(&value?)).try_fold(0, |most, one| Some(one?.max(most)))
            }
            AbstractLocation::Memory(Region::Static(_), ..) => None,
            AbstractLocation::Memory(..) | AbstractLocation::Version(..) => Some(0),
        }
    }
}
