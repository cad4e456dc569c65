//! What happens in a run of a system, in order and with its times.

use std::net::{Ipv4Addr, SocketAddrV4};

use abstraction::{Pick, Run, TraceStep, Traced};
use frontend::system::{NETWORK_FILE, System};
use indexmap::IndexMap;

const ICMP: u64 = 1;

#[derive(Debug)]
pub(crate) struct Event<'r> {
    /// Microseconds since the start.
    pub(crate) time: u64,
    /// The line of the program, unless a host does it by itself.
    pub(crate) step: Option<&'r TraceStep>,
    pub(crate) what: Happening<'r>,
}

/// A node is known by its index.
#[derive(Debug)]
pub(crate) enum Happening<'r> {
    Sends(usize, Packet<'r>),
    TimesOut(usize),
    TimerIsDue(usize),
    Exits(usize, i32),
    /// One of its connections does, with this `errno`.
    Breaks(usize, i32),
    /// A read returns just so many of the bytes that it could.
    ReadsShort(usize, u64),
    /// A choice of a program's own.
    Picks(&'r Pick),
}

/// One that leaves its host.
#[derive(Debug)]
pub(crate) struct Packet<'r> {
    pub(crate) kind: Kind,
    pub(crate) source: SocketAddrV4,
    pub(crate) destination: SocketAddrV4,
    /// None if no host has the address.
    pub(crate) receiver: Option<usize>,
    /// In microseconds. None if it never arrives.
    pub(crate) delay: Option<u64>,
    pub(crate) is_duplicated: bool,
    /// How often it has been sent before.
    pub(crate) repeats: u64,
    /// For [`Kind::Unreachable`], those of the datagram that it answers.
    pub(crate) bytes: &'r [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Udp,
    Icmp,
    Unreachable,
    Attempt,
    Acceptance,
    Refusal,
    Opening,
    Data,
    End,
    Reset,
}

/// `enum qprover__kind` in `frontend/include/qprover_net/system/transit.h` starts with these, and goes on with the
/// numbers below.
const KINDS: [Kind; 9] = {
    use Kind::{Acceptance, Attempt, Data, End, Opening, Refusal, Reset, Udp, Unreachable};
    [Udp, Unreachable, Attempt, Acceptance, Refusal, Opening, Data, End, Reset]
};
const TIME_PASSES: u64 = 9;
const TIME_IS_UP: u64 = 10;
const FINDS_NOTHING: u64 = 11;
const TIMER: u64 = 12;
const EXIT: u64 = 13;
const BREAK: u64 = 14;
const SHORT_READ: u64 = 15;

pub(crate) struct Timeline<'r> {
    pub(crate) system: &'r System,
    pub(crate) events: Vec<Event<'r>>,
    /// If the run never ends, the index of the first event of its loop.
    pub(crate) loop_start: Option<usize>,
    /// When the run stops.
    pub(crate) end: u64,
}

impl<'r> Timeline<'r> {
    pub(crate) fn new(system: &'r System, run: &'r Run) -> Self {
        let (mut timeline, mut picks) = (Self { system, events: Vec::new(), loop_start: None, end: 0 }, 0);
        // For each node, the call whose time has just run out.
        let mut expired = IndexMap::new();
        for traced in &run.traced {
            timeline.add_picks(run, std::mem::replace(&mut picks, traced.picks)..traced.picks);
            let step = traced.step.as_ref();
            let call = step.map(|step| (&step.file, step.line, &step.calls));
            let what = match traced.numbers[..] {
                [TIME_PASSES, _, time] => {
                    timeline.end = timeline.end.saturating_add(time);
                    expired.clear();
                    None
                }
                [TIME_IS_UP, node, _] => expired.insert(node, call).and(None),
                [FINDS_NOTHING, node, _] => {
                    (expired.swap_remove(&node) == Some(call)).then(|| Happening::TimesOut(index(node)))
                }
                [TIMER, node, _] => Some(Happening::TimerIsDue(index(node))),
                [EXIT, node, status] => Some(Happening::Exits(index(node), status as i32)),
                [BREAK, node, error] => Some(Happening::Breaks(index(node), error as i32)),
                [SHORT_READ, node, size] => Some(Happening::ReadsShort(index(node), size)),
                _ => packet(traced),
            };
            timeline.events.extend(what.map(|what| Event { time: timeline.end, step, what }));
        }
        timeline.add_picks(run, picks..run.picks.len());
        timeline
    }

    /// What the network picks shows in its packets.
    fn add_picks(&mut self, run: &'r Run, indices: std::ops::Range<usize>) {
        for (index, pick) in indices.clone().zip(&run.picks[indices]) {
            if run.loop_start == Some(index) {
                self.loop_start = Some(self.events.len());
            }
            if pick.matters && pick.call.0 != NETWORK_FILE {
                self.events.push(Event {
                    time: self.end,
                    step: Some(&pick.step),
                    what: Happening::Picks(pick),
                });
            }
        }
    }

    pub(crate) fn name(&self, node: usize) -> &'r str {
        &self.system.nodes[node].name
    }
}

fn index(number: u64) -> usize {
    number as usize - 1
}

fn packet(traced: &Traced) -> Option<Happening<'_>> {
    let [kind, from, to, delay, copies, repeats, protocol, source, source_port, destination, port] =
        traced.numbers[..]
    else {
        return None;
    };
    let address =
        |address: u64, port: u64| SocketAddrV4::new(Ipv4Addr::from_bits(address as u32), port as u16);
    let packet = Packet {
        kind: match *KINDS.get(kind as usize)? {
            Kind::Udp if protocol == ICMP => Kind::Icmp,
            kind => kind,
        },
        source: address(source, source_port),
        destination: address(destination, port),
        receiver: (to > 0).then(|| index(to)),
        delay: (copies > 0).then_some(delay),
        is_duplicated: copies > 1,
        repeats,
        bytes: traced.bytes.as_deref()?,
    };
    Some(Happening::Sends(index(from), packet))
}

/// What the adversary has put in the files whose bytes it picks, in the order of the system's file.
pub(crate) fn picked_files(run: &Run) -> impl Iterator<Item = &[u8]> {
    run.traced.iter().filter(|traced| traced.numbers.is_empty()).filter_map(|traced| traced.bytes.as_deref())
}
