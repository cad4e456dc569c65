//! Models in the PRISM language, through the command.

mod examples;
mod exports;
mod jani;
mod results;
mod simulation;

use std::fs;
use std::path::Path;

use crate::common::ROOT;
use crate::common::project::Project;

/// A copy of a folder of `models/`.
fn copy_of(folder: &str) -> Project {
    let files = fs::read_dir(Path::new(ROOT).join("models").join(folder)).unwrap().map(Result::unwrap);
    let files = files.filter(|file| file.path().is_file());
    files.fold(Project::new(""), |project, file| {
        project.with(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap())
    })
}

fn cases() -> Project {
    copy_of("tests/cases")
}

#[track_caller]
fn values(project: &Project, arguments: &str) -> Vec<f64> {
    lower_bounds(&project.run(&format!("{arguments} --json"), 0).stdout)
}

fn lower_bounds(json: &str) -> Vec<f64> {
    let document: serde_json::Value = serde_json::from_str(json).unwrap();
    document["results"].as_array().unwrap().iter().map(|it| it["lower"].as_f64().unwrap()).collect()
}
