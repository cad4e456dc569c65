//! A small plan, and readers of what qprover writes.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use crate::common::project::Project;

/// `Pmax fail` is `LOSS` to the power of `TRIES`, and `Pmin fail` is 0.
pub(crate) const SENDER: &str = "
#ifndef LOSS
#define LOSS 0.5
#endif
bool fail;
int main(void) {
    fail = ndet(2);
    for (int i = 0; i < TRIES && fail; i++)
        fail = coin(LOSS);
}
";

/// Four cases under two configurations.
pub(crate) const PLAN: &str = r#"
timeout = 60
properties = ["Pmax fail", "P<=0.3 fail"]

[[program]]
files = ["main.c"]
const = "TRIES=1:2"

[heuristics]
engine = ["game", "explicit"]
"#;

pub(crate) const JOURNAL: &str = "plan-results/results.jsonl";

/// Text that a spreadsheet, a browser or a shell would run.
pub(crate) const HOSTILE: &str = "=1+1 <script>'\"$(touch run)`touch run`;&";

pub(crate) type Row = BTreeMap<String, String>;

pub(crate) fn planned() -> Project {
    Project::new(SENDER).with("plan.toml", PLAN)
}

pub(crate) fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.0.path().join(name)).unwrap()
}

pub(crate) fn rows(project: &Project, name: &str) -> Vec<Row> {
    csv::Reader::from_reader(read(project, name).as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub(crate) fn column(rows: &[Row], title: &str) -> String {
    rows.iter().map(|row| row[title].as_str()).collect::<Vec<_>>().join(" ")
}

/// The rows without what differs from run to run.
pub(crate) fn lasting(project: &Project, name: &str) -> Vec<Row> {
    let mut rows = rows(project, name);
    for row in &mut rows {
        row.retain(|title, _| !["seconds", "cpu_seconds", "mib"].contains(&title.as_str()));
    }
    rows
}

/// Checks that a folder holds just what one plain run of `plan.toml` gives, with each job once.
#[track_caller]
pub(crate) fn assert_like_a_plain_run(project: &Project, folder: &str) {
    project.run("bench plan.toml --results plain", 0);
    let [found, expected] = [folder, "plain"].map(|folder| {
        let journal = read(project, &format!("{folder}/results.jsonl"));
        (lasting(project, &format!("{folder}/results.csv")), journal.lines().count())
    });
    assert_eq!(found, expected);
}

/// The texts of an SVG document, which must be well formed and hold no script.
pub(crate) fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

/// The corners of each element with this tag.
pub(crate) fn shapes(svg: &str, tag: &str) -> Vec<Vec<(f64, f64)>> {
    let corner = |text: &str| text.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
    let document = roxmltree::Document::parse(svg).unwrap();
    let points =
        document.descendants().filter(|it| it.has_tag_name(tag)).flat_map(|it| it.attribute("points"));
    points.map(|points| points.split(' ').filter_map(corner).collect()).collect()
}

/// Makes `gate.h` a FIFO, so that a job that includes it waits.
pub(crate) fn shut_gate(project: &Project) {
    assert!(Command::new("mkfifo").arg(project.0.path().join("gate.h")).status().unwrap().success());
}
