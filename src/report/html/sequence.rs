//! A system's run as a message sequence chart: a line down for each node, and an arrow for each packet.
//!
//! Events are evenly spaced, in the order in which they happen. An arrow ends where its packet arrives, so one that
//! is overtaken crosses another.

use maud::{Markup, html};

use crate::outcome::timeline::{Event, Happening, Packet, Timeline};
use crate::report::timeline::{fate, node, summary, time};

/// Of a longer run, the end is shown, since that is where it goes wrong.
const MOST_EVENTS: usize = 150;

// In pixels.
const MARGIN: f64 = 120.0;
const COLUMN: f64 = 320.0;
const TOP: f64 = 66.0;
const ROW: f64 = 30.0;
/// An arrow that starts in a row ends this far above a later one.
const EARLY: f64 = 13.0;
const HEAD: f64 = 8.0;

fn x(node: usize) -> f64 {
    MARGIN + COLUMN * node as f64
}

fn y(row: usize) -> f64 {
    TOP + ROW * row as f64
}

pub(super) fn render(timeline: &Timeline) -> Markup {
    let all: Vec<(usize, &Event)> = timeline.events.iter().filter_map(|it| Some((node(it)?, it))).collect();
    let events = &all[all.len().saturating_sub(MOST_EVENTS)..];
    let (width, height) = (x(timeline.system.nodes.len()) - COLUMN / 4.0, y(events.len()) + ROW / 2.0);
    html! {
        @if events.len() < all.len() { p.aside { "The chart has the last " (events.len()) " of " (all.len()) " events." } }
        figure.scrolls {
            svg.sequence role="img" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
                title { "The packets of the run, in the order in which they are sent" }
                @for (index, node) in timeline.system.nodes.iter().enumerate() {
                    line.life x1=(x(index)) x2=(x(index)) y1=(TOP - ROW + 4.0) y2=(height) {}
                    text.name x=(x(index)) y="14" { (node.name) }
                    text.address x=(x(index)) y="30" { (node.address) }
                }
                @for (row, &(node, event)) in events.iter().enumerate() {
                    @if row == 0 || events[row - 1].1.time != event.time {
                        text.time x=(MARGIN - 24.0) y=(y(row) + 4.0) { (time(event.time)) }
                    }
                    @if let Happening::Sends(_, packet) = &event.what {
                        (arrow(events, row, packet))
                    } @else {
                        circle.note cx=(x(node)) cy=(y(row)) r="4" {}
                        text.note x=(x(node) + 10.0) y=(y(row) + 4.0) { (summary(event)) }
                    }
                }
            }
        }
    }
}

fn arrow(events: &[(usize, &Event)], row: usize, packet: &Packet) -> Markup {
    let (sender, event) = events[row];
    let (from, top) = (x(sender), y(row));
    let side = if packet.receiver.is_some_and(|receiver| receiver < sender) { -1.0 } else { 1.0 };
    let end = packet.receiver.zip(packet.delay).map(|(receiver, delay)| {
        let later = events[row + 1..].partition_point(|it| it.1.time < event.time.saturating_add(delay));
        (x(receiver), y(row + 1 + later) - EARLY)
    });
    let (to, bottom) = end.unwrap_or((from + side * COLUMN * 0.6, top + EARLY / 2.0));
    let angle = (bottom - top).atan2(to - from).to_degrees();
    let twice = if packet.is_duplicated { ", twice" } else { "" };
    html! {
        g class=(if end.is_some() { "packet" } else { "packet lost" }) {
            title { (summary(event)) ": " (fate(packet)) }
            line x1=(from) y1=(top) x2=(to) y2=(bottom) {}
            @if end.is_some() {
                path d={ "M0 0l" (-HEAD) " -4v8z" } transform={ "translate(" (to) " " (bottom) ") rotate(" (angle.round()) ")" } {}
            } @else {
                path d={ "M" (to - 4.0) " " (bottom - 4.0) "l8 8m0 -8l-8 8" } {}
            }
            text x=(from + side * 8.0) y=(top - 4.0) text-anchor=(if side < 0.0 { "end" } else { "start" }) {
                (summary(event)) (twice)
            }
        }
    }
}
