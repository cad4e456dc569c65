//! Symbolic states that keep their terms as they are, so that two at one place can be merged by if-then-else.
//!
//! In such a machine a fresh symbol lasts for the whole run, and not for one block.

use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, Width};

use super::canonical::Generaliser;
use super::store::{Rest, Scalars, StateStore, SymbolicId, decode, encode, whole};
use super::{Machine, Target};
use crate::execute::{Block, Branching, Byte, Cause, Cell, Interpreter, Pause, Precision, Tree, Value};
use crate::term::{Substitution, TermId};

/// Where a block has ended, and what it has earned.
pub(crate) struct BlockEnd {
    pub(crate) target: Target,
    /// If no node was completed, how the first one branches.
    pub(crate) branching: Option<Branching>,
    pub(crate) earned: RBig,
}

impl<'a> Machine<'a> {
    /// One for the same program whose states can be merged. It must not be used for a game.
    pub(crate) fn for_merging(&self, precision: Precision) -> Self {
        let mut machine = self.sibling(precision, Scalars::default());
        machine.store.keeps_terms = true;
        machine
    }

    /// Lets `run` execute from a state, or from the program's start.
    pub(crate) fn run_block(
        &mut self,
        source: Option<SymbolicId>,
        answer: Option<Option<u64>>,
        run: impl FnOnce(&mut Interpreter) -> Pause,
    ) -> BlockEnd {
        self.enter(source);
        self.interpreter.block.answer = answer;
        let pause = run(&mut self.interpreter);
        let Block { has_moved, ref mut earned, .. } = self.interpreter.block;
        let earned = std::mem::take(earned);
        let branching = match pause {
            Pause::Halt(halt) => return BlockEnd { target: Target::Halt(halt), branching: None, earned },
            Pause::Branching(branching) => Some(branching).filter(|_| !has_moved),
        };
        let (target, _) =
            self.store.store(&mut self.interpreter, Generaliser::default(), &Scalars::default());
        BlockEnd { target: Target::State(target), branching, earned }
    }

    /// The state with other values for some of its terms.
    pub(crate) fn with_values(&mut self, state: SymbolicId, values: Substitution) -> SymbolicId {
        self.enter(Some(state));
        self.store.store(&mut self.interpreter, Generaliser::new(values), &Scalars::default()).0
    }

    /// The state that is the first where `condition` holds, and else the second. None if they differ in what no
    /// term can choose between, such as the call stack or the object of a pointer.
    pub(crate) fn merge(&mut self, condition: TermId, states: [SymbolicId; 2]) -> Option<SymbolicId> {
        if states[0] == states[1] {
            return Some(states[0]);
        }
        self.enter(Some(states[0]));
        let words = Merge { interpreter: &mut self.interpreter, condition }.states(&self.store, states)?;
        Some(self.store.words.intern(&words))
    }

    fn enter(&mut self, state: Option<SymbolicId>) {
        let Block { fresh, monotone, .. } = std::mem::take(&mut self.interpreter.block);
        match state {
            Some(state) => self.store.load(&mut self.interpreter, state),
            None => self.interpreter.initialise(),
        }
        self.interpreter.block = Block { fresh, monotone, ..Block::default() };
    }
}

struct Merge<'m, 'a> {
    interpreter: &'m mut Interpreter<'a>,
    condition: TermId,
}

impl Merge<'_, '_> {
    fn states(&mut self, store: &StateStore, [a, b]: [SymbolicId; 2]) -> Option<Vec<u32>> {
        let ((stack, .., rest), (other_stack, .., other_rest)) = (store.parts(a), store.parts(b));
        (stack == other_stack && rest.len() == other_rest.len()).then_some(())?;
        let mut words = vec![stack.raw()];
        for ((_, variable, x), (.., y)) in store.scalars(a).zip(store.scalars(b)) {
            words.push(if x == y { x } else { self.scalars([x, y], variable.width)? });
        }
        for ((_, x), (_, y)) in store.objects(a).zip(store.objects(b)) {
            words.push(self.trees(x, y.node)?);
        }
        let [objects, others] = [rest, other_rest].map(|rest| Rest::of(rest).others);
        let before = rest.len() - objects.as_flattened().len();
        (rest[..before] == other_rest[..before]).then(|| words.extend(&rest[..before]))?;
        for (&[life, layout, node, low, high], other) in objects.iter().zip(others) {
            (*other == [life, layout, other[2], low, high]).then_some(())?;
            let node = self.trees(Tree { node, level: Tree::level_for(whole(low, high)) }, other[2])?;
            words.extend([life, layout, node, low, high]);
        }
        Some(words)
    }

