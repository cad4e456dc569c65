//! Random runs on constants alone. The adversary plays at random too, and what is not modelled is 0.

use frontend::cfg::{Width, mask};
use games::{Interrupt, NumberId};
use rand::rngs::SmallRng;
use rand::{Rng, RngCore, SeedableRng};

use super::{Machine, SymbolicId};
use crate::execute::{Block, Branching, Halt, Interpreter, Oracle, Pause, Request};
use crate::tuning::{MOST_NEW_OBJECTS, MOST_NEW_REGISTERS, MOST_SAMPLED_BYTES, MOST_TURNS, NARROW_CHOICE};

pub(crate) struct Sampler<'a> {
    /// After a run, its block has what that earned.
    pub(crate) machine: Machine<'a>,
    start: SymbolicId,
    /// How many blocks, of up to [`MOST_TURNS`] turns each, all runs have begun.
    pub(crate) blocks: usize,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(machine: Machine<'a>, seed: u64) -> Self {
        Self::with(machine, Dice { rng: SmallRng::seed_from_u64(seed), is_fair: false, limit: None })
    }

    /// One in whose runs each coin that has two sides shows them equally often.
    pub(crate) fn with_fair_coins(machine: Machine<'a>, seed: u64) -> Self {
        Self::with(machine, Dice { rng: SmallRng::seed_from_u64(seed), is_fair: true, limit: None })
    }

    /// One in whose runs each choice is small, so that they come to the end of their loops.
    pub(crate) fn with_small_values(machine: Machine<'a>, seed: u64) -> Self {
        Self::with(
            machine,
            Dice { rng: SmallRng::seed_from_u64(seed), is_fair: true, limit: Some(NARROW_CHOICE) },
        )
    }

    fn with(mut machine: Machine<'a>, dice: Dice) -> Self {
        machine.interpreter.initialise();
        machine.interpreter.oracle = Some(Box::new(dice));
        Self { start: machine.collect_garbage(), machine, blocks: 0 }
    }

    /// How a run stops, if it does within so many blocks.
    pub(crate) fn run(&mut self, blocks: usize, interrupt: &Interrupt) -> Option<Halt> {
        self.run_until(blocks, |_| interrupt.is_raised())
    }

    /// The same for a run that is given up before a block if it `is_enough`.
    pub(crate) fn run_until(
        &mut self,
        blocks: usize,
        is_enough: impl Fn(&Interpreter) -> bool,
    ) -> Option<Halt> {
        self.machine.store.load(&mut self.machine.interpreter, self.start);
        self.machine.interpreter.block = Block::default();
        let sizes = |at: &Interpreter| (at.state.objects.len(), at.state.registers.len());
        let mut before = sizes(&self.machine.interpreter);
        for _ in 0..blocks {
            (!is_enough(&self.machine.interpreter)).then_some(())?;
            self.blocks += 1;
            match self.machine.interpreter.run(MOST_TURNS) {
                Pause::Halt(halt) => return Some(halt),
                Pause::Branching(Branching::None) => {}
                Pause::Branching(_) => return None,
            }
            let (objects, registers) = sizes(&self.machine.interpreter);
            if objects > before.0 + MOST_NEW_OBJECTS || registers > before.1 + MOST_NEW_REGISTERS {
                self.machine.collect_garbage();
                before = sizes(&self.machine.interpreter);
            }
        }
        None
    }
}

struct Dice {
    rng: SmallRng,
    is_fair: bool,
    /// A choice that starts at 0 stays below this.
    limit: Option<u32>,
}

impl Oracle for Dice {
    fn choose(&mut self, at: &Interpreter, request: Request, width: Width) -> Option<u128> {
        let bits = match request {
            Request::Coin(sides) if self.is_fair && !sides.contains(&NumberId::ONE) => {
                self.rng.random::<bool>().into()
            }
            Request::Coin([_, heads]) => (self.rng.random::<f64>() < at.numbers.up(heads)).into(),
            Request::Below(count, _) => {
                self.rng.random_range(0..count.min(self.limit.map_or(count, u64::from))).into()
            }
            Request::Between(least, most) => self.rng.random_range(least..=most) as u128,
            Request::Any => match self.limit {
                Some(limit) => self.rng.random_range(0..limit.into()),
                None => self.rng.random(),
            },
        };
        Some(bits & mask(width))
    }

    fn bytes(&mut self, _: &Interpreter, _: u64, size: u64) -> Vec<u8> {
        // With small values a run uses just the start of an array, and the rest stays unread.
        let mut bytes = vec![0; self.limit.map_or(size, |_| size.min(MOST_SAMPLED_BYTES)) as usize];
        self.rng.fill_bytes(&mut bytes);
        bytes
    }
}
