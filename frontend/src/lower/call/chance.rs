//! The calls that make a program an MDP: random draws, the adversary's choices, and rewards.

use dashu::rational::RBig;

use crate::cfg::{BinaryOp, Choice, Expr, Fault, FloatOp, Kind, Op};
use crate::lower::bits::{FALSE, and, double, equals};
use crate::lower::expression::literal::Text;
use crate::lower::graph::Note;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::Type;

impl Lowerer<'_> {
    /// An argument that breaks its rule is an input error if it is a constant, and otherwise undefined. The
    /// engines check that themselves, so `valid` is built only to fold it or to branch on it.
    fn validate(
        &mut self,
        argument: &Expr,
        fault: Fault,
        rule: &str,
        valid: impl FnOnce(&mut Self) -> Expr,
    ) -> Result<()> {
        if matches!(argument, Expr::Const(..) | Expr::Real(_)) {
            if valid(self) == FALSE {
                self.refuse(rule);
            }
        } else if self.checks_undefined() {
            let valid = valid(self);
            self.require(valid, fault)?;
        }
        Ok(())
    }

    fn exactly_ordered(&mut self, low: Expr, high: Expr) -> Expr {
        self.float(FloatOp::ExactLe, vec![low, high], 1)
    }

    pub(super) fn coin(&mut self, p: Expr) -> Result<Value> {
        self.validate(&p, Fault::BadProbability, "the probability of `coin` must lie in [0, 1]", |this| {
            and(
                this.exactly_ordered(double(RBig::ZERO), p.clone()),
                this.exactly_ordered(p.clone(), double(RBig::ONE)),
            )
        })?;
        Ok(self.pick(&Type::BOOL, Choice::Coin(p)))
    }

    /// `ndet(n)` or `uniform(n)`.
    pub(super) fn draw(&mut self, name: &str, n: Expr, choice: fn(Expr) -> Choice) -> Result<Value> {
        self.validate(
            &n,
            Fault::EmptyRange,
            &format!("the argument of `{name}` must be at least 1"),
            |_| Expr::binary(BinaryOp::SLt, Expr::Const(0, 32), n.clone()),
        )?;
        Ok(self.pick(&Type::INT, choice(n)))
    }

    /// `rand()` or `random()`. The number of values does not fit an `int`.
    pub(super) fn random(&mut self, ty: Type) -> Value {
        let draw = self
            .graph
            .compute(64, Kind::Integer, |var| Op::Choose(var, Choice::Uniform(Expr::Const(1 << 31, 64))));
        Value::new(draw.resized(ty.width()), ty)
    }

    /// Earns `amount` in the reward whose name is at the pointer, or else in the default one.
    pub(super) fn reward(&mut self, name: Option<Value>, amount: Expr) -> Result<()> {
        self.validate(&amount, Fault::NegativeReward, "a reward must not be negative", |this| {
            this.exactly_ordered(double(RBig::ZERO), amount.clone())
        })?;
        let literal = name.as_ref().and_then(|name| self.literal_at(&name.expr));
        let Some(pointer) = name.filter(|_| literal.is_none()) else {
            self.earn(literal.as_deref(), amount);
            self.graph.note(Note::Reward(literal));
            return Ok(());
        };
        let amount = self.graph.snapshot(amount, Kind::Float);
        for wanted in self.watch.reward_names() {
            let text = self.string(&Text::plain(wanted));
            let arguments = vec![pointer.clone(), self.load(&text)?];
            let order = self.call_library("strcmp", arguments)?;
            let other = self.graph.split(equals(order.expr, 0));
            self.earn(Some(wanted), amount.clone());
            self.graph.note(Note::Reward(Some(wanted.to_owned())));
            self.graph.enter(other);
        }
        Ok(())
    }
}
