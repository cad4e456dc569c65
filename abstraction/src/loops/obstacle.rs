//! Why a counter has no summary, in the user's words.

use frontend::Diagnostic;

use crate::state::{Machine, SymbolicId};

#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// The automaton has too many modes.
    Size,
    /// Runs leave the automaton with less known of them than is needed.
    Dependence,
    /// The counter gives no automaton.
    Shape,
}

impl Obstacle {
    pub(super) fn warning(self, machine: &Machine, symbolic: SymbolicId, counter: &str) -> Diagnostic {
        let (cause, hint) = match self {
            Self::Size => ("the other variables have too many values", "bound those, or let them saturate"),
            Self::Dependence => (
                "it is tested together with a value that is not known, or is used after the loop",
                "compare it with a constant, or count a copy of the bound down to 0",
            ),
            Self::Shape => {
                ("it does not just move by small constants", "bound it, so that the turns can be listed")
            }
        };
        let message =
            format!("no argument was found for all the turns of the loop over `{counter}`: {cause}");
        Diagnostic::new(message, machine.program().place(machine.position(symbolic))).hint(hint)
    }
}
