//! What is left of small C programs. That their values stay the same is tested with the engines.

use super::*;
use crate::cfg::{Choice, FunctionId, NodeId};
use crate::{Monitor, lower, syntax};

const PRELUDE: &str = "void *memcpy(); void *memset(); int printf(); unsigned long strlen();
    unsigned __VERIFIER_nondet_uint(void); int goal;";

/// The program for `Pmax goal`.
fn lowered(text: &str) -> crate::Lowered {
    let unit = syntax::parse_text("test.c", &format!("{PRELUDE}\n{text}")).unwrap();
    let monitor = Monitor { target: Some("goal".into()), at_end: true, ..Monitor::default() };
    lower::lower(&[unit], &crate::Linked::Program(Default::default()), &[monitor]).unwrap()
}

fn reduced(text: &str) -> Program {
    lowered(text).reduced(0, Checks::Dropped).clone()
}

/// With `body` before the one coin that matters.
fn reduced_around(declarations: &str, body: &str) -> Program {
    reduced(&format!("{declarations} int main(void) {{ {body} goal = coin(0.5); }}"))
}

fn count(program: &Program, wanted: impl Fn(&Step) -> bool) -> usize {
    program.functions.iter().flat_map(|function| &function.nodes).filter(|node| wanted(&node.step)).count()
}

fn has_loop(program: &Program) -> bool {
    let mut nodes = program.functions.iter().flat_map(|function| function.nodes.iter_enumerated());
    nodes.any(|(id, node)| node.step.successors().any(|next| next <= id))
}

/// A coin, a branch and two stops.
const LEAST: usize = 4;

#[test]
fn what_influences_nothing_goes() {
    for (declarations, body) in [
        ("struct { int sent; double sum; } stats;", "if (coin(0.1)) { stats.sent++; stats.sum += 0.5; }"),
        ("int verbose; void say(void) { if (verbose) for (;;); }", "say(); say();"),
        ("int n;", "n = ndet(3); printf(\"%d\", 100 / n);"),
        ("int f(int x) { if (x) return 1; return 2; } int (*p)(int) = f;", "p(ndet(2));"),
        ("char line[9];", "line[ndet(8)] = 1; printf(\"%d\", strlen(line));"),
    ] {
        let program = reduced_around(declarations, body);
        assert_eq!(size(&program), LEAST, "{body}\n{program}");
    }
}

#[test]
fn a_loop_goes_just_if_it_ends() {
    let declarations = "int sum; char text[64];";
    let with =
        |body: &str| reduced_around(declarations, &format!("unsigned n = __VERIFIER_nondet_uint(); {body}"));
    for body in [
        "for (unsigned i = 0; i < n; i++) sum += i;",
        "for (unsigned char i = 0; i < 255; i++) for (int j = 9; j >= 0; j--) if (coin(0.5)) continue;",
        "while (n--) sum++;",
        "for (; n > 1; n -= 2) sum++;",
        "do sum++; while (++n != 7);",
        "for (char *p = text; p != text + 64; p += 4) sum++;",
        "for (; n; n /= 10) sum++;",
        "for (char *p = text; p < text + 64; p += 1 + ndet(9)) sum++;",
        "text[n % 60] = 1; for (char *p = text; *p; p++) sum++;",
    ] {
        assert!(!has_loop(&with(body)), "{body}\n{}", with(body));
    }
    for body in [
        "for (unsigned i = 0; i <= n; i++) sum++;",
        "for (unsigned i = 0; i < n; i += 2) sum++;",
        "for (unsigned char i = 0; i < n; i++) sum++;",
        "for (; n > 0; n -= 2) sum++;",
        "for (unsigned i = 0; i != n; i++) n++;",
        "for (int i = 0; i < 9; i++) if (ndet(2)) i--;",
        "for (int i = n; i; i >>= 1) sum++;",
        "while (coin(0.5)) sum++;",
        "for (int i = 0; i < 9; i += ndet(3)) sum++;",
        "for (int i = 0; i != 9; i += 1 + ndet(2)) sum++;",
        "if (n) for (;;) sum++;",
    ] {
        let program = with(body);
        assert!(has_loop(&program), "{body}\n{program}");
        assert!(!program.to_string().contains("sum"), "{body}\n{program}");
    }
}

#[test]
fn a_recursion_stays() {
    let program = reduced_around("void f(void) { if (coin(0.5)) { f(); f(); } }", "f();");
    assert_eq!(count(&program, |step| matches!(step, Step::Do(Op::Call { .. }, _))), 3, "{program}");
}

#[test]
fn a_check_stays_with_its_operation() {
    let lowered = lowered("int main(void) { goal = 6 / ndet(3) == 2; }");
    let program = lowered.reduced(0, Checks::Kept).clone();
    assert_eq!(count(&program, |step| matches!(step, Step::Do(Op::Check(..), _))), 1, "{program}");
}

