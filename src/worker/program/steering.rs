//! The settings of the engines, with what the user's flags say of the program checked against it.

use abstraction::{Seed, Settings, Tracking};
use frontend::{Monitor, Sources};
use property::suggestion;

use crate::message::Message;
use crate::options::Options;

pub(super) fn settings(options: &Options, sources: &Sources) -> Result<Settings, Message> {
    let mut settings = options.settings();
    for text in &options.refinement.predicates {
        let note = || Some(format!("in --predicate '{text}'"));
        let lowered =
            sources.lower(&[Monitor { target: Some(text.clone()), is_hint: true, ..Monitor::default() }]);
        let program = lowered.map_err(|error| Message::from(error).note(note()))?.whole(Some(0));
        settings.seeds.extend(Seed::of_target(&program).ok_or_else(|| {
            Message::new("a predicate must be about integer variables")
                .hint("it cannot read members, elements, or variables whose address is taken")
                .note(note())
        })?);
    }
    if let Tracking::Named(names) = &settings.tracking {
        check_tracked(names, sources)?;
    }
    Ok(settings)
}

fn check_tracked(names: &[String], sources: &Sources) -> Result<(), Message> {
    let words = sources.written_words();
    let mut parts = names.iter().flat_map(|name| name.split([':', '.']).filter(|part| !part.is_empty()));
    match parts.find(|&part| !words.contains(part)) {
        None => Ok(()),
        Some(unknown) => Err(Message {
            hint: suggestion(unknown, words.iter().map(String::as_str).chain(["auto", "off"])),
            ..Message::new(format!("--track-values names `{unknown}`, which the program does not have"))
        }),
    }
}
