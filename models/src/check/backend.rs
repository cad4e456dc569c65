//! What the evaluator of formulas needs from an engine.

use dashu::integer::UBig;
use dashu::rational::RBig;
use games::mdp::Accuracy;

use super::filter::Selection;
use super::fold::Member;
use crate::expr::{Op, Range};
use crate::query::{Filter, Quantity};
use crate::{Expr, Stop};

/// A way to hold sets of states and vectors over them, and to solve `P`, `S` and `R`.
///
/// A vector is defined on one set of states, which each method is given as `states`.
pub(crate) trait Backend {
    /// A set of reachable states.
    type States;
    /// A [`Range`] for each state of a set. For a formula that is true, false, or both if it is undecided.
    type Vector: Clone;

    fn reachable(&self) -> Self::States;

    fn initial(&self) -> Self::States;

    fn deadlocks(&self) -> Self::States;

    /// Whether there are states whose successors have been left out. In [`Self::solve`], each formula is undecided there.
    fn has_frontier(&self) -> bool {
        false
    }

    fn count(&self, states: &Self::States) -> UBig;

    /// The one of the `states` whose variables are least, in the order of their declarations.
    fn first(&self, states: &Self::States) -> Self::States;

    /// Those of the `states` in which a formula holds, if it counts as `guess` where it is undecided.
    fn satisfying(&self, truths: &Self::Vector, guess: bool, states: &Self::States) -> Self::States;

    /// Whether a formula is true or false in each state.
    fn is_decided(&self, truths: &Self::Vector) -> bool;

    /// The vector that has one `value` throughout.
    fn uniform(&self, value: Range, states: &Self::States) -> Self::Vector;

    /// The value of an expression with no query in it. Refuses one that has no value in some state.
    fn propositional(&self, expr: &Expr, states: &Self::States) -> Result<Self::Vector, Stop>;

    /// Moves a vector `from` one set of states `to` another. It is 0, or false, in the states that are new.
    fn transfer(&self, values: &Self::Vector, from: &Self::States, to: &Self::States) -> Self::Vector;

    /// The operation, state by state.
    fn apply(&self, op: Op, operands: Vec<Self::Vector>, states: &Self::States) -> Self::Vector;

    /// The least ranges that cover both, state by state.
    fn hull(&self, a: &Self::Vector, b: &Self::Vector, states: &Self::States) -> Self::Vector;

    /// Whether each of the `values` from [`Self::solve`] meets a threshold.
    fn compare(&self, values: &Self::Vector, threshold: Threshold, states: &Self::States) -> Self::Vector;

    /// The values of a quantity. Its [formulas](crate::query::Measure::formulas) are given in all reachable states,
    /// and count as `guess` where they are undecided.
    fn solve(
        &mut self,
        quantity: &Quantity,
        formulas: Vec<Self::Vector>,
        guess: bool,
        accuracy: Accuracy,
        states: &Self::States,
    ) -> Result<Self::Vector, Stop>;

    /// The selected states, in groups that have one value.
    fn members(&self, selection: &Selection<Self>) -> impl Iterator<Item = Member>;

    /// The text that the filters `print` and `printall` give, if this engine lists states.
    fn listing(&self, filter: &Filter, selection: &Selection<Self>) -> Option<String>;
}

/// A comparison with a bound.
#[derive(Clone, Copy)]
pub(crate) struct Threshold<'a> {
    pub(crate) op: Op,
    pub(crate) bound: &'a RBig,
    /// Whether the bound is the least or the greatest value there can be. The solvers give such a value as a point, so
    /// any wider range stands for a value that differs from the bound, even if it touches the bound.
    pub(crate) is_qualitative: bool,
}
