//! Whether the macros that a request sets have any effect.

use diagnostics::Diagnostic;
use frontend::Sources;

use crate::request::{Setting, SystemFile};
use crate::verify::Job;

/// Gives the warnings. An overridden constant is an error, since results would be labelled with a value that they
/// do not have.
pub(super) fn check(
    job: &Job,
    setting: &Setting,
    system: Option<&SystemFile>,
    sources: &Sources,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let overridden = |flag: &str, name: &str| {
        let message = format!("this overrides the value that `{flag}` gives `{name}`");
        let hint = format!("put it between `#ifndef {name}` and `#endif`");
        Some(Diagnostic::plain(message).at(sources.redefinition(name)?).hint(hint))
    };
    let names: Vec<_> = setting.iter().map(|(name, _)| name).collect();
    let mut defaults = system.into_iter().flat_map(SystemFile::constant_names);
    let error = names.iter().find_map(|name| overridden("--const", name));
    if let Some(error) = error.or_else(|| defaults.find_map(|name| overridden("[constants]", name))) {
        return Err(error);
    }
    let mut warnings: Vec<_> =
        job.request.program.defined_names().filter_map(|it| overridden("-D", it)).collect();
    if !names.is_empty() {
        let words = sources.written_words();
        let is_used = |name: &str| {
            words.contains(name)
                || system.is_some_and(|file| file.uses(name))
                || job.all_tasks().iter().flat_map(|task| task.words()).any(|it| it == name)
        };
        for name in names.into_iter().filter(|name| !is_used(name)) {
            let text = format!("`--const` sets `{name}`, which the program never uses");
            warnings.push(Diagnostic::plain(text).suggest(name, words.iter().map(String::as_str)));
        }
    }
    Ok(warnings)
}
