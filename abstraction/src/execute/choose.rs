//! Choices. A narrow one is a prompt, with an edge for each value; a wide one is a fresh symbol.

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, Choice, Expr, Fault, Width, mask, signed};
use games::NumberId;

use super::state::Value;
use super::{Branching, Cause, Chooser, Fresh, Machine, Origin, Pause};
use crate::term::{Opaque, SiteId, Symbol, TermId};
use crate::tuning::MOST_LISTED;

impl Machine<'_> {
    pub(super) fn choose(&mut self, choice: &Choice, width: Width) -> Result<Value, Pause> {
        if self.is_playing() {
            return self.play_choice(choice, width);
        }
        let value = self.make_choice(choice, width)?;
        self.record_choice(0, value, width);
        Ok(value)
    }

    fn make_choice(&mut self, choice: &Choice, width: Width) -> Result<Value, Pause> {
        let term = match choice {
            Choice::Coin(probability) => return self.toss(probability, width),
            Choice::Unmodelled(what) => self.unknown(Cause::Construct(what.clone()), width)?,
            Choice::Any => return self.pick(Chooser::Adversary, mask(width), width),
            Choice::Uniform(count) => {
                let count = self.evaluate(count)?;
                let count = self.require(0, count)?;
                return self.pick_below(Chooser::Chance, count, width);
            }
            Choice::Ndet(count) => match self.evaluate(count)? {
                Value::Known(count, _) => return self.pick_below(Chooser::Adversary, count, width),
                count => {
                    let count = self.term(count);
                    self.pick_below_term(count)?
                }
            },
        };
        Ok(Value::of(&self.terms, term))
    }

    /// The exact reading of a floating-point value.
    pub(super) fn exact(&mut self, value: Value) -> Result<RBig, Pause> {
        let exact = self.as_real(value).and_then(|real| real.exact().cloned());
        exact.ok_or_else(|| self.give_up(Cause::Inexact))
    }

    /// The probabilities of false and of true.
    pub(super) fn sides(&mut self, probability: &Expr) -> Result<[NumberId; 2], Pause> {
        let probability = self.fetch(probability)?;
        Ok(match self.coins.get(&probability) {
            Some(&sides) => sides,
            None => {
                let heads = self.exact(probability)?;
                if heads < RBig::ZERO || heads > RBig::ONE {
                    return Err(self.undefined(Fault::BadProbability));
                }
                let sides = [self.numbers.intern(&(RBig::ONE - &heads)), self.numbers.intern(&heads)];
                self.coins.insert(probability, sides);
                sides
            }
        })
    }

    fn toss(&mut self, probability: &Expr, width: Width) -> Result<Value, Pause> {
        let sides = self.sides(probability)?;
        let side = match sides.iter().position(|&side| side == NumberId::ONE) {
            Some(certain) => certain as u64,
            None => self.answer(Branching::Coin(sides))?,
        };
        Ok(Value::constant(&mut self.terms, side.into(), width))
    }

    fn answer(&mut self, branching: Branching) -> Result<u64, Pause> {
        self.block.answer.take().flatten().ok_or(Pause::Branching(branching))
    }

    fn pick_below(&mut self, chooser: Chooser, count: u64, width: Width) -> Result<Value, Pause> {
        if signed(count.into(), width) < 1 {
            return Err(self.undefined(Fault::EmptyRange));
        }
        self.pick(chooser, u128::from(count) - 1, width)
    }

    /// A value from 0 to `greatest`.
    fn pick(&mut self, chooser: Chooser, greatest: u128, width: Width) -> Result<Value, Pause> {
        if greatest == 0 {
            return Ok(Value::constant(&mut self.terms, 0, width));
        }
        let (site, bits) = (self.site(), greatest.ilog2() + 1);
        let drawn = chooser == Chooser::Chance;
        let most = if drawn { self.precision.most_listed_draws } else { self.precision.most_listed_choices };
        let listable = greatest < MOST_LISTED;
        let unread = !drawn && self.precision.lazy_scalars && !self.precision.eager_sites.contains(&site);
        let wanted = self.precision.listed.contains(&site) || self.precision.lazy_scalars && !unread;
        let term = if greatest < most.into() || listable && wanted {
            let count = greatest as u32 + 1;
            let answer =
                self.answer(if drawn { Branching::Uniform(count) } else { Branching::Ndet(count) })?;
            return Ok(Value::constant(&mut self.terms, answer.into(), width));
        } else if unread {
            let bytes: Vec<_> = (0..bits.div_ceil(8))
                .map(|offset| self.terms.opaque(Opaque::Unread(site, offset), 8))
                .collect();
            self.terms.concat(&bytes)
        } else {
            if !drawn && self.precision.listed.contains(&site) {
                // The extremes are offered beside the symbol, which stands for them too. They need no predicates.
                let extremes = [0, greatest / 2, greatest / 2 + 1, greatest];
                if let Some(&extreme) =
                    extremes.get(self.answer(Branching::Ndet(extremes.len() as u32 + 1))? as usize)
                {
                    return Ok(Value::constant(&mut self.terms, extreme, width));
                }
            }
            self.admit(chooser)?;
            let symbol = self.fresh(Fresh { greatest, origin: Origin::Site(site) }, bits);
            let (greatest, zero) = (self.terms.constant(greatest, bits), self.terms.constant(0, bits));
            let beyond = self.terms.below(greatest, symbol);
            self.terms.ite(beyond, zero, symbol)
        };
        let term = self.terms.resize(term, width);
        Ok(Value::of(&self.terms, term))
    }

    /// The adversary's pick from a range that is not known.
    fn pick_below_term(&mut self, count: TermId) -> Result<TermId, Pause> {
        let width = self.terms.width(count);
        let zero = self.terms.constant(0, width);
        let positive = self.terms.binary(BinaryOp::SLt, zero, count);
        if self.ask(0, Value::of(&self.terms, positive), 0)? != Some(1) {
            return Err(self.undefined(Fault::EmptyRange));
        }
        self.admit(Chooser::Adversary)?;
        let symbol = self.fresh(Fresh { greatest: mask(width), origin: Origin::Choice }, width);
        let within = self.terms.below(symbol, count);
        Ok(self.terms.ite(within, symbol, zero))
    }

    /// A value that the abstraction picks.
    pub(super) fn unknown(&mut self, cause: Cause, width: Width) -> Result<TermId, Pause> {
        if self.is_playing() {
            return Ok(self.terms.constant(0, width));
        }
        self.admit(Chooser::Abstraction)?;
        let origin = Origin::Unmodelled(self.unmodelled_here(cause));
        Ok(self.fresh(Fresh { greatest: mask(width), origin }, width))
    }

    /// Ends the block if it has fresh symbols of another chooser.
    pub(super) fn admit(&mut self, chooser: Chooser) -> Result<(), Pause> {
        if *self.block.chooser.get_or_insert(chooser) == chooser {
            Ok(())
        } else {
            Err(Pause::Branching(Branching::None))
        }
    }

    /// The byte that the adversary, who has been admitted if it is eager, picks at `offset` of `site`.
    pub(super) fn adversary_byte(&mut self, site: SiteId, offset: u32) -> TermId {
        if self.precision.eager.contains(&(site, offset)) {
            let byte = self.fresh(Fresh { greatest: mask(8), origin: Origin::Choice }, 8);
            self.record_choice(offset.into(), Value::Term(byte), 8);
            byte
        } else {
            self.terms.opaque(Opaque::Unread(site, offset), 8)
        }
    }

    fn fresh(&mut self, fresh: Fresh, width: Width) -> TermId {
        self.block.fresh.push(fresh);
        self.terms.symbol(Symbol::Fresh(self.block.fresh.len() as u32 - 1), width)
    }
}
