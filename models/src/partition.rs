//! Game-based abstraction of a model whose states are listed (Kwiatkowska, Norman and Parker, 2006).
//!
//! The states are partitioned into blocks. In a block, player 1 picks one of the states, and with it a *menu*: that
//! state's distributions, lifted to blocks. The adversary picks from the menu. Where player 1 plays differently for
//! the two bounds, the block is split.

use std::sync::Mutex;

use games::mdp::Rewards;
use games::{
    Abstraction, Advice, Bounds, Game, Interrupt, Kind, NodeId, NumberId, Numbers, Pivot, Player, Size,
};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::check::{self, Demand};
use crate::explicit::{Calculator, Space, at};
use crate::query::{Measure, Until};
use crate::refinement::{offer, quantity, query};
use crate::{Diagnostic, Expr, Stop};

/// The most states, with each counted once for each number of steps after which it is reached.
const MOST_STATES: usize = 1 << 28;

/// Picks the menus whose states are to be split off from those of the pivot's `lower` menu, given each menu's bounds.
pub type Splitter<'a> = &'a dyn Fn(&Pivot, &[(NodeId, Bounds)]) -> Vec<NodeId>;

/// The engine `game`, for a model.
pub struct Partition<'a> {
    splitter: Splitter<'a>,
    numbers: Numbers,
    /// The reachable states. The initial state is the first.
    states: Vec<State>,
    /// The block of each state. Block 0 is the goal, and block 1 holds the states at which the property has failed.
    blocks: Vec<usize>,
    count: usize,
    game: Game,
    /// For each state, the node of its menu.
    menus: Vec<NodeId>,
}

/// A concrete state. It has no choices if runs end there.
struct State {
    reward: NumberId,
    choices: Vec<Choice>,
}

/// A reward, and a distribution over states or over blocks.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Choice(NumberId, Vec<(usize, NumberId)>);

impl<'a> Partition<'a> {
    /// The partition by the formulas of `property`, with what it asks of the games.
    pub fn new(
        space: &mut Space,
        property: &Expr,
        demand: Demand,
        splitter: Splitter<'a>,
        interrupt: &Interrupt,
    ) -> Result<(Self, games::Query), Stop> {
        let measure = &quantity(property)?.measure;
        let (objective, steps) = match (measure.objective(), measure) {
            _ if space.initial > 1 => {
                return Err(Diagnostic::new("a game needs one initial state", None).into());
            }
            (Some(objective), _) => (objective, None),
            (_, Measure::Until(until @ Until { from: None, to: Some(to), .. }))
                if space.kind.is_discrete() =>
            {
                (until.objective(), Some(check::steps(to)))
            }
            _ => {
                let message = "a game answers reachability, within some steps or at all, and rewards to a goal or in total";
                return Err(Diagnostic::new(message, property.place).hint("use `--engine explicit`").into());
            }
        };
        let sets = check::sets(space, measure, interrupt)?;
        let rewards = check::rewards_by_step(space, measure);
        let (states, blocks) = unfold(space, &sets, &rewards, steps, interrupt)?;
        let (numbers, game, menus) = (space.mdp.numbers().clone(), Game::default(), Vec::new());
        Ok((
            Self { splitter, numbers, states, blocks, count: 3, game, menus },
            query(property, objective, demand)?,
        ))
    }

    /// How many states are partitioned.
    pub fn concrete_states(&self) -> usize {
        self.states.len()
    }
}

/// The states with their choices, and their first blocks. With a bound on `steps`, a state knows how many are left.
fn unfold(
    space: &Space,
    sets: &[Vec<bool>],
    rewards: &Rewards,
    steps: Option<u64>,
    interrupt: &Interrupt,
) -> Result<(Vec<State>, Vec<usize>), Stop> {
    let mut found: IndexSet<_, FxBuildHasher> = [(0, steps)].into_iter().collect();
    let (mut states, mut blocks) = (Vec::new(), Vec::new());
    while let Some(&(state, steps)) = found.get_index(states.len()) {
        if interrupt.is_raised() {
            return Err(Stop::Interrupted);
        } else if found.len() > MOST_STATES {
            return Err(Stop::Outgrown(Diagnostic::new("a game is made of at most 2^28 states", None)));
        }
        let end = check::end(sets, state).or((steps == Some(0)).then_some(Kind::Miss));
        let choices = space.mdp.choices(state).filter(|_| end.is_none()).map(|(draw, edges)| {
            let successor = |(weight, next)| (found.insert_full((next, steps.map(|it| it - 1))).0, weight);
            Choice(
                draw.map_or(NumberId::ZERO, |draw| at(&rewards.draws, draw)),
                edges.map(successor).collect(),
            )
        });
        states.push(State { reward: at(&rewards.states, state), choices: choices.collect() });
        blocks.push(end.map_or(2, |kind| usize::from(kind == Kind::Miss)));
    }
    Ok((states, blocks))
}

