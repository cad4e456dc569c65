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
    output::write(path, text::render(&task.text, explanation, run))?;
    let unset = text::unset(run).map(|pick| Message {
        location: Some(Location::Line { file: pick.scene.file.clone(), line: pick.scene.line }),
        ..Message::new(format!("the witness depends on {}, which a replay cannot set", subject(pick)))
    });
    let note = Message::new(format!("{} holds a run for {}", path.display(), task.text))
        .hint(replay_commands(&job.input(setting), path));
    Ok((unset.collect::<IndexSet<_>>().into_iter().collect(), Some(note)))
}

/// With the flags and the arguments under which the run was found.
fn replay_commands(input: &Input, witness: &Path) -> String {
    let word = |word: &OsStr| format!(" {}", shlex::try_quote(&word.to_string_lossy()).unwrap_or_default());
    let mut cc = String::from("cc -g -DQPROVER_REPLAY -I. -include qprover.h");
    cc.extend(input.include_dirs.iter().map(|folder| format!(" -I{}", word(folder.as_os_str()))));
    cc.extend(
        input.files.first().and_then(|file| input.flags.get(file)).into_iter().flatten().map(|it| word(it)),
    );
    cc.extend(input.includes.iter().map(|file| format!(" -include{}", word(file.as_os_str()))));
    cc.extend(input.defines.iter().map(|define| format!(" -D{}", word(define.as_ref()))));
    cc.extend(input.files.iter().map(|file| file.as_os_str()).chain([witness.as_os_str()]).map(word));
    let arguments: String = input.entry.arguments.iter().map(|argument| word(argument)).collect();
    format!(
        "with the header from `qprover --print-header > qprover.h`, replay it by\n{cc} && ./a.out{arguments}"
    )
}
