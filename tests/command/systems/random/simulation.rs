//! The rules of `docs/systems.md` for datagrams, with no code of qprover's, played under every outcome.

use std::collections::{HashSet, VecDeque};

use dashu::rational::RBig;

use super::{Step, System};

const ECONNREFUSED: u64 = 111;

/// What a run needs next: a coin with a chance in quarters, or else the adversary's choice of two.
struct Question(Option<u8>);

#[derive(Clone, Copy)]
struct Packet {
    from: usize,
    to: usize,
    /// None for an ICMP error.
    byte: Option<u64>,
}

#[derive(Default)]
struct Process {
    is_open: bool,
    has_exited: bool,
    next_step: usize,
    /// When it starts, or when the wait of its next step is over.
    due: Option<u64>,
    queue: VecDeque<u64>,
    is_refused: bool,
    has_heard: bool,
    digest: u64,
}

impl Process {
    fn note(&mut self, number: u64) {
        self.digest = (self.digest * 31 + number) % 101;
    }
}

pub(super) struct Run<'a> {
    system: &'a System,
    answers: std::slice::Iter<'a, bool>,
    pub(super) now: u64,
    processes: Vec<Process>,
    /// In the order of sending, each with the time at which it arrives.
    in_flight: Vec<(u64, Packet)>,
    bad_directions: HashSet<(usize, usize)>,
}

/// The least or the greatest expectation of what a run pays when it ends.
pub(super) fn value(system: &System, is_max: bool, pays: &dyn Fn(&Run) -> RBig) -> RBig {
    value_after(&[], system, is_max, pays)
}

fn value_after(answers: &[bool], system: &System, is_max: bool, pays: &dyn Fn(&Run) -> RBig) -> RBig {
    let processes = system.nodes.iter().map(|node| Process { due: Some(node.start), ..Process::default() });
    let mut run = Run {
        system,
        answers: answers.iter(),
        now: 0,
        processes: processes.collect(),
        in_flight: Vec::new(),
        bad_directions: HashSet::new(),
    };
    let Err(Question(chance)) = run.finish() else { return pays(&run) };
    let [yes, no] = [true, false].map(|it| value_after(&[answers, &[it]].concat(), system, is_max, pays));
    match chance {
        Some(quarters) => (yes * RBig::from(quarters) + no * RBig::from(4 - quarters)) / RBig::from(4),
        None if is_max => yes.max(no),
        None => yes.min(no),
    }
}

impl Run<'_> {
    pub(super) fn digests(&self) -> impl Iterator<Item = u64> {
        self.processes.iter().map(|process| process.digest)
    }

    fn ask(&mut self, chance: Option<u8>) -> Result<bool, Question> {
        match chance {
            Some(quarters @ (0 | 4)) => Ok(quarters == 4),
            _ => self.answers.next().copied().ok_or(Question(chance)),
        }
    }

    fn finish(&mut self) -> Result<(), Question> {
        loop {
            while let Some(index) = self.in_flight.iter().position(|it| it.0 == self.now) {
                let (_, packet) = self.in_flight.remove(index);
                self.arrive(packet)?;
            }
            for own in 0..self.processes.len() {
                self.take_turn(own)?;
                if self
                    .system
                    .nodes
                    .iter()
                    .zip(&self.processes)
                    .all(|(node, it)| node.is_daemon || it.has_exited)
                {
                    return Ok(());
                }
            }
            let dues = self.processes.iter().filter_map(|process| process.due);
            self.now = dues.chain(self.in_flight.iter().map(|it| it.0)).min().unwrap();
        }
    }

    /// Until it waits or exits.
    fn take_turn(&mut self, own: usize) -> Result<(), Question> {
        let (node, now) = (&self.system.nodes[own], self.now);
        if !self.processes[own].is_open {
            if now != node.start || self.processes[own].has_exited {
                return Ok(());
            }
            self.processes[own] = Process { is_open: true, ..Process::default() };
        }
        while let Some(&step) = node.steps.get(self.processes[own].next_step) {
            let process = &mut self.processes[own];
            let is_ready = process.is_refused || !process.queue.is_empty();
            match step {
                Step::Sleep(time) if *process.due.get_or_insert(now + time) > now => return Ok(()),
                Step::Receive(time) if !is_ready && *process.due.get_or_insert(now + time) > now => {
                    return Ok(());
                }
                Step::Sleep(_) => {}
                Step::Receive(_) => {
                    let error = std::mem::take(&mut process.is_refused).then_some(ECONNREFUSED);
                    error.or_else(|| process.queue.pop_front()).into_iter().for_each(|it| process.note(it));
                    process.has_heard = is_ready;
                    process.note(now);
                }
                Step::Answer(_) if !process.has_heard => {}
                Step::Send(_) | Step::Answer(_) if std::mem::take(&mut process.is_refused) => {
                    process.note(ECONNREFUSED)
                }
                Step::Send(to) | Step::Answer(to) => {
                    let packet = Packet { from: own, to, byte: Some(process.digest) };
                    process.note(0);
                    if to == own { self.arrive(packet) } else { self.send(packet) }?;
                }
            }
            self.processes[own].due = None;
            self.processes[own].next_step += 1;
        }
        (self.processes[own].is_open, self.processes[own].has_exited) = (false, true);
        Ok(())
    }

    fn send(&mut self, packet: Packet) -> Result<(), Question> {
        let (system, direction) = (self.system, (packet.from, packet.to));
        let mut loss = system.loss;
        if let Some([enter, leave, bad_loss]) = system.burst {
            let was_bad = self.bad_directions.remove(&direction);
            if was_bad != self.ask(Some(if was_bad { leave } else { enter }))? {
                self.bad_directions.insert(direction);
                loss = bad_loss;
            }
        }
        if !self.ask(Some(loss))? {
            let copies = 1 + usize::from(self.ask(Some(system.duplicate))?);
            let delay = system.delays[usize::from(system.delays.len() > 1 && !self.ask(system.first_delay)?)];
            self.in_flight.extend(std::iter::repeat_n((self.now + delay, packet), copies));
        }
        Ok(())
    }

    fn arrive(&mut self, Packet { from, to, byte }: Packet) -> Result<(), Question> {
        let (process, peer) = (&mut self.processes[to], self.system.nodes[to].peer);
        match byte {
            None => process.is_refused |= peer == Some(from),
            Some(byte) if process.is_open && peer.is_none_or(|peer| peer == from) => {
                process.queue.push_back(byte)
            }
            Some(_) => self.send(Packet { from: to, to: from, byte: None })?,
        }
        Ok(())
    }
}
