//! What each step reads and writes, for passes that treat all steps alike.

use super::{Callee, Choice, Condition, Expr, Extent, NodeId, Op, Step, Var};

/// One body for the shared and the mutable walk over a step's operands.
macro_rules! operands {
    ($step:expr, $visit:ident, $unbox:ident) => {
        match $step {
            Step::Branch(operand, ..) | Step::Return(Some(operand)) => $visit(operand),
            Step::Return(None) | Step::Stop(_) => {}
            Step::Do(op, _) => match op {
                Op::Skip
                | Op::Expire(_)
                | Op::Mark(_)
                | Op::Choose(_, Choice::Any | Choice::Unmodelled(_)) => {}
                Op::Assign(_, operand)
                | Op::Choose(
                    _,
                    Choice::Coin(operand)
                    | Choice::Uniform(operand)
                    | Choice::Ndet(operand)
                    | Choice::Between(_, operand),
                )
                | Op::Load(_, operand)
                | Op::Free(operand)
                | Op::Room(_, operand)
                | Op::Concretise(_, operand)
                | Op::Observe(_, operand)
                | Op::Reward(_, operand)
                | Op::Earn(operand) => $visit(operand),
                Op::Store { address: a, value: b }
                | Op::Havoc(a, Extent::Bytes(b) | Extent::Reachable(_, b))
                | Op::Signed(_, _, a, b)
                | Op::Allocate { size: a, alignment: b, .. } => [a, b].into_iter().for_each($visit),
                Op::Copy { to, from: source, size }
                | Op::Fill { to, byte: source, size }
                | Op::Havoc(to, Extent::Prefix { count: source, most: size }) => {
                    [to, source, size].into_iter().for_each($visit)
                }
                Op::Check(condition) | Op::Test(_, condition) => match condition.$unbox() {
                    Condition::Holds(a, _)
                    | Condition::Freeable(a)
                    | Condition::Callable(a, _)
                    | Condition::Device(a)
                    | Condition::Within(a, ..) => $visit(a),
                    Condition::Readable(a, b)
                    | Condition::Writable(a, b)
                    | Condition::Terminated(a, b)
                    | Condition::Format(a, b)
                    | Condition::SameObject(a, b) => [a, b].into_iter().for_each($visit),
                    Condition::Disjoint(a, b, c) => [a, b, c].into_iter().for_each($visit),
                },
                Op::Float(_, _, operands) => operands.into_iter().for_each($visit),
                Op::Call { callee, arguments, .. } => {
                    if let Callee::Pointer(address) = callee {
                        $visit(address);
                    }
                    arguments.into_iter().for_each($visit)
                }
            },
        }
    };
}

macro_rules! result {
    ($step:expr) => {
        match $step {
            Step::Do(
                Op::Assign(var, _)
                | Op::Choose(var, _)
                | Op::Float(var, ..)
                | Op::Load(var, _)
                | Op::Allocate { result: var, .. }
                | Op::Signed(var, ..)
                | Op::Test(var, _)
                | Op::Room(var, _)
                | Op::Concretise(var, _)
                | Op::Call { result: Some(var), .. },
                _,
            ) => Some(var),
            _ => None,
        }
    };
}

impl Step {
    /// Visits each expression that the step evaluates.
    pub fn for_each_operand<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        operands!(self, visit, as_ref);
    }

    pub(crate) fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        operands!(self, visit, as_mut);
    }

    /// Visits each variable that the step reads, as often as it is mentioned.
    pub fn for_each_read(&self, mut visit: impl FnMut(Var)) {
        self.for_each_operand(|operand| operand.for_each_var(&mut visit));
    }

    /// The variable that the step sets.
    pub fn result(&self) -> Option<Var> {
        result!(self).copied()
    }

    pub(crate) fn result_mut(&mut self) -> Option<&mut Var> {
        result!(self)
    }

    /// Replaces each successor.
    pub(crate) fn redirect(&mut self, mut target: impl FnMut(NodeId) -> NodeId) {
        match self {
            Self::Do(_, next) => *next = target(*next),
            Self::Branch(_, then, otherwise) => (*then, *otherwise) = (target(*then), target(*otherwise)),
            Self::Return(_) | Self::Stop(_) => {}
        }
    }
}

impl Expr {
    /// Visits each constant, variable and address, from left to right.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Const(..) | Self::Real(_) | Self::Var(..) | Self::Address(_, _) => visit(self),
            Self::Not(a) | Self::Resize(a, _) | Self::SignExtend(a, _) => a.for_each_leaf(visit),
            Self::Binary(_, a, b) => [a, b].into_iter().for_each(|it| it.for_each_leaf(visit)),
            Self::Ite(a, b, c) => [a, b, c].into_iter().for_each(|it| it.for_each_leaf(visit)),
        }
    }

    pub(crate) fn for_each_leaf_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Const(..) | Self::Real(_) | Self::Var(..) | Self::Address(_, _) => visit(self),
            Self::Not(a) | Self::Resize(a, _) | Self::SignExtend(a, _) => a.for_each_leaf_mut(visit),
            Self::Binary(_, a, b) => [a, b].into_iter().for_each(|it| it.for_each_leaf_mut(visit)),
            Self::Ite(a, b, c) => [a, b, c].into_iter().for_each(|it| it.for_each_leaf_mut(visit)),
        }
    }

    /// Visits each variable, as often as it is mentioned.
    pub fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        self.for_each_leaf(&mut |leaf| {
            if let Self::Var(var, _) = leaf {
                visit(*var);
            }
        });
    }
}
