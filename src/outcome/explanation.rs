//! Why a result is what it is: the likeliest runs under the worst adversary.

use abstraction::{Integer, NamedValue, Pick, Picked, Run};
use frontend::Input;
use frontend::cfg::{self, Role};
use frontend::system::System;
use games::{Bounds, Direction, Game, NodeId, Objective, Query};
use indexmap::IndexMap;

use super::timeline::Timeline;

/// Of a longer block of memory, just the start is shown.
const MOST_BYTES_SHOWN: usize = 16;
const FEWEST_BYTES_FOLDED: usize = 5;

#[derive(Debug)]
pub(crate) struct Explanation {
    pub(crate) sought: Sought,
    /// The likeliest come first.
    pub(crate) runs: Vec<Run>,
    /// What they are runs of, which a replay must build.
    pub(crate) built: Built,
    /// The functions with no body, which a replay must define. Each key is the linker's name for one.
    pub(crate) stubs: IndexMap<String, String>,
    /// Whether the program looks up hosts, which a replay must not do for real.
    pub(crate) resolves: bool,
    /// Whether the entry function returns a value, which is then the exit status.
    pub(crate) has_status: bool,
}

/// What the front end was given.
#[derive(Clone, Debug)]
pub(crate) enum Built {
    Program(Box<Input>),
    System(Box<System>),
}

/// Which runs tell most about a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sought {
    Reaching,
    Missing,
    Unsafe,
    Safe,
    /// Those that miss the target, and so make an expectation infinite.
    NeverReaching,
    /// For any other expectation.
    Any,
}

impl Sought {
    /// A threshold is explained by the runs that count against it.
    pub(crate) fn of(query: &Query, bounds: Bounds) -> Self {
        match (&query.objective, query.direction) {
            (Objective::Reach, Direction::Minimise) if query.threshold.is_some() => Self::Missing,
            (Objective::Reach, _) => Self::Reaching,
            (Objective::Avoid, Direction::Minimise) => Self::Unsafe,
            (Objective::Avoid, Direction::Maximise) => Self::Safe,
            (Objective::RewardToGoal, _) if bounds.lower.is_infinite() => Self::NeverReaching,
            _ => Self::Any,
        }
    }

    pub(crate) fn ends(self) -> &'static [NodeId] {
        match self {
            Self::Reaching | Self::Unsafe => &[Game::GOAL],
            Self::Missing | Self::Safe | Self::NeverReaching => &[Game::MISS],
            Self::Any => &[Game::GOAL, Game::MISS],
        }
    }

    pub(crate) fn wording(self) -> &'static str {
        match self {
            Self::Reaching => "runs that reach the target",
            Self::Missing | Self::NeverReaching => "runs that miss the target",
            Self::Unsafe => "runs that break the condition",
            Self::Safe => "runs that keep the condition",
            Self::Any => "runs",
        }
    }

    /// Bounds on the probability of all such runs together, given the `bounds` on the property.
    pub(crate) fn total(self, bounds: Bounds) -> Bounds {
        match self {
            Self::Reaching | Self::Safe => bounds,
            Self::Missing | Self::Unsafe => Bounds { lower: 1.0 - bounds.upper, upper: 1.0 - bounds.lower },
            Self::NeverReaching => Bounds { lower: 0.0, upper: 1.0 },
            Self::Any => Bounds { lower: 1.0, upper: 1.0 },
        }
    }
}

impl Explanation {
    /// None for a run of one program.
    pub(crate) fn timeline<'r>(&'r self, run: &'r Run) -> Option<Timeline<'r>> {
        if let Built::System(system) = &self.built { Some(Timeline::new(system, run)) } else { None }
    }

    /// A lower bound on the probability of the first `count` runs, as a share of that of all sought runs.
    pub(crate) fn coverage(&self, count: usize, bounds: Bounds) -> f64 {
        let sum: f64 = self.runs.iter().take(count).map(|run| run.log_probability.exp()).sum();
        if sum > 0.0 { (sum / self.sought.total(bounds).upper).min(1.0) } else { 0.0 }
    }
}

