//! Static single assignment for a function's locals, as tables beside the unchanged graph.
//!
//! Merges are placed as by Cytron et al., where the local is live. A local that a branch tests also gets a
//! merge of one argument on each side, on which an analysis can hang what the test shows.

use index_vec::{IndexVec, define_index_type, index_vec};

use super::flow::{Flow, Lists};
use crate::cfg::{Function, LocalId, NodeId, Step, Var};

define_index_type! {
    /// One definition of a local. The first ones are those at the entry, in the order of the locals.
    pub(super) struct VersionId = u32;
}

pub(super) struct Version {
    pub local: LocalId,
    pub source: Source,
}

pub(super) enum Source {
    /// An argument, or nothing.
    Entry,
    /// What the node sets.
    Result(NodeId),
    /// On arrival at the node, the version for the predecessor, which is none at the function's entry.
    Merge(NodeId, Vec<(Option<NodeId>, VersionId)>),
}

pub(super) struct Ssa {
    pub versions: IndexVec<VersionId, Version>,
    results: IndexVec<NodeId, Option<VersionId>>,
    merges: Lists<VersionId>,
    reads: Lists<VersionId>,
    /// Each node's place in the preorder of the dominator tree, by which the arguments of a merge are sorted.
    preorder: IndexVec<NodeId, u32>,
}

/// For each local, the nodes that read it and those that set it, once for each mention.
pub(super) struct Mentions {
    reads: Lists<NodeId>,
    writes: Lists<NodeId>,
}

impl Mentions {
    pub(super) fn of(function: &Function, flow: &Flow) -> Self {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for &node in &flow.order {
            let step = &function.nodes[node].step;
            step.for_each_read(|var| reads.extend(local(var).map(|it| (it.index(), node))));
            writes.extend(step.result().and_then(local).map(|it| (it.index(), node)));
        }
        Self {
            reads: Lists::new(function.locals.len(), reads),
            writes: Lists::new(function.locals.len(), writes),
        }
    }

    /// Offers `enter` each node on arrival at which the local is live. It returns whether the node is new.
    pub(super) fn walk_live_range(
        &self,
        function: &Function,
        flow: &Flow,
        local: LocalId,
        mut enter: impl FnMut(NodeId) -> bool,
    ) {
        let mut stack = self.reads.get(local.index()).to_vec();
        while let Some(node) = stack.pop() {
            if enter(node) {
                let keeps = |from: &&NodeId| function.nodes[**from].step.result() != Some(Var::Local(local));
                stack.extend(flow.predecessors(node).iter().filter(keeps));
            }
        }
    }
}

pub(super) fn local(var: Var) -> Option<LocalId> {
    if let Var::Local(local) = var { Some(local) } else { None }
}

impl Ssa {
    pub(super) fn of(function: &Function, flow: &Flow) -> Self {
        let mut versions: IndexVec<VersionId, Version> =
            function.locals.indices().map(|local| Version { local, source: Source::Entry }).collect();
        let merges = place_merges(function, flow).into_iter().map(|(node, local)| {
            (node.index(), versions.push(Version { local, source: Source::Merge(node, Vec::new()) }))
        });
        let merges = Lists::new(function.nodes.len(), merges.collect());
        let results = index_vec![None; function.nodes.len()];
        let preorder = index_vec![u32::MAX; function.nodes.len()];
        let mut ssa = Self { versions, results, merges, reads: Lists::new(0, Vec::new()), preorder };
        ssa.rename(function, flow);
        ssa
    }

