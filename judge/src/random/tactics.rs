//! Random programs on which one tactic is all that qprover has, but for the few that it needs.

use std::io;
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::mdp::Mdp;
use super::program::Program;
use super::question::Question;
use super::{
    Mode, PROGRAMS_PER_COMPILATION, QUESTIONS_PER_PROGRAM, Trial, cursors, generate, lists, loops, mdp,
    packets, reals, recursion, stale, terms,
};
use crate::prover::{Run, case};
use crate::{Finding, Prover, Report, Verdict};

/// How a tactic is made to act.
struct Forcing {
    /// The tactic, and after each `+` one that it works with.
    name: &'static str,
    /// The states of the first game.
    states: usize,
    generate: fn(u64) -> Program,
    ask: fn(&mut SmallRng, &Mdp) -> Question,
    /// The largest component that the MDP of a program may have.
    largest: usize,
    /// The other tactics that it needs. Those add games too, so it has acted just if the rounds differ without it.
    kept: &'static [&'static str],
}

const FORCINGS: [Forcing; 27] = [
    Forcing::new("counters", 60, loops::with_one_counter),
    Forcing::new("martingales", 60, loops::with_two_counters),
    Forcing::new("ranking", 1000, loops::with_any_bound),
    Forcing::new("polyhedra", 1, cursors::over_numbers).of_error(),
    Forcing::new("polyhedra+zones", 1, cursors::over_numbers).of_error(),
    Forcing::new("call-summaries+polyhedra", 1, recursion::with_recursion).of_error(),
    Forcing::new("call-summaries+polyhedra+zones", 1, recursion::with_recursion).of_error(),
    Forcing::new("terminators", 1, cursors::over_strings).of_error(),
    Forcing::new("terminators+zones", 1, cursors::over_strings).of_error(),
    Forcing::new("prophecy", 1, cursors::over_elements).of_error(),
    Forcing::new("prophecy+zones", 1, cursors::over_elements).of_error(),
    Forcing::new("pdr", 1, loops::with_an_assertion).of_error(),
    Forcing::new("list-ranges", 8, loops::with_an_assertion),
    Forcing { largest: 1, ..Forcing::new("merge-paths", 1, generate::generate) },
    Forcing::new("find-inputs", 60, generate::generate),
    Forcing::new("fuzz", 1, generate::generate),
    Forcing::new("real-intervals", 4000, reals::with_picks),
    Forcing::new("smash-arrays", 1000, packets::with_a_parser).of_error().keeping(&["split-pivots"]),
    Forcing::new("dead-entries", 20, stale::with_entries).keeping(&["explore"]),
    Forcing::new("dead-memory", 24, stale::with_memory).keeping(&["explore"]),
    Forcing::new("forget-words", 200, stale::with_a_word).keeping(&["explore", "split-pivots"]),
    Forcing::new("forget-buffers", 30, packets::with_noise).keeping(&["explore"]),
    Forcing::new("list-segments", 12, lists::with_a_list).keeping(&["explore"]),
    Forcing::new("share-blocks", 12, packets::with_retries).keeping(&["explore"]),
    Forcing::new("truth-tables", 1000, terms::with_a_deep_term).keeping(&["split-pivots"]),
    Forcing::new("table-terms", 1000, terms::with_a_table).keeping(&["split-pivots"]),
    Forcing::new("remainders", 1000, terms::with_a_remainder).keeping(&["split-pivots"]),
];

/// With larger components, the exact solution would take longer than qprover.
const LARGEST_COMPONENT: usize = 700;

/// Tactics that are kept might go on up to the time limit, and two runs could then not be compared.
const ROUNDS: &str = "--max-refinements=12";

/// After so many programs in a row on which the tactic has not acted, the generator is taken not to suit it any more.
const MOST_IDLE: usize = 1000;

/// The tactics that can be forced.
pub fn names() -> impl Iterator<Item = &'static str> {
    FORCINGS.iter().map(|it| it.name)
}

