//! Turns the summary of a loop into nodes of the game.

use dashu::rational::RBig;
use games::counter::{EARNS_FOR_EVER, Enclosure, FIRST_OUTCOME, NEGLECTED};
use games::{Game, NodeId, NumberId, Player};

use super::expansion::Expansion;
use super::worklist::Cost;
use crate::loops::Summary;
use crate::state::SymbolicId;
use crate::tuning::{MOST_ORDERED_OUTCOMES, STATES_PER_SUMMARY};

/// A node, with the least and the greatest chance of it.
type Outcome<'o> = (NodeId, &'o [RBig; 2]);
type Share = (RBig, NodeId);

impl Expansion<'_, '_> {
    /// Defines `node` as the adversary's choice among the options of the summary, which starts in `symbolic`.
    pub(super) fn summarise(&mut self, node: NodeId, symbolic: SymbolicId, summary: &Summary, cost: Cost) {
        self.built.expanded += STATES_PER_SUMMARY;
        self.built.arguments.insert((self.space.graph.machine.position(symbolic), summary.argument.clone()));
        let exits: Vec<_> = summary.exits().collect();
        let mut outcomes = vec![];
        for outcome in 0..FIRST_OUTCOME + exits.len() {
            let chance = summary.options.iter().map(|option| &option.chances[outcome][1]).max();
            let chance = chance.filter(|chance| !chance.is_zero()).map(|chance| chance.to_f64().value());
            outcomes.push(chance.map(|chance| match outcome.checked_sub(FIRST_OUTCOME) {
                Some(exit) => {
                    self.follow(None, exits[exit], cost - chance.clamp(f64::MIN_POSITIVE, 1.0).ln() as Cost)
                }
                None if outcome == NEGLECTED => self.built.add_node(None),
                None => self.endless(outcome == EARNS_FOR_EVER),
            }));
        }
        let options: Vec<_> = summary.options.iter().map(|option| self.within(option, &outcomes)).collect();
        self.built.game.define_choice(node, Player::Adversary, options);
        // A summary says nothing of the marks that the loop gives.
        self.built.game.set_marks(node, Game::UNKNOWN_MARKS);
    }

    fn endless(&mut self, earns: bool) -> NodeId {
        let node = self.built.add_node(None);
        self.built.game.define_choice(node, Player::Adversary, [node]);
        self.built.game.set_reward(node, if earns { NumberId::ONE } else { NumberId::ZERO });
        node
    }

    /// A node from which player 1 can bring about every distribution in the enclosure.
    fn within(&mut self, Enclosure { chances, reward }: &Enclosure, outcomes: &[Option<NodeId>]) -> NodeId {
        let possible = outcomes.iter().zip(chances).filter(|(_, [_, most])| !most.is_zero());
        let mut possible: Vec<Outcome> = possible.filter_map(|(node, it)| Some(((*node)?, it))).collect();
        possible.sort_by_key(|(_, [least, _])| least);
        let draw = self.among(&possible);
        if reward[1].is_zero() {
            return draw;
        }
        let earnings = reward.each_ref().map(|amount| {
            let amount = self.space.graph.machine.interpreter.numbers.intern(amount);
            self.earning(amount, draw)
        });
        self.built.choice(Player::Abstraction, &earnings)
    }

    /// The same for the chances alone. The outcomes are sorted by their least chances.
    fn among(&mut self, outcomes: &[Outcome]) -> NodeId {
        // The likeliest outcome gets 1 minus the other chances, so that a small chance keeps its relative precision.
        let ((likeliest, _), others) = outcomes.split_last().expect("a run has an outcome");
        let mut shares = Vec::from_iter(others.iter().map(|(node, [least, _])| (least.clone(), *node)));
        let rest = if others.iter().fold(RBig::ZERO, |sum, (_, [_, most])| sum + most) <= RBig::ONE {
            for (node, [least, most]) in others {
                shares.push((most - least, self.built.choice(Player::Abstraction, &[*node, *likeliest])));
            }
            *likeliest
        } else if outcomes.len() <= MOST_ORDERED_OUTCOMES {
            let shares = Vec::from_iter(outcomes.iter().map(|(node, [least, _])| (least.clone(), *node)));
            let vertices =
                Vec::from_iter(vertices(outcomes, shares).into_iter().map(|it| self.weighted(&it)));
            return self.built.choice(Player::Abstraction, &vertices);
        } else {
            self.built.choice(Player::Abstraction, &Vec::from_iter(outcomes.iter().map(|it| it.0)))
        };
        shares.push((left(&shares), rest));
        self.weighted(&shares)
    }

    fn weighted(&mut self, shares: &[Share]) -> NodeId {
        let numbers = &mut self.space.graph.machine.interpreter.numbers;
        let shares =
            shares.iter().filter(|it| !it.0.is_zero()).map(|(share, node)| (numbers.intern(share), *node));
        let draw = self.built.add_node(None);
        self.built.game.define_chance(draw, shares);
        draw
    }
}

fn left(shares: &[Share]) -> RBig {
    shares.iter().fold(RBig::ONE, |left, (share, _)| left - share)
}

/// The vertices of the polytope of distributions. Each gives the probability that the `shares` leave to the `open`
/// outcomes greedily, in one of their orders, each up to its greatest chance.
fn vertices(open: &[Outcome], shares: Vec<Share>) -> Vec<Vec<Share>> {
    let left = left(&shares);
    if left.is_zero() {
        return vec![shares];
    }
    let next = |(index, (node, [least, most])): (usize, &Outcome)| {
        let shares = [&shares[..], &[((most - least).min(left.clone()), *node)]].concat();
        vertices(&[&open[..index], &open[index + 1..]].concat(), shares)
    };
    open.iter().enumerate().flat_map(next).collect()
}
