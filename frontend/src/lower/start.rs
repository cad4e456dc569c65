//! What happens before the entry function is called, and after it returns.

use super::bits::offset;
use super::link::{Definition, Home, SymbolId};
use super::monitor::Event;
use super::place::{Location, Place};
use super::prescan::Hook;
use super::scope::Scope;
use super::system::Ending;
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Base, Callee, Choice, Expr, FunctionId, Kind, Op, Role, StaticId, Step, Var};
use crate::types::{Length, Type};
use crate::{Diagnostic, Entry};

const PROGRAM_NAME: &[u8] = b"a.out";

impl<'a> Lowerer<'a> {
    /// The functions that the program defines.
    pub(super) fn own_functions(&self) -> impl Iterator<Item = (SymbolId, &'a str)> {
        let own = self.linker.symbols.iter_enumerated().filter(|it| self.is_users(it.0));
        own.filter(|(_, symbol)| symbol.ty.signature().is_some()).map(|(id, symbol)| (id, symbol.name))
    }

    /// How the present node starts.
    fn start(&self) -> &'a Entry {
        self.entries[self.linker.node.saturating_sub(1)]
    }

    pub(super) fn find_entry(&mut self) -> Result<SymbolId> {
        self.find_function(self.start().function.as_deref().unwrap_or("main"))
    }

    /// The present node's function of this name.
    pub(super) fn find_function(&mut self, name: &str) -> Result<SymbolId> {
        let named =
            self.own_functions().filter(|&(id, own)| own == name && self.node_of(id) == self.linker.node);
        let found: Vec<_> = named.map(|(id, _)| id).collect();
        let (message, hint) = match (&found[..], self.linker.find(name).filter(|id| found.contains(id))) {
            (&[id], _) | (_, Some(id)) => return self.resolve(id),
            ([], _) if name == "main" => (
                "the program has no function `main`".to_owned(),
                Some("name another with `--entry`".to_owned()),
            ),
            ([], _) => (
                format!("the program has no function `{name}`"),
                diagnostics::did_you_mean(name, self.own_functions().map(|f| f.1)),
            ),
            _ => (format!("several files have a static function `{name}`"), None),
        };
        Err(Diagnostic::plain(message).maybe_hint(hint))
    }

    pub(super) fn within_start<T>(&mut self, entry: SymbolId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.linker.symbols[entry].file, self.linker.symbols[entry].offset, |this| {
            this.frame.blocks.push(Scope::default());
            work(this)
        })
    }

    /// Returns the prelude, which the start function calls first and [`Self::lower_prelude`] fills in.
    pub(super) fn lower_start(&mut self, entry: SymbolId) -> Result<FunctionId> {
        let (start, prelude) = (self.new_function("%start"), self.new_function("%prelude"));
        self.program.start = start;
        self.within_start(entry, |this| {
            this.graph.emit(Op::Call {
                result: None,
                callee: Callee::Direct(prelude),
                arguments: Vec::new(),
            });
            this.observe(Event::Step)?;
            if this.nodes.is_empty() {
                this.run_program(entry)?;
            } else {
                this.call_for_good(entry, Vec::new())?;
            }
            this.install(start)
        })?;
        Ok(prelude)
    }

    pub(super) fn run_program(&mut self, entry: SymbolId) -> Result<()> {
        for constructor in self.linker.in_order(&self.linker.names.constructors) {
            self.call_symbol(constructor, None, Vec::new(), false)?;
        }
        let arguments = self.entry_arguments(entry)?;
        let result = self.call_symbol(entry, None, arguments, true)?;
        let status = if result.ty.integer().is_some() { result } else { self.zero(&self.target.int()) };
        self.exit(status, self.linker.symbols[entry].name == "main")
    }

    /// A function that is given words is called as `main` is.
    fn entry_arguments(&mut self, entry: SymbolId) -> Result<Vec<Value>> {
        let (symbol, words) = (&self.linker.symbols[entry], &self.start().arguments);
        let parameters = symbol.ty.signature().map(|it| it.parameters.clone()).unwrap_or_default();
        let takes_words = matches!(&parameters[..], [count, vector, ..]
            if count.integer().is_some() && vector.pointee().and_then(Type::pointee).is_some());
        if !words.is_empty() && !takes_words {
            let option = if self.nodes.is_empty() { "--arg" } else { "args" };
            return self
                .fail(format!("`{}` has no `argc` and `argv`, so it cannot take `{option}`", symbol.name));
        }
        let name = symbol.name;
        let is_main = name == "main" || !words.is_empty();
        let argument = |(index, ty): (usize, &Type)| match (is_main, index) {
            (true, 0) => self.integer(1 + words.len() as u128, self.target.int()),
            (true, 1) => {
                let vector = self.argument_vector();
                self.vector_value(vector)
            }
            (true, 2) => self.environment(),
            _ if ty.integer().is_some() => {
                let register = parameters[..index].iter().filter(|it| it.kind() != Kind::Float).count();
                self.labelled(name, Role::Parameter { index, register }, |this| this.pick(ty, Choice::Any))
            }
            _ => self.unmodelled(ty, "an argument of the entry function that is not an integer"),
        };
        Ok(parameters.iter().enumerate().map(argument).collect())
    }

    fn program_name(&self) -> &'a [u8] {
        self.start().name.as_ref().map_or(PROGRAM_NAME, |name| name.as_encoded_bytes())
    }

    fn argument_vector(&mut self) -> StaticId {
        let words = self.start().arguments.iter().map(|word| word.as_encoded_bytes());
        let strings: Vec<_> = [self.program_name()].into_iter().chain(words).collect();
        let vector = self.linker.names.vectors[0].unwrap_or_else(|| self.string_vector("argv", &strings));
        *self.linker.names.vectors[0].insert(vector)
    }

    /// What `argv[0]` is at the start, or the part of that after its last slash.
    pub(super) fn invocation_name(&mut self, is_short: bool) -> Value {
        let slash = self.program_name().iter().rposition(|&byte| is_short && byte == b'/');
        let vector = self.argument_vector();
        let first = self.program.statics[vector].initial[0].1.clone();
        Value::new(offset(first, slash.map_or(0, |at| at as u64 + 1)), self.target.pointer())
    }

    pub(super) fn environment(&mut self) -> Value {
        let strings: Vec<&[u8]> = self.start().environment.iter().map(String::as_bytes).collect();
        let vector = self.linker.names.vectors[1].unwrap_or_else(|| self.string_vector("envp", &strings));
        self.linker.names.vectors[1] = Some(vector);
        self.vector_value(vector)
    }

    fn vector_value(&self, vector: StaticId) -> Value {
        let ty = self.target.char().pointer(&self.target).pointer(&self.target);
        Value::new(self.program.address(Base::Static(vector)), ty)
    }

    /// An array of pointers to writable strings, of which the last is null.
    fn string_vector(&mut self, name: &str, strings: &[&[u8]]) -> StaticId {
        let element = self.target.char().pointer(&self.target);
        let vector = self.new_static(name, &element.array(Length::Fixed(strings.len() as u64 + 1)));
        for (index, string) in (0..).zip(strings) {
            let id = self.new_static(
                &format!("{name}[{index}]"),
                &self.target.char().array(Length::Fixed(string.len() as u64 + 1)),
            );
            self.program.statics[id].initial =
                (0..).zip(*string).map(|(at, &c)| (at, Expr::Const(c.into(), 8))).collect();
            let address = self.program.address(Base::Static(id));
            self.program.statics[vector].initial.push((u64::from(address.width() / 8) * index, address));
        }
        vector
    }

    /// What a parent sees of a status.
    pub(super) fn status_byte(&self, status: Expr) -> Value {
        let int = self.target.int();
        Value::new(status.resized(8).resized(int.width(&self.target)), int)
    }

    /// `exit(status)`. The handlers get the whole status, and so does the caller of an entry function.
    pub(super) fn exit(&mut self, mut status: Value, has_parent: bool) -> Result<()> {
        status.expr = self.graph.snapshot(status.expr, Kind::Integer);
        if self.linker.has(Hook::ExitHandlers) {
            self.call_library("__qprover_run_exit_handlers", vec![status.clone()])?;
        }
        for destructor in self.linker.in_order(&self.linker.names.destructors).into_iter().rev() {
            self.call_symbol(destructor, None, Vec::new(), false)?;
        }
        self.end(Ending::Exit, if has_parent { self.status_byte(status.expr) } else { status })
    }

    /// The variables that a run can refer to, and that nothing defines.
    fn undefined_variables(&self) -> Vec<(SymbolId, Place)> {
        let undefined =
            self.linker.symbols.iter_enumerated().filter(|it| matches!(it.1.definition, Definition::None));
        undefined
            .filter_map(|(id, symbol)| {
                let location = match symbol.home.filter(|home| self.reached.contains(home))? {
                    Home::Global(id) => Location::Var(Var::Global(id)),
                    Home::Static(id) => Location::Memory(self.program.address(Base::Static(id))),
                    Home::Function(_) => return None,
                };
                Some((id, Place::named(location, symbol.ty.clone())))
            })
            .collect()
    }

    /// Fills in what every function with no body may do to the variables that the program never defines.
    pub(super) fn lower_havoc_function(&mut self, entry: SymbolId) -> Result<()> {
        self.within_start(entry, |this| {
            let Some(havoc_function) = this.linker.names.havoc_function else { return Ok(()) };
            this.frame.wrapper = true;
            let mut variables = this.undefined_variables();
            variables.retain(|&(id, _)| this.node_of(id) == this.linker.node);
            for (id, place) in variables {
                let name = this.linker.symbols[id].name;
                match place.location {
                    Location::Var(var) => {
                        this.overwrite_reachable(&Value::new(
                            Expr::Var(var, place.ty.width(&this.target)),
                            place.ty.clone(),
                        ));
                        if !place.ty.constant {
                            this.labelled(name, Role::Changed, |this| this.havoc(&place));
                        }
                    }
                    _ => {
                        let address = this.address_of(place)?;
                        this.labelled(name, Role::Changed, |this| this.overwrite_reachable(&address));
                    }
                }
            }
            this.graph.end(Step::Return(None));
            this.install(havoc_function)
        })
    }

    /// Sets the reachable static objects whose initial value is not a constant.
    pub(super) fn lower_prelude(&mut self, prelude: FunctionId, entry: SymbolId) -> Result<()> {
        self.within_start(entry, |this| {
            for (id, place) in this.undefined_variables() {
                let crate::lower::link::Symbol { name, file, offset, .. } = this.linker.symbols[id];
                this.labelled(name, Role::Undefined, |this| this.havoc(&place));
                let message = format!("`{name}` has no definition, so the adversary picks its initial value");
                let assumption = this.within(file, offset, |this| this.diagnostic(message));
                this.graph.note(super::graph::Note::Assumption(assumption));
            }
            for (id, start, ty) in std::mem::take(&mut this.linker.opaque_parts) {
                if this.reached.contains(&Home::Static(id)) {
                    this.program.statics[id].read_only = false;
                    let address = offset(this.program.address(Base::Static(id)), start);
                    this.store(&Place::at(address, ty.clone()), this.zero(&ty).expr)?;
                }
            }
            this.graph.end(Step::Return(None));
            this.install(prelude)
        })
    }
}
