//! Reads the models of [`crate::library`] as the program needs them, and fits them to its system headers.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use lang_c::ast::{DeclarationSpecifier, FunctionSpecifier};
use rustc_hash::{FxHashMap, FxHashSet};

use super::link::{Definition, Symbol, SymbolId};
use super::prescan::Hook;
use super::scope::{Binding, Origin, Scope};
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Expr, Op, Role, Var};
use crate::library::{Fidelity, Model, PRELUDE};
use crate::syntax::{self, Unit};
use crate::types::Type;

/// No constant of a system header goes through more macros.
const MOST_EXPANSIONS: u32 = 8;

/// The name of a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Named<'a> {
    Tag(&'a str),
    Typedef(&'a str),
}

#[derive(Default)]
pub(super) struct Models<'a> {
    loaded: FxHashSet<&'static str>,
    /// What the prelude declares, once it has been read.
    prelude: Option<Scope<'a>>,
    /// The first definition of each type in a system header.
    system_types: FxHashMap<Named<'a>, Type>,
    /// The text of each macro of a system header, and the file that includes it. It is filled just while
    /// the first part of the prelude is read.
    system_macros: Option<FxHashMap<&'a str, (&'a str, usize)>>,
    /// The copy of an inline function for each library call that uses it, and for each constant first argument.
    copies: FxHashMap<(SymbolId, &'a str, Option<i128>), SymbolId>,
    /// That argument, by the copy.
    first_arguments: FxHashMap<SymbolId, i128>,
}

