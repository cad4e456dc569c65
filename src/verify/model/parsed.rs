//! A model with its properties, parsed as far as can be done with no constant known.

use std::sync::Arc;

use diagnostics::{Diagnostic, Document, Place};
use models::calculus::{Exported, Specification};
use models::exchange::{Listing, PrismFiles, Text};
use models::jani;
use models::prism::{self, Properties, Property};

use super::Model;
use crate::outcome::{Scale, Task};
use crate::request::{Notation, reward_suffixes};

/// The name and the value of each constant.
pub(super) type Values<'a> = [(&'a str, &'a str)];

/// Making it and dropping it recurse as deep as an expression nests.
pub(super) struct Parsed<'a> {
    model: &'a Model,
    /// Those of the model, and then those of the properties. A [`models::Place`] has an index into this.
    documents: Vec<Arc<Document>>,
    /// Processes are parsed with their properties, since their file may hold some.
    processes: Option<Specification>,
    /// So is a JANI file.
    network: Option<jani::Model>,
    properties: Vec<Properties>,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(model: &'a Model, properties: &[Arc<Document>]) -> Result<Self, Diagnostic> {
        let documents = [&model.documents, properties].concat();
        let texts: Vec<_> = documents.iter().map(|document| &*document.text).collect();
        let others = (model.documents.len()..texts.len()).map(|index| Properties::parse(texts[index], index));
        let parsed = match model.notation {
            Notation::Processes(calculus) => Specification::parse(calculus, texts[0], &texts[1..])
                .map(|(processes, all)| (Some(processes), None, all)),
            Notation::Jani => jani::Model::parse(texts[0], 0).and_then(|(network, own)| {
                Ok((None, Some(network), [Ok(own)].into_iter().chain(others).collect::<Result<_, _>>()?))
            }),
            _ => others.collect::<Result<_, _>>().map(|all| (None, None, all)),
        };
        let (processes, network, properties) = parsed.map_err(|error| locate(&documents, error))?;
        Ok(Self { model, documents, processes, network, properties })
    }

    /// Finds the faults of syntax that [`Self::new`] has left.
    pub(super) fn check_syntax(&self, constants: &Values) -> Result<(), Diagnostic> {
        if self.network.is_some() { Ok(()) } else { self.declarations(&[], constants).map(drop) }
    }

    /// The model for these `tasks`, with its states if it lists them, and with a property for each of the `selected`
    /// tasks. The others are forgotten, so that a fault in one of them does not count.
    pub(super) fn instantiate(
        &mut self,
        (tasks, selected): (&[usize], &[usize]),
        constants: &Values,
    ) -> Result<(prism::Instance, Option<Listing>), Diagnostic> {
        let declared = self.network.is_none().then(|| self.declarations(tasks, constants)).transpose()?;
        let mut is_selected = (0..).map(|task| selected.binary_search(&task).is_ok());
        self.properties.iter_mut().for_each(|file| file.select(|| is_selected.next() == Some(true)));
        let (instance, listing) = match (declared, &self.network) {
            (Some((model, listing)), _) => (model.instantiate(&self.properties, constants), listing),
            (None, Some(network)) => (network.instantiate(&self.properties, constants), None),
            (None, None) => unreachable!("what is no network has declarations"),
        };
        Ok((instance.map_err(|error| self.locate(error))?, listing))
    }

    /// The model for these `tasks`, and its states if it lists them. This may take long, so it is left to a worker.
    fn declarations(
        &self,
        tasks: &[usize],
        constants: &Values,
    ) -> Result<(prism::Model, Option<Listing>), Diagnostic> {
        let text = |source: usize| Text { source, text: &self.documents[source].text };
        let listed = |mut listing: Listing| (listing.declarations(0), Some(listing));
        let parsed = match self.model.notation {
            Notation::Prism => prism::Model::parse(text(0).text, 0).map(|model| (model, None)),
            Notation::Processes(_) => {
                let all = self.list();
                let asked: Vec<_> = tasks.iter().map(|&task| all[task]).collect();
                self.processes().lower(&asked, constants).map(|network| (network.into_model(), None))
            }
            Notation::Jani => unreachable!("a network is lowered from its JSON"),
            Notation::Drn => Listing::read_drn(text(0)).map(listed),
            Notation::PrismFiles => {
                let companions = &self.model.companions;
                let find =
                    |suffix: &str| companions.iter().position(|it| it == suffix).map(|it| text(it + 1));
                let pair = |number| reward_suffixes(number).map(|suffix| find(&suffix));
                let rewards =
                    (0..=companions.len()).map(pair).filter(|pair| pair.iter().any(Option::is_some));
                let (states, labels, rewards) = (find(".sta"), find(".lab"), rewards.collect());
                Listing::read_prism_files(&PrismFiles { transitions: text(0), states, labels, rewards })
                    .map(listed)
            }
        };
        parsed.map_err(|error| self.locate(error))
    }

    /// Its processes and its properties, in the PRISM language.
    pub(super) fn lowered(&self, constants: &Values) -> Result<Exported, models::Diagnostic> {
        self.processes().lower(&self.list(), constants)?.export(&self.properties, constants)
    }

    /// For each property, whether it adds automata to the model.
    pub(super) fn adds_automata(&self) -> Vec<bool> {
        let adds = |property| self.processes.as_ref().is_some_and(|it| it.adds_automata(property));
        self.list().into_iter().map(adds).collect()
    }

    pub(super) fn tasks(&self) -> Vec<Task> {
        let tasks = self.list().into_iter().map(|property| Task {
            name: property.name().map(str::to_owned),
            text: property.text.clone(),
            scale: match property.scale() {
                prism::Scale::Probability => Scale::Probability,
                prism::Scale::Reward => Scale::Reward,
                prism::Scale::Truth => Scale::Truth,
                prism::Scale::Number => Scale::Number,
            },
            threshold: property.threshold(),
            document: self.documents[property.place.source].clone(),
            span: property.place.span(),
        });
        tasks.collect()
    }

    pub(super) fn locate(&self, diagnostic: models::Diagnostic) -> Diagnostic {
        let diagnostic = self.network.iter().fold(diagnostic, |it, network| network.with_path(it));
        locate(&self.documents, diagnostic)
    }

    /// Gives the line, counted from 1, of a place in the model.
    pub(super) fn line_finder(&self) -> impl Fn(models::Place) -> usize {
        let breaks: Vec<_> = self.documents[0].text.match_indices('\n').map(|(at, _)| at).collect();
        move |place| 1 + breaks.partition_point(|&at| at < place.span().start)
    }

    fn processes(&self) -> &Specification {
        self.processes.as_ref().expect("the model has processes")
    }

    fn list(&self) -> Vec<&Property> {
        self.properties.iter().flat_map(Properties::list).collect()
    }
}

fn locate(documents: &[Arc<Document>], diagnostic: models::Diagnostic) -> Diagnostic {
    diagnostic.map_place(|place| Place::Text(documents[place.source].clone(), place.span()))
}
