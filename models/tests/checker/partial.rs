//! Bounds from a part of the states.

use games::{Bounds, Interrupt, Precision, Status};
use models::check::{self, Answer, Demand};
use models::explicit::{self, Needs};
use models::{Expr, System};

use crate::support::{answer, cases, explore, instance};

fn partial(system: &System, property: &Expr, states: usize) -> Option<Answer> {
    let (needs, interrupt) = (Needs::of(std::slice::from_ref(property)), &Interrupt::default());
    let mut space = explicit::explore_likeliest(system, &needs, states, interrupt).unwrap();
    let demand = Demand { precision: Precision::Relative(1e-6), exact: false };
    check::partial_answer(&mut space, property, (demand, 1e-7), interrupt).ok()
}

#[test]
fn no_part_of_a_case_contradicts_the_whole() {
    let mut narrowed = 0;
    for case in cases() {
        let instance = instance(&case.model, &case.properties).unwrap();
        let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
        for (index, property) in
            instance.properties.iter().enumerate().filter(|it| check::has_partial_bounds(it.1))
        {
            let whole = answer(&mut space, property, false).unwrap();
            for part in
                [1, 2, 3, 5, 9, 30].into_iter().filter_map(|it| partial(&instance.system, property, it))
            {
                let Bounds { lower, upper } = part.bounds;
                let is_open = matches!(part.status, Status::Unknown(_));
                assert!(
                    lower <= whole.bounds.upper
                        && whole.bounds.lower <= upper
                        && (is_open || part.status == whole.status),
                    "{}, property {index}: {part:?} and {whole:?}",
                    case.name
                );
                narrowed += usize::from(is_open && lower > 0.0);
            }
        }
    }
    assert!(narrowed >= 50, "just {narrowed} parts give a lower bound and no answer");
}

/// Breadth first, a thousand states would not take a run ten steps down the line.
#[test]
fn the_likeliest_states_bound_a_model_that_is_too_large_to_list() {
    let model = "
        ctmc
        module line
            x : [0..100]; noise : [0..1000000000];
            [] x<100 & noise=0 -> 9999 : (x'=x+1) + 1 : (noise'=1);
            [] noise>0 & noise<300000000 -> 1 : (noise'=3*noise-1) + 1 : (noise'=3*noise) + 1 : (noise'=3*noise+1);
        endmodule
        rewards true : 1; endrewards";
    let instance =
        instance(model, "P=? [ F x=100 ]\nP=? [ G<=1 x<100 ]\nR=? [ C<=1 ]\nP>0.9 [ F x=100 ]").unwrap();
    let answers =
        Vec::from_iter(instance.properties.iter().map(|it| partial(&instance.system, it, 1000).unwrap()));
    let arrives = 0.9999_f64.powi(100);
    assert!((answers[0].bounds.lower - arrives).abs() < 1e-6 && answers[0].bounds.upper > arrives);
    assert!((answers[1].bounds.upper - (1.0 - arrives)).abs() < 1e-6);
    assert!((arrives..=1.0).contains(&answers[2].bounds.lower) && answers[2].bounds.upper.is_infinite());
    assert_eq!(answers[3].status, Status::Holds);
}
