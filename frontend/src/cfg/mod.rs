//! The probabilistic control-flow graph (CFG): what the front end yields and the engines run.
//!
//! It has no C types. A value is a bit-vector of 1 to 128 bits, a condition is one bit wide, and an
//! expression is total and free of side effects. Each node does one thing. The property is compiled in:
//! a run ends in a [`Stop`], or never.
//!
//! Memory is bytes in objects, little-endian. A pointer is 64 bits: an object's number above
//! [`OFFSET_BITS`] bits of offset. Null is 0. The engines number the objects.

mod expr;
mod layout;
mod op;
mod print;
mod real;
mod tag;
mod walk;

use std::ops::Range;

use dashu::rational::RBig;
use index_vec::{IndexVec, define_index_type};

pub use expr::{Base, BinaryOp, Expr, Width, mask, signed};
pub use layout::Layout;
pub use op::{Callee, Choice, Extent, Fault, Op, Storage};
pub use real::{FloatOp, Number, Real};
pub use tag::{Label, Role, Tag};

/// The low bits of a pointer that hold the offset into its object.
pub const OFFSET_BITS: u32 = 40;

define_index_type! {
    /// A source file.
    pub struct FileId = u32;
}
define_index_type! {
    /// A function of the [`Program`].
    pub struct FunctionId = u32;
}
define_index_type! {
    /// A node of a [`Function`].
    pub struct NodeId = u32;
}
define_index_type! {
    /// A scalar with static storage.
    pub struct GlobalId = u32;
}
define_index_type! {
    /// A scalar of which each call has its own.
    pub struct LocalId = u32;
}
define_index_type! {
    /// A memory object with static storage.
    pub struct StaticId = u32;
}
define_index_type! {
    /// A memory object of which each call has its own.
    pub struct SlotId = u32;
}

/// A whole program, with its property compiled in.
#[derive(Clone, Debug)]
pub struct Program {
    /// The paths that positions refer to.
    pub files: IndexVec<FileId, String>,
    /// Every function has a body.
    pub functions: IndexVec<FunctionId, Function>,
    /// Where a run starts. It has no parameters, and stops rather than returns.
    pub start: FunctionId,
    /// Scalars whose address is never taken.
    pub globals: IndexVec<GlobalId, Global>,
    /// Everything else with static storage.
    pub statics: IndexVec<StaticId, Static>,
    /// The most that a run can earn in total, where that is known.
    pub most_earned: Option<RBig>,
}

/// A line of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The file.
    pub file: FileId,
    /// Counted from 1.
    pub line: u32,
}

/// A function. Its locals and slots hold nothing until they are written.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name in the source.
    pub name: String,
    /// Whether it is a model that qprover supplies. Messages then name the caller's line.
    pub library: bool,
    /// The locals that receive the arguments. Aggregates and variadic arguments arrive by pointer.
    pub parameters: Vec<LocalId>,
    /// Scalars whose address is never taken, and temporaries.
    pub locals: IndexVec<LocalId, Variable>,
    /// Every other automatic object. Each lives from the call to the return.
    pub slots: IndexVec<SlotId, Object>,
    /// The graph.
    pub nodes: IndexVec<NodeId, Node>,
    /// Where a call starts.
    pub entry: NodeId,
}

impl Function {
    /// Whether the program's own text defines it.
    pub fn is_own(&self) -> bool {
        !self.library && !self.name.starts_with('%')
    }
}

/// A control location, with the edges that leave it.
#[derive(Clone, Debug)]
pub struct Node {
    /// What happens here.
    pub step: Step,
    /// The line that it comes from.
    pub position: Position,
    /// What it is known by.
    pub tag: Tag,
}

impl Node {
    /// A node that chooses nothing and calls nothing, and so needs no tag.
    pub(crate) fn new(step: Step, position: Position) -> Self {
        Self { step, position, tag: Tag::default() }
    }
}

/// What happens at a node.
#[derive(Clone, Debug)]
pub enum Step {
    /// Perform the operation, and go on at the node.
    Do(Op, NodeId),
    /// Go to the first node if the condition holds, and else to the second.
    Branch(Expr, NodeId, NodeId),
    /// Leave the function.
    Return(Option<Expr>),
    /// End the run.
    Stop(Stop),
}

impl Step {
    /// The nodes of the same function at which control may go on.
    pub fn successors(&self) -> impl Iterator<Item = NodeId> + use<> {
        let pair = match *self {
            Self::Do(_, next) => [Some(next), None],
            Self::Branch(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::Return(_) | Self::Stop(_) => [None, None],
        };
        pair.into_iter().flatten()
    }
}

/// How a run ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The property's target is reached.
    Goal,
    /// The target will never be reached, and nothing more is earned.
    Miss,
    /// Control goes where the front end cannot follow, so anything may happen. The text is a noun phrase
    /// that names the construct, such as "`asm goto`".
    Unmodelled(String),
}

/// A scalar variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Var {
    /// With static storage.
    Global(GlobalId),
    /// Of the running call.
    Local(LocalId),
}

/// The declaration of a scalar.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name in the source, such as `tries` or `stats.sent`. A temporary's starts with `%`.
    pub name: String,
    /// Its size in bits.
    pub width: Width,
    /// What it holds.
    pub kind: Kind,
    /// Whether a person would read it with a sign. This has no bearing on meaning.
    pub signed: bool,
}

/// What a scalar holds. This steers heuristics, and has no bearing on meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer or a condition.
    Integer,
    /// An address.
    Pointer,
    /// A floating-point number.
    Float,
}

/// A scalar with static storage.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its declaration.
    pub variable: Variable,
    /// Its value at the start, which reads no variable.
    pub initial: Expr,
}

/// The declaration of a memory object.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its name in the source.
    pub name: String,
    /// Its size, and the arrays in it.
    pub layout: Layout,
    /// The bytes on which the property may depend, sorted and disjoint. Engines need not keep the others.
    pub relevant: Vec<Range<u64>>,
}

/// A memory object with static storage.
#[derive(Clone, Debug)]
pub struct Static {
    /// Its declaration.
    pub object: Object,
    /// Whether writing to it is undefined, as for a string literal.
    pub read_only: bool,
    /// What it holds at the start, apart from zeros: values of whole bytes that read no variable, each with
    /// its offset, sorted and disjoint.
    pub initial: Vec<(u64, Expr)>,
}

impl Static {
    /// The initial values that have a byte in the range.
    pub(crate) fn initial_in(&self, bytes: Range<u64>) -> &[(u64, Expr)] {
        let first =
            self.initial.partition_point(|(at, value)| at + u64::from(value.width() / 8) <= bytes.start);
        let rest = &self.initial[first..];
        &rest[..rest.partition_point(|&(at, _)| at < bytes.end)]
    }
}

impl Program {
    /// The declaration of `var`, as `function` sees it.
    pub fn variable(&self, function: FunctionId, var: Var) -> &Variable {
        match var {
            Var::Global(id) => &self.globals[id].variable,
            Var::Local(id) => &self.functions[function].locals[id],
        }
    }
}
