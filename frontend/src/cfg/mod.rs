//! The probabilistic control-flow graph (CFG): what the front end yields and the engines run.
//!
//! It has no C types. A value is a bit-vector of 1 to 128 bits, a condition is one bit wide, and an
//! expression is total and free of side effects. Each node does one thing, and a run ends in a [`Stop`], or never.
//!
//! Memory is bytes in objects. An address is the start of an object, of which just the alignment is known, plus an
//! offset. It gives access to that object and no other. Null is 0.

mod condition;
mod enclosure;
mod expr;
mod format;
mod layout;
mod math;
mod op;
mod print;
mod real;
mod tag;
mod walk;

use std::ops::Range;

use dashu::rational::RBig;
use index_vec::{IndexVec, define_index_type};

pub use condition::{Condition, Fault, IfUnknown, RealRange};
pub use enclosure::Rounding;
pub use expr::{Base, BinaryOp, Expr, Width, mask, signed};
pub(crate) use format::COUNT_CONVERSION;
pub use format::{ARGUMENT_STRIDE, Conversion, conversions};
pub use layout::Layout;
pub use math::Math;
pub use op::{Callee, Choice, Extent, Observation, Op, Pointee, Storage};
pub use real::{FloatOp, Number, Real};
pub use tag::{Label, Role, Tag};

use crate::Place;

/// No object has 2 to the power of this many bytes.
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

define_index_type! {
    /// A type that a function with no body is given a pointer to.
    pub struct PointeeId = u32;
}

/// What the engines need to know of the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The width of addresses and sizes.
    pub pointer_width: Width,
    /// Whether the most significant byte of a value comes first in memory.
    pub big_endian: bool,
    /// No object lies within so many bytes of address 0, on either side.
    pub guard: u64,
    /// That of what `malloc` returns.
    pub heap_alignment: u64,
    /// In bytes.
    pub long_double_size: u64,
    /// When floating-point results are rounded.
    pub rounding: Rounding,
}

/// A whole program.
#[derive(Clone, Debug)]
pub struct Program {
    /// The paths that positions refer to.
    pub files: IndexVec<FileId, String>,
    /// Every function has a body.
    pub functions: IndexVec<FunctionId, Function>,
    /// Where a run starts. It has no parameters, and stops rather than returns.
    pub start: FunctionId,
    /// The outermost functions of the coroutines from 1 up, which are like `start`, that of coroutine 0. Each has a
    /// call stack of its own, and runs just when [another hands over](Callee::Coroutine). A function that has slots is
    /// never under way on two of them.
    pub coroutines: Vec<FunctionId>,
    /// Scalars whose address is never taken.
    pub globals: IndexVec<GlobalId, Global>,
    /// Everything else with static storage.
    pub statics: IndexVec<StaticId, Static>,
    /// The target.
    pub architecture: Architecture,
    /// What [`Extent::Reachable`] refers to.
    pub pointees: IndexVec<PointeeId, Pointee>,
    /// The most that a run can earn in total, where that is known.
    pub most_earned: Option<RBig>,
    /// If there is one, a run that never ends counts as reaching the goal if this accepts the [marks](Op::Mark) that it
    /// gets infinitely often.
    pub acceptance: Option<ltl::Acceptance>,
    /// Whether it has been sliced and simplified. One that has not is meant to be run without any analysis of its values.
    pub is_reduced: bool,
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
    /// Whether qprover supplies it. Messages then name the caller's line.
    pub library: bool,
    /// Whether each of its loops ends, unless the program that it calls back has a say.
    pub(crate) loops_end: bool,
    /// The locals that receive the arguments. Aggregates and variadic arguments arrive by pointer.
    pub parameters: Vec<LocalId>,
    /// Scalars whose address is never taken, and temporaries.
    pub locals: IndexVec<LocalId, Variable>,
    /// Every other automatic object. Each lives until its [`Op::Expire`], or else until the return.
    pub slots: IndexVec<SlotId, Object>,
    /// The graph.
    pub nodes: IndexVec<NodeId, Node>,
    /// Where a call starts.
    pub entry: NodeId,
}

