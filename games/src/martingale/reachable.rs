//! For each node, a polytope that holds the values with which runs reach it, by abstract interpretation.

use dashu::rational::RBig;

use super::{Case, Move, Next, Polytope, Program, Value, Work};
use crate::self_check;

/// A polytope is widened from this change on. From the next number on, it has all values.
const FIRST_WIDENED: usize = 4;
const MOST_CHANGES: usize = 16;
const NARROWINGS: usize = 2;

/// A case of a node, with the values at which runs may meet it.
pub(super) struct Cell<'p> {
    pub(super) node: usize,
    pub(super) case: &'p Case,
    pub(super) values: Polytope,
}

/// The cells that runs reach. Unless they `pass_wraps`, they stop at a case that wraps.
pub(super) fn cells<'p>(program: &'p Program, pass_wraps: bool, work: &mut Work) -> Option<Vec<Cell<'p>>> {
    let everything = Vec::from_iter(program.nodes.iter().map(|node| Polytope::of_spans(&node.spans)));
    let mut limits = Vec::from_iter(everything.iter().map(|it| vec![it.clone()]));
    let images = |node: usize, values: &Polytope, work: &mut Work| {
        let cells =
            cells_of(program, node, values, work)?.into_iter().filter(|cell| pass_wraps || !cell.case.wraps);
        let images = cells
            .flat_map(|cell| cell.case.moves.iter().filter_map(move |it| image(program, it, &cell.values)));
        Some(Vec::from_iter(images))
    };
    for (node, values) in everything.iter().enumerate() {
        for (target, points) in images(node, values, work)? {
            limits[target].push(hull(&everything[target], points, work)?);
        }
    }
    let mut reached = fixed_point(&everything, &limits, &images, work)?;
    if program.is_analysed_twice {
        // Narrowing does not win back the bounds of what an inner loop leaves unchanged. Those with which it is entered do.
        let mut entering = vec![vec![]; reached.len()];
        for (node, values) in reached.iter().enumerate() {
            let others = images(node, values, work)?.into_iter().filter(|it| it.0 != node);
            others.for_each(|(target, points)| entering[target].extend(points));
        }
        for (node, points) in entering.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
            let hull = hull(&everything[node], points, work)?;
            limits[node].extend((!hull.is_empty()).then(|| Polytope::of_spans(&hull.spans())));
        }
        reached = fixed_point(&everything, &limits, &images, work)?;
    }
    if self_check::is_enabled() {
        let mut free = Work { done: 0, most: u64::MAX };
        for (node, values) in reached.iter().enumerate() {
            for (target, points) in images(node, values, &mut free)? {
                if !reached[target].contains(&hull(&everything[target], points, &mut free)?) {
                    self_check::fail("a move leaves the values that are taken to be reachable");
                }
            }
        }
    }
    let cells = reached.iter().enumerate().map(|(node, values)| cells_of(program, node, values, work));
    Some(cells.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

/// A node that a move leads to, and points whose hull has the values there.
type Image = (usize, Vec<Vec<RBig>>);

/// For each node, a polytope that is closed under `images`. Widening keeps those constraints of its `limits` that hold.
fn fixed_point(
    everything: &[Polytope],
    limits: &[Vec<Polytope>],
    images: &impl Fn(usize, &Polytope, &mut Work) -> Option<Vec<Image>>,
    work: &mut Work,
) -> Option<Vec<Polytope>> {
    let mut reached =
        Vec::from_iter(everything.iter().map(|it| Polytope::around(it.dimension(), [].into_iter())));
    reached[0] = everything[0].clone();
    let (mut changes, mut open) = (vec![0; reached.len()], std::collections::BTreeSet::from([0]));
    while let Some(node) = open.pop_first() {
        let mut points = vec![vec![]; reached.len()];
        images(node, &reached[node], work)?.into_iter().for_each(|(target, new)| points[target].extend(new));
        for (target, mut points) in points.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
            points.splice(0..0, reached[target].vertices());
            let next = hull(&everything[target], points, work)?;
            if !reached[target].contains(&next) {
                changes[target] += 1;
                reached[target] = match changes[target] {
                    ..FIRST_WIDENED => next,
                    FIRST_WIDENED..MOST_CHANGES => reached[target].widened(&next, &limits[target]),
                    _ => everything[target].clone(),
                };
                open.insert(target);
            }
        }
    }
    for _ in 0..NARROWINGS {
        let mut points = vec![vec![]; reached.len()];
        for (node, values) in reached.iter().enumerate() {
            images(node, values, work)?.into_iter().for_each(|(target, new)| points[target].extend(new));
        }
        for (node, points) in points.into_iter().enumerate().skip(1) {
            reached[node] = hull(&everything[node], points, work)?;
        }
    }
    Some(reached)
}

/// The hull of points, as far as it lies in the box `within`.
fn hull(within: &Polytope, points: Vec<Vec<RBig>>, work: &mut Work) -> Option<Polytope> {
    work.spend(points.len() * (20 << within.dimension()))?;
    Some(Polytope::around(within.dimension(), points.into_iter()).within(within))
}

fn cells_of<'p>(
    program: &'p Program,
    node: usize,
    values: &Polytope,
    work: &mut Work,
) -> Option<Vec<Cell<'p>>> {
    let cases = &program.nodes[node].cases;
    work.spend(cases.iter().map(|case| case.guards.len() * (10 << values.dimension())).sum())?;
    let cell = |case: &'p Case| {
        let values = case.guards.iter().fold(values.clone(), |values, guard| values.meeting(guard));
        Cell { node, case, values }
    };
    Some(cases.iter().map(cell).filter(|cell| !cell.values.is_empty()).collect())
}

fn image(program: &Program, step: &Move, from: &Polytope) -> Option<Image> {
    let Next::Node(target, values) = &step.next else { return None };
    let corners = |vertex: Vec<RBig>| {
        values.iter().zip(&program.nodes[*target].spans).fold(vec![vec![]], |points, (value, span)| {
            let own = if let Value::Known(affine) = value { vec![affine.at(&vertex)] } else { span.to_vec() };
            points
                .iter()
                .flat_map(|point| own.iter().map(move |it| [point, std::slice::from_ref(it)].concat()))
                .collect()
        })
    };
    Some((*target, from.vertices().flat_map(corners).collect()))
}
