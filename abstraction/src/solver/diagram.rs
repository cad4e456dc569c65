//! The values of some terms as a decision diagram over the bits of all choices, in which each node says who picks.
//!
//! No order of the variables suits every program, so several race, and the one that has taken the fewest steps for each wire goes on.

use dashu::rational::RBig;
use frontend::cfg::Width;
use games::Interrupt;
use rustc_hash::FxHashMap;

use super::backend::Lit;
use super::balance::balanced;
use super::bdd::{Bdd, Bdds};
use super::belief::{Beliefs, Incomplete, roles};
use super::blast::{Blaster, Gates};
use super::circuit::{Circuit, Gate, Wire};
use super::draw::{Draw, joined};
use super::lift::lifted;
use super::oblivious::bounding_game;
use super::order::{Order, Variable, orders};
use super::parity::cancelled;
use super::symmetry::renamed;
use crate::effort::{Effort, Work};
use crate::term::{Substitution, Symbol, TermId, Terms};

const MOST_VARIABLES: usize = 60_000;
/// The nodes of all attempts, which take some 40 bytes each.
const MOST_NODES: usize = 1 << 23;
/// The steps that a turn in the race takes at least.
const FEWEST_STEPS: u64 = 1 << 12;
/// The attempt that is furthest ahead may take so many times the steps of another for each wire.
const LEAD: f64 = 4.0;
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
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Decision {
    /// The values of the terms.
    Leaf(Vec<u128>),
    /// With the probability of 1, which is neither 0 nor 1.
    Chance([usize; 2], RBig),
    Adversary([usize; 2]),
    Abstraction([usize; 2]),
}

impl Decision {
    pub(super) fn successors(&self) -> Option<[usize; 2]> {
        match *self {
            Self::Leaf(_) => None,
            Self::Chance(next, _) | Self::Adversary(next) | Self::Abstraction(next) => Some(next),
        }
    }
}

/// The diagrams of the wires under one order, as far as they are built.
struct Attempt {
    order: Order,
    bdds: Bdds,
    variables: FxHashMap<(TermId, Width), u32>,
    wires: Vec<Bdd>,
    /// How many wires of the cone are done.
    done: usize,
}

/// The search for a diagram.
pub(crate) struct Race {
    sources: Vec<Source>,
    circuit: Circuit,
    /// So many `ranges`, which say whether the draws are within theirs, and then the bits of the terms. The first is for all
    /// draws but the weighted ones, which have one each.
    outputs: Vec<Lit>,
    ranges: usize,
    widths: Vec<usize>,
    cone: Vec<usize>,
    attempts: Vec<Attempt>,
    /// The games of the diagrams that are complete, but not faithful.
    beliefs: Vec<Beliefs>,
    /// Whether one of those has given a game for bounds.
    has_bounds: bool,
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
        let variables = |circuit: &Circuit, cone: Vec<usize>| -> Vec<Variable> {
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
        let inputs = |circuit: &Circuit, outputs: &[Lit]| variables(circuit, circuit.cone(outputs));
        let read = inputs(&blaster.gates, &bits);
        let mut in_range = vec![blaster.gates.constant(true)];
        for (_, draw) in draws.iter().filter(|(time, _)| read.iter().any(|it| it.time == *time)) {
            let within = blaster.word(terms, draw.within)[0];
            if draw.is_weighted {
                in_range.push(within);
            } else {
                in_range[0] = blaster.gates.and(&in_range[0], &within);
            }
        }
        let (ranges, outputs) = (in_range.len(), [in_range, bits].concat());
        let chosen = |read: &[Variable]| read.iter().filter(|it| !sources[it.time].is_chance()).count();
        let (circuit, outputs) = (chosen(&read) > 0)
            .then(|| cancelled(&blaster.gates, &outputs))
            .flatten()
            .filter(|(circuit, outputs)| chosen(&inputs(circuit, outputs)) <= chosen(&read) / 2)
            .unwrap_or((blaster.gates, outputs));
        let read = inputs(&circuit, &outputs[ranges..]);
        let backwards = variables(&circuit, circuit.nearest_first(&outputs[ranges..]));
        // The bits that just bound a draw are summed out below all others.
        let mut unread =
            inputs(&circuit, &[&outputs[ranges..], &outputs[..ranges]].concat()).split_off(read.len());
        unread.sort_by_key(|it| (it.time, std::cmp::Reverse(it.bit)));

        let (circuit, outputs) = balanced(&circuit, &outputs);
        let mut cone = circuit.cone(&outputs);
        cone.sort_unstable();
        let attempt = |mut order: Order| {
            order.variables.extend(&unread);
            let variables = order.variables.iter().map(|it| (it.symbol, it.bit)).zip(0..).collect();
            Attempt {
                order,
                bdds: Bdds::new(0),
                variables,
                wires: vec![Bdd::TRUE; circuit.wires.len()],
                done: 0,
            }
        };
        let is_possible = read.len() + unread.len() <= MOST_VARIABLES;
        let attempts =
            orders([&read, &backwards], &sources).into_iter().filter(|_| is_possible).map(attempt).collect();
        let widths = words.iter().map(|word| word.len()).collect();
        Self { sources, circuit, outputs, ranges, widths, cone, attempts, beliefs: vec![], has_bounds: false }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.attempts.is_empty() && self.beliefs.is_empty()
    }

