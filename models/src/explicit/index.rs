//! An index for long lists of guards, most of which pin one variable to a few values, as `pc=17` does.
//!
//! Each guard is filed under the interval to which it confines its most selective variable. The intervals of a
//! variable are kept in a segment tree, so the guards that may hold in a state are found in logarithmic time.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::layout::{Field, Layout};
use crate::Expr;
use crate::expr::{Node, Op};

/// Fewer guards than this are tested about as fast without an index.
const FEWEST_GUARDS: usize = 128;

/// An index is built only if it should rule out all but one in so many guards.
const LEAST_GAIN: f64 = 32.0;

/// A variable, with its least and its greatest value.
type Interval = (usize, [i32; 2]);

pub(super) struct Index {
    trees: Vec<SegmentTree>,
    /// The guards that confine no variable.
    unfiled: Vec<u32>,
}

struct SegmentTree {
    field: Field,
    /// Where an interval starts, or has just ended, in ascending order. These cut the values into segments.
    cuts: Vec<i64>,
    /// The second half are the segments, and the parent of node `i` is `i / 2`. A guard is in the fewest nodes that
    /// cover its interval.
    nodes: Vec<SmallVec<[u32; 2]>>,
}

impl Index {
    /// None if it would not pay.
    pub(super) fn new(guards: &[&Expr], layout: &Layout) -> Option<Self> {
        if guards.len() < FEWEST_GUARDS {
            return None;
        }
        let intervals: Vec<_> = guards.iter().map(|guard| intervals(guard)).collect();
        let mut distinct = vec![0u32; layout.variables.len()];
        intervals.iter().flatten().collect::<FxHashSet<_>>().into_iter().for_each(|it| distinct[it.0] += 1);
        // A guess at the share of the states that lie in an interval. A wide variable may well take only the few values
        // that the guards name.
        let share = |&(variable, [least, most]): &Interval| {
            let own = &layout.variables[variable];
            let values = f64::from(most.min(own.high)) - f64::from(least.max(own.low)) + 1.0;
            (values / (f64::from(own.high.abs_diff(own.low)) + 1.0)).max(1.0 / f64::from(distinct[variable]))
        };
        let (mut filed, mut unfiled, mut expected) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), 0.0);
        for (guard, own) in (0..).zip(&intervals) {
            let best = own.iter().min_by(|a, b| share(a).total_cmp(&share(b)));
            expected += best.map_or(1.0, share);
            match best {
                Some(&(variable, ends)) => filed.entry(variable).or_default().push((guard, ends)),
                None => unfiled.push(guard),
            }
        }
        let trees = filed.iter().map(|(&variable, own)| SegmentTree::new(layout.fields[variable], own));
        (expected * LEAST_GAIN <= guards.len() as f64).then(|| Self { trees: trees.collect(), unfiled })
    }

    /// Makes `list` that of the guards which may hold in `state`, in ascending order.
    pub(super) fn candidates(&self, state: &[u64], list: &mut Vec<u32>) {
        list.clone_from(&self.unfiled);
        for SegmentTree { field, cuts, nodes } in &self.trees {
            let value = i64::from(field.get(state));
            let segment = cuts.partition_point(|&cut| cut <= value).checked_sub(1);
            let mut node = segment.map_or(0, |segment| cuts.len() + segment);
            while node > 0 {
                list.extend_from_slice(&nodes[node]);
                node /= 2;
            }
        }
        list.sort_unstable();
    }
}

impl SegmentTree {
    fn new(field: Field, guards: &[(u32, [i32; 2])]) -> Self {
        let ends = |[least, most]: [i32; 2]| [i64::from(least), i64::from(most) + 1];
        let mut cuts: Vec<_> = guards.iter().flat_map(|it| ends(it.1)).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut nodes = vec![SmallVec::new(); 2 * cuts.len()];
        for &(guard, interval) in guards {
            let [mut first, mut end] =
                ends(interval).map(|at| cuts.len() + cuts.partition_point(|&cut| cut < at));
            while first < end {
                if first % 2 == 1 {
                    nodes[first].push(guard);
                }
                if end % 2 == 1 {
                    nodes[end - 1].push(guard);
                }
                (first, end) = (first.div_ceil(2), end / 2);
            }
        }
        Self { field, cuts, nodes }
    }
}

/// Intervals outside which `formula` is false, each of another variable.
fn intervals(formula: &Expr) -> Vec<Interval> {
    match &formula.node {
        Node::Apply(Op::And, operands) => {
            let mut all: Vec<_> = operands.iter().flat_map(intervals).collect();
            all.sort_unstable();
            let meet = |a: Interval, b: Interval| (a.0, [a.1[0].max(b.1[0]), a.1[1].min(b.1[1])]);
            all.chunk_by(|a, b| a.0 == b.0).filter_map(|own| own.iter().copied().reduce(meet)).collect()
        }
        Node::Apply(Op::Or, operands) => {
            let join = |all: Vec<Interval>, next: Vec<Interval>| {
                let hull = |(variable, [least, most]): Interval| {
                    let (_, other) = next.iter().find(|it| it.0 == variable)?;
                    Some((variable, [least.min(other[0]), most.max(other[1])]))
                };
                all.into_iter().filter_map(hull).collect()
            };
            operands.iter().map(intervals).reduce(join).unwrap_or_default()
        }
        _ => formula.as_interval().into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prism::Model;

    #[test]
    fn the_candidates_are_few_and_include_each_guard_that_holds() {
        let guard = |n: i32| match n % 7 {
            0 => format!("x={n}"),
            1 => format!("{n}>x & b & x>={}", n - 9),
            2 => format!("(x={n} & !b) | x={}", n + 5),
            3 => format!("y={} & x>3", n - 200),
            4 => format!("x>{n} & x<{}", n - 2),
            _ if n < 14 => format!("x+y={n} | !b"),
            _ => format!("x<={n} & {n}<=x"),
        };
        let commands: String = (0..400).map(|n| format!("[] {} -> true;", guard(n))).collect();
        let text = format!("module m x : [-5..410]; y : int; b : bool; {commands} endmodule");
        let system = Model::parse(&text, 0).unwrap().instantiate(&[], &[]).unwrap().system;
        let (guards, layout) = (
            Vec::from_iter(system.commands.iter().map(|it| &it.guard)),
            Layout::new(system.variables.clone()),
        );
        let (index, mut list) = (Index::new(&guards, &layout).unwrap(), Vec::new());
        for values in (-5..=410).flat_map(|x| [[x, x - 200, 0], [x, 3 - x, 1]]) {
            index.candidates(&layout.packed(&values), &mut list);
            let holds = |guard: &u32| guards[*guard as usize].evaluate(&values).unwrap().is_true();
            assert!(list.iter().copied().filter(holds).eq((0..400).filter(holds)), "{values:?}");
            assert!(list.len() < 10, "{values:?}: {list:?}");
        }
    }
}
