//! The CFG as a register bytecode.
//!
//! A node becomes some instructions that compute its operands into scratch registers, and then one that has its
//! effect. So a node that cannot go on may simply be started again.

use frontend::cfg::{
    Base, BinaryOp, Callee, Expr, Function, FunctionId, Layout, NodeId, Op, Program, SlotId, Step, Var, Width,
};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The place of an instruction.
pub(crate) type Pc = u32;

/// The globals come first, then the scratch registers and the constants, and then the locals of each call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Register(u32);

const LOCAL: u32 = 1 << 31;
/// Marks a constant while the number of scratch registers is not yet known.
const CONSTANT: u32 = 1 << 30;

impl Register {
    pub(super) fn of(var: Var) -> Self {
        match var {
            Var::Global(id) => Self(id.raw()),
            Var::Local(id) => Self(id.raw() | LOCAL),
        }
    }

    /// Its place, in a call whose locals start at `base`.
    #[inline(always)]
    pub(super) fn index(self, base: usize) -> usize {
        (self.0 & !LOCAL) as usize + (base & (self.0 as i32 >> 31) as usize)
    }
}

/// Some registers in [`Code::operands`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Operands {
    start: u32,
    count: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Move {
        to: Register,
        from: Register,
    },
    Binary {
        op: BinaryOp,
        width: u8,
        to: Register,
        a: Register,
        b: Register,
    },
    /// The commonest `Binary`, with one dispatch less.
    Add {
        width: u8,
        to: Register,
        a: Register,
        b: Register,
    },
    /// As [`Op::Signed`].
    Signed {
        op: BinaryOp,
        width: u8,
        to: Register,
        a: Register,
        b: Register,
    },
    Not {
        width: u8,
        to: Register,
        a: Register,
    },
    Convert {
        signed: bool,
        from: u8,
        width: u8,
        to: Register,
        a: Register,
    },
    Select {
        width: u8,
        to: Register,
        condition: Register,
        a: Register,
        b: Register,
    },
    /// Passes over an arm of a `Select` if the condition is known to have that value.
    SkipIf {
        holds: bool,
        condition: Register,
        target: Pc,
    },
    Slot {
        to: Register,
        slot: SlotId,
    },
    Load {
        size: u8,
        to: Register,
        address: Register,
        displacement: u32,
    },
    Store {
        size: u8,
        value: Register,
        address: Register,
        displacement: u32,
    },
    Jump(Pc),
    Branch {
        condition: Register,
        then: Pc,
        otherwise: Pc,
    },
    Compare {
        op: BinaryOp,
        width: u8,
        a: Register,
        b: Register,
        then: Pc,
        otherwise: Pc,
    },
    /// A call of a known function that takes these operands.
    Enter(FunctionId, Operands),
    /// Any other call. The node says what is called. If that is a pointer, it is the first operand.
    Call(Operands),
    /// With the width of the value.
    Return(Option<(Register, u8)>),
    /// Any other step, which the node describes. The operands are in the order of [`Step::for_each_operand`].
    Other(Operands),
}

/// A compiled program.
pub(crate) struct Code<'a> {
    pub(super) instructions: Vec<Instruction>,
    /// The node of each instruction.
    pub(super) nodes: Vec<NodeId>,
    /// Where each node starts, and where the function ends.
    starts: IndexVec<FunctionId, Vec<Pc>>,
    operands: Vec<Register>,
    pub(super) scratch: usize,
    pub(super) constants: IndexSet<&'a Expr, FxBuildHasher>,
    /// Those of all objects, declared and allocated.
    pub(super) layouts: IndexSet<Option<&'a Layout>, FxBuildHasher>,
    /// For each slot, the place of its layout.
    pub(super) slot_layouts: IndexVec<FunctionId, IndexVec<SlotId, u32>>,
}

impl<'a> Code<'a> {
    pub(crate) fn of(program: &'a Program) -> Self {
        let code = Self {
            instructions: vec![],
            nodes: vec![],
            starts: IndexVec::new(),
            operands: vec![],
            scratch: 0,
            constants: IndexSet::default(),
            layouts: [None].into_iter().collect(),
            slot_layouts: IndexVec::new(),
        };
        let mut compiler = Compiler { program, code, function: &program.functions[program.start], used: 0 };
        program.statics.iter().for_each(|it| _ = compiler.code.layouts.insert(Some(&it.object.layout)));
        program.functions.iter().for_each(|function| compiler.function(function));
        compiler.place_constants()
    }

    pub(super) fn start(&self, function: FunctionId, node: NodeId) -> Pc {
        self.starts[function][node.index()]
    }

    /// The place of a call's own instruction, which is its node's last.
    pub(super) fn call(&self, function: FunctionId, node: NodeId) -> Pc {
        self.start(function, node + 1) - 1
    }

    pub(super) fn operands(&self, Operands { start, count }: Operands) -> &[Register] {
        &self.operands[start as usize..][..count as usize]
    }
}

