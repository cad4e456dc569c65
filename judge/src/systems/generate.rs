//! Random systems of two or three nodes, as a system's file and as C for the native build.

use std::fmt::Write;

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

/// More writes than this make too many runs to enumerate.
const MOST_WRITES: usize = 4;

pub(super) struct Node {
    start: u32,
    is_daemon: bool,
    /// Statements that call the functions of `node.c`.
    steps: String,
}

/// Chances are in hundredths, and times in milliseconds.
#[derive(Default)]
pub(super) struct System {
    pub(super) nodes: Vec<Node>,
    pub(super) has_streams: bool,
    loss: u8,
    /// The loss from the second node to the first.
    loss_back: u8,
    duplicate: u8,
    /// `enter`, `leave` and `loss`.
    burst: Option<[u8; 3]>,
    reset: u8,
    short_reads: bool,
    delays: Vec<u32>,
    /// The chance of the first of two delays, unless the adversary picks.
    first_delay: Option<u8>,
}

fn pick<T: Copy>(random: &mut SmallRng, options: &[T]) -> T {
    *options.choose(random).expect("there are options")
}

/// Steps that `write` or `read`, of which some depend on a choice or on the last wait.
fn steps(
    random: &mut SmallRng,
    mut writes: usize,
    write: impl Fn(&mut SmallRng) -> String,
    read: impl Fn(&mut SmallRng) -> String,
) -> String {
    let step = |_| {
        let guard = ["if (heard) ", "if (!heard) ", "if (coin(0.25)) ", "if (ndet(2)) "]
            .get(random.random_range(0..16))
            .unwrap_or(&"");
        let call = match random.random_range(0..8) {
            0..4 if writes > 0 => {
                writes -= 1;
                write(random)
            }
            4 => format!("Sleep({})", pick(random, &[1, 2, 3, 5, 10])),
            _ => read(random),
        };
        format!("{guard}{call}; ")
    };
    (0..5).map(step).collect()
}

fn datagram_steps(random: &mut SmallRng, own: usize, count: usize) -> String {
    let other = (own + random.random_range(1..count)) % count;
    let peer = random.random_bool(0.5).then_some(other);
    let write = |random: &mut SmallRng| format!("Send({})", peer.unwrap_or(random.random_range(0..count)));
    let read = |random: &mut SmallRng| format!("Receive({})", pick(random, &[0, 1, 2, 3, 4, 9, 9, -1]));
    let steps = steps(random, MOST_WRITES.div_ceil(count), write, read);
    format!("Bind({}); {steps}", peer.map_or(-1, |peer| peer as i32))
}

/// The first node listens, and the others connect to it. The times lie around those of the retries.
fn stream_steps(random: &mut SmallRng, own: usize, count: usize) -> String {
    let write = |random: &mut SmallRng| match random.random_range(0..8) {
        0 => "Shutdown()".into(),
        1 => "Close()".into(),
        _ => format!("Write({}, {})", random.random_range(1..=3), pick(random, &["0", "MSG_NOSIGNAL"])),
    };
    let read = |random: &mut SmallRng| {
        format!("Read({}, {})", random.random_range(1..=4), pick(random, &[0, 2, 9, 9, 201, 250, 700]))
    };
    let connection = |random: &mut SmallRng| {
        let opening = match own {
            0 => format!("Accept({})", pick(random, &[20, 1100, -1])),
            _ => format!("Connect(0, {})", pick(random, &[4, 12, 1100])),
        };
        format!("{opening}; {}", steps(random, MOST_WRITES.div_ceil(count), write, read))
    };
    match own {
        0 => format!("Listen(); {}", (1..count).map(|_| connection(random)).collect::<String>()),
        _ => connection(random),
    }
}

