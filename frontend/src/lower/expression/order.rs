//! Operands whose order of evaluation C leaves open.
//!
//! An expression with side effects below its top is first cut into *parts*: its calls and assignments, and the
//! operands without side effects beside them. Each part is evaluated on its own, from left to right, and keeps its
//! value in a temporary. The operators are applied afterwards. So the parts can later be run in any other order
//! that has each after those inside it, which [`crate::analysis::cover_orders`] arranges where it matters.

use lang_c::ast::{BinaryOperator, Expression, MemberOperator, UnaryOperator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Operand, Syntax, compound_operator};
use crate::analysis::Part;
use crate::cfg::{Expr, Kind, Op, Var};
use crate::lower::bits::reads;
use crate::lower::place::Location;
use crate::lower::prescan::{identifier, is_errno_location};
use crate::lower::scope::Binding;
use crate::lower::value::Origin;
use crate::lower::{Lowerer, Result};
use crate::types::Shape;

/// The side effects that an expression may have, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effects {
    None,
    /// It calls a function, which cannot change a local whose address is not taken.
    Calls,
    Assigns,
}

/// What an operator needs of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Value,
    Place,
}

/// The expressions of one function that are being evaluated in parts, each known by its place in the tree.
#[derive(Default)]
pub(in crate::lower) struct Parts {
    effects: FxHashMap<*const Syntax, Effects>,
    evaluated: FxHashMap<*const Syntax, Operand>,
    /// Those whose own parts have been evaluated.
    ready: FxHashSet<*const Syntax>,
    /// The parts of each expression that has some which may run in either order.
    pub(in crate::lower) unordered: Vec<Vec<Part>>,
}

fn is_increment(operator: &UnaryOperator) -> bool {
    use UnaryOperator::{PostDecrement, PostIncrement, PreDecrement, PreIncrement};
    matches!(operator, PostDecrement | PostIncrement | PreDecrement | PreIncrement)
}

fn is_assignment(operator: &BinaryOperator) -> bool {
    *operator == BinaryOperator::Assign || compound_operator(operator).is_some()
}

/// Whether the operator just computes with its operands, so that it makes no difference when it is applied.
fn just_computes(expression: &Expression, need: Need) -> bool {
    match expression {
        Expression::Cast(_) => true,
        Expression::Member(_) => need == Need::Place,
        Expression::UnaryOperator(unary) => match &unary.node.operator.node {
            UnaryOperator::Indirection => need == Need::Place,
            operator => !is_increment(operator),
        },
        Expression::BinaryOperator(binary) => match &binary.node.operator.node {
            BinaryOperator::Index => need == Need::Place,
            BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr => false,
            operator => !is_assignment(operator),
        },
        _ => false,
    }
}

impl Parts {
    /// Whether the expression has been evaluated as a part.
    pub(super) fn has(&self, expression: &Syntax) -> bool {
        self.evaluated.contains_key(&std::ptr::from_ref(expression))
    }

    /// Says that the expression is now being lowered, and returns whether its parts have been evaluated.
    pub(super) fn begin(&mut self, expression: &Syntax) -> bool {
        self.ready.remove(&std::ptr::from_ref(expression))
    }

    fn effects(&mut self, expression: &Syntax) -> Effects {
        if let Some(&known) = self.effects.get(&std::ptr::from_ref(expression)) {
            return known;
        }
        let own = |assigns| if assigns { Effects::Assigns } else { Effects::None };
        let (own, inner): (_, Vec<&Syntax>) = match &expression.node {
            call @ Expression::Call(_) if is_errno_location(call) => return Effects::None,
            // `function::local` in a formula.
            Expression::Call(call) if identifier(&call.node.callee.node) == Some("__qprover_local") => {
                return Effects::None;
            }
            Expression::Call(call) => {
                (Effects::Calls, call.node.arguments.iter().chain([&*call.node.callee]).collect())
            }
            Expression::Cast(cast) => (Effects::None, vec![&cast.node.expression]),
            Expression::Member(member) => (Effects::None, vec![&member.node.expression]),
            Expression::UnaryOperator(it) => {
                (own(is_increment(&it.node.operator.node)), vec![&it.node.operand])
            }
            Expression::BinaryOperator(it) => {
                (own(is_assignment(&it.node.operator.node)), vec![&it.node.lhs, &it.node.rhs])
            }
            Expression::Conditional(it) => {
                (Effects::None, vec![&it.node.condition, &it.node.then_expression, &it.node.else_expression])
            }
            Expression::Comma(operands) => (Effects::None, operands.iter().collect()),
            Expression::Statement(_)
            | Expression::VaArg(_)
            | Expression::CompoundLiteral(_)
            | Expression::GenericSelection(_) => return Effects::Assigns,
            _ => return Effects::None,
        };
        let all = inner.into_iter().map(|operand| self.effects(operand)).fold(own, Effects::max);
        self.effects.insert(expression, all);
        all
    }
}

impl<'a> Lowerer<'a> {
    /// What the expression denotes. Unless its value is `used`, only its type is right.
    pub(super) fn denote(&mut self, expression: &'a Syntax, used: bool) -> Result<Operand> {
        if let Some(operand) = self.frame.parts.evaluated.remove(&std::ptr::from_ref(expression)) {
            return Ok(operand);
        }
        if !self.frame.parts.begin(expression) {
            self.evaluate_parts(&self.unordered_operands(expression))?;
        }
        self.dispatch(&expression.node, used)
    }

