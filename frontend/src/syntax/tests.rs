use std::fs;

use lang_c::print::Printer;
use lang_c::visit::Visit;

use super::*;

/// The tree without its spans.
fn tree(text: &str) -> String {
    let unit = parse_text("test.c", text).unwrap_or_else(|error| panic!("{error} in {text}"));
    let mut tree = String::new();
    Printer::new(&mut tree).visit_translation_unit(&unit.ast);
    tree
}

fn read_file(text: &str) -> Result<Vec<Unit>, Diagnostic> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a \"b\" é.c");
    fs::write(&path, text).unwrap();
    read(&Input { files: vec![path], ..Input::default() })
}

fn line_of(error: &Diagnostic) -> u32 {
    match error.place {
        Some(Place::Line { line, .. }) => line,
        _ => panic!("{error} has no line"),
    }
}

#[test]
fn declarations_are_desugared() {
    for (source, desugared) in [
        ("static x; main() { const y = 1; }", "static int x; int main() { const int y = 1; }"),
        ("f(a, b) register a; char *b; {}", "int f(a, b) register int a; char *b; {}"),
        ("; __thread unsigned __int128 x;", "unsigned long long long x;"),
        ("struct __attribute__ ( (packed) ) s { int a; };", "struct s { int a; } __attribute__((packed));"),
        (
            "#pragma pack(push, 2)\nstruct s { int a; };\n#pragma pack(pop)\nstruct t { int a; };",
            "struct s { int a; } __attribute__((__qprover_pack(2))); struct t { int a; };",
        ),
        ("bool b = true;", "_Bool b = 1;"),
        (
            "typedef int T; int f(T T) { return (T)-1; }",
            "typedef int T; int f(T T__parameter) { return T__parameter - 1; }",
        ),
        ("char *s = \"\\e[é\\u00e9\";", "char *s = \"\\033[\\303\\251\\303\\251\";"),
        ("int *s = L\"€1\";", "int *s = L\"\\x20ac\" L\"1\";"),
    ] {
        assert_eq!(tree(source), tree(desugared), "{source}");
    }
}

#[test]
fn statements_are_desugared() {
    for (source, desugared) in [
        ("a ?: b;", "a ? __qprover_same : b;"),
        ("l: int x; m: ", "l: ; int x; m: ;"),
        (
            "switch (a) { case 1: __attribute__((fallthrough)); default: }",
            "switch (a) { case 1: ; default: ; }",
        ),
        ("s = (struct s){}; if (a) {}", "s = (struct s){0}; if (a) {}"),
        ("goto *(void *)&&l; a && b;", "__qprover_goto((void *)__qprover_label_address(l)); a && b;"),
        ("sizeof(int) && b;", "(sizeof(int)) && (b);"),
        ("asm volatile goto (\"\" :::: l);", "__qprover_asm_goto();"),
        ("({ __auto_type x = 1; l: });", "({ __typeof__(__qprover_auto) x = 1; l: ; });"),
        ("__alignof__(x);", "_Alignof(__attribute__((__qprover_object)) __typeof__(x));"),
    ] {
        let function = |body| tree(&format!("void f(void) {{ {body} }}"));
        assert_eq!(function(source), function(desugared), "{source}");
    }
}

#[test]
fn a_program_keeps_its_own_booleans() {
    let tree = tree("typedef enum { false, true } bool; bool b = true;");
    assert_eq!((tree.matches("\"bool\"").count(), tree.matches("\"true\"").count()), (2, 2));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let deep_chain = format!("void f(int a) {{ {} ; }}", "if (a) {} else ".repeat(10_001));
    for (source, line, message) in [
        ("int a;\nint b = 1 2;", 2, "expected `;` before `2`"),
        ("int a;\n\nsize_t b;", 3, "unknown type name `size_t`"),
        ("int f() {\n g(1;\n}", 2, "`(` is never closed"),
        ("\n#include \"absent.h\"", 2, "cannot find the header `absent.h`"),
        (&deep_chain, 1, "nested more than"),
    ] {
        let error = read_file(source).unwrap_err();
        assert!(error.message.contains(message), "{error}");
        assert_eq!(line_of(&error), line, "{error}");
    }
}

#[test]
fn offsets_are_located_past_system_headers() {
    let units = read_file("#include <stdio.h>\n#include <math.h>\n#include <qprover.h>\n\nint x;").unwrap();
    let (file, line) = units[0].locate(units[0].ast.0.last().unwrap().span.start);
    assert!(file.ends_with("a \"b\" é.c"), "{file}");
    assert_eq!(line, 5);
}

#[test]
fn formulas_see_macros_typedefs_and_labels() {
    let units = read_file("typedef char byte;\n#define TWICE(x) (2 * (x))\n").unwrap();
    let tree = |text| {
        let (formula, _) = parse_formula(&units, &[], text).unwrap();
        let mut tree = String::new();
        Printer::new(&mut tree).visit_expression(&formula.node, &formula.span);
        tree
    };
    assert_eq!(tree("TWICE(f::x) && @l"), tree("2 * __qprover_local(f, x) && __qprover_at_l"));
    assert_eq!(tree("\"end\" || true"), tree("__qprover_label_end || 1"));
    assert!(tree("(byte)-1").contains("Cast"));
    let error = parse_formula(&units, &[], "x && \"eror\"").unwrap_err();
    assert_eq!(error.hint.as_deref(), Some("did you mean \"error\"?"));
    assert!(matches!(error.place, Some(Place::Text(_, span)) if span == (5..11)));
    for bad in ["", "x +", "x), y = (1", "x; int y"] {
        assert!(parse_formula(&units, &[], bad).unwrap_err().message.contains("syntax error"), "{bad}");
    }
}
