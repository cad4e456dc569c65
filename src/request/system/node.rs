//! `[[node]]`.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use diagnostics::Diagnostic;
use frontend::system::{Contents, Node};
use frontend::{Database, Entry, Input, Target};
use indexmap::IndexSet;

use super::Described;
use super::value::{Context, Table, Value, is_identifier};
use crate::request::{ProgramOptions, read_text};

const MOST_NODES: usize = 64;
const MOST_FILE_BYTES: u64 = 64 << 20;

const KEYS: [&str; 14] = [
    "name",
    "address",
    "sources",
    "include_dirs",
    "defines",
    "includes",
    "compile_commands",
    "entry",
    "args",
    "env",
    "stdin",
    "files",
    "start_ms",
    "daemon",
];

/// Adds the node after those that the system has.
pub(super) fn add(
    described: &mut Described,
    whole: &Value,
    options: &ProgramOptions,
) -> Result<(), Diagnostic> {
    let (table, others) = (whole.table(&KEYS)?, &described.system.nodes);
    if others.len() == MOST_NODES {
        return Err(whole.refuse(format!("a system has at most {MOST_NODES} nodes")));
    }
    let name = name(&table.require("name")?, others)?;
    let address = table.read("address", address)?.unwrap_or(Ipv4Addr::new(192, 0, 2, others.len() as u8 + 1));
    if let Some(other) = others.iter().find(|other| other.address == address) {
        let value = table.get("address").unwrap_or(whole.clone());
        let error =
            value.refuse(format!("the address {address} is given twice: `{}` already has it", other.name));
        return Err(error.hint("unless it has an `address`, the Nth node has 192.0.2.N"));
    }
    let mut program = program(&table, whole.context, name, options)?;
    if let Some(value) = table.get("compile_commands").filter(|_| !program.files.is_empty()) {
        let database = Database::read(&value.path()?, &program.files, None, read_text);
        let database =
            database.map_err(|error| Diagnostic { place: error.place.or(Some(value.place())), ..error })?;
        described.warnings.extend(database.warnings);
        described.assumptions.extend(database.assumptions);
        program.compilations = database.compilations;
    }
    described.system.nodes.push(Node {
        name: name.to_owned(),
        place: Some(whole.place()),
        address,
        program,
        stdin: table.read("stdin", Value::text)?.unwrap_or_default().to_owned(),
        files: table.read("files", files)?.unwrap_or_default(),
        start: table.read("start_ms", Value::microseconds)?.unwrap_or_default(),
        is_daemon: table.read("daemon", Value::flag)?.unwrap_or_default(),
    });
    Ok(())
}

/// Host names are compared without regard to case.
fn name<'a>(value: &Value<'a>, others: &[Node]) -> Result<&'a str, Diagnostic> {
    let name = value.text()?;
    if !is_identifier(name) {
        Err(value.refuse(format!("the name `{name}` is no C identifier")).hint("use letters, digits and `_`"))
    } else if name.eq_ignore_ascii_case("localhost") {
        Err(value.refuse("every node already has the name `localhost` for itself"))
    } else if others.iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
        Err(value.refuse(format!("two nodes have the name `{name}`")))
    } else {
        Ok(name)
    }
}

fn address(value: &Value) -> Result<Ipv4Addr, Diagnostic> {
    let text = value.text()?;
    let address: Ipv4Addr = text.parse().map_err(|_| value.refuse(format!("`{text}` is no IPv4 address")))?;
    if matches!(address.octets(), [0 | 127 | 224.., ..] | [.., 255]) {
        return Err(value
            .refuse(format!("no host can have {address}, which is for broadcast, multicast or loopback")));
    }
    Ok(address)
}

