//! A polynomial with unknown coefficients for each node, and the linear constraints that make it a supermartingale.
//!
//! A polynomial is not negative on a polytope if its blossom is not at any choice of vertices, since its values are
//! means of those (Ramshaw). So no constraint needs a multiplier, as Farkas' and Handelman's do.

use std::collections::BTreeMap;
use std::ops::{Add, Mul};

use dashu::base::Abs;
use dashu::integer::IBig;
use dashu::rational::RBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::polynomial::{Monomial, blossom, multisets};
use super::reachable::Cell;
use super::simplex::{Constraints, OBJECTIVE, ONE};
use super::{Move, Next, Polynomial, Program, Ranges, Value, Work};
use crate::self_check;

const MOST_UNKNOWNS: usize = 160;
/// The chance of a wrap is not shown to be less than e to this power.
const LEAST_LOGARITHM: i32 = -400;

/// For each unknown, the polynomial that it multiplies.
type Form = BTreeMap<usize, Polynomial>;

pub(super) struct Templates<'t> {
    program: &'t Program,
    cells: &'t [Cell<'t>],
    /// For each node, its monomials with their unknowns. That of the first node is the objective.
    monomials: Vec<Vec<(Monomial, usize)>>,
    unknowns: usize,
    constraints: Constraints,
}

fn add(form: &mut Form, unknown: usize, polynomial: Polynomial) {
    let sum = form.remove(&unknown).unwrap_or_default() + polynomial;
    form.insert(unknown, sum);
}

/// The mean of the `power` of a drawn value, by Faulhaber's sums.
pub fn moment(ranges: &Ranges, power: usize) -> RBig {
    let up_to = |n: i128, power| {
        let n = IBig::from(n);
        let triangle = &n * (&n - 1) / 2;
        match power {
            0 => n,
            1 => triangle,
            2 => triangle * (2 * n - 1) / 3,
            _ => &triangle * &triangle,
        }
    };
    let sum = |power| {
        ranges
            .iter()
            .map(|(range, often)| (up_to(range.end, power) - up_to(range.start, power)) * often)
            .sum()
    };
    RBig::from_parts_signed(sum(power), sum(0))
}

impl<'t> Templates<'t> {
    /// A template leaves out the variables that a player sets, so that it holds whatever they are.
    pub(super) fn new(program: &'t Program, cells: &'t [Cell], degree: usize) -> Option<Self> {
        let mut picked = FxHashSet::default();
        for step in cells.iter().flat_map(|cell| &cell.case.moves) {
            if let Next::Node(target, values) = &step.next {
                let is_picked = |&index: &usize| matches!(values[index], Value::Unknown | Value::Picked(_));
                picked.extend((0..values.len()).filter(is_picked).map(|index| (*target, index)));
            }
        }
        let (mut monomials, mut unknowns) = (vec![], OBJECTIVE);
        for (index, node) in program.nodes.iter().enumerate() {
            let is_reached = cells.iter().any(|cell| cell.node == index);
            let all = (0..=degree).flat_map(|length| multisets(node.spans.len(), length));
            let own = all
                .filter(|it| is_reached && it.iter().all(|&variable| !picked.contains(&(index, variable))));
            monomials.push(Vec::from_iter(own.zip(unknowns..)));
            unknowns += monomials[index].len();
        }
        let constraints = Constraints::default();
        (unknowns <= MOST_UNKNOWNS).then_some(Self { program, cells, monomials, unknowns, constraints })
    }

    fn own(&self, node: usize) -> Form {
        self.monomials[node]
            .iter()
            .map(|(it, unknown)| (*unknown, Polynomial::term(it.clone(), RBig::ONE)))
            .collect()
    }

