//! Regions of memory, and sets of them.

use crate::cfg::{FunctionId, NodeId, SlotId, StaticId};

/// All the objects that come from one declaration or one allocation site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Region {
    Static(StaticId),
    Slot(FunctionId, SlotId),
    Allocated(FunctionId, NodeId),
    Function(FunctionId),
    /// All that functions with no body return.
    Foreign,
}

/// The low bits of a region's index, which choose its bit in a block.
const BIT_BITS: u32 = u64::BITS.ilog2();
/// The rest of the index, which is the low part of a block's number.
const BLOCK_BITS: u32 = u32::BITS - BIT_BITS;

impl Region {
    /// The number of its block and its bit there. They ascend as regions do.
    fn place(self) -> (u64, u32) {
        let (kind, owner, index): (u64, _, _) = match self {
            Self::Static(id) => (0, 0, id.raw()),
            Self::Slot(owner, id) => (1, owner.raw(), id.raw()),
            Self::Allocated(owner, id) => (2, owner.raw(), id.raw()),
            Self::Function(id) => (3, 0, id.raw()),
            Self::Foreign => (4, 0, 0),
        };
        let group = kind << u32::BITS | u64::from(owner);
        (group << BLOCK_BITS | u64::from(index >> BIT_BITS), index % u64::BITS)
    }

    fn at(block: u64, bit: u32) -> Self {
        let (group, index) = (block >> BLOCK_BITS, (block as u32) << BIT_BITS | bit);
        let owner = FunctionId::from_raw(group as u32);
        match group >> u32::BITS {
            0 => Self::Static(StaticId::from_raw(index)),
            1 => Self::Slot(owner, SlotId::from_raw(index)),
            2 => Self::Allocated(owner, NodeId::from_raw(index)),
            3 => Self::Function(FunctionId::from_raw(index)),
            _ => Self::Foreign,
        }
    }
}

/// A sparse bitmap: the blocks that are not empty, by ascending number.
///
/// In a program that formats text, most values are tainted by hundreds of string literals. Those are
/// neighbours, so a union takes a few words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RegionSet {
    blocks: Vec<(u64, u64)>,
    /// Whether the [escaped](super::escape) regions are members too, which are not listed.
    pub(super) has_escaped: bool,
}

impl RegionSet {
    pub(crate) fn is_empty(&self) -> bool {
        self.blocks.is_empty() && !self.has_escaped
    }

    pub(super) fn escaped() -> Self {
        Self { blocks: Vec::new(), has_escaped: true }
    }

    /// Lists the escaped regions, if it has them.
    pub(super) fn resolve(&mut self, escaped: &Self) {
        if std::mem::take(&mut self.has_escaped) {
            self.union(escaped);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(|it| it.1.count_ones() as usize).sum()
    }

    pub(crate) fn insert(&mut self, region: Region) {
        let (block, bit) = region.place();
        self.add(&[(block, 1 << bit)]);
    }

    pub(crate) fn contains(&self, region: Region) -> bool {
        let (block, bit) = region.place();
        self.blocks.binary_search_by_key(&block, |it| it.0).is_ok_and(|at| self.blocks[at].1 >> bit & 1 == 1)
    }

    pub(crate) fn union(&mut self, other: &Self) {
        self.add(&other.blocks);
        self.has_escaped |= other.has_escaped;
    }

    fn add(&mut self, blocks: &[(u64, u64)]) {
        let mut at = 0;
        for &(block, bits) in blocks {
            at += self.blocks[at..].iter().take_while(|it| it.0 < block).count();
            match self.blocks.get_mut(at) {
                Some(own) if own.0 == block => own.1 |= bits,
                _ => self.blocks.insert(at, (block, bits)),
            }
        }
    }

    /// In ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Region> {
        self.blocks.iter().flat_map(|&(block, bits)| {
            let remainders =
                std::iter::successors(Some(bits), |it| Some(it & (it - 1)).filter(|&it| it != 0));
            remainders.map(move |it| Region::at(block, it.trailing_zeros()))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_union_has_the_members_of_both_in_order() {
        let (mut halves, mut all) = ([RegionSet::default(), RegionSet::default()], BTreeSet::new());
        for (turn, index) in [64, 0, 63, 1 << 31, 65, 7, 0, 4096].into_iter().enumerate() {
            let owner = FunctionId::from_raw(index ^ 5);
            for region in [
                Region::Function(owner),
                Region::Static(StaticId::from_raw(index)),
                Region::Allocated(owner, NodeId::from_raw(index)),
                Region::Slot(owner, SlotId::from_raw(index)),
            ] {
                halves[turn % 2].insert(region);
                all.insert(region);
            }
        }
        let [mut union, other] = halves;
        union.union(&other);
        assert_eq!(Vec::from_iter(union.iter()), Vec::from_iter(all));
    }
}
