//! A plan in TOML.

use std::num::NonZeroU64;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use super::case::{self, Cases, Configuration, Family};
use super::suite;
use crate::request::Constants;
use crate::request::read_text;
use crate::verify::{self, Job};
use diagnostics::{Diagnostic, Document, Place};

const MOST_PLAN_MIB: u64 = 1;
const MOST_CONFIGURATIONS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Manifest {
    timeout: Option<Spanned<f64>>,
    memory_limit: Option<NonZeroU64>,
    /// For every program.
    #[serde(default)]
    properties: Vec<String>,
    #[serde(default)]
    program: Vec<Spanned<Program>>,
    #[serde(default)]
    suite: Vec<Spanned<Suite>>,
    #[serde(default)]
    configurations: IndexMap<String, Spanned<Flags>>,
    #[serde(default)]
    heuristics: IndexMap<String, Spanned<Vec<Value>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    name: Option<String>,
    files: Vec<PathBuf>,
    #[serde(default)]
    properties: Vec<String>,
    #[serde(default, rename = "const", deserialize_with = "constants")]
    constants: Vec<Constants>,
    #[serde(default)]
    flags: Flags,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    path: PathBuf,
    #[serde(default, rename = "const", deserialize_with = "constants")]
    constants: Vec<Constants>,
    #[serde(default)]
    flags: Flags,
}

/// Words, quoted as for a shell.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
struct Flags(Vec<String>);

impl TryFrom<String> for Flags {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        shlex::split(&text).map(Self).ok_or("a quotation mark is not closed")
    }
}

fn constants<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Constants>, D::Error> {
    Ok(vec![String::deserialize(deserializer)?.parse().map_err(D::Error::custom)?])
}

/// What a plan says besides its cases.
pub(super) struct Method {
    pub(super) timeout: Option<Duration>,
    pub(super) memory_limit: Option<u64>,
    pub(super) configurations: Vec<Configuration>,
}

impl Default for Method {
    fn default() -> Self {
        let configurations = vec![Configuration { name: "default".to_owned(), flags: Vec::new() }];
        Self { timeout: None, memory_limit: None, configurations }
    }
}

/// The text of a plan, in which errors are placed.
struct Source(Arc<Document>);

impl Source {
    fn place(&self, span: Range<usize>) -> impl Fn(Diagnostic) -> Diagnostic {
        move |error| {
            if error.line().is_some() { error } else { error.at(Place::Text(self.0.clone(), span.clone())) }
        }
    }
}

pub(super) fn read(path: &Path, cases: &mut Cases) -> Result<Method, Diagnostic> {
    let text = read_text(path, MOST_PLAN_MIB)?;
    let source = Source(Arc::new(Document { file: Some(path.display().to_string()), text }));
    let manifest: Manifest = toml::from_str(&source.0.text).map_err(|error| {
        Diagnostic::plain(error.message()).at(Place::Text(source.0.clone(), error.span().unwrap_or_default()))
    })?;
    let timeout = manifest.timeout.as_ref().map(|seconds| {
        Duration::try_from_secs_f64(*seconds.get_ref()).map_err(|_| {
            Diagnostic::plain("expected a number of seconds")
                .at(Place::Text(source.0.clone(), seconds.span()))
        })
    });
    let method = Method {
        timeout: timeout.transpose()?,
        memory_limit: manifest.memory_limit.map(NonZeroU64::get),
        configurations: manifest.configurations(&source)?,
    };
    for program in &manifest.program {
        program.get_ref().expand(&manifest.properties, cases).map_err(source.place(program.span()))?;
    }
    for entry in &manifest.suite {
        let Suite { path, constants, flags } = entry.get_ref();
        suite::read(path, constants, &flags.0, cases).map_err(source.place(entry.span()))?;
    }
    Ok(method)
}

