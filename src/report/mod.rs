//! Everything that is printed.

pub(crate) mod chart;
mod ci;
pub(crate) mod csv;
pub(crate) mod decimal;
mod excerpt;
pub(crate) mod files;
mod html;
mod json;
mod junit;
mod plot;
mod progress;
mod runs;
mod sarif;
mod source;
mod story;
mod summary;
pub(crate) mod sweep;
pub(crate) mod table;
mod xml;

use std::io::{ErrorKind, Write};

use annotate_snippets::Level;

use crate::answer::Findings;
use crate::job::Job;
use crate::message::Message;
use crate::output::Outputs;
pub(crate) use progress::{Progress, bar as progress_bar};

/// In a sweep, the causes of a warning are given for so many settings.
const MOST_EXPLAINED: usize = 3;

/// Prints the warnings, and then the results in the form that the job asks for.
pub(crate) fn findings(job: &Job, findings: &Findings) -> Result<(), Message> {
    for warning in warnings(job, findings) {
        print_aside(&excerpt::render(Level::WARNING, &warning));
    }
    findings.notes.iter().for_each(note);
    if let Some(limit) = findings.limit.filter(|_| job.options.json || job.options.dumps_cfg()) {
        note(&Message::new(limit.to_string()));
    }
    if job.options.json {
        print(&json::render(job, findings))
    } else if job.options.dump.is_none() {
        print_styled(&summary::render(job, findings))
    } else {
        if !job.options.dumps_cfg() {
            print_aside(&summary::render(job, findings));
        }
        print(&findings.dump)
    }
}

/// The warnings, with notes on when they apply and why.
fn warnings(job: &Job, findings: &Findings) -> impl Iterator<Item = Message> {
    findings.warnings.iter().map(|(warning, circumstances)| {
        let mut warning = warning.clone().note(job.note_on(&circumstances.settings));
        let shown = &circumstances.settings[..circumstances.settings.len().min(MOST_EXPLAINED)];
        for (setting, cause) in circumstances.causes.iter().filter(|(setting, _)| shown.contains(setting)) {
            let context = job.note_on(&[*setting]).filter(|_| shown.len() > 1);
            warning
                .notes
                .push(context.map_or_else(|| cause.clone(), |context| format!("{context}: {cause}")));
        }
        warning
    })
}

/// Finishes the `outputs`, prints what went wrong with them, and says whether all went well.
pub(crate) fn outputs(outputs: Outputs) -> bool {
    let (failures, notes) = outputs.finish();
    failures.iter().for_each(error);
    notes.iter().for_each(note);
    failures.is_empty()
}

pub(crate) fn warning(message: &Message) {
    print_aside(&excerpt::render(Level::WARNING, message));
}

pub(crate) fn note(message: &Message) {
    print_aside(&excerpt::render(Level::NOTE, message));
}

pub(crate) fn error(message: &Message) {
    print_aside(&excerpt::render(Level::ERROR, message));
}

/// Prints `text` to stdout, as it is.
pub(crate) fn print(text: &str) -> Result<(), Message> {
    deliver(std::io::stdout(), text)
}

/// Prints `text` to stdout, with its styles if that is a terminal that wants them.
pub(crate) fn print_styled(text: &str) -> Result<(), Message> {
    deliver(anstream::stdout(), text)
}

/// A reader that has closed the pipe has all that it wants. Any other failure loses the result.
fn deliver(mut stream: impl Write, text: &str) -> Result<(), Message> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Message::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints to stderr. If that fails, there is nowhere to say so.
fn print_aside(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// A message without an excerpt or a hint.
fn one_line(message: &Message) -> String {
    message.line().map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default() + &message.text
}
