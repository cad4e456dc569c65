//! One element of each array is followed exactly, at an index that the abstraction picks at will: a *prophecy variable*.
//!
//! An access to an array branches on whether it is below that index, at it, or above it. So an invariant can say that
//! the element is a copy, or at most the maximum, once the loop's counter has passed it.
//!
//! Other elements are unknown, and a test of one of those may seem to fail. But each run that really fails has a last
//! access to an array, and the prophecy may be the index of that. So it is enough to rule out the failures before which
//! the prophecy has [come true](Prophecy::has_come_true).
//!
//! "An access to an array" there is one by a step of [`Precision::indexing`](super::Precision::indexing), whether or not
//! its element can be followed. So which access is the last does not depend on the prophecy.
//!
//! A load may be guessed to be *uniform*: to give one number at every index. The guess is then assumed of the other elements,
//! and checked of this one. The first load of a run that breaks it does so under some prophecy, so the proof covers the guess too.
//! The interpreter gives up there, and no analysis excuses that by a wrong prophecy.

use std::cmp::Ordering;

use frontend::cfg::BinaryOp::{And, Eq, Mul, SLt};
use frontend::cfg::{OFFSET_BITS, Width};

use super::Value::{self, Known};
use super::smash::{IS_ABOVE, IS_ALIGNED, IS_AS_GUESSED, IS_BELOW, Place};
use super::{Branching, Cause, Interpreter, Pause, Precision, Read};
use crate::term::{ObjectId, SiteId, Term, TermId};

/// No offset has this width, so no other [`Read`] is taken for the element. An index times a size still fits in 64 bits.
pub(super) const INDEX_WIDTH: Width = 48;

const SITE_BITS: u32 = 12;

fn short(site: SiteId) -> SiteId {
    SiteId::from_raw(site.raw() % (1 << SITE_BITS))
}

#[derive(Clone, Copy)]
pub(crate) struct Prophecy {
    /// A [`Read`] that has this for its offset is of the element at this index.
    pub(crate) index: TermId,
    /// How the index of the last access compares with it. Equal too where that was not asked.
    pub(crate) last_access: Ordering,
    /// The step that made it. This keeps the first turn of a loop apart from the later ones.
    pub(crate) last_site: SiteId,
    /// Whether the last access by another step was below the element. A loop may look back after it has passed that.
    pub(crate) was_below: bool,
    /// Whether any access has been to the element. This keeps a prophecy beyond the arrays' ends apart from the others.
    pub(crate) was_met: bool,
    /// Where histories are kept, the step that made the last access to the element, and the answer to the first branch after it.
    /// This keeps the runs apart in which a loop has skipped the element, or has stopped at it.
    pub(crate) met_at: SiteId,
    pub(crate) outcome: Option<bool>,
}

impl Prophecy {
    /// As a stored state has it. Sites just keep states apart, so their low bits will do.
    pub(crate) fn words(self) -> [u32; 2] {
        let flags = [
            (self.last_access as i8 + 1) as u8,
            self.outcome.map_or(2, u8::from),
            u8::from(self.was_below),
            u8::from(self.was_met),
        ];
        let flags = flags.into_iter().fold(0, |all, flag| all << 2 | u32::from(flag));
        [
            self.index.raw(),
            (flags << SITE_BITS | short(self.last_site).raw()) << SITE_BITS | short(self.met_at).raw(),
        ]
    }

    pub(crate) fn of_words([index, rest]: [u32; 2]) -> Self {
        let [order, outcome, was_below, was_met] = [6, 4, 2, 0].map(|at| rest >> (2 * SITE_BITS + at) & 3);
        Self {
            index: TermId::from_raw(index),
            last_access: order.cmp(&1),
            last_site: short(SiteId::from_raw(rest >> SITE_BITS)),
            was_below: was_below == 1,
            was_met: was_met == 1,
            met_at: short(SiteId::from_raw(rest)),
            outcome: (outcome < 2).then_some(outcome == 1),
        }
    }

    pub(crate) fn has_come_true(self) -> bool {
        self.last_access.is_eq()
    }
}

