//! Statements.

use lang_c::ast::{
    BinaryOperator, BlockItem, ForInitializer, ForStatement, IfStatement, Label, Statement, SwitchStatement,
};
use lang_c::span::Node;

use super::bits::and;
use super::expression::Syntax;
use super::jump::{Case, Switch, Target};
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Expr, NodeId};

/// The most cases of a `switch` that are tested one after another.
const MOST_IN_TURN: usize = 16;

impl<'a> Lowerer<'a> {
    pub(super) fn statement(&mut self, statement: &'a Node<Statement>) -> Result<()> {
        self.graph.offset = statement.span.start;
        match &statement.node {
            Statement::Labeled(labeled) => {
                self.label(&labeled.node.label.node)?;
                self.statement(&labeled.node.statement)
            }
            Statement::Compound(items) => self.in_block(|this| this.items(items)),
            Statement::Expression(expression) => expression.iter().try_for_each(|e| self.effects(e)),
            Statement::If(syntax) => self.in_block(|this| this.if_statement(&syntax.node)),
            Statement::Switch(syntax) => self.in_block(|this| this.switch(&syntax.node)),
            Statement::While(syntax) => {
                self.in_block(|this| this.repeat(Some(&syntax.node.expression), &syntax.node.statement, None))
            }
            Statement::DoWhile(syntax) => self.in_block(|this| {
                let (head, exit) = (this.landmark(), this.jump_target());
                this.loop_body(&syntax.node.statement, exit)?;
                this.leave_unless(&syntax.node.expression, exit.node)?;
                this.loop_turns()?;
                this.graph.jump(head.node);
                this.graph.at = exit.node;
                Ok(())
            }),
            Statement::For(syntax) => self.in_block(|this| this.for_statement(&syntax.node)),
            Statement::Goto(label) => self.goto(&label.node.name),
            Statement::Continue => self.leave(self.frame.jumps.continues.last().copied(), "continue"),
            Statement::Break => self.leave(self.frame.jumps.breaks.last().copied(), "break"),
            Statement::Return(value) => self.return_statement(value.as_deref()),
            Statement::Asm(syntax) => self.assembly(&syntax.node),
        }
    }

    pub(super) fn items(&mut self, items: &'a [Node<BlockItem>]) -> Result<()> {
        items.iter().try_for_each(|item| {
            self.graph.offset = item.span.start;
            match &item.node {
                BlockItem::Declaration(declaration) => self.declaration(&declaration.node),
                BlockItem::StaticAssert(assertion) => self.static_assert(&assertion.node),
                BlockItem::Statement(statement) => self.statement(statement),
            }
        })
    }

    /// `({ ... })` has the value of its last statement.
    pub(super) fn statement_expression(&mut self, block: &'a Node<Statement>) -> Result<Value> {
        let Statement::Compound(items) = &block.node else {
            return self.statement(block).map(|()| Value::void());
        };
        self.in_block(|this| {
            let Some((Node { node: BlockItem::Statement(last), .. }, others)) = items.split_last() else {
                return this.items(items).map(|()| Value::void());
            };
            this.items(others)?;
            let mut last = last;
            while let Statement::Labeled(labeled) = &last.node {
                this.label(&labeled.node.label.node)?;
                last = &labeled.node.statement;
            }
            match &last.node {
                Statement::Expression(Some(result)) => {
                    this.value(result).and_then(|value| this.outlive_exits(value))
                }
                _ => this.statement(last).map(|()| Value::void()),
            }
        })
    }

    /// The value in a form that outlasts the variables in scope and their cleanups.
    pub(super) fn outlive_exits(&mut self, value: Value) -> Result<Value> {
        if !self.frame.jumps.has_exits() && value.ty.record().is_none() {
            return Ok(value);
        }
        let Value { expr, ty, .. } = self.detach(value)?;
        Ok(Value::new(self.graph.snapshot(expr, ty.kind()), ty))
    }

    fn if_statement(&mut self, syntax: &'a IfStatement) -> Result<()> {
        let test = self.test(&syntax.condition)?;
        let otherwise = self.decide(test);
        self.statement(&syntax.then_statement)?;
        let end = std::mem::replace(&mut self.graph.at, otherwise);
        syntax.else_statement.iter().try_for_each(|statement| self.statement(statement))?;
        self.graph.enter(end);
        Ok(())
    }

    fn for_statement(&mut self, syntax: &'a ForStatement) -> Result<()> {
        match &syntax.initializer.node {
            ForInitializer::Empty => {}
            ForInitializer::Expression(expression) => self.effects(expression)?,
            ForInitializer::Declaration(declaration) => self.declaration(&declaration.node)?,
            ForInitializer::StaticAssert(assertion) => self.static_assert(&assertion.node)?,
        }
        self.repeat(syntax.condition.as_deref(), &syntax.statement, syntax.step.as_deref())
    }

    fn repeat(
        &mut self,
        condition: Option<&'a Syntax>,
        body: &'a Node<Statement>,
        step: Option<&'a Syntax>,
    ) -> Result<()> {
        let (head, exit, offset) = (self.landmark(), self.jump_target(), self.graph.offset);
        condition.into_iter().try_for_each(|condition| self.leave_unless(condition, exit.node))?;
        self.loop_body(body, exit)?;
        self.graph.offset = offset;
        step.into_iter().try_for_each(|step| self.effects(step))?;
        self.loop_turns()?;
        self.graph.jump(head.node);
        self.graph.at = exit.node;
        Ok(())
    }

