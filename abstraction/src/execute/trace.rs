//! Trace partitioning (Mauborgne and Rival): states tell apart by which branches a run has come.
//!
//! One convex set for each of those can say what one for all cannot, such as that a count is half the index after an even
//! turn and half its successor after an odd one.

use frontend::cfg::BinaryOp::{SRem, URem};

use super::Interpreter;
use crate::term::{Term, TermId};

/// A test of at most so many low bits is one of a remainder.
const MOST_LOW_BITS: u32 = 4;

/// The last branch on a term that a run has taken, and the last on a remainder. Each is its instruction, then a bit for its answer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trace(pub(crate) [u32; 2]);

impl Interpreter<'_> {
    /// Notes the answer to the condition of the running branch.
    pub(super) fn note_branch(&mut self, condition: TermId, answer: Option<u64>) {
        let branch = self.site().raw() << 1 | u32::from(answer == Some(1));
        let is_remainder = |term| match *self.terms.get(term) {
            Term::Binary(URem | SRem, _, divisor) => self.terms.as_constant(divisor).is_some(),
            Term::Extract(_, 0) => self.terms.width(term) <= MOST_LOW_BITS,
            _ => false,
        };
        let has_remainder = self.terms.subterms(&[condition], |_| true).into_iter().any(is_remainder);
        let Trace([last, remainder]) = self.state.trace.get_or_insert_default();
        (*last, *remainder) = (branch, if has_remainder { branch } else { *remainder });
    }
}
