//! One step of the machine: control flow, calls and floating-point operations.

use frontend::cfg::{Base, Callee, Expr, Fault, FloatOp, LocalId, Number, Op, Step, Stop, Var, Width};
use smallvec::SmallVec;

use super::memory::Contents;
use super::state::{State, Value};
use super::{Cause, Machine, Pause, Target};
use crate::term::TermId;

impl<'a> Machine<'a> {
    /// Sets up the state in which the program starts.
    pub(super) fn initialise(&mut self) -> Result<(), Pause> {
        let program = self.program;
        self.state = State::default();
        self.state.scalars.resize(program.globals.len(), Value::Forgotten);
        self.state.objects.resize_with(program.statics.len(), Contents::default);
        self.state.push_frame(program, program.start, program.functions[program.start].entry);
        for (id, global) in program.globals.iter_enumerated() {
            *self.state.variable(Var::Global(id)) = self.fetch(&global.initial)?;
        }
        for (id, declared) in program.statics.iter_enumerated() {
            let region = self.region(self.address_of(Base::Static(id))).expect("statics are always live");
            self.write(region, 0..region.size, |_, _| TermId::of_byte(0));
            for (offset, expr) in &declared.initial {
                let value = self.fetch(expr)?;
                self.write_value(region, *offset, value, expr.width());
            }
        }
        Ok(())
    }

