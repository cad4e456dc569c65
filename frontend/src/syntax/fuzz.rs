//! No text makes the token passes panic.

#[path = "../../../tests/mutation/mod.rs"]
mod mutation;

use super::{parse, parse_formula, parse_text};
use crate::Place;
use mutation::for_mutants;

/// Each form that is desugared occurs in one.
const UNITS: [&str; 12] = [
    "static x; main() { const y = 1; } f(a, b) register a; char *b; {}",
    "; __thread unsigned __int128 x; _Alignas(8) int y; _Alignas(long) char z[2] = {};",
    "struct __attribute__((packed)) s { int a : 3; union { char b; }; }; enum e { A, B = 2 } v;",
    "#pragma pack(push, 2)\nstruct s { int a; };\n#pragma pack(pop)\nstruct t { int a; };",
    "# 1 \"a\\\\b\\303.h\" 1 3\nextern int g(int) __asm__(\"h\");\n# 4294967295 \"a.c\" 2\n/*\n*/ int x;\n#define A 1\n",
    "typedef int T; bool b = true; int f(T T) { return (T)-1; } T (*g(T (*h)(T)))[2];",
    "char *s = \"\\e[é\\u00e9\\x41\" u8\"a\"; int *w = L\"€1\", c = u'\\U0001F600', a$b = 0x1p-3;",
    "void f(int a) { a ?: 1; l: int x; switch (a) { case 1 ... 2: __attribute__((fallthrough)); default: } }",
    "void f(void) { __label__ l, m; goto *(void *)&&l; l: asm volatile goto (\"\" :::: m); m: }",
    "int f(void) { return ({ __auto_type x = 1; __alignof__(x) + sizeof(int) && x; }); }",
    "int x = __builtin_types_compatible_p(int, char *), y<:2:> = <% [1] = 2 %>; _Static_assert(1, \"a\");",
    "void f(int a) { for (int i = 0; i < a; i++) if (a) do {} while (0); else a = (struct s){}.a; }",
];

#[test]
fn mutants_of_c_are_read_or_refused_with_a_line() {
    for_mutants(&UNITS, |text| match parse("a.c", text, crate::Target::default()) {
        Ok(unit) => {
            unit.ast.0.iter().for_each(|declaration| _ = unit.locate(declaration.span.start));
            true
        }
        Err(error) => {
            assert!(matches!(error.place, Some(Place::Line { .. })), "{error}");
            false
        }
    });
}

#[test]
fn mutants_of_formulas_are_read_or_refused_with_a_span() {
    let units = [parse_text("a.c", "typedef char byte; int f(byte byte) { return byte; }").unwrap()];
    let formulas = [
        "\"end\" && f::x > 1 || @done",
        "(byte)-1 == f::byte & !\"error\"",
        "a[1].b->c ?: sizeof(struct s) + 'é' == true",
        "({ l: &&l; }) + __alignof__(x) + (int){}",
    ];
    for_mutants(&formulas, |text| {
        let text = String::from_utf8_lossy(text);
        let Err(error) = parse_formula(&units, &[], &text) else { return true };
        assert!(
            matches!(error.place, Some(Place::Text(_, span)) if span.start <= span.end && span.end <= text.len())
        );
        false
    });
}