    fn furthest(&self) -> Option<usize> {
        (0..self.attempts.len()).rev().max_by_key(|&index| self.attempts[index].done)
    }

    /// The effort that is left if the attempt that is furthest ahead keeps its pace. Beliefs have no pace, and so may take any.
    pub(crate) fn expected_effort(&self) -> Effort {
        let Some(attempt) = self.furthest().map(|index| &self.attempts[index]) else {
            return Effort::MAX / 2;
        };
        let share = 1.0 + (self.attempts.len() - 1) as f64 / LEAD;
        Work::Count((attempt.pace() * share * (self.cone.len() - attempt.done) as f64) as u64).effort()
    }

    /// Goes on until `effort` has reached `most`, or there is a diagram. The race is over once one gives the exact game.
    pub(crate) fn run(
        &mut self,
        effort: &mut Effort,
        most: Effort,
        interrupt: &Interrupt,
    ) -> Option<Vec<Decision>> {
        while *effort < most && !interrupt.is_raised() {
            if let Some(index) = self.beliefs_in_turn() {
                match self.run_beliefs(index, effort) {
                    Some(game) => return Some(self.end_with(game)),
                    None => continue,
                }
            }
            if self.attempts.iter().map(|it| it.bdds.len()).sum::<usize>() > MOST_NODES {
                self.attempts
                    .remove((0..self.attempts.len()).max_by_key(|&index| self.attempts[index].bdds.len())?);
            }
            let furthest = self.furthest()?;
            let pace =
                |index: usize| self.attempts[index].pace() / if index == furthest { LEAD } else { 1.0 };
            let leader = (0..self.attempts.len()).min_by(|&a, &b| pace(a).total_cmp(&pace(b)))?;
            let mut attempt = self.attempts.remove(leader);
            let (steps, done) = (attempt.bdds.steps, attempt.done);
            attempt.bdds.most_steps = steps + FEWEST_STEPS.max(steps / 4);
            self.advance(&mut attempt, interrupt);
            *effort += Work::Count(attempt.bdds.steps - steps + (attempt.done - done) as u64).effort();
            log::trace!(
                "order {leader}: {} steps for {} of {} wires",
                attempt.bdds.steps,
                attempt.done,
                self.cone.len()
            );
            if attempt.done < self.cone.len() {
                self.attempts.insert(leader, attempt);
            } else if let Some((decisions, levels)) = self.read(&attempt) {
                *effort += Work::Count(4 * decisions.len() as u64).effort();
                if attempt.order.is_faithful {
                    return Some(self.end_with(decisions));
                }
                if let bounds @ Some(_) = self.use_unfaithful(&attempt.order, decisions, levels) {
                    return bounds;
                }
            }
        }
        None
    }

    /// Beliefs take turns with the attempts, none of which has had much more effort than another.
    fn beliefs_in_turn(&self) -> Option<usize> {
        let greatest = self.attempts.iter().map(|it| Work::Count(it.bdds.steps).effort()).max();
        let least = (0..self.beliefs.len()).min_by_key(|&index| self.beliefs[index].effort());
        least.filter(|&index| greatest.is_none_or(|most| self.beliefs[index].effort() <= most))
    }

    fn run_beliefs(&mut self, index: usize, effort: &mut Effort) -> Option<Vec<Decision>> {
        let before = self.beliefs[index].effort();
        let result = self.beliefs[index].run(FEWEST_STEPS as usize);
        *effort += self.beliefs[index].effort() - before;
        if let Err(Incomplete::TooLarge) = result {
            self.beliefs.remove(index);
        }
        result.ok()
    }

    /// Starts on the beliefs of the diagram, and returns its game for bounds if it is the first. From then on, just the
    /// orders that can give the exact game are of use.
    fn use_unfaithful(
        &mut self,
        order: &Order,
        diagram: Vec<Decision>,
        levels: Vec<usize>,
    ) -> Option<Vec<Decision>> {
        let bounds =
            (!std::mem::replace(&mut self.has_bounds, true)).then(|| bounding_game(&diagram, &levels));
        self.beliefs
            .extend(roles(&order.variables, &self.sources).map(|roles| Beliefs::new(diagram, levels, roles)));
        self.attempts
            .retain(|it| it.order.is_faithful || roles(&it.order.variables, &self.sources).is_some());
        bounds
    }

