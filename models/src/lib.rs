//! Concrete models: the PRISM language and JANI, their state spaces, and a checker for PCTL*, CSL and CTL*.
//!
//! | module | job |
//! | --- | --- |
//! | [`prism`] | text to a [`System`] of guarded commands, and properties to [`Expr`]s |
//! | [`jani`] | JANI to the same, and back |
//! | [`calculus`] | systems of processes to modules of that language |
//! | [`explicit`] | a system to its reachable states, as a sparse MDP |
//! | [`check`] | an expression, on those states, to bounds |
//! | [`symbolic`] | a system to decision diagrams (`dd`), and an expression, on those, to bounds |
//! | [`partition`] | listed states to games, which are refined |
//! | [`timed`] | a timed automaton to games on zones, or to an MDP |
//! | [`exchange`] | listed states, to and from the files of other checkers |
//!
//! They share `expr`, `query` and `system`, which depend on no syntax and no engine. An expression is *propositional*
//! if it has no `P`, `S`, `R`, filter or built-in label in it, so that a state alone gives it a value.
//!
//! Every pass recurses as deep as an expression nests, so each thread that works here, those of the `rayon` pool too,
//! needs a large stack.

pub mod calculus;
pub mod check;
mod dd;
mod diagnostic;
pub mod exchange;
pub mod explicit;
mod expr;
pub mod jani;
mod lint;
pub mod partition;
pub mod prism;
mod query;
mod refinement;
pub mod symbolic;
mod system;
pub mod timed;

pub use diagnostic::{Diagnostic, Place, Stop};
pub use expr::Expr;
pub use system::{ModelKind, System};
