//! Declarations: what they bind, and what they do when control passes them.

mod attributes;
mod declarator;
mod image;
mod initializer;
mod specifiers;
mod tagged;

use lang_c::ast::{
    Declaration, Expression, ExternalDeclaration, FunctionDefinition, InitDeclarator, Initializer,
    StaticAssert, StorageClassSpecifier as Class,
};
use lang_c::span::Node;

pub(super) use self::attributes::Attributes;
pub(super) use self::declarator::passed_as;
pub(super) use self::initializer::Source;
pub(super) use self::specifiers::interchange_float;
use super::bits::reads;
use super::call::is_intrinsic;
use super::jump::Exit;
use super::link::{Definition, Strength};
use super::models::Named;
use super::place::{Location, Place};
use super::scope::Binding;
use super::{Lowerer, Result};
use crate::cfg::{Choice, Expr, Kind, Op, Role, Storage, Var};
use crate::library::Model;
use crate::types::{Shape, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn external_declaration(&mut self, item: &'a Node<ExternalDeclaration>) -> Result<()> {
        self.graph.offset = item.span.start;
        match &item.node {
            ExternalDeclaration::Declaration(declaration) => self.declaration(&declaration.node),
            ExternalDeclaration::StaticAssert(assertion) => self.static_assert(&assertion.node),
            ExternalDeclaration::FunctionDefinition(function) => self.function_definition(&function.node),
        }
    }

    pub(super) fn static_assert(&mut self, assertion: &'a StaticAssert) -> Result<()> {
        if self.integer_constant(&assertion.expression)? == 0 {
            return self.fail(format!("static assertion failed: {}", assertion.message.node.concat()));
        }
        Ok(())
    }

    fn function_definition(&mut self, function: &'a FunctionDefinition) -> Result<()> {
        let specifiers = self.declaration_specifiers(&function.specifiers)?;
        self.graph.offset = function.declarator.span.start;
        let declared = self.declarator(&specifiers, Some(&function.declarator.node))?;
        let (Some(name), Some(signature)) = (declared.name, declared.ty.signature()) else {
            return self.fail("this has a body, but it is not a function");
        };
        let mut signature = (**signature).clone();
        if !signature.prototyped {
            let parameters = self.in_prototype(|this| this.old_style_parameters(function))?;
            signature.parameters = parameters.iter().map(|(_, ty)| ty.promoted(&self.target)).collect();
        }
        let internal = specifiers.class == Some(&Class::Static);
        let id = self.declare_symbol(name, declared.ty, internal, &declared.attributes)?;
        // Such a body is just a hint to the optimiser about a function that the library defines.
        let is_hint = declared.attributes.gnu_inline && specifiers.class == Some(&Class::Extern);
        if is_hint && (is_intrinsic(name) || Model::defining(name).is_some()) {
            return Ok(());
        }
        let strength = if specifiers.inline { Strength::Inline } else { Strength::Strong };
        self.define(id, &Shape::Function(signature.into()).into(), Definition::Function(function), strength)
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration) -> Result<()> {
        if declaration.declarators.is_empty() {
            self.forward_declaration(&declaration.specifiers);
        }
        let specifiers = self.declaration_specifiers(&declaration.specifiers)?;
        declaration
            .declarators
            .iter()
            .try_for_each(|declarator| self.init_declarator(&specifiers, declarator))
    }

    fn init_declarator(
        &mut self,
        specifiers: &specifiers::Specifiers<'a>,
        declarator: &'a Node<InitDeclarator>,
    ) -> Result<()> {
        self.graph.offset = declarator.span.start;
        let initializer = declarator.node.initializer.as_ref().map(|initializer| &initializer.node);
        let declarator::Declared { name, mut ty, attributes } =
            self.declarator(specifiers, Some(&declarator.node.declarator.node))?;
        let Some(name) = name else { return Ok(()) };
        let in_block = !self.frame.blocks.is_empty();
        let automatic = in_block && matches!(specifiers.class, None | Some(Class::Auto | Class::Register));
        if specifiers.inferred {
            let Some(Initializer::Expression(expression)) = initializer else {
                return self.fail("`__auto_type` needs an expression as its initialiser");
            };
            if automatic {
                return self.inferred_variable(name, expression, &attributes);
            }
            ty = self.unevaluated(|this| this.value(expression))?.ty;
        }
        if let Some(alignment) = attributes.packing.aligned {
            let greatest = self.innermost().alignments.entry(name).or_default();
            *greatest = alignment.max(*greatest);
        }
        match specifiers.class {
            Some(Class::Typedef) => {
                ty.aligned = attributes.packing.aligned.or(ty.aligned);
                let ty = self.system_type(Named::Typedef(name), ty);
                self.bind(name, Binding::Typedef(ty));
                Ok(())
            }
            class if ty.signature().is_some() || class == Some(&Class::Extern) && initializer.is_none() => {
                self.declare_symbol(name, ty, class == Some(&Class::Static), &attributes).map(drop)
            }
            _ if automatic => self.automatic_variable(name, ty, initializer, &attributes),
            _ if in_block => self.static_local(name, ty, initializer),
            class => self.file_variable(name, ty, initializer, class == Some(&Class::Static), &attributes),
        }
    }

    fn file_variable(
        &mut self,
        name: &'a str,
        ty: Type,
        initializer: Option<&'a Initializer>,
        internal: bool,
        attributes: &Attributes<'a>,
    ) -> Result<()> {
        let id = self.declare_symbol(name, ty.clone(), internal, attributes)?;
        if attributes.alias.is_some() {
            return Ok(());
        }
        let ty =
            if let Some(Binding::Symbol(_, composite)) = self.lookup(name) { composite.clone() } else { ty };
        let ty = match initializer {
            Some(initializer) if ty.is_vague() => self.completed(ty, initializer)?,
            _ => ty,
        };
        let strength = if initializer.is_some() { Strength::Strong } else { Strength::Tentative };
        self.define(id, &ty, Definition::Object(initializer), strength)?;
        self.bind(name, Binding::Symbol(id, ty));
        Ok(())
    }

    /// Its initialiser may use the names of the block, so it is evaluated at once.
    fn static_local(&mut self, name: &'a str, ty: Type, initializer: Option<&'a Initializer>) -> Result<()> {
        let (file, offset) = (self.frame.file, self.graph.offset);

        let known = self.linker.static_locals.get(&(file, offset)).copied();
        let id = known.unwrap_or_else(|| self.linker.internal(name, &ty, file, offset));
        self.linker.static_locals.insert((file, offset), id);
        self.linker.symbols[id].alignment = self.innermost().alignments.get(name).copied().unwrap_or(1);
        self.bind(name, Binding::Symbol(id, ty.clone()));
        let ty = match initializer {
            Some(initializer) if ty.is_vague() => self.completed(ty, initializer)?,
            _ => ty,
        };
        if known.is_none() {
            self.define(id, &ty, Definition::Object(initializer), Strength::Strong)?;
        }
        self.bind(name, Binding::Symbol(id, ty.clone()));
        self.linker.symbols[id].initialised = true;
        self.initialise_home(id, initializer)?;
        let place = self.symbol_place(id, ty)?;
        self.watch_local(name, &place, true)
    }

    fn inferred_variable(
        &mut self,
        name: &'a str,
        expression: &'a Node<Expression>,
        attributes: &Attributes<'a>,
    ) -> Result<()> {
        let value = self.value(expression)?;
        let ty = value.ty.integer().map_or(value.ty.clone(), |integer| integer.storable().into());
        let place = self.allocate(name, ty, attributes.cleanup.is_some())?;
        self.assign(&place, value)?;
        self.begin_life(name, &place, attributes)
    }

    fn automatic_variable(
        &mut self,
        name: &'a str,
        ty: Type,
        initializer: Option<&'a Initializer>,
        attributes: &Attributes<'a>,
    ) -> Result<()> {
        if ty.has_variable_length() {
            if initializer.is_some() || attributes.cleanup.is_some() {
                return self
                    .fail(format!("the variable-length array `{name}` can have no initialiser or cleanup"));
            }
            return self.variable_length_array(name, ty);
        }
        if ty.size().is_none() && !(ty.is_vague() && initializer.is_some()) {
            return self.fail(format!("`{name}` has the incomplete type `{ty}`"));
        }
        let mut place = self.allocate(name, ty, attributes.cleanup.is_some())?;
        match (initializer, &place.location) {
            (None, Location::Memory(address)) if self.target.dialect.zeroed_locals => {
                let (to, size) = (address.clone(), self.size_of(&place.ty)?);
                self.graph.emit(Op::Fill { to, byte: Expr::Const(0, 8), size });
            }
            (None, _) if self.target.dialect.zeroed_locals => {
                self.store(&place, self.zero(&place.ty).expr)?
            }
            (None, _) => self.labelled(name, Role::Uninitialised, |this| this.havoc(&place)),
            (Some(initializer), &Location::Var(var)) => {
                let before = self.graph.at;
                let value = self.scalar_initializer(&place.ty, initializer)?;
                if reads(&value.expr, |read| read == var) {
                    self.graph.insert(before, Op::Choose(var, Choice::Any));
                }
                self.assign(&place, value)?;
            }
            (Some(initializer), _) => {
                self.initialise_automatic(&mut place, initializer.into())?;
                self.bind(name, Binding::Automatic(place.clone()));
                self.written(&place)?;
            }
        }
        self.begin_life(name, &place, attributes)
    }

    /// Binds the name to a new variable of the running call.
    pub(super) fn allocate(&mut self, name: &'a str, ty: Type, addressed: bool) -> Result<Place> {
        let location = if ty.is_scalar() && !addressed && !self.frame.addressed.contains(name) {
            Location::Var(Var::Local(self.graph.locals.push(ty.variable(name, &self.target))))
        } else {
            let asked = self.innermost().alignments.get(name).copied().unwrap_or(1);
            Location::Memory(self.graph.slot_with(super::graph::object(
                name,
                ty.layout(),
                self.target.align_variable(&ty).max(asked),
            )))
        };
        let place = Place::named(location, ty);
        self.bind(name, Binding::Automatic(place.clone()));
        self.watch_local(name, &place, false)?;
        Ok(place)
    }

    fn begin_life(&mut self, name: &str, place: &Place, attributes: &Attributes<'a>) -> Result<()> {
        let exit = match attributes.cleanup.map(|function| self.lookup(function)) {
            None => Exit::Nothing,
            Some(Some(Binding::Symbol(function, _))) => Exit::Cleanup(*function),
            Some(_) => return self.fail(format!("the cleanup of `{name}` is not a function")),
        };
        self.frame.jumps.declare(place.clone(), exit);
        Ok(())
    }

    /// It is freed when its block is left, so that a loop around it keeps finitely many states.
    fn variable_length_array(&mut self, name: &'a str, ty: Type) -> Result<()> {
        let size = self.size_of(&ty)?;
        let alignment = self.word(self.program.architecture.heap_alignment);
        let storage = if self.target.dialect.zeroed_locals { Storage::ZeroedHeap } else { Storage::Heap };
        let address = self.graph.compute(size.width(), Kind::Pointer, |result| Op::Allocate {
            result,
            size,
            alignment,
            storage,
            layout: None,
        });
        let place = Place::named(Location::Memory(address), ty);
        self.bind(name, Binding::Automatic(place.clone()));
        self.frame.jumps.declare(place, Exit::Free);
        Ok(())
    }
}
