//! From syntax trees to the CFG, with the monitor compiled in.
//!
//! The declarations of every file are read first ([`declare`]) and joined by name ([`link`]). Then a
//! worklist lowers the functions and initialisers that a run can reach, and no others. Typing and lowering
//! are one pass: each construct yields a typed [`value::Value`] and appends its effects to a
//! [`graph::Graph`].

mod assumptions;
mod bits;
mod call;
mod declare;
mod expression;
mod function;
mod graph;
mod jump;
mod link;
mod monitor;
mod place;
mod scope;
mod start;
mod statement;
mod survey;
#[cfg(test)]
mod tests;
mod unwind;
mod value;

use std::collections::VecDeque;

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::graph::{Graph, Note};
use self::link::{Home, Linker};
use self::monitor::{Formulas, Watch};
use self::scope::{File, Frame};
use crate::cfg::{
    Base, Callee, Expr, FileId, Function, FunctionId, Label, Op, Position, Program, Role, Step, Var,
};
use crate::syntax::Unit;
use crate::{Diagnostic, Entry, Monitor, Place};

type Result<T> = std::result::Result<T, Diagnostic>;

/// A program with one property compiled in, and what the user should know about it.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The CFG, not yet reduced.
    pub program: Program,
    /// Reachable code that probably does not mean what it says.
    pub warnings: Vec<Diagnostic>,
    /// What the results rest on, such as functions with no body.
    pub assumptions: Vec<Diagnostic>,
    /// The rewards that reachable code earns. None stands for the default one.
    pub rewards: Vec<Option<String>>,
}

pub(crate) fn lower(units: &[Unit], start: &Entry, monitor: &Monitor) -> Result<Lowered> {
    let formulas = Formulas::parse(units, monitor)?;
    let mut lowerer = Lowerer::new(Watch::new(monitor, &formulas));
    lowerer.read_program(units)?;
    let entry = lowerer.find_function(start.function.as_deref().unwrap_or("main"))?;
    lowerer.prepare_monitor()?;
    let prelude = lowerer.lower_start(entry, &start.arguments)?;
    while let Some(home) = lowerer.pending.pop_front() {
        lowerer.lower_home(home)?;
    }
    lowerer.lower_prelude(prelude, entry)?;
    lowerer.unwinding.add_tests(&mut lowerer.program);
    Ok(lowerer.finish())
}

struct Lowerer<'a> {
    program: Program,
    /// The program's files, and then the library's as they are needed.
    files: Vec<File<'a>>,
    linker: Linker<'a>,
    watch: Watch<'a>,
    unwinding: unwind::Unwinding,
    /// The function or file being read.
    frame: Frame<'a>,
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
    fn new(watch: Watch<'a>) -> Self {
        let program = Program {
            files: IndexVec::new(),
            functions: IndexVec::new(),
            start: FunctionId::new(0),
            globals: IndexVec::new(),
            statics: IndexVec::new(),
            most_earned: None,
        };
        Self {
            program,
            files: Vec::new(),
            linker: Linker::new(),
            watch,
            unwinding: unwind::Unwinding::default(),
            frame: Frame::new(0),
            graph: Graph::new(0),
            reached: FxHashSet::default(),
            pending: VecDeque::new(),
            paths: IndexSet::default(),
            warnings: IndexSet::new(),
            assumptions: assumptions::Assumptions::default(),
            rewards: IndexSet::new(),
            enumerations: 0,
        }
    }

    fn finish(mut self) -> Lowered {
        self.program.files = self.paths.iter().map(|&path| path.to_owned()).collect();
        self.program.assign_keys();
        Lowered {
            assumptions: self.assumptions.list(&self.program),
            program: self.program,
            warnings: self.warnings.into_iter().collect(),
            rewards: self.rewards.into_iter().collect(),
        }
    }

    /// Runs `work` at file scope with an empty graph, and then resumes what was being lowered.
    fn within<T>(&mut self, file: usize, offset: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let frame = std::mem::replace(&mut self.frame, Frame::new(file));
        let graph = std::mem::replace(&mut self.graph, Graph::new(offset));
        let result = work(self);
        (self.frame, self.graph) = (frame, graph);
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
        let result = work(self);
        self.graph.at = resume;
        result
    }

    /// Makes the graph the body of `id`, and queues what it refers to.
    fn install(&mut self, id: FunctionId) -> Result<()> {
        let File { unit, library, .. } = self.files[self.frame.file];
        self.assumptions.locate(id, &self.graph);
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
            library: library || self.frame.wrapper,
            parameters: std::mem::take(&mut self.frame.parameters),
            locals: std::mem::take(&mut self.graph.locals),
            slots: std::mem::take(&mut self.graph.slots),
            nodes,
            entry: Graph::ENTRY,
        };
        self.unwinding.record(id, std::mem::take(&mut self.frame.landings), &self.frame.epilogue);
        notes.into_iter().try_for_each(|note| self.report(note))
    }

    fn report(&mut self, note: Note) -> Result<()> {
        match note {
            Note::Refusal(error) => return Err(error),
            Note::Warning(warning) => self.warnings.extend([warning]),
            Note::Assumption(assumption) => self.assumptions.add(assumption),
            Note::Reward(name) => self.rewards.extend([name]),
            Note::Withdrawn => {}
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
            Expr::Address(Base::Static(id)) => self.reach(Home::Static(id)),
            Expr::Address(Base::Function(id)) => {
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
        let place = match &self.frame.observation {
            Some(observation) => Some(monitor::underline(observation.text, name)),
            None if self.files[self.frame.file].library => None,
            None => {
                let (file, line) = self.files[self.frame.file].unit.locate(self.graph.offset);
                Some(Place::Line { file: file.to_owned(), line })
            }
        };
        Diagnostic { message: message.into(), place, hint: None }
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

/// A hint that names the candidate most like `name`.
fn suggest<'n>(name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Option<String> {
    let distances = candidates.into_iter().map(|other| (strsim::damerau_levenshtein(name, other), other));
    let (_, nearest) = distances.filter(|&(_, other)| other != name).min()?;
    Some(format!("did you mean `{nearest}`?"))
}
