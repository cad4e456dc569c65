//! Zones against digital clocks, and against values that follow from the text.

use games::{Interrupt, Status};
use models::Stop;
use models::check::{Answer, Demand};
use models::prism::Instance;
use models::timed::{Digital, Timed};
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use crate::{DEMAND, agree, generators, instance};

fn by_zones(Instance { system, properties, .. }: &Instance, demand: Demand) -> Result<Answer, Stop> {
    let interrupt = &Interrupt::default();
    Ok(Timed::new(system, &properties[0], interrupt, &mut |_| {})?.check(
        demand,
        None,
        interrupt,
        &mut |_| {},
    )?)
}

fn digitally(Instance { system, properties, .. }: &Instance, demand: Demand) -> Result<Answer, Stop> {
    let (digital, interrupt) = (Digital::new(system, Some(&properties[0]))?, &Interrupt::default());
    digital.check(&mut digital.explore(false, interrupt, &mut |_| {})?, demand, interrupt, &mut |_| {})
}

/// A closed automaton with the variable `s` and the clock `x`. It may also read the clock `other`. Unless it `may_lock`,
/// the first command of each location resets the clock, so that time can always pass.
fn module(random: &mut SmallRng, [s, x, other]: [&str; 3], may_lock: bool) -> String {
    let ceilings: Vec<Option<u32>> =
        (0..4).map(|_| random.random_bool(0.8).then(|| random.random_range(1..4))).collect();
    let (mut invariant, mut commands) = (String::from("true"), String::new());
    for (location, ceiling) in ceilings.iter().enumerate() {
        invariant.extend(ceiling.map(|ceiling| format!(" & ({s}={location} => {x}<={ceiling})")));
        // The first command of a location is enabled before time stops there.
        for index in 0..random.random_range(1..4) {
            let (least, other_bound) =
                (random.random_range(0..=ceiling.unwrap_or(3)), random.random_range(0..4));
            let extra = [
                format!(" & {other}<={other_bound}"),
                format!(" & {other}>={other_bound}"),
                format!(" & {x}<={least}"),
            ];
            let extra = extra.choose(random).filter(|_| index > 0).map_or("", String::as_str);
            let action = if index > 0 && random.random_bool(0.2) { "a" } else { "" };
            let weights = *["1", "0.5,0.5", "0.1,0.9", "0.3,0.7"].choose(random).expect("there are options");
            let is_free = may_lock || index > 0;
            let branch = |weight| {
                let next = random.random_range(0..4);
                let can_keep = ceilings[next].is_none_or(|next| ceiling.is_some_and(|own| own <= next));
                let value = u32::from(is_free && random.random_bool(0.3));
                let reset = if is_free && can_keep && random.random_bool(0.6) {
                    String::new()
                } else {
                    format!(" & ({x}'={value})")
                };
                format!("{weight} : ({s}'={next}){reset}")
            };
            let branches: Vec<_> = weights.split(',').map(branch).collect();
            commands +=
                &format!("  [{action}] {s}={location} & {x}>={least}{extra} -> {};\n", branches.join(" + "));
        }
    }
    format!(
        "module m{s}\n  {s} : [0..3];\n  {x} : clock;\n  invariant {invariant} endinvariant\n{commands}endmodule\n"
    )
}

fn network(random: &mut SmallRng, may_lock: bool) -> String {
    format!("pta\n{}{}", module(random, ["s", "x", "y"], may_lock), module(random, ["t", "y", "x"], may_lock))
}

#[test]
fn zones_own_up_to_each_time_lock_that_digital_clocks_find() {
    let (mut locked, mut clean, interrupt) = (0, 0, &Interrupt::default());
    for random in &mut generators(300).collect::<Vec<_>>() {
        let model = network(random, true);
        let Instance { system, properties, .. } = &instance(&model, "Pmax=? [F<=1 s=3]");
        let digital = Digital::new(system, Some(&properties[0])).unwrap();
        let zones = Timed::new(system, &properties[0], interrupt, &mut |_| {}).map(|it| it.assumptions);
        if digital.explore(false, interrupt, &mut |_| {}).is_ok() {
            assert!(zones.is_ok(), "{model}");
            clean += 1;
        } else {
            assert!(!zones.is_ok_and(|assumptions| assumptions.is_empty()), "{model}");
            locked += 1;
        }
    }
    assert!(locked > 0 && clean > 0, "{locked} and {clean}");
}

