//! Each mistake is named, and underlined in the user's own text.

use games::Interrupt;
use models::calculus::Calculus;
use models::explicit::{self, Needs};
use models::{Diagnostic, Stop};

use super::{instances, mutation};

fn refusal(calculus: Calculus, model: &str, properties: &str) -> Diagnostic {
    let system = match instances(calculus, model, properties) {
        Ok([instance, _]) => instance.system,
        Err(error) => return error,
    };
    match explicit::explore(&system, &Needs::all(&system), &Interrupt::default(), &mut |_| {}) {
        Err(Stop::Refused(error)) => error,
        _ => panic!("not refused: {model}\n{properties}"),
    }
}

/// Each line has a model, perhaps `@` and properties, `==>` and a part of the message. `«` and `»` mark the place.
fn assert_refused(calculus: Calculus, cases: &str) {
    for case in cases.trim().lines() {
        let (marked, cause) = case.split_once("==> ").unwrap();
        let marked = <[_; 2]>::from(marked.split_once('@').unwrap_or((marked, "")));
        let mut texts = marked.map(|text| text.replace(['«', '»'], ""));
        let error = refusal(calculus, &texts[0], &texts[1]);
        let place = error.place.unwrap();
        texts[place.source].insert(place.span().end, '»');
        texts[place.source].insert(place.span().start, '«');
        assert!(texts == marked && error.message.contains(cause), "{case}\n{texts:?}\n{error:?}");
    }
}

#[test]
fn mistakes_in_the_pi_calculus() {
    assert_refused(
        Calculus::Pi,
        r#"
        new a; A := in(a).(«A | A»)                                 ==> not finite-control
        new a; A := «B | out(a)»  B := tau.C  C := tau.A            ==> not finite-control
        free a; A := tau.«in(a, x)».0                               ==> not input-closed
        free a; new b; A := out(b, a) | in(b, x).«in(x)»            ==> not input-closed
        free a; A := new b.out(a, b).«in(b)»                        ==> not input-closed
        free a; A := new b.out(a, b).«out(b)»                       ==> the environment may come to know
        A := tau.0 + «A»                                            ==> unguarded
        A := tau.0 + («tau.0 | tau.0»)                              ==> part of a choice
        new ab; A := out(«ba»)                                      ==> unknown name `ba`
        A := new c.B  B := out(«c»)                                 ==> unknown name `c`
        A := tau.«B»                                                ==> unknown process `B`
        new a; A := «B(a, a)»  B(x) := 0                            ==> takes 1 argument, not 2
        «A»(x) := 0                                                 ==> takes no parameters
        A := 0  «A» := 0                                            ==> defined twice
        new a; A := in(a, (x, «x»))                                 ==> declared twice
        free a; new «a»; A := 0                                     ==> declared twice
        new a; A := out(a, a«,» a)                                  ==> the end of the message
        A := «prob { 0.5 : 0, 0.4 : A }»                            ==> sum to 0.9
        double «p»; A := prob { p : 0, 1 - p : A }                  ==> has no value
        A := tau.0  rewards [«A»] : 1; endrewards                   ==> expected `tau` or an output
        A := B | B  B := 0        @ Pmax=? [ F "B & «A»" ]          ==> not a state
        A := 0                    @ Pmax=? [ F "!«Done»" ]          ==> unknown process or label
        A := 0                    @ Pmax=? [ F "out(«c»)" ]         ==> unknown name `c`
        A := 0                    @ Pmax=? [ F "«A(_)»" ]           ==> takes 0 arguments
        A := 0                    @ Pmax=? [ F "A" ]; Pmax=? [ F «A» ] ==> unknown name `A`
        A := 0  B := 0  label «A» = B;                              ==> the name of a process
        A := 0                    @ label «"A"» = true;             ==> the name of a process
        new a; A := 0             @ Pmax=? [ F "«in(a, a)»" ]       ==> not the form of an action
        "#,
    );
}

