//! A run of a program, by its choices.

use std::sync::Arc;

use frontend::cfg::{Label, Width};

/// A run that concrete execution of the whole program has confirmed.
#[derive(Clone, Debug)]
pub struct Run {
    /// The natural logarithm of the probability that the coins which matter fall so, and that the wide draws
    /// take the same branches.
    pub log_probability: f64,
    /// Whether it ends in the goal.
    pub reaches: bool,
    /// What it earns.
    pub reward: f64,
    /// Every choice, in order.
    pub picks: Vec<Pick>,
}

/// One choice of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The file of the program's own code that makes it, or that calls for it.
    pub file: String,
    /// The line there.
    pub line: u32,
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
    Any {
        /// Its bits.
        value: u128,
        /// How many there are.
        width: Width,
    },
    /// Of the adversary's choice of memory.
    Bytes(Vec<u8>),
}
