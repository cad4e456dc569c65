//! Digital clocks: where no comparison is strict, time may as well pass in whole units (Kwiatkowska, Norman, Parker
//! and Sproston, 2006). That makes the automaton an MDP.

use dashu::base::Gcd;
use games::{Bounds, Direction, Interrupt, Reason};

use super::automaton::{Automaton, Condition};
use super::traps::cut_off;
use super::{avoids_goal, broken_invariant, time_lock, verdict, zeno_lock};
use crate::check::{self, Answer, Demand};
use crate::explicit::{self, Needs, Space};
use crate::expr::{Op, Type, Value};
use crate::query::{Measure, Quantity, Query, Until};
use crate::refinement::quantity;
use crate::system::{Assignment, Branch, Command, RewardItem, Synchronisation, Variable};
use crate::{Diagnostic, Expr, ModelKind, Place, Stop, System};

/// An automaton and one of its properties, with digital clocks.
pub struct Digital {
    /// The MDP. Its last action lets time pass.
    pub system: System,
    property: Expr,
    /// The property without its deadline. It decides which states are explored, so that a time-lock after the deadline
    /// is found too.
    unbounded: Expr,
    /// Whether the adversary wants to avoid the goal. Without a deadline, it could then gain by making time stand
    /// still.
    avoids_goal: bool,
    has_deadline: bool,
}

impl Digital {
    /// Refuses an automaton for which digital clocks are not exact.
    pub fn new(timed: &System, property: Option<&Expr>) -> Result<Self, Diagnostic> {
        let (place, quantity) = (timed.invariant.place, property.map(quantity).transpose()?);
        let automaton = Automaton::new(timed, quantity.map(|it| &it.measure))?;
        if let Some(own) = quantity.filter(|_| automaton.ends.is_some())
            && (avoids_goal(own)
                || own.measure.formulas().iter().rev().skip(1).any(|it| automaton.reads_clock(it)))
        {
            let message =
                "with digital clocks, a property may read a clock only in a goal that the adversary seeks";
            return Err(Diagnostic::new(message, own.place));
        }
        let deadline =
            quantity.zip(property).map(|(it, property)| automaton.deadline(&it.measure, property.place));
        let deadline = deadline.transpose()?.flatten();
        refuse_open(&automaton, property.filter(|_| deadline.is_some_and(|it| it.1)))?;
        let unit = automaton
            .unit
            .max(u32::from(automaton.unit == 0))
            .gcd(deadline.map_or(0, |it| it.0.unsigned_abs())) as i32;

        let mut system = System { kind: ModelKind::Mdp, clocks: Vec::new(), ..timed.clone() };
        let mut clocks: Vec<_> =
            timed.clocks.iter().copied().zip(automaton.ceilings[1..].iter().copied()).collect();
        let int = |value| Expr::constant(Value::Int(value), Type::Int, place);
        let variable = |index| Expr::variable(index, Type::Int, place);
        if let Some((time, _)) = deadline {
            clocks.push((system.variables.len(), time));
            let starts = Expr::apply(Op::Equal, vec![variable(system.variables.len()), int(0)], place)?;
            system.initial = Expr::apply(Op::And, vec![system.initial, starts], place)?;
            system.variables.push(Variable { name: "\"time\"".to_owned(), ty: Type::Int, low: 0, high: 0 });
        }
        // One value stands for all that are above a clock's ceiling.
        clocks.iter().for_each(|&(clock, ceiling)| system.variables[clock].high = ceiling + unit);
        let capped =
            |clock: usize, value| Expr::apply(Op::Min, vec![value, int(system.variables[clock].high)], place);
        let assignments =
            system.commands.iter_mut().flat_map(|it| &mut it.branches).flat_map(|it| &mut it.assignments);
        for assignment in assignments.filter(|it| automaton.clock(it.variable).is_some()) {
            assignment.value = capped(assignment.variable, assignment.value.clone())?;
        }
        let later = |clock| Expr::apply(Op::Add, vec![variable(clock), int(unit)], place);
        let tick = |&(variable, _): &(usize, i32)| {
            Ok(Assignment { variable, value: capped(variable, later(variable)?)?, place })
        };
        let branches = vec![Branch {
            weight: int(1),
            assignments: clocks.iter().map(tick).collect::<Result<_, Diagnostic>>()?,
            rewards: Vec::new(),
        }];
        let mut guard =
            timed.invariant.substituted(&|index| automaton.clock(index).and_then(|_| later(index).ok()))?;
        if timed.may_break_invariant {
            guard = Expr::apply(Op::And, vec![timed.invariant.clone(), guard], place)?;
        }

        let action = Some(system.actions.len());
        system.synchronisations.push(Synchronisation { action, parts: vec![vec![system.commands.len()]] });
        system.commands.push(Command { guard, branches, has_rates: false, place });
        system.actions.push("time".to_owned());
        for structure in &mut system.rewards {
            for RewardItem { guard, value } in std::mem::take(&mut structure.states) {
                let value = Expr::apply(
                    Op::Multiply,
                    vec![value, Expr::constant(Value::Int(unit), Type::Real, place)],
                    place,
                )?;
                structure.moves.push((action, RewardItem { guard, value }));
            }
        }
        let is_late = deadline.map(|(time, _)| {
            Expr::apply(Op::Greater, vec![variable(system.variables.len() - 1), int(time)], place)
        });
        let (avoids_goal, has_deadline) = (quantity.is_some_and(avoids_goal), deadline.is_some());
        let ask = |is_late| property.map_or(Ok(Expr::truth(true, place)), |it| untimed(it, is_late));
        let unbounded = ask(has_deadline.then(|| Expr::truth(false, place)))?;
        let property = ask(is_late.transpose()?)?;
        Ok(Self { system, property, unbounded, avoids_goal, has_deadline })
    }

