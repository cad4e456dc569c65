//! From state spaces and games to listings, and from a listing to a state space.

use std::sync::Mutex;

use dashu::base::Abs;
use dashu::rational::RBig;
use games::mdp::{Builder, Rewards};
use games::{Game, Interrupt, Kind, MarkSet, NumberId, Player};
use indexmap::IndexSet;

use super::{Choice, DEADLOCK, INITIAL, Listing, State, distinct_words, earned};
use crate::explicit::layout::Layout;
use crate::explicit::{Calculator, Earnings, Origin, Space, at, deadlock_warning};
use crate::expr::Type;
use crate::system::Variable;
use crate::{Diagnostic, ModelKind, Stop, System, check, prism};

/// Other tools write as few as six digits, and PRISM accepts a sum that is within `1 / TOLERANCE` of 1.
const TOLERANCE: u64 = 100_000;

pub(super) fn is_nearly_one(sum: &RBig) -> bool {
    (sum - RBig::ONE).abs() * RBig::from(TOLERANCE) <= RBig::ONE
}

impl Listing {
    /// That of a space that has [all](crate::explicit::Needs::all) of its system.
    pub fn of_space(space: &mut Space, system: &System, interrupt: &Interrupt) -> Result<Self, Stop> {
        if space.kind == ModelKind::Ma {
            let refusal = Diagnostic::new("a Markov automaton cannot be exported state by state", None);
            return Err(refusal.hint("export it as JANI, as in `--export m.jani`").into());
        }
        let mut listing = Self::new(space.kind);
        listing.labels.insert(INITIAL.to_owned(), (0..space.initial as u32).collect());
        listing.labels.insert(DEADLOCK.to_owned(), space.deadlocks.clone());
        for (name, formula) in &system.labels {
            listing.labels.insert(name.clone(), check::satisfying(space, formula, interrupt)?);
        }
        listing.variables = space.layout.variables.iter().take_while(|it| !it.is_hidden()).cloned().collect();
        let names = distinct_words(listing.variables.iter().map(|it| &*it.name));
        listing.variables.iter_mut().zip(names).for_each(|(variable, name)| variable.name = name);
        listing.actions = distinct_words(space.actions.iter().map(String::as_str));
        let declared = system.rewards.iter().take_while(|structure| !structure.is_implicit);
        listing.rewards = declared.map(|structure| structure.name.clone()).collect();
        let earnings = &space.earnings[..listing.rewards.len()];

        let numbers = Mutex::new(space.mdp.numbers().clone());
        let (mut calculator, mut origins) = (Calculator::new(&numbers), space.origins.iter());
        for number in 0..space.states() {
            if interrupt.is_raised() {
                return Err(Stop::Interrupted);
            }
            let rate = space.exit_rates.get(number).copied().unwrap_or(NumberId::ONE);
            let choices = space.mdp.choices(number).map(|(draw, edges)| {
                let earned = |Earnings { moves, .. }: &Earnings| match draw {
                    Some(draw) => at(&moves.draws, draw),
                    None => at(&moves.states, number),
                };
                let edges = edges
                    .map(|(probability, next)| (next as u32, calculator.times(probability, rate)))
                    .collect();
                Choice {
                    action: origins.next().and_then(|origin| origin.action),
                    rewards: earnings.iter().map(earned).collect(),
                    transitions: calculator.merged(edges),
                }
            });
            let (choices, mut values) = (choices.collect(), space.layout.unpack(space.state(number)));
            values.truncate(listing.variables.len());
            let rewards = earnings.iter().map(|earnings| at(&earnings.states, number)).collect();
            listing.states.push(State { values, rewards, choices });
        }
        listing.numbers = calculator.finish();
        Ok(listing)
    }

