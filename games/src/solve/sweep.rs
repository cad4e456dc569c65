//! One Gauss-Seidel sweep over a component, as a function without cycles, in interval arithmetic.
//!
//! An edge to a node that does not come earlier in the order is a *back edge*. It reads an *input*, which stands for
//! the old value of its target. So the nodes' values depend on just the inputs and the exits, and the nodes may be
//! evaluated level by level. Those of one level are sorted by shape, which leaves few branches to predict.
//! Threads share a large level.

use std::ops::Range;

use crate::arithmetic::{Interval, greater, less};
use crate::graph::{Component, Owner};
use crate::{Direction, NumberId, Numbers, threads};

/// Covers all underflow in the value of one node.
const FLOOR: f64 = 1e-290;
/// Nodes with more edges than this are not sorted by their number.
const MOST_SORTED: usize = 31;
/// The mean length of a run in a wide sweep.
const WIDE: usize = 16;
/// A level with so many edges is shared among threads. A run ends at a quarter of that, so the shares are near equal.
const SHARED: usize = 4096;

/// A value rounded down, and one rounded up. The two never meet, so they share vector instructions.
pub(super) type Pair = [f64; 2];

pub(super) struct Sweep<'a> {
    runs: Vec<Run>,
    tables: Tables<'a>,
    /// The slot of each node.
    slots: Vec<u32>,
    /// The node that each input stands for, with its slot. The slots ascend.
    targets: Vec<[u32; 2]>,
    /// By slot: the inputs, then the exits, and then the nodes.
    values: Vec<Pair>,
}

/// Successive nodes of one level and one shape.
struct Run {
    shape: Shape,
    level: u32,
    len: u32,
    first_edge: u32,
}

/// The edges and nodes, in the order of evaluation.
struct Tables<'a> {
    numbers: &'a Numbers,
    /// The slot that each edge reads.
    reads: Vec<u32>,
    weights: Vec<NumberId>,
    /// By node. It is empty if nothing is earned.
    rewards: Vec<NumberId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    owner: Owner,
    earns: bool,
    degree: u32,
}

impl Shape {
    fn of(component: &Component, node: usize) -> Self {
        let degree = component.successors(node).len() as u32;
        Self { owner: component.owner(node), earns: component.earns(node), degree }
    }

    fn key(self) -> usize {
        let is_draw = self.owner == Owner::Chance;
        4 * MOST_SORTED.min(self.degree as usize) + 2 * usize::from(self.earns) + usize::from(is_draw)
    }
}

impl Run {
    fn edges(&self) -> Range<usize> {
        self.first_edge as usize..(self.first_edge + self.len * self.shape.degree) as usize
    }
}

