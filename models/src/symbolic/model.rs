//! The reachable part of a system, as diagrams.

use std::cell::Cell;

use games::Interrupt;

use super::Limits;
use super::algebra::{Algebra, Number};
use super::compose::{Composer, Move};
use super::encoding::Encoding;
use crate::dd::{Dd, Forest, Set};
use crate::explicit::layout::Layout;
use crate::explicit::{self, Needs};
use crate::system::RewardItem;
use crate::{Diagnostic, ModelKind, Stop, System};

/// A model whose sets of states are diagrams. Every set and every matrix is empty outside the reachable states.
pub struct Model {
    pub(super) kind: ModelKind,
    pub(super) algebra: Algebra,
    pub(super) limits: Limits,
    pub(super) interrupt: Interrupt,
    /// Whether the diagrams work on in spite of the interrupt, to report the bounds that have been reached.
    is_winding_down: Cell<bool>,
    pub(super) initial: Set,
    pub(super) reachable: Set,
    pub(super) deadlocks: Set,
    /// The choices of an MDP are stored in *layers*, which are matrices with at most one choice for each state. A state
    /// has one choice for each layer that is enabled there. A chain has one layer.
    pub(super) layers: Vec<Layer>,
    /// From each state to the successors of all of its choices.
    pub(super) relation: Set,
    /// The sum of the rates of each state, which is 1 in discrete time.
    pub(super) exit_rates: Dd<Number>,
    /// By reward structure: what is earned in each step, or in each unit of time.
    pub(super) state_rewards: Vec<Dd<Number>>,
    /// What is probably not meant.
    pub warnings: Vec<Diagnostic>,
    /// Where the model was not taken exactly as it is written.
    pub assumptions: Vec<Diagnostic>,
}

pub(super) struct Layer {
    pub(super) enabled: Set,
    /// Probabilities, or rates.
    pub(super) matrix: Dd<Number>,
    pub(super) relation: Set,
    /// By reward structure: what a move earns on average.
    pub(super) rewards: Vec<Dd<Number>>,
}

impl Model {
    /// Builds the whole of `system`, with the rewards that it `needs`.
    pub fn new(system: &System, needs: &Needs, limits: Limits, interrupt: &Interrupt) -> Result<Self, Stop> {
        if system.kind == ModelKind::Ma {
            let refusal = Diagnostic::new("the symbolic engine takes no Markov automata", None);
            return Err(Stop::Outgrown(refusal.hint("use `--engine explicit`")));
        }
        let encoding = Encoding::new(system).map_err(Stop::Outgrown)?;
        let forest = Forest::new(encoding.total, limits.nodes, interrupt);
        forest.limit_work(limits.steps);
        let nowhere = forest.constant(false);
        let mut model = Self {
            kind: system.kind,
            exit_rates: forest.constant(Number::ZERO),
            algebra: Algebra::new(forest, encoding, system.variables.clone()),
            limits,
            interrupt: interrupt.clone(),
            is_winding_down: Cell::new(false),
            initial: nowhere.clone(),
            reachable: nowhere.clone(),
            deadlocks: nowhere.clone(),
            layers: Vec::new(),
            relation: nowhere,
            state_rewards: Vec::new(),
            warnings: Vec::new(),
            assumptions: Vec::new(),
        };
        let built = model.build(system, needs);
        model.algebra.forget();
        model.poll().and(built).map(|()| model)
    }

    /// Makes `interrupt` the one that stops the next checks, so that a model outlives a check that was interrupted.
    pub fn resume(&mut self, interrupt: &Interrupt) {
        (self.interrupt, self.is_winding_down) = (interrupt.clone(), Cell::new(false));
        if self.algebra.forest.resume(interrupt) {
            self.algebra.forget();
        }
    }

    /// After an interrupt, lets the diagrams work again, so that a result can be made of those from before it. No
    /// further quantity is solved.
    pub(super) fn wind_down(&self) {
        if self.interrupt.is_raised() && !self.is_winding_down.replace(true) {
            self.algebra.forest.resume(&Interrupt::default());
            self.algebra.forget();
        }
    }

    /// How many states are reachable, or the greatest `usize`.
    pub fn states(&self) -> usize {
        self.reachable.count().try_into().unwrap_or(usize::MAX)
    }

    /// Fails if the work was interrupted or ran out of nodes. Diagrams that were made since then are meaningless.
    pub(super) fn poll(&self) -> Result<(), Stop> {
        if self.interrupt.is_raised() && !self.is_winding_down.get() {
            Err(Stop::Interrupted)
        } else if self.algebra.forest.has_stopped() {
            let message = format!("the decision diagrams need more than {} nodes", self.limits.nodes);
            Err(Stop::Outgrown(
                Diagnostic::new(message, None).hint("declare the variables that interact next to each other"),
            ))
        } else {
            Ok(())
        }
    }

    /// The values of the variables in one of the `states`.
    pub(super) fn example(&self, states: &Set) -> Vec<i32> {
        self.algebra.encoding.decode(&states.example(), &self.algebra.variables)
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::new(self.algebra.variables.clone())
    }

