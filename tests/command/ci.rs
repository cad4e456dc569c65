//! The reports for CI, and the job that the manual shows.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use roxmltree::{Document, Node};
use serde_json::Value;

use crate::common::project::{MESSAGES, Project, assert_has};
use crate::common::{ROOT, finish, qprover};

const REPORTS: &str = "--junit out.xml --sarif out.sarif";

const CLIENT: &str = "\
int link_is_up(void);
bool fail, never;
int main(void) {
    if (coin(1 / 2)) never = true;
    if (link_is_up())
        fail = coin(0.25);
}
";

const PROPERTIES: &str = "// Gates\n\"loose\": P<=0.5 fail\n\n\"tight\": P<=0.1 fail\nPmax fail\n";

fn elements<'a>(xml: &'a Document, name: &str) -> Vec<Node<'a, 'a>> {
    xml.descendants().filter(|node| node.has_tag_name(name)).collect()
}

fn sarif_run(project: &Project) -> Value {
    let log: Value = serde_json::from_str(&project.read("out.sarif")).unwrap();
    assert_eq!(log["version"], "2.1.0");
    log["runs"][0].clone()
}

fn place(location: &Value) -> String {
    let physical = &location["physicalLocation"];
    format!("{}:{}", physical["artifactLocation"]["uri"].as_str().unwrap(), physical["region"]["startLine"])
}

/// The rule and the place of each result.
fn alerts(run: &Value) -> Vec<String> {
    let alert = |it: &Value| format!("{} {}", it["ruleId"].as_str().unwrap(), place(&it["locations"][0]));
    run["results"].as_array().unwrap().iter().map(alert).collect()
}

#[test]
fn junit_has_a_test_for_each_result() {
    let project = Project::new(CLIENT).with("gates.props", PROPERTIES);
    assert_has(&project.run("main.c gates.props --junit out.xml", 1).stdout, &["violated"]);
    let text = project.read("out.xml");
    let xml = Document::parse(&text).unwrap();
    let suite = elements(&xml, "testsuite")[0];
    let totals = ["name", "tests", "failures", "errors"].map(|key| suite.attribute(key).unwrap());
    assert_eq!(totals, ["main.c", "3", "1", "0"]);
    let names: Vec<_> = elements(&xml, "testcase").iter().map(|it| it.attribute("name").unwrap()).collect();
    assert_eq!(names, ["loose", "tight", "Pmax fail"]);
    let failure = elements(&xml, "failure")[0];
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("tight"));
    let message = failure.attribute("message").unwrap();
    assert_eq!(message, "\"tight\": P<=0.1 fail: violated; the greatest value is in [0.25, 0.25]");
    assert_has(elements(&xml, "system-out").last().unwrap().text().unwrap(), &["link_is_up"]);
    assert_has(elements(&xml, "system-err")[0].text().unwrap(), &["warning: main.c:4: "]);
}

#[test]
fn sarif_points_at_the_lines() {
    let project = Project::new(CLIENT).with("gates.props", PROPERTIES.replace('\n', "\r\n"));
    let absolute = project.0.path().join("main.c");
    project.run(&format!("{} ./gates.props --prop 'P<0.2 fail' {REPORTS}", absolute.display()), 1);
    let run = sarif_run(&project);
    let expected = ["violated gates.props:4", "violated main.c:1", "warning main.c:4", "assumption main.c:5"];
    assert_eq!(alerts(&run), expected);
    assert_eq!(run["results"][0]["level"], "error");
    assert_has(run["results"][0]["message"]["text"].as_str().unwrap(), &["tight", "[0.25, 0.25]"]);
}