/// The library's files never change, so a process parses each at most once.
fn parsed(model: &'static Model) -> Result<&'static Unit> {
    static PARSED: Mutex<BTreeMap<&str, &Unit>> = Mutex::new(BTreeMap::new());
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    if !parsed.contains_key(model.path) {
        let mut unit = syntax::parse_text(model.path, &model.code())?;
        unit.ast.0.remove(0);
        parsed.insert(model.path, Box::leak(Box::new(unit)));
    }
    Ok(parsed[model.path])
}

/// Whether a model of this type is what a program means by the name that it declares so. It may have a `send` or a
/// `clock` of its own, in a file that is left out.
pub(super) fn stands_for(model: &Type, declared: &Type) -> bool {
    let alike = |(a, b): (&Type, &Type)| a.kind() == b.kind();
    match (model.signature(), declared.signature()) {
        (Some(model), Some(declared)) => {
            !declared.prototyped
                || model.parameters.len() == declared.parameters.len()
                    && model.parameters.iter().zip(&declared.parameters).all(alike)
        }
        (None, None) => alike((model, declared)),
        _ => false,
    }
}

impl<'a> Lowerer<'a> {
    /// Reads the library's file that defines `name`, if there is one that has not been read.
    pub(super) fn load_model(&mut self, name: &str) -> Result<()> {
        let Some(model) = Model::defining(name).filter(|it| self.linker.names.models.loaded.insert(it.path))
        else {
            return Ok(());
        };
        if self.linker.names.models.prelude.is_none() {
            let files = self.files.iter().enumerate().rev().filter(|it| it.1.node == self.linker.node);
            let macros =
                files.flat_map(|(file, it)| it.unit.system_macros().map(move |it| (it.0, (it.1, file))));
            self.linker.names.models.system_macros = Some(macros.collect());
            for part in &PRELUDE {
                self.read_model(part)?;
                self.linker.names.models.prelude = self.files.last().map(|file| file.scope.clone());
                self.linker.names.models.system_macros = None;
            }
        }
        self.read_model(model)
    }

    fn read_model(&mut self, model: &'static Model) -> Result<()> {
        let file = self.files.len();
        self.add_file(parsed(model)?, Origin::Library);
        if let Some(prelude) = &self.linker.names.models.prelude {
            self.files[file].scope = prelude.clone();
        }
        self.read_file(file)
    }

    /// The type that a definition of `name` as `ty` gives. In the prelude that is the one of a system header, if it
    /// has the members that the models use. Those that they do not use start with `__`.
    pub(super) fn system_type(&mut self, name: Named<'a>, ty: Type) -> Type {
        let models = &mut self.linker.names.models;
        if models.system_macros.is_none() {
            if self.frame.blocks.is_empty() && self.files[self.frame.file].unit.is_system(self.graph.offset) {
                models.system_types.entry(name).or_insert_with(|| ty.clone());
            }
            return ty;
        }
        let suits = |system: &&Type| match (ty.record(), system.record()) {
            (Some(own), Some(system)) => {
                let mut names = own.members().iter().filter_map(|member| member.name.as_deref());
                names.all(|name| name.starts_with("__") || system.find(name).is_some())
            }
            _ => ty.integer().is_some() && system.integer().is_some(),
        };
        models.system_types.get(&name).filter(suits).cloned().unwrap_or(ty)
    }

    /// While the prelude is read, the value that a system header gives the macro `name`.
    pub(super) fn system_constant(&self, name: &str) -> Option<i128> {
        self.macro_value(name, MOST_EXPANSIONS)
    }

    /// Headers write these as numbers, as other macros, as sums of such, or as the enumerator of the same name.
    fn macro_value(&self, name: &str, expansions: u32) -> Option<i128> {
        let &(text, file) = self.linker.names.models.system_macros.as_ref()?.get(name)?;
        let term = |term: &str| {
            let term = term.trim_matches([' ', '(', ')']);
            let digits = term.trim_end_matches(['u', 'U', 'l', 'L']);
            match (term.as_bytes().first()?, self.files[file].scope.names.get(term)) {
                (b'0', _) if let Some(hex) = digits.strip_prefix("0x") => i128::from_str_radix(hex, 16).ok(),
                (b'0', _) => i128::from_str_radix(digits, 8).ok(),
                (b'1'..=b'9' | b'-', _) => digits.parse().ok(),
                (_, Some(Binding::Enumerator(value))) => value.as_integer(),
                _ => self.macro_value(term, expansions.checked_sub(1)?),
            }
        };
        text.split('+').map(term).sum()
    }

    /// The file of the library that defines the symbol for the program.
    fn model_of(&self, id: SymbolId) -> Option<&'static Model> {
        let symbol = &self.linker.symbols[id];
        Model::defining(symbol.name)
            .filter(|_| symbol.is_model() && self.linker.find(symbol.name) == Some(id))
    }

    fn fidelity(&self, id: SymbolId) -> Fidelity {
        self.model_of(id).map_or(Fidelity::Exact, |model| model.fidelity)
    }

    /// Whether it is a model in which the adversary plays what a node's host has exactly. The two would disagree.
    fn is_superseded(&self, id: SymbolId) -> bool {
        !self.nodes.is_empty() && self.model_of(id).is_some_and(Model::is_within_node)
    }

    /// Lists the function as an assumption, if it is a model of the host.
    pub(super) fn assume_model(&mut self, id: SymbolId) {
        if self.fidelity(id) == Fidelity::Assumed && !self.is_superseded(id) {
            let name = self.linker.symbols[id].name;
            self.assume(format!(
                "`{name}` has no body, so the adversary picks what its manual page leaves open"
            ));
        }
    }

    /// Starts the function, which may be called through a pointer. A replay stands in for those that have a label.
    pub(super) fn enter_model(&mut self, id: SymbolId) {
        if self.is_superseded(id) {
            return self.graph.give_up(format!("`{}` in a system", self.linker.symbols[id].name));
        }
        self.assume_model(id);
        if self.fidelity(id) != Fidelity::Exact {
            self.labelled(self.linker.symbols[id].name, Role::Errno, |this| this.graph.emit(Op::Skip));
        }
    }

    /// The function to call for `id`. An inline function of the library is copied for each library call that uses
    /// it, and takes the name of that call, by which its choices are then known.
    pub(super) fn copy_for_caller(&mut self, id: SymbolId, arguments: &[Value]) -> SymbolId {
        let is_inline = |specifier: &DeclarationSpecifier| matches!(specifier, DeclarationSpecifier::Function(it) if it.node == FunctionSpecifier::Inline);
        let symbol = &self.linker.symbols[id];
        let (Definition::Function(definition), Some(caller)) = (&symbol.definition, self.frame.function)
        else {
            return id;
        };
        if !symbol.is_model() || !definition.specifiers.iter().any(|it| is_inline(&it.node)) {
            return id;
        }
        let first = arguments.first().and_then(|first| self.constant_argument(first));
        let copy = Symbol { name: self.linker.symbols[caller].name, home: None, ..symbol.clone() };
        let Models { copies, first_arguments, .. } = &mut self.linker.names.models;
        let copy = *copies.entry((id, copy.name, first)).or_insert_with(|| self.linker.symbols.push(copy));
        first_arguments.extend(first.map(|first| (copy, first)));
        copy
    }

    /// The value, if it is a constant, or the first parameter, `role`, of a copy that has been made for a constant.
    pub(super) fn constant_argument(&self, value: &Value) -> Option<i128> {
        let is_first =
            matches!(value.expr, Expr::Var(Var::Local(id), _) if self.graph.locals[id].name == "role");
        let inherited = || self.linker.names.models.first_arguments.get(&self.frame.function?).copied();
        if is_first { inherited() } else { value.as_integer() }
    }

    /// Comes where a run may take time, so that a timer may be due.
    pub(super) fn time_passes(&mut self) -> Result<()> {
        if self.linker.has(Hook::Timer) && self.frame.evaluation.is_none() {
            self.call_library("__qprover_mind_timer", Vec::new())?;
        }
        Ok(())
    }

    /// Comes where control goes round a loop. Those of the library are short.
    pub(super) fn loop_turns(&mut self) -> Result<()> {
        if self.files[self.frame.file].library { Ok(()) } else { self.time_passes() }
    }
}
