//! The calls with which the library's models say what C cannot. [`crate::library`] describes them.

use crate::cfg::{Choice, Condition, Expr, Extent, Fate, Fault, Kind, Op, Role, Storage};
use crate::lower::bits::FALSE;
use crate::lower::monitor::Event;
use crate::lower::place::Place;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};

pub(super) const PREFIX: &str = "__qprover_";

const NAMES: [&str; 17] = [
    "environment",
    "room",
    "aligned",
    "unmodelled",
    "give_up",
    "assumption",
    "ub",
    "killed",
    "abort",
    "readable",
    "writable",
    "string",
    "format",
    "count",
    "result",
    "fill",
    "errno",
];

pub(super) fn is_primitive(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|name| NAMES.contains(&name))
}

impl Lowerer<'_> {
    /// `name` lacks the prefix. The arguments have the types that the model declares.
    pub(super) fn primitive(&mut self, name: &str, given: Vec<Value>) -> Result<Value> {
        let arguments: Vec<Expr> = given.into_iter().map(|value| value.expr).collect();
        let (long, width) = (self.target.long(), self.target.pointer_width());
        // What the adversary picks is known by the name of the library call that the model stands for.
        let caller = self.frame.function.map_or("", |id| self.linker.symbols[id].name);
        match (name, &arguments[..]) {
            ("room", [address]) => {
                let room = self.graph.compute(width, Kind::Integer, |var| Op::Room(var, address.clone()));
                return Ok(Value::new(room, self.target.size()));
            }
            ("aligned", [alignment, size]) => {
                return self.allocation(size.clone(), Some(alignment.clone()), Storage::Heap);
            }
            ("environment", []) => return Ok(self.environment()),
            ("unmodelled", [what]) => return Ok(self.unmodelled(&long, self.phrase(what))),
            ("count", [most]) => {
                return Ok(
                    self.labelled(caller, Role::Result, |this| this.pick(&long, Choice::Count(most.clone())))
                );
            }
            ("result", []) => {
                return Ok(self.labelled(caller, Role::Result, |this| this.pick(&long, Choice::Any)));
            }
            ("fill", [Expr::Const(argument, _), to, count, most]) => {
                let extent = match count == most {
                    true => Extent::Bytes(most.clone()),
                    false => Extent::Prefix { count: count.clone(), most: most.clone() },
                };
                let role = Role::Argument(*argument as usize);
                self.labelled(caller, role, |this| this.graph.emit(Op::Havoc(to.clone(), extent)));
            }
            ("errno", []) => self.labelled(caller, Role::Errno, Self::scramble_errno)?,
            ("give_up", [what]) => self.graph.give_up(self.phrase(what)),
            ("assumption", [what]) => self.assume(self.phrase(what)),
            ("ub", []) => self.unreachable(),
            ("killed", []) => self.observe(Event::Stop(Fate::Killed))?,
            ("abort", []) => self.observe(Event::Stop(Fate::Abort))?,
            ("readable", [address, size]) => self.check(Condition::Readable(address.clone(), size.clone())),
            ("writable", [address, size]) => self.check(Condition::Writable(address.clone(), size.clone())),
            ("string", [text, most]) => self.check(Condition::Terminated(text.clone(), most.clone())),
            ("format", [format, list]) => {
                let packed = self.load(&Place::at(list.clone(), self.target.pointer()))?.expr;
                self.check(Condition::Format(format.clone(), packed));
            }
            _ => return self.fail(format!("these arguments do not fit `{PREFIX}{name}`")),
        }
        Ok(Value::void())
    }

    pub(super) fn unreachable(&mut self) {
        self.require(FALSE, Fault::Unreachable);
        self.graph.end(crate::cfg::Step::Stop(crate::cfg::Stop::Miss));
    }

    /// The text that a model passes to describe something.
    fn phrase(&self, text: &Expr) -> String {
        self.literal_at(text).unwrap_or_else(|| "a library call".to_owned())
    }
}
