//! Models that are large enough for threads to share the work, and for shortcuts to be tried.

use dashu::rational::RBig;
use games::{Bounds, Status};
use models::explicit::Needs;
use rayon::ThreadPoolBuilder;

use crate::support::{answer, explore, instance};

/// Those of each property, which must converge, and be the same with one thread and with several.
fn bounds(model: &str, properties: &str) -> Vec<Bounds> {
    let instance = instance(model, properties).unwrap();
    let check = || {
        let mut space = explore(&instance, &Needs::of(&instance.properties)).unwrap();
        let answers = instance.properties.iter().map(|it| answer(&mut space, it, false).unwrap());
        answers.inspect(|it| assert_eq!(it.status, Status::Converged)).map(|it| it.bounds).collect::<Vec<_>>()
    };
    let [one, several] =
        [1, 3].map(|it| ThreadPoolBuilder::new().num_threads(it).build().unwrap().install(check));
    assert_eq!(one, several);
    one
}

#[track_caller]
fn assert_values(found: &[Bounds], values: &[&str]) {
    assert_eq!(found.len(), values.len());
    for (bounds, value) in found.iter().zip(values) {
        let [lower, upper] = [bounds.lower, bounds.upper].map(|end| RBig::try_from(end).unwrap());
        assert!((lower..=upper).contains(&value.parse::<RBig>().unwrap()), "{bounds:?} misses {value}");
    }
}

#[test]
fn components_that_do_not_depend_on_each_other() {
    let registers = "
        mdp
        const N = 8192;
        module registers
            copy : [0..3]; x : [0..N-1]; done : bool;
            [] copy=0 -> 1/3 : (copy'=1) + 1/3 : (copy'=2) + 1/3 : (copy'=3);
            [] copy>0 & !done -> 0.1 : (done'=true) + 0.45 : (x'=mod(2*x,N)) + 0.45 : (x'=mod(2*x+1,N));
            [] copy>0 & !done -> 0.1 : (done'=true) + 0.3 : (x'=mod(2*x,N)) + 0.6 : (x'=mod(2*x+1,N));
            [] copy=3 & !done & mod(x,5)=0 -> true;
            [] done -> true;
        endmodule
        rewards copy>0 & !done : copy; endrewards";
    let properties =
        "Pmax=? [ F done & mod(x,2)=1 ]; Pmin=? [ F done & copy<3 & mod(x,2)=1 ]; Rmin=? [ F done ]";
    assert_values(&bounds(registers, properties), &["3/5", "3/10", "20"]);
}

#[test]
fn a_long_run_average_that_is_swept_in_two_parts() {
    let register = "
        ctmc
        const N = 65536;
        module register
            x : [0..N-1];
            [] true -> 1 : (x'=mod(2*x,N)) + 2 : (x'=mod(2*x+1,N)) + 1 : (x'=0);
        endmodule";
    assert_values(&bounds(register, "S=? [ mod(x,4)=3 ]"), &["1/4"]);
}

#[test]
fn a_long_run_average_whose_sweeps_are_slow_enough_to_be_extrapolated() {
    let queue = |name: &str, arrivals: usize| {
        format!(
            "module queue_{name} {name} : [0..9];
                [] {name}<9 -> {arrivals} : ({name}'={name}+1);
                [] {name}>0 -> 2 : ({name}'={name}-1);
            endmodule\n"
        )
    };
    let queues = format!("ctmc\n{}{}{}{}", queue("a", 2), queue("b", 1), queue("c", 2), queue("d", 4));
    // The queues are independent, and the length of each is uniform or geometric.
    let properties = "S=? [ a<3 & c>4 ]; S=? [ b=0 & a=9 ]; S=? [ b=9 & d=0 ]";
    assert_values(&bounds(&queues, properties), &["3/20", "256/5115", "1/1046529"]);
}

#[test]
fn components_that_repeat_with_other_exits_rewards_and_probabilities() {
    let rounds = "
        dtmc
        module rounds
            round : [0..300]; side : bool;
            [] round<300 & !side -> (side'=true);
            [] round<300 & side -> 1/(2+mod(round,20)) : (round'=round+1) & (side'=false)
                + 1-1/(2+mod(round,20)) : (side'=false);
            [] round=300 -> true;
        endmodule
        rewards side : round; endrewards";
    let total: usize = (0..300).map(|round| round * (2 + round % 20)).sum();
    assert_values(&bounds(rounds, "R=? [ F round=300 ]"), &[&total.to_string()]);
    assert_values(&bounds(&rounds.replace("mod(round,20)", "0"), "R=? [ F round=300 ]"), &["89700"]);
}

#[test]
fn the_first_states_stand_for_a_chain_only_while_runs_stay_among_them() {
    let counter = "
        ctmc
        module counter
            x : [0..20000];
            [] x<20000 -> 1 : (x'=x+1);
        endmodule
        rewards true : x; endrewards";
    let properties = "R=? [ I=10 ]; R=? [ I=70 ]; R=? [ C<=80 ]; R=? [ I=300 ]; R=? [ I=3000 ]";
    // The counter is all but sure to stay below its limit, so these are the values to thousands of digits.
    assert_values(&bounds(counter, properties), &["10", "70", "3200", "300", "3000"]);
}
