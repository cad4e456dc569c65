//! The trace of a run in words, as rows that any format can lay out.

use abstraction::{Pick, Run, TraceStep};
use frontend::system::NETWORK_FILE;
use games::Bounds;
use indexmap::{IndexMap, IndexSet};

use crate::outcome::explanation::{
    Explanation, Sought, chance, equation, is_drawn, outcome, probability, repeated_steps, rounded, steps,
    subject,
};

/// The longest sequence of choices that is recognised when it repeats.
const LONGEST_PERIOD: usize = 16;
/// Steps are folded into a remark if there are more than this many.
const FEWEST_FOLDED: usize = 2;
const MOST_OUTCOMES: usize = 4;
const MOST_CALLS: usize = 3;
const MOST_CHANGES: usize = 5;
/// Bounds that differ by less than this share give the same percentage.
const CLOSE: f64 = 1e-4;
const LOOP_STARTS: &str = "the loop starts";

#[derive(Default)]
pub(super) struct Row<'r> {
    /// A file and a line. A remark has none, nor has what a host does by itself.
    pub(super) place: Option<(&'r str, u32)>,
    pub(super) what: String,
    /// The calls that are under way and the variables' values, where they have changed since the row before.
    pub(super) context: String,
    /// Whether it is of a time line, so that `what` has columns.
    pub(super) is_timed: bool,
}

impl Row<'_> {
    fn remark(text: String) -> Self {
        Self { what: format!("({text})"), ..Self::default() }
    }
}

fn place(step: &TraceStep) -> (&str, u32) {
    (&step.file, step.line)
}

/// Whether two steps read the same.
fn alike(a: &Pick, b: &Pick) -> bool {
    a.what == b.what && a.label == b.label && place(&a.step) == place(&b.step)
}

/// The length of the sequence that repeats at the start of `picks`, and how many times it comes.
fn repetition(picks: &[&Pick]) -> (usize, usize) {
    let repeats = |period: usize| {
        let is_copy = |chunk: &&[&Pick]| chunk.iter().zip(picks).all(|(a, b)| alike(a, b));
        (period, picks.chunks_exact(period).take_while(is_copy).count())
    };
    let periods = (1..=LONGEST_PERIOD.min(picks.len() / 2)).rev().map(repeats);
    let worthwhile = periods.filter(|(period, times)| period * (times - 1) > FEWEST_FOLDED);
    worthwhile.max_by_key(|(period, times)| period * times).unwrap_or((1, 1))
}

/// `run` step by step, in about `most` rows. The steps that it shares with the start of `first` are left out.
pub(super) fn rows<'r>(
    explanation: &'r Explanation,
    run: &'r Run,
    first: Option<&Run>,
    most: usize,
) -> Vec<Row<'r>> {
    if let Some(rows) = timed_rows(explanation, run) {
        return abridge(rows, most);
    }
    let picks: Vec<&Pick> = steps(run).collect();
    let shared = first.into_iter().flat_map(steps).zip(&picks).take_while(|(a, b)| alike(a, b)).count();
    let (mut rest, cycle) = picks.split_at(picks.len() - repeated_steps(run).unwrap_or(0));
    let (mut rows, shared) = (vec![], shared.min(rest.len()));
    if shared > FEWEST_FOLDED {
        rows.push(Row::remark(format!("the first {shared} choices of run 1")));
        rest = &rest[shared..];
    }
    let mut calls: &[String] = &[];
    let mut row = |step: &'r TraceStep, what| {
        let has_moved = std::mem::replace(&mut calls, &step.calls) != step.calls;
        Row { place: Some(place(step)), what, context: context(step, has_moved), is_timed: false }
    };
    while !rest.is_empty() {
        let (period, times) = repetition(rest);
        for pick in &rest[..period] {
            rows.push(row(&pick.step, choice(pick)));
        }
        match (times, period) {
            (1, _) => {}
            (_, 1) => rows.push(Row::remark(format!("that choice, {times} times in all"))),
            _ => rows.push(Row::remark(format!("those {period} choices, {times} times in all"))),
        }
        rest = &rest[period * times..];
    }
    rows.extend(loop_remark(cycle));
    rows.extend(cycle.iter().map(|pick| row(&pick.step, choice(pick))));
    rows.push(row(&run.end, ending(explanation, run).into()));
    abridge(rows, most)
}

/// Such as `coin(0.1) is true, p = 0.1`.
pub(super) fn choice(pick: &Pick) -> String {
    let chance = chance(pick).map_or_else(String::new, |chance| format!(", p = {}", rounded(chance)));
    format!("{} is {}{chance}", subject(pick), outcome(pick))
}

/// The time line, if it is a run of a system.
fn timed_rows<'r>(explanation: &'r Explanation, run: &'r Run) -> Option<Vec<Row<'r>>> {
    let place = Some(place(&run.end)).filter(|it| it.0 != NETWORK_FILE);
    let last = Row { place, what: ending(explanation, run).into(), ..Row::default() };
    let timeline = explanation.timeline(run)?;
    let mut rows = super::timeline::rows(&timeline, last);
    if let Some(first) = timeline.loop_start {
        rows.insert(first, Row::remark(LOOP_STARTS.into()));
    }
    Some(rows)
}

/// The row before the choices of a `cycle`, if it has any.
fn loop_remark<'r>(cycle: &[&Pick]) -> Option<Row<'r>> {
    (!cycle.is_empty()).then(|| Row::remark(LOOP_STARTS.into()))
}

