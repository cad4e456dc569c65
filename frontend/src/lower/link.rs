//! Functions and objects with static storage: joining their declarations across files, drawing on the
//! library for what the program leaves undefined, and giving each a home in the CFG.

use std::collections::BTreeMap;

use index_vec::{IndexVec, define_index_type};
use lang_c::ast::{ExternalDeclaration, FunctionDefinition, Initializer};
use lang_c::visit::Visit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declare::Attributes;
use super::graph::{Graph, object};
use super::place::{Location, Place};
use super::prescan::{ERRNO, Hook, Hooks, Prescan};
use super::scope::{Binding, File, Origin, Scope};

use super::{Lowerer, Result, call};
use crate::cfg::{
    Base, Choice, FileId, Function, FunctionId, Global, GlobalId, Node, Position, Static, StaticId, Step,
    Stop, Var,
};
use crate::syntax::{Linkage, Unit, unqualified};
use crate::types::{Length, Shape, Type};

define_index_type! {
    pub(super) struct SymbolId = u32;
}

/// What a symbol is in the CFG.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Home {
    Function(FunctionId),
    Global(GlobalId),
    Static(StaticId),
}

/// Of two definitions of a name, the stronger wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Undefined,
    Library,
    Inline,
    Weak,
    Tentative,
    Strong,
}

#[derive(Clone)]
pub(super) enum Definition<'a> {
    None,
    Function(&'a FunctionDefinition),
    Object(Option<&'a Initializer>),
    /// Another name for this one of the same file.
    Alias(String),
}

#[derive(Clone)]
pub(super) struct Symbol<'a> {
    pub(super) name: &'a str,
    /// The type, file and offset are the definition's if there is one.
    pub(super) ty: Type,
    pub(super) file: usize,
    pub(super) offset: usize,
    pub(super) definition: Definition<'a>,
    pub(super) strength: Strength,
    pub(super) noreturn: bool,
    /// The greatest that a declaration asks for.
    pub(super) alignment: u64,
    pub(super) weak: bool,
    /// The name that `asm("name")` gives it for the linker.
    pub(super) renamed: Option<String>,
    pub(super) home: Option<Home>,
    pub(super) initialised: bool,
}

impl Symbol<'_> {
    /// Whether the program itself defines it.
    pub(super) fn is_own(&self) -> bool {
        self.strength > Strength::Library
    }

    pub(super) fn is_model(&self) -> bool {
        self.strength == Strength::Library
    }
}

/// What one program has for itself. Each node of a system has its own.
#[derive(Default)]
pub(super) struct Namespace<'a> {
    externals: FxHashMap<&'a str, SymbolId>,
    /// The symbols that have each label as their name for the linker.
    labelled: FxHashMap<String, Vec<SymbolId>>,
    hooks: Hooks<'a>,
    pub(super) models: super::models::Models<'a>,
    /// What runs before the entry function and at the end, each with its priority.
    pub(super) constructors: BTreeMap<SymbolId, u64>,
    pub(super) destructors: BTreeMap<SymbolId, u64>,
    /// The pointers to its arguments and to its environment, once something has asked for them.
    pub(super) vectors: [Option<StaticId>; 2],
    /// The function that lets the adversary pick the variables which the program never defines.
    pub(super) havoc_function: Option<FunctionId>,
}

#[derive(Default)]
pub(super) struct Linker<'a> {
    pub(super) symbols: IndexVec<SymbolId, Symbol<'a>>,
    /// That of the node whose code is being lowered.
    pub(super) names: Namespace<'a>,
    pub(super) node: usize,
    /// Those of the other nodes, by their numbers.
    pub(super) others: Vec<Namespace<'a>>,
    owners: FxHashMap<Home, SymbolId>,
    /// The names whose address the program or a formula takes.
    pub(super) addressed: FxHashSet<&'a str>,
    /// The statement labels of the program's own functions, each after its node.
    pub(super) labels: FxHashSet<(usize, &'a str)>,
    /// Static locals by the file and the offset of their declarators, since a function may be lowered twice.
    pub(super) static_locals: FxHashMap<(usize, usize), SymbolId>,
    /// String literals, of which equal ones are one object.
    pub(super) strings: FxHashMap<Vec<u8>, StaticId>,
    /// The parts of static objects whose initial value is not modelled, by object and offset.
    pub(super) opaque_parts: Vec<(StaticId, u64, Type)>,
}

