//! An invariant as a few convex sets, which grow apart.
//!
//! In a ring buffer `tail + count - head` is 0 until the head wraps around, and then the ring's size. The hull of both has
//! lost the equation, so a set that is far from an equation of another is not joined to it.

use dashu::integer::IBig;
use games::polyhedra::{Affine, Convex};
use rustc_hash::FxHashSet;

/// A function that is off by so much has wrapped around, where a smaller change comes from a step of a counter.
const FAR: i32 = 12;

/// The functions that are 0 in all of the set. Each comes with its negation.
fn equations<C: Convex>(set: &C) -> Vec<Affine> {
    let constraints = set.constraints();
    let all = FxHashSet::from_iter(&constraints);
    constraints.iter().filter(|&it| all.contains(&-it.clone())).cloned().collect()
}

/// Sets that are to be joined.
pub(super) struct Group<C> {
    /// Those of its first set. In a later group, just the ones that are parallel to the first group's.
    equations: Vec<Affine>,
    pub(super) sets: Vec<C>,
}

/// Puts each of the `others` into the first group that it is not far from. Each of the `leaders` starts a group, and so does
/// a set that fits none, until there are `most`.
pub(super) fn groups<C: Convex>(
    leaders: Vec<C>,
    others: Vec<C>,
    most: usize,
    work: &mut usize,
) -> Vec<Group<C>> {
    let add = |groups: &mut Vec<Group<C>>, set: C| {
        let parallel = |it: &Affine| {
            let most = set.greatest(it)?;
            (set.greatest(&-it.clone())? == -&most).then(|| it.clone() - most)
        };
        let equations = match groups.first() {
            Some(first) => first.equations.iter().filter_map(parallel).collect(),
            None if most > 1 => equations(&set),
            None => vec![],
        };
        groups.push(Group { equations, sets: vec![set] });
    };
    let mut groups = vec![];
    leaders.into_iter().for_each(|set| add(&mut groups, set));
    let mut others =
        Vec::from_iter(others.into_iter().map(|it| (if most > 1 { equations(&it) } else { vec![] }, it)));
    // A large set has no equations by accident, so it tells best what belongs with it.
    others.sort_by_key(|it| it.0.len());
    for (own, set) in others {
        let is_far = |set: &C, it: &Affine| set.greatest(it).is_some_and(|most| most <= -IBig::from(FAR));
        *work += set.size() * groups.iter().map(|it| it.equations.len()).sum::<usize>();
        let fits = |group: &Group<C>| {
            !group.equations.iter().any(|it| is_far(&set, it))
                && !own.iter().any(|it| is_far(&group.sets[0], it))
        };
        match groups.iter().position(fits) {
            None if groups.len() < most => add(&mut groups, set),
            place => groups[place.unwrap_or(most - 1)].sets.push(set),
        }
    }
    groups
}

/// Sets that only grow, each with the number of times that it has.
pub(super) struct Disjuncts<C>(Vec<(C, u32)>);

impl<C> Default for Disjuncts<C> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<C: Convex> Disjuncts<C> {
    pub(super) fn sets(&self) -> Vec<C> {
        self.0.iter().map(|it| it.0.clone()).collect()
    }

    /// Makes at most `most` sets hold the values, and returns whether they had to grow. `widened` gives a set that holds
    /// several, of which the first has grown so often.
    pub(super) fn absorb(
        &mut self,
        mut values: Vec<C>,
        (most, work): (usize, &mut usize),
        mut widened: impl FnMut(Vec<C>, u32, &mut usize) -> C,
    ) -> bool {
        let is_held = |it: &C| self.0.iter().any(|own| own.0.contains(it));
        if values.iter().all(is_held) {
            return false;
        }
        values.retain(|it| most == 1 || !is_held(it));
        for (place, Group { sets, .. }) in groups(self.sets(), values, most, work).into_iter().enumerate() {
            match self.0.get_mut(place) {
                Some(_) if sets.len() == 1 => {}
                Some((set, rounds)) => (*set, *rounds) = (widened(sets, *rounds, work), *rounds + 1),
                None => self.0.push((C::hull(&sets, work), 0)),
            }
        }
        true
    }
}
