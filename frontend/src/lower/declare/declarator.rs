//! Declarators and type names.

use lang_c::ast::{
    ArraySize, Declarator, DeclaratorKind, DerivedDeclarator, Ellipsis, FunctionDeclarator,
    FunctionDefinition, ParameterDeclaration, PointerQualifier, TypeName, TypeQualifier,
};
use lang_c::span::Node;

use super::Attributes;
use super::specifiers::Specifiers;
use crate::cfg::{Kind, OFFSET_BITS, Op};
use crate::lower::scope::Scope;
use crate::lower::{Lowerer, Result};
use crate::types::{Length, Shape, Signature, Type};

/// What a declarator declares.
pub(in crate::lower) struct Declared<'a> {
    pub(in crate::lower) name: Option<&'a str>,
    pub(in crate::lower) ty: Type,
    pub(super) attributes: Attributes<'a>,
}

/// The type in which a parameter travels: a transparent union goes as its first member.
pub(in crate::lower) fn passed_as(ty: &Type) -> Type {
    let first =
        ty.record().filter(|record| record.transparent.get()).and_then(|record| record.members().first());
    first.map_or(ty, |member| &member.ty).unqualified()
}

/// The derivation nearest to the name, which for a function holds its parameters.
fn nearest_derivation(declarator: &Declarator) -> Option<&DerivedDeclarator> {
    let inner = match &declarator.kind.node {
        DeclaratorKind::Declarator(inner) => nearest_derivation(&inner.node),
        _ => None,
    };
    inner.or_else(|| {
        declarator.derived.iter().map(|derived| &derived.node).find(|derived| !is_prefix(derived))
    })
}

fn is_prefix(derived: &DerivedDeclarator) -> bool {
    matches!(derived, DerivedDeclarator::Pointer(_) | DerivedDeclarator::Block(_))
}

impl<'a> Lowerer<'a> {
    pub(in crate::lower) fn type_name(&mut self, name: &'a TypeName) -> Result<Type> {
        let specifiers = self.type_specifiers(&name.specifiers)?;
        let Declared { ty, attributes, .. } =
            self.declarator(&specifiers, name.declarator.as_ref().map(|d| &d.node))?;
        Ok(Type { aligned: attributes.packing.aligned.or(ty.aligned), ..ty })
    }