impl Manifest {
    /// Each named configuration, with each combination of the heuristics.
    fn configurations(&self, source: &Source) -> Result<Vec<Configuration>, Diagnostic> {
        let named = self.configurations.iter().map(|(name, flags)| {
            Configuration::new(name.clone(), flags.get_ref().0.clone()).map_err(source.place(flags.span()))
        });
        let mut all = named.collect::<Result<Vec<_>, _>>()?;
        if all.is_empty() {
            if self.heuristics.is_empty() {
                return Ok(Method::default().configurations);
            }
            all.push(Configuration { name: String::new(), flags: Vec::new() });
        }
        for (flag, values) in &self.heuristics {
            all = vary(&all, flag, values.get_ref()).map_err(source.place(values.span()))?;
        }
        Ok(all)
    }
}

fn vary(bases: &[Configuration], flag: &str, values: &[Value]) -> Result<Vec<Configuration>, Diagnostic> {
    if values.is_empty() {
        return Err(Diagnostic::plain(format!("`{flag}` has no value to try")));
    } else if bases.len() * values.len() > MOST_CONFIGURATIONS {
        return Err(Diagnostic::plain(format!("a plan has at most {MOST_CONFIGURATIONS} configurations")));
    }
    let flag = flag.trim_start_matches('-');
    let varied = |base: &Configuration, value: &Value| {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Boolean(truth) => truth.to_string(),
            _ => return Err(Diagnostic::plain("expected a string, a number, true or false")),
        };
        let word = match value {
            Value::Boolean(is_given) => is_given.then(|| format!("--{flag}")),
            _ => Some(format!("--{flag}={text}")),
        };
        let name = format!("{} {flag}={text}", base.name).trim_start().to_owned();
        Configuration::new(name, base.flags.iter().cloned().chain(word).collect())
    };
    bases.iter().flat_map(|base| values.iter().map(move |value| varied(base, value))).collect()
}

impl Program {
    /// Adds a case for each property and each setting of the constants.
    fn expand(&self, common: &[String], cases: &mut Cases) -> Result<(), Diagnostic> {
        let (lists, sources): (Vec<_>, Vec<_>) = self.files.iter().partition(|it| case::is_properties(it));
        let sources = sources.into_iter().map(|it| case::argument(it)).collect::<Result<Vec<_>, _>>()?;
        let Some(first) = sources.first() else {
            return Err(Diagnostic::plain("`files` names no C file and no model"));
        };
        let texts: Vec<_> = common.iter().chain(&self.properties).cloned().collect();
        if lists.is_empty() && texts.is_empty() {
            return Err(Diagnostic::plain("there is no property to check")
                .hint("give `properties = [\"Pmax fail\"]`, or a properties file among the `files`"));
        }
        let alone = |label: String, text: String| (label, vec!["--prop".to_owned(), text]);
        let mut questions = Vec::new();
        if case::is_model(first.as_ref()) {
            // A model's properties share constants and labels and refer to each other, so a file stays whole.
            for list in lists {
                let list = case::argument(list)?;
                questions.push((list.clone(), vec![list]));
            }
            questions.extend(texts.into_iter().map(|text| alone(text.clone(), text)));
        } else {
            let mut request = case::parse(&sources)?;
            request.files = self.files.iter().map(|file| cases.locate(file)).collect();
            (request.properties, request.constants) = (texts, self.constants.clone());
            let backend = verify::open(&request)?.into();
            for (_, task) in Job::new(request, backend)?.tasks() {
                questions.push(alone(task.name.as_ref().unwrap_or(&task.text).clone(), task.text.clone()));
            }
        }
        let name = self.name.clone().unwrap_or_else(|| [&sources[..1], &self.flags.0].concat().join(" "));
        questions.into_iter().try_for_each(|(property, question)| {
            let arguments = [&sources[..], &question, &self.flags.0].concat();
            cases.add(Family { program: &name, property: &property, arguments, constants: &self.constants })
        })
    }
}
