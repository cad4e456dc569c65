//! What a symbolic state holds, in the program's own names.

use std::hash::BuildHasher;

use frontend::cfg::{FunctionId, Kind, NodeId, Position, Program, Var, Variable, signed};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Machine;
use super::store::{ScalarId, SymbolicId, decode};
use super::words::known;
use crate::execute::{Byte, Cell, Value, user_position};
use crate::term::TermId;

/// The id of a variable as `function` mentions it.
pub(crate) fn scalar_id(function: FunctionId, var: Var) -> ScalarId {
    match var {
        Var::Global(global) => (None, global.index()),
        Var::Local(local) => (Some(function), local.index()),
    }
}

/// A variable as a property names it: `global` or `function::local`.
pub(crate) fn name(program: &Program, (function, index): ScalarId) -> String {
    let Some(id) = function else { return program.globals[index].variable.name.clone() };
    let function = &program.functions[id];
    let name = function.locals[index].name.split('#').next().unwrap_or_default();
    if let Some(global) = name.strip_prefix("::") {
        return global.into();
    }
    // Inlining names a local after its function, and makes some globals locals of the start.
    if name.contains("::") || id == program.start {
        name.into()
    } else {
        format!("{}::{}{name}", function.name, if function.library { "%" } else { "" })
    }
}

/// Whether messages leave the name out, since it is that of a temporary or of a variable of the library's.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.contains('%')
}

/// Every scalar variable of the program.
pub(crate) fn scalar_ids(program: &Program) -> impl Iterator<Item = ScalarId> {
    let globals = (0..program.globals.len()).map(|index| (None, index));
    let functions = program.functions.iter_enumerated();
    let locals =
        functions.flat_map(|(id, function)| (0..function.locals.len()).map(move |index| (Some(id), index)));
    globals.chain(locals)
}

