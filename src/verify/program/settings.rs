//! The settings of the engines, once the predicates and the variables that they name have been found in the program.

use abstraction::{Settings, Tracking, UserPredicate};
use frontend::{Monitor, Sources};

use crate::request::Request;
use diagnostics::Diagnostic;

pub(super) fn settings(request: &Request, sources: &Sources) -> Result<Settings, Diagnostic> {
    let mut settings = request.refinement.clone();
    for text in &request.predicates {
        let note = || Some(format!("in --predicate '{text}'"));
        let lowered =
            sources.lower(&[Monitor { target: Some(text.clone()), is_hint: true, ..Monitor::default() }]);
        let program = lowered.map_err(|error| error.maybe_note(note()))?.whole(Some(0));
        settings.user_predicates.extend(UserPredicate::of_target(&program).ok_or_else(|| {
            Diagnostic::plain("a predicate must be about integer variables")
                .hint("it cannot read members, elements, or variables whose address is taken")
                .maybe_note(note())
        })?);
    }
    if let Tracking::Named(names) = &settings.tracking {
        check_tracked(names, sources)?;
    }
    Ok(settings)
}

fn check_tracked(names: &[String], sources: &Sources) -> Result<(), Diagnostic> {
    let words = sources.written_words();
    let mut parts = names.iter().flat_map(|name| name.split([':', '.']).filter(|part| !part.is_empty()));
    match parts.find(|&part| !words.contains(part)) {
        None => Ok(()),
        Some(unknown) => {
            let message = format!("--track-values names `{unknown}`, which the program does not have");
            Err(Diagnostic::plain(message)
                .suggest(unknown, words.iter().map(String::as_str).chain(["auto", "off"])))
        }
    }
}
