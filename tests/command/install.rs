//! What goes with an installed command: help, completions, the man page, and manners towards a terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::common::finish;
use crate::common::project::{MESSAGES, Project, assert_has};

/// A result with a warning, bad input, bad usage, and help.
const CALLS: [&str; 4] = ["main.c --prop 'Pmax 0'", "main.c --prop 'Pmax fial'", "--fial", "--help"];

#[test]
fn the_completions_and_the_man_page_have_every_flag_of_the_help() {
    let project = Project::new(MESSAGES);
    let help = project.run("--help", 0).stdout + &project.run("bench --help", 0).stdout;
    assert_has(&help, &["\nProgram:\n", "\nLimits:\n", "\nOutput:\n", "\nCI:\n", "\nExamples:\n  qprover "]);
    let words = help.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
    let flags: Vec<_> = words.filter_map(|word| word.strip_prefix("--")).collect();
    assert!(flags.contains(&"junit"));
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&project.run(&format!("--print-completions {shell}"), 0).stdout, &flags);
    }
    let page = project.run("--print-man-page", 0).stdout.replace("\\-", "-");
    assert_has(&page, &flags);
    assert_has(
        &page,
        &[".TH qprover 1", "\nqprover bench [OPTIONS] <PLAN>\n", ".SH EXAMPLES", ".SH \"EXIT STATUS\""],
    );
}

fn in_colour(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(name);
    }
    command.env("TERM", "xterm");
    command
}

/// What the command writes to a terminal that is its stderr, and its stdout too if `both`.
fn on_terminal(mut command: Command, both: bool) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&screen).unwrap();
    let name = ptsname(&screen, []).unwrap();
    let open = || File::options().write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    let mut child =
        command.stderr(open()).stdout(if both { open().into() } else { Stdio::null() }).spawn().unwrap();
    drop(command);
    let mut bytes = Vec::new();
    // A terminal's input ends with an error, once its last writer has gone.
    _ = File::from(screen).read_to_end(&mut bytes);
    child.wait().unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn has_colour(text: &str) -> bool {
    let mut sequences = text.split("\x1b[").skip(1);
    sequences.any(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m'))
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let project = Project::new(MESSAGES);
    for arguments in CALLS {
        assert!(has_colour(&on_terminal(in_colour(&project, arguments), true)), "{arguments}");
        let mut command = in_colour(&project, arguments);
        command.env("NO_COLOR", "1");
        let plain = on_terminal(command, true);
        assert!(!plain.is_empty() && !has_colour(&plain), "{arguments}: {plain:?}");
    }
}

#[test]
fn a_pipe_gets_neither_colour_nor_progress() {
    let project = Project::new(MESSAGES);
    for arguments in CALLS.into_iter().chain(["main.c --prop 'Pmax fail' -v"]) {
        let run = finish(&mut in_colour(&project, arguments));
        let text = run.stdout + &run.stderr;
        assert!(!text.is_empty() && !text.contains(['\x1b', '\r']), "{arguments}: {text:?}");
    }
    let quiet = || in_colour(&project, "main.c --prop 'Pmax fail'");
    assert_eq!(finish(&mut quiet()).stderr, "");
    assert_has(&on_terminal(quiet(), false), &["\r"]);
}
