//! Linear invariants, by abstract interpretation of the graph of symbolic states with zones or polyhedra.
//!
//! Each state gets a few convex sets, which together hold every value that its symbols have in some run. A branch that
//! none of those values takes is cut from the graph.
//!
//! - `variables`: the dimensions of each state, for which `packs` and `strides` give hints.
//! - `analysis`: the search for a fixed point.
//! - `case`: conditions and updates on machine words, as affine functions. `classes` helps with those on one byte.
//! - `limits`: where a widening may stop. `disjuncts`: which sets it joins.

mod analysis;
mod case;
mod classes;
mod disjuncts;
mod limits;
mod packs;
mod strides;
mod variables;

use dashu::base::Abs;
use dashu::integer::IBig;
use frontend::cfg::Position;
use games::Interrupt;
use games::polyhedra::{Affine, Polyhedron, Zone};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use self::analysis::{Setback, Task, analyse};
use self::classes::KnownClasses;
use self::packs::Pack;
use self::variables::{Choice, Scope, Variables};
use crate::effort::{Effort, Work};
use crate::execute::{Halt, Interpreter};
use crate::flow::{Branch, Flow};
use crate::state::{BlockGraph, Edge, Machine, Target, is_hidden};
use crate::tuning::MOST_PARTS_OF_INVARIANT;

/// That no run halts in a way that is `unwanted`.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'c> {
    pub(crate) unwanted: &'c dyn Fn(&Interpreter, Halt) -> bool,
    /// Whether a run may do so straight after a coin or a listed draw. There must then be no prophecy, since that rests
    /// on all failures being ruled out.
    pub(crate) but_by_chance: bool,
}

/// The kind of convex set that an analysis works with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Zones,
    /// A few zones for each invariant.
    DisjunctiveZones,
    Polyhedra,
}

/// Why a claim is not shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    OutOfEffort,
    TooCoarse,
    /// The graph has too many states for any analysis.
    TooLarge,
}

/// The analyses of one graph. Each leaves just those edges of its flow open that runs may take.
pub(crate) struct Proof<'p> {
    claim: Claim<'p>,
    domain: Domain,
    choice: Choice,
    classes: KnownClasses,
    /// The work of all analyses so far, the failed ones included, and the most effort for that.
    work: usize,
    most: Effort,
    interrupt: &'p Interrupt,
    /// Those of the loops, in words.
    pub(crate) invariants: Vec<(Position, String)>,
}

impl<'p> Proof<'p> {
    pub(crate) fn new(
        machine: &mut Machine,
        flow: &mut Flow,
        claim: Claim<'p>,
        domain: Domain,
        most: Effort,
        interrupt: &'p Interrupt,
    ) -> Self {
        assert!(
            !claim.but_by_chance || machine.interpreter.precision.indexing.is_none(),
            "a prophecy needs the whole claim"
        );
        let classes = KnownClasses::default();
        classes::test_bytes_directly(flow, machine, &classes);
        let choice = Choice {
            live: packs::live(flow, machine),
            strides: strides::guess(flow, machine),
            signs: variables::signs(flow, machine),
        };
        Self { claim, domain, choice, classes, work: 0, most, interrupt, invariants: vec![] }
    }

    /// Shows the claim, and freezes the graph without the branches that no run takes, unless it has [recursion](Flow::recursion).
    ///
    /// Each pack of symbols cuts the branches that it can. If failures remain, an analysis of all symbols takes over.
    pub(crate) fn rule_out(
        mut self,
        graph: &mut BlockGraph,
        mut flow: Flow,
    ) -> Result<Vec<(Position, String)>, Failure> {
        let machine = &mut graph.machine;
        if flow.recursion().is_some() {
            return self.add(machine, &mut flow, None, None).map(|()| self.invariants);
        }
        let is_unwanted = |edge: &Edge| matches!(edge.target, Target::Halt(halt) if (self.claim.unwanted)(&machine.interpreter, halt));
        let packs = packs::packs(&flow, machine, is_unwanted);
        let by_packs =
            packs.iter().try_for_each(|it| self.add(machine, &mut flow, Some(it), Some(&it.failing)));
        // An analysis with no variables shows whether the edges that are left still lead to a failure.
        match by_packs.and_then(|()| self.add(machine, &mut flow, Some(&Pack::default()), None)) {
            Err(Failure::TooCoarse) => self.add(machine, &mut flow, None, None),
            result => result,
        }?;
        flow.freeze(graph, |_| true);
        Ok(self.invariants)
    }