    fn leave_unless(&mut self, condition: &'a Syntax, exit: NodeId) -> Result<()> {
        self.graph.offset = condition.span.start;
        let test = self.test(condition)?;
        let otherwise = self.decide(test);
        self.graph.join([otherwise], exit);
        Ok(())
    }

    fn loop_body(&mut self, body: &'a Node<Statement>, exit: Target) -> Result<()> {
        let next = self.jump_target();
        self.frame.jumps.breaks.push(exit);
        self.frame.jumps.continues.push(next);
        self.statement(body)?;
        self.frame.jumps.breaks.pop();
        self.frame.jumps.continues.pop();
        self.graph.enter(next.node);
        Ok(())
    }

    fn leave(&mut self, target: Option<Target>, keyword: &str) -> Result<()> {
        match target {
            Some(target) => self.jump(self.frame.jumps.live, target),
            None => self.fail(format!("this `{keyword}` is not inside a loop")),
        }
    }

    /// Each `case` adds its test to a chain that runs before any of the body.
    fn switch(&mut self, syntax: &'a SwitchStatement) -> Result<()> {
        let value = self.value(&syntax.expression)?;
        let Some(integer) = value.ty.integer() else {
            return self.fail(format!("`{}` cannot be switched on", value.ty));
        };
        let mut value = self.convert(value, &integer.promoted(&self.target).into())?;
        value.expr = self.graph.share(value.expr);
        let (unmatched, exit) = (self.jump_target(), self.jump_target());
        self.graph.jump(unmatched.node);
        self.frame.jumps.switches.push(Switch { ty: value.ty.clone(), cases: Vec::new(), default: None });
        self.frame.jumps.breaks.push(exit);
        self.statement(&syntax.statement)?;
        self.graph.jump(exit.node);
        self.frame.jumps.breaks.pop();
        let mut switch = self.frame.jumps.switches.pop().expect("pushed above");
        if switch.cases.len() > MOST_IN_TURN {
            switch.cases.retain(|case| {
                case.values[0] <= case.values[1] || !switch.ty.is_signed() && case.values[1] < 0
            });
            // The values of an unsigned type of 128 bits that are kept as negative ones are its greatest.
            switch.cases.sort_by_key(|case| (!switch.ty.is_signed() && case.values[0] < 0, case.values));
        }
        let end = self.graph.offset;
        self.graph.at = unmatched.node;
        self.find_case(&value, &switch.cases, unmatched, switch.default.unwrap_or(exit))?;
        (self.graph.at, self.graph.offset) = (exit.node, end);
        Ok(())
    }

    /// Goes from `start` to the case that has the value, by binary search if there are many.
    fn find_case(&mut self, value: &Value, cases: &[Case], start: Target, default: Target) -> Result<()> {
        if cases.len() > MOST_IN_TURN {
            let (low, high) = cases.split_at(cases.len() / 2);
            let is_low = self.compare_case(value, &BinaryOperator::Less, high[0].values[0])?;
            let otherwise = self.graph.split(is_low);
            self.find_case(value, low, start, default)?;
            self.graph.at = otherwise;
            return self.find_case(value, high, start, default);
        }
        for &Case { values: [least, greatest], target, offset } in cases {
            self.graph.offset = offset;
            let matches = match least == greatest {
                true => self.compare_case(value, &BinaryOperator::Equals, least)?,
                false => and(
                    self.compare_case(value, &BinaryOperator::GreaterOrEqual, least)?,
                    self.compare_case(value, &BinaryOperator::LessOrEqual, greatest)?,
                ),
            };
            let otherwise = self.graph.split(matches);
            self.jump(start.live, target)?;
            self.graph.at = otherwise;
        }
        self.jump(start.live, default)
    }

    fn label(&mut self, label: &'a Label) -> Result<()> {
        if let Label::Identifier(name) = label {
            return self.define_label(&name.node.name);
        }
        let Some(mut switch) = self.frame.jumps.switches.pop() else {
            return self.fail("this label is not inside a `switch`");
        };
        let (target, offset) = (self.landmark(), self.graph.offset);
        let mut constant = |syntax| {
            let bits = self.integer_constant(syntax)?;
            Ok(self.integer(bits as u128, switch.ty.clone()).as_integer().expect("it is an integer constant"))
        };
        let values = match label {
            Label::Case(value) => Some([constant(value)?; 2]),
            Label::CaseRange(range) => Some([constant(&range.node.low)?, constant(&range.node.high)?]),
            _ => None,
        };
        match values {
            Some(values) => switch.cases.push(Case { values, target, offset }),
            None => switch.default = Some(target),
        }
        self.frame.jumps.switches.push(switch);
        Ok(())
    }

    fn compare_case(&mut self, value: &Value, operator: &BinaryOperator, bound: i128) -> Result<Expr> {
        let bound = self.integer(bound as u128, value.ty.clone());
        Ok(self.arithmetic(operator, value.clone(), bound)?.expr.resized(1))
    }
}
