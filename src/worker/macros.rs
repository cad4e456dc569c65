//! Whether the macros that the command line sets have any effect.

use frontend::{Diagnostic, Sources};

use crate::job::{Job, Task};
use crate::message::{Message, suggestion};

/// The warnings. An overridden constant is an error, since results would be labelled with a value that they
/// do not have.
pub(super) fn check(job: &Job, setting: usize, sources: &Sources) -> Result<Vec<Message>, Message> {
    let overridden = |flag: &str, name: &str| {
        Some(Message::from(Diagnostic {
            place: Some(sources.redefinition(name)?),
            message: format!("this overrides the value that `{flag}` gives `{name}`"),
            hint: Some(format!("put it between `#ifndef {name}` and `#endif`")),
        }))
    };
    let names: Vec<_> = job.settings[setting].iter().map(|(name, _)| name).collect();
    if let Some(error) = names.iter().find_map(|name| overridden("--const", name)) {
        return Err(error);
    }
    let mut warnings: Vec<_> = job.options.defined_names().filter_map(|it| overridden("-D", it)).collect();
    if !names.is_empty() {
        let words = sources.written_words();
        let is_used =
            |name: &str| words.contains(name) || job.tasks.iter().flat_map(Task::words).any(|it| it == name);
        for name in names.into_iter().filter(|name| !is_used(name)) {
            let text = format!("`--const` sets `{name}`, which the program never uses");
            warnings.push(Message {
                hint: suggestion(name, words.iter().map(String::as_str)),
                ..Message::new(text)
            });
        }
    }
    Ok(warnings)
}
