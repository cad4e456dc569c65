//! The GNU attributes that bear on meaning. The rest only inform the compiler.

use lang_c::ast::{Attribute, Expression, Extension};
use lang_c::span::Node;

use crate::lower::expression::literal;
use crate::lower::prescan::identifier;
use crate::lower::{Lowerer, Result};
use crate::types::{Opaque, Packing, Shape, Type};

/// The priority of a constructor or destructor that gives none.
const LAST: u64 = 1 << 16;

#[derive(Clone, Default)]
pub(in crate::lower) struct Attributes<'a> {
    pub(in crate::lower) packing: Packing,
    pub(in crate::lower) noreturn: bool,
    pub(in crate::lower) weak: bool,
    pub(in crate::lower) alias: Option<String>,
    /// Whether the alias's target may be undefined.
    pub(in crate::lower) weak_reference: bool,
    pub(in crate::lower) renamed: Option<String>,
    pub(in crate::lower) cleanup: Option<&'a str>,
    pub(in crate::lower) constructor: Option<u64>,
    pub(in crate::lower) destructor: Option<u64>,
    pub(super) transparent: bool,
    pub(super) gnu_inline: bool,
    mode: Option<&'a str>,
    vector_size: Option<u64>,
}

fn text(expression: &Node<Expression>) -> Option<String> {
    let Expression::StringLiteral(pieces) = &expression.node else { return None };
    Some(literal::text(&pieces.node))
}

/// Whether the section lists functions that run before `main` or after it.
fn is_run_by_loader(section: &str) -> bool {
    [".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors"]
        .iter()
        .any(|it| section.starts_with(it))
}

impl<'a> Lowerer<'a> {
    pub(super) fn attributes(
        &mut self,
        extensions: &'a [Node<Extension>],
        into: &mut Attributes<'a>,
    ) -> Result<()> {
        for extension in extensions {
            match &extension.node {
                Extension::Attribute(attribute) => self.attribute(attribute, into)?,
                Extension::AsmLabel(name) => into.renamed = Some(literal::text(&name.node)),
                Extension::AvailabilityAttribute(_) => {}
            }
        }
        Ok(())
    }

    fn attribute(&mut self, attribute: &'a Attribute, into: &mut Attributes<'a>) -> Result<()> {
        let argument = attribute.arguments.first();
        let biggest = self.target.default_alignment();
        let mut number =
            |default| argument.map_or(Ok(default), |a| self.integer_constant(a).map(|n| n as u64));
        let word = argument.and_then(|argument| identifier(&argument.node));
        match attribute.name.node.trim_matches('_') {
            "packed" => into.packing.packed = true,
            "aligned" => {
                let alignment = number(biggest)?;
                self.align_to(alignment, into)?;
            }
            "qprover_pack" => into.packing.limit = Some(number(0)?).filter(|limit| limit.is_power_of_two()),
            "vector_size" => into.vector_size = Some(number(16)?),
            "constructor" => into.constructor = Some(number(LAST)?),
            "destructor" => into.destructor = Some(number(LAST)?),
            "mode" => into.mode = word.map(|mode| mode.trim_matches('_')),
            "cleanup" => into.cleanup = word,
            "transparent_union" => into.transparent = true,
            "noreturn" => into.noreturn = true,
            "gnu_inline" => into.gnu_inline = true,
            "weak" => into.weak = true,
            name @ ("alias" | "weakref") => {
                into.alias = argument.and_then(text).or(into.alias.take());
                into.weak_reference |= name == "weakref";
            }
            "section" if let Some(section) = argument.and_then(text).filter(|it| is_run_by_loader(it)) => {
                return self.fail(format!("the section `{section}` is not supported"));
            }
            "copy" if word.is_none() => return self.fail("the attribute `copy` of a type is not supported"),
            name @ ("ifunc" | "hardbool" | "scalar_storage_order" | "ms_struct") => {
                return self.fail(format!("the attribute `{name}` is not supported"));
            }
            _ => {}
        }
        Ok(())
    }

    fn align_to(&self, alignment: u64, into: &mut Attributes<'a>) -> Result<()> {
        if alignment != 0 && (!alignment.is_power_of_two() || alignment > 1 << 28) {
            return self.fail(format!("{alignment} is not a valid alignment"));
        }
        into.packing.aligned = into.packing.aligned.max((alignment != 0).then_some(alignment));
        Ok(())
    }

    /// The type as the attributes change it.
    pub(super) fn attributed(&self, mut ty: Type, attributes: &Attributes<'a>) -> Result<Type> {
        if let Some(record) = ty.record().filter(|_| attributes.transparent) {
            record.transparent.set(true);
        }
        if let Some(mode) = attributes.mode {
            let integer = |size| Shape::Integer(self.target.integer_of_size(size, ty.is_signed()));
            let quadruple = Shape::Opaque(Opaque::extended(16, &self.target));
            ty.shape = match mode {
                _ if ty.pointee().is_some() => return Ok(ty),
                "QI" | "byte" => integer(1),
                "HI" => integer(2),
                "SI" => integer(4),
                "DI" => integer(8),
                "word" | "unwind_word" => integer(self.target.word_size()),
                "pointer" => integer((self.target.pointer_width() / 8).into()),
                "TI" => integer(16),
                "SF" => Shape::float(32),
                "DF" => Shape::float(64),
                "XF" => self.target.long_double().shape,
                "XC" => Shape::Opaque(Opaque::complex(&self.target.long_double(), &self.target)),
                "TF" | "KF" => quadruple,
                "TC" | "KC" => Shape::Opaque(Opaque::complex(&quadruple.into(), &self.target)),
                _ => return self.fail(format!("the machine mode `{mode}` is not supported")),
            };
        }
        if let Some(size) = attributes.vector_size {
            ty.shape = Shape::Opaque(Opaque::vector(&ty, size, &self.target));
        }
        Ok(ty)
    }
}
