//! A reward that is an affine function of an integer, as in `reward(0.5 * n)` or `Emax n`.

use dashu::rational::RBig;
use frontend::cfg::{Width, mask};

use super::{Edge, Machine, SymbolicId};
use crate::execute::{Branching, Pause};

/// A state that branches on an integer just to earn `offset + slope * integer`.
#[derive(Clone)]
pub(crate) struct AffineReward {
    pub(crate) is_signed: bool,
    /// It is not negative.
    pub(crate) offset: RBig,
    /// It is positive.
    pub(crate) slope: RBig,
    /// What follows, for any integer whose reward is not negative. It earns nothing.
    pub(crate) edge: Edge,
}

impl Machine<'_> {
    /// The reward, if `symbolic` branches on an integer of this `width` just to earn an affine function of it.
    pub(crate) fn affine_reward(&mut self, symbolic: SymbolicId, width: Width) -> Option<AffineReward> {
        let mut earned = |integer: u128| {
            self.load(symbolic);
            let is_signed = self.interpreter.earn_affine(integer as u64)?;
            Some((is_signed, std::mem::take(&mut self.interpreter.block.earned)))
        };
        let (is_signed, offset) = earned(0)?;
        let (slope, greatest) = (earned(1)?.1 - &offset, mask(width) >> u8::from(is_signed));
        let is_finite = earned(greatest)?.1 == &offset + &slope * RBig::from(greatest);
        let fails_if_negative = !is_signed || offset < &slope * RBig::from(greatest);
        let edge = self.finish(Pause::Branching(Branching::None)).0;
        (slope > RBig::ZERO && is_finite && fails_if_negative).then_some(AffineReward {
            is_signed,
            offset,
            slope,
            edge,
        })
    }
}
