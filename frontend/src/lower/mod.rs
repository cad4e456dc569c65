//! From syntax trees to the CFG, with the formulas of all its properties.
//!
//! The declarations of every file are read first ([`declare`]) and joined by name ([`link`]). Then a
//! worklist lowers the functions and initialisers that a run can reach, and no others. Typing and lowering
//! are one pass: each construct yields a typed [`value::Value`] and appends its effects to a
//! [`graph::Graph`].

mod assembly;
mod assumptions;
mod bits;
mod call;
mod declare;
mod expression;
mod function;
mod graph;
mod jump;
mod link;
mod models;
mod monitor;
mod place;
mod prescan;
mod scope;
mod start;
mod statement;
mod system;
#[cfg(test)]
mod tests;
mod unwind;
mod value;

use std::collections::VecDeque;
use std::rc::Rc;

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::graph::{Graph, Note};
use self::link::{Home, Linker};
use self::monitor::{Formulas, Watch};
use self::scope::{File, Frame};
pub use assumptions::bodiless_function;

use crate::analysis::{self, Facts, Initial, Part};
use crate::cfg::Pointee;
use crate::cfg::{
    Base, Callee, Expr, FileId, Function, FunctionId, Label, Op, Position, Program, Role, Rounding, Step, Var,
};
use crate::lowered::Property;
use crate::syntax::{Member, Unit};
use crate::{Diagnostic, Entry, Linked, Lowered, Monitor, Place, Target};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Lowers the program, with the formulas of the monitors.
pub(crate) fn lower(units: &[Unit], linked: &Linked, monitors: &[Monitor]) -> Result<Lowered> {
    let (nodes, entries) = match linked {
        Linked::Program(entry) => (&[][..], vec![entry]),
        Linked::System(parts) => (&parts.nodes[..], parts.entries.iter().collect()),
    };
    let formulas =
        monitors.iter().map(|monitor| Formulas::parse(units, nodes, monitor)).collect::<Result<Vec<_>>>()?;
    let mut lowerer = Lowerer::new(Watch::new(monitors, &formulas), &units[0].target, nodes, entries);
    let roundings = units.iter().map(|unit| unit.target.architecture.rounding);
    lowerer.program.architecture.rounding = roundings.fold(Rounding::Strict, Ord::max);
    let entries = match linked {
        Linked::Program(_) => {
            lowerer.read_program(units.iter().map(|unit| (unit, scope::Origin::Program)))?;
            vec![lowerer.find_entry()?]
        }
        Linked::System(parts) => lowerer.read_system(units, parts)?,
    };
    lowerer.prepare_monitors()?;
    let prelude = lowerer.lower_start(entries[0])?;
    lowerer.lower_nodes(&entries[1..])?;
    let on_undefined = lowerer.lower_undefined()?;
    while let Some(home) = lowerer.pending.pop_front() {
        lowerer.lower_home(home)?;
    }
    lowerer.lower_prelude(prelude, entries[0])?;
    entries.into_iter().try_for_each(|entry| lowerer.lower_havoc_function(entry))?;
    lowerer.unwinding.add_tests(&mut lowerer.program);
    let property = |(index, (monitor, formulas)): (usize, (&Monitor, &Formulas))| Property {
        monitor: monitor.clone(),
        on_undefined: on_undefined.filter(|_| formulas.mentions("ub")),
        most_earned: lowerer.watch.most_earned(index),
    };
    let properties = monitors.iter().zip(&formulas).enumerate().map(property).collect();
    Ok(lowerer.finish(properties))
}

struct Lowerer<'a> {
    program: Program,
    /// The program's files, and then the library's as they are needed.
    files: Vec<File<'a>>,
    linker: Linker<'a>,
    watch: Watch<'a>,
    /// Those of a system, from number 1.
    nodes: &'a [Member],
    /// How the program starts, or each node.
    entries: Vec<&'a Entry>,
    unwinding: unwind::Unwinding,
    outside: call::Outside,
    /// The parts of each expression whose order of evaluation is open.
    unordered: Vec<(FunctionId, Vec<Part>)>,
    /// The statics and globals whose initialisers have a division that leaves 0, with its place.
    quotients: Vec<(Home, Place)>,
    /// The function or file being read.
    frame: Frame<'a>,
    /// That of its file.
    target: Rc<Target>,
    graph: Graph,
    /// What a run can refer to, and the part of that which has not been lowered yet.
    reached: FxHashSet<Home>,
    pending: VecDeque<Home>,
    paths: IndexSet<&'a str, FxBuildHasher>,
    warnings: IndexSet<Diagnostic>,
    assumptions: assumptions::Assumptions,
    rewards: IndexSet<Option<String>>,
    /// How many enumerations have been declared.
    enumerations: u32,
}

