//! The CFG as text and as DOT.

use std::fmt::{self, Display, Formatter};

use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{
    Base, BinaryOp, Callee, Choice, Condition, Expr, Extent, Function, Object, Op, Program, Step, Stop, Var,
    Variable, signed,
};

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        // An initial value mentions no local and no slot, so any function's scope serves.
        let outer = Scope { program: self, function: &self.functions[self.start] };
        for global in &self.globals {
            writeln!(out, "global {} = {}", global.variable, outer.expr(&global.initial))?;
        }
        for object in &self.statics {
            let initial = object.initial.iter().map(|(at, value)| format!("{at}: {}", outer.expr(value)));
            let kind = if object.read_only { "constant" } else { "static" };
            writeln!(out, "{kind} {} = {{{}}}", object.object, list(initial))?;
        }
        for (id, function) in self.functions.iter_enumerated() {
            let scope = Scope { program: self, function };
            let parameters = list(function.parameters.iter().map(|&it| &function.locals[it]));
            let kind = if id == self.start { "start" } else { "function" };
            writeln!(out, "\n{kind} {}({parameters}) at {}", function.name, function.entry.index())?;
            for slot in &function.slots {
                writeln!(out, "  slot {slot}")?;
            }
            for (id, node) in function.nodes.iter_enumerated() {
                let jump = match node.step {
                    Step::Do(_, next) if next != id + 1 => format!("; goto {}", next.index()),
                    Step::Branch(_, a, b) => format!(" goto {} else {}", a.index(), b.index()),
                    _ => String::new(),
                };
                let text = scope.step(&node.step) + &jump;
                let file = &self.files[node.position.file];
                writeln!(out, "{:>5}: {text:<64} // {file}:{}", id.index(), node.position.line)?;
            }
        }
        Ok(())
    }
}

impl Program {
    /// The graph in Graphviz's DOT language, with a component for each function.
    pub fn to_dot(&self) -> String {
        let mut graph = DiGraph::<String, &str>::new();
        for function in &self.functions {
            let scope = Scope { program: self, function };
            let head = graph.add_node(format!("{}()", function.name));
            let vertex = |node: usize| NodeIndex::new(head.index() + 1 + node);
            for node in &function.nodes {
                graph.add_node(scope.step(&node.step));
            }
            graph.add_edge(head, vertex(function.entry.index()), "");
            for (id, node) in function.nodes.iter().enumerate() {
                let labels = if let Step::Branch(..) = node.step { ["yes", "no"] } else { ["", ""] };
                for (next, label) in node.step.successors().zip(labels) {
                    graph.add_edge(vertex(id), vertex(next.index()), label);
                }
            }
        }
        Dot::with_attr_getters(&graph, &[], &|_, _| String::new(), &|_, _| "shape = box ".into()).to_string()
    }
}

impl Display for Variable {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}: u{}", self.name, self.width)
    }
}

impl Display for Object {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let relevant = list(self.relevant.iter().map(|bytes| format!("{bytes:?}")));
        write!(out, "{}: {} bytes, relevant [{relevant}]", self.name, self.layout.size())
    }
}