    pub(super) fn declarator(
        &mut self,
        specifiers: &Specifiers<'a>,
        mut declarator: Option<&'a Declarator>,
    ) -> Result<Declared<'a>> {
        let (mut name, mut ty, mut attributes) = (None, specifiers.ty.clone(), specifiers.attributes.clone());
        if let Some(outermost) = declarator {
            self.attributes(&outermost.extensions, &mut attributes)?;
        }
        ty = self.attributed(ty, &attributes)?;
        while let Some(Declarator { kind, derived, .. }) = declarator {
            let (prefixes, suffixes) =
                derived.split_at(derived.iter().take_while(|d| is_prefix(&d.node)).count());
            for derivation in prefixes.iter().chain(suffixes.iter().rev()) {
                ty = self.derive(ty, &derivation.node, &mut attributes)?;
            }
            declarator = None;
            match &kind.node {
                DeclaratorKind::Abstract => {}
                DeclaratorKind::Identifier(identifier) => name = Some(identifier.node.name.as_str()),
                DeclaratorKind::Declarator(inner) => {
                    self.attributes(&inner.node.extensions, &mut attributes)?;
                    declarator = Some(&inner.node);
                }
            }
        }
        Ok(Declared { name, ty, attributes })
    }

    fn derive(
        &mut self,
        ty: Type,
        how: &'a DerivedDeclarator,
        attributes: &mut Attributes<'a>,
    ) -> Result<Type> {
        Ok(match how {
            DerivedDeclarator::Pointer(qualifiers) | DerivedDeclarator::Block(qualifiers) => {
                let mut pointer = ty.pointer(&self.target);
                for qualifier in qualifiers {
                    match &qualifier.node {
                        PointerQualifier::TypeQualifier(qualifier) => {
                            pointer.constant |= qualifier.node == TypeQualifier::Const;
                            pointer.volatile |= qualifier.node == TypeQualifier::Volatile;
                        }
                        PointerQualifier::Extension(extensions) => self.attributes(extensions, attributes)?,
                    }
                }
                pointer
            }
            DerivedDeclarator::Array(array) => {
                let length = self.array_length(&array.node.size)?;
                if let (Length::Fixed(count), Some(size)) = (length, ty.size())
                    && count.saturating_mul(size) >> OFFSET_BITS.min(self.target.pointer_width() - 1) != 0
                {
                    return self.fail("the size of this array is negative or too large");
                }
                ty.array(length)
            }
            DerivedDeclarator::Function(function) => {
                Shape::Function(self.signature(ty, &function.node)?.into()).into()
            }
            DerivedDeclarator::KRFunction(_) => Shape::Function(Signature::unprototyped(ty).into()).into(),
        })
    }

    fn array_length(&mut self, size: &'a ArraySize) -> Result<Length> {
        let (ArraySize::VariableExpression(count) | ArraySize::StaticExpression(count)) = size else {
            return Ok(Length::Unknown);
        };
        if self.frame.prototype {
            // The bound may name earlier parameters, and then says nothing about how the call is made.
            let offset = self.graph.offset;
            let constant = self.integer_constant(count);
            self.graph.offset = offset;
            return Ok(constant.map_or(Length::Unknown, |count| Length::Fixed(count as u64)));
        }
        let count = self.folding(|this| this.value_as(count, &this.target.size()))?;
        match count.as_constant() {
            Some(count) => Ok(Length::Fixed(count as u64)),
            None if self.frame.blocks.is_empty() => self.fail("the size of this array is not a constant"),
            None => {
                let var = self.graph.temporary(count.width(), Kind::Integer);
                self.graph.emit(Op::Assign(var, count));
                Ok(Length::Variable(var))
            }
        }
    }

    /// Runs `work` in the scope of a list of parameters that are not being given values.
    pub(super) fn in_prototype<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.prototype, true);
        self.frame.blocks.push(Scope::default());
        let result = work(self);
        self.frame.blocks.pop();
        self.frame.prototype = outer;
        result
    }

    fn signature(&mut self, result: Type, function: &'a FunctionDeclarator) -> Result<Signature> {
        let parameters = self.in_prototype(|this| {
            let mut types = Vec::with_capacity(function.parameters.len());
            for parameter in &function.parameters {
                let Declared { name, ty, .. } = this.parameter(&parameter.node)?;
                if !ty.is_void() {
                    types.push(passed_as(&ty));
                    this.declare_placeholder(name, ty);
                }
            }
            Ok(types)
        })?;
        let (variadic, prototyped) = (function.ellipsis == Ellipsis::Some, !function.parameters.is_empty());
        Ok(Signature { result: result.unqualified(), parameters, variadic, prototyped })
    }

    /// Lets later parameters of a prototype take the size or the type of this one.
    fn declare_placeholder(&mut self, name: Option<&'a str>, ty: Type) {
        if let Some(name) = name {
            let place = crate::lower::place::Place::at(self.word(0), ty);
            self.bind(name, crate::lower::scope::Binding::Automatic(place));
        }
    }

    pub(in crate::lower) fn parameter(
        &mut self,
        parameter: &'a ParameterDeclaration,
    ) -> Result<Declared<'a>> {
        let specifiers = self.declaration_specifiers(&parameter.specifiers)?;
        let declared = self.declarator(&specifiers, parameter.declarator.as_ref().map(|d| &d.node))?;
        Ok(Declared { ty: declared.ty.adjusted(&self.target), ..declared })
    }

    /// The parameters of a definition that has a prototype.
    pub(in crate::lower) fn prototype_of(
        function: &'a FunctionDefinition,
    ) -> &'a [Node<ParameterDeclaration>] {
        match nearest_derivation(&function.declarator.node) {
            Some(DerivedDeclarator::Function(prototype)) => &prototype.node.parameters,
            _ => &[],
        }
    }

    /// The parameters of a K&R definition, in order.
    pub(in crate::lower) fn old_style_parameters(
        &mut self,
        function: &'a FunctionDefinition,
    ) -> Result<Vec<(&'a str, Type)>> {
        let Some(DerivedDeclarator::KRFunction(names)) = nearest_derivation(&function.declarator.node) else {
            return Ok(Vec::new());
        };
        let mut parameters: Vec<_> =
            names.iter().map(|name| (name.node.name.as_str(), self.target.int())).collect();
        for declaration in &function.declarations {
            let specifiers = self.declaration_specifiers(&declaration.node.specifiers)?;
            for declarator in &declaration.node.declarators {
                let declared = self.declarator(&specifiers, Some(&declarator.node.declarator.node))?;
                match parameters.iter_mut().find(|(name, _)| Some(*name) == declared.name) {
                    Some((_, ty)) => *ty = declared.ty.adjusted(&self.target),
                    None => {
                        return self.fail(format!("`{}` is not a parameter", declared.name.unwrap_or("")));
                    }
                }
            }
        }
        Ok(parameters)
    }
}