impl<'a> Sweep<'a> {
    /// The `order` has each inner node once. Each input starts as 0. Nodes that
    /// are near each other in the `layout`, which is another order, get near slots where their levels allow.
    pub(super) fn new(
        (component, numbers): (&Component, &'a Numbers),
        exits: &[Interval],
        (order, layout): (&[u32], &[u32]),
    ) -> Self {
        let len = component.len();
        let mut places = vec![0; len];
        (0..).zip(order).for_each(|(place, &node)| places[node as usize] = place);
        let Plan { runs, nodes, first_edges, is_target } = Plan::new(component, (order, layout), &places);
        let first_exit = is_target.iter().filter(|&&it| it).count();
        let (mut slots, mut inputs, mut targets) = (vec![0; len], vec![0; len], Vec::new());
        for (slot, &node) in ((first_exit + exits.len()) as u32..).zip(&nodes) {
            slots[node as usize] = slot;
            if is_target[node as usize] {
                inputs[node as usize] = targets.len() as u32;
                targets.push([node, slot]);
            }
        }
        let earners = nodes.into_iter().take_while(|_| component.has_rewards());
        let rewards = earners.map(|node| component.reward(node as usize)).collect();

        let edges = component.edge_count();
        let (mut reads, mut weights) = (vec![0; edges], vec![NumberId::ZERO; edges]);
        // In the order of the nodes, only the writes are scattered, and nothing waits for those.
        for (&place, (_, own, successors)) in places.iter().zip(component.rows()) {
            let first = first_edges[place as usize] as usize;
            for (edge, (&weight, &next)) in (first..).zip(own.iter().zip(successors)) {
                weights[edge] = weight;
                reads[edge] = match next as usize {
                    exit if exit >= len => (first_exit + exit - len) as u32,
                    next if places[next] < place => slots[next],
                    next => inputs[next],
                };
            }
        }
        drop((places, first_edges, inputs));
        let mut values = vec![[0.0; 2]; first_exit + exits.len() + len];
        let exits = in_order_of_use(exits, first_exit as u32, &mut reads);
        let given = exits.iter().map(|exit| [exit.lo.min(f64::MAX), exit.hi]);
        values[first_exit..].iter_mut().zip(given).for_each(|(value, given)| *value = given);
        Self { runs, tables: Tables { numbers, reads, weights, rewards }, slots, targets, values }
    }

    /// The value of a node in the last sweep.
    #[inline]
    pub(super) fn value(&self, node: usize) -> Pair {
        self.values[self.slots[node] as usize]
    }

    /// Whether many nodes share each level. Sweeps are then fast, and elimination is likely to fill the component in.
    pub(super) fn is_wide(&self) -> bool {
        self.slots.len() > WIDE * self.runs.len()
    }

    pub(super) fn inputs(&mut self) -> &mut [Pair] {
        &mut self.values[..self.targets.len()]
    }

    /// Replaces each input by what `next` makes of it, given its node, itself, and that node's value.
    #[inline]
    pub(super) fn feed_back(&mut self, mut next: impl FnMut(usize, Pair, Pair) -> Pair) {
        for (input, &[node, slot]) in self.targets.iter().enumerate() {
            self.values[input] = next(node as usize, self.values[input], self.values[slot as usize]);
        }
    }

    /// Gives each node its value.
    pub(super) fn run(&mut self) {
        let (first, mut done) = (self.values.len() - self.slots.len(), 0);
        for level in self.runs.chunk_by(|a, b| a.level == b.level) {
            let (known, new) = self.values.split_at_mut(first + done);
            done = self.tables.evaluate(level, known, (done, new));
        }
    }
}

/// The order in which the nodes are evaluated.
struct Plan {
    runs: Vec<Run>,
    nodes: Vec<u32>,
    /// By place in the sweep: how many edges are evaluated before those of the node there.
    first_edges: Vec<u32>,
    /// By node: whether a back edge leads to it.
    is_target: Vec<bool>,
}

impl Plan {
    /// `places` is the inverse of the `order`.
    fn new(component: &Component, (order, layout): (&[u32], &[u32]), places: &[u32]) -> Self {
        let (len, mut is_target) = (order.len(), vec![false; order.len()]);
        let (mut levels, mut shapes) = (Vec::with_capacity(len), Vec::with_capacity(len));
        for node in order.iter().map(|&node| node as usize) {
            let mut level = 0u32;
            for next in component.successors(node).iter().map(|&it| it as usize).filter(|&it| it < len) {
                match levels.get(places[next] as usize) {
                    Some(below) => level = level.max(below + 1),
                    None => is_target[next] = true,
                }
            }
            levels.push(level);
            shapes.push(Shape::of(component, node));
        }
        let sorted = sorted_by(layout.iter().map(|&node| places[node as usize]).collect(), |place| {
            shapes[place].key()
        });
        let mut nodes = sorted_by(sorted, |place| levels[place] as usize);

        let (mut runs, mut edges) = (Vec::<Run>::new(), 0);
        for entry in &mut nodes {
            let place = *entry as usize;
            // The level is not needed again, so its entry is reused.
            let (shape, level) = (shapes[place], std::mem::replace(&mut levels[place], edges));
            match runs.last_mut().filter(|it| (it.shape, it.level) == (shape, level)) {
                Some(run) if run.edges().len() < SHARED / 4 => run.len += 1,
                _ => runs.push(Run { shape, level, len: 1, first_edge: edges }),
            }
            (*entry, edges) = (order[place], edges + shape.degree);
        }
        Self { runs, nodes, first_edges: levels, is_target }
    }
}

impl Tables<'_> {
    /// Writes the values of the `runs`, which have one level, to the start of `new`. So many nodes are `done` before
    /// them. Returns how many are after them.
    fn evaluate(&self, runs: &[Run], known: &[Pair], (mut done, mut new): (usize, &mut [Pair])) -> usize {
        if let [first, .., last] = runs
            && last.edges().end - first.edges().start >= SHARED
        {
            let middle = first.edges().start.midpoint(last.edges().end);
            let (left, right) = runs.split_at(runs.partition_point(|it| it.edges().end <= middle).max(1));
            let len = left.iter().map(|run| run.len as usize).sum();
            let (new, later) = new.split_at_mut(len);
            let left = || self.evaluate(left, known, (done, new));
            return threads::join(left, || self.evaluate(right, known, (done + len, later))).1;
        }
        for run in runs {
            let (Shape { owner, earns, degree }, numbers) = (run.shape, self.numbers);
            let new = new.split_off_mut(..run.len as usize).expect("each node has a slot");
            let (reads, weights) = (&self.reads[run.edges()], &self.weights[run.edges()]);
            let edges = Edges { owner, numbers, known, reads, weights };
            // A constant degree lets the compiler unroll the loop over the edges.
            match degree {
                1 => new.iter_mut().zip(reads).for_each(|(new, &slot)| *new = known[slot as usize]),
                2 => edges.evaluate(new, 2),
                3 => edges.evaluate(new, 3),
                4 => edges.evaluate(new, 4),
                _ => edges.evaluate(new, degree as usize),
            }
            if earns {
                for (new, &reward) in new.iter_mut().zip(&self.rewards[done..]) {
                    let reward = numbers.interval(reward);
                    *new = rounded([new[0] + reward.lo, new[1] + reward.hi], 1);
                }
            }
            done += new.len();
        }
        done
    }
}