#[test]
fn zones_agree_with_digital_clocks() {
    let (mut cases, mut settled, mut between) = (0, 0, 0);
    for random in &mut generators(300).collect::<Vec<_>>() {
        let model = network(random, false);
        let paths =
            ["F s=3", "F<=4 s=3 & t=2", "F<=3 t=3", "t!=2 U s=3", "G<=3 s!=3", "t!=1 U<=4 s=2", "G s+t!=5"];
        let optimum = if random.random() { "min" } else { "max" };
        let property = format!("P{optimum}=? [{}]", paths.choose(random).expect("there are options"));
        let (instance, context) = (instance(&model, &property), format!("{model}\n{property}"));
        let [zones, digital] = [by_zones, digitally].map(|engine| engine(&instance, DEMAND).expect(&context));
        let are_final = agree(&zones, &digital, &context);
        assert!(are_final || !property.contains("<="), "{context}");
        settled += usize::from(are_final);
        between += usize::from(are_final && zones.bounds.lower > 0.0 && zones.bounds.upper < 1.0);
        cases += 1;
    }
    assert!(10 * settled >= 8 * cases && 8 * between >= cases, "{between} and {settled} of {cases}");
}

fn automaton(invariant: &str, commands: &str, property: &str) -> Instance {
    let rewards = "rewards true : 1; endrewards";
    instance(
        &format!(
            "pta module m s : [0..2]; x : clock; invariant {invariant} endinvariant {commands} endmodule {rewards}"
        ),
        property,
    )
}

fn refusal(result: Result<Answer, Stop>) -> String {
    let Err(Stop::Refused(refusal)) = result else { panic!("{result:?}") };
    format!("{} {}", refusal.message, refusal.notes.concat())
}

const EXACTLY: Demand = Demand { exact: true, ..DEMAND };

#[test]
fn strict_bounds_count() {
    for (guard, deadline, value) in
        [("x>=2", "<=4", "3/4"), ("x>2", "<=4", "1/2"), ("x>=2", "<4", "1/2"), ("x>2", "<=2", "0")]
    {
        let commands = format!("[] s=0 & {guard} -> 0.5 : (s'=1) + 0.5 : (x'=0);");
        let instance = automaton("s=0 => x<=3", &commands, &format!("Pmax=? [F{deadline} s=1]"));
        assert_eq!(by_zones(&instance, EXACTLY).unwrap().exact.as_deref(), Some(value), "{guard} {deadline}");
    }
}

#[test]
fn rewards_come_from_digital_clocks_unless_a_bound_is_strict() {
    let retry = |guard: &str, property| {
        automaton("s=0 => x<=30", &format!("[] s=0 & {guard} -> 0.25 : (s'=1) + 0.75 : (x'=0);"), property)
    };
    for (property, value) in [("Rmin=? [F s=1]", "80"), ("Rmax=? [F s=1]", "120")] {
        assert_eq!(digitally(&retry("x>=20", property), EXACTLY).unwrap().exact.as_deref(), Some(value));
    }
    for guard in ["x>20", "!(x<=20)", "x!=20"] {
        assert!(refusal(digitally(&retry(guard, "Rmin=? [F s=1]"), DEMAND)).contains("strict"));
    }
}

#[test]
fn a_time_lock_is_refused_with_its_state() {
    let commands = "[] s=0 & x<=4 -> (s'=1); [] s=1 & x<=2 -> (s'=2);";
    for (invariant, state) in [("s=1 => x<=5", "s=1, 2<x<=4"), ("s=1 => x<=2", "s=1, 2<x<=4")] {
        let instance = automaton(invariant, commands, "Pmax=? [F s=2]");
        let [zones, digital] = [by_zones, digitally].map(|engine| refusal(engine(&instance, DEMAND)));
        assert!(zones.contains("time-lock") && zones.contains(state), "{zones}");
        assert!(digital.contains("time-lock") && digital.contains("s=1"), "{digital}");
    }
}

