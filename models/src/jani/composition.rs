//! Edges become commands.
//!
//! The parts of a synchronisation must be independent. So where one automaton writes what another writes too, or reads
//! at a later index, their edges are multiplied out into the commands of one part.

use std::collections::BTreeMap;

use super::automaton::Edge;
use super::declarations::Scope;
use super::network::{Network, Reward, is_zero, unwritten};
use super::update::{MOST_VARIANTS, Outcome, Write, outcome};
use crate::expr::Op;
use crate::system::{Assignment, Branch, Command};
use crate::{Diagnostic, Expr, Place};

/// The most branches of all commands.
const MOST_BRANCHES: usize = 1 << 22;

/// For each automaton of a synchronisation, the edges that it can take.
pub(super) type Edges<'a, 'b> = Vec<Vec<&'b Edge<'a>>>;

pub(super) struct Composer<'a, 'b> {
    network: &'b Network<'a>,
    scope: &'b Scope<'a>,
    rewards: &'b [Reward],
    pub(super) commands: Vec<Command>,
    branches: usize,
}

/// What some edges touch.
#[derive(Default)]
struct Footprint {
    /// The first index at which each slot is written, and the last at which an assignment reads it.
    writes: BTreeMap<usize, i32>,
    reads: BTreeMap<usize, i32>,
    has_selection: bool,
}

impl Footprint {
    fn of(edges: &[&Edge]) -> Self {
        let mut own = Self::default();
        for destination in edges.iter().flat_map(|it| &it.destinations) {
            own.has_selection |= destination.variants.len() > 1;
            for Write { index, slot, condition, value, .. } in destination.variants.iter().flatten() {
                own.writes.entry(*slot).and_modify(|it| *it = *index.min(it)).or_insert(*index);
                for read in [condition, value].into_iter().flat_map(Expr::variables) {
                    own.reads.entry(read).and_modify(|it| *it = *index.max(it)).or_insert(*index);
                }
            }
        }
        own
    }

    /// A selection is made once all destinations have been drawn, so it depends on all of them.
    fn affects(&self, other: &Self) -> bool {
        let is_touched =
            |(slot, index)| other.writes.contains_key(slot) || other.reads.get(slot) > Some(index);
        self.has_selection || self.writes.iter().any(is_touched)
    }
}

impl<'a, 'b> Composer<'a, 'b> {
    pub(super) fn new(network: &'b Network<'a>, scope: &'b Scope<'a>, rewards: &'b [Reward]) -> Self {
        Self { network, scope, rewards, commands: Vec::new(), branches: 0 }
    }

