//! A monitor's automaton, which reads each observation. Its state is a global of the program.

use super::{Event, Lowerer, Result};
use crate::cfg::{Expr, Observation, Op, Var};
use crate::lower::bits::{TRUE, below, nonzero};
use crate::{Marking, Move, Test};

impl<'a> Lowerer<'a> {
    pub(super) fn prepare_automata(&mut self) {
        for index in 0..self.watch.monitors.len() {
            if self.watch.monitors[index].monitor.automaton.is_some() {
                let state = self.new_global("%automaton", &self.target.int());
                self.watch.monitors[index].state =
                    Some(Expr::Var(Var::Global(state), self.zero(&self.target.int()).expr.width()));
            }
        }
    }

    /// Lets the automaton of the monitor with this `index` read an event, if it has one.
    pub(super) fn run_automaton(&mut self, index: usize, event: &Event<'a>) -> Result<()> {
        let watched = &self.watch.monitors[index];
        let (Some(automaton), Some(state)) = (&watched.monitor.automaton, watched.state.clone()) else {
            return Ok(());
        };
        let mut atoms = Vec::new();
        for formula in &watched.formulas.atoms {
            self.evaluating(index, formula, event, |this| {
                let test = this.test(&formula.syntax)?;
                let holds = nonzero(this.truth_value(test).expr);
                atoms.push(this.graph.share(holds));
                Ok(())
            })?;
        }
        let goes_on = matches!(event, Event::Step | Event::Label(_));
        self.for_monitor(index, |this| {
            this.make(if goes_on { &automaton.step } else { &automaton.stop }, (index, &state), &atoms);
        });
        // A label holds for one observation. Those that follow it are left out if they change no variable of a formula.
        if matches!(event, Event::Label(_)) { self.run_automaton(index, &Event::Step) } else { Ok(()) }
    }

    fn make(&mut self, own: &Move, (index, state): (usize, &Expr), atoms: &[Expr]) {
        let (test, [no, yes]) = match (own, state) {
            (Move::If(test, cases), _) => (test, &**cases),
            (Move::Go(next, marking), &Expr::Var(var, width)) => {
                if let Some(Marking { marks, accepts_if_last }) = *marking {
                    let verdict = Expr::Const(accepts_if_last.into(), 1);
                    self.graph.emit(Op::Observe(Observation::Moves(index, marks), verdict));
                }
                return self.graph.emit(Op::Assign(var, Expr::constant((*next).into(), width)));
            }
            (Move::Reach, _) => return self.graph.emit(Op::Observe(Observation::Target(index), TRUE)),
            _ => return self.graph.emit(Op::Observe(Observation::Leaves(index), TRUE)),
        };
        let condition = match *test {
            Test::Atom(atom) => atoms[atom].clone(),
            Test::StateBelow(bound) => below(state.clone(), bound.into()),
        };
        if let Some(truth) = condition.as_constant() {
            return self.make(if truth == 0 { no } else { yes }, (index, state), atoms);
        }
        let (otherwise, done) = (self.graph.split(condition), self.graph.node());
        self.make(yes, (index, state), atoms);
        self.graph.jump(done);
        self.graph.enter(otherwise);
        self.make(no, (index, state), atoms);
        self.graph.enter(done);
    }
}
