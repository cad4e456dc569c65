//! The locations and edges of one instance of an automaton.

use dashu::rational::RBig;
use indexmap::IndexMap;

use super::declarations::Scope;
use super::json::Json;
use super::update::Write;
use crate::explicit::{is_rounded_one, wrong_sum};
use crate::expr::{Node, Op, Proviso, Type, Value};
use crate::{Diagnostic, Expr, ModelKind, Place};

/// Its expressions may still read transient slots.
pub(super) struct Automaton<'a> {
    /// Holds of its initial locations and its restriction of the initial states.
    pub(super) initial: Expr,
    /// For each location that has one, its condition for time to pass.
    pub(super) invariants: Vec<Expr>,
    /// What the locations give to transient slots, each under the condition of being there.
    pub(super) transient_values: Vec<Write>,
    pub(super) edges: Vec<Edge<'a>>,
}

pub(super) struct Edge<'a> {
    pub(super) action: Option<&'a Json>,
    /// With the test of its location.
    pub(super) guard: Expr,
    pub(super) has_rate: bool,
    pub(super) destinations: Vec<Destination>,
    pub(super) place: Place,
}

pub(super) struct Destination {
    /// Its probability, times the rate of its edge.
    pub(super) weight: Expr,
    /// Its writes, with that of the location, for each way in which its selections can go.
    pub(super) variants: Vec<Vec<Write>>,
}

struct Lowering<'a, 'b> {
    scope: &'b mut Scope<'a>,
    locations: IndexMap<&'a str, &'a Json>,
    /// The slot of the location, unless there is just one.
    slot: Option<usize>,
}

impl<'a> Automaton<'a> {
    pub(super) fn new(scope: &mut Scope<'a>, element: usize) -> Result<Self, Diagnostic> {
        let (json, slot) = (scope.elements[element].automaton, scope.elements[element].location);
        let mut locations = IndexMap::new();
        for location in json.field("locations")?.array()? {
            let name = location.object(&["name", "time-progress", "transient-values"])?.text("name")?;
            if locations.insert(name, location).is_some() {
                return Err(location.error(format!("there are two locations named `{name}`")));
            }
        }
        scope.current = Some(element);
        let automaton = Lowering { scope, locations, slot }.automaton(json);
        scope.current = None;
        automaton
    }
}

