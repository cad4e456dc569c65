//! A search for an input with which some run reaches the goal, by random runs on constants.
//!
//! As in coverage-guided fuzzing, a run is kept if it jumps to some site for the first time, or a new number of times,
//! or if a comparison or an access comes nearer to its limit than ever before. Each further run repeats the picks of
//! one that was kept, with a few changed. An input is just offered to the adversary, so nothing rests on the search.

use std::cell::RefCell;
use std::rc::Rc;

use frontend::cfg::{Base, Expr, Program, Width, mask, signed};
use games::Interrupt;
use itertools::Itertools;
use rand::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effort::{Effort, Work};
use crate::execute::{Chooser, Halt, Input, Interpreter, Oracle, Pause, Request};
use crate::state::{Machine, Scalars, SymbolicId};
use crate::term::SiteId;
use crate::tuning::{
    FIRST_FUZZED_STEPS, MOST_EAGER_BYTES, MOST_FUZZED_STEPS, MOST_INSISTED_STEPS, POINTLESS_FUZZING,
};

/// A run that has left its parent's path looks so far ahead for the parent's pick at a site.
const LOOKAHEAD: usize = 8;
/// So many of the runs that were kept last, and of a run's last picks, are changed more often than the others.
const LATEST: usize = 4;
/// The length of a run is looked at after so many turns.
const TURNS_AT_ONCE: u32 = 8;
/// The chance that a changed value is the greatest that the step allows, such as the length that fills a buffer.
const GREATEST_RATE: f64 = 0.3;
/// The chance that some changed bytes are stretched, and the most that are then repeated.
const STRETCHING_RATE: f64 = 0.4;
const LONGEST_REPEATED: usize = 12;
/// Texts that make a length wrap around, or a conversion overflow.
const EXTREME_NUMBERS: [&str; 6] =
    ["-1", "65536", "2147483647", "4294967295", "18446744073709551615", "ffffffffffffffff"];
/// So many offsets of loads are remembered for a run.
const MOST_LOADS: usize = 16;
/// So many values are remembered for each site.
const MOST_SURVIVORS: usize = 32;
/// A run that is kept although it was cut off is repeated with so many times the steps.
const LENGTHENING: u64 = 6;
/// A turn of a short loop takes at most about so many steps.
const STEPS_PER_TURN: u64 = 16;

/// What one step has picked or drawn: a value, or bytes.
#[derive(Clone)]
struct Pick {
    site: SiteId,
    values: Vec<u128>,
    is_adversary: bool,
    /// In a run that is kept, the offsets of its last loads. A change of the bytes there is the likeliest to matter.
    loaded: Rc<[usize]>,
}

/// Makes the choices of the current run.
struct Player {
    rng: SmallRng,
    /// The program's constants.
    dictionary: Vec<u128>,
    /// Its string literals.
    words: Vec<Vec<u8>>,
    parent: Rc<[Pick]>,
    /// The parent's pick that is next in turn, the one that is changed, and the chance that each later one is.
    next: usize,
    changed: usize,
    change_rate: f64,
    /// The chance that a new value repeats the last one at its site, as it must for a loop to go on long.
    persistence: f64,
    /// For each site, some values after which a run that was kept went on to another pick. Most others are refused by a
    /// test of the input.
    survivors: FxHashMap<SiteId, Vec<u128>>,
    /// The chance that a new value is one of those.
    conformity: f64,
    picks: Vec<Pick>,
}

pub(crate) struct Fuzzer<'a> {
    machine: Machine<'a>,
    start: SymbolicId,
    player: Rc<RefCell<Player>>,
    corpus: Vec<Rc<[Pick]>>,
    /// For each site, a bit for each order of magnitude of the times that some run has jumped to it.
    coverage: Vec<u32>,
    /// For each site, the least margin that a run has had there, and the place of that run in the corpus.
    nearest: Vec<(u64, usize)>,
    /// The places of the runs that are the nearest to a limit which none has reached.
    favoured: Vec<usize>,
    /// A run that is to be repeated, with its steps.
    longer: Option<(Rc<[Pick]>, u64)>,
    /// The most steps after which a run has been cut off and made longer.
    longest: u64,
    has_halted: bool,
    /// The constants for which a run has been made longer.
    lengthened: FxHashSet<u128>,
    /// The instructions of the latest run.
    pub(crate) executed: u64,
    pub(crate) effort: Effort,
    /// The effort when a run was last kept.
    pub(crate) kept_at: Effort,
}

