//! The order of exploration: likely states come first.

use std::collections::{BTreeMap, VecDeque};

use games::NodeId;

/// How unlikely a state is: minus the natural logarithm of an estimate of the chance to reach it.
pub(super) type Cost = f32;

/// The cost of a state that the last game's strategies do not reach. Its successors have it too.
pub(super) const IDLE: Cost = 1e30;

/// Nodes by cost, to within a factor of e in their chances. Among equals, the oldest comes first.
#[derive(Default)]
pub(super) struct Worklist {
    buckets: BTreeMap<u32, VecDeque<NodeId>>,
}

impl Worklist {
    pub(super) fn push(&mut self, node: NodeId, cost: Cost) {
        self.buckets.entry(cost as u32).or_default().push_back(node);
    }

    /// The next node, which may be one that the last strategies do not reach just if `idle` is true.
    pub(super) fn pop(&mut self, idle: bool) -> Option<NodeId> {
        loop {
            let mut cheapest =
                self.buckets.first_entry().filter(|entry| idle || *entry.key() < IDLE as u32)?;
            if let Some(node) = cheapest.get_mut().pop_front() {
                return Some(node);
            }
            cheapest.remove();
        }
    }

    /// Takes every node out.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        std::mem::take(&mut self.buckets).into_values().flatten()
    }
}