    /// Its states, as far as the property needs them, or the `whole`. Refuses a time-lock.
    pub fn explore(
        &self,
        whole: bool,
        interrupt: &Interrupt,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Space, Stop> {
        let own = Needs { origins: true, ..Needs::of(std::slice::from_ref(&self.unbounded)) };
        let mut space = explicit::explore(
            &self.system,
            &if whole { Needs::all(&self.system) } else { own },
            interrupt,
            progress,
        )?;
        let broken = check::satisfying(&mut space, &self.system.invariant.not()?, interrupt)?;
        let fault = broken
            .first()
            .filter(|_| !self.system.may_break_invariant)
            .map(|&state| (broken_invariant(&self.system), state));
        let fault = fault.or(space.deadlocks.first().map(|&state| (time_lock(&self.system), state)));
        match fault.or_else(|| Some((zeno_lock(&self.system), self.trap(&space)?))) {
            Some((fault, state)) => Err(space.layout.in_state(fault, space.state(state as usize)).into()),
            None => Ok(space),
        }
    }

    /// Checks the property in its states.
    pub fn check(
        &self,
        space: &mut Space,
        demand: Demand,
        interrupt: &Interrupt,
        progress: &mut dyn FnMut(Bounds),
    ) -> Result<Answer, Stop> {
        if !self.avoids_goal || self.has_deadline || !self.can_stand_still(space) {
            return check::check(space, &self.property, demand, interrupt, progress);
        }
        // The value found is that of all adversaries, with those that stop time. It bounds the value on one side.
        let answer = check::check(space, &self.property, demand, interrupt, &mut |_| {})?;
        let (Quantity { measure, direction, .. }, Bounds { lower, upper }) =
            (quantity(&self.property)?, answer.bounds);
        let bounds = match direction {
            // Every adversary gets to the goal, so none stops time.
            _ if matches!(measure, Measure::Reward(..)) && upper.is_finite() => return Ok(answer),
            Direction::Minimise => Bounds { lower, upper: 1.0 },
            Direction::Maximise => Bounds { lower: 0.0, upper },
        };
        let reason = if interrupt.is_raised() { Reason::Interrupted } else { Reason::Stuck };
        Ok(verdict(&self.property, bounds, None, demand, reason))
    }

    /// The action that lets time pass.
    fn tick(&self) -> Option<usize> {
        Some(self.system.actions.len() - 1)
    }

    /// A state from which time never passes again, and no run gets to a state that decides the property.
    fn trap(&self, space: &Space) -> Option<u32> {
        let (mut origins, mut sources) = (space.origins.iter(), vec![Vec::new(); space.states()]);
        let mut pending =
            Vec::from_iter((0..space.states()).filter(|&it| space.mdp.choices(it).count() == 0));
        for state in 0..space.states() {
            for ((_, edges), origin) in space.mdp.choices(state).zip(&mut origins) {
                match origin.action == self.tick() {
                    true => pending.push(state),
                    false => edges.for_each(|(_, next)| sources[next].push(state)),
                }
            }
        }
        cut_off(pending, &sources).next().map(|state| state as u32)
    }

    /// Whether some states have choices, other than that to let time pass, that keep a run among them.
    fn can_stand_still(&self, space: &Space) -> bool {
        let (mut origins, tick) = (space.origins.iter(), self.tick());
        let (mut options, mut users, mut owners) =
            (vec![0; space.states()], vec![Vec::new(); space.states()], Vec::new());
        for (state, count) in options.iter_mut().enumerate() {
            for ((_, edges), _) in
                space.mdp.choices(state).zip(&mut origins).filter(|(_, origin)| origin.action != tick)
            {
                edges.for_each(|(_, next)| users[next].push(owners.len()));
                owners.push(Some(state));
                *count += 1;
            }
        }
        let mut dropped: Vec<_> = (0..space.states()).filter(|&state| options[state] == 0).collect();
        while let Some(state) = dropped.pop() {
            for owner in users[state].iter().filter_map(|&choice| owners[choice].take()) {
                options[owner] -= 1;
                dropped.extend((options[owner] == 0).then_some(owner));
            }
        }
        options.iter().any(|&count| count > 0)
    }
}

/// Refuses a strict comparison, one of two clocks, and an invariant that may have gaps.
fn refuse_open(automaton: &Automaton, strict_deadline: Option<&Expr>) -> Result<(), Diagnostic> {
    fn gap(condition: &Condition) -> Option<Place> {
        let (Condition::All(parts) | Condition::Any(parts)) = condition else { return None };
        let mut firsts = parts.iter().filter_map(|part| part.comparisons().first().map(|it| it.place));
        firsts
            .nth(1)
            .filter(|_| matches!(condition, Condition::Any(_)))
            .or_else(|| parts.iter().find_map(gap))
    }
    let goal = automaton.ends.as_ref().map(|[reached, _]| reached);
    let mut comparisons =
        automaton.guards.iter().chain([&automaton.invariant]).chain(goal).flat_map(Condition::comparisons);
    if let Some(diagonal) = comparisons.clone().find(|it| it.other > 0) {
        return Err(Diagnostic::new(
            "digital clocks cannot handle a comparison of two clocks",
            diagonal.place,
        )
        .note("expected rewards and `--engine explicit` stop counting a clock at its greatest constant"));
    }
    let strict = comparisons.find(|it| matches!(it.op, Op::Less | Op::Greater)).map(|it| it.place);
    if let Some(place) = strict.or(strict_deadline.map(|it| it.place)) {
        let why = "expected rewards and `--engine explicit` let time pass in whole units, which miss the moments next to a strict bound";
        return Err(Diagnostic::new("digital clocks cannot handle a strict comparison", place)
            .note(why)
            .hint("compare with `<=`, `=` or `>=`"));
    }
    gap(&automaton.invariant).map_or(Ok(()), |place| {
        Err(Diagnostic::new("the invariant has gaps, or is no conjunction of bounds", place))
    })
}

/// Rewrites a property with a deadline as an unbounded until, in which `is_late` tells that the deadline has passed. An
/// adversary that avoids the goal then has to reach a late state, so it gains nothing by making time stand still.
fn untimed(property: &Expr, is_late: Option<Expr>) -> Result<Expr, Diagnostic> {
    let (Some(is_late), own @ Quantity { measure: Measure::Until(until), direction, place }) =
        (is_late, quantity(property)?)
    else {
        return Ok(property.clone());
    };
    let apply = |op, operands| Expr::apply(op, operands, property.place);
    let reached = apply(Op::And, vec![until.goal.clone(), is_late.not()?])?;
    let missed = apply(Op::And, vec![reached.not()?, apply(Op::Or, vec![is_late, until.stay.not()?])?])?;
    let (goal, other) = if avoids_goal(own) { (missed, reached) } else { (reached, missed) };
    let is_negated = until.is_negated != avoids_goal(own);
    let until = Until { is_negated, stay: other.not()?, goal, from: None, to: None, ends_strictly: false };
    let quantity = Quantity { measure: Measure::Until(until), direction: *direction, place: *place };
    let query = match property.as_query() {
        Some(Query::Threshold(_, op, bound)) => Query::Threshold(quantity, *op, bound.clone()),
        _ => Query::Value(quantity),
    };
    Expr::query(query, property.ty, property.place)
}
