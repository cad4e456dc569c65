//! Include paths and macros from a JSON compilation database.
//!
//! No command in it is run, and just the flags named here reach the preprocessor, so a database cannot make it
//! load a plug-in or write a file.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{read_text, unreadable};
use crate::message::Message;

/// In the order in which a compiler searches their folders.
const FOLDER_FLAGS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];
const HEADER_FLAGS: [&str; 2] = ["-include", "-imacros"];
const MACRO_FLAGS: [&str; 2] = ["-D", "-U"];

/// The starts of flags with which types are not those of x86-64 Linux.
const LAYOUT_FLAGS: [&str; 8] = [
    "-m16",
    "-m32",
    "-mx32",
    "-funsigned-char",
    "-fno-signed-char",
    "-fshort-enums",
    "-fshort-wchar",
    "-fpack-struct",
];

const MOST_MIB: u64 = 256;

/// More than this many for one command means that they name each other.
const MOST_RESPONSE_FILES: usize = 100;

/// What a database says of the C files of one program.
#[derive(Clone, Debug, Default)]
pub(crate) struct CompileCommands {
    /// For the preprocessor, by the path that the user gave. Every path in them is absolute.
    pub(crate) flags: BTreeMap<PathBuf, Vec<OsString>>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) assumptions: Vec<Message>,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl CompileCommands {
    pub(super) fn read(database: &Path, files: &[PathBuf]) -> Result<Self, Message> {
        let (name, entries) = (database.display(), entries(database)?);
        let mut found = Self::default();
        for file in files {
            let (real, shown) = (file.canonicalize().map_err(|it| unreadable(file, &it))?, file.display());
            let commands = entries.iter().filter(|entry| entry.file == real).map(|entry| {
                let words = entry.words().map_err(|it| it.note(Some(format!("for {shown} in {name}"))))?;
                Ok((preprocessor_flags(&words, &entry.directory), words))
            });
            let mut commands = commands.collect::<Result<Vec<_>, Message>>()?.into_iter();
            let Some((flags, words)) = commands.next() else { continue };
            if commands.any(|(other, _)| other != flags) {
                let text = format!("{name} compiles {shown} in several ways, of which the first is checked");
                found.warnings.push(Message::new(text));
            }
            found.warnings.extend(doubts(&words, &flags).map(|it| Message::new(format!("{name} {it}"))));
            found.flags.insert(file.clone(), flags);
        }

        // A harness is in no build, but must see the headers as the code under test does.
        let Some(listed) = files.iter().find(|&file| found.flags.contains_key(file)) else {
            return Err(Message::new(format!("{name} has no entry for any of the C files"))
                .hint("if the sources have moved since it was written, generate it again"));
        };
        for file in files {
            if !found.flags.contains_key(file) {
                found.flags.insert(file.clone(), found.flags[listed].clone());
                let (file, listed) = (file.display(), listed.display());
                let text =
                    format!("{file} is not in {name}, and takes the include paths and macros of {listed}");
                found.assumptions.push(Message::new(text));
            }
        }
        Ok(found)
    }
}

/// The entries whose files exist, with absolute folders and canonical files.
fn entries(database: &Path) -> Result<Vec<Entry>, Message> {
    let entries: Vec<Entry> = serde_json::from_str(&read_text(database, MOST_MIB)?).map_err(|error| {
        Message::new(format!("{} is not a compilation database: {error}", database.display()))
            .hint("`cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` and `bear -- make` write one")
    })?;
    let mut home = std::path::absolute(database).map_err(|error| unreadable(database, &error))?;
    home.pop();
    let resolve = |entry: Entry| {
        let directory = home.join(&entry.directory);
        Some(Entry { file: directory.join(&entry.file).canonicalize().ok()?, directory, ..entry })
    };
    Ok(entries.into_iter().filter_map(resolve).collect())
}

impl Entry {
    /// The command's words, with response files read, and what is passed on to a later stage unwrapped.
    fn words(&self) -> Result<Vec<String>, Message> {
        let split =
            |text: &str| shlex::split(text).ok_or(Message::new("a command has an unclosed quotation"));
        let mut pending = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => split(command)?,
            (None, None) => return Err(Message::new("an entry has neither `arguments` nor `command`")),
        };
        pending.reverse();
        let (mut words, mut response_files) = (Vec::new(), 0);
        while let Some(word) = pending.pop() {
            if let Some(file) = word.strip_prefix('@') {
                response_files += 1;
                if response_files > MOST_RESPONSE_FILES {
                    return Err(Message::new(format!(
                        "a command reads over {MOST_RESPONSE_FILES} response files"
                    )));
                }
                pending.extend(split(&read_text(&self.directory.join(file), MOST_MIB)?)?.into_iter().rev());
            } else if let Some(list) = word.strip_prefix("-Wp,") {
                words.extend(list.split(',').map(str::to_owned));
            } else if let Some(header) = word.strip_prefix("--include=") {
                words.extend(["-include", header].map(str::to_owned));
            } else if !matches!(&*word, "-Xclang" | "-Xpreprocessor") {
                words.push(word);
            }
        }
        Ok(words)
    }
}

/// Each flag is followed by its value.
fn preprocessor_flags(words: &[String], directory: &Path) -> Vec<OsString> {
    let mut words = words.iter().map(String::as_str).filter(|&word| word != "-include-pch");
    let mut pairs = Vec::new();
    while let Some(word) = words.next() {
        let mut known = FOLDER_FLAGS.into_iter().chain(HEADER_FLAGS).chain(MACRO_FLAGS);
        match known.find_map(|flag| Some((flag, word.strip_prefix(flag)?))) {
            Some((flag, "")) => pairs.extend(words.next().map(|value| (flag, value))),
            joined => pairs.extend(joined),
        }
    }
    let searched = FOLDER_FLAGS.iter().flat_map(|flag| pairs.iter().filter(move |pair| pair.0 == *flag));
    let searched: Vec<_> = std::iter::once("").chain(searched.map(|pair| pair.1)).collect();
    let resolve = |flag, value: &str| {
        if FOLDER_FLAGS.contains(&flag) {
            directory.join(value).into()
        } else if HEADER_FLAGS.contains(&flag) {
            // What is in none of these folders is a system header.
            let mut candidates = searched.iter().map(|folder| directory.join(folder).join(value));
            candidates.find(|path| path.is_file()).map_or(value.into(), OsString::from)
        } else {
            value.into()
        }
    };
    pairs.iter().flat_map(|&(flag, value)| [flag.into(), resolve(flag, value)]).collect()
}

/// The ways in which a result may not mean what the user expects.
fn doubts(words: &[String], flags: &[OsString]) -> impl Iterator<Item = String> {
    let is_ndebug = |value: &OsString| value.to_string_lossy().split('=').next() == Some("NDEBUG");
    let last = flags.chunks(2).rfind(|pair| is_ndebug(&pair[1]));
    let ndebug =
        last.filter(|pair| pair[0] == "-D").map(|_| "defines NDEBUG, so no `assert` is checked".into());
    let layout = words.iter().filter(|word| LAYOUT_FLAGS.iter().any(|flag| word.starts_with(flag)));
    layout
        .map(|word| format!("has `{word}`, which is ignored: types are those of x86-64 Linux"))
        .chain(ndebug)
}