    pub(super) fn current_step(&self) -> &'a Step {
        let frame = self.state.frame();
        &self.program.functions[frame.function].nodes[frame.node].step
    }

    /// Takes one step, and says whether it jumped backwards. Every cycle of nodes has such a jump.
    pub(super) fn step(&mut self) -> Result<bool, Pause> {
        let next = match self.current_step() {
            Step::Do(op, next) => {
                self.perform(op)?;
                if matches!(op, Op::Call { .. }) {
                    return Ok(false);
                }
                *next
            }
            Step::Branch(condition, then, otherwise) => {
                *if self.holds(condition)? { then } else { otherwise }
            }
            Step::Return(value) => return self.leave(value.as_ref()),
            Step::Stop(Stop::Goal) => return Err(Pause::Stop(Target::Goal)),
            Step::Stop(Stop::Miss) => return Err(Pause::Stop(Target::Miss)),
            Step::Stop(Stop::Unmodelled(what)) => return Err(self.give_up(Cause::Construct(what.clone()))),
        };
        Ok(std::mem::replace(&mut self.state.frame_mut().node, next) >= next)
    }

    fn holds(&mut self, condition: &Expr) -> Result<bool, Pause> {
        let value = self.evaluate(condition)?;
        Ok(self.require(0, value)? == 1)
    }

    pub(super) fn width_of(&self, var: Var) -> Width {
        self.program.variable(self.state.frame().function, var).width
    }

    fn perform(&mut self, op: &'a Op) -> Result<(), Pause> {
        let (var, value) = match op {
            Op::Assign(var, expr) => (var, self.fetch(expr)?),
            Op::Choose(var, choice) => (var, self.choose(choice, self.width_of(*var))?),
            Op::Float(var, op, operands) => (var, self.float(*op, operands, self.width_of(*var))?),
            Op::Load(var, address) => (var, self.load(address, self.width_of(*var))?),
            Op::Allocate(var, size, storage, layout) => {
                (var, self.allocate(size, *storage, layout.as_deref())?)
            }
            Op::Room(var, address) => (var, self.room(address)?),
            Op::Skip => return Ok(()),
            Op::Store { address, value } => return self.store(address, value),
            Op::Copy { to, from, size } => return self.copy(to, from, size),
            Op::Fill { to, byte, size } => return self.fill(to, byte, size),
            Op::Havoc(address, extent) => return self.havoc(address, extent),
            Op::Free(address) => return self.free(address),
            Op::Check(condition, fault) => {
                return if self.holds(condition)? { Ok(()) } else { Err(self.undefined(*fault)) };
            }
            Op::Earn(amount) => return self.earn(amount),
            Op::Call { callee, arguments, .. } => return self.call(callee, arguments),
        };
        *self.state.variable(*var) = value;
        Ok(())
    }

    fn call(&mut self, callee: &Callee, arguments: &[Expr]) -> Result<(), Pause> {
        let id = match callee {
            Callee::Direct(id) => *id,
            Callee::Pointer(address) => {
                let address = self.evaluate(address)?;
                let address = self.require(0, address)?;
                let fault = if address == 0 { Fault::NullPointer } else { Fault::BadCall };
                self.function_at(address).ok_or_else(|| self.undefined(fault))?
            }
        };
        let function = &self.program.functions[id];
        let fits =
            |(&parameter, argument): (&LocalId, &Expr)| function.locals[parameter].width == argument.width();
        if arguments.len() < function.parameters.len() || !function.parameters.iter().zip(arguments).all(fits)
        {
            return Err(self.undefined(Fault::BadCall));
        }
        if self.state.frames.iter().filter(|frame| frame.function == id).count() >= self.precision.max_depth {
            return Err(self.give_up(Cause::TooDeep));
        }
        let arguments = &arguments[..function.parameters.len()];
        let values: SmallVec<[Value; 8]> =
            arguments.iter().map(|expr| self.fetch(expr)).collect::<Result<_, _>>()?;
        self.state.push_frame(self.program, id, function.entry);
        for (&parameter, value) in function.parameters.iter().zip(values) {
            *self.state.variable(Var::Local(parameter)) = value;
        }
        Ok(())
    }

    /// A return counts as a jump backwards, so that a vast tree of calls also ends its block.
    fn leave(&mut self, returned: Option<&Expr>) -> Result<bool, Pause> {
        let value = returned.map_or(Ok(Value::Forgotten), |expr| self.fetch(expr))?;
        self.state.pop_frame();
        let Step::Do(Op::Call { result, .. }, next) = *self.current_step() else {
            unreachable!("the frame below a call's is at the call")
        };
        if let Some(var) = result {
            let fits = returned.is_some_and(|expr| expr.width() == self.width_of(var));
            *self.state.variable(var) = if fits { value } else { Value::Forgotten };
        }
        self.state.frame_mut().node = next;
        Ok(true)
    }

    fn earn(&mut self, amount: &Expr) -> Result<(), Pause> {
        let amount = self.fetch(amount)?;
        let amount = self.exact(amount)?;
        if amount < 0.into() {
            return Err(self.undefined(Fault::NegativeReward));
        }
        self.block.earned += amount;
        Ok(())
    }

    fn float(&mut self, op: FloatOp, operands: &[Expr], width: Width) -> Result<Value, Pause> {
        let mut values = [Value::Forgotten; 2];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = if op.takes_integer() { self.known_integer(operand)? } else { self.fetch(operand)? };
        }
        if let Some(&result) = self.float_results.get(&(op, width, values)) {
            return Ok(result);
        }
        let number = |&value: &Value| match value {
            Value::Known(bits, width) if op.takes_integer() => Some(Number::Integer(bits.into(), width)),
            Value::Term(term) if op.takes_integer() => {
                Some(Number::Integer(self.terms.as_constant(term)?, self.terms.width(term)))
            }
            _ => self.as_real(value).map(Number::Real),
        };
        let numbers: Option<Vec<Number>> = values[..operands.len()].iter().map(number).collect();
        let result = match numbers.and_then(|numbers| op.apply(&numbers, width)) {
            Some(Number::Integer(bits, _)) => Value::constant(&mut self.terms, bits, width),
            Some(Number::Real(real)) => Value::Term(self.terms.of_real(&real)),
            None => return self.unknown(Cause::Float, width).map(Value::Term),
        };
        self.float_results.insert((op, width, values), result);
        Ok(result)
    }

    /// The value of `expr`, as a constant if the values that it can have are few.
    fn known_integer(&mut self, expr: &Expr) -> Result<Value, Pause> {
        let value = self.evaluate(expr)?;
        Ok(self.ask(0, value, 0)?.map_or(value, |bits| Value::Known(bits, expr.width())))
    }
}