impl<'a> Linker<'a> {
    /// Makes the names those of a node, and returns the node that they were of.
    pub(super) fn enter(&mut self, node: usize) -> usize {
        if node != self.node {
            self.others.resize_with(self.others.len().max(node.max(self.node) + 1), Namespace::default);
            self.others[self.node] = std::mem::take(&mut self.names);
            self.names = std::mem::take(&mut self.others[node]);
        }
        std::mem::replace(&mut self.node, node)
    }

    /// A symbol that no other file can name.
    pub(super) fn internal(&mut self, name: &'a str, ty: &Type, file: usize, offset: usize) -> SymbolId {
        self.symbols.push(Symbol {
            name,
            ty: ty.clone(),
            file,
            offset,
            definition: Definition::None,
            strength: Strength::Undefined,
            noreturn: false,
            alignment: 1,
            weak: false,
            renamed: None,
            home: None,
            initialised: false,
        })
    }

    pub(super) fn external(&mut self, name: &'a str, ty: &Type, file: usize, offset: usize) -> SymbolId {
        if let (Some(node), name) = unqualified(name)
            && !self.others.is_empty()
        {
            let own = self.enter(node);
            let id = self.external(name, ty, file, offset);
            self.enter(own);
            return id;
        }
        self.names.externals.get(name).copied().unwrap_or_else(|| {
            let id = self.internal(name, ty, file, offset);
            self.names.externals.insert(name, id);
            id
        })
    }

    pub(super) fn find(&self, name: &str) -> Option<SymbolId> {
        self.names.externals.get(name).copied()
    }

    pub(super) fn has(&self, hook: Hook) -> bool {
        self.names.hooks.values().any(|&given| given == hook)
    }

    fn rename(&mut self, id: SymbolId, label: &str) {
        self.symbols[id].renamed = Some(label.to_owned());
        self.names.labelled.entry(label.to_owned()).or_default().push(id);
    }

    /// What the program defines, under another name, that is the same to the linker as this symbol.
    fn labelled_definition(&self, symbol: &Symbol) -> Option<SymbolId> {
        let label = symbol.renamed.as_deref().unwrap_or(symbol.name);
        self.names.labelled.get(label)?.iter().copied().find(|&id| self.symbols[id].is_own())
    }

    /// Whether it may go by a second name, through which its address may be taken.
    fn has_synonym(&self, id: SymbolId) -> bool {
        self.symbols[id].renamed.is_some() || self.names.labelled.contains_key(self.symbols[id].name)
    }

    /// Constructors or destructors by priority, and then in the order of their definitions.
    pub(super) fn in_order(&self, functions: &BTreeMap<SymbolId, u64>) -> Vec<SymbolId> {
        let mut order: Vec<_> = functions.keys().copied().collect();
        order.sort_by_key(|&id| (functions[&id], self.symbols[id].file, self.symbols[id].offset));
        order
    }

    pub(super) fn owner(&self, home: Home) -> Option<SymbolId> {
        self.owners.get(&home).copied()
    }
}

