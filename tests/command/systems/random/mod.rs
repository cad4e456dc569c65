//! Random systems of datagram sockets. No round's interval may miss the value that `simulation` enumerates.

mod simulation;

use dashu::rational::RBig;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::common::project::Project;
use crate::common::{Interval, Value};
use crate::host::seeds_or;

const PROGRAM: &str = r"
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>
static unsigned digest;
static int heard;
static void note(long number) { digest = (digest * 31 + number) % 101; }
static struct sockaddr *host(int index) {
    static struct sockaddr_in place;
    place = (struct sockaddr_in){AF_INET, htons(7), {htonl(index < 0 ? 0 : 0xc0000201 + index)}};
    return (struct sockaddr *)&place;
}
static void Send(int to) { char byte = digest; note(sendto(3, &byte, 1, 0, host(to), 16) < 0 ? errno : 0); }
static void Answer(int to) { if (heard) Send(to); }
static void Sleep(int ms) { usleep(1000 * ms); }
static void Receive(int ms) {
    char byte;
    struct timespec now;
    if ((heard = poll(&(struct pollfd){3, POLLIN}, 1, ms)))
        note(recv(3, &byte, 1, 0) < 0 ? errno : byte);
    clock_gettime(CLOCK_REALTIME, &now);
    note(now.tv_nsec / 1000000);
}
int main(void) {
    bind(socket(AF_INET, SOCK_DGRAM, 0), host(-1), 16);
    if (PEER >= 0)
        connect(3, host(PEER), 16);
    STEPS;
    return 0;
}
";

/// Each is a function of the program. Nodes are known by their indices, and times are in milliseconds.
#[derive(Clone, Copy, Debug)]
enum Step {
    Send(usize),
    /// It sends just if the last wait did not time out.
    Answer(usize),
    Sleep(u64),
    Receive(u64),
}

struct Node {
    start: u64,
    is_daemon: bool,
    /// The node that its socket is connected to.
    peer: Option<usize>,
    steps: Vec<Step>,
}

/// Chances are in quarters.
struct System {
    nodes: Vec<Node>,
    loss: u8,
    duplicate: u8,
    /// `enter`, `leave` and `loss`.
    burst: Option<[u8; 3]>,
    delays: Vec<u64>,
    /// The chance of the first of two delays, unless the adversary picks.
    first_delay: Option<u8>,
}

/// More packets than this make too many runs to enumerate.
const MOST_SENDS: usize = 4;

impl System {
    fn random(random: &mut SmallRng) -> Self {
        let (count, mut sends) = (random.random_range(2..=3), 0);
        let mut node = |own: usize| {
            let other = (own + random.random_range(1..count)) % count;
            let peer = random.random_bool(0.5).then_some(other);
            let steps = (0..random.random_range(2..=5)).map(|_| {
                let time = *[0, 1, 2, 3, 4, 9].choose(random).unwrap();
                let to = peer.unwrap_or(random.random_range(0..count));
                match random.random_range(0..8) {
                    kind @ 0..4 if sends * count < MOST_SENDS * (own + 1) => {
                        sends += 1;
                        if kind == 0 { Step::Answer(to) } else { Step::Send(to) }
                    }
                    4 => Step::Sleep(time + 1),
                    _ => Step::Receive(time),
                }
            });
            let steps = steps.collect();
            Node {
                start: random.random_range(0..3),
                is_daemon: own != 1 && random.random_bool(0.3),
                peer,
                steps,
            }
        };
        let mut system = Self {
            nodes: (0..count).map(&mut node).collect(),
            loss: random.random_range(0..3),
            duplicate: 0,
            burst: None,
            delays: vec![random.random_range(0..3)],
            first_delay: None,
        };
        match random.random_range(0..5) {
            0 => (system.loss, system.duplicate) = (0, 1),
            1 => system.burst = Some([1, 2, random.random_range(3..=4)]),
            kind @ (2 | 3) => {
                system.delays.push(random.random_range(3..5));
                system.first_delay = (kind == 2).then_some(1);
            }
            _ => {}
        }
        system
    }

    fn file(&self) -> String {
        let Self { loss, duplicate, delays, .. } = self;
        let delays = self.first_delay.map_or(format!("{delays:?}"), |first| {
            format!(
                "[{{ ms = {}, p = '{first}/4' }}, {{ ms = {}, p = '{}/4' }}]",
                delays[0],
                delays[1],
                4 - first
            )
        });
        let mut text =
            format!("[network]\nloss = '{loss}/4'\nduplicate = '{duplicate}/4'\ndelay_ms = {delays}\n");
        if let Some([enter, leave, loss]) = self.burst {
            text += &format!("burst = {{ enter = '{enter}/4', leave = '{leave}/4', loss = '{loss}/4' }}\n");
        }
        for (index, Node { start, is_daemon, peer, steps }) in self.nodes.iter().enumerate() {
            let peer = peer.map_or(-1, |peer| peer as i32);
            let steps: String = steps.iter().map(|step| format!("{step:?};")).collect();
            text += &format!(
                "[[node]]\nname = 'n{index}'\nsources = ['main.c']\nstart_ms = {start}\ndaemon = {is_daemon}\n\
                 defines = ['PEER={peer}', 'STEPS={steps}']\n"
            );
        }
        text
    }
}

#[test]
fn random_systems_have_the_values_of_a_second_simulation() {
    let (seeds, mut uncertain) = (seeds_or(0..6), 0);
    for seed in seeds.clone() {
        let system = System::random(&mut SmallRng::seed_from_u64(seed.into()));
        let (is_max, is_time) = (seed % 2 == 0, seed % 3 == 2);
        let value = simulation::value(&system, is_max, &|end| match is_time {
            true => end.now.into(),
            false => (end.digests().sum::<u64>() % 2).into(),
        });
        let (aim, digests) =
            (if is_max { "max" } else { "min" }, (0..system.nodes.len()).map(|it| format!("n{it}::digest")));
        let property = match is_time {
            true => format!("R{{\"ms\"}}{aim}"),
            false => format!("P{aim} ({}) % 2 == 1", digests.collect::<Vec<_>>().join(" + ")),
        };
        let (file, engine) = (system.file(), if seed % 5 == 4 { "explicit" } else { "game" });
        let project = Project::new(PROGRAM).with("s.toml", &file);
        let run = project.run(&format!("s.toml --prop '{property}' --engine {engine} --json"), 0);
        uncertain += usize::from(!RBig::is_int(&value));
        let is_sound = Interval::of_results(&run.stdout)[0].always_contains(&Value::Finite(value.clone()));
        assert!(is_sound, "seed {seed}: {property} is {value} for\n{file}{run:?}");
    }
    println!("{} systems agree, of which {uncertain} have a value that is no integer", seeds.len());
}