impl<'a> Fuzzer<'a> {
    pub(crate) fn new(like: &Machine<'a>) -> Self {
        let mut machine = like.sibling(like.interpreter.precision.for_inputs().deeper(), Scalars::default());
        let player = Rc::new(RefCell::new(Player {
            rng: SmallRng::seed_from_u64(0),
            dictionary: constants(like.program()),
            words: words(like.program()),
            parent: Rc::default(),
            next: 0,
            changed: 0,
            change_rate: 0.0,
            persistence: 0.0,
            survivors: FxHashMap::default(),
            conformity: 0.0,
            picks: vec![],
        }));
        machine.interpreter.initialise();
        machine.interpreter.oracle = Some(Box::new(player.clone()));
        let (start, sites) = (machine.collect_garbage(), machine.interpreter.sites());
        let coverage = vec![0; sites];
        machine.interpreter.feedback.arrivals = coverage.clone();
        machine.interpreter.feedback.margins = vec![u64::MAX; sites];
        Self {
            machine,
            start,
            player,
            corpus: vec![],
            coverage,
            nearest: vec![(u64::MAX, 0); sites],
            favoured: vec![],
            longer: None,
            longest: 0,
            has_halted: false,
            lengthened: FxHashSet::default(),
            executed: 0,
            effort: 0,
            kept_at: 0,
        }
    }

    /// Whether the adversary has had no choice in any run that was kept.
    pub(crate) fn is_pointless(&self) -> bool {
        !self.corpus.is_empty() && !self.corpus.iter().any(|run| run.iter().any(|pick| pick.is_adversary))
    }

    /// Whether every run so far has been cut off, and a longer one is due.
    fn lacks_whole_run(&self) -> bool {
        !self.has_halted && self.longer.as_ref().is_some_and(|it| it.1 <= MOST_INSISTED_STEPS)
    }

    /// Goes on until its effort has reached `most`, or a run halts in a way that is `wanted`. If it `insists`, it makes
    /// runs longer beyond that until one has halted.
    pub(crate) fn run(
        &mut self,
        wanted: impl Fn(&Interpreter, Halt) -> bool,
        (most, insists): (Effort, bool),
        interrupt: &Interrupt,
    ) -> Option<Input> {
        while (self.effort < most || insists && self.lacks_whole_run()) && !interrupt.is_raised() {
            if self.effort > POINTLESS_FUZZING && self.has_halted && self.is_pointless() {
                break;
            }
            // A longer run may take as much effort as has been allowed in all, or it might never have its turn.
            let is_due = insists && self.lacks_whole_run();
            let steps = match self.longer.take_if(|it| is_due || it.1 <= Work::most_counted(most)) {
                Some((parent, steps)) => self.player.borrow_mut().repeat(parent, steps),
                None => self.player.borrow_mut().plan(&self.corpus, &self.favoured, most - self.effort),
            };
            let (halt, is_new) = self.play(steps);
            self.has_halted |= halt.is_some();
            let picks = std::mem::take(&mut self.player.borrow_mut().picks);
            self.effort += Work::Picks(picks.iter().map(|it| 4 + it.values.len()).sum()).effort();
            if halt.is_some_and(|halt| wanted(&self.machine.interpreter, halt)) {
                let own = picks.into_iter().filter(|pick| pick.is_adversary);
                return Some(
                    own.flat_map(|pick| pick.values.into_iter().map(move |it| (pick.site, it))).collect(),
                );
            } else if is_new || self.corpus.is_empty() {
                self.player.borrow_mut().note_survivors(&picks);
                let picks = self.with_loads(picks, steps);
                self.corpus.push(Rc::clone(&picks));
                if halt.is_none() && steps > self.longest && steps < MOST_FUZZED_STEPS {
                    (self.longer, self.longest) =
                        (Some((picks, MOST_FUZZED_STEPS.min(steps * LENGTHENING))), steps);
                }
                self.favoured = self
                    .nearest
                    .iter()
                    .filter(|it| (1..u64::MAX).contains(&it.0))
                    .map(|it| it.1)
                    .unique()
                    .collect();
                self.kept_at = self.effort;
            } else if halt.is_none() && self.longer.is_none() {
                self.longer = self.steps_for_constant(&picks, steps).map(|steps| (picks.into(), steps));
            }
        }
        None
    }

