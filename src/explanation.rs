//! Why a result is what it is: the likeliest runs under the worst adversary.

use abstraction::{Pick, Picked, Run};
use frontend::cfg::{Role, signed};
use games::{Bounds, Direction, Game, NodeId, Objective, Query};
use indexmap::{IndexMap, IndexSet};

/// Of a longer block of memory, just the start is shown.
const MOST_BYTES_SHOWN: usize = 16;

#[derive(Debug)]
pub(crate) struct Explanation {
    pub(crate) sought: Sought,
    /// The likeliest foremost.
    pub(crate) runs: Vec<Run>,
    /// The functions with no body, for which a replay needs stubs.
    pub(crate) bodiless: IndexSet<String>,
}

/// Which runs tell most about a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sought {
    Reaching,
    Missing,
    Unsafe,
    Safe,
    /// For an expectation.
    Any,
}

impl Sought {
    /// A threshold is explained by the runs that count against it.
    pub(crate) fn of(query: &Query) -> Self {
        match (&query.objective, query.direction) {
            (Objective::Reach, Direction::Minimise) if query.threshold.is_some() => Self::Missing,
            (Objective::Reach, _) => Self::Reaching,
            (Objective::Avoid, Direction::Minimise) => Self::Unsafe,
            (Objective::Avoid, Direction::Maximise) => Self::Safe,
            _ => Self::Any,
        }
    }

    pub(crate) fn ends(self) -> &'static [NodeId] {
        match self {
            Self::Reaching | Self::Unsafe => &[Game::GOAL],
            Self::Missing | Self::Safe => &[Game::MISS],
            Self::Any => &[Game::GOAL, Game::MISS],
        }
    }

    pub(crate) fn wording(self) -> &'static str {
        match self {
            Self::Reaching => "runs that reach the target",
            Self::Missing => "runs that miss the target",
            Self::Unsafe => "runs that break the condition",
            Self::Safe => "runs that keep the condition",
            Self::Any => "runs",
        }
    }

    /// The most probability that all such runs can have.
    fn total(self, bounds: Bounds) -> f64 {
        match self {
            Self::Reaching | Self::Safe => bounds.upper,
            Self::Missing | Self::Unsafe => 1.0 - bounds.lower,
            Self::Any => 1.0,
        }
    }
}

impl Explanation {
    /// The share of the probability of all sought runs that these have, at the least.
    pub(crate) fn coverage(&self, bounds: Bounds) -> f64 {
        let sum: f64 = self.runs.iter().map(|run| run.log_probability.exp()).sum();
        if sum > 0.0 { (sum / self.sought.total(bounds)).min(1.0) } else { 0.0 }
    }

    /// The adversary's choices that matter, by their lines, each with its outcomes in the runs.
    pub(crate) fn adversary(&self) -> IndexMap<(&str, u32, String), IndexSet<String>> {
        let mut choices: IndexMap<_, IndexSet<_>> = IndexMap::new();
        for pick in self.runs.iter().flat_map(steps).filter(|pick| !is_drawn(pick)) {
            choices.entry((&*pick.file, pick.line, subject(pick))).or_default().insert(outcome(pick));
        }
        choices
    }
}

/// The choices of a run on which the property may depend.
pub(crate) fn steps(run: &Run) -> impl Iterator<Item = &Pick> {
    run.picks.iter().filter(|pick| pick.matters)
}

pub(crate) fn is_drawn(pick: &Pick) -> bool {
    matches!(pick.what, Picked::Coin { .. } | Picked::Below { drawn: true, .. })
}

/// What is chosen, such as `coin(0.1)`.
pub(crate) fn subject(pick: &Pick) -> String {
    let Some(label) = &pick.label else { return "an unset value".into() };
    let name = &label.name;
    match (label.role, &pick.what) {
        (Role::Draw, Picked::Coin { heads, .. }) => format!("{name}({})", rounded(*heads)),
        (Role::Draw, &Picked::Below { count, .. }) if count <= i32::MAX as u64 => format!("{name}({count})"),
        (Role::Result, Picked::Bytes(_)) => format!("what {name}() returns"),
        (Role::Draw | Role::Result | Role::Stop, _) => format!("{name}()"),
        (Role::Argument(index), _) => format!("what {name}() writes through argument {}", index + 1),
        (Role::Errno, _) => format!("errno after {name}()"),
        (Role::Uninitialised, _) => format!("uninitialised {name}"),
    }
}

/// How it comes out. The CFG has no signs, so a value with its top bit set is given both ways.
pub(crate) fn outcome(pick: &Pick) -> String {
    match &pick.what {
        Picked::Coin { value, .. } => value.to_string(),
        Picked::Below { value, .. } => value.to_string(),
        &Picked::Any { value, width } if width > 1 && signed(value, width) < 0 => {
            format!("{value:#x} ({})", signed(value, width))
        }
        Picked::Any { value, .. } => value.to_string(),
        Picked::Bytes(bytes) => {
            let used = bytes.iter().rposition(|&byte| byte != 0).map_or(1, |last| last + 1).min(bytes.len());
            let shown: Vec<_> =
                bytes[..used.min(MOST_BYTES_SHOWN)].iter().map(|byte| format!("{byte:02x}")).collect();
            format!("{{{}{}}}", shown.join(" "), if shown.len() < bytes.len() { " ..." } else { "" })
        }
    }
}

/// The probability of the outcome, if it is one of a coin or of a narrow draw.
pub(crate) fn chance(pick: &Pick) -> Option<f64> {
    match pick.what {
        Picked::Coin { heads, value } => Some(if value { heads } else { 1.0 - heads }),
        Picked::Below { count, drawn: true, .. } if count <= 16 => Some(1.0 / count as f64),
        _ => None,
    }
}

/// Four significant digits.
pub(crate) fn rounded(number: f64) -> String {
    let short: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    if short == 0.0 || (1e-4..1e9).contains(&short) { short.to_string() } else { format!("{short:e}") }
}

/// A run's probability, which may be below the least double.
pub(crate) fn probability(run: &Run) -> String {
    let decades = run.log_probability / std::f64::consts::LN_10;
    if decades > -300.0 {
        rounded(run.log_probability.exp())
    } else {
        format!("{}e{}", rounded(10_f64.powf(decades - decades.floor())), decades.floor())
    }
}
