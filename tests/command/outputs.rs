//! No output takes the place of an input, costs another, or is left from an earlier run.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::common::finish;
use crate::common::project::{MESSAGES, Project, assert_has};

const CHAIN: &str = "dtmc module m x : bool; [] true -> 0.5 : (x'=true) + 0.5 : true; endmodule";

/// Each flag that a C program takes, with a name that it accepts.
const FOR_PROGRAMS: [(&str, &str); 9] = [
    ("--junit", "out.xml"),
    ("--sarif", "out.sarif"),
    ("--report", "out.html"),
    ("--witness", "out.inc"),
    ("--csv", "out.csv"),
    ("--plot", "out.svg"),
    ("--export", "out.drn"),
    ("--export", "out.dot"),
    ("--export", "out.m"),
];

fn all_for_programs() -> String {
    FOR_PROGRAMS.map(|(flag, name)| format!("{flag} {name}")).join(" ") + " --export out.all"
}

/// The name and the text of each regular file.
fn files(project: &Project) -> BTreeMap<String, String> {
    let paths = fs::read_dir(&project.0).unwrap().map(Result::unwrap).filter(|it| it.path().is_file());
    paths
        .map(|it| it.file_name().into_string().unwrap())
        .map(|name| (name.clone(), project.read(&name)))
        .collect()
}

#[track_caller]
fn assert_refused(project: &Project, arguments: &str, cause: &str) {
    let before = files(project);
    assert_has(&project.run(arguments, 2).stderr, &[cause]);
    assert_eq!(files(project), before, "{arguments}");
}

#[test]
fn no_flag_overwrites_a_header() {
    for (flag, name) in FOR_PROGRAMS {
        let project = Project::new(format!("#include \"outer.h\"\n{MESSAGES}"))
            .with("outer.h", format!("#include \"{name}\""))
            .with(name, "#define LOSS 0.1\n");
        assert_refused(
            &project,
            &format!("main.c --prop 'Pmax fail' {flag} {name}"),
            "would overwrite the input",
        );
    }
}

#[test]
fn a_header_is_safe_though_the_program_is_not_read_to_the_end() {
    let project = Project::new(format!("#if N == 2\n#include \"cfg.inc\"\n#endif\n{MESSAGES}"))
        .with("cfg.inc", "int limit;")
        .with("bad.c", "#include \"cfg.inc\"\nint b c;");
    assert_refused(
        &project,
        "main.c --prop 'Pmax fail' --const N=1:2 --csv cfg.inc",
        "would overwrite the input",
    );
    for arguments in [
        "bad.c --prop 'Pmax fail'",
        "main.c --prop 'Pmax ('",
        "main.c --prop Rmax --const N=1:999 --timeout 0",
    ] {
        assert_refused(&project, &format!("{arguments} --junit cfg.inc"), "cfg.inc");
    }
    project.run("main.c --prop 'Pmax fail' --junit cfg.inc", 0);
    assert_has(&project.read("cfg.inc"), &["<testsuites"]);

    let project = project.with("out.xml", "passed");
    project.run("bad.c --prop 'Pmax fail' --junit out.xml", 2);
    assert_has(&project.read("out.xml"), &["bad-input"]);
    assert_eq!(project.read("out.xml.qprover-old"), "passed");
}