#[test]
fn aggregates_become_variables() {
    let program = reduced(
        "struct pair { char tag; int value; } kept;
         void set(struct pair *p, int value) { p->value = value; }
         int main(void) { struct pair p = {0}; set(&p, ndet(9)); kept = p; coin(0.5); goal = kept.value > 3; }",
    );
    assert!(
        program.statics.is_empty() && program.functions.iter().all(|it| it.slots.is_empty()),
        "{program}"
    );
}

#[test]
fn relevant_bytes_are_followed_through_copies_and_counted_loops() {
    let program = reduced(
        "unsigned char sent[100], received[100];
         int main(void) {
             for (int i = 0; i < 100; i++) sent[i] = ndet(2);
             sent[99] = coin(0.1);
             memcpy(received + 10, sent, 90);
             unsigned char *p = received + 20;
             for (int left = 3; left--; p += 4) goal += *p;
         }",
    );
    let relevant = |name| &program.statics.iter().find(|it| it.object.name == name).unwrap().object.relevant;
    assert_eq!(relevant("sent")[..3], [10..11, 14..15, 18..19], "{program}");
    assert!(relevant("received").iter().all(|bytes| 20 <= bytes.start && bytes.end <= 33), "{program}");
    assert_eq!(count(&program, |step| matches!(step, Step::Do(Op::Choose(_, Choice::Coin(_)), _))), 0);
}

#[test]
fn a_pointer_survives_a_copy_byte_by_byte() {
    let program = reduced(
        "int main(void) {
             int *from = &goal, *to;
             for (int i = 0; i < 8; i++) ((char *)&to)[i] = ((char *)&from)[i];
             *to = coin(0.5);
         }",
    );
    assert_eq!(count(&program, |step| matches!(step, Step::Do(Op::Choose(_, Choice::Coin(_)), _))), 1);
}

/// The nodes of the named function that have such an operation.
fn nodes(program: &Program, name: &str, wanted: impl Fn(&Op) -> bool) -> Vec<(FunctionId, NodeId)> {
    let (id, function) = program.functions.iter_enumerated().find(|it| it.1.name == name).unwrap();
    let matching =
        function.nodes.iter_enumerated().filter(|it| matches!(&it.1.step, Step::Do(op, _) if wanted(op)));
    matching.map(|(node, _)| (id, node)).collect()
}

#[test]
fn liveness_depends_on_the_stack() {
    let mut program = lowered(
        "int x; char buffer[40];
         void pause(void) { if (coin(0.5)) goal++; }
         int main(void) {
             x = buffer[ndet(40)] = 1;
             pause();
             goal += x + buffer[ndet(40)];
             pause();
             x = 2;
             memset(buffer, 0, 30);
             goal += x + buffer[ndet(40)];
         }",
    )
    .whole(Some(0));
    tidy(&mut program);
    program.is_reduced = true;
    let calls = nodes(&program, "main", |op| matches!(op, Op::Call { .. }));
    let coin = nodes(&program, "pause", |op| matches!(op, Op::Choose(..)))[0];
    let x = program.globals.iter().position(|it| it.variable.name == "x").unwrap();
    let buffer = program.statics.iter().position(|it| it.object.name == "buffer").unwrap();
    let liveness = Liveness::of(&program);
    let [first, second] = [0, 1].map(|call| liveness.at(&program, &[calls[call], coin]));
    assert!(first.globals[x] && !second.globals[x]);
    let live_bytes = |live: &Live| {
        live.statics
            .iter()
            .filter(|it| it.0 == buffer)
            .flat_map(|it| it.1.clone())
            .flatten()
            .collect::<Vec<_>>()
    };
    assert_eq!(live_bytes(&first), Vec::from_iter(0..40));
    assert_eq!(live_bytes(&second), Vec::from_iter(30..40));
}

#[test]
fn a_buffer_is_dead_before_all_that_is_used_of_it_is_cleared() {
    let program = reduced(
        "char buffer[100];
         int main(void) {
             while (coin(0.5)) { memset(buffer, 0, 40); buffer[ndet(40)] = 1; goal ^= buffer[ndet(100)]; }
         }",
    );
    let coin = nodes(&program, "%start", |op| matches!(op, Op::Choose(_, Choice::Coin(_))))[0];
    assert!(Liveness::of(&program).at(&program, &[coin]).statics.is_empty(), "{program}");
}

#[test]
fn a_havoc_that_is_overwritten_goes() {
    let program =
        reduced("int main(void) { char b[40]; memset(b, 0, 40); b[ndet(40)] = 1; goal = b[ndet(40)]; }");
    assert_eq!(count(&program, |step| matches!(step, Step::Do(Op::Havoc(..), _))), 0, "{program}");
}

#[test]
fn names_stay_text_in_dot() {
    let mut program = reduced_around("", "");
    program.functions[program.start].name = "a\"]; b".into();
    assert!(program.to_dot().contains(r#"label = "a\"]; b()""#), "{}", program.to_dot());
}
