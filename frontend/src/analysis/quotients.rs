//! Finds the integer divisions whose result is used as a probability or a reward, as in `coin(lost / sent)`.

use rustc_hash::FxHashSet;

use super::definitions::{AbstractLocation, Definition, Definitions};
use super::values::{Facts, Region};
use crate::Place;
use crate::cfg::{BinaryOp, Choice, Expr, FloatOp, GlobalId, Op, Program, StaticId, Step};

/// Something with static storage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Initial {
    Global(GlobalId),
    Static(StaticId),
}

/// How a value gets to a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    /// As it is, to `coin`. Any integer is then suspect, since it can only be 0 or 1.
    Probability,
    /// Scaled or shifted in floating point, to `coin`. A quotient that is at most 1 is then suspect.
    PartOfProbability,
    /// To a reward. A quotient that is always 0 is then suspect.
    Reward,
}

/// Each such division, with the call that it reaches. `initialised` are those in initialisers that leave 0.
pub(crate) fn quotients(
    program: &Program,
    facts: &Facts,
    initialised: &[(Initial, Place)],
) -> Vec<(Place, &'static str)> {
    let amounts =
        facts.sites().filter(|&site| facts.is_reached(site)).filter_map(|site| match site.step(program) {
            Step::Do(Op::Choose(_, Choice::Coin(Expr::Real(_))) | Op::Reward(_, Expr::Real(_)), _) => None,
            Step::Do(Op::Choose(_, Choice::Coin(probability)), _) => {
                Some((site, probability, Way::Probability))
            }
            Step::Do(Op::Reward(_, amount), _) => Some((site, amount, Way::Reward)),
            _ => None,
        });
    let (mut open, mut found): (Vec<_>, _) = (amounts.collect(), vec![]);
    if open.is_empty() {
        return found;
    }
    let (definitions, mut locations, mut seen) =
        (Definitions::new(program, facts), vec![], FxHashSet::default());
    let call = |way| if way == Way::Reward { "reward" } else { "coin" };
    loop {
        if let Some((site, expr, way)) = open.pop() {
            match expr {
                &Expr::Var(var, _) => locations.push((definitions.location(site, var), way)),
                Expr::Resize(a, _) | Expr::SignExtend(a, _) => open.push((site, a, way)),
                Expr::Ite(_, a, b) | Expr::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, a, b) => {
                    open.extend([(site, &**a, way), (site, &**b, way)]);
                }
                Expr::Binary(BinaryOp::SDiv | BinaryOp::UDiv, ..)
                    if !program.functions[site.function].library =>
                {
                    let range = facts.evaluate(site, expr).interval(expr.width()).view(expr.width(), false);
                    if way == Way::Probability || range.high <= (way == Way::PartOfProbability).into() {
                        let position = program.functions[site.function].nodes[site.node].position;
                        found.push((program.place(position), call(way)));
                    }
                }
                _ => {}
            }
            continue;
        }
        let Some((location, way)) = locations.pop() else { return found };
        for definition in if seen.insert((location, way)) { definitions.of(location) } else { vec![] } {
            match definition {
                Definition::Expr(site, value) => open.push((site, value, way)),
                Definition::Copy(other) => locations.push((other, way)),
                Definition::Op(site, Op::Signed(_, _, a, b)) => open.extend([(site, a, way), (site, b, way)]),
                Definition::Op(site, Op::Float(_, op, operands)) => {
                    let converts = op.takes_integer() || *op == FloatOp::Convert;
                    let way = if converts || way == Way::Reward { way } else { Way::PartOfProbability };
                    open.extend(operands.iter().map(|operand| (site, operand, way)));
                }
                Definition::Op(..) => {}
                Definition::Initial => {
                    let own = match location {
                        AbstractLocation::Global(id) => Initial::Global(id),
                        AbstractLocation::Memory(Region::Static(id), ..) => Initial::Static(id),
                        _ => continue,
                    };
                    found.extend(
                        initialised.iter().filter(|it| it.0 == own).map(|it| (it.1.clone(), call(way))),
                    );
                }
            }
        }
    }
}