impl<'a> Lowerer<'a> {
    fn new(watch: Watch<'a>, target: &Target, nodes: &'a [Member], entries: Vec<&'a Entry>) -> Self {
        let target = Rc::new(target.clone());
        let program = Program {
            files: IndexVec::new(),
            functions: IndexVec::new(),
            start: FunctionId::new(0),
            coroutines: Vec::new(),
            globals: IndexVec::new(),
            statics: IndexVec::new(),
            architecture: target.architecture,
            pointees: IndexVec::from_vec(vec![Pointee::default()]),
            most_earned: None,
            acceptance: None,
            is_reduced: false,
        };
        Self {
            program,
            files: Vec::new(),
            linker: Linker::default(),
            watch,
            nodes,
            entries,
            unwinding: unwind::Unwinding::default(),
            frame: Frame::new(0),
            graph: Graph::new(0, target.clone()),
            target,
            outside: call::Outside::default(),
            unordered: Vec::new(),
            quotients: Vec::new(),
            reached: FxHashSet::default(),
            pending: VecDeque::new(),
            paths: IndexSet::default(),
            warnings: IndexSet::new(),
            assumptions: assumptions::Assumptions::default(),
            rewards: IndexSet::new(),
            enumerations: 0,
        }
    }

    fn finish(mut self, properties: Vec<Property>) -> Lowered {
        self.program.files = self.paths.iter().map(|&path| path.to_owned()).collect();
        let facts = Facts::of(&self.program);
        let assumptions = self.assumptions.list(&facts);
        let initial = |(home, place)| match home {
            Home::Global(id) => Some((Initial::Global(id), place)),
            Home::Static(id) => Some((Initial::Static(id), place)),
            Home::Function(_) => None,
        };
        let quotients: Vec<_> = self.quotients.into_iter().filter_map(initial).collect();
        for (place, call) in analysis::quotients(&self.program, &facts, &quotients) {
            if !self.warnings.iter().any(|warning| warning.place.as_ref() == Some(&place)) {
                self.warnings.insert(dropped_remainder(call, Some(place)));
            }
        }
        analysis::cover_orders(&mut self.program, &facts, &self.unordered);
        self.program.assign_keys();
        let (warnings, rewards) = (self.warnings.into_iter().collect(), self.rewards.into_iter().collect());
        Lowered::new(self.program, facts.is_costly(), properties, warnings, assumptions, rewards)
    }

    fn new_graph(&self, offset: usize) -> Graph {
        Graph::new(offset, self.target.clone())
    }

    /// Runs `work` at file scope with an empty graph, and then resumes what was being lowered.
    fn within<T>(&mut self, file: usize, offset: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let frame = std::mem::replace(&mut self.frame, Frame::new(file));
        let target = std::mem::replace(&mut self.target, self.files[file].target.clone());
        let graph = std::mem::replace(&mut self.graph, Graph::new(offset, self.target.clone()));
        let node = self.linker.enter(self.files[file].node);
        let result = work(self);
        self.linker.enter(node);
        (self.frame, self.target, self.graph) = (frame, target, graph);
        result
    }

    /// Runs `work`, whose steps get that label.
    fn labelled<T>(&mut self, name: &str, role: Role, work: impl FnOnce(&mut Self) -> T) -> T {
        let renamed = self.linker.find(name).and_then(|id| self.linker.symbols[id].renamed.clone());
        let label = Label { name: name.to_owned(), role, renamed, offset: self.graph.offset };
        let outer = self.graph.label.replace(label.into());
        let result = work(self);
        self.graph.label = outer;
        result
    }

