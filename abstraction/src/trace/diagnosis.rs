//! Names the source lines that hold the bounds apart, and the undefined behaviour that was met.

use frontend::Diagnostic;
use frontend::cfg::Position;
use games::{Advice, Game, Kind, NodeId, Player};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::execute::{Branching, Cause, UnmodelledId, first_unmodelled};
use crate::game::{Ending, GameBuilder, Imprecision};
use crate::state::{Machine, SymbolicId, UpdateId, is_hidden};
use crate::term::TermId;

/// The most lines that are named for player 1's choices, which are often many for one cause.
const MOST_NAMED: usize = 3;
const MOST_VARIABLES: usize = 6;
/// So many open calls or allocated objects are taken to be what keeps making new states.
const MANY: usize = 8;
const UNEXPLORED: &str = "runs go on here past the states that were explored";
const POSSIBLY: &str = "possibly ";

/// `hint` is the engine's advice on a branch that it cannot decide.
pub(crate) fn warnings(builder: &GameBuilder, advice: &Advice, hint: &str) -> Vec<Diagnostic> {
    let (machine, built) = (builder.machine(), &builder.built);
    let weighed: FxHashSet<NodeId> = advice.frontier.iter().map(|&(node, _)| node).collect();
    let certain =
        if built.unmodelled.is_empty() { FxHashSet::default() } else { certainly_reached(&built.game) };
    let mut found = IndexSet::new();
    for (&id, node) in &built.unmodelled {
        let undefined = matches!(machine.interpreter.unmodelled(id).cause, Cause::Undefined(_));
        if weighed.contains(node) || undefined && certain.contains(node) {
            let id = unknown_value(builder, id, *node).unwrap_or(id);
            found.insert(of_unmodelled(machine, id, certain.contains(node)));
        }
    }

    let mut pivots: Vec<_> = advice.pivots.iter().filter(|pivot| pivot.weight > 0.0).collect();
    pivots.sort_by(|a, b| b.conflict.cmp(&a.conflict).then(b.weight.total_cmp(&a.weight)));
    let limit = found.len() + MOST_NAMED;
    let mut seen = FxHashSet::default();
    for imprecision in pivots.iter().filter_map(|pivot| built.imprecisions.get(&pivot.node)) {
        let symbolic = imprecision.symbolic();
        if found.len() >= limit {
            break;
        }
        if !seen.insert(machine.position(symbolic)) {
            continue;
        }
        let origin = match imprecision {
            Imprecision::Move(step) => unmodelled_in(machine, step.update).map(|id| {
                let source = step.source.filter(|_| machine.interpreter.unmodelled(id).cause == Cause::Float);
                source.and_then(|source| unmodelled_origin(builder, source.symbolic)).unwrap_or(id)
            }),
            Imprecision::Branch(_) => unmodelled_origin(builder, symbolic),
        };
        found.insert(match origin {
            Some(id) => of_unmodelled(machine, id, true),
            None => of_question(builder, symbolic, hint),
        });
    }
    if found.is_empty() {
        found.extend(of_frontier(builder, advice, hint));
    }
    found.into_iter().collect()
}

/// Each warning once, and none that says "possibly" of what another is sure of.
pub(crate) fn without_repeats(warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let all: IndexSet<Diagnostic> = warnings.into_iter().collect();
    let is_outdone = |warning: &Diagnostic| {
        let sure = warning.message.strip_prefix(POSSIBLY);
        sure.is_some_and(|message| all.contains(&Diagnostic { message: message.into(), ..warning.clone() }))
    };
    all.iter().filter(|warning| !is_outdone(warning)).cloned().collect()
}

/// How the plays that pass `node` stop, if it is the node of an ending.
pub(crate) fn describe_ending(builder: &GameBuilder, node: NodeId) -> Option<String> {
    match builder.built.endings.iter().find(|&(_, &own)| own == node)?.0 {
        Ending::Stopped(reason, position) => {
            Some(format!("{reason:?} at line {}", position.line).to_lowercase())
        }
        Ending::Target | Ending::Undefined(_) => None,
    }
}