#[test]
fn an_adversary_gains_nothing_by_stopping_time() {
    let commands = "[] s=0 -> true; [] s=0 & x=1 -> 0.5 : (s'=1) + 0.5 : (s'=2);";
    let ask = |property| automaton("s=0 => x<=1", commands, property);
    for engine in [by_zones, digitally] {
        assert_eq!(engine(&ask("Pmin=? [F<=1 s=1]"), EXACTLY).unwrap().exact.as_deref(), Some("1/2"));
        assert_eq!(engine(&ask("Pmax=? [G<=1 s!=1]"), EXACTLY).unwrap().exact.as_deref(), Some("1/2"));
        let answer = engine(&ask("Pmin=? [F s=1]"), DEMAND).unwrap();
        assert!(answer.bounds.lower <= 0.5 && 0.5 <= answer.bounds.upper, "{answer:?}");
        assert_ne!(engine(&ask("P>=0.5 [F s=1]"), DEMAND).unwrap().status, Status::Violated);
    }
    assert_eq!(by_zones(&ask("Pmin=? [F s=1]"), EXACTLY).unwrap().exact.as_deref(), Some("1/2"));
}

#[test]
fn an_adversary_may_loop_for_ever_if_time_passes() {
    let instance = automaton("s=0 => x<=2", "[] s=0 & x>=1 -> (x'=0); [] s=0 -> (s'=1);", "Pmin=? [F s=1]");
    for engine in [by_zones, digitally] {
        assert_eq!(engine(&instance, EXACTLY).unwrap().exact.as_deref(), Some("0"));
    }
}

#[test]
fn adversaries_that_stop_time_decide_nothing() {
    let ask = |chance: &str, property| {
        let commands =
            format!("[] s=0 -> 1-{chance} : (s'=2) + {chance} : (s'=1); [] s=1 -> true; [] s=1 -> (s'=2);");
        digitally(&automaton("s<2 => x<=1", &commands, property), DEMAND).unwrap()
    };
    assert_eq!(ask("0.0000001", "Pmin=? [F s=2]").bounds.upper, 1.0);
    for property in ["Pmin<0.99 [F s=2]", "Rmax>5 [F s=2]"] {
        assert_ne!(ask("0.05", property).status, Status::Holds, "{property}");
    }
}

#[test]
fn a_loop_that_forgets_its_reset_is_a_time_lock() {
    let commands = "[] s=0 -> 0.25 : (s'=1) + 0.75 : (s'=2); [] s=2 -> true;";
    for property in ["Pmin=? [F s=1]", "Pmax=? [F s=1]", "Pmin=? [F<=5 s=1]", "Pmax=? [F<=5 s=1]"] {
        for engine in [by_zones, digitally] {
            let refusal = refusal(engine(&automaton("s!=1 => x<=1", commands, property), DEMAND));
            assert!(refusal.contains("time-lock") && refusal.contains("s=2"), "{property}: {refusal}");
        }
    }
}