impl Abstraction for Partition<'_> {
    fn build(&mut self, interrupt: &Interrupt) {
        let numbers = Mutex::new(std::mem::take(&mut self.numbers));
        let mut calculator = Calculator::new(&numbers);
        let mut choices = IndexSet::<_, FxBuildHasher>::default();
        let mut menus = vec![IndexSet::<Vec<usize>, FxBuildHasher>::default(); self.count];
        let mut places = Vec::new();
        for (state, &block) in self.states.iter().zip(&self.blocks).take_while(|_| !interrupt.is_raised()) {
            let lift = |Choice(reward, edges): &Choice| {
                let edges = edges.iter().map(|&(next, weight)| (self.blocks[next], weight)).collect();
                choices
                    .insert_full(Choice(calculator.plus(state.reward, *reward), calculator.merged(edges)))
                    .0
            };
            let mut menu: Vec<_> = state.choices.iter().map(lift).collect();
            menu.sort_unstable();
            menu.dedup();
            places.push(menus[block].insert_full(menu).0);
        }
        self.numbers = calculator.finish();
        if interrupt.is_raised() {
            return;
        }

        let mut game = Game::new(self.numbers.clone());
        let nodes: Vec<_> =
            [Game::GOAL, Game::MISS].into_iter().chain((2..self.count).map(|_| game.add_node())).collect();
        game.define_choice(Game::START, Player::Adversary, [nodes[self.blocks[0]]]);
        let draw = |Choice(reward, edges): &Choice| {
            let node = game.add_node();
            game.define_chance(node, edges.iter().map(|&(block, weight)| (weight, nodes[block])));
            game.set_reward(node, *reward);
            node
        };
        let draws: Vec<_> = choices.iter().map(draw).collect();
        let define = |(block, menus): (usize, &IndexSet<Vec<usize>, _>)| match block {
            0 | 1 => vec![nodes[block]],
            _ if menus.is_empty() => Vec::new(),
            _ => offer(
                &mut game,
                nodes[block],
                menus.iter().map(|menu| menu.iter().map(|&choice| draws[choice])),
            ),
        };
        let menus: Vec<_> = menus.iter().enumerate().map(define).collect();
        self.menus = self.blocks.iter().zip(places).map(|(&block, place)| menus[block][place]).collect();
        self.game = game;
    }

    fn game(&self) -> &Game {
        &self.game
    }

    fn size(&self) -> Size {
        let unused = (0..3).filter(|block| !self.blocks.contains(block)).count();
        Size { states: self.count - unused, ..Size::default() }
    }

    /// Splits off the states whose menus the splitter has picked. Those whose menus have equal bounds go to one new
    /// block.
    fn refine(&mut self, advice: &Advice, _: &Interrupt) -> bool {
        let mut moved = FxHashMap::default();
        for pivot in advice.pivots.iter().filter(|pivot| pivot.weight > 0.0 || pivot.conflict) {
            let menus: Vec<_> =
                self.game.successors(pivot.node).iter().map(|&it| (it, advice.values[&it])).collect();
            let mut blocks = FxHashMap::default();
            for rival in (self.splitter)(pivot, &menus) {
                let Bounds { lower, upper } = advice.values[&rival];
                let fresh = self.count + blocks.len();
                moved.insert(rival, *blocks.entry([lower, upper].map(f64::to_bits)).or_insert(fresh));
            }
            self.count += blocks.len();
        }
        for (block, menu) in self.blocks.iter_mut().zip(&self.menus) {
            *block = moved.get(menu).copied().unwrap_or(*block);
        }
        !moved.is_empty()
    }
}
