//! The library, as another crate uses it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, panic, thread};

use qprover::{Check, Diagnostic, Engine, Input, Model, Outcome, Reason, Status, Stop};

use crate::common::project::{MESSAGES, Project, assert_has};

/// `Pmax won` is 1/4, which takes predicates to see.
const GUESS: &str = "bool won; int main(void) {
    unsigned a = __VERIFIER_nondet_uint(), b = __VERIFIER_nondet_uint();
    if (a >= b || coin(0.5)) return 0;
    if (coin(0.5) || a >= b) won = true;
}";

/// `Pmin done` is 1/2, and there is no end of states.
const ENDLESS: &str = include_str!("../cases/errors/recursion.c");

/// A message is sent up to `N` times, and lost with probability `P` each time.
const RETRY: &str = "dtmc const int N; const double P;
module sender tries : [0..N]; done : bool;
  [] !done & tries < N -> P : (tries' = tries + 1) + 1 - P : (done' = true);
  [] done | tries = N -> true;
endmodule";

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
    assert_eq!((stopped.status, stopped.reason, rounds), (Status::Unknown, Some(Reason::Stopped), 1));
    assert!(stopped.lower <= 0.25 && 0.25 <= stopped.upper);

    // The 3n + 1 map on 64 bits is more than any abstraction settles.
    let endless = load(
        "int main(void) { unsigned long n = __VERIFIER_nondet_uint() + 1ul; while (n != 1) n = n % 2 ? 3 * n + 1 : n / 2; }",
    );
    let late = endless.check("Pmin true").timeout(Duration::from_millis(50)).run().unwrap();
    assert_eq!((late.reason, late.upper), (Some(Reason::Time), 1.0));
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
    crosses_threads::<(Input, Check, Outcome, Diagnostic, Stop)>();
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

fn exacts(outcomes: &[Outcome]) -> Vec<&str> {
    outcomes.iter().map(|outcome| outcome.exact.as_deref().unwrap_or("none")).collect()
}

#[test]
fn a_model_is_checked_by_each_engine_and_swept() {
    let project = Project::new("")
        .with("m.pm", RETRY)
        .with("m.props", "\"lost\": P=? [ G !done ]\n\"sent\": P=? [ F done ]");
    let path = |name| project.0.path().join(name);
    let model = Input::new(path("m.pm")).constant("N", 2).constant("P", 0.5).load().unwrap();
    fs::remove_file(path("m.pm")).unwrap();
    for engine in [Engine::Explicit, Engine::Symbolic, Engine::Game] {
        let outcome = model.check("P=? [ F done ]").engine(engine).threads(1).run().unwrap();
        assert_eq!(
            (outcome.engine, outcome.status, outcome.rounds.is_empty()),
            (engine, Status::Converged, engine != Engine::Game)
        );
        assert!(outcome.lower <= 0.75 && 0.75 <= outcome.upper);
    }

    let all = || model.check_all().properties_file(path("m.props")).sweep("N", 1..=3).exact(true).jobs(2);
    assert_eq!(exacts(&all().run_all().unwrap()), ["1/2", "1/4", "1/8", "1/2", "3/4", "7/8"]);
    let last = all().only("sent").run_all().unwrap().remove(2);
    assert_eq!((last.name.as_deref(), last.exact.as_deref()), (Some("sent"), Some("7/8")));
    assert_eq!(last.constants, [("P".into(), "0.5".into()), ("N".into(), "3".into())]);
    assert_has(all().run().unwrap_err().message(), &["6 outcomes"]);
}

#[test]
fn the_properties_in_a_models_file_are_checked_on_request() {
    let model = Input::new("models/examples/packet_collector.spa").load().unwrap();
    assert!(model.check_all().timeout(Duration::ZERO).run_all().unwrap().len() > 1);
    assert_eq!(model.check("P=? [ F true ]").run().unwrap().lower, 1.0);
}

#[test]
fn a_program_is_swept_and_each_outcome_has_its_own_warnings() {
    let project = Project::new("int n; int main(void) { for (int i = 0; i < N; i++) n += coin(0.5); }");
    let model = input(&project).constant("N", 3).load().unwrap();
    let outcomes =
        model.check("Pmax n == 2").property("Emax n").sweep("N", [1, 2]).exact(true).run_all().unwrap();
    assert_eq!(exacts(&outcomes), ["0", "1/4", "1/2", "1"]);
    assert_eq!(outcomes.iter().map(|outcome| outcome.warnings.len()).collect::<Vec<_>>(), [1, 0, 0, 0]);
    assert_eq!(model.check("Emax n").run().unwrap().upper, 1.5);
}

#[test]
fn a_program_starts_as_it_is_told() {
    let project = Project::new(
        "#include <stdlib.h>\nint n; int main(int argc, char **argv, char **envp) {
            int big = MOST; n = atoi(argv[1]) + atoi(envp[0] + 2) + (argv[0][0] == 'x') + (big + 1 < 0); }",
    )
    .with("most.h", "#define MOST 2147483647");
    let input = input(&project).include(project.0.path().join("most.h")).argv0("x").arg("10").env("K", "100");
    for input in [input.clone().wrapv(true), input.assume_no_ub(true)] {
        assert_eq!(input.load().unwrap().check("Emin n").run().unwrap().lower, 112.0);
    }
}