/// What names mean in one function.
struct Scope<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Scope<'_> {
    fn step(&self, step: &Step) -> String {
        match step {
            Step::Do(op, _) => match step.result() {
                Some(var) => format!("{} = {}", self.var(var), self.op(op)),
                None => self.op(op),
            },
            Step::Branch(condition, ..) => format!("if {}", self.expr(condition)),
            Step::Return(Some(value)) => format!("return {}", self.expr(value)),
            Step::Return(None) => "return".into(),
            Step::Stop(Stop::Goal) => "goal".into(),
            Step::Stop(Stop::Miss) => "miss".into(),
            Step::Stop(Stop::Reason(reason)) => format!("miss: {reason:?}"),
            Step::Stop(Stop::Unmodelled(what)) => format!("unmodelled: {what}"),
        }
    }

    /// Without the variable that it sets.
    fn op(&self, op: &Op) -> String {
        let call = |name: &str, operands: &[&Expr]| self.call(name, operands.iter().copied());
        match op {
            Op::Skip => "skip".into(),
            Op::Assign(_, value) => self.expr(value),
            Op::Choose(_, Choice::Coin(p)) => call("coin", &[p]),
            Op::Choose(_, Choice::Uniform(n)) => call("uniform", &[n]),
            Op::Choose(_, Choice::Ndet(n)) => call("ndet", &[n]),
            Op::Signed(_, op, a, b) => {
                format!("{} {} {} without overflow", self.operand(a), symbol(*op), self.operand(b))
            }
            Op::Choose(_, Choice::Between(least, most)) => call(&format!("from {least} to "), &[most]),
            Op::Choose(_, Choice::Any) => "any".into(),
            Op::Choose(_, Choice::Unmodelled(what)) => format!("unmodelled: {what}"),
            Op::Float(_, super::FloatOp::Math(math), operands) => self.call(math.name(), operands),
            Op::Float(_, op, operands) => self.call(&format!("float.{op:?}"), operands),
            Op::Load(_, address) => format!("[{}]", self.expr(address)),
            Op::Store { address, value } => {
                format!("[{}]:u{} = {}", self.expr(address), value.width(), self.expr(value))
            }
            Op::Copy { to, from, size } => call("copy", &[to, from, size]),
            Op::Fill { to, byte, size } => call("fill", &[to, byte, size]),
            Op::Havoc(address, Extent::Bytes(size)) => call("havoc", &[address, size]),
            Op::Havoc(address, Extent::Prefix { count, most }) => call("havoc", &[address, count, most]),
            Op::Havoc(address, Extent::Reachable(..)) => call("havoc", &[address]),
            Op::Expire(id) => format!("expire {}", self.function.slots[*id].name),
            Op::Allocate { size, storage, .. } => call(&format!("allocate.{storage:?}"), &[size]),
            Op::Free(address) => call("free", &[address]),
            Op::Concretise(_, value) => call("concretise", &[value]),
            Op::Room(_, address) => call("room", &[address]),
            Op::Check(condition) => format!("check {}", self.condition(condition)),
            Op::Test(_, condition) => self.condition(condition),
            Op::Observe(observation, value) => format!("observe {observation:?}: {}", self.expr(value)),
            Op::Reward(name, amount) => {
                call(&format!("reward {:?}", name.as_deref().unwrap_or_default()), &[amount])
            }
            Op::Mark(marks) => format!("mark {marks:#b}"),
            Op::Earn(amount) => call("earn", &[amount]),
            Op::Call { callee: Callee::Direct(id), arguments, .. } => {
                self.call(&format!("call {}", self.program.functions[*id].name), arguments)
            }
            Op::Call { callee: Callee::Coroutine(number), .. } => format!("resume coroutine {number}"),
            Op::Call { callee: Callee::Pointer(address), arguments, .. } => {
                self.call(&format!("call [{}]", self.expr(address)), arguments)
            }
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Holds(holds, fault) => format!("{} against {fault}", self.expr(holds)),
            Condition::Readable(address, size) => self.call("readable", [address, size]),
            Condition::Writable(address, size) => self.call("writable", [address, size]),
            Condition::Terminated(text, most) => self.call("terminated", [text, most]),
            Condition::Format(format, arguments) => self.call("format", [format, arguments]),
            Condition::Freeable(address) => self.call("freeable", [address]),
            Condition::Callable(address, _) => self.call("callable", [address]),
            Condition::SameObject(a, b) => self.call("same_object", [a, b]),
            Condition::Disjoint(a, b, size) => self.call("disjoint", [a, b, size]),
            Condition::Device(address) => self.call("device", [address]),
            Condition::Within(value, range, _) => self.call(&format!("within.{range:?}"), [value]),
        }
    }

    fn call<'e>(&self, name: &str, operands: impl IntoIterator<Item = &'e Expr>) -> String {
        format!("{name}({})", list(operands.into_iter().map(|it| self.expr(it))))
    }

    fn var(&self, var: Var) -> &str {
        match var {
            Var::Global(id) => &self.program.globals[id].variable.name,
            Var::Local(id) => &self.function.locals[id].name,
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(bits, width) if *width >= 32 && (-4096..0).contains(&signed(*bits, *width)) => {
                signed(*bits, *width).to_string()
            }
            Expr::Const(bits, _) => bits.to_string(),
            Expr::Real(real) => format!("{:?}", real.value()),
            Expr::Var(var, _) => self.var(*var).into(),
            Expr::Address(Base::Static(id), _) => format!("&{}", self.program.statics[*id].object.name),
            Expr::Address(Base::Slot(id), _) => format!("&{}", self.function.slots[*id].name),
            Expr::Address(Base::Function(id), _) => format!("&{}", self.program.functions[*id].name),
            Expr::Not(a) => format!("{}{}", if a.width() == 1 { '!' } else { '~' }, self.operand(a)),
            Expr::Binary(op, a, b) => format!("{} {} {}", self.operand(a), symbol(*op), self.operand(b)),
            Expr::Ite(a, b, c) => format!("{} ? {} : {}", self.operand(a), self.operand(b), self.operand(c)),
            Expr::Resize(a, width) => format!("u{width}({})", self.expr(a)),
            Expr::SignExtend(a, width) => format!("s{width}({})", self.expr(a)),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(..) | Expr::Ite(..) => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }
}

/// An `s` marks the signed operator of a pair.
fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::UDiv => "/",
        BinaryOp::SDiv => "/s",
        BinaryOp::URem => "%",
        BinaryOp::SRem => "%s",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::LShr => ">>",
        BinaryOp::AShr => ">>s",
        BinaryOp::Eq => "==",
        BinaryOp::ULt | BinaryOp::PLt => "<",
        BinaryOp::SLt => "<s",
    }
}

fn list(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
