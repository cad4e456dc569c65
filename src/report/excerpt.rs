//! Errors and warnings, with the text that they are about.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::source::Source;
use diagnostics::{Diagnostic, Place};

pub(crate) fn render(level: Level, message: &Diagnostic) -> String {
    let group = Group::with_title(level.primary_title(&message.message));
    let group = match &message.place {
        None => group,
        Some(Place::Text(document, span)) => {
            let inside = |at| document.text.floor_char_boundary(at);
            let underline = AnnotationKind::Primary.span(inside(span.start)..inside(span.end));
            group
                .element(Snippet::source(&document.text).path(document.file.as_deref()).annotation(underline))
        }
        Some(Place::Line { file, line }) => match Source::default().line(file, *line).map(str::to_owned) {
            Some(text) => {
                let underline =
                    AnnotationKind::Primary.span(text.len() - text.trim_start().len()..text.len());
                group.element(
                    Snippet::source(text).path(file).line_start(*line as usize).annotation(underline),
                )
            }
            None => group.element(Origin::path(file).line(*line as usize)),
        },
    };
    let group = group.elements(message.notes.iter().map(|note| Level::NOTE.message(note)));
    let group = group.elements(message.hint.iter().map(|hint| Level::HELP.message(hint)));
    Renderer::styled().render(&[group]) + "\n\n"
}
