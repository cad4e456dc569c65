//! `&&`, `||`, `!` and `?:`. They become terms where their operands need no nodes, and jumps otherwise.

use lang_c::ast::{
    BinaryOperator, BinaryOperatorExpression, ConditionalExpression, Expression, UnaryOperator,
};

use super::Syntax;
use crate::cfg::{Expr, Kind, NodeId, Op};
use crate::lower::bits::{FALSE, TRUE, and};
use crate::lower::monitor::is_label;
use crate::lower::prescan::identifier;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::Type;

/// A condition that has been evaluated.
pub(in crate::lower) struct Test {
    /// Its value where control is at the graph's open node.
    last: Expr,
    /// Other open nodes, at which it is already known to be true, or false.
    trues: Vec<NodeId>,
    falses: Vec<NodeId>,
}

impl From<Expr> for Test {
    fn from(last: Expr) -> Self {
        Self { last, trues: Vec::new(), falses: Vec::new() }
    }
}

impl Test {
    pub(in crate::lower) fn inverted(self) -> Self {
        Self { last: self.last.inverted(), trues: self.falses, falses: self.trues }
    }

    fn is_term(&self) -> bool {
        self.trues.is_empty() && self.falses.is_empty()
    }
}

/// One side of `?:`, lowered but not yet reached from anywhere.
struct Arm {
    start: NodeId,
    end: NodeId,
    value: Value,
}

impl<'a> Lowerer<'a> {
    /// Whether the operator is `&&` or `||`, or in a formula `&` or `|` beside a label.
    pub(super) fn is_logical(&self, syntax: &BinaryOperatorExpression) -> bool {
        match syntax.operator.node {
            BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr => true,
            BinaryOperator::BitwiseAnd | BinaryOperator::BitwiseOr => {
                self.frame.evaluation.is_some() && (is_label(&syntax.lhs.node) || is_label(&syntax.rhs.node))
            }
            _ => false,
        }
    }

    pub(in crate::lower) fn test(&mut self, expression: &'a Syntax) -> Result<Test> {
        self.located(expression, |this| match &expression.node {
            _ if this.frame.parts.has(expression) => {
                let value = this.value(expression)?;
                Ok(this.is_true(value)?.into())
            }
            Expression::BinaryOperator(binary) if this.is_logical(&binary.node) => {
                this.frame.parts.begin(expression);
                this.connective(&binary.node)
            }
            Expression::UnaryOperator(unary) if unary.node.operator.node == UnaryOperator::Negate => {
                this.frame.parts.begin(expression);
                Ok(this.test(&unary.node.operand)?.inverted())
            }
            _ => {
                let value = this.value(expression)?;
                Ok(this.is_true(value)?.into())
            }
        })
    }

    /// `a || b` is lowered as `!(!a && !b)`.
    fn connective(&mut self, syntax: &'a BinaryOperatorExpression) -> Result<Test> {
        let disjunction =
            matches!(syntax.operator.node, BinaryOperator::LogicalOr | BinaryOperator::BitwiseOr);
        let dual = |test: Test| if disjunction { test.inverted() } else { test };
        let left = dual(self.test(&syntax.lhs)?);
        let between = self.graph.at;
        let start = self.graph.node();
        self.graph.at = start;
        let mut right = dual(self.test(&syntax.rhs)?);
        let end = std::mem::replace(&mut self.graph.at, between);
        if left.trues.is_empty() && left.last == FALSE {
            return Ok(dual(left));
        }
        if left.trues.is_empty() && end == start {
            return Ok(dual(Test { last: and(left.last, right.last), ..left }));
        }
        self.graph.join(left.trues, start);
        right.falses.extend(left.falses);
        if left.last == TRUE {
            self.graph.jump(start);
        } else {
            let otherwise = self.graph.node();
            self.graph.branch(left.last, start, otherwise);
            right.falses.push(otherwise);
        }
        self.graph.at = end;
        Ok(dual(right))
    }

    pub(super) fn logical(&mut self, syntax: &'a BinaryOperatorExpression, used: bool) -> Result<Value> {
        let test = self.connective(syntax)?;
        if used {
            return Ok(self.truth_value(test));
        }
        self.graph.join(test.trues.into_iter().chain(test.falses), self.graph.at);
        Ok(self.zero(&self.target.int()))
    }

