//! How to split a pivot.

use games::{Bounds, NodeId, Pivot};

use super::Named;

/// Picks the choices of player 1 that new predicates are to tell apart.
pub trait Splitter: Sync {
    /// The choices to tell from `pivot.lower`. `choices` are all of them, each with its bounds.
    fn rivals(&self, pivot: &Pivot, choices: &[(NodeId, Bounds)]) -> Vec<NodeId>;
}

/// The splitters, from the default on.
pub const SPLITTERS: &[Named<dyn Splitter>] = &[
    Named {
        name: "strategy",
        summary: "tell the lower bound's choice from the upper bound's",
        method: &ByStrategy,
    },
    Named { name: "value", summary: "tell apart all choices whose bounds differ", method: &ByValue },
];

struct ByStrategy;

impl Splitter for ByStrategy {
    fn rivals(&self, pivot: &Pivot, _: &[(NodeId, Bounds)]) -> Vec<NodeId> {
        vec![pivot.upper]
    }
}

struct ByValue;

impl Splitter for ByValue {
    fn rivals(&self, pivot: &Pivot, choices: &[(NodeId, Bounds)]) -> Vec<NodeId> {
        let own = choices.iter().find(|&&(node, _)| node == pivot.lower).map(|&(_, bounds)| bounds);
        // On a cycle, the strategies may have to differ between choices of equal value.
        let differs = |&&(node, bounds): &&(NodeId, Bounds)| node == pivot.upper || Some(bounds) != own;
        choices.iter().filter(differs).map(|&(node, _)| node).collect()
    }
}
