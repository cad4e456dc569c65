//! Long-run averages in a chain: the gain of each bottom component, weighted by the chance of ending there.

use dashu::rational::RBig;

use super::gain::{Bottom, Gain};
use super::{Accuracy, Interrupted, Rewards, Solver, Values, Wanted, state_of};
use crate::arithmetic::Interval;
use crate::graph::Extractor;
use crate::interrupt::Grace;
use crate::{Exact, Game, NodeId, NumberId, Objective};

const TRANSIENT: u32 = u32::MAX;

impl Solver<'_> {
    /// The long-run average of `rates`, which has one for each state. A step takes one unit of time, unless
    /// there are `exit_rates`. The model has no choices, and every state is explored.
    pub fn long_run(
        &mut self,
        rates: &[NumberId],
        exit_rates: Option<&[NumberId]>,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        let (mdp, grace) = (&*self.mdp, Grace::new(self.interrupt));
        let sccs = mdp.sccs(wanted, |_| true, grace.for_passes())?;
        let mut bottom_of = vec![TRANSIENT; mdp.states];
        let mut extractor = Extractor::new(mdp.game.nodes().len());
        let mut gains = Vec::new();
        for component in sccs.segments().filter(|segment| segment.cyclic) {
            grace.for_passes().check()?;
            let (members, number) =
                (component.nodes.iter().map(|&raw| NodeId::from_raw(raw)), gains.len() as u32);
            members.clone().for_each(|member| bottom_of[state_of(member)] = number);
            let mut successors = members.clone().flat_map(|member| mdp.game.successors(member));
            if successors.all(|&next| bottom_of[state_of(next)] == number) {
                let bottom = Bottom { game: &mdp.game, nodes: component.nodes, rates, exit_rates };
                gains.push(bottom.gain(self.accuracy, &mut extractor, grace.for_numerics()));
            } else {
                members.for_each(|member| bottom_of[state_of(member)] = TRANSIENT);
            }
        }

        let exact: Option<Vec<_>> = gains.iter().map(|gain| gain.exact.clone()).collect();
        let count = wanted.states(mdp.states).len();
        if let [Gain { bounds, exact }] = &gains[..] {
            return Ok(match exact.clone().filter(|_| self.accuracy == Accuracy::Exact) {
                Some(gain) => Values::Exact(vec![Exact::Finite(gain); count]),
                None => Values::Floats(vec![*bounds; count]),
            });
        }
        let scale = rates.iter().map(|&rate| mdp.numbers().exact(rate)).fold(&RBig::ONE, Ord::max).clone();
        let mut mean = |gains: Vec<RBig>| self.mean_gain(&bottom_of, &gains, &scale, wanted);
        if let Some(gains) = exact {
            return mean(gains);
        }
        let ends = |end: fn(Interval) -> f64| {
            let rational = |gain: &Gain| RBig::try_from(end(gain.bounds)).unwrap_or_else(|_| scale.clone());
            gains.iter().map(|gain| rational(gain).min(scale.clone())).collect()
        };
        let (lower, upper) = (mean(ends(|it| it.lo))?.into_floats(), mean(ends(|it| it.hi))?.into_floats());
        Ok(Values::Floats(
            lower.iter().zip(upper).map(|(it, upper)| Interval { lo: it.lo, hi: upper.hi }).collect(),
        ))
    }

    /// Reduces the mean gain to a reachability problem. Each bottom component is replaced by a draw that reaches the
    /// goal with the probability `gain / scale`.
    fn mean_gain(
        &mut self,
        bottom_of: &[u32],
        gains: &[RBig],
        scale: &RBig,
        wanted: Wanted,
    ) -> Result<Values, Interrupted> {
        let game = &mut self.mdp.game;
        let coin = |gain: &RBig| {
            let share = gain / scale;
            let [win, lose] = [&share, &(RBig::ONE - &share)].map(|it| game.numbers.intern(it));
            game.add_edges(
                [(win, Game::GOAL), (lose, Game::MISS)].into_iter().filter(|it| it.0 != NumberId::ZERO),
            )
        };
        let coins: Vec<_> = gains.iter().map(coin).collect();
        let replace = |state: usize| coins.get(bottom_of[state] as usize).copied();
        let (shares, _) =
            self.altered(replace, &Rewards::default(), |it| it.solve(Objective::Reach, wanted))?;
        Ok(match shares {
            Values::Floats(shares) => {
                Values::Floats(shares.into_iter().map(|it| it.weighted(Interval::around(scale))).collect())
            }
            Values::Exact(mut shares) => {
                for share in &mut shares {
                    if let Exact::Finite(share) = share {
                        *share *= scale;
                    }
                }
                Values::Exact(shares)
            }
        })
    }
}
