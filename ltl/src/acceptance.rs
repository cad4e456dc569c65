//! Emerson-Lei conditions: Boolean formulas over which marks a run sees infinitely often.

/// A set of marks.
pub type Marks = fixedbitset::FixedBitSet;

/// Which runs are accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Acceptance {
    /// All, or none.
    Constant(bool),
    /// Those that see this mark infinitely often.
    Inf(usize),
    /// Those that see it only finitely often.
    Fin(usize),
    /// Those that all of these accept.
    And(Vec<Acceptance>),
    /// Those that one of these accepts.
    Or(Vec<Acceptance>),
}

impl Acceptance {
    /// The conjunction, with constants folded.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(true, parts)
    }

    /// The disjunction, with constants folded.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(false, parts)
    }

    fn join(is_and: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match (part, is_and) {
                (Self::Constant(truth), _) if truth == is_and => {}
                (decisive @ Self::Constant(_), _) => return decisive,
                (Self::And(inner), true) | (Self::Or(inner), false) => kept.extend(inner),
                (other, _) => kept.push(other),
            }
        }
        match (kept.len(), is_and) {
            (0 | 1, _) => kept.pop().unwrap_or(Self::Constant(is_and)),
            (_, true) => Self::And(kept),
            (_, false) => Self::Or(kept),
        }
    }

    /// The condition of the complement.
    #[must_use]
    pub fn negated(&self) -> Self {
        match self {
            Self::Constant(truth) => Self::Constant(!truth),
            Self::Inf(mark) => Self::Fin(*mark),
            Self::Fin(mark) => Self::Inf(*mark),
            Self::And(parts) => Self::Or(parts.iter().map(Self::negated).collect()),
            Self::Or(parts) => Self::And(parts.iter().map(Self::negated).collect()),
        }
    }

    /// What is left of it, where `recurs` tells for some marks whether they are seen infinitely often.
    #[must_use]
    pub fn assuming(&self, recurs: &impl Fn(usize) -> Option<bool>) -> Self {
        match self {
            Self::Constant(_) => self.clone(),
            Self::Inf(mark) => recurs(*mark).map_or(Self::Inf(*mark), Self::Constant),
            Self::Fin(mark) => recurs(*mark).map_or(Self::Fin(*mark), |it| Self::Constant(!it)),
            Self::And(parts) => Self::all(parts.iter().map(|it| it.assuming(recurs))),
            Self::Or(parts) => Self::any(parts.iter().map(|it| it.assuming(recurs))),
        }
    }

    /// Whether it accepts a run that sees just these `marks` infinitely often.
    pub fn accepts(&self, marks: &Marks) -> bool {
        match self {
            Self::Constant(truth) => *truth,
            Self::Inf(mark) => marks.contains(*mark),
            Self::Fin(mark) => !marks.contains(*mark),
            Self::And(parts) => parts.iter().all(|it| it.accepts(marks)),
            Self::Or(parts) => parts.iter().any(|it| it.accepts(marks)),
        }
    }

    /// Its `Inf`s, `Fin`s and constants, from left to right.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}
