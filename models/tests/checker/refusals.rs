//! A model or a property that is wrong is refused, with its place and its state.

use models::explicit::Needs;
use models::{Diagnostic, Stop};

use crate::support::{answer, explore, instance};

fn check(model: &str, properties: &str) -> Result<(), Stop> {
    let instance = instance(model, properties)?;
    let mut space = explore(&instance, &Needs::all(&instance.system))?;
    instance.properties.iter().try_for_each(|property| answer(&mut space, property, false).map(drop))
}

/// The error must have `cause` in its message, and `culprit` in the text at its place.
#[track_caller]
fn refusal(model: &str, properties: &str, cause: &str, culprit: &str) -> Diagnostic {
    let Err(Stop::Refused(error)) = check(model, properties) else { panic!("{model}\n{properties}") };
    let text = error.place.map_or("", |place| &[model, properties][place.source][place.span()]);
    assert!(
        error.message.contains(cause) && text.contains(culprit),
        "{model}\n{properties}\n{error:?} at {text}"
    );
    error
}

#[test]
fn a_fault_in_a_state_names_that_state() {
    for (kind, fault, rest, cause, culprit) in [
        ("dtmc", "0.5 : true + 0.4 : (x'=0)", "", "sum to 0.9", "0.4"),
        ("mdp", "x / 4 : true + 0.75 : (x'=0)", "", "sum to 1.25", "0.75"),
        ("dtmc", "1 - x : true + x : (x'=0)", "", "negative", "1 - x"),
        ("ctmc", "1 - x : (x'=0)", "", "negative", "1 - x"),
        ("dtmc", "(x'=x+2)", "", "sets `x` to 4, outside its range [0..3]", "x+2"),
        ("dtmc", "(x'=min(x*2000000000, 1))", "", "overflow", "x*2000000000"),
        ("ctmc", "1 / (x-2) : true", "", "division by zero", "1 / (x-2)"),
        ("dtmc", "(x'=mod(1, x-2))", "", "`mod`", "mod(1, x-2)"),
        ("dtmc", "true", "rewards true : 1 - x; endrewards", "negative", "1 - x"),
    ] {
        let model =
            format!("{kind} module m x : [0..3]; [] x<2 -> (x'=x+1); [] x=2 -> {fault}; endmodule {rest}");
        assert_eq!(refusal(&model, "", cause, culprit).notes, ["in the state (x=2)"]);
    }
}

#[test]
fn a_fault_that_no_state_reaches_is_none() {
    check("dtmc module m x : [0..3]; [] x=0 -> true; [] x=3 -> 0.5 : (x'=x+1); endmodule", "").unwrap();
}

#[test]
fn a_fault_that_needs_no_state_is_found_in_the_text() {
    let warnings = |kind: &str, more: &str| {
        let model = format!("{kind} const N = 3; module m x : [0..N]; b : bool; [] x=0 -> (x'=1); {more}");
        instance(&model, "").unwrap().warnings
    };
    for (kind, more, cause) in [
        ("dtmc", "[] x=1 -> 0.7 : (x'=2) + 0.7 : (x'=3); endmodule", "sum to 1.4"),
        ("mdp", "[] x>=2 & b -> x/2 : true + 0.1 : true; endmodule", "never sum to 1"),
        ("pta", "c : clock; [] c>=2 -> 0.5 : (c'=4); endmodule", "sum to 0.5"),
        ("dtmc", "[] x=1 -> 1.5 : true + -0.5 : true; endmodule", "probability is negative"),
        ("ctmc", "[] 1<x -> 1 - x : true; endmodule", "rate is negative"),
        ("ctmc", "[] b -> 1 / (N-3) : true; endmodule", "division by zero"),
        ("dtmc", "[] b -> (x'=N+1); endmodule", "sets `x` to 4"),
        ("dtmc", "[] x=N -> (x'=x+1); endmodule", "sets `x` to 4"),
        ("dtmc", "[] x<1 -> (x'=x-1); endmodule", "sets `x` to -1"),
        ("dtmc", "[] !b -> (x'=mod(1, b ? 1 : 0)); endmodule", "`mod`"),
        ("dtmc", "endmodule rewards [] x=2 : -1; endrewards", "reward is negative"),
    ] {
        let found = warnings(kind, more);
        assert!(
            matches!(&found[..], [it] if it.message.contains(cause) && it.place.is_some()),
            "{more}: {found:?}"
        );
    }
    for sound in [
        "[] x>0 -> x/4 : (x'=x-1) + 1-x/4 : true;",
        "[] x>0 -> 0.3333333333 : true + 0.6666666666 : true;",
        "[] true -> (x'=x+1);",
        "[] x=N -> (N-x)/N : (x'=x+1) + x/N : true;",
        "[] x>N -> 2 : true;",
        "[] x=1 & x=2 -> 2 : true;",
        "[] x+x>9 -> 2 : true;",
        "[] N=2 -> 2 : true;",
    ] {
        assert_eq!(warnings("dtmc", &format!("{sound} endmodule")), [], "{sound}");
    }
}

