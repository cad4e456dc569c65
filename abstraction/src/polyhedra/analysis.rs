//! One pass of abstract interpretation over the graph, with a given choice of variables.
//!
//! A loop's first turn is analysed apart from the later ones, and an inner loop anew in each pass over an outer one. So
//! a widening loses nothing of what its loop leaves alone. That costs a factor for each level, so deeper loops go on
//! from where they were.
//!
//! A recursive call is passed by its *summary*: the values that runs have at each exit, beside those at the entry. The
//! summaries start empty, and the graph is analysed again until they hold all that comes to the exits.

use dashu::integer::IBig;
use games::Interrupt;
use games::polyhedra::{Affine, Convex};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::Case;
use super::classes::KnownClasses;
use super::disjuncts::{Disjuncts, groups};
use super::limits::Limits;
use super::variables::Variables;
use super::{Claim, Failure};
use crate::effort::{Effort, Work};
use crate::execute::{Cause, Halt};
use crate::flow::{Branch, Flow, Location};
use crate::loop_nest::Element;
use crate::state::{Boundary, Edge, Machine, Return, SymbolicId, Target};
use crate::tuning::{LIMITED_WIDENINGS, MOST_DISJUNCTS, MOST_PEELED_DEPTH, MOST_WIDENINGS};

/// While the invariant of a loop is being sought, its states. Such a pass shows nothing of what runs do, so nothing
/// leaves the loop and nothing is noted.
type Trial<'t> = Option<&'t FxHashSet<SymbolicId>>;

/// What all analyses of one graph share.
#[derive(Clone, Copy)]
pub(super) struct Task<'x> {
    pub(super) flow: &'x Flow,
    pub(super) claim: Claim<'x>,
    pub(super) classes: &'x KnownClasses,
    /// If present, it is to rule out just these branches, which are a part of the claim.
    pub(super) part: Option<&'x FxHashSet<Branch>>,
    /// The most convex sets of one invariant.
    pub(super) most_parts: usize,
    pub(super) most: Effort,
    pub(super) interrupt: &'x Interrupt,
}

/// What an analysis has found so far.
#[derive(Default)]
pub(super) struct Findings {
    /// The edges that runs may take.
    pub(super) taken: FxHashSet<Branch>,
    /// For the head of each loop, functions that are not negative after any turn, and likewise for each exit of a recursive call.
    pub(super) invariants: IndexMap<SymbolicId, Vec<Affine>>,
    /// Whether an update has wrapped a variable around.
    pub(super) has_wrapped: bool,
}

/// Why an analysis has not shown the claim.
#[derive(Clone, Copy, Debug)]
pub(super) enum Setback {
    Failed(Failure),
    /// A guess of a stride may be wrong.
    OffStride,
}

struct Analysis<'x, 'a, C> {
    task: Task<'x>,
    machine: &'x Machine<'a>,
    variables: &'x FxHashMap<SymbolicId, Variables>,
    limits: Limits<'x>,
    /// What has come along the edges into each state since it was last visited.
    inbox: FxHashMap<SymbolicId, Vec<C>>,
    /// How many loops the analysis is within, and what each deep one has come to in the current search for an invariant.
    depth: usize,
    deep: FxHashMap<SymbolicId, C>,
    invariants: IndexMap<SymbolicId, C>,
    /// For each exit, its summary, and what has come to it in this pass.
    summaries: IndexMap<SymbolicId, Disjuncts<C>>,
    exits: IndexMap<SymbolicId, Vec<C>>,
    found: Findings,
    work: usize,
}

/// Adds its work to `work`, which has that of the earlier analyses.
pub(super) fn analyse<C: Convex>(
    task: Task,
    machine: &Machine,
    variables: &FxHashMap<SymbolicId, Variables>,
    work: &mut usize,
) -> (Result<(), Setback>, Findings) {
    let (limits, (inbox, depth, deep, invariants, summaries, exits, found)) =
        (Limits::of(task.flow, variables, machine), Default::default());
    let mut analysis = Analysis::<C> {
        task,
        machine,
        variables,
        limits,
        inbox,
        depth,
        deep,
        invariants,
        summaries,
        exits,
        found,
        work: *work,
    };
    let result = analysis.run();
    *work = analysis.work;
    (result, analysis.found)
}