    /// Runs `work` where control never comes.
    fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let resume = self.graph.at;
        self.graph.at = self.graph.node();
        let result = self.folding(work);
        self.graph.at = resume;
        result
    }

    /// Runs `work` where an expression must come out as a constant if it is one.
    fn folding<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.unevaluated, true);
        let result = work(self);
        self.frame.unevaluated = outer;
        result
    }

    /// Makes the graph the body of `id`, and queues what it refers to.
    fn install(&mut self, id: FunctionId) -> Result<()> {
        let File { unit, library, is_own, .. } = self.files[self.frame.file];
        let is_supplied = self.frame.function.is_some()
            && crate::HEADERS.iter().any(|it| it.0 == unit.locate(self.graph.offset).0);
        self.assumptions.locate(id, &self.graph);
        self.unordered.extend(self.frame.parts.unordered.drain(..).map(|parts| (id, parts)));
        let (nodes, notes) = self.graph.finish(|offset| {
            let (path, line) = unit.locate(offset);
            Position { file: FileId::new(self.paths.insert_full(path).0), line }
        });
        for node in &nodes {
            match node.step {
                Step::Do(Op::Call { callee: Callee::Direct(callee), .. }, _) => {
                    self.reach(Home::Function(callee))
                }
                Step::Do(Op::Assign(Var::Global(id), _), _) => self.reach(Home::Global(id)),
                _ => {}
            }
            node.step.for_each_operand(|operand| self.reach_from(operand));
        }
        self.program.functions[id] = Function {
            name: std::mem::take(&mut self.program.functions[id].name),
            library: !is_own || self.frame.wrapper || is_supplied,
            loops_end: library || self.frame.wrapper,
            parameters: std::mem::take(&mut self.frame.parameters),
            locals: std::mem::take(&mut self.graph.locals),
            slots: std::mem::take(&mut self.graph.slots),
            nodes,
            entry: Graph::ENTRY,
        };
        self.unwinding.record(
            id,
            std::mem::take(&mut self.frame.landings),
            &Vec::from_iter(self.frame.epilogue.iter().map(|it| it.1.clone())),
        );
        notes.into_iter().try_for_each(|note| self.report(note))
    }

    fn report(&mut self, note: Note) -> Result<()> {
        match note {
            Note::Refusal(error) => return Err(error),
            Note::Warning(warning) => self.warnings.extend([warning]),
            Note::Assumption(assumption) => self.assumptions.add(assumption),
            Note::Reward(name) => self.rewards.extend([name]),
        }
        Ok(())
    }

    fn reach(&mut self, home: Home) {
        if self.reached.insert(home) {
            self.pending.push_back(home);
        }
    }

    fn reach_from(&mut self, expr: &Expr) {
        expr.for_each_leaf(&mut |leaf| match *leaf {
            Expr::Var(Var::Global(id), _) => self.reach(Home::Global(id)),
            Expr::Address(Base::Static(id), _) => self.reach(Home::Static(id)),
            Expr::Address(Base::Function(id), _) => {
                self.unwinding.addressed.insert(id);
                self.reach(Home::Function(id));
            }
            _ => {}
        });
    }

    fn lower_home(&mut self, home: Home) -> Result<()> {
        match (home, self.linker.owner(home)) {
            (Home::Function(id), Some(symbol)) => self.lower_function(id, symbol)?,
            (_, Some(symbol)) => self.initialise_symbol(symbol)?,
            (_, None) => {}
        }
        let initial: Vec<Expr> = match home {
            Home::Function(_) => Vec::new(),
            Home::Global(id) => vec![self.program.globals[id].initial.clone()],
            Home::Static(id) => {
                let values = self.program.statics[id].initial.iter().map(|(_, value)| value);
                values.filter(|value| value.as_constant().is_none()).cloned().collect()
            }
        };
        initial.iter().for_each(|value| self.reach_from(value));
        Ok(())
    }

    /// A message about the construct being lowered.
    fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic_about("", message)
    }

    /// The same, with the name to underline in a formula.
    fn diagnostic_about(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        let place = match &self.frame.evaluation {
            Some(evaluation) => Some(monitor::underline(evaluation.text, name)),
            None if !self.files[self.frame.file].is_own => None,
            None => {
                let (file, line) = self.files[self.frame.file].unit.locate(self.graph.offset);
                Some(Place::Line { file: file.to_owned(), line })
            }
        };
        Diagnostic::new(message, place)
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(self.diagnostic(message))
    }

    fn assume(&mut self, message: impl Into<String>) {
        self.graph.note(Note::Assumption(self.diagnostic(message)));
    }

    /// Refuses the program if it can reach the construct being lowered.
    fn refuse(&mut self, message: impl Into<String>) {
        self.graph.note(Note::Refusal(self.diagnostic(message)));
    }
}

/// The warning about an integer division whose result reaches `call`.
fn dropped_remainder(call: &str, place: Option<Place>) -> Diagnostic {
    Diagnostic::new(format!("an integer division that reaches `{call}` drops its remainder"), place)
        .hint("write a fraction as `1.0 / 2`, since `1 / 2` is 0")
}
