//! A CTMC up to a time.
//!
//! Runs often stay near the start, as they do where failures are rare. So the first states are tried alone. Each other
//! state then counts as constant, at either end of the values that it can reach, which encloses its true value.

use std::cell::LazyCell;

use dashu::rational::RBig;

use super::uniformised::{Limits, Uniformised};
use super::{Interrupted, Mdp, Solver, Wanted, node, state_of};
use crate::arithmetic::Interval;
use crate::interrupt::{Deadline, Grace};
use crate::{NodeId, NumberId};

/// The first states are tried alone if they are one in so many, and at least [`FEWEST_TRIED`].
const TRIALS: [usize; 3] = [256, 64, 16];
const FEWEST_TRIED: usize = 64;
/// The last trial is left out unless the others have come within this relative width.
const HOPEFUL: f64 = 0.5;
/// The whole chain may converge long before the horizon, which a part of it never does. So if a trial costs more than
/// so many steps of the whole, that gets as much work first.
const COSTLY: u64 = 512;

/// The time up to which a CTMC is followed.
#[derive(Clone, Copy, Debug)]
pub struct Horizon<'a> {
    /// For each state that runs leave.
    pub exit_rates: &'a [NumberId],
    /// It is not negative.
    pub time: &'a RBig,
    /// Whether the values are integrated up to that time, and not read at it.
    pub cumulative: bool,
}

impl Solver<'_> {
    /// The expectation of the finite `values` at the horizon, or of their integral up to it. Runs stay for ever
    /// in a state that `moves` rejects.
    pub fn transient(
        &self,
        horizon: Horizon,
        values: Vec<Interval>,
        moves: impl Fn(usize) -> bool,
        wanted: Wanted,
    ) -> Result<Vec<Interval>, Interrupted> {
        let (mdp, grace) = (&*self.mdp, Grace::new(self.interrupt));
        let states = wanted.states(mdp.states);
        if horizon.time.is_zero() {
            return Ok(states
                .map(|state| if horizon.cumulative { Interval::ZERO } else { values[state] })
                .collect());
        }
        let hulls = mdp.reachable_hulls(&values, &moves, wanted, grace.for_passes())?;
        let changes = |&state: &u32| {
            let Interval { lo, hi } = hulls[state as usize];
            lo < hi && moves(state as usize)
        };
        let changing = (0..mdp.states as u32).filter(changes).collect();
        let mut result: Vec<_> = states.map(|state| hulls[state]).collect();
        let limits =
            Limits { tolerance: self.accuracy.tolerance(), steps: u64::MAX, deadline: grace.for_numerics() };
        Question { mdp, horizon, values, hulls, changing, wanted }.narrow(&mut result, limits);
        if horizon.cumulative {
            result.iter_mut().for_each(|average| *average = average.weighted(Interval::around(horizon.time)));
        }
        Ok(result)
    }
}

struct Question<'a> {
    mdp: &'a Mdp,
    horizon: Horizon<'a>,
    /// By state: its value at the start, and the hull of the values that it reaches.
    values: Vec<Interval>,
    hulls: Vec<Interval>,
    /// The states whose values change over time, in ascending order.
    changing: Vec<u32>,
    wanted: Wanted<'a>,
}

impl Question<'_> {
    /// Narrows what is `known` of each wanted state.
    fn narrow(&self, known: &mut [Interval], limits: Limits) {
        let (changing, wanted) = (&self.changing, self.wanted.states(self.mdp.states));
        let whole = LazyCell::new(|| Uniformised::new(self.mdp, self.horizon, changing));
        let follow_whole = |known: &mut [Interval], steps| {
            let first = |state: u32| self.values[state as usize];
            whole
                .as_ref()
                .is_none_or(|it| it.narrow(known, wanted.clone(), first, Limits { steps, ..limits }))
        };
        let is_within = |known: &[Interval], width| known.iter().all(|it| it.relative_width() <= width);
        for share in TRIALS {
            let (tried, left_out) = changing.split_at(changing.len() / share);
            if tried.len() < FEWEST_TRIED || wanted.clone().any(|state| state >= left_out[0] as usize) {
                continue;
            } else if share == TRIALS[2] && !is_within(known, HOPEFUL) {
                break;
            }
            let Some(part) = Uniformised::new(self.mdp, self.horizon, tried) else { break };
            let cost = 2 * part.steps() / share as u64;
            if cost > COSTLY && follow_whole(known, cost) {
                return;
            }
            let first = |state: u32| match left_out.binary_search(&state) {
                Ok(_) => self.hulls[state as usize],
                Err(_) => self.values[state as usize],
            };
            part.narrow(known, wanted.clone(), first, Limits { tolerance: limits.tolerance / 2.0, ..limits });
            if is_within(known, limits.tolerance) {
                return;
            }
        }
        follow_whole(known, u64::MAX);
    }
}

impl Mdp {
    /// For each state that the `wanted` ones reach, the hull of the values that it reaches in turn.
    fn reachable_hulls(
        &self,
        values: &[Interval],
        moves: &impl Fn(usize) -> bool,
        wanted: Wanted,
        deadline: Deadline,
    ) -> Result<Vec<Interval>, Interrupted> {
        let mut hulls = vec![Interval::EMPTY; self.states];
        for component in self.sccs(wanted, moves, deadline)?.components() {
            let members = component.nodes.iter().map(|&raw| state_of(NodeId::from_raw(raw)));
            let mut hull = Interval::EMPTY;
            for state in members.clone() {
                let successors = self.game.successors(node(state)).iter().filter(|_| moves(state));
                hull =
                    successors.fold(hull.hull(values[state]), |all, &next| all.hull(hulls[state_of(next)]));
            }
            members.for_each(|state| hulls[state] = hull);
        }
        Ok(hulls)
    }
}
