//! `function::local` in a formula: a static copy of the local, which follows each write to it.

use lang_c::ast::{Declarator, DeclaratorKind};
use lang_c::span::Span;
use lang_c::visit::{self, Visit};

use super::underline;
use crate::Diagnostic;
use crate::cfg::{Base, Condition, Expr, Kind, Op, Var};
use crate::lower::bits::{and, base_of};
use crate::lower::link::{Definition, SymbolId};
use crate::lower::place::{Location, Place};
use crate::lower::{Lowerer, Result};

pub(super) struct Shadow<'a> {
    monitor: usize,
    function: SymbolId,
    local: &'a str,
    text: &'a str,
    /// What the formula reads, once the local's declaration has been seen. A static local is its own.
    place: Option<Place>,
    /// The offset of that declaration.
    declared_at: usize,
    /// Where a local that lives in memory is, or null while its function is not running.
    pointer: Option<Var>,
}

/// The names that a function declares.
#[derive(Default)]
struct Declared<'a>(Vec<&'a str>);

impl<'a> Visit<'a> for Declared<'a> {
    fn visit_declarator(&mut self, declarator: &'a Declarator, span: &'a Span) {
        if let DeclaratorKind::Identifier(name) = &declarator.kind.node {
            self.0.push(&name.node.name);
        }
        visit::visit_declarator(self, declarator, span);
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn locals_of(&self, function: SymbolId) -> Vec<&'a str> {
        let mut declared = Declared::default();
        if let Definition::Function(definition) = self.linker.symbols[function].definition {
            declared.visit_function_definition(definition, &definition.statement.span);
        }
        declared.0.retain(|&name| name != self.linker.symbols[function].name);
        declared.0
    }

    /// The name of such a function, as a formula writes it.
    pub(super) fn function_with_local(&self, node: Option<usize>, local: &str) -> Option<String> {
        let mut functions =
            self.own_functions().filter(|it| node.is_none_or(|node| self.node_of(it.0) == node));
        let (id, name) = functions.find(|&(id, _)| self.locals_of(id).contains(&local))?;
        Some(self.written_name(self.node_of(id), name))
    }

    /// A local's type is known only by lowering its function, so each is lowered once for that alone.
    pub(super) fn prepare_shadows(&mut self) -> Result<()> {
        let locals = self
            .watch
            .monitors
            .iter()
            .enumerate()
            .flat_map(|(monitor, it)| it.formulas.locals.iter().map(move |local| (monitor, local)));
        for (monitor, (function, local, text)) in locals.collect::<Vec<_>>() {
            let about = |name: &str, error| Diagnostic { place: Some(underline(text, name)), ..error };
            let found = self.function_in_formula(function, local);
            let function = found.map_err(|error| about(crate::syntax::unqualified(function).1, error))?;
            if !self
                .watch
                .shadows
                .iter()
                .any(|it| (it.monitor, it.function, it.local) == (monitor, function, local))
            {
                self.watch.shadows.push(Shadow {
                    monitor,
                    function,
                    local,
                    text,
                    place: None,
                    declared_at: 0,
                    pointer: None,
                });
            }
        }
        self.watch.learning = true;
        for index in 0..self.watch.shadows.len() {
            let Shadow { function, local, text, .. } = self.watch.shadows[index];
            let symbol = &self.linker.symbols[function];
            let name = symbol.name;
            self.within(symbol.file, symbol.offset, |this| this.function(function))?;
            if self.watch.shadows[index].place.is_none() {
                return Err(Diagnostic::new(
                    format!("`{name}` has no local variable `{local}` of constant size"),
                    underline(text, local),
                )
                .maybe_hint(diagnostics::did_you_mean(local, self.locals_of(function))));
            }
        }
        self.watch.learning = false;
        Ok(())
    }

    /// What `function::local` reads.
    pub(in crate::lower) fn shadow(&mut self, function: &str, local: &str) -> Result<Place> {
        let function = self.function_in_formula(function, local)?;
        let monitor = self.frame.evaluation.as_ref().expect("a formula is being lowered").monitor;
        let shadow = self
            .watch
            .shadows
            .iter()
            .find(|it| (it.monitor, it.function, it.local) == (monitor, function, local));
        Ok(shadow.and_then(|shadow| shadow.place.clone()).expect("every local of a formula has a shadow"))
    }

    /// Arranges that a recursive call leaves the shadows pointing at its caller's locals.
    pub(in crate::lower) fn enter_watched_function(&mut self) {
        let own = self.watch.shadows.iter().filter(|shadow| Some(shadow.function) == self.frame.function);
        for (monitor, pointer) in own.filter_map(|it| Some((it.monitor, it.pointer?))).collect::<Vec<_>>() {
            let current = Expr::Var(pointer, self.target.pointer_width());
            let saved = self.for_monitor(monitor, |this| this.graph.snapshot(current, Kind::Pointer));
            self.frame.epilogue.push((monitor, Op::Assign(pointer, saved)));
        }
    }

    /// Undoes [`Self::enter_watched_function`].
    pub(in crate::lower) fn restore_shadows(&mut self) {
        for (monitor, op) in self.frame.epilogue.clone() {
            self.for_monitor(monitor, |this| this.graph.emit(op));
        }
    }

    /// Follows the declaration of a local.
    pub(in crate::lower) fn watch_local(&mut self, name: &str, local: &Place, is_static: bool) -> Result<()> {
        for index in 0..self.watch.shadows.len() {
            let Shadow { monitor, function, local: own, .. } = self.watch.shadows[index];
            if Some(function) == self.frame.function && own == name {
                self.for_monitor(monitor, |this| this.attach_shadow(index, local, is_static))?;
            }
        }
        Ok(())
    }

    /// A hint may stand for several variables of one name and one type, which then share the shadow.
    fn attach_shadow(&mut self, index: usize, local: &Place, is_static: bool) -> Result<()> {
        let Shadow { monitor, function, local: name, text, declared_at, .. } = self.watch.shadows[index];
        let is_another = self.watch.shadows[index].place.is_some() && declared_at != self.graph.offset;
        self.watch.shadows[index].declared_at = self.graph.offset;
        let title = format!("{}::{name}", self.linker.symbols[function].name);
        let place = match self.watch.shadows[index].place.clone() {
            Some(place) => place,
            None if is_static => local.clone(),
            None if local.ty.size().is_none() => return Ok(()),
            None if local.ty.is_scalar() => {
                let location = Location::Var(Var::Global(self.new_global(&title, &local.ty)));
                Place::named(location, local.ty.unqualified())
            }
            None => {
                let id = self.new_static(&title, &local.ty);
                Place::at(self.program.address(Base::Static(id)), local.ty.clone())
            }
        };
        let alike = place.ty.size() == local.ty.size()
            && (place.ty.is_aggregate() || place.ty.matches(&local.ty) || place.ty.pointee().is_some());
        if !alike
            || is_another && !self.watch.monitors[monitor].monitor.is_hint
            || is_static && place.location != local.location
        {
            let message = format!("`{title}` is ambiguous: the function has several such variables");
            return Err(Diagnostic::new(message, underline(text, name)).hint("rename all but one"));
        }
        self.watch.shadows[index].place = Some(place);
        if !is_static {
            self.frame.shadowed.push((local.clone(), index));
            if let Some(address) = local.address() {
                let known = self.watch.shadows[index].pointer;
                let pointer = known.unwrap_or_else(|| {
                    Var::Global(self.new_global(&format!("&{title}"), &self.target.pointer()))
                });
                self.watch.shadows[index].pointer = Some(pointer);
                self.graph.emit(Op::Assign(pointer, address));
            }
        }
        Ok(())
    }

    /// Updates the shadow of a variable, and tells whether it has one.
    pub(super) fn shadow_variable(&mut self, monitor: usize, var: Var) -> Result<bool> {
        let found = self
            .frame
            .shadowed
            .iter()
            .find(|&&(ref local, index)| {
                local.location == Location::Var(var) && self.watch.shadows[index].monitor == monitor
            })
            .cloned();
        found.map_or(Ok(false), |(local, index)| self.update_shadow(index, &local).map(|()| true))
    }

    /// Updates the shadows that a write at the address, or anywhere, may bear on, and tells whether any may.
    pub(super) fn shadow_memory(&mut self, monitor: usize, address: Option<&Expr>) -> Result<bool> {
        if let Some(base) = address.and_then(base_of) {
            let found = self
                .frame
                .shadowed
                .iter()
                .find(|&&(ref local, index)| {
                    self.watch.shadows[index].monitor == monitor
                        && local.address() == Some(self.program.address(base))
                })
                .cloned();
            return found
                .map_or(Ok(false), |(local, index)| self.update_shadow(index, &local).map(|()| true));
        }
        let mut any = false;
        for index in (0..self.watch.shadows.len())
            .filter(|&index| self.watch.shadows[index].monitor == monitor)
            .collect::<Vec<_>>()
        {
            let Shadow { pointer: Some(pointer), place: Some(ref place), .. } = self.watch.shadows[index]
            else {
                continue;
            };
            let (start, ty) = (Expr::Var(pointer, self.target.pointer_width()), place.ty.clone());
            let mut hit = self.holds_now(Condition::Readable(start.clone(), self.size_of(&ty)?));
            if let Some(address) = address {
                hit = and(hit, self.holds_now(Condition::SameObject(address.clone(), start.clone())));
            }
            let missed = self.graph.split(hit);
            self.update_shadow(index, &Place::at(start, ty))?;
            self.graph.enter(missed);
            any = true;
        }
        Ok(any)
    }

    fn update_shadow(&mut self, index: usize, local: &Place) -> Result<()> {
        let shadow = self.watch.shadows[index].place.clone().expect("the local has been declared");
        match shadow.address().zip(local.address()) {
            Some((to, from)) => self.copy(to, from, self.size_of(&shadow.ty)?),
            None => self.load(local).and_then(|value| self.store(&shadow, value.expr)),
        }
    }
}
