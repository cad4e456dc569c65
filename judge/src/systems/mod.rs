//! Random systems of datagram and stream sockets, whose exact values come from running every path natively.
//!
//! The nodes are compiled, and linked with a network that shares no code with qprover's. A seed fixes a system and its
//! property.

mod generate;

use std::io::{self, Error};
use std::process::Command;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use self::generate::System;
use crate::prover::Claim;
use crate::report::DEFAULT;
use crate::tree::Tree;
use crate::value::Value;
use crate::{Finding, Prover, Report, Verdict, native};

const NODE: &str = include_str!("node.c");

/// Every so many systems go to the explicit engine too.
const EXPLICIT_EVERY: u64 = 5;

/// How a native run stops.
struct Stop {
    has_ended: bool,
    /// What it has earned of each of `REWARDS`.
    rewards: Vec<u32>,
    /// Each node's digest, and its exit status plus 1.
    nodes: Vec<u32>,
}

const REWARDS: [&str; 3] = ["ms", "datagrams", "bytes"];

/// Judges `count` systems, from the seed `first` on.
pub fn judge(prover: &Prover, first: u64, count: usize) -> io::Result<Report> {
    prover.write("node.c", NODE)?;
    prover.write("system.h", include_str!("system.h"))?;
    prover.write("network.c", include_str!("network.c"))?;
    native::output(Command::new("cc").args(["-w", "-c", "network.c"]).current_dir(prover.folder()))?;
    let mut report = Report::default();
    for seed in first.. {
        if report.programs() == count {
            break;
        }
        let mut random = SmallRng::seed_from_u64(seed);
        let system = System::random(&mut random);
        let Some(tree) = explore(prover, &system)? else {
            report.replaced += 1;
            continue;
        };
        let claims = [claim(&mut random, &system, &tree)];
        let file = prover.write("system.toml", system.file("node.c"))?;
        let explicit = (seed % EXPLICIT_EVERY == 0).then(|| ("explicit", vec!["--engine=explicit".into()]));
        for (mode, flags) in [(DEFAULT, Vec::new())].into_iter().chain(explicit) {
            let run = prover.run_file(&file, &flags, &claims, prover.seconds)?;
            let verdict = if run.verdict == Verdict::Refused { Verdict::Wrong } else { run.verdict };
            report.count(mode, verdict);
            if mode == DEFAULT {
                report.count(if system.has_streams { "streams" } else { "datagrams" }, verdict);
            }
            if verdict != Verdict::Converged {
                let name = format!("system_{seed}_{mode}");
                let case = format!("/*\n{}*/\n{NODE}", system.file(&format!("{name}.c")));
                report.findings.push(Finding { name, verdict, reason: run.reason, case });
            }
        }
    }
    Ok(report)
}

/// The tree of all runs, unless it is too large, or the manual leaves the meaning of some run open.
fn explore(prover: &Prover, system: &System) -> io::Result<Option<Tree<Stop>>> {
    let mut cc = Command::new("cc");
    cc.args(["-w", "-o", "system", "network.o"]).current_dir(prover.folder());
    for (index, text) in system.native("node.c").iter().enumerate() {
        cc.arg(prover.write(&format!("part{index}.c"), text)?);
    }
    native::output(&mut cc)?;
    let output = native::output(&mut Command::new(prover.folder().join("system")))?;
    if output.contains("open") {
        return Ok(None);
    }
    let stop = |kind: &str, numbers: &[u32]| {
        let (rewards, nodes) = numbers.split_at_checked(REWARDS.len())?;
        Some(Stop { has_ended: kind == "end", rewards: rewards.into(), nodes: nodes.into() })
    };
    let tree = Tree::read(&mut output.lines(), &stop);
    tree.map(Some).ok_or_else(|| Error::other("the network could not finish a run"))
}

/// A probability, an expectation or a reward.
fn claim(random: &mut SmallRng, system: &System, tree: &Tree<Stop>) -> Claim {
    let (kind, reward, maximises) =
        (random.random_range(0..4), random.random_range(0..REWARDS.len()), random.random());
    let terms = (0..system.nodes.len()).map(|it| format!("n{it}::digest + n{it}::exit_status + 1"));
    let sum = terms.collect::<Vec<_>>().join(" + ");
    let claim = |letter: &str, rest: &str, worth: &dyn Fn(&Stop) -> u32| {
        let property = format!("{letter}{}{rest}", if maximises { "max" } else { "min" });
        Claim { property, value: Value::Finite(tree.value(maximises, worth)), holds: None }
    };
    let final_sum = |stop: &Stop| if stop.has_ended { stop.nodes.iter().sum() } else { 0 };
    match kind {
        0 => claim("P", &format!(r#"=? [ F "deadlock" || "end" && ({sum}) % 2 ]"#), &|stop| {
            u32::from(!stop.has_ended) + final_sum(stop) % 2
        }),
        1 => claim(&format!(r#"R{{"{}"}}"#, REWARDS[reward]), "=? [ C ]", &|stop| stop.rewards[reward]),
        _ => claim("E", &format!(" {sum}"), &final_sum),
    }
}
