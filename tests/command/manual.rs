//! The README and the manual are followed as a reader would follow them, each page in a folder of its own.
//!
//! | block | what is done with it |
//! | --- | --- |
//! | `c`, that starts with `/* NAME.c */` | it is saved under that name |
//! | `prism`, that starts with `// NAME` | likewise |
//! | `diff` | its `-` line is replaced by its `+` line, in the file that was saved last |
//! | `console` | each command must print what is shown |
//! | `sh` | each line must succeed. Of a bench, which takes minutes, one share is run |
//! | `rust`, in `library.md` | it is a documentation test |
//! | `pycon`, in `python.md` | `python/tests/` runs it |
//! | any other in one of the `EXCERPTS` languages | nothing, since it is no command |
//! | any, on the line after `<!-- not tested: REASON -->` | nothing |
//!
//! Any other block fails the test.

use std::fs;
use std::path::Path;

use crate::common::project::Project;
use crate::common::{ROOT, finish};

const EXCERPTS: [&str; 7] = ["", "c", "json", "prism", "rust", "toml", "yaml"];
const NOT_TESTED: &str = "<!-- not tested: ";

/// The lines without what they say of time and of the size of the game.
fn lasting(text: &str) -> Vec<&str> {
    let mut effort = None;
    let lines = text.trim_end().lines().filter(|line| !line.contains(" engine: ")).map(|line| {
        effort = line.find("  States").or(effort).filter(|_| !line.is_empty());
        effort.and_then(|column| line.get(..column)).unwrap_or(line).trim_end()
    });
    lines.collect()
}

/// Returns how many commands it has run.
fn follow(page: &Path) -> usize {
    let (project, text) = (Project::new("").with_examples(), fs::read_to_string(page).unwrap());
    let folder = project.0.path();
    let (mut saved, mut commands) = ("", 0);
    for pair in text.split("```").collect::<Vec<_>>().chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').expect("a block has lines");
        let name = block.lines().next().and_then(|line| line.strip_prefix("/* ")?.strip_suffix(" */"));
        match language {
            _ if pair[0].trim_end().lines().last().is_some_and(|line| line.starts_with(NOT_TESTED)) => {}
            "c" if let Some(name) = name.filter(|name| name.ends_with(".c")) => {
                saved = name;
                fs::write(folder.join(saved), block).unwrap();
            }
            "prism" if let Some(name) = block.lines().next().and_then(|line| line.strip_prefix("// ")) => {
                fs::write(folder.join(name), block).unwrap();
            }
            "diff" if !saved.is_empty() => {
                let [old, new] =
                    ['-', '+'].map(|sign| block.lines().find_map(|it| it.strip_prefix(sign)).unwrap());
                assert!(project.read(saved).contains(old), "{}: {old}", page.display());
                fs::write(folder.join(saved), project.read(saved).replace(old, new)).unwrap();
            }
            "console" => {
                for example in format!("\n{block}").split("\n$ ").skip(1) {
                    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                    let run = finish(&mut project.shell(&format!("exec 2>&1; {command}")));
                    assert_eq!(lasting(&run.stdout), lasting(shown), "{}: {command}", page.display());
                    commands += 1;
                }
            }
            "pycon" if page.ends_with("python.md") => {}
            "sh" => {
                for command in block.lines() {
                    let share = if command.starts_with("qprover bench ") { " --share 1/40" } else { "" };
                    let run = finish(&mut project.shell(&format!("{command}{share}")));
                    assert_eq!(
                        run.status,
                        Some(0),
                        "{}: {command}: {run:?}if it cannot run here, put `{NOT_TESTED}REASON -->` before its block",
                        page.display()
                    );
                    commands += 1;
                }
            }
            _ => assert!(EXCERPTS.contains(&language), "{}: nothing is done with\n{block}", page.display()),
        }
    }
    commands
}

#[test]
fn the_readme_is_real() {
    assert!(follow(&Path::new(ROOT).join("README.md")) >= 5);
}

#[test]
fn the_manual_is_real() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    assert!(pages.map(|page| follow(&page)).sum::<usize>() >= 25);
}
