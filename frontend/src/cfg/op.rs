//! The operations that label edges.

use super::{Expr, FloatOp, FunctionId, Layout, Var};

/// One operation. Sizes are in bytes, and like addresses are 64 bits wide.
///
/// Where an operation is undefined, such as an access outside its object, anything may follow. A program
/// whose property mentions `"ub"` branches around every such case beforehand.
#[derive(Clone, Debug)]
pub enum Op {
    /// Nothing.
    Skip,
    /// Set the variable.
    Assign(Var, Expr),
    /// Set the variable by a choice.
    Choose(Var, Choice),
    /// Set the variable to a floating-point operation's result for these operands.
    Float(Var, FloatOp, Vec<Expr>),
    /// Set the variable, whose width is whole bytes, from memory at the address.
    Load(Var, Expr),
    /// Write whole bytes.
    Store {
        /// Where.
        address: Expr,
        /// What.
        value: Expr,
    },
    /// As `memmove`. With a size of 0 the addresses are not looked at.
    Copy {
        /// The address written.
        to: Expr,
        /// The address read.
        from: Expr,
        /// How many bytes.
        size: Expr,
    },
    /// As `memset`. With a size of 0 the address is not looked at.
    Fill {
        /// The address written.
        to: Expr,
        /// The value, 8 bits wide.
        byte: Expr,
        /// How many bytes.
        size: Expr,
    },
    /// The adversary picks what memory at the address holds.
    Havoc(Expr, Extent),
    /// Set the variable to the address of a new object of that size, with the layout of the struct that the
    /// program takes it to hold, if it says so at once.
    Allocate(Var, Expr, Storage, Option<Box<Layout>>),
    /// End the life of the heap object that starts at the address, unless that is null.
    Free(Expr),
    /// Set the variable to the number of bytes from the address to the end of its object: 0 if it is null,
    /// dangling or out of bounds. The variable is 64 bits wide.
    Room(Var, Expr),
    /// What follows is undefined unless the condition holds. Results assume no undefined behaviour, so a
    /// check may be dropped.
    Check(Expr, Fault),
    /// Earn the exact value of a `double`. Undefined if it is negative.
    Earn(Expr),
    /// Call a function.
    Call {
        /// Where the returned value goes. A function that returns none leaves it holding nothing.
        result: Option<Var>,
        /// What is called.
        callee: Callee,
        /// One for each parameter, and of its width; undefined if they do not fit. Extra ones are ignored.
        arguments: Vec<Expr>,
    },
}

/// Who picks a value, and from what.
#[derive(Clone, Debug)]
pub enum Choice {
    /// 1 with the exact value of a `double` as its probability, and else 0. Undefined outside `[0, 1]`.
    Coin(Expr),
    /// Each of `0 .. n` with one probability. `n` is signed, as wide as the variable, and undefined below 1.
    Uniform(Expr),
    /// The adversary picks from `0 .. n`, with `n` as for [`Choice::Uniform`].
    Ndet(Expr),
    /// The adversary picks any value of the variable's width.
    Any,
    /// The program computes a value that is not modelled, so the abstraction picks it. The text is a noun
    /// phrase that names the construct, such as "inline assembly".
    Unmodelled(String),
}

/// How many bytes an [`Op::Havoc`] covers.
#[derive(Clone, Debug)]
pub enum Extent {
    /// So many.
    Bytes(Expr),
    /// What a pointer to a type of this size (none for `void`) gives access to, by
    /// [`Layout::extent`](super::Layout::extent). That is the rest of an allocated object, and nothing for
    /// a null pointer or a read-only object.
    Pointee(Option<u64>),
}

/// How long an allocated object lives, and what it holds at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Until it is freed. The adversary picks its contents.
    Heap,
    /// Until it is freed. It holds zeros.
    ZeroedHeap,
    /// Until the running call returns. The adversary picks its contents.
    Stack,
}

/// The function of a call.
#[derive(Clone, Debug)]
pub enum Callee {
    /// This one.
    Direct(FunctionId),
    /// The one at this address.
    Pointer(Expr),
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
    #[error("an access out of bounds")]
    OutOfBounds,
    #[error("an access through a null pointer")]
    NullPointer,
    #[error("a write to a constant")]
    ReadOnly,
    #[error("`free` of something that is not allocated")]
    BadFree,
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
