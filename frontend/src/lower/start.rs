//! What happens before the entry function is called, and after it returns.

use std::ffi::OsString;

use super::bits::offset;
use super::link::{Definition, Home, SymbolId};
use super::monitor::Event;
use super::place::{Location, Place};
use super::scope::Scope;
use super::value::Value;
use super::{Lowerer, Result, suggest};
use crate::Diagnostic;
use crate::cfg::{Base, Callee, Choice, Expr, FunctionId, Kind, Op, Role, Step, Var};
use crate::types::{Length, Type};

const PROGRAM_NAME: &[u8] = b"a.out";

impl<'a> Lowerer<'a> {
    /// The functions that the program defines.
    pub(super) fn own_functions(&self) -> impl Iterator<Item = (SymbolId, &'a str)> {
        let own = self.linker.symbols.iter_enumerated().filter(|(_, symbol)| symbol.is_own());
        own.filter(|(_, symbol)| symbol.ty.signature().is_some()).map(|(id, symbol)| (id, symbol.name))
    }

    pub(super) fn find_function(&mut self, name: &str) -> Result<SymbolId> {
        let found: Vec<_> = self.own_functions().filter(|&(_, own)| own == name).map(|(id, _)| id).collect();
        let (message, hint) = match (&found[..], self.linker.find(name).filter(|id| found.contains(id))) {
            (&[id], _) | (_, Some(id)) => return self.resolve(id),
            ([], _) if name == "main" => (
                "the program has no function `main`".to_owned(),
                Some("name another with `--entry`".to_owned()),
            ),
            ([], _) => (
                format!("the program has no function `{name}`"),
                suggest(name, self.own_functions().map(|f| f.1)),
            ),
            _ => (format!("several files have a static function `{name}`"), None),
        };
        Err(Diagnostic { message, place: None, hint })
    }

