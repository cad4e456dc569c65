//! From supermartingales to bounds on the chance of each exit and on the expected reward.

use std::collections::{BTreeMap, BTreeSet};

use dashu::base::BitTest;
use dashu::integer::IBig;
use dashu::rational::RBig;

use super::reachable::{Cell, cells};
use super::templates::{Templates, magnitude};
use super::{MOST_DEGREE, Move, Next, Polynomial, Program, Value, Work};
use crate::counter::{Enclosure, FIRST_OUTCOME};

/// Bounds count as having met at a relative distance of 2 to this power.
const CLOSE: isize = -22;
/// An exponential supermartingale is tried with steps of at most 2 to each of these powers.
const STEP_SIZES: [isize; 4] = [-16, -4, -28, -40];
/// A wrap counts as rare once its chance is below e to this power.
const RARE: i32 = -200;
/// The most values that are tried for a variable which the adversary picks.
const MOST_PICKS: usize = 8;

/// What becomes of the runs of a program.
pub struct Solution {
    /// The first holds under every strategy, and each further one under some strategy. Exit 0 is [`FIRST_OUTCOME`].
    pub options: Vec<Enclosure>,
    /// Whether the least and the greatest value of each quantity are known closely.
    pub is_tight: bool,
    /// For each node, a bound on the reward that is still to come, or if none is earned, on the steps.
    pub potentials: Vec<Polynomial>,
}

/// The chance of an exit, or with none the reward.
type Quantity = Option<usize>;

/// A choice of the adversary: at a node, which move, or else the value of one of its variables.
type Site = (usize, Option<usize>);
type Strategy = BTreeMap<Site, i128>;

struct Solver<'s> {
    program: &'s Program,
    work: &'s mut Work,
    /// A bound on the chance that something wraps, and one on the expected reward from there on.
    wrap: [RBig; 2],
    /// The exits that a run may take.
    exits: Vec<usize>,
    /// The quantities that take a supermartingale to know.
    open: Vec<Quantity>,
    potentials: Vec<Polynomial>,
}

fn moves<'c>(cells: impl IntoIterator<Item = &'c Cell<'c>>) -> impl Iterator<Item = &'c Move> {
    cells.into_iter().flat_map(|cell| &cell.case.moves)
}

fn exits<'c>(moves: impl Iterator<Item = &'c Move>) -> Vec<usize> {
    let exits = moves.filter_map(|it| if let Next::Exit(exit) = it.next { Some(exit) } else { None });
    Vec::from_iter(BTreeSet::from_iter(exits))
}

fn bounds(enclosure: &Enclosure, quantity: Quantity) -> &[RBig; 2] {
    quantity.map_or(&enclosure.reward, |exit| &enclosure.chances[FIRST_OUTCOME + exit])
}

fn are_close(low: &RBig, high: &RBig) -> bool {
    high - low <= high * RBig::from(2).pow(CLOSE)
}

/// The number with its leading 100 bits kept.
fn rounded_up(number: RBig) -> RBig {
    let scale = RBig::from(2)
        .pow(100 + number.denominator().bit_len() as isize - number.numerator().bit_len() as isize);
    RBig::from((number * &scale).ceil()) / scale
}

/// None unless every run is shown to end almost surely, whatever the players do.
pub fn solve(program: &Program, work: &mut Work) -> Option<Solution> {
    let early = cells(program, false, work)?;
    let may_wrap = early.iter().any(|cell| cell.case.wraps);
    let late = if may_wrap { Some(cells(program, true, work)?) } else { None };
    let all = late.as_ref().unwrap_or(&early);
    let pays = |step: &Move| Polynomial::constant(1) + step.reward[1].times(&u8::from(may_wrap).into());
    let potentials = (1..=MOST_DEGREE).find_map(|degree| {
        Templates::new(program, all, degree)?.supermartingale(&pays, (IBig::ZERO, true), work)
    })?;
    let chance = if may_wrap { chance_of_wrap(program, &early, work)? } else { RBig::ZERO };
    let earns = moves(all).any(|step| step.reward[1] != Polynomial::default());
    let usual = exits(moves(early.iter().filter(|cell| !cell.case.wraps)));
    let open = usual
        .iter()
        .filter(|_| usual.len() > 1)
        .map(|&exit| Some(exit))
        .chain(earns.then_some(None))
        .collect();
    let wrap = [chance, magnitude(&potentials, all.iter())];
    let mut solver =
        Solver { program, work, wrap, exits: exits(moves(all).chain(moves(&early))), open, potentials };
    let mut best = None;
    for degree in 1..=MOST_DEGREE {
        best = solver.solution(&early, degree).or(best);
        if best.as_ref().is_some_and(|it| it.is_tight) {
            break;
        }
    }
    best
}

