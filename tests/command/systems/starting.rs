//! `qprover init`, and the ways in which a system takes its constants and its flags.

use serde_json::json;

use crate::common::project::{Project, assert_has};

#[test]
fn init_writes_a_system_that_runs_and_overwrites_nothing() {
    let project = Project::new("").with_examples();
    let init = "init examples-c/systems/book.c examples-c/systems/bookd.c";
    project.run(init, 0);
    let system = project.read("system.toml");
    assert!(system.find("\"bookd\"") < system.find("\"book\""), "{system}");

    // With no argument the client exits at once.
    let results = project.json("system.toml system.props -D REMEMBER=1 --exact", 0)["results"].take();
    assert_eq!([&results[0]["exact"], &results[3]["exact"]], [&json!("1"), &json!("0")]);

    std::fs::remove_file(project.0.path().join("system.toml")).unwrap();
    let project = project.with("system.props", "mine");
    assert_has(&project.run(init, 2).stderr, &["system.props exists"]);
    assert!(project.read("system.props") == "mine" && !project.0.path().join("system.toml").exists());
}

#[test]
fn a_sweep_reaches_the_file_and_each_node_has_its_flags_from_the_build() {
    let program = "#include <stdlib.h>\n#include <unistd.h>
        int main(int argc, char **argv) { return usleep(1000 * (atoi(argv[1]) + NAP + BUILT)); }";
    let system = "\u{feff}[constants]\r\nNAP = 1\r\n[[node]]\r\nname = 'one'\r\nsources = ['*.c']\r\n\
        args = ['${NAP}0']\r\nstart_ms = 'NAP'\r\ncompile_commands = 'build.json'\r\n";
    let database = json!([{ "directory": ".", "file": "main.c", "command": "cc -DBUILT=100 -c main.c" }]);
    let project = Project::new(program).with("s.toml", system).with("build.json", database.to_string());
    let results = project.json(r#"s.toml --const NAP=2:3 --prop 'R{"ms"}max' --exact"#, 0)["results"].take();
    assert_eq!([&results[0]["exact"], &results[1]["exact"]], [&json!("124"), &json!("136")]);
}
