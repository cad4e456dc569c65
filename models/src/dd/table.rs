//! The nodes of all diagrams, each stored once, and a cache of results.

use games::Interrupt;
use rustc_hash::FxHashMap;

/// The index of a node.
pub(super) type Ref = u32;

/// What a leaf holds.
pub(crate) type Bits = [u64; 2];

/// The leaf of all zero bits: false, and 0 of every type.
pub(super) const ZERO: Ref = 0;
/// The leaf true.
pub(super) const TRUE: Ref = 1;
/// The level of a leaf, which is below all others.
pub(super) const LEAF: u32 = u32::MAX - 1;
const FREE: u32 = u32::MAX;
const END: Ref = Ref::MAX;

const FIRST_BUCKETS: usize = 1 << 12;
/// Fewer nodes than this are not worth collecting.
const FIRST_COLLECTION: usize = 1 << 21;
const LARGEST_CACHE: usize = 1 << 22;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) level: u32,
    /// For a leaf, the first child is the index of its value.
    pub(super) children: [Ref; 2],
    /// The next node in its hash bucket, or in the free list.
    next: Ref,
}

/// An operation and its two operands. No operation is 0.
pub(super) type Key = [u32; 3];

pub(super) struct Table {
    nodes: Vec<Node>,
    buckets: Vec<Ref>,
    free: Ref,
    used: usize,
    leaves: Vec<Bits>,
    free_leaves: Vec<u32>,
    /// A result may be overwritten by another.
    cache: Vec<(Key, Ref)>,
    /// How many handles each node has.
    pub(super) roots: FxHashMap<Ref, u32>,
    collect_at: usize,
    most_nodes: usize,
    pub(super) most_work: u64,
    interrupt: Interrupt,
    /// How many results have been computed.
    pub(super) work: u64,
    /// Once this is set, each operation ends at once with a result that means nothing.
    pub(super) has_stopped: bool,
}