#[test]
fn no_flag_overwrites_an_input_under_any_name() {
    let database =
        r#"[{"directory": ".", "file": "main.c", "command": "cc @flags -imacros macros -c main.c"}]"#;
    let project = Project::new(MESSAGES)
        .with("m.pm", CHAIN)
        .with("p.props", "P=? [ F x ]")
        .with("db.json", database)
        .with("flags", "-DN=1")
        .with("macros", "#define M 1")
        .with("forced", "int forced;")
        .with("plan.toml", "timeout = 1");
    project.run("m.pm --export m.all --export m.drn", 0);
    let path = |name| project.0.path().join(name);
    fs::hard_link(path("p.props"), path("hard")).unwrap();
    symlink("m.lab", path("soft")).unwrap();
    for arguments in [
        "--junit m.drn p.props",
        "--junit m.tra p.props",
        "--sarif plan.toml m.pm p.props",
        "m.tra p.props --csv m.lab",
        "m.tra p.props --csv soft",
        "m.tra p.props --export m.sta",
        "m.tra --export-steady-state soft",
        "m.drn --export ./m.drn",
        "m.pm p.props --junit hard",
        "m.pm p.props --time 1 --export-transient hard",
        "absent.pm p.props --junit absent.pm",
        "main.c --prop Rmax --include forced --csv forced",
        "main.c --prop Rmax --compile-commands db.json --sarif db.json",
        "main.c --prop Rmax --compile-commands db.json --junit flags",
        "main.c --prop Rmax --compile-commands db.json --junit macros",
    ] {
        assert_refused(&project, arguments, "would overwrite the input");
    }
    assert_refused(&project, "--export m.drn p.props", "no model");
    let run = finish(&mut project.shell("qprover m.pm p.props --csv /dev/stdin < m.pm"));
    assert_has(&run.stderr, &["would overwrite the input"]);
}

#[test]
fn no_two_outputs_go_to_one_file() {
    let project = Project::new("").with("m.pm", CHAIN).with("p.props", "P=? [ F x ]").with("a", "text");
    fs::hard_link(project.0.path().join("a"), project.0.path().join("b")).unwrap();
    symlink("new", project.0.path().join("dangling")).unwrap();
    for flags in [
        "--csv a --export-steady-state b",
        "--csv dangling --export-steady-state new",
        "--csv o.lab --export o.all",
        "--export o.tra --export o.all",
        "--export o.mrmc --export o.mrmc.tra",
    ] {
        assert_refused(&project, &format!("m.pm p.props {flags}"), "would both write");
    }
    let run = finish(&mut project.shell("qprover m.pm p.props --csv c > c"));
    assert_has(&run.stderr, &["stdout and --csv would both write"]);
    project.run("m.pm p.props --csv dangling --junit /dev/null --sarif /dev/null", 0);
    assert_has(&project.read("new"), &["converged"]);
}

#[test]
fn an_output_that_fails_costs_no_other_and_hides_no_violation() {
    for (property, status) in [("P<=0.1 fail", 1), ("Pmax fail", 2)] {
        for failing in ["--junit /dev/full", "> /dev/full"] {
            let project = Project::new(MESSAGES);
            let script = format!("qprover main.c --prop '{property}' {} {failing}", all_for_programs());
            let run = finish(&mut project.shell(&script));
            assert_eq!(run.status, Some(status), "{script}: {run:?}");
            assert_has(&run.stderr, &["cannot write"]);
            assert!(FOR_PROGRAMS[1..].iter().all(|(_, name)| !project.read(name).is_empty()));
        }
    }
}

#[test]
fn a_write_that_is_cut_short_leaves_no_draft() {
    let project = Project::new("").with("m.pm", CHAIN);
    let run =
        finish(&mut project.shell("ulimit -f 2; qprover m.pm --prop 'P<1 [ F x ]' --report big --csv small"));
    assert_eq!(run.status, Some(1), "{run:?}");
    assert_has(&run.stderr, &["cannot write big"]);
    assert_eq!(files(&project).into_keys().collect::<Vec<_>>(), ["m.pm", "main.c", "small"]);
}

/// Checks that no file of the `earlier` run is still under its name, and that each is kept unless it was replaced.
#[track_caller]
fn assert_set_aside(project: &Project, earlier: &BTreeMap<String, String>) {
    let now = files(project);
    for (name, text) in earlier.iter().filter(|(name, _)| name.starts_with("out")) {
        match now.get(name) {
            Some(new) => {
                assert_has(new, &[if name.ends_with("html") { "cannot be checked" } else { "bad-input" }])
            }
            None => assert_eq!(now.get(&format!("{name}.qprover-old")), Some(text), "{name}"),
        }
    }
}

