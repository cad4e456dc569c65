//! `printf` and its kin, which read their arguments. Their text goes nowhere.

use crate::cfg::{COUNT_CONVERSION, Condition, Conversion, Expr, Fault, Var, conversions, mask};
use crate::lower::bits::{FALSE, TRUE, and, nonzero};
use crate::lower::link::{Home, SymbolId};
use crate::lower::place::Place;
use crate::lower::prescan::Hook;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::Signature;

/// What the arguments of such a function mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Printer {
    /// The index of the format.
    pub(super) format: usize,
    /// Whether a `va_list` follows the format.
    takes_list: bool,
    first: First,
}

/// The meaning of the first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum First {
    Other,
    Stream,
    Descriptor,
    /// The program exits with it.
    Status,
    /// So it does, unless that is 0.
    StatusOrZero,
}

impl Printer {
    pub(super) fn named(name: &str) -> Option<Self> {
        let checked = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
        let name = checked.unwrap_or(name);
        let (format, first) = match name.strip_prefix('v').unwrap_or(name) {
            "printf" | "warn" | "warnx" => (0, First::Other),
            "syslog" => (1, First::Other),
            "dprintf" => (1, First::Descriptor),
            "fprintf" => (1, First::Stream),
            "err" | "errx" => (1, First::Status),
            _ if name == "error" => (2, First::StatusOrZero),
            _ if name == "error_at_line" => (4, First::StatusOrZero),
            _ => return None,
        };
        Some(Self {
            format: format + usize::from(checked.is_some()),
            takes_list: name.starts_with('v'),
            first,
        })
    }

    pub(super) fn is_declared_by(self, signature: &Signature) -> bool {
        signature.parameters.get(self.format).is_some_and(|format| format.pointee().is_some())
    }
}

impl Lowerer<'_> {
    pub(super) fn print(
        &mut self,
        name: &str,
        printer: Printer,
        given: Vec<Value>,
        used: bool,
    ) -> Result<Value> {
        let wanted = printer.format + 1 + usize::from(printer.takes_list);
        if given.len() < wanted {
            return Err(self.wrong_count(&format!("`{name}`"), wanted, given.len()));
        }
        let (int, first) = (self.target.int(), given[0].clone());
        let succeeds = match printer.first {
            First::Stream => self.write_to(first.clone())?,
            First::Descriptor if used && !matches!(first.as_integer(), Some(1 | 2)) => {
                nonzero(self.unmodelled(&int, format!("whether `{name}` fails")).expr)
            }
            _ => TRUE,
        };
        let format = self.convert(given[printer.format].clone(), &self.target.pointer())?;
        let rest = &given[printer.format + 1..];
        let uses = self.literal_at(&format.expr).map(|text| conversions(text.as_bytes()));
        let counts = match &uses {
            Some(uses) => *uses == Err(COUNT_CONVERSION),
            None => self.linker.has(Hook::Counting),
        };
        let mut length = self.zero(&int).expr;
        if counts || used && name.contains("printf") {
            let packed = Value::new(self.packed(printer, rest)?, self.target.pointer());
            length = self.call_library("__qprover_print", vec![format, packed])?.expr;
        } else if let Some(uses) = uses.filter(|_| !printer.takes_list) {
            let uses = uses.inspect_err(|&what| self.graph.give_up(what)).unwrap_or_default();
            self.read_printed(uses, rest)?;
        } else if format.expr.as_constant() != Some(0) {
            let packed = self.packed(printer, rest)?;
            self.check(Condition::Format(format.expr, packed));
        }
        if let First::Status | First::StatusOrZero = printer.first {
            let status = self.convert(first, &int)?;
            let exits =
                nonzero(if printer.first == First::Status { self.word(1) } else { status.expr.clone() });
            let returns = self.graph.split(exits);
            self.call_library("exit", vec![status])?;
            self.graph.enter(returns);
        }
        // The mask shows that the length is not negative, so a test for failure does not depend on it.
        let width = length.width();
        let length = and(length, Expr::Const(mask(width - 1), width));
        Ok(Value::new(Expr::ite(succeeds, length, Expr::constant(u128::MAX, width)), int))
    }

    fn is_standard_output(&self, stream: &Value) -> bool {
        let Expr::Var(Var::Global(id), _) = stream.expr else { return false };
        let owner = self.linker.owner(Home::Global(id));
        owner.is_some_and(|id| matches!(self.linker.symbols[id].name, "stdout" | "stderr"))
    }

    /// Whether this is a call of a node's `fprintf`, which can write to files, for `stdout` or `stderr`.
    pub(super) fn prints_nowhere(&self, id: SymbolId, arguments: &[Value]) -> bool {
        let symbol = &self.linker.symbols[id];
        symbol.is_own()
            && !self.is_users(id)
            && Printer::named(symbol.name).is_some_and(|printer| printer.first == First::Stream)
            && arguments.first().is_some_and(|stream| self.is_standard_output(stream))
    }

    /// The condition that a stream takes output, as the standard ones do.
    fn write_to(&mut self, stream: Value) -> Result<Expr> {
        if self.is_standard_output(&stream) {
            self.check(Condition::Readable(stream.expr, self.word(1)));
            return Ok(TRUE);
        }
        Ok(nonzero(self.call_library("__qprover_write_to", vec![stream])?.expr))
    }

    /// The address of the arguments that follow the format.
    fn packed(&mut self, printer: Printer, rest: &[Value]) -> Result<Expr> {
        if printer.takes_list {
            let list = self.convert(rest[0].clone(), &self.target.pointer())?;
            if self.target.va_list_is_pointer() {
                return Ok(list.expr);
            }
            return Ok(self.load(&Place::at(list.expr, self.target.pointer()))?.expr);
        }
        let passed_on = self.frame.varargs.clone().filter(|_| self.frame.wrapper);
        passed_on.map_or_else(|| self.pack_variadic(rest.iter().cloned()), Ok)
    }

    /// A format that is a literal is read now, so that the numbers which it prints can be sliced away.
    fn read_printed(&mut self, uses: Vec<Conversion>, arguments: &[Value]) -> Result<()> {
        if uses.len() > arguments.len() {
            self.require(FALSE, Fault::BadCall);
        }
        let mut precision = None;
        for (conversion, argument) in uses.into_iter().zip(arguments.iter().cloned()) {
            match conversion {
                Conversion::Value | Conversion::LongDouble => {}
                Conversion::Precision => precision = Some(self.convert(argument, &self.target.size())?.expr),
                Conversion::String(_) if argument.ty.pointee().is_none() => {
                    self.require(FALSE, Fault::BadCall)
                }
                Conversion::String(most) => {
                    let most = precision.take().unwrap_or(self.word(most.unwrap_or(u64::MAX)));
                    if self.literal_at(&argument.expr).is_none() {
                        self.check(Condition::Terminated(argument.expr, most));
                    }
                }
            }
        }
        Ok(())
    }
}