    /// Goes on where the condition holds, and returns the open node for where it does not.
    pub(in crate::lower) fn decide(&mut self, test: Test) -> NodeId {
        let otherwise = self.graph.split(test.last);
        self.graph.join(test.trues, self.graph.at);
        self.graph.join(test.falses, otherwise);
        otherwise
    }

    pub(in crate::lower) fn truth_value(&mut self, test: Test) -> Value {
        if test.is_term() {
            return self.truth(test.last);
        }
        let (var, merge) = (self.graph.temporary(1, Kind::Integer), self.graph.node());
        let outcomes = [(vec![self.graph.at], test.last), (test.trues, TRUE), (test.falses, FALSE)];
        for (open, value) in outcomes {
            self.graph.at = self.graph.node();
            self.graph.join(open, self.graph.at);
            self.graph.emit(Op::Assign(var, value));
            self.graph.jump(merge);
        }
        self.graph.at = merge;
        self.truth(Expr::Var(var, 1))
    }

    pub(super) fn conditional(&mut self, syntax: &'a ConditionalExpression) -> Result<Value> {
        let test = if identifier(&syntax.then_expression.node) == Some("__qprover_same") {
            let mut value = self.value(&syntax.condition)?;
            value.expr = self.graph.snapshot(value.expr, value.ty.kind());
            self.frame.tested = Some(value.clone());
            self.is_true(value)?.into()
        } else {
            self.test(&syntax.condition)?
        };
        let fork = self.graph.at;
        let (then, otherwise) = (self.arm(&syntax.then_expression)?, self.arm(&syntax.else_expression)?);
        let ty = self.merged_type(&then.value, &otherwise.value)?;
        let (then, otherwise) = (self.convert_arm(then, &ty)?, self.convert_arm(otherwise, &ty)?);
        self.graph.at = fork;
        if let Some(holds) = test.last.as_constant().filter(|_| test.is_term()) {
            let taken = if holds == 0 { otherwise } else { then };
            if taken.start != taken.end {
                self.graph.jump(taken.start);
                self.graph.at = taken.end;
            }
            return Ok(taken.value);
        }
        if test.is_term() && then.start == then.end && otherwise.start == otherwise.end {
            return Ok(Value::new(Expr::ite(test.last, then.value.expr, otherwise.value.expr), ty));
        }
        let other = self.decide(test);
        self.graph.join([self.graph.at], then.start);
        self.graph.join([other], otherwise.start);
        let (var, merge) = (self.graph.temporary(ty.width(&self.target), ty.kind()), self.graph.node());
        for arm in [then, otherwise] {
            self.graph.at = arm.end;
            self.graph.emit(Op::Assign(var, arm.value.expr));
            self.graph.jump(merge);
        }
        self.graph.at = merge;
        Ok(Value::new(Expr::Var(var, ty.width(&self.target)), ty))
    }

    fn arm(&mut self, expression: &'a Syntax) -> Result<Arm> {
        let start = self.graph.node();
        self.graph.at = start;
        let value = self.value(expression)?;
        Ok(Arm { start, end: self.graph.at, value })
    }

    fn convert_arm(&mut self, arm: Arm, ty: &Type) -> Result<Arm> {
        self.graph.at = arm.end;
        let value = self.convert(arm.value, ty)?;
        Ok(Arm { start: arm.start, end: self.graph.at, value })
    }

    fn merged_type(&self, a: &Value, b: &Value) -> Result<Type> {
        Ok(match (a.ty.pointee(), b.ty.pointee()) {
            _ if a.ty.is_void() || b.ty.is_void() => Type::VOID,
            (Some(_), _) if b.is_null() => a.ty.clone(),
            (_, Some(_)) if a.is_null() => b.ty.clone(),
            (Some(x), Some(y)) => {
                let pointee = if x.matches(y) { x.clone() } else { Type::VOID };
                pointee.qualified(x.constant || y.constant, x.volatile || y.volatile).pointer(&self.target)
            }
            (None, Some(_)) => b.ty.clone(),
            (Some(_), None) => a.ty.clone(),
            (None, None) if a.ty.record().is_some() => a.ty.clone(),
            (None, None) => self.common_type(&a.ty, &b.ty)?,
        })
    }
}