fn of_question(builder: &GameBuilder, symbolic: SymbolicId, hint: &str) -> Diagnostic {
    let machine = builder.machine();
    let names = question(builder, symbolic).and_then(|term| listing(machine.holders(symbolic, term)));
    let names = names.map(|names| format!(": {names}")).unwrap_or_default();
    at(
        machine,
        machine.position(symbolic),
        &format!("the bounds depend on values that are not known here{names}"),
        hint,
    )
}

fn question(builder: &GameBuilder, symbolic: SymbolicId) -> Option<TermId> {
    match builder.space.graph.known_branching(symbolic)? {
        Branching::On(term) => Some(term),
        _ => None,
    }
}

/// The user's own among `names`, if there are any.
fn listing(mut names: Vec<String>) -> Option<String> {
    names.retain(|name| !is_hidden(name));
    names.sort_unstable();
    names.dedup();
    let quoted: Vec<_> = names.iter().take(MOST_VARIABLES).map(|name| format!("`{name}`")).collect();
    let more = if names.len() > MOST_VARIABLES { " and others" } else { "" };
    (!names.is_empty()).then(|| quoted.join(", ") + more)
}

/// Names the likeliest state that was not explored, and the variables that make states so many.
fn of_frontier(builder: &GameBuilder, advice: &Advice, hint: &str) -> Option<Diagnostic> {
    let machine = builder.machine();
    let states =
        advice.frontier.iter().filter_map(|&(node, weight)| Some((builder.built.state(node)?, weight)));
    let (likeliest, _) = states.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let Some(names) = listing(builder.find_diverging().into_iter().map(|id| machine.name(id)).collect())
    else {
        return Some(match question(builder, likeliest.symbolic) {
            Some(_) if growth(machine, likeliest.symbolic).is_none() => {
                of_question(builder, likeliest.symbolic, hint)
            }
            _ => of_unexplored(machine, likeliest.symbolic),
        });
    };
    let message = format!("{UNEXPLORED}, with ever new values in {names}");
    let hint = "bound these variables; for a probability, a larger `--epsilon` may do";
    Some(at(machine, machine.position(likeliest.symbolic), &message, hint))
}

fn of_unexplored(machine: &Machine, symbolic: SymbolicId) -> Diagnostic {
    let (growth, hint) =
        growth(machine, symbolic).unwrap_or(("", "narrow the choices before this line, or allow more time"));
    at(machine, machine.position(symbolic), &format!("{UNEXPLORED}{growth}"), hint)
}

/// What has grown in the state other than a variable, and what helps with that.
fn growth(machine: &Machine, symbolic: SymbolicId) -> Option<(&'static str, &'static str)> {
    if machine.depth(symbolic) >= MANY {
        return Some((", in ever deeper calls", "bound the recursion"));
    }
    (machine.heap_objects(symbolic) >= MANY)
        .then_some((", with ever more objects on the heap", "bound the number of allocations"))
}

/// What may hold the bounds apart where no strategy tells, as when time ran out before the last game was solved.
pub(crate) fn of_game(builder: &GameBuilder, hint: &str) -> Diagnostic {
    let (machine, built) = (builder.machine(), &builder.built);
    let unexplored = built.game.nodes().filter(|&node| built.is_unexplored(node)).map(|node| (node, 1.0));
    let frontier = Advice { frontier: unexplored.collect(), ..Advice::default() };
    let undecided = || {
        built.imprecisions.iter().min_by_key(|it| it.0).map(|it| of_question(builder, it.1.symbolic(), hint))
    };
    let unmodelled = || built.unmodelled.keys().next().map(|&id| of_unmodelled(machine, id, false));
    of_frontier(builder, &frontier, hint)
        .or_else(undecided)
        .or_else(unmodelled)
        .unwrap_or_else(|| of_latest(machine))
}