    fn rename(&mut self, function: &Function, flow: &Flow) {
        let mut current: IndexVec<LocalId, VersionId> =
            (0..function.locals.len()).map(VersionId::new).collect();
        let mut hidden: Vec<(NodeId, VersionId)> = Vec::new();
        let mut reads = Vec::new();
        self.pass_arguments(None, function.entry, &current);
        for (place, node) in (0..).zip(flow.preorder()) {
            self.preorder[node] = place;
            while let Some((_, version)) = hidden.pop_if(|&mut (above, _)| !flow.dominates(above, node)) {
                current[self.versions[version].local] = version;
            }
            for &merge in self.merges(node) {
                hidden.push((node, std::mem::replace(&mut current[self.versions[merge].local], merge)));
            }
            let step = &function.nodes[node].step;
            let first = reads.len();
            step.for_each_read(|var| {
                let read = local(var).map(|local| (node.index(), current[local]));
                reads.extend(read.filter(|read| !reads[first..].contains(read)));
            });
            if let Some(local) = step.result().and_then(local) {
                let version = self.versions.push(Version { local, source: Source::Result(node) });
                self.results[node] = Some(version);
                hidden.push((node, std::mem::replace(&mut current[local], version)));
            }
            step.successors().for_each(|next| self.pass_arguments(Some(node), next, &current));
        }
        self.reads = Lists::new(function.nodes.len(), reads);
    }

    fn pass_arguments(&mut self, from: Option<NodeId>, to: NodeId, current: &IndexVec<LocalId, VersionId>) {
        for &merge in self.merges.get(to.index()) {
            if let Version { local, source: Source::Merge(_, arguments) } = &mut self.versions[merge] {
                arguments.push((from, current[*local]));
            }
        }
    }

    pub(super) fn result(&self, node: NodeId) -> Option<VersionId> {
        self.results[node]
    }

    pub(super) fn merges(&self, node: NodeId) -> &[VersionId] {
        self.merges.get(node.index())
    }

    /// Those of a merge, and none otherwise.
    pub(super) fn arguments(&self, version: VersionId) -> &[(Option<NodeId>, VersionId)] {
        if let Source::Merge(_, arguments) = &self.versions[version].source { arguments } else { &[] }
    }

    /// The argument of a merge on the edges from a predecessor. A `switch` can have thousands of those.
    pub(super) fn argument_from(&self, version: VersionId, from: NodeId) -> Option<VersionId> {
        let (arguments, place) = (self.arguments(version), Some(self.preorder[from]));
        let first = arguments.partition_point(|it| it.0.map(|node| self.preorder[node]) < place);
        arguments.get(first).filter(|it| it.0 == Some(from)).map(|it| it.1)
    }

    pub(super) fn reads(&self, node: NodeId) -> &[VersionId] {
        self.reads.get(node.index())
    }

    /// The version of a local that the node reads.
    pub(super) fn read(&self, node: NodeId, local: LocalId) -> VersionId {
        *self
            .reads(node)
            .iter()
            .find(|&&it| self.versions[it].local == local)
            .expect("the node reads the local")
    }

    /// The version that this one is a mere renaming of.
    pub(super) fn original(&self, mut version: VersionId) -> VersionId {
        while let [(_, argument)] = *self.arguments(version) {
            version = argument;
        }
        version
    }
}

fn place_merges(function: &Function, flow: &Flow) -> Vec<(NodeId, LocalId)> {
    let (mentions, frontiers) = (Mentions::of(function, flow), flow.frontiers());
    let mut merges = Vec::new();
    // Each holds the latest local of which it is true, so that nothing needs clearing.
    let mut live: IndexVec<NodeId, Option<LocalId>> = index_vec![None; function.nodes.len()];
    let (mut merged, mut tested) = (live.clone(), live.clone());
    for local in function.locals.indices() {
        let (reads, writes) = (mentions.reads.get(local.index()), mentions.writes.get(local.index()));
        for &read in reads.iter().filter(|_| reads.len() > 1) {
            if let step @ Step::Branch(..) = &function.nodes[read].step
                && tested[read].replace(local) != Some(local)
            {
                let sides = step.successors().filter(|&side| flow.sole_predecessor(side).is_some());
                merges.extend(sides.map(|side| (side, local)));
            }
        }
        match *writes {
            [] => continue,
            [write] if reads.iter().all(|&read| read != write && flow.dominates(write, read)) => continue,
            _ => {}
        }
        mentions.walk_live_range(function, flow, local, |node| live[node].replace(local) != Some(local));
        let mut definitions = writes.to_vec();
        while let Some(definition) = definitions.pop() {
            for &join in frontiers.get(definition.index()) {
                if live[join] == Some(local) && merged[join].replace(local) != Some(local) {
                    merges.push((join, local));
                    definitions.push(join);
                }
            }
        }
    }
    merges
}
