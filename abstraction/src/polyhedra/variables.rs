//! The variables of a state's polyhedra, which are its first symbols.

use frontend::cfg::Kind;

use super::case::Reading;
use crate::state::{Machine, SymbolicId, UpdateId};
use crate::term::Symbol;
use crate::tuning::{MOST_VARIABLES, NARROW_VARIABLE};

pub(super) struct Variables {
    pub(super) symbols: Vec<Reading>,
    /// For each of those, the name of the program's variable that holds it.
    pub(super) names: Vec<Option<String>>,
}

impl Variables {
    /// A symbol is read as the integer variable that holds it is. Any other has a sign unless it is narrow.
    pub(super) fn of(machine: &mut Machine, symbolic: SymbolicId, entering: UpdateId) -> Self {
        let (definitions, holders) =
            (machine.update(entering).definitions.clone(), machine.numbers(symbolic));
        let variable = |(index, definition)| {
            let width = machine.interpreter.terms.width(definition);
            let symbol = machine.interpreter.terms.symbol(Symbol::Old(index), width);
            let holder = holders.iter().find(|it| it.1 == symbol).map(|it| it.0);
            let integer = holder.map(|id| machine.variable(id)).filter(|it| it.kind == Kind::Integer);
            let is_signed = integer.map_or(width > NARROW_VARIABLE, |it| it.signed && width > 1);
            ((symbol, is_signed), holder.map(|id| machine.name(id)))
        };
        let (symbols, names) = (0..).zip(definitions).take(MOST_VARIABLES).map(variable).unzip();
        Self { symbols, names }
    }
}
