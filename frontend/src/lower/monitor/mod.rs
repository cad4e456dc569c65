//! The formulas of the properties, evaluated where their values may change.
//!
//! That is at the start, after a write to something that they read, at a label that they name, and wherever the
//! run stops. Labels are constants at each such point, so most of a formula folds away at most of them. What is
//! left becomes an [`Op::Observe`], which does nothing until the monitor's pass picks that property.

mod automaton;
mod formula;
mod nodes;
mod shadow;

use dashu::rational::RBig;
use rustc_hash::FxHashSet;

use self::formula::Formula;
pub(super) use self::formula::{Formulas, is_label, underline};
use self::shadow::Shadow;
use super::bits::{FALSE, base_of, nonzero};
use super::graph::Graph;
use super::link::Home;
use super::place::{Location, Place};
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Base, Expr, FileId, FunctionId, Observation, Op, Position, Step, Stop, StopReason, Var};
use crate::types::Type;
use crate::{Earnings, Monitor};

/// Why the formulas are evaluated.
#[derive(Clone)]
pub(super) enum Event<'a> {
    /// The run starts, or something was written.
    Step,
    Label(&'a str),
    /// With the exit status.
    End(Value),
    /// The program stops in another way.
    Stop(StopReason),
    Undefined,
}

/// A formula that is being lowered.
pub(super) struct Evaluation<'a> {
    pub(super) text: &'a str,
    monitor: usize,
    event: Event<'a>,
}

/// One monitor, and what its formulas read between stops.
struct Watched<'a> {
    monitor: &'a Monitor,
    formulas: &'a Formulas<'a>,
    reads: FxHashSet<Home>,
    /// Whether they read memory through a pointer, which may lead anywhere.
    reads_anywhere: bool,
    /// The greatest final value, if it asks for one.
    most_earned: Option<RBig>,
    /// The variable that holds the state of its automaton.
    state: Option<Expr>,
}

pub(super) struct Watch<'a> {
    monitors: Vec<Watched<'a>>,
    /// Whether every declaration has been read.
    pub(super) prepared: bool,
    /// Whether code is lowered only to learn the types of its locals, so that no formula can be evaluated yet.
    learning: bool,
    shadows: Vec<Shadow<'a>>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(monitors: &'a [Monitor], formulas: &'a [Formulas<'a>]) -> Self {
        let watched = |(monitor, formulas)| Watched {
            monitor,
            formulas,
            reads: FxHashSet::default(),
            reads_anywhere: false,
            most_earned: None,
            state: None,
        };
        let monitors = monitors.iter().zip(formulas).map(watched).collect();
        Self { monitors, prepared: false, learning: false, shadows: Vec::new() }
    }

    /// The names whose address a formula takes.
    pub(super) fn addressed(&self) -> Vec<&'a str> {
        self.monitors.iter().flat_map(|it| &it.formulas.addressed).map(String::as_str).collect()
    }

    /// The named rewards that some property counts.
    pub(super) fn reward_names(&self) -> Vec<&'a str> {
        let names = self.monitors.iter().flat_map(|&Watched { monitor, .. }| {
            let earned = if let Earnings::Reward(name) = &monitor.earnings { name.as_deref() } else { None };
            [earned, monitor.deadline.as_ref().and_then(|deadline| deadline.reward.as_deref())]
        });
        names.flatten().collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    pub(super) fn most_earned(&self, monitor: usize) -> Option<RBig> {
        self.monitors[monitor].most_earned.clone()
    }
}

impl Watched<'_> {
    fn reads_memory(&self) -> bool {
        self.reads_anywhere || self.reads.iter().any(|home| matches!(home, Home::Static(_)))
    }
}

impl<'a> Lowerer<'a> {
    /// Checks the formulas, and finds what they read.
    pub(super) fn prepare_monitors(&mut self) -> Result<()> {
        self.watch.prepared = true;
        self.prepare_shadows()?;
        self.prepare_automata();
        for monitor in 0..self.watch.monitors.len() {
            self.check_names(monitor)?;
            self.within(0, 0, |this| {
                let status = this.zero(&this.target.int());
                this.unevaluated(|this| this.observe_for(monitor, &Event::End(status)))?;
                this.observe_for(monitor, &Event::Step).map(|()| this.record_reads(monitor))
            })?;
        }
        Ok(())
    }

    fn record_reads(&mut self, monitor: usize) {
        let (mut graph, watched) = (self.new_graph(0), &mut self.watch.monitors[monitor]);
        std::mem::swap(&mut graph, &mut self.graph);
        for node in Graph::finish(&mut graph, |_| Position { file: FileId::new(0), line: 0 }).0 {
            if let Step::Do(Op::Load(_, address), _) = &node.step {
                match base_of(address) {
                    Some(Base::Static(id)) => watched.reads.extend([Home::Static(id)]),
                    _ => watched.reads_anywhere = true,
                }
            }
            node.step.for_each_read(|var| {
                if let Var::Global(id) = var {
                    watched.reads.insert(Home::Global(id));
                }
            });
        }
    }

    /// The function that evaluates the formulas where a run is undefined, if some formula mentions that.
    pub(super) fn lower_undefined(&mut self) -> Result<Option<FunctionId>> {
        if !self.watch.monitors.iter().any(|it| it.formulas.mentions("ub")) {
            return Ok(None);
        }
        let id = self.new_function("%undefined");
        self.within(0, 0, |this| {
            this.frame.wrapper = true;
            this.observe(Event::Undefined)?;
            this.install(id)
        })?;
        Ok(Some(id))
    }

    /// Whether the monitors see each step of the code being lowered.
    fn is_watched(&self) -> bool {
        self.files[self.frame.file].is_own && !self.frame.wrapper && self.frame.evaluation.is_none()
    }