    /// A run that was cut off after `steps` may have picked one of the program's constants as the bound of a loop. The first
    /// such run for each constant gets the steps for that many turns.
    fn steps_for_constant(&mut self, picks: &[Pick], steps: u64) -> Option<u64> {
        let constant = *picks.last()?.values.first()?;
        let needed = u64::try_from(constant).ok()?.checked_mul(STEPS_PER_TURN)?;
        let is_due = (steps + 1..=MOST_INSISTED_STEPS).contains(&needed)
            && self.player.borrow().dictionary.contains(&constant);
        (is_due && self.lengthened.insert(constant)).then_some(needed)
    }

    /// Repeats a run that has picked bytes, to note where it loads. Most buffers start where their objects do.
    fn with_loads(&mut self, mut picks: Vec<Pick>, steps: u64) -> Rc<[Pick]> {
        if picks.iter().any(|it| it.values.len() > MOST_LOADS) {
            self.player.borrow_mut().repeat(picks.as_slice().into(), steps);
            self.machine.interpreter.feedback.accesses = Some(vec![]);
            self.play(steps);
            self.player.borrow_mut().picks.clear();
            let accesses = self.machine.interpreter.feedback.accesses.take().into_iter().flatten();
            let loads = accesses.filter(|it| !it.writes && it.offsets.end - it.offsets.start <= 8);
            let loaded = Rc::from_iter(
                loads.rev().flat_map(|it| it.offsets).unique().take(MOST_LOADS).map(|it| it as usize),
            );
            picks.iter_mut().for_each(|it| it.loaded = Rc::clone(&loaded));
        }
        picks.into()
    }

    /// Runs for at most so many steps. Returns how the run halts, and whether it has added to the coverage.
    fn play(&mut self, most: u64) -> (Option<Halt>, bool) {
        self.machine.load(self.start);
        let interpreter = &mut self.machine.interpreter;
        let before = interpreter.executed;
        let halt = loop {
            match interpreter.run_counting(TURNS_AT_ONCE) {
                Ok(()) if interpreter.executed - before < most => {}
                Err(Pause::Halt(halt)) => break Some(halt),
                _ => break None,
            }
        };
        self.executed = interpreter.executed - before;
        let steps = self.executed + self.coverage.len() as u64 / 4;
        self.effort += Work::Modes(1).effort() / 4 + Work::Counted(steps).effort();
        let mut is_new = false;
        for (&margin, nearest) in
            interpreter.feedback.margins.iter().zip(&mut self.nearest).filter(|it| *it.0 < it.1.0)
        {
            (*nearest, is_new) = ((margin, self.corpus.len()), true);
        }
        for (count, known) in
            interpreter.feedback.arrivals.iter_mut().zip(&mut self.coverage).filter(|it| *it.0 > 0)
        {
            let magnitude = 1 << std::mem::take(count).ilog2();
            is_new |= *known & magnitude == 0;
            *known |= magnitude;
        }
        (halt, is_new)
    }
}

fn constants(program: &Program) -> Vec<u128> {
    let mut constants = vec![0];
    for node in program.functions.iter().flat_map(|function| &function.nodes) {
        node.step.for_each_operand(|operand| {
            operand.for_each_leaf(&mut |leaf| {
                if let Expr::Const(bits, width) = *leaf {
                    constants.push(signed(bits, width) as u128);
                }
            });
        });
    }
    constants.sort_unstable();
    constants.dedup();
    constants
}

fn words(program: &Program) -> Vec<Vec<u8>> {
    let texts = program.statics.indices().filter_map(|id| program.text(&program.address(Base::Static(id))));
    texts.filter(|it| !it.is_empty()).collect()
}

impl Player {
    /// Sets the next run up, and returns the most steps for it. Each length has about the same share of the effort.
    fn plan(&mut self, corpus: &[Rc<[Pick]>], favoured: &[usize], left: Effort) -> u64 {
        let rng = &mut self.rng;
        let favoured = favoured.choose(rng).copied().filter(|_| rng.random_bool(0.5));
        let mut favouring_latest = |count: usize| {
            let first = if rng.random() { count.saturating_sub(LATEST) } else { 0 };
            rng.random_range(first..count.max(1))
        };
        self.parent = corpus
            .get(favoured.unwrap_or_else(|| favouring_latest(corpus.len())))
            .cloned()
            .unwrap_or_default();
        (self.next, self.changed) = (0, favouring_latest(self.parent.len()));
        self.change_rate = [0.0, 0.0, 0.1, 1.0][rng.random_range(0..4)];
        self.persistence = [0.0, 0.0, 0.5, 0.9, 0.999][rng.random_range(0..5)];
        self.conformity = [0.0, 0.0, 0.9, 1.0][rng.random_range(0..4)];
        let steps = FIRST_FUZZED_STEPS << (rng.random::<u32>().trailing_zeros() / 2 * 2);
        steps.min(MOST_FUZZED_STEPS).min(FIRST_FUZZED_STEPS + Work::most_counted(left))
    }

