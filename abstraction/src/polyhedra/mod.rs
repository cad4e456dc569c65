//! Linear invariants, by abstract interpretation of the graph of symbolic states with convex polyhedra.
//!
//! Each state gets a few polyhedra, which together hold every value that its symbols have in some run. A branch that
//! none of those values takes is cut from the graph.
//!
//! A loop's first turn is analysed apart from the later ones, and an inner loop anew in each pass over an outer one. So
//! a widening loses nothing of what its loop leaves alone.
//!
//! - `variables`: the dimensions of each state.
//! - `case`: conditions and updates on machine words, as affine functions.
//! - `limits`: where a widening may stop.

mod case;
mod limits;
mod variables;

use dashu::base::Abs;
use dashu::integer::IBig;
use frontend::cfg::Position;
use games::Interrupt;
use games::polyhedra::{Affine, Polyhedron};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::case::Case;
use self::limits::Limits;
use self::variables::Variables;
use crate::effort::{Effort, Work};
use crate::execute::{Halt, Interpreter};
use crate::flow::Flow;
use crate::loop_nest::Element;
use crate::state::{BlockGraph, Edge, Machine, SymbolicId, Target};
use crate::tuning::{LIMITED_WIDENINGS, MOST_ANALYSED_STATES, MOST_DISJUNCTS, MOST_WIDENINGS};

/// Why the unwanted ends are not ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    TooManyStates,
    OutOfEffort,
    TooCoarse,
}

/// Shows that no run halts in a way that is `unwanted`, and freezes the graph without the branches that no run takes.
/// Returns the invariants of the loops, in words.
pub(crate) fn rule_out(
    graph: &mut BlockGraph,
    unwanted: &dyn Fn(&Interpreter, Halt) -> bool,
    most: Effort,
    interrupt: &Interrupt,
) -> Result<Vec<(Position, String)>, Failure> {
    let flow = Flow::of(graph, MOST_ANALYSED_STATES, interrupt).ok_or(Failure::TooManyStates)?;
    let variables =
        flow.locations.iter().map(|(&id, it)| (id, Variables::of(&mut graph.machine, id, it.entering)));
    let variables = &variables.collect();
    let machine = &graph.machine;
    let (inbox, taken, invariants, work) = Default::default();
    let limits = Limits::of(&flow, variables, &machine.interpreter.terms);
    let mut analysis = Analysis {
        flow: &flow,
        variables,
        machine,
        limits,
        unwanted,
        inbox,
        taken,
        invariants,
        work,
        most,
        interrupt,
    };
    let result = analysis.run();
    log::debug!(
        "polyhedra for {} states: {result:?} after an effort of {}",
        flow.locations.len(),
        analysis.effort()
    );
    result?;
    let Analysis { taken, invariants, .. } = analysis;
    let invariants = invariants.iter().filter_map(|(&head, values)| {
        let text = phrase(&variables[&head], values)?;
        Some((machine.position(head), format!("after each turn of this loop, `{text}`")))
    });
    let invariants = invariants.collect();
    flow.freeze(graph, |symbolic, answer| taken.contains(&(symbolic, answer)));
    Ok(invariants)
}

/// While the invariant of a loop is being sought, its states. Such a pass shows nothing of what runs do, so nothing
/// leaves the loop and nothing is noted.
type Trial<'t> = Option<&'t FxHashSet<SymbolicId>>;

struct Analysis<'x, 'a> {
    flow: &'x Flow,
    variables: &'x FxHashMap<SymbolicId, Variables>,
    machine: &'x Machine<'a>,
    limits: Limits<'x>,
    unwanted: &'x dyn Fn(&Interpreter, Halt) -> bool,
    /// What has come along the edges into each state since it was last visited.
    inbox: FxHashMap<SymbolicId, Vec<Polyhedron>>,
    /// The edges that runs may take, each by its source and its answer.
    taken: FxHashSet<(SymbolicId, usize)>,
    invariants: IndexMap<SymbolicId, Polyhedron>,
    work: usize,
    most: Effort,
    interrupt: &'x Interrupt,
}