/// Names the state that was reached last, which takes no work.
pub(crate) fn of_latest(machine: &Machine) -> Diagnostic {
    let Some(symbolic) = machine.latest() else {
        let start = &machine.program().functions[machine.program().start];
        return at(
            machine,
            start.nodes[start.entry].position,
            "no state past this line was explored",
            "allow more time",
        );
    };
    of_unexplored(machine, symbolic)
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

/// If plays stop at `node` for want of a value, something unmodelled that it may come from.
fn unknown_value(builder: &GameBuilder, id: UnmodelledId, node: NodeId) -> Option<UnmodelledId> {
    let built = &builder.built;
    let cause = &builder.machine().interpreter.unmodelled(id).cause;
    (cause.comes_of_unknown_value() || *cause == Cause::Float).then_some(())?;
    let source = built.game.nodes().find(|&source| built.game.successors(source).contains(&node))?;
    unmodelled_origin(builder, built.state(source)?.symbolic)
}

/// Something unmodelled that made symbols on the way to `symbolic`, while it had some. Arithmetic that fails for
/// want of a known value is named just if nothing before it explains why the value is not known.
fn unmodelled_origin(builder: &GameBuilder, symbolic: SymbolicId) -> Option<UnmodelledId> {
    let graph = &builder.space.graph;
    let is_root = |&id: &UnmodelledId| graph.machine.interpreter.unmodelled(id).cause != Cause::Float;
    let mut found = Vec::from_iter(graph.unmodelled_branching(symbolic));
    let mut symbolics = IndexSet::from([symbolic]);
    let mut next = 0;
    while let Some(&symbolic) = symbolics.get_index(next).filter(|_| !found.iter().any(is_root)) {
        let updates = graph.updates_into(symbolic);
        found.extend(updates.filter_map(|update| unmodelled_in(&graph.machine, update)));
        symbolics.extend(graph.arrivals(symbolic).iter().map(|arrival| arrival.source));
        next += 1;
    }
    found.iter().copied().find(is_root).or(found.first().copied())
}

/// Something unmodelled that has made a symbol of the update. Floating-point arithmetic is named just if nothing else has.
fn unmodelled_in(machine: &Machine, update: UpdateId) -> Option<UnmodelledId> {
    let all = machine.update(update).fresh.chunks(1).filter_map(first_unmodelled);
    all.min_by_key(|&id| machine.interpreter.unmodelled(id).cause == Cause::Float)
}

pub(crate) fn of_unmodelled(machine: &Machine, id: UnmodelledId, certain: bool) -> Diagnostic {
    let unmodelled = machine.interpreter.unmodelled(id);
    let (message, hint) = match &unmodelled.cause {
        Cause::Undefined(fault) => (
            format!("{}undefined behaviour: {fault}", if certain { "" } else { POSSIBLY }),
            "anything may follow it; `Pmax=? [ F \"ub\" ]` gives its probability",
        ),
        Cause::Construct(what) => (format!("{what} is not modelled"), "replace it by C code or by a choice"),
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
        Cause::Address => (
            "the result depends on where objects lie in memory, which is not modelled".into(),
            "compare or subtract just pointers into one object, or number the objects yourself",
        ),
        Cause::StrayPointer => (
            "an access through a pointer that comes from no object is not modelled".into(),
            "look for a pointer that is not initialised, is made from a number, or that a function with no body has overwritten",
        ),
        Cause::TooLarge => ("an object or a copy of this size is not modelled".into(), "make it smaller"),
        Cause::TooDeep => (
            format!(
                "recursion deeper than {} calls is not explored",
                machine.interpreter.precision.max_depth
            ),
            "raise `--max-depth`",
        ),
        Cause::Forgotten => (
            "a value is read here that was never set, or that is not kept".into(),
            "give it a value before it is read",
        ),
    };
    at(machine, unmodelled.position, &message, hint)
}

fn at(machine: &Machine, position: Position, message: &str, hint: &str) -> Diagnostic {
    let place = machine.program().place(position);
    Diagnostic::new(message, place).hint(hint)
}
