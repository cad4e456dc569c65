//! Total bit-vector expressions, and the meaning of their operators.

use super::{FunctionId, Real, SlotId, StaticId, Var};

/// A size in bits, from 1 to 128.
pub type Width = u32;

/// An expression without side effects, defined for all values of its variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A constant, with no bits set above its width.
    Const(u128, Width),
    /// A floating-point constant.
    Real(Box<Real>),
    /// The value of a variable of that width.
    Var(Var, Width),
    /// The address at which an object starts.
    Address(Base, Width),
    /// Every bit inverted.
    Not(Box<Expr>),
    /// Both operands have one width.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// The second if the first, a condition, holds, and else the third.
    Ite(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The low bits, or the operand with zeros above it.
    Resize(Box<Expr>, Width),
    /// The operand with copies of its sign bit above it.
    SignExtend(Box<Expr>, Width),
}

/// Something that has an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    /// An object with static storage.
    Static(StaticId),
    /// An object of the running call.
    Slot(SlotId),
    /// A function.
    Function(FunctionId),
}

/// An operator of SMT-LIB's bit-vector theory, with its meaning there. Where C leaves the result
/// undefined, an [`Op::Check`](super::Op::Check) comes before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are SMT-LIB's")]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    Eq,
    ULt,
    SLt,
    /// The order of two pointers. On numbers it is `ULt`. On addresses in one object it is the signed order of their
    /// offsets, as compilers take it: unlike an integer, a pointer does not wrap around.
    PLt,
}

/// The largest unsigned value of a width.
pub const fn mask(width: Width) -> u128 {
    u128::MAX >> (128 - width)
}

/// The bits read in two's complement.
pub const fn signed(bits: u128, width: Width) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

impl BinaryOp {
    /// Whether the result is a condition, rather than as wide as the operands.
    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::ULt | Self::SLt | Self::PLt)
    }

    /// The result for two operands of `width` bits.
    #[inline]
    pub fn apply(self, a: u128, b: u128, width: Width) -> u128 {
        let (sa, sb) = (signed(a, width), signed(b, width));
        let shifts_out = b >= u128::from(width);
        let result = match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::UDiv => a.checked_div(b).unwrap_or(u128::MAX),
            Self::URem => a.checked_rem(b).unwrap_or(a),
            Self::SDiv if b == 0 => (if sa < 0 { 1 } else { -1_i128 }) as u128,
            Self::SDiv => sa.wrapping_div(sb) as u128,
            Self::SRem if b == 0 => a,
            Self::SRem => sa.wrapping_rem(sb) as u128,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl | Self::LShr if shifts_out => 0,
            Self::Shl => a << b,
            Self::LShr => a >> b,
            Self::AShr => (sa >> b.min(127)) as u128,
            Self::Eq => u128::from(a == b),
            Self::ULt | Self::PLt => u128::from(a < b),
            Self::SLt => u128::from(sa < sb),
        };
        result & mask(width)
    }
}

/// The constructors fold constants.
impl Expr {
    /// The size of the value in bits.
    pub fn width(&self) -> Width {
        match self {
            Self::Const(_, width)
            | Self::Var(_, width)
            | Self::Address(_, width)
            | Self::Resize(_, width)
            | Self::SignExtend(_, width) => *width,
            Self::Real(real) => real.width(),

            Self::Binary(op, ..) if op.compares() => 1,
            Self::Not(operand) | Self::Binary(_, _, operand) | Self::Ite(_, operand, _) => operand.width(),
        }
    }

    /// The low `width` bits of `bits`.
    pub fn constant(bits: u128, width: Width) -> Self {
        Self::Const(bits & mask(width), width)
    }

    /// The value, if this is an integer constant.
    pub fn as_constant(&self) -> Option<u128> {
        match *self {
            Self::Const(bits, _) => Some(bits),
            _ => None,
        }
    }

    /// Every bit inverted.
    pub fn inverted(self) -> Self {
        match self {
            Self::Const(bits, width) => Self::constant(!bits, width),
            Self::Not(operand) => *operand,
            _ => Self::Not(Box::new(self)),
        }
    }