impl<C: Convex> Analysis<'_, '_, C> {
    fn effort(&self) -> Effort {
        Work::Polyhedra(self.work).effort()
    }

    fn run(&mut self) -> Result<(), Setback> {
        let (flow, terms) = (self.task.flow, &self.machine.interpreter.terms);
        let (elements, none) = (flow.loop_nest(), Variables::default());
        loop {
            self.follow(Case::new(terms, self.task.classes, C::everything(0), &none), flow.start, None)?;
            self.pass(&elements, None)?;
            if !self.grow_summaries() {
                break;
            }
            self.inbox.clear();
            self.invariants.clear();
        }
        self.invariants.extend(self.summaries.iter().map(|(&exit, it)| (exit, C::hull(&it.sets(), &mut 0))));
        self.found.invariants =
            self.invariants.iter().map(|(&state, it)| (state, it.constraints())).collect();
        Ok(())
    }

    /// Returns whether any has grown.
    fn grow_summaries(&mut self) -> bool {
        let mut has_grown = false;
        for (exit, values) in std::mem::take(&mut self.exits) {
            let values = Vec::from_iter(values.into_iter().map(|it| self.within_ranges(exit, it)));
            let mut summary = std::mem::take(self.summaries.entry(exit).or_default());
            has_grown |= self.absorb(exit, &mut summary, values);
            self.summaries[&exit] = summary;
        }
        has_grown
    }

    /// Makes the guess at what a state holds contain the values. Returns whether it has had to grow.
    fn absorb(&mut self, state: SymbolicId, guess: &mut Disjuncts<C>, values: Vec<C>) -> bool {
        let mut work = self.work;
        let widened = |sets, round, work: &mut usize| self.widened(state, sets, round, work);
        let has_grown = guess.absorb(values, (self.task.most_parts, &mut work), widened);
        self.work = work;
        has_grown
    }

    fn pass(&mut self, elements: &[Element<SymbolicId>], trial: Trial) -> Result<(), Setback> {
        elements.iter().try_for_each(|element| match *element {
            Element::Node(symbolic) => {
                let arrived = self.take_arrived(symbolic);
                self.visit(symbolic, arrived, trial)
            }
            Element::Loop(head, ref body) => {
                self.depth += 1;
                match trial {
                    Some(_) if self.depth > MOST_PEELED_DEPTH => self.resume(head, body, trial)?,
                    _ => self.iterate(head, body, trial)?,
                }
                self.depth -= 1;
                Ok(())
            }
        })
    }

    fn take_arrived(&mut self, symbolic: SymbolicId) -> Vec<C> {
        self.inbox.remove(&symbolic).unwrap_or_default()
    }

    /// One turn of a loop. Returns what comes back to its head.
    fn turn(
        &mut self,
        (head, body): (SymbolicId, &[Element<SymbolicId>]),
        values: Vec<C>,
        trial: Trial,
    ) -> Result<Vec<C>, Setback> {
        self.visit(head, values, trial)?;
        self.pass(body, trial)?;
        Ok(self.take_arrived(head).into_iter().map(|it| self.within_ranges(head, it)).collect())
    }

    /// An invariant is within the ranges of its variables, so what it is to contain must be too.
    fn within_ranges(&self, state: SymbolicId, values: C) -> C {
        Case::new(&self.machine.interpreter.terms, self.task.classes, values, &self.variables[&state])
            .within_ranges()
    }

    fn iterate(
        &mut self,
        head: SymbolicId,
        body: &[Element<SymbolicId>],
        trial: Trial,
    ) -> Result<(), Setback> {
        let entering = self.take_arrived(head);
        let mut returning = self.turn((head, body), entering, trial)?;
        if returning.is_empty() {
            return Ok(());
        }
        let mut own = FxHashSet::from_iter([head]);
        body.iter().for_each(|element| element.for_each_node(&mut |symbolic| _ = own.insert(symbolic)));
        if trial.is_none() {
            self.deep.clear();
        }
        let mut invariant = Disjuncts::default();
        self.absorb(head, &mut invariant, returning.clone());
        loop {
            let later = self.turn((head, body), invariant.sets(), Some(&own))?;
            if !self.absorb(head, &mut invariant, later.clone()) {
                // The invariant is inductive, so a run that comes back has made its first turn or one from there.
                returning.extend(later);
                break;
            }
        }
        if trial.is_none() {
            let all =
                Vec::from_iter(self.invariants.get(&head).cloned().into_iter().chain(returning.clone()));
            let hull = C::hull(&all, &mut self.work);
            self.invariants.insert(head, hull);
        }
        self.turn((head, body), returning, trial).map(drop)
    }

