//! The values of the states of a concrete model: a Markov chain, in discrete or continuous time, an MDP, or a Markov
//! automaton.
//!
//! A CTMC is its embedded chain, with an exit rate for each state. A Markov automaton is likewise an MDP with exit
//! rates. The rate 0 marks an *instantaneous* state, which takes no time. Only such a state has several choices.
//!
//! | module | question |
//! | --- | --- |
//! | `unbounded` | reachability, and rewards to a goal or in total |
//! | `bounded`, `transient` with `uniformised`, `deadline` | the same within some steps, or some time in a CTMC or a Markov automaton |
//! | `reward_bounded` | reachability with bounds on what is earned |
//! | `long_run`, with `gain` or `mean_payoff` | long-run averages, without choices or with them |
//! | `temporal`, `conditional` | LTL, on a `product` with an automaton |
//!
//! Invariant: an interval contains its value. It is a point at an end of the scale (0 or 1 for a probability, 0 or
//! infinity for a reward) if and only if the value is that end. So a threshold at those ends needs no precision.

mod bounded;
mod builder;
mod closure;
mod conditional;
mod deadline;
mod distribution;
mod draft;
mod end_components;
mod gain;
mod long_run;
mod mean_payoff;
mod poisson;
mod product;
mod reward_bounded;
mod rows;
mod temporal;
mod transient;
mod unbounded;
mod uniformised;

use dashu::rational::RBig;

pub use builder::{Builder, Target, TooLarge};
pub use deadline::Delay;
pub use distribution::Chain;
pub use poisson::Uniformisation;
pub use reward_bounded::{Limit, RewardBound};
pub use temporal::Path;
pub use transient::Horizon;

use crate::arithmetic::Interval;
use crate::graph::Sccs;
use crate::interrupt::{Deadline, Expired};
use crate::{Direction, Exact, Game, Interrupt, Kind, NodeId, NumberId, Numbers};

/// The node of state 0.
const FIRST: u32 = 3;

/// A game without player 1, whose nodes are the fixed ones, then the states, and then the *draws*: the
/// distributions among which states choose.
#[derive(Clone, Debug)]
pub struct Mdp {
    game: Game,
    states: usize,
}

/// What a run earns on leaving each state and each draw. An empty list stands for zeros.
#[derive(Clone, Debug, Default)]
pub struct Rewards {
    /// By state.
    pub states: Vec<NumberId>,
    /// By draw.
    pub draws: Vec<NumberId>,
}

/// One value for each of some states.
#[derive(Clone, Debug)]
pub enum Values {
    /// Enclosed by floats.
    Floats(Vec<Interval>),
    /// Without rounding.
    Exact(Vec<Exact>),
}

/// How well values are wanted. A solver gives what it can, which may be less.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accuracy {
    /// Only whether they are 0, 1 or infinite.
    Qualitative,
    /// To this relative width.
    Relative(f64),
    /// As fractions.
    Exact,
}

/// The states whose values are wanted.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    /// Every state, in order.
    All,
    /// These.
    Some(&'a [u32]),
}

/// An interrupt left no time for a result.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

/// Why there is no result.
#[derive(Clone, Copy, Debug)]
pub enum Unsolved {
    /// An interrupt left no time for one.
    Interrupted,
    /// The automaton of a formula is past its limits.
    LargeAutomaton,
    /// The product of the model with what a property must remember is past the limits.
    LargeProduct,
    /// From this state, instantaneous states can follow each other for ever, so that time stops.
    Zeno(usize),
    /// From this state, the condition has the probability 0 under every strategy.
    ImpossibleCondition(usize),
}

/// What a strategy does in a state. Where it has several decisions for one state and memory, it draws one of them
/// each time, with equal probabilities.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The state.
    pub state: usize,
    /// What it remembers there.
    pub memory: Memory,
    /// The index of one of the state's [choices](Mdp::choices).
    pub choice: usize,
}