    fn end_with(&mut self, game: Vec<Decision>) -> Vec<Decision> {
        (self.attempts, self.beliefs) = Default::default();
        game
    }

    /// Builds diagrams until it has no steps left.
    fn advance(&self, attempt: &mut Attempt, interrupt: &Interrupt) -> Option<()> {
        for &wire in &self.cone[attempt.done..] {
            let [f, g, h] = match self.circuit.wires[wire] {
                Wire::Truth => [Bdd::TRUE; 3],
                Wire::Input(symbol, bit) => {
                    [attempt.bdds.variable(attempt.variables[&(symbol, bit)]), Bdd::TRUE, Bdd::FALSE]
                }
                Wire::Output(Gate::And(a, b)) => [attempt.bdd(a), attempt.bdd(b), Bdd::FALSE],
                Wire::Output(Gate::Xor(a, b)) => [a, !b, b].map(|it| attempt.bdd(it)),
                Wire::Output(Gate::Ite(c, a, b)) => [c, a, b].map(|it| attempt.bdd(it)),
            };
            attempt.wires[wire] = attempt.bdds.ite(f, g, h, interrupt)?;
            attempt.done += 1;
        }
        Some(())
    }

    /// The diagram, and the place in the order of each node's variable.
    fn read(&self, attempt: &Attempt) -> Option<(Vec<Decision>, Vec<usize>)> {
        let (decisions, levels, known, shares) = Default::default();
        let mut product = Product {
            race: self,
            order: &attempt.order,
            bdds: &attempt.bdds,
            decisions,
            levels,
            known,
            shares,
        };
        product.decision(self.outputs.iter().map(|&output| attempt.bdd(output)).collect())?;
        Some((product.decisions, product.levels))
    }
}

impl Attempt {
    fn pace(&self) -> f64 {
        self.bdds.steps as f64 / (self.done + 1) as f64
    }

    fn bdd(&self, bit: Lit) -> Bdd {
        self.wires[bit.index()].negated_if(bit.is_negative())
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
    let wanted = lifted(terms, &wanted);
    let wanted = joined(terms, &wanted, &mut symbols);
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
    bdds: &'p Bdds,
    decisions: Vec<Decision>,
    levels: Vec<usize>,
    known: FxHashMap<Vec<Bdd>, usize>,
    /// For each node of the diagram of a range, the share of all assignments that are within it.
    shares: FxHashMap<Bdd, RBig>,
}

impl Product<'_> {
    fn decision(&mut self, mut nodes: Vec<Bdd>) -> Option<usize> {
        let ranges = self.race.ranges;
        let is_leaf = nodes[ranges..].iter().all(|it| it.is_constant());
        if is_leaf {
            nodes[..ranges].fill(Bdd::TRUE);
        }
        if let Some(&known) = self.known.get(&nodes) {
            return Some(known);
        }
        let decision = if is_leaf {
            let mut bits = nodes[ranges..].iter().map(|&node| u128::from(node == Bdd::TRUE));
            let word = |&width: &usize| (0..width).zip(&mut bits).map(|(index, bit)| bit << index).sum();
            self.levels.push(usize::MAX);
            Decision::Leaf(self.race.widths.iter().map(word).collect())
        } else {
            let variable = nodes.iter().map(|&node| self.bdds.top(node)).min()?;
            let [low, high] = [0, 1]
                .map(|side| Vec::from_iter(nodes.iter().map(|&it| self.bdds.cofactors(it, variable)[side])));
            // At most one range depends on the variable.
            let own = (0..ranges).find(|&it| low[it] != high[it]).unwrap_or(0);
            let ranges = [low[own], high[own]];
            if ranges.contains(&Bdd::FALSE) {
                return self.decision(if ranges[0] == Bdd::FALSE { high } else { low });
            }
            let next = [self.decision(low)?, self.decision(high)?];
            self.levels.push(variable as usize);
            match &self.race.sources[self.order.variables[variable as usize].time] {
                Source::Coin(heads) => Decision::Chance(next, heads.clone()),
                Source::Draw(_) if ranges[0] == ranges[1] => {
                    Decision::Chance(next, RBig::ONE / RBig::from(2))
                }
                Source::Draw(_) => {
                    let [low, high] = ranges.map(|node| self.share(node));
                    Decision::Chance(next, &high / (&high + low))
                }
                Source::Adversary => Decision::Adversary(next),
                Source::Abstraction => Decision::Abstraction(next),
            }
        };
        self.decisions.push(decision);
        self.known.insert(nodes, self.decisions.len() - 1);
        (self.decisions.len() <= MOST_DECISIONS).then_some(self.decisions.len() - 1)
    }

