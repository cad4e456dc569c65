//! The command line: its flags, its output and its exit statuses.

use std::fs;

use serde_json::json;

use crate::common::project::{MESSAGES, Project, assert_has};
use crate::common::{Interval, Value, finish};

#[test]
fn a_result_reads_at_a_glance() {
    let run = Project::new(MESSAGES).run("main.c --prop 'Pmax fail' --exact", 0);
    let start = "Pmax fail: 0.19\n  converged: the value is in [0.18999999, 0.19000001], exactly 19/100\n";
    assert!(run.stdout.starts_with(start), "{run:?}");
    assert_eq!(run.stderr, "");
}

#[test]
fn several_results_make_a_table() {
    let project = Project::new(MESSAGES).with("all.props", "\"best\": Pmin fail");
    let run = project.run("main.c all.props --prop 'Pmax fail' --exact", 0);
    let starts = [
        "Name  Property   Result  Bounds                    Exact   States",
        "best  Pmin fail  0       [0, 0]                    0       ",
        "      Pmax fail  0.19    [0.18999999, 0.19000001]  19/100  ",
    ];
    assert_eq!(run.stdout.lines().count(), starts.len());
    assert!(run.stdout.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{}", run.stdout);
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
fn a_function_that_no_run_calls_is_no_assumption() {
    let project = Project::new(
        "int debug, up, trace(void), probe(void);
        void log_it(void) { trace(); probe(); }
        int main(int argc, char **argv) { if (debug || argc > 1) log_it();
            up = probe(); }",
    );
    let listed = project.json("main.c --prop 'Pmax up'", 0)["assumptions"].take();
    assert_eq!(listed.as_array().unwrap().len(), 1, "{listed}");
    assert_has(listed[0].as_str().unwrap(), &["main.c:4: `probe`"]);
}

#[test]
fn a_missing_compiler_is_named() {
    let project = Project::new(MESSAGES);
    let run = finish(project.command("main.c --prop Rmax").env("PATH", project.0.path()));
    assert_eq!(run.status, Some(2));
    assert_has(&run.stderr, &["cannot run the C preprocessor `cc`", "install gcc"]);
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
    let project =
        Project::new(MESSAGES).with("empty.props", "// nothing\n").with("wide.props", b"\xff\xfeR\0");
    for (arguments, cause) in [
        ("", "Usage"),
        ("main.c", "no property"),
        ("main.c empty.props", "no property"),
        ("empty.props --prop Rmax", "no C file"),
        ("main.c wide.props", "UTF-16"),
        ("main.c absent.props", "cannot read absent.props"),
        ("absent.c --prop Rmax", "cannot read absent.c"),
        ("main.c --prop Pmax fail", "fail: unknown kind of file"),
        ("model.prism --prop Rmax", "cannot read model.prism"),
        ("main.c --prop 'P=? [ F fail ]'", "depends on the adversary"),
        ("main.c --prop ''", "expected a property"),
        ("main.c --prop Rmax --epsilon -1", "at least 0"),
        ("main.c --prop Rmax --timeout nan", "at least 0"),
        ("main.c --prop Rmax --memory-limit 0", "--memory-limit"),
        ("main.c --prop Rmax --const N", "NAME=VALUE"),
        ("main.c --prop Rmax --entry absent", "absent"),
        ("main.c --prop Rmax --arg -v", "`main` has no `argc` and `argv`"),
        ("main.c --prop Rmax --include absent.h", "absent.h"),
        ("--print-header stdio.h", "qprover_net.h"),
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

#[test]
fn the_log_names_each_phase() {
    let program = "int a[2], n; int main(void) { for (int i = 0; coin(0.5); i++) n = a[i]; }";
    let log = Project::new(program).run("main.c --prop 'Pmax n == 0' -v", 3).stderr;
    let phases =
        ["] reading", "] lowering", "] reducing", "] checking for undefined behaviour", "] refining"];
    let places = phases.map(|phase| log.find(phase));
    assert!(places[0].is_some() && places.is_sorted(), "{places:?}");
}

#[test]
fn properties_are_picked_by_name() {
    let project = Project::new(MESSAGES)
        .with("c.props", "// RESULT: 0\n\"best\": Pmin fail\n\"wrong\": Pmax nothing\n// RESULT: 0.19\n\"worst\": Pmax fail")
        .with("m.pm", "dtmc module m x : bool; [] true -> 0.5 : (x' = true) + 0.5 : true; endmodule")
        .with("m.props", "\"soon\": P=? [ X x ]\n\"twice\": 2 * \"soon\"");
    let found = |arguments| {
        let results = project.json(arguments, 0)["results"].as_array().unwrap().clone();
        results
            .iter()
            .map(|it| format!("{} {}", it["name"], it["exact"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(found("main.c c.props --property worst --property best --exact"), ["best 0", "worst 19/100"]);
    assert_eq!(found("main.c c.props --property worst --prop Rmax --exact --test -j 2"), ["worst 19/100"]);
    assert_eq!(found("m.pm m.props --property twice --exact"), ["twice 1"]);
    assert_has(&project.run("m.pm m.props --property son", 2).stderr, &["\"son\"", "did you mean `soon`?"]);
}