impl Analysis<'_, '_> {
    fn effort(&self) -> Effort {
        Work::Polyhedra(self.work).effort()
    }

    fn run(&mut self) -> Result<(), Failure> {
        let (flow, terms) = (self.flow, &self.machine.interpreter.terms);
        self.follow(Case::new(terms, Polyhedron::everything(0), &[]), flow.start, None)?;
        self.pass(&flow.loop_nest(), None)
    }

    fn pass(&mut self, elements: &[Element<SymbolicId>], trial: Trial) -> Result<(), Failure> {
        elements.iter().try_for_each(|element| match *element {
            Element::Node(symbolic) => {
                let arrived = self.take_arrived(symbolic);
                self.visit(symbolic, arrived, trial)
            }
            Element::Loop(head, ref body) => self.iterate(head, body, trial),
        })
    }

    fn take_arrived(&mut self, symbolic: SymbolicId) -> Vec<Polyhedron> {
        self.inbox.remove(&symbolic).unwrap_or_default()
    }

    /// One turn of a loop. Returns what comes back to its head.
    fn turn(
        &mut self,
        (head, body): (SymbolicId, &[Element<SymbolicId>]),
        values: Vec<Polyhedron>,
        trial: Trial,
    ) -> Result<Vec<Polyhedron>, Failure> {
        self.visit(head, values, trial)?;
        self.pass(body, trial)?;
        Ok(self.take_arrived(head))
    }

    fn iterate(
        &mut self,
        head: SymbolicId,
        body: &[Element<SymbolicId>],
        trial: Trial,
    ) -> Result<(), Failure> {
        let entering = self.take_arrived(head);
        let mut returning = self.turn((head, body), entering, trial)?;
        if returning.is_empty() {
            return Ok(());
        }
        let (variables, mut own) = (&self.variables[&head], FxHashSet::from_iter([head]));
        body.iter().for_each(|element| element.for_each_node(&mut |symbolic| _ = own.insert(symbolic)));
        let mut invariant = self.hull(&returning);
        for round in 0.. {
            let mut later = self.turn((head, body), vec![invariant.clone()], Some(&own))?;
            if later.iter().all(|it| invariant.contains(it)) {
                // The invariant is inductive, so a run that comes back has made its first turn or one from there.
                returning.extend(later);
                break;
            }
            later.insert(0, invariant.clone());
            let next = self.hull(&later);
            self.work += next.size() * next.dimension();
            invariant = match round {
                0 => next,
                1..LIMITED_WIDENINGS => {
                    invariant.widened(&next, self.limits.around(variables, [&invariant, &next]).into_iter())
                }
                LIMITED_WIDENINGS..MOST_WIDENINGS => invariant.widened(&next, [].into_iter()),
                _ => Polyhedron::everything(next.dimension()),
            };
        }
        if trial.is_none() {
            let all =
                Vec::from_iter(self.invariants.get(&head).cloned().into_iter().chain(returning.clone()));
            let hull = self.hull(&all);
            self.invariants.insert(head, hull);
        }
        self.turn((head, body), returning, trial).map(drop)
    }

    /// There is at least one part.
    fn hull(&mut self, parts: &[Polyhedron]) -> Polyhedron {
        let hull = Polyhedron::hull(parts[0].dimension(), parts);
        self.work += conversion(parts.iter().map(Polyhedron::size).sum(), &hull);
        hull
    }

    /// The same points in few polyhedra.
    fn few(&mut self, parts: Vec<Polyhedron>) -> Vec<Polyhedron> {
        let mut kept: Vec<Polyhedron> = vec![];
        for part in parts {
            self.work += kept.len() * part.size();
            if !kept.iter().any(|it| it.contains(&part)) {
                kept.retain(|it| !part.contains(it));
                kept.push(part);
            }
        }
        if kept.len() > MOST_DISJUNCTS { vec![self.hull(&kept)] } else { kept }
    }

