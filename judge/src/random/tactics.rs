//! Random programs on which one tactic is all that qprover has, after a first game that is too small.

use std::io;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::mdp::Mdp;
use super::program::Program;
use super::question::Question;
use super::{Mode, PROGRAMS_PER_COMPILATION, QUESTIONS_PER_PROGRAM, Trial, buffers, generate, loops, mdp};
use crate::prover::case;
use crate::{Finding, Prover, Report, Verdict};

/// A tactic, the states of the first game, programs and questions that suit it, and the largest component that their MDPs
/// may have.
type Forcing = (&'static str, usize, fn(u64) -> Program, fn(&mut SmallRng, &Mdp) -> Question, usize);

const FORCINGS: [Forcing; 11] = [
    ("counters", 60, loops::with_one_counter, Question::telling, LARGEST_COMPONENT),
    ("martingales", 60, loops::with_two_counters, Question::telling, LARGEST_COMPONENT),
    ("ranking", 1000, loops::with_any_bound, Question::telling, LARGEST_COMPONENT),
    ("polyhedra", 1, loops::with_an_assertion, Question::of_error, LARGEST_COMPONENT),
    ("terminators", 1, buffers::with_a_string, Question::of_error, LARGEST_COMPONENT),
    ("prophecy", 1, buffers::with_elements, Question::of_error, LARGEST_COMPONENT),
    ("pdr", 1, loops::with_an_assertion, Question::of_error, LARGEST_COMPONENT),
    ("list-ranges", 8, loops::with_an_assertion, Question::telling, LARGEST_COMPONENT),
    ("merge-paths", 1, generate::generate, Question::telling, 1),
    ("find-inputs", 60, generate::generate, Question::telling, LARGEST_COMPONENT),
    ("fuzz", 1, generate::generate, Question::telling, LARGEST_COMPONENT),
];

/// With larger components, the exact solution would take longer than qprover.
const LARGEST_COMPONENT: usize = 700;

/// Judges `count` programs on which the tactic adds a game, from the seed `first` on, up to the first failure.
pub fn judge(prover: &Prover, tactic: &str, first: u64, count: usize) -> io::Result<Report> {
    let unknown =
        || io::Error::other(format!("the tactic must be one of {}", FORCINGS.map(|it| it.0).join(", ")));
    let &(name, states, generate, ask, largest) =
        FORCINGS.iter().find(|it| it.0 == tactic).ok_or_else(unknown)?;
    let mut others = prover.heuristics()?.into_iter().find(|it| it.0 == "--without").ok_or_else(unknown)?.1;
    others.retain(|other| other != name);
    // Signed overflow wraps in the native build.
    let flags =
        vec![format!("--without={}", others.join(",")), format!("--first-states={states}"), "--wrapv".into()];
    let (mut report, mut seeds, mut judged) = (Report::default(), first.., 0);
    let mode = Mode { name, flags, share_of_time: 1.0 };
    while judged < count && report.is_sound() {
        let batch = Vec::from_iter(seeds.by_ref().take(PROGRAMS_PER_COMPILATION.min(4 * count)));
        let programs = Vec::from_iter(batch.iter().copied().map(generate));
        let mdps = mdp::explore(prover, &programs, largest)?;
        for ((seed, program), mdp) in batch.into_iter().zip(programs).zip(mdps) {
            let Some(mdp) = mdp.filter(|_| judged < count) else {
                report.replaced += usize::from(judged < count);
                continue;
            };
            let mut rng = SmallRng::seed_from_u64(!seed);
            let questions = (0..QUESTIONS_PER_PROGRAM).map(|_| ask(&mut rng, &mdp)).collect();
            let trial = Trial::new(program, questions, &mdp);
            let run = trial.run(prover, &mode)?;
            // Each property has the bounds of its first game, and its final ones.
            let has_helped = run.verdict == Verdict::Wrong || run.bounds.len() > 2 * QUESTIONS_PER_PROGRAM;
            report.count(if has_helped { name } else { "no game" }, run.verdict);
            judged += usize::from(has_helped);
            if run.verdict == Verdict::Wrong {
                let case = case(&trial.program.source(), &mode.flags, &trial.claims);
                report.findings.push(Finding {
                    name: format!("{name}_{seed}"),
                    verdict: run.verdict,
                    reason: run.reason,
                    case,
                });
            }
        }
    }
    Ok(report)
}