#[test]
fn refinement_is_steered_by_name() {
    let model = load(GUESS);
    let plain = || model.check("Pmax won").track_values("off");
    let steered = plain().split("value").pivots("nearest").spread("global").abstraction("cartesian");
    let seeded = plain().predicate("main::a >= main::b");
    let ablated = qprover::tactics().take(2).fold(plain(), Check::without);
    let [plain_rounds, _, seeded_rounds, _] = [plain(), steered, seeded, ablated].map(|check| {
        let outcome = check.run().unwrap();
        assert_eq!((outcome.lower, outcome.upper), (0.25, 0.25));
        outcome.rounds.len()
    });
    assert!(seeded_rounds < plain_rounds);
    assert_eq!(plain().max_refinements(0).run().unwrap().reason, Some(Reason::Refinements));
    for (check, hint) in [(plain().split("valeu"), "`value`"), (plain().without("intervls"), "`intervals`")] {
        assert_has(&check.run().unwrap_err().to_string(), &["unknown", hint]);
    }
    assert!(plain().sweep("N", [0; 0]).run().is_err() && plain().properties_file("main.c").run().is_err());
}

#[test]
fn runs_are_plain_data() {
    let model = load(
        "int lost;\nint main(void) {\n lost = ndet(2) && coin(0.25);\n if (coin(0.5)) __builtin_trap();\n}",
    );
    let outcome = model.check("Pmax lost").explain(1).run().unwrap();
    let ([run], [crash]) = (&outcome.runs[..], &outcome.unfinished[..]) else { panic!("{outcome:?}") };
    let steps: Vec<_> =
        run.steps.iter().map(|it| (it.line, it.by_chance, &*it.choice, &*it.outcome)).collect();
    assert_eq!(
        steps,
        [(3, false, "ndet(2)", "1"), (3, true, "coin(0.25)", "true"), (4, true, "coin(0.5)", "false")]
    );
    assert!((run.probability - 0.125).abs() < 1e-6 && crash.probability.contains(&0.5));
    assert_eq!((crash.kind, crash.location.as_ref().map(|it| it.1)), ("abort", Some(4)));

    let outcome = model.check("P<=0.2 lost").run().unwrap();
    assert!(outcome.runs.is_empty() && outcome.with_unfinished.unwrap().contains(&0.625));
}

#[test]
fn open_checks_come_with_the_bounds_without_them() {
    // Whether the 3n + 1 map gets to 0 is more than any abstraction settles.
    let model = load(
        "int won, sink; int main(void) { won = coin(0.5); unsigned long n = __VERIFIER_nondet_uint() + 2ul;
            while (n != 1 && coin(0.999)) n = n % 2 ? 3 * n + 1 : n / 2;
            sink = 1000 / n; }",
    );
    let outcome = model.check("Pmax=? [ F won ]").timeout(Duration::from_secs(60));
    let outcome = outcome.on_round(|_| ControlFlow::Break(())).run().unwrap();
    assert_eq!(outcome.without_checks, Some(0.5..=0.5), "{outcome:?}");
    assert_eq!(outcome.open_checks[0].location().map(|(_, line)| line), Some(3));
}

#[test]
fn a_signal_is_looked_for_on_the_callers_thread() {
    let (model, caller, mut polls) = (load(ENDLESS), thread::current().id(), 0);
    let check = model.check("Pmin done").timeout(Duration::from_secs(120)).interrupted_if(|| {
        assert_eq!(thread::current().id(), caller);
        polls += 1;
        polls == 2
    });
    let outcome = check.run().unwrap();
    assert_eq!((outcome.reason, polls), (Some(Reason::Stopped), 2));
    assert!(outcome.lower <= 0.5 && 0.5 <= outcome.upper);
}

#[test]
fn another_thread_or_the_memory_limit_stops_a_check() {
    let (model, stop) = (load(ENDLESS), Stop::new());
    let (sender, rounds) = mpsc::channel();
    let check = model.check("Pmin done").stop_on(&stop).on_round(move |_| {
        _ = sender.send(());
        ControlFlow::Continue(())
    });
    let stopped = thread::scope(|scope| {
        let check = scope.spawn(|| check.run());
        rounds.recv().unwrap();
        stop.request();
        check.join().unwrap().unwrap()
    });
    let full = model.check("Pmin done").memory_limit(16).timeout(Duration::from_secs(120)).run().unwrap();
    for (outcome, reason) in [(stopped, Reason::Stopped), (full, Reason::Memory)] {
        assert_eq!(outcome.reason, Some(reason));
        assert!(outcome.lower <= 0.5 && 0.5 <= outcome.upper);
    }
}
