//! What a symbolic state holds, in the program's own names.

use frontend::cfg::{Kind, Position, signed};
use indexmap::IndexMap;

use super::freeze::{ScalarId, decode};
use super::state::Value;
use super::unmodelled::user_position;
use super::{Machine, SymbolicId};
use crate::term::TermId;

impl Machine<'_> {
    /// A variable as a property names it: `global` or `function::local`.
    pub(crate) fn name(&self, (function, index): ScalarId) -> String {
        let Some(id) = function else { return self.program.globals[index].variable.name.clone() };
        let function = &self.program.functions[id];
        let name = function.locals[index].name.split('#').next().unwrap_or_default();
        // Inlining names a local after its function, and makes some globals locals of the start.
        if name.contains("::") || id == self.program.start {
            name.into()
        } else {
            format!("{}::{name}", function.name)
        }
    }

    pub(crate) fn position(&self, symbolic: SymbolicId) -> Position {
        user_position(self.program, self.symbolics.stack(symbolic).iter().copied())
    }

    /// The integer variables of `symbolic`, each with a word that is the same just where its value is.
    pub(crate) fn integers(&self, symbolic: SymbolicId) -> impl Iterator<Item = (ScalarId, u32)> {
        let integers =
            self.symbolics.scalars(symbolic).filter(|(_, variable, _)| variable.kind == Kind::Integer);
        integers.map(|(id, _, word)| (id, word))
    }

    /// The integer variables of `symbolic` by name, each with its value.
    pub(crate) fn named_values(&mut self, symbolic: SymbolicId) -> Vec<(String, TermId)> {
        let mut named = vec![];
        for (id, variable, word) in self.symbolics.scalars(symbolic) {
            let term = decode(&self.terms, word, variable).term(&mut self.terms, variable.width);
            if variable.kind == Kind::Integer && !self.terms.facts(term).has_opaque {
                named.push((self.name(id), term));
            }
        }
        named
    }

    /// The names of the variables and objects of `symbolic` that hold a symbol of `term`.
    pub(crate) fn holders(&self, symbolic: SymbolicId, term: TermId) -> Vec<String> {
        let symbols = self.terms.symbols(&[term]);
        let holds =
            |terms: &[TermId]| self.terms.symbols(terms).iter().any(|symbol| symbols.contains(symbol));
        let scalars = self.symbolics.scalars(symbolic).filter(
            |&(_, variable, word)| matches!(decode(&self.terms, word, variable), Value::Term(term) if holds(&[term])),
        );
        let objects =
            self.symbolics.objects(symbolic).filter(|&(_, block)| holds(&self.pages.contents(block)));
        scalars.map(|(id, ..)| self.name(id)).chain(objects.map(|(object, _)| object.name.clone())).collect()
    }

    /// `term` in the names of the variables of `symbolic`, with where its other symbols are kept.
    pub(crate) fn phrase(&mut self, symbolic: SymbolicId, term: TermId) -> String {
        let mut names = self.named_values(symbolic);
        names.retain(|(name, value)| !name.contains('%') && self.terms.as_constant(*value).is_none());
        let is_named = |id: TermId| names.iter().any(|&(_, named)| named == id);
        let text = self.terms.show_with(term, &names);
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).collect();
        let mut homes = IndexMap::<String, Vec<String>>::new();
        for symbol in self.terms.symbols(&[term]).into_iter().filter(|&symbol| !is_named(symbol)) {
            let home = self.holders(symbolic, symbol).into_iter().find(|name| !name.contains('%'));
            let symbol = self.terms.show(symbol);
            if let Some(home) = home.filter(|_| words.contains(&symbol.as_str())) {
                homes.entry(home).or_default().push(symbol);
            }
        }
        let homes = homes.iter().map(|(home, symbols)| format!("; {} in {home}", symbols.join(", ")));
        text.clone() + &homes.collect::<String>()
    }

    /// Every scalar variable of the program.
    pub(crate) fn scalar_ids(&self) -> impl Iterator<Item = ScalarId> {
        let globals = (0..self.program.globals.len()).map(|index| (None, index));
        let functions = self.program.functions.iter_enumerated();
        let locals = functions
            .flat_map(|(id, function)| (0..function.locals.len()).map(move |index| (Some(id), index)));
        globals.chain(locals)
    }

    /// The function that `symbolic` is in, and what its live variables hold.
    pub(crate) fn describe(&self, symbolic: SymbolicId) -> String {
        let scalars = self.symbolics.scalars(symbolic).filter_map(|(_, variable, word)| {
            let value = match decode(&self.terms, word, variable) {
                Value::Known(bits, _) if variable.kind == Kind::Pointer => format!("{bits:#x}"),
                Value::Known(bits, width @ 32..) => signed(bits.into(), width).to_string(),
                Value::Known(bits, _) => bits.to_string(),
                Value::Term(term) => self.terms.show(term),
                Value::Forgotten => return None,
            };
            Some(format!("{} = {value}", variable.name))
        });
        let objects = self.symbolics.objects(symbolic).map(|(object, _)| format!("{}[..]", object.name));
        let cells: Vec<_> = scalars.chain(objects).collect();
        let &(function, _) = self.symbolics.stack(symbolic).last().expect("a state has a frame");
        let (function, line) = (&self.program.functions[function].name, self.position(symbolic).line);
        format!("{function}:{line} {{{}}}", cells.join(", "))
    }
}