    fn share(&mut self, node: Bdd) -> RBig {
        if node.is_constant() {
            return u8::from(node == Bdd::TRUE).into();
        }
        if let Some(known) = self.shares.get(&node) {
            return known.clone();
        }
        let [low, high] = self.bdds.cofactors(node, self.bdds.top(node));
        let share = (self.share(low) + self.share(high)) / RBig::from(2);
        self.shares.insert(node, share.clone());
        share
    }
}

#[cfg(test)]
mod tests {
    use frontend::cfg::BinaryOp;
    use rand::prelude::*;

    use super::*;

    /// The chance of the leaf 1, where the adversary and player 1 each make it greatest or else least.
    fn value(game: &[Decision], maximise: [bool; 2]) -> RBig {
        let mut values = Vec::<RBig>::new();
        for decision in game {
            let best = |next: [usize; 2], is_greatest: bool| {
                values[next[usize::from((values[next[0]] < values[next[1]]) == is_greatest)]].clone()
            };
            values.push(match *decision {
                Decision::Leaf(ref leaf) => leaf[0].into(),
                Decision::Chance([low, high], ref heads) => {
                    &values[low] + heads * (&values[high] - &values[low])
                }
                Decision::Adversary(next) => best(next, maximise[0]),
                Decision::Abstraction(next) => best(next, maximise[1]),
            });
        }
        values.pop().unwrap()
    }

    /// On a small program a faithful order wins the race, so the judge seldom sees these games.
    #[test]
    fn beliefs_give_the_value_of_a_faithful_order_and_fixed_strategies_bound_it() {
        let (rng, mut exact) = (&mut SmallRng::seed_from_u64(0), 0);
        let third = RBig::ONE / RBig::from(3);
        let kinds = [
            (Source::Coin(third), 1),
            (Source::Draw(2), 2),
            (Source::Draw(5), 3),
            (Source::Adversary, 1),
            (Source::Adversary, 2),
            (Source::Abstraction, 1),
        ];
        for _ in 0..1000 {
            let terms = &mut Terms::default();
            let (sources, widths): (Vec<_>, Vec<_>) =
                (0..6).map(|_| kinds.choose(rng).unwrap().clone()).unzip();
            let symbols = Vec::from_iter(
                (0..).zip(widths).map(|(time, width)| terms.symbol(Symbol::Fresh(time), width)),
            );
            let mut words = Vec::from_iter(symbols.into_iter().map(|it| terms.resize(it, 3)));
            words.shuffle(rng);
            while words.len() > 2 {
                let op = *[BinaryOp::Add, BinaryOp::Xor, BinaryOp::Or, BinaryOp::Sub].choose(rng).unwrap();
                let word = terms.binary(op, words[0], words[1]);
                words = [&words[2..], &[word]].concat();
            }
            let wanted =
                terms.binary(*[BinaryOp::Eq, BinaryOp::ULt].choose(rng).unwrap(), words[0], words[1]);
            let mut race = Race::new(terms, sources.clone(), &[wanted]);
            let mut truth = None;
            for mut attempt in std::mem::take(&mut race.attempts) {
                attempt.bdds.most_steps = u64::MAX;
                race.advance(&mut attempt, &Interrupt::default()).unwrap();
                let (diagram, levels) = race.read(&attempt).unwrap();
                let values =
                    |game: &[Decision], player_1| [false, true].map(|it| value(game, [it, player_1]));
                let [least, greatest] =
                    truth.get_or_insert_with(|| [false, true].map(|it| values(&diagram, it))).clone();
                let encloses = |game: &[Decision]| {
                    (0..2).all(|it| {
                        values(game, false)[it] <= least[it] && greatest[it] <= values(game, true)[it]
                    })
                };
                assert!(encloses(&bounding_game(&diagram, &levels)));
                if let Some(roles) = roles(&attempt.order.variables, &sources) {
                    let game = Beliefs::new(diagram, levels, roles).run(usize::MAX).ok().unwrap();
                    let is_exact = !sources.iter().any(|it| matches!(it, Source::Abstraction));
                    assert!(encloses(&game) && (!is_exact || values(&game, true) == greatest));
                    exact += usize::from(!attempt.order.is_faithful);
                }
            }
        }
        assert!(exact > 100, "just {exact} diagrams have hidden a draw");
    }
}