    /// As [`Self::iterate`], from the invariant that the loop had in the last pass.
    fn resume(
        &mut self,
        head: SymbolicId,
        body: &[Element<SymbolicId>],
        trial: Trial,
    ) -> Result<(), Setback> {
        let mut values = self.take_arrived(head);
        let mut invariant = self.deep.get(&head).filter(|_| !values.is_empty()).cloned();
        values.extend(invariant.clone());
        for round in 0.. {
            let returning = self.turn((head, body), values, trial)?;
            let next = match invariant {
                _ if returning.iter().all(|it| invariant.as_ref().is_some_and(|all| all.contains(it))) => {
                    break;
                }
                Some(invariant) => {
                    let mut work = self.work;
                    let next =
                        self.widened(head, [vec![invariant], returning].concat(), round / 2, &mut work);
                    self.work = work;
                    next
                }
                None => C::hull(&returning, &mut self.work),
            };
            self.deep.insert(head, next.clone());
            (values, invariant) = (vec![next.clone()], Some(next));
        }
        Ok(())
    }

    /// The next guess of an invariant. The first of the sets is the last guess, and the others have come back from it.
    fn widened(&self, head: SymbolicId, sets: Vec<C>, round: u32, work: &mut usize) -> C {
        let (invariant, next) = (&sets[0], self.limits.hull(&self.variables[&head], &sets, work));
        *work += next.size() * next.dimension();
        let widened = match round {
            0 => next,
            1..LIMITED_WIDENINGS => self.limits.widened(&self.variables[&head], [invariant, &next]),
            LIMITED_WIDENINGS..MOST_WIDENINGS => {
                Limits::widened_to_orders(&self.variables[&head], [invariant, &next])
            }
            _ => C::everything(next.dimension()),
        };
        self.within_ranges(head, widened)
    }

    /// The same points in few polyhedra.
    fn few(&mut self, parts: Vec<C>) -> Vec<C> {
        let mut kept: Vec<C> = vec![];
        for part in parts {
            self.work += kept.len() * part.size();
            if !kept.iter().any(|it| it.contains(&part)) {
                kept.retain(|it| !part.contains(it));
                kept.push(part);
            }
        }
        if kept.len() <= MOST_DISJUNCTS {
            return kept;
        }
        let groups = groups(vec![], kept, self.task.most_parts, &mut self.work);
        groups.iter().map(|it| C::hull(&it.sets, &mut self.work)).collect()
    }

