//! Calls, and the caller's side of the calling convention that [`super::function`] describes.

mod atomic;
mod bodiless;
mod builtin;
mod chance;
mod classify;
mod intrinsic;
mod math;
mod primitive;
mod print;
mod variadic;

use std::rc::Rc;

use lang_c::ast::CallExpression;

pub(super) use self::bodiless::Outside;
pub(super) use self::intrinsic::{is_intrinsic, needs_no_types};
use super::expression::{Operand, Syntax};
use super::graph::Note;
use super::link::{Definition, Home, SymbolId};
use super::place::Place;
use super::prescan::identifier;
use super::scope::Binding;
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Base, Callee, Expr, Op};
use crate::types::{Shape, Signature, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn call(&mut self, syntax: &'a CallExpression, used: bool) -> Result<Operand> {
        let Some(name) = identifier(&syntax.callee.node) else {
            return self.call_pointer(syntax).map(Operand::Value);
        };
        let value = match self.lookup(name) {
            None => return self.call_undeclared(name, &syntax.arguments, used),
            Some(Binding::Symbol(id, ty)) if let Some(declared) = ty.signature() => {
                self.call_named(*id, Some(declared.clone()), &syntax.arguments, used)?
            }
            Some(_) => self.call_pointer(syntax)?,
        };
        Ok(Operand::Value(value))
    }

    fn call_undeclared(&mut self, name: &'a str, arguments: &'a [Syntax], used: bool) -> Result<Operand> {
        if let Some(result) = self.builtin(name, arguments)? {
            return Ok(result);
        }
        let plain = name.strip_prefix("__builtin_").unwrap_or(name);
        let declared = match self.files[self.frame.file].scope.names.get(plain) {
            Some(Binding::Symbol(_, ty)) => ty.signature().cloned(),
            _ => None,
        };
        let id = self.implicit_function(plain);
        let id = self.resolve(id)?;
        let known = declared.is_some()
            || is_intrinsic(plain)
            || math::Function::named(plain).is_some()
            || !matches!(self.linker.symbols[id].definition, Definition::None);
        if !known && ["__builtin_", "__atomic_", "__sync_"].iter().any(|prefix| name.starts_with(prefix)) {
            self.graph.give_up(format!("`{name}`"));
            return Ok(Operand::Value(self.zero(&self.target.int())));
        }
        self.call_named(id, declared, arguments, used).map(Operand::Value)
    }

    /// The external function of this name, which needs no declaration.
    fn implicit_function(&mut self, name: &'a str) -> SymbolId {
        let ty = Shape::Function(Signature::unprototyped(self.target.int()).into()).into();
        self.linker.external(name, &ty, self.frame.file, self.graph.offset)
    }

    /// A call that the source does not spell out.
    pub(super) fn call_library(&mut self, name: &'a str, arguments: Vec<Value>) -> Result<Value> {
        let id = self.implicit_function(name);
        self.call_symbol(id, None, arguments, true)
    }

    fn call_named(
        &mut self,
        id: SymbolId,
        declared: Option<Rc<Signature>>,
        arguments: &'a [Syntax],
        used: bool,
    ) -> Result<Value> {
        let (name, truncations) = (self.linker.symbols[id].name, self.frame.truncations.len());
        let arguments = self.arguments(&format!("`{name}`"), declared.as_deref(), arguments)?;
        if self.frame.truncations.len() != truncations && matches!(name, "coin" | "reward" | "named_reward") {
            self.graph.note(Note::Warning(super::dropped_remainder(name, self.diagnostic("").place)));
        }
        self.call_symbol(id, declared.as_deref(), arguments, used)
    }

    fn call_pointer(&mut self, syntax: &'a CallExpression) -> Result<Value> {
        let Value { expr: pointer, ty, .. } = self.value(&syntax.callee)?;
        let Some(mut signature) = ty.pointee().and_then(Type::signature).map(|s| Signature::clone(s)) else {
            return self.fail(format!("`{ty}` cannot be called"));
        };

        let arguments = self.arguments("this function", Some(&signature), &syntax.arguments)?;

        if !signature.prototyped {
            signature.parameters =
                arguments.iter().map(|argument| argument.ty.promoted(&self.target)).collect();
        }

        let result = self.invoke(Callee::Pointer(pointer), &signature, arguments)?;
        self.called_library()?;
        Ok(result)
    }

    /// Evaluates the arguments, and converts those for which there is a prototype.
    fn arguments(
        &mut self,
        callee: &str,
        declared: Option<&Signature>,
        syntax: &'a [Syntax],
    ) -> Result<Vec<Value>> {
        let prototype = declared.filter(|declared| declared.prototyped);
        let parameters = prototype.map_or(&[][..], |prototype| &prototype.parameters);
        if prototype.is_some_and(|p| {
            syntax.len() < parameters.len() || syntax.len() > parameters.len() && !p.variadic
        }) {
            return Err(self.wrong_count(callee, parameters.len(), syntax.len()));
        }
        self.evaluate_unordered(syntax.iter())?;
        let mut evaluated = Vec::with_capacity(syntax.len());
        for (index, argument) in syntax.iter().enumerate() {
            let mut value = self.value(argument)?;
            if let Some(parameter) = parameters.get(index) {
                if value.ty.record().is_some_and(|record| record.transparent.get()) {
                    value = self.load(&Place::at(value.expr, parameter.clone()))?;
                }
                value = self.convert(value, parameter)?;
            }
            evaluated.push(self.detach(value)?);
        }
        Ok(evaluated)
    }

    fn wrong_count(&self, callee: &str, wanted: usize, given: usize) -> crate::Diagnostic {
        let plural = if wanted == 1 { "" } else { "s" };
        self.diagnostic(format!("{callee} takes {wanted} argument{plural}, but this call gives {given}"))
    }

    /// Whether calls of a resolved symbol are replaced by their meaning.
    pub(super) fn is_lowered_in_place(&self, id: SymbolId) -> bool {
        let symbol = &self.linker.symbols[id];
        matches!(symbol.definition, Definition::None) || symbol.name == "reach_error"
    }

    /// Calls a function with arguments that have been evaluated. The result is as `declared` says.
    pub(super) fn call_symbol(
        &mut self,
        id: SymbolId,
        declared: Option<&Signature>,
        arguments: Vec<Value>,
        used: bool,
    ) -> Result<Value> {
        if self.prints_nowhere(id, &arguments) {
            return self.intrinsic(self.linker.symbols[id].name, None, arguments, used);
        }
        let id = self.resolve(id)?;
        let symbol = &self.linker.symbols[id];
        let (name, own) = (symbol.name, self.is_users(id));
        let Some(defined) = symbol.ty.signature().cloned() else {
            return self.fail(format!("`{name}` is called, but it is defined as `{}`", symbol.ty));
        };
        let result = if !self.is_lowered_in_place(id) {
            self.assume_model(id);
            let id = self.copy_for_caller(id, &arguments);
            let Home::Function(function) = self.home(id) else {
                return self.fail(format!("`{name}` is declared both as a function and as an object"));
            };
            let result = self.invoke(Callee::Direct(function), &defined, arguments)?;
            if !own {
                self.called_library()?;
            }
            result
        } else if is_intrinsic(name) && intrinsic::is_meant(name, &defined) {
            self.intrinsic(name, declared.map(|declared| &declared.result), arguments, used)?
        } else if let Some(function) = math::Function::named(name).filter(|it| it.is_declared_by(&defined)) {
            self.math(name, function, arguments)?
        } else if self.is_numerical(id, &defined) {
            self.not_computed(name, &defined.result, &arguments)?
        } else {
            self.time_passes()?;
            self.bodiless(id, declared.unwrap_or(&defined), arguments, used)?
        };
        match declared.map(|declared| &declared.result) {
            Some(ty) if result.ty.is_void() && !ty.is_void() => {
                Ok(self.unmodelled(ty, format!("the result of `{name}`, which returns none")))
            }
            Some(ty) if used => self.convert(result, ty),
            _ => Ok(result),
        }
    }

    /// Emits a call of a function that is defined with this signature.
    fn invoke(&mut self, callee: Callee, signature: &Signature, given: Vec<Value>) -> Result<Value> {
        let ty = signature.result.clone();
        let returned = ty.record().is_some().then(|| self.graph.slot("%result", &ty));
        let mut arguments = Vec::from_iter(returned.clone());
        let copies = given
            .iter()
            .filter(|value| value.ty.record().is_some())
            .filter_map(|value| super::bits::base_of(&value.expr));
        let copies: Vec<Base> = copies.collect();
        let mut given = given.into_iter();
        for parameter in &signature.parameters {
            arguments.push(match given.next() {
                Some(value) => self.convert(value, parameter)?.expr,
                None => self.unmodelled(parameter, "an argument that the call leaves out").expr,
            });
        }
        if signature.variadic {
            arguments.push(self.pack_variadic(given)?);
        }
        let result = ty.is_scalar().then(|| self.graph.temporary(ty.width(&self.target), ty.kind()));
        self.graph.emit(Op::Call { result, callee, arguments });
        for copy in copies {
            if let Base::Slot(slot) = copy {
                self.graph.emit(Op::Expire(slot));
            }
        }
        Ok(match returned.or(result.map(|var| Expr::Var(var, ty.width(&self.target)))) {
            Some(expr) => Value::new(expr, ty),
            None => self.zero(&ty),
        })
    }
}
