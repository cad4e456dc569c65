//! Concrete models: the PRISM language, its state spaces, and a checker for PCTL and CSL.
//!
//! | module | job |
//! | --- | --- |
//! | [`prism`] | text to a [`System`] of guarded commands, and properties to [`Expr`]s |
//! | [`explicit`] | a system to its reachable states, as a sparse MDP |
//! | [`check`] | an expression, on those states, to bounds |
//! | [`exchange`] | those states, to and from the files of other checkers |
//!
//! They meet in `expr`, `query` and `system`, which know no syntax and no engine. Every pass recurses as deep as
//! an expression nests, so each thread that works here, those of the `rayon` pool too, needs a large stack.

pub mod check;
mod diagnostic;
pub mod exchange;
pub mod explicit;
mod expr;
pub mod prism;
mod query;
mod system;

pub use diagnostic::{Diagnostic, Place, Stop};
pub use expr::Expr;
pub use system::{ModelKind, System};
