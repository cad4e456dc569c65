//! The calls of a concrete run that are made just to be seen in it.

use frontend::cfg::{FunctionId, Kind, Program};
use index_vec::IndexVec;

use super::{TraceStep, Traced};
use crate::execute::{Cell, Interpreter, Value};

const NAMES: [&str; 3] = ["qprover__trace", "qprover__trace_fields", "qprover__trace_bytes"];

/// Whether each function is such a one.
pub(super) fn functions(program: &Program) -> IndexVec<FunctionId, bool> {
    program.functions.iter().map(|function| function.library && NAMES.contains(&&*function.name)).collect()
}

pub(super) fn has_just_started(at: &Interpreter) -> bool {
    at.stack().next_back().is_some_and(|(function, node)| at.program.functions[function].entry == node)
}

/// The running call, by its arguments.
pub(super) fn call(at: &Interpreter, step: Option<TraceStep>, picks: usize) -> Traced {
    let frame = at.state.frame();
    let function = &at.program.functions[frame.function];
    let arguments = function.parameters.iter().map(|it| at.state.registers[frame.first_local + it.index()]);
    let mut arguments: Vec<Value> = arguments.collect();
    let has_bytes = function.parameters.iter().any(|&it| function.locals[it].kind == Kind::Pointer);
    let bytes = has_bytes.then(|| {
        let mut cells: Vec<Cell> = vec![];
        if let (Some(Value::Known(size)), Some(Value::Pointer(object, start))) =
            (arguments.pop(), arguments.pop())
        {
            at.memory.read(at.state.objects[object].contents, start..start + size, &mut cells);
        }
        // A byte of an address, or one that was never written, shows as 0.
        cells.into_iter().map(|cell| u8::try_from(cell.0).unwrap_or(0)).collect()
    });
    let number = |value| if let Value::Known(bits) = value { bits } else { 0 };
    Traced { numbers: arguments.into_iter().map(number).collect(), bytes, step, picks }
}
