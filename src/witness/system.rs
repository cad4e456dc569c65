//! A system's run as a C file, with which the natively compiled nodes repeat it in one process.
//!
//! The file has two parts. With `QPROVER_NODE` defined it is the simulated host, with which each node is linked to a
//! shared object of its own. Otherwise it is the network, which loads those and takes the run's draws in order.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use abstraction::{Pick, Picked, Run};
use diagnostics::{Diagnostic, Place};
use frontend::HEADERS;
use frontend::cfg::Role;
use frontend::system::{HOST, NETWORK_FILE, Node, System};
use indexmap::IndexSet;

use super::recipe::{COMMON, PRELUDES, flags, line, operand};
use super::text::literal;
use crate::outcome::explanation::{Explanation, probability, subject};
use crate::outcome::timeline::picked_files;
use crate::output::{Outputs, WITNESS_MARK};

/// Returns the warnings, and a note on how to replay the run.
pub(super) fn save(
    path: &Path,
    property: &str,
    (system, explanation, run): (&System, &Explanation, &Run),
    outputs: &mut Outputs,
) -> (Vec<Diagnostic>, Option<Diagnostic>) {
    if !outputs.write(path, render(property, system, explanation, run)) {
        return (Vec::new(), None);
    }
    let unset =
        run.picks.iter().filter(|pick| pick.matters && draw(pick).is_none() && pick.call.0 != NETWORK_FILE);
    let unset = unset.map(|pick| {
        Diagnostic::plain(format!("the witness depends on {}, which a replay cannot set", subject(pick)))
            .at(Place::Line { file: pick.step.file.clone(), line: pick.step.line })
    });
    let mut warnings: IndexSet<Diagnostic> = unset.collect();
    let words = |words: &[&str]| COMMON.iter().chain(words).map(OsString::from).collect::<Vec<_>>();
    let object = operand(&path.with_added_extension("o"));
    let host = vec![operand(path), "-o".into(), object.clone()];
    let mut steps = vec![[words(&["-fPIC", "-DQPROVER_NODE", "-x", "c", "-c"]), host].concat()];
    for node in &system.nodes {
        let prelude = prelude(node).unwrap_or_else(|error| {
            warnings.insert(
                Diagnostic::plain(format!("`cc` cannot build the node `{}`", node.name))
                    .note(error.to_string()),
            );
            PRELUDES[0]
        });
        let shared = words(&[prelude, &["-fPIC", "-shared", "-Wl,-Bsymbolic"]].concat());
        steps.push([shared, inputs(node), vec![object.clone(), "-o".into(), library(node).into()]].concat());
    }
    steps.push([words(&["-rdynamic", "-x", "c"]), vec![operand(path)]].concat());
    let builds: String = steps.iter().map(|step| line("cc", step) + " &&\n").collect();
    let hint =
        format!("with the header from `qprover --print-header > qprover.h`, replay it by\n{builds}./a.out");
    (
        warnings.into_iter().collect(),
        Some(Diagnostic::plain(format!("{} holds a run for {property}", path.display())).hint(hint)),
    )
}

fn library(node: &Node) -> String {
    format!("./replay-{}.so", node.name)
}

fn inputs(node: &Node) -> Vec<OsString> {
    let sources = node.program.files.iter().map(|file| operand(file));
    if node.program.files.is_empty() {
        Vec::new()
    } else {
        flags(&node.program).into_iter().chain(sources).collect()
    }
}

/// The least that `cc` needs before the node's files. Nothing is built.
fn prelude(node: &Node) -> io::Result<&'static [&'static str]> {
    if node.program.files.is_empty() {
        return Ok(&[]);
    }
    node.program.host_flags().map_err(|cause| io::Error::other(cause.message))?;
    let (folder, mut log) = (tempfile::tempdir()?, String::new());
    fs::write(folder.path().join(HEADERS[0].0), HEADERS[0].1)?;
    for prelude in PRELUDES.into_iter().rev() {
        let mut command = Command::new("cc");
        command
            .env("LC_ALL", "C")
            .args(["-w", "-fsyntax-only", "-I"])
            .arg(folder.path())
            .args(COMMON)
            .args(prelude);
        let output = command.args(inputs(node)).stdin(Stdio::null()).output()?;
        if output.status.success() {
            return Ok(prelude);
        }
        log += &String::from_utf8_lossy(&output.stderr);
    }
    Err(io::Error::other(log.lines().find(|line| line.contains("error: ")).unwrap_or("the compiler failed")))
}

/// The name and the result, if it is a call of `coin` or one of its kin.
fn draw(pick: &Pick) -> Option<(&str, u64)> {
    let label = pick.label.as_ref().filter(|label| label.role == Role::Draw)?;
    let value = match pick.what {
        Picked::Coin { value, .. } => value.into(),
        Picked::Below { value, .. } => value,
        Picked::Any(value) => value.bits as u64,
        Picked::Bytes(_) => return None,
    };
    Some((&label.name, value))
}

fn render(property: &str, system: &System, explanation: &Explanation, run: &Run) -> String {
    let draws = run.picks.iter().filter_map(draw);
    let draws: String =
        draws.map(|(name, value)| format!("    {{{}, {value}u}},\n", literal(name))).collect();
    let files = picked_files(run).map(|bytes| {
        let size = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        format!("    {{{}, {size}}},\n", literal(&bytes[..size]))
    });
    let files: String = files.collect();
    let nodes: String = system.nodes.iter().map(launch).collect();
    let is_name = |name: &&String| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let stubs: String =
        explanation.stubs.keys().filter(is_name).map(|name| format!("qprover_stub({name})\n")).collect();
    let wording = explanation.sought.wording();
    let about = literal(format!("{property}: one of the {wording}, with probability {}", probability(run)));
    let [node_head, node_tail] = halves(include_str!("node.c"));
    let [network_head, network_tail] = halves(include_str!("network.c"));
    let network = system.network_text();
    format!(
        "{WITNESS_MARK}1, of a system. qprover printed the commands that replay it when it wrote this file. */
#ifdef QPROVER_NODE
{node_head}{HOST}{node_tail}{stubs}#else
{network_head}{network}
static const char qprover_about[] = {about};
static const struct qprover_draw qprover_draws[] = {{\n{draws}    {{0}}\n}};
static const struct qprover_file qprover_files[] = {{\n{files}    {{0}}\n}};
static struct qprover_node qprover_nodes[] = {{\n    {{0}},\n{nodes}}};
{network_tail}#endif
"
    )
}

/// What comes before the model, and what comes after it.
fn halves(text: &str) -> [&str; 2] {
    text.split_once("/* The model comes here. */\n").expect("the text has the mark").into()
}

fn launch(node: &Node) -> String {
    let entry = &node.program.entry;
    let list = |words: &mut dyn Iterator<Item = &[u8]>| {
        format!(
            "(char *[]){{{}0}}",
            words.map(|word| format!("(char[]){{{}}}, ", literal(word))).collect::<String>()
        )
    };
    let arguments = list(&mut entry.name.iter().chain(&entry.arguments).map(|word| word.as_encoded_bytes()));
    let environment = list(&mut entry.environment.iter().map(String::as_bytes));
    let (library, function) = (literal(library(node)), literal(entry.function.as_deref().unwrap_or("main")));
    format!("    {{{library}, {function}, {arguments}, {environment}}},\n")
}