    /// `a op b`.
    pub fn binary(op: BinaryOp, a: Self, b: Self) -> Self {
        use BinaryOp::{AShr, Add, And, Eq, LShr, Mul, Or, Shl, Sub, Xor};
        debug_assert_eq!(a.width(), b.width(), "operands of {op:?}");
        match (op, a, b) {
            (_, Self::Const(a, width), Self::Const(b, _)) => {
                Self::Const(op.apply(a, b, width), if op.compares() { 1 } else { width })
            }
            (Add | Sub | Or | Xor | Shl | LShr | AShr, x, Self::Const(0, _))
            | (Add | Or | Xor, Self::Const(0, _), x)
            | (Mul, x, Self::Const(1, _))
            | (And, x, Self::Const(1, 1))
            | (And, Self::Const(1, 1), x) => x,
            (And | Mul, _, zero @ Self::Const(0, _)) | (And | Mul, zero @ Self::Const(0, _), _) => zero,
            (Or, _, one @ Self::Const(1, 1)) | (Or, one @ Self::Const(1, 1), _) => one,
            (Add, Self::Binary(Add, x, first), second @ Self::Const(..)) if first.as_constant().is_some() => {
                Self::binary(Add, *x, Self::binary(Add, *first, second))
            }
            (Eq, Self::Resize(x, _), Self::Const(0, _)) if x.width() == 1 => x.inverted(),
            (_, a, b) => Self::Binary(op, Box::new(a), Box::new(b)),
        }
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub fn ite(condition: Self, then: Self, otherwise: Self) -> Self {
        match condition.as_constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Self::Ite(Box::new(condition), Box::new(then), Box::new(otherwise)),
        }
    }

    /// The condition that `a op b` overflows as signed numbers, for a sum, a difference or a product.
    pub fn overflows(op: BinaryOp, a: &Self, b: &Self) -> Self {
        use BinaryOp::{Add, And, Eq, Mul, Or, SDiv, SLt, Sub, Xor};
        let (width, least) = (a.width(), 1 << (a.width() - 1));
        let result = Self::binary(op, a.clone(), b.clone());
        let with = |op, x: &Self, y: &Self| Self::binary(op, x.clone(), y.clone());
        let constant = |bits| Self::constant(bits, width);
        let negative = |x| Self::binary(SLt, x, constant(0));
        // With a constant, it is one comparison with another, which is much the cheapest to decide.
        let beyond = |x: &Self, step: i128| match step {
            0.. => with(SLt, &constant((least - 1_u128).wrapping_sub(step as u128)), x),
            _ => with(SLt, x, &constant(least.wrapping_sub(step as u128))),
        };
        match (op, a.as_constant(), b.as_constant()) {
            (Add, _, Some(step)) => beyond(a, signed(step, width)),
            (Add, Some(step), _) => beyond(b, signed(step, width)),
            (Sub, _, Some(step)) if step != least => beyond(a, -signed(step, width)),
            (Sub, Some(0), _) => with(Eq, b, &constant(least)),
            (Add, ..) => negative(with(And, &with(Xor, a, &result), &with(Xor, b, &result))),
            (Sub, ..) => negative(with(And, &with(Xor, a, b), &with(Xor, a, &result))),
            (_, Some(_), None) => Self::overflows(op, b, a),
            (_, _, Some(factor @ 1..)) if factor < least => {
                let (low, high) = (constant((least / factor).wrapping_neg()), constant((least - 1) / factor));
                with(Or, &with(SLt, a, &low), &with(SLt, &high, a))
            }
            _ if width <= 64 => {
                let widen = |x: &Self| x.clone().sign_resized(2 * width);
                with(Eq, &with(Mul, &widen(a), &widen(b)), &widen(&result)).inverted()
            }
            _ => {
                let undone = with(Eq, &with(SDiv, &result, b), a);
                let extreme = with(And, &with(Eq, a, &constant(least)), &with(Eq, b, &constant(u128::MAX)));
                with(Or, &with(Or, &with(Eq, b, &constant(0)), &undone).inverted(), &extreme)
            }
        }
    }

    /// Truncated, or extended with zeros.
    pub fn resized(self, width: Width) -> Self {
        match self {
            _ if self.width() == width => self,
            Self::Const(bits, _) => Self::constant(bits, width),
            Self::Resize(operand, middle) if middle >= width.min(operand.width()) => operand.resized(width),
            _ => Self::Resize(Box::new(self), width),
        }
    }

    /// Truncated, or extended with the sign bit.
    pub fn sign_resized(self, width: Width) -> Self {
        match self {
            _ if self.width() >= width => self.resized(width),
            Self::Const(bits, from) => Self::constant(signed(bits, from) as u128, width),
            _ => Self::SignExtend(Box::new(self), width),
        }
    }
}
