//! The calls with which the library's models say what C cannot. `library/prelude.h` describes them, and
//! `include/qprover_net/system/hosts.h` those of a system.

use crate::cfg::{
    Callee, Choice, Condition, Expr, Extent, Fault, Kind, Op, Role, Step, Stop, StopReason, Storage,
};
use crate::lower::bits::{FALSE, nonzero};
use crate::lower::graph::Graph;
use crate::lower::monitor::Event;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};

pub(super) const PREFIX: &str = "__qprover_";

const NAMES: [&str; 24] = [
    "environment",
    "invocation_name",
    "room",
    "same_object",
    "aligned",
    "release",
    "unmodelled",
    "give_up",
    "assumption",
    "apart",
    "killed",
    "abort",
    "hang",
    "wait",
    "readable",
    "writable",
    "string",
    "pick",
    "fill",
    "concretise",
    "resume",
    "observe",
    "end",
    "deadlock",
];

pub(super) fn is_primitive(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|name| NAMES.contains(&name))
}

impl Lowerer<'_> {
    /// `name` lacks the prefix. The arguments have the types that the prelude declares.
    pub(super) fn primitive(&mut self, name: &str, given: Vec<Value>) -> Result<Value> {
        let role = given.first().and_then(|first| self.constant_argument(first)).map(|role| match role {
            -1 => Role::Result,
            -2 => Role::Errno,
            index => Role::Argument(index as usize),
        });
        let arguments: Vec<Expr> = given.into_iter().map(|value| value.expr).collect();
        let (wide, width) = (self.target.integer_of_size(8, true).into(), self.target.pointer_width());
        // What the adversary picks is known by the name of the library call that the model stands for.
        let caller = self.frame.function.map_or("", |id| self.linker.symbols[id].name);
        match (name, role, &arguments[..]) {
            ("room", _, [address]) => {
                let room = self.graph.compute(width, Kind::Integer, |var| Op::Room(var, address.clone()));
                return Ok(Value::new(room, self.target.size()));
            }
            ("concretise", _, [value]) => {
                let known = self.graph.compute(64, Kind::Integer, |var| Op::Concretise(var, value.clone()));
                return Ok(Value::new(known, wide));
            }
            ("same_object", _, [a, b]) => {
                let holds = self.holds_now(Condition::SameObject(a.clone(), b.clone()));
                return Ok(self.truth(holds));
            }
            ("aligned", _, [alignment, size]) => {
                return self.allocation(size.clone(), Some(alignment.clone()), Storage::Heap);
            }
            ("release", _, [address]) => self.graph.emit(Op::Free(address.clone())),
            ("environment", _, []) => return Ok(self.environment()),
            ("invocation_name", _, [Expr::Const(is_short, _)]) => {
                return Ok(self.invocation_name(*is_short != 0));
            }
            ("unmodelled", _, [what]) => return Ok(self.unmodelled(&wide, self.phrase(what))),
            ("pick", Some(role), [_, Expr::Const(least, _), most]) => {
                let choice = Choice::Between(*least as i8, most.clone());
                return Ok(self.labelled(caller, role, |this| this.pick(&wide, choice)));
            }
            ("fill", Some(role), [_, to, count, most]) => {
                let extent = match count == most {
                    true => Extent::Bytes(most.clone()),
                    false => Extent::Prefix { count: count.clone(), most: most.clone() },
                };
                self.labelled(caller, role, |this| this.graph.emit(Op::Havoc(to.clone(), extent)));
            }
            ("give_up", _, [what]) => self.graph.give_up(self.phrase(what)),
            ("assumption", _, [what]) => self.assume(self.phrase(what)),
            ("apart", _, [holds]) => self.require(nonzero(holds.clone()), Fault::Overlap),
            ("killed", _, [signal]) => self.killed(signal.clone())?,
            ("resume", _, &[Expr::Const(node, _)]) if node <= self.nodes.len() as u128 => {
                let callee = Callee::Coroutine(node as usize);
                self.graph.emit(Op::Call { result: None, callee, arguments: Vec::new() });
            }
            ("observe", _, []) => self.observe(Event::Step)?,
            ("end", _, []) => self.observe(Event::End(self.zero(&self.target.int())))?,
            ("deadlock", _, []) => self.observe(Event::Stop(StopReason::Deadlock))?,
            ("abort", _, []) => self.observe(Event::Stop(StopReason::Abort))?,
            ("hang", _, []) => self.hang(),
            ("wait", _, []) => self.time_passes()?,
            ("readable", _, [address, size]) => {
                self.check(Condition::Readable(address.clone(), size.clone()))
            }
            ("writable", _, [address, size]) => {
                self.check(Condition::Writable(address.clone(), size.clone()))
            }
            ("string", _, [text, most]) => self.check(Condition::Terminated(text.clone(), most.clone())),
            _ => return self.fail(format!("these arguments do not fit `{PREFIX}{name}`")),
        }
        Ok(Value::void())
    }

    pub(in crate::lower) fn unreachable(&mut self) {
        self.require(FALSE, Fault::Unreachable);
        self.graph.end(Step::Stop(Stop::Miss));
    }

    /// The loops of a model are taken to end, so this one is in a function of its own.
    fn hang(&mut self) {
        let id = self.new_function("%hang");
        let function = &mut self.program.functions[id];
        (function.library, function.nodes[Graph::ENTRY].step) = (true, Step::Do(Op::Skip, Graph::ENTRY));
        self.graph.emit(Op::Call { result: None, callee: Callee::Direct(id), arguments: Vec::new() });
    }

    /// The text that a model passes to describe something.
    fn phrase(&self, text: &Expr) -> String {
        self.literal_at(text).unwrap_or_else(|| "a library call".to_owned())
    }
}
