//! The calls that make a program an MDP: random draws, the adversary's choices, and rewards.

use crate::cfg::{Choice, Expr, Kind, Op, RealRange, Role, signed};
use crate::lower::bits::equals;
use crate::lower::expression::literal::Text;
use crate::lower::graph::Note;
use crate::lower::prescan::Hook;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Rank, Type};

impl Lowerer<'_> {
    /// An argument that breaks its rule is an input error if it is a constant, and otherwise undefined.
    fn validate(&mut self, argument: &Expr, range: RealRange, rule: &str) {
        if matches!(argument, Expr::Real(real) if real.is_within(range) == Some(false)) {
            self.refuse(rule);
        }
    }

    pub(super) fn coin(&mut self, p: Expr) -> Result<Value> {
        self.validate(&p, RealRange::Probability, "the probability of `coin` must lie in [0, 1]");
        Ok(self.pick(&Type::BOOL, Choice::Coin(p)))
    }

    /// `ndet(n)` or `uniform(n)`.
    pub(super) fn draw(&mut self, name: &str, n: Expr, choice: fn(Expr) -> Choice) -> Result<Value> {
        if n.as_constant().is_some_and(|count| signed(count, n.width()) < 1) {
            self.refuse(format!("the argument of `{name}` must be at least 1"));
        }
        Ok(self.pick(&self.target.int(), choice(n)))
    }

    /// Comes before a draw from one of the library's generators, whose model has the function `check` for its seed.
    pub(super) fn take_for_random(&mut self, name: &str, check: &'static str) -> Result<()> {
        self.assume(format!("each result of `{name}` is uniform, and independent of the others"));
        if self.linker.has(Hook::Seeds) {
            self.call_library(check, Vec::new())?;
        }
        Ok(())
    }

    /// `drand48()`, which is uniform on the multiples of 2^-48 below 1.
    pub(super) fn fraction(&mut self, name: &str) -> Result<Value> {
        if self.linker.has(Hook::RawState) {
            self.call_library("__qprover_draw_raw", Vec::new())?;
        }
        self.take_for_random(name, "__qprover_draw_48")?;
        let count = Choice::Uniform(Expr::Const(1 << 48, 64));
        let ty = self.target.integer(Rank::LongLong, false).into();
        let bits = self.labelled(name, Role::Draw, |this| this.pick(&ty, count));
        self.call_library("__qprover_fraction", vec![bits])
    }

    /// `rand()` or `random()`, which is uniform on the values of `ty` that have no sign and at most 31 bits.
    pub(super) fn random(&mut self, ty: Type) -> Value {
        let width = ty.width(&self.target);
        let count = Expr::Const(1 << (width.min(32) - 1), 64);
        let draw = self.graph.compute(64, Kind::Integer, |var| Op::Choose(var, Choice::Uniform(count)));
        Value::new(draw.resized(width), ty)
    }

    /// Earns `amount` in the reward whose name is at the pointer, or else in the default one.
    pub(super) fn reward(&mut self, name: Option<Value>, amount: Expr) -> Result<()> {
        self.validate(&amount, RealRange::Reward, "a reward must not be negative");
        let literal = name.as_ref().and_then(|name| self.literal_at(&name.expr));
        let Some(pointer) = name.filter(|_| literal.is_none()) else {
            self.graph.emit(Op::Reward(literal.clone(), amount));
            self.graph.note(Note::Reward(literal));
            return Ok(());
        };
        let amount = self.graph.snapshot(amount, Kind::Float);
        for wanted in self.watch.reward_names() {
            let text = self.string(&Text::plain(wanted, &self.target));
            let arguments = vec![pointer.clone(), self.load(&text)?];
            let order = self.call_library("strcmp", arguments)?;
            let other = self.graph.split(equals(order.expr, 0));
            self.graph.emit(Op::Reward(Some(wanted.to_owned()), amount.clone()));
            self.graph.note(Note::Reward(Some(wanted.to_owned())));
            self.graph.enter(other);
        }
        Ok(())
    }
}