/// Judges `count` programs on which the tactic acts, from the seed `first` on, up to the first failure.
pub fn judge(prover: &Prover, tactic: &str, first: u64, count: usize) -> io::Result<Report> {
    let unknown = || io::Error::other(format!("the tactic {tactic} cannot be forced"));
    let forcing = FORCINGS.iter().find(|it| it.name == tactic).ok_or_else(unknown)?;
    let all = prover.heuristics()?.into_iter().find(|it| it.0 == "--without").ok_or_else(unknown)?.1;
    let modes = [true, false].map(|is_on| forcing.mode(&all, is_on));
    let (mut report, mut seeds, mut judged, mut idle) = (Report::default(), first.., 0, 0);
    while judged < count && report.is_sound() {
        if idle >= MOST_IDLE {
            return Err(io::Error::other(format!("{tactic} has acted on none of {idle} programs in a row")));
        }
        let batch = Vec::from_iter(seeds.by_ref().take(PROGRAMS_PER_COMPILATION.min(4 * count)));
        let programs = Vec::from_iter(batch.iter().copied().map(forcing.generate));
        let mdps = mdp::explore(prover, &programs, forcing.largest)?;
        for ((seed, program), mdp) in batch.into_iter().zip(programs).zip(mdps) {
            let Some(mdp) = mdp.filter(|_| judged < count) else {
                report.replaced += usize::from(judged < count);
                continue;
            };
            let mut rng = SmallRng::seed_from_u64(!seed);
            let questions = (0..QUESTIONS_PER_PROGRAM).map(|_| (forcing.ask)(&mut rng, &mdp)).collect();
            let trial = Trial::new(program, questions, &mdp);
            let (run, mode, counts) = forcing.run(prover, &trial, &modes)?;
            report.count(if counts { mode.name } else { "not counted" }, run.verdict);
            (judged, idle) = if counts { (judged + 1, 0) } else { (judged, idle + 1) };
            if run.verdict == Verdict::Wrong {
                let case = case(&trial.program.source(), &mode.flags, &trial.claims);
                report.findings.push(Finding {
                    name: format!("{tactic}_{seed}"),
                    verdict: run.verdict,
                    reason: run.reason,
                    case,
                });
            }
        }
    }
    Ok(report)
}

impl Forcing {
    const fn new(name: &'static str, states: usize, generate: fn(u64) -> Program) -> Self {
        Self { name, states, generate, ask: Question::telling, largest: LARGEST_COMPONENT, kept: &[] }
    }

    const fn of_error(self) -> Self {
        Self { ask: Question::of_error, ..self }
    }

    const fn keeping(self, kept: &'static [&'static str]) -> Self {
        Self { kept, ..self }
    }

    /// The mode that has, of `all` tactics, those that are kept, and this one if it `is_on`.
    fn mode(&self, all: &[String], is_on: bool) -> Mode {
        let is_forced = |name: &str| self.name.split('+').any(|it| it == name);
        let is_off = |name: &&str| if is_forced(name) { !is_on } else { !self.kept.contains(name) };
        let off = Vec::from_iter(all.iter().map(String::as_str).filter(is_off)).join(",");
        let (without, states) = (format!("--without={off}"), format!("--first-states={}", self.states));
        let mut mode = Mode::new(if is_on { self.name } else { "without it" }, &[&without, &states], 1.0);
        mode.flags.extend((!self.kept.is_empty()).then(|| ROUNDS.into()));
        mode
    }

    /// A run, its mode, and whether it counts: it is wrong, or the tactic has acted in it.
    fn run<'m>(
        &self,
        prover: &Prover,
        trial: &Trial,
        [on, off]: &'m [Mode; 2],
    ) -> io::Result<(Run, &'m Mode, bool)> {
        // A time limit changes the rounds too. Each property has its share of that.
        let timed = |mode| -> io::Result<_> {
            let start = Instant::now();
            let run = trial.run(prover, mode)?;
            Ok((run, start.elapsed().as_secs_f64() < 0.9 * prover.seconds / QUESTIONS_PER_PROGRAM as f64))
        };
        let (run, is_whole) = timed(on)?;
        if run.verdict == Verdict::Wrong || self.kept.is_empty() {
            // Each property has the bounds of its first game, and its final ones.
            let counts = run.verdict == Verdict::Wrong || run.bounds.len() > 2 * QUESTIONS_PER_PROGRAM;
            return Ok((run, on, counts));
        }
        let (other, is_other_whole) = timed(off)?;
        let differs = (&run.bounds, &run.sizes) != (&other.bounds, &other.sizes);
        Ok(match other.verdict {
            Verdict::Wrong => (other, off, true),
            _ => (run, on, differs && is_whole && is_other_whole),
        })
    }
}
