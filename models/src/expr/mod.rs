//! Typed expressions over the variables of a model, with constants folded.

mod evaluate;
mod op;
mod range;

use std::ops::Deref;
use std::sync::Arc;

pub(crate) use evaluate::{Value, apply};
pub(crate) use op::{Op, Proviso, Type};
pub(crate) use range::{End, Range};

use crate::query::Query;
use crate::{Diagnostic, Place};

/// The deepest nesting.
pub(crate) const MOST_DEPTH: usize = 10_000;

/// A chain of formulas, each of which uses the one before twice, has exponential size when written out. Evaluation
/// takes time in that size.
const MOST_NODES: usize = 10_000_000;

/// An expression. Clones share it.
#[derive(Clone, Debug)]
pub struct Expr(Arc<Tree>);

/// What an [`Expr`] holds.
#[derive(Debug)]
pub struct Tree {
    pub(crate) node: Node,
    pub(crate) ty: Type,
    pub(crate) place: Place,
    /// Whether it has no [`Node::Query`], so that a state alone gives it a value.
    pub(crate) is_propositional: bool,
    nodes: usize,
    depth: usize,
}

#[derive(Debug)]
pub(crate) enum Node {
    Constant(Value),
    Variable(usize),
    Query(Box<Query>),
    Apply(Op, Vec<Expr>),
}

impl Deref for Expr {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.0
    }
}

impl Expr {
    fn new(node: Node, ty: Type, place: Place) -> Self {
        let operands = node.operands();
        let nodes = operands.iter().map(|it| it.nodes).fold(1, usize::saturating_add);
        let depth = 1 + operands.iter().map(|it| it.depth).max().unwrap_or(0);
        let is_propositional =
            !matches!(node, Node::Query(_)) && operands.iter().all(|it| it.is_propositional);
        Self(Arc::new(Tree { node, ty, place, is_propositional, nodes, depth }))
    }

    pub(crate) fn constant(value: Value, ty: Type, place: Place) -> Self {
        Self::new(Node::Constant(value), ty, place)
    }

    pub(crate) fn truth(value: bool, place: Place) -> Self {
        Self::constant(value.into(), Type::Bool, place)
    }

    pub(crate) fn int(value: i32, place: Place) -> Self {
        Self::constant(Value::Int(value), Type::Int, place)
    }

    pub(crate) fn variable(index: usize, ty: Type, place: Place) -> Self {
        Self::new(Node::Variable(index), ty, place)
    }

    pub(crate) fn query(query: Query, ty: Type, place: Place) -> Result<Self, Diagnostic> {
        Self::new(Node::Query(Box::new(query)), ty, place).within_limits()
    }

    /// Checks the types. What cannot be folded, such as `1/0`, is an error only in a state that evaluates it.
    pub(crate) fn apply(op: Op, mut operands: Vec<Self>, place: Place) -> Result<Self, Diagnostic> {
        let ty = op.result_type(&operands)?;
        match (op, operands[0].as_truth()) {
            (Op::And | Op::Or, _) => {
                let decisive = op == Op::Or;
                if operands.iter().any(|it| it.as_truth() == Some(decisive)) {
                    return Ok(Self::truth(decisive, place));
                }
                operands.retain(|it| it.as_truth().is_none());
                if operands.len() < 2 {
                    return Ok(operands.pop().unwrap_or_else(|| Self::truth(!decisive, place)));
                }
            }
            (Op::Choose, Some(condition)) => {
                let chosen = &operands[if condition { 1 } else { 2 }];
                if chosen.ty == ty {
                    return Ok(chosen.clone());
                }
            }
            (Op::Provided(_), Some(true)) => return Ok(operands[1].clone()),
            _ => {}
        }
        let is_constant = operands.iter().all(|it| it.as_constant().is_some());
        let whole = Self::new(Node::Apply(op, operands), ty, place).within_limits()?;
        let folded = is_constant.then(|| whole.evaluate(&[]).ok()).flatten();
        Ok(folded.map_or(whole, |value| Self::constant(value, ty, place)))
    }

    /// The negation of a formula.
    pub(crate) fn not(&self) -> Result<Self, Diagnostic> {
        Self::apply(Op::Not, vec![self.clone()], self.place)
    }

    /// The same operation on other `operands` of the same types.
    pub(crate) fn with_operands(&self, op: Op, operands: Vec<Self>) -> Self {
        Self::new(Node::Apply(op, operands), self.ty, self.place)
    }