#[inline]
fn hash(a: u32, b: u32, c: u32) -> usize {
    let pair = (u64::from(b) << 32 | u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((pair ^ pair >> 29).wrapping_add(a.into()).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize
}

fn hash_of_leaf([a, b]: Bits) -> usize {
    hash(hash(0, (a >> 32) as u32, a as u32) as u32, (b >> 32) as u32, b as u32)
}

impl Table {
    pub(super) fn new(most_nodes: usize, interrupt: &Interrupt) -> Self {
        let mut table = Self {
            nodes: Vec::new(),
            buckets: vec![END; FIRST_BUCKETS],
            free: END,
            used: 0,
            leaves: Vec::new(),
            free_leaves: Vec::new(),
            cache: vec![([0; 3], ZERO); FIRST_BUCKETS],
            roots: [(ZERO, 1), (TRUE, 1)].into_iter().collect(),
            collect_at: FIRST_COLLECTION.min(most_nodes / 2),
            most_nodes: most_nodes.min(1 << 31),
            most_work: u64::MAX,
            interrupt: interrupt.clone(),
            work: 0,
            has_stopped: false,
        };
        assert_eq!([[0, 0], [1, 0]].map(|bits| table.leaf(bits)), [ZERO, TRUE]);
        table
    }

    /// The results that were cached after an interrupt mean nothing, so the cache is emptied.
    pub(super) fn resume(&mut self, interrupt: &Interrupt) -> bool {
        let was_raised = std::mem::replace(&mut self.interrupt, interrupt.clone()).is_raised();
        if was_raised {
            self.cache.fill(([0; 3], ZERO));
            self.has_stopped = false;
        }
        was_raised
    }

    #[inline]
    pub(super) fn get(&self, node: Ref) -> Node {
        self.nodes[node as usize]
    }

    /// The children that `node` has at `level`, which is not below its own.
    #[inline]
    pub(super) fn cofactors(&self, node: Ref, level: u32) -> [Ref; 2] {
        let own = self.get(node);
        if own.level == level { own.children } else { [node; 2] }
    }

    #[inline]
    pub(super) fn bits(&self, node: Ref) -> Option<Bits> {
        let Node { level, children, .. } = self.get(node);
        (level == LEAF).then(|| self.leaves[children[0] as usize])
    }

    #[inline]
    pub(super) fn node(&mut self, level: u32, children: [Ref; 2]) -> Ref {
        if children[0] == children[1] {
            return children[0];
        }
        let hash = hash(level, children[0], children[1]);
        let found = self.find(hash, |node| node.level == level && node.children == children);
        found.unwrap_or_else(|| self.add(hash, level, children))
    }

    pub(super) fn leaf(&mut self, bits: Bits) -> Ref {
        let hash = hash_of_leaf(bits);
        let found =
            self.find(hash, |node| node.level == LEAF && self.leaves[node.children[0] as usize] == bits);
        found.unwrap_or_else(|| {
            let place = self.free_leaves.pop().unwrap_or(self.leaves.len() as u32);
            self.leaves.resize(self.leaves.len().max(place as usize + 1), bits);
            self.leaves[place as usize] = bits;
            self.add(hash, LEAF, [place; 2])
        })
    }

    #[inline]
    fn find(&self, hash: usize, is_wanted: impl Fn(Node) -> bool) -> Option<Ref> {
        let mut at = self.buckets[hash & (self.buckets.len() - 1)];
        while at != END && !is_wanted(self.get(at)) {
            at = self.get(at).next;
        }
        (at != END).then_some(at)
    }

    fn add(&mut self, hash: usize, level: u32, children: [Ref; 2]) -> Ref {
        let bucket = hash & (self.buckets.len() - 1);
        let (node, mut new) = (Node { level, children, next: self.buckets[bucket] }, self.free);
        if new == END {
            new = self.nodes.len() as Ref;
            self.nodes.push(node);
        } else {
            self.free = std::mem::replace(&mut self.nodes[new as usize], node).next;
        }
        self.buckets[bucket] = new;
        self.used += 1;
        if self.used > self.buckets.len() {
            self.link(2 * self.buckets.len());
            self.grow_cache();
        }
        new
    }

    /// Puts each node in its bucket, or among the free ones.
    #[cold]
    fn link(&mut self, buckets: usize) {
        self.buckets.clear();
        self.buckets.resize(buckets, END);
        self.free = END;
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            let first = match node.level {
                FREE => &mut self.free,
                LEAF => {
                    &mut self.buckets[hash_of_leaf(self.leaves[node.children[0] as usize]) & (buckets - 1)]
                }
                level => &mut self.buckets[hash(level, node.children[0], node.children[1]) & (buckets - 1)],
            };
            node.next = std::mem::replace(first, index as Ref);
        }
    }

    /// Doubles the cache by copying it. Each entry is then in both slots that its hash can select, so nothing is
    /// rehashed.
    fn grow_cache(&mut self) {
        if self.cache.len() < LARGEST_CACHE {
            self.cache.extend_from_within(..);
        }
    }

    /// The result for `key`, which is computed unless it is known.
    #[inline]
    pub(super) fn cached(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> Ref) -> Ref {
        let hash = hash(key[0], key[1], key[2]);
        let (known, result) = self.cache[hash & (self.cache.len() - 1)];
        if known == key {
            return result;
        }
        self.work += 1;
        if self.work.is_multiple_of(1 << 12) {
            self.look_around();
        }
        if self.has_stopped {
            return ZERO;
        }
        let result = compute(self);
        let place = hash & (self.cache.len() - 1);
        self.cache[place] = (key, result);
        result
    }

    #[cold]
    fn look_around(&mut self) {
        self.has_stopped |=
            self.used > self.most_nodes || self.work > self.most_work || self.interrupt.is_raised();
        // The cache also grows with the work done. Otherwise an operation that makes few nodes could overflow it, and
        // repeat its work.
        if self.work > 8 * self.cache.len() as u64 {
            self.grow_cache();
        }
    }

    /// Frees the nodes that no handle leads to, if there may be many. No operation is under way.
    pub(super) fn tidy(&mut self) {
        if self.used < self.collect_at {
            return;
        }
        let mut is_live = vec![false; self.nodes.len()];
        let mut pending: Vec<_> = self.roots.keys().copied().collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_live[at as usize], true) && self.get(at).level != LEAF {
                pending.extend(self.get(at).children);
            }
        }
        for (node, _) in
            self.nodes.iter_mut().zip(&is_live).filter(|(node, is_live)| node.level != FREE && !**is_live)
        {
            self.free_leaves.extend((node.level == LEAF).then_some(node.children[0]));
            node.level = FREE;
            self.used -= 1;
        }
        for (key, result) in &mut self.cache {
            if ![key[1], key[2], *result].iter().all(|&node| is_live[node as usize]) {
                *key = [0; 3];
            }
        }
        self.link(self.buckets.len());
        self.collect_at = self.collect_at.max((3 * self.used).min((self.used + self.most_nodes) / 2));
        self.has_stopped |= self.used > self.most_nodes / 4 * 3;
    }
}
