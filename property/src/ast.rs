//! Operators as they are written, with state formulas of type `F` and bounds of type `B`.

/// One operator, such as `P<=0.1 [ F fail ]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operator<F, B> {
    /// The quantity.
    pub measure: Measure<F, B>,
    /// What is asked about the quantity.
    pub question: Question<B>,
    /// The braces at the end of the brackets, as in `{"init"}{max}`: PRISM's older form of a filter.
    pub selectors: Vec<F>,
}

/// A quantity that each adversary gives a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure<F, B> {
    /// `P`: the probability of these paths.
    Probability(Path<F, B>),
    /// `P` with `||`: the probability of the first paths, given the second.
    Conditional(Path<F, B>, Path<F, B>),
    /// `S` or `LRA`: the share of the time that is spent in these states, in the long run.
    SteadyState(F),
    /// `R`: an expected reward.
    Reward {
        /// Which reward.
        name: RewardName<B>,
        /// How long it is earned.
        until: Until<F, B>,
    },
    /// `E`: the expected value of an expression at the end.
    FinalValue(F),
}

/// What is in the braces after `R`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RewardName<B> {
    /// There are no braces.
    Default,
    /// A name in quotes.
    Named(String),
    /// A place among the model's rewards, counted from 1.
    Numbered(B),
    /// The operator is `T`, which counts the time, or the steps.
    Time,
}

/// A set of paths: a formula of linear temporal logic. Each temporal operator has one [`Window`] for each of its
/// bounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Path<F, B> {
    /// The short form: the program ends with the formula true. It is never part of another path.
    AtEnd(F),
    /// The first state satisfies the formula.
    State(F),
    /// `!a`.
    Not(Box<Self>),
    /// Two or more paths, of which just `&` and `|` take more than two.
    Logic(Logic, Vec<Self>),
    /// `X a`.
    Next(Box<Self>),
    /// `F a`.
    Eventually(Vec<Window<B>>, Box<Self>),
    /// `G a`.
    Always(Vec<Window<B>>, Box<Self>),
    /// `a U b`, and its kin.
    Binary(Box<Self>, Connective, Vec<Window<B>>, Box<Self>),
}

/// A logical operator between paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    /// `&`
    And,
    /// `|`
    Or,
    /// `=>`
    Implies,
    /// `<=>`
    Iff,
}

/// CTL's operators, which ask about paths whatever their probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// `A`
    All,
    /// `E`
    Exists,
}

/// A temporal operator between two formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    /// `U`
    Until,
    /// `W`
    WeakUntil,
    /// `R`
    Release,
}

/// One bound on a temporal operator, as in `F<=k`, `F{"name"}<=k` or `U[a,b]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window<B> {
    /// What it counts. In a program, that is always a reward.
    pub counted: Counted<B>,
    /// Where it opens.
    pub from: Option<Limit<B>>,
    /// Where it closes.
    pub to: Option<Limit<B>>,
}

/// What a [`Window`] counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counted<B> {
    /// The time, which is the steps unless the model has continuous time.
    Time,
    /// The steps.
    Steps,
    /// What is earned.
    Reward(RewardName<B>),
}

/// One end of a [`Window`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit<B> {
    /// Where it is.
    pub at: B,
    /// Whether that point is outside the window.
    pub strict: bool,
}

/// How long a reward is earned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Until<F, B> {
    /// The short form: until the program ends.
    End,
    /// `F E`.
    Reached(F),
    /// Any other path, until it is known to hold.
    Satisfied(Path<F, B>),
    /// `C`: for the whole run.
    Forever,
    /// `C<=t`.
    Time(B),
    /// `I=t`: the reward of the state at that time.
    Instant(B),
    /// `S` or `LRA`: for each unit of time, in the long run.
    LongRun,
}

/// What is asked about a quantity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question<B> {
    /// `=?` alone: the value, in a model that has no adversary.
    Value,
    /// The least or the greatest value.
    Optimum(Optimum),
    /// Whether that value compares so with the bound. Unless the text names one, it is the
    /// [worst case](Comparison::worst_case).
    Threshold(Optimum, Comparison, B),
}

/// Which end of a range of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimum {
    /// `min`
    Min,
    /// `max`
    Max,
}

/// How a value relates to a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

impl<F, B> Path<F, B> {
    /// Its formula, if it has no temporal operator.
    pub fn as_state(&self) -> Option<&F> {
        if let Self::State(formula) = self { Some(formula) } else { None }
    }
}

impl Comparison {
    /// The value that decides whether the comparison holds under every adversary.
    pub fn worst_case(self) -> Optimum {
        match self {
            Self::Below | Self::AtMost => Optimum::Max,
            Self::AtLeast | Self::Above => Optimum::Min,
        }
    }
}