    /// Sets the next run up to go on from where its parent was cut off, and returns its `steps`.
    fn repeat(&mut self, parent: Rc<[Pick]>, steps: u64) -> u64 {
        (self.parent, self.next, self.changed) = (parent, 0, usize::MAX);
        steps
    }

    fn note_survivors(&mut self, picks: &[Pick]) {
        for Pick { site, values, .. } in picks.iter().rev().skip(1) {
            let known = self.survivors.entry(*site).or_default();
            if let [value] = values[..]
                && known.len() < MOST_SURVIVORS
                && !known.contains(&value)
            {
                known.push(value);
            }
        }
    }

    /// What the parent has picked at this site in its turn, and whether that is to be changed.
    fn inherited(&mut self, site: SiteId) -> Option<(Vec<u128>, bool)> {
        let at = (self.next..self.parent.len()).take(LOOKAHEAD).find(|&at| self.parent[at].site == site)?;
        self.next = at + 1;
        let changes = at == self.changed || at > self.changed && self.rng.random_bool(self.change_rate);
        Some((self.parent[at].values.clone(), changes))
    }

    /// Changes the bytes at an offset: to a text, to a number of several bytes, or just the one.
    fn change(&mut self, site: SiteId, values: &mut Vec<u128>, at: usize) {
        let (size, kind) = (values.len(), self.rng.random_range(0..12));
        let mut new: Vec<u128> = match self.words.choose(&mut self.rng) {
            Some(word) if kind < 2 => word.iter().map(|&it| it.into()).collect(),
            _ if kind == 2 => EXTREME_NUMBERS[self.rng.random_range(0..EXTREME_NUMBERS.len())]
                .bytes()
                .map(u128::from)
                .collect(),
            _ if kind < 5 => {
                let number = if self.rng.random() { size as u128 } else { self.telling(site, None) };
                (0..2 << self.rng.random_range(0..2)).map(|byte| number >> (8 * byte)).collect()
            }
            _ => vec![self.telling(site, Some(values[at]))],
        };
        if (3..5).contains(&kind) && self.rng.random() {
            new.reverse();
        }
        // A text seldom has a fixed width.
        let replaced = if kind < 3 && self.rng.random() { self.rng.random_range(0..2) } else { new.len() };
        values.splice(at..size.min(at + replaced), new);
        values.resize(size, 0);
    }

    /// Repeats some bytes of the parent's latest pick, and moves the rest back. That makes a field longer or a record more
    /// frequent, at times by just so much that the run's furthest load comes to the end of the buffer.
    fn stretch(&mut self, values: &mut Vec<u128>) {
        let (rng, size, loaded) = (&mut self.rng, values.len(), &self.parent[self.next - 1].loaded);
        let furthest = loaded.iter().copied().filter(|&it| it < size).max().unwrap_or(0);
        let start = if rng.random() {
            rng.random_range(0..=furthest)
        } else {
            furthest.saturating_sub(rng.random_range(0..8))
        };
        let length = if rng.random() { 1 } else { rng.random_range(1..=LONGEST_REPEATED) }.min(size - start);
        let added = match rng.random_range(0..3) {
            0 => (size - furthest).saturating_sub(rng.random_range(0..8)),
            1 => self.dictionary.choose(rng).map_or(0, |&it| it.min(size as u128) as usize),
            _ => 1 << rng.random_range(0..=size.ilog2()),
        };
        let copies = values[start..][..length].repeat((added / length).max(1));
        values.splice(start..start, copies);
        values.truncate(size);
    }

