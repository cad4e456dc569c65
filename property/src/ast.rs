//! Properties, as they are written.

use dashu::rational::RBig;

use crate::{Error, Span};

/// A state formula of some modelling language.
pub trait Atom: Sized {
    /// Reads a formula, which is not empty and whose brackets match.
    fn read(formula: Formula) -> Result<Self, Error>;
}

/// A state formula as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// The bytes of `span`, with a space for each byte of a comment or a line end.
    pub text: String,
    /// Where it is.
    pub span: Span,
}

impl Atom for Formula {
    fn read(formula: Formula) -> Result<Self, Error> {
        Ok(formula)
    }
}

/// One property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property<A> {
    /// The `"name":` before it.
    pub name: Option<String>,
    /// The property without its name and comments, on one line.
    pub text: String,
    /// Where it is, without its name.
    pub span: Span,
    /// The quantity.
    pub measure: Measure<A>,
    /// What is asked about the quantity.
    pub question: Question,
}

/// A quantity that each adversary gives a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure<A> {
    /// `P`: the probability of these paths.
    Probability(Path<A>),
    /// `R`: an expected reward.
    Reward {
        /// The reward's name, or none for the default reward.
        name: Option<String>,
        /// How long it is earned.
        until: Until<A>,
    },
    /// `E`: the expected value of an expression at the end.
    FinalValue(A),
}

/// A set of paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Path<A> {
    /// The short form: the program ends with the formula true.
    AtEnd(A),
    /// `F E`, or `F<=k E`.
    Eventually(A, Option<Deadline>),
    /// `G E`.
    Always(A),
    /// `E1 U E2`.
    Until(A, A),
}

/// The bound of `F<=k` or `F{"name"}<=k`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deadline {
    /// The name in braces.
    pub reward: Option<String>,
    /// `k`.
    pub limit: RBig,
}

/// How long a reward is earned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Until<A> {
    /// The short form: until the program ends.
    End,
    /// `F E`.
    Reached(A),
    /// `C`: for the whole run.
    Forever,
}

/// What is asked about a quantity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// `=?` alone: the value, in a model that has no adversary.
    Value,
    /// The least or the greatest value.
    Optimum(Optimum),
    /// Whether the value compares so with the bound under every adversary.
    Threshold(Comparison, RBig),
}

/// Which end of a range of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimum {
    /// `min`
    Min,
    /// `max`
    Max,
}

/// How a value relates to a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

impl Comparison {
    /// The value that decides whether the comparison holds under every adversary.
    pub fn worst_case(self) -> Optimum {
        match self {
            Self::Below | Self::AtMost => Optimum::Max,
            Self::AtLeast | Self::Above => Optimum::Min,
        }
    }
}
