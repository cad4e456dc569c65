//! A program that has been lowered once for all its properties, and the CFG for each question about it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use dashu::rational::RBig;

use crate::analysis::{self, Checks};
use crate::cfg::{FunctionId, Program, Step, Stop, StopReason};
use crate::{Diagnostic, Monitor};

/// A monitor, with what lowering has found out about it.
#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub(crate) monitor: Monitor,
    /// If it mentions `"ub"`, the function that evaluates its formulas where a run is undefined.
    pub(crate) on_undefined: Option<FunctionId>,
    pub(crate) most_earned: Option<RBig>,
}

/// A program with the formulas of its monitors, and what the user should know about it.
///
/// A monitor is known by its index among those that were given to [`crate::Sources::lower`].
#[derive(Clone, Debug)]
pub struct Lowered {
    program: Program,
    properties: Vec<Property>,
    /// The program, reduced as far as suits every monitor and every check.
    shared: OnceCell<Program>,
    /// For each monitor, its program without the checks and with them.
    reduced: Vec<[OnceCell<Program>; 2]>,
    checks: OnceCell<Program>,
    /// For each monitor, the same two with nothing sliced away.
    unreduced: Vec<[OnceCell<Program>; 2]>,
    is_costly_to_reduce: bool,
    /// Reachable code that probably does not mean what it says.
    pub warnings: Vec<Diagnostic>,
    /// What the results rest on, such as functions with no body.
    pub assumptions: Vec<Diagnostic>,
    /// The rewards that reachable code earns. None stands for the default one.
    pub rewards: Vec<Option<String>>,
}

impl Lowered {
    pub(crate) fn new(
        program: Program,
        is_costly_to_reduce: bool,
        properties: Vec<Property>,
        warnings: Vec<Diagnostic>,
        assumptions: Vec<Diagnostic>,
        rewards: Vec<Option<String>>,
    ) -> Self {
        let (shared, checks) = Default::default();
        let reduced = vec![Default::default(); properties.len()];
        let unreduced = vec![Default::default(); properties.len()];
        Self {
            program,
            properties,
            shared,
            reduced,
            checks,
            unreduced,
            is_costly_to_reduce,
            warnings,
            assumptions,
            rewards,
        }
    }

    /// The program as it is written, with one monitor compiled in, or with none. Overflows wrap unless the
    /// monitor mentions `"ub"`.
    pub fn whole(&self, monitor: Option<usize>) -> Program {
        let mut program = self.program.clone();
        let property = monitor.map(|index| (index, &self.properties[index]));
        if let Some(handler) = property.and_then(|(_, property)| property.on_undefined) {
            analysis::branch_on_checks(&mut program, handler);
        }
        analysis::apply_monitor(&mut program, property, Checks::Kept);
        analysis::wrap_overflows(&mut program);
        program
    }

    /// The monitor with this index.
    pub fn monitor(&self, monitor: usize) -> &Monitor {
        &self.properties[monitor].monitor
    }

    /// The reason at each place where the program stops by itself.
    pub fn stop_reasons(&self) -> impl Iterator<Item = StopReason> {
        let nodes = self.program.functions.iter().flat_map(|function| &function.nodes);
        nodes.filter_map(
            |node| if let Step::Stop(Stop::Reason(reason)) = node.step { Some(reason) } else { None },
        )
    }

    /// Whether undefined behaviour stops a run under the monitor, so that it needs no checks.
    pub fn mentions_undefined(&self, monitor: usize) -> bool {
        self.properties[monitor].on_undefined.is_some()
    }

    /// The smallest program found that has the monitor's value.
    ///
    /// Without its checks it agrees with the whole program just up to a run's first undefined operation. A signed
    /// overflow is checked in either case if the monitor depends on its result.
    pub fn reduced(&self, monitor: usize, checks: Checks) -> &Program {
        self.reduced[monitor][checks as usize].get_or_init(|| {
            if self.mentions_undefined(monitor) {
                return analysis::reduce(self.whole(Some(monitor)));
            }
            let mut program = self.shared().clone();
            analysis::apply_monitor(&mut program, Some((monitor, &self.properties[monitor])), checks);
            analysis::reduce(program)
        })
    }

    /// Whether [`Self::reduced`] takes so long that a small game of the whole program may be done sooner.
    pub fn is_costly_to_reduce(&self) -> bool {
        self.is_costly_to_reduce
    }

    /// The whole program with a monitor that does not mention `"ub"`. Every signed overflow is checked.
    pub fn unreduced(&self, monitor: usize, checks: Checks) -> &Program {
        self.unreduced[monitor][checks as usize].get_or_init(|| {
            let mut program = self.program.clone();
            analysis::apply_monitor(&mut program, Some((monitor, &self.properties[monitor])), checks);
            analysis::tidied(program)
        })
    }

    /// A program with no goal, which is undefined as often as the whole one, but for overflows that no check
    /// depends on.
    pub fn checks(&self) -> &Program {
        self.checks.get_or_init(|| {
            let mut program = self.shared().clone();
            analysis::apply_monitor(&mut program, None, Checks::Kept);
            analysis::stop_where_unmodelled(&mut program);
            analysis::reduce(program)
        })
    }

    /// Whether there is undefined behaviour that the analyses have not ruled out.
    pub fn has_checks(&self) -> bool {
        analysis::checks(self.shared()).next().is_some()
    }

    /// The lines of the user's own with undefined behaviour that the analyses have not ruled out.
    pub fn open_checks(&self) -> Vec<Diagnostic> {
        let own = analysis::checks(self.shared()).filter(|(function, ..)| !function.library);
        let checks: BTreeSet<_> = own.map(|(_, position, condition)| (position, condition.fault())).collect();
        let open = checks.into_iter().map(|(position, fault)| {
            Diagnostic::new(format!("possibly undefined behaviour: {fault}"), self.program.place(position))
        });
        open.collect()
    }

    /// How many nodes the program has, when it is reduced as far as suits all monitors.
    pub fn size(&self) -> usize {
        analysis::size(self.shared())
    }

    /// Where the longest of the program's own functions starts.
    pub fn longest_function(&self) -> Option<crate::Place> {
        let longest =
            self.program.functions.iter().filter(|it| it.is_own()).max_by_key(|it| it.nodes.len())?;
        Some(self.program.place(longest.nodes[longest.entry].position))
    }

    /// The most that a run can earn under the monitor, if that is known.
    pub fn most_earned(&self, monitor: usize) -> Option<&RBig> {
        self.properties[monitor].most_earned.as_ref()
    }

    fn shared(&self) -> &Program {
        self.shared.get_or_init(|| analysis::reduce_with_checks(self.program.clone()))
    }
}
