//! Random runs of a whole program. They prove nothing, and show whether a harness does what it is meant to.

use frontend::cfg::{Program, StopReason};
use frontend::{Diagnostic, Place};
use games::Interrupt;

use super::diagnosis;
use crate::execute::{Halt, Precision};
use crate::state::{Machine, Sampler};

/// A run is cut off after so many blocks, which are a million turns of loops and returns from calls.
const MOST_BLOCKS: usize = 256;

/// Makes random runs, in which the adversary gives each of its options the same chance.
pub struct Simulator<'a>(Sampler<'a>);

/// How a random run has ended.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SampleEnd {
    /// In the monitor's goal.
    Goal,
    /// Where the monitor knows that there will be none.
    Miss,
    /// The program has stopped there, short of the goal.
    Stops(StopReason, Place),
    /// In undefined behaviour, or in something that is not modelled. Anything may follow.
    Open(Diagnostic),
    /// It has not, in the steps that it was given.
    CutOff,
}

impl<'a> Simulator<'a> {
    /// The `seed` decides all of its runs.
    pub fn new(program: &'a Program, max_depth: usize, seed: u64) -> Self {
        Self(Sampler::new(Machine::keeping_all(program, Precision::new(max_depth)), seed))
    }

    /// How the next run ends, and what it earns.
    pub fn run(&mut self, interrupt: &Interrupt) -> (SampleEnd, f64) {
        let (halt, machine) = (self.0.run(MOST_BLOCKS, interrupt), &self.0.machine);
        let end = match halt {
            Some(Halt::Goal) => SampleEnd::Goal,
            Some(Halt::Miss) => SampleEnd::Miss,
            Some(Halt::Stopped(id)) => {
                let (reason, position) = machine.interpreter.stop_reason(id);
                SampleEnd::Stops(reason, machine.program().place(position))
            }
            Some(Halt::Unmodelled(id)) => SampleEnd::Open(diagnosis::of_unmodelled(machine, id, true)),
            None => SampleEnd::CutOff,
        };
        (end, machine.interpreter.block.earned.to_f64().value())
    }
}
