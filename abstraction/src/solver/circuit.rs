//! Circuits of three kinds of gate, simplified as they are built.

use frontend::cfg::Width;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::backend::Lit;
use super::blast::Gates;
use crate::term::TermId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Ite(Lit, Lit, Lit),
}

/// What keeps the gates of a circuit.
pub(super) trait Netlist {
    fn truth(&self) -> Lit;
    fn variable(&mut self, symbol: TermId, index: Width) -> Lit;
    /// Equal gates have the same output.
    fn output(&mut self, gate: Gate) -> Lit;

    fn known(&self, bit: Lit) -> Option<bool> {
        (bit.var() == self.truth().var()).then_some(bit == self.truth())
    }
}

impl<N: Netlist> Gates for N {
    type Bit = Lit;

    fn constant(&mut self, value: bool) -> Lit {
        self.truth() ^ !value
    }

    fn input(&mut self, symbol: TermId, index: Width) -> Lit {
        self.variable(symbol, index)
    }

    fn not(&mut self, a: &Lit) -> Lit {
        !*a
    }

    fn and(&mut self, &a: &Lit, &b: &Lit) -> Lit {
        match (self.known(a), self.known(b)) {
            (Some(true), _) => b,
            (_, Some(true)) => a,
            (None, None) if a == b => a,
            (None, None) if a != !b => self.output(Gate::And(a.min(b), a.max(b))),
            _ => !self.truth(),
        }
    }

    fn xor(&mut self, &a: &Lit, &b: &Lit) -> Lit {
        match (self.known(a), self.known(b)) {
            (Some(flip), _) => b ^ flip,
            (_, Some(flip)) => a ^ flip,
            _ if a.var() == b.var() => self.constant(a != b),
            _ => {
                let flip = a.is_negative() != b.is_negative();
                self.output(Gate::Xor(a.var().min(b.var()).positive(), a.var().max(b.var()).positive()))
                    ^ flip
            }
        }
    }

    fn ite(&mut self, &c: &Lit, &a: &Lit, &b: &Lit) -> Lit {
        match (self.known(c), self.known(a), self.known(b)) {
            (Some(true), ..) => a,
            (Some(false), ..) => b,
            _ if a == b => a,
            _ if a == !b => self.xor(&c, &b),
            (_, Some(flip), _) => self.and(&!c, &(b ^ flip)) ^ flip,
            (_, _, Some(flip)) => self.and(&c, &(a ^ flip)) ^ flip,
            _ => self.output(Gate::Ite(c, a, b)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Wire {
    Truth,
    /// That bit of a symbol.
    Input(TermId, Width),
    Output(Gate),
}

impl Wire {
    /// The wires that it reads, the oldest first.
    pub(super) fn operands(self) -> Vec<usize> {
        let mut operands = match self {
            Self::Truth | Self::Input(..) => vec![],
            Self::Output(Gate::And(a, b) | Gate::Xor(a, b)) => vec![a.index(), b.index()],
            Self::Output(Gate::Ite(c, a, b)) => vec![c.index(), a.index(), b.index()],
        };
        operands.sort_unstable();
        operands
    }
}

/// A circuit that is kept as it is. The index of a literal is that of its wire, which comes after its operands.
pub(super) struct Circuit {
    pub(super) wires: IndexSet<Wire, FxBuildHasher>,
}

impl Circuit {
    pub(super) fn new() -> Self {
        Self { wires: IndexSet::from_iter([Wire::Truth]) }
    }

    fn wire(&mut self, wire: Wire) -> Lit {
        Lit::from_index(self.wires.insert_full(wire).0, true)
    }

    /// The wires on which `outputs` depend, depth first, each after its operands.
    pub(super) fn cone(&self, outputs: &[Lit]) -> Vec<usize> {
        let (mut cone, mut seen) = (vec![], vec![false; self.wires.len()]);
        let mut stack: Vec<_> = outputs.iter().rev().map(|output| (output.index(), false)).collect();
        while let Some((wire, is_ready)) = stack.pop() {
            if is_ready {
                cone.push(wire);
            } else if !std::mem::replace(&mut seen[wire], true) {
                stack.push((wire, true));
                stack.extend(self.wires[wire].operands().into_iter().rev().map(|operand| (operand, false)));
            }
        }
        cone
    }

    /// The same wires, breadth first from the outputs.
    pub(super) fn nearest_first(&self, outputs: &[Lit]) -> Vec<usize> {
        let (mut wires, mut next) =
            (IndexSet::<_, FxBuildHasher>::from_iter(outputs.iter().map(|it| it.index())), 0);
        while let Some(&wire) = wires.get_index(next) {
            wires.extend(self.wires[wire].operands());
            next += 1;
        }
        wires.into_iter().collect()
    }

    /// The values of `outputs` for 64 assignments at once. Bit `i` of every symbol has `inputs[i]`.
    #[cfg(test)]
    pub(super) fn simulate(&self, outputs: &[Lit], inputs: &[u64]) -> Vec<u64> {
        let value = |values: &[u64], bit: Lit| {
            if bit.is_negative() { !values[bit.index()] } else { values[bit.index()] }
        };
        let mut values = vec![];
        for &wire in &self.wires {
            let of = |bit| value(&values, bit);
            values.push(match wire {
                Wire::Truth => u64::MAX,
                Wire::Input(_, bit) => inputs[bit as usize],
                Wire::Output(Gate::And(a, b)) => of(a) & of(b),
                Wire::Output(Gate::Xor(a, b)) => of(a) ^ of(b),
                Wire::Output(Gate::Ite(c, a, b)) => of(c) & of(a) | !of(c) & of(b),
            });
        }
        outputs.iter().map(|&bit| value(&values, bit)).collect()
    }
}

impl Netlist for Circuit {
    fn truth(&self) -> Lit {
        Lit::from_index(0, true)
    }

    fn variable(&mut self, symbol: TermId, index: Width) -> Lit {
        self.wire(Wire::Input(symbol, index))
    }

    fn output(&mut self, gate: Gate) -> Lit {
        self.wire(Wire::Output(gate))
    }
}
