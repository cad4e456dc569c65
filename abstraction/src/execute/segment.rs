//! List segments, which stand for runs of like nodes of any length, as in shape analysis.
//!
//! A segment is two *blocks* of one or two nodes each, with any number of further copies of the block between them. No
//! register points to one of its nodes, so no step can touch it. A load that would give such a pointer first *unfolds*
//! the segment: player 1 says whether there is a further copy, and the block at that end becomes ordinary nodes.

use frontend::cfg::Width;

use super::{Byte, Cause, Cell, Interpreter, Life, Object, Pause, Value};
use crate::term::{ObjectId, Opaque, Term, TermId};

/// The key for [`Interpreter::ask`], past those of any access.
const IS_LONGER: u8 = u8::MAX;

/// Where a node lies in its segment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Segment {
    /// The offset of the pointer to the next node.
    pub(super) link: u16,
    /// The nodes in a block.
    pub(super) period: u8,
    /// Below twice the period.
    pub(super) index: u8,
}

impl Segment {
    /// As a stored state has it. The link is below 2^12.
    pub(crate) fn word(self) -> u16 {
        self.link << 4 | u16::from(self.period << 2 | self.index)
    }

    pub(crate) fn of_word(word: u16) -> Self {
        Self { link: word >> 4, period: word as u8 >> 2 & 3, index: word as u8 & 3 }
    }
}

impl Interpreter<'_> {
    /// A load, after which its value points into no segment.
    pub(super) fn load_unfolding(
        &mut self,
        address: Value,
        displacement: u32,
        size: Width,
    ) -> Result<Value, Pause> {
        let value = self.load(address, displacement, size)?;
        let term = value.term(&mut self.terms, 8 * size);
        let mut folded = self.objects_in(term).into_iter().filter_map(|it| Some((it, self.segment(it)?)));
        match (folded.next(), folded.next()) {
            (Some((node, segment)), None) => self.unfold(node, segment)?,
            (Some(_), Some(_)) => return Err(self.give_up(Cause::Address)),
            (None, _) => {}
        }
        Ok(value)
    }

    pub(super) fn segment(&self, object: ObjectId) -> Option<Segment> {
        if let Life::Listed(segment) = self.state.objects[object].life { Some(segment) } else { None }
    }

    /// Those of which the term has the address.
    pub(crate) fn objects_in(&self, term: TermId) -> Vec<ObjectId> {
        let object = |it| {
            if let Term::Opaque(Opaque::Address(object)) = *self.terms.get(it) { Some(object) } else { None }
        };
        self.terms
            .subterms(&[term], |it| self.terms.facts(it).has_address)
            .into_iter()
            .filter_map(object)
            .collect()
    }

    /// The object that the pointer at that offset leads to.
    pub(super) fn linked(&self, object: ObjectId, link: u16) -> Option<ObjectId> {
        (u64::from(link) < self.state.objects[object].size).then_some(())?;
        match self.memory.decode(self.cells(object, link.into(), 1)[0]) {
            Byte::Pointer(next, ..) => Some(next),
            Byte::Term(_) | Byte::Unread(..) => None,
        }
    }

    /// `end` is the first or the last node, since nothing outside a segment points to another. Each of those leads to all its nodes.
    fn unfold(&mut self, end: ObjectId, Segment { link, period, index }: Segment) -> Result<(), Pause> {
        let is_longer = self.unknown(Cause::Construct("the length of a long list".into()), 1)?;
        let is_longer = self.require(IS_LONGER, Value::of(&self.terms, is_longer))? == 1;
        let before = |node, index| {
            let is_before = |&it: &ObjectId| {
                self.segment(it) == Some(Segment { link, period, index })
                    && self.linked(it, link) == Some(node)
            };
            self.state.objects.indices().find(is_before)
        };
        let first = (0..index).rev().try_fold(end, before);
        let (first, count) = (first.ok_or_else(|| self.give_up(Cause::Forgotten))?, usize::from(period));
        // The node after the segment comes last.
        let old = Vec::from_iter(
            std::iter::successors(Some(first), |&it| self.linked(it, link)).take(2 * count + 1),
        );
        old[..2 * count].iter().for_each(|&it| self.state.objects[it].life = Life::Heap);
        if is_longer {
            let new = self.insert_block(&old);
            let blocks =
                if index == 0 { [&new[..], &old[count..2 * count]] } else { [&old[..count], &new[..]] };
            self.mark_segment(&blocks.concat(), link);
        }
        Ok(())
    }

    /// Puts a copy of the second block of `old` before it.
    fn insert_block(&mut self, old: &[ObjectId]) -> Vec<ObjectId> {
        let count = old.len() / 2;
        let copy = |&it: &ObjectId| {
            let object = Object {
                contents: self.memory.share(self.state.objects[it].contents, &self.terms),
                ..self.state.objects[it]
            };
            self.state.objects[it] = object;
            self.state.objects.push(object)
        };
        let new = Vec::from_iter(old[count..2 * count].iter().map(copy));
        let (originals, copies) = (&old[count - 1..], [&[old[count - 1]], &new[..], &[old[count]]].concat());
        for (from, to) in originals.windows(3).zip(copies.windows(3)) {
            self.redirect(to[1], from, to);
        }
        self.redirect(old[count - 1], &[old[count]], &[new[0]]);
        self.redirect(old[count], &[old[count - 1]], &[new[count - 1]]);
        new
    }

    pub(super) fn mark_segment(&mut self, nodes: &[ObjectId], link: u16) {
        for (index, &node) in (0..).zip(nodes) {
            self.state.objects[node].life =
                Life::Listed(Segment { link, period: nodes.len() as u8 / 2, index });
        }
    }

    /// Makes each pointer in the node to one of `from` lead to its counterpart.
    pub(super) fn redirect(&mut self, node: ObjectId, from: &[ObjectId], to: &[ObjectId]) {
        let mut cells = self.cells(node, 0, self.state.objects[node].size);
        for cell in &mut cells {
            if let Byte::Pointer(object, offset, byte) = self.memory.decode(*cell)
                && let Some(place) = from.iter().position(|&it| it == object)
            {
                *cell = Cell(self.memory.pointer_cell(to[place], offset).0 + byte);
            }
        }
        self.memory.write(&mut self.state.objects[node].contents, 0, &cells);
    }
}