#[test]
fn a_mistake_in_a_model_is_placed() {
    for (rest, cause, culprit) in [
        ("module n y : bool; [] true -> (x'=0); endmodule", "belongs to the module `m`", "x"),
        ("module n y : [0..1] init 2; endmodule", "outside its range", "2"),
        ("module n y : [1..0]; endmodule", "is empty", "y"),
        ("module n y : [0..x]; endmodule", "must be constant", "x"),
        ("module n y : [0..1]; [] true -> (y'=0.5); endmodule", "int", "0.5"),
        ("module n y : bool; [] true -> (y'=true) & (y'=false); endmodule", "assigned twice", "y"),
        ("module n y : bool; [] x==1 -> true; endmodule", "has no `==`", "=="),
        ("module n x : bool; endmodule", "defined twice", "x"),
        ("module n = m [go = stop] endmodule", "must rename `x`", "n"),
        (
            "formula f = x; formula g = 1; module n = m [x = y, f = g] endmodule",
            "formula `f` cannot be renamed",
            "f",
        ),
        ("module n = n [x = y] endmodule", "copy of itself", "n"),
        ("const int N; module n y : [0..N]; endmodule", "has no value", "N"),
        ("formula f = g; formula g = f; label \"l\" = f;", "in terms of itself", "f"),
        ("label \"init\" = true;", "built in", "init"),
        ("rewards [og] true : 1; endrewards", "no command has the action", "og"),
        ("init x > 5 endinit", "no ", "x > 5"),
        ("module n y : bool; endmodule system m endsystem", "leaves out the module `n`", "n"),
        ("system m || m endsystem", "appears twice", "m"),
        ("ctmc", "a type already", "ctmc"),
    ] {
        refusal(
            &format!("dtmc module m x : [0..1]; [go] true -> true; endmodule {rest}"),
            "",
            cause,
            culprit,
        );
    }
    let race = "global g : bool; module m [go] true -> (g'=true); endmodule module n [go] true -> (g'=false); endmodule";
    refusal(race, "", "both assign to `g`", "g'=false");
}

#[test]
fn a_mistake_in_a_property_is_placed() {
    let model = "mdp module m x : [0..1]; [] true -> (x'=1); endmodule rewards \"r\" true : 1; endrewards";
    for (property, cause, culprit) in [
        ("P=? [ F x=1 ]", "depends on the adversary", "P=?"),
        ("Pmax=? [ F y=1 ]", "unknown name", "y"),
        ("Pmax=? [ F \"end\" ]", "unknown label", "end"),
        ("Pmax=? [ F x ]", "bool", "x"),
        ("Pmax=? [ F<=0.5 x=1 ]", "whole number", "0.5"),
        ("Pmax=? [ F<=x x=1 ]", "must be constant", "x"),
        ("Pmax=? [ F[3,2] x=1 ]", "no time is within", "[3,2]"),
        ("Pmax=? [ x=0 U x=1 U x=0 ]", "unclear which", "U"),
        ("Pmax=? [ G F{\"r\"}<=2 x=1 ]", "a bound on a reward", "G F"),
        ("Pmax=? [ F x=1 || G x=0 ]", "probability 0", "||"),
        ("Pmax=? [ !() ]", "expected an expression", ""),
        ("Rmax=? [ !(F x=1) ]", "co-safe", "!"),
        ("multi(Pmax=? [ F x=1 ], Pmax=? [ F x=0 ])", "multi-objective", "multi"),
        ("P>1.5 [ F x=1 ]", "at most 1", "1.5"),
        ("R{\"s\"}max=? [ C ]", "no rewards named", "\"s\""),
        ("R{2}max=? [ C ]", "numbered from 1 to 1", "2"),
        ("filter(max, x, x=2)", "no reachable state", "x=2"),
        ("filter(state, x, x>=0)", "must select one state", "x>=0"),
        ("1 + filter(range, x)", "range", "filter"),
    ] {
        refusal(model, property, cause, culprit);
    }
}

#[test]
fn no_part_of_a_model_causes_a_panic() {
    for case in crate::support::cases() {
        for (cut, _) in case.model.match_indices([' ', '(', ';']) {
            // Leaving out one byte, or all that follow, gives another model or an error with a place in it.
            for text in [case.model[..cut].to_owned(), [&case.model[..cut], &case.model[cut + 1..]].concat()]
            {
                if let Err(Stop::Refused(error)) = check(&text, "") {
                    assert!(error.place.is_some_and(|place| place.span().end <= text.len()), "{error:?}");
                }
            }
        }
    }
}
