//! Layouts and constants against gcc's values, and what the user is told. What programs compute is tested
//! end to end.

use super::{Lowered, Result};
use crate::cfg::{Op, Step};
use crate::{Diagnostic, Earnings, Monitor, Place, syntax};

fn lower_with(files: &[&str], monitor: &Monitor) -> Result<Lowered> {
    let parse = |(index, text): (usize, &&str)| syntax::parse_text(&format!("{index}.c"), text).unwrap();
    super::lower(
        &files.iter().enumerate().map(parse).collect::<Vec<_>>(),
        &crate::Linked::Program(crate::Entry::default()),
        std::slice::from_ref(monitor),
    )
}

fn lower(text: &str) -> Result<Lowered> {
    lower_with(&[text], &Monitor::default())
}

fn ask(files: &[&str], formula: &str) -> Result<Lowered> {
    lower_with(files, &Monitor { target: Some(formula.to_owned()), ..Monitor::default() })
}

/// Each condition is a constant expression that gcc finds true.
fn assert_constants(declarations: &str, conditions: &[&str]) {
    for condition in conditions {
        let program =
            |test| format!("{declarations} _Static_assert({test}({condition}), \"\"); int main() {{}}");
        assert_eq!(lower(&program("")).err(), None, "{condition}");
        assert!(lower(&program("!")).is_err(), "{condition}");
    }
}

fn messages(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect()
}

#[test]
fn records_have_the_size_and_alignment_that_gcc_gives_them() {
    let cases = [
        ("struct { char a; int b; char c; }", 12, 4),
        ("struct { char a; long double b; }", 32, 16),
        ("struct { char a; __int128 b; }", 32, 16),
        ("union { char a[5]; short b; }", 6, 2),
        ("struct { char a; int b; } __attribute__((packed))", 5, 1),
        ("struct __attribute__((packed, aligned(4))) { char a; int b; }", 8, 4),
        ("struct { char a; int b __attribute__((packed)); short c; }", 8, 2),
        ("struct { char a; char b __attribute__((aligned(32))); }", 64, 32),
        ("struct { int a : 3, b : 30; }", 8, 4),
        ("struct { int a : 3, b : 30; } __attribute__((packed))", 5, 1),
        ("struct { char a; int : 0; char b; }", 5, 1),
        ("struct { char a; long : 3; }", 2, 1),
        ("struct { char a; long b : 3; }", 8, 8),
        ("struct { short a; long b[]; }", 8, 8),
        ("struct { char a; struct { char b; union { int c; char d; }; }; }", 12, 4),
        ("struct { }", 0, 1),
        ("enum { A = 200 } __attribute__((packed))", 1, 1),
        ("enum { A = -1, B = 0x80000000 }", 8, 8),
        ("int __attribute__((mode(QI)))", 1, 1),
        ("__builtin_va_list", 24, 8),
    ];
    for (ty, size, align) in cases {
        assert_constants(
            &format!("typedef {ty} T;"),
            &[&format!("sizeof(T) == {size} && _Alignof(T) == {align}")],
        );
    }
}

#[test]
fn members_have_the_offsets_that_gcc_gives_them() {
    assert_constants(
        "struct s { char a; struct { short b; union { long c; char d[3]; }; }; int e : 4; char f; };\n\
         #pragma pack(2)\nstruct t { char a; long b; };\n#pragma pack()\n",
        &[
            "__builtin_offsetof(struct s, b) == 8",
            "__builtin_offsetof(struct s, d[2]) == 18",
            "(long) &((struct s *) 0)->f == 25",
            "__builtin_offsetof(struct t, b) == 2 && sizeof(struct t) == 10",
        ],
    );
}

#[test]
fn constants_have_the_types_and_values_that_gcc_gives_them() {
    assert_constants(
        "int table[] = { 1, [5] = 2, 3 }; struct { int a[2], b; } rows[] = { 1, 2, 3, 4 };
         struct { unsigned small : 3; unsigned long wide : 40; } bits;",
        &[
            "sizeof 2147483648 == 8 && sizeof 0x80000000 == 4",
            "-1 < 0L && !(-1 < 0u) && -1L < 0u",
            "'\\377' == -1 && 'ab' == 0x6162 && L'\\xffff' == 65535",
            "sizeof \"a\\u00e9\" == 4 && sizeof L\"ab\" == 12",
            "-7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4",
            "(int) 0x1.8p1 == 3 && (_Bool) 0.5",
            "sizeof table == 28 && sizeof rows == 24",
            "_Generic(+bits.small, int: 1, default: 0)",
            "_Generic((char) 0, signed char: 0, char: 1)",
            "_Generic(1 ? (int *) 0 : (void *) 0, int *: 1, default: 0)",
            "__builtin_popcount(0xf0f) == 8 && __builtin_clzl(1) == 63 && __builtin_bswap16(0x102) == 0x201",
            "__builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(long, long long)",
        ],
    );
}

