//! Names the source lines that hold the bounds apart, and the undefined behaviour that was met.

use frontend::cfg::Position;
use frontend::{Diagnostic, Place};
use games::{Advice, Game, Kind, NodeId, Player};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::explorer::{Doubt, Explorer};
use crate::machine::{Cause, GapId, Machine, Origin, Prompt, ShapeId};
use crate::term::TermId;

/// The most lines that are named for player 1's choices, which are often many for one cause.
const MOST_NAMED: usize = 3;
const MOST_VARIABLES: usize = 6;

/// `hint` is the engine's advice on a branch that it cannot decide.
pub(crate) fn warnings(explorer: &Explorer, advice: &Advice, hint: &str) -> Vec<Diagnostic> {
    let (machine, built) = (explorer.machine(), &explorer.built);
    let weighed: FxHashSet<NodeId> = advice.frontier.iter().map(|&(node, _)| node).collect();
    let certain = if built.gaps.is_empty() { FxHashSet::default() } else { certainly_reached(&built.game) };
    let mut found = IndexSet::new();
    for (&gap, node) in &built.gaps {
        let undefined = matches!(machine.gap(gap).cause, Cause::Undefined(_));
        if weighed.contains(node) || undefined && certain.contains(node) {
            found.insert(of_gap(machine, gap, certain.contains(node)));
        }
    }

    let mut pivots: Vec<_> = advice.pivots.iter().filter(|pivot| pivot.weight > 0.0).collect();
    pivots.sort_by(|a, b| b.conflict.cmp(&a.conflict).then(b.weight.total_cmp(&a.weight)));
    let limit = found.len() + MOST_NAMED;
    let mut seen = FxHashSet::default();
    for doubt in pivots.iter().filter_map(|pivot| built.doubts.get(&pivot.node)) {
        let (Doubt::Move(crate::explorer::Move { target: shape, .. }) | Doubt::Branch(shape)) = *doubt;
        if found.len() >= limit {
            break;
        }
        if !seen.insert(machine.position(shape)) {
            continue;
        }
        found.insert(match unmodelled_origin(explorer, doubt, shape) {
            Some(gap) => of_gap(machine, gap, true),
            None => of_question(explorer, shape, hint),
        });
    }
    if found.is_empty() {
        found.extend(of_frontier(explorer, advice, hint));
    }
    found.into_iter().collect()
}

fn of_question(explorer: &Explorer, shape: ShapeId, hint: &str) -> Diagnostic {
    let machine = explorer.machine();
    let names = question(explorer, shape).and_then(|term| listing(machine.holders(shape, term)));
    let names = names.map(|names| format!(": {names}")).unwrap_or_default();
    at(
        machine,
        machine.position(shape),
        &format!("the bounds depend on values that are not known here{names}"),
        hint,
    )
}

fn question(explorer: &Explorer, shape: ShapeId) -> Option<TermId> {
    match explorer.space.unfolding.known_prompt(shape)? {
        Prompt::Question(term) => Some(term),
        _ => None,
    }
}

/// The user's own among `names`, if there are any.
fn listing(mut names: Vec<String>) -> Option<String> {
    names.retain(|name| !name.contains('%'));
    names.sort_unstable();
    names.dedup();
    let quoted: Vec<_> = names.iter().take(MOST_VARIABLES).map(|name| format!("`{name}`")).collect();
    let more = if names.len() > MOST_VARIABLES { " and others" } else { "" };
    (!names.is_empty()).then(|| quoted.join(", ") + more)
}

/// Names the likeliest state that was not explored, and the variables that make states so many.
fn of_frontier(explorer: &Explorer, advice: &Advice, hint: &str) -> Option<Diagnostic> {
    let machine = explorer.machine();
    let states =
        advice.frontier.iter().filter_map(|&(node, weight)| Some((explorer.built.state(node)?, weight)));
    let (likeliest, _) = states.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let Some(names) = listing(explorer.find_runaways().into_iter().map(|id| machine.name(id)).collect())
    else {
        return question(explorer, likeliest.shape).map(|_| of_question(explorer, likeliest.shape, hint));
    };
    let message =
        format!("runs go on here past the states that were explored, with ever new values in {names}");
    Some(at(
        machine,
        machine.position(likeliest.shape),
        &message,
        "bound these variables; for a probability, a larger `--epsilon` may do",
    ))
}

/// The frontier nodes that a play can reach without a choice of player 1, and so some run of the program.
fn certainly_reached(game: &Game) -> FxHashSet<NodeId> {
    let mut seen = vec![false; game.nodes().len()];
    let mut frontier = FxHashSet::default();
    let mut open = vec![Game::START];
    while let Some(node) = open.pop() {
        match game.kind(node) {
            Kind::Frontier => drop(frontier.insert(node)),
            Kind::Choice(Player::Abstraction) => {}
            _ => open.extend(
                game.successors(node).iter().filter(|next| !std::mem::replace(&mut seen[next.index()], true)),
            ),
        }
    }
    frontier
}

/// Something unmodelled that made symbols on the way to `shape`, while it had some.
fn unmodelled_origin(explorer: &Explorer, doubt: &Doubt, shape: ShapeId) -> Option<GapId> {
    let unfolding = &explorer.space.unfolding;
    let gap_of = |update| {
        unfolding.machine.update(update).fresh.iter().find_map(|fresh| match fresh.origin {
            Origin::Gap(gap) => Some(gap),
            Origin::Site(_) | Origin::Choice => None,
        })
    };
    if let Doubt::Move(step) = doubt {
        return gap_of(step.update);
    }
    let mut shapes = IndexSet::from([shape]);
    let mut next = 0;
    while let Some(&shape) = shapes.get_index(next) {
        for update in unfolding.updates_into(shape) {
            if let Some(gap) = gap_of(update) {
                return Some(gap);
            }
        }
        shapes.extend(unfolding.arrivals(shape).iter().map(|arrival| arrival.source));
        next += 1;
    }
    None
}

fn of_gap(machine: &Machine, gap: GapId, certain: bool) -> Diagnostic {
    let gap = machine.gap(gap);
    let (message, hint) = match &gap.cause {
        Cause::Undefined(fault) => (
            format!("{}undefined behaviour: {fault}", if certain { "" } else { "possibly " }),
            "anything may follow it; `Pmax=? [ F \"ub\" ]` gives its probability",
        ),
        Cause::Unmodelled(what) => (format!("{what} is not modelled"), "replace it by C code or by a choice"),
        Cause::Float => (
            "floating-point arithmetic on a value that is not known is not modelled".into(),
            "compute with integers where the property depends on the result",
        ),
        Cause::Inexact => (
            "this probability or reward has no exact value that is known".into(),
            "compute it from constants and from integers with few values",
        ),
        Cause::TooManyValues => (
            "an address, a size or a range here can have too many values".into(),
            "bound it, say with `__VERIFIER_assume`",
        ),
        Cause::TooDeep => (
            format!("recursion deeper than {} calls is not explored", machine.policy.max_depth),
            "raise `--max-depth`",
        ),
        Cause::Forgotten => (
            "a value is read here that was never set, or that is not kept".into(),
            "give it a value before it is read",
        ),
    };
    at(machine, gap.position, &message, hint)
}

fn at(machine: &Machine, position: Position, message: &str, hint: &str) -> Diagnostic {
    let place = Place::Line { file: machine.program().files[position.file].clone(), line: position.line };
    Diagnostic { message: message.into(), place: Some(place), hint: Some(hint.into()) }
}