/// A bound on the chance that a run comes to a cell that wraps: to any, or else to each by itself.
fn chance_of_wrap(program: &Program, cells: &[Cell], work: &mut Work) -> Option<RBig> {
    let mut chance = |is_barrier: &dyn Fn(usize) -> bool| {
        let mut least = RBig::ZERO;
        for size in STEP_SIZES.map(|power| RBig::from(2).pow(power)) {
            if least > RARE.into() {
                least = least.min(
                    Templates::new(program, cells, 1)?.barrier(is_barrier, &size, work).unwrap_or_default(),
                );
            }
        }
        // The logarithm of e to the base 2 is above 1.44.
        let power = isize::try_from((least * RBig::from(144) / RBig::from(100)).ceil()).ok()?;
        (power < CLOSE).then(|| RBig::from(2).pow(power))
    };
    let wrapping = (0..cells.len()).filter(|&index| cells[index].case.wraps);
    chance(&|_| true).or_else(|| {
        wrapping.into_iter().try_fold(RBig::ZERO, |sum, own| Some(sum + chance(&|it| it == own)?))
    })
}

impl Solver<'_> {
    fn solution(&mut self, cells: &[Cell], degree: usize) -> Option<Solution> {
        let (hull, potentials) = self.enclosure(self.program, cells, degree)?;
        let (sites, mut tried) = (sites(self.program, cells), BTreeMap::new());
        let (mut options, mut is_tight) = (vec![hull.clone()], true);
        for (quantity, side) in self.open.clone().into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let aim = &bounds(&hull, quantity)[side];
            // What a strategy is sure to achieve.
            let sure = |enclosure: &Enclosure| bounds(enclosure, quantity)[1 - side].clone();
            let is_met = |it: &Enclosure| {
                if side == 0 { are_close(aim, &sure(it)) } else { are_close(&sure(it), aim) }
            };
            let mut best =
                (Strategy::from_iter(sites.iter().map(|(site, values)| (*site, values[0]))), hull.clone());
            for (site, value) in
                sites.iter().flat_map(|(site, values)| values.iter().map(move |it| (*site, *it)))
            {
                if is_met(&best.1) {
                    break;
                }
                let mut strategy = best.0.clone();
                strategy.insert(site, value);
                let found: &Option<_> =
                    tried.entry(strategy.clone()).or_insert_with(|| self.under(&strategy, degree));
                let is_better = |it: &&Enclosure| {
                    if side == 0 { sure(it) < sure(&best.1) } else { sure(it) > sure(&best.1) }
                };
                best = found.as_ref().filter(is_better).map_or(best, |it| (strategy, it.clone()));
            }
            is_tight &= is_met(&best.1);
            options.extend(Some(best.1).filter(|it| !options.contains(it)));
        }
        Some(Solution { options, is_tight, potentials })
    }

    fn under(&mut self, strategy: &Strategy, degree: usize) -> Option<Enclosure> {
        let mut program = self.program.clone();
        for (index, node) in program.nodes.iter_mut().enumerate() {
            for case in &mut node.cases {
                if let Some(&chosen) = strategy.get(&(index, None)) {
                    case.moves = vec![case.moves.swap_remove(chosen as usize)];
                }
                for step in &mut case.moves {
                    let Next::Node(target, values) = &mut step.next else { continue };
                    for (variable, value) in values.iter_mut().enumerate() {
                        if let (Value::Picked(ranges), Some(chosen)) =
                            (&value, strategy.get(&(*target, Some(variable))))
                            && ranges.iter().any(|it| it.0.contains(chosen))
                        {
                            *value = Value::Known(Polynomial::constant(*chosen));
                        }
                    }
                }
            }
        }
        let cells = cells(&program, false, self.work)?;
        Some(self.enclosure(&program, &cells, degree)?.0)
    }

    /// Bounds that hold under every strategy of `program`, and the potentials.
    fn enclosure(
        &mut self,
        program: &Program,
        cells: &[Cell],
        degree: usize,
    ) -> Option<(Enclosure, Vec<Polynomial>)> {
        let [wrap, late_reward] =
            if cells.iter().any(|it| it.case.wraps) { self.wrap.clone() } else { Default::default() };
        let (usual, mut potentials) =
            (exits(moves(cells.iter().filter(|it| !it.case.wraps))), self.potentials.clone());
        let mut enclosure = Enclosure {
            chances: vec![Default::default(); FIRST_OUTCOME + program.exits],
            reward: Default::default(),
        };
        for &exit in &self.exits {
            enclosure.chances[FIRST_OUTCOME + exit] = match usual.contains(&exit) {
                true if usual.len() == 1 => [RBig::ONE - &wrap, RBig::ONE],
                true => [RBig::ZERO, RBig::ONE],
                false => [RBig::ZERO, wrap.clone()],
            };
        }
        for quantity in self
            .open
            .iter()
            .copied()
            .filter(|it| it.is_none_or(|exit| usual.contains(&exit) && usual.len() > 1))
        {
            let pays = |step: &Move, side: usize| match quantity {
                None => step.reward[side].clone(),
                Some(wanted) => {
                    Polynomial::constant(u8::from(matches!(step.next, Next::Exit(exit) if exit == wanted)))
                }
            };
            let mut bound = |pays: &dyn Fn(&Move) -> Polynomial, floor: IBig, late: &RBig| {
                let found = Templates::new(program, cells, degree)?.supermartingale(
                    pays,
                    (floor, false),
                    self.work,
                )?;
                let error = &wrap * (late + magnitude(&found, cells.iter().filter(|it| it.case.wraps)));
                Some((rounded_up(found[0].at(&[]) + error), found))
            };
            let late = if quantity.is_some() { &RBig::ONE } else { &late_reward };
            let (upper, found) = bound(&|step| pays(step, 1), IBig::ZERO, late)?;
            let lower = bound(&|step| -pays(step, 0), -upper.ceil(), &RBig::ZERO).map(|it| -it.0);
            let lower = lower.unwrap_or_default().max(RBig::ZERO);
            match quantity {
                Some(exit) => enclosure.chances[FIRST_OUTCOME + exit] = [lower, upper.min(RBig::ONE)],
                None => (enclosure.reward, potentials) = ([lower, upper], found),
            }
        }
        Some((enclosure, potentials))
    }
}

/// The choices of the adversary, each with the values that are worth a try. For a variable, those are where a case ends.
fn sites(program: &Program, cells: &[Cell]) -> BTreeMap<Site, Vec<i128>> {
    let choices = cells.iter().filter(|cell| program.nodes[cell.node].is_choice);
    let mut sites =
        BTreeMap::from_iter(choices.map(|it| ((it.node, None), (0..it.case.moves.len() as i128).collect())));
    for step in moves(cells) {
        let Next::Node(target, values) = &step.next else { continue };
        for (variable, value) in values.iter().enumerate() {
            let Value::Picked(ranges) = value else { continue };
            let ends = cells
                .iter()
                .filter(|it| it.node == *target)
                .flat_map(|it| it.values.spans().swap_remove(variable));
            let ends = ends.filter_map(|end| i128::try_from(end.floor()).ok());
            let ends = BTreeSet::from_iter(ends.filter(|end| ranges.iter().any(|it| it.0.contains(end))));
            let ends = Vec::from_iter(ends.into_iter().rev().take(MOST_PICKS));
            sites.extend((!ends.is_empty()).then_some(((*target, Some(variable)), ends)));
        }
    }
    sites
}