impl Interpreter<'_> {
    /// None unless the load is of the element that is followed, or is guessed to be uniform.
    pub(super) fn load_prophesied(
        &mut self,
        address: Value,
        place: Option<&Place>,
        size: Width,
    ) -> Result<Option<Value>, Pause> {
        if self.precision.follows_records {
            return self.load_member(address, size);
        }
        let (site, Precision { indexing, uniform_loads, .. }) = (self.site(), &self.precision);
        let guess =
            indexing.as_ref().filter(|it| it.contains(&site)).and_then(|_| uniform_loads.get(&site).copied());
        let Some(((index, order), place)) = self.compare_access(address, place, size)?.zip(place) else {
            return if guess.is_some() { Err(self.give_up(Cause::Forgotten)) } else { Ok(None) };
        };
        let value = self.prophesied(place.object, index, size)?;
        let value = Value::of(&self.terms, value);
        self.feedback.has_read_element = true;
        if let (Some(guess), true) = (guess, order.is_eq()) {
            let holds = self.apply(Eq, value, Known(guess), 8 * size);
            if self.require(IS_AS_GUESSED, holds)? == 0 {
                return Err(self.give_up(Cause::Forgotten));
            }
        }
        Ok(guess.map(Known).or(order.is_eq().then_some(value)))
    }

    /// Returns whether the store is done. Its array is then forgotten, but for the element that is followed.
    pub(super) fn store_prophesied(
        &mut self,
        address: Value,
        place: Option<&Place>,
        value: TermId,
        size: Width,
    ) -> Result<bool, Pause> {
        if self.precision.follows_records {
            return self.store_member(address, Value::of(&self.terms, value), size);
        }
        let place = place.filter(|_| !self.terms.facts(value).has_opaque);
        let Some(((index, order), place)) = self.compare_access(address, place, size)?.zip(place) else {
            return Ok(false);
        };
        let value = if order.is_eq() { value } else { self.prophesied(place.object, index, size)? };
        self.forget_around(place);
        self.outdate(address);
        self.state.reads.push(Read { object: place.object, offset: index, value });
        Ok(true)
    }

    /// Notes the answer to a branch, if it is the first since the element was met.
    pub(super) fn note_outcome(&mut self, answer: Option<u64>) {
        if let Some(prophecy) = self.state.prophecy.as_mut().filter(|it| it.has_come_true()) {
            prophecy.outcome = prophecy.outcome.or(answer.map(|it| it == 1));
        }
    }

    /// The value of the element that is followed, which is remembered from now on.
    fn prophesied(&mut self, object: ObjectId, prophecy: TermId, size: Width) -> Result<TermId, Pause> {
        if let Some(value) = self.remembered(object, prophecy, size.into()) {
            return Ok(value);
        }
        let value = match self.is_cleared(object) {
            true => self.terms.constant(0, 8 * size),
            false => self.unknown(Cause::Forgotten, 8 * size)?,
        };
        self.state.reads.push(Read { object, offset: prophecy, value });
        Ok(value)
    }

    /// The prophecy, and how the index of the access compares with it. None unless it is to a whole element of an array.
    fn compare_access(
        &mut self,
        address: Value,
        place: Option<&Place>,
        size: Width,
    ) -> Result<Option<(TermId, Ordering)>, Pause> {
        if self.precision.indexing.is_none() {
            return Ok(None);
        }
        let is_unknown = matches!(address.as_address(&mut self.terms), Some((_, Value::Term(_))));
        self.feedback.has_records |= is_unknown && self.column_at(address, size).is_some();
        self.note_access(is_unknown, |this, index, is_indexing| {
            let is_followed =
                |object| this.state.reads.iter().any(|it| (it.object, it.offset) == (object, index));
            match place.filter(|it| (is_indexing || is_followed(it.object)) && size.is_power_of_two()) {
                Some(place) => this.compare_index(place.offset, size, index),
                None => Ok(None),
            }
        })
    }

    /// The same for the order that `compare` finds, given the prophecy and whether the running step is one that indexes. If
    /// that `is_wanted`, it will be in the next graph.
    pub(super) fn note_access(
        &mut self,
        is_wanted: bool,
        compare: impl FnOnce(&mut Self, TermId, bool) -> Result<Option<Ordering>, Pause>,
    ) -> Result<Option<(TermId, Ordering)>, Pause> {
        let site = self.site();
        let is_indexing = self.precision.indexing.as_ref().is_some_and(|it| it.contains(&site));
        self.feedback.indexing.extend(is_wanted.then_some(site));
        let Some(before @ Prophecy { index, .. }) = self.state.prophecy else {
            if !is_indexing {
                return Ok(None);
            }
            let index = self.unknown(Cause::Forgotten, OFFSET_BITS)?;
            let index = self.terms.resize(index, INDEX_WIDTH);
            self.state.prophecy = Some(Prophecy {
                index,
                last_access: Ordering::Equal,
                last_site: site,
                was_below: false,
                was_met: false,
                met_at: SiteId::from_raw(0),
                outcome: None,
            });
            // The state must hold the index before it can branch on it.
            return Err(Pause::Branching(Branching::None));
        };
        let order = compare(self, index, is_indexing)?;
        if is_indexing {
            let (last_access, last_site) = (order.unwrap_or(Ordering::Equal), short(site));
            let was_below =
                if before.last_site == last_site { before.was_below } else { before.last_access.is_lt() };
            let mut after = Prophecy { last_access, last_site, was_below, ..before };
            after.was_met |= order == Some(Ordering::Equal);
            if order == Some(Ordering::Equal) && self.precision.keeps_histories {
                (after.met_at, after.outcome) = (last_site, None);
            }
            self.state.prophecy = Some(after);
        }
        Ok(order.map(|order| (index, order)))
    }

    /// None if the offset is no multiple of the size, so that the access may overlap the element.
    fn compare_index(
        &mut self,
        offset: Value,
        size: Width,
        index: TermId,
    ) -> Result<Option<Ordering>, Pause> {
        let offset = self.number(offset, self.pointer_width())?;
        let is_multiple = |&number: &u128| number.is_multiple_of(size.into());
        let is_scaled = matches!(offset, Value::Term(it) if matches!(self.terms.get(it), Term::Sum(start, summands)
            if is_multiple(start) && summands.iter().all(|it| is_multiple(&it.1))));
        let offset = self.convert(offset, self.pointer_width(), 64, false);
        let within = self.apply(And, offset, Known((size - 1).into()), 64);
        let is_aligned = self.apply(Eq, within, Known(0), 64);
        if !is_scaled && self.require(IS_ALIGNED, is_aligned)? == 0 {
            return Ok(None);
        }
        let index = self.convert(Value::of(&self.terms, index), INDEX_WIDTH, 64, true);
        let followed = self.apply(Mul, index, Known(size.into()), 64);
        for (key, [a, b], order) in [
            (IS_BELOW, [offset, followed], Ordering::Less),
            (IS_ABOVE, [followed, offset], Ordering::Greater),
        ] {
            let holds = self.apply(SLt, a, b, 64);
            if self.require(key, holds)? == 1 {
                return Ok(Some(order));
            }
        }
        Ok(Some(Ordering::Equal))
    }
}
