//! Whether the macros that the command line sets have any effect.

use std::sync::Arc;

use frontend::{Diagnostic, Sources};
use property::suggestion;

use crate::constants::Setting;
use crate::job::{Job, Program, Task};
use crate::message::Message;

/// The program under a setting. A constant that is really a variable's name breaks its declaration, which is
/// told from other mistakes by reading the program again without the constants.
pub(super) fn read(job: &Job, program: &Program, setting: usize) -> Result<Arc<Sources>, Message> {
    if let Some(loaded) = &program.loaded {
        return Ok(loaded.0.clone());
    }
    let setting = &job.settings[setting];
    Sources::read(&program.input(&job.options, setting)).map(Arc::new).map_err(|error| {
        let may_be_at_fault = error.hint.is_none() && error.place.is_some() && setting.iter().next().is_some();
        if may_be_at_fault && Sources::read(&program.input(&job.options, &Setting::default())).is_ok() {
            let hint = "this comes of `--const`, which defines macros, and cannot set a variable or an enum constant";
            return Message::from(error).hint(hint);
        }
        error.into()
    })
}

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
