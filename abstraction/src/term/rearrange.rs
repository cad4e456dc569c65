//! Slices, concatenations and repetitions: the terms that rearrange bits without computing any. These alone may hold
//! opaque leaves.

use frontend::cfg::{BinaryOp, Width, mask};
use smallvec::{SmallVec, smallvec};

use super::{Opaque, Operation, Term, TermId, Terms};

pub(super) type Parts = SmallVec<[TermId; 8]>;

impl Terms {
    /// Whether `high` repeats the top bit of `low`, so that together they extend it by its sign.
    pub(crate) fn is_sign_of(&self, high: TermId, low: TermId) -> bool {
        let (whole, from) = self.as_slice(low);
        matches!(*self.get(high), Term::Repeat(sign) if self.as_slice(sign) == (whole, from + self.width(low) - 1))
    }

    /// The `width` bits of `whole` from bit `from` up.
    pub(crate) fn extract(&mut self, whole: TermId, from: Width, width: Width) -> TermId {
        debug_assert!(width > 0 && from + width <= self.width(whole));
        if width == self.width(whole) {
            return whole;
        }
        self.recalling(Operation::Extract(whole, from, width), |terms| terms.slice(whole, from, width))
    }

    fn slice(&mut self, whole: TermId, from: Width, width: Width) -> TermId {
        match *self.get(whole) {
            Term::Const(bits) => self.constant(bits >> from, width),
            Term::Opaque(Opaque::Forgotten) => self.opaque(Opaque::Forgotten, width),
            Term::Extract(inner, start) => self.extract(inner, start + from, width),
            Term::Repeat(bit) => self.repeat(bit, width),
            Term::Concat(_) => {
                let mut kept = Parts::new();
                let mut start = 0;
                for part in self.parts(whole) {
                    let end = start + self.width(part);
                    let (low, high) = (from.max(start), (from + width).min(end));
                    if low < high {
                        kept.push(self.extract(part, low - start, high - low));
                    }
                    start = end;
                }
                self.concat(&kept)
            }
            _ if self.facts(whole).least >> from == self.facts(whole).greatest >> from => {
                self.constant(self.facts(whole).least >> from, width)
            }
            _ => self.intern(Term::Extract(whole, from), width),
        }
    }

    /// The parts side by side, the lowest bits first.
    pub(crate) fn concat(&mut self, parts: &[TermId]) -> TermId {
        match *parts {
            [whole] => whole,
            [low, high] => self.recalling(Operation::Pair(low, high), |terms| terms.join(parts)),
            _ => self.join(parts),
        }
    }

    fn join(&mut self, parts: &[TermId]) -> TermId {
        let mut fused = Parts::new();
        let flat: Parts = parts.iter().flat_map(|&part| self.parts(part)).collect();
        for mut part in flat {
            while let Some(both) = fused.last().and_then(|&low| self.fuse(low, part)) {
                fused.pop();
                part = both;
            }
            fused.push(part);
        }
        match fused[..] {
            [whole] => whole,
            _ => {
                let width = fused.iter().map(|&part| self.width(part)).sum();
                self.intern(Term::Concat(fused[..].into()), width)
            }
        }
    }

    /// One term for `low` with `high` above it, if there is one that is no concatenation.
    fn fuse(&mut self, low: TermId, high: TermId) -> Option<TermId> {
        let (shift, width) = (self.width(low), self.width(low) + self.width(high));
        let (low_base, low_from) = self.as_slice(low);
        let (high_base, high_from) = self.as_slice(high);
        match (self.get(low), self.get(high)) {
            (&Term::Const(a), &Term::Const(b)) => Some(self.constant(a | b << shift, width)),
            (Term::Opaque(Opaque::Forgotten), Term::Opaque(Opaque::Forgotten)) => {
                Some(self.opaque(Opaque::Forgotten, width))
            }
            (&Term::Repeat(a), &Term::Repeat(b)) if a == b && !self.facts(a).has_opaque => {
                Some(self.repeat(a, width))
            }
            _ if low_base == high_base && low_from + shift == high_from => {
                Some(self.extract(low_base, low_from, width))
            }
            // The slices above a term's range are zeros, so they have lost their base.
            (_, Term::Const(0))
                if low_from + width <= self.width(low_base)
                    && self.facts(low_base).greatest >> (low_from + shift) == 0 =>
            {
                Some(self.extract(low_base, low_from, width))
            }
            _ => None,
        }
    }

    /// The term that `term` is a slice of, and where the slice starts.
    pub(crate) fn as_slice(&self, term: TermId) -> (TermId, Width) {
        match *self.get(term) {
            Term::Extract(base, from) => (base, from),
            _ => (term, 0),
        }
    }

    pub(crate) fn parts(&self, term: TermId) -> Parts {
        match self.get(term) {
            Term::Concat(parts) => Parts::from_slice(parts),
            _ => smallvec![term],
        }
    }

    /// Both terms cut at the same places: wherever either has a seam, and at `more`.
    pub(super) fn aligned(&mut self, a: TermId, b: TermId, more: &[Width]) -> Vec<(TermId, TermId)> {
        let mut cuts: SmallVec<[Width; 16]> = SmallVec::from_slice(more);
        cuts.push(0);
        for term in [a, b] {
            cuts.extend(self.parts(term).iter().scan(0, |end, &part| {
                *end += self.width(part);
                Some(*end)
            }));
        }
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2)
            .map(|cut| (self.extract(a, cut[0], cut[1] - cut[0]), self.extract(b, cut[0], cut[1] - cut[0])))
            .collect()
    }

    pub(crate) fn repeat(&mut self, bit: TermId, width: Width) -> TermId {
        match self.as_constant(bit) {
            _ if width == 1 => bit,
            Some(bit) => self.constant(bit * mask(width), width),
            None => self.intern(Term::Repeat(bit), width),
        }
    }

    pub(crate) fn top_bit(&mut self, term: TermId) -> TermId {
        self.extract(term, self.width(term) - 1, 1)
    }

    /// Truncated, or extended with zeros.
    pub(crate) fn resize(&mut self, term: TermId, width: Width) -> TermId {
        self.recalling(Operation::Resize(term, width), |terms| {
            let from = terms.width(term);
            if width <= from {
                return terms.truncate(term, width);
            }
            let zeros = terms.constant(0, width - from);
            terms.concat(&[term, zeros])
        })
    }

    pub(crate) fn sign_extend(&mut self, term: TermId, width: Width) -> TermId {
        let from = self.width(term);
        if width <= from {
            return self.truncate(term, width);
        }
        let sign = self.top_bit(term);
        let signs = self.repeat(sign, width - from);
        self.concat(&[term, signs])
    }

    pub(super) fn shift(&mut self, op: BinaryOp, term: TermId, by: TermId) -> TermId {
        let width = self.width(term);
        let Some(by) = self.as_constant(by) else {
            return self.intern(Term::Binary(op, term, by), width);
        };
        let by = by.min(width.into()) as Width;
        if by == 0 {
            return term;
        }
        let incoming = if op == BinaryOp::AShr { self.top_bit(term) } else { self.truth(false) };
        let fill = self.repeat(incoming, by);
        if by == width {
            fill
        } else if op == BinaryOp::Shl {
            let kept = self.extract(term, 0, width - by);
            self.concat(&[fill, kept])
        } else {
            let kept = self.extract(term, by, width - by);
            self.concat(&[kept, fill])
        }
    }
}