    /// The MDP of a game's nodes, with the label `goal`. The label `unmodelled` marks the frontier and the nodes
    /// of player 1, which an MDP cannot express.
    pub fn of_game(game: &Game) -> Self {
        // Storm knows no label that has no state, so the goal is there even if nothing leads to it.
        let nodes: IndexSet<_> = game.breadth_first(|_, _| {}).into_iter().chain([Game::GOAL]).collect();
        let number = |node| nodes.get_index_of(node).unwrap_or(0) as u32;
        let has_choice = nodes.iter().any(|&node| matches!(game.kind(node), Kind::Choice(_)));
        let mut listing = Self::new(if has_choice { ModelKind::Mdp } else { ModelKind::Dtmc });
        let numbers = Mutex::new(game.numbers.clone());
        let mut calculator = Calculator::new(&numbers);
        for node in &nodes {
            let successors = game.successors(*node).iter().map(number);
            let distributions: Vec<Vec<_>> = match game.kind(*node) {
                Kind::Chance => vec![successors.zip(game.probabilities(*node).iter().copied()).collect()],
                Kind::Choice(_) => successors.map(|next| vec![(next, NumberId::ONE)]).collect(),
                _ => vec![vec![(number(node), NumberId::ONE)]],
            };
            let choice = |edges| Choice { transitions: calculator.merged(edges), ..Choice::default() };
            let choices = distributions.into_iter().map(choice).collect();
            listing.states.push(State { values: Vec::new(), rewards: vec![game.reward(*node)], choices });
        }
        let those =
            |kinds: &[Kind]| nodes.iter().filter(|it| kinds.contains(&game.kind(**it))).map(number).collect();
        let unmodelled = those(&[Kind::Frontier, Kind::Choice(Player::Abstraction)]);
        let labels = [
            (INITIAL, vec![0]),
            (DEADLOCK, vec![]),
            ("goal", those(&[Kind::Goal])),
            ("unmodelled", unmodelled),
        ];
        listing.labels = labels.into_iter().map(|(name, states)| (name.to_owned(), states)).collect();
        for mark in (0..MarkSet::BITS as usize).filter(|_| game.acceptance.is_some()) {
            let marked =
                Vec::from_iter(nodes.iter().filter(|&&it| game.marks(it) >> mark & 1 == 1).map(number));
            listing.labels.extend((!marked.is_empty()).then(|| (Self::mark_label(mark), marked)));
        }
        (listing.rewards, listing.numbers) = (vec![None], calculator.finish());
        listing.number_states();
        listing
    }

    /// The label of the states that have this mark in a game.
    pub fn mark_label(mark: usize) -> String {
        format!("mark{mark}")
    }

    /// How many states have the `label`.
    pub fn count(&self, label: &str) -> usize {
        self.labels.get(label).map_or(0, Vec::len)
    }

    /// Where there is no variable, `x` is the number of the state.
    fn number_states(&mut self) {
        if self.variables.is_empty() {
            let high = self.states.len() as i32 - 1;
            self.variables.push(Variable { name: "x".to_owned(), ty: Type::Int, low: 0, high });
            (0..).zip(&mut self.states).for_each(|(number, state)| state.values = vec![number]);
        }
    }

    /// The names that properties may use. Its places are at the start of the text with the number `source`.
    pub fn declarations(&mut self, source: usize) -> prism::Model {
        self.number_states();
        let labels = self.own_labels().map(|(name, _)| name.as_str());
        let mut model = prism::Model::declaring(self.kind, &self.variables, labels, &self.rewards, source);
        model.origin.default_reward = self.default_reward;
        model
    }

    fn own_labels(&self) -> impl Iterator<Item = (&String, &Vec<u32>)> {
        self.labels.iter().filter(|(name, _)| ![INITIAL, DEADLOCK].contains(&name.as_str()))
    }

