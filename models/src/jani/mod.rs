//! JANI, the JSON format in which model checkers exchange networks of automata.
//!
//! `json` parses a file, and `properties` turns its properties into terms of the PRISM language. Once the constants
//! are known, `declarations` gives each name its meaning, `expression` lowers expressions, `automaton` the locations
//! and edges, and `update` their assignments. `network` and `composition` make a [`System`](crate::System) of those. `export` goes the other way.

mod automaton;
mod composition;
mod declarations;
mod export;
mod expression;
mod json;
mod network;
mod properties;
mod update;

pub use export::{EXPORT_MARK, export};

use crate::explicit::Needs;
use crate::prism::ast::{DefaultReward, Name, Node, Rewards, Term};
use crate::prism::{self, Instance, Properties};
use crate::{Diagnostic, Expr, ModelKind};
use declarations::Scope;
use json::Json;
use network::Network;
use properties::Leaves;

const KEYS: [&str; 13] = [
    "jani-version",
    "name",
    "metadata",
    "type",
    "features",
    "actions",
    "constants",
    "variables",
    "functions",
    "restrict-initial",
    "properties",
    "automata",
    "system",
];

const KINDS: [(&str, ModelKind); 7] = [
    ("dtmc", ModelKind::Dtmc),
    ("ctmc", ModelKind::Ctmc),
    ("mdp", ModelKind::Mdp),
    ("ma", ModelKind::Ma),
    ("pta", ModelKind::Pta),
    ("lts", ModelKind::Mdp),
    ("ta", ModelKind::Pta),
];

/// A JANI file that has been parsed.
#[derive(Debug)]
pub struct Model {
    json: Json,
    kind: ModelKind,
    leaves: Leaves,
}

impl Model {
    /// Reads `text`, whose [places](crate::Place) are to have the number `source`, and gives its properties too. A
    /// fault in one of them counts only if it is asked for.
    pub fn parse(text: &str, source: usize) -> Result<(Self, Properties), Diagnostic> {
        let json = Json::parse(text, source)?;
        let read = || {
            let kind = kind_of(json.object(&KEYS)?)?;
            properties::translate(&json, kind).map(|(leaves, properties)| (kind, leaves, properties))
        };
        let (kind, leaves, properties) = read().map_err(|fault| with_path(&json, fault))?;
        Ok((Self { json, kind, leaves }, properties))
    }

    /// The `diagnostic`, with the JSON path of its place, if that is in this file.
    pub fn with_path(&self, diagnostic: Diagnostic) -> Diagnostic {
        with_path(&self.json, diagnostic)
    }

    /// The instance in which each of the `constants` has the value that is written beside its name. Among the `files`
    /// may be the model's own properties, and others in the PRISM language.
    pub fn instantiate(
        &self,
        files: &[Properties],
        constants: &[(&str, &str)],
    ) -> Result<Instance, Diagnostic> {
        let mut scope = Scope::new(&self.json, self.kind, constants)?;
        let network = Network::new(&self.json, &mut scope)?;
        let declarations = self.declarations(&network, &mut scope)?;
        let others: Vec<_> = constants.iter().copied().filter(|it| !scope.has_constant(it.0)).collect();
        let mut instance = declarations.instantiate_for(files, &others, |properties| {
            let (mut rewards, needed) = (network.declared_rewards(&scope), Needs::of(properties).rewards);
            for own in &self.leaves.rewards {
                let is_needed = needed.contains(&rewards.len());
                rewards.push(if is_needed { own.lower(&mut scope)? } else { Default::default() });
            }
            network.system(&scope, &rewards)
        })?;
        instance.warnings.extend(network.warnings);
        instance.assumptions.extend(scope.assumptions);
        Ok(instance)
    }

    /// The names that properties may use. A transient variable is also a label if it is a bool, and else a reward.
    fn declarations<'a>(
        &'a self,
        network: &Network,
        scope: &mut Scope<'a>,
    ) -> Result<prism::Model, Diagnostic> {
        let place = self.json.place;
        let name = |text: String| Name { text, place };
        let term = |expr: Result<Expr, Diagnostic>| Term {
            node: Node::Lowered(Box::new(expr.and_then(|it| network.in_state(&it)))),
            place,
            depth: 1,
        };
        let mut model = prism::Model::declaring(self.kind, &[], [].into_iter(), &[], place.source);
        let prism::ast::Declarations { formulas, labels, .. } = &mut model.declarations;
        formulas.extend(scope.names().map(|(text, expr)| (name(text), term(expr))));
        for (index, leaf) in self.leaves.formulas.iter().enumerate() {
            formulas.push((name(Leaves::name(index)), term(scope.scalar(leaf))));
        }
        labels.extend(network.labels(scope)?.into_iter().map(|(text, expr)| (name(text), term(Ok(expr)))));
        let declared = network.declared_rewards(scope);
        model.origin.default_reward =
            if declared.len() == 1 { DefaultReward::First } else { DefaultReward::Unknown };
        let names = declared
            .into_iter()
            .flat_map(|it| it.name)
            .chain((0..self.leaves.rewards.len()).map(Leaves::name));
        model.rewards = names.map(|text| Rewards { name: Some(name(text)), items: Vec::new() }).collect();
        Ok(model)
    }
}

fn kind_of(model: &Json) -> Result<ModelKind, Diagnostic> {
    let version = model.field("jani-version")?;
    if !matches!(&version.value, json::Value::Number(digits) if &**digits == "1") {
        return Err(version.error("only version 1 of JANI is supported"));
    }
    let (kind, name) = (model.field("type")?, model.text("type")?);
    KINDS.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
        kind.error(format!("models of the type \"{name}\" are not supported"))
            .hint("the types are dtmc, ctmc, mdp, ma, pta, lts and ta")
    })
}

fn with_path(json: &Json, diagnostic: Diagnostic) -> Diagnostic {
    let Some(place) = diagnostic.place.filter(|it| it.source == json.place.source) else { return diagnostic };
    diagnostic.note(format!("at {}", json.path_to(place)))
}