fn ending(explanation: &Explanation, run: &Run) -> &'static str {
    match explanation.sought {
        _ if repeated_steps(run) == Some(0) => "the run goes on for ever",
        _ if run.loop_start.is_some() => "the loop can repeat for ever",
        Sought::Reaching => "the target is reached",
        Sought::Missing | Sought::NeverReaching => "the target is missed",
        Sought::Unsafe => "the condition is broken",
        Sought::Any if run.reaches => "the target is reached",
        Sought::Safe | Sought::Any => "the run ends",
    }
}

fn context(step: &TraceStep, has_moved: bool) -> String {
    let calls = &step.calls[step.calls.len().saturating_sub(MOST_CALLS)..];
    let calls = (has_moved && calls.len() > 1).then(|| format!("in {}", calls.join(" > ")));
    let mut changes: Vec<_> = step.changes.iter().take(MOST_CHANGES).map(equation).collect();
    changes.extend((step.changes.len() > MOST_CHANGES).then(|| "...".to_owned()));
    let changes = (!changes.is_empty()).then(|| format!("with {}", changes.join(", ")));
    [calls, changes].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The start and the end of `rows`.
fn abridge(mut rows: Vec<Row>, most: usize) -> Vec<Row> {
    if let Some(extra @ 2..) = rows.len().checked_sub(most) {
        rows.splice(most / 2..most / 2 + extra, [Row::remark(format!("{extra} more rows"))]);
    }
    rows
}

/// The outcomes of each call or variable, in the order in which they come.
fn by_site<'r>(picks: impl Iterator<Item = &'r Pick>) -> IndexMap<((&'r str, u32), String), Vec<String>> {
    let mut sites = IndexMap::<_, Vec<_>>::new();
    for pick in picks {
        sites.entry((place(&pick.step), subject(pick))).or_default().push(outcome(pick));
    }
    sites
}

/// `run` with one row for each place that chooses, or its time line, in about `most` rows.
pub(super) fn by_place<'r>(explanation: &'r Explanation, run: &'r Run, most: usize) -> Vec<Row<'r>> {
    if let Some(rows) = timed_rows(explanation, run) {
        return abridge(rows, most);
    }
    let site = |((place, subject), outcomes): ((_, String), Vec<String>)| {
        let group = |same: &[String]| match same.len() {
            1 => same[0].clone(),
            times => format!("{} ({times} times)", same[0]),
        };
        let mut groups: Vec<_> =
            outcomes.chunk_by(PartialEq::eq).take(MOST_OUTCOMES + 1).map(group).collect();
        if let Some(extra) = groups.get_mut(MOST_OUTCOMES) {
            *extra = "...".into();
        }
        Row { place: Some(place), what: format!("{subject} is {}", groups.join(", ")), ..Row::default() }
    };
    let end = Row { place: Some(place(&run.end)), what: ending(explanation, run).into(), ..Row::default() };
    let picks: Vec<&Pick> = steps(run).collect();
    let (stem, cycle) = picks.split_at(picks.len() - repeated_steps(run).unwrap_or(0));
    let sites = |picks: &[&'r Pick]| by_site(picks.iter().copied()).into_iter().map(site).collect::<Vec<_>>();
    abridge(
        sites(stem).into_iter().chain(loop_remark(cycle)).chain(sites(cycle)).chain([end]).collect(),
        most,
    )
}

/// What the adversary does in all the runs, with one row for each place where it chooses.
pub(super) fn adversary(explanation: &Explanation, most: usize) -> Vec<Row<'_>> {
    let site = |((place, subject), outcomes): ((_, String), Vec<String>)| {
        let outcomes: IndexSet<String> = outcomes.into_iter().collect();
        let more = if outcomes.len() > MOST_OUTCOMES { " and others" } else { "" };
        let always = if outcomes.len() == 1 { "always " } else { "" };
        let outcomes: Vec<_> = outcomes.into_iter().take(MOST_OUTCOMES).collect();
        let what = format!("{subject} is {always}{}{more}", outcomes.join(" or "));
        Row { place: Some(place), what, ..Row::default() }
    };
    // A time line shows what it does to the network.
    let picks =
        explanation.runs.iter().flat_map(steps).filter(|pick| !is_drawn(pick) && pick.call.0 != NETWORK_FILE);
    abridge(by_site(picks).into_iter().map(site).collect(), most)
}

/// Such as `with probability 0.1, earning 5`.
pub(super) fn weight(explanation: &Explanation, run: &Run) -> String {
    let earned = (explanation.sought == Sought::Any).then(|| format!(", earning {}", rounded(run.reward)));
    format!("with probability {}{}", probability(run), earned.unwrap_or_default())
}

/// How much the first `count` runs cover, such as `52% of the probability of all runs`.
pub(super) fn coverage(explanation: &Explanation, count: usize, bounds: Bounds) -> String {
    let total = explanation.sought.total(bounds);
    let coverage = explanation.coverage(count, bounds);
    let is_bound = coverage == 0.0 || total.upper - total.lower > CLOSE * total.upper;
    let at_least = if is_bound { "at least " } else { "" };
    format!(
        "{at_least}{}% of the probability of all {}",
        rounded(100.0 * coverage),
        explanation.sought.wording()
    )
}

/// Why there is no run to show.
pub(super) fn no_runs(explanation: &Explanation, bounds: Bounds) -> String {
    let sought = explanation.sought.wording();
    if explanation.sought.total(bounds).upper == 0.0 {
        format!("Under the worst adversary there are no {sought}")
    } else {
        format!("No {sought} were found that end soon enough, and rest on nothing unmodelled")
    }
}