impl System {
    pub(super) fn random(random: &mut SmallRng) -> Self {
        let has_streams = random.random();
        let count = if random.random_bool(if has_streams { 0.2 } else { 0.5 }) { 3 } else { 2 };
        let node = |own| Node {
            start: random.random_range(0..3),
            is_daemon: own != 1 && random.random_bool(0.3),
            steps: if has_streams { stream_steps } else { datagram_steps }(random, own, count),
        };
        let mut system = Self { nodes: (0..count).map(node).collect(), has_streams, ..Self::default() };
        system.loss = pick(random, &[0, 25, 50]);
        system.loss_back = pick(random, &[system.loss, system.loss, 0, 10]);
        system.delays.push(random.random_range(0..3));
        match random.random_range(0..6) {
            0 if has_streams => system.reset = 25,
            0 => system.duplicate = 25,
            1 => system.burst = Some([25, 50, pick(random, &[75, 100])]),
            kind @ (2 | 3) => {
                system.delays.push(random.random_range(3..5));
                system.first_delay = (kind == 2).then_some(25);
            }
            _ => system.short_reads = has_streams,
        }
        system
    }

    /// The system's file, in which each node has `source`.
    pub(super) fn file(&self, source: &str) -> String {
        let Self { loss, loss_back, duplicate, reset, short_reads, delays, .. } = self;
        let delays = self.first_delay.map_or(format!("{delays:?}"), |first| {
            let (short, long, second) = (delays[0], delays[1], 100 - first);
            format!("[{{ ms = {short}, p = '{first}/100' }}, {{ ms = {long}, p = '{second}/100' }}]")
        });
        let mut text = format!(
            "[network]\nloss = '{loss}/100'\nduplicate = '{duplicate}/100'\nreset = '{reset}/100'\n\
             short_reads = {short_reads}\ndelay_ms = {delays}\n"
        );
        if let Some([enter, leave, loss]) = self.burst {
            let _ = writeln!(
                text,
                "burst = {{ enter = '{enter}/100', leave = '{leave}/100', loss = '{loss}/100' }}"
            );
        }
        let _ = writeln!(text, "[[link]]\nfrom = 'n1'\nto = 'n0'\nloss = '{loss_back}/100'");
        for (index, Node { start, is_daemon, steps }) in self.nodes.iter().enumerate() {
            let _ = writeln!(
                text,
                "[[node]]\nname = 'n{index}'\nsources = ['{source}']\nstart_ms = {start}\ndaemon = {is_daemon}\n\
                 defines = ['STEPS={steps}']"
            );
        }
        text
    }

    /// A C file for each node, which includes `source`, and one that defines the `config` of `system.h`.
    pub(super) fn native(&self, source: &str) -> Vec<String> {
        let Self { loss, loss_back, duplicate, reset, short_reads, delays, .. } = self;
        let (mut files, mut declarations, mut nodes) = (Vec::new(), String::new(), String::new());
        for (index, Node { start, is_daemon, steps }) in self.nodes.iter().enumerate() {
            files.push(format!(
                "#define main main{index}\n#define digest digest{index}\n#define STEPS {steps}\n#include \"{source}\"\n"
            ));
            let _ = writeln!(declarations, "int main{index}(void); extern unsigned digest{index};");
            let _ = write!(nodes, "{{main{index}, &digest{index}, {start}, {is_daemon}}}, ");
        }
        let [enter, leave, bad_loss] = self.burst.unwrap_or_default();
        files.push(format!(
            "#include <stdbool.h>\n#include \"system.h\"\n{declarations}const struct config config = {{{}, {{{nodes}}},\n\
             {{{{0, {loss}, {loss}}}, {{{loss_back}, 0, {loss}}}, {{{loss}, {loss}, 0}}}},\n\
             {duplicate}, {enter}, {leave}, {bad_loss}, {reset}, {short_reads}, {}, {{{}, {}}}, {}}};\n",
            self.nodes.len(),
            delays.len(),
            delays[0],
            delays[delays.len() - 1],
            self.first_delay.unwrap_or(0),
        ));
        files
    }
}
