//! The interpreter's loop, with a fast path for known words and addresses, and control flow.

use frontend::cfg::{
    BinaryOp, Callee, Extent, Fault, FunctionId, Op, RealRange, Step, Stop, StopReason, Var, Width,
};
use smallvec::SmallVec;

use super::access::TO;
use super::bytecode::{Instruction, Pc, Register};
use super::value::Value::{self, Known, Pointer};
use super::{Branching, Cause, Crossing, Halt, Interpreter, Pause, StopId};

use crate::term::SiteId;

/// The low `width` bits, of at most 64.
#[inline(always)]
pub(super) fn low_bits(bits: u64, width: u8) -> u64 {
    bits & u64::MAX >> (64 - width)
}

#[inline(always)]
pub(super) fn signed(bits: u64, width: u8) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// [`BinaryOp::apply`] for at most 64 bits.
#[inline(always)]
pub(super) fn apply(op: BinaryOp, a: u64, b: u64, width: u8) -> u64 {
    let result = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::And => return a & b,
        BinaryOp::Or => return a | b,
        BinaryOp::Xor => return a ^ b,
        BinaryOp::Eq => return (a == b).into(),
        BinaryOp::ULt | BinaryOp::PLt => return (a < b).into(),
        BinaryOp::SLt => return (signed(a, width) < signed(b, width)).into(),
        BinaryOp::Shl if b < 64 => a << b,
        BinaryOp::LShr if b < 64 => return a >> b,
        BinaryOp::AShr => (signed(a, width) >> b.min(63)) as u64,
        BinaryOp::UDiv if b != 0 => return a / b,
        BinaryOp::URem if b != 0 => return a % b,
        BinaryOp::SDiv if b != 0 => signed(a, width).wrapping_div(signed(b, width)) as u64,
        BinaryOp::SRem if b != 0 => signed(a, width).wrapping_rem(signed(b, width)) as u64,
        _ => op.apply(a.into(), b.into(), width.into()) as u64,
    };
    low_bits(result, width)
}

/// `a op b` as signed numbers, unless that overflows.
#[inline(always)]
fn apply_signed(op: BinaryOp, a: u64, b: u64, width: u8) -> Option<u64> {
    let (a, b) = (signed(a, width), signed(b, width));
    let result = match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        _ => a.checked_mul(b),
    }?;
    (signed(result as u64, width) == result).then(|| low_bits(result as u64, width))
}

/// The bytes of an access, counted from its address.
fn bytes(displacement: u32, size: u8) -> std::ops::Range<u64> {
    displacement.into()..u64::from(displacement) + u64::from(size)
}

impl<'a> Interpreter<'a> {
    /// Runs until a node pauses, or has jumped backwards `turns` times. Every cycle of nodes has such a jump, and a
    /// return counts as one, so that a vast tree of calls also ends its block.
    pub(crate) fn run(&mut self, most: u32) -> Pause {
        let mut turns = most;
        let rest = self
            .step_within(&mut turns)
            .and_then(|()| if turns > 0 { self.execute::<false, false>(&mut turns) } else { Ok(()) });
        self.turns += u64::from((most - turns).saturating_sub(self.block.skipped_turns));
        rest.err().unwrap_or(Pause::Branching(Branching::None))
    }

    /// Runs with an oracle for at most so many `turns`, and counts how often each jump's target is reached.
    pub(crate) fn run_counting(&mut self, mut turns: u32) -> Result<(), Pause> {
        self.execute::<false, true>(&mut turns)
    }

    /// Executes one node.
    pub(crate) fn step(&mut self) -> Result<(), Pause> {
        self.step_within(&mut { u32::MAX })
    }

    /// Just the first node of a block is given answers, so the loop over the others need not clear them.
    fn step_within(&mut self, turns: &mut u32) -> Result<(), Pause> {
        self.execute::<true, false>(turns)?;
        (self.block.answer, self.block.has_moved) = (None, true);
        self.state.answers.clear();
        Ok(())
    }

