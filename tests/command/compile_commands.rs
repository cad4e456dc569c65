//! Include paths and macros from `compile_commands.json`.

use std::fs;

use serde_json::{Value, json};

use crate::common::project::{Project, assert_has};

const CHECK: &str = "--compile-commands build/db.json --prop 'Emax n' --exact";

/// A project whose database is in `build/`, with a header in each of three folders.
fn project(main: &str, entries: Value) -> Project {
    let project = Project::new(main);
    for folder in ["build", "my include", "system", "quoted"] {
        fs::create_dir(project.0.path().join(folder)).unwrap();
    }
    project
        .with("my include/a.h", "#define A 1")
        .with("system/b.h", "#define B 20")
        .with("quoted/c.h", "#define C 300")
        .with("quoted/forced.h", "#define D 4000")
        .with("build/db.json", format!("\u{feff}{entries:#}").replace('\n', "\r\n"))
}

fn entry(file: &str, command: &str) -> Value {
    json!({ "directory": ".", "file": format!("../{file}"), "command": command })
}

fn value(project: &Project, arguments: &str) -> Value {
    project.json(&format!("{arguments} {CHECK}"), 0)["results"][0]["exact"].clone()
}

#[test]
fn every_spelling_of_a_command_gives_the_same_program() {
    let main = "#include <a.h>\n#include <b.h>\n#include \"c.h\"\n#ifdef GONE\n#error\n#endif\n\
                int n; int main(void) { n = A + B + C + D + E + sizeof S - 4; }";
    let apart = r#"cc -I '../my include' -isystem ../system -iquote ../quoted -include forced.h -D E=50000
                   -D 'S="a b"' -D GONE -U GONE -O2 -c ../main.c -o main.o"#;
    let joined = r#"cc -I../my\ include -isystem../system -iquote../quoted -Xclang -include-pch -Xclang x.pch
                    -Xclang -include -Xclang ../quoted/forced.h -Wp,-DE=50000,-UGONE "-DS=\"a b\"" -DGONE"#;
    let listed = json!({ "directory": ".", "file": "../main.c", "arguments": shlex::split(apart) });
    for entry in [entry("main.c", apart), entry("main.c", joined), entry("main.c", "cc @flags"), listed] {
        assert_eq!(value(&project(main, json!([entry])).with("build/flags", apart), "./main.c"), "54321");
    }
}

#[test]
fn each_file_has_its_own_flags_and_the_command_line_overrides_them() {
    let entries =
        json!([entry("gone.c", "cc '"), entry("main.c", "cc -DN=1"), entry("other.c", "cc -DN=20")]);
    let project = project("int n, f(void), g(void); int main(void) { n = N + f() + g(); }", entries)
        .with("other.c", "int f(void) { return N; }")
        .with("harness.c", "int g(void) { return 100 * N; }");
    assert_eq!(value(&project, "harness.c main.c other.c"), "121");
    assert_eq!(value(&project, "harness.c main.c other.c --const N=2"), "204");
    let run = project.run(&format!("harness.c main.c other.c {CHECK}"), 0);
    assert_has(&run.stdout, &["harness.c is not in build/db.json", "macros of main.c"]);
}

#[test]
fn flags_that_change_the_meaning_count_and_no_other_reaches_the_compiler() {
    let first = entry("main.c", "/no/such/gcc -DN=255 -funsigned-char -MD -MF written -o written");
    let project = project("int n = (char)N; int main(void) {}", json!([first, entry("main.c", "cc -DN=2")]));
    let run = project.run(&format!("main.c {CHECK}"), 0);
    assert_has(&run.stdout, &["exactly 255"]);
    assert_has(&run.stderr, &["in several ways"]);
    assert!(["written", "build/written"].iter().all(|name| !project.0.path().join(name).exists()));
}

#[test]
fn a_bad_database_is_refused() {
    for (entries, cause) in [
        (json!({}), "build/db.json is not a compilation database"),
        (json!([{ "file": "main.c" }]), "missing field `directory`"),
        (json!([entry("other.c", "cc")]), "no entry for any of the C files"),
        (json!([{ "directory": "..", "file": "main.c" }]), "neither `arguments` nor `command`"),
        (json!([entry("main.c", "cc '")]), "unclosed quotation"),
        (json!([entry("main.c", "cc @absent")]), "cannot read"),
        (json!([entry("main.c", "cc @itself")]), "over 100 response files"),
    ] {
        let project = project("int n; int main(void) {}", entries).with("build/itself", "@itself");
        assert_has(&project.run(&format!("main.c {CHECK}"), 2).stderr, &[cause]);
    }
}