/// The choices of a run on which the property may depend.
pub(crate) fn steps(run: &Run) -> impl Iterator<Item = &Pick> {
    run.picks.iter().filter(|pick| pick.matters)
}

/// If the run never ends, how many of its last [`steps`] can repeat for ever. A loop may have none.
pub(crate) fn repeated_steps(run: &Run) -> Option<usize> {
    Some(run.picks[run.loop_start?..].iter().filter(|pick| pick.matters).count())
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
        (Role::Pointer(_), Picked::Bytes(_)) => format!("what {name}() points to"),
        (Role::Draw | Role::Result | Role::Pointer(_) | Role::Stop, _) => format!("{name}()"),
        (Role::Argument(index), _) => format!("what {name}() writes through argument {}", index + 1),
        (Role::Errno, _) => format!("errno after {name}()"),
        (Role::Parameter { index, .. }, _) => format!("argument {} of {name}()", index + 1),
        (Role::Uninitialised, _) => format!("uninitialised {name}"),
        (Role::Changed, _) => format!("extern {name} after the call"),
        (Role::Undefined, _) => format!("extern {name}"),
    }
}

/// How it comes out.
pub(crate) fn outcome(pick: &Pick) -> String {
    match &pick.what {
        Picked::Coin { value, .. } => value.to_string(),
        Picked::Below { .. } if let Some(index) = returned_argument(pick) => {
            format!("argument {}", index + 1)
        }
        Picked::Below { value, .. }
            if pick.label.as_ref().is_some_and(|label| matches!(label.role, Role::Pointer(_))) =>
        {
            if *value == 0 { "null" } else { "not null" }.to_owned()
        }
        Picked::Below { value, .. } => value.to_string(),
        &Picked::Any(value) => integer(value),
        Picked::Bytes(bytes) => memory(bytes),
    }
}

/// The index of the argument that a function with no body returns, if that is what is picked.
pub(crate) fn returned_argument(pick: &Pick) -> Option<usize> {
    let (Role::Pointer(bits), &Picked::Below { value, .. }) = (pick.label.as_ref()?.role, &pick.what) else {
        return None;
    };
    (0..32).filter(|index| bits >> index & 1 == 1).nth(value.checked_sub(2)? as usize)
}

/// Such as `{[20] 63 00*97 ...}`, with 97 equal bytes. Zeros at the end are left out, and so are those at the start of a long block.
fn memory(bytes: &[u8]) -> String {
    let is_set = |&byte: &u8| byte != 0;
    let end = bytes.iter().rposition(is_set).map_or(1, |last| last + 1).min(bytes.len());
    let start = bytes.iter().position(is_set).filter(|_| end > MOST_BYTES_SHOWN).unwrap_or(0);
    let mut words = bytes[start..end].chunk_by(u8::eq).flat_map(|run| match run.len() {
        ..FEWEST_BYTES_FOLDED => vec![format!("{:02x}", run[0]); run.len()],
        count => vec![format!("{:02x}*{count}", run[0])],
    });
    let shown = Vec::from_iter(words.by_ref().take(MOST_BYTES_SHOWN));
    let (offset, rest) = (
        (start > 0).then(|| format!("[{start}]")),
        (words.next().is_some() || end < bytes.len()).then(|| "...".to_owned()),
    );
    let words = offset.into_iter().chain(shown).chain(rest);
    format!("{{{}}}", words.collect::<Vec<_>>().join(" "))
}

/// Such as `tries = 2`.
pub(crate) fn equation(held: &NamedValue) -> String {
    format!("{} = {}", held.name, integer(held.value))
}

/// An unsigned value that no `int` holds is more likely a pattern of bits than a count.
fn integer(Integer { bits, width, signed }: Integer) -> String {
    match bits {
        _ if signed => cfg::signed(bits, width).to_string(),
        0x8000_0000.. => format!("{bits:#x}"),
        _ => bits.to_string(),
    }
}

/// The probability of the outcome, if it is one of a coin or of a draw among a few values.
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