    /// Must come before the values of expressions are taken that C evaluates in any order, other than operands.
    pub(in crate::lower) fn evaluate_unordered(
        &mut self,
        values: impl Iterator<Item = &'a Syntax>,
    ) -> Result<()> {
        let (operands, parts): (Vec<_>, _) =
            (values.map(|it| (it, Need::Value)).collect(), &self.frame.parts);
        if operands.iter().any(|&(it, _)| parts.has(it) || parts.ready.contains(&std::ptr::from_ref(it))) {
            return Ok(());
        }
        self.evaluate_parts(&operands)
    }

    /// None for an operator that orders its operands, or that may leave some unevaluated.
    fn unordered_operands(&self, expression: &'a Syntax) -> Vec<(&'a Syntax, Need)> {
        let need = |is_place| if is_place { Need::Place } else { Need::Value };
        match &expression.node {
            Expression::Cast(cast) => vec![(&cast.node.expression, Need::Value)],
            Expression::Member(it) => {
                vec![(&it.node.expression, need(it.node.operator.node == MemberOperator::Direct))]
            }
            Expression::UnaryOperator(unary) => {
                let operator = &unary.node.operator.node;
                vec![(
                    &unary.node.operand,
                    need(is_increment(operator) || *operator == UnaryOperator::Address),
                )]
            }
            Expression::BinaryOperator(it) if !self.is_logical(&it.node) => {
                vec![(&it.node.lhs, need(is_assignment(&it.node.operator.node))), (&it.node.rhs, Need::Value)]
            }
            Expression::Call(call) => {
                let callee = match identifier(&call.node.callee.node).map(|name| (name, self.lookup(name))) {
                    // A built-in function decides for itself which of its arguments it evaluates.
                    Some((name, None)) if name.starts_with("__") => return vec![],
                    Some((_, None)) => None,
                    Some((_, Some(Binding::Symbol(_, ty)))) if ty.signature().is_some() => None,
                    _ => Some(&*call.node.callee),
                };
                callee.into_iter().chain(&call.node.arguments).map(|it| (it, Need::Value)).collect()
            }
            _ => vec![],
        }
    }

    fn evaluate_parts(&mut self, operands: &[(&'a Syntax, Need)]) -> Result<()> {
        let effects = operands.iter().map(|&(operand, _)| self.frame.parts.effects(operand)).max();
        let Some(effects) = effects.filter(|&effects| effects > Effects::None && operands.len() > 1) else {
            return Ok(());
        };
        let mut parts = vec![];
        for &(operand, need) in operands {
            self.add_parts(operand, need, effects, &mut parts)?;
        }
        if parts.iter().any(|part| part.first_inner > 0) {
            self.frame.parts.unordered.push(parts);
        }
        Ok(())
    }

    /// `around` is what the whole expression may do.
    fn add_parts(
        &mut self,
        expression: &'a Syntax,
        need: Need,
        around: Effects,
        parts: &mut Vec<Part>,
    ) -> Result<()> {
        let first_inner = parts.len();
        if self.frame.parts.effects(expression) > Effects::None {
            for (operand, need) in self.unordered_operands(expression) {
                self.add_parts(operand, need, around, parts)?;
            }
            self.frame.parts.ready.insert(expression);
            if just_computes(&expression.node, need) {
                return Ok(());
            }
        }
        let (entry, first) = (self.graph.at, self.graph.next_node());
        let operand = self.located(expression, |this| {
            let operand = this.denote(expression, true)?;
            this.keep(operand, need, around)
        })?;
        self.frame.parts.evaluated.insert(expression, operand);
        if self.graph.at != entry {
            let exit = self.graph.at;
            self.graph.emit(Op::Skip);
            parts.push(Part { entry, exit, others: first..self.graph.at, first_inner });
        }
        Ok(())
    }

    /// The operand in a form that the other parts cannot change.
    fn keep(&mut self, operand: Operand, need: Need, around: Effects) -> Result<Operand> {
        let is_shared = matches!(operand, Operand::Place(_));
        match operand {
            Operand::Place(mut place)
                if need == Need::Place || matches!(place.ty.shape, Shape::Array(..)) =>
            {
                if let Location::Memory(address) | Location::Bits(address, _) = &mut place.location {
                    self.keep_expr(address, Kind::Pointer, around);
                }
                Ok(Operand::Place(place))
            }
            operand => {
                let mut value = self.read(operand)?;
                if is_shared {
                    value = self.detach(value)?;
                }
                self.keep_expr(&mut value.expr, value.ty.kind(), around);
                if let Origin::Within(left) = &mut value.origin {
                    self.keep_expr(left, Kind::Integer, around);
                }
                Ok(Operand::Value(value))
            }
        }
    }

    fn keep_expr(&mut self, expr: &mut Expr, kind: Kind, around: Effects) {
        let may_change = |var| {
            matches!(var, Var::Global(_)) || around == Effects::Assigns && !self.graph.is_temporary(var)
        };
        if reads(expr, may_change) {
            *expr = self.graph.snapshot(expr.clone(), kind);
        }
    }
}
