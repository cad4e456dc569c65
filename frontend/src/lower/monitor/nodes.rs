//! The names in a formula that belong to one node of a system. A program counts as the one node 0.

use std::collections::BTreeSet;

use crate::Diagnostic;
use crate::lower::link::SymbolId;
use crate::lower::scope::{Binding, File};
use crate::lower::{Lowerer, Result};
use crate::syntax::unqualified;

impl<'a> Lowerer<'a> {
    /// The user's files of one node, or of all.
    pub(super) fn files_of(&self, node: Option<usize>) -> impl Iterator<Item = &File<'a>> {
        self.files.iter().filter(move |file| file.is_own && node.is_none_or(|node| file.node == node))
    }

    /// A name of the node, as a formula writes it.
    pub(super) fn written_name(&self, node: usize, name: &str) -> String {
        node.checked_sub(1).map_or(name.to_owned(), |index| format!("{}::{name}", self.nodes[index].name))
    }

    /// What a message says has been searched for a name.
    pub(super) fn owner_name(&self, node: Option<usize>) -> String {
        match node {
            Some(node) => format!("the node `{}`", self.nodes[node - 1].name),
            None => if self.nodes.is_empty() { "the program" } else { "the system" }.to_owned(),
        }
    }

    /// The refusal of a `name` that has no node before it. Its first `word` is underlined.
    pub(super) fn in_several_nodes(
        &self,
        word: &str,
        name: &str,
        nodes: impl Iterator<Item = usize>,
    ) -> Diagnostic {
        let nodes: BTreeSet<usize> = nodes.collect();
        let choices: Vec<_> =
            nodes.iter().map(|&node| format!("`{}`", self.written_name(node, name))).collect();
        self.diagnostic_about(word, format!("`{name}` is ambiguous: several nodes have their own"))
            .hint(format!("write {}", choices.join(" or ")))
    }

    pub(super) fn exit_status(&mut self, node: Option<usize>) -> Result<Binding> {
        let programs: BTreeSet<usize> = self.files_of(node).map(|file| file.node).collect();
        let node = match Vec::from_iter(programs)[..] {
            [] => {
                let message = format!("{} has no sources, and so no `exit_status`", self.owner_name(node));
                return Err(self.diagnostic_about("exit_status", message));
            }
            [node] => node,
            ref several => {
                return Err(self.in_several_nodes("exit_status", "exit_status", several.iter().copied()));
            }
        };
        let own = self.linker.enter(node);
        let id = self.supplied("qprover__exit_status");
        self.linker.enter(own);
        Ok(Binding::Symbol(id, self.linker.symbols[id].ty.clone()))
    }

    /// Refuses a label that no node has, or several.
    pub(super) fn check_label(&self, label: &str) -> Result<()> {
        let (node, label) = unqualified(label);
        let visible = self.linker.labels.iter().filter(|it| node.is_none_or(|node| it.0 == node));
        let nodes: Vec<usize> = visible.clone().filter(|it| it.1 == label).map(|it| it.0).collect();
        match nodes[..] {
            [] => Err(self
                .diagnostic_about(label, format!("{} has no label `{label}`", self.owner_name(node)))
                .maybe_hint(diagnostics::did_you_mean(label, visible.map(|it| it.1)))),
            [_] => Ok(()),
            _ => Err(self.in_several_nodes(label, &format!("@{label}"), nodes.into_iter())),
        }
    }

    /// Whether a formula's label is the one that the present node is passing.
    pub(super) fn is_own_label(&self, label: &str, passed: &str) -> bool {
        let (node, label) = unqualified(label);
        label == passed && node.is_none_or(|node| node == self.linker.node)
    }

    /// The function of `function::local`.
    pub(super) fn function_in_formula(&mut self, function: &str, local: &str) -> Result<SymbolId> {
        let (node, name) = unqualified(function);
        let named: Vec<SymbolId> = self.own_functions().filter(|it| it.1 == name).map(|it| it.0).collect();
        let with_local = named.iter().filter(|&&id| self.locals_of(id).contains(&local));
        let nodes: BTreeSet<usize> = with_local.map(|&id| self.node_of(id)).collect();
        let Some(node) = node.or(nodes.first().copied()).or(named.first().map(|&id| self.node_of(id))) else {
            if self.nodes.is_empty() {
                return self.find_function(name);
            }
            let known = self.nodes.iter().map(|it| &*it.name).chain(self.own_functions().map(|it| it.1));
            let error = Diagnostic::plain(format!("the system has no node and no function `{name}`"));
            return Err(error.maybe_hint(diagnostics::did_you_mean(name, known)));
        };
        if nodes.len() > 1 && name == function {
            return Err(self.in_several_nodes(name, &format!("{name}::{local}"), nodes.into_iter()));
        }
        let own = self.linker.enter(node);
        let found = self.find_function(name);
        self.linker.enter(own);
        found
    }
}
