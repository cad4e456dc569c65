//! Writing to stdout and stderr.

use std::io::{ErrorKind, Write};

use annotate_snippets::Level;
use diagnostics::Diagnostic;

use crate::output::Outputs;
use crate::report::excerpt;

/// Prints `text` to stdout, as it is.
pub(crate) fn plain(text: &str) -> Result<(), Diagnostic> {
    write(std::io::stdout(), text)
}

/// Prints `text` to stdout, with its styles if that is a terminal that wants them.
pub(crate) fn styled(text: &str) -> Result<(), Diagnostic> {
    write(anstream::stdout(), text)
}

/// A reader that has closed the pipe has all that it wants. Any other failure loses the result.
fn write(mut stream: impl Write, text: &str) -> Result<(), Diagnostic> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::plain(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints to stderr. If that fails, there is nowhere to say so.
pub(super) fn aside(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

pub(crate) fn warning(diagnostic: &Diagnostic) {
    aside(&excerpt::render(Level::WARNING, diagnostic));
}

pub(crate) fn note(diagnostic: &Diagnostic) {
    aside(&excerpt::render(Level::NOTE, diagnostic));
}

pub(crate) fn error(diagnostic: &Diagnostic) {
    aside(&excerpt::render(Level::ERROR, diagnostic));
}

/// Finishes the `outputs`, prints what went wrong with them, and says whether all went well.
pub(crate) fn finish(outputs: Outputs) -> bool {
    let (failures, notes) = outputs.finish();
    failures.iter().for_each(error);
    notes.iter().for_each(note);
    failures.is_empty()
}
