//! The MDP of a program, found by running every path of it natively.

use std::fmt::Write;
use std::io;
use std::process::Command;

use dashu::rational::RBig;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::program::Program;
use crate::{Prover, native};

const HARNESS: &str = include_str!("harness.c");

/// Every probability and reward of a program is a multiple of `1 / UNIT`.
const UNIT: u32 = 840;

const MOST_NODES: usize = 5000;

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    /// The adversary picks a successor.
    Choice,
    /// Chance picks a successor, all alike. There may be just one.
    Uniform,
    /// The second successor has this probability.
    Coin(RBig),
    Reward(RBig),
    /// The variable `seen` is true.
    Mark,
    /// `main` has returned, with this value in the variable `result`.
    End(u32),
    Error,
    /// An assumption has failed.
    Stop,
}

pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) successors: Vec<usize>,
}

/// Node 0 is the start.
pub(super) struct Mdp {
    pub(super) nodes: Vec<Node>,
    /// The strongly connected components, successors before predecessors, each with its latest node first.
    pub(super) components: Vec<Vec<usize>>,
}

/// The MDP of each program that is not too large. One compilation serves them all.
pub(super) fn explore(
    prover: &Prover,
    programs: &[Program],
    largest_component: usize,
) -> io::Result<Vec<Option<Mdp>>> {
    let (mut text, mut calls) = (HARNESS.to_owned(), String::new());
    for (number, program) in programs.iter().enumerate() {
        text += &program.native(number);
        let _ = write!(calls, "explore(main_{number}); ");
    }
    let _ = writeln!(text, "int main(void) {{ {calls}}}");
    let flags = [&*format!("-DUNIT={UNIT}"), &format!("-DMOST_NODES={MOST_NODES}")];
    let batch = native::compile(&prover.write("batch.c", text)?, &flags)?;
    let printed = native::output(&mut Command::new(batch))?;
    let mut lines = printed.lines();
    let is_small = |mdp: &Mdp| mdp.components.iter().all(|component| component.len() <= largest_component);
    Ok(programs
        .iter()
        .map(|_| Mdp::read(lines.by_ref().take_while(|line| !line.is_empty())).filter(is_small))
        .collect())
}

impl Mdp {
    pub(super) fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let nodes: Vec<_> = lines.map(Node::read).collect();
        let mut graph = DiGraph::<(), (), usize>::default();
        for _ in &nodes {
            graph.add_node(());
        }
        for (from, node) in nodes.iter().enumerate() {
            graph.extend_with_edges(node.successors.iter().map(|&to| (from, to)));
        }
        let indices = |component: Vec<petgraph::graph::NodeIndex<usize>>| {
            let mut indices: Vec<_> = component.into_iter().map(|node| node.index()).collect();
            indices.sort_unstable_by(|a, b| b.cmp(a));
            indices
        };
        let components: Vec<_> = kosaraju_scc(&graph).into_iter().map(indices).collect();
        (!nodes.is_empty()).then_some(Self { nodes, components })
    }
}

impl Node {
    fn read(line: &str) -> Self {
        let mut numbers = line[2..].split(' ').map(|word| word.parse().expect("the harness prints numbers"));
        let number: u32 = numbers.next().expect("each node has a number");
        let fraction = || RBig::from_parts(number.into(), UNIT.into());
        let kind = match &line[..1] {
            "n" => Kind::Choice,
            "u" | "h" => Kind::Uniform,
            "c" => Kind::Coin(fraction()),
            "r" => Kind::Reward(fraction()),
            "m" => Kind::Mark,
            "e" => Kind::End(number),
            "x" => Kind::Error,
            "s" => Kind::Stop,
            other => panic!("the harness has no node of kind {other}"),
        };
        Self { kind, successors: numbers.map(|successor| successor as usize).collect() }
    }

    /// The successors with their probabilities, if the adversary would take the successor `choice`.
    pub(super) fn distribution(&self, choice: usize) -> Vec<(usize, RBig)> {
        match &self.kind {
            Kind::Choice => vec![(choice, RBig::ONE)],
            Kind::Coin(p) => vec![(self.successors[0], RBig::ONE - p), (self.successors[1], p.clone())],
            _ => {
                let share = RBig::from_parts(1.into(), self.successors.len().max(1).into());
                self.successors.iter().map(|&successor| (successor, share.clone())).collect()
            }
        }
    }
}
