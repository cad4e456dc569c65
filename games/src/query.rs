//! What is asked of a game.

use dashu::rational::RBig;

/// A question about the plays of a game.
#[derive(Clone, Debug)]
pub struct Query {
    /// What a play is worth.
    pub objective: Objective,
    /// How the adversary plays.
    pub direction: Direction,
    /// If there is one, the answer is whether the value meets it.
    pub threshold: Option<Threshold>,
    /// When bounds count as converged.
    pub precision: Precision,
    /// Whether the value is wanted as a fraction too.
    pub exact: bool,
}

/// What a play is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objective {
    /// 1 if it reaches the goal, and else 0.
    Reach,
    /// 0 if it reaches the goal, and else 1.
    Avoid,
    /// What it earns until the goal, and infinity if it never gets there.
    RewardToGoal,
    /// All that it earns.
    TotalReward {
        /// The most that a play earns from any frontier node on, if that is bounded.
        most: Option<RBig>,
    },
}

/// Whether a player wants the value low or high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Low.
    Minimise,
    /// High.
    Maximise,
}

/// A claim about the value.
#[derive(Clone, Debug)]
pub struct Threshold {
    /// How the value relates to the bound.
    pub comparison: Comparison,
    /// The bound.
    pub bound: RBig,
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

/// How close bounds must be, unless they are equal.
#[derive(Clone, Copy, Debug)]
pub enum Precision {
    /// `upper - lower <= epsilon * upper`, with `upper` finite.
    Relative(f64),
    /// `upper - lower <= epsilon`.
    Absolute(f64),
}

impl Objective {
    /// The greatest value that a play can have.
    pub fn top(&self) -> f64 {
        if matches!(self, Self::Reach | Self::Avoid) { 1.0 } else { f64::INFINITY }
    }

    /// The player who has to make plays end: the one for whom a play that goes on for ever, and earns nothing, is the
    /// worst outcome. It is not enough for this player to pick moves of optimal value, since those may form a cycle.
    /// For the other player, the *safety player*, that is enough.
    pub fn reachability_player(&self) -> Direction {
        match self {
            Self::Reach | Self::TotalReward { .. } => Direction::Maximise,
            Self::Avoid | Self::RewardToGoal => Direction::Minimise,
        }
    }
}

impl Direction {
    /// The other one.
    pub fn opposite(self) -> Self {
        if self == Self::Minimise { Self::Maximise } else { Self::Minimise }
    }

    /// Whether `a` is strictly better than `b`.
    #[inline]
    pub(crate) fn prefers<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        if self == Self::Minimise { a < b } else { a > b }
    }

    /// The first of the `moves` whose `value` is best.
    #[inline]
    pub(crate) fn best<M: Copy, T: PartialOrd>(
        self,
        moves: impl Iterator<Item = M>,
        value: impl Fn(M) -> T,
    ) -> M {
        let better = |best, next| if self.prefers(&value(next), &value(best)) { next } else { best };
        moves.reduce(better).expect("a player has a move")
    }
}
