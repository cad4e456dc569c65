//! Edges whose targets have their lists folded into segments (see [`crate::execute`]).

use super::canonical::Generaliser;
use super::store::decode;
use super::{Edge, Machine, Scalars, SymbolicId, Target, UpdateId};

impl Machine<'_> {
    /// None unless that changes the target.
    pub(super) fn with_folded_lists(&mut self, edge: Edge) -> Option<Edge> {
        let (Target::State(target), true) = (edge.target, self.interpreter.precision.folds_lists) else {
            return None;
        };
        let block = std::mem::take(&mut self.interpreter.block);
        let folded = self.load_folded(target).then(|| {
            let (target, definitions) =
                self.store.store(&mut self.interpreter, Generaliser::default(), &Scalars::default());
            let update = self.intern_update(definitions);
            let update = if update == UpdateId::NONE { update } else { self.compose(edge.update, update) };
            Edge { target: Target::State(target), update, ..edge }
        });
        self.interpreter.block = block;
        folded
    }

    /// Makes the state the working one, with its lists folded. Returns whether that has changed anything.
    pub(crate) fn load_folded(&mut self, symbolic: SymbolicId) -> bool {
        self.load(symbolic);
        let mut roots = vec![];
        for (_, variable, word) in self.store.scalars(symbolic) {
            let term = decode(&self.interpreter, word).term(&mut self.interpreter.terms, variable.width);
            roots.extend(self.interpreter.objects_in(term));
        }
        self.interpreter.fold_lists(&roots)
    }
}
