//! A run as a C file, with which the natively compiled program repeats it.
//!
//! The file holds its own replay code, and its ties to `qprover.h` are the function `qprover_replay` and the
//! variable `qprover_site`. So a witness works with every later header, whatever later witnesses look like.

mod recipe;
mod text;

use std::path::Path;

use games::Status;
use indexmap::IndexSet;

use crate::answer::Findings;
use crate::explanation::subject;
use crate::job::Job;
use crate::message::{Location, Message};
use crate::output::Outputs;
use recipe::Recipe;

/// Saves the likeliest run of the first violated threshold, or else of the first result that has one.
/// Returns the warnings, and a note on how to replay it.
pub(crate) fn save(
    path: &Path,
    job: &Job,
    findings: &Findings,
    outputs: &mut Outputs,
) -> (Vec<Message>, Option<Message>) {
    let explained = job.rows().zip(&findings.answers).filter_map(|((task, setting), answer)| {
        let explanation = answer.explanation.as_ref()?;
        Some((answer.status != Status::Violated, task, setting, explanation, explanation.runs.first()?))
    });
    let best = explained.min_by_key(|&(holds, ..)| holds);
    let (Some((_, task, setting, explanation, run)), Some(program)) = (best, job.program()) else {
        let warning = format!("there is no run to save, so {} was not written", path.display());
        return (vec![Message::new(warning)], None);
    };
    let input = program.input(&job.options, setting);
    let text = text::render(&task.text, &input.entry, explanation, run);
    if !outputs.write(path, &text) {
        return (Vec::new(), None);
    }
    let unset = text::unset(run).map(|pick| Message {
        location: Some(Location::Line { file: pick.step.file.clone(), line: pick.step.line }),
        ..Message::new(format!("the witness depends on {}, which a replay cannot set", subject(pick)))
    });
    if let Err(cause) = input.host_flags() {
        let warning = format!("{} holds a run for {}, but `cc` cannot replay it", path.display(), task.text);
        return (vec![Message::new(warning).note(Some(cause.message))], None);
    }
    let (recipe, complaint) = Recipe::find(&input, &text);
    let unbuilt = complaint.map(|it| Message::new("`cc` cannot build the replay").note(Some(it)));
    let note = Message::new(format!("{} holds a run for {}", path.display(), task.text))
        .hint(recipe.instructions(path));
    (unset.chain(unbuilt).collect::<IndexSet<_>>().into_iter().collect(), Some(note))
}