    /// Lets each monitor look that `is_concerned`. That may update its shadows.
    fn observe_step(&mut self, mut is_concerned: impl FnMut(&mut Self, usize) -> Result<bool>) -> Result<()> {
        for monitor in 0..self.watch.monitors.len() {
            if self.is_watched() && self.for_monitor(monitor, |this| is_concerned(this, monitor))? {
                self.observe_for(monitor, &Event::Step)?;
            }
        }
        Ok(())
    }

    /// Runs `work`, whose steps are the monitor's and not the program's.
    fn for_monitor<T>(&mut self, monitor: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.graph.monitor.replace(monitor);
        let result = work(self);
        self.graph.monitor = outer;
        result
    }

    /// Follows a whole assignment.
    pub(super) fn written(&mut self, place: &Place) -> Result<()> {
        match place.location {
            Location::Memory(ref address) | Location::Bits(ref address, _) => self.memory_written(Some(address)),
            Location::Var(var) => self.observe_step(|this, monitor| {
                let read = matches!(var, Var::Global(id) if this.watch.monitors[monitor].reads.contains(&Home::Global(id)));
                Ok(this.shadow_variable(monitor, var)? || read)
            }),
        }
    }

    /// Follows a write to memory at an address, or anywhere.
    pub(super) fn memory_written(&mut self, address: Option<&Expr>) -> Result<()> {
        self.observe_step(|this, monitor| {
            let watched = &this.watch.monitors[monitor];
            let read = match address.and_then(base_of) {
                Some(Base::Static(id)) => watched.reads_anywhere || watched.reads.contains(&Home::Static(id)),
                Some(_) => watched.reads_anywhere,
                None => watched.reads_memory(),
            };
            Ok(this.shadow_memory(monitor, address)? || read)
        })
    }

    /// Follows a call that may have written memory, and the variables that are not the program's own, unobserved.
    pub(super) fn called_library(&mut self) -> Result<()> {
        self.observe_step(|this, monitor| {
            let is_foreign =
                |home: &Home| this.linker.owner(*home).is_some_and(|id| !this.linker.symbols[id].is_own());
            let watched = &this.watch.monitors[monitor];
            let read = watched.reads_memory() || watched.reads.iter().any(is_foreign);
            Ok(this.shadow_memory(monitor, None)? || read)
        })
    }

    pub(super) fn passed_label(&mut self, name: &'a str) -> Result<()> {
        for monitor in 0..self.watch.monitors.len() {
            if self.is_watched()
                && self.watch.monitors[monitor]
                    .formulas
                    .labels
                    .iter()
                    .any(|label| self.is_own_label(label, name))
            {
                self.observe_for(monitor, &Event::Label(name))?;
            }
        }
        Ok(())
    }

    /// Lets every monitor look, and stops the run if the event does.
    pub(super) fn observe(&mut self, event: Event<'a>) -> Result<()> {
        (0..self.watch.monitors.len()).try_for_each(|monitor| self.observe_for(monitor, &event))?;
        match event {
            Event::Step | Event::Label(_) => {}
            Event::End(_) => self.graph.end(Step::Stop(Stop::Reason(StopReason::End))),
            Event::Stop(reason) => self.graph.end(Step::Stop(Stop::Reason(reason))),
            Event::Undefined => self.graph.end(Step::Stop(Stop::Miss)),
        }
        Ok(())
    }

    fn observe_for(&mut self, index: usize, event: &Event<'a>) -> Result<()> {
        let Watched { monitor, formulas, .. } = self.watch.monitors[index];
        if !self.watch.learning {
            self.run_automaton(index, event)?;
        }
        // These change no variable and make no label true.
        if self.watch.learning
            || matches!(event, Event::Stop(StopReason::Killed | StopReason::NoReturn | StopReason::Blocked))
        {
            return Ok(());
        }
        let ends = matches!(event, Event::End(_));
        if let Some(formula) = formulas.final_value.as_ref().filter(|_| ends) {
            self.evaluating(index, formula, event, |this| this.observe_final_value(index, formula))?;
        }
        let target = formulas.target.as_ref().filter(|_| ends || !monitor.at_end);
        for (formula, observation, wanted) in [
            (target, Observation::Target(index), !monitor.negated),
            (formulas.stay.as_ref(), Observation::Leaves(index), false),
        ] {
            let Some(formula) = formula else { continue };
            self.evaluating(index, formula, event, |this| {
                let test = this.test(&formula.syntax)?;
                let holds = nonzero(this.truth_value(if wanted { test } else { test.inverted() }).expr);
                if holds != FALSE {
                    this.graph.emit(Op::Observe(observation, holds));
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn evaluating(
        &mut self,
        monitor: usize,
        formula: &Formula<'a>,
        event: &Event<'a>,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.frame.evaluation = Some(Evaluation { text: formula.text, monitor, event: event.clone() });
        let result = self.for_monitor(monitor, work);
        self.frame.evaluation = None;
        result
    }

    fn observe_final_value(&mut self, monitor: usize, formula: &'a Formula<'a>) -> Result<()> {
        let value = self.value(&formula.syntax)?;
        let Some(integer) = value.ty.integer() else {
            return self.fail(format!("an expected value needs an integer, but this is a `{}`", value.ty));
        };
        let is_condition = matches!(&value.expr, Expr::Resize(inner, _) if inner.width() == 1);
        let most = &mut self.watch.monitors[monitor].most_earned;
        *most = most.take().max(Some(RBig::from(if is_condition { 1 } else { integer.max() })));
        let amount = self.convert(value, &Type::REAL)?;
        self.graph.emit(Op::Observe(Observation::FinalValue(monitor), amount.expr));
        Ok(())
    }
}