impl<'a> Lowerer<'a> {
    /// Reads the declarations of the present node's files.
    pub(super) fn read_program(&mut self, units: impl Iterator<Item = (&'a Unit, Origin)>) -> Result<()> {
        let first = self.files.len();
        let errno = self.linker.external(ERRNO, &self.target.of_library().int(), first, 0);
        self.linker.symbols[errno].definition = Definition::Object(None);
        self.linker.symbols[errno].strength = Strength::Library;
        self.linker.addressed.extend(self.watch.addressed());
        units.for_each(|(unit, origin)| self.add_file(unit, origin));
        (first..self.files.len()).try_for_each(|file| self.read_file(file))?;
        let Linker { names: Namespace { hooks, externals, .. }, symbols, .. } = &mut self.linker;
        hooks.retain(|name, _| externals.get(name).is_none_or(|&id| !symbols[id].is_own()));
        Ok(())
    }

    pub(super) fn add_file(&mut self, unit: &'a Unit, origin: Origin) {
        let (library, node) = (origin == Origin::Library, self.linker.node);
        let mut prescan = Prescan::default();
        for item in &unit.ast.0 {
            match &item.node {
                ExternalDeclaration::FunctionDefinition(function) => {
                    prescan.visit_statement(&function.node.statement.node, &function.span);
                }
                ExternalDeclaration::Declaration(declaration) => {
                    for initializer in declaration.node.declarators.iter().flat_map(|d| &d.node.initializer) {
                        prescan.visit_initializer(&initializer.node, &initializer.span);
                    }
                }
                ExternalDeclaration::StaticAssert(_) => {}
            }
        }
        if origin == Origin::Program {
            self.linker.labels.extend(prescan.labels.into_iter().map(|label| (node, label)));
            self.linker.names.hooks.extend(prescan.hooks);
            self.linker.addressed.extend(&prescan.addressed);
        }
        let target =
            std::rc::Rc::new(if library { self.files[0].target.of_library() } else { unit.target.clone() });
        let mut scope = Scope::default();
        scope.names.insert("__builtin_va_list", Binding::Typedef(target.va_list()));
        let weak = unit.linkage.iter().filter_map(|pragma| match pragma {
            Linkage::Weak(name) => Some(name.as_str()),
            _ => None,
        });
        self.files.push(File {
            unit,
            library,
            is_own: origin == Origin::Program,
            node,
            target,
            scope,
            addressed: prescan.addressed,
            weak: weak.collect(),
        });
    }

    pub(super) fn read_file(&mut self, file: usize) -> Result<()> {
        let unit = self.files[file].unit;
        self.within(file, 0, |this| {
            unit.ast.0.iter().try_for_each(|item| this.external_declaration(item))?;
            unit.linkage.iter().try_for_each(|pragma| this.apply_pragma(pragma))
        })
    }

    /// A pragma acts as an attribute on one more declaration, at the end of its file.
    fn apply_pragma(&mut self, pragma: &'a Linkage) -> Result<()> {
        let mut attributes = Attributes::default();
        let (name, declared) = match pragma {
            Linkage::Weak(_) => return Ok(()),
            Linkage::WeakAlias(name, target) => {
                (attributes.weak, attributes.alias) = (true, Some(target.clone()));
                (name, target)
            }
            Linkage::Renamed(name, label) => {
                attributes.renamed = Some(label.clone());
                (name, name)
            }
        };
        match self.lookup(declared) {
            Some(Binding::Symbol(_, ty)) => {
                self.declare_symbol(name, ty.clone(), false, &attributes).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Declares a name with linkage in the innermost scope.
    pub(super) fn declare_symbol(
        &mut self,
        name: &'a str,
        mut ty: Type,
        internal: bool,
        attributes: &Attributes<'a>,
    ) -> Result<SymbolId> {
        let (file, offset) = (self.frame.file, self.graph.offset);
        let id = match self.files[file].scope.names.get(name) {
            Some(Binding::Symbol(id, earlier)) => {
                if ty.is_vague() {
                    ty = earlier.clone();
                }
                *id
            }
            _ if internal => self.linker.internal(name, &ty, file, offset),
            _ => self.linker.external(name, &ty, file, offset),
        };
        let symbol = &mut self.linker.symbols[id];
        if symbol.strength == Strength::Undefined && !ty.is_vague() && !self.files[file].library {
            symbol.ty = ty.clone();
        }
        symbol.alignment = symbol.alignment.max(attributes.packing.aligned.unwrap_or(1));
        symbol.noreturn |= attributes.noreturn;
        self.files[file].weak.extend(attributes.weak.then_some(name));
        symbol.weak |= self.files[file].weak.contains(name);
        if let Some(label) = &attributes.renamed {
            self.linker.rename(id, label);
        }
        self.linker.names.constructors.extend(attributes.constructor.map(|priority| (id, priority)));
        self.linker.names.destructors.extend(attributes.destructor.map(|priority| (id, priority)));
        if let Some(target) = &attributes.alias {
            if let Some(&Binding::Symbol(target, _)) = self.lookup(target) {
                self.linker.addressed.insert(self.linker.symbols[target].name);
            }
            self.linker.symbols[id].weak |= attributes.weak_reference;
            self.define(id, &ty, Definition::Alias(target.clone()), Strength::Strong)?;
        }
        self.bind(name, Binding::Symbol(id, ty));
        Ok(id)
    }

    pub(super) fn define(
        &mut self,
        id: SymbolId,
        ty: &Type,
        definition: Definition<'a>,
        strength: Strength,
    ) -> Result<()> {
        let (file, symbol) = (&self.files[self.frame.file], &mut self.linker.symbols[id]);
        let strength = match () {
            () if file.library && !super::models::stands_for(ty, &symbol.ty) => return Ok(()),
            () if file.library => Strength::Library,
            () if file.weak.contains(symbol.name) => strength.min(Strength::Weak),
            () => strength,
        };
        if (strength, symbol.strength) == (Strength::Strong, Strength::Strong) {
            let (name, file, offset) = (symbol.name, symbol.file, symbol.offset);
            let (path, line) = self.files[file].unit.locate(offset);
            return self.fail(format!("`{name}` is defined twice: here and at {path}:{line}"));
        }
        let completes = symbol.file == self.frame.file && !matches!(definition, Definition::Object(None));
        if strength > symbol.strength || strength == symbol.strength && (completes || symbol.ty.is_vague()) {
            (symbol.file, symbol.offset) = (self.frame.file, self.graph.offset);
            (symbol.ty, symbol.definition, symbol.strength) = (ty.clone(), definition, strength);
        }
        Ok(())
    }

    /// The symbol that `id` stands for, defined by the library if the program does not define it.
    pub(super) fn resolve(&mut self, mut id: SymbolId) -> Result<SymbolId> {
        for _ in 0..self.linker.symbols.len() {
            if let Some(name) = self.linker.symbols[id].renamed.clone() {
                self.load_model(&name)?;
            }
            let symbol = &self.linker.symbols[id];
            let renamed = symbol.renamed.as_deref().and_then(|name| self.linker.find(name));
            id = match (&symbol.definition, renamed) {
                (Definition::Alias(target), _) => match self.files[symbol.file].scope.names.get(&**target) {
                    Some(Binding::Symbol(target, _)) => *target,
                    _ => {
                        return self
                            .fail(format!("`{}` is an alias of the undeclared `{target}`", symbol.name));
                    }
                },
                _ if !symbol.is_own()
                    && let Some(other) = self.linker.labelled_definition(symbol) =>
                {
                    other
                }
                (Definition::None, Some(other)) if self.linker.symbols[other].is_own() => other,
                (_, Some(other))
                    if other != id && !symbol.is_own() && self.linker.symbols[other].is_model() =>
                {
                    other
                }
                (Definition::None, _) if !call::is_intrinsic(symbol.name) => {
                    self.load_model(symbol.name)?;
                    return Ok(id);
                }
                _ => return Ok(id),
            };
        }
        self.fail(format!("`{}` is an alias of itself", self.linker.symbols[id].name))
    }

    /// The home of a resolved symbol. It is filled in once a run can refer to it.
    pub(super) fn home(&mut self, id: SymbolId) -> Home {
        let Symbol { name, ref ty, home, file, .. } = self.linker.symbols[id];
        if let Some(home) = home {
            return home;
        }
        let ty = ty.clone();
        let home = if ty.signature().is_some() {
            Home::Function(self.new_function(name))
        } else if ty.is_scalar()
            && !self.linker.addressed.contains(name)
            && !self.files[file].addressed.contains(name)
            && !self.linker.has_synonym(id)
        {
            Home::Global(self.new_global(name, &ty))
        } else {
            let home = self.new_static(name, &ty);
            let (symbol, declared) = (&self.linker.symbols[id], &mut self.program.statics[home]);
            declared.external = matches!(symbol.definition, Definition::None);
            declared.object.alignment = symbol.alignment.max(declared.object.alignment);
            Home::Static(home)
        };
        self.linker.symbols[id].home = Some(home);
        self.linker.owners.insert(home, id);
        home
    }

    /// A function whose body is to come, if it is ever reached.
    pub(super) fn new_function(&mut self, name: &str) -> FunctionId {
        let step = Step::Stop(Stop::Unmodelled(format!("a call of `{name}`")));
        let nodes = vec![Node::new(step, Position { file: FileId::new(0), line: 1 })];
        self.program.functions.push(Function {
            name: name.to_owned(),
            library: false,
            loops_end: false,
            parameters: Vec::new(),
            locals: IndexVec::new(),
            slots: IndexVec::new(),
            nodes: IndexVec::from_vec(nodes),
            entry: Graph::ENTRY,
        })
    }

    pub(super) fn new_global(&mut self, name: &str, ty: &Type) -> GlobalId {
        self.program
            .globals
            .push(Global { variable: ty.variable(name, &self.target), initial: self.zero(ty).expr })
    }

    pub(super) fn new_static(&mut self, name: &str, ty: &Type) -> StaticId {
        let object = object(name, ty.layout(), self.target.align_variable(ty));
        self.program.statics.push(Static { object, read_only: false, external: false, initial: Vec::new() })
    }

    /// The lvalue or function that a symbol names, where it is declared with type `declared`.
    pub(super) fn symbol_place(&mut self, id: SymbolId, declared: Type) -> Result<Place> {
        // A formula names the variables of any node.
        let own = self.linker.enter(self.files[self.linker.symbols[id].file].node);
        let place = self.place_in_node(id, declared);
        self.linker.enter(own);
        place
    }

    fn place_in_node(&mut self, id: SymbolId, declared: Type) -> Result<Place> {
        let named_weakly = self.linker.symbols[id].weak;
        let id = self.resolve(id)?;
        let home = self.home(id);
        if self.frame.constant && declared.is_read_only() && self.watch.prepared {
            // gcc lets one initialiser read a constant that another has set.
            self.initialise_symbol(id)?;
        }
        let symbol = &self.linker.symbols[id];
        let ty = match (&declared.shape, &symbol.ty.shape) {
            (Shape::Array(element, Length::Unknown), Shape::Array(other, length))
                if element.size() == other.size() =>
            {
                Shape::Array(element.clone(), *length).into()
            }
            _ => declared,
        };
        let may_be_null = (named_weakly || symbol.weak) && symbol.strength == Strength::Undefined;
        let location = match home {
            // Until the monitor is prepared, files are still being read, and an initialiser is just measured.
            _ if may_be_null && self.frame.constant && self.watch.prepared => {
                return self.fail(format!(
                    "an initialiser has the weak symbol `{}`, which has no definition",
                    symbol.name
                ));
            }
            _ if may_be_null && !self.frame.constant => {
                let what = format!("the address of the weak symbol `{}`", symbol.name);
                Location::Memory(self.graph.choose(&self.target.pointer(), Choice::Unmodelled(what)))
            }
            Home::Function(id) => Location::Memory(self.program.address(Base::Function(id))),
            Home::Static(id) => Location::Memory(self.program.address(Base::Static(id))),
            Home::Global(id) if ty.is_scalar() && ty.width(&self.target) == symbol.ty.width(&self.target) => {
                Location::Var(Var::Global(id))
            }
            Home::Global(_) => {
                return self
                    .fail(format!("`{}` is declared both as `{ty}` and as `{}`", symbol.name, symbol.ty));
            }
        };
        Ok(Place::named(location, ty))
    }

    pub(super) fn errno(&mut self) -> Result<Place> {
        if self.frame.evaluation.is_some() && !self.nodes.is_empty() {
            return self.fail("a property of a system cannot name `errno`");
        }
        let int = self.target.of_library().int();
        let id = self.linker.external(ERRNO, &int, 0, 0);
        self.symbol_place(id, int)
    }
}
