//! The property, compiled into the program.
//!
//! The formulas are lowered anew at each point where their value may change: at the start, after a write to
//! something that they read, at a label that they name, and wherever the run stops. Labels are constants
//! at each such point, so most of a formula folds away at most of them.

mod formula;
mod shadow;

use dashu::rational::RBig;
use rustc_hash::FxHashSet;

use self::formula::Formula;
pub(super) use self::formula::{Formulas, is_label, underline};
use self::shadow::Shadow;
use super::bits::{TRUE, base_of, double};
use super::graph::Graph;
use super::link::Home;
use super::place::{Location, Place};
use super::{Lowerer, Result};
use crate::cfg::{Base, Expr, Fault, FileId, FloatOp, Kind, Op, Position, Step, Stop, Var};
use crate::types::Type;
use crate::{Earnings, Monitor};

/// Why the formulas are evaluated.
#[derive(Clone)]
pub(super) enum Event<'a> {
    /// The run starts, or something was written.
    Step,
    Label(&'a str),
    /// With the exit status.
    End(Expr),
    Error,
    Abort,
    Undefined,
}

/// A formula that is being lowered.
pub(super) struct Observation<'a> {
    pub(super) text: &'a str,
    event: Event<'a>,
}

pub(super) struct Watch<'a> {
    monitor: &'a Monitor,
    formulas: &'a Formulas<'a>,
    /// Whether every declaration has been read and what the formulas read is known.
    pub(super) prepared: bool,
    /// Whether code is lowered only to learn the types of its locals, so that no formula can be evaluated yet.
    learning: bool,
    /// What the formulas read between stops.
    reads: FxHashSet<Home>,
    /// Whether they read memory through a pointer, which may lead anywhere.
    reads_anywhere: bool,
    shadows: Vec<Shadow<'a>>,
    /// What has been earned towards the deadline.
    spent: Option<Var>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(monitor: &'a Monitor, formulas: &'a Formulas<'a>) -> Self {
        let reads = FxHashSet::default();
        Self {
            monitor,
            formulas,
            prepared: false,
            learning: false,
            reads,
            reads_anywhere: false,
            shadows: Vec::new(),
            spent: None,
        }
    }

    /// The names whose address a formula takes.
    pub(super) fn addressed(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.formulas.addressed.iter().map(String::as_str)
    }

    /// The named rewards that the property counts.
    pub(super) fn reward_names(&self) -> Vec<&'a str> {
        let earned = if let Earnings::Reward(name) = &self.monitor.earnings { name.as_deref() } else { None };
        let limited = self.monitor.deadline.as_ref().and_then(|deadline| deadline.reward.as_deref());
        earned.into_iter().chain(limited.filter(|&name| Some(name) != earned)).collect()
    }

    /// How a run ends that an assumption stops.
    pub(super) fn blocked(&self) -> Stop {
        if self.monitor.blocked { Stop::Goal } else { Stop::Miss }
    }

    fn reads_memory(&self) -> bool {
        self.reads_anywhere || self.reads.iter().any(|home| matches!(home, Home::Static(_)))
    }
}

impl<'a> Lowerer<'a> {
    /// Checks the formulas, and finds what they read.
    pub(super) fn prepare_monitor(&mut self) -> Result<()> {
        self.watch.spent = self
            .watch
            .monitor
            .deadline
            .is_some()
            .then(|| Var::Global(self.new_global("%spent", &Type::DOUBLE)));
        self.watch.prepared = true;
        self.prepare_shadows()?;
        self.within(0, 0, |this| {
            this.unevaluated(|this| this.observe(Event::End(Expr::Const(0, 32))))?;
            this.observe(Event::Step)?;
            this.record_reads();
            Ok(())
        })
    }

    fn record_reads(&mut self) {
        let mut graph = std::mem::replace(&mut self.graph, Graph::new(0));
        for node in graph.finish(|_| Position { file: FileId::new(0), line: 0 }).0 {
            if let Step::Do(Op::Load(_, address), _) = &node.step {
                match base_of(address) {
                    Some(Base::Static(id)) => self.watch.reads.extend([Home::Static(id)]),
                    _ => self.watch.reads_anywhere = true,
                }
            }
            node.step.for_each_read(|var| {
                if let Var::Global(id) = var {
                    self.watch.reads.insert(Home::Global(id));
                }
            });
        }
    }

    /// Whether the monitor sees each step of the code being lowered.
    fn is_watched(&self) -> bool {
        !self.files[self.frame.file].library && !self.frame.wrapper && self.frame.observation.is_none()
    }

    /// Whether undefined behaviour stops the run here.
    pub(super) fn checks_undefined(&self) -> bool {
        self.watch.formulas.mentions_undefined && self.watch.prepared && self.frame.observation.is_none()
    }

    /// What follows is undefined unless the condition holds.
    pub(super) fn require(&mut self, condition: Expr, fault: Fault) -> Result<()> {
        if condition == TRUE {
            return Ok(());
        }
        if !self.checks_undefined() {
            self.graph.emit(Op::Check(condition, fault));
            return Ok(());
        }
        let holds = self.graph.split(condition.inverted());
        self.observe(Event::Undefined)?;
        self.graph.at = holds;
        Ok(())
    }

