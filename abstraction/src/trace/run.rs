//! A run of a program, by its choices.

use std::sync::Arc;

use frontend::cfg::{Label, Width};
use games::NodeId;

/// Which runs to look for.
#[derive(Clone, Debug)]
pub struct Wanted<'a> {
    /// The goal, the miss, or both.
    pub ends: &'a [NodeId],
    /// Whether a run that never ends will do as well.
    pub lassos: bool,
    /// How many runs, at most.
    pub count: usize,
    /// How many steps of the program to spend on confirming them all. Finding them may take as long again.
    pub steps: usize,
    /// The globals whose values to note, besides those that the reduced program has.
    pub globals: Vec<&'a str>,
    /// The functions with no body among which to look for [those that the adversary uses](Run::used_functions).
    pub bodiless: &'a [String],
}

/// A run that concrete execution of the whole program has confirmed.
#[derive(Clone, Debug)]
pub struct Run {
    /// The natural logarithm of the probability that the coins which matter fall so, and that the wide draws
    /// take the same branches.
    pub log_probability: f64,
    /// Whether it ends in the goal, or never ends and counts as if it did.
    pub reaches: bool,
    /// If it never ends, the index among its picks from which they can repeat for ever. Its probability is then that of
    /// the choices after which the adversary can be sure of such a run.
    pub loop_start: Option<usize>,
    /// What it earns.
    pub reward: f64,
    /// The choices that matter, and all that a call makes, in order.
    pub picks: Vec<Pick>,
    /// The calls by which a system's network tells what happens, in order.
    pub traced: Vec<Traced>,
    /// The functions of which the adversary makes use in it, the latest first.
    pub used_functions: Vec<super::UsedFunction>,
    /// The last line of the program's own code.
    pub end: TraceStep,
}

/// A call of a function that does nothing but to show up in a run. Its name starts with `qprover__trace`.
#[derive(Clone, Debug)]
pub struct Traced {
    /// The arguments that are numbers.
    pub numbers: Vec<u64>,
    /// What the last two arguments give, if they are an address and a size.
    pub bytes: Option<Vec<u8>>,
    /// Where it is made, if the program's own code has led to it.
    pub step: Option<TraceStep>,
    /// How many of the run's picks come before it.
    pub picks: usize,
}

/// A moment of a run.
#[derive(Clone, Debug)]
pub struct TraceStep {
    /// The file of the program's own code that is running, or that has called the library.
    pub file: String,
    /// The line there.
    pub line: u32,
    /// The functions that are under way, from the outermost to the first of the library.
    pub calls: Vec<String>,
    /// The integer variables that have changed since the last choice that matters. Those on which the
    /// property may depend come first.
    pub changes: Vec<NamedValue>,
}

/// A variable with its value.
#[derive(Clone, Debug)]
pub struct NamedValue {
    /// `function::local` for one of a caller.
    pub name: String,
    /// The value.
    pub value: Integer,
}

/// A value of one of the program's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    /// Its bits.
    pub bits: u128,
    /// How many there are.
    pub width: Width,
    /// Whether the type has a sign.
    pub signed: bool,
}

/// One choice of a run.
#[derive(Clone, Debug)]
pub struct Pick {
    /// Where it is made. One that does not matter has just a file and a line.
    pub step: TraceStep,
    /// The file and the line of the call itself, which may be in a header or in a model of the library.
    pub call: (String, u32),
    /// The one among [`Wanted::bodiless`] in which it is made.
    pub function: Option<String>,
    /// None for the contents of new memory and the like.
    pub label: Option<Arc<Label>>,
    /// The outcome.
    pub what: Picked,
    /// Whether the property may depend on it. Otherwise its value is arbitrary.
    pub matters: bool,
}

/// The outcome of a choice.
#[derive(Clone, Debug, PartialEq)]
pub enum Picked {
    /// Of a coin.
    Coin {
        /// The probability of true.
        heads: f64,
        /// How it fell.
        value: bool,
    },
    /// Of a choice from 0 up.
    Below {
        /// How many values there are.
        count: u64,
        /// One of them.
        value: u64,
        /// Whether chance picks, and not the adversary.
        drawn: bool,
    },
    /// Of the adversary's choice of any value.
    Any(Integer),
    /// Of the adversary's choice of memory.
    Bytes(Vec<u8>),
}
