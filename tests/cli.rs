//! The command line: its flags, its output and its exit statuses.

#[expect(dead_code, reason = "each test crate uses a part")]
mod common;

use std::fs;
use std::process::Command;

use common::{Finished, Interval, Value, finish, qprover};
use serde_json::json;
use tempfile::TempDir;

/// `Pmin fail` is 0 and `Pmax fail` is 19/100.
const MESSAGES: &str = include_str!("../examples-c/messages.c");

/// A folder that holds `main.c`.
struct Project(TempDir);

impl Project {
    fn new(program: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap()).with("main.c", program)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn command(&self, arguments: &str) -> Command {
        qprover(self.0.path(), shlex::split(arguments).unwrap())
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Finished {
        let run = finish(&mut self.command(arguments));
        assert_eq!(run.status, Some(status), "{arguments}\n{}{}", run.stderr, run.stdout);
        run
    }

    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), status).stdout).unwrap()
    }
}

#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    for part in parts {
        assert!(output.contains(part), "no `{part}` in:\n{output}");
    }
}

#[test]
fn a_result_reads_at_a_glance() {
    let run = Project::new(MESSAGES).run("main.c --prop 'Pmax fail' --prop 'P<0.2 fail' --exact", 0);
    assert!(
        run.stdout.starts_with("Pmax fail: 0.19\n  converged to [0.18999999, 0.19000001], exactly 19/100\n")
    );
    assert_has(&run.stdout, &["P<0.2 fail: holds\n"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn the_json_document_has_these_keys_and_no_others() {
    let mut document = Project::new(MESSAGES).json("main.c --prop 'Pmin fail' --engine explicit", 0);
    let stats = &mut document["results"][0]["stats"];
    assert!(stats["seconds"].take().is_f64() && stats["states"].take().is_u64());
    let result = json!({
        "property": "Pmin fail", "constants": {}, "engine": "explicit", "status": "converged",
        "lower": 0.0, "upper": 0.0, "exact": null, "rounds": [],
        "stats": {"states": null, "refinements": 0, "predicates": 0, "seconds": null},
    });
    assert_eq!(document, json!({"schema": 1, "results": [result], "assumptions": []}));
}

#[test]
fn infinity_is_a_string() {
    let project = Project::new("int main(void) { reward(1); while (coin(0.5)) for (;;); }");
    let result = &project.json("main.c --prop Rmin --exact", 0)["results"][0];
    assert_eq!([&result["lower"], &result["upper"], &result["exact"]], ["inf"; 3]);
}

#[test]
fn results_come_in_order_with_their_names() {
    let project =
        Project::new(MESSAGES).with("all.props", b"// caf\xe9\r\n\"best\": Pmin fail\r\nPmax !fail;");
    let document = project.json("main.c all.props --prop 'P>=0.5 fail'", 1);
    let results = document["results"].as_array().unwrap().iter();
    let listed: Vec<_> =
        results.map(|result| json!([result["name"], result["property"], result["status"]])).collect();
    let expected = json!([
        ["best", "Pmin fail", "converged"],
        [null, "Pmax !fail", "converged"],
        [null, "P>=0.5 fail", "violated"]
    ]);
    assert_eq!(json!(listed), expected);
}

#[test]
fn a_violation_outranks_an_undecided_query() {
    let project = Project::new(r#"int x, y; int main(void) { y = coin(0.5); __asm__("" : "=r"(x)); }"#);
    let run = project.run("main.c --prop 'Pmax x'", 3);
    assert_has(&run.stdout, &["Pmax x: unknown", "[0, 1]"]);
    assert_has(&run.stderr, &["warning", "main.c:1"]);
    project.run("main.c --prop 'Pmax x' --prop 'P<0.5 y'", 1);
}

#[test]
fn assumptions_are_listed_once() {
    let project = Project::new("int probe(void), up;\nint main(void) { up = probe(); }");
    let arguments = "main.c --prop 'Pmax up' --prop 'Pmin up'";
    assert_has(&project.run(arguments, 0).stdout, &["Assumptions\n  main.c:", "`probe`"]);
    assert_eq!(project.json(arguments, 0)["assumptions"].as_array().unwrap().len(), 1);
}

#[test]
fn the_limit_on_refinements_leaves_sound_bounds() {
    let project = Project::new(MESSAGES);
    let arguments = "main.c --prop 'Pmax fail' --track-values off --json";
    let run = project.run(&format!("{arguments} --max-refinements 0"), 3);
    let bounds = Interval::of_results(&run.stdout).remove(0);
    assert!(bounds.always_contains(&Value::read("0.19")));
    assert_eq!(bounds.rounds.len(), 1);
    assert!(Interval::of_results(&project.run(arguments, 0).stdout)[0].rounds.len() > 1);
}

#[test]
fn the_depth_of_recursion_is_a_limit() {
    let program =
        "int x; int f(int n) { return n ? f(n - 1) + 1 : 0; } int main(void) { x = f(100) == 100; }";
    let project = Project::new(program);
    project.run("main.c --prop 'Pmax x' --engine explicit", 3);
    project.run("main.c --prop 'Pmax x' --engine explicit --max-depth 200", 0);
}

#[test]
fn a_worker_that_cannot_be_interrupted_still_gives_bounds() {
    // The preprocessor waits for ever to open a pipe that nobody writes.
    let project = Project::new("#include \"pipe.h\"\nint x; int main(void) {}");
    let pipe = project.0.path().join("pipe.h");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = project.command("main.c --prop 'Pmax x' --prop Rmax --timeout 0.1 --json");
    let run = finish(command.env("TMPDIR", project.0.path()));
    // Opening it for writing lets the preprocessor end.
    drop(fs::File::options().read(true).write(true).open(pipe).unwrap());

    assert_eq!(run.status, Some(3), "{run:?}");
    let ends: Vec<_> = Interval::of_results(&run.stdout).iter().map(Interval::ends).collect();
    assert_eq!(ends, [["0", "1"].map(Value::read), ["0", "inf"].map(Value::read)]);
}

#[test]
fn nesting_up_to_the_limit_fits_the_stack() {
    let nest = |open: &str, inner: &str, close: &str| {
        format!("{}{inner}{}", open.repeat(9_990), close.repeat(9_990))
    };
    for statement in [
        format!("x = {};", nest("(", "coin(0.5)", ")")),
        format!("x = coin(0.5); x = {};", nest("!", "x", "")),
        nest("{", "x = coin(0.5);", "}"),
        nest("if (!x) ", "x = coin(0.5);", ""),
    ] {
        let project = Project::new(format!("int x; int main(void) {{ {statement} }}"));
        assert_eq!(project.json("main.c --prop 'Pmax x'", 0)["results"][0]["upper"], 0.5);
    }
}

#[test]
fn an_error_shows_its_source_line_in_any_encoding() {
    let project = Project::new(b"int x;\r\nint main(void) {\r\n  x = y; /* caf\xe9 */\r\n}\r\n");
    assert_has(&project.run("main.c --prop 'Pmax x'", 2).stderr, &["error: ", "main.c:3", "x = y; /* caf"]);
}

#[test]
fn an_error_in_a_property_is_underlined() {
    let project = Project::new(MESSAGES).with("bad.props", "Pmax fail\n\nPmin=? [ F fial ]\n");
    let run = project.run("main.c --prop 'Pmax fail' --prop 'Pmax !fial' --json", 2);
    assert_has(&run.stderr, &["| Pmax !fial\n  |       ^^^^", "`fail`"]);
    assert_eq!(run.stdout, "");
    assert_has(&project.run("main.c bad.props", 2).stderr, &["bad.props:3:12", "Pmin=? [ F fial ]"]);
}

#[test]
fn bad_usage_names_its_cause() {
    let project = Project::new(MESSAGES).with("empty.props", "// nothing\n");
    for (arguments, cause) in [
        ("", "Usage"),
        ("main.c", "no property"),
        ("main.c empty.props", "no property"),
        ("empty.props --prop Rmax", "no C file"),
        ("main.c absent.props", "cannot read absent.props"),
        ("absent.c --prop Rmax", "cannot read absent.c"),
        ("main.c --prop Pmax fail", "fail: unknown kind of file"),
        ("model.prism --prop Rmax", "PRISM language is not supported"),
        ("main.c --prop 'P=? [ F fail ]'", "depends on the adversary"),
        ("main.c --prop ''", "expected a property"),
        ("main.c --prop Rmax --epsilon -1", "at least 0"),
        ("main.c --prop Rmax --timeout nan", "at least 0"),
        ("main.c --prop Rmax --entry absent", "absent"),
        ("main.c --prop Rmax --dump game --json", "cannot be used with"),
        ("main.c --prop Rmax --dump boolean-program --engine explicit", "no Boolean program"),
    ] {
        assert_has(&project.run(arguments, 2).stderr, &[cause]);
    }
}

#[test]
fn each_stage_is_dumped_alone_on_stdout() {
    let project = Project::new(MESSAGES);
    assert_has(&project.run("main.c --dump cfg", 0).stdout, &["main", "coin", "ndet"]);
    for stage in ["cfg", "boolean-program", "game"] {
        let arguments = format!("main.c --prop 'Pmax fail' --track-values off --dump {stage}");
        let text = project.run(&arguments, 0);
        assert_has(&text.stdout, &["fail"]);
        assert_eq!(text.stderr.contains("Pmax fail: 0.19"), stage != "cfg");
        assert_eq!(text.stdout, project.run(&arguments, 0).stdout);

        let dot = project.run(&format!("{arguments} --dump-format dot"), 0).stdout;
        assert!(dot.starts_with("digraph") && dot.trim_end().ends_with('}'), "{dot}");
    }
}

#[test]
fn the_log_goes_to_stderr() {
    let run = Project::new(MESSAGES).run("main.c --prop 'Pmax fail' --json -v", 0);
    assert_has(&run.stderr, &["after 1 round"]);
    assert_eq!(Interval::of_results(&run.stdout).len(), 1);
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    let project = Project::new(MESSAGES);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = finish(project.command("main.c --prop 'P<0.1 fail'").stdout(writer));
    assert_eq!((run.status, run.stderr.as_str()), (Some(1), ""));

    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let run = finish(project.command("main.c --prop 'Pmax fail'").stdout(full));
    assert_eq!(run.status, Some(2));
    assert_has(&run.stderr, &["cannot write the output"]);
}
