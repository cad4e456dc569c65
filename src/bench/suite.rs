//! Models and properties in the PRISM language, laid out as in PRISM's benchmark suite.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::case::{self, Cases, Family, MOST_INPUT_MIB};
use crate::cli::print;
use crate::request::Constants;
use crate::request::read_text;
use diagnostics::{Diagnostic, Place};

/// A model, with the constants that a list gives it. Paths are the plan's.
type Instance = (PathBuf, Vec<Constants>);

struct Suite<'a, 'b> {
    /// For the cases that leave them open.
    constants: &'a [Constants],
    flags: &'a [String],
    cases: &'a mut Cases<'b>,
    /// The constants that some case leaves open.
    open: HashSet<String>,
    has_cases: bool,
}

/// Adds the cases of a folder and those below it, of a list, or of one model.
pub(super) fn read(
    path: &Path,
    constants: &[Constants],
    flags: &[String],
    cases: &mut Cases,
) -> Result<(), Diagnostic> {
    let whole = cases.locate(path);
    let metadata = fs::metadata(&whole).map_err(|error| unreadable(&whole, &error))?;
    let mut suite = Suite { constants, flags, cases, open: HashSet::new(), has_cases: false };
    let mut instances = match path.extension() {
        _ if metadata.is_dir() => suite.walk(path)?,
        _ if case::is_model(path) => vec![(path.to_owned(), Vec::new())],
        None => suite.list(path)?,
        Some(extension) if extension == "csv" => suite.table(path)?,
        Some(_) => {
            return Err(Diagnostic::plain(format!(
                "{} is no plan, model or list of models",
                whole.display()
            ))
            .hint("a plan ends in .toml, and a list is named like `models` or `models.csv`"));
        }
    };
    suite.leave_out_missing(&mut instances);
    instances.iter().try_for_each(|instance| suite.add(instance))?;
    if !suite.has_cases {
        return Err(Diagnostic::plain(format!(
            "{} has no model with a properties file beside it",
            whole.display()
        ))
        .hint("models end in .prism, .pm, .nm or .sm; C programs need a plan in TOML"));
    }
    match constants.iter().flat_map(Constants::names).find(|&name| !suite.open.contains(name)) {
        Some(name) => Err(Diagnostic::plain(format!("no case leaves the constant `{name}` open"))),
        None => Ok(()),
    }
}

impl Suite<'_, '_> {
    fn text(&self, path: &Path) -> Result<String, Diagnostic> {
        read_text(&self.cases.locate(path), MOST_INPUT_MIB)
    }

    /// The files and the folders in a folder, in order. A link to a folder could lead round in a circle.
    fn entries(&self, folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Diagnostic> {
        let whole = self.cases.locate(folder);
        let entries = fs::read_dir(&whole).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = entries.map_err(|error| unreadable(&whole, &error))?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(fs::DirEntry::file_name);
        let those = |wanted: fn(&fs::DirEntry) -> bool| {
            entries.iter().filter(|it| wanted(it)).map(|it| folder.join(it.file_name())).collect()
        };
        Ok((those(|it| it.path().is_file()), those(|it| it.file_type().is_ok_and(|kind| kind.is_dir()))))
    }

    fn walk(&self, folder: &Path) -> Result<Vec<Instance>, Diagnostic> {
        let (files, folders) = self.entries(folder)?;
        let models: Vec<_> = files.iter().filter(|it| case::is_model(it)).collect();
        let [list, table] = ["models", "models.csv"].map(|name| folder.join(name));
        let mut instances = if files.contains(&list) {
            self.list(&list)?
        } else if files.contains(&table) && !models.is_empty() {
            // With no model beside it, the table just sums up those below.
            self.table(&table)?
        } else {
            models.into_iter().map(|model| (model.clone(), Vec::new())).collect()
        };
        for folder in folders {
            instances.extend(self.walk(&folder)?);
        }
        Ok(instances)
    }

    /// A `models` file: line = model switches
    fn list(&self, path: &Path) -> Result<Vec<Instance>, Diagnostic> {
        self.lines(path, |words| instance(path, words[0], switches(&words[1..])?))
    }

    /// A `models.csv`, whose columns come in any order.
    fn table(&self, path: &Path) -> Result<Vec<Instance>, Diagnostic> {
        #[derive(serde::Deserialize)]
        struct Row {
            model_file: String,
            model_consts: String,
        }
        let text = self.text(path)?;
        let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
        let read = |row: csv::Result<Row>| {
            let row = row.map_err(|error| Diagnostic::plain(error.to_string()))?;
            instance(path, &row.model_file, vec![row.model_consts.parse().map_err(Diagnostic::plain)?])
        };
        let rows = reader.deserialize().zip(2..);
        rows.map(|(row, line)| read(row).map_err(|error| self.place(error, path, line))).collect()
    }

    /// PRISM's own lists name a few models that are gone, which must not bar the others.
    fn leave_out_missing(&self, instances: &mut Vec<Instance>) {
        let mut missing = HashSet::new();
        instances.retain(|(model, _)| {
            let whole = self.cases.locate(model);
            let is_there = whole.is_file();
            if !is_there && missing.insert(model.clone()) {
                print::warning(&Diagnostic::plain(format!(
                    "{} is listed, but is not there",
                    whole.display()
                )));
            }
            is_there
        });
    }

    /// Reads the words of each line that is neither empty nor a comment.
    fn lines<T>(
        &self,
        path: &Path,
        read: impl Fn(&[&str]) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let text = self.text(path)?;
        let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).zip(1..);
        lines
            .filter(|(words, _)| words.first().is_some_and(|first| !first.starts_with('#')))
            .map(|(words, line)| read(&words).map_err(|error| self.place(error, path, line)))
            .collect()
    }

