//! A concrete model, and what is asked of it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use models::calculus::{Exported, Specification};
use models::exchange::{Listing, PrismFiles, Text};
use models::prism::{self, Properties, Property};
use models::{Diagnostic, Place};

use super::{Task, read_document};
use crate::message::{Document, Message};
use crate::options::{Notation, Options, companions, reward_suffixes};
use crate::thread::on_large_stack;

const MOST_MIB: u64 = 64;
/// For each file of a model that is listed state by state.
const MOST_LISTED_MIB: u64 = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    notation: Notation,
    /// The model, its companions, and then its properties. A place in them has the index of its document.
    documents: Vec<Arc<Document>>,
    /// The files that go with a `.tra`, each by what follows the stem of its name.
    companions: Vec<String>,
    /// Processes are read with their properties, since their file may hold some.
    processes: Option<Arc<Specification>>,
    pub(crate) properties: Arc<[Properties]>,
}

impl Model {
    pub(super) fn new(
        file: &Path,
        notation: Notation,
        properties: Vec<Arc<Document>>,
        options: &Options,
    ) -> Result<Self, Message> {
        if let Some(flag) = options.flags_for_programs().next() {
            let message =
                Message::new(format!("{flag} is for C programs, and {} is a model", file.display()));
            return Err(if flag == "-D" {
                message.hint("set a constant as in `--const N=3`")
            } else {
                message
            });
        } else if let Some(flag) = options.flags_for_commands().next().filter(|_| notation.is_listing()) {
            return Err(Message::new(format!(
                "{flag} needs commands, and {} just lists states",
                file.display()
            )));
        }
        let beside = if notation == Notation::PrismFiles { companions(file) } else { Vec::new() };
        let (companions, beside): (Vec<_>, Vec<_>) = beside.into_iter().unzip();
        let files = [file.to_owned()].into_iter().chain(beside);
        let most = if notation.is_listing() { MOST_LISTED_MIB } else { MOST_MIB };
        let mut documents =
            files.map(|file| read_document(&file, most).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
        let first = documents.len();
        documents.extend(properties);
        let mut model = Self { notation, documents, companions, processes: None, properties: Arc::default() };
        let texts: Vec<_> = model.documents.iter().map(|document| &*document.text).collect();
        let parse = || match notation {
            Notation::Processes(calculus) => Specification::parse(calculus, texts[0], &texts[1..])
                .map(|(processes, properties)| (Some(Arc::new(processes)), properties.into())),
            _ => {
                let properties = (first..texts.len()).map(|index| Properties::parse(texts[index], index));
                Ok((None, properties.collect::<Result<_, _>>()?))
            }
        };
        (model.processes, model.properties) =
            on_large_stack(parse, || ())?.map_err(|error| model.locate(error))?;
        Ok(model)
    }

    /// The model for these `tasks`, and its states if it lists them. It may be long,
    /// so this is left to the worker, on which the limits are kept.
    pub(crate) fn parse(
        &self,
        tasks: Range<usize>,
        constants: &[(&str, &str)],
    ) -> Result<(prism::Model, Option<Listing>), Diagnostic> {
        let text = |source: usize| Text { source, text: &self.documents[source].text };
        let mut listing = match self.notation {
            Notation::Prism => return Ok((prism::Model::parse(text(0).text, 0)?, None)),
            Notation::Processes(_) => {
                let network = self.processes().lower(&self.list()[tasks], constants)?;
                return Ok((network.into_model(), None));
            }
            Notation::Drn => Listing::read_drn(text(0))?,
            Notation::PrismFiles => {
                let find =
                    |suffix: &str| self.companions.iter().position(|it| it == suffix).map(|it| text(it + 1));
                let pair = |number| reward_suffixes(number).map(|suffix| find(&suffix));
                let rewards =
                    (0..=self.companions.len()).map(pair).filter(|pair| pair.iter().any(Option::is_some));
                let (states, labels, rewards) = (find(".sta"), find(".lab"), rewards.collect());
                Listing::read_prism_files(&PrismFiles { transitions: text(0), states, labels, rewards })?
            }
        };
        Ok((listing.declarations(0), Some(listing)))
    }

    pub(crate) fn has_processes(&self) -> bool {
        self.processes.is_some()
    }

    fn processes(&self) -> &Specification {
        self.processes.as_ref().expect("the model has processes")
    }

    fn list(&self) -> Vec<&Property> {
        self.properties.iter().flat_map(Properties::list).collect()
    }

    /// Its processes and all its properties, in the PRISM language.
    pub(crate) fn lowered(&self, constants: &[(&str, &str)]) -> Result<Exported, Diagnostic> {
        self.processes().lower(&self.list(), constants)?.export(&self.properties, constants)
    }

    /// The tasks, in groups that share a state space. That of the first group is the model's own, so the group may
    /// be empty.
    pub(crate) fn groups(&self) -> Vec<Range<usize>> {
        let (mut groups, mut is_open) = (vec![Range::default()], true);
        for (task, property) in self.list().into_iter().enumerate() {
            let is_plain = self.processes.as_ref().is_none_or(|it| !it.adds_automata(property));
            match groups.last_mut().filter(|_| is_open && is_plain) {
                Some(group) => group.end += 1,
                None => groups.push(task..task + 1),
            }
            is_open = is_plain;
        }
        groups
    }

    pub(super) fn tasks(&self) -> Vec<Task> {
        let tasks = self.properties.iter().flat_map(Properties::list).map(|property| Task {
            name: property.name().map(str::to_owned),
            text: property.text.clone(),
            scale: property.scale(),
            threshold: property.threshold(),
            source: self.documents[property.place.source].clone(),
            span: property.place.span(),
        });
        tasks.collect()
    }

    pub(crate) fn locate(&self, Diagnostic { message, place, hint, note }: Diagnostic) -> Message {
        let message = Message { hint, ..Message::new(message) }.note(note);
        match place {
            Some(place) => message.at(&self.documents[place.source], place.span()),
            None => message,
        }
    }

    /// Gives the line, counted from 1, of a place in the model.
    pub(crate) fn line_finder(&self) -> impl Fn(Place) -> usize {
        let breaks: Vec<_> = self.documents[0].text.match_indices('\n').map(|(at, _)| at).collect();
        move |place| 1 + breaks.partition_point(|&at| at < place.span().start)
    }
}
