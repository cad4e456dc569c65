//! The values of some terms as a decision diagram over the bits of all choices, in which each node says who picks.
//!
//! No order of the variables suits every program, so several race, and the one with the smallest diagrams goes on.

use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddPointer};
use dashu::rational::RBig;
use games::Interrupt;
use rustc_hash::FxHashMap;

use super::backend::Lit;
use super::blast::{Blaster, Gates};
use super::circuit::{Circuit, Gate, Wire};
use super::count::Diagrams;
use super::draw::Draw;
use super::order::{Order, Variable, orders};
use super::symmetry::renamed;
use crate::effort::{Effort, Work};
use crate::term::{Substitution, Symbol, TermId, Terms};

const MOST_VARIABLES: usize = 60_000;
const MOST_DECISIONS: usize = 1 << 20;
/// A remainder of a draw with no more bits than this is cheap as it is.
const NARROW_BITS: u32 = 8;

/// Who gives a fresh symbol its value.
#[derive(Clone)]
pub(crate) enum Source {
    /// It is 1 with this probability.
    Coin(RBig),
    /// It is uniform from 0 to this value.
    Draw(u128),
    Adversary,
    Abstraction,
}

impl Source {
    pub(super) fn is_chance(&self) -> bool {
        matches!(self, Self::Coin(_) | Self::Draw(_))
    }

