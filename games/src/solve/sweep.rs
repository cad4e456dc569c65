//! One Gauss-Seidel sweep over a component, as a function without cycles, in interval arithmetic.
//!
//! An edge to a node that does not come earlier in the order is a *back edge*. It reads an *input*, which stands for
//! the old value of its target. So the nodes' values depend on just the inputs and the exits, and the nodes may be
//! evaluated level by level. Those of one level are sorted by shape, which leaves few branches to predict.

use crate::arithmetic::{Interval, greater, less};
use crate::graph::{Component, Owner};
use crate::{Direction, NumberId, Numbers};

/// Covers all underflow in the value of one node.
const FLOOR: f64 = 1e-290;
/// Nodes with more edges than this are not sorted by their number.
const MOST_SORTED: usize = 31;
/// The mean length of a run in a wide sweep.
const WIDE: usize = 16;
const NONE: u32 = u32::MAX;

/// A value rounded down, and one rounded up. The two never meet, so they share vector instructions.
pub(super) type Pair = [f64; 2];

pub(super) struct Sweep<'a> {
    numbers: &'a Numbers,
    runs: Vec<Run>,
    /// The slot that each edge reads, in the order of evaluation.
    reads: Vec<u32>,
    /// Likewise, for each edge of a draw, and for each node that earns.
    weights: Vec<NumberId>,
    rewards: Vec<NumberId>,
    /// The slot of each node.
    slots: Vec<u32>,
    /// The node that each input stands for.
    targets: Vec<u32>,
    /// By slot: the inputs, then the exits, and then the nodes.
    values: Vec<Pair>,
}

/// Successive nodes of one level and one shape.
struct Run {
    shape: Shape,
    len: u32,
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

    fn rank(self) -> usize {
        4 * MOST_SORTED.min(self.degree as usize) + 2 * usize::from(self.earns) + usize::from(self.is_draw())
    }

    fn is_draw(self) -> bool {
        self.owner == Owner::Chance && self.degree > 1
    }
}

impl<'a> Sweep<'a> {
    /// The `order` has each inner node once. Each input starts with the value that `start` gives its node.
    pub(super) fn new(
        (component, numbers): (&Component, &'a Numbers),
        exits: &[Interval],
        order: Vec<u32>,
        start: impl Fn(usize) -> Pair,
    ) -> Self {
        let len = component.len();
        let (mut places, mut levels, mut inputs) = (vec![NONE; len], vec![0; len], vec![NONE; len]);
        let mut targets = Vec::new();
        for (place, node) in order.iter().map(|&node| node as usize).enumerate() {
            for next in component.successors(node).iter().map(|&it| it as usize).filter(|&it| it < len) {
                if places[next] != NONE {
                    levels[node] = levels[node].max(levels[next] + 1);
                } else if inputs[next] == NONE {
                    inputs[next] = targets.len() as u32;
                    targets.push(next as u32);
                }
            }
            places[node] = place as u32;
        }
        let order = sorted_by(order, |node| Shape::of(component, node).rank());
        let order = sorted_by(order, |node| levels[node] as usize);
        let (first_exit, mut slots) = (targets.len(), vec![0; len]);
        (first_exit + exits.len()..).zip(&order).for_each(|(slot, &node)| slots[node as usize] = slot as u32);

        let (mut runs, mut weights, mut rewards) = (Vec::<Run>::new(), Vec::new(), Vec::new());
        let (mut reads, mut level) = (Vec::with_capacity(component.edge_count()), 0);
        for node in order.into_iter().map(|node| node as usize) {
            let shape = Shape::of(component, node);
            match runs.last_mut().filter(|run| run.shape == shape && levels[node] == level) {
                Some(run) => run.len += 1,
                None => runs.push(Run { shape, len: 1 }),
            }
            level = levels[node];
            reads.extend(component.successors(node).iter().map(|&next| match next as usize {
                exit if exit >= len => (first_exit + exit - len) as u32,
                next if places[next] < places[node] => slots[next],
                next => inputs[next],
            }));
            if shape.is_draw() {
                weights.extend(component.edges(node).map(|(weight, _)| weight));
            }
            rewards.extend(shape.earns.then(|| component.reward(node)));
        }
        drop((places, levels, inputs));
        let mut values = Vec::with_capacity(first_exit + exits.len() + len);
        values.extend(targets.iter().map(|&node| start(node as usize)));
        values.extend(exits.iter().map(|exit| [exit.lo.min(f64::MAX), exit.hi]));
        values.resize(values.len() + len, [0.0; 2]);
        Self { numbers, runs, reads, weights, rewards, slots, targets, values }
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
        for (input, &node) in self.targets.iter().enumerate() {
            self.values[input] = next(node as usize, self.values[input], self.value(node as usize));
        }
    }

    /// Gives each node its value.
    pub(super) fn run(&mut self) {
        let Self { numbers, runs, values, .. } = self;
        let (mut reads, mut weights, mut rewards) = (&self.reads[..], &self.weights[..], &self.rewards[..]);
        let mut done = values.len() - self.slots.len();
        for &Run { shape, len } in runs.iter() {
            let (len, degree) = (len as usize, shape.degree as usize);
            let (known, rest) = values.split_at_mut(done);
            let (new, reads) = (&mut rest[..len], take(&mut reads, len * degree));
            let weights = take(&mut weights, if shape.is_draw() { len * degree } else { 0 });
            let edges = Edges { owner: shape.owner, numbers, known, reads, weights };
            // A constant degree lets the compiler unroll the loop over the edges.
            match degree {
                1 => new.iter_mut().zip(reads).for_each(|(new, &slot)| *new = known[slot as usize]),
                2 => edges.evaluate(new, 2),
                3 => edges.evaluate(new, 3),
                4 => edges.evaluate(new, 4),
                _ => edges.evaluate(new, degree),
            }
            for (new, &reward) in new.iter_mut().zip(take(&mut rewards, if shape.earns { len } else { 0 })) {
                let reward = numbers.interval(reward);
                *new = rounded([new[0] + reward.lo, new[1] + reward.hi], 1);
            }
            done += len;
        }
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

#[inline]
fn take<'a, T>(rest: &mut &'a [T], len: usize) -> &'a [T] {
    rest.split_off(..len).expect("each run has its own")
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
    use dashu::rational::RBig;

    use super::*;
    use crate::NodeId;
    use crate::graph::Extractor;

    #[test]
    fn a_mean_of_equal_values_encloses_them_at_the_ends_of_the_floats() {
        for width in 2..200 {
            let mut numbers = Numbers::default();
            let share = numbers.intern(&(RBig::ONE / RBig::from(width)));
            let edges =
                |_| (Owner::Chance, NumberId::ZERO, (1..=width).map(|exit| (share, NodeId::new(exit))));
            let component = Extractor::new(width + 1).extract(&[0], edges);
            for value in [f64::MAX.next_down(), 0.1, 3e-323] {
                let exits = vec![Interval::point(value); width];
                let mut sweep = Sweep::new((&component, &numbers), &exits, vec![0], |_| [0.0; 2]);
                sweep.run();
                let [lo, hi] = sweep.value(0);
                assert!(lo <= value && value <= hi, "{width} times {value}");
            }
        }
    }
}
