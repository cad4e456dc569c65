//! A run as a C file, with which the natively compiled program repeats it.
//!
//! The file holds its own replay code, and its ties to `qprover.h` are the function `qprover_replay` and the
//! variable `qprover_site`. So a witness works with every later header, whatever later witnesses look like.

mod text;

use std::ffi::OsStr;
use std::path::Path;

use frontend::Input;
use games::Status;
use indexmap::IndexSet;

use crate::answer::Findings;
use crate::explanation::subject;
use crate::job::Job;
use crate::message::{Location, Message};
use crate::output;

/// Saves the likeliest run of the first violated threshold, or else of the first result that has one.
/// Returns the warnings, and a note on how to replay it.
pub(crate) fn save(
    path: &Path,
    job: &Job,
    findings: &Findings,
) -> Result<(Vec<Message>, Option<Message>), Message> {
    let explained = job.rows().zip(&findings.answers).filter_map(|((task, setting), answer)| {
        let explanation = answer.explanation.as_ref()?;
        Some((answer.status != Status::Violated, task, setting, explanation, explanation.runs.first()?))
    });
    let Some((_, task, setting, explanation, run)) = explained.min_by_key(|&(holds, ..)| holds) else {
        let warning = format!("there is no run to save, so {} was not written", path.display());
        return Ok((vec![Message::new(warning)], None));
    };
    let input = job.input(setting);
    output::write(path, text::render(&task.text, &input.entry, explanation, run))?;
    let unset = text::unset(run).map(|pick| Message {
        location: Some(Location::Line { file: pick.scene.file.clone(), line: pick.scene.line }),
        ..Message::new(format!("the witness depends on {}, which a replay cannot set", subject(pick)))
    });
    let note = Message::new(format!("{} holds a run for {}", path.display(), task.text))
        .hint(replay_commands(&input, path));
    Ok((unset.collect::<IndexSet<_>>().into_iter().collect(), Some(note)))
}

/// With the flags and the arguments under which the run was found.
fn replay_commands(input: &Input, witness: &Path) -> String {
    const CC: &str = "cc -g -DQPROVER_REPLAY -I. -include qprover.h";
    let mut flags: String = input.include_dirs.iter().map(|folder| format!(" -I{}", file(folder))).collect();
    let recorded = input.files.first().and_then(|first| input.flags.get(first));
    flags.extend(recorded.into_iter().flatten().map(|flag| word(flag)));
    flags.extend(input.includes.iter().map(|header| format!(" -include{}", file(header))));
    flags.extend(input.defines.iter().map(|define| format!(" -D{}", word(define.as_ref()))));
    let sources: String = input.files.iter().map(|source| file(source)).collect();
    let arguments: String = input.entry.arguments.iter().map(|argument| word(argument)).collect();
    let build = if flags.is_empty() && witness.extension().is_some_and(|it| it == "c") {
        format!("{CC}{sources}{}", file(witness))
    } else {
        // The program's macros and headers could clash with the witness's own names.
        let object = file(&witness.with_added_extension("o"));
        format!("{CC} -x c -c{} -o{object} && {CC}{flags}{sources}{object}", file(witness))
    };
    format!(
        "with the header from `qprover --print-header > qprover.h`, replay it by\n{build} && ./a.out{arguments}"
    )
}

/// A space, and then the text as one word of the shell.
fn word(text: &OsStr) -> String {
    format!(" {}", shlex::try_quote(&text.to_string_lossy()).unwrap_or_default())
}

/// The compiler would take a name that starts with `-` for a flag, and one with `@` for a list of flags.
fn file(path: &Path) -> String {
    let is_special = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    word(Path::new(if is_special { "." } else { "" }).join(path).as_os_str())
}
