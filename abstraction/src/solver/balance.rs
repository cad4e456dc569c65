//! Long chains of gates, as balanced trees.
//!
//! A diagram is copied from its top down to where a gate changes it. So a chain of n gates costs n² steps under an order
//! that adds each new operand at the bottom, and a program may well have chains that run both ways. A tree costs
//! n log n under either order.

use super::backend::Lit;
use super::blast::Gates;
use super::circuit::{Circuit, Gate, Netlist, Wire};

const SHORTEST_CHAIN: usize = 64;

/// A circuit with the same inputs, and its wires with the functions of `outputs`.
pub(super) fn balanced(circuit: &Circuit, outputs: &[Lit]) -> (Circuit, Vec<Lit>) {
    let mut cone = circuit.cone(outputs);
    cone.sort_unstable();
    let links = links(circuit, &cone, outputs);
    let mut is_within_chain = vec![false; circuit.wires.len()];
    for &wire in cone.iter().rev() {
        if let (Some(below), length) = links[wire] {
            is_within_chain[below] = is_within_chain[wire] || length >= SHORTEST_CHAIN;
        }
    }
    let mut result = Circuit::new();
    let mut copies = vec![result.truth(); circuit.wires.len()];
    let copy = |copies: &[Lit], bit: Lit| copies[bit.index()] ^ bit.is_negative();
    for wire in cone.into_iter().filter(|&wire| !is_within_chain[wire]) {
        let below = |&wire: &usize| links[wire].0.filter(|&below| is_within_chain[below]);
        // Each link is a function of the one below: its value if that is 1, and if that is 0.
        let link = |wire: usize| {
            [true, false].map(|value| {
                let value = result.constant(value);
                let operand = |bit: Lit| {
                    if Some(bit.index()) == below(&wire) {
                        value ^ bit.is_negative()
                    } else {
                        copy(&copies, bit)
                    }
                };
                match circuit.wires[wire] {
                    Wire::Truth => result.truth(),
                    Wire::Input(symbol, bit) => result.variable(symbol, bit),
                    Wire::Output(Gate::And(a, b)) => result.and(&operand(a), &operand(b)),
                    Wire::Output(Gate::Xor(a, b)) => result.xor(&operand(a), &operand(b)),
                    Wire::Output(Gate::Ite(c, a, b)) => result.ite(&operand(c), &operand(a), &operand(b)),
                }
            })
        };
        let chain = Vec::from_iter(std::iter::successors(Some(wire), below).map(link));
        copies[wire] = composed(&mut result, &chain)[0];
    }
    let outputs = outputs.iter().map(|&bit| copy(&copies, bit)).collect();
    (result, outputs)
}

/// For each wire, the operand with which the longest chain goes on, and that chain's length. Nothing else reads a link.
fn links(circuit: &Circuit, cone: &[usize], outputs: &[Lit]) -> Vec<(Option<usize>, usize)> {
    let mut readers = vec![0; circuit.wires.len()];
    let operands = cone.iter().flat_map(|&wire| circuit.wires[wire].operands());
    operands.chain(outputs.iter().map(|bit| bit.index())).for_each(|wire| readers[wire] += 1);
    let mut links = vec![(None, 0); circuit.wires.len()];
    for &wire in cone {
        let operands = circuit.wires[wire].operands().into_iter();
        let below = operands.filter(|&it| readers[it] == 1).max_by_key(|&it| links[it].1);
        links[wire] = (below, below.map_or(0, |it| links[it].1 + 1));
    }
    links
}

/// The composition of some functions of one bit, the outermost first.
fn composed(circuit: &mut Circuit, chain: &[[Lit; 2]]) -> [Lit; 2] {
    if let [link] = *chain {
        return link;
    }
    let (outer, inner) = chain.split_at(chain.len() / 2);
    let [if_set, if_clear] = composed(circuit, outer);
    composed(circuit, inner).map(|bit| circuit.ite(&bit, &if_set, &if_clear))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::term::TermId;

    /// The most gates on a path.
    fn depth(circuit: &Circuit) -> usize {
        let mut depths = vec![];
        for wire in &circuit.wires {
            depths.push(wire.operands().into_iter().map(|it| depths[it] + 1).max().unwrap_or(0));
        }
        depths.into_iter().max().unwrap_or(0)
    }

    #[test]
    fn a_balanced_circuit_has_the_same_outputs_and_is_shallow() {
        let rng = &mut SmallRng::seed_from_u64(0);
        for _ in 0..200 {
            let mut circuit = Circuit::new();
            let inputs = Vec::from_iter((0..12).map(|bit| circuit.variable(TermId::new(0), bit)));
            let (mut last, mut outputs) = (inputs[0], vec![]);
            for index in 1..=400 {
                let [a, b] = [(); 2].map(|()| *inputs.choose(rng).unwrap() ^ rng.random::<bool>());
                let link = last ^ rng.random::<bool>();
                last = match rng.random_range(0..30) {
                    0 => circuit.and(&link, &a),
                    1 => circuit.ite(&a, &link, &b),
                    2 => circuit.ite(&link, &a, &b),
                    _ => circuit.xor(&link, &a),
                };
                outputs.extend((index % 100 == 0).then_some(last));
            }
            let inputs = Vec::from_iter(inputs.iter().map(|_| rng.random()));
            let (other, copies) = balanced(&circuit, &outputs);
            assert_eq!(circuit.simulate(&outputs, &inputs), other.simulate(&copies, &inputs));
            assert!(depth(&other) < depth(&circuit) / 2);
        }
    }
}
