//! The simulated host of `qprover_net.h`, against Linux and under each C standard.

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::common::project::{Project, assert_has};
use crate::common::{ROOT, compile, finish};

/// How often Linux may run a sequence. Its ports are random and its timers are late, so now and then a run differs.
const TRIES: usize = 5;

fn paths(names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| Path::new(ROOT).join(name)).collect()
}

pub(crate) fn seeds() -> Range<u32> {
    let Ok(text) = env::var("QPROVER_SEEDS") else { return 0..300 };
    let (first, end) = text.split_once("..").expect("QPROVER_SEEDS is a range such as 300..5000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// What a build of `tests/native/host` prints for each seed.
fn transcripts(program: &Command, seeds: Range<u32>) -> Vec<String> {
    let has_ipv6 = std::net::UdpSocket::bind("[::1]:0").is_ok();
    let arguments = [seeds.start, seeds.end, has_ipv6.into()].map(|number| number.to_string());
    let run = finish(Command::new(program.get_program()).args(arguments).stdin(Stdio::null()));
    assert_eq!(run.status, Some(0), "{}", run.stdout);
    let transcripts: Vec<_> = run.stdout.split("seed ").skip(1).map(str::to_owned).collect();
    assert_eq!(transcripts.len(), seeds.len());
    transcripts
}

fn gives_up(line: &str) -> bool {
    line.ends_with("is not modelled")
}

/// The first line that differs, before the model gives up.
fn difference<'a>(modelled: &'a str, real: &'a str) -> Option<(usize, (&'a str, &'a str))> {
    let pairs = modelled.lines().take_while(|line| !gives_up(line)).zip(real.lines().chain([""]));
    pairs.enumerate().find(|(_, (modelled, real))| modelled != real)
}

#[test]
fn the_host_agrees_with_linux() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let extra = shlex::split(&env::var("QPROVER_CFLAGS").unwrap_or_default()).unwrap();
    // The header then sees least of the C library, while the calls come from a file that sees it all.
    let mut flags = vec!["-std=c11", "-Wall", "-Wextra", "-Werror"];
    flags.extend(extra.iter().map(String::as_str));
    let files = paths(&["tests/native/host/main.c", "tests/native/host/model.c"]);
    let linux = compile(folders[0].path(), &files[..1], &flags);
    flags.push("-DMODEL");
    let model = compile(folders[1].path(), &files, &flags);

    let (mut whole, mut calls) = (0, 0);
    for first in seeds().step_by(500) {
        let batch = first..seeds().end.min(first + 500);
        let pairs = transcripts(&model, batch.clone()).into_iter().zip(transcripts(&linux, batch.clone()));
        for (seed, (modelled, mut real)) in batch.zip(pairs) {
            for _ in 1..TRIES {
                if difference(&modelled, &real).is_some() {
                    real = transcripts(&linux, seed..seed + 1).remove(0);
                }
            }
            if let Some((line, (ours, theirs))) = difference(&modelled, &real) {
                let before = modelled.lines().take(line).collect::<Vec<_>>().join("\n");
                panic!("seed {before}\nmodel: {ours}\nLinux: {theirs}");
            }
            whole += usize::from(modelled.ends_with("status 0\n"));
            calls += modelled.lines().filter(|line| line.contains(" = ")).count();
        }
    }
    println!("{calls} calls agree, and {whole} of {} sequences ran to their end", seeds().len());
    assert!(whole * 10 >= seeds().len() * 8, "the model gives up on all but {whole} sequences");
}

/// A client in another file is interrupted by its alarm just if its handler lacks `SA_RESTART`.
#[test]
fn the_header_works_whatever_its_file_asks_of_the_c_library() {
    let client = r"
        #undef _GNU_SOURCE
        #define _GNU_SOURCE
        #include <errno.h>
        #include <fcntl.h>
        #include <signal.h>
        #include <stdlib.h>
        #include <sys/socket.h>
        #include <unistd.h>
        static int rings;
        static void ring(int number) { if (++rings == 3) exit(0); alarm(1); (void)number; }
        int main(int argc, char **argv) {
            char byte[2];
            int fd = socket(AF_INET, SOCK_DGRAM, 0);
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
            alarm(1);
            if (fcntl(fd, F_GETFL) != O_RDWR || read(fd, byte, (size_t)argc) != -1 || errno != EINTR)
                return 1;
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring, .sa_flags = SA_RESTART}, NULL);
            return recv(fd, byte, (size_t)argc, 0) ? 2 : !argv + 2;
        }";
    let project = Project::new(client);
    let folder = project.0.path();
    let files = [folder.join("main.c"), Path::new(ROOT).join("tests/native/host/model.c")];
    let settings: [&[&str]; 6] = [
        &["-std=c99"],
        &["-std=c11", "-D_POSIX_C_SOURCE=1"],
        &["-D_POSIX_C_SOURCE=200809L"],
        &["-D_XOPEN_SOURCE=700"],
        &["-D_GNU_SOURCE", "-D_FILE_OFFSET_BITS=64"],
        &["-O2", "-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=2"],
    ];
    for setting in settings {
        let flags = [setting, &["-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror"]].concat();
        assert_eq!(finish(&mut compile(folder, &files, &flags)).status, Some(0), "{setting:?}");
        let mut command = crate::common::qprover(folder, &files);
        command.args(setting.iter().filter(|flag| flag.starts_with("-D")));
        let run = finish(command.args(["--prop", "P>=1 exit_status == 0 && rings == 3"]));
        assert_eq!(run.status, Some(0), "{setting:?}: {run:?}");
    }
}

const REPLAY: &str = "qprover --print-header > qprover.h && qprover --print-header qprover_net.h > qprover_net.h \
    && cc -w -DQPROVER_REPLAY -I. main.c witness.c && ./a.out";

/// The draws of the channel were at other lines of the header then.
#[test]
fn a_witness_of_format_1_still_replays_on_the_channel() {
    let project = Project::new(include_str!("explaining/format1/channel/main.c"))
        .with("witness.c", include_str!("explaining/format1/channel/witness.c"));
    let run = finish(&mut project.shell(REPLAY));
    assert_eq!(run.status, Some(7), "{run:?}");
    assert_has(&run.stderr, &["followed the witness to its end"]);
}

#[test]
fn a_witness_replays_what_the_adversary_does_to_files() {
    let project = Project::new(
        r#"#define QPROVER_NET_LOSS 0
        #include <qprover_net.h>
        #include <stdio.h>
        void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) {}
        int main(void) {
            char byte;
            int file = open("settings", O_RDWR);
            if (file != 3 || read(file, &byte, 1) != 1 || byte != 'x' || write(file, "ab", 2) != 1) return 0;
            FILE *log = fdopen(file, "w");
            if (log) fputs("got there", log);
            return log ? 7 : 0;
        }"#,
    );
    project.run("main.c --prop 'P<=0 exit_status == 7' --witness witness.c", 1);
    let run = finish(&mut project.shell(REPLAY));
    assert_eq!((run.status, run.stdout.as_str()), (Some(7), "got there"), "{run:?}");
    assert_has(&run.stderr, &["followed the witness to its end"]);
}