impl Machine<'_> {
    pub(crate) fn position(&self, symbolic: SymbolicId) -> Position {
        user_position(self.program(), self.running_stack(symbolic).iter().copied())
    }

    fn running_stack(&self, symbolic: SymbolicId) -> &[(FunctionId, NodeId)] {
        self.program().stacks(self.store.stack(symbolic)).last().expect("a state has a frame")
    }

    /// The node that `symbolic` is about to execute.
    pub(crate) fn place(&self, symbolic: SymbolicId) -> (FunctionId, NodeId) {
        *self.store.stack(symbolic).last().expect("a state has a frame")
    }

    pub(crate) fn stack(&self, symbolic: SymbolicId) -> &[(FunctionId, NodeId)] {
        self.store.stack(symbolic)
    }

    /// As [`name`], for a watched word too.
    pub(crate) fn name(&self, scalar: ScalarId) -> String {
        self.watched_word(scalar)
            .map_or_else(|| name(self.program(), scalar), |word| word.variable.name.clone())
    }

    pub(crate) fn variable(&self, scalar @ (function, index): ScalarId) -> &Variable {
        let program = self.program();
        if let Some(word) = self.watched_word(scalar) {
            return &word.variable;
        }
        function.map_or_else(|| &program.globals[index].variable, |id| &program.functions[id].locals[index])
    }

    /// The symbolic state that was reached last.
    pub(crate) fn latest(&self) -> Option<SymbolicId> {
        self.store.words.latest()
    }

    /// How many objects it has that are not declared. Nearly all of those are on the heap.
    pub(crate) fn heap_objects(&self, symbolic: SymbolicId) -> usize {
        self.store.other_objects(symbolic).len()
    }

    /// How many calls are open.
    pub(crate) fn depth(&self, symbolic: SymbolicId) -> usize {
        self.running_stack(symbolic).len()
    }

    /// The integer variables of `symbolic`, each with a hash of its value.
    pub(crate) fn integers(&self, symbolic: SymbolicId) -> impl Iterator<Item = (ScalarId, u32)> {
        let words = self.words(symbolic).map(|(id, cells)| (id, FxBuildHasher.hash_one(cells) as u32));
        self.registers(symbolic).chain(words)
    }

    /// Those that are not in memory, each with its word of the state.
    fn registers(&self, symbolic: SymbolicId) -> impl Iterator<Item = (ScalarId, u32)> {
        let integers = self.store.scalars(symbolic).filter(|(_, variable, _)| variable.kind == Kind::Integer);
        integers.map(|(id, _, word)| (id, word))
    }

    /// The integer variables whose values are known, with the values.
    pub(crate) fn known_integers(&self, symbolic: SymbolicId) -> impl Iterator<Item = (ScalarId, u64)> {
        let registers =
            self.registers(symbolic).filter_map(|(id, word)| match decode(&self.interpreter, word) {
                Value::Known(bits) => Some((id, bits)),
                _ => None,
            });
        registers.chain(self.words(symbolic).filter_map(|(id, cells)| Some((id, known(&cells)?))))
    }

    /// The integer variables of `symbolic`, each with its value.
    pub(crate) fn values(&mut self, symbolic: SymbolicId) -> Vec<(ScalarId, TermId)> {
        let mut values = vec![];
        for (id, variable, word) in self.store.scalars(symbolic) {
            let term = decode(&self.interpreter, word).term(&mut self.interpreter.terms, variable.width);
            if variable.kind == Kind::Integer && !self.interpreter.terms.facts(term).has_opaque {
                values.push((id, term));
            }
        }
        values.extend(self.word_values(symbolic));
        values
    }

    /// The same, and the pointers whose offsets are not known, with those.
    pub(crate) fn numbers(&mut self, symbolic: SymbolicId) -> Vec<(ScalarId, TermId)> {
        let mut values = self.values(symbolic);
        let offsets = self.offsets(symbolic).into_iter();
        values.extend(
            offsets.filter_map(
                |(id, offset)| if let Value::Term(term) = offset { Some((id, term)) } else { None },
            ),
        );
        values
    }

    /// The same by name.
    pub(crate) fn named_values(&mut self, symbolic: SymbolicId) -> Vec<(String, TermId)> {
        self.numbers(symbolic).into_iter().map(|(id, term)| (self.name(id), term)).collect()
    }

    /// The variables that hold an address, each with its offset.
    pub(crate) fn offsets(&mut self, symbolic: SymbolicId) -> Vec<(ScalarId, Value)> {
        let pointers = self.store.scalars(symbolic).filter(|it| it.1.kind == Kind::Pointer);
        let offset = |(id, _, word)| {
            Some((id, decode(&self.interpreter, word).as_address(&mut self.interpreter.terms)?.1))
        };
        pointers.filter_map(offset).collect()
    }

    /// The best name of what holds a symbol.
    pub(crate) fn holder(&self, symbolic: SymbolicId, symbol: TermId) -> String {
        self.holders(symbolic, symbol).into_iter().min_by_key(|name| is_hidden(name)).unwrap_or_default()
    }

    /// The names of the variables and objects of `symbolic` that hold a symbol of `term`.
    pub(crate) fn holders(&self, symbolic: SymbolicId, term: TermId) -> Vec<String> {
        let symbols = self.interpreter.terms.symbols(&[term]);
        let holds = |terms: &[TermId]| {
            self.interpreter.terms.symbols(terms).iter().any(|symbol| symbols.contains(symbol))
        };
        let scalars = self.store.scalars(symbolic).filter(
            |&(.., word)| matches!(decode(&self.interpreter, word), Value::Term(term) if holds(&[term])),
        );
        let objects = self.store.objects(symbolic).filter(|&(object, tree)| {
            let mut bytes = vec![];
            self.interpreter.memory.for_each_term_or_pointer(
                tree,
                0..object.layout.size(),
                &mut |_, byte| {
                    if let Byte::Term(term) = byte {
                        bytes.push(term);
                    }
                },
            );
            holds(&bytes)
        });
        let bytes = |cells: &[Cell]| Vec::from_iter(cells.iter().map(|cell| TermId::from_raw(cell.0)));
        let words = self.words(symbolic).filter(|(_, cells)| holds(&bytes(cells))).map(|it| it.0);
        scalars
            .map(|(id, ..)| id)
            .chain(words)
            .map(|id| self.name(id))
            .chain(objects.map(|(object, _)| object.name.clone()))
            .collect()
    }

    /// `term` in the names of the variables of `symbolic`, with where its other symbols are kept.
    pub(crate) fn phrase(&mut self, symbolic: SymbolicId, term: TermId) -> String {
        let mut names = self.named_values(symbolic);
        names
            .retain(|(name, value)| !is_hidden(name) && self.interpreter.terms.as_constant(*value).is_none());
        let is_named = |id: TermId| names.iter().any(|&(_, named)| named == id);
        let text = self.interpreter.terms.show_with(term, &names);
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).collect();
        let mut homes = IndexMap::<String, Vec<String>>::new();
        for symbol in self.interpreter.terms.symbols(&[term]).into_iter().filter(|&symbol| !is_named(symbol))
        {
            let home = self.holders(symbolic, symbol).into_iter().find(|name| !is_hidden(name));
            let symbol = self.interpreter.terms.show(symbol);
            if let Some(home) = home.filter(|_| words.contains(&symbol.as_str())) {
                homes.entry(home).or_default().push(symbol);
            }
        }
        let homes = homes.iter().map(|(home, symbols)| format!("; {} in {home}", symbols.join(", ")));
        text.clone() + &homes.collect::<String>()
    }

    /// The function that `symbolic` is in, and what its live variables hold.
    pub(crate) fn describe(&self, symbolic: SymbolicId) -> String {
        let scalars = self.store.scalars(symbolic).filter_map(|(_, variable, word)| {
            let value = match decode(&self.interpreter, word) {
                Value::Pointer(object, offset) => format!("&object{} + {offset}", object.index()),
                Value::Known(bits) if variable.kind == Kind::Pointer => format!("{bits:#x}"),
                Value::Known(bits) if variable.width >= 32 => signed(bits.into(), variable.width).to_string(),
                Value::Known(bits) => bits.to_string(),
                Value::Term(term) => self.interpreter.terms.show(term),
                Value::Forgotten => return None,
            };
            Some(format!("{} = {value}", variable.name))
        });
        let objects = self.store.objects(symbolic).map(|(object, _)| format!("{}[..]", object.name));
        let cells: Vec<_> = scalars.chain(objects).collect();
        let (function, _) = self.place(symbolic);
        let (function, line) = (&self.program().functions[function].name, self.position(symbolic).line);
        format!("{function}:{line} {{{}}}", cells.join(", "))
    }
}
