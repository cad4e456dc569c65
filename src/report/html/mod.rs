//! The results as one web page, which loads nothing and runs no script.
//!
//! `maud` escapes all that is spliced in. The exceptions are the style sheet and the charts, which escape their
//! own text. A part with nothing to show is left out.

mod listing;
mod result;

use games::Status;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::Layout;
use super::summary::Wording;
use super::xml::legal;
use crate::answer::Findings;
use crate::job::Job;
use crate::message::Message;
use crate::options::Options;
use listing::{Listing, Mark};

/// So many results get a section of their own, besides their row in the table.
const MOST_SECTIONS: usize = 50;

pub(super) fn findings(job: &Job, findings: &Findings) -> String {
    let mut listing = Listing::new(job.options.program_files());
    // In a sweep the plot tells more than a section for each point would.
    let is_told = |&row: &usize| job.settings.len() == 1 || findings.answers[row].explanation.is_some();
    let told: Vec<usize> = (0..findings.answers.len()).filter(is_told).take(MOST_SECTIONS).collect();
    let cases = super::ci::cases(job, findings).enumerate().filter(|(row, _)| told.contains(row));
    let warnings: Vec<Message> = super::warnings(job, findings).collect();
    let body = html! {
        @if told != [0] || findings.answers.len() > 1 { (table(job, findings, &told)) }
        @if let Ok(layout) = Layout::new(job) { figure { (PreEscaped(layout.render(job, findings))) } }
        @for (row, case) in cases { (result::section(row, &case, job, findings, &mut listing)) }
        (messages("Warnings", &warnings, Mark::Warning, &mut listing))
        (messages("Assumptions", &findings.assumptions, Mark::Assumption, &mut listing))
        (listing.render())
    };
    page(&job.options, &body)
}

pub(super) fn error(options: &Options, error: &Message) -> String {
    page(
        options,
        &html! { section { h2.violated { "The input cannot be checked" } pre { (error.in_full()) } } },
    )
}

fn page(options: &Options, body: &Markup) -> String {
    let files: Vec<_> = options.program_files().collect();
    let title = files.join(", ");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) " - qprover" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    p.aside {
                        "Checked by qprover " (env!("CARGO_PKG_VERSION"))
                        ". Every interval contains the true value."
                    }
                }
                main { (body) }
            }
        }
    };
    legal(&page.into_string()) + "\n"
}

/// The class that gives a status its colour.
fn colour(status: Status) -> &'static str {
    super::json::status(status)
}

/// A row for each result. Those in `told` link to their sections.
fn table(job: &Job, findings: &Findings, told: &[usize]) -> Markup {
    let has_names = job.tasks.iter().any(|task| task.name.is_some());
    html! {
        section.scrolls { table.results {
            thead { tr {
                @if has_names { th { "Name" } }
                th { "Property" }
                @for (name, _) in job.settings[0].iter() { th { (name) } }
                th { "Result" }
                th { "Bounds" }
            } }
            tbody {
                @for (row, ((task, setting), answer)) in job.rows().zip(&findings.answers).enumerate() {
                    @let Wording { headline, bounds, shortfall, .. } = Wording::new(&job.options, findings, answer);
                    tr {
                        @if has_names { td { (task.name.as_deref().unwrap_or_default()) } }
                        td { a href=[told.contains(&row).then(|| format!("#result-{row}"))] { code { (task.text) } } }
                        @for (_, value) in setting.iter() { td { (value) } }
                        td { strong class=(colour(answer.status)) { (headline) } }
                        td {
                            (bounds)
                            @if let Some(exact) = &answer.exact { ", exactly " (exact) }
                            @if let Some(why) = shortfall { "; " (why) }
                        }
                    }
                }
            }
        } }
    }
}

fn messages<'m>(
    title: &str,
    messages: impl IntoIterator<Item = &'m Message>,
    mark: Mark,
    listing: &mut Listing,
) -> Markup {
    let mut messages = messages.into_iter().peekable();
    html! {
        @if messages.peek().is_some() {
            section {
                h2 { (title) }
                table { @for message in messages {
                    tr {
                        td.place { @if let Some(place) = message.line() { (listing.link(place, mark)) } }
                        td.prose { (message.with_notes()) }
                    }
                } }
            }
        }
    }
}
