//! The properties that are asked of a program, and what its native runs demand of the answers.
//!
//! Anything may follow undefined behaviour. So an interval must hold both the value where each such run counts
//! the least, and the value where each counts the most.

use dashu::rational::RBig;
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::tree::{Ending, Run, Tree};
use crate::Verdict;
use crate::prover::Answer;
use crate::value::Value;

/// What a run is worth.
#[derive(Clone, Copy)]
enum Target {
    Undefined,
    /// One of the other labels.
    Label(&'static str),
    SumIs(u32),
    StatusIs(u32),
    /// The expected value of the three lowest bits of `sum`.
    LowBits,
}

/// A property, with the limits that the native runs put on its answer.
pub(super) struct Question {
    pub(super) property: String,
    /// The lower bound must not be above this, nor the upper one below `greatest`.
    least: Value,
    greatest: Value,
    /// For a threshold, whether it may be said to hold, and whether to be violated.
    verdicts: Option<(bool, bool)>,
    /// Whether an answer that is `unknown` falls short. After undefined behaviour it may be the right one.
    pub(super) should_converge: bool,
}

/// Whether there is undefined behaviour, one other value, and a threshold that ties with the native value.
pub(super) fn ask(rng: &mut SmallRng, tree: &Tree, is_open: bool) -> [Question; 3] {
    let ends = tree.runs().into_iter().filter_map(|run| match run.ending {
        Ending::End { status, sum } => Some((status, sum)),
        _ => None,
    });
    let (status, sum) = ends.collect::<Vec<_>>().choose(rng).copied().unwrap_or_default();
    let at_end = [Target::SumIs(sum), Target::SumIs(sum), Target::StatusIs(status)];
    let label = Target::Label(["end", "end", "error", "abort"].choose(rng).expect("there are labels"));
    let value = *[at_end[0], at_end[2], Target::LowBits, label].choose(rng).expect("there are targets");
    let threshold = *at_end.choose(rng).expect("there are targets");
    [
        Question::new(Target::Undefined, true, tree, is_open),
        Question::new(value, rng.random(), tree, is_open),
        Question::threshold(threshold, rng.random_bool(0.7), tree, is_open),
    ]
}

impl Target {
    fn formula(self) -> String {
        match self {
            Self::Undefined => "=? [ F \"ub\" ]".into(),
            Self::Label(label) => format!("=? [ F \"{label}\" ]"),
            Self::SumIs(sum) => format!(" sum == {sum}u"),
            Self::StatusIs(status) => format!(" exit_status == {status}"),
            Self::LowBits => " sum % 8".into(),
        }
    }

    /// The least and the most. Every signed overflow of a fragment flows into `sum`.
    fn worth(self, Run { ending, overflowed }: Run) -> [u32; 2] {
        let is_met = match (self, ending) {
            (Self::Undefined, _) => overflowed || ending == Ending::Undefined,
            (Self::LowBits, Ending::End { sum, .. }) if !overflowed => return [sum % 8; 2],
            (Self::LowBits, Ending::End { .. } | Ending::Undefined) => return [0, 7],
            (_, Ending::Undefined) => return [0, 1],
            (Self::SumIs(_), Ending::End { .. }) if overflowed => return [0, 1],
            (Self::SumIs(wanted), Ending::End { sum, .. }) => sum == wanted,
            (Self::StatusIs(wanted), Ending::End { status, .. }) => status == wanted,
            (Self::Label("end"), Ending::End { .. })
            | (Self::Label("error"), Ending::Error)
            | (Self::Label("abort"), Ending::Abort) => true,
            _ => false,
        };
        [is_met.into(); 2]
    }

    fn range(self, maximises: bool, tree: &Tree) -> [RBig; 2] {
        let least = |runs: &Vec<Run>| runs.iter().map(|&run| self.worth(run)[0]).min().unwrap_or(0);
        let most = |runs: &Vec<Run>| runs.iter().map(|&run| self.worth(run)[1]).max().unwrap_or(0);
        [tree.value(maximises, &least), tree.value(maximises, &most)]
    }
}

impl Question {
    /// If the program `is_open`, the adversary may do better than the native runs, which bound it from one side.
    fn new(target: Target, maximises: bool, tree: &Tree, is_open: bool) -> Self {
        let [least, greatest] = target.range(maximises, tree).map(Value::Finite);
        let operator = if matches!(target, Target::LowBits) { 'E' } else { 'P' };
        Self {
            property: format!("{operator}{}{}", if maximises { "max" } else { "min" }, target.formula()),
            least: if is_open && maximises { Value::Infinite } else { least },
            greatest: if is_open && !maximises { Value::ZERO } else { greatest },
            verdicts: None,
            should_converge: matches!(target, Target::Undefined) || !tree.has_undefined(),
        }
    }

    /// `P<=` if `is_upper`, and else `P>=`. The limit is the tightest that the runs which end would allow.
    fn threshold(target: Target, is_upper: bool, tree: &Tree, is_open: bool) -> Self {
        let [least, greatest] = target.range(is_upper, tree);
        let counts = |&run: &Run| target.worth(run)[1] == 1 || !matches!(run.ending, Ending::End { .. });
        let (comparison, limit, may_hold) = match is_upper {
            true => ("<=", &least, tree.value(true, &|runs| runs.iter().any(counts).into()) == least),
            false => (">=", &greatest, least == greatest),
        };
        Self {
            property: format!("P{comparison}{limit}{}", target.formula()),
            verdicts: Some((may_hold, is_open)),
            should_converge: may_hold && !tree.has_undefined(),
            ..Self::new(target, is_upper, tree, is_open)
        }
    }

    pub(super) fn judge(&self, answer: &Answer) -> (Verdict, String) {
        let Self { property, least, greatest, verdicts, .. } = self;
        let covers = |[lower, upper]: &[Value; 2]| lower <= least && greatest <= upper;
        let (verdict, fault) = match (answer.status.as_str(), verdicts) {
            _ if !answer.bounds().is_some_and(|rounds| rounds.iter().all(covers)) => {
                (Verdict::Wrong, "the bounds of some round do not")
            }
            ("unknown", _) => (Verdict::Unconverged, "a gap remains"),
            ("converged", None) | ("holds", Some((true, _))) | ("violated", Some((_, true))) => {
                (Verdict::Converged, "")
            }
            _ => (Verdict::Wrong, "the status is wrong"),
        };
        (verdict, format!("{property} must reach down to {least} and up to {greatest}; {fault}: {answer}"))
    }
}
