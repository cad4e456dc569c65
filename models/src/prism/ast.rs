//! Models and properties as they are written.

use property::{Operator, Path, Quantifier};

use crate::expr::{Op, Type, Value};
use crate::query::Fold;
use crate::{Diagnostic, Expr, ModelKind, Place};

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) node: Node,
    pub(crate) place: Place,
    pub(crate) depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Literal(Value, Type),
    Name(String),
    /// A label, or the name of a property.
    Label(String),
    Apply(Op, Vec<Term>),
    Operator(Box<Operator<Term, Term>>),
    Quantified(Quantifier, Box<Path<Term, Term>>),
    Filter(Fold, Box<Term>, Option<Box<Term>>),
    /// What another front end has lowered already. An error counts only if the term is used.
    Lowered(Box<Result<Expr, Diagnostic>>),
}

/// What models and properties files both declare.
#[derive(Debug, Default)]
pub(crate) struct Declarations {
    pub(crate) constants: Vec<Constant>,
    pub(crate) formulas: Vec<(Name, Term)>,
    pub(crate) labels: Vec<(Name, Term)>,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) value: Option<Term>,
}

/// A model that has been parsed.
#[derive(Debug)]
pub struct Model {
    pub(crate) kind: ModelKind,
    pub(crate) declarations: Declarations,
    pub(crate) globals: Vec<Variable>,
    /// At least one.
    pub(crate) modules: Vec<Module>,
    pub(crate) initial: Option<Term>,
    pub(crate) composition: Option<Process>,
    pub(crate) rewards: Vec<Rewards>,
    pub(crate) origin: Origin,
}

/// What is known of a model that was not written in the PRISM language.
#[derive(Debug, Default)]
pub(crate) struct Origin {
    /// The names of the processes that it was lowered from.
    pub(crate) processes: Vec<String>,
    /// Whether some are written to end.
    pub(crate) may_stop: bool,
    pub(crate) default_reward: DefaultReward,
    pub(crate) assumptions: Vec<Diagnostic>,
}

/// The reward structure that an `R` with no name or number means.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum DefaultReward {
    #[default]
    First,
    /// The one with this index.
    Unnamed(usize),
    /// The structures are listed in another order than their author wrote them in.
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) is_clock: bool,
    pub(crate) range: Option<[Term; 2]>,
    pub(crate) initial: Option<Term>,
}

#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) name: Name,
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) enum Body {
    /// With its invariant, if it has one.
    Own(Vec<Variable>, Vec<Command>, Option<Term>),
    /// That of another module, with the first name of each pair replaced by the second.
    Renamed(Name, Vec<[Name; 2]>),
}

#[derive(Debug)]
pub(crate) struct Command {
    pub(crate) action: Option<Name>,
    /// Whether it starts with `<>`, which gives it rates in a Markov automaton.
    pub(crate) is_markovian: bool,
    pub(crate) guard: Term,
    pub(crate) branches: Vec<Branch>,
    pub(crate) place: Place,
}

#[derive(Debug)]
pub(crate) struct Branch {
    pub(crate) weight: Option<Term>,
    pub(crate) assignments: Vec<(Name, Term)>,
}

/// What is between `system` and `endsystem`.
#[derive(Debug)]
pub(crate) enum Process {
    Module(Name),
    /// Synchronised on these actions, or by default on those that both have.
    Parallel(Box<Process>, Option<Vec<Name>>, Box<Process>),
    Hidden(Box<Process>, Vec<Name>),
    Renamed(Box<Process>, Vec<[Name; 2]>),
}

#[derive(Debug)]
pub(crate) struct Rewards {
    pub(crate) name: Option<Name>,
    pub(crate) items: Vec<RewardItem>,
}

#[derive(Debug)]
pub(crate) struct RewardItem {
    /// What is in the square brackets, if there are any.
    pub(crate) action: Option<Option<Name>>,
    pub(crate) guard: Term,
    pub(crate) value: Term,
}
