//! Functions with no body and no model, whose effects the adversary picks.

use crate::cfg::{Base, Choice, Expr, Extent, Kind, Op, Role, Step, Storage};
use crate::lower::bits::{base_of, offset, word};
use crate::lower::link::SymbolId;
use crate::lower::value::{Origin, Value};
use crate::lower::{Lowerer, Result};
use crate::types::{Signature, Type};

/// The size of the fresh object behind a result whose type gives none: a string, or a `void *`.
const BUFFER_SIZE: u64 = 256;

impl Lowerer<'_> {
    pub(super) fn bodiless(
        &mut self,
        id: SymbolId,
        signature: &Signature,
        arguments: Vec<Value>,
        used: bool,
    ) -> Result<Value> {
        let name = self.linker.symbols[id].name;
        if self.linker.symbols[id].noreturn {
            self.assume(format!("`{name}` has no body and does not return, so it stops the run"));
            self.labelled(name, Role::Stop, |this| this.graph.end(Step::Stop(this.watch.blocked())));
            return Ok(Value::zero(&signature.result));
        }
        self.assume(format!(
            "`{name}` has no body, so the adversary picks its result, `errno` and what it can write through its arguments"
        ));
        for (index, argument) in arguments.into_iter().filter(|it| it.ty.kind() != Kind::Float).enumerate() {
            self.labelled(name, Role::Argument(index), |this| this.overwrite_pointee(argument));
        }
        let errno = self.errno()?;
        self.labelled(name, Role::Errno, |this| this.scramble(&errno));
        let pointee = signature.result.pointee();
        let role = if pointee.is_some() { Role::Pointer } else { Role::Result };
        let result = self.labelled(name, role, |this| match pointee {
            _ if !used => Value::zero(&signature.result),
            Some(pointee) => Value::new(this.null_or_fresh(name, pointee), signature.result.clone()),
            None => this.pick(&signature.result, Choice::Any),
        });
        self.called_library()?;
        Ok(result)
    }

    fn overwrite_pointee(&mut self, argument: Value) {
        let Some(pointee) = argument.ty.pointee() else { return };
        if pointee.is_read_only() || pointee.signature().is_some() || argument.expr.as_constant() == Some(0) {
            return;
        }
        let constant = match base_of(&argument.expr) {
            Some(Base::Static(id)) => {
                let owner = self.linker.owner(crate::lower::link::Home::Static(id));
                self.program.statics[id].read_only
                    || owner.is_some_and(|o| self.linker.symbols[o].ty.is_read_only())
            }
            Some(Base::Function(_)) => true,
            _ => false,
        };
        let extent = match argument.origin {
            _ if constant => return,
            Origin::Within(left) => Extent::Bytes(left),
            _ => Extent::Pointee(pointee.size()),
        };
        self.graph.emit(Op::Havoc(argument.expr, extent));
    }

    fn null_or_fresh(&mut self, name: &str, pointee: &Type) -> Expr {
        let size = pointee.size().filter(|&size| size > 1);
        if size.is_none() && pointee.record().is_none() {
            self.assume(format!(
                "a buffer that `{name}` returns has {BUFFER_SIZE} bytes, of which the last is 0"
            ));
        }
        let result = self.graph.temporary(64, Kind::Pointer);
        self.graph.emit(Op::Assign(result, word(0)));
        let fresh = self.graph.choose(&Type::BOOL, Choice::Any).resized(1);
        let null = self.graph.split(fresh);
        let layout = pointee.record().and(size).map(|_| Box::new(pointee.layout()));
        self.graph.emit(Op::Allocate(result, word(size.unwrap_or(BUFFER_SIZE)), Storage::Heap, layout));
        if size.is_none() {
            let address = offset(Expr::Var(result, 64), BUFFER_SIZE - 1);
            self.graph.emit(Op::Store { address, value: Expr::Const(0, 8) });
        }
        self.graph.enter(null);
        Expr::Var(result, 64)
    }
}