    pub(crate) fn current_step(&self) -> &'a Step {
        let frame = self.state.frame();
        &self.program.functions[frame.function].nodes[self.code.nodes[frame.pc as usize]].step
    }

    fn execute<const ONE_NODE: bool, const COUNTS: bool>(&mut self, turns: &mut u32) -> Result<(), Pause> {
        let code = self.code.clone();
        let (instructions, forgets) = (&code.instructions[..], !self.precision.forgetting.is_empty());
        let (smashes, folds) = (self.precision.smashes_arrays, self.precision.folds_lists);
        let has_dead_memory = !self.precision.dead_memory.is_empty() || self.feedback.accesses.is_some();
        let (mut pc, mut base) = (self.state.frame().pc, self.state.frame().first_local);
        let mut last_target = pc;
        macro_rules! get {
            ($register:expr) => {
                self.state.registers[$register.index(base)]
            };
        }
        // What is not on the fast path may ask where it is, and may pause.
        macro_rules! slowly {
            ($work:expr) => {{
                self.state.frame_mut().pc = pc;
                $work?
            }};
        }
        macro_rules! forgets_here {
            () => {
                forgets && self.precision.forgetting.contains(&SiteId::from_raw(pc)) && {
                    self.state.frame_mut().pc = pc;
                    true
                }
            };
        }
        macro_rules! go_to {
            ($target:expr, $is_backwards:expr) => {{
                let (target, is_backwards): (Pc, bool) = ($target, $is_backwards);
                self.executed += u64::from(pc - last_target + 1);
                (pc, last_target) = (target, target);
                if COUNTS {
                    self.feedback.arrivals[target as usize] += 1;
                }
                *turns -= u32::from(is_backwards);
                if ONE_NODE || *turns == 0 {
                    break;
                }
                continue;
            }};
        }
        loop {
            match instructions[pc as usize] {
                Instruction::Move { to, from } => get!(to) = get!(from),
                Instruction::Binary { op, width, to, a, b } => {
                    get!(to) = match (get!(a), get!(b)) {
                        (x, y)
                            if forgets && matches!(op, BinaryOp::Or | BinaryOp::And) && forgets_here!() =>
                        {
                            let result = self.binary(op, a, b, width.into())?;
                            self.without_lower_bits(op, result, [x, y], width.into())
                        }
                        (Known(a), Known(b)) => Known(apply(op, a, b, width)),
                        _ => slowly!(self.binary(op, a, b, width.into())),
                    };
                }
                Instruction::Add { width, to, a, b } => {
                    get!(to) = match (get!(a), get!(b)) {
                        (Known(a), Known(b)) => Known(low_bits(a.wrapping_add(b), width)),
                        (Pointer(object, a), Known(b)) => Pointer(object, low_bits(a.wrapping_add(b), width)),
                        _ => slowly!(self.binary(BinaryOp::Add, a, b, width.into())),
                    };
                }
                Instruction::Signed { op, width, to, a, b } => {
                    get!(to) = match (get!(a), get!(b)) {
                        (Known(a), Known(b)) if let Some(result) = apply_signed(op, a, b, width) => {
                            Known(result)
                        }
                        _ => slowly!(self.without_overflow(op, a, b, width.into())),
                    };
                }
                Instruction::Not { width, to, a } => {
                    get!(to) = match get!(a) {
                        Known(bits) => Known(low_bits(!bits, width)),
                        _ => slowly!(self.invert(a, width.into())),
                    };
                }
                Instruction::Convert { signed: by_sign, from, width, to, a } => {
                    get!(to) = match get!(a) {
                        Known(bits) if width <= 64 => {
                            Known(low_bits(if by_sign { signed(bits, from) as u64 } else { bits }, width))
                        }
                        value => self.convert(value, from.into(), width.into(), by_sign),
                    };
                }
                Instruction::Select { width, to, condition, a, b } => {
                    get!(to) = match get!(condition) {
                        Known(holds) => get!(if holds == 1 { a } else { b }),
                        _ => slowly!(self.select(condition, a, b, width.into())),
                    };
                }
                Instruction::SkipIf { holds, condition, target } => {
                    if matches!(get!(condition), Known(bit) if bit == u64::from(holds)) {
                        pc = target;
                        continue;
                    }
                }
                Instruction::Slot { to, slot } => get!(to) = Pointer(self.slot(slot), 0),
                Instruction::Load { size, to, address, displacement } => {
                    let address = get!(address);
                    get!(to) = match self.load_quickly(address, displacement, size) {
                        _ if smashes
                            && let Some(value) =
                                slowly!(self.load_smashed(address, displacement, size.into())) =>
                        {
                            value
                        }
                        Some(value @ Known(_)) => value,
                        _ if folds => slowly!(self.load_unfolding(address, displacement, size.into())),
                        Some(value) => value,
                        None => slowly!(self.load(address, displacement, size.into())),
                    };
                    if forgets_here!() {
                        self.forget_earlier_entries(address, displacement);
                    }
                    if has_dead_memory {
                        self.after_access(SiteId::from_raw(pc), address, bytes(displacement, size), false);
                    }
                }
                Instruction::Store { size, value, address, displacement } => {
                    if smashes {
                        slowly!(self.store_smashed(get!(address), displacement, get!(value), size.into()));
                    } else if !self.store_quickly(get!(address), displacement, get!(value), size) {
                        slowly!(self.store(get!(address), displacement, get!(value), size.into()));
                    }
                    if forgets_here!() && self.forget_later_entries(get!(address), displacement) {
                        self.block.skipped_turns += std::mem::replace(turns, 1) - 1;
                    }
                    if has_dead_memory {
                        self.after_access(
                            SiteId::from_raw(pc),
                            get!(address),
                            bytes(displacement, size),
                            true,
                        );
                    }
                }
                Instruction::Jump(target) => go_to!(target, target <= pc),
                Instruction::Branch { condition, then, otherwise } => {
                    let holds = match get!(condition) {
                        Known(holds) => holds,
                        _ => slowly!(self.operand(condition, 1).and_then(|holds| self.require(0, holds))),
                    };
                    let target = if holds == 1 { then } else { otherwise };
                    go_to!(target, target <= pc)
                }
                Instruction::Compare { op, width, a, b, then, otherwise } => {
                    if COUNTS && let (Known(a), Known(b)) = (get!(a), get!(b)) {
                        let margin = &mut self.feedback.margins[pc as usize];
                        *margin = signed(a.wrapping_sub(b), width).unsigned_abs().min(*margin);
                    }
                    let holds = match (get!(a), get!(b)) {
                        (Known(a), Known(b)) if op == BinaryOp::Eq => (a == b).into(),
                        (Known(a), Known(b)) if op == BinaryOp::SLt => {
                            (signed(a, width) < signed(b, width)).into()
                        }
                        (Known(a), Known(b)) => (a < b).into(),
                        (Pointer(object, offset), Known(0))
                            if op == BinaryOp::Eq && offset <= self.state.objects[object].size =>
                        {
                            0
                        }
                        _ => slowly!(
                            self.binary(op, a, b, width.into()).and_then(|holds| self.require(1, holds))
                        ),
                    };
                    let target = if holds == 1 { then } else { otherwise };
                    go_to!(target, target <= pc)
                }
                Instruction::Enter(function, operands) => {
                    slowly!(self.enter_function(function, code.operands(operands)));
                    base = self.state.frame().first_local;
                    go_to!(self.state.frame().pc, false)
                }
                Instruction::Call(operands) => {
                    slowly!(self.call(code.operands(operands)));
                    base = self.state.frame().first_local;
                    go_to!(self.state.frame().pc, false)
                }
                Instruction::Return(value) => {
                    let returned = value.map(|(register, width)| (get!(register), width.into()));
                    if self.state.activation.is_some() && self.state.frames.len() == 1 {
                        slowly!(Err(self.stop_at(Crossing::Return(returned))))
                    }
                    self.pop_frame();
                    let next = self.after_call(returned);
                    base = self.state.frame().first_local;
                    go_to!(next, true)
                }
                Instruction::Other(operands) => slowly!(self.other(code.operands(operands))),
            }
            pc += 1;
            if ONE_NODE && code.nodes[pc as usize] != code.nodes[pc as usize - 1] {
                break;
            }
        }
        self.state.frame_mut().pc = pc;
        Ok(())
    }

    #[inline]
    pub(super) fn register(&mut self, register: Register) -> &mut Value {
        let index = register.index(self.state.frame().first_local);
        &mut self.state.registers[index]
    }

    pub(crate) fn width_of(&self, var: Var) -> Width {
        self.program.variable(self.state.frame().function, var).width
    }

    fn call(&mut self, operands: &[Register]) -> Result<(), Pause> {
        let Step::Do(Op::Call { callee, arguments, .. }, next) = self.current_step() else {
            unreachable!("the instruction is that of a call")
        };
        let (id, operands) = match *callee {
            Callee::Direct(id) => (id, operands),
            Callee::Coroutine(number) => {
                self.state.frame_mut().pc = self.code.start(self.state.frame().function, *next);
                self.state.resume(number as u32);
                return Ok(());
            }
            Callee::Pointer(_) => {
                let address = *self.register(operands[0]);
                (self.function_at(address)?.map_err(|fault| self.undefined(fault))?, &operands[1..])
            }
        };
        let function = &self.program.functions[id];
        if !function.takes(&arguments.iter().map(frontend::cfg::Expr::width).collect::<SmallVec<[_; 8]>>()) {
            return Err(self.undefined(Fault::BadCall));
        }
        self.enter_function(id, operands)
    }

    #[inline(always)]
    fn enter_function(&mut self, id: FunctionId, operands: &[Register]) -> Result<(), Pause> {
        let function = &self.program.functions[id];
        if self.precision.recursive.is_some() {
            self.stop_at_recursion(id, operands)?;
        }
        if self.state.open_calls[id] as usize >= self.precision.max_depth {
            return Err(self.give_up(Cause::TooDeep));
        }
        let caller = self.state.frame().first_local;
        self.push_frame(id, self.code.start(id, function.entry));
        let own = self.state.frame().first_local;
        for (parameter, operand) in function.parameters.iter().zip(operands) {
            self.state.registers[own + parameter.index()] = self.state.registers[operand.index(caller)];
        }
        Ok(())
    }

    pub(super) fn function_at(&mut self, address: Value) -> Result<Result<FunctionId, Fault>, Pause> {
        let Some((object, offset)) = address.as_address(&mut self.terms) else {
            return self.stray(address).map(Err);
        };
        let index = object.index().checked_sub(self.program.statics.len());
        let Some(index) = index.filter(|&index| index < self.program.functions.len()) else {
            return Ok(Err(Fault::BadCall));
        };
        Ok(if self.at_most(TO, offset, 1)? == 0 { Ok(FunctionId::new(index)) } else { Err(Fault::BadCall) })
    }

    /// Gives the call at which the state is its result, and returns the place at which the caller goes on.
    #[inline(always)]
    pub(super) fn after_call(&mut self, returned: Option<(Value, Width)>) -> Pc {
        let Step::Do(Op::Call { result, .. }, next) = *self.current_step() else {
            unreachable!("the frame below a call's is at the call")
        };
        if let Some(var) = result {
            let fitting = returned.filter(|&(_, width)| width == self.width_of(var));
            *self.register(Register::of(var)) = fitting.map_or(Value::Forgotten, |(value, _)| value);
        }
        self.code.start(self.state.frame().function, next)
    }

    fn other(&mut self, operands: &[Register]) -> Result<(), Pause> {
        let op = match self.current_step() {
            Step::Do(op, _) => op,
            Step::Stop(stop) => return Err(self.stop(stop)),
            Step::Branch(..) | Step::Return(_) => unreachable!("these have their own instructions"),
        };
        let values: SmallVec<[Value; 3]> = operands.iter().map(|&operand| *self.register(operand)).collect();
        if self.precision.smashes_arrays && self.operate_smashed(op, &values)? {
            return Ok(());
        }
        let (var, value) = match (op, &values[..]) {
            (&Op::Choose(var, ref choice), _) => {
                (var, self.choose(choice, values.first().copied(), self.width_of(var))?)
            }
            (&Op::Float(var, op, ref operands), _) => {
                (var, self.float(op, &values, [operands[0].width(), self.width_of(var)])?)
            }
            (&Op::Allocate { result, storage, ref layout, .. }, &[size, alignment]) => {
                (result, self.allocate(size, alignment, storage, layout.as_deref())?)
            }
            (&Op::Concretise(var, _), &[value]) => (var, self.concretise(value, self.width_of(var))?),
            (&Op::Room(var, _), &[address]) => (var, self.room(address)?),
            (&Op::Test(var, ref condition), _) => {
                (var, Known(self.violation(condition, &values)?.is_none().into()))
            }
            (Op::Check(condition), _) => {
                return self
                    .violation(condition, &values)?
                    .map_or(Ok(()), |fault| Err(self.undefined(fault)));
            }
            (Op::Copy { .. }, &[to, from, size]) => return self.copy(to, from, size),
            (Op::Fill { .. }, &[to, byte, size]) => return self.fill(to, byte, size),
            (Op::Havoc(_, Extent::Bytes(_)), &[to, size]) => return self.havoc(to, size, None),
            (Op::Havoc(_, Extent::Prefix { .. }), &[to, count, most]) => {
                return self.havoc(to, most, Some(count));
            }
            (&Op::Havoc(_, Extent::Reachable(pointee, _)), &[to, most]) => {
                return self.havoc_reachable(to, pointee, most);
            }
            (Op::Free(_), &[address]) => return self.free(address),
            (Op::Earn(_), &[amount]) => return self.earn(amount),
            (&Op::Mark(marks), _) => {
                self.block.marks |= marks;
                return Ok(());
            }
            (&Op::Expire(slot), _) => {
                self.expire(slot);
                return Ok(());
            }
            _ => unreachable!("the monitor's pass has run, and the rest have their own instructions"),
        };
        *self.register(Register::of(var)) = value;
        Ok(())
    }

    fn stop(&mut self, stop: &Stop) -> Pause {
        Pause::Halt(match *stop {
            Stop::Goal => Halt::Goal,
            Stop::Miss => Halt::Miss,
            Stop::Reason(reason) => {
                let ended = self
                    .stop_reasons
                    .iter()
                    .position(|it| it.0 == StopReason::End)
                    .filter(|_| reason == StopReason::End);
                let position = super::user_position(self.program, self.stack());
                Halt::Stopped(StopId::new(
                    ended.unwrap_or_else(|| self.stop_reasons.insert_full((reason, position)).0),
                ))
            }
            Stop::Unmodelled(ref what) => return self.give_up(Cause::Construct(what.clone())),
        })
    }

    fn earn(&mut self, amount: Value) -> Result<(), Pause> {
        let amount = self.exact(amount, RealRange::Reward)?;
        self.block.earned += amount;
        Ok(())
    }
}