fn program(
    table: &Table,
    context: &Context,
    name: &str,
    options: &ProgramOptions,
) -> Result<Input, Diagnostic> {
    let files: IndexSet<PathBuf> = table.each("sources", sources)?.into_iter().flatten().collect();
    let defines = table.each("defines", |value| define(value, context))?;
    let Context { file, setting } = context;
    let defaults = file.defaults.iter().filter(|(name, _)| setting.get(name).is_none());
    let constants = defaults.map(|(name, text)| format!("{name}={text}")).chain(setting.defines());
    let target = Target::default();
    Ok(Input {
        files: files.into_iter().collect(),
        include_dirs: [table.each("include_dirs", Value::path)?, options.include_dirs.clone()].concat(),
        defines: defines.into_iter().chain(options.defines.iter().cloned()).chain(constants).collect(),
        includes: [table.each("includes", Value::path)?, options.includes.clone()].concat(),
        compilations: Default::default(),
        target: if options.wrapv || options.assume_no_ub { target.wrapping() } else { target },
        entry: Entry {
            function: table.read("entry", Value::word)?.map(str::to_owned),
            name: Some(name.into()),
            arguments: table.each("args", argument)?.into_iter().map(Into::into).collect(),
            environment: table.read("env", environment)?.unwrap_or_default(),
        },
    })
}

/// The files that one item of `sources` matches, in alphabetical order.
fn sources(value: &Value) -> Result<Vec<PathBuf>, Diagnostic> {
    let (pattern, path) = (value.word()?, value.path()?);
    if path.is_file() {
        return Ok(vec![path]);
    }
    let folder = PathBuf::from(glob::Pattern::escape(&value.context.file.folder.to_string_lossy()));
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(&folder.join(pattern).to_string_lossy(), options)
        .map_err(|error| value.refuse(format!("`{pattern}` is no valid pattern: {}", error.msg)))?;
    let files: Vec<PathBuf> = matches.flatten().filter(|path| path.is_file()).collect();
    if files.is_empty() {
        let error = value.refuse(format!("`{pattern}` matches no file"));
        return Err(error.hint("a path is relative to the system's file"));
    }
    Ok(files)
}

fn define(value: &Value, Context { file, setting }: &Context) -> Result<String, Diagnostic> {
    let text = value.word()?;
    let name = text.split(['=', '(']).next().unwrap_or_default();
    if !is_identifier(name) || text.contains(['\n', '\r']) {
        Err(value.refuse("a definition is `NAME` or `NAME=VALUE`, on one line"))
    } else if file.constant(setting, name).is_some() {
        Err(value.refuse(format!("`{name}` is set twice: it is a constant, and so a macro in every node")))
    } else {
        Ok(text.to_owned())
    }
}

/// The word with the text of each `${constant}`.
fn argument(value: &Value) -> Result<String, Diagnostic> {
    let mut rest = value.word().map_err(|error| error.hint("put each word in quotes"))?;
    let mut word = String::new();
    while let Some((before, after)) = rest.split_once("${") {
        let (name, after) = after.split_once('}').ok_or_else(|| value.refuse("this `${` has no `}`"))?;
        word.extend([before, value.constant(name)?]);
        rest = after;
    }
    Ok(word + rest)
}

fn environment(value: &Value) -> Result<Vec<String>, Diagnostic> {
    let variable = |(name, value): (&str, Value)| {
        if name.is_empty() || name.contains(['=', '\0']) {
            return Err(value.refuse_key(format!("`{name}` cannot be the name of a variable")));
        }
        Ok(format!("{name}={}", value.word()?))
    };
    value.entries()?.into_iter().map(variable).collect()
}

/// A path is kept as the host looks it up, with no `./` at its start.
fn files(value: &Value) -> Result<Vec<(String, Contents)>, Diagnostic> {
    let mut files: Vec<(String, Contents)> = Vec::new();
    for (written, value) in value.entries()? {
        let path = written.trim_start_matches("./");
        let mut parts = path.strip_prefix('/').unwrap_or(path).split('/');
        if parts.any(|part| matches!(part, "" | "." | "..")) || path.contains('\0') {
            return Err(value.refuse_key(format!(
                "the path `{written}` must name a file, with no `.`, `..` or `//` in it"
            )));
        }
        let is_within =
            |a: &str, b: &str| a.strip_prefix(b).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        if let Some((other, _)) =
            files.iter().find(|(other, _)| is_within(other, path) || is_within(path, other))
        {
            return Err(value.refuse_key(format!("the path `{written}` clashes with `{other}`")));
        }
        let contents = if value.is_table() {
            let hint = "put a path that has a dot in quotes";
            Contents::Any(
                value
                    .table(&["size"])
                    .map_err(|error| error.hint(hint))?
                    .require("size")?
                    .bytes(MOST_FILE_BYTES)?,
            )
        } else {
            Contents::Text(value.text()?.to_owned())
        };
        files.push((path.to_owned(), contents));
    }
    Ok(files)
}