    /// Subtracts `weight` times the mean of the template after a move.
    fn subtract_next(&self, form: &mut Form, step: &Move, weight: &RBig) {
        let Next::Node(target, values) = &step.next else { return };
        for (monomial, unknown) in &self.monomials[*target] {
            let powers = monomial.chunk_by(|a, b| a == b);
            let mean = powers.fold(Polynomial::constant(-weight), |product, same| match &values[same[0]] {
                Value::Known(affine) => same.iter().fold(product, |product, _| &product * affine),
                Value::Drawn(ranges) => product.times(&moment(ranges, same.len())),
                Value::Unknown | Value::Picked(_) => unreachable!("no template has such a variable"),
            });
            add(form, *unknown, mean);
        }
    }

    /// Requires that the form is not negative in the cell.
    fn require(&mut self, form: &Form, cell: &Cell, work: &mut Work) -> Option<()> {
        let vertices = Vec::from_iter(cell.values.vertices());
        let degree = form.values().map(Polynomial::degree).max()?;
        let size: usize = form.values().map(|polynomial| polynomial.terms().count()).sum();
        work.spend(vertices.len().saturating_pow(degree as u32).saturating_mul(4 * size) / degree.max(1))?;
        for chosen in multisets(vertices.len(), degree) {
            let (points, mut known) =
                (Vec::from_iter(chosen.iter().map(|&it| &vertices[it][..])), FxHashMap::default());
            self.constraints.add(form.iter().map(|(&unknown, polynomial)| {
                let terms = polynomial.terms();
                let terms = terms
                    .map(|(it, factor)| &*known.entry(it).or_insert_with(|| blossom(it, &points)) * factor);
                (unknown, terms.fold(RBig::ZERO, Add::add))
            }));
        }
        Some(())
    }

