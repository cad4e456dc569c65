//! Formulas over infinite words. Each letter gives every atom a truth value.

/// A formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// True or false of every word.
    Constant(bool),
    /// The first letter makes this atom true.
    Atom(usize),
    /// The negation.
    Not(Box<Formula>),
    /// All of these.
    And(Vec<Formula>),
    /// One of these.
    Or(Vec<Formula>),
    /// It holds from the second letter.
    Next(Box<Formula>),
    /// The second holds after one of these numbers of steps, and the first at every step before.
    Until(Box<Formula>, Steps, Box<Formula>),
    /// The dual of `Until`: `a R b` is `!(!a U !b)`.
    Release(Box<Formula>, Steps, Box<Formula>),
}

/// A range of numbers of steps, with both its ends. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// The least.
    pub from: u64,
    /// The greatest, which is not below the least.
    pub to: Option<u64>,
}

impl Formula {
    /// Whether its syntax shows that every word which satisfies it has a prefix that settles that. The
    /// [verdict](crate::Automaton::verdict) of its automaton then becomes true on just those words.
    pub fn is_co_safe(&self) -> bool {
        self.is_settled_when(true)
    }

    fn is_settled_when(&self, truth: bool) -> bool {
        match self {
            Self::Constant(_) | Self::Atom(_) => true,
            Self::Not(inner) => inner.is_settled_when(!truth),
            Self::Next(inner) => inner.is_settled_when(truth),
            Self::And(all) | Self::Or(all) => all.iter().all(|it| it.is_settled_when(truth)),
            Self::Until(left, steps, right) | Self::Release(left, steps, right) => {
                (steps.to.is_some() || matches!(self, Self::Until(..)) == truth)
                    && left.is_settled_when(truth)
                    && right.is_settled_when(truth)
            }
        }
    }
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}
