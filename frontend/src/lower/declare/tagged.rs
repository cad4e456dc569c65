//! `struct`, `union` and `enum` specifiers.

use std::rc::Rc;

use lang_c::ast::{
    DeclarationSpecifier, EnumType, StructDeclaration, StructField, StructKind, StructType, TypeSpecifier,
};
use lang_c::span::Node;

use super::Attributes;
use crate::Diagnostic;
use crate::cfg::{BinaryOp, Expr, OFFSET_BITS, Width};
use crate::lower::models::Named;
use crate::lower::scope::Binding;
use crate::lower::value::Origin;
use crate::lower::{Lowerer, Result};
use crate::types::{Field, Integer, Rank, Record, Shape, Type};

impl<'a> Lowerer<'a> {
    fn find_tag(&self, tag: &str) -> Option<Type> {
        self.scopes().find_map(|scope| scope.tags.get(tag)).cloned()
    }

    fn new_record(&mut self, syntax: &'a StructType) -> Rc<Record> {
        let tag = syntax.identifier.as_ref().map(|tag| tag.node.name.as_str());
        let record = Rc::new(Record::new(syntax.kind.node == StructKind::Union, tag.unwrap_or("{...}")));
        self.innermost().tags.extend(tag.map(|tag| (tag, Shape::Record(record.clone()).into())));
        record
    }

    /// `struct tag;` hides an outer type with that tag.
    pub(super) fn forward_declaration(&mut self, specifiers: &'a [Node<DeclarationSpecifier>]) {
        if let [Node { node: DeclarationSpecifier::TypeSpecifier(specifier), .. }] = specifiers
            && let TypeSpecifier::Struct(syntax) = &specifier.node
            && let Some(tag) = &syntax.node.identifier
            && !self.innermost().tags.contains_key(tag.node.name.as_str())
        {
            self.new_record(&syntax.node);
        }
    }

    pub(super) fn record_type(
        &mut self,
        syntax: &'a StructType,
        attributes: &Attributes<'a>,
    ) -> Result<Type> {
        let tag = syntax.identifier.as_ref().map(|tag| tag.node.name.as_str());
        let Some(declarations) = &syntax.declarations else {
            let known = tag.and_then(|tag| self.find_tag(tag));
            return Ok(known.unwrap_or_else(|| Shape::Record(self.new_record(syntax)).into()));
        };
        let declared = tag.and_then(|tag| self.innermost().tags.get(tag)?.record().cloned());
        let record =
            declared.filter(|record| record.size().is_none()).unwrap_or_else(|| self.new_record(syntax));
        let mut fields = Vec::new();
        for declaration in declarations {
            match &declaration.node {
                StructDeclaration::Field(field) => self.fields(&field.node, &mut fields)?,
                StructDeclaration::StaticAssert(assertion) => self.static_assert(&assertion.node)?,
            }
        }
        record.define(fields, attributes.packing, &self.target);
        if record.size() >= Some(1 << OFFSET_BITS.min(self.target.pointer_width() - 1)) {
            return self.fail(format!("`{record}` is too large"));
        }
        let mut ty = Type::from(Shape::Record(record));
        if let Some(tag) = tag {
            ty = self.system_type(Named::Tag(tag), ty);
            self.innermost().tags.insert(tag, ty.clone());
        }
        self.attributed(ty, attributes)
    }

    fn fields(&mut self, syntax: &'a StructField, fields: &mut Vec<Field>) -> Result<()> {
        let specifiers = self.type_specifiers(&syntax.specifiers)?;
        let anonymous = syntax.specifiers.iter().any(|specifier| {
            matches!(&specifier.node, lang_c::ast::SpecifierQualifier::TypeSpecifier(Node {
                node: TypeSpecifier::Struct(record), ..
            }) if record.node.identifier.is_none())
        });
        let is_named = self.target.dialect.named_anonymous_members && specifiers.ty.record().is_some();
        if syntax.declarators.is_empty() && (anonymous || is_named) {
            let packing = specifiers.attributes.packing;
            fields.push(Field { name: None, ty: specifiers.ty.clone(), bit_width: None, packing });
        }
        for member in &syntax.declarators {
            let declared = self.declarator(&specifiers, member.node.declarator.as_ref().map(|d| &d.node))?;
            let (name, mut ty) = (declared.name.unwrap_or("(unnamed)"), declared.ty);
            let bit_width =
                member.node.bit_width.as_ref().map(|width| self.integer_constant(width)).transpose()?;
            if let Shape::Integer(integer @ Integer { signed: true, enumeration: None, .. }) = &mut ty.shape {
                integer.signed =
                    bit_width.is_none() || ty.says_signed || !self.target.dialect.unsigned_bit_fields;
            }
            let widest = ty.integer().map_or(-1, |integer| integer.width.min(120).into());
            if bit_width.is_some_and(|width| !(i128::from(declared.name.is_some())..=widest).contains(&width))
            {
                return self.fail(format!("the bit-field `{name}` has a width that does not fit its type"));
            }
            if ty.size().is_none() && !matches!(ty.shape, Shape::Array(_, crate::types::Length::Unknown)) {
                return self.fail(format!("the member `{name}` has no constant size"));
            }
            let (name, packing) = (declared.name.map(str::to_owned), declared.attributes.packing);
            fields.push(Field { name, ty, bit_width: bit_width.map(|width| width as Width), packing });
        }
        Ok(())
    }

