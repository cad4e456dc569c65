//! Builds the two-player stochastic game over abstract states.
//!
//! Player 1, the abstraction, picks which concrete state an abstract one really is, and so which *menu* of
//! successors is on offer. Player 2, the program's adversary, picks from the menu.
//!
//! Exploration stops at a budget. What is left stays on the frontier, which is sound, and is explored when
//! the solved game shows that it matters.

mod diagram;
mod expansion;
mod goal_set;
mod guidance;
mod menus;
mod nodes;
mod summary;
mod worklist;

use games::{Advice, Game, Interrupt, Kind, NodeId, NumberId, Player};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::effort::{Effort, INSTRUCTIONS_PER_WORD, Work};
use crate::execute::{Cause, Interpreter, UnmodelledId, first_unmodelled};
use crate::interner::Interner;
use crate::loops::Summariser;
use crate::state::{BlockGraph, Machine, Move, ScalarId, Scalars, State, StateSpace, SymbolicId, Word};
use crate::tuning::{
    FEW_VALUES, FIRST_ALLOWANCE, FIRST_BLOCK_ALLOWANCE, LONG_BLOCK, MOST_STATES, MOST_TRIED_WORDS,
    MOST_WATCHED, SAMPLED_STATES, TURNS_PER_STATE,
};
use expansion::Expansion;
pub(crate) use goal_set::{Ending, GoalSet, is_goal};
use guidance::Guidance;
pub(crate) use menus::Offer;
pub(crate) use nodes::AbstractGame;
use worklist::{Cost, IDLE};

/// What follows once player 1 has chosen.
pub(crate) enum Menu {
    /// Player 2 picks one of at least one.
    Choice(Vec<State>),
    Draw(Vec<(NumberId, State)>),
}

/// An abstract domain: what an engine knows about symbols.
pub(crate) trait Domain {
    /// The menus among which player 1 picks, at least one. For soundness they must enclose the true menu of each
    /// concrete state of the source: some mixture of them is no better for player 2, and some mixture is no worse.
    fn menus(&mut self, space: &mut StateSpace, step: Move, interrupt: &Interrupt) -> Vec<Menu>;

    /// The effort that the menus have taken so far.
    fn effort(&self) -> Effort {
        0
    }
}

/// Why player 1 has a choice.
#[derive(Clone, Copy)]
pub(crate) enum Imprecision {
    /// The successors are the menus of this move, in order.
    Move(Move),
    /// The state does not know its symbolic state's condition.
    Branch(SymbolicId),
}

impl Imprecision {
    /// The symbolic state of which too little is known.
    pub(crate) fn symbolic(self) -> SymbolicId {
        let (Self::Move(Move { target: symbolic, .. }) | Self::Branch(symbolic)) = self;
        symbolic
    }
}

/// The values that a variable has in a game.
#[derive(Default)]
pub(crate) struct Values {
    pub(crate) count: usize,
    /// Whether one is new in the later half of the states.
    is_growing: bool,
}

pub(crate) struct GameBuilder<'a> {
    pub(crate) space: StateSpace<'a>,
    /// The most states to expand.
    budget: usize,
    /// The budget of the first game.
    pub(crate) first_states: usize,
    /// The effort that its blocks may take.
    first_for_blocks: Effort,
    /// Whether the game has been built since the search was last widened.
    is_built: bool,
    /// The machine's effort at which the latest expansion was to stop.
    most_for_blocks: Effort,
    /// If there are any, the states beyond the budget are explored too, but forget these variables.
    diverging: Option<Scalars>,
    /// With none, the goal is the target, and no ending has a node of its own.
    goal_set: Option<GoalSet>,
    /// If present, its game just says that no run reaches this goal set. Under any other, plays go to that frontier node.
    unreachable: Option<(GoalSet, NodeId)>,
    /// If there is one, loops are summarised where they can be.
    pub(crate) summariser: Option<Summariser>,
    /// Whether the turns of loops within a block count against the budget. With listed choices, long blocks can take
    /// much time and yield few states.
    pub(crate) counts_turns: bool,
    guidance: Guidance,
    pub(crate) built: AbstractGame,
    /// The effort for the states of all games so far, without that for their blocks.
    effort: Effort,
}

