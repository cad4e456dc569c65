//! Inputs that are given beforehand. At the first choice that is not listed, the adversary picks one of them, and keeps to it.
//!
//! Keeping to an input is a valid strategy, whatever the input is. One further option leads to the frontier, and stands
//! for all other strategies, so both bounds stay sound.

use rustc_hash::FxHashMap;

use super::{Branching, Cause, Interpreter, Pause};
use crate::term::SiteId;

/// The values of wide choices and of bytes, each with its site, in the order in which some run has picked them.
pub(crate) type Input = Vec<(SiteId, u128)>;

/// An input by its sites. Each value comes after its place in the input.
pub(super) type Picks = FxHashMap<SiteId, Vec<(u32, u128)>>;

pub(super) fn by_site(input: Input) -> Picks {
    let mut picks = Picks::default();
    (0..).zip(input).for_each(|(place, (site, value))| picks.entry(site).or_default().push((place, value)));
    picks
}

impl Interpreter<'_> {
    /// If inputs are given and none has been picked yet, lets the adversary do so.
    pub(super) fn pick_input(&mut self) -> Result<(), Pause> {
        let count = self.precision.inputs.len() as u32;
        if count > 0 && self.state.input.is_none() {
            let answer = self.answer(Branching::Ndet(count + 1))? as u32;
            if answer == count {
                return Err(self.give_up(Cause::TooManyValues));
            }
            self.state.input = Some([answer, 0]);
        }
        Ok(())
    }

    /// The next value that the picked input has for this site. This run may differ from the one that gave the input, so
    /// the search wraps around to the input's start.
    pub(super) fn next_of_input(&mut self, greatest: u128) -> Option<u128> {
        let (site, [number, next]) = (self.site(), self.state.input?);
        let Some(picks) = self.precision.inputs[number as usize].get(&site) else { return Some(0) };
        let (place, value) = picks[picks.partition_point(|it| it.0 < next) % picks.len()];
        self.state.input = Some([number, place + 1]);
        Some(value.min(greatest))
    }
}