impl Function {
    /// Whether it can be called with arguments of these widths. It ignores extra ones.
    pub fn takes(&self, widths: &[Width]) -> bool {
        widths.len() >= self.parameters.len()
            && self.parameters.iter().zip(widths).all(|(&it, &width)| self.locals[it].width == width)
    }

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
    /// A miss of which it matters how and where it came about.
    Reason(StopReason),
    /// Control goes where the front end cannot follow, so anything may happen. The text is a noun phrase
    /// that names the construct, such as "`asm goto`".
    Unmodelled(String),
}

/// How a program stops by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StopReason {
    /// The entry function returns, or `exit` is called.
    End,
    /// An assertion fails, or `reach_error` is called.
    Error,
    /// `abort` is called, or a trap is executed.
    Abort,
    /// A signal kills the program.
    Killed,
    /// A function that has no body does not return.
    NoReturn,
    /// An assumption is false.
    Blocked,
    /// No node of a system can run, and nothing is due.
    Deadlock,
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
    /// Its address is a multiple of this power of 2.
    pub alignment: u64,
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
    /// Whether the program declares it and never defines it.
    pub external: bool,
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

impl Architecture {
    /// How many bytes of a value of `size` bytes are less significant than the one at `offset`. This is its own
    /// inverse.
    pub fn significance(self, offset: u64, size: u64) -> u64 {
        if self.big_endian { size - 1 - offset } else { offset }
    }
}

impl Program {
    /// The outermost function of each coroutine, by its number.
    pub fn roots(&self) -> impl Iterator<Item = FunctionId> {
        [self.start].into_iter().chain(self.coroutines.iter().copied())
    }

    /// The call stacks that are written one after the other in `frames`.
    pub fn stacks<'s>(
        &self,
        frames: &'s [(FunctionId, NodeId)],
    ) -> impl Iterator<Item = &'s [(FunctionId, NodeId)]> {
        frames.chunk_by(|_, &(next, _)| next != self.start && !self.coroutines.contains(&next))
    }

    /// Whether a run is worth just what its halt says: it earns nothing, and none counts for the goal by going on for ever.
    pub fn has_just_a_goal(&self) -> bool {
        let mut steps = self.functions.iter().flat_map(|it| &it.nodes).map(|it| &it.step);
        self.acceptance.is_none() && !steps.any(|it| matches!(it, Step::Do(Op::Earn(_), _)))
    }

    /// The address at which an object starts.
    pub fn address(&self, base: Base) -> Expr {
        Expr::Address(base, self.architecture.pointer_width)
    }

    /// The bytes before the first zero, if the address is visibly the start of a constant array of them.
    pub fn text(&self, address: &Expr) -> Option<Vec<u8>> {
        let Expr::Address(Base::Static(id), _) = *address else { return None };
        let Static {
            read_only: true,
            object: Object { layout: Layout::Array(element, size), .. },
            initial,
            ..
        } = &self.statics[id]
        else {
            return None;
        };
        let bytes = (0..).zip(initial).map_while(|(index, value)| match *value {
            (at, Expr::Const(byte @ 1.., 8)) if at == index => Some(byte as u8),
            _ => None,
        });
        Some(bytes.collect::<Vec<_>>()).filter(|bytes| element.size() == 1 && (bytes.len() as u64) < *size)
    }

    /// The position, as a message names it.
    pub fn place(&self, position: Position) -> Place {
        Place::Line { file: self.files[position.file].clone(), line: position.line }
    }

    /// The declaration of `var`, as `function` sees it.
    pub fn variable(&self, function: FunctionId, var: Var) -> &Variable {
        match var {
            Var::Global(id) => &self.globals[id].variable,
            Var::Local(id) => &self.functions[function].locals[id],
        }
    }
}
