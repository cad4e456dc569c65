//! The time line of a system's run, in words.

use std::fmt::Write;

use super::trace::{Row, choice};
use crate::outcome::timeline::{Event, Happening, Kind, Packet, Timeline};

/// Of a longer payload, the start is shown.
const MOST_CHARACTERS: usize = 16;
const MOST_BYTES: usize = 6;

const ERRORS: [(i32, &str); 3] = [
    (libc::ECONNRESET, "a connection is reset"),
    (libc::ETIMEDOUT, "a connection times out"),
    (libc::ECONNREFUSED, "a connection is refused"),
];

/// A row for each event, and then `last`, which says how the run ends.
pub(super) fn rows<'r>(timeline: &Timeline<'r>, last: Row<'r>) -> Vec<Row<'r>> {
    let actors: Vec<String> = timeline.events.iter().map(|event| actors(timeline, event)).collect();
    let times = timeline.events.iter().map(|event| event.time).chain([timeline.end]);
    let time_width = times.map(|it| time(it).len()).max().unwrap_or(0);
    let width = actors.iter().map(String::len).max().unwrap_or(0);
    let line =
        |at: u64, actors: &str, what: &str| format!("{:>time_width$}  {actors:width$}  {what}", time(at));
    let row = |(event, actors): (&Event<'r>, &String)| {
        let fate = if let Happening::Sends(_, packet) = &event.what { Some(fate(packet)) } else { None };
        let what = [summary(event)].into_iter().chain(fate).collect::<Vec<_>>().join(": ");
        let place = event.step.map(|step| (step.file.as_str(), step.line));
        Row { place, what: line(event.time, actors, &what), is_timed: true, ..Row::default() }
    };
    let last = Row { what: line(timeline.end, "", &last.what), is_timed: true, ..last };
    timeline.events.iter().zip(&actors).map(row).chain([last]).collect()
}

/// Such as `20 ms` or `0.25 ms`.
pub(super) fn time(microseconds: u64) -> String {
    let fraction = format!(".{:03}", microseconds % 1000);
    format!("{}{} ms", microseconds / 1000, fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// The node that an event is about, if the trace tells.
pub(super) fn node(event: &Event) -> Option<usize> {
    use Happening::{Breaks, Exits, Picks, ReadsShort, Sends, TimerIsDue, TimesOut};
    match event.what {
        Sends(node, _)
        | TimesOut(node)
        | TimerIsDue(node)
        | Exits(node, _)
        | Breaks(node, _)
        | ReadsShort(node, _) => Some(node),
        Picks(_) => None,
    }
}

fn actors(timeline: &Timeline, event: &Event) -> String {
    let own = node(event).map_or("", |node| timeline.name(node));
    match &event.what {
        Happening::Sends(_, Packet { receiver: Some(receiver), .. }) => {
            format!("{own} > {}", timeline.name(*receiver))
        }
        Happening::Sends(_, packet) => format!("{own} > {}", packet.destination.ip()),
        _ => own.to_owned(),
    }
}

/// What happens, but for the fate of a packet.
pub(super) fn summary(event: &Event) -> String {
    match event.what {
        Happening::Sends(_, ref packet) => contents(packet),
        Happening::TimesOut(_) => {
            let call = event.step.and_then(|step| step.calls.last()).map_or("a wait", String::as_str);
            format!("{} times out", call.trim_start_matches("qprover__libc_"))
        }
        Happening::TimerIsDue(_) => "a timer is due".into(),
        Happening::Exits(_, status) => format!("exits with status {status}"),
        Happening::Breaks(_, error) => {
            ERRORS.iter().find(|it| it.0 == error).map_or("a connection breaks", |it| it.1).into()
        }
        Happening::ReadsShort(_, size) => format!("a read returns just {}", bytes(size as usize)),
        Happening::Picks(pick) => choice(pick),
    }
}

fn contents(packet: &Packet) -> String {
    let ports = format!("{} > {}", packet.source.port(), packet.destination.port());
    let flags = match (packet.kind, packet.bytes) {
        (Kind::Udp, data) => return format!("UDP {ports}, {}", payload(data)),
        (Kind::Icmp, &[kind @ (0 | 8), _, _, _, _, _, high, low, ..]) => {
            let role = if kind == 0 { "reply" } else { "request" };
            return format!("ICMP echo {role} {}", u16::from_be_bytes([high, low]));
        }
        (Kind::Icmp, data) => return format!("ICMP, {}", payload(data)),
        (Kind::Unreachable, _) => return format!("ICMP port {} unreachable", packet.source.port()),
        (Kind::Attempt, _) => "SYN".into(),
        (Kind::Acceptance, _) => "SYN ACK".into(),
        (Kind::Opening, _) => "ACK".into(),
        (Kind::Data, data) => payload(data),
        (Kind::End, _) => "FIN".into(),
        (Kind::Refusal | Kind::Reset, _) => "RST".into(),
    };
    let again = if packet.repeats > 0 { format!(", try {}", packet.repeats + 1) } else { String::new() };
    format!("TCP {ports}, {flags}{again}")
}

fn bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

/// The size and the start, as text if it is that, and otherwise in hexadecimal.
fn payload(data: &[u8]) -> String {
    let is_text = data.iter().all(|byte| byte.is_ascii_graphic() || b" \t\r\n".contains(byte));
    let shown = &data[..data.len().min(if is_text { MOST_CHARACTERS } else { MOST_BYTES })];
    let more = if shown.len() < data.len() { "..." } else { "" };
    let mut text = bytes(data.len());
    if is_text && !data.is_empty() {
        _ = write!(text, " \"{}\"", shown.escape_ascii());
    } else {
        shown.iter().for_each(|byte| _ = write!(text, " {byte:02x}"));
    }
    text + more
}

pub(super) fn fate(packet: &Packet) -> String {
    match packet.delay {
        Some(delay) => {
            format!("arrives {}after {}", if packet.is_duplicated { "twice " } else { "" }, time(delay))
        }
        None if packet.receiver.is_some() => "lost".into(),
        None => "no such host".into(),
    }
}