    fn new_enumeration(&mut self) -> Option<u32> {
        self.enumerations += 1;
        Some(self.enumerations)
    }

    pub(super) fn enum_type(&mut self, syntax: &'a EnumType, attributes: &Attributes<'a>) -> Result<Type> {
        let tag = syntax.identifier.as_ref().map(|tag| tag.node.name.as_str());
        if syntax.enumerators.is_empty() {
            if let Some(ty) = tag.and_then(|tag| self.find_tag(tag)) {
                return Ok(ty);
            }
            // gcc lets the tag be used before the definition, which must then bear this guess out.
            let ty = Type::from(Integer {
                enumeration: self.new_enumeration(),
                ..self.target.integer(Rank::Int, false)
            });
            self.innermost().tags.extend(tag.map(|tag| (tag, ty.clone())));
            return Ok(ty);
        }
        let (mut next, mut least, mut greatest) = (0_i128, 0, 0);
        let (mut wide, int) = (Vec::new(), self.target.integer(Rank::Int, true));
        for enumerator in &syntax.enumerators {
            let name = enumerator.node.identifier.node.name.as_str();
            let earlier = self.frame.truncations.len();
            let value = enumerator.node.expression.as_ref().map_or(Ok(next), |e| self.integer_constant(e))?;
            let value = self.system_constant(name).unwrap_or(value);
            let ty = self.narrowest(Rank::Int, int.holds(value) || value < 0, value, value);
            let mut constant = self.integer(value as u128, ty.into());
            if value == 0 && self.frame.truncations[earlier..].iter().any(|it| it.1) {
                let [one, two] = [1, 2].map(|bits| Box::new(Expr::Const(bits, ty.width)));
                constant.origin = Origin::Quotient(Expr::Binary(BinaryOp::UDiv, one, two));
            }
            self.bind(name, Binding::Enumerator(constant));
            wide.extend((ty != int).then_some((name, value)));
            (next, least, greatest) = (value.wrapping_add(1), least.min(value), greatest.max(value));
        }
        let smallest =
            if attributes.packing.packed || self.target.short_enums { Rank::Char } else { Rank::Int };
        let mut ty =
            self.attributed(self.narrowest(smallest, least < 0, least, greatest).into(), attributes)?;
        if let Some((tag, guess)) = tag.and_then(|tag| Some((tag, self.innermost().tags.get(tag)?.clone()))) {
            if !guess.matches(&ty) {
                let error = self.diagnostic(format!("`enum {tag}` is used before it is defined as `{ty}`"));
                return Err(Diagnostic {
                    hint: Some("move the definition before the first use".into()),
                    ..error
                });
            }
            ty = guess;
        } else if let Shape::Integer(integer) = &mut ty.shape {
            integer.enumeration = self.new_enumeration();
        }
        for (name, value) in wide {
            self.bind(name, Binding::Enumerator(self.integer(value as u128, ty.clone())));
        }
        self.innermost().tags.extend(tag.map(|tag| (tag, ty.clone())));
        Ok(ty)
    }

    /// The first type from `smallest` on that holds both values.
    fn narrowest(&self, smallest: Rank, signed: bool, least: i128, greatest: i128) -> Integer {
        let types =
            [Rank::Char, Rank::Short, Rank::Int, Rank::Long].map(|rank| self.target.integer(rank, signed));
        let fitting =
            types.into_iter().find(|ty| ty.rank >= smallest && ty.holds(least) && ty.holds(greatest));
        fitting.unwrap_or(self.target.integer(Rank::LongLong, signed))
    }
}
