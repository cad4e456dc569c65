//! The text of a witness: a table of steps, the code that takes them, and stand-ins for what has no definition.

use std::fmt::Write;

use abstraction::{Integer, Pick, Picked, Run};
use frontend::cfg::Role;
use frontend::{Entry, Model, PRELUDE};
use indexmap::IndexSet;

use crate::outcome::explanation::{Explanation, probability, returned_argument, subject};
use crate::output::WITNESS_MARK;

/// It starts with the format's version.
const HEAD: &str = "1. To replay it:
 *
 *     qprover --print-header > qprover.h
 *     cc -g -DQPROVER_REPLAY -I. -include qprover.h PROGRAM.c THIS_FILE.c && ./a.out
 *
 * A program may need other flags. qprover printed the right ones when it wrote this file.
 */
enum role { qprover_draw, qprover_argument, qprover_errno, qprover_result, qprover_object, qprover_alias, qprover_variable, qprover_model, qprover_end };

static const struct step {
    enum role role;
    const char *name; /* at the end, what the run rests on that a replay cannot set */
    const char *text, *file;
    int line;
    long site; /* grows along a line */
    double argument; /* of the call, or which argument or variable it is */
    unsigned long long value; /* for memory, how many of its bytes follow; the rest are 0 */
    unsigned long size;
    const char *bytes;
} qprover_steps[] = {
";

/// A struct of up to so many bytes is returned in one register.
const REGISTER_BYTES: usize = 8;
/// The entry function gets so many arguments.
const MOST_ARGUMENTS: usize = 16;

/// How a replay brings a choice about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    /// A step of a call, with its `enum role`, that gives a value.
    Value(&'static str),
    /// One that fills memory or gives its address, with the index of the argument or the variable.
    Memory(&'static str, usize),
    Definition,
    /// An argument of the entry function, with its place among those that are not floating-point.
    Parameter(usize),
}

/// Each choice of the run, with its means if a replay can set it.
fn plan(run: &Run) -> impl Iterator<Item = (&Pick, Option<Means>)> {
    let labels = run.picks.iter().filter_map(|pick| pick.label.as_deref());
    let variables: Vec<&str> =
        labels.filter(|label| label.role == Role::Undefined).map(|label| &*label.name).collect();
    run.picks.iter().map(move |pick| (pick, means(pick, &variables)))
}

fn means(pick: &Pick, variables: &[&str]) -> Option<Means> {
    let label = pick.label.as_ref()?;
    Some(match (label.role, &pick.what) {
        (_, Picked::Bytes(_)) if is_in_model(pick) => Means::Memory("model", 0),
        _ if is_in_model(pick) => Means::Value("model"),
        (Role::Pointer(_), Picked::Bytes(_)) => Means::Memory("object", 0),
        _ if let Some(index) = returned_argument(pick) => Means::Memory("alias", index),
        (Role::Changed, _) => {
            Means::Memory("variable", variables.iter().position(|&name| name == label.name)?)
        }
        (Role::Result | Role::Draw, Picked::Bytes(bytes)) if bytes.len() > REGISTER_BYTES => return None,
        (Role::Result | Role::Pointer(_), _) => Means::Value("result"),
        (Role::Draw, _) => Means::Value("draw"),
        (Role::Errno, _) => Means::Value("errno"),
        (Role::Argument(index), _) => Means::Memory("argument", index),
        (Role::Undefined, _) => Means::Definition,
        (Role::Parameter { register, .. }, _) if register < MOST_ARGUMENTS => Means::Parameter(register),
        (Role::Parameter { .. } | Role::Stop | Role::Uninitialised, _) => return None,
    })
}

/// Whether a model that the replay runs makes the choice.
fn is_in_model(pick: &Pick) -> bool {
    let model = pick.label.as_ref().and_then(|label| Model::defining(&label.name));
    model.is_some_and(|model| model.is_replayed() && pick.call.0.starts_with('<'))
}

/// The choices that matter, and that a replay cannot set.
pub(super) fn unset(run: &Run) -> impl Iterator<Item = &Pick> {
    plan(run).filter(|(pick, means)| pick.matters && means.is_none()).map(|(pick, _)| pick)
}

pub(super) fn render(property: &str, entry: &Entry, explanation: &Explanation, run: &Run) -> String {
    let mut text = format!("{WITNESS_MARK}{HEAD}");
    text.extend(plan(run).filter_map(|(pick, means)| step(pick, means?)));
    let about = format!(
        "{property}: one of the {}, with probability {}",
        explanation.sought.wording(),
        probability(run)
    );
    let (about, file, line) = (literal(about), literal(&run.end.file), run.end.line);
    let name = |pick: &Pick| format!("{} at {}:{}", subject(pick), pick.step.file, pick.step.line);
    let unset = literal(unset(run).next().map(name).unwrap_or_default());
    _ = writeln!(text, "    {{qprover_end, {unset}, {about}, {file}, {line}, 0, 0, 0, 0, 0}},\n}};\n");
    text += include_str!("replay.c");
    // Those that qprover.h defines are static there, so a stub of one does no harm.
    let mut models = IndexSet::new();
    for (number, (symbol, name)) in explanation.stubs.iter().enumerate() {
        // A program may mean a function of its own by a name that has a model.
        let is_own =
            |pick: &Pick| pick.label.as_ref().is_some_and(|it| it.name == *name) && !is_in_model(pick);
        let model = Model::defining(name).filter(|it| it.is_replayed() && !run.picks.iter().any(is_own));
        let kind = if model.is_some() { "MODEL" } else { "STUB" };
        _ = writeln!(text, "QPROVER_{kind}({number}, {}, {})", literal(name), literal(symbol));
        models.extend(model);
    }
    let variables = plan(run).filter(|(_, means)| *means == Some(Means::Definition));
    let mut addresses = String::new();
    for (number, (pick, _)) in variables.enumerate() {
        let Some(label) = &pick.label else { continue };
        _ = write!(addresses, "qprover_variable_{number}, ");
        let (symbol, bytes) = (literal(label.renamed.as_ref().unwrap_or(&label.name)), bytes(&pick.what));
        _ = writeln!(
            text,
            "QPROVER_VARIABLE({number}, {symbol}, {}, {})",
            bytes.len(),
            literal(used(&bytes))
        );
    }
    _ = writeln!(text, "char *const qprover_variables[] = {{{addresses}0}};");
    text.extend(start(entry, explanation, run));
    text += &surroundings(entry);
    let resolver = Model::defining("getaddrinfo").filter(|_| explanation.resolves);
    if resolver.is_some() || !models.is_empty() {
        text += include_str!("resolver.c");
        // The program gets just those that it calls, so the rest of the process keeps the real ones.
        let names = models.iter().flat_map(|model| model.names());
        text.extend(names.map(|name| format!("#define {name} qprover_own_{name}\n")));
        text.extend(PRELUDE.iter().chain(models).chain(resolver).flat_map(|model| ["\n", model.text]));
    }
    text
}

/// The name and the environment that the program starts with.
fn surroundings(entry: &Entry) -> String {
    let name = entry.name.as_ref().map_or("0".to_owned(), |name| literal(name.as_encoded_bytes()));
    let variables: String =
        entry.environment.iter().map(|it| format!("(char[]){{{}}}, ", literal(it))).collect();
    format!("QPROVER_SURROUNDINGS({name}, {variables}0)\n")
}

/// The call of an entry function that is not `main`.
fn start(entry: &Entry, explanation: &Explanation, run: &Run) -> Option<String> {
    let name = entry.function.as_deref().filter(|&name| name != "main")?;
    let mut arguments = vec!["0L".to_owned(); MOST_ARGUMENTS];
    if !entry.arguments.is_empty() {
        arguments.splice(..3, ["argc", "argv", "envp"].map(str::to_owned));
    }
    for (pick, means) in plan(run) {
        if let (Some(Means::Parameter(register)), Picked::Any(value)) = (means, &pick.what) {
            arguments[register] = format!("{}UL", value.bits as u64);
        }
    }
    let status = u8::from(explanation.has_status);
    Some(format!("QPROVER_ENTRY({}, {status}, {})\n", literal(name), arguments.join(", ")))
}

fn step(pick: &Pick, means: Means) -> Option<String> {
    let (label, all) = (pick.label.as_ref()?, bytes(&pick.what));
    let (role, argument, value, size, memory) = match means {
        Means::Value(role) => {
            let argument = match pick.what {
                Picked::Coin { heads, .. } => heads,
                Picked::Below { count, .. } => count as f64,
                Picked::Any(_) | Picked::Bytes(_) => 0.0,
            };
            (role, argument, all.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), 0, &[][..])
        }
        Means::Memory(role, index) => (role, index as f64, used(&all).len() as u64, all.len(), used(&all)),
        Means::Definition | Means::Parameter(_) => return None,
    };
    let [name, text, file] = [&label.name, &subject(pick), &pick.call.0].map(literal);
    let (line, site, memory) = (pick.call.1, label.offset, literal(memory));
    Some(format!(
        "    {{qprover_{role}, {name}, {text}, {file}, {line}, {site}, {argument:?}, {value}u, {size}, {memory}}},\n"
    ))
}

/// An outcome as memory holds it.
fn bytes(what: &Picked) -> Vec<u8> {
    match *what {
        Picked::Coin { value, .. } => vec![value.into()],
        Picked::Below { value, .. } => value.to_le_bytes().into(),
        Picked::Any(Integer { bits, width, .. }) => bits.to_le_bytes()[..width.div_ceil(8) as usize].into(),
        Picked::Bytes(ref bytes) => bytes.clone(),
    }
}

/// Without the zeros at the end.
fn used(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// A C string. Octal escapes have at most three digits, so they never run into what follows.
pub(super) fn literal(bytes: impl AsRef<[u8]>) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\?".contains(&byte);
    let escape =
        |&byte: &u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", bytes.as_ref().iter().map(escape).collect::<String>())
}
