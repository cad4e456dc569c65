//! Bitwise operators, which on one bit are the Boolean ones, and `?:`.

use frontend::cfg::{BinaryOp, Width, mask};

use super::rearrange::Parts;
use super::{Operation, Term, TermId, Terms};

/// A mask with more runs of equal bits than this stays one operand, rather than becoming a concatenation of slices.
const MOST_RUNS: usize = 8;
/// A longer chain of exclusive-ors is not opened up.
const MOST_XORED: usize = 32;

impl Terms {
    pub(crate) fn not(&mut self, term: TermId) -> TermId {
        let width = self.width(term);
        match *self.get(term) {
            Term::Const(bits) => self.constant(!bits, width),
            Term::Not(inner) => inner,
            // Slices stay outermost, so that neighbouring ones fuse.
            Term::Extract(whole, from) => {
                let inverted = self.not(whole);
                self.extract(inverted, from, width)
            }
            Term::Repeat(bit) => {
                let inverted = self.not(bit);
                self.repeat(inverted, width)
            }
            Term::Concat(_) => {
                let parts: Parts = self.parts(term).into_iter().map(|part| self.not(part)).collect();
                self.concat(&parts)
            }
            _ => self.intern(Term::Not(term), width),
        }
    }

    /// `term` without an outermost negation, and whether it had one.
    pub(crate) fn strip_not(&mut self, term: TermId) -> (TermId, bool) {
        let negated = matches!(self.get(self.as_slice(term).0), Term::Not(_));
        (if negated { self.not(term) } else { term }, negated)
    }

    pub(super) fn are_complements(&self, a: TermId, b: TermId) -> bool {
        let ((a, a_from), (b, b_from)) = (self.as_slice(a), self.as_slice(b));
        a_from == b_from && (*self.get(a) == Term::Not(b) || *self.get(b) == Term::Not(a))
    }

    pub(crate) fn and(&mut self, a: TermId, b: TermId) -> TermId {
        self.binary(BinaryOp::And, a, b)
    }

    pub(crate) fn conjunction(&mut self, conjuncts: &[TermId]) -> TermId {
        conjuncts.iter().fold(self.truth(true), |all, &conjunct| self.and(all, conjunct))
    }

    pub(super) fn bitwise(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        let width = self.width(a);
        let mut runs: Vec<Width> = vec![];
        if op != BinaryOp::Xor
            && let Some(bits) = self.as_constant(a).or(self.as_constant(b))
        {
            runs.extend((1..width).filter(|&bit| (bits >> bit ^ bits >> (bit - 1)) & 1 == 1));
            if runs.len() >= MOST_RUNS {
                runs.clear();
            }
        }
        let pairs = self.aligned(a, b, &runs);
        let parts: Parts = pairs.into_iter().map(|(a, b)| self.bitwise_part(op, a, b)).collect();
        self.concat(&parts)
    }

    fn bitwise_part(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        use BinaryOp::{And, Or, Xor};
        let width = self.width(a);
        let (a, b) = match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => return self.constant(op.apply(a, b, width), width),
            (Some(_), None) => (b, a),
            (None, Some(_)) => (a, b),
            (None, None) => (a.min(b), a.max(b)),
        };
        let all = self.as_constant(b) == Some(mask(width));
        let none = self.as_constant(b) == Some(0);
        match op {
            And if all || a == b => a,
            Or if none || a == b => a,
            Xor if none => a,
            Xor if all => self.not(a),
            And if none || self.are_complements(a, b) => self.constant(0, width),
            Xor if a == b => self.constant(0, width),
            Or | Xor if all || self.are_complements(a, b) => self.constant(u128::MAX, width),
            Xor if let Some(rest) = self.cancel_xors(a, b) => self.xor_of(&rest, width),
            _ => self.intern(Term::Binary(op, a, b), width),
        }
    }

    pub(super) fn xor_of(&mut self, operands: &[TermId], width: Width) -> TermId {
        operands
            .iter()
            .fold(self.constant(0, width), |all, &operand| self.binary(BinaryOp::Xor, all, operand))
    }

    /// The operands of nested exclusive-ors, in their order, without those that are there twice. None unless any is.
    pub(super) fn cancel_xors(&self, a: TermId, b: TermId) -> Option<Vec<TermId>> {
        let (mut open, mut operands) = (vec![a, b], vec![]);
        while let Some(term) = open.pop() {
            match *self.get(term) {
                _ if open.len() + operands.len() > MOST_XORED => return None,
                Term::Binary(BinaryOp::Xor, x, y) => open.extend([x, y]),
                _ => operands.push(term),
            }
        }
        operands.sort_unstable();
        let has_cancelled = operands.windows(2).any(|pair| pair[0] == pair[1]);
        let odd = operands.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1);
        has_cancelled.then(|| odd.map(|same| same[0]).collect())
    }

    /// `term` if it is at most `greatest`, and else 0.
    pub(crate) fn up_to(&mut self, term: TermId, greatest: u128) -> TermId {
        let [greatest, zero] = [greatest, 0].map(|bits| self.constant(bits, self.width(term)));
        let beyond = self.below(greatest, term);
        self.ite(beyond, zero, term)
    }

    pub(crate) fn ite(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        self.recalling(Operation::Ite(condition, then, otherwise), |terms| {
            terms.select(condition, then, otherwise)
        })
    }

    fn select(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        let width = self.width(then);
        match (self.as_constant(condition), self.as_constant(then), self.as_constant(otherwise)) {
            (Some(0), ..) => otherwise,
            (Some(_), ..) => then,
            _ if then == otherwise => then,
            _ if let (positive, true) = self.strip_not(condition) => self.ite(positive, otherwise, then),
            (_, Some(_), None) if matches!(*self.get(condition), Term::Binary(BinaryOp::Eq, a, b) if (a, b) == (otherwise, then)) => {
                otherwise
            }
            (_, Some(1), Some(0)) => self.resize(condition, width),
            (_, Some(0), Some(1)) => {
                let negated = self.not(condition);
                self.resize(negated, width)
            }
            (_, _, Some(0)) if width == 1 => self.and(condition, then),
            (_, Some(1), _) if width == 1 => self.binary(BinaryOp::Or, condition, otherwise),
            _ => self.intern(Term::Ite(condition, then, otherwise), width),
        }
    }
}
