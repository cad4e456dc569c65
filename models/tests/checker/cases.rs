//! Values that are derived by hand.

use std::slice;

use dashu::rational::RBig;
use games::{Interrupt, Precision, Reason, Status};
use models::check::{self, Demand};
use models::explicit::Needs;

use crate::support::{answer, cases, explore, instance};

#[test]
fn the_whole_space_gives_each_result() {
    for case in cases() {
        let instance = instance(&case.model, &case.properties).unwrap();
        let mut space = explore(&instance, &Needs::all(&instance.system)).unwrap();
        for exact in [false, true] {
            let answers = instance.properties.iter().map(|it| answer(&mut space, it, exact).unwrap());
            case.assert_results(&answers.collect::<Vec<_>>(), exact);
        }
    }
}

#[test]
fn the_states_that_one_property_needs_give_its_result() {
    for case in cases() {
        let instance = instance(&case.model, &case.properties).unwrap();
        let alone = |property| {
            let mut space = explore(&instance, &Needs::of(slice::from_ref(property))).unwrap();
            answer(&mut space, property, false).unwrap()
        };
        case.assert_results(&instance.properties.iter().map(alone).collect::<Vec<_>>(), false);
    }
}

#[test]
fn nothing_is_explored_past_the_states_that_decide_a_property() {
    let instance =
        instance("dtmc module m x : int; [] true -> (x' = x + 1); endmodule", "P=? [ F x=5 ]").unwrap();
    assert_eq!(explore(&instance, &Needs::of(&instance.properties)).unwrap().states(), 6);
}

#[test]
fn long_lists_of_commands_and_rewards_give_their_values() {
    let each = |line: fn(u32) -> String| (0..300).map(line).collect::<String>();
    let model = format!(
        "mdp module m s : [0..300]; {} endmodule module n t : [0..300]; {} endmodule rewards {} {} endrewards",
        each(|it| format!("[go] s={it} -> 0.5 : (s'={it}+1) + 0.5 : true; [] s={it} -> (s'=300);")),
        each(|it| format!("[go] t>={it} & t<{it}+1 -> (t'=mod({it}+1, 2));")),
        each(|it| format!("s={it} : {it};")),
        each(|it| format!("[go] s={it} : 1;")),
    );
    let instance = instance(&model, "Rmax=? [ F s=300 ]").unwrap();
    let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
    // Each value of s lasts two steps on average, and each of those earns s + 1.
    assert_eq!(
        answer(&mut space, &instance.properties[0], true).unwrap().exact.unwrap(),
        (300 * 301).to_string()
    );
}

#[test]
fn a_nested_threshold_that_is_not_decided_covers_both_cases() {
    // From x=1 the probability is 1 - 1/e, which differs from this bound by less than any float can tell.
    let model = "ctmc module m x : [0..3]; [] x=0 -> 1 : (x'=1) + 3 : (x'=3); [] x=1 -> (x'=2); endmodule";
    let instance = instance(model, "P=? [ X P>0.632120558828557678404476229838 [ F<=1 x=2 ] ]").unwrap();
    let mut space = explore(&instance, &Needs::all(&instance.system)).unwrap();
    let found = answer(&mut space, &instance.properties[0], false).unwrap();
    assert_eq!((found.status, found.bounds.lower), (Status::Unknown(Reason::Stuck), 0.0));
    assert!((0.25..0.2501).contains(&found.bounds.upper));
}

#[test]
fn a_deadlock_gets_a_warning_and_a_rounded_sum_an_assumption() {
    let model =
        "dtmc module m x : [0..2]; [] x=0 -> 0.3333333333 : (x'=1) + 0.6666666666 : (x'=2); endmodule";
    let instance = instance(model, "P=? [ F x=1 ]").unwrap();
    let mut space = explore(&instance, &Needs::all(&instance.system)).unwrap();
    assert!(space.warnings[0].message.contains("2 states are deadlocks"));
    assert!(space.assumptions[0].message.contains("scaled"));
    assert_eq!(answer(&mut space, &instance.properties[0], true).unwrap().exact.unwrap(), "1/3");
}

