//! The properties that are asked of a random program, and their true answers.

use dashu::rational::RBig;
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::mdp::{Kind, Mdp};
use super::solve::{Direction, Objective, solve};
use crate::prover::Claim;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    End,
    /// The program ends with an odd `result`.
    Odd,
    Error,
    Seen,
}

#[derive(Clone, Copy, Debug)]
enum Measure {
    Probability(Event),
    /// The probability that `seen` is never true.
    NeverSeen,
    RewardUntil(Event),
    TotalReward,
    /// The expected `result`.
    Expectation,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    measure: Measure,
    direction: Direction,
    threshold: Option<Threshold>,
}

#[derive(Clone, Copy, Debug)]
struct Threshold {
    strict: bool,
    /// The bound is the true value times so many hundredths, so 100 is a tie.
    percent: u8,
}

impl Event {
    fn happens(self, kind: &Kind) -> bool {
        match kind {
            Kind::End(result) => self == Self::End || self == Self::Odd && result % 2 == 1,
            Kind::Error => self == Self::Error,
            Kind::Mark => self == Self::Seen,
            _ => false,
        }
    }

    fn path(self) -> &'static str {
        match self {
            Self::End => r#"[ F "end" ]"#,
            Self::Odd => r#"[ F "end" && result % 2 ]"#,
            Self::Error => r#"[ F "error" ]"#,
            Self::Seen => "[ F seen ]",
        }
    }
}

impl Measure {
    fn value(self, mdp: &Mdp, direction: Direction) -> Value {
        let total = |payoff: &dyn Fn(&Kind) -> Option<Value>, with_rewards, must_arrive| {
            solve(mdp, &Objective { payoff, with_rewards, must_arrive }, direction)
        };
        match self {
            Self::Probability(event) => {
                total(&|kind| event.happens(kind).then_some(Value::ONE), false, false)
            }
            Self::NeverSeen => {
                let opposite = if direction == Direction::Max { Direction::Min } else { Direction::Max };
                Value::ONE.plus(&RBig::NEG_ONE, &Self::Probability(Event::Seen).value(mdp, opposite))
            }
            Self::RewardUntil(event) => {
                if direction == Direction::Max
                    && Self::Probability(event).value(mdp, Direction::Min) != Value::ONE
                {
                    return Value::Infinite;
                }
                total(&|kind| event.happens(kind).then_some(Value::ZERO), true, direction == Direction::Min)
            }
            Self::TotalReward => total(&|_| None, true, false),
            Self::Expectation => {
                let result = |kind: &Kind| match kind {
                    Kind::End(result) => Some(Value::Finite((*result).into())),
                    _ => None,
                };
                total(&result, false, false)
            }
        }
    }
}

impl Question {
    /// A random question, with a second try if the answer is 0, 1 or infinity.
    pub(super) fn telling(rng: &mut SmallRng, mdp: &Mdp) -> Self {
        let first = Self::random(rng, mdp);
        let plain =
            [Value::ZERO, Value::ONE, Value::Infinite].contains(&first.measure.value(mdp, first.direction));
        if plain { Self::random(rng, mdp) } else { first }
    }

    /// The chance of an error, be it 0 or not.
    pub(super) fn of_error(rng: &mut SmallRng, _: &Mdp) -> Self {
        let direction = if rng.random() { Direction::Max } else { Direction::Min };
        Self { measure: Measure::Probability(Event::Error), direction, threshold: None }
    }

    /// A question on something that happens in `mdp`.
    fn random(rng: &mut SmallRng, mdp: &Mdp) -> Self {
        let has = |event: Event| mdp.nodes.iter().any(|node| event.happens(&node.kind));
        let earns = mdp.nodes.iter().any(|node| matches!(node.kind, Kind::Reward(_)));
        let loops = mdp.components.len() < mdp.nodes.len();
        let weighted = [
            (Measure::Probability(Event::Odd), 4),
            (Measure::Expectation, 2),
            (Measure::Probability(Event::End), 1 + 2 * u8::from(loops)),
            (Measure::Probability(Event::Error), 3 * u8::from(has(Event::Error))),
            (Measure::Probability(Event::Seen), 2 * u8::from(has(Event::Seen))),
            (Measure::NeverSeen, u8::from(has(Event::Seen))),
            (Measure::RewardUntil(Event::End), 2 * u8::from(earns)),
            (Measure::RewardUntil(Event::Seen), u8::from(earns && has(Event::Seen))),
            (Measure::TotalReward, 2 * u8::from(earns)),
        ];
        let measure =
            weighted.choose_weighted(rng, |(_, weight)| *weight).expect("some weight is positive").0;
        let threshold =
            Threshold { strict: rng.random(), percent: [90, 100, 100, 101][rng.random_range(0..4)] };
        let direction = if rng.random() { Direction::Max } else { Direction::Min };
        Self { measure, direction, threshold: rng.random_bool(0.2).then_some(threshold) }
    }

    pub(super) fn claim(self, mdp: &Mdp) -> Claim {
        let value = self.measure.value(mdp, self.direction);
        let (direction, relation) =
            if self.direction == Direction::Max { ("max", '<') } else { ("min", '>') };
        let (letter, path) = match self.measure {
            Measure::Probability(event) => ('P', event.path()),
            Measure::NeverSeen => ('P', "[ G !seen ]"),
            Measure::RewardUntil(event) => ('R', event.path()),
            Measure::TotalReward => ('R', "[ C ]"),
            Measure::Expectation => {
                return Claim { property: format!("E{direction} result"), value, holds: None };
            }
        };
        let Some(Threshold { strict, percent }) = self.threshold else {
            return Claim { property: format!("{letter}{direction}=? {path}"), value, holds: None };
        };
        let bound = match &value {
            Value::Finite(value) => Value::Finite(value * RBig::from_parts(percent.into(), 100u8.into())),
            Value::Infinite => Value::Finite(percent.into()),
        };
        let bound = if letter == 'P' { bound.min(Value::ONE) } else { bound };
        let holds =
            if value == bound { !strict } else { (value < bound) == (self.direction == Direction::Max) };
        let property = format!("{letter}{relation}{}{bound} {path}", if strict { "" } else { "=" });
        Claim { property, value, holds: Some(holds) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extremes(measure: Measure, nodes: &str) -> [String; 2] {
        let mdp = Mdp::read(nodes.split(", ")).unwrap();
        [Direction::Min, Direction::Max].map(|direction| measure.value(&mdp, direction).to_string())
    }

    #[test]
    fn waiting_for_free_or_ending_for_five() {
        let nodes = "n 0 1 0, r 4200 2, e 3";
        assert_eq!(extremes(Measure::RewardUntil(Event::End), nodes), ["5", "inf"]);
        assert_eq!(extremes(Measure::TotalReward, nodes), ["0", "5"]);
        assert_eq!(extremes(Measure::Expectation, nodes), ["0", "3"]);
    }

    #[test]
    fn paying_for_each_toss_of_a_coin_of_one_third() {
        let nodes = "r 840 1, n 0 0 2, c 280 0 3, e 1";
        assert_eq!(extremes(Measure::TotalReward, nodes), ["3", "inf"]);
        assert_eq!(extremes(Measure::Probability(Event::Odd), nodes), ["0", "1"]);
    }

    #[test]
    fn a_loop_with_two_exits() {
        let nodes = "n 0 1 2, u 0 0 3 4, c 210 4 3, m 0 4, s 0";
        assert_eq!(extremes(Measure::Probability(Event::Seen), nodes), ["1/4", "1/2"]);
        assert_eq!(extremes(Measure::NeverSeen, nodes), ["1/2", "3/4"]);
    }
}
