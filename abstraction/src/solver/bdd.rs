//! Reduced ordered binary decision diagrams with complement edges (Brace, Rudell and Bryant).
//!
//! All diagrams of a circuit share their nodes and one cache of results, so a gate costs just what is new in it. Nothing
//! is freed: a manager serves one count, and stops at a budget.

use std::hash::BuildHasher;
use std::ops::Not;

use games::Interrupt;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const FIRST_CACHE: usize = 1 << 8;
const STEPS_PER_POLL: u64 = 1 << 16;

/// Twice the number of a node, plus 1 for its complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bdd(u32);

/// The edge for 1 is never a complement, so each function has one diagram.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    variable: u32,
    next: [Bdd; 2],
}

/// Variable 0 is at the top.
pub(super) struct Bdds {
    nodes: Vec<Node>,
    unique: HashTable<u32>,
    /// The operands of `ite` with its result, each at the place of its hash.
    cache: Vec<[Bdd; 4]>,
    /// The results so far that were not in the cache. An operation fails if they would be more than `most_steps`.
    pub(super) steps: u64,
    pub(super) most_steps: u64,
}

impl Bdd {
    pub(super) const TRUE: Self = Self(0);
    pub(super) const FALSE: Self = Self(1);

    pub(super) fn is_constant(self) -> bool {
        self.0 < 2
    }

    fn is_complement(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn negated_if(self, negates: bool) -> Self {
        Self(self.0 ^ u32::from(negates))
    }
}

impl Not for Bdd {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl Bdds {
    pub(super) fn new(most_steps: u64) -> Self {
        let nodes = vec![Node { variable: u32::MAX, next: [Bdd::TRUE; 2] }];
        Self {
            nodes,
            unique: HashTable::new(),
            cache: vec![[Bdd::TRUE; 4]; FIRST_CACHE],
            steps: 0,
            most_steps,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The variable at the top. That of a constant is below all others.
    pub(super) fn top(&self, bdd: Bdd) -> u32 {
        self.nodes[bdd.0 as usize >> 1].variable
    }

    /// The function where `variable` is 0, and where it is 1. No variable of it may lie above that.
    pub(super) fn cofactors(&self, bdd: Bdd, variable: u32) -> [Bdd; 2] {
        let node = self.nodes[bdd.0 as usize >> 1];
        if node.variable == variable {
            node.next.map(|it| it.negated_if(bdd.is_complement()))
        } else {
            [bdd; 2]
        }
    }

    pub(super) fn variable(&mut self, variable: u32) -> Bdd {
        self.node(variable, [Bdd::FALSE, Bdd::TRUE])
    }

    fn node(&mut self, variable: u32, next: [Bdd; 2]) -> Bdd {
        if next[0] == next[1] {
            return next[0];
        }
        let (negates, nodes) = (next[1].is_complement(), &mut self.nodes);
        let node = Node { variable, next: next.map(|it| it.negated_if(negates)) };
        let hash = |&index: &u32| FxBuildHasher.hash_one(nodes[index as usize]);
        let entry =
            self.unique.entry(FxBuildHasher.hash_one(node), |&index| nodes[index as usize] == node, hash);
        let index = *entry.or_insert(nodes.len() as u32).get();
        if index as usize == nodes.len() {
            nodes.push(node);
        }
        Bdd(index << 1).negated_if(negates)
    }

    /// If `f` then `g` else `h`. After a failure, it may be asked again with more steps.
    pub(super) fn ite(&mut self, f: Bdd, g: Bdd, h: Bdd, interrupt: &Interrupt) -> Option<Bdd> {
        let known = |it: Bdd, holds: Bdd| if it.0 >> 1 == f.0 >> 1 { holds.negated_if(it != f) } else { it };
        // Equivalent triples are normalised to one, so that they share an entry of the cache.
        let (f, g, h) = match (known(g, Bdd::TRUE), known(h, Bdd::FALSE)) {
            _ if f.is_constant() => return Some(if f == Bdd::TRUE { g } else { h }),
            (g, h) if g == h => return Some(g),
            (g, h) if g.is_constant() && h.is_constant() => return Some(f.negated_if(g == Bdd::FALSE)),
            (g, h) if h.is_constant() && g < f => {
                (g.negated_if(h == Bdd::TRUE), f.negated_if(h == Bdd::TRUE), h)
            }
            (g, h) if g.is_constant() && h < f => {
                (h.negated_if(g == Bdd::FALSE), g, f.negated_if(g == Bdd::FALSE))
            }
            (g, h) if g == !h && g < f => (g, f, !f),
            (g, h) => (f, g, h),
        };
        let (f, g, h) = if f.is_complement() { (!f, h, g) } else { (f, g, h) };
        let negates = g.is_complement();
        let key = [f, g.negated_if(negates), h.negated_if(negates)];
        let hash = FxBuildHasher.hash_one(key) as usize;
        if let [a, b, c, result] = self.cache[hash & (self.cache.len() - 1)]
            && [a, b, c] == key
        {
            return Some(result.negated_if(negates));
        }
        self.steps += 1;
        if self.steps > self.most_steps || self.steps.is_multiple_of(STEPS_PER_POLL) && interrupt.is_raised()
        {
            return None;
        }
        let variable = key.map(|it| self.top(it)).into_iter().min()?;
        let [f, g, h] = key.map(|it| self.cofactors(it, variable));
        let next = [self.ite(f[0], g[0], h[0], interrupt)?, self.ite(f[1], g[1], h[1], interrupt)?];
        let result = self.node(variable, next);
        if self.cache.len() < self.nodes.len().max(self.steps as usize / 8) {
            // Doubling by a copy puts each entry in both slots that its hash may now select. The spare copy is never
            // looked up.
            self.cache.extend_from_within(..);
        }
        let place = hash & (self.cache.len() - 1);
        self.cache[place] = [key[0], key[1], key[2], result];
        Some(result.negated_if(negates))
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rustc_hash::FxHashMap;

    use super::*;

    #[test]
    fn diagrams_are_equal_just_where_their_truth_tables_are() {
        let (mut bdds, rng) = (Bdds::new(u64::MAX), &mut SmallRng::seed_from_u64(0));
        let table = |variable| (0..16).map(|row: u16| (row >> variable & 1) << row).sum::<u16>();
        let mut all =
            Vec::from_iter((0..4).map(|it| (bdds.variable(it), table(it))).chain([(Bdd::TRUE, u16::MAX)]));
        for _ in 0..20_000 {
            let among = if rng.random() { all.len().min(12) } else { all.len() };
            let [f, g, h] = [(); 3].map(|()| {
                let (bdd, table) = all[rng.random_range(0..among)];
                if rng.random() { (!bdd, !table) } else { (bdd, table) }
            });
            all.push((bdds.ite(f.0, g.0, h.0, &Interrupt::default()).unwrap(), f.1 & g.1 | !f.1 & h.1));
        }
        let (mut by_bdd, mut by_table) = (FxHashMap::default(), FxHashMap::default());
        for (bdd, table) in all {
            assert_eq!(
                (*by_table.entry(table).or_insert(bdd), *by_bdd.entry(bdd).or_insert(table)),
                (bdd, table)
            );
        }
        assert!(by_table.len() > 1000);
    }
}