struct Compiler<'a> {
    program: &'a Program,
    code: Code<'a>,
    function: &'a Function,
    /// How many scratch registers the node has taken.
    used: usize,
}

impl<'a> Compiler<'a> {
    fn function(&mut self, function: &'a Function) {
        self.function = function;
        let (first, mut starts) = (self.code.instructions.len(), vec![]);
        for (id, node) in function.nodes.iter_enumerated() {
            starts.push(self.pc());
            self.used = 0;
            self.step(id, &node.step);
            self.code.nodes.resize(self.code.instructions.len(), id);
        }
        starts.push(self.pc());
        // Until now, a jump has named a node.
        for instruction in &mut self.code.instructions[first..] {
            match instruction {
                Instruction::Jump(target) => *target = starts[*target as usize],
                Instruction::Branch { then, otherwise, .. }
                | Instruction::Compare { then, otherwise, .. } => {
                    (*then, *otherwise) = (starts[*then as usize], starts[*otherwise as usize]);
                }
                _ => {}
            }
        }
        self.code.starts.push(starts);
        let layouts =
            function.slots.iter().map(|slot| self.code.layouts.insert_full(Some(&slot.layout)).0 as u32);
        let layouts = layouts.collect();
        self.code.slot_layouts.push(layouts);
    }

