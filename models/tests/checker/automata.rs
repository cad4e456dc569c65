//! Markov automata.

use games::Status;
use models::Stop;
use models::check::Answer;
use models::explicit::Needs;

use crate::support::{answer, explore, instance};

/// After a wait at the rate 1, the adversary picks one stage at the rate 2, or two at the rate 3. Then it starts again.
const FERRY: &str = "ma module m s : [0..5];
    <> s=0 -> 1 : (s'=1);
    [short] s=1 -> (s'=2);
    [long] s=1 -> (s'=3);
    <> s=1 -> 9 : (s'=5);
    <> s=2 -> 2 : (s'=5);
    <> s=3 -> 3 : (s'=4);
    <> s=4 -> 3 : (s'=5);
    [] s=5 -> (s'=0);
    endmodule
    rewards s=0 : 2; s=1 : 100; [short] true : 5; endrewards";

fn check(model: &str, property: &str, exact: bool) -> Result<Answer, Stop> {
    let instance = instance(model, property)?;
    answer(&mut explore(&instance, &Needs::of(&instance.properties))?, &instance.properties[0], exact)
}

#[track_caller]
fn assert_near(Answer { status, bounds, .. }: Answer, value: f64) {
    assert_eq!(status, Status::Converged);
    assert!(bounds.lower - 1e-9 <= value && value <= bounds.upper + 1e-9, "{bounds:?} misses {value}");
}

#[test]
fn a_state_with_a_choice_takes_no_time_and_ignores_its_rates() {
    for (property, value) in [
        ("Tmin=? [ F s=5 ]", "3/2"),
        ("Tmax=? [ F s=5 ]", "5/3"),
        ("Rmin=? [ F s=5 ]", "2"),
        ("Rmax=? [ F s=5 ]", "7"),
        ("Smin=? [ s=0 ]", "3/5"),
        ("Smax=? [ s=0 ]", "2/3"),
        ("Smax=? [ s=1 ]", "0"),
        ("Rmin=? [ S ]", "6/5"),
        ("Rmax=? [ S ]", "14/3"),
    ] {
        assert_eq!(check(FERRY, property, true).unwrap().exact.unwrap(), value, "{property}");
    }
}

#[test]
fn the_best_choice_depends_on_the_time_that_is_left() {
    const POINTS: u32 = 100_000;
    let value = |better: fn(f64, f64) -> f64| {
        let density = |left: f64| {
            let (short, long) = (1.0 - (-2.0 * left).exp(), 1.0 - (-3.0 * left).exp() * (1.0 + 3.0 * left));
            (left - 3.0).exp() * better(short, long)
        };
        let step = 3.0 / f64::from(POINTS);
        (0..POINTS).map(|point| step * density(step * (f64::from(point) + 0.5))).sum::<f64>()
    };
    let (least, most) = (value(f64::min), value(f64::max));
    for (property, value) in [
        ("Pmax=? [ F<=3 s=5 ]", most),
        ("Pmin=? [ F<=3 s=5 ]", least),
        ("Pmax=? [ G<=3 s!=5 ]", 1.0 - least),
        ("Pmin=? [ G<=3 s!=5 ]", 1.0 - most),
    ] {
        assert_near(check(FERRY, property, false).unwrap(), value);
    }
}

#[test]
fn a_run_that_stops_time_misses_a_deadline_and_is_otherwise_refused() {
    let model = "ma module m s : [0..2];
        <> s=0 -> 0.5 : (s'=1) + 0.5 : (s'=2); [] s=1 -> true; <> s=2 -> true; endmodule";
    assert_near(check(model, "Pmax=? [ F<=1 s=2 ]", false).unwrap(), (1.0 - (-1f64).exp()) / 2.0);
    for property in
        ["Pmax=? [ G<=1 s!=2 ]", "Pmin=? [ G<=1 s!=2 ]", "Pmax=? [ F[1,2] s=2 ]", "Smax=? [ s=2 ]"]
    {
        let Err(Stop::Refused(error)) = check(model, property, false) else { panic!("{property}") };
        assert!(error.message.contains("needs time to pass"), "{error:?}");
        assert_eq!(error.notes, ["in the state (s=1)"]);
    }
}
