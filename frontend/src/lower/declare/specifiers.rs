//! The specifiers that open a declaration or a type name.

use lang_c::ast::{
    DeclarationSpecifier, Extension, FunctionSpecifier, SpecifierQualifier, StorageClassSpecifier,
    TS18661FloatFormat, TS18661FloatType, TypeOf, TypeQualifier, TypeSpecifier,
};
use lang_c::span::Node;

use super::Attributes;
use crate::Target;
use crate::lower::prescan::identifier;
use crate::lower::scope::Binding;
use crate::lower::{Lowerer, Result};
use crate::types::{Opaque, Rank, Shape, Type};

pub(in crate::lower) struct Specifiers<'a> {
    pub(super) ty: Type,
    pub(super) class: Option<&'a StorageClassSpecifier>,
    pub(super) inline: bool,
    /// Whether the type is `__auto_type`.
    pub(super) inferred: bool,
    pub(super) attributes: Attributes<'a>,
}

/// One specifier, from either of the lists in which lang-c keeps them.
#[derive(Clone, Copy)]
enum Specifier<'a> {
    Class(&'a StorageClassSpecifier),
    Type(&'a TypeSpecifier),
    Qualifier(&'a TypeQualifier),
    Function(&'a FunctionSpecifier),
    Extensions(&'a [Node<Extension>]),
}

/// The keywords that together name an arithmetic type.
#[derive(Default)]
struct Keywords {
    rank: Option<Rank>,
    longs: u32,
    signed: Option<bool>,
    complex: bool,
}

impl Keywords {
    /// `named` is the type that some other specifier gives.
    fn resolve(&self, named: Option<Type>, target: &Target) -> Type {
        let real = match named {
            Some(Type { shape: Shape::Float(..), .. }) if self.longs > 0 => target.long_double(),
            Some(ty) => ty,
            None if self.complex && (self.rank, self.longs, self.signed) == (None, 0, None) => {
                target.double()
            }
            None => {
                let rank = match (self.longs, self.rank) {
                    (0, Some(Rank::Char)) if self.signed.is_none() => Rank::PlainChar,
                    (0, rank) => rank.unwrap_or(Rank::Int),
                    (1, _) => Rank::Long,
                    (2, _) => Rank::LongLong,
                    _ => Rank::Int128,
                };
                target
                    .integer(rank, self.signed.unwrap_or(rank != Rank::PlainChar || target.char_is_signed))
                    .into()
            }
        };
        if self.complex {
            return Shape::Opaque(Opaque::complex(&real, target)).into();
        }
        Type { says_signed: real.says_signed || self.signed == Some(true), ..real }
    }
}

/// `_Float32` and its kin.
pub(in crate::lower) fn interchange_float(ty: &TS18661FloatType, target: &Target) -> Shape {
    use TS18661FloatFormat::{BinaryExtended, BinaryInterchange};
    let size = (ty.width as u64 / 8).clamp(2, 16);
    match (&ty.format, ty.width) {
        (BinaryInterchange, 32) => Shape::float(32),
        (BinaryInterchange, 64) | (BinaryExtended, 32) => Shape::float(64),
        (BinaryExtended, _) => target.long_double().shape,
        _ => Shape::Opaque(Opaque::extended(size, target)),
    }
}

impl<'a> Lowerer<'a> {
    pub(in crate::lower) fn declaration_specifiers(
        &mut self,
        list: &'a [Node<DeclarationSpecifier>],
    ) -> Result<Specifiers<'a>> {
        self.specifiers(list.iter().map(|specifier| match &specifier.node {
            DeclarationSpecifier::StorageClass(class) => Specifier::Class(&class.node),
            DeclarationSpecifier::TypeSpecifier(ty) => Specifier::Type(&ty.node),
            DeclarationSpecifier::TypeQualifier(qualifier) => Specifier::Qualifier(&qualifier.node),
            DeclarationSpecifier::Function(function) => Specifier::Function(&function.node),
            // Every variable suits any alignment, and a member's has been respelled as an attribute.
            DeclarationSpecifier::Alignment(_) => Specifier::Extensions(&[]),
            DeclarationSpecifier::Extension(extensions) => Specifier::Extensions(extensions),
        }))
    }

    pub(super) fn type_specifiers(&mut self, list: &'a [Node<SpecifierQualifier>]) -> Result<Specifiers<'a>> {
        self.specifiers(list.iter().map(|specifier| match &specifier.node {
            SpecifierQualifier::TypeSpecifier(ty) => Specifier::Type(&ty.node),
            SpecifierQualifier::TypeQualifier(qualifier) => Specifier::Qualifier(&qualifier.node),
            SpecifierQualifier::Extension(extensions) => Specifier::Extensions(extensions),
        }))
    }

    fn specifiers(&mut self, list: impl Iterator<Item = Specifier<'a>>) -> Result<Specifiers<'a>> {
        let attributes = Attributes::default();
        let mut result =
            Specifiers { ty: self.target.int(), class: None, inline: false, inferred: false, attributes };
        let (mut keywords, mut named) = (Keywords::default(), None);
        let (mut constant, mut volatile, mut atomic) = (false, false, false);
        let mut list = list.peekable();
        while let Some(specifier) = list.next() {
            match specifier {
                // A sequential program has one thread.
                Specifier::Class(StorageClassSpecifier::ThreadLocal) => {}
                Specifier::Class(class) => result.class = Some(class),
                Specifier::Qualifier(qualifier) => {
                    constant |= *qualifier == TypeQualifier::Const;
                    volatile |= *qualifier == TypeQualifier::Volatile;
                    atomic |= *qualifier == TypeQualifier::Atomic;
                }
                Specifier::Function(FunctionSpecifier::Inline) => result.inline = true,
                Specifier::Function(FunctionSpecifier::Noreturn) => result.attributes.noreturn = true,
                Specifier::Extensions(extensions) => self.attributes(extensions, &mut result.attributes)?,
                Specifier::Type(TypeSpecifier::TypeOf(Node {
                    node: TypeOf::Expression(operand), ..
                })) if identifier(&operand.node) == Some("__qprover_auto") => {
                    result.inferred = true;
                }
                Specifier::Type(ty) => {
                    // Attributes that follow a closing brace belong to the type that it closes.
                    let mut own = Attributes::default();
                    while let Some(&Specifier::Extensions(extensions)) = list.peek().filter(|_| has_body(ty))
                    {
                        self.attributes(extensions, &mut own)?;
                        list.next();
                    }
                    named = self.type_specifier(ty, &own, &mut keywords)?.or(named);
                }
            }
        }
        let ty = keywords.resolve(named, &self.target).qualified(constant, volatile);
        result.ty = if atomic { ty.atomic(&self.target) } else { ty };
        Ok(result)
    }

    /// The type that the specifier names, unless it is one of the keywords.
    fn type_specifier(
        &mut self,
        specifier: &'a TypeSpecifier,
        attributes: &Attributes<'a>,
        keywords: &mut Keywords,
    ) -> Result<Option<Type>> {
        match specifier {
            TypeSpecifier::Char => keywords.rank = Some(Rank::Char),
            TypeSpecifier::Short => keywords.rank = Some(Rank::Short),
            TypeSpecifier::Int => keywords.rank = keywords.rank.or(Some(Rank::Int)),
            TypeSpecifier::Long => keywords.longs += 1,
            TypeSpecifier::Signed => keywords.signed = Some(true),
            TypeSpecifier::Unsigned => keywords.signed = Some(false),
            TypeSpecifier::Complex => keywords.complex = true,
            TypeSpecifier::Void => return Ok(Some(Type::VOID)),
            TypeSpecifier::Bool => return Ok(Some(Type::BOOL)),
            TypeSpecifier::Float => return Ok(Some(Shape::float(32).into())),
            TypeSpecifier::Double => return Ok(Some(self.target.double())),
            TypeSpecifier::TS18661Float(ty) => return Ok(Some(interchange_float(ty, &self.target).into())),
            TypeSpecifier::Struct(record) => return self.record_type(&record.node, attributes).map(Some),
            TypeSpecifier::Enum(enumeration) => {
                return self.enum_type(&enumeration.node, attributes).map(Some);
            }
            TypeSpecifier::Atomic(name) => return Ok(Some(self.type_name(&name.node)?.atomic(&self.target))),
            TypeSpecifier::TypeOf(Node { node: TypeOf::Type(name), .. }) => {
                return self.type_name(&name.node).map(Some);
            }
            TypeSpecifier::TypeOf(Node { node: TypeOf::Expression(operand), .. }) => {
                return self.measured_type(operand).map(Some);
            }
            TypeSpecifier::TypedefName(name) => {
                return match self.lookup(&name.node.name) {
                    Some(Binding::Typedef(ty)) => Ok(Some(ty.clone())),
                    _ => self.fail(format!("`{}` is not a type", name.node.name)),
                };
            }
        }
        Ok(None)
    }
}

fn has_body(specifier: &TypeSpecifier) -> bool {
    match specifier {
        TypeSpecifier::Struct(record) => record.node.declarations.is_some(),
        TypeSpecifier::Enum(enumeration) => !enumeration.node.enumerators.is_empty(),
        _ => false,
    }
}
