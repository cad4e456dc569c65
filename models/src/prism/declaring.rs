//! A model that only declares names, for states that come from elsewhere.

use super::ast::{self, Body, Declarations, Model, Module, Name, Node, Rewards, Term};
use crate::expr::{Type, Value};
use crate::system::Variable;
use crate::{ModelKind, Place};

impl Model {
    /// Each label is a further variable, whose name is the label's in quotes, and so cannot be written.
    pub(crate) fn declaring<'a>(
        kind: ModelKind,
        variables: &[Variable],
        labels: impl Iterator<Item = &'a str>,
        rewards: &[Option<String>],
        source: usize,
    ) -> Self {
        let place = Place::new(source, 0..0);
        let name = |text: &str| Name { text: text.to_owned(), place };
        let term = |node| Term { node, place, depth: 1 };
        let declare = |text: &str, ty, range: [i32; 2]| {
            let range = (ty == Type::Int).then(|| range.map(|end| term(Node::Literal(Value::Int(end), ty))));
            ast::Variable { name: name(text), ty, is_clock: false, range, initial: None }
        };
        let mut globals: Vec<_> =
            variables.iter().map(|it| declare(&it.name, it.ty, [it.low, it.high])).collect();
        let mut declarations = Declarations::default();
        for label in labels {
            let hidden = format!("\"{label}\"");
            globals.push(declare(&hidden, Type::Bool, [0, 1]));
            declarations.labels.push((name(label), term(Node::Name(hidden))));
        }
        let rewards =
            rewards.iter().map(|it| Rewards { name: it.as_deref().map(name), items: Vec::new() }).collect();
        let modules = vec![Module { name: name("listed"), body: Body::Own(Vec::new(), Vec::new(), None) }];
        Self {
            kind,
            declarations,
            globals,
            modules,
            initial: None,
            composition: None,
            rewards,
            origin: Default::default(),
        }
    }
}
