//! What the engines that refine games have in common.

use games::{Comparison, Game, NodeId, Objective, Player};

use crate::check::Demand;
use crate::expr::Op;
use crate::query::{Quantity, Query};
use crate::{Diagnostic, Expr};

/// The quantity that `property` asks for or compares.
pub(crate) fn quantity(property: &Expr) -> Result<&Quantity, Diagnostic> {
    property.as_query().and_then(Query::quantity).ok_or_else(|| {
        Diagnostic::new(
            "a game answers one `P` or `R`, with no filter or arithmetic around it",
            property.place,
        )
    })
}

/// The query on a game that answers `property`, given the `objective` of that game.
pub(crate) fn query(
    property: &Expr,
    objective: Objective,
    demand: Demand,
) -> Result<games::Query, Diagnostic> {
    let threshold = match property.as_query() {
        Some(Query::Threshold(_, op, bound)) => {
            let comparison = match op {
                Op::Less => Comparison::Below,
                Op::AtMost => Comparison::AtMost,
                Op::AtLeast => Comparison::AtLeast,
                _ => Comparison::Above,
            };
            Some(games::Threshold { comparison, bound: bound.clone() })
        }
        _ => None,
    };
    let (direction, Demand { precision, exact }) = (quantity(property)?.direction, demand);
    Ok(games::Query { objective, direction, threshold, precision, exact })
}

/// Makes `node` an abstract state. Player 1 picks one of the `menus`, each of which is the set of options that some
/// concrete state has. The adversary then picks one of those options. Returns the node of each menu.
pub(crate) fn offer(
    game: &mut Game,
    node: NodeId,
    menus: impl ExactSizeIterator<Item = impl IntoIterator<Item = NodeId>>,
) -> Vec<NodeId> {
    let is_sure = menus.len() == 1;
    let define = |options| {
        let menu = if is_sure { node } else { game.add_node() };
        game.define_choice(menu, Player::Adversary, options);
        menu
    };
    let menus: Vec<_> = menus.map(define).collect();
    if !is_sure {
        game.define_choice(node, Player::Abstraction, menus.iter().copied());
    }
    menus
}
