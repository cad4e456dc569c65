//! JANI files, through the command.

use super::{cases, copy_of, values};
use crate::common::project::assert_has;

#[test]
fn a_file_s_own_properties_are_checked_unless_others_are_given() {
    let project = copy_of("tests/jani");
    let values = |arguments: &str| values(&project, &format!("shelf.jani --const SLOTS=2 {arguments}"));
    assert_eq!(values(""), [0.25, 3.0, 0.75]);
    assert_eq!(values("--property light --property eight"), [0.25, 0.75]);
    assert_eq!(values("--prop 'R{\"hand\"}max=? [ F \"done\" ]'"), [4.0]);
    assert_eq!(values("--property least --engine symbolic"), [3.0]);
}

#[test]
fn a_property_that_is_not_supported_blocks_no_other() {
    let project = copy_of("tests/jani");
    let text = project.read("shelf.jani").replace("\"reach\"", "\"reward-instants\"");
    let project = project.with("shelf.jani", text);
    assert_eq!(values(&project, "shelf.jani --const SLOTS=2 --property light"), [0.75]);
    let run = project.run("shelf.jani --const SLOTS=2", 2);
    assert_has(&run.stderr, &["reward instants are not supported", "at $.properties[1].expression"]);
}

#[test]
fn an_export_has_the_properties_and_replaces_just_an_earlier_export() {
    let project = cases().with("own.jani", "{}");
    let export = |name: &str, status| {
        project.run(
            &format!("garden.nm --prop 'Smax=? [ s=2 ]' --prop 'Pmax=? [ X s=2 ]' --export {name}"),
            status,
        )
    };
    assert_has(&export("out.jani", 0).stderr, &["JANI cannot express this property"]);
    export("out.jani", 0);
    assert_eq!(project.json("out.jani --exact", 0)["results"][0]["exact"], "1/4");
    export("own.jani", 2);
    assert_eq!(project.read("own.jani"), "{}");
}

#[test]
fn what_has_no_commands_is_not_exported() {
    let project = cases().with("m.tra", "1 1\n0 0 1").with("p.c", "int x; int main(void) { return 0; }");
    assert_has(&project.run("m.tra --export m.jani", 2).stderr, &["needs commands"]);
    assert_has(&project.run("p.c --prop 'Pmax x' --export m.jani", 2).stderr, &["just for a model"]);
}