    pub(super) fn has_chooser_of(&self, other: &Self) -> bool {
        self.is_chance() && other.is_chance() || std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

/// A node of a diagram. Its successors, for 0 and for 1, come before it, and the root comes last.
pub(crate) enum Decision {
    /// The values of the terms.
    Leaf(Vec<u128>),
    /// With the probability of 1, which is neither 0 nor 1.
    Chance([usize; 2], RBig),
    Adversary([usize; 2]),
    Abstraction([usize; 2]),
}

/// The diagrams of the wires under one order, as far as they are built.
struct Attempt {
    order: Order,
    bdds: Vec<Option<Rc<Bdd>>>,
    /// How many wires of the cone are done.
    done: usize,
    largest: usize,
}

/// The search for a diagram.
pub(crate) struct Race {
    sources: Vec<Source>,
    circuit: Circuit,
    /// Whether all draws are within their ranges, and then the bits of the terms.
    outputs: Vec<Lit>,
    widths: Vec<usize>,
    cone: Vec<usize>,
    /// For each wire, the last place in the cone that reads it.
    last_use: Vec<usize>,
    attempts: Vec<Attempt>,
}

impl Race {
    /// `sources` has an entry for each fresh symbol.
    pub(crate) fn new(terms: &mut Terms, sources: Vec<Source>, wanted: &[TermId]) -> Self {
        let (wanted, draws) = with_plain_draws(terms, &sources, wanted);
        let mut blaster = Blaster::new(Circuit::new());
        let words: Vec<_> = wanted.iter().map(|&term| blaster.word(terms, term)).collect();
        let bits: Vec<Lit> = words.iter().flat_map(|word| word.iter().copied()).collect();

        let times: FxHashMap<TermId, usize> = draws
            .iter()
            .flat_map(|(time, draw)| draw.symbols.iter().map(|&symbol| (symbol, *time)))
            .collect();
        let inputs = |circuit: &Circuit, cone: &[usize]| -> Vec<Variable> {
            let variable = |&wire: &usize| {
                let Wire::Input(symbol, bit) = circuit.wires[wire] else { return None };
                Some(Variable {
                    symbol,
                    bit,
                    time: times.get(&symbol).copied().or(terms.fresh_index(symbol))?,
                })
            };
            cone.iter().filter_map(variable).collect()
        };
        let read = inputs(&blaster.gates, &blaster.gates.cone(&bits));
        let mut in_range = blaster.gates.constant(true);
        for (_, draw) in draws.iter().filter(|(time, _)| read.iter().any(|it| it.time == *time)) {
            let within = blaster.word(terms, draw.within)[0];
            in_range = blaster.gates.and(&in_range, &within);
        }
        let circuit = blaster.gates;
        let mut cone = circuit.cone(&[&bits[..], &[in_range]].concat());
        // The bits that just bound a draw are summed out below all others.
        let mut unread = inputs(&circuit, &cone).split_off(read.len());
        unread.sort_by_key(|it| (it.time, std::cmp::Reverse(it.bit)));
        cone.sort_unstable();

        let outputs = [&[in_range], &bits[..]].concat();
        let mut last_use = vec![0; circuit.wires.len()];
        for (place, &wire) in cone.iter().enumerate() {
            circuit.wires[wire].operands().into_iter().for_each(|operand| last_use[operand] = place);
        }
        outputs.iter().for_each(|output| last_use[output.index()] = usize::MAX);
        let attempt = |mut order: Order| {
            order.variables.extend(&unread);
            Attempt { order, bdds: vec![None; circuit.wires.len()], done: 0, largest: 0 }
        };
        let is_possible = read.len() + unread.len() <= MOST_VARIABLES;
        let attempts = orders(&read, &sources).into_iter().filter(|_| is_possible).map(attempt).collect();
        let widths = words.iter().map(|word| word.len()).collect();
        Self { sources, circuit, outputs, widths, cone, last_use, attempts }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.attempts.is_empty()
    }

    /// Goes on until `effort` has reached `most`, or there is a diagram. The race is over once a faithful one is found.
    pub(crate) fn run(
        &mut self,
        effort: &mut Effort,
        most: Effort,
        interrupt: &Interrupt,
    ) -> Option<Vec<Decision>> {
        while *effort < most && !interrupt.is_raised() {
            let leader = (0..self.attempts.len()).min_by_key(|&index| self.attempts[index].largest)?;
            let mut attempt = self.attempts.remove(leader);
            let others = self.attempts.iter().map(|it| it.largest).min();
            let until = others.map_or(usize::MAX, |largest| 2 * largest + 64);
            let Some(()) = self.advance(&mut attempt, until, (effort, most), interrupt) else { continue };
            if attempt.done < self.cone.len() {
                self.attempts.insert(leader, attempt);
            } else if let Some(decisions) = self.read(&attempt) {
                *effort += Work::Count(4 * decisions.len() as u64).effort();
                self.attempts.retain(|it| it.order.is_faithful && !attempt.order.is_faithful);
                return Some(decisions);
            }
        }
        None
    }

    /// Builds diagrams until one is larger than `until`. None if one is too large to go on.
    fn advance(
        &self,
        attempt: &mut Attempt,
        until: usize,
        (effort, most): (&mut Effort, Effort),
        interrupt: &Interrupt,
    ) -> Option<()> {
        let bits = attempt.order.variables.iter().map(|it| (it.symbol, it.bit)).collect();
        let mut diagrams = Diagrams::new(bits, usize::MAX, interrupt);
        let made =
            |diagrams: &Diagrams| Some(Work::Count((usize::MAX - diagrams.nodes_left?) as u64).effort());
        let first = (*effort, attempt.done);
        while attempt.done < self.cone.len() && attempt.largest <= until && *effort < most {
            let wire = self.cone[attempt.done];
            let bdd = match self.circuit.wires[wire] {
                Wire::Truth => diagrams.constant(true),
                Wire::Input(symbol, bit) => diagrams.input(symbol, bit),
                Wire::Output(Gate::And(a, b)) => diagrams.and(&attempt.bdd(a), &attempt.bdd(b)),
                Wire::Output(Gate::Xor(a, b)) => diagrams.xor(&attempt.bdd(a), &attempt.bdd(b)),
                Wire::Output(Gate::Ite(c, a, b)) => {
                    diagrams.ite(&attempt.bdd(c), &attempt.bdd(a), &attempt.bdd(b))
                }
            };
            *effort = first.0 + made(&diagrams)? + (attempt.done - first.1) as Effort;
            attempt.largest = attempt.largest.max(bdd.size());
            attempt.bdds[wire] = Some(bdd);
            for operand in self.circuit.wires[wire].operands() {
                attempt.bdds[operand].take_if(|_| self.last_use[operand] == attempt.done);
            }
            attempt.done += 1;
        }
        Some(())
    }

    fn read(&self, attempt: &Attempt) -> Option<Vec<Decision>> {
        let bdds: Vec<_> = self.outputs.iter().map(|&output| attempt.bdd(output)).collect();
        let (decisions, known, shares) = Default::default();
        let mut product =
            Product { race: self, order: &attempt.order, bdds: &bdds, decisions, known, shares };
        product.decision(bdds.iter().map(|bdd| bdd.root_pointer()).collect())?;
        Some(product.decisions)
    }
}

impl Attempt {
    fn bdd(&self, bit: Lit) -> Rc<Bdd> {
        let bdd = self.bdds[bit.index()].as_ref().expect("a diagram is kept until its last use");
        if bit.is_negative() { Rc::new(bdd.not()) } else { bdd.clone() }
    }
}

/// The terms over draws that are taken to be within their ranges, and those draws, each after its time.
fn with_plain_draws(
    terms: &mut Terms,
    sources: &[Source],
    wanted: &[TermId],
) -> (Vec<TermId>, Vec<(usize, Draw)>) {
    let (mut substitution, mut symbols) = (Substitution::default(), vec![]);
    for (time, source) in (0..).zip(sources) {
        if let Source::Draw(greatest) = *source {
            let symbol = terms.symbol(Symbol::Fresh(time), greatest.ilog2() + 1);
            substitution.insert(terms.up_to(symbol, greatest), symbol);
            symbols.push((time, symbol, greatest));
        }
    }
    let wanted: Vec<_> = wanted.iter().map(|&term| terms.substitute(term, &mut substitution)).collect();
    let wanted = renamed(terms, &wanted, &Vec::from_iter(symbols.iter().map(|it| (it.1, it.2))));
    let mut substitution = Substitution::default();
    let draw = |(time, symbol, greatest): (u32, TermId, u128)| {
        let readers = if greatest.ilog2() < NARROW_BITS { &[] } else { &wanted[..] };
        (time as usize, Draw::new(terms, symbol, greatest, readers, time, &mut substitution))
    };
    let draws = symbols.into_iter().map(draw).collect();
    (wanted.iter().map(|&term| terms.substitute(term, &mut substitution)).collect(), draws)
}

/// Walks the diagrams of all outputs together.
struct Product<'p> {
    race: &'p Race,
    order: &'p Order,
    bdds: &'p [Rc<Bdd>],
    decisions: Vec<Decision>,
    known: FxHashMap<Vec<BddPointer>, usize>,
    /// For each node of the first diagram, the share of all assignments in which the draws are within their ranges.
    shares: FxHashMap<BddPointer, RBig>,
}

impl Product<'_> {
    fn decision(&mut self, mut nodes: Vec<BddPointer>) -> Option<usize> {
        let is_leaf = nodes[1..].iter().all(BddPointer::is_terminal);
        if is_leaf {
            nodes[0] = BddPointer::one();
        }
        if let Some(&known) = self.known.get(&nodes) {
            return Some(known);
        }
        let decision = if is_leaf {
            let mut bits = nodes[1..].iter().map(|node| u128::from(node.is_one()));
            let word = |&width: &usize| (0..width).zip(&mut bits).map(|(index, bit)| bit << index).sum();
            Decision::Leaf(self.race.widths.iter().map(word).collect())
        } else {
            let variable = self.bdds.iter().zip(&nodes).map(|(bdd, &node)| bdd.var_of(node)).min()?;
            let [low, high]: [Vec<_>; 2] = [Bdd::low_link_of, Bdd::high_link_of].map(|link| {
                let next = |(bdd, &node): (&Rc<Bdd>, _)| {
                    if bdd.var_of(node) == variable { link(bdd, node) } else { node }
                };
                self.bdds.iter().zip(&nodes).map(next).collect()
            });
            if low[0].is_zero() || high[0].is_zero() {
                return self.decision(if low[0].is_zero() { high } else { low });
            }
            let ranges = [low[0], high[0]];
            let next = [self.decision(low)?, self.decision(high)?];
            match &self.race.sources[self.order.variables[variable.to_index()].time] {
                Source::Coin(heads) => Decision::Chance(next, heads.clone()),
                Source::Draw(_) if ranges[0] == ranges[1] => {
                    Decision::Chance(next, RBig::ONE / RBig::from(2))
                }
                Source::Draw(_) => {
                    let [low, high] = ranges.map(|node| self.share(node));
                    Decision::Chance(next, &high / (&high + low))
                }
                Source::Adversary if self.order.is_faithful => Decision::Adversary(next),
                Source::Adversary | Source::Abstraction => Decision::Abstraction(next),
            }
        };
        self.decisions.push(decision);
        self.known.insert(nodes, self.decisions.len() - 1);
        (self.decisions.len() <= MOST_DECISIONS).then_some(self.decisions.len() - 1)
    }

    fn share(&mut self, node: BddPointer) -> RBig {
        if node.is_terminal() {
            return u8::from(node.is_one()).into();
        }
        if let Some(known) = self.shares.get(&node) {
            return known.clone();
        }
        let (low, high) = (self.bdds[0].low_link_of(node), self.bdds[0].high_link_of(node));
        let share = (self.share(low) + self.share(high)) / RBig::from(2);
        self.shares.insert(node, share.clone());
        share
    }
}