    /// Follows a whole assignment.
    pub(super) fn written(&mut self, place: &Place) -> Result<()> {
        match &place.location {
            Location::Memory(address) | Location::Bits(address, _) => self.memory_written(Some(address)),
            Location::Var(var) if self.is_watched() => {
                let read = matches!(var, Var::Global(id) if self.watch.reads.contains(&Home::Global(*id)));
                if self.shadow_variable(*var)? || read { self.observe(Event::Step) } else { Ok(()) }
            }
            Location::Var(_) => Ok(()),
        }
    }

    /// Follows a write to memory at an address, or anywhere.
    pub(super) fn memory_written(&mut self, address: Option<&Expr>) -> Result<()> {
        if !self.is_watched() {
            return Ok(());
        }
        let read = match address.and_then(base_of) {
            Some(Base::Static(id)) => {
                self.watch.reads_anywhere || self.watch.reads.contains(&Home::Static(id))
            }
            Some(_) => self.watch.reads_anywhere,
            None => self.watch.reads_memory(),
        };
        if self.shadow_memory(address)? || read { self.observe(Event::Step) } else { Ok(()) }
    }

    /// Follows a call that may have written memory and the library's variables unobserved.
    pub(super) fn called_library(&mut self) -> Result<()> {
        let of_library =
            |home: &Home| self.linker.owner(*home).is_some_and(|id| !self.linker.symbols[id].is_own());
        let reads_library = self.watch.reads.iter().any(of_library);
        self.memory_written(None)?;
        if reads_library && self.is_watched() { self.observe(Event::Step) } else { Ok(()) }
    }

    pub(super) fn passed_label(&mut self, name: &'a str) -> Result<()> {
        if !self.is_watched() || !self.watch.formulas.labels.iter().any(|label| label == name) {
            return Ok(());
        }
        self.observe(Event::Label(name))
    }

    /// Stops the run if the formulas decide it, or if the event does.
    pub(super) fn observe(&mut self, event: Event<'a>) -> Result<()> {
        if self.watch.learning {
            return Ok(());
        }
        let (monitor, formulas) = (self.watch.monitor, self.watch.formulas);
        let ends = matches!(event, Event::End(_));
        if let Some(formula) = formulas.final_value.as_ref().filter(|_| ends) {
            self.evaluating(formula, &event, |this| this.earn_final_value(formula))?;
        }
        if let Some(target) = formulas.target.as_ref().filter(|_| ends || !monitor.at_end) {
            self.stop_when(target, &event, !monitor.negated, Stop::Goal)?;
        }
        if let Some(stay) = &formulas.stay {
            self.stop_when(stay, &event, false, Stop::Miss)?;
        }
        if !matches!(event, Event::Step | Event::Label(_)) {
            self.graph.end(Step::Stop(Stop::Miss));
        }
        Ok(())
    }

    fn stop_when(
        &mut self,
        formula: &'a Formula<'a>,
        event: &Event<'a>,
        value: bool,
        stop: Stop,
    ) -> Result<()> {
        let test = self.evaluating(formula, event, |this| this.test(&formula.syntax))?;
        let otherwise = self.decide(if value { test } else { test.inverted() });
        self.graph.end(Step::Stop(stop));
        self.graph.at = otherwise;
        Ok(())
    }

    fn evaluating<T>(
        &mut self,
        formula: &Formula<'a>,
        event: &Event<'a>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.frame.observation = Some(Observation { text: formula.text, event: event.clone() });
        let result = work(self);
        self.frame.observation = None;
        result
    }

    fn earn_final_value(&mut self, formula: &'a Formula<'a>) -> Result<()> {
        let value = self.value(&formula.syntax)?;
        let Some(integer) = value.ty.integer() else {
            return self.fail(format!("an expected value needs an integer, but this is a `{}`", value.ty));
        };
        let is_condition = matches!(&value.expr, Expr::Resize(inner, _) if inner.width() == 1);
        let most = RBig::from(if is_condition { 1 } else { integer.max() });
        self.program.most_earned = self.program.most_earned.take().max(Some(most));
        let amount = self.convert(value, &Type::DOUBLE)?;
        self.graph.emit(Op::Earn(amount.expr));
        Ok(())
    }

    /// Counts an amount of the named or the default reward, if the property asks for it.
    pub(super) fn earn(&mut self, name: Option<&str>, amount: Expr) {
        let monitor = self.watch.monitor;
        if matches!(&monitor.earnings, Earnings::Reward(wanted) if wanted.as_deref() == name) {
            self.graph.emit(Op::Earn(amount.clone()));
        }
        if let Some((deadline, spent)) = monitor.deadline.as_ref().zip(self.watch.spent)
            && deadline.reward.as_deref() == name
        {
            let valid = self.float(FloatOp::ExactLe, vec![double(RBig::ZERO), amount.clone()], 1);
            if valid != TRUE {
                self.graph.emit(Op::Check(valid, Fault::NegativeReward));
            }
            let sum = self.graph.compute(64, Kind::Float, |var| {
                Op::Float(var, FloatOp::ExactAdd, vec![Expr::Var(spent, 64), amount])
            });
            self.graph.emit(Op::Assign(spent, sum.clone()));
            let in_time = self.float(FloatOp::ExactLe, vec![sum, double(deadline.limit.clone())], 1);
            self.graph.stop_if(in_time.inverted(), Stop::Miss);
        }
    }
}