    fn visit(&mut self, symbolic: SymbolicId, values: Vec<C>, trial: Trial) -> Result<(), Setback> {
        let (location, terms) = (&self.task.flow.locations[&symbolic], &self.machine.interpreter.terms);
        let is_followed = |term| {
            let variables = &self.variables[&symbolic];
            variables.is_whole || terms.symbols(&[term]).into_iter().any(|it| variables.place(it).is_some())
        };
        let condition = location.condition.filter(|&term| terms.facts(term).has_fresh || is_followed(term));
        let values = self.few(values);
        if matches!(location.boundary, Some(Boundary::Exit(_))) && trial.is_none() && !values.is_empty() {
            self.exits.entry(symbolic).or_default().extend(values.clone());
        }
        for values in values {
            let whole = Case::new(terms, self.task.classes, values, &self.variables[&symbolic]);
            let cases = match condition {
                Some(condition) => whole.split(&mut self.work, |case| case.truth(condition)),
                None => vec![(whole.clone(), None)],
            };
            // A condition that has one value tells nothing, and its cases would just crowd out others.
            let cases = match cases.first() {
                Some(&(_, truth)) if cases.iter().all(|it| it.1 == truth) => vec![(whole, truth)],
                _ => cases,
            };
            for (case, truth) in cases {
                for (answer, edge) in self.task.flow.open_edges(symbolic) {
                    if truth.is_some_and(|it| usize::from(it) != answer)
                        || self.fails_under_wrong_prophecy(location, edge)
                    {
                        continue;
                    }
                    if trial.is_none() && self.task.part.is_some_and(|it| it.contains(&(symbolic, answer))) {
                        return Err(Setback::Failed(Failure::TooCoarse));
                    }
                    self.found.taken.extend(trial.is_none().then_some((symbolic, answer)));
                    let is_spared =
                        self.task.part.is_some() || self.task.claim.but_by_chance && location.is_chance;
                    if !is_spared || matches!(edge.target, Target::State(_)) {
                        let returning = answer.checked_sub(1).and_then(|it| location.returns.get(it));
                        for case in self.within_summary(&case, returning) {
                            self.follow(case, edge, trial)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The parts of the case in which an edge is taken, if it is a return.
    fn within_summary<'t>(&mut self, case: &Case<'t, C>, returning: Option<&Return>) -> Vec<Case<'t, C>> {
        let Some(Return { exit, values, .. }) = returning else { return vec![case.clone()] };
        let summary = self.summaries.get(exit).map_or(vec![], Disjuncts::sets);
        let within =
            |set| case.split(&mut self.work, |it| it.assume_among(values, set, &self.variables[exit]));
        summary.iter().flat_map(within).map(|it| it.0).collect()
    }

    /// Whether a run that took the edge would fail under another prophecy too, and so be found there. That does not hold
    /// where the interpreter gives up, since it may know more under the other. The source's prophecy is that at the halt,
    /// since a block that has moved ends just before it would halt.
    fn fails_under_wrong_prophecy(&self, source: &Location, edge: Edge) -> bool {
        let interpreter = &self.machine.interpreter;
        let is_certain = |halt| match halt {
            Halt::Unmodelled(id) => matches!(interpreter.unmodelled(id).cause, Cause::Undefined(_)),
            Halt::Goal | Halt::Miss | Halt::Stopped(_) => true,
        };
        let fails = |halt| is_certain(halt) && (self.task.claim.unwanted)(interpreter, halt);
        source.prophecy.is_some_and(|it| !it.has_come_true())
            && matches!(edge.target, Target::Halt(halt) if fails(halt))
    }

    fn follow(&mut self, mut case: Case<C>, edge: Edge, trial: Trial) -> Result<(), Setback> {
        let machine = self.machine;
        let target = match edge.target {
            _ if self.effort() > self.task.most || self.task.interrupt.is_raised() => {
                return Err(Setback::Failed(Failure::OutOfEffort));
            }
            Target::Halt(halt)
                if trial.is_none() && (self.task.claim.unwanted)(&machine.interpreter, halt) =>
            {
                return Err(Setback::Failed(Failure::TooCoarse));
            }
            Target::State(target) if trial.is_none_or(|states| states.contains(&target)) => target,
            _ => return Ok(()),
        };
        let variables @ Variables { symbols, strides, .. } = &self.variables[&target];
        let (all, terms) = (&machine.update(edge.update).definitions, &machine.interpreter.terms);
        let definitions = &Vec::from_iter(symbols.iter().filter_map(|it| Some(all[terms.old_index(it.0)?])));
        let is_narrowed = |it: &(_, u128)| !it.1.wrapping_add(1).is_power_of_two() && it.1 != u128::MAX;
        for (symbol, greatest) in
            machine.fresh_symbols(edge.update, definitions).into_iter().filter(is_narrowed)
        {
            case.declare(symbol, greatest);
        }
        let update = |case: &mut Case<C>| {
            Vec::from_iter(
                definitions
                    .iter()
                    .zip(symbols)
                    .map(|(&term, &it)| case.copy((term, it.1), variables.is_modular(it))),
            )
        };
        for (mut case, functions) in case.split(&mut self.work, update) {
            self.found.has_wrapped |= symbols.iter().zip(&functions).any(|(&(symbol, _), value)| {
                *value.offset() <= -(IBig::ONE << (terms.width(symbol) as usize - 1))
            });
            let counts = strides.iter().zip(functions).map(|(stride, number)| case.count(number, stride));
            let counts: Vec<_> = counts.collect::<Option<_>>().ok_or(Setback::OffStride)?;
            let image = case.values.image(&counts, &mut self.work);
            self.inbox.entry(target).or_default().extend((!image.is_empty()).then_some(image));
        }
        Ok(())
    }
}
