//! A run as a C file, with which the natively compiled program repeats it.
//!
//! The file holds its own replay code, and its ties to `qprover.h` are the function `qprover_replay` and the
//! variable `qprover_site`. So a witness works with every later header, whatever later witnesses look like.

mod recipe;
mod system;
mod text;

use std::path::Path;

use indexmap::IndexSet;

use crate::outcome::explanation::{Built, subject};
use crate::outcome::{Answer, Findings};
use crate::output::Outputs;
use diagnostics::{Diagnostic, Place};
use recipe::Recipe;

/// Saves the likeliest run. Returns the warnings, and a note on how to replay it.
pub(crate) fn save(
    path: &Path,
    findings: &Findings,
    outputs: &mut Outputs,
) -> (Vec<Diagnostic>, Option<Diagnostic>) {
    let Some((Answer { task, .. }, explanation, run)) = findings.run_to_save() else {
        let warning = format!("there is no run to save, so {} was not written", path.display());
        return (vec![Diagnostic::plain(warning)], None);
    };
    let input = match &explanation.built {
        Built::Program(input) => input,
        Built::System(system) => return system::save(path, &task.text, (system, explanation, run), outputs),
    };
    let text = text::render(&task.text, &input.entry, explanation, run);
    if !outputs.write(path, &text) {
        return (Vec::new(), None);
    }
    let unset = text::unset(run).map(|pick| {
        Diagnostic::plain(format!("the witness depends on {}, which a replay cannot set", subject(pick)))
            .at(Place::Line { file: pick.step.file.clone(), line: pick.step.line })
    });
    if let Err(cause) = input.host_flags() {
        let warning = format!("{} holds a run for {}, but `cc` cannot replay it", path.display(), task.text);
        return (vec![Diagnostic::plain(warning).note(cause.message)], None);
    }
    let (recipe, complaint) = Recipe::find(input, &text);
    let unbuilt = complaint.map(|it| Diagnostic::plain("`cc` cannot build the replay").note(it));
    let note = Diagnostic::plain(format!("{} holds a run for {}", path.display(), task.text))
        .hint(recipe.instructions(path));
    (unset.chain(unbuilt).collect::<IndexSet<_>>().into_iter().collect(), Some(note))
}
