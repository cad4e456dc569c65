//! Models and properties as they are written.

use property::Operator;

use crate::expr::{Op, Type, Value};
use crate::query::Fold;
use crate::{ModelKind, Place};

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) text: String,
    pub(super) place: Place,
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) node: Node,
    pub(super) place: Place,
    pub(super) depth: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Literal(Value, Type),
    Name(String),
    /// A label, or the name of a property.
    Label(String),
    Apply(Op, Vec<Term>),
    Operator(Box<Operator<Term, Term>>),
    Filter(Fold, Box<Term>, Option<Box<Term>>),
}

/// What models and properties files both declare.
#[derive(Debug, Default)]
pub(super) struct Declarations {
    pub(super) constants: Vec<Constant>,
    pub(super) formulas: Vec<(Name, Term)>,
    pub(super) labels: Vec<(Name, Term)>,
}

#[derive(Debug)]
pub(super) struct Constant {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) value: Option<Term>,
}

/// A model that has been parsed.
#[derive(Debug)]
pub struct Model {
    pub(super) kind: ModelKind,
    pub(super) declarations: Declarations,
    pub(super) globals: Vec<Variable>,
    /// At least one.
    pub(super) modules: Vec<Module>,
    pub(super) initial: Option<Term>,
    pub(super) composition: Option<Process>,
    pub(super) rewards: Vec<Rewards>,
}

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) range: Option<[Term; 2]>,
    pub(super) initial: Option<Term>,
}

#[derive(Debug)]
pub(super) struct Module {
    pub(super) name: Name,
    pub(super) body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    Own(Vec<Variable>, Vec<Command>),
    /// That of another module, with the first name of each pair replaced by the second.
    Renamed(Name, Vec<[Name; 2]>),
}

#[derive(Debug)]
pub(super) struct Command {
    pub(super) action: Option<Name>,
    pub(super) guard: Term,
    pub(super) branches: Vec<Branch>,
    pub(super) place: Place,
}

#[derive(Debug)]
pub(super) struct Branch {
    pub(super) weight: Option<Term>,
    pub(super) assignments: Vec<(Name, Term)>,
}

/// What is between `system` and `endsystem`.
#[derive(Debug)]
pub(super) enum Process {
    Module(Name),
    /// In step on these actions, or else on those that both have.
    Parallel(Box<Process>, Option<Vec<Name>>, Box<Process>),
    Hidden(Box<Process>, Vec<Name>),
    Renamed(Box<Process>, Vec<[Name; 2]>),
}

#[derive(Debug)]
pub(super) struct Rewards {
    pub(super) name: Option<Name>,
    pub(super) items: Vec<RewardItem>,
}

#[derive(Debug)]
pub(super) struct RewardItem {
    /// What is in the square brackets, if there are any.
    pub(super) action: Option<Option<Name>>,
    pub(super) guard: Term,
    pub(super) value: Term,
}