    /// The commands of each part, given the edges of each automaton that takes part.
    pub(super) fn parts(&mut self, edges: Edges<'a, 'b>) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let prints: Vec<_> = edges.iter().map(|it| Footprint::of(it)).collect();
        // For each reward, the automata that assign to a transient slot which it reads.
        let feeders = |reward: &Reward| {
            let read = reward.on_step.as_ref().map_or(Vec::new(), Expr::variables);
            let feeds = |print: &Footprint| {
                read.iter().any(|it| *it >= self.scope.state_slots && print.writes.contains_key(it))
            };
            (0..prints.len()).filter(|&it| feeds(&prints[it])).collect::<Vec<_>>()
        };
        let feeders: Vec<_> = self.rewards.iter().map(feeders).collect();
        let is_entangled = |&own: &usize| {
            let interacts = |other: usize| {
                other != own && (prints[own].affects(&prints[other]) || prints[other].affects(&prints[own]))
            };
            (0..prints.len()).any(interacts) || feeders.iter().any(|it| it.len() > 1 && it.contains(&own))
        };
        let (entangled, apart): (Vec<_>, Vec<_>) = (0..prints.len()).partition(is_entangled);
        let groups = apart.into_iter().map(|it| vec![it]).chain((!entangled.is_empty()).then_some(entangled));
        let part = |group: Vec<usize>| {
            // Each reward is earned by one part: that of its feeders, or else that of the first automaton.
            let earned: Vec<_> =
                (0..feeders.len()).filter(|&it| group.contains(feeders[it].first().unwrap_or(&0))).collect();
            let (first, place) = (self.commands.len(), edges[group[0]][0].place);
            let choices: Vec<_> = group.iter().map(|&it| &edges[it][..]).collect();
            for together in combinations(&choices, MOST_BRANCHES, place)? {
                self.add_commands(&together.into_iter().copied().collect::<Vec<_>>(), &earned)?;
            }
            Ok((first..self.commands.len()).collect())
        };
        groups.map(part).collect()
    }

    /// The commands of some `edges` that move together: one for each way in which their selections can go.
    fn add_commands(&mut self, edges: &[&Edge], earned: &[usize]) -> Result<(), Diagnostic> {
        let (place, has_rates) = (edges[0].place, edges[0].has_rate);
        let whole = |op, operands: Vec<Expr>| match &operands[..] {
            [only] => self.network.in_state(only),
            _ => self.network.in_state(&Expr::apply(op, operands, place)?),
        };
        let guard = whole(Op::And, edges.iter().map(|it| it.guard.clone()).collect())?;
        let mut branches = Vec::new();
        for destinations in combinations(
            &edges.iter().map(|it| &it.destinations[..]).collect::<Vec<_>>(),
            MOST_BRANCHES,
            place,
        )? {
            let weight = whole(Op::Multiply, destinations.iter().map(|it| it.weight.clone()).collect())?;
            let variants = combinations(
                &destinations.iter().map(|it| &it.variants[..]).collect::<Vec<_>>(),
                MOST_VARIANTS,
                place,
            )?;
            let branch = |writes: Vec<&Vec<Write>>| {
                self.branch(weight.clone(), writes.into_iter().flatten().collect(), earned)
            };
            branches.push(variants.into_iter().map(branch).collect::<Result<Vec<_>, _>>()?);
        }
        for picked in
            combinations(&branches.iter().map(Vec::as_slice).collect::<Vec<_>>(), MOST_VARIANTS, place)?
        {
            self.branches += picked.len();
            if self.branches > MOST_BRANCHES {
                return Err(too_many(place));
            }
            self.commands.push(Command {
                guard: guard.clone(),
                branches: picked.into_iter().cloned().collect(),
                has_rates,
                place,
            });
        }
        Ok(())
    }

    fn branch(&self, weight: Expr, writes: Vec<&Write>, earned: &[usize]) -> Result<Branch, Diagnostic> {
        let outcome =
            outcome(writes, &|slot| self.network.transient_value(slot), &|slot| unwritten(self.scope, slot))?;
        let mut rewards = Vec::new();
        for &index in earned {
            rewards.extend(self.earnings(&self.rewards[index], &outcome)?.map(|amount| (index, amount)));
        }
        let of_state = outcome.into_iter().filter(|it| it.0 < self.scope.state_slots);
        let assignments =
            of_state.map(|(variable, (value, place))| Assignment { variable, value, place }).collect();
        Ok(Branch { weight, assignments, rewards })
    }

    /// What a branch with this `outcome` earns, unless that is 0.
    fn earnings(&self, reward: &Reward, outcome: &Outcome) -> Result<Option<Expr>, Diagnostic> {
        let is_transient = |slot: &usize| *slot >= self.scope.state_slots;
        let is_assigned =
            |it: &&Expr| it.variables().iter().any(|slot| is_transient(slot) && outcome.contains_key(slot));
        let on_the_way = |slot| {
            is_transient(&slot)
                .then(|| outcome.get(&slot).map_or_else(|| unwritten(self.scope, slot), |it| it.0.clone()))
        };
        let on_step = reward.on_step.as_ref().filter(|it| !reward.needs_assignment || is_assigned(it));
        let amounts = [
            on_step.map(|it| it.substituted(&on_the_way)),
            reward.on_exit.as_ref().map(|it| self.network.in_state(it)),
        ];
        let amounts: Vec<_> = amounts.into_iter().flatten().collect::<Result<_, _>>()?;
        let Some(place) = amounts.first().map(|it| it.place) else { return Ok(None) };
        Ok(Some(Expr::apply(Op::Add, amounts, place)?).filter(|it| !is_zero(it)))
    }
}

/// Each way to take one item from each of the `lists`, unless there are more than `most`.
fn combinations<'a, T>(lists: &[&'a [T]], most: usize, place: Place) -> Result<Vec<Vec<&'a T>>, Diagnostic> {
    let count = lists.iter().map(|it| it.len()).fold(1, usize::saturating_mul);
    let combination = |mut rest: usize| {
        let take = |list: &&'a [T]| {
            let item = &list[rest % list.len()];
            rest /= list.len();
            item
        };
        lists.iter().map(take).collect()
    };
    if count > most { Err(too_many(place)) } else { Ok((0..count).map(combination).collect()) }
}

fn too_many(place: Place) -> Diagnostic {
    Diagnostic::new(
        "this edge, its selections and the edges that it shares variables with combine in too many ways",
        place,
    )
}
