//! Input that is no text, is mistyped, or is past a limit.

use std::fs;
use std::process::Command;

use crate::common::project::{MESSAGES, Project, assert_has};

#[track_caller]
fn assert_refused(project: &Project, arguments: &str, parts: &[&str]) {
    let run = project.run(arguments, 2);
    assert_eq!(run.stdout, "");
    assert_has(&run.stderr, parts);
}

#[test]
fn a_file_is_regular_text_of_a_bounded_size() {
    let utf16: Vec<u8> = "\u{feff}// é\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (extension, most) in [("c", 16), ("props", 1)] {
        let project = Project::new(MESSAGES).with(&format!("wide.{extension}"), &utf16);
        let path = |stem: &str| project.0.path().join(stem).with_extension(extension);
        fs::create_dir(path("folder")).unwrap();
        std::os::unix::fs::symlink("/dev/zero", path("device")).unwrap();
        assert!(Command::new("mkfifo").arg(path("fifo")).status().unwrap().success());
        fs::File::create(path("large")).unwrap().set_len((most << 20) + 1).unwrap();
        for (stem, cause) in [
            ("folder", "is a directory"),
            ("device", "is not a regular file"),
            ("fifo", "is not a regular file"),
            ("large", &format!("is larger than {most} MiB")),
            ("wide", "is a binary file, or is in UTF-16"),
        ] {
            let arguments = format!("main.c {stem}.{extension} --prop 'Pmax fail'");
            assert_refused(&project, &arguments, &[&format!("{stem}.{extension} {cause}"), "help:"]);
        }
    }
}

#[test]
fn a_macro_that_expands_without_end_is_refused() {
    let doublings: String = (0..60).map(|n| format!("#define A{} A{n} A{n}\n", n + 1)).collect();
    let macros = format!("#define A0 {} +\n{doublings}", "x".repeat(1000));
    let project =
        Project::new(format!("{macros}int main(void) {{}}")).with("used.c", macros + "int a = A60 1;");
    assert_refused(&project, "used.c --prop 'Pmax 1'", &["used.c expands to more than 16 MiB"]);
    assert_refused(&project, "main.c --prop 'Pmax A60 1'", &["expands to more than 16 MiB"]);
}

#[test]
fn too_many_results_are_refused() {
    let project = Project::new(MESSAGES).with("many.props", "Pmax fail\n".repeat(100_000));
    assert_refused(&project, "main.c many.props", &["100000 results", "at most 10000"]);
    assert_refused(&project, "main.c --prop Rmin --prop Rmax --const A=1:6000", &["12000 results"]);
}

#[test]
fn characters_from_a_word_processor_are_named() {
    let project = Project::new(MESSAGES)
        .with("quotes.c", "\nchar *s = “a”;")
        .with("space.c", "int\u{a0}x;")
        .with("latin.c", b"int caf\xe9;");
    assert_refused(&project, "quotes.c --prop Rmin", &["quotes.c:2", "U+201C", "ASCII"]);
    assert_refused(&project, "space.c --prop Rmin", &["space.c:1", "U+00A0"]);
    assert_refused(&project, "latin.c --prop Rmin", &["latin.c:1", "not UTF-8"]);
    assert_refused(&project, "main.c --prop 'Pmax=? [ F “error” ]'", &["U+201C", "write `\"`"]);
    assert_refused(&project, "main.c --prop 'P≤0.5 fail'", &["U+2264", "write `<=`"]);
}
