//! From the [`Modes`] of a counter to a one-counter automaton: cuts the counter's values into the pieces in which each
//! test has one answer and each edge adds one constant.

use dashu::rational::RBig;
use frontend::cfg::{Width, mask};
use games::counter::{Automaton, ENDLESS, FIRST_OUTCOME, MOST_STEP, Next, Piece, Rule, Transition, Weight};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::modes::{Arc, Body, Counter, Exit, Link, Loss, Modes, Node};
use super::pieces::{Form, Scan, gcd};
use super::threshold::Threshold;
use crate::term::{Substitution, TermId, Terms};
use crate::tuning::MOST_RULES;

/// How the counter's values are numbered: level `k` is the value `origin + stride * k`.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) is_signed: bool,
    pub(super) origin: i128,
    pub(super) stride: i128,
    /// Whether the counter may start at any value. Its value after a wrap would then just be forgotten again.
    pub(super) is_coarse: bool,
}

/// What an arc does throughout a piece.
#[derive(Clone, Copy)]
enum Effect {
    Step(i32),
    /// It sets the counter to this value, far from the old one: a wrap or a reset.
    Set(i128),
    Unknown,
}

impl Modes<'_, '_> {
    fn terms(&self) -> &Terms {
        &self.graph.machine.interpreter.terms
    }

    fn values(&self) -> impl Iterator<Item = TermId> {
        let arcs = self.bodies.iter().flat_map(Body::arcs);
        arcs.filter_map(|arc| if let Link::Node(_, value, _) = arc.link { Some(value) } else { None })
    }

    fn earns(&self) -> bool {
        self.bodies.iter().flat_map(Body::arcs).any(|arc| arc.reward != Weight::ZERO)
    }

    fn width(&self) -> Width {
        let own = self.nodes.iter().filter_map(|node| node.mode.counters.last());
        own.map(|counter| self.terms().width(counter.0)).max().unwrap_or(0)
    }

    /// The greatest number that divides all that is added to the counter. None if nothing is.
    pub(super) fn stride(&mut self) -> Option<i128> {
        let values: Vec<TermId> = self.values().collect();
        let terms = &mut self.graph.machine.interpreter.terms;
        let step = |value| frontend::cfg::signed(terms.split_constant(value).1, terms.width(value));
        values.into_iter().map(step).filter(|&step| step != 0).reduce(gcd).map(i128::abs)
    }

    /// The automaton, whose modes are the nodes, and the exit for each of its outcomes from [`FIRST_OUTCOME`] on.
    pub(super) fn automaton(&mut self, scale: Scale) -> Option<(Automaton, Vec<Exit>)> {
        let width = Some(self.width()).filter(|&width| width <= 64)?;
        let least = if scale.is_signed { -(1 << (width - 1)) } else { 0 };
        let level = |value: i128| -(scale.origin - value).div_euclid(scale.stride);
        let (mut first, end) = (level(least), level(least + (1 << width)));
        let (mut pieces, mut exits, mut rules) = (vec![], IndexSet::default(), 0);
        while first < end {
            let (length, period, effects) = self.piece(scale, first, end - first)?;
            let mut nexts = vec![];
            for (node, effects) in effects.into_iter().enumerate() {
                let arcs = self.bodies[node].arcs().to_vec();
                // A node that no run reaches has no effects, and so no successors.
                let next = |(arc, effect)| self.next(arc, effect, &mut exits);
                nexts.push(arcs.iter().zip(effects).map(next).collect());
            }
            let (mut phases, mut done) = (vec![], 0);
            while done < period.min(length) {
                let value = scale.origin + scale.stride * (first + done);
                phases.push(
                    self.phase(Scan::new(self.terms(), value, scale.stride, period - done, None), &nexts)?,
                );
                (done, rules) = (done + phases[phases.len() - 1].0, rules + self.bodies.len());
                (rules <= MOST_RULES).then_some(())?;
            }
            let mut last = None;
            if self.bodies.iter().any(|body| matches!(body, Body::Threshold(..))) {
                let value = scale.origin + scale.stride * (first + length - 1);
                let rules = self.phase(Scan::new(self.terms(), value, scale.stride, 1, None), &nexts)?.1;
                (period == 1).then_some(())?;
                last = Some(rules).filter(|rules| *rules != phases[0].1);
            }
            pieces.push(Piece { levels: first..first + length, phases, last });
            first += length;
        }
        let mut automaton =
            Automaton { pieces, outcomes: FIRST_OUTCOME + exits.len(), error: self.error, neglects: false };
        // If modes were left out, the summary loses some probability anyway, so very unlikely runs may be neglected
        // too.
        automaton.neglects = self.is_cut_short && !automaton.has_choices() && !self.earns();
        Some((automaton, Vec::from_iter(exits)))
    }

