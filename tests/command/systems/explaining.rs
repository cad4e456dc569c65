//! The time line, the chart, the capture and the witness show one run.

use etherparse::{SlicedPacket, TransportSlice};

use super::{BOOKING, replay};
use crate::common::project::{Project, assert_has};

/// The packets of a file in the pcapng format.
fn captured(mut file: &[u8]) -> Vec<&[u8]> {
    let mut packets = Vec::new();
    while !file.is_empty() {
        let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        if word(0) == 6 {
            packets.push(&file[28..28 + word(20)]);
        }
        file = &file[word(4)..];
    }
    packets
}

/// A packet as a time line words it, up to its payload.
fn words(packet: &[u8]) -> String {
    let Some(TransportSlice::Tcp(tcp)) = SlicedPacket::from_ip(packet).unwrap().transport else {
        panic!("the system uses just TCP")
    };
    let what = match (tcp.syn(), tcp.payload().len()) {
        (true, _) => if tcp.ack() { "SYN ACK:" } else { "SYN:" }.into(),
        (_, 0) => if tcp.fin() { "FIN:" } else { "ACK:" }.into(),
        (_, size) => format!("{size} bytes"),
    };
    format!("TCP {} > {}, {what}", tcp.source_port(), tcp.destination_port())
}

#[test]
fn each_form_shows_how_a_seat_is_booked_twice() {
    let project = Project::new("").with_examples();
    let outputs =
        "--explain=1 --pcap run.pcapng --report run.html --witness run.c --sarif run.sarif --junit run.xml";
    let run = project.run(&format!("{BOOKING} --prop 'P<=0 server::sold > 1' {outputs}"), 1);
    assert_has(
        &run.stdout,
        &["bookd.c:22", "30 ms  client           a connection is reset", "exits with status 0"],
    );

    let sent: Vec<&str> = run.stdout.lines().filter_map(|line| Some(&line[line.find("TCP ")?..])).collect();
    let capture = std::fs::read(project.0.path().join("run.pcapng")).unwrap();
    let packets: Vec<String> = captured(&capture).into_iter().map(words).collect();
    assert_eq!((sent.len(), packets.len()), (11, 11), "{run:?}");
    assert!(sent.iter().zip(&packets).all(|(line, packet)| line.starts_with(packet)), "{packets:?} {run:?}");

    let page = project.read("run.html");
    assert_has(&page[page.find("192.0.2.1").unwrap()..], &["TCP 32769 &gt; 7000, SYN", "</svg>"]);
    assert_has(&project.read("run.sarif"), &["a connection is reset"]);
    assert_has(&project.read("run.xml"), &["<failure"]);

    let native = replay(&project, &run);
    assert_eq!(native.stdout, "seat 2\n", "{native:?}");
    assert_has(&native.stderr, &["followed the witness to its end"]);
}

#[test]
fn a_payload_stays_text_and_a_deadlock_names_the_wait() {
    let program = r#"#include <arpa/inet.h>
        int main(void) {
            char byte;
            int fd = socket(AF_INET, SOCK_DGRAM, 0);
            struct sockaddr_in to = {AF_INET, htons(7), {htonl(0xc0000202)}};
            sendto(fd, "\x3cscript>", 8, 0, (struct sockaddr *)&to, sizeof to);
            return recv(fd, &byte, 1, 0);
        }"#;
    let system = "node = [{ name = 'one', sources = ['main.c'] }, { name = 'bare' }]";
    let project = Project::new(program).with("s.toml", system);
    let run = project.run(r#"s.toml --prop 'P<=0 [ F "deadlock" ]' --explain --report run.html"#, 1);
    assert_has(
        &run.stdout,
        &["8 bytes \"<script>\"", "1 ms  bare > one  ICMP port 7 unreachable", "main.c:7  2 ms"],
    );
    assert!(!project.read("run.html").contains("<script>"));
}
