//! Expressions. `order` decides in which order operands are evaluated.

mod alignment;
mod arithmetic;
mod condition;
pub(super) mod literal;
pub(super) mod order;

use lang_c::ast::{
    BinaryOperator, BinaryOperatorExpression, CastExpression, CompoundLiteral, Expression,
    GenericAssociation, GenericSelection, MemberExpression, MemberOperator, OffsetDesignator, OffsetMember,
    UnaryOperator, UnaryOperatorExpression,
};
use lang_c::span::Node;

use super::bits::{below, offset};
use super::declare::Source;
use super::place::{Location, Place};
use super::prescan::is_errno_location;
use super::scope::Binding;
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::BinaryOp::{Add, Mul};
use crate::cfg::{Base, Expr, Fault};
use crate::types::{Length, Member, Shape, Type};

pub(super) type Syntax = Node<Expression>;

/// What an expression denotes, before an lvalue is read.
pub(super) enum Operand {
    Place(Place),
    Value(Value),
}

impl Operand {
    fn ty(&self) -> &Type {
        match self {
            Self::Place(place) => &place.ty,
            Self::Value(value) => &value.ty,
        }
    }
}

/// The operator that a compound assignment applies.
pub(super) fn compound_operator(operator: &BinaryOperator) -> Option<BinaryOperator> {
    Some(match operator {
        BinaryOperator::AssignMultiply => BinaryOperator::Multiply,
        BinaryOperator::AssignDivide => BinaryOperator::Divide,
        BinaryOperator::AssignModulo => BinaryOperator::Modulo,
        BinaryOperator::AssignPlus => BinaryOperator::Plus,
        BinaryOperator::AssignMinus => BinaryOperator::Minus,
        BinaryOperator::AssignShiftLeft => BinaryOperator::ShiftLeft,
        BinaryOperator::AssignShiftRight => BinaryOperator::ShiftRight,
        BinaryOperator::AssignBitwiseAnd => BinaryOperator::BitwiseAnd,
        BinaryOperator::AssignBitwiseXor => BinaryOperator::BitwiseXor,
        BinaryOperator::AssignBitwiseOr => BinaryOperator::BitwiseOr,
        _ => return None,
    })
}

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, expression: &'a Syntax) -> Result<Value> {
        self.evaluate(expression, true)
    }

    pub(super) fn value_as(&mut self, expression: &'a Syntax, ty: &Type) -> Result<Expr> {
        let value = self.value(expression)?;
        Ok(self.convert(value, ty)?.expr)
    }

    /// Evaluates the expression for its side effects alone.
    pub(super) fn effects(&mut self, expression: &'a Syntax) -> Result<()> {
        self.evaluate(expression, false).map(drop)
    }

    /// Unless the value is `used`, only its type is right.
    fn evaluate(&mut self, expression: &'a Syntax, used: bool) -> Result<Value> {
        self.located(expression, |this| {
            let operand = this.denote(expression, used)?;
            this.read(operand)
        })
    }

    pub(super) fn operand(&mut self, expression: &'a Syntax) -> Result<Operand> {
        self.located(expression, |this| this.denote(expression, true))
    }

    pub(super) fn place(&mut self, expression: &'a Syntax) -> Result<Place> {
        match self.operand(expression)? {
            Operand::Place(place) => Ok(place),
            Operand::Value(_) => self.fail("an lvalue is needed here"),
        }
    }

    /// Runs `work` with the expression's line as the current one. A formula takes the line that observes it.
    fn located<T>(&mut self, expression: &Syntax, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.graph.offset;
        if self.frame.evaluation.is_none() {
            self.graph.offset = expression.span.start;
        }
        let result = work(self);
        self.graph.offset = outer;
        result
    }

    fn read(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Place(place) => self.load(&place),
            Operand::Value(value) => Ok(value),
        }
    }

    /// The type of an expression that is not evaluated.
    fn type_of(&mut self, expression: &'a Syntax) -> Result<Type> {
        let mut ty = self.unevaluated(|this| this.operand(expression))?.ty().clone();
        if let Shape::Integer(integer) = &mut ty.shape {
            *integer = integer.storable();
        }
        Ok(ty)
    }

    /// The type of the operand of `sizeof` or `typeof`, which is evaluated if it is a variable-length array.
    pub(super) fn measured_type(&mut self, expression: &'a Syntax) -> Result<Type> {
        let ty = self.type_of(expression)?;
        if ty.has_variable_length() {
            return Ok(self.operand(expression)?.ty().clone());
        }
        Ok(ty)
    }

    pub(super) fn integer_constant(&mut self, expression: &'a Syntax) -> Result<i128> {
        let value = self.unevaluated(|this| this.value(expression))?;
        value.as_integer().map_or_else(
            || self.located(expression, |this| this.fail("an integer constant is needed here")),
            Ok,
        )
    }

    fn dispatch(&mut self, expression: &'a Expression, used: bool) -> Result<Operand> {
        let size_type = self.target.size();
        let size = |bytes| Value::new(bytes, size_type.clone());
        Ok(Operand::Value(match expression {
            Expression::Identifier(identifier) => return self.identifier(&identifier.node.name),
            Expression::StringLiteral(pieces) => {
                return Ok(Operand::Place(self.string(&literal::Text::new(&pieces.node, &self.target))));
            }
            Expression::GenericSelection(selection) => return self.generic(&selection.node),
            Expression::Member(member) => return self.member(&member.node).map(Operand::Place),
            Expression::CompoundLiteral(literal) => {
                return self.compound_literal(&literal.node).map(Operand::Place);
            }
            Expression::Call(call) => return self.call(&call.node, used),
            Expression::UnaryOperator(unary) => return self.unary(&unary.node, used),
            Expression::BinaryOperator(binary) if binary.node.operator.node == BinaryOperator::Index => {
                let pointer = self.element(&binary.node, true)?;
                return self.dereference(pointer).map(Operand::Place);
            }
            Expression::BinaryOperator(binary) if self.is_logical(&binary.node) => {
                self.logical(&binary.node, used)?
            }
            Expression::BinaryOperator(binary) => self.binary(&binary.node)?,
            Expression::Constant(constant) => self.constant(&constant.node)?,
            Expression::SizeOfTy(operand) => {
                let ty = self.type_name(&operand.node.0.node)?;
                size(self.size_of(&ty)?)
            }
            Expression::SizeOfVal(operand) => {
                let ty = self.measured_type(&operand.node.0)?;
                size(self.size_of(&ty)?)
            }
            Expression::AlignOf(operand) => {
                let alignment = self.align_of(&operand.node.0.node)?;
                size(self.word(alignment))
            }
            Expression::OffsetOf(operand) => {
                let ty = self.type_name(&operand.node.type_name.node)?;
                size(self.offset_of(ty, &operand.node.designator.node)?)
            }
            Expression::Cast(cast) => self.cast(&cast.node)?,
            Expression::Conditional(conditional) => self.conditional(&conditional.node)?,
            Expression::Comma(operands) => {
                let (last, others) = operands.split_last().expect("a comma has operands");
                others.iter().try_for_each(|operand| self.effects(operand))?;
                self.evaluate(last, used)?
            }
            Expression::VaArg(operands) => self.va_arg(&operands.node)?,
            Expression::Statement(block) => self.statement_expression(block)?,
        }))
    }

    fn identifier(&mut self, name: &'a str) -> Result<Operand> {
        let binding = match self.frame.evaluation {
            Some(_) => Some(self.formula_name(name)?),
            None => self.lookup(name).cloned(),
        };
        Ok(match (binding, name) {
            (Some(Binding::Automatic(place)), _) => Operand::Place(place),
            (Some(Binding::Enumerator(value)), _) => Operand::Value(self.exposing_quotient(value)),
            (Some(Binding::Symbol(id, ty)), _) => Operand::Place(self.symbol_place(id, ty)?),
            (Some(Binding::Typedef(_)), _) => return self.fail(format!("`{name}` is a type")),
            (None, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                let function = self.frame.function.map_or("", |id| self.linker.symbols[id].name);
                Operand::Place(self.string(&literal::Text::plain(function, &self.target)))
            }
            (None, "__qprover_same") if self.frame.tested.is_some() => {
                Operand::Value(self.frame.tested.take().expect("just tested"))
            }
            (None, "__qprover_part") => return self.fail("`__real__` and `__imag__` are not supported"),
            (None, _) => return Err(self.undeclared(name)),
        })
    }

    fn generic(&mut self, selection: &'a GenericSelection) -> Result<Operand> {
        let ty = self.type_of(&selection.expression)?.adjusted(&self.target);
        let mut default = None;
        for association in &selection.associations {
            match &association.node {
                GenericAssociation::Default(arm) => default = Some(arm),
                GenericAssociation::Type(arm) => {
                    let wanted = self.type_name(&arm.node.type_name.node)?;
                    if !wanted.constant && !wanted.volatile && wanted.matches(&ty) {
                        return self.operand(&arm.node.expression);
                    }
                }
            }
        }
        match default {
            Some(arm) => self.operand(arm),
            None => self.fail(format!("`_Generic` has no association for `{ty}`")),
        }
    }

    fn find_member(&self, ty: &Type, name: &str) -> Result<Member> {
        ty.record().and_then(|record| record.find(name)).ok_or_else(|| {
            let members = ty.record().map_or(&[][..], |record| record.members());
            let hint =
                diagnostics::did_you_mean(name, members.iter().filter_map(|member| member.name.as_deref()));
            crate::Diagnostic {
                hint,
                ..self.diagnostic_about(name, format!("`{ty}` has no member `{name}`"))
            }
        })
    }

    fn member(&mut self, syntax: &'a MemberExpression) -> Result<Place> {
        let whole = match (&syntax.operator.node, self.operand(&syntax.expression)?) {
            (MemberOperator::Direct, Operand::Place(place)) => place,
            (MemberOperator::Direct, Operand::Value(value)) => Place::at(value.expr, value.ty),
            (MemberOperator::Indirect, pointer) => {
                let pointer = self.read(pointer)?;
                self.dereference(pointer)?
            }
        };
        let member = self.find_member(&whole.ty, &syntax.identifier.node.name)?;
        let address = offset(whole.address().expect("a record is in memory"), member.offset);
        let is_last = whole.ty.record().is_some_and(|record| record.ends_with(&member));
        let ty = member.ty.qualified(whole.ty.constant, whole.ty.volatile);
        Ok(Place { open_ended: whole.open_ended && is_last, ..Place::part(address, ty, member.bits) })
    }

    fn offset_of(&mut self, ty: Type, designator: &'a OffsetDesignator) -> Result<Expr> {
        let Member { mut ty, offset: start, .. } = self.find_member(&ty, &designator.base.node.name)?;
        let mut bytes = self.word(start);
        for step in &designator.members {
            match &step.node {
                OffsetMember::Member(name) | OffsetMember::IndirectMember(name) => {
                    let member = self.find_member(&ty, &name.node.name)?;
                    (bytes, ty) = (offset(bytes, member.offset), member.ty);
                }
                OffsetMember::Index(index) => {
                    let Shape::Array(element, _) = ty.shape else {
                        return self.fail(format!("`{ty}` is not an array"));
                    };
                    let skipped = Expr::binary(
                        Mul,
                        self.value_as(index, &self.target.size())?,
                        self.size_of(&element)?,
                    );
                    (bytes, ty) = (Expr::binary(Add, bytes, skipped), Type::clone(&element));
                }
            }
        }
        Ok(bytes)
    }

    pub(super) fn dereference(&self, pointer: Value) -> Result<Place> {
        match pointer.ty.pointee() {
            Some(pointee) => Ok(Place::at(pointer.expr, pointee.clone())),
            None => self.fail(format!("`{}` is not a pointer", pointer.ty)),
        }
    }

    /// The address of `a[i]`. An element that is not `accessed` may lie just past the end.
    fn element(&mut self, syntax: &'a BinaryOperatorExpression, accessed: bool) -> Result<Value> {
        let array = self.operand(&syntax.lhs)?;
        let array = self.as_lanes(array);
        let bound = match array.ty().shape {
            // The last member of a struct may stand for a flexible array.
            _ if matches!(&array, Operand::Place(place) if place.lone && place.open_ended) => None,
            Shape::Array(_, Length::Fixed(count @ 2..)) => Some(count),
            _ => None,
        };
        let array = self.read(array)?;
        let index = self.value(&syntax.rhs)?;
        if let Some(count) = bound {
            let is_row = array.ty.pointee().is_some_and(|element| matches!(element.shape, Shape::Array(..)));
            let position = self.convert(index.clone(), &self.target.size())?.expr;
            self.require(
                below(position, u128::from(count) + u128::from(is_row || !accessed)),
                Fault::OutOfBounds,
            );
        }
        self.arithmetic(&BinaryOperator::Plus, array, index)
    }

    /// A vector as the array of its elements. One that is not in memory has no value, so any array will do.
    fn as_lanes(&mut self, operand: Operand) -> Operand {
        let Shape::Opaque(vector) = operand.ty().shape else { return operand };
        let Some(lanes) = vector.lanes() else { return operand };
        let address = if let Operand::Place(place) = &operand { place.address() } else { None };
        let place =
            Place::part(address.clone().unwrap_or_else(|| self.graph.slot("%lanes", &lanes)), lanes, None);
        if address.is_none() {
            self.make_unmodelled(&place, vector.what);
        }
        Operand::Place(place)
    }

    fn compound_literal(&mut self, literal: &'a CompoundLiteral) -> Result<Place> {
        const NAME: &str = "%literal";
        let ty = self.type_name(&literal.type_name.node)?;
        if ty.size().is_none() && !matches!(ty.shape, Shape::Array(_, Length::Unknown)) {
            return self.fail(format!("a compound literal cannot be of type `{ty}`"));
        }
        let source = Source::List(&literal.initializer_list);
        if self.frame.constant || self.frame.blocks.is_empty() {
            let id = self.new_static(NAME, &ty);
            let ty = self.initialise_static(id, &ty, source)?;
            return Ok(Place::part(self.program.address(Base::Static(id)), ty, None));
        }
        let mut place = Place::part(self.graph.slot(NAME, &ty), ty, None);
        self.initialise_automatic(&mut place, source)?;
        if self.graph.monitor.is_none() {
            self.frame.jumps.declare(place.clone(), super::jump::Exit::Nothing);
        }
        Ok(place)
    }

    fn cast(&mut self, cast: &'a CastExpression) -> Result<Value> {
        let ty = self.type_name(&cast.type_name.node)?;
        let value = self.evaluate(&cast.expression, !ty.is_void())?;
        if ty.record().is_some_and(|record| record.union) && !ty.matches(&value.ty) {
            let slot = self.graph.slot("%union", &ty);
            self.havoc(&Place::at(slot.clone(), ty.clone()));
            self.store(&Place::at(slot.clone(), value.ty), value.expr)?;
            return Ok(Value::new(slot, ty));
        }
        self.convert(value, &ty)
    }

    fn unary(&mut self, syntax: &'a UnaryOperatorExpression, used: bool) -> Result<Operand> {
        let operand = &*syntax.operand;
        let (step, postfix) = match syntax.operator.node {
            UnaryOperator::PreIncrement => (BinaryOperator::Plus, false),
            UnaryOperator::PreDecrement => (BinaryOperator::Minus, false),
            UnaryOperator::PostIncrement => (BinaryOperator::Plus, true),
            UnaryOperator::PostDecrement => (BinaryOperator::Minus, true),
            UnaryOperator::Address => {
                let place = match &operand.node {
                    Expression::BinaryOperator(binary)
                        if binary.node.operator.node == BinaryOperator::Index =>
                    {
                        if !self.frame.parts.begin(operand) {
                            self.evaluate_unordered([&*binary.node.lhs, &*binary.node.rhs].into_iter())?;
                        }
                        return self.element(&binary.node, false).map(Operand::Value);
                    }
                    _ => self.place(operand)?,
                };
                return self.address_of(place).map(Operand::Value);
            }
            UnaryOperator::Indirection if is_errno_location(&operand.node) => {
                return self.errno().map(Operand::Place);
            }
            UnaryOperator::Indirection => {
                let pointer = self.value(operand)?;
                return self.dereference(pointer).map(Operand::Place);
            }
            UnaryOperator::Negate => {
                let test = self.test(operand)?.inverted();
                return Ok(Operand::Value(self.truth_value(test)));
            }
            ref operator => {
                let value = self.value(operand)?;
                return self.unary_arithmetic(operator, value).map(Operand::Value);
            }
        };
        let place = self.place(operand)?;
        let mut old = self.load(&place)?;
        if postfix && used && matches!(place.location, Location::Var(_)) {
            old.expr = self.graph.snapshot(old.expr, old.ty.kind());
        }
        let new = self.arithmetic(&step, old.clone(), self.integer(1, self.target.int()))?;
        let new = self.assign(&place, new)?;
        Ok(Operand::Value(if postfix { old } else { new }))
    }

    fn binary(&mut self, syntax: &'a BinaryOperatorExpression) -> Result<Value> {
        let operator = &syntax.operator.node;
        let compound = compound_operator(operator);
        if compound.is_none() && *operator != BinaryOperator::Assign {
            let left = self.value(&syntax.lhs)?;
            let right = self.value(&syntax.rhs)?;
            return self.arithmetic(operator, left, right);
        }
        let place = self.place(&syntax.lhs)?;
        let mut value = self.value(&syntax.rhs)?;
        if let Some(operator) = compound {
            let old = self.load(&place)?;
            value = self.arithmetic(&operator, old, value)?;
        }
        self.assign(&place, value)
    }
}