    fn pc(&self) -> Pc {
        self.code.instructions.len() as Pc
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    fn step(&mut self, id: NodeId, step: &'a Step) {
        let instruction = match step {
            Step::Do(Op::Skip, next) => Instruction::Jump(next.raw()),
            &Step::Do(Op::Call { callee: Callee::Direct(callee), ref arguments, .. }, _)
                if self.program.functions[callee]
                    .takes(&Vec::from_iter(arguments.iter().map(Expr::width))) =>
            {
                Instruction::Enter(callee, self.all_operands(step))
            }
            Step::Do(Op::Call { .. }, _) => Instruction::Call(self.all_operands(step)),
            Step::Do(op, next) => {
                self.operation(op, step);
                if *next == id + 1 {
                    return;
                }
                Instruction::Jump(next.raw())
            }
            Step::Branch(condition, then, otherwise) => self.branch(condition, then.raw(), otherwise.raw()),
            Step::Return(value) => {
                Instruction::Return(value.as_ref().map(|it| (self.value(it), it.width() as u8)))
            }
            Step::Stop(_) => Instruction::Other(self.all_operands(step)),
        };
        self.emit(instruction);
    }

    fn branch(&mut self, condition: &'a Expr, then: Pc, otherwise: Pc) -> Instruction {
        match condition {
            Expr::Not(inner) => self.branch(inner, otherwise, then),
            &Expr::Binary(op, ref a, ref b) if op.compares() => {
                let (a, b, width) = comparing_bytes(op, a, b);
                Instruction::Compare { op, width, a: self.value(a), b: self.value(b), then, otherwise }
            }
            _ => Instruction::Branch { condition: self.value(condition), then, otherwise },
        }
    }

    fn operation(&mut self, op: &'a Op, step: &'a Step) {
        let instruction = match *op {
            Op::Assign(var, ref value) => return self.compute(Register::of(var), value),
            Op::Signed(var, op, ref a, ref b) => {
                let (width, to) = (a.width() as u8, Register::of(var));
                Instruction::Signed { op, width, to, a: self.value(a), b: self.value(b) }
            }
            Op::Load(var, ref address) => {
                let (address, displacement) = self.address(address);
                Instruction::Load {
                    size: (self.width(var) / 8) as u8,
                    to: Register::of(var),
                    address,
                    displacement,
                }
            }
            Op::Store { ref address, ref value } => {
                let (address, displacement) = self.address(address);
                Instruction::Store {
                    size: (value.width() / 8) as u8,
                    value: self.value(value),
                    address,
                    displacement,
                }
            }
            _ => {
                if let Op::Allocate { layout, .. } = op {
                    self.code.layouts.insert(layout.as_deref());
                }
                Instruction::Other(self.all_operands(step))
            }
        };
        self.emit(instruction);
    }

    fn width(&self, var: Var) -> Width {
        match var {
            Var::Global(id) => self.program.globals[id].variable.width,
            Var::Local(id) => self.function.locals[id].width,
        }
    }

    fn all_operands(&mut self, step: &'a Step) -> Operands {
        let mut registers = vec![];
        step.for_each_operand(|operand| registers.push(self.value(operand)));
        let operands = Operands { start: self.code.operands.len() as u32, count: registers.len() as u32 };
        self.code.operands.extend(registers);
        operands
    }

    fn address(&mut self, address: &'a Expr) -> (Register, u32) {
        match address {
            Expr::Binary(BinaryOp::Add, base, by) if let Some(by @ 0..0x8000) = by.as_constant() => {
                (self.value(base), by as u32)
            }
            _ => (self.value(address), 0),
        }
    }

    /// A register that holds the value.
    fn value(&mut self, expr: &'a Expr) -> Register {
        match *expr {
            Expr::Var(var, _) => Register::of(var),
            Expr::Const(..) | Expr::Real(_) | Expr::Address(Base::Static(_) | Base::Function(_), _) => {
                Register(self.code.constants.insert_full(expr).0 as u32 | CONSTANT)
            }
            _ => {
                let to = Register((self.program.globals.len() + self.used) as u32);
                self.used += 1;
                self.code.scratch = self.code.scratch.max(self.used);
                self.compute(to, expr);
                to
            }
        }
    }

    /// Just the last instruction writes to `to`.
    fn compute(&mut self, to: Register, expr: &'a Expr) {
        let width = expr.width() as u8;
        let instruction = match expr {
            &Expr::Address(Base::Slot(slot), _) => Instruction::Slot { to, slot },
            Expr::Not(a) => Instruction::Not { width, to, a: self.value(a) },
            Expr::Binary(BinaryOp::Add, a, b) => {
                Instruction::Add { width, to, a: self.value(a), b: self.value(b) }
            }
            &Expr::Binary(op, ref a, ref b) => {
                let (a, b, width) = comparing_bytes(op, a, b);
                Instruction::Binary { op, width, to, a: self.value(a), b: self.value(b) }
            }
            Expr::Resize(a, _) | Expr::SignExtend(a, _) => {
                let signed = matches!(expr, Expr::SignExtend(..));
                Instruction::Convert { signed, from: a.width() as u8, width, to, a: self.value(a) }
            }
            Expr::Ite(condition, a, b) => {
                let (condition, a, b) = match &**condition {
                    Expr::Not(inner) => (self.value(inner), b, a),
                    _ => (self.value(condition), a, b),
                };
                let (first, a) = (self.pc() as usize, self.arm(condition, false, a));
                let (second, b) = (self.pc(), self.arm(condition, true, b));
                // Where the first arm is passed over, the second is not.
                if self.pc() > second
                    && let Some(Instruction::SkipIf { holds: false, target, .. }) =
                        self.code.instructions.get_mut(first)
                {
                    *target = second + 1;
                }
                Instruction::Select { width, to, condition, a, b }
            }
            _ => Instruction::Move { to, from: self.value(expr) },
        };
        self.emit(instruction);
    }

    /// An arm that is not taken must not be computed, or the adversary's unread bytes in it would count as read.
    fn arm(&mut self, condition: Register, holds: bool, arm: &'a Expr) -> Register {
        let skip = self.code.instructions.len();
        self.emit(Instruction::SkipIf { holds, condition, target: 0 });
        let value = self.value(arm);
        if self.code.instructions.len() == skip + 1 {
            self.code.instructions.pop();
        } else {
            self.code.instructions[skip] = Instruction::SkipIf { holds, condition, target: self.pc() };
        }
        value
    }

    fn place_constants(mut self) -> Code<'a> {
        let first = (self.program.globals.len() + self.code.scratch) as u32;
        let place = |register: &mut Register| {
            if register.0 & (LOCAL | CONSTANT) == CONSTANT {
                register.0 = first + (register.0 & !CONSTANT);
            }
        };
        self.code.operands.iter_mut().for_each(place);
        for instruction in &mut self.code.instructions {
            match instruction {
                Instruction::Move { from: a, .. }
                | Instruction::Not { a, .. }
                | Instruction::Convert { a, .. }
                | Instruction::SkipIf { condition: a, .. }
                | Instruction::Branch { condition: a, .. }
                | Instruction::Load { address: a, .. }
                | Instruction::Return(Some((a, _))) => place(a),
                Instruction::Binary { a, b, .. }
                | Instruction::Add { a, b, .. }
                | Instruction::Signed { a, b, .. }
                | Instruction::Compare { a, b, .. }
                | Instruction::Store { value: a, address: b, .. } => [a, b].into_iter().for_each(place),
                Instruction::Select { condition, a, b, .. } => [condition, a, b].into_iter().for_each(place),
                _ => {}
            }
        }
        self.code
    }
}

/// The operands of `a op b`, with their width. A byte that is widened just to be compared with a small constant is
/// compared as it is.
fn comparing_bytes<'a>(op: BinaryOp, a: &'a Expr, b: &'a Expr) -> (&'a Expr, &'a Expr, u8) {
    let narrow = |expr: &'a Expr| match (op, expr) {
        (_, Expr::Const(..0x80, 8..=64)) => Some(expr),
        (BinaryOp::Eq | BinaryOp::ULt, Expr::Resize(byte, 9..))
        | (BinaryOp::Eq | BinaryOp::SLt, Expr::SignExtend(byte, _)) => {
            Some(&**byte).filter(|byte| byte.width() == 8)
        }
        _ => None,
    };
    match (narrow(a), narrow(b)) {
        (Some(x), Some(y)) if op.compares() && a.as_constant().or(b.as_constant()).is_some() => (x, y, 8),
        _ => (a, b, a.width() as u8),
    }
}
