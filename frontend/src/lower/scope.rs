//! Names and what they stand for, and the state of the function being lowered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::order::Parts;
use super::jump::Jumps;
use super::link::SymbolId;
use super::monitor::Evaluation;
use super::place::Place;
use super::unwind::Landing;
use super::value::Value;
use super::{Lowerer, Result};
use crate::Diagnostic;
use crate::Target;
use crate::cfg::{Expr, LocalId, Op};
use crate::syntax::Unit;
use crate::types::Type;
use std::rc::Rc;

/// What an ordinary identifier stands for.
#[derive(Clone)]
pub(super) enum Binding {
    Typedef(Type),
    Enumerator(Value),
    /// A function or an object with static storage, and its type as declared here.
    Symbol(SymbolId, Type),
    Automatic(Place),
}

#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    pub(super) names: FxHashMap<&'a str, Binding>,
    /// The alignments that the declarations of variables ask for.
    pub(super) alignments: FxHashMap<&'a str, u64>,
    pub(super) tags: FxHashMap<&'a str, Type>,
}

/// Who has written a translation unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Program,
    /// It is a system's network, or the host of one of its nodes.
    System,
    Library,
}

/// A translation unit.
pub(super) struct File<'a> {
    pub(super) unit: &'a Unit,
    pub(super) library: bool,
    /// Whether the user has written it.
    pub(super) is_own: bool,
    /// The number of its node in a system, and otherwise 0.
    pub(super) node: usize,
    pub(super) target: Rc<Target>,
    pub(super) scope: Scope<'a>,
    /// The names whose address it takes.
    pub(super) addressed: FxHashSet<&'a str>,
    /// The names that it makes weak.
    pub(super) weak: FxHashSet<&'a str>,
}

/// The context of the code being lowered. At file scope it has no blocks.
pub(super) struct Frame<'a> {
    pub(super) file: usize,
    pub(super) blocks: Vec<Scope<'a>>,
    pub(super) function: Option<SymbolId>,
    /// Whether the function stands in for one with no body whose address is taken.
    pub(super) wrapper: bool,
    pub(super) result: Type,
    pub(super) parameters: Vec<LocalId>,
    /// Where a struct is returned.
    pub(super) result_address: Option<Expr>,
    /// Where the variadic arguments are.
    pub(super) varargs: Option<Expr>,
    /// The local names whose address is taken.
    pub(super) addressed: FxHashSet<&'a str>,
    pub(super) jumps: Jumps<'a>,
    pub(super) landings: Vec<Landing>,
    /// What each monitor needs done whenever the function is left.
    pub(super) epilogue: Vec<(usize, Op)>,
    /// The locals that a formula names, each with the index of its shadow.
    pub(super) shadowed: Vec<(Place, usize)>,
    /// Set while a formula is lowered.
    pub(super) evaluation: Option<Evaluation<'a>>,
    /// Whether this is the initialiser of an object with static storage.
    pub(super) constant: bool,
    /// Whether control never comes here, or the value must be a constant if it can be.
    pub(super) unevaluated: bool,
    pub(super) parts: Parts,
    /// Whether these are the parameters of a prototype, whose array bounds are not evaluated.
    pub(super) prototype: bool,
    /// The offsets of the divisions of integer constants that have dropped a remainder, and whether each left 0.
    pub(super) truncations: Vec<(usize, bool)>,
    /// The left operand of the `?:` whose middle one is being lowered.
    pub(super) tested: Option<Value>,
}

impl Frame<'_> {
    pub(super) fn new(file: usize) -> Self {
        Self {
            file,
            blocks: Vec::new(),
            function: None,
            wrapper: false,
            result: Type::VOID,
            parameters: Vec::new(),
            result_address: None,
            varargs: None,
            addressed: FxHashSet::default(),
            jumps: Jumps::default(),
            landings: Vec::new(),
            epilogue: Vec::new(),
            shadowed: Vec::new(),
            evaluation: None,
            parts: Parts::default(),
            unevaluated: false,
            constant: false,
            prototype: false,
            truncations: Vec::new(),
            tested: None,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// The visible scopes, innermost first. A formula sees the file scope of each of the program's files.
    pub(super) fn scopes(&self) -> impl Iterator<Item = &Scope<'a>> {
        let formula = self.frame.evaluation.is_some();
        let blocks = if formula { &[] } else { &self.frame.blocks[..] };
        let files =
            if formula { &self.files[..] } else { std::slice::from_ref(&self.files[self.frame.file]) };
        blocks.iter().rev().chain(files.iter().filter(move |f| !formula || f.is_own).map(|f| &f.scope))
    }

    pub(super) fn innermost(&mut self) -> &mut Scope<'a> {
        self.frame.blocks.last_mut().unwrap_or(&mut self.files[self.frame.file].scope)
    }

    pub(super) fn lookup(&self, name: &str) -> Option<&Binding> {
        self.scopes().find_map(|scope| scope.names.get(name))
    }

    pub(super) fn bind(&mut self, name: &'a str, binding: Binding) {
        self.innermost().names.insert(name, binding);
    }

    pub(super) fn undeclared(&self, name: &str) -> Diagnostic {
        let known = self.scopes().flat_map(|scope| scope.names.keys().copied());
        self.diagnostic(format!("`{name}` is undeclared")).suggest(name, known)
    }

    /// Runs `work` in a new block, and ends the lives of the variables that it declares.
    pub(super) fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.frame.jumps.enter_block();
        self.frame.blocks.push(Scope::default());
        let result = work(self);
        self.frame.blocks.pop();
        let result = result?;
        self.cross(self.frame.jumps.live, Some(outer))?;
        self.frame.jumps.live = outer;
        Ok(result)
    }
}
