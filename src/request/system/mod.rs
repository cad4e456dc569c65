//! The file that describes a system. Its numbers may name constants, so it is read again for each setting.

mod network;
mod node;
mod value;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::{Diagnostic, Document, Place};
use frontend::system::System;
use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::value::{Context, Value};
use super::{ProgramOptions, Setting, read_document};

const MOST_MIB: u64 = 2;

pub(crate) struct SystemFile {
    document: Arc<Document>,
    /// What its paths are relative to.
    folder: PathBuf,
    /// Each name of `[constants]`, with its text.
    defaults: IndexMap<String, String>,
}

/// A system under one setting of the constants.
pub(crate) struct Described {
    pub(crate) system: System,
    /// What its compilation databases give rise to.
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) assumptions: Vec<Diagnostic>,
}

impl SystemFile {
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let document = Arc::new(read_document(path, MOST_MIB)?);
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let mut file = Self { document, folder, defaults: IndexMap::new() };
        file.defaults = file.with_root(&Setting::default(), |root| {
            let constants = root.table(&["constants", "network", "node", "link"])?.get("constants");
            let entries = constants.map(|it| it.entries()).transpose()?.unwrap_or_default();
            entries.into_iter().map(|(name, value)| value.as_constant(name)).collect()
        })?;
        Ok(file)
    }

    /// The text of a constant.
    pub(crate) fn constant<'a>(&'a self, setting: &'a Setting, name: &str) -> Option<&'a str> {
        setting.get(name).or(self.defaults.get(name).map(String::as_str))
    }

    pub(crate) fn constant_names(&self) -> impl Iterator<Item = &str> {
        self.defaults.keys().map(String::as_str)
    }

    /// Whether a string in the file names the constant.
    pub(crate) fn uses(&self, name: &str) -> bool {
        let text = &self.document.text;
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| *word == name);
        words.count() > usize::from(self.defaults.contains_key(name))
    }

    /// The `options` hold for every node.
    pub(crate) fn describe(
        &self,
        setting: &Setting,
        options: &ProgramOptions,
    ) -> Result<Described, Diagnostic> {
        self.with_root(setting, |root| {
            let root = root.table(&["constants", "network", "node", "link"])?;
            let mut described =
                Described { system: System::default(), warnings: vec![], assumptions: vec![] };
            let nodes = root.get("node").map(|it| it.list()).transpose()?.unwrap_or_default();
            nodes.iter().try_for_each(|it| node::add(&mut described, it, options))?;
            network::read(&mut described.system, &root)?;
            if described.system.nodes.iter().all(|node| node.is_daemon || node.program.files.is_empty()) {
                let hint = "a run ends once the nodes have exited that have `sources` and are no `daemon`";
                let place = nodes.last().map_or(Place::Text(self.document.clone(), 0..0), Value::place);
                return Err(Diagnostic::new("the system has no node to wait for", place).hint(hint));
            }
            Ok(described)
        })
    }

    fn with_root<T>(
        &self,
        setting: &Setting,
        read: impl FnOnce(Value) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let table = DeTable::parse(&self.document.text).map_err(|error| {
            let place = Place::Text(self.document.clone(), error.span().unwrap_or(0..0));
            Diagnostic::new(error.message().trim().to_owned(), place)
        })?;
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        read(Value::root(&Context { file: self, setting }, &root))
    }
}
