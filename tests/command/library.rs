//! The library, as another crate uses it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, panic, thread};

use qprover::{Check, Diagnostic, Input, Model, Outcome, Status};

use crate::common::project::{MESSAGES, Project, assert_has};

/// `Pmax won` is 1/4, which takes predicates to see.
const GUESS: &str = "bool won; int main(void) {
    unsigned a = __VERIFIER_nondet_uint(), b = __VERIFIER_nondet_uint();
    if (a >= b || coin(0.5)) return 0;
    if (coin(0.5) || a >= b) won = true;
}";

fn input(project: &Project) -> Input {
    Input::new(project.0.path().join("main.c"))
}

/// The files are gone before it is checked.
fn load(program: &str) -> Model {
    input(&Project::new(program)).load().unwrap()
}

#[test]
fn the_rounds_are_those_of_the_command() {
    let mut rounds = Vec::new();
    let model = load(GUESS);
    let check = model.check("Pmax won").exact(true).on_round(|round| {
        rounds.push(round.clone());
        ControlFlow::Continue(())
    });
    let outcome = check.run().unwrap();
    assert_eq!((outcome.status, outcome.exact.as_deref()), (Status::Converged, Some("1/4")));
    let printed = Project::new(GUESS).json("main.c --prop 'Pmax won' --exact", 0);
    let printed = printed["results"][0]["rounds"].as_array().unwrap();
    assert!(rounds.len() > 1 && rounds.len() == printed.len());
    for (index, (round, printed)) in rounds.iter().zip(printed).enumerate() {
        assert!(round.number == index + 1 && round.lower <= 0.25 && 0.25 <= round.upper);
        assert!(printed["states"] == round.states && printed["predicates"] == round.predicates);
    }
}

#[test]
fn a_check_that_is_stopped_has_sound_bounds() {
    let (model, mut rounds) = (load(GUESS), 0);
    let stopped = model.check("Pmax won").on_round(|_| {
        rounds += 1;
        ControlFlow::Break(())
    });
    let stopped = stopped.run().unwrap();
    assert_eq!((stopped.status, rounds), (Status::Unknown, 1));
    assert!(stopped.lower <= 0.25 && 0.25 <= stopped.upper);

    // The 3n + 1 map on 64 bits is more than any abstraction settles.
    let endless = load(
        "int main(void) { unsigned long n = __VERIFIER_nondet_uint() + 1ul; while (n != 1) n = n % 2 ? 3 * n + 1 : n / 2; }",
    );
    let late = endless.check("Pmin true").timeout(Duration::from_millis(50)).run().unwrap();
    assert_eq!((late.status, late.upper), (Status::Unknown, 1.0));
}

#[test]
fn any_selector_gives_the_true_value() {
    let model = load(GUESS);
    for scale in [1.0, -1.0, f64::NAN, f64::INFINITY] {
        let calls = Arc::new(AtomicUsize::new(0));
        let counter = calls.clone();
        let check = model.check("Pmax won").select_pivots(move |pivot| {
            counter.fetch_add(1, Ordering::Relaxed);
            scale * (pivot.distance as f64 + pivot.gap * pivot.weight)
        });
        let outcome = check.run().unwrap();
        assert_eq!((outcome.lower, outcome.upper), (0.25, 0.25));
        assert!(calls.load(Ordering::Relaxed) > 0);
    }
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller() {
    let model = load(GUESS);
    let check = model.check("Pmax won").on_round(|_| panic::resume_unwind(Box::new(7_u8)));
    let payload = panic::catch_unwind(panic::AssertUnwindSafe(|| check.run())).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7_u8));
    assert_eq!(model.check("P<=0.25 won").run().unwrap().status, Status::Holds);
}

#[test]
fn the_input_takes_what_a_compiler_does() {
    let project = Project::new(
        "#include <p.h>\nbool a; int up(void), f(void); void go(void) { a = up() && f() && coin(P); }",
    )
    .with("p.h", "#define P 0.5")
    .with("f.c", "int f(void) { return coin(Q); }");
    let folder = project.0.path();
    let input = input(&project).file(folder.join("f.c")).include_dir(folder).define("Q", "0.25").entry("go");
    let model = input.load().unwrap();
    let outcome = model.check("Pmax a").epsilon(0.0).run().unwrap();
    assert_eq!((outcome.lower, outcome.upper), (0.125, 0.125));
    let [assumption] = &outcome.assumptions[..] else { panic!("{outcome:?}") };
    assert_eq!(assumption.location(), Some((&*folder.join("main.c"), 2)));

    let warnings = model.check("Rmax=? [ F a ]").run().unwrap().warnings;
    assert_has(&warnings.iter().map(Diagnostic::to_string).collect::<String>(), &["never earns", "infinite"]);
}

#[test]
fn bad_input_is_an_error() {
    let project = Project::new("int a;\nint b c;").with("p.props", "Pmax a");
    let error = input(&project).load().unwrap_err();
    assert_eq!(error.location().map(|(_, line)| line), Some(2));
    let error = input(&project).file(project.0.path().join("p.props")).load().unwrap_err();
    assert_has(&error.to_string(), &["properties file"]);
    assert_has(&Input::new("--absent.c").load().unwrap_err().to_string(), &["cannot read --absent.c"]);

    let model = load(MESSAGES);
    assert_has(&model.check("Pmax faill").run().unwrap_err().to_string(), &["did you mean `fail`?"]);
    assert_has(&model.check("Pmax fail").epsilon(f64::NAN).run().unwrap_err().to_string(), &["epsilon"]);
    assert!(model.check("").run().is_err());
}

#[test]
fn a_deep_program_needs_no_stack_of_the_caller() {
    let program = format!("int n; int main(void) {{ {}n = 3;{} }}", "{".repeat(5000), "}".repeat(5000));
    let check = move || load(&program).check("Emax n").run().unwrap().upper;
    assert_eq!(thread::Builder::new().stack_size(128 << 10).spawn(check).unwrap().join().unwrap(), 3.0);
}

#[test]
fn threads_share_a_model() {
    fn crosses_threads<T: Send>() {}
    crosses_threads::<(Input, Check, Outcome, Diagnostic)>();
    let model = &load(MESSAGES);
    let statuses = thread::scope(|scope| {
        let checks = ["P<=0.2 fail", "P<=0.1 fail"].map(|it| scope.spawn(move || model.check(it).run()));
        checks.map(|check| check.join().unwrap().unwrap().status)
    });
    assert_eq!(statuses, [Status::Holds, Status::Violated]);
}

#[test]
fn the_library_takes_no_signal() {
    load(MESSAGES).check("Pmax fail").run().unwrap();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let (sigint, sigterm) = (1 << 1, 1 << 14);
    assert_eq!(u64::from_str_radix(caught.trim(), 16).unwrap() & (sigint | sigterm), 0);
}
