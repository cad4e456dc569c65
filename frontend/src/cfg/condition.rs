//! The conditions under which C defines an operation.

use smallvec::{SmallVec, smallvec};

use super::{BinaryOp, Callee, Choice, Expr, Extent, Op, Var, Width};

/// Something that must hold for a run to be defined. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The expression holds. If it does not, that is this fault.
    Holds(Expr, Fault),
    /// So many bytes at the address lie in a live object. A size of 0 always does.
    Readable(Expr, Expr),
    /// The same, in one that is not constant.
    Writable(Expr, Expr),
    /// The bytes at the address are readable up to a zero, or up to so many.
    Terminated(Expr, Expr),
    /// The first is a format of `printf`, and the strings that it takes from the packed variadic arguments at the
    /// second are terminated.
    Format(Expr, Expr),
    /// The address is null, or the start of a live heap object.
    Freeable(Expr),
    /// The address is that of a function which takes arguments of these widths.
    Callable(Expr, Vec<Width>),
    /// The addresses belong to one object, or neither belongs to any.
    SameObject(Expr, Expr),
    /// So many bytes at the two addresses are the very same ones, or have none in common.
    Disjoint(Expr, Expr, Expr),
    /// The address is that of a device: a plain number, or in an object that the program does not define.
    Device(Expr),
    /// The floating-point value lies in the range.
    Within(Expr, RealRange, IfUnknown),
}

/// The floating-point values that an operation takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealRange {
    /// Exactly from 0 to 1.
    Probability,
    /// Exactly 0 or more.
    Reward,
    /// Those that convert to the integers of this width, with a sign or without.
    Integer(Width, bool),
}

/// What a test makes of a floating-point value that is not modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfUnknown {
    /// It passes. What is computed from the value is not modelled either, which covers what a program then does.
    Passes,
    /// The abstraction picks the outcome.
    Open,
}

/// A kind of undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("division by zero")]
    DivisionByZero,
    #[error("signed overflow")]
    Overflow,
    #[error("a shift out of range")]
    Shift,
    #[error("a floating-point value converted out of range")]
    Conversion,
    #[error("an access out of bounds")]
    OutOfBounds,
    #[error("an access through a null pointer")]
    NullPointer,
    #[error("an access to an object whose life is over")]
    Dangling,
    #[error("a string with no terminator")]
    Unterminated,
    #[error("a write to a constant")]
    ReadOnly,
    #[error("`free` of something that is not allocated")]
    BadFree,
    #[error("a copy between overlapping bytes")]
    Overlap,
    #[error("the difference of pointers into two objects")]
    PointerDifference,
    #[error("a call that does not fit the function")]
    BadCall,
    #[error("a probability outside [0, 1]")]
    BadProbability,
    #[error("a choice among fewer than one value")]
    EmptyRange,
    #[error("a negative reward")]
    NegativeReward,
    #[error("reaching code marked as unreachable")]
    Unreachable,
}

impl Condition {
    /// The usual way in which it fails.
    pub(crate) fn fault(&self) -> Fault {
        match self {
            Self::Holds(_, fault) => *fault,
            Self::Readable(..) | Self::Writable(..) | Self::Device(_) => Fault::OutOfBounds,
            Self::Terminated(..) | Self::Format(..) => Fault::Unterminated,
            Self::Freeable(_) => Fault::BadFree,
            Self::Callable(..) => Fault::BadCall,
            Self::SameObject(..) => Fault::PointerDifference,
            Self::Disjoint(..) => Fault::Overlap,
            Self::Within(_, range, _) => range.fault(),
        }
    }
}

impl RealRange {
    /// What a value outside it is.
    pub fn fault(self) -> Fault {
        match self {
            Self::Probability => Fault::BadProbability,
            Self::Reward => Fault::NegativeReward,
            Self::Integer(..) => Fault::Conversion,
        }
    }
}

impl Op {
    /// What must hold for it to be defined, but for the overflow of [`Op::Signed`]. `width` gives that of a variable.
    pub(crate) fn preconditions(&self, width: impl Fn(Var) -> Width) -> SmallVec<[Condition; 2]> {
        let bytes = |address: &Expr, bits: Width| Expr::Const((bits / 8).into(), address.width());
        let within = |value: &Expr, range| Condition::Within(value.clone(), range, IfUnknown::Passes);
        smallvec![match self {
            Self::Load(var, address) => Condition::Readable(address.clone(), bytes(address, width(*var))),
            Self::Store { address, value } =>
                Condition::Writable(address.clone(), bytes(address, value.width())),
            Self::Fill { to, size, .. }
            | Self::Havoc(to, Extent::Bytes(size) | Extent::Prefix { most: size, .. }) => {
                Condition::Writable(to.clone(), size.clone())
            }
            Self::Copy { to, from, size } => {
                return smallvec![
                    Condition::Writable(to.clone(), size.clone()),
                    Condition::Readable(from.clone(), size.clone())
                ];
            }
            Self::Free(address) => Condition::Freeable(address.clone()),
            Self::Call { callee: Callee::Pointer(address), arguments, .. } => {
                Condition::Callable(address.clone(), arguments.iter().map(Expr::width).collect())
            }
            Self::Choose(_, Choice::Coin(probability)) => within(probability, RealRange::Probability),
            Self::Choose(_, Choice::Uniform(count) | Choice::Ndet(count)) => Condition::Holds(
                Expr::binary(BinaryOp::SLt, Expr::Const(0, count.width()), count.clone()),
                Fault::EmptyRange
            ),
            Self::Reward(_, amount) | Self::Earn(amount) => within(amount, RealRange::Reward),
            _ => return SmallVec::new(),
        }]
    }
}