#[test]
fn the_epochs_of_a_long_reward_bound_are_solved_one_by_one() {
    // Each try costs 1, and waiting is free but gains nothing.
    let model = "mdp module m x : [0..1]; [try] x=0 -> 1/5000 : (x'=1) + 4999/5000 : true; [wait] true -> true; endmodule
        rewards \"tries\" [try] true : 1; endrewards";
    let instance = instance(model, "Pmax=? [ F{\"tries\"}<=5000 x=1 ]").unwrap();
    let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
    let found = answer(&mut space, &instance.properties[0], false).unwrap();
    let value = (RBig::ONE - (RBig::from(4999) / RBig::from(5000)).pow(5000)).to_f64().value();
    assert_eq!(found.status, Status::Converged);
    assert!((found.bounds.lower..=found.bounds.upper).contains(&value), "{found:?}");
}

#[test]
fn a_long_run_average_is_found_in_a_large_end_component() {
    // Serving at once keeps a queue with the load 1/3 at a mean of 1/2, less a share of 3^-400.
    let model = "mdp module m x : [0..400];
        [serve] true -> 0.25 : (x'=min(x+1,400)) + 0.75 : (x'=max(x-1,0)); [idle] true -> 0.25 : (x'=min(x+1,400)) + 0.75 : true;
        endmodule rewards true : x; endrewards";
    let instance = instance(model, "Rmin=? [ S ]").unwrap();
    let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
    let found = answer(&mut space, &instance.properties[0], false).unwrap();
    assert_eq!(found.status, Status::Converged);
    assert!(found.bounds.lower < 0.5 && 0.5 <= found.bounds.upper, "{found:?}");
}

#[test]
fn an_interrupt_leaves_one_bound_of_a_value_within_very_many_steps() {
    let ends = "x=0 -> 1e-9 : (x'=1) + 3e-9 : (x'=2)";
    let discrete = format!("dtmc module m x : [0..2]; [] {ends} + 1-4e-9 : true; endmodule");
    let continuous = format!("ctmc module m x : [0..2]; [] {ends} + 1 : true; endmodule");
    let (demand, interrupt) =
        (Demand { precision: Precision::Relative(1e-6), exact: false }, Interrupt::default());
    interrupt.raise();
    // The values are 1/4 and 3/4, to within e^-4000.
    let paths = [("F<=1e12 x=1", 0.25), ("G<=1e12 x!=1", 0.75)];
    for (model, (path, value)) in
        [&discrete, &continuous].into_iter().flat_map(|it| paths.map(|path| (it, path)))
    {
        let instance = instance(model, &format!("P=? [ {path} ]")).unwrap();
        let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
        // This evaluates the formulas, which the interrupt would stop.
        check::drop_valuations(&mut space, &instance.properties, &Interrupt::default()).unwrap();
        let found =
            check::check(&mut space, &instance.properties[0], demand, &interrupt, &mut |_| {}).unwrap();
        assert_eq!(found.status, Status::Unknown(Reason::Interrupted));
        assert!(
            found.bounds.lower < value && value < found.bounds.upper && found.bounds.gap() < 1.0,
            "{found:?}"
        );
    }
}

#[test]
fn many_steps_give_the_value_that_rationals_do() {
    let model = "mdp module m x : [0..2]; [slow] x=0 -> 0.001 : (x'=1) + 0.999 : true; [fast] x=0 -> 0.2 : (x'=1) + 0.8 : (x'=2);
        [] x>0 -> true; endmodule rewards x=0 : 0.1; [fast] true : 7; endrewards";
    let instance =
        instance(model, "Pmax=? [ F<=300 x=1 ]; Pmin=? [ G<=300 x!=1 ]; Rmax=? [ C<=300 ]; Rmax=? [ I=300 ]")
            .unwrap();
    let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
    for property in &instance.properties {
        let [floats, exact] = [false, true].map(|exact| answer(&mut space, property, exact).unwrap());
        let [lower, upper] =
            [floats.bounds.lower, floats.bounds.upper].map(|end| RBig::try_from(end).unwrap());
        assert!((lower..=upper).contains(&exact.exact.unwrap().parse::<RBig>().unwrap()), "{floats:?}");
        assert!(floats.bounds.gap() < 1e-10 * floats.bounds.upper, "{floats:?}");
    }
}