#[test]
fn errors_name_the_cause_and_the_line() {
    let cases = [
        ("return missing;", "`missing` is undeclared"),
        ("struct s { int a; } s; s.b = 1;", "`struct s` has no member `b`"),
        ("int f(int, int); f(1);", "`f` takes 2 arguments, but this call gives 1"),
        ("coin(1.5);", "the probability of `coin` must lie in [0, 1]"),
        ("uniform(0);", "the argument of `uniform` must be at least 1"),
        ("reward(-1);", "a reward must not be negative"),
        ("fork();", "`fork` is not supported: the program must be sequential"),
        ("goto nowhere;", "the label `nowhere` is not defined"),
        ("break;", "this `break` is not inside a loop"),
        ("1 = 2;", "an lvalue is needed here"),
        ("int n; static int m = n;", "this initialiser is not a constant"),
        ("struct u u;", "`u` has the incomplete type `struct u`"),
        ("int a[-1];", "the size of this array is negative or too large"),
    ];
    for (code, message) in cases {
        let error = lower(&format!("int main(void) {{\n{code}\n}}")).unwrap_err();
        assert_eq!(error.message, message);
        assert_eq!(error.place, Some(Place::Line { file: "0.c".to_owned(), line: 2 }), "{code}");
    }
}

#[test]
fn extensions_that_would_change_the_meaning_are_refused() {
    let cases = [
        ("int f(_Complex int z) { return __real__ z; }", "`__real__` and `__imag__` are not supported"),
        ("int f(); int (*p)() __attribute__((section(\".init_array\"))) = f;", "section `.init_array`"),
        ("struct s { int a; } __attribute__((copy((struct t *) 0)));", "the attribute `copy`"),
        ("struct [[gnu::ms_struct]] s { int a : 1; };", "the attribute `ms_struct`"),
        ("enum e *p; enum e { A = -1 };", "`enum e` is used before it is defined as `int`"),
        ("int g() __attribute__((weak)); int (*p)() = g; int f() { return !p; }", "the weak symbol `g`"),
        ("typedef int V __attribute__((vector_size(8))); int f() { V v[] = { 1, 2 }; }", "its own braces"),
        ("struct s { int v __attribute__((vector_size(32))); }; int a[_Alignof(struct s)];", "16 bytes"),
    ];
    for (code, cause) in cases {
        let error = lower(&format!("{code} int main() {{ return f(0); }}")).unwrap_err();
        assert!(error.message.contains(cause), "{code}: {error:?}");
    }
    let reversed = syntax::parse_text("0.c", "\n#pragma scalar_storage_order big-endian\n").err().unwrap();
    assert_eq!(reversed.place, Some(Place::Line { file: "0.c".to_owned(), line: 2 }));
}

#[test]
fn a_name_has_one_strong_definition() {
    let twice = lower_with(&["int x = 1; int main() {}", "int x = 2;"], &Monitor::default());
    assert_eq!(twice.unwrap_err().message, "`x` is defined twice: here and at 0.c:1");
}

#[test]
fn code_that_cannot_run_is_neither_refused_nor_listed() {
    let text =
        "void unused(void) { fork(); } int main() { if (0) fork(); sizeof(ghost()); return 0; coin(2); }";
    assert_eq!(lower(text).unwrap().assumptions, []);
}

#[test]
fn a_function_with_no_body_is_listed_once() {
    let lowered = lower("int poll(void); int main() { poll(); return poll(); }").unwrap();
    assert!(matches!(messages(&lowered.assumptions)[..], [only] if only.starts_with("`poll` has no body")));
}

#[test]
fn integer_division_in_a_probability_is_warned_of() {
    assert_eq!(lower("int main() { coin(1 / 2); }").unwrap().warnings.len(), 1);
    assert_eq!(lower("int main() { coin(1.0 / (4 / 2)); }").unwrap().warnings, []);
}

#[test]
fn just_the_reward_that_is_asked_for_is_earned() {
    let text = "int main() { reward(1); named_reward(\"time\", 2); named_reward(\"time\", 3); }";
    let monitor = Monitor { earnings: Earnings::Reward(Some("time".to_owned())), ..Monitor::default() };
    let lowered = lower_with(&[text], &monitor).unwrap();
    let program = lowered.whole(Some(0));
    let nodes = program.functions.iter().flat_map(|function| &function.nodes);
    assert_eq!(nodes.filter(|node| matches!(node.step, Step::Do(Op::Earn(_), _))).count(), 2);
    assert_eq!(lowered.rewards, [None, Some("time".to_owned())]);
}

#[test]
fn mistakes_in_a_formula_are_underlined_with_a_hint() {
    let files =
        ["static int own; int delivered; int main() { int tries; retry: return 0; }", "static int own;"];
    let cases = [
        ("1 + delivred", "delivred", Some("did you mean `delivered`?")),
        ("tries > 1", "tries", Some("for the local variable, write `main::tries`")),
        ("main::trys", "trys", Some("did you mean `tries`?")),
        ("@retr", "retr", Some("did you mean `retry`?")),
        ("(delivered == 1) = 2", "=", Some("write `==` to compare")),
        ("delivered++", "++", None),
        ("own == 1", "own", None),
    ];
    for (formula, culprit, hint) in cases {
        let error = ask(&files, formula).unwrap_err();
        let Some(Place::Text(document, span)) = error.place else { panic!("{formula} has no place") };
        assert_eq!((&document.text[span], error.hint.as_deref()), (culprit, hint));
    }
}
