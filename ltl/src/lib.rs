//! Linear temporal logic (LTL) to deterministic automata. An atom is an index, so nothing here knows what is checked.
//!
//! | module | job |
//! | --- | --- |
//! | `formula` | formulas as their users build them |
//! | `terms` | the same in negation normal form, shared and simplified |
//! | `normalise` | any formula to a Boolean combination of formulas that have co-Büchi automata |
//! | `progression` | what is left of a formula after one letter |
//! | `automaton` | the product of those co-Büchi automata, made as it is explored |
//! | `acceptance` | the Boolean combination, as an Emerson-Lei condition |
//!
//! The automaton is deterministic, so its product with an MDP or a game keeps every probability, and its complement
//! is the same automaton with the opposite condition.
//!
//! Every pass recurses as deep as a formula nests.

mod acceptance;
mod automaton;
mod formula;
mod normalise;
mod progression;
mod terms;

pub use acceptance::{Acceptance, Marks};
pub use automaton::{Automaton, Edge, Label, State};
pub use formula::{Formula, Steps};

/// The automaton of a formula can be doubly exponential in its length, and this one is past the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;