impl<'a> Lowering<'a, '_> {
    fn automaton(&mut self, json: &'a Json) -> Result<Automaton<'a>, Diagnostic> {
        let starts = json.field("initial-locations")?;
        let is_initial = starts.array()?.iter().map(|it| self.is_at(it)).collect::<Result<Vec<_>, _>>()?;
        if is_initial.is_empty() {
            return Err(starts.error("an automaton needs an initial location"));
        }
        let mut initial = vec![Expr::apply(Op::Or, is_initial, starts.place)?];
        initial.extend(
            json.wrapped("restrict-initial")?.map(|it| self.scope.typed(it, Type::Bool)).transpose()?,
        );

        let (mut invariants, mut transient_values) = (Vec::new(), Vec::new());
        for location in self.locations.clone().into_values() {
            let is_there = self.is_at(location.field("name")?)?;
            if let Some(condition) = location.wrapped("time-progress")? {
                if self.scope.kind != ModelKind::Pta {
                    return Err(condition.error("a condition on time belongs in a model of the type pta"));
                }
                let operands = vec![is_there.not()?, self.scope.typed(condition, Type::Bool)?];
                invariants.push(Expr::apply(Op::Or, operands, condition.place)?);
            }
            for assignment in location.list("transient-values")? {
                for write in self.scope.writes(assignment)? {
                    let read = [write.value.variables(), write.condition.variables()].concat();
                    if write.slot < self.scope.state_slots
                        || read.iter().any(|&it| it >= self.scope.state_slots)
                    {
                        return Err(
                            assignment.error("a location sets only transient variables, and reads none")
                        );
                    }
                    let condition =
                        Expr::apply(Op::And, vec![is_there.clone(), write.condition], write.place)?;
                    transient_values.push(Write { index: 0, condition, ..write });
                }
            }
        }
        let edges = json.field("edges")?.array()?.iter().map(|it| self.edge(it)).collect::<Result<_, _>>()?;
        Ok(Automaton {
            initial: Expr::apply(Op::And, initial, starts.place)?,
            invariants,
            transient_values,
            edges,
        })
    }

    fn number_of(&self, location: &Json) -> Result<Expr, Diagnostic> {
        let name = location.string()?;
        let unknown = || {
            location.error(format!("unknown location `{name}`")).suggest(name, self.locations.keys().copied())
        };
        Ok(Expr::int(self.locations.get_index_of(name).ok_or_else(unknown)? as i32, location.place))
    }

    fn is_at(&self, location: &Json) -> Result<Expr, Diagnostic> {
        let own = self.slot.map_or(Expr::int(0, location.place), |slot| self.scope.read(slot));
        Expr::apply(Op::Equal, vec![own, self.number_of(location)?], location.place)
    }

    fn edge(&mut self, json: &'a Json) -> Result<Edge<'a>, Diagnostic> {
        json.object(&["location", "action", "rate", "guard", "destinations", "assignments"])?;
        let mut guard = vec![self.is_at(json.field("location")?)?];
        guard.extend(json.wrapped("guard")?.map(|it| self.scope.typed(it, Type::Bool)).transpose()?);
        let rate = json.wrapped("rate")?.map(|it| self.scope.typed(it, Type::Real)).transpose()?;
        match (self.scope.kind, &rate) {
            (ModelKind::Ctmc, None) => return Err(json.error("an edge of a CTMC needs a rate")),
            (kind, Some(_)) if !kind.has_rates() => {
                return Err(json.error("an edge with a rate belongs in a ctmc or an ma"));
            }
            _ => {}
        }
        let all = json.field("destinations")?.array()?;
        let mut destinations =
            all.iter().map(|it| self.destination(it, json)).collect::<Result<Vec<_>, _>>()?;
        if destinations.is_empty() {
            return Err(json.error("an edge needs a destination"));
        } else if let Some(rate) = &rate {
            multiply_by(rate, &mut destinations, json.place)?;
        }
        let has_selection = destinations.iter().any(|it| it.variants.len() > 1);
        if has_selection && (rate.is_some() || !self.scope.kind.has_adversary()) {
            return Err(
                json.error("a selection is not supported in a Markov chain, or on an edge with a rate")
            );
        }
        let guard = Expr::apply(Op::And, guard, json.place)?;
        Ok(Edge {
            action: json.get("action"),
            guard,
            has_rate: rate.is_some(),
            destinations,
            place: json.place,
        })
    }

    /// Storm allows assignments on the `edge` itself, which go with each destination.
    fn destination(&mut self, json: &'a Json, edge: &'a Json) -> Result<Destination, Diagnostic> {
        let location = json.object(&["location", "probability", "assignments"])?.field("location")?;
        let weight = json
            .wrapped("probability")?
            .map_or(Ok(Expr::int(1, json.place)), |it| self.scope.typed(it, Type::Real))?;
        let assignments: Vec<_> = edge.list("assignments")?.iter().chain(json.list("assignments")?).collect();
        let (mut variants, value, place) =
            (self.scope.variants(&assignments)?, self.number_of(location)?, location.place);
        if let Some(slot) = self.slot {
            // It comes last, since the assignments read the transient values of the location that is left.
            let write = Write { index: i32::MAX, slot, condition: Expr::truth(true, place), value, place };
            variants.iter_mut().for_each(|writes| writes.push(write.clone()));
        }
        Ok(Destination { weight, variants })
    }
}

/// Turns probabilities into rates. The engines check the sum of a command's probabilities, so here that must be done
/// for them.
fn multiply_by(rate: &Expr, destinations: &mut [Destination], place: Place) -> Result<(), Diagnostic> {
    let apply = |op, operands| Expr::apply(op, operands, place);
    // A model that was converted from the PRISM language divides each rate by their sum, which may be 0.
    let numerator = |it: &Destination| match &it.weight.node {
        Node::Apply(Op::Divide, operands) if operands[1].is_same_formula(rate) => Some(operands[0].clone()),
        _ => None,
    };
    let numerators: Option<Vec<_>> = destinations.iter().map(numerator).collect();
    let is_sum = |all: &Vec<Expr>| apply(Op::Add, all.clone()).is_ok_and(|sum| sum.is_same_formula(rate));
    if let Some(rates) =
        numerators.filter(|all| is_sum(all) || matches!(&all[..], [only] if only.is_same_formula(rate)))
    {
        destinations.iter_mut().zip(rates).for_each(|(destination, rate)| destination.weight = rate);
        return Ok(());
    }
    let sum = apply(Op::Add, destinations.iter().map(|it| it.weight.clone()).collect())?;
    let is_one = match sum.as_constant() {
        Some(sum) if !is_rounded_one(&sum.real()) => return Err(wrong_sum(sum.real().into_owned(), place)),
        Some(_) => Expr::truth(true, place),
        None => {
            let near = |op, end: u64| {
                let end = RBig::from(end) / RBig::from(1_000_000_000);
                apply(op, vec![sum.clone(), Expr::constant(Value::Real(end), Type::Real, place)])
            };
            apply(Op::And, vec![near(Op::AtLeast, 999_999_999)?, near(Op::AtMost, 1_000_000_001)?])?
        }
    };
    let is_zero = apply(Op::Equal, vec![rate.clone(), Expr::int(0, place)])?;
    for Destination { weight, .. } in destinations {
        let product = apply(Op::Multiply, vec![rate.clone(), weight.clone()])?;
        *weight = match weight.as_constant() {
            Some(_) if is_one.as_truth().is_some() => product,
            _ => {
                let checked =
                    apply(Op::Provided(Proviso::ProbabilitiesSumToOne), vec![is_one.clone(), product])?;
                apply(Op::Choose, vec![is_zero.clone(), Expr::int(0, place), checked])?
            }
        };
    }
    Ok(())
}