    fn within_start<T>(&mut self, entry: SymbolId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.linker.symbols[entry].file, self.linker.symbols[entry].offset, |this| {
            this.frame.blocks.push(Scope::default());
            work(this)
        })
    }

    /// Returns the prelude, which the start function calls first and [`Self::lower_prelude`] fills in.
    pub(super) fn lower_start(&mut self, entry: SymbolId, words: &[OsString]) -> Result<FunctionId> {
        let (start, prelude) = (self.new_function("%start"), self.new_function("%prelude"));
        self.program.start = start;
        self.within_start(entry, |this| {
            this.graph.emit(Op::Call {
                result: None,
                callee: Callee::Direct(prelude),
                arguments: Vec::new(),
            });
            this.observe(Event::Step)?;
            for constructor in this.linker.in_order(&this.linker.constructors) {
                this.call_symbol(constructor, None, Vec::new(), false)?;
            }
            let arguments = this.entry_arguments(entry, words)?;
            let result = this.call_symbol(entry, None, arguments, true)?;
            let status = if result.ty.integer().is_some() { result } else { Value::zero(&Type::INT) };
            let status = this.convert(status, &Type::INT)?;
            this.exit(status.expr)?;
            this.install(start)
        })?;
        Ok(prelude)
    }

    /// A function that is given words is called as `main` is.
    fn entry_arguments(&mut self, entry: SymbolId, words: &[OsString]) -> Result<Vec<Value>> {
        let symbol = &self.linker.symbols[entry];
        let parameters = symbol.ty.signature().map(|it| it.parameters.clone()).unwrap_or_default();
        let takes_words = matches!(&parameters[..], [count, vector, ..]
            if count.integer().is_some() && vector.pointee().and_then(Type::pointee).is_some());
        if !words.is_empty() && !takes_words {
            return self
                .fail(format!("`{}` has no `argc` and `argv`, so it cannot take `--arg`", symbol.name));
        }
        let name = symbol.name;
        let is_main = name == "main" || !words.is_empty();
        let argv = [PROGRAM_NAME].into_iter().chain(words.iter().map(|word| word.as_encoded_bytes()));
        let argv: Vec<_> = argv.collect();
        let argument = |(index, ty): (usize, &Type)| match (is_main, index) {
            (true, 0) => Value::integer(argv.len() as _, Type::INT),
            (true, 1) => self.string_vector("argv", &argv),
            (true, 2) => self.string_vector("envp", &[]),
            _ if ty.integer().is_some() => {
                let register = parameters[..index].iter().filter(|it| it.kind() != Kind::Float).count();
                self.labelled(name, Role::Parameter { index, register }, |this| this.pick(ty, Choice::Any))
            }
            _ => self.unmodelled(ty, "an argument of the entry function that is not an integer"),
        };
        Ok(parameters.iter().enumerate().map(argument).collect())
    }

    /// A pointer to pointers to writable strings, of which the last is null.
    fn string_vector(&mut self, name: &str, strings: &[&[u8]]) -> Value {
        let element = Type::CHAR.pointer();
        let vector = self.new_static(name, &element.clone().array(Length::Fixed(strings.len() as u64 + 1)));
        for (index, string) in (0..).zip(strings) {
            let id = self.new_static(
                &format!("{name}[{index}]"),
                &Type::CHAR.array(Length::Fixed(string.len() as u64 + 1)),
            );
            self.program.statics[id].initial =
                (0..).zip(*string).map(|(at, &c)| (at, Expr::Const(c.into(), 8))).collect();
            self.program.statics[vector].initial.push((8 * index, Expr::Address(Base::Static(id))));
        }
        Value::new(Expr::Address(Base::Static(vector)), element.pointer())
    }

    /// `exit(status)`.
    pub(super) fn exit(&mut self, mut status: Expr) -> Result<()> {
        let mark = self.graph.mark();
        if self.linker.duties.exit_handlers {
            self.call_library("__qprover_run_exit_handlers", Vec::new())?;
        }
        for destructor in self.linker.in_order(&self.linker.destructors).into_iter().rev() {
            self.call_symbol(destructor, None, Vec::new(), false)?;
        }
        self.graph.pin(&mut status, Kind::Integer, mark);
        self.observe(Event::End(status))
    }

    /// Sets the reachable static objects whose initial value is not a constant.
    pub(super) fn lower_prelude(&mut self, prelude: FunctionId, entry: SymbolId) -> Result<()> {
        self.within_start(entry, |this| {
            for id in this.linker.symbols.indices() {
                let symbol = &this.linker.symbols[id];
                let home = symbol.home.filter(|home| this.reached.contains(home));
                let location = match (home, &symbol.definition) {
                    (Some(Home::Global(id)), Definition::None) => Location::Var(Var::Global(id)),
                    (Some(Home::Static(id)), Definition::None) => {
                        Location::Memory(Expr::Address(Base::Static(id)))
                    }
                    _ => continue,
                };
                let (name, ty, file, offset) = (symbol.name, symbol.ty.clone(), symbol.file, symbol.offset);
                let place = Place { location, ty, lone: true };
                if matches!(name, "stdin" | "stdout" | "stderr") {
                    this.scramble(&place);
                } else {
                    this.labelled(name, Role::Undefined, |this| this.scramble(&place));
                    let message =
                        format!("`{name}` has no definition, so the adversary picks its initial value");
                    let assumption = this.within(file, offset, |this| this.diagnostic(message));
                    this.graph.note(super::graph::Note::Assumption(assumption));
                }
            }
            for (id, start, ty) in std::mem::take(&mut this.linker.opaque_parts) {
                if this.reached.contains(&Home::Static(id)) {
                    this.program.statics[id].read_only = false;
                    let address = offset(Expr::Address(Base::Static(id)), start);
                    this.store(&Place::at(address, ty.clone()), Value::zero(&ty).expr)?;
                }
            }
            this.graph.end(Step::Return(None));
            this.install(prelude)
        })
    }
}
