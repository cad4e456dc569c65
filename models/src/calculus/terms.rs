//! Constructors for the names and terms that lowering generates.

use rustc_hash::FxHashMap;

use crate::Place;
use crate::expr::{Op, Type, Value};
use crate::prism::ast::{Name, Node, Term};

/// Gives out names that differ from each other.
#[derive(Default)]
pub(super) struct Namer {
    /// Each name that is taken, with the last number that was put after it.
    taken: FxHashMap<String, usize>,
}

impl Namer {
    /// The `wish` itself if it is free, and else with a number after it.
    pub(super) fn unique(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while self.taken.contains_key(&name) {
            let number = self.taken.get_mut(wish).expect("the wish was tried first");
            *number += 1;
            name = format!("{wish}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

impl Name {
    pub(super) fn new(text: impl Into<String>, place: Place) -> Self {
        Self { text: text.into(), place }
    }
}

impl Term {
    pub(super) fn leaf(node: Node, place: Place) -> Self {
        Self { node, place, depth: 1 }
    }

    pub(super) fn named(text: impl Into<String>, place: Place) -> Self {
        Self::leaf(Node::Name(text.into()), place)
    }

    pub(super) fn truth(value: bool, place: Place) -> Self {
        Self::leaf(Node::Literal(value.into(), Type::Bool), place)
    }

    /// A literal. The `value` fits an int, since it counts things that the [budget](super::network::Budget) limits.
    pub(super) fn number(value: usize, place: Place) -> Self {
        let value = i32::try_from(value).expect("the budget is less than 2^31");
        Self::leaf(Node::Literal(Value::Int(value), Type::Int), place)
    }

    pub(super) fn of(op: Op, operands: Vec<Self>, place: Place) -> Self {
        let depth = 1 + operands.iter().map(|it| it.depth).max().unwrap_or(0);
        Self { node: Node::Apply(op, operands), place, depth }
    }

    pub(super) fn compared(self, op: Op, other: Self) -> Self {
        let place = self.place;
        Self::of(op, vec![self, other], place)
    }

    pub(super) fn equals(self, value: usize) -> Self {
        let value = Self::number(value, self.place);
        self.compared(Op::Equal, value)
    }

    pub(super) fn negated(self) -> Self {
        let place = self.place;
        Self::of(Op::Not, vec![self], place)
    }

    pub(super) fn all(operands: impl IntoIterator<Item = Self>, place: Place) -> Self {
        Self::junction(Op::And, operands, place)
    }

    pub(super) fn any(operands: impl IntoIterator<Item = Self>, place: Place) -> Self {
        Self::junction(Op::Or, operands, place)
    }

    fn junction(op: Op, operands: impl IntoIterator<Item = Self>, place: Place) -> Self {
        let neutral = op == Op::And;
        let is_neutral =
            |it: &Self| matches!(&it.node, Node::Literal(value, Type::Bool) if value.is_true() == neutral);
        let mut operands: Vec<_> = operands.into_iter().filter(|it| !is_neutral(it)).collect();
        match operands.len() {
            0 | 1 => operands.pop().unwrap_or_else(|| Self::truth(neutral, place)),
            _ => Self::of(op, operands, place),
        }
    }

    pub(super) fn as_name(&self) -> Option<&str> {
        if let Node::Name(name) = &self.node { Some(name) } else { None }
    }

    /// Calls `visit` on itself and on each operand, and theirs in turn.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        if let Node::Apply(_, operands) = &self.node {
            operands.iter().for_each(|operand| operand.walk(visit));
        }
    }

    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }
}