/// Each gamble is better for some adversary than the fair coin, but may lead to `s=4`. Once `x>1`, that must go on to
/// the loop at `s=2`.
#[test]
fn no_adversary_risks_a_loop_that_stops_time() {
    for (guard, values) in [("x>=2", ["1/2", "1/2"]), ("true", ["0", "1"])] {
        let model = format!(
            "pta module m s : [0..4]; x : clock; invariant x<=3 endinvariant
             [] s=0 -> 0.5 : (s'=1) + 0.5 : (s'=3);
             [] s=0 & {guard} -> 0.9 : (s'=1) + 0.1 : (s'=4);
             [] s=0 & {guard} -> 0.9 : (s'=3) + 0.1 : (s'=4);
             [] s=4 & x<=1 -> (s'=3);
             [] s=4 & x<=1 -> (s'=1);
             [] s=4 -> (s'=2);
             [] s=2 -> true;
             [] s=3 & x>=1 -> (x'=0);
             endmodule"
        );
        for path in ["F s=1", "F<=5 s=1"] {
            for (optimum, value) in ["min", "max"].into_iter().zip(values) {
                let instance = instance(&model, &format!("P{optimum}=? [{path}]"));
                assert_eq!(
                    by_zones(&instance, EXACTLY).unwrap().exact.as_deref(),
                    Some(value),
                    "{model} {optimum} {path}"
                );
            }
        }
    }
}

#[test]
fn a_time_lock_after_the_deadline_counts() {
    let commands = "[] s=0 -> (s'=1); [] s=0 -> (s'=2); [] s=2 & x>=3 -> true;";
    let instance = automaton("(s=0 => x<=1) & (s=2 => x<=3)", commands, "Pmin=? [F<=2 s=1]");
    assert_eq!(by_zones(&instance, EXACTLY).unwrap().exact.as_deref(), Some("1"));
    assert!(refusal(digitally(&instance, DEMAND)).contains("s=2"));
}

/// The loop at `s=2` resets `y`, but needs `x>=3` for that, and time stops at `y=1`. So the gamble is allowed just if it
/// sets `x` to 2 or more.
#[test]
fn a_loop_whose_reset_is_out_of_reach_stops_time() {
    for (start, value) in [(0, "1/2"), (1, "1/2"), (2, "9/10")] {
        let model = format!(
            "pta module m s : [0..2]; x : clock; y : clock; invariant (s=0 => x<=0) & (s=2 => y<=1) endinvariant
             [] s=0 -> 0.5 : (s'=1) + 0.5 : (s'=2) & (x'=3);
             [] s=0 -> 0.9 : (s'=1) + 0.1 : (s'=2) & (x'={start});
             [] s=2 -> true;
             [] s=2 & x>=3 -> (y'=0);
             endmodule"
        );
        for property in ["Pmax=? [F s=1]", "Pmax=? [F<=5 s=1]"] {
            let answer = by_zones(&instance(&model, property), EXACTLY).unwrap();
            assert_eq!(answer.exact.as_deref(), Some(value), "{start} {property}");
        }
    }
}

/// `x` must pass 0 before each reset, so every turn takes time, but all of them together take less than 1.
#[test]
fn a_loop_of_ever_shorter_turns_is_a_time_lock() {
    let model = "pta module m s : [0..1]; x : clock; y : clock; invariant y<1 endinvariant
                 [] x>0 -> (x'=0);
                 [] y>=1 -> (y'=0);
                 endmodule";
    assert!(refusal(by_zones(&instance(model, "Pmax=? [F s=1]"), DEMAND)).contains("time-lock"));
}

#[test]
fn a_property_may_read_a_clock_and_a_guard_compare_two() {
    // A try takes from 2 to 3, and `all` is never reset. So `all - x` is the time of the last failure.
    let model = "pta module m s : [0..2]; x : clock; all : clock; invariant s=0 => x<=3 endinvariant
        [] s=0 & x>=2 & all-x<5 -> 0.5 : (s'=1) + 0.5 : (x'=0);
        [] s=0 & x>=2 & all-x>=5 -> (s'=2); endmodule";
    for (property, value) in [
        ("Pmax=? [ F s=1 ]", "7/8"),
        ("Pmin=? [ F s=1 ]", "3/4"),
        ("Pmax=? [ F s=1 & all<=4 ]", "3/4"),
        ("Pmax=? [ F s=1 & all<4 ]", "1/2"),
        ("Pmin=? [ all<=5 U s=1 ]", "1/2"),
        ("Pmin=? [ F s=0 & all>3 ]", "1/2"),
    ] {
        let answer = by_zones(&instance(model, property), EXACTLY).unwrap();
        assert_eq!(answer.exact.as_deref(), Some(value), "{property}");
    }
}