#[test]
fn mistakes_in_the_process_algebra() {
    assert_refused(
        Calculus::Spa,
        r#"
        A := (a, 1); («A ||| A»)                                    ==> not finite-control
        A := «hide a in (a, 1); A»                                  ==> not finite-control
        A := (a, 1); («stop ||| stop»)                              ==> inside a sequential process
        A := B(1)  B(n [1]) := [n > 0] -> «B(n - 1)»                ==> unguarded
        A := (a, 1); «Arrival»                                      ==> unknown process `Arrival`
        A := (a, «kappa»); A                                        ==> unknown name `kappa`
        A := (a, «-1»); A                                           ==> negative
        A := B(0)  B(n [2]) := (a, 1); B(«n + 1»)                   ==> sets `A.n` to 3
        A := B(«3»)  B(n [2]) := stop                               ==> starts as 3
        A := B(0)  B(n«») := stop                                   ==> expected `[`
        A := (a, 1); stop |[«b»]| stop                              ==> no process has the action `b`
        A := (tau, 1); stop |[«tau»]| stop                          ==> internal
        A := (a, 1); A  spdl r P(=?)(true [a](0, 1) «full»)         ==> unknown process or label `full`
        A := (a, 1); A  @ P(=?)(true [a; «b»] A)                    ==> no process has the action `b`
        A := hide a in (a, 1); stop  @ P(=?)(true [«a»] true)       ==> is hidden
        A := B ||| B  B := stop  @ S(=?)(«A»)                       ==> not a state
        A := (a, 1); A  @ S(=?)(P(> 0)(true «[a]» A))               ==> inside another
        A := (a, 1); A  @ P(=?)(true [(«S»(> 0)(A))?] A)            ==> a test cannot
        A := (a, 1); A  @ «P(=?)(true [a](2, 1) A)»                 ==> no time is within
        A := (a, 1); A  @ !P(«0.5»)(true U A)                       ==> expected `=?` or a comparison
        A := (a, 1); A  @ S(=?)(A) «A»                              ==> the end of the property
        A := (a, 1); A  spdl r P(=?)(true [a] A)  @ 1 - «"r"»       ==> cannot refer to it
        A := (a, 1); A  @ spdl r P(> 0)(true [a] A); label "l" = «"r"»; ==> cannot refer to it
        A := («any», 1); A                                          ==> a keyword
        A := (a, 1); stop  «stop» := A                              ==> a keyword
        rate «inf» = 1; A := stop                                   ==> a keyword
        A := stop ||| «hide» a in stop                              ==> expected a process
        A := (a, 1); A  @ P(> «2»)(true U A)                        ==> at most 1
        "#,
    );
}

#[test]
fn a_short_text_cannot_fill_the_memory() {
    let doubling = |operator: &str, last: &str| {
        let all: String = (0..60).map(|n| format!("A{n} := A{0} {operator} A{0}\n", n + 1)).collect();
        format!("{all}A60 := {last}")
    };
    let subsets = format!("P(=?)(true [any*; a{}] true)", "; any".repeat(40));
    for (calculus, model, properties) in [
        (Calculus::Pi, doubling("|", "tau.0"), ""),
        (Calculus::Pi, doubling("+", "tau.0"), ""),
        (Calculus::Spa, doubling("+", "stop"), ""),
        (Calculus::Spa, "A := (a, 1); A + (b, 1); A".to_owned(), &*subsets),
    ] {
        assert!(refusal(calculus, &model, properties).message.contains("has more than"), "{model}");
    }
}

#[test]
fn mutants_of_processes_are_lowered_or_refused_with_a_place() {
    let pi = [
        include_str!("../../../examples/handover.pi"),
        include_str!("../../../examples/secrets_exchange.pi"),
    ];
    let spa = [
        include_str!("../../../examples/packet_collector.spa"),
        "A := hide a in B(1) ||| (a, 2); stop  B(n [1]) := [*] -> (b, n); B(0)\n\
         spdl r S(> 0.1)(B) & !P(> 0)(P(< 1)(B U B) [(B(n = 0)?; any)*; tau](1, inf) true)",
    ];
    for (calculus, samples) in [(Calculus::Pi, pi), (Calculus::Spa, spa)] {
        mutation::for_mutants(&samples, |text| {
            let text = String::from_utf8_lossy(text);
            let result = instances(calculus, &text, "");
            result.inspect_err(|error| assert!(text.get(error.place.unwrap().span()).is_some())).is_ok()
        });
    }
}
