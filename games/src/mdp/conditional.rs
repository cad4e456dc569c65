//! Conditional probabilities, on the product with an automaton for both the formula and the condition.
//!
//! In a chain, that is a quotient of probabilities. An adversary has to get the best quotient, among the strategies
//! under which the condition can hold. So a run that breaks the condition is made to start again, which leaves each
//! strategy with exactly its quotient (Baier, Klein, Klüppelholz and Märcker).

use ltl::{Acceptance, Formula};

use super::draft::Draft;
use super::product::{Product, Sink, ends};
use super::temporal::{Observer, Path, Search};
use super::{Rewards, Solver, Strategy, Unsolved, Values, Wanted};
use crate::interrupt::Grace;
use crate::{Direction, Exact, Interval, Kind, NumberId, Objective};

impl Solver<'_> {
    /// The probability that a run satisfies the formula, given that it satisfies the `condition`, which has the same
    /// atoms. Every state is explored. A strategy is for one wanted state.
    pub fn conditional(
        &mut self,
        path: Path,
        condition: &Formula,
        wanted: Wanted,
        strategy: Strategy,
    ) -> Result<Values, Unsolved> {
        let (grace, none) = (Grace::new(self.interrupt), Rewards::default());
        let mut observer = Observer::new(path, condition, self.mdp.states)?;
        let mut product =
            Product::new((self.mdp, &none), &mut observer, (wanted, usize::MAX), grace.for_passes())?;
        let [holds, given] = [0, 1].map(|formula| observer.automaton.acceptance(formula));
        let mut search = Search::new(&product, &observer, grace.for_passes());
        let mut given_and = |it: Acceptance| search.accepting(&Acceptance::all([given.clone(), it]));
        let (met, unmet) = (given_and(holds.clone())?, given_and(holds.negated())?);
        let void = search.accepting(&given.negated())?;

        let [goals, misses] =
            [(Sink::Goal, &met), (Sink::Miss, &unmet)].map(|it| ends(&product.mdp, it.0, it.1));
        let counts = |state: usize| [goals[state], misses[state]].contains(&Some(Kind::Goal));
        let may_count = product.mdp.may_reach(counts, grace.for_passes())?;
        if let Some(place) = product.roots.iter().position(|&root| !may_count[root as usize]) {
            return Err(Unsolved::ImpossibleCondition(wanted.state(place)));
        }
        let is_chain = (0..product.mdp.states).all(|state| product.mdp.choices(state).nth(1).is_none());
        if is_chain && strategy.is_none() {
            let mut solver = self.on(&mut product.mdp);
            let [met, unmet] = [goals, misses].map(|ends| {
                solver.unbounded(Objective::Reach, |it| ends[it], &none, Wanted::Some(&product.roots))
            });
            return Ok(shares(met?, unmet?));
        }

        let (objective, mut ends, mut sought, others) = match self.direction {
            Direction::Maximise => (Objective::Reach, goals, met, (Sink::Miss, unmet)),
            Direction::Minimise => (Objective::Avoid, misses, unmet, (Sink::Goal, met)),
        };
        ends[Sink::Void as usize] = None;
        let (mut values, mut choices) = (Vec::new(), Vec::new());
        for root in &product.roots {
            let restarts = void.iter().map(|states| states[0]).chain([Sink::Void as u32]);
            let restarts = restarts.map(|state| (state, vec![(NumberId::ONE, *root)])).collect();
            let (mut mdp, _) =
                Draft::copy_with(&product.mdp, &restarts).finish(product.mdp.numbers().clone());
            let value;
            let asked = (&none, Wanted::Some(std::slice::from_ref(root)));
            (value, choices) = self.on(&mut mdp).unbounded_and_maybe_strategy(
                objective.clone(),
                |it| ends[it],
                asked,
                strategy.is_some(),
            )?;
            values.push(value);
        }
        if let Some(decisions) = strategy {
            let may_gain =
                product.mdp.may_reach(|state| ends[state] == Some(Kind::Goal), grace.for_passes())?;
            if may_gain[product.roots[0] as usize] {
                let restarts = |it: &Vec<u32>| {
                    choices[it[0] as usize] == Some(product.mdp.choices(it[0] as usize).count())
                };
                sought = void.into_iter().filter(restarts).chain(sought).collect();
                choices[Sink::Void as usize] = None;
            } else {
                // All strategies tie, but for those under which the condition never holds.
                let ends = super::product::ends(&product.mdp, others.0, &others.1);
                let mut solver = Solver { direction: Direction::Maximise, ..self.on(&mut product.mdp) };
                (_, choices) =
                    solver.unbounded_with_strategy(Objective::Reach, |it| ends[it], &none, Wanted::All)?;
                sought = others.1;
            }
            decisions.extend(product.decisions(&observer, &choices, &sought));
        }
        Ok(joined(values))
    }
}

fn joined(parts: Vec<Values>) -> Values {
    let exact = |part: &Values| if let Values::Exact(values) = part { Some(values.clone()) } else { None };
    match parts.iter().map(exact).collect::<Option<Vec<_>>>() {
        Some(all) => Values::Exact(all.concat()),
        None => Values::Floats(parts.into_iter().flat_map(Values::into_floats).collect()),
    }
}

/// `a / (a + b)` for each pair of probabilities, which are not both 0.
fn shares(a: Values, b: Values) -> Values {
    let exactly = |pair| match pair {
        (Exact::Finite(a), Exact::Finite(b)) => Exact::Finite(&a / (&a + b)),
        _ => unreachable!("a probability is finite"),
    };
    let enclosed = |(a, b): (Interval, Interval)| match (a, b) {
        (Interval::ZERO, _) => Interval::ZERO,
        (_, Interval::ZERO) => Interval::point(1.0),
        _ => Interval {
            lo: (a.lo / (a.lo + b.hi).next_up()).next_down().max(0.0),
            hi: (a.hi / (a.hi + b.lo).next_down()).next_up().min(1.0),
        },
    };
    match (a, b) {
        (Values::Exact(a), Values::Exact(b)) => Values::Exact(a.into_iter().zip(b).map(exactly).collect()),
        (a, b) => Values::Floats(a.into_floats().into_iter().zip(b.into_floats()).map(enclosed).collect()),
    }
}
