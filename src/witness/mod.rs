//! A run as a C file, with which the natively compiled program repeats it.
//!
//! The file holds its own replay code, and its one tie to `qprover.h` is the function `qprover_replay`. So a
//! witness works with every later header, whatever later witnesses look like.

use std::fmt::Write;
use std::path::Path;

use abstraction::{Pick, Picked, Run};
use frontend::cfg::Role;
use indexmap::IndexSet;

use crate::answer::Findings;
use crate::explanation::{Explanation, probability, subject};
use crate::job::Job;
use crate::message::{Location, Message};
use crate::output::{self, WITNESS_MARK};

/// It starts with the format's version.
const HEAD: &str = "1. To replay it:
 *
 *     qprover --print-header > qprover.h
 *     cc -g -DQPROVER_REPLAY -I. -include qprover.h PROGRAM.c THIS_FILE.c && ./a.out
 */
enum role { DRAW, ARGUMENT, ERRNO, RESULT, OBJECT, END };

static const struct step {
    enum role role;
    const char *name, *text, *file;
    int line;
    double argument; /* of the call, or which argument is written through */
    unsigned long long value; /* for memory, how many of its bytes follow; the rest are 0 */
    unsigned long size;
    const char *bytes;
} steps[] = {
";

/// Saves the likeliest run of the first violated threshold, or else of the first result that has one.
/// Returns the warnings.
pub(crate) fn save(path: &Path, job: &Job, findings: &Findings) -> Result<Vec<Message>, Message> {
    let explained = job.rows().zip(&findings.answers).filter_map(|((task, _), answer)| {
        let explanation = answer.explanation.as_ref()?;
        Some((answer.status != games::Status::Violated, &task.text, explanation, explanation.runs.first()?))
    });
    let Some((_, property, explanation, run)) = explained.min_by_key(|&(holds, ..)| holds) else {
        return Ok(vec![Message::new(format!(
            "there is no run to save, so {} was not written",
            path.display()
        ))]);
    };
    output::write(path, render(property, explanation, run))?;
    let unreplayed =
        run.picks.iter().filter(|pick| pick.matters && role(pick).is_none()).map(|pick| Message {
            location: Some(Location::Line { file: pick.file.clone(), line: pick.line }),
            ..Message::new(format!("the witness depends on {}, which a replay cannot set", subject(pick)))
        });
    Ok(unreplayed.collect::<IndexSet<_>>().into_iter().collect())
}

fn render(property: &str, explanation: &Explanation, run: &Run) -> String {
    let mut text = format!("{WITNESS_MARK}{HEAD}");
    text.extend(run.picks.iter().filter_map(step));
    let about = format!(
        "{property}: one of the {}, with probability {}",
        explanation.sought.wording(),
        probability(run)
    );
    _ = writeln!(text, "    {{END, \"\", {}, \"\", 0, 0, 0, 0, 0}},\n}};\n", literal(about.as_bytes()));
    text += include_str!("replay.c");
    // Those that qprover.h defines are static there, so a stub of one does no harm.
    let draws =
        run.picks.iter().filter_map(|pick| pick.label.as_ref()).filter(|label| label.role == Role::Draw);
    let own =
        draws.map(|label| label.name.as_str()).filter(|name| !["coin", "ndet", "uniform"].contains(name));
    for name in explanation.bodiless.iter().map(String::as_str).chain(own).collect::<IndexSet<_>>() {
        _ = writeln!(text, "STUB({name})");
    }
    text
}

/// The role of a choice that is a call, with which argument it writes through.
fn role(pick: &Pick) -> Option<(&'static str, usize)> {
    Some(match (pick.label.as_ref()?.role, &pick.what) {
        (Role::Draw, _) => ("DRAW", 0),
        (Role::Argument(index), _) => ("ARGUMENT", index),
        (Role::Errno, _) => ("ERRNO", 0),
        (Role::Result, Picked::Bytes(_)) => ("OBJECT", 0),
        (Role::Result, _) => ("RESULT", 0),
        (Role::Stop | Role::Uninitialised, _) => return None,
    })
}

fn step(pick: &Pick) -> Option<String> {
    let ((role, index), name) = (role(pick)?, &pick.label.as_ref()?.name);
    let (argument, value, memory) = match &pick.what {
        &Picked::Coin { heads, value } => (heads, value.into(), &[][..]),
        &Picked::Below { count, value, .. } => (count as f64, value, &[][..]),
        &Picked::Any { value, .. } => (0.0, value as u64, &[][..]),
        Picked::Bytes(bytes) if role == "ERRNO" => {
            (0.0, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), &[][..])
        }
        Picked::Bytes(bytes) => (
            index as f64,
            bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last as u64 + 1),
            &bytes[..],
        ),
    };
    let [name, text, file] = [name, &subject(pick), &pick.file].map(|text| literal(text.as_bytes()));
    let bytes = literal(memory.get(..value as usize).unwrap_or_default());
    Some(format!(
        "    {{{role}, {name}, {text}, {file}, {}, {argument:?}, {value}u, {}, {bytes}}},\n",
        pick.line,
        memory.len()
    ))
}

/// A C string. Octal escapes have at most three digits, so they never run into what follows.
fn literal(bytes: &[u8]) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\?".contains(&byte);
    let escape =
        |&byte: &u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}