/// What a strategy remembers of the run so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Nothing.
    None,
    /// The state of an automaton, which starts as 0: on arriving at the model's state, and on leaving it.
    Automaton([u32; 2]),
    /// What has been earned, for each bound. With only a lower limit, it is counted until that is met.
    Earned(Vec<RBig>),
}

/// Where a solver adds the decisions of an optimal strategy, if one is wanted.
pub type Strategy<'a> = Option<&'a mut Vec<Decision>>;

/// Computes values in an [`Mdp`]. It may add numbers to the model's table, and undoes every other change.
pub struct Solver<'a> {
    /// The model.
    pub mdp: &'a mut Mdp,
    /// How the adversary plays.
    pub direction: Direction,
    /// How well values are wanted.
    pub accuracy: Accuracy,
    /// When to stop.
    pub interrupt: &'a Interrupt,
}

impl Solver<'_> {
    /// A solver like this one, for another model.
    fn on<'b>(&'b self, mdp: &'b mut Mdp) -> Solver<'b> {
        Solver { mdp, direction: self.direction, accuracy: self.accuracy, interrupt: self.interrupt }
    }
}

impl Mdp {
    /// How many states it has.
    pub fn states(&self) -> usize {
        self.states
    }

    /// Its probabilities, rates and rewards.
    pub fn numbers(&self) -> &Numbers {
        &self.game.numbers
    }

    /// The same, to add to.
    pub fn numbers_mut(&mut self) -> &mut Numbers {
        &mut self.game.numbers
    }

    /// The choices of `state`, each with the number of its draw, if it has one, and its distribution. A state
    /// that was not explored has none.
    pub fn choices(
        &self,
        state: usize,
    ) -> impl Iterator<Item = (Option<usize>, impl Iterator<Item = (NumberId, usize)>)> {
        let (game, own) = (&self.game, node(state));
        let is_chance = game.kind(own) == Kind::Chance;
        (0..if is_chance { 1 } else { game.successors(own).len() }).map(move |index| {
            let next = game.successors(own)[index];
            let draw = state_of(next).checked_sub(self.states);
            let (from, skip, take) = match draw {
                Some(_) => (next, 0, usize::MAX),
                None => (own, index, if is_chance { usize::MAX } else { 1 }),
            };
            (draw, game.edges(from).skip(skip).take(take).map(|(weight, next)| (weight, state_of(next))))
        })
    }

    /// The states that the `wanted` ones reach, each after those that it leads to, unless they share a cycle.
    fn reached(
        &self,
        wanted: Wanted,
        moves: impl Fn(usize) -> bool,
        deadline: Deadline,
    ) -> Result<Vec<u32>, Expired> {
        let moves = |index| index >= self.states || moves(index);
        Ok(self.states_among(self.sccs(wanted, moves, deadline)?.nodes()).collect())
    }

    /// The states of those `nodes` that are no draws.
    fn states_among(&self, nodes: &[u32]) -> impl Iterator<Item = u32> {
        nodes.iter().map(|raw| raw - FIRST).filter(|&index| (index as usize) < self.states)
    }

    /// The components that the `wanted` states reach. A node that `moves` rejects counts as having no edges.
    ///
    /// Most edges lead to a later state. So searches that start from the last state and go backwards are short, and
    /// both they and the passes in the resulting order read memory nearly in sequence.
    fn sccs(
        &self,
        wanted: Wanted,
        moves: impl Fn(usize) -> bool,
        deadline: Deadline,
    ) -> Result<Sccs, Expired> {
        let successors = |raw| {
            let from = NodeId::from_raw(raw);
            let all = if raw < FIRST || moves(state_of(from)) { self.game.successors(from) } else { &[] };
            all.iter().map(|next| next.raw())
        };
        let (len, states) = (self.game.nodes().len(), FIRST..FIRST + self.states as u32);
        let mut is_reached = vec![false; len];
        wanted.states(self.states).for_each(|state| is_reached[node(state).index()] = true);
        let mut passed = Vec::new();
        for own in states.clone() {
            deadline.check_at(own as usize)?;
            let mut from = is_reached[own as usize].then_some(own);
            while let Some(node) = from {
                for next in successors(node) {
                    if !std::mem::replace(&mut is_reached[next as usize], true)
                        && !(own..states.end).contains(&next)
                    {
                        passed.push(next);
                    }
                }
                from = passed.pop();
            }
        }
        let fetching = |raw| {
            successors(raw).for_each(|next| self.game.fetch(NodeId::from_raw(next)));
            successors(raw)
        };
        Sccs::new(len, states.rev().filter(|&raw| is_reached[raw as usize]), fetching, deadline)
    }
}