    fn build(&mut self, system: &System, needs: &Needs) -> Result<(), Stop> {
        let algebra = &self.algebra;
        let mut composer = Composer::new(system, &needs.rewards, algebra);
        let mut moves = Vec::new();
        for synchronisation in &system.synchronisations {
            moves.extend(
                composer
                    .moves(synchronisation)
                    .map_err(Stop::Outgrown)?
                    .into_iter()
                    .map(|it| (synchronisation.action, it)),
            );
        }
        let Composer { mut faults, scaled, .. } = composer;
        let (initial, unsure) = algebra.formula(&system.initial);
        let valid = algebra.valid_states();
        self.refuse_faults(&system.initial, &unsure.and(&valid))?;
        self.initial = initial.and(&valid);
        if self.initial.is_zero() {
            return Err(explicit::no_initial_state(&system.initial).into());
        }
        let relations: Vec<_> = moves.iter().map(|(_, own)| own.matrix.support()).collect();
        self.reachable = self.reach(&relations)?;
        log::debug!(
            "{} states in {} nodes, after {} steps",
            self.states(),
            self.reachable.leaves_and_size().1,
            algebra.forest.work()
        );

        let mut total = |items: &mut dyn Iterator<Item = &RewardItem>, states: &Set| {
            items.fold(algebra.forest.constant(Number::ZERO), |sum, RewardItem { guard, value }| {
                let ((holds, unsure), (amount, bad)) = (algebra.formula(guard), algebra.amount(value));
                faults = faults.or(&unsure.or(&bad.and(&holds)).and(states));
                algebra.plus(&sum, &amount.within(&holds).within(states))
            })
        };
        let structures = system
            .rewards
            .iter()
            .enumerate()
            .map(|(index, it)| Some(it).filter(|_| needs.rewards.contains(&index)));
        let of_states =
            structures.clone().map(|it| total(&mut it.iter().flat_map(|it| &it.states), &self.reachable));
        self.state_rewards = of_states.collect();
        let mut rewarded = Vec::new();
        for (action, mut own) in moves {
            let enabled = own.total.support();
            for (structure, earned) in structures.clone().zip(&mut own.earned) {
                let items = structure.iter().flat_map(|it| &it.moves).filter(|it| it.0 == action);
                let of_action = algebra.times(&total(&mut items.map(|it| &it.1), &enabled), &own.total);
                *earned = algebra.plus(earned, &of_action);
            }
            rewarded.push(own);
        }
        let faults = faults.and(&self.reachable);
        if !faults.is_zero() {
            return Err(explicit::fault_in(system, needs, &self.example(&faults)).into());
        }
        let scaled = scaled.iter().filter(|(_, states)| !states.and(&self.reachable).is_zero());
        self.assumptions = explicit::scaling_assumptions(system, scaled.map(|it| it.0));
        self.build_layers(rewarded);
        if !self.deadlocks.is_zero() && !system.may_stop {
            let example = self.layout().describe(&self.layout().packed(&self.example(&self.deadlocks)));
            self.warnings.push(explicit::deadlock_warning(self.deadlocks.count(), &example));
        }
        Ok(())
    }

    /// Refuses a propositional expression that has no value in some `states`.
    pub(super) fn refuse_faults(&self, expr: &crate::Expr, states: &Set) -> Result<(), Stop> {
        let values = (!states.is_zero()).then(|| self.example(states));
        let fault = values.as_ref().and_then(|values| {
            expr.evaluate(values).err().map(|it| self.layout().in_state(it, &self.layout().packed(values)))
        });
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The reachable states, by chaining: each relation is applied to all that the ones before it have found. That
    /// takes fewer iterations than breadth-first search, and the sets in between have smaller diagrams.
    fn reach(&self, relations: &[Set]) -> Result<Set, Stop> {
        let mut reached = self.initial.clone();
        loop {
            self.poll()?;
            let more = relations.iter().fold(reached.clone(), |all, relation| all.or(&relation.image(&all)));
            if more == reached {
                return Ok(reached);
            }
            reached = more;
        }
    }

    /// Puts the moves in as few layers as they fit, and gives deadlocks a self-loop.
    fn build_layers(&mut self, mut moves: Vec<Move>) {
        let (algebra, reachable) = (&self.algebra, &self.reachable);
        self.deadlocks = moves.iter().fold(reachable.clone(), |rest, it| rest.outside(&it.total.support()));
        let total = self.deadlocks.times(Number::ONE);
        let matrix = total.within(&algebra.forest.identity(0..algebra.encoding.total));
        let earned = vec![algebra.forest.constant(Number::ZERO); self.state_rewards.len()];
        moves.push(Move { matrix, total, earned });
        let mut stacked: Vec<Move> = Vec::new();
        for next in moves {
            let enabled = next.total.support();
            let fits = |layer: &&mut Move| {
                self.kind != ModelKind::Mdp || layer.total.within(&enabled).within(reachable).is_zero()
            };
            match stacked.iter_mut().find(fits) {
                Some(layer) => *layer = layer.plus(&next, algebra),
                None => stacked.push(next),
            }
        }
        self.exit_rates = reachable.times(Number::ONE);
        for Move { matrix, total, earned } in stacked {
            let (mut matrix, total) = (matrix.within(reachable), total.within(reachable));
            match self.kind {
                ModelKind::Ctmc => self.exit_rates = total.clone(),
                ModelKind::Dtmc => matrix = algebra.over(&matrix, &total),
                _ => {}
            }
            let (enabled, relation) = (total.support(), matrix.support());
            self.relation = self.relation.or(&relation);
            let rewards = earned.iter().map(|sum| algebra.over(sum, &total)).collect();
            self.layers.extend((!enabled.is_zero()).then_some(Layer { enabled, matrix, relation, rewards }));
        }
        log::debug!(
            "{} layers in {} nodes, after {} steps",
            self.layers.len(),
            self.relation.leaves_and_size().1,
            algebra.forest.work()
        );
    }
}