    /// The moves of a cell as sums of weighted moves, among which the adversary picks.
    fn options(&self, cell: &'t Cell) -> std::slice::Chunks<'t, Move> {
        cell.case.moves.chunks(if self.program.nodes[cell.node].is_choice {
            1
        } else {
            cell.case.moves.len()
        })
    }

    /// For each node, a polynomial that is at least what a move `pays` plus its own mean afterwards. That of the first
    /// node is the least that is not below `floor`. Unless it `passes_wraps`, nothing is required where something wraps.
    pub(super) fn supermartingale(
        mut self,
        pays: &dyn Fn(&Move) -> Polynomial,
        (floor, passes_wraps): (IBig, bool),
        work: &mut Work,
    ) -> Option<Vec<Polynomial>> {
        for cell in self.cells.iter().filter(|cell| passes_wraps || !cell.case.wraps) {
            for option in self.options(cell) {
                let mut form = self.own(cell.node);
                for step in option {
                    add(&mut form, ONE, -pays(step).times(&step.probability));
                    self.subtract_next(&mut form, step, &step.probability);
                }
                self.require(&form, cell, work)?;
            }
        }
        let values = self.constraints.solve(self.unknowns, floor, work)?;
        let term = |(monomial, unknown): &(Monomial, usize)| {
            Polynomial::term(monomial.clone(), values[*unknown].clone())
        };
        let found = Vec::from_iter(
            self.monomials.iter().map(|own| own.iter().map(term).fold(Polynomial::default(), Add::add)),
        );
        if self_check::is_enabled() {
            self.cells
                .iter()
                .filter(|cell| passes_wraps || !cell.case.wraps)
                .for_each(|it| self.confirm(it, &found, pays));
        }
        Some(found)
    }

    /// Panics unless the inequality holds at the vertices of the cell and at their mean, by plain evaluation.
    fn confirm(&self, cell: &'t Cell, found: &[Polynomial], pays: &dyn Fn(&Move) -> Polynomial) {
        let mut points = Vec::from_iter(cell.values.vertices());
        let mean = |index: usize| {
            points.iter().map(|it| &it[index]).fold(RBig::ZERO, Add::add) / RBig::from(points.len())
        };
        points.push((0..cell.values.dimension()).map(mean).collect());
        for (point, option) in points.iter().flat_map(|point| self.options(cell).map(move |it| (point, it))) {
            let after = |step: &Move| {
                let Next::Node(target, values) = &step.next else { return RBig::ZERO };
                let power = |same: &[usize]| match &values[same[0]] {
                    Value::Known(affine) => affine.at(point).pow(same.len() as isize),
                    Value::Drawn(ranges) => moment(ranges, same.len()),
                    Value::Unknown | Value::Picked(_) => {
                        self_check::fail("a supermartingale reads what a player picks")
                    }
                };
                let term = |(it, factor): (&[usize], &RBig)| {
                    it.chunk_by(|a, b| a == b).map(power).fold(factor.clone(), Mul::mul)
                };
                found[*target].terms().map(term).fold(RBig::ZERO, Add::add)
            };
            let means = option.iter().map(|step| &step.probability * (pays(step).at(point) + after(step)));
            if found[cell.node].at(point) < means.fold(RBig::ZERO, Add::add) {
                self_check::fail("the mean of a supermartingale rises");
            }
        }
    }

    /// The logarithm of a bound on the chance that a run comes to a cell which `is_barrier`, before any other that wraps.
    ///
    /// The template `x` must be affine. It is at least 0 in those cells, and `e^x` is a supermartingale, so Ville's
    /// inequality applies. A move raises `x` by at most `u - v`, where both lie between 0 and `h`, which is at most 1/2.
    /// Then it multiplies `e^x` by at most `1 + (1 + h) u - (1 - h) v`, which is linear.
    pub(super) fn barrier(
        mut self,
        is_barrier: &dyn Fn(usize) -> bool,
        h: &RBig,
        work: &mut Work,
    ) -> Option<RBig> {
        let mut bounded = FxHashMap::default();
        let mut small = |this: &mut Self, key: (usize, usize, usize)| {
            *bounded.entry(key).or_insert_with(|| {
                this.constraints.add([(this.unknowns, RBig::ONE)]);
                this.constraints.add([(this.unknowns, RBig::NEG_ONE), (ONE, h.clone())]);
                this.unknowns += 1;
                this.unknowns - 1
            })
        };
        for (index, cell) in self.cells.iter().enumerate() {
            if cell.case.wraps {
                if is_barrier(index) {
                    self.require(&self.own(cell.node), cell, work)?;
                }
                continue;
            }
            let mut places = 0..;
            for option in self.options(cell) {
                let mut room = vec![(ONE, RBig::ZERO)];
                for (step, place) in option.iter().zip(&mut places) {
                    let Next::Node(target, values) = &step.next else {
                        room[0].1 += &step.probability;
                        continue;
                    };
                    let [u, v] = [0, 1].map(|side| small(&mut self, (cell.node, place, side)));
                    room.extend([
                        (u, -&step.probability * (RBig::ONE + h)),
                        (v, &step.probability * (RBig::ONE - h)),
                    ]);
                    let mut form = self.own(cell.node);
                    form.extend([(u, Polynomial::constant(1)), (v, Polynomial::constant(-1))]);
                    self.subtract_next(&mut form, step, &RBig::ONE);
                    // By Hoeffding's lemma, a draw that spreads `x` over `w <= h` counts for less than `h w` more.
                    for (monomial, unknown) in self.monomials[*target].clone() {
                        if let [variable] = monomial[..]
                            && let Value::Drawn(_) = values[variable]
                        {
                            let [least, most] = &self.program.nodes[*target].spans[variable];
                            let w = small(&mut self, (*target, variable, 2));
                            for spread in [least - most, most - least] {
                                self.constraints.add([(w, RBig::ONE), (unknown, spread)]);
                            }
                            form.insert(w, Polynomial::constant(-h));
                        }
                    }
                    self.require(&form, cell, work)?;
                }
                self.constraints.add(room);
            }
        }
        Some(self.constraints.solve(self.unknowns, LEAST_LOGARITHM.into(), work)?.swap_remove(OBJECTIVE))
    }
}

/// The greatest absolute value that the polynomials of the nodes have in the cells.
pub(super) fn magnitude<'c>(polynomials: &[Polynomial], cells: impl Iterator<Item = &'c Cell<'c>>) -> RBig {
    cells
        .flat_map(|cell| polynomials[cell.node].span(&cell.values.spans()))
        .map(Abs::abs)
        .max()
        .unwrap_or_default()
}