    fn place(&self, error: Diagnostic, path: &Path, line: u32) -> Diagnostic {
        let file = self.cases.locate(path).display().to_string();
        error.at(Place::Line { file, line })
    }

    /// Pairs a model with each properties file beside it, but for those named after another model.
    fn add(&mut self, (model, given): &Instance) -> Result<(), Diagnostic> {
        let (files, _) = self.entries(model.parent().unwrap_or(model))?;
        let (program, open_in_model) = (case::argument(model)?, open_constants(&self.text(model)?));
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let others = files.iter().filter(|it| case::is_model(it) && name(it) != name(model));
        let others: Vec<_> = others.map(|other| name(other) + ".").collect();
        let is_for_another = |file: &Path| others.iter().any(|other| name(file).starts_with(other));
        for file in files.iter().filter(|it| case::is_properties(it) && !is_for_another(it)) {
            let open_in_file = open_constants(&self.text(file)?);
            let variants = file.with_added_extension("args");
            let mut variants =
                if files.contains(&variants) { self.lines(&variants, switches)? } else { vec![] };
            variants.resize(variants.len().max(1), Vec::new());
            for variant in variants {
                let mut constants = [&given[..], &variant].concat();
                let mut open: HashSet<_> = open_in_model.iter().chain(&open_in_file).cloned().collect();
                constants.iter().flat_map(Constants::names).for_each(|name| _ = open.remove(name));
                constants.extend(self.constants.iter().map(|it| it.only(|name| open.contains(name))));
                let arguments = [&[program.clone(), case::argument(file)?], self.flags].concat();
                self.cases.add(Family {
                    program: &program,
                    property: &name(file),
                    arguments,
                    constants: &constants,
                })?;
                self.open.extend(open);
                self.has_cases = true;
            }
        }
        Ok(())
    }
}

fn instance(list: &Path, model: &str, constants: Vec<Constants>) -> Result<Instance, Diagnostic> {
    if case::is_model(model.as_ref()) {
        Ok((list.with_file_name(model), constants))
    } else {
        Err(Diagnostic::plain(format!("expected a model (.prism, .pm, .nm or .sm), found `{model}`")))
    }
}

/// switches = {"-const" constants}
fn switches(words: &[&str]) -> Result<Vec<Constants>, Diagnostic> {
    let switch = |pair: &[&str]| match pair {
        ["-const" | "--const", constants] => constants.parse().map_err(Diagnostic::plain),
        _ => Err(Diagnostic::plain(format!("expected `-const NAME=VALUE,...`, found `{}`", pair.join(" ")))
            .hint("PRISM's other switches are not read")),
    };
    words.chunks(2).map(switch).collect()
}

/// The names in declarations such as `const double T;`. The job, not the plan, is to fail on a text that does
/// not parse, so this just looks at words.
fn open_constants(text: &str) -> Vec<String> {
    let code: Vec<_> = text.lines().filter_map(|line| line.split("//").next()).collect();
    let open = |statement: &str| match statement.split_whitespace().collect::<Vec<_>>()[..] {
        [.., "const" | "rate" | "prob", name] | [.., "const", _, name] => Some(name.to_owned()),
        _ => None,
    };
    code.join("\n").split(';').filter_map(open).collect()
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::plain(format!("cannot read {}: {error}", path.display()))
}
