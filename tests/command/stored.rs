//! What release `b80a306` wrote is in `format-1`, and is never written anew. `experiments` has its plan and journal,
//! and `explaining` its witness.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::ROOT;
use crate::common::project::Project;

fn samples() -> Project {
    let files = fs::read_dir(Path::new(ROOT).join("tests/command/format-1")).unwrap().map(Result::unwrap);
    files.fold(Project::new(""), |project, file| {
        project.with(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap())
    })
}

#[test]
fn the_exported_models_open_whole() {
    let link = r#"--prop 'Pmax=? [ F "gave_up" ]' --prop 'R{"energy"}min=? [ F done | tries=2 ]'
        --prop 'Rmax=? [ C ]' --prop 'filter(count, "never")'"#;
    let queue = r#"--prop 'S=? [ "full" ]' --prop 'R{"cost"}=? [ F n=2 ]'"#;
    let project = samples();
    for (files, properties, values) in [
        (&["link.tra", "link.drn"][..], link, &["1/9", "8/3", "4/3", "0"][..]),
        (&["queue.tra", "queue.drn"], queue, &["16/21", "65/4"]),
        (&["lamp.prism"], "lamp.props", &["3/4"]),
    ] {
        for file in files {
            let document = project.json(&format!("{file} {properties} --exact"), 0);
            let found: Vec<_> =
                document["results"].as_array().unwrap().iter().map(|it| &it["exact"]).collect();
            assert_eq!(found, values, "{file}");
        }
    }
}

#[test]
fn the_exports_are_written_as_they_were() {
    let (stored, project) = (samples(), samples());
    // A run that fails sets aside just what it recognises as qprover's own.
    let commands = [
        "link.nm --exact --export link.all --export link.drn",
        "link.nm --export link.m --export link.dot",
        "queue.sm --export queue.all --export queue.drn --export queue.mrmc",
        "lamp.spa --prop 'S=? [ \"On\" ]' --export lamp.prism --export lamp.props",
    ];
    let set_aside =
        |command| project.run(&format!("{command} --const NONE=1"), 2).stderr.matches("renamed").count();
    assert_eq!(commands.map(set_aside), [8, 2, 10, 2]);
    commands.iter().for_each(|command| _ = project.run(command, 0));
    for file in fs::read_dir(&stored.0).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert_eq!(project.read(&name), stored.read(&name), "{name}");
    }
}

/// The keys whose values depend on the method or on the machine.
const OF_EFFORT: [&str; 4] = ["rounds", "stats", "explanation", "estimate"];

/// Each key of `old` must be in `new`, with the same value, or with one of the same type unless `values_last`.
fn assert_extends(new: &Value, old: &Value, values_last: bool) {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().for_each(|(key, it)| {
                assert_extends(&new[key], it, values_last && !OF_EFFORT.contains(&&**key))
            });
        }
        (Value::Array(old), Value::Array(new)) => {
            assert!(old.is_empty() || !new.is_empty(), "{old:?}");
            old.iter().zip(new).for_each(|(old, new)| assert_extends(new, old, values_last));
        }
        _ if values_last => assert_eq!(new, old),
        _ => assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{new} was {old}"),
    }
}

#[test]
fn the_json_keeps_its_keys_and_their_meaning() {
    let project = samples();
    for (file, arguments, status) in [
        ("sender.json", "sender.c sender.props --const LOSS=0.25 --exact --explain", 1),
        ("queue.json", "queue.sm --prop 'P=? [ X \"full\" ]' --simulate=100", 3),
    ] {
        let (mut new, mut old) =
            (project.json(arguments, status), serde_json::from_str::<Value>(&project.read(file)).unwrap());
        // An assumption is text for people.
        assert_extends(&new["assumptions"].take(), &old["assumptions"].take(), false);
        assert_extends(&new, &old, true);
    }
}