#[test]
fn each_setting_is_a_test_and_an_undecided_one_does_not_pass() {
    let project = Project::new("bool fail; int main(void) { fail = coin(P); for (;;); }");
    project.run(&format!("main.c --prop 'P<=0.5 [ F fail ]' --const P=0.25:0.5:0.75 {REPORTS}"), 1);
    assert_has(&project.read("out.xml"), &["] with P=0.25\"", "] with P=0.75\"", "failures=\"1\""]);

    project.run(&format!("main.c --prop 'P<=0.5 fail' -D P=0.1 --timeout 0 {REPORTS}"), 3);
    assert_has(&project.read("out.xml"), &["errors=\"1\"", "type=\"unknown\"", "[0, 1]; time ran out"]);
    // A warning tells how far the run had come, unless it was stopped before the program was read.
    let alerts = alerts(&sarif_run(&project));
    assert!(
        alerts == ["unknown main.c:1"] || alerts == ["unknown main.c:1", "warning main.c:1"],
        "{alerts:?}"
    );
}

#[test]
fn bad_input_replaces_the_reports_of_an_earlier_run() {
    let project = Project::new(MESSAGES).with("bad.c", "int a;\nint b c;").with("bad.props", "\n\nPmax=? [");
    for (files, place) in [("main.c bad.c", "bad.c:2"), ("main.c bad.props", "bad.props:3")] {
        project.run(&format!("main.c --prop 'Pmax fail' {REPORTS}"), 0);
        assert_eq!(alerts(&sarif_run(&project)), [""; 0]);
        project.run(&format!("{files} --prop 'Pmax fail' {REPORTS}"), 2);
        assert_has(&project.read("out.xml"), &["errors=\"1\"", "bad-input", place]);
        let run = sarif_run(&project);
        assert_eq!(alerts(&run), [format!("bad-input {place}")]);
        assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    }
}

#[test]
fn sarif_has_what_github_requires() {
    let project = Project::new(MESSAGES).with("p.props", "Pmax fail");
    for (files, place) in
        [("absent.c p.props", "absent.c:1"), ("p.props", "p.props:1"), ("main.c", "main.c:1")]
    {
        project.run(&format!("{files} --sarif out.sarif"), 2);
        let run = sarif_run(&project);
        assert_eq!(alerts(&run), [format!("bad-input {place}")]);
        for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
            for key in ["shortDescription", "fullDescription", "help"] {
                assert!((1..=1024).contains(&rule[key]["text"].as_str().unwrap().len()), "{rule}");
            }
        }
    }
}

#[test]
fn users_text_stays_text() {
    let (file, name) = ("=<script>\"a' &\u{1}#%é.c", "<script>'&]]>\u{1b}[1m\u{ffff}{0}[a](b)");
    let project = Project::new("").with(file, CLIENT).with("p.props", format!("\"{name}\": P<=0.1 fail"));
    project.run(&format!("{} p.props {REPORTS}", shlex::try_quote(file).unwrap()), 1);

    let text = project.read("out.xml");
    let xml = Document::parse(&text).unwrap();
    assert!(!text.contains("<script"));
    let test = elements(&xml, "testcase")[0];
    assert_eq!(test.attribute("name"), Some(r"<script>'&]]>\u{1b}[1m\u{ffff}{0}[a](b)"));
    assert_eq!(test.attribute("classname"), Some(r#"=<script>"a' &\u{1}#%é.c"#));

    let run = sarif_run(&project);
    assert_eq!(alerts(&run)[1], "warning %3D%3Cscript%3E%22a%27%20%26%01%23%25%C3%A9.c:4");
    let message = run["results"][0]["message"]["text"].as_str().unwrap();
    assert_has(message, &["<script>'&]]>\u{1b}[1m\u{ffff}{{0}}[a] (b)"]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let project = Project::new(MESSAGES).with("other.c", "int other;");
    symlink("main.c", project.0.path().join("link")).unwrap();
    for (flags, cause) in [
        ("--junit absent/out.xml", "cannot write absent/out.xml: its folder does not exist"),
        ("--sarif .", "it is a folder"),
        ("--junit link", "--junit would overwrite the input link"),
        ("--sarif other.c", "--sarif would overwrite the input other.c"),
        ("--junit out --sarif ./out", "--junit and --sarif would both write"),
    ] {
        let run = project.run(&format!("{flags} main.c --prop 'Pmax fail'"), 2);
        assert_has(&run.stderr, &[cause]);
        assert_eq!(run.stdout, "");
    }
    assert_eq!(project.read("main.c"), MESSAGES);
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), 3);
}

#[test]
fn an_output_has_the_usual_permissions_and_may_be_a_link_or_a_stream() {
    let project = Project::new(MESSAGES).with("private", "old");
    let path = |name| project.0.path().join(name);
    fs::set_permissions(path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", path("link")).unwrap();
    project.run("main.c --prop 'Pmax fail' --junit link --sarif new", 0);
    let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("private"), mode("new")], [0o600, mode("main.c")]);
    assert_has(&project.read("private"), &["<testsuites"]);
    assert_has(&project.run("main.c --prop 'Pmax fail' --junit /dev/stdout", 0).stdout, &["<testsuites"]);
}

