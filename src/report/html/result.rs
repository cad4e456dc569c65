//! The section of the page that is about one result.

use games::Bounds;
use maud::{Markup, PreEscaped, html};

use super::listing::{Listing, Mark};
use super::{colour, sequence};
use crate::outcome::Findings;
use crate::outcome::explanation::Explanation;
use crate::report::summary::{Wording, effort, quantity};
use crate::report::trace::{self, Row};
use crate::report::{chart, ci, plot};
use crate::request::Request;

/// Of a longer run, the start and the end are shown.
const MOST_ROWS: usize = 200;
/// A longer list starts out folded.
const MOST_UNFOLDED: usize = 20;

pub(super) fn section(row: usize, request: &Request, findings: &Findings, listing: &mut Listing) -> Markup {
    let answer = &findings.answers[row];
    let (task, name) = (&answer.task, ci::name(answer));
    let Wording { headline, bounds, shortfall, .. } = Wording::new(request, findings, answer);
    html! {
        section id={ "result-" (row) } {
            h2 { (name) ": " span class=(colour(answer.status)) { (headline) } }
            p {
                @if task.name.is_some() { code { (task.text) } ": " }
                (quantity(task)) " is in " strong { (bounds) }
                @if let Some(exact) = &answer.exact { ", exactly " (exact) }
                @if let Some(why) = shortfall { "; " (why) }
                br;
                span.aside {
                    (answer.engine_name()) " engine: " (effort(request, answer))
                    (format!(", {:.2} s", answer.time.as_secs_f64()))
                }
            }
            @if answer.rounds.len() > 1 { figure { (PreEscaped(chart::render(&[plot::rounds(answer)]))) } }
            @if let Some(explanation) = &answer.explanation { (runs(explanation, answer.bounds, listing)) }
            @if !answer.predicates.is_empty() {
                details open[answer.predicates.len() <= MOST_UNFOLDED] {
                    summary { h3 { "Predicates" } }
                    table { @for predicate in &answer.predicates {
                        tr {
                            td.place {
                                @if let Some(place) = predicate.line() { (listing.link(place, Mark::Predicate)) }
                            }
                            td { code { (predicate.message) } }
                        }
                    } }
                }
            }
        }
    }
}

fn runs(explanation: &Explanation, bounds: Bounds, listing: &mut Listing) -> Markup {
    let (runs, choices) = (&explanation.runs, trace::adversary(explanation, MOST_ROWS));
    if runs.is_empty() {
        return html! { p { (trace::no_runs(explanation, bounds)) "." } };
    }
    html! {
        h3 { "The likeliest " (explanation.sought.wording()) }
        p {
            @if runs.len() == 1 { "This run covers " } @else { "These runs cover " }
            (trace::coverage(explanation, runs.len(), bounds)) "."
        }
        @for (number, run) in (1..).zip(runs) {
            @let rows = trace::rows(explanation, run, None, MOST_ROWS);
            details.run open[number == 1 && (rows.len() <= MOST_UNFOLDED || !run.traced.is_empty())] {
                summary { "Run " (number) ", " (trace::weight(explanation, run)) }
                @if let Some(timeline) = explanation.timeline(run) { (sequence::render(&timeline)) }
                div.scrolls { (table(&rows, Mark::Step, listing)) }
            }
        }
        @if !choices.is_empty() {
            h3 { "What the adversary does in them" }
            (table(&choices, Mark::Adversary, listing))
        }
    }
}

fn table(rows: &[Row], mark: Mark, listing: &mut Listing) -> Markup {
    html! {
        table.steps { @for row in rows {
            tr {
                @if row.is_timed {
                    td.place { @if let Some(place) = row.place { (listing.link(place, mark)) } }
                    td.timed { (row.what) }
                    td { @if let Some(place) = row.place { code { (listing.quote(place)) } } }
                } @else if let Some(place) = row.place {
                    td.place { (listing.link(place, mark)) }
                    td { (row.what) @if !row.context.is_empty() { div.aside { (row.context) } } }
                    td { code { (listing.quote(place)) } }
                } @else {
                    td {}
                    td.aside colspan="2" { (row.what) }
                }
            }
        } }
    }
}