    /// The states that the initial ones reach. The `system` is that of its [declarations](Self::declarations).
    /// Without the label `init`, state 0 is the initial one.
    pub fn into_space(mut self, system: &System) -> Result<Space, Diagnostic> {
        let is_scaled = self.normalise()?;
        let initial = self.labels.get(INITIAL).filter(|it| !it.is_empty());
        let mut order: IndexSet<u32> = initial.map_or(&[0][..], Vec::as_slice).iter().copied().collect();
        if initial.is_none() && !self.labels.is_empty() {
            self.assumptions.push(Diagnostic::new(
                "no state has the label \"init\", so state 0 is the initial one",
                None,
            ));
        }
        let mut space = Space::empty(self.kind, Layout::new(system.variables.clone()), order.len());
        space.earnings = vec![Earnings::default(); self.rewards.len()];
        let (numbers, mut builder) = (Mutex::new(self.numbers.clone()), Builder::default());
        let mut calculator = Calculator::new(&numbers);
        let (mut done, mut without_moves) = (0, Vec::new());
        while let Some(&number) = order.get_index(done) {
            let State { values, rewards, choices } = &self.states[number as usize];
            let has = |states: &Vec<u32>| states.binary_search(&number).is_ok();
            let flags = self.own_labels().map(|(_, states)| i32::from(has(states)));
            space.words.extend(space.layout.packed(&values.iter().copied().chain(flags).collect::<Vec<_>>()));
            if choices.is_empty() || self.labels.get(DEADLOCK).is_some_and(has) {
                space.deadlocks.push(done as u32);
            }
            without_moves.extend(choices.is_empty().then_some(number));
            let stay = [Choice { transitions: vec![(number, NumberId::ONE)], ..Choice::default() }];
            let choices = if choices.is_empty() { &stay[..] } else { choices };
            let mut targets = Vec::new();
            for choice in choices {
                let (next, mut weights): (Vec<_>, Vec<_>) = choice.transitions.iter().copied().unzip();
                let next: Vec<_> = next.into_iter().map(|next| order.insert_full(next).0 as u32).collect();
                let total = calculator.sum(&weights);
                weights.iter_mut().for_each(|weight| *weight = calculator.over(*weight, total));
                space.exit_rates.extend((self.kind == ModelKind::Ctmc).then_some(total));
                space.origins.push(Origin { action: choice.action, place: None });
                match choices.len() {
                    1 => builder.add_chance(&weights, &next),
                    _ => targets.push(builder.add_draw(&weights, &next)),
                }
            }
            if !targets.is_empty() {
                builder.add_choice(&targets);
            }
            for (structure, Earnings { states, moves, .. }) in space.earnings.iter_mut().enumerate() {
                states.push(earned(rewards, structure));
                add_rewards(moves, choices, structure);
            }
            done += 1;
        }
        self.averaged.iter().for_each(|&structure| space.earnings[structure].is_averaged = true);
        // The one structure that a property can add is that of the time.
        let time = || Earnings { states: vec![NumberId::ONE; done], ..Earnings::default() };
        space.earnings.resize_with(system.rewards.len(), time);
        (space.mdp, space.actions) = (builder.finish(calculator.finish()), self.actions);
        (space.warnings, space.assumptions) = (self.warnings, self.assumptions);
        if let Some(first) = without_moves.first() {
            space.warnings.push(deadlock_warning(without_moves.len().into(), &format!("state {first}")));
        }
        let scaled = Diagnostic::new("some probabilities nearly sum to 1, and are scaled to do so", None);
        space.assumptions.extend(is_scaled.then_some(scaled));
        Ok(space)
    }

    /// Drops what has the weight 0, and says whether some probabilities miss the sum 1 by a little.
    fn normalise(&mut self) -> Result<bool, Diagnostic> {
        for choice in self.states.iter_mut().flat_map(|state| &mut state.choices) {
            choice.transitions.retain(|&(_, weight)| weight != NumberId::ZERO);
        }
        let mut is_scaled = false;
        for (state, _, choice) in self.choices().filter(|_| self.kind != ModelKind::Ctmc) {
            let total = self.total(choice);
            if !is_nearly_one(&total) {
                let message =
                    format!("probabilities of state {state} sum to {}, not to 1", self.written(&total));
                return Err(Diagnostic::new(message, None));
            }
            is_scaled |= !total.is_one();
        }
        self.states.iter_mut().for_each(|state| state.choices.retain(|it| !it.transitions.is_empty()));
        Ok(is_scaled)
    }
}

fn add_rewards(all: &mut Rewards, choices: &[Choice], structure: usize) {
    let mut amounts = choices.iter().map(|choice| earned(&choice.rewards, structure));
    all.states.push(if choices.len() == 1 { amounts.next() } else { None }.unwrap_or(NumberId::ZERO));
    all.draws.extend(amounts);
}
