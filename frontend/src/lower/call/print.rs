//! `printf` and its kin, which read their arguments. Their text goes nowhere.

use crate::cfg::{Condition, Conversion, Expr, Fault, conversions};
use crate::lower::bits::FALSE;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};

/// Which argument of the function is its format, if it prints.
pub(super) fn format_index(name: &str) -> Option<usize> {
    Some(match name {
        "printf" | "warn" | "warnx" => 0,
        "fprintf" | "dprintf" | "syslog" | "__printf_chk" => 1,
        "__fprintf_chk" | "__dprintf_chk" | "__syslog_chk" => 2,
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// A format that is a literal is read now, so that the numbers which it prints can be sliced away.
    pub(super) fn print(&mut self, format: Expr, arguments: Vec<Value>) -> Result<()> {
        if format.as_constant() == Some(0) {
            return Ok(());
        }
        let Some(text) = self.literal_at(&format) else {
            let passed_on = self.frame.varargs.clone().filter(|_| self.frame.wrapper);
            let packed = passed_on.map_or_else(|| self.pack_variadic(arguments.into_iter()), Ok)?;
            self.check(Condition::Format(format, packed));
            return Ok(());
        };
        let uses =
            conversions(text.as_bytes()).inspect_err(|&what| self.graph.give_up(what)).unwrap_or_default();
        if uses.len() > arguments.len() {
            self.require(FALSE, Fault::BadCall);
        }
        let mut precision = None;
        for (conversion, argument) in uses.into_iter().zip(arguments) {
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
