//! Models in the pi-calculus and in the process algebra.

use serde_json::Value;

use crate::common::project::{Project, assert_has};

const COLLECTOR: &str = "models/examples/packet_collector.spa";

/// The collector with what is left of each requirement. `damaged` is 1 until the handler is done, and 2 until the
/// packet is sent again. `lost` counts the packets that are not corrected.
const PRODUCT: &str = "
    ctmc
    const int N;
    module collector
        i : [0..N]; damaged : [0..2]; lost : [0..2]; corrected : bool;
        [] i < N & damaged = 0 -> 0.5 : (i' = i + 1) + 4.3 : (damaged' = 1);
        [] i < N & damaged = 1 -> 0.1 : (i' = i + 1) & (damaged' = 0) & (corrected' = true)
                                + 1.5 : (damaged' = 2) & (lost' = min(lost + 1, 2));
        [] damaged = 2 -> 2 : (damaged' = 0);
        [] i = N -> true;
    endmodule";

fn project() -> Project {
    Project::new("").with_examples()
}

fn results(project: &Project, arguments: &str, status: i32) -> Vec<Value> {
    project.json(arguments, status)["results"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_same_values(ours: &[Value], theirs: &[Value]) {
    assert_eq!(ours.len(), theirs.len());
    for (a, b) in ours.iter().zip(theirs) {
        let ends = [&a["lower"], &a["upper"], &b["lower"], &b["upper"]].map(|it| it.as_f64().unwrap());
        assert!(ends.iter().all(|end| (end - ends[0]).abs() <= 1e-5 * ends[0]), "{a}\n{b}");
    }
}

#[test]
fn the_examples_have_their_results() {
    for (name, count) in [("dining_cryptographers_3", 2), ("secrets_exchange", 3), ("handover", 4)] {
        for engine in ["explicit", "symbolic"] {
            let files = format!("models/examples/{name}.pi models/examples/{name}.props");
            let run = project().run(&format!("{files} --test --engine {engine}"), 0);
            assert_eq!(run.stderr.trim(), format!("note: tests: {count} passed"));
        }
    }
}

#[test]
fn no_announcement_tells_who_pays() {
    let (mut properties, mut expected) = (String::new(), Vec::new());
    for differs in 0..8_u32 {
        let said = |it: u32| {
            format!("Said(c{}, {})", it + 1, if differs >> it & 1 == 1 { "differ" } else { "agree" })
        };
        for optimum in ["min", "max"] {
            properties += &format!("P{optimum}=? [ F \"{}\" ]\n", [0, 1, 2].map(said).join(" & "));
            expected.push(if differs.count_ones() % 2 == 1 { "1/4" } else { "0" });
        }
    }
    let (project, files) =
        (project().with("all.props", properties), "models/examples/dining_cryptographers_3.pi all.props");
    let exact = |arguments: &str| -> Vec<_> {
        results(&project, &format!("{files} --exact {arguments}"), 0)
            .iter()
            .map(|it| it["exact"].clone())
            .collect()
    };
    assert_eq!(exact(""), expected);
    // The first pays and all coins agree, or another pays and one coin differs.
    assert_eq!(exact("--const bias=1/4")[2..4], ["3/16", "7/16"]);
}

#[test]
fn the_collector_agrees_with_a_product_that_is_written_out() {
    let project = project().with("product.sm", PRODUCT);
    let properties =
        "--prop 'P=? [ F<=5 i = N & lost <= 1 & !corrected ]' --prop 'P=? [ F<=10 i = N & lost = 0 ]'";
    let product = results(&project, &format!("product.sm {properties} --const N=1:5"), 0);
    for engine in ["explicit", "symbolic"] {
        assert_same_values(
            &results(&project, &format!("{COLLECTOR} --const max=1:5 --engine {engine}"), 1),
            &product,
        );
    }
}

#[test]
fn a_requirement_adds_just_its_own_automaton() {
    let asked =
        "--prop 'S(=?)(full)' --prop 'S=? [ \"Arr(i >= max)\" ]' --prop 'P(=?)(true U(0, inf) Damaged)'";
    let all = results(&project(), &format!("{COLLECTOR} --const max=100 {asked} --jobs 2"), 1);
    assert_eq!(Vec::from_iter(all.iter().map(|it| &it["stats"]["states"])), [602, 301, 301, 301, 301]);
    assert_same_values(&all[2..3], &all[3..4]);
}

#[test]
fn names_of_processes_constants_and_requirements_keep_their_meanings() {
    let model = "int A = 1; A := (a, A); Done + (b, 3); stop  Done := stop  spdl Done P(> 0)(A [a] Done)";
    let properties = "const int k = A + 2;\nspdl share P(=?)(A U Done)\nP=? [ F \"Done\" ]\nk * \"share\"\nA &\nS(< 0.5)(Done)";
    let project = project().with("m.spa", model).with("m.props", properties);
    let all = results(&project, "m.spa m.props --exact", 0);
    assert_eq!(Vec::from_iter(all[1..4].iter().map(|it| &it["exact"])), ["1/4", "1/4", "3/4"]);
}

#[test]
fn a_message_of_the_wrong_length_is_pointed_out() {
    let project = project().with("m.pi", "new c, a; System := out(c, (a, a)).Done | in(c, x)  Done := 0");
    let run = project.run("m.pi --prop 'Pmax=? [ F \"Done\" ]'", 0);
    assert_has(&run.stdout, &["waits for ever on `c`", "m.pi:1:"]);
}

#[test]
fn exported_names_are_identifiers_and_open_constants_are_declared() {
    let project = project().with("m.pi", "int a; int b = a + 1; new c; System := out(c) | in(c)");
    project.run("m.pi --export out.prism --export out.tra --export out.sta", 0);
    assert_has(&project.read("out.prism"), &["const int a;\nconst int b = a + 1;"]);
    let (transitions, states) = (project.read("out.tra"), project.read("out.sta"));
    assert!(
        transitions.lines().all(|line| line.starts_with('#') || line.split(' ').count() <= 5),
        "{transitions}"
    );
    assert!(states.lines().all(|line| line.starts_with('#') || !line.contains(' ')), "{states}");
}

#[test]
fn an_export_gives_the_same_values() {
    let project = project()
        .with("own.props", "const int k = 3; label \"on\" = \"Car(talk2, _)\"; Pmax=? [ F<=k+n \"on\" ]");
    for (files, status) in [
        (format!("{COLLECTOR} --const max=3"), 1),
        (
            "models/examples/handover.pi models/examples/handover.props own.props --const loss=1/3,n=2"
                .into(),
            0,
        ),
    ] {
        let ours = results(&project, &format!("{files} --export out.prism --export out.props"), status);
        assert_same_values(&ours, &results(&project, "out.prism out.props", status));
    }
    let run = project.run("models/examples/handover.pi --export own.props", 2);
    assert_has(&run.stderr, &["would overwrite the input own.props"]);
    assert_has(&project.run("out.prism --export again.prism", 2).stderr, &["just for a .pi or .spa file"]);
}

#[test]
fn exported_states_are_those_of_the_chain_alone() {
    let project = project();
    project.run(&format!("{COLLECTOR} --export out.tra"), 1);
    assert!(project.read("out.tra").lines().any(|line| line == "31 51"), "{}", project.read("out.tra"));
}

#[test]
fn errors_and_reports_show_the_users_file() {
    let project = project().with("open.pi", "\u{feff}free a;\r\nA := tau.\r\n  in(a, x).0\r\n");
    let run = project.run("open.pi --prop 'Pmax=? [ F \"A\" ]'", 2);
    assert_has(&run.stderr, &["not input-closed", "open.pi:3:3", "^^^^^^^^"]);
    project.run(&format!("{COLLECTOR} --report out.html --junit out.xml --sarif out.sarif"), 1);
    assert_has(&project.read("out.html"), &["req1", "[(arr + faulty_arr; corr)*]"]);
    assert_has(&project.read("out.xml"), &["req1", "<failure"]);
    assert_has(&project.read("out.sarif"), &[COLLECTOR]);
}
