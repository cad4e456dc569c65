//! The simple probabilistic pi-calculus (Chatzikokolakis and Palamidessi), translated component by component
//! (Norman, Palamidessi, Parker and Wu).
//!
//! `syntax` reads the processes. `graph` gives each sequential component its probabilistic symbolic transition
//! graph, and `flow` finds which names can reach which variable. `encoding` makes numbers of names, and `modules`
//! makes an action of each message that one component may send to another. `observation` gives atoms and rewards
//! their meaning.

mod encoding;
mod flow;
mod graph;
mod modules;
mod observation;
mod syntax;

use indexmap::IndexMap;

use super::network::{Budget, Network};
use super::processes::Processes;
use super::vocabulary::Vocabulary;
use crate::prism::Properties;
use crate::prism::ast::{Name, Origin};
use crate::{Diagnostic, ModelKind};
use encoding::Encoding;
use flow::Flow;
use graph::Graph;
use observation::Observer;
use syntax::{Pattern, Process, Rewards};

#[derive(Debug)]
pub(super) struct Specification {
    vocabulary: Vocabulary<Vec<Pattern>>,
    processes: Processes<Process, Name>,
    /// The names that every definition knows, each with whether it is free.
    globals: IndexMap<String, (Name, bool)>,
    rewards: Vec<Rewards>,
}

impl Specification {
    pub(super) fn define_labels(&mut self, files: &[Properties]) -> Result<(), Diagnostic> {
        self.vocabulary.define_labels(files, |name| self.processes.defines(name))
    }

    pub(super) fn lower(&self) -> Result<Network, Diagnostic> {
        let mut budget = Budget::default();
        let graph = Graph::new(self, &mut budget)?;
        let flow = Flow::new(&graph, &mut budget)?;
        let encoding = Encoding::new(&graph, &flow, &mut budget)?;
        let (modules, messages) = modules::lower(&encoding, &mut budget)?;
        let observer = Observer::new(self, &encoding);
        let mut declarations = self.vocabulary.lower(|atom| observer.meaning(atom, &mut budget))?;
        encoding.declare(&mut declarations, &mut budget)?;
        let rewards = self.rewards.iter().map(|it| observer.rewards(it, &messages, &mut budget));
        let rewards = rewards.collect::<Result<_, _>>()?;
        let may_stop = self.processes.all.iter().any(|(process, _)| matches!(process, Process::Nil));
        let origin = Origin {
            processes: self.processes.names(),
            may_stop,
            assumptions: flow.mismatches(),
            ..Origin::default()
        };
        Ok(Network { kind: ModelKind::Mdp, declarations, modules, rewards, origin })
    }
}
