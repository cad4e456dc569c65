//! A system: several programs, each on a host of its own, and the network between them.
//!
//! It is read as one program. Each node's files are linked with a copy of the host, and the settings become the C of
//! the network.

mod settings;

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use dashu::rational::RBig;

use crate::syntax::{self, Member, Unit};
use crate::{Diagnostic, Entry, Input, Place, Target, host};

/// The translation unit that is linked to each node.
pub const HOST: &str = host::NODE;
/// The name that positions give the translation unit of the network.
pub const NETWORK_FILE: &str = "<network>";

/// What to read. Every chance is in `[0, 1]`, and some node has sources and is no daemon.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// In the order in which they run.
    pub nodes: Vec<Node>,
    /// What holds for each direction between two hosts, unless `links` has it.
    pub network: Link,
    /// By the indices of the sending and the receiving node.
    pub links: BTreeMap<(usize, usize), Link>,
    /// The chance that a write on a stream breaks its connection.
    pub reset: RBig,
    /// Whether the adversary picks how many of the waiting bytes a read on a stream returns.
    pub short_reads: bool,
}

/// A host, and the program on it.
#[derive(Clone, Debug)]
pub struct Node {
    /// A C identifier.
    pub name: String,
    /// Where the system's file describes it.
    pub place: Option<Place>,
    /// No other node has it.
    pub address: Ipv4Addr,
    /// With no files, there is just the host.
    pub program: Input,
    /// What it reads from its standard input.
    pub stdin: String,
    /// The files that exist at the start, by their paths.
    pub files: Vec<(String, Contents)>,
    /// When it starts, in microseconds.
    pub start: u64,
    /// Whether the system ends without waiting for it.
    pub is_daemon: bool,
}

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// This text.
    Text(String),
    /// So many bytes, which the adversary picks at the start.
    Any(u64),
}

/// What happens to the packets in one direction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// The chance that a packet is lost.
    pub loss: RBig,
    /// The chance that a datagram which is not lost arrives twice.
    pub duplicate: RBig,
    /// How long a packet takes.
    pub delay: Delay,
    /// The bad state of a Gilbert-Elliott channel, if it has one.
    pub burst: Option<Burst>,
}

/// Times in microseconds. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delay {
    /// The adversary picks one.
    Chosen(Vec<u64>),
    /// Each has a chance. Those are positive, and sum to 1.
    Drawn(Vec<(u64, RBig)>),
}

impl Default for Delay {
    fn default() -> Self {
        Self::Chosen(vec![1000])
    }
}

/// The chances of a link's bad state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Burst {
    /// That it turns bad before a packet.
    pub enter: RBig,
    /// That it turns good again.
    pub leave: RBig,
    /// That a packet is lost while it is bad.
    pub loss: RBig,
}

/// What a system has besides the user's files.
pub(crate) struct Parts {
    pub nodes: Vec<Member>,
    /// One for each node.
    pub entries: Vec<Entry>,
    pub host: Unit,
    pub network: Unit,
}

impl System {
    /// The translation unit of its network.
    pub fn network_text(&self) -> String {
        let [before, after] = host::NETWORK;
        [before, &settings::text(self), after].concat()
    }

    /// The user's files, and the rest.
    pub(crate) fn read(&self) -> Result<(Vec<Unit>, Parts), Diagnostic> {
        let (mut units, mut members) = (Vec::new(), Vec::<Member>::new());
        for Node { name, place, program, .. } in &self.nodes {
            let twin = members.iter().zip(&self.nodes).find(|(_, other)| other.program.compiles_as(program));
            let mut member = Member { name: name.clone(), units: 0..0, place: place.clone() };
            if let Some((twin, _)) = twin {
                member.units = twin.units.clone();
            } else if !program.files.is_empty() {
                let own = read_program(program).map_err(|error| member.blame(error))?;
                member.units = units.len()..units.len() + own.len();
                units.extend(own);
            }
            members.push(member);
        }
        let texts = [("<host>", HOST), (NETWORK_FILE, &self.network_text())];
        // Their arithmetic does not overflow, so a check of that would just cost time.
        let input = Input { target: Target::default().wrapping(), ..Input::default() };
        let supplied = syntax::read_supplied(&input, &texts)?;
        let [host, network] = supplied.try_into().expect("there are two texts");
        let entries = self.nodes.iter().map(|node| node.program.entry.clone()).collect();
        Ok((units, Parts { nodes: members, entries, host, network }))
    }
}

/// The host is built as the C library of this machine is, so the program must be too.
fn read_program(program: &Input) -> Result<Vec<Unit>, Diagnostic> {
    let units = syntax::read(program)?;
    match units.iter().find(|unit| !unit.target.platform.is_host()) {
        Some(unit) => {
            Err(Diagnostic::plain(format!("a node must be built for this host, and not for {}", unit.target)))
        }
        None => Ok(units),
    }
}
