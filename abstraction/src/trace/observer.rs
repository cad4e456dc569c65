//! What a person wants to know of a moment in a concrete run.

use frontend::cfg::{FunctionId, Kind, Program, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Integer, NamedValue, TraceStep};
use crate::execute::{Interpreter, Value, Working, user_position};
use crate::state::{ScalarId, name, scalar_ids};

/// Follows one run, and tells of each value once.
pub(super) struct Observer {
    /// The variables on which the property may depend.
    relevant: FxHashSet<ScalarId>,
    known: FxHashMap<ScalarId, u64>,
}

impl Observer {
    /// For an interpreter at the start of its run.
    pub(super) fn new(interpreter: &Interpreter, relevant: &FxHashSet<String>) -> Self {
        let initial = |(index, value): (usize, &Value)| match *value {
            Value::Known(bits) => Some(((None, index), bits)),
            _ => None,
        };
        Self {
            relevant: scalar_ids(interpreter.program)
                .filter(|&id| relevant.contains(&name(interpreter.program, id)))
                .collect(),
            known: interpreter.state.registers[..interpreter.program.globals.len()]
                .iter()
                .enumerate()
                .filter_map(initial)
                .collect(),
        }
    }

    /// Records that `var` holds `bits` without reporting it, as for a variable that is not yet initialised.
    pub(super) fn overlook(&mut self, function: FunctionId, var: Var, bits: u64) {
        if let Var::Local(id) = var {
            self.known.insert((Some(function), id.index()), bits);
        }
    }

    pub(super) fn step(&mut self, at: &Interpreter, in_detail: bool) -> TraceStep {
        let (program, state) = (at.program, &at.state);
        let position = user_position(program, at.stack());
        let file = program.files[position.file].clone();
        let (calls, changes) = if in_detail {
            (calls(program, state), self.changes(program, state))
        } else {
            Default::default()
        };
        TraceStep { file, line: position.line, calls, changes }
    }

    /// The line and the calls, but no values. Any changed values are reported at the next step.
    pub(super) fn place(&mut self, at: &Interpreter) -> TraceStep {
        TraceStep { calls: calls(at.program, &at.state), ..self.step(at, false) }
    }

    /// Of the relevant globals, and of the locals of every function that is under way.
    fn changes(&mut self, program: &Program, state: &Working) -> Vec<NamedValue> {
        let own =
            state.running_frames().iter().rev().filter(|frame| program.functions[frame.function].is_own());
        let innermost = own.clone().next().map(|frame| frame.function);
        // Of a function that has called itself, just the latest call is told of.
        let mut seen = FxHashSet::default();
        let locals = own.filter(|frame| seen.insert(frame.function)).flat_map(|frame| {
            let values =
                program.functions[frame.function].locals.iter().zip(&state.registers[frame.first_local..]);
            values.enumerate().map(|(index, held)| ((Some(frame.function), index), held))
        });
        let globals = program.globals.iter().map(|global| &global.variable).zip(&state.registers).enumerate();
        let globals =
            globals.map(|(index, held)| ((None, index), held)).filter(|it| self.relevant.contains(&it.0));

        let mut changes: Vec<(bool, &str, NamedValue)> = vec![];
        for (id, (variable, &value)) in globals.chain(locals) {
            let Value::Known(bits) = value else { continue };
            if variable.kind != Kind::Integer
                || variable.name.starts_with('%')
                || self.known.insert(id, bits) == Some(bits)
            {
                continue;
            }
            let plain = variable.name.split('#').next().unwrap_or_default();
            // An argument often has its parameter's name.
            if changes.iter().all(|(_, other, held)| (*other, held.value.bits) != (plain, bits.into())) {
                let caller = id.0.filter(|_| id.0 != innermost).map(|id| &program.functions[id].name);
                let name = caller.map_or(plain.into(), |caller| format!("{caller}::{plain}"));
                let value = Integer { bits: bits.into(), width: variable.width, signed: variable.signed };
                changes.push((!self.relevant.contains(&id), plain, NamedValue { name, value }));
            }
        }
        changes.sort_by_key(|&(is_irrelevant, ..)| is_irrelevant);
        changes.into_iter().map(|(.., held)| held).collect()
    }
}

fn calls(program: &Program, state: &Working) -> Vec<String> {
    let functions: Vec<_> =
        state.running_frames().iter().map(|frame| &program.functions[frame.function]).collect();
    let shown = functions.iter().rposition(|function| function.is_own()).map_or(0, |last| last + 2);
    let names = functions.iter().take(shown).map(|function| &function.name);
    names.filter(|name| !name.starts_with('%')).cloned().collect()
}