    fn visit(&mut self, symbolic: SymbolicId, values: Vec<Polyhedron>, trial: Trial) -> Result<(), Failure> {
        let (location, terms) = (&self.flow.locations[&symbolic], &self.machine.interpreter.terms);
        for values in self.few(values) {
            let whole = Case::new(terms, values, &self.variables[&symbolic].symbols);
            let cases = match location.condition.filter(|&term| !terms.facts(term).has_fresh) {
                Some(condition) => whole.split(&mut self.work, |case| case.truth(condition)),
                None => vec![(whole.clone(), None)],
            };
            // A condition that has one value tells nothing, and its cases would just crowd out others.
            let cases = match cases.first() {
                Some(&(_, truth)) if cases.iter().all(|it| it.1 == truth) => vec![(whole, truth)],
                _ => cases,
            };
            for (case, truth) in cases {
                for (answer, &edge) in location.edges.iter().enumerate() {
                    if truth.is_none_or(|it| usize::from(it) == answer) {
                        self.taken.extend(trial.is_none().then_some((symbolic, answer)));
                        self.follow(case.clone(), edge, trial)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn follow(&mut self, mut case: Case, edge: Edge, trial: Trial) -> Result<(), Failure> {
        let machine = self.machine;
        let target = match edge.target {
            _ if self.effort() > self.most || self.interrupt.is_raised() => return Err(Failure::OutOfEffort),
            Target::Halt(halt) if trial.is_none() && (self.unwanted)(&machine.interpreter, halt) => {
                return Err(Failure::TooCoarse);
            }
            Target::State(target) if trial.is_none_or(|states| states.contains(&target)) => target,
            _ => return Ok(()),
        };
        let symbols = &self.variables[&target].symbols;
        let definitions = &machine.update(edge.update).definitions[..symbols.len()];
        let is_narrowed = |it: &(_, u128)| !it.1.wrapping_add(1).is_power_of_two() && it.1 != u128::MAX;
        for (symbol, greatest) in
            machine.fresh_symbols(edge.update, definitions).into_iter().filter(is_narrowed)
        {
            case.declare(symbol, greatest);
        }
        let update = |case: &mut Case| {
            Vec::from_iter(definitions.iter().zip(symbols).map(|(&term, it)| case.copy((term, it.1))))
        };
        for (case, functions) in case.split(&mut self.work, update) {
            let image = case.values.image(&functions);
            self.work += conversion(case.values.size(), &image);
            self.inbox.entry(target).or_default().extend((!image.is_empty()).then_some(image));
        }
        Ok(())
    }
}

/// The work to get a polyhedron from generators of that size.
fn conversion(size: usize, result: &Polyhedron) -> usize {
    (size + result.size()) * (2 + result.size() / (result.dimension() + 1))
}

/// The constraints that are over named variables, as a condition in C. None if there are none.
fn phrase(variables: &Variables, values: &Polyhedron) -> Option<String> {
    let side = |function: &Affine| {
        let mut summands = vec![];
        for (index, factor) in function.factors().filter(|it| *it.1 > IBig::ZERO) {
            let name = variables.names[index].as_ref().filter(|name| !name.contains('%'))?;
            let name = if name.contains(' ') { format!("({name})") } else { name.clone() };
            summands.push(if factor.is_one() { name } else { format!("{factor} * {name}") });
        }
        let offset = function.offset();
        summands.extend((*offset > IBig::ZERO).then(|| offset.abs().to_string()));
        Some(if summands.is_empty() { "0".into() } else { summands.join(" + ") })
    };
    let mut parts: IndexMap<[String; 2], &str> = IndexMap::new();
    for constraint in values.constraints().filter(|it| it.factors().next().is_some()) {
        let (Some(low), Some(high)) = (side(&-constraint.clone()), side(&constraint)) else { continue };
        match parts.get_mut(&[high.clone(), low.clone()]) {
            Some(relation) => *relation = "==",
            None => _ = parts.insert([low, high], "<="),
        }
    }
    let parts =
        Vec::from_iter(parts.iter().map(|([low, high], relation)| format!("{low} {relation} {high}")));
    (!parts.is_empty()).then(|| parts.join(" && "))
}