#[test]
fn the_job_in_the_manual_passes_and_fails_with_fewer_tries() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/ci.md")).unwrap();
    let args = page.lines().find_map(|line| line.trim().strip_prefix("with: { args: ")?.strip_suffix(" }"));
    let command = format!("{} --junit qprover.xml --sarif qprover.sarif", args.unwrap());
    let project = Project::new("").with_examples();
    for (more, status) in [("", 0), (" -D TRIES=2", 1)] {
        let run = finish(&mut qprover(project.0.path(), shlex::split(&format!("{command}{more}")).unwrap()));
        assert_eq!(run.status, Some(status), "{run:?}");
        assert_has(&project.read("qprover.xml"), &[&format!("failures=\"{status}\" errors=\"0\"")]);
        assert_eq!(
            project.read("qprover.sarif").matches("\"ruleId\": \"violated\"").count(),
            status as usize
        );
    }
}

#[test]
#[ignore = "needs the schemas, jsonschema and xmllint"]
fn the_reports_follow_their_schemas() {
    let schemas = std::env::var("QPROVER_SCHEMAS").expect("QPROVER_SCHEMAS names the folder of the schemas");
    let schemas = Path::new(ROOT).join(schemas);
    let project = Project::new(CLIENT)
        .with("p.props", PROPERTIES)
        .with("=<b> \u{1}é.c", CLIENT)
        .with("bad.c", "int b c;");
    let validate = "jsonschema -i out.sarif \"$SCHEMAS/sarif-schema-2.1.0.json\" && \
                    xmllint --noout --schema \"$SCHEMAS/junit-10.xsd\" out.xml";
    for (arguments, status) in [
        ("main.c --prop 'Pmax fail'", 0),
        ("main.c p.props --explain", 1),
        ("'=<b> \u{1}é.c' p.props --const N=1:2", 1),
        ("main.c p.props --timeout 0", 3),
        ("bad.c p.props", 2),
        ("absent.c p.props", 2),
    ] {
        project.run(&format!("{arguments} {REPORTS}"), status);
        let run = finish(project.shell(validate).env("SCHEMAS", &schemas));
        assert_eq!(run.status, Some(0), "{arguments}: {run:?}");
    }
}

#[test]
#[ignore = "needs actionlint"]
fn the_job_in_the_manual_is_a_valid_workflow() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/ci.md")).unwrap();
    let workflow = page.split("```").find_map(|block| block.strip_prefix("yaml\n")).unwrap();
    let run = finish(&mut Project::new("").with("qprover.yml", workflow).shell("actionlint qprover.yml"));
    assert_eq!(run.status, Some(0), "{run:?}");
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflow_for_a_release_is_valid_and_fits_the_action() {
    let run = finish(std::process::Command::new("actionlint").current_dir(ROOT));
    assert_eq!(run.status, Some(0), "{run:?}");
}
