//! A node's streams and files, against Linux.

use std::path::Path;

use super::replay;
use crate::common::project::Project;
use crate::common::{ROOT, compile, finish};
use crate::host::seeds;

/// A witness holds the model, and replays any program that draws nothing.
#[test]
fn streams_agree_with_linux() {
    let (mut calls, range) = (0, [seeds().start, seeds().end].map(|seed| seed.to_string()));
    let system = format!("node = [{{ name = 'alone', sources = ['main.c'], args = {range:?} }}]");
    let project = Project::new("int main(int argc, char **argv) { return 0; }").with("s.toml", system);
    let saving = project.run("s.toml --prop 'Pmax exit_status == 0' --witness run.c", 0);
    let project = project.with("main.c", include_str!("../../native/streams.c"));
    let folder = project.0.path();
    let runs =
        [replay(&project, &saving), finish(compile(folder, &[folder.join("main.c")], &[]).args(range))];
    let [modelled, real] = runs.each_ref().map(|run| run.stdout.split("seed ").skip(1).collect::<Vec<_>>());
    assert_eq!([modelled.len(), real.len()], [seeds().len(); 2], "{runs:?}");
    for (modelled, real) in modelled.into_iter().zip(real) {
        assert_eq!(modelled, real);
        calls += real.lines().filter(|line| line.contains(" = ")).count();
    }
    println!("{calls} calls agree");
}

/// `tests/cases/systems/files.toml` proves the same assertions of the model.
#[test]
fn files_behave_as_they_do_on_linux() {
    let folder = tempfile::tempdir().unwrap();
    let program = Path::new(ROOT).join("tests/cases/systems/programs/files.c");
    let run = finish(&mut compile(folder.path(), &[program], &[]));
    assert_eq!(run.status, Some(0), "{run:?}");
}
