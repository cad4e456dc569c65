//! Function bodies, and the callee's side of the calling convention.
//!
//! The parameters are, in order: the address for the result if that is a struct, the declared ones, and the
//! address of the variadic arguments if there are any. A struct arrives as the address of a copy.

use lang_c::ast::{FunctionDefinition, Statement};
use lang_c::visit::Visit;

use super::declare::passed_as;
use super::expression::Syntax;
use super::link::{Definition, SymbolId};
use super::place::Place;
use super::prescan::Prescan;
use super::scope::{Binding, Scope};
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Expr, FunctionId, Step, Var};
use crate::types::{Signature, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn lower_function(&mut self, id: FunctionId, symbol: SymbolId) -> Result<()> {
        let (file, offset) = (self.linker.symbols[symbol].file, self.linker.symbols[symbol].offset);
        self.within(file, offset, |this| {
            this.function(symbol)?;
            this.install(id)
        })
    }

    /// Builds the function's graph.
    pub(super) fn function(&mut self, id: SymbolId) -> Result<()> {
        let symbol = &self.linker.symbols[id];
        let signature = symbol.ty.signature().expect("a function has a function's type").clone();
        let definition = match symbol.definition {
            Definition::Function(definition) if !self.is_lowered_in_place(id) => Some(definition),
            _ => None,
        };
        self.frame.function = Some(id);
        self.frame.result = signature.result.clone();
        self.frame.blocks.push(Scope::default());
        if signature.result.record().is_some() {
            self.frame.result_address = Some(self.receive(&self.target.pointer()).expr);
        }
        let arguments = signature.parameters.iter().map(|ty| self.receive(ty)).collect();
        if signature.variadic {
            self.frame.varargs = Some(self.receive(&self.target.pointer()).expr);
        }
        self.enter_model(id);
        match definition {
            Some(definition) => self.body(definition, &signature, arguments),
            None => self.wrapper(id, &signature, arguments),
        }
    }

    fn receive(&mut self, ty: &Type) -> Value {
        let local =
            self.graph.locals.push(ty.variable(&format!("%{}", self.graph.locals.len()), &self.target));
        self.frame.parameters.push(local);
        Value::new(Expr::Var(Var::Local(local), ty.width(&self.target)), ty.clone())
    }

    fn body(
        &mut self,
        definition: &'a FunctionDefinition,
        signature: &Signature,
        arguments: Vec<Value>,
    ) -> Result<()> {
        let mut prescan = Prescan::default();
        prescan.visit_statement(&definition.statement.node, &definition.statement.span);
        self.frame.addressed = prescan.addressed;
        self.enter_watched_function();
        if signature.prototyped {
            for (parameter, argument) in Self::prototype_of(definition).iter().zip(arguments) {
                let declared = self.parameter(&parameter.node)?;
                declared.name.map(|name| self.bind_parameter(name, declared.ty, argument)).transpose()?;
            }
        } else {
            for ((name, ty), argument) in self.old_style_parameters(definition)?.into_iter().zip(arguments) {
                self.bind_parameter(name, ty, argument)?;
            }
        }
        if let Statement::Compound(items) = &definition.statement.node {
            self.items(items)?;
        }
        self.graph.offset = definition.statement.span.end.saturating_sub(1);
        let is_main = self.frame.function.is_some_and(|id| self.linker.symbols[id].name == "main");
        self.leave_function((is_main && signature.result.is_scalar()).then(|| self.zero(&signature.result)))?;
        self.complete_gotos()
    }

    fn bind_parameter(&mut self, name: &'a str, ty: Type, argument: Value) -> Result<()> {
        if argument.ty.record().is_some() {
            let place = Place::part(argument.expr, ty, None);
            self.bind(name, Binding::Automatic(place.clone()));
            self.watch_local(name, &place, false)?;
            return self.written(&place);
        }
        let place = self.allocate(name, ty, false)?;
        self.assign(&Place { ty: passed_as(&place.ty), ..place }, argument).map(drop)
    }

    /// The body for a function that has none of its own, but whose address is taken.
    fn wrapper(&mut self, id: SymbolId, signature: &Signature, arguments: Vec<Value>) -> Result<()> {
        self.frame.wrapper = true;
        let name = self.linker.symbols[id].name;
        if (signature.variadic || !signature.prototyped) && !super::call::needs_no_types(name, signature) {
            self.graph
                .give_up(format!("a call of `{name}` through a pointer, with arguments of unknown types"));
            return Ok(());
        }
        let result = self.call_symbol(id, Some(signature), arguments, true)?;
        self.leave_function(Some(result))
    }

    pub(super) fn return_statement(&mut self, operand: Option<&'a Syntax>) -> Result<()> {
        let value = operand.map(|operand| self.value(operand)).transpose()?;
        self.leave_function(value)
    }

    fn leave_function(&mut self, value: Option<Value>) -> Result<()> {
        let (ty, mut result) = (self.frame.result.clone(), None);
        if let Some(value) = value.filter(|value| !ty.is_void() && !value.ty.is_void()) {
            let value = self.convert(value, &ty)?;
            match self.frame.result_address.clone() {
                Some(address) => self.store(&Place::at(address, ty), value.expr)?,
                None => result = Some(self.outlive_exits(value)?.expr),
            }
        }
        self.cross(self.frame.jumps.live, None)?;
        self.restore_shadows();
        self.graph.end(Step::Return(result));
        Ok(())
    }
}
