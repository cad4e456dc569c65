//! The operations that label edges.

use super::{BinaryOp, Condition, Expr, FloatOp, FunctionId, Layout, PointeeId, SlotId, Var};
use std::ops::Range;

/// One operation. Sizes are in bytes, and as wide as addresses.
///
/// Where an operation is undefined, such as an access outside its object, anything may follow.
#[derive(Clone, Debug)]
pub enum Op {
    /// Nothing.
    Skip,
    /// Set the variable.
    Assign(Var, Expr),
    /// Set the variable to a sum, a difference or a product. Undefined if that overflows as signed numbers, which
    /// counts just as long as something needs the variable.
    Signed(Var, BinaryOp, Expr, Expr),
    /// Set the variable to the value. An engine does well to tell states apart by that, if it has few values.
    Concretise(Var, Expr),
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
    /// Set the variable to the address of a new object.
    Allocate {
        /// The variable.
        result: Var,
        /// Its size.
        size: Expr,
        /// A power of 2.
        alignment: Expr,
        /// How long it lives.
        storage: Storage,
        /// That of the struct that the program takes it to hold, if it says so at once.
        layout: Option<Box<Layout>>,
    },
    /// End the life of a slot. If its address is taken again, that is of a new object.
    Expire(SlotId),
    /// End the life of the heap object that starts at the address, unless that is null.
    Free(Expr),
    /// Set the variable to the number of bytes from the address to the end of its object: 0 if it is null,
    /// dangling or out of bounds.
    Room(Var, Expr),
    /// What follows is undefined unless the condition holds.
    Check(Box<Condition>),
    /// Set the variable, of one bit, to whether the condition holds.
    Test(Var, Box<Condition>),
    /// The value that a formula has here. The monitor's pass replaces this.
    Observe(Observation, Expr),
    /// An amount of the named or the default reward. The monitor's pass replaces this.
    Reward(Option<String>, Expr),
    /// Earn the exact value of a `double`. Undefined if it is negative.
    Earn(Expr),
    /// Give the run these marks, with a bit for each. [`Program::acceptance`](super::Program::acceptance) counts them.
    Mark(u32),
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

/// A formula of the monitor with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// Whether its target is reached.
    Target(usize),
    /// Whether the left side of its `U` fails.
    Leaves(usize),
    /// The value whose expectation it asks for, as a `double`.
    FinalValue(usize),
    /// Its automaton makes a move with these marks. The value is [whether that accepts](crate::Marking) as the last.
    Moves(usize, u32),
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
    /// The adversary picks from `least ..= most`, which are signed. If there is no such value, it is `least`.
    Between(i8, Expr),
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
    /// The first `count` of them, where there must be room for `most`.
    Prefix {
        /// At most `most`.
        count: Expr,
        /// The size of the buffer.
        most: Expr,
    },
    /// All that can be reached through a pointer to this type and is not constant, by
    /// [`Layout::extent`](super::Layout::extent). If that includes a function, what follows is not modelled.
    /// The expression is the size of the first object, if the source shows it, and otherwise all ones.
    Reachable(PointeeId, Expr),
}

/// What a type allows a function with no body to do through a pointer to it.
#[derive(Clone, Debug, Default)]
pub struct Pointee {
    /// None for `void` and incomplete types.
    pub size: Option<u64>,
    /// Whether all of it is `const`.
    pub constant: bool,
    /// Its `const` members.
    pub constant_parts: Vec<Range<u64>>,
    /// Its pointers by their offsets. Any other that it holds is taken for a `void *`.
    pub pointers: Vec<(u64, PointeeId)>,
}

impl PointeeId {
    /// `void`.
    pub const VOID: Self = Self::from_raw_unchecked(0);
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
    /// For ever: a function with no body returns it. The adversary may pick an earlier such object of the same
    /// size in place of a new one.
    Foreign,
}

/// The function of a call.
#[derive(Clone, Debug)]
pub enum Callee {
    /// This one.
    Direct(FunctionId),
    /// The one at this address.
    Pointer(Expr),
    /// No function: the running coroutine is suspended, and the one with this number goes on. The call is over when
    /// that is done to the caller in turn. It has no arguments and no result.
    Coroutine(usize),
}
