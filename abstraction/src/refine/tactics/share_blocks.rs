//! Each try of a retry loop has symbolic states of its own, since they hold the count of tries, and so each runs the
//! same blocks again. Where those are long, as with a CRC, the count becomes a symbol whose value every state observes.
//! The game knows as much as before, and each block is run once.

use frontend::cfg::{Expr, Kind, Op, Program, Step, signed};

use super::{Round, Tactic, TacticEntry};
use crate::execute::{Branching, Tracking};
use crate::state::{Scalars, scalar_id};
use crate::tuning::{MOST_SHARED_TRIES, SAMPLED_STATES};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "share-blocks",
    summary: "run the long blocks of a retry loop once for all its tries",
    make: |_| Box::<ShareBlocks>::default(),
};

#[derive(Default)]
struct ShareBlocks {
    is_tried: bool,
}

impl Tactic<'_> for ShareBlocks {
    fn refine(&mut self, round: &mut Round) {
        let matters = round.frontier_matters() && round.member.builder.has_long_blocks();
        let builder = &mut round.member.builder;
        let (graph, built) = (&mut builder.space.graph, &builder.built);
        let interpreter = &graph.machine.interpreter;
        if self.is_tried
            || !matters
            || interpreter.precision.tracking != Tracking::Auto
            || builder.summariser.is_some()
        {
            return;
        }
        self.is_tried = true;
        let candidates = small_counters(graph.machine.program());
        // The counter of a loop within a block is dead at each choice, and must stay known.
        let is_choice = |&it: &_| {
            matches!(
                graph.known_branching(it),
                Some(Branching::Coin(_) | Branching::Ndet(_) | Branching::Uniform(_))
            )
        };
        let choices = built.states().map(|state| state.symbolic).filter(is_choice).take(SAMPLED_STATES);
        let live = choices.flat_map(|symbolic| graph.machine.known_integers(symbolic)).map(|it| it.0);
        let counters: Scalars = live.filter(|id| candidates.contains(id)).collect();
        if counters.is_empty() {
            return;
        }
        for &counter in &counters {
            log::info!("the tries that `{}` counts share their blocks", graph.machine.name(counter));
            round.member.boolean.predicates.global.observe(&mut graph.machine, counter);
        }
        graph.machine.untrack(&counters);
        builder.forget_edges();
        round.learned = true;
    }
}

/// The variables that are made of each other and of small constants, and that are read just by branches on such.
fn small_counters(program: &Program) -> Scalars {
    let functions = program.functions.iter_enumerated();
    let steps =
        Vec::from_iter(functions.flat_map(|(id, it)| it.nodes.iter().map(move |node| (id, &node.step))));
    let written = steps.iter().filter_map(|&(id, step)| Some((id, step.result()?)));
    let integers = written.filter(|&(id, var)| program.variable(id, var).kind == Kind::Integer);
    let mut counters: Scalars = integers.map(|(id, var)| scalar_id(id, var)).collect();
    loop {
        let before = counters.len();
        for &(function, step) in &steps {
            let (mut variables, mut is_plain) = (Vec::from_iter(step.result()), true);
            step.for_each_operand(|operand| {
                operand.for_each_leaf(&mut |leaf| match *leaf {
                    Expr::Var(var, _) => variables.push(var),
                    Expr::Const(bits, width) => is_plain &= signed(bits, width).abs() <= MOST_SHARED_TRIES,
                    _ => is_plain = false,
                })
            });
            let ids = variables.iter().map(|&var| scalar_id(function, var));
            is_plain &= matches!(step, Step::Branch(..) | Step::Do(Op::Assign(..), _));
            if !is_plain || !ids.clone().all(|id| counters.contains(&id)) {
                ids.for_each(|id| _ = counters.remove(&id));
            }
        }
        if counters.len() == before {
            return counters;
        }
    }
}
