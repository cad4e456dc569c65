//! Random probabilistic programs, whose exact values come from running every path natively.
//!
//! A seed fixes a program, its properties and its flags.

mod buffers;
mod cursors;
mod generate;
mod lists;
mod loops;
mod mdp;
mod packets;
mod pieces;
mod program;
mod question;
mod reals;
mod recursion;
mod solve;
mod stale;
pub mod tactics;
mod terms;

use std::io;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use self::mdp::Mdp;
use self::program::Program;
use self::question::Question;
use crate::prover::{Claim, Run, case};
use crate::report::DEFAULT;
use crate::{Finding, Prover, Report, Verdict};

const PROGRAMS_PER_COMPILATION: usize = 100;
const QUESTIONS_PER_PROGRAM: usize = 2;
/// This keeps the exact solution cheaper than a call of qprover.
const LARGEST_COMPONENT: usize = 250;

/// Other heuristics need not converge, so they get this share of the time limit, and this many rounds.
const SHARE_OF_TIME: f64 = 0.1;
const FEW_ROUNDS: &str = "--max-refinements=8";

const TWICE: &str = "twice";

/// Which programs to judge, and how hard.
pub struct Plan {
    /// The seed of the first program.
    pub first: u64,
    /// The number of programs.
    pub count: usize,
    /// A program whose seed is a multiple of this is run again, in one of the other modes.
    pub again: usize,
    /// Whether to shrink the programs that do not converge with default flags, and not just the failures.
    pub shrink_unconverged: bool,
}

/// A way to call qprover.
struct Mode {
    name: &'static str,
    flags: Vec<String>,
    share_of_time: f64,
}

/// A program with what is asked of it.
#[derive(Clone)]
struct Trial {
    program: Program,
    questions: Vec<Question>,
    claims: Vec<Claim>,
}

/// Judges the programs of `plan`, up to the first failure.
pub fn judge(prover: &Prover, plan: &Plan) -> io::Result<Report> {
    let heuristics = prover.heuristics()?;
    let (mut report, mut seeds) = (Report::default(), plan.first..);
    while report.programs() < plan.count {
        let size = PROGRAMS_PER_COMPILATION.min(plan.count - report.programs());
        let batch: Vec<_> = seeds.by_ref().take(size).collect();
        let programs: Vec<_> = batch.iter().copied().map(generate::generate).collect();
        let mdps = mdp::explore(prover, &programs, LARGEST_COMPONENT)?;
        for ((seed, program), mdp) in batch.into_iter().zip(programs).zip(mdps) {
            let Some(mdp) = mdp else {
                report.replaced += 1;
                continue;
            };
            let mut rng = SmallRng::seed_from_u64(!seed);
            let questions = (0..QUESTIONS_PER_PROGRAM).map(|_| Question::telling(&mut rng, &mdp)).collect();
            let trial = Trial::new(program, questions, &mdp);
            let other = (seed % plan.again as u64 == 0).then(|| Mode::other(&mut rng, &heuristics));
            for mode in [Mode::new(DEFAULT, &[], 1.0)].into_iter().chain(other) {
                let run = trial.run(prover, &mode)?;
                report.count(mode.name, run.verdict);
                if run.verdict == Verdict::Wrong
                    || run.verdict == Verdict::Unconverged && mode.name == DEFAULT
                {
                    let shrink = run.verdict == Verdict::Wrong || plan.shrink_unconverged;
                    let (trial, run) =
                        if shrink { trial.shrink(prover, &mode, run)? } else { (trial.clone(), run) };
                    report.findings.push(Finding {
                        name: format!("random_{seed}_{}", mode.name),
                        verdict: run.verdict,
                        reason: run.reason,
                        case: case(&trial.program.source(), &mode.flags, &trial.claims),
                    });
                }
                if !report.is_sound() {
                    return Ok(report);
                }
            }
        }
    }
    Ok(report)
}

impl Mode {
    fn new(name: &'static str, flags: &[&str], share_of_time: f64) -> Self {
        // Signed overflow wraps in the native build. `undefined` judges the default.
        let flags = flags.iter().chain(&["--wrapv"]).map(|&flag| flag.into()).collect();
        Self { name, flags, share_of_time }
    }

    fn other(rng: &mut SmallRng, heuristics: &[(String, Vec<String>)]) -> Self {
        let mut picked = Self::new("heuristics", &[FEW_ROUNDS], SHARE_OF_TIME);
        let pick = |(flag, values): &(String, Vec<String>)| Some(format!("{flag}={}", values.choose(rng)?));
        picked.flags.extend(heuristics.iter().filter_map(pick));
        let modes = [
            Self::new("explicit", &["--engine=explicit"], 1.0),
            picked,
            Self::new("untracked", &["--track-values=off", FEW_ROUNDS], SHARE_OF_TIME),
            Self::new(TWICE, &["--exact"], 1.0),
        ];
        modes.into_iter().choose(rng).expect("there are modes")
    }
}

impl Trial {
    fn new(program: Program, questions: Vec<Question>, mdp: &Mdp) -> Self {
        Self { program, claims: questions.iter().map(|question| question.claim(mdp)).collect(), questions }
    }

    fn run(&self, prover: &Prover, mode: &Mode) -> io::Result<Run> {
        let source = self.program.source();
        let call = || prover.run(&source, &mode.flags, &self.claims, prover.seconds * mode.share_of_time);
        let mut run = call()?;
        if run.verdict == Verdict::Refused {
            run.verdict = Verdict::Wrong;
        } else if run.verdict == Verdict::Converged && mode.name == TWICE {
            let second = call()?;
            if second.verdict != Verdict::Unconverged && second.bounds != run.bounds {
                (run.verdict, run.reason) = (Verdict::Wrong, "two runs give different bounds".into());
            }
        }
        Ok(run)
    }

    /// A smaller trial with the verdict of `run`, in which no single step keeps that verdict.
    fn shrink(&self, prover: &Prover, mode: &Mode, mut run: Run) -> io::Result<(Self, Run)> {
        let mut trial = self.clone();
        if let Some(culprit) = run.culprit {
            trial.questions = vec![self.questions[culprit]];
            trial.claims = vec![self.claims[culprit].clone()];
        }
        // After a step that works, the steps before it have most likely failed already, so the pass goes on.
        let (mut position, mut shrunk) = (0, false);
        loop {
            let Some(program) = trial.program.smaller().into_iter().nth(position) else {
                if !std::mem::take(&mut shrunk) {
                    return Ok((trial, run));
                }
                position = 0;
                continue;
            };
            // A `break` that has left its loop does not compile.
            if let Ok([Some(mdp)]) =
                mdp::explore(prover, std::slice::from_ref(&program), LARGEST_COMPONENT).as_deref()
            {
                let smaller = Self::new(program, trial.questions.clone(), mdp);
                let again = smaller.run(prover, mode)?;
                if again.verdict == run.verdict {
                    (trial, run, shrunk) = (smaller, again, true);
                    continue;
                }
            }
            position += 1;
        }
    }
}
