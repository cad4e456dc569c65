//! Models that are listed state by state, in the files that other checkers read and write.
//!
//! All formats meet in a [`Listing`]. `convert` takes it from and to the explicit engine's states.

mod convert;
mod drn;
mod lines;
mod others;
mod prism_files;
mod prism_rewards;

use std::fmt::{self, Display};

use dashu::rational::RBig;
use games::{NumberId, Numbers};
use indexmap::{IndexMap, IndexSet};

use crate::prism::ast::DefaultReward;
use crate::system::Variable;
use crate::{Diagnostic, ModelKind};
pub use lines::Text;
pub use prism_files::{PrismFile, PrismFiles};

const KINDS: [(&str, ModelKind); 3] =
    [("DTMC", ModelKind::Dtmc), ("CTMC", ModelKind::Ctmc), ("MDP", ModelKind::Mdp)];

/// The label of the initial states.
const INITIAL: &str = "init";
/// The label of the states that were given a self-loop.
const DEADLOCK: &str = "deadlock";

/// A model, state by state.
#[derive(Debug)]
pub struct Listing {
    kind: ModelKind,
    numbers: Numbers,
    variables: Vec<Variable>,
    /// At least one.
    states: Vec<State>,
    /// The states of each label, in ascending order.
    labels: IndexMap<String, Vec<u32>>,
    actions: Vec<String>,
    /// The name of each reward structure.
    rewards: Vec<Option<String>>,
    /// The structures in which transitions of one choice earn different amounts.
    averaged: IndexSet<usize>,
    default_reward: DefaultReward,
    /// What is probably not meant in the files that it was read from.
    warnings: Vec<Diagnostic>,
    /// What those files leave open.
    assumptions: Vec<Diagnostic>,
    /// Whether numbers are written as fractions, and not as the nearest floats.
    pub writes_fractions: bool,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// One for each variable.
    values: Vec<i32>,
    /// By reward structure. Those past the end are 0.
    rewards: Vec<NumberId>,
    /// A state of a chain has at most one.
    choices: Vec<Choice>,
}

#[derive(Clone, Debug, Default)]
struct Choice {
    action: Option<usize>,
    /// What is earned on average when it is taken, by reward structure. Those past the end are 0.
    rewards: Vec<NumberId>,
    /// Each successor with its probability, or with its rate in a CTMC.
    transitions: Vec<(u32, NumberId)>,
}

/// A file to write: what follows the stem of its name, and its text.
pub type File = (String, String);

impl Listing {
    fn new(kind: ModelKind) -> Self {
        let (numbers, variables, states, labels, actions, rewards) = Default::default();
        let (averaged, default_reward, warnings, assumptions) = Default::default();
        Self {
            kind,
            numbers,
            variables,
            states,
            labels,
            actions,
            rewards,
            averaged,
            default_reward,
            warnings,
            assumptions,
            writes_fractions: false,
        }
    }

    /// Each choice, after the number of its state and its place among the state's choices.
    fn choices(&self) -> impl Iterator<Item = (usize, usize, &Choice)> {
        let states = self.states.iter().enumerate();
        states.flat_map(|(number, state)| {
            state.choices.iter().enumerate().map(move |(at, it)| (number, at, it))
        })
    }

    fn transitions(&self) -> usize {
        self.choices().map(|(.., choice)| choice.transitions.len()).sum()
    }

    /// The indices of the labels of each state.
    fn labels_by_state(&self) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); self.states.len()];
        for (label, states) in self.labels.values().enumerate() {
            states.iter().for_each(|&state| all[state as usize].push(label));
        }
        all
    }

    /// The name of each label, as it is written.
    fn label_words(&self) -> Vec<String> {
        distinct_words(self.labels.keys().map(String::as_str))
    }

    /// The name of each reward structure, as it is written. One that has none is `default`.
    fn reward_words(&self) -> Vec<String> {
        distinct_words(self.rewards.iter().map(|name| name.as_deref().unwrap_or("default")))
    }

    fn number(&self, id: NumberId) -> impl Display {
        self.written(self.numbers.exact(id))
    }

    fn written(&self, number: &RBig) -> impl Display {
        fmt::from_fn(move |formatter| match number.to_f64().value() {
            float if float.is_normal() && !number.is_int() && !self.writes_fractions => {
                write!(formatter, "{float:?}")
            }
            _ => number.fmt(formatter),
        })
    }
}

fn earned(rewards: &[NumberId], structure: usize) -> NumberId {
    rewards.get(structure).copied().unwrap_or(NumberId::ZERO)
}

fn earn(rewards: &mut Vec<NumberId>, structure: usize, amount: NumberId) {
    rewards.resize(rewards.len().max(structure + 1), NumberId::ZERO);
    rewards[structure] = amount;
}

/// A name as an identifier. None of the formats has a way to escape other characters.
pub(crate) fn word(name: &str) -> String {
    let word: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if word.starts_with(|first: char| !first.is_ascii_digit()) { word } else { format!("_{word}") }
}

/// A [`word`] for each name. Where two would be the same, the later one or the one that was changed gets a number.
fn distinct_words<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let (given, mut words) = (names.clone().collect::<IndexSet<_>>(), IndexSet::new());
    for name in names {
        let mut candidates = std::iter::once(word(name)).chain((2..).map(|it| format!("{}{it}", word(name))));
        let free = candidates.find(|it| !words.contains(it) && (it == name || !given.contains(it.as_str())));
        words.extend(free);
    }
    words.into_iter().collect()
}

/// The `items`, with `between` between them.
fn joined<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}