    /// The same, with each variable replaced for which there is a `replacement`. Constants are folded again.
    pub(crate) fn substituted(
        &self,
        replacement: &dyn Fn(usize) -> Option<Self>,
    ) -> Result<Self, Diagnostic> {
        match &self.node {
            Node::Variable(index) => Ok(replacement(*index).unwrap_or_else(|| self.clone())),
            Node::Apply(op, old) => {
                let new = old.iter().map(|it| it.substituted(replacement)).collect::<Result<Vec<_>, _>>()?;
                let is_same = new.iter().zip(old).all(|(new, old)| new.is(old));
                if is_same { Ok(self.clone()) } else { Self::apply(*op, new, self.place) }
            }
            _ => Ok(self.clone()),
        }
    }

    fn within_limits(self) -> Result<Self, Diagnostic> {
        if self.depth > MOST_DEPTH {
            Err(Diagnostic::new(too_deep(), self.place))
        } else if self.nodes > MOST_NODES {
            let message = format!("with its formulas written out, this has more than {MOST_NODES} parts");
            Err(Diagnostic::new(message, self.place))
        } else {
            Ok(self)
        }
    }

    /// Whether it is a clone of `other`.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether it is written like `other`, wherever that is. Two queries are the same only if they are clones.
    pub(crate) fn is_same_formula(&self, other: &Self) -> bool {
        self.is(other)
            || match (&self.node, &other.node) {
                (Node::Constant(a), Node::Constant(b)) => a == b && self.ty == other.ty,
                (Node::Variable(a), Node::Variable(b)) => a == b,
                (Node::Apply(a, left), Node::Apply(b, right)) => {
                    a == b
                        && left.len() == right.len()
                        && left.iter().zip(right).all(|(a, b)| a.is_same_formula(b))
                }
                _ => false,
            }
    }

    pub(crate) fn as_constant(&self) -> Option<&Value> {
        if let Node::Constant(value) = &self.node { Some(value) } else { None }
    }

    pub(crate) fn as_truth(&self) -> Option<bool> {
        self.as_constant().filter(|_| self.ty == Type::Bool).map(Value::is_true)
    }

    pub(crate) fn as_query(&self) -> Option<&Query> {
        if let Node::Query(query) = &self.node { Some(query) } else { None }
    }

    /// Calls `visit` on itself and on each part, those of queries too.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.node.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    /// The variables that it reads, in ascending order.
    pub(crate) fn variables(&self) -> Vec<usize> {
        let mut all = Vec::new();
        self.walk(&mut |part| {
            if let Node::Variable(index) = part.node {
                all.push(index);
            }
        });
        all.sort_unstable();
        all.dedup();
        all
    }

    /// If all that it does is to bound one variable, as `x<3`, `2=x` and `!done` do: that variable, and the least and
    /// the greatest value that it allows.
    pub(crate) fn as_interval(&self) -> Option<(usize, [i32; 2])> {
        let (op, operands) = match &self.node {
            Node::Variable(index) => return Some((*index, [1, 1])),
            Node::Apply(op, operands) => (*op, operands),
            _ => return None,
        };
        let (variable, bound, is_mirrored) = match (op, &operands[0].node, operands.get(1).map(|it| &it.node))
        {
            (Op::Not, Node::Variable(index), _) => return Some((*index, [0, 0])),
            (_, Node::Variable(index), Some(Node::Constant(Value::Int(bound)))) => (*index, *bound, false),
            (_, Node::Constant(Value::Int(bound)), Some(Node::Variable(index))) => (*index, *bound, true),
            _ => return None,
        };
        let interval = match (op, is_mirrored) {
            (Op::Equal, _) => [bound, bound],
            (Op::AtMost, false) | (Op::AtLeast, true) => [i32::MIN, bound],
            (Op::AtLeast, false) | (Op::AtMost, true) => [bound, i32::MAX],
            (Op::Less, false) | (Op::Greater, true) => [i32::MIN, bound.checked_sub(1)?],
            (Op::Greater, false) | (Op::Less, true) => [bound.checked_add(1)?, i32::MAX],
            _ => return None,
        };
        Some((variable, interval))
    }

    /// Formulas whose conjunction it is, from left to right.
    pub(crate) fn conjuncts(&self) -> Vec<Self> {
        match &self.node {
            Node::Apply(Op::And, operands) => operands.iter().flat_map(Self::conjuncts).collect(),
            _ if self.as_truth() == Some(true) => Vec::new(),
            _ => vec![self.clone()],
        }
    }
}

impl Node {
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Constant(_) | Self::Variable(_) => Vec::new(),
            Self::Query(query) => query.operands(),
            Self::Apply(_, operands) => operands.iter().collect(),
        }
    }
}

pub(crate) fn too_deep() -> String {
    format!("this nests more than {MOST_DEPTH} deep")
}
