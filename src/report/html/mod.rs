//! The results as one web page, which loads nothing and runs no script.
//!
//! `maud` escapes all that is spliced in. The exceptions are the style sheet and the charts, which escape their
//! own text. A part with nothing to show is left out.

mod listing;
mod result;
mod sequence;

use games::Status;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::Layout;
use super::summary::Wording;
use super::xml::legal;
use crate::outcome::{Answer, Findings};
use crate::request::Request;
use diagnostics::Diagnostic;
use listing::{Listing, Mark};

/// So many results get a section of their own, besides their row in the table.
const MOST_SECTIONS: usize = 50;

pub(crate) fn findings(request: &Request, findings: &Findings) -> String {
    let mut listing = Listing::new(file_names(request));
    // In a sweep the plot tells more than a section for each point would.
    let has_section = |&row: &usize| findings.sweep.len() == 1 || findings.answers[row].explanation.is_some();
    let sections: Vec<usize> = (0..findings.answers.len()).filter(has_section).take(MOST_SECTIONS).collect();
    let remarks = findings.all_remarks();
    let body = html! {
        @if sections != [0] || findings.answers.len() > 1 { (table(request, findings, &sections)) }
        @if let Ok(layout) = Layout::new(&findings.sweep) { figure { (PreEscaped(layout.render(findings))) } }
        @for &row in &sections { (result::section(row, request, findings, &mut listing)) }
        (messages("Notes", &remarks.notes, Mark::Note, &mut listing))
        (messages("Warnings", &remarks.warnings, Mark::Warning, &mut listing))
        (messages("Assumptions", &remarks.assumptions, Mark::Assumption, &mut listing))
        (listing.render())
    };
    page(request, &body)
}

pub(crate) fn error(request: &Request, error: &Diagnostic) -> String {
    page(
        request,
        &html! { section { h2.violated { "The input cannot be checked" } pre { (error.in_full()) } } },
    )
}

fn page(request: &Request, body: &Markup) -> String {
    let files: Vec<_> = file_names(request).collect();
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

fn file_names(request: &Request) -> impl Iterator<Item = String> {
    request.subject_files().map(|file| file.display().to_string())
}

/// The class that gives a status its colour.
fn colour(status: Status) -> &'static str {
    super::json::status(status)
}

/// A row for each result. Those that have `sections` link to them.
fn table(request: &Request, findings: &Findings, sections: &[usize]) -> Markup {
    let has_names = findings.answers.iter().any(|answer| answer.task.name.is_some());
    html! {
        section.scrolls { table.results {
            thead { tr {
                @if has_names { th { "Name" } }
                th { "Property" }
                @for (name, _) in findings.sweep[0].iter() { th { (name) } }
                th { "Result" }
                th { "Bounds" }
            } }
            tbody {
                @for (row, answer) in findings.answers.iter().enumerate() {
                    @let Answer { task, setting, .. } = answer;
                    @let Wording { headline, bounds, shortfall, .. } = Wording::new(request, findings, answer);
                    tr {
                        @if has_names { td { (task.name.as_deref().unwrap_or_default()) } }
                        td { a href=[sections.contains(&row).then(|| format!("#result-{row}"))] { code { (task.text) } } }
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
    messages: impl IntoIterator<Item = &'m Diagnostic>,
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