#[inline]
fn node(state: usize) -> NodeId {
    NodeId::from_raw_unchecked(state as u32 + FIRST)
}

/// The state of a node. Draws are numbered after the states, so a draw gets its own number plus the number of states.
#[inline]
fn state_of(node: NodeId) -> usize {
    (node.raw() - FIRST) as usize
}

impl Rewards {
    /// What is earned on leaving the node whose [`state_of`] is `index`.
    #[inline]
    fn at(&self, index: usize, states: usize) -> NumberId {
        let earned = if index < states { self.states.get(index) } else { self.draws.get(index - states) };
        earned.copied().unwrap_or(NumberId::ZERO)
    }

    fn is_empty(&self) -> bool {
        self.states.is_empty() && self.draws.is_empty()
    }

    fn of_state(&self, state: usize) -> NumberId {
        self.states.get(state).copied().unwrap_or(NumberId::ZERO)
    }

    fn of_draw(&self, draw: Option<usize>) -> NumberId {
        draw.and_then(|draw| self.draws.get(draw)).copied().unwrap_or(NumberId::ZERO)
    }
}

impl Values {
    /// The numbers with these `ids`, in the form that `accuracy` needs.
    pub fn of(ids: impl Iterator<Item = NumberId>, numbers: &Numbers, accuracy: Accuracy) -> Self {
        match accuracy {
            Accuracy::Exact => Self::Exact(ids.map(|id| Exact::Finite(numbers.exact(id).clone())).collect()),
            _ => Self::Floats(ids.map(|id| numbers.interval(id)).collect()),
        }
    }

    /// The same, enclosed by floats.
    pub fn into_floats(self) -> Vec<Interval> {
        match self {
            Self::Floats(floats) => floats,
            Self::Exact(values) => values.iter().map(Exact::enclosure).collect(),
        }
    }
}

impl Accuracy {
    /// The relative width that iteration may leave.
    pub fn tolerance(self) -> f64 {
        match self {
            Self::Qualitative => 1e-4,
            Self::Relative(tolerance) => tolerance,
            Self::Exact => 1e-9,
        }
    }
}

impl Wanted<'_> {
    /// Those states, in a model that has `all`.
    pub fn states(self, all: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let len = if let Self::Some(listed) = self { listed.len() } else { all };
        (0..len).map(move |index| self.state(index))
    }

    /// The one with this place among them.
    #[inline]
    pub fn state(self, index: usize) -> usize {
        if let Self::Some(listed) = self { listed[index] as usize } else { index }
    }

    fn select<T: Clone>(self, all: Vec<T>) -> Vec<T> {
        match self {
            Self::All => all,
            Self::Some(listed) => listed.iter().map(|&state| all[state as usize].clone()).collect(),
        }
    }
}

impl From<Expired> for Interrupted {
    fn from(_: Expired) -> Self {
        Self
    }
}

impl From<Expired> for Unsolved {
    fn from(_: Expired) -> Self {
        Self::Interrupted
    }
}

impl From<Interrupted> for Unsolved {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<ltl::TooLarge> for Unsolved {
    fn from(_: ltl::TooLarge) -> Self {
        Self::LargeAutomaton
    }
}