impl<'a> GameBuilder<'a> {
    pub(crate) fn new(machine: Machine<'a>, first_states: usize) -> Self {
        let space = StateSpace { graph: BlockGraph::new(machine), valuations: Interner::with_empty() };
        Self {
            space,
            budget: first_states,
            first_states,
            first_for_blocks: FIRST_BLOCK_ALLOWANCE,
            is_built: false,
            most_for_blocks: Effort::MAX,
            diverging: None,
            goal_set: None,
            unreachable: None,
            summariser: None,
            counts_turns: false,
            guidance: Guidance::default(),
            built: AbstractGame::default(),
            effort: 0,
        }
    }

    pub(crate) fn machine(&self) -> &Machine<'a> {
        &self.space.graph.machine
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort + self.machine().effort()
    }

    pub(crate) fn goal_set(&self) -> Option<GoalSet> {
        self.goal_set
    }

    /// Makes `goal_set` the goal, of this game too. A builder that has had no goal set must not have built a game.
    pub(crate) fn set_goal_set(&mut self, goal_set: GoalSet) {
        self.goal_set = Some(goal_set);
        for (&ending, &node) in &self.built.endings {
            self.built.game.redirect(node, goal_set.end(ending));
        }
        if let Some((unreachable, frontier)) = self.unreachable {
            self.built
                .game
                .redirect(Game::START, if goal_set == unreachable { Game::MISS } else { frontier });
        }
    }

    /// Makes its one game that in which all plays miss the present goal, for a proof that gives no graph.
    /// Under another goal, the `cause` holds the bounds apart.
    pub(crate) fn rule_out_goal(&mut self, cause: UnmodelledId) {
        assert!(self.machine().program().has_just_a_goal(), "nothing else of a run matters");
        self.restart();
        self.built.game.define_choice(Game::START, Player::Adversary, [Game::MISS]);
        self.unreachable =
            Some((self.goal_set.unwrap_or(GoalSet::TARGET), self.built.unmodelled_node(cause)));
    }

    /// Drops the game, after a change in what is known in its states.
    pub(crate) fn restart(&mut self) {
        self.built = AbstractGame::default();
    }

    /// Drops every edge, after a change of the precision.
    pub(crate) fn forget_edges(&mut self) {
        self.space.graph.forget_edges();
        self.summariser.iter_mut().for_each(Summariser::forget);
    }

    fn expansion<'e>(
        &'e mut self,
        domain: &'e mut dyn Domain,
        [for_blocks, for_domain]: [Effort; 2],
        interrupt: &'e Interrupt,
    ) -> Expansion<'e, 'a> {
        let most_for_blocks = self.machine().effort() + for_blocks;
        self.most_for_blocks = if self.budget < MOST_STATES { most_for_blocks } else { Effort::MAX };
        Expansion {
            most_for_blocks: self.most_for_blocks,
            guidance: &self.guidance,
            space: &mut self.space,
            built: &mut self.built,
            most_effort: domain.effort() + for_domain,
            domain,
            summariser: self.summariser.as_mut(),
            budget: self.budget,
            counts_turns: self.counts_turns,
            expands_idle: !std::mem::replace(&mut self.is_built, true),
            goal_set: self.goal_set,
            interrupt,
        }
    }

    /// The further effort that the blocks and the domain may take in the next game.
    fn allowances(&self, domain: &dyn Domain) -> [Effort; 2] {
        let spent = self.machine().effort();
        [self.first_for_blocks.max(4 * spent) - spent, domain.effort().max(FIRST_ALLOWANCE)]
    }

    /// Explores up to the budget, and again for as long as that changes the precision.
    pub(crate) fn build(&mut self, domain: &mut dyn Domain, interrupt: &Interrupt) {
        if self.unreachable.is_some() {
            return;
        }
        // Each new start gets the same, or the allowances would multiply within one game.
        let allowances = self.allowances(domain);
        loop {
            let diverging = self.diverging.clone();
            let mut expansion = self.expansion(domain, allowances, interrupt);
            expansion.run(None);
            if diverging.is_some() {
                (expansion.budget, expansion.expands_idle) = (2 * expansion.budget, true);
                expansion.run(diverging.as_ref());
            }
            self.effort += Work::Game(self.built.states.max(self.built.expanded)).effort();
            self.effort += self.summariser.as_mut().map_or(0, |it| std::mem::take(&mut it.effort));
            let Interpreter { precision, feedback, .. } = &mut self.space.graph.machine.interpreter;
            if interrupt.is_raised() || !precision.meet_demands(feedback) {
                break;
            }
            self.forget_edges();
            self.restart();
        }
        for &passed in self.space.graph.joined.iter().flatten() {
            let position = self.space.graph.machine.position(passed);
            self.built.arguments.insert((
                position,
                "the draws up to here are counted together, and a reward that they set has its mean".into(),
            ));
        }
        self.built.game.numbers = self.machine().interpreter.numbers.clone();
        self.built.game.acceptance = self.machine().program().acceptance.clone();
    }

    /// Whether its game is whole, and player 1 just picks what no tactic models: an address as a number, or the outcome of
    /// a construct such as inline assembly.
    pub(crate) fn lacks_just_a_model(&self) -> bool {
        let (graph, built) = (&self.space.graph, &self.built);
        let has_no_model = |id| {
            matches!(graph.machine.interpreter.unmodelled(id).cause, Cause::Address | Cause::Construct(_))
        };
        let origin = |it: &Imprecision| match *it {
            Imprecision::Move(step) => first_unmodelled(&graph.machine.update(step.update).fresh),
            Imprecision::Branch(symbolic) => graph.unmodelled_branching(symbolic),
        };
        let feedback = &graph.machine.interpreter.feedback;
        // To list a wide value may make an operand known, and with that its construct.
        !(feedback.has_wide_draw || feedback.has_wide_choice || built.imprecisions.is_empty())
            && built.imprecisions.values().all(|it| origin(it).is_some_and(has_no_model))
            && built.game.nodes().all(|node| built.game.kind(node) != Kind::Frontier)
    }

    /// Whether a play of `advice` reaches something that is not modelled.
    pub(crate) fn is_blocked(&self, advice: &Advice) -> bool {
        advice.frontier.iter().any(|&(node, _)| !self.built.is_unexplored(node))
    }

    /// The chance, as `advice` estimates it, of reaching a state that has not been expanded.
    pub(crate) fn unexplored_weight(&self, advice: &Advice) -> f64 {
        advice
            .frontier
            .iter()
            .filter(|&&(node, _)| self.built.is_unexplored(node))
            .map(|&(_, weight)| weight)
            .sum()
    }

    /// Raises the budget by `factor`, and turns exploration to the states that `advice` weighs. Returns
    /// false if there are none, or if the game is as large as it may be.
    pub(crate) fn widen_search(&mut self, advice: &Advice, factor: f64) -> bool {
        self.guidance = Guidance::of(advice, &self.built, &self.space.graph);
        let built = &mut self.built;
        let wanted: Vec<_> = advice.frontier.iter().filter(|&&(node, _)| built.is_unexplored(node)).collect();
        if wanted.is_empty() || built.expanded >= MOST_STATES {
            return false;
        }
        for node in built.worklist.drain() {
            built.entries[node].cost = Cost::INFINITY;
            built.schedule(node, IDLE);
        }
        for &&(node, weight) in &wanted {
            built.schedule(node, -weight.ln().min(0.0) as Cost);
        }
        self.is_built = false;
        self.budget = self.budget.max((built.expanded as f64 * factor) as usize + 1).min(MOST_STATES);
        true
    }

    /// Makes room in the first game for a run of so many instructions.
    pub(crate) fn allow_run(&mut self, instructions: u64) {
        self.budget += (instructions / TURNS_PER_STATE) as usize;
        self.first_for_blocks += Work::Instructions(instructions * INSTRUCTIONS_PER_WORD).effort();
    }

    pub(crate) fn limit_budget(&mut self, most: usize) {
        self.budget = self.budget.min(most);
    }

    pub(crate) fn lift_budget(&mut self) {
        self.budget = MOST_STATES;
    }

    /// Goes back to the first budget, with nothing forgotten.
    pub(crate) fn start_small(&mut self) {
        (self.budget, self.diverging) = (self.first_states, None);
    }

    /// The nodes of the CFG.
    pub(crate) fn program_size(&self) -> usize {
        self.machine().program().functions.iter().map(|it| it.nodes.len()).sum()
    }

    /// Whether the game has stopped short of its budget, since its blocks have taken their allowance.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.machine().effort() >= self.most_for_blocks
    }

    /// Whether running the blocks and storing their states is most of the work.
    pub(crate) fn has_costly_blocks(&self) -> bool {
        self.machine().effort() > self.effort
    }

    /// Whether the blocks have long loops in them.
    pub(crate) fn has_long_blocks(&self) -> bool {
        // The edges of listed choices are blocks too. The count of expansions has those, unless it has the turns as well.
        let blocks =
            if self.counts_turns { self.built.states } else { self.built.states.max(self.built.expanded) };
        self.machine().interpreter.turns >= LONG_BLOCK * blocks as u64
    }

    pub(crate) fn budget(&self) -> usize {
        self.budget
    }

    /// Makes later games explore beyond the budget, with states that forget the diverging variables. Returns
    /// false if there is no such variable.
    pub(crate) fn forget_diverging(&mut self) -> bool {
        self.forget(
            Some(Scalars::from_iter(self.find_diverging())).filter(|diverging| !diverging.is_empty()),
        );
        self.diverging.is_some()
    }

    /// What the states beyond the budget forget, if they are explored.
    pub(crate) fn forgotten(&self) -> Option<&Scalars> {
        self.diverging.as_ref()
    }

    pub(crate) fn forget(&mut self, diverging: Option<Scalars>) {
        self.diverging = diverging;
    }

    /// The integer variables of this game's states, each with its values. Those that have the most come first.
    pub(crate) fn values(&self) -> IndexMap<ScalarId, Values, FxBuildHasher> {
        let (mut values, mut seen) = (IndexMap::<_, Values, _>::default(), FxHashSet::default());
        for (index, state) in self.built.states().enumerate() {
            for (scalar, _) in self.machine().integers(state.symbolic).filter(|&it| seen.insert(it)) {
                let values = values.entry(scalar).or_default();
                *values = Values { count: values.count + 1, is_growing: index >= self.built.states / 2 };
            }
        }
        values.sort_by(|_, a, _, b| b.count.cmp(&a.count));
        values
    }

    /// The variables that still take new values late in this game, in the same order.
    pub(crate) fn find_diverging(&self) -> Vec<ScalarId> {
        let values = self.values().into_iter();
        values.filter(|(_, values)| values.is_growing && values.count >= FEW_VALUES).map(|it| it.0).collect()
    }

    /// The same for the words of memory, as far as a sample of the states shows.
    pub(crate) fn find_growing_words(&self) -> Vec<Word> {
        self.machine().growing_words(&self.sample(), MOST_WATCHED, true)
    }

    /// The words of memory that have many values in it.
    pub(crate) fn find_varied_words(&self) -> Vec<Word> {
        Vec::from_iter(
            self.machine()
                .growing_words(&self.sample(), MOST_TRIED_WORDS, false)
                .into_iter()
                .filter(|it| it.is_growing),
        )
    }

    fn sample(&self) -> Vec<SymbolicId> {
        self.built
            .states()
            .step_by(1 + self.built.states / SAMPLED_STATES)
            .map(|state| state.symbolic)
            .collect()
    }

    /// Undoes [`Self::forget_diverging`], and multiplies the budget by `factor`.
    pub(crate) fn track_diverging(&mut self, factor: f64) -> bool {
        let before = self.budget;
        self.diverging = None;
        self.budget = ((before as f64 * factor) as usize).min(MOST_STATES);
        self.budget > before
    }
}
