//! Turns the decision diagram of a whole program into a game.

use dashu::rational::RBig;
use games::{Game, Interrupt, NodeId, Player};

use super::expansion::Expansion;
use super::{Domain, GameBuilder};
use crate::merging::Merger;
use crate::solver::Decision;

impl GameBuilder<'_> {
    /// Makes the diagram for what `merger` has found the game of this builder, which has none yet.
    pub(crate) fn adopt(
        &mut self,
        merger: &Merger,
        decisions: &[Decision],
        domain: &mut dyn Domain,
        interrupt: &Interrupt,
    ) {
        let allowances = self.allowances(domain);
        let mut expansion = self.expansion(domain, allowances, interrupt);
        let mut nodes: Vec<NodeId> = Vec::with_capacity(decisions.len());
        for decision in decisions {
            nodes.push(match decision {
                Decision::Leaf(values) => expansion.leaf(merger, values),
                Decision::Chance([low, high], heads) => {
                    let numbers = &mut expansion.space.graph.machine.interpreter.numbers;
                    let sides = [
                        (numbers.intern(&(RBig::ONE - heads)), nodes[*low]),
                        (numbers.intern(heads), nodes[*high]),
                    ];
                    let node = expansion.built.add_node(None);
                    expansion.built.game.define_chance(node, sides);
                    node
                }
                Decision::Adversary(next) => {
                    expansion.built.choice(Player::Adversary, &next.map(|it| nodes[it]))
                }
                Decision::Abstraction(next) => {
                    expansion.built.choice(Player::Abstraction, &next.map(|it| nodes[it]))
                }
            });
        }
        self.built.game.define_choice(Game::START, Player::Adversary, nodes.last().copied());
        self.built.states = decisions.len();
        let argument = "the paths that fork from here on are merged, and counted on a decision diagram";
        self.built.arguments.extend(merger.position.map(|position| (position, argument.to_owned())));
    }
}

impl Expansion<'_, '_> {
    fn leaf(&mut self, merger: &Merger, values: &[u128]) -> NodeId {
        let interpreter = &mut self.space.graph.machine.interpreter;
        let (&halt, _) =
            merger.halts.get_index(values[0] as usize).expect("the term gives the place of a halt");
        let halt = interpreter.same_halt(&merger.machine.interpreter, halt);
        let earnings =
            merger.rewards.keys().zip(&values[1..]).map(|(amount, &count)| amount * RBig::from(count));
        let reward = interpreter.numbers.intern(&earnings.fold(RBig::ZERO, |sum, earned| sum + earned));
        let end = self.halt_node(halt);
        self.earning(reward, end)
    }
}