    /// The length and the period of the piece that starts at level `first`, and the effect of each arc of each node.
    fn piece(&self, scale: Scale, first: i128, most: i128) -> Option<(i128, i128, Vec<Vec<Effect>>)> {
        let old = scale.origin + scale.stride * first;
        let mut scan = Scan::new(self.terms(), old, scale.stride, most, Some(1));
        let held: Vec<bool> =
            self.nodes.iter().map(|node| self.can_hold(node, scale, old, &mut scan)).collect();
        for (body, _) in self.bodies.iter().zip(&held).filter(|it| *it.1) {
            if let Body::Test(condition, _) = *body {
                // A test that is not periodic has one answer throughout the piece.
                if matches!(scan.form(condition)?, Form::Linear { slope, .. } if slope != 0) {
                    scan.length = 1;
                }
            } else if let Body::Threshold(Threshold { bound, is_signed, values, .. }, _) = body {
                // The chance is linear in the bound between the ends of the ranges that are drawn.
                let Form::Linear { first, slope } = scan.value(*bound, *is_signed)? else { return None };
                for end in values.iter().flat_map(|it| [it.0.start, it.0.end - 1]) {
                    scan.sign(Form::Linear { first: first - end, slope });
                }
            }
        }
        let mut effect = |arc: &Arc| {
            let Link::Node(_, value, _) = arc.link else { return Effect::Unknown };
            let Some(Form::Linear { first: new, slope }) = scan.value(value, scale.is_signed) else {
                return Effect::Unknown;
            };
            let (steps, rest) = ((new - old) / scale.stride, (new - old) % scale.stride);
            if (slope == scale.stride || scan.length == 1) && rest == 0 && steps.abs() <= MOST_STEP.into() {
                Effect::Step(steps as i32)
            } else if slope == 0 || scan.length <= MOST_STEP.into() && !scale.is_coarse {
                scan.length = if slope == 0 { scan.length } else { 1 };
                Effect::Set(new)
            } else {
                Effect::Unknown
            }
        };
        let arcs =
            self.bodies.iter().zip(held).map(|(body, is_held)| if is_held { body.arcs() } else { &[] });
        let effects = arcs.map(|arcs| arcs.iter().map(&mut effect).collect()).collect();
        Some((scan.length, scan.period?, effects))
    }

    /// Whether the node's counter is wide enough for `value`, and so for every value of the scan that starts there.
    fn can_hold(&self, node: &Node, scale: Scale, value: i128, scan: &mut Scan) -> bool {
        let width = node.mode.counters.last().map_or(1, |counter| self.terms().width(counter.0));
        let least = if scale.is_signed { -(1 << (width - 1)) } else { 0 };
        let range = least..least + (1 << width);
        if let Some(end) = [range.start, range.end].into_iter().find(|&end| value < end) {
            scan.length = scan.length.min((end - value - 1) / scale.stride + 1);
        }
        range.contains(&value)
    }

    fn next(&mut self, arc: &Arc, effect: Effect, exits: &mut IndexSet<Exit, FxBuildHasher>) -> Next {
        let exit = match (&arc.link, effect) {
            (&Link::Node(node, ..), Effect::Step(step)) => return Next::Mode(node, step),
            (&Link::Node(node, ..), Effect::Set(value))
                if let Node { mode, choosing: None } = &self.nodes[node]
                    && let (Some(symbolic), Some(&Counter(symbol, less))) =
                        (mode.symbolic, mode.counters.last()) =>
            {
                let machine = &mut self.graph.machine;
                let (terms, rest) = (&mut machine.interpreter.terms, Vec::from_iter(less.map(|it| (it, 1))));
                let value =
                    terms.linear(value as u128 & mask(terms.width(symbol)), &rest, terms.width(symbol));
                let edge = machine.tie(symbolic, Substitution::from_iter([(symbol, value)])).1;
                let has_others =
                    machine.update(edge.update).definitions.len() >= mode.counters.len() + rest.len();
                Exit::new(mode, edge, if has_others { Loss::Others } else { Loss::Nothing })
            }
            (Link::Node(.., exit) | Link::Exit(exit), _) => exit.clone(),
        };
        Next::Outcome(FIRST_OUTCOME + exits.insert_full(exit).0)
    }

    /// For how many levels each test has the answer that it has where the scan starts, and the rules there.
    fn phase(&self, mut scan: Scan, nexts: &[Vec<Next>]) -> Option<(i128, Vec<Rule>)> {
        let rule = |(body, nexts): (&Body, &Vec<Next>)| {
            let transition = |(arc, &next): (&Arc, _)| Transition {
                probability: arc.probability,
                reward: arc.reward,
                next,
            };
            let mut transitions: Vec<_> = body.arcs().iter().zip(nexts).map(transition).collect();
            if transitions.is_empty() {
                let next = Next::Outcome(ENDLESS);
                transitions.push(Transition { probability: Weight::ONE, reward: Weight::ZERO, next });
            } else if let Body::Test(condition, _) = *body {
                let Form::Linear { first, slope } = scan.form(condition)? else { return None };
                scan.length = if slope == 0 { scan.length } else { 1 };
                transitions = vec![transitions[first as usize]];
            } else if let Body::Threshold(threshold, _) = body {
                let Form::Linear { first, .. } = scan.value(threshold.bound, threshold.is_signed)? else {
                    return None;
                };
                let chance = threshold.chance(first);
                transitions[0].probability = Weight::of_rational(&(RBig::ONE - &chance));
                transitions[1].probability = Weight::of_rational(&chance);
            }
            Some(Rule { is_choice: matches!(body, Body::Choice(_)) && transitions.len() > 1, transitions })
        };
        let rules = self.bodies.iter().zip(nexts).map(rule).collect::<Option<_>>()?;
        Some((scan.length, rules))
    }
}