    /// Cuts the branches that the prophecy and the indices rule out. The open edges then show in which order a loop passes
    /// the element that is followed, so a claim about its value needs no index.
    pub(crate) fn cut_by_indices(&mut self, machine: &mut Machine, flow: &mut Flow) -> Result<(), Failure> {
        let pack = packs::of_prophecy(flow, machine);
        self.add(machine, flow, Some(&pack), Some(&pack.failing))?;
        let terms = &machine.interpreter.terms;
        let is_own = |state, symbol| terms.old_index(symbol).is_some_and(|index| pack.has(state, index));
        let conditions =
            flow.locations.iter().filter_map(|(&state, it)| Some((state, terms.symbols(&[it.condition?]))));
        flow.spent =
            conditions.filter(|(state, it)| it.iter().all(|&it| is_own(*state, it))).map(|it| it.0).collect();
        Ok(())
    }

    /// Analyses the pack, or else all symbols, to rule out that `part` of the claim, or else all of it. It starts again
    /// without strides if one was guessed wrongly, and with modular variables if it is too coarse and a variable has wrapped around.
    fn add(
        &mut self,
        machine: &mut Machine,
        flow: &mut Flow,
        pack: Option<&Pack>,
        part: Option<&FxHashSet<Branch>>,
    ) -> Result<(), Failure> {
        let mut scope = Scope { pack, is_modular: false };
        let task = Task {
            flow,
            classes: &self.classes,
            claim: self.claim,
            part,
            most_parts: if self.domain == Domain::DisjunctiveZones { MOST_PARTS_OF_INVARIANT } else { 1 },
            most: self.most,
            interrupt: self.interrupt,
        };
        let (variables, found) = loop {
            let variables = self.choice.variables(task.flow, machine, scope);
            let analyse =
                if self.domain == Domain::Polyhedra { analyse::<Polyhedron> } else { analyse::<Zone> };
            let (result, found) = analyse(task, machine, &variables, &mut self.work);
            let effort = Work::Polyhedra(self.work).effort();
            log::debug!(
                "{:?} for {} states: {result:?} after an effort of {effort}",
                self.domain,
                variables.len()
            );
            match result {
                Ok(()) => break (variables, found),
                Err(Setback::OffStride) => self.choice.strides.clear(),
                Err(Setback::Failed(Failure::TooCoarse))
                    if found.has_wrapped && !scope.is_modular && flow.recursion().is_none() =>
                {
                    scope.is_modular = true
                }
                Err(Setback::Failed(failure)) => return Err(failure),
            }
        };
        let proviso = if scope.is_modular { ", but for wrapping around" } else { "" };
        self.invariants.extend(found.invariants.iter().filter_map(|(&head, values)| {
            let text = phrase(&variables[&head], values)?;
            let is_exit = flow.locations[&head].boundary.is_some();
            let when = if is_exit { "at this return" } else { "after each turn of this loop" };
            Some((machine.position(head), format!("{when}, `{text}`{proviso}")))
        }));
        flow.open = Some(found.taken);
        Ok(())
    }
}

/// Freezes the graph without the branches that zones rule out, whatever is left.
pub(crate) fn cut_by_zones(
    graph: &mut BlockGraph,
    mut flow: Flow,
    most: Effort,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    let claim = Claim { unwanted: &|_, _| false, but_by_chance: false };
    let mut proof = Proof::new(&mut graph.machine, &mut flow, claim, Domain::Zones, most, interrupt);
    proof.add(&mut graph.machine, &mut flow, None, None)?;
    flow.freeze(graph, |_| true);
    Ok(())
}

/// The constraints that are over named variables, as a condition in C. None if there are none.
fn phrase(variables: &Variables, constraints: &[Affine]) -> Option<String> {
    let side = |function: &Affine| {
        let mut summands = vec![];
        for (index, factor) in function.factors().filter(|it| *it.1 > IBig::ZERO) {
            let name = variables.names[index].as_ref().filter(|name| !is_hidden(name))?;
            let bracketed = |it: String| if it.contains(' ') { format!("({it})") } else { it };
            let name = bracketed(variables.strides[index].phrase(&bracketed(name.clone())));
            summands.push(if factor.is_one() { name } else { format!("{factor} * {name}") });
        }
        let offset = function.offset();
        summands.extend((*offset > IBig::ZERO).then(|| offset.abs().to_string()));
        Some(if summands.is_empty() { "0".into() } else { summands.join(" + ") })
    };
    let mut parts: IndexMap<[String; 2], &str> = IndexMap::new();
    for constraint in constraints.iter().filter(|it| it.factors().next().is_some()) {
        let (Some(low), Some(high)) = (side(&-constraint.clone()), side(constraint)) else { continue };
        match parts.get_mut(&[high.clone(), low.clone()]) {
            Some(relation) => *relation = "==",
            None => _ = parts.insert([low, high], "<="),
        }
    }
    let parts =
        Vec::from_iter(parts.iter().map(|([low, high], relation)| format!("{low} {relation} {high}")));
    (!parts.is_empty()).then(|| parts.join(" && "))
}