#[test]
fn no_output_of_an_earlier_run_outlasts_a_failure() {
    let project = Project::new(MESSAGES).with("bad.c", "int b c;");
    let arguments = format!("main.c --prop 'Pmax fail' {}", all_for_programs());
    for mistake in
        ["bad.c", "absent.c", "--prop 'Pmax ('", "--no-such-flag", "--timeout soon", "--export absent/m.drn"]
    {
        project.run(&arguments, 0);
        let earlier = files(&project);
        assert_eq!(earlier.len(), 16, "{:?}", earlier.keys());
        project.run(&format!("{mistake} {arguments}"), 2);
        assert_set_aside(&project, &earlier);
    }

    let project = Project::new("").with("m.pm", CHAIN).with("m.nm", CHAIN.replace("dtmc", "mdp"));
    for arguments in [
        "m.pm --export out.mrmc --export-steady-state out1 --time 1 --export-transient=out2",
        "m.nm --prop 'Pmax=? [ F x ]' --export-strategy out3",
    ] {
        project.run(arguments, 0);
        let earlier = files(&project).into_iter().filter(|it| !it.0.ends_with("-old")).collect();
        project.run(&format!("{arguments} --no-such-flag"), 2);
        assert_set_aside(&project, &earlier);
    }
}

#[test]
fn no_output_of_an_earlier_run_outlasts_a_kill() {
    let project = Project::new(format!("#ifdef STUCK\n#include \"pipe\"\n#endif\n{MESSAGES}"));
    let arguments = format!("main.c --prop 'Pmax fail' {}", all_for_programs());
    project.run(&arguments, 0);
    let earlier = files(&project);
    finish(&mut project.shell("mkfifo pipe"));
    let mut command = project.command(&format!("{arguments} -D STUCK"));
    // A process that is killed cannot remove its temporary folder.
    let mut child = command.env("TMPDIR", project.0.path()).stdout(Stdio::null()).spawn().unwrap();
    // This returns once the preprocessor has opened the other end.
    let _pipe = File::options().write(true).open(project.0.path().join("pipe")).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_set_aside(&project, &earlier);
}

#[test]
fn a_witness_does_not_outlast_its_run() {
    let project = Project::new(MESSAGES);
    project.run("main.c --prop 'P<=0.1 fail' --witness run.c", 1);
    let run = project.run("main.c --prop 'P<=0 [ F \"error\" ]' --witness run.c", 0);
    assert_has(&run.stderr, &["no run to save", "renamed to run.c.qprover-old"]);
    assert!(!files(&project).contains_key("run.c"));
}

#[test]
fn an_export_leaves_no_rewards_of_an_earlier_one_and_takes_none_of_another() {
    let with_rewards = |amounts: &[u32]| {
        amounts
            .iter()
            .fold(CHAIN.to_owned(), |model, amount| format!("{model} rewards true : {amount}; endrewards"))
    };
    let mut project = Project::new("");
    for amounts in [&[1][..], &[2, 3, 4], &[5, 6], &[7], &[]] {
        project = project.with("m.pm", with_rewards(amounts));
        project.run("m.pm --export o.all", 0);
        for (number, amount) in (1..).zip(amounts) {
            project.run(&format!("o.tra --prop 'R{{{number}}}=? [ I=0 ] = {amount}'"), 0);
        }
        project.run(&format!("o.tra --prop 'R{{{}}}=? [ I=0 ]'", amounts.len() + 1), 2);
    }
    assert_has(&project.run("m.pm --export o.tra", 0).stderr, &["o.lab is read with o.tra, but is older"]);

    let project =
        project.with("m.pm", with_rewards(&[1, 2])).with("p1.tra", "1 1\n0 0 1").with("p1.srew", "1 0");
    assert_has(&project.run("m.pm --export p.all", 2).stderr, &["that name belongs to p1.tra"]);
    assert_eq!(project.read("p1.srew"), "1 0");
}
