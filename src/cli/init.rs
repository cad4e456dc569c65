//! `qprover init`: a system's file and its properties, to start from.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use diagnostics::Diagnostic;
use indexmap::IndexSet;

use super::{Exit, print};
use crate::request::{FileKind, read_text};

const SYSTEM: &str = "system.toml";
const PROPERTIES: &str = "system.props";
const MOST_MIB: u64 = 16;

/// A file that has a `main`.
struct Program<'a> {
    name: String,
    file: &'a Path,
    /// Whether it looks like a server.
    is_daemon: bool,
}

pub(super) fn run(files: &[PathBuf]) -> Result<Exit, Diagnostic> {
    let (mut programs, mut shared) = (Vec::new(), Vec::new());
    for file in files.iter().collect::<IndexSet<_>>() {
        if FileKind::of(file) != Some(FileKind::Program) || file.to_str().is_none() {
            return Err(Diagnostic::plain(format!("{} is no C file whose name is UTF-8", file.display())));
        }
        let calls = frontend::names_before_brackets(&read_text(file, MOST_MIB)?);
        if calls.contains("main") {
            let is_daemon = calls.contains("listen") || calls.contains("bind") && looks_like_server(file);
            programs.push(Program { name: name(file, &programs), file, is_daemon });
        } else {
            shared.push(file.as_path());
        }
    }
    let Some(last) = programs.len().checked_sub(1) else {
        return Err(Diagnostic::plain("none of the files has a function `main`"));
    };
    // A server must have started when its first packet comes, and some node must be waited for.
    programs.sort_by_key(|program| !program.is_daemon);
    programs[last].is_daemon = false;

    let texts = [(SYSTEM, system(&programs, &shared)), (PROPERTIES, properties(&programs[last].name))];
    if let Some((name, _)) = texts.iter().find(|(name, _)| fs::symlink_metadata(name).is_ok()) {
        return Err(Diagnostic::plain(format!("{name} exists, and is left as it is"))
            .hint("rename it, or use another folder"));
    }
    for (name, text) in texts {
        let file = OpenOptions::new().write(true).create_new(true).open(name);
        let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| Diagnostic::plain(format!("cannot write {name}: {}", error.kind())))?;
    }
    print::plain(&format!(
        "Wrote {SYSTEM} and {PROPERTIES}. Give each node its arguments, and then run\n    qprover {SYSTEM} {PROPERTIES}\n"
    ))?;
    Ok(Exit::Success)
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A client may bind its socket too.
fn looks_like_server(file: &Path) -> bool {
    let stem = stem(file);
    stem.ends_with('d') || ["serv", "srv", "daemon", "receiv"].iter().any(|word| stem.contains(word))
}

/// An identifier that no other program has.
fn name(file: &Path, others: &[Program]) -> String {
    let mut name = stem(file).replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if !name.starts_with(|it: char| it.is_ascii_alphabetic()) || name == "localhost" {
        name.insert_str(0, "node_");
    }
    let numbered = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name}{number}") });
    numbered
        .into_iter()
        .find(|name| others.iter().all(|other| other.name != *name))
        .expect("the names have no end")
}

fn system(programs: &[Program], shared: &[&Path]) -> String {
    let mut text = format!(
        "# Programs on a simulated network:  qprover {SYSTEM} {PROPERTIES}

[constants]          # defaults for --const; each is a macro in every node too
PACKET_LOSS = 0.1

[network]
loss = \"PACKET_LOSS\"
delay_ms = 20        # or [10, 150] for the adversary to pick from, so that packets overtake
# duplicate = 0.01   # a datagram arrives twice
# reset = 0.01       # a write breaks its connection
# short_reads = true # a read on a stream returns any part of what has come
"
    );
    for (index, Program { name, file, is_daemon }) in programs.iter().enumerate() {
        // A JSON string is a TOML string too.
        let quoted = |file: &&Path| serde_json::Value::from(file.to_string_lossy()).to_string();
        let sources: Vec<String> = [*file].iter().chain(shared).map(quoted).collect();
        let (sources, number, first) = (sources.join(", "), index + 1, &programs[0].name);
        text += &format!(
            "
[[node]]
name = \"{name}\"  # it resolves to 192.0.2.{number}
sources = [{sources}]
args = []  # the words after argv[0], such as [\"{first}\", \"7\"]
daemon = {is_daemon}  # if true, the run ends without waiting for it to exit
# files = {{ \"motd\" = \"some text\", \"image\" = {{ size = 1000 }} }}
"
        );
    }
    text
}

fn properties(node: &str) -> String {
    format!(
        "// Questions to {SYSTEM}. Write `{node}::name` for a global of that node.

// How likely is it to fail, under the worst adversary?
\"fails\": Pmax {node}::exit_status != 0

// No run waits for ever, and none fails an assertion.
\"no deadlock\": P<=0 [ F \"deadlock\" ]
\"no error\": P<=0 [ F \"error\" ]

// How long does a run take, on average?
\"time\": R{{\"ms\"}}max
"
    )
}
