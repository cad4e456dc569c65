//! Wires as parities of other wires, in which what occurs twice cancels.
//!
//! A check byte or a CRC is linear. So whether it notices some damage does not depend on the payload, although each bit
//! of that is read twice. A diagram would find that out too, but at a cost for every bit.

use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::backend::Lit;
use super::blast::Gates;
use super::circuit::{Circuit, Gate, Netlist, Wire};

/// The operands of all parities together.
const MOST_OPERANDS: usize = 1 << 23;
/// The new circuit has at most so many times the wires of the old.
const MOST_GROWTH: usize = 3;

#[derive(Clone)]
struct Parity {
    /// Wires of the new circuit, sorted.
    operands: Rc<[u32]>,
    is_negated: bool,
    /// Its wire, built as in the old circuit. It has none if something has cancelled.
    copy: Option<Lit>,
}

struct Rewriter {
    circuit: Circuit,
    built: FxHashMap<Rc<[u32]>, Lit>,
    operands: usize,
}

/// A circuit in which parities read no wire twice, and its wires with the functions of `outputs`. None if it is too large.
pub(super) fn cancelled(circuit: &Circuit, outputs: &[Lit]) -> Option<(Circuit, Vec<Lit>)> {
    let mut rewriter = Rewriter { circuit: Circuit::new(), built: FxHashMap::default(), operands: 0 };
    let mut parities = vec![rewriter.plain(rewriter.circuit.truth()); circuit.wires.len()];
    let of = |parities: &[Parity], bit: Lit| {
        let Parity { operands, is_negated, copy } = parities[bit.index()].clone();
        Parity {
            operands,
            is_negated: is_negated != bit.is_negative(),
            copy: copy.map(|it| it ^ bit.is_negative()),
        }
    };
    for wire in circuit.cone(outputs).into_iter().sorted_unstable() {
        let of = |bit| of(&parities, bit);
        parities[wire] = match circuit.wires[wire] {
            Wire::Truth => continue,
            Wire::Input(symbol, bit) => {
                let input = rewriter.circuit.variable(symbol, bit);
                rewriter.plain(input)
            }
            Wire::Output(Gate::And(a, b)) => rewriter.and(&of(a), &of(b)),
            Wire::Output(Gate::Xor(a, b)) => rewriter.xor(&of(a), &of(b)),
            Wire::Output(Gate::Ite(c, a, b)) => rewriter.ite(&of(c), &of(a), &of(b)),
        };
        (rewriter.operands <= MOST_OPERANDS
            && rewriter.circuit.wires.len() <= MOST_GROWTH * circuit.wires.len())
        .then_some(())?;
    }
    let outputs = outputs.iter().map(|&bit| rewriter.wire(&of(&parities, bit))).collect();
    Some((rewriter.circuit, outputs))
}

fn symmetric_difference(a: &[u32], b: &[u32]) -> Rc<[u32]> {
    let once = |pair| match pair {
        EitherOrBoth::Left(&wire) | EitherOrBoth::Right(&wire) => Some(wire),
        EitherOrBoth::Both(..) => None,
    };
    a.iter().merge_join_by(b, Ord::cmp).filter_map(once).collect()
}

impl Rewriter {
    fn plain(&self, bit: Lit) -> Parity {
        let (operands, is_negated) = match self.circuit.known(bit) {
            Some(value) => ([].into(), value),
            None => ([bit.index() as u32].into(), bit.is_negative()),
        };
        Parity { operands, is_negated, copy: Some(bit) }
    }

    fn and(&mut self, a: &Parity, b: &Parity) -> Parity {
        let [a, b] = [a, b].map(|it| self.wire(it));
        let both = self.circuit.and(&a, &b);
        self.plain(both)
    }

    fn xor(&mut self, a: &Parity, b: &Parity) -> Parity {
        let operands = symmetric_difference(&a.operands, &b.operands);
        self.operands += operands.len();
        let copies = a.copy.zip(b.copy).filter(|_| operands.len() == a.operands.len() + b.operands.len());
        let copy = copies.map(|(a, b)| self.circuit.xor(&a, &b));
        Parity { operands, is_negated: a.is_negated != b.is_negated, copy }
    }

    /// What both arms have is taken out of the choice.
    fn ite(&mut self, condition: &Parity, then: &Parity, otherwise: &Parity) -> Parity {
        let difference = self.xor(then, otherwise);
        if difference.operands.len() < then.operands.len() + otherwise.operands.len() {
            let change = self.and(condition, &difference);
            return self.xor(otherwise, &change);
        }
        let [condition, then, otherwise] = [condition, then, otherwise].map(|it| self.wire(it));
        let chosen = self.circuit.ite(&condition, &then, &otherwise);
        self.plain(chosen)
    }

    fn wire(&mut self, parity: &Parity) -> Lit {
        let Self { circuit, built, .. } = self;
        parity.copy.unwrap_or_else(|| {
            let build = || {
                let wires = parity.operands.iter().map(|&wire| Lit::from_index(wire as usize, true));
                wires.tree_reduce(|a, b| circuit.xor(&a, &b)).unwrap_or(!circuit.truth())
            };
            *built.entry(parity.operands.clone()).or_insert_with(build) ^ parity.is_negated
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::term::TermId;

    #[test]
    fn a_rewritten_circuit_has_the_same_outputs() {
        let (rng, mut compared) = (&mut SmallRng::seed_from_u64(0), 0);
        for _ in 0..2000 {
            let mut circuit = Circuit::new();
            let mut wires = Vec::from_iter((0..5).map(|bit| circuit.variable(TermId::new(0), bit)));
            for _ in 0..30 {
                let [a, b, c] = [(); 3].map(|()| *wires.choose(rng).unwrap() ^ rng.random::<bool>());
                wires.push(match rng.random_range(0..5) {
                    0 => circuit.and(&a, &b),
                    1 => circuit.ite(&a, &b, &c),
                    _ => circuit.xor(&a, &b),
                });
            }
            let inputs: [u64; 5] = rng.random();
            let Some((other, copies)) = cancelled(&circuit, &wires) else { continue };
            assert_eq!(circuit.simulate(&wires, &inputs), other.simulate(&copies, &inputs));
            compared += 1;
        }
        assert!(compared > 1000);
    }

    #[test]
    fn a_payload_cancels_out_of_its_check() {
        let mut circuit = Circuit::new();
        let [mut sent, mut seen] = [circuit.constant(false); 2];
        for index in 0..40 {
            let [bit, is_hit, noise] = [0, 1, 2].map(|symbol| circuit.variable(TermId::new(symbol), index));
            let damaged = circuit.xor(&bit, &noise);
            let arrived = circuit.ite(&is_hit, &damaged, &bit);
            (sent, seen) = (circuit.xor(&sent, &bit), circuit.xor(&seen, &arrived));
        }
        let differs = circuit.xor(&sent, &seen);
        let (other, outputs) = cancelled(&circuit, &[differs]).unwrap();
        let is_payload =
            |wire: usize| matches!(other.wires[wire], Wire::Input(symbol, _) if symbol.index() == 0);
        assert!(!other.cone(&outputs).into_iter().any(is_payload));
    }
}
