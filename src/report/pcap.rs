//! A system's run as a capture in the pcapng format, with one IPv4 packet for each of its time line.
//!
//! A packet is captured as it is sent, and its comment tells its fate. The model numbers no segments, so the sequence
//! numbers are worked out here, from 0.

use std::collections::{HashMap, VecDeque};
use std::net::SocketAddrV4;

use etherparse::icmpv4::DestUnreachableHeader;
use etherparse::{Icmpv4Type, IpNumber, Ipv4Header, PacketBuilder, TcpHeader};

use super::timeline::fate;
use crate::outcome::timeline::{Happening, Kind, Packet, Timeline};

const SECTION: u32 = 0x0a0d_0d0a;
const INTERFACE: u32 = 1;
const ENHANCED_PACKET: u32 = 6;
const BYTE_ORDER: u32 = 0x1a2b_3c4d;
const LINKTYPE_IPV4: u32 = 228;
const COMMENT: u16 = 1;
const APPLICATION: u16 = 4;

/// The clock of a system at its start, in microseconds.
const EPOCH: u64 = 1_000_000_000 * 1_000_000;
const TTL: u8 = 64;
/// An ICMP error quotes at most so many bytes.
const MOST_QUOTED: usize = 548;

pub(crate) fn render(timeline: &Timeline) -> Vec<u8> {
    let mut file = Vec::new();
    // Version 1.0, and a section of unknown length.
    block(&mut file, SECTION, &[BYTE_ORDER, 1, u32::MAX, u32::MAX], &[], Some((APPLICATION, "qprover")));
    block(&mut file, INTERFACE, &[LINKTYPE_IPV4, 0], &[], None);
    let mut streams = Streams::default();
    for event in &timeline.events {
        let Happening::Sends(_, packet) = &event.what else { continue };
        let (bytes, time) = (encode(packet, event.time, &mut streams), EPOCH.saturating_add(event.time));
        let fields = [0, (time >> 32) as u32, time as u32, bytes.len() as u32, bytes.len() as u32];
        block(&mut file, ENHANCED_PACKET, &fields, &bytes, Some((COMMENT, &fate(packet))));
    }
    file
}

fn block(file: &mut Vec<u8>, kind: u32, fields: &[u32], data: &[u8], option: Option<(u16, &str)>) {
    let mut body: Vec<u8> = fields.iter().flat_map(|field| field.to_le_bytes()).collect();
    let mut add = |bytes: &[u8]| {
        body.extend(bytes);
        body.resize(body.len().next_multiple_of(4), 0);
    };
    add(data);
    if let Some((code, text)) = option {
        add(&[&code.to_le_bytes(), &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat());
        add(&[0; 4]);
    }
    let length = (body.len() as u32 + 12).to_le_bytes();
    file.extend([&kind.to_le_bytes(), &length, &body[..], &length].concat());
}

fn encode(packet: &Packet, time: u64, streams: &mut Streams) -> Vec<u8> {
    let (from, to) = (packet.source.ip().octets(), packet.destination.ip().octets());
    let (ip, mut bytes) = (PacketBuilder::ipv4(from, to, TTL), Vec::new());
    let fits = "the host sends no packet that is too large";
    match packet.kind {
        Kind::Udp => return udp(packet.source, packet.destination, packet.bytes),
        Kind::Icmp => {
            let header = Ipv4Header::new(packet.bytes.len() as u16, TTL, IpNumber::ICMP, from, to);
            header.expect(fits).write(&mut bytes).expect("writing to memory succeeds");
            bytes.extend(packet.bytes);
        }
        Kind::Unreachable => {
            let mut quoted = udp(packet.destination, packet.source, packet.bytes);
            quoted.truncate(MOST_QUOTED);
            let kind = Icmpv4Type::DestinationUnreachable(DestUnreachableHeader::Port);
            ip.icmpv4(kind).write(&mut bytes, &quoted).expect(fits);
        }
        _ => ip.tcp_header(streams.header(packet, time)).write(&mut bytes, packet.bytes).expect(fits),
    }
    bytes
}

fn udp(from: SocketAddrV4, to: SocketAddrV4, payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let builder = PacketBuilder::ipv4(from.ip().octets(), to.ip().octets(), TTL).udp(from.port(), to.port());
    builder.write(&mut bytes, payload).expect("the host sends no datagram that is too large");
    bytes
}

/// Each direction of each connection, by its source and its destination.
#[derive(Default)]
struct Streams(HashMap<(SocketAddrV4, SocketAddrV4), Direction>);

#[derive(Default)]
struct Direction {
    /// How many numbers have been used since the SYN, and how many of those the receiver has got in order.
    sent: u32,
    delivered: u32,
    /// The segments after those, in order.
    segments: VecDeque<Segment>,
}

struct Segment {
    start: u32,
    end: u32,
    losses: u64,
    arrival: Option<u64>,
}

impl Direction {
    fn delivered_at(&mut self, time: u64) -> u32 {
        while let Some(first) =
            self.segments.pop_front_if(|it| it.arrival.is_some_and(|arrival| arrival <= time))
        {
            self.delivered = first.end;
        }
        self.delivered
    }

    /// Returns where the segment starts. Those that have been lost equally often are sent again in order.
    fn send(&mut self, packet: &Packet, time: u64) -> u32 {
        let earlier = self.segments.iter().position(|it| it.arrival.is_none() && it.losses == packet.repeats);
        let index = earlier.unwrap_or_else(|| {
            let start = self.sent;
            self.sent = start.wrapping_add(packet.bytes.len() as u32 + u32::from(packet.kind == Kind::End));
            self.segments.push_back(Segment { start, end: self.sent, losses: 0, arrival: None });
            self.segments.len() - 1
        });
        let segment = &mut self.segments[index];
        (segment.losses, segment.arrival) =
            (packet.repeats + 1, packet.delay.map(|it| time.saturating_add(it)));
        segment.start
    }
}

impl Streams {
    fn header(&mut self, packet: &Packet, time: u64) -> TcpHeader {
        let (own, other) = ((packet.source, packet.destination), (packet.destination, packet.source));
        if packet.kind == Kind::Opening {
            self.0.extend([own, other].map(|ends| (ends, Direction::default())));
        }
        let delivered = self.0.entry(other).or_default().delivered_at(time).wrapping_add(1);
        let direction = self.0.entry(own).or_default();
        let (number, acknowledged) = match packet.kind {
            Kind::Attempt => (0, 0),
            Kind::Acceptance | Kind::Refusal => (0, 1),
            Kind::Data | Kind::End => (direction.send(packet, time).wrapping_add(1), delivered),
            _ => (direction.sent.wrapping_add(1), delivered),
        };
        let mut header = TcpHeader::new(packet.source.port(), packet.destination.port(), number, u16::MAX);
        header.acknowledgment_number = acknowledged;
        header.ack = packet.kind != Kind::Attempt;
        header.syn = matches!(packet.kind, Kind::Attempt | Kind::Acceptance);
        header.rst = matches!(packet.kind, Kind::Refusal | Kind::Reset);
        (header.psh, header.fin) = (packet.kind == Kind::Data, packet.kind == Kind::End);
        header
    }
}