    /// A value that is likelier than most to pass some test, as bits of any width.
    fn telling(&mut self, site: SiteId, old: Option<u128>) -> u128 {
        let (rng, recent) = (&mut self.rng, &self.picks[self.picks.len().saturating_sub(8 * LOOKAHEAD)..]);
        let own =
            Vec::from_iter(recent.iter().filter(|it| it.site == site).filter_map(|it| it.values.first()));
        let nudge = [0, 0, 1, u128::MAX][rng.random_range(0..4)];
        let known = match rng.random_range(0..12) {
            _ if old.is_none() && !own.is_empty() && rng.random_bool(self.persistence) => {
                own.last().map(|it| **it)
            }
            _ if rng.random_bool(self.conformity) => {
                self.survivors.get(&site).and_then(|it| it.choose(rng)).copied()
            }
            0..=2 => Some(rng.random_range(0..2)),
            3 | 4 => Some(rng.random_range(0..12)),
            5 | 6 => self.dictionary.choose(rng).map(|it| it.wrapping_add(nudge)),
            7 => old.map(|it| it.wrapping_add(nudge)),
            8 => own.choose(rng).map(|it| **it),
            9 => recent.choose(rng).and_then(|it| it.values.first()).map(|it| it.wrapping_add(nudge)),
            _ => None,
        };
        known.unwrap_or_else(|| {
            let magnitude = rng.random::<u128>() & mask(rng.random_range(1..=34));
            [magnitude, magnitude, !magnitude, rng.random()][rng.random_range(0..4)]
        })
    }
}

impl Oracle for Rc<RefCell<Player>> {
    fn choose(&mut self, at: &Interpreter, request: Request, width: Width) -> Option<u128> {
        let (player, site) = (&mut *self.borrow_mut(), at.site());
        let (least, greatest, is_adversary) = match request {
            Request::Coin(sides)
                if let Some(side) = sides.iter().position(|&it| it == games::NumberId::ONE) =>
            {
                return Some(side as u128);
            }
            Request::Coin(_) => (0, 1, false),
            Request::Below(count, chooser) => (0, u128::from(count) - 1, chooser == Chooser::Adversary),
            Request::Between(least, most) => (least as u128, most.abs_diff(least).into(), true),
            Request::Any => (0, mask(width), true),
        };
        if greatest == 0 {
            return Some(least & mask(width));
        }
        let is_bounded = matches!(request, Request::Between(..));
        let bits =
            match player.inherited(site).and_then(|(values, changes)| Some((*values.first()?, changes))) {
                Some((old, false)) => old,
                Some(_) if is_bounded && player.rng.random_bool(GREATEST_RATE) => greatest,
                old => player.telling(site, old.map(|it| it.0)),
            };
        let value = greatest.checked_add(1).map_or(bits, |count| bits % count);
        player.picks.push(Pick { site, values: vec![value], is_adversary, loaded: Rc::default() });
        Some(least.wrapping_add(value) & mask(width))
    }

    fn bytes(&mut self, at: &Interpreter, _: u64, size: u64) -> Vec<u8> {
        let (player, site, size) = (&mut *self.borrow_mut(), at.site(), MOST_EAGER_BYTES.min(size as usize));
        // Zeros make a run easier to read, so other bytes get in just where they add to the coverage.
        let (mut values, changes) = player.inherited(site).unwrap_or_default();
        let filler = if changes && player.rng.random_bool(0.1) {
            values.clear();
            player.telling(site, None)
        } else {
            0
        };
        values.resize(size, filler);
        if changes && size > 0 {
            if player.rng.random_bool(0.3) {
                // A packet ends earlier, or goes on with other fields.
                let (from, filler) = (player.rng.random_range(0..size), player.telling(site, None));
                values[from..].fill(if player.rng.random() { 0 } else { filler });
            }
            if player.rng.random_bool(STRETCHING_RATE) {
                player.stretch(&mut values);
            }
            // Most tests are of a header, so a change is as likely within each order of magnitude of the offset.
            for _ in 0..1 << player.rng.random_range(0..3) {
                let within = size.min(2 << player.rng.random_range(0..=size.ilog2()));
                let loaded = player.parent[player.next - 1].loaded.choose(&mut player.rng).copied();
                let at = loaded
                    .filter(|&at| at < size && player.rng.random())
                    .unwrap_or_else(|| player.rng.random_range(0..within));
                player.change(site, &mut values, at);
            }
        }
        values.iter_mut().for_each(|it| *it &= mask(8));
        let bytes = values.iter().map(|&it| it as u8).collect();
        player.picks.push(Pick { site, values, is_adversary: true, loaded: Rc::default() });
        bytes
    }
}