    fn scalars(&mut self, words: [u32; 2], width: Width) -> Option<u32> {
        let values = words.map(|word| decode(self.interpreter, word));
        let terms = &mut self.interpreter.terms;
        let term = match values.map(|value| value.as_address(terms)) {
            [Some((one, x)), Some((other, y))] if one == other => {
                let (base, offset) =
                    (Value::Pointer(one, 0).term(terms, width), self.numbers([x, y], width)?);
                self.interpreter.terms.binary(BinaryOp::Add, base, offset)
            }
            _ => self.numbers(values, width)?,
        };
        Some(encode(&mut self.interpreter.memory, &self.interpreter.terms, term))
    }

    /// The abstraction picks what has never been written.
    fn numbers(&mut self, values: [Value; 2], width: Width) -> Option<TermId> {
        let [a, b] = values.map(|value| match value {
            Value::Forgotten => self.interpreter.unknown(Cause::Forgotten, width).ok(),
            _ => Some(value.term(&mut self.interpreter.terms, width))
                .filter(|&term| !self.interpreter.terms.facts(term).has_opaque),
        });
        Some(self.interpreter.terms.ite(self.condition, a?, b?))
    }

    /// Where either page has the bytes of one term, merges those as a whole, and puts the result in both. So a variable in
    /// memory has the term that it would have in a register.
    fn words(&mut self, page: &mut [u32], other: &mut [u32]) {
        let Interpreter { memory, terms, .. } = self.interpreter;
        for size in [8, 4, 2] {
            for (own, other) in page.chunks_mut(size).zip(other.chunks_mut(size)).filter(|(a, b)| a != b) {
                let mut word = |cells: &[u32]| {
                    let byte = |&cell: &u32| match memory.decode(Cell(cell)) {
                        Byte::Term(term) if !terms.facts(term).has_opaque => Some(term),
                        _ => None,
                    };
                    let bytes: Vec<TermId> = cells.iter().map(byte).collect::<Option<_>>()?;
                    Some(terms.concat(&bytes))
                };
                let (Some(a), Some(b)) = (word(own), word(other)) else { continue };
                if [a, b].iter().any(|&it| terms.facts(it).has_symbol() && terms.parts(it).len() == 1) {
                    let merged = terms.ite(self.condition, a, b);
                    for ((own, other), place) in own.iter_mut().zip(other).zip(0..) {
                        *own = Cell::of_term(terms.extract(merged, 8 * place, 8)).0;
                        *other = *own;
                    }
                }
            }
        }
    }

    /// `other` is a node of the same level.
    fn trees(&mut self, tree: Tree, other: u32) -> Option<u32> {
        if tree.node == other {
            return Some(other);
        }
        let (mut entries, mut others) =
            (*self.interpreter.memory.entries(tree.node), *self.interpreter.memory.entries(other));
        if tree.level == 0 {
            self.words(&mut entries, &mut others);
        }
        for (entry, other) in entries.iter_mut().zip(others).filter(|(entry, other)| **entry != *other) {
            *entry = match [*entry, other]
                .map(|cell| (tree.level == 0).then(|| self.interpreter.memory.decode(Cell(cell))))
            {
                [None, _] => self.trees(tree.child(*entry), other)?,
                [Some(Byte::Term(a)), Some(Byte::Term(b))] => {
                    let values = [a, b].map(|term| Value::of(&self.interpreter.terms, term));
                    Cell::of_term(self.numbers(values, 8)?).0
                }
                _ => return None,
            };
        }
        Some(self.interpreter.memory.intern(&entries, tree.level, &self.interpreter.terms).node)
    }
}
