//! `_Alignof`. Of a variable or a member, gcc gives the alignment that it was declared or placed with, which
//! need not be that of its type.

use lang_c::ast::{Expression, Extension, SpecifierQualifier, TypeName, TypeOf, TypeSpecifier};
use lang_c::span::Node;

use super::Syntax;
use crate::lower::{Lowerer, Result};

/// Whether the operand starts with that attribute, by which the parser marks it.
fn is_marked(operand: &TypeName, name: &str) -> bool {
    matches!(operand.specifiers.first().map(|it| &it.node), Some(SpecifierQualifier::Extension(extensions))
        if matches!(&extensions[..], [Node { node: Extension::Attribute(mark), .. }, ..] if mark.name.node == name))
}

/// The operand, if it was written as an expression.
fn expression_operand(operand: &TypeName) -> Option<&Syntax> {
    if let [_, specifier] = &operand.specifiers[..]
        && is_marked(operand, "__qprover_object")
        && let SpecifierQualifier::TypeSpecifier(specifier) = &specifier.node
        && let TypeSpecifier::TypeOf(Node { node: TypeOf::Expression(expression), .. }) = &specifier.node
    {
        return Some(expression);
    }
    None
}

impl<'a> Lowerer<'a> {
    pub(super) fn align_of(&mut self, operand: &'a TypeName) -> Result<u64> {
        let ty = self.unevaluated(|this| this.type_name(operand))?;
        let preferred = self.target.preferred_alignment(&ty);
        Ok(match expression_operand(operand).map(|expression| &expression.node) {
            Some(Expression::Member(member)) => {
                let whole = self.type_of(&member.node.expression)?.adjusted(&self.target);
                self.find_member(whole.pointee().unwrap_or(&whole), &member.node.identifier.node.name)?.align
            }
            Some(Expression::Identifier(identifier)) => {
                let name = identifier.node.name.as_str();
                let scope = self.scopes().find(|scope| scope.names.contains_key(name));
                scope.and_then(|scope| scope.alignments.get(name).copied()).unwrap_or(preferred)
            }
            Some(_) => preferred,
            None if is_marked(operand, "__qprover_preferred") => preferred,
            // gcc's answer depends on the vector instructions that it may use.
            None if ty.has_wide_vector() => {
                return self.fail("the alignment of a vector of more than 16 bytes is not supported");
            }
            None => ty.align(&self.target),
        })
    }
}
