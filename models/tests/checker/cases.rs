//! Values that are derived by hand.

use std::slice;

use games::{Reason, Status};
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
