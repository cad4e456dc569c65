//! A fault in a system's file is refused, with its line and its cause.

use crate::common::project::{Project, assert_has};

const NODE: &str = "[[node]]\nname = 'one'\nsources = ['main.c']\n";

/// What follows the three lines of `NODE`, the line at fault, and what the message says.
const FAULTS: [(&str, u32, &str); 27] = [
    ("deamon = true", 4, "`daemon`"),
    ("daemon = true", 1, "no node to wait for"),
    ("daemon = 1", 4, "true or false"),
    ("args = [7]", 4, "in quotes"),
    ("args = ['${N}']", 4, "no constant `N`"),
    ("args = ['${N']", 4, "has no `}`"),
    ("address = '192.0.2'", 4, "no IPv4 address"),
    ("address = '127.0.0.1'", 4, "loopback"),
    ("start_ms = -1", 4, "must be from 0"),
    ("start_ms = 0.0001", 4, "whole microseconds"),
    ("files = { a.txt = 'text' }", 4, "in quotes"),
    ("files = { a = '', 'a/b' = '' }", 4, "clashes"),
    ("files = { a = { size = 1e12 } }", 4, "must be from 0"),
    ("name = 'again'", 4, "duplicate key"),
    ("[[node]]\nname = 'One'", 5, "two nodes"),
    ("[[node]]\nname = 'a b'", 5, "no C identifier"),
    ("[[node]]\nname = 'two'\naddress = '192.0.2.1'", 6, "given twice"),
    ("[[node]]\nname = 'two'\nsources = ['lib/*.c']", 6, "matches no file"),
    ("[[node]]\nsources = []", 4, "has no `name`"),
    ("[network]\nloss = 5", 5, "[0, 1]"),
    ("[network]\nloss = '1/0'", 5, "must be a number"),
    ("[network]\nloss = nan", 5, "must be a number"),
    ("[constants]\nA = 'A'\n[network]\nloss = 'A'", 7, "must be a number"),
    ("[network]\ndelay_ms = [{ ms = 1, p = 0.33 }, { ms = 2, p = 0.66 }]", 5, "sum to 99/100"),
    ("[network]\nburst = { enter = 0.1 }", 5, "has no `leave`"),
    ("[[link]]\nfrom = 'one'\nto = 'onr'", 6, "no node `onr`"),
    ("[link]\nfrom = 'one'", 4, "two brackets"),
];

#[test]
fn each_fault_has_its_line_however_the_file_is_saved() {
    for (rest, line, cause) in FAULTS {
        let text = format!("{NODE}{rest}\n");
        for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let project = Project::new("int main(void) { return 0; }").with("s.toml", saved);
            let run = project.run("s.toml --prop 'Pmax exit_status == 0'", 2);
            assert_has(&run.stderr, &[&format!("s.toml:{line}:"), cause]);
        }
    }
}

#[test]
fn a_system_has_at_most_64_nodes() {
    let hosts: String = (0..64).map(|number| format!("[[node]]\nname = 'host{number}'\n")).collect();
    let project = Project::new("").with("s.toml", format!("{NODE}{hosts}"));
    assert_has(&project.run("s.toml --prop Rmax", 2).stderr, &["s.toml:130:", "at most 64 nodes"]);
}

#[test]
fn what_is_for_one_program_is_refused_for_a_system_and_the_other_way_round() {
    let project = Project::new("int main(void) { return 0; }").with("s.toml", NODE);
    for (arguments, cause) in [
        ("s.toml --arg x", "--arg is for one program"),
        ("s.toml main.c", "s.toml"),
        ("main.c --pcap a.pcapng", "--pcap"),
    ] {
        assert_has(&project.run(&format!("{arguments} --prop 'Pmax exit_status == 0'"), 2).stderr, &[cause]);
    }
}
