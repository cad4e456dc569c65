//! From expressions of the CFG to terms.

use frontend::cfg::{Expr, GlobalId, Var, Width};

use super::{TermId, Terms};

impl Terms {
    /// The term for an expression over integer globals, with what `global` gives for each of those.
    pub(crate) fn of_expr(
        &mut self,
        expr: &Expr,
        global: &mut dyn FnMut(&mut Self, GlobalId, Width) -> TermId,
    ) -> Option<TermId> {
        let mut operand = |expr| self.of_expr(expr, global);
        Some(match expr {
            &Expr::Const(bits, width) => self.constant(bits, width),
            &Expr::Var(Var::Global(id), width) => global(self, id, width),
            Expr::Var(Var::Local(_), _) | Expr::Real(_) | Expr::Address(..) => return None,
            Expr::Not(a) => operand(a).map(|a| self.not(a))?,
            Expr::Resize(a, width) => operand(a).map(|a| self.resize(a, *width))?,
            Expr::SignExtend(a, width) => operand(a).map(|a| self.sign_extend(a, *width))?,
            Expr::Binary(op, a, b) => operand(a).zip(operand(b)).map(|(a, b)| self.binary(*op, a, b))?,
            Expr::Ite(condition, a, b) => {
                let (condition, a, b) = (operand(condition)?, operand(a)?, operand(b)?);
                self.ite(condition, a, b)
            }
        })
    }
}
