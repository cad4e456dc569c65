//! Random programs with undefined behaviour, library calls and endless runs.
//!
//! The oracle is `cc` at `-O0` and at `-O2`, with its sanitizers, on every outcome of the choices. A seed fixes a
//! program and its properties.

mod generate;
mod question;
mod tree;

use std::io;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use self::generate::Program;
use self::tree::{Ending, Tree};
use crate::report::DEFAULT;
use crate::{Finding, Prover, Report, Verdict};

const PROGRAMS_PER_COMPILATION: usize = 100;

/// Judges `count` programs, from the seed `first` on.
///
/// A program counts as converged if every answer that should converge does. The report also has a row for each kind
/// of program, and one for the single answers, where just the status counts.
pub fn judge(prover: &Prover, first: u64, count: usize) -> io::Result<Report> {
    let mut report = Report::default();
    for seeds in (first..).take(count).collect::<Vec<_>>().chunks(PROGRAMS_PER_COMPILATION) {
        let programs: Vec<_> = seeds.iter().copied().map(Program::generate).collect();
        for ((&seed, program), tree) in seeds.iter().zip(&programs).zip(tree::explore(prover, &programs)?) {
            judge_program(prover, seed, program, &tree, &mut report)?;
        }
    }
    Ok(report)
}

fn judge_program(
    prover: &Prover,
    seed: u64,
    program: &Program,
    tree: &Tree,
    report: &mut Report,
) -> io::Result<()> {
    let questions = question::ask(&mut SmallRng::seed_from_u64(!seed), tree, program.is_open);
    let (source, properties) = (program.source(), questions.each_ref().map(|it| it.property.as_str()));
    let mut worst = (Verdict::Converged, String::new());
    match prover.ask(&prover.write("case.c", &source)?, &[], &properties, prover.seconds)? {
        Err((_, reason)) => worst = (Verdict::Wrong, reason),
        Ok(document) => {
            for (question, answer) in questions.iter().zip(&document.results) {
                let (verdict, reason) = question.judge(answer);
                report.count("answers", verdict);
                if verdict > worst.0 && (verdict == Verdict::Wrong || question.should_converge) {
                    worst = (verdict, reason);
                }
            }
        }
    }
    let (verdict, reason) = worst;
    report.count(DEFAULT, verdict);
    report.count(kind(tree), verdict);
    if verdict != Verdict::Converged {
        let head = properties.map(|property| format!("// RUN: --prop '{property}'\n")).concat();
        report.findings.push(Finding {
            name: format!("undefined_{seed}"),
            verdict,
            reason,
            case: head + &source,
        });
    }
    Ok(())
}

/// The worst that some native run does.
fn kind(tree: &Tree) -> &'static str {
    if tree.has_undefined() {
        "undefined"
    } else if tree.runs().iter().all(|run| matches!(run.ending, Ending::End { .. })) {
        "ending"
    } else {
        "unfinished"
    }
}
