//! The answer for `examples-c/ping.c` rests on each of the checks that it makes of a reply.

use dashu::rational::RBig;

use crate::common::{Interval, Value, finish, qprover};

const PING: &str = include_str!("../../examples-c/ping.c");

/// The bounds on `Pmax fail` with the condition `check` made false.
fn without(check: &str) -> Interval {
    assert_eq!(PING.matches(check).count(), 1);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ping.c"), PING.replace(check, "0")).unwrap();
    let run =
        finish(&mut qprover(folder.path(), ["ping.c", "--prop", "Pmax fail", "--json", "--timeout", "120"]));
    assert_eq!(run.status, Some(0), "{run:?}");
    Interval::of_results(&run.stdout).remove(0)
}

fn per_mille(count: u32) -> RBig {
    RBig::from(count) / RBig::from(1000)
}

/// The chance that fewer than 2 of 5 requests count as answered, if each does not with probability `q`.
fn failure(q: RBig) -> Value {
    Value::Finite(q.pow(5) + RBig::from(5) * (RBig::ONE - &q) * q.pow(4))
}

fn assert_moved_to(bounds: &Interval, value: &Value) {
    assert!(bounds.always_contains(value), "{bounds:?}");
    assert!(!bounds.always_contains(&failure(per_mille(352))), "{bounds:?}");
}

#[test]
fn without_the_type_check_a_reflected_request_counts() {
    assert_moved_to(&without("icp->icmp_type != ICMP_ECHOREPLY"), &failure(per_mille(352) * per_mille(950)));
}

#[test]
fn without_the_id_check_a_reply_to_another_ping_counts() {
    assert_moved_to(&without("ntohs(icp->icmp_id) != ident"), &failure(per_mille(352) * per_mille(750)));
}

#[test]
fn without_the_sequence_check_a_late_reply_counts() {
    /// The greatest chance of failure, by backward induction. A late reply answers the next request, whose
    /// own reply is then dropped unless it is late too.
    fn worst(requests: u32, wanted: u32, overdue: bool) -> RBig {
        if wanted == 0 || requests == 0 {
            return RBig::from(u32::from(wanted > 0));
        }
        let then = |answered: bool, late| worst(requests - 1, wanted - u32::from(answered || overdue), late);
        let held_up = then(false, true).max(then(true, false));
        per_mille(190) * then(false, false) + per_mille(162) * held_up + per_mille(648) * then(true, false)
    }
    assert_moved_to(&without("ntohs(icp->icmp_seq) != probe.seq"), &Value::Finite(worst(5, 2, false)));
}

#[test]
fn without_the_checksum_a_damaged_reply_counts() {
    assert_moved_to(&without("in_cksum(icp, len) != 0"), &failure(per_mille(307)));
}