/// Those of one run.
struct Edges<'a> {
    owner: Owner,
    numbers: &'a Numbers,
    known: &'a [Pair],
    reads: &'a [u32],
    weights: &'a [NumberId],
}

impl Edges<'_> {
    #[inline(always)]
    fn evaluate(&self, new: &mut [Pair], degree: usize) {
        match self.owner {
            Owner::Player(Direction::Minimise) => self.choose(new, degree, less),
            Owner::Player(Direction::Maximise) => self.choose(new, degree, greater),
            Owner::Chance => {
                let edges = self.reads.chunks_exact(degree).zip(self.weights.chunks_exact(degree));
                for (new, (reads, weights)) in new.iter_mut().zip(edges) {
                    let mut sum = [0.0; 2];
                    for (&slot, &weight) in reads.iter().zip(weights) {
                        let (weight, value) = (self.numbers.interval(weight), self.known[slot as usize]);
                        sum = [sum[0] + weight.lo * value[0], sum[1] + weight.hi * value[1]];
                    }
                    *new = rounded(sum, degree);
                }
            }
        }
    }

    #[inline(always)]
    fn choose(&self, new: &mut [Pair], degree: usize, better: impl Fn(f64, f64) -> f64) {
        for (new, reads) in new.iter_mut().zip(self.reads.chunks_exact(degree)) {
            let mut best = self.known[reads[0] as usize];
            for value in reads[1..].iter().map(|&slot| self.known[slot as usize]) {
                best = [better(best[0], value[0]), better(best[1], value[1])];
            }
            *new = best;
        }
    }
}

/// Encloses a `sum` of so many `terms`, none of which is negative. A sum that has overflowed by rounding is capped
/// before it is scaled, which makes it a lower bound.
#[inline(always)]
fn rounded(sum: Pair, terms: usize) -> Pair {
    let error = (terms + 2) as f64 * f64::EPSILON;
    let (caps, factors, shifts) = ([f64::MAX, f64::INFINITY], [1.0 - error, 1.0 + error], [-FLOOR, FLOOR]);
    let end = |lane: usize| greater(less(sum[lane], caps[lane]) * factors[lane] + shifts[lane], 0.0);
    [end(0), end(1)]
}

/// The `exits`, whose slots start at `first`, in the order in which they are first read. The `reads` are changed to
/// match.
fn in_order_of_use(exits: &[Interval], first: u32, reads: &mut [u32]) -> Vec<Interval> {
    let (mut slots, mut ordered) = (vec![None; exits.len()], Vec::with_capacity(exits.len()));
    for read in reads {
        let exit = read.wrapping_sub(first) as usize;
        if let Some(slot) = slots.get_mut(exit) {
            *read = *slot.get_or_insert_with(|| {
                ordered.push(exits[exit]);
                first + ordered.len() as u32 - 1
            });
        }
    }
    ordered
}

/// A stable counting sort.
fn sorted_by(nodes: Vec<u32>, key: impl Fn(usize) -> usize) -> Vec<u32> {
    let keys: Vec<_> = nodes.iter().map(|&node| key(node as usize) as u32).collect();
    let mut starts = vec![0u32; keys.iter().max().map_or(0, |&most| most as usize + 2)];
    keys.iter().for_each(|&key| starts[key as usize + 1] += 1);
    (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    let mut sorted = vec![0; nodes.len()];
    for (node, key) in nodes.into_iter().zip(keys) {
        sorted[starts[key as usize] as usize] = node;
        starts[key as usize] += 1;
    }
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_of_equal_values_encloses_them_at_the_ends_of_the_floats() {
        for width in 2..200 {
            let (component, numbers) = Component::fair_draw(width);
            for value in [f64::MAX.next_down(), 0.1, 3e-323] {
                let exits = vec![Interval::point(value); width];
                let mut sweep = Sweep::new((&component, &numbers), &exits, (&[0], &[0]));
                sweep.run();
                let [lo, hi] = sweep.value(0);
                assert!(lo <= value && value <= hi, "{width} times {value}");
            }
        }
    }
}
