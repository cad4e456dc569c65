//! The README and the manual are followed as a reader would follow them, each page in a folder of its own.
//!
//! | block | what is done with it |
//! | --- | --- |
//! | `c`, that starts with `/* NAME.c */` | it is saved under that name |
//! | `prism`, that starts with `// NAME` | likewise |
//! | `diff` | its `-` line is replaced by its `+` line, in the file that was saved last |
//! | `console` | each command must print what is shown |
//! | `sh` | each line must succeed, if the block needs just qprover, `cc` and the files at hand. Of a bench, which takes minutes, one share is run |

use std::fs;
use std::path::Path;

use crate::common::project::Project;
use crate::common::{ROOT, finish};

/// How the commands start that any machine with the tests can run.
const AT_HAND: [&str; 5] = ["qprover ", "cc ", "./", "QPROVER_SEED=", "mkdir "];
const INPUTS: [&str; 8] = ["c", "props", "toml", "json", "prism", "pm", "nm", "sm"];

/// The lines without what they say of time and of the size of the game.
fn lasting(text: &str) -> Vec<&str> {
    let mut effort = None;
    let lines = text.trim_end().lines().filter(|line| !line.contains(" engine: ")).map(|line| {
        effort = line.find("  States").or(effort).filter(|_| !line.is_empty());
        effort.and_then(|column| line.get(..column)).unwrap_or(line).trim_end()
    });
    lines.collect()
}

fn is_at_hand(line: &str, folder: &Path) -> bool {
    let is_folder = |word: &str| word.starts_with(char::is_lowercase) && word.contains('/');
    let is_input = |word: &&Path| match word.extension() {
        Some(extension) => INPUTS.iter().any(|input| extension == *input),
        None => word.to_str().is_some_and(is_folder),
    };
    let mut inputs = line.split(' ').filter(|word| !word.contains('*')).map(Path::new).filter(is_input);
    AT_HAND.iter().any(|start| line.starts_with(start))
        && !line.contains(" | ")
        && inputs.all(|input| folder.join(input).exists())
}

/// Returns how many commands it has run.
fn follow(page: &Path) -> usize {
    let (project, text) = (Project::new("").with_examples(), fs::read_to_string(page).unwrap());
    let folder = project.0.path();
    let (mut saved, mut commands) = ("", 0);
    for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let name = block.lines().next().and_then(|line| line.strip_prefix("/* ")?.strip_suffix(" */"));
        match language {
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
            "sh" if block.lines().all(|line| is_at_hand(line, folder)) => {
                for command in block.lines() {
                    let share = if command.starts_with("qprover bench ") { " --share 1/40" } else { "" };
                    let run = finish(&mut project.shell(&format!("{command}{share}")));
                    assert_eq!(run.status, Some(0), "{}: {command}\n{}", page.display(), run.stderr);
                    commands += 1;
                }
            }
            _ => {}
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
