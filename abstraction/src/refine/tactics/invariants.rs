//! Tracked values and weakest preconditions both unroll a loop, where what is needed is an invariant. So a further
//! member forgets the variables that keep taking new values. Its predicates are the program's own conditions, wherever
//! their variables are live, and the linear equations that hold between its symbols.

use frontend::cfg::{BinaryOp, mask};
use games::Interrupt;
use indexmap::IndexSet;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::boolean_program::{equations, normal_form};
use crate::game::GoalSet;
use crate::state::Scalars;
use crate::term::{Term, TermId, Terms};
use crate::tuning::{HEAD_START, MANY_PREDICATES, MOST_GUESSED_STATES, MOST_GUESSES, MOST_TRIALS};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "invariants",
    summary: "forget a loop's counters, and keep its conditions and the linear equations between them",
    make: |_| Box::<Invariants>::default(),
};

#[derive(Default)]
struct Invariants {
    /// In the first member, what the further one is to forget, once it is worth having.
    counters: Option<Scalars>,
    has_member: bool,
    /// In that member, how often it has guessed. More of the program comes to light as its games grow.
    guesses: usize,
}

impl<'a> Tactic<'a> for Invariants {
    fn refine(&mut self, round: &mut Round) {
        if round.member.comes_from(&ENTRY) && self.guesses < MOST_TRIALS {
            self.guesses += 1;
            round.learned |= guess(round.member);
        } else if round.member.is_first() && !self.has_member {
            let boolean = &round.member.boolean;
            let multiply =
                boolean.predicates.most_learned() >= MANY_PREDICATES && boolean.provers.effort > HEAD_START;
            // Exploring does not help where the runs that go on have most of the probability.
            if multiply || round.unexplored > 0.5 && !round.diverging().is_empty() {
                self.counters = Some(round.member.builder.find_diverging().into_iter().collect());
            }
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let counters = self.counters.take().filter(|_| settings.tracks_freely())?;
        self.has_member = true;
        Some(first.sibling(settings, counters, |_| {}).auxiliary())
    }
}

/// For `a < b`, that `a` is the greatest value or `b` the least. A loop that waits for it then never ends.
fn extremes(terms: &mut Terms, question: TermId) -> Vec<TermId> {
    let (comparison, _) = terms.strip_not(question);
    let Term::Binary(op @ (BinaryOp::ULt | BinaryOp::SLt), a, b) = *terms.get(comparison) else {
        return vec![];
    };
    if terms.as_constant(a).or(terms.as_constant(b)).is_some() {
        return vec![];
    }
    let width = terms.width(a);
    let least = u128::from(op == BinaryOp::SLt) << (width - 1);
    let equation = |(side, bits)| {
        let extreme = terms.constant(bits, width);
        terms.equal(side, extreme)
    };
    [(a, least ^ mask(width)), (b, least)].map(equation).into()
}

/// Returns whether there is a new predicate.
fn guess(Member { builder, boolean, .. }: &mut Member) -> bool {
    let seeks_undefined = builder.goal_set() == Some(GoalSet::Undefined);
    let graph = &mut builder.space.graph;
    let states: IndexSet<_> = builder.built.states().map(|state| state.symbolic).collect();
    if states.len() > MOST_GUESSED_STATES {
        return false;
    }
    let before = boolean.predicates.global.len();
    for &symbolic in &states {
        if let Some(question) = graph.question(symbolic)
            && graph.machine.interpreter.terms.width(question) == 1
            && boolean.predicates.global.len() < MOST_GUESSES
        {
            let extremes = if seeks_undefined {
                vec![]
            } else {
                extremes(&mut graph.machine.interpreter.terms, question)
            };
            for guess in [question].into_iter().chain(extremes) {
                let guess = normal_form(&mut graph.machine.interpreter.terms, guess);
                boolean.predicates.global.share(&mut graph.machine, symbolic, guess);
            }
        }
    }
    let mut is_new = boolean.predicates.global.len() > before;
    for (symbolic, equation) in equations(graph) {
        let terms = &mut graph.machine.interpreter.terms;
        let equation = normal_form(terms, equation);
        is_new |= boolean.predicates.learn(terms, symbolic, equation);
    }
    is_new
}
