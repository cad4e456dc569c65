//! Functions with no body and no model, whose effects the adversary picks.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::cfg::{Callee, Choice, Expr, Extent, Kind, Op, Pointee, PointeeId, Role, Storage, Var};
use crate::lower::bits::{equals, nonzero, offset};
use crate::lower::link::SymbolId;
use crate::lower::monitor::Event;
use crate::lower::value::{Origin, Value};
use crate::lower::{Lowerer, Result};
use crate::types::{Length, Record, Shape, Signature, Type};

/// The size of the fresh object behind a result whose type gives none: a string, or a `void *`.
const BUFFER_SIZE: u64 = 256;
/// Of an array in a struct, the types of the pointers in so many elements are noted.
const MOST_ELEMENTS: u64 = 16;

/// What the calls of such functions share.
#[derive(Default)]
pub(in crate::lower) struct Outside {
    /// The structs that have been described, each with whether it is `const`.
    records: FxHashMap<(*const Record, bool), PointeeId>,
}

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
            self.labelled(name, Role::Stop, |this| {
                this.observe(Event::Stop(crate::cfg::StopReason::NoReturn))
            })?;
            return Ok(self.zero(&signature.result));
        }
        self.assume(format!(
            "`{name}` has no body, so the adversary picks its result, `errno` and what it can write through its arguments"
        ));
        let arguments = arguments.into_iter().filter(|argument| argument.ty.kind() != Kind::Float);
        let arguments: Vec<Value> = arguments.collect();
        for (index, argument) in arguments.iter().enumerate() {
            self.labelled(name, Role::Argument(index), |this| this.overwrite_reachable(argument));
        }
        self.labelled(name, Role::Errno, Self::havoc_errno)?;
        let pointee = signature.result.pointee();
        let fits = |&(_, argument): &(u32, &Value)| {
            let fits =
                |(own, wanted): (&Type, &Type)| own.matches(wanted) || own.is_void() || wanted.is_void();
            argument.expr.as_constant().is_none() && argument.ty.pointee().zip(pointee).is_some_and(fits)
        };
        let (indices, returned): (Vec<u32>, Vec<&Value>) = (0..).zip(&arguments).filter(fits).unzip();
        let bits = indices.into_iter().filter_map(|index| 1_u32.checked_shl(index)).sum();
        let role = if pointee.is_some() { Role::Pointer(bits) } else { Role::Result };
        let result = self.labelled(name, role, |this| match pointee {
            _ if !used => this.zero(&signature.result),
            Some(pointee) => {
                Value::new(this.pointer_result(name, pointee, &returned), signature.result.clone())
            }
            None => this.pick(&signature.result, Choice::Any),
        });
        let havoc_function =
            self.linker.names.havoc_function.unwrap_or_else(|| self.new_function("%outside"));
        self.linker.names.havoc_function = Some(havoc_function);
        self.graph.emit(Op::Call {
            result: None,
            callee: Callee::Direct(havoc_function),
            arguments: Vec::new(),
        });
        self.called_library()?;
        Ok(result)
    }

    pub(super) fn havoc_errno(&mut self) -> Result<()> {
        self.errno().map(|errno| self.havoc(&errno))
    }

    /// Lets the adversary pick what can be reached from a value. An integer may be a pointer that was cast.
    pub(in crate::lower) fn overwrite_reachable(&mut self, value: &Value) {
        let pointee = match &value.ty.shape {
            _ if value.expr.as_constant().is_some() || value.expr.width() != self.target.pointer_width() => {
                return;
            }
            Shape::Pointer(pointee, _) => self.describe_pointee(pointee),
            Shape::Record(_) => self.describe_pointee(&value.ty.clone().qualified(true, false)),
            _ => PointeeId::VOID,
        };
        let most = if let Origin::Within(left) = &value.origin { left.clone() } else { self.word(u64::MAX) };
        self.graph.emit(Op::Havoc(value.expr.clone(), Extent::Reachable(pointee, most)));
    }

    fn describe_pointee(&mut self, ty: &Type) -> PointeeId {
        let key = ty.record().map(|record| (Rc::as_ptr(record), ty.constant));
        if let Some(&known) = key.and_then(|key| self.outside.records.get(&key)) {
            return known;
        }
        let mut pointee = Pointee { size: ty.size(), constant: ty.is_read_only(), ..Pointee::default() };
        let id = self.program.pointees.push(pointee.clone());
        self.outside.records.extend(key.map(|key| (key, id)));
        self.describe_parts(&mut pointee, 0, ty);
        self.program.pointees[id] = pointee;
        id
    }

    /// What one member of a union forbids, another may allow, so nothing is noted of those.
    fn describe_parts(&mut self, whole: &mut Pointee, start: u64, ty: &Type) {
        if ty.is_read_only() && !whole.constant {
            whole.constant_parts.push(start..start + ty.size().unwrap_or(0));
        }
        match &ty.shape {
            Shape::Pointer(pointee, _) => whole.pointers.push((start, self.describe_pointee(pointee))),
            Shape::Array(element, Length::Fixed(count)) if element.kind() == Kind::Pointer => {
                for index in 0..MOST_ELEMENTS.min(*count) {
                    self.describe_parts(whole, start + index * element.size().unwrap_or(0), element);
                }
            }
            Shape::Record(record) if !record.union => {
                for member in record.members().iter().filter(|member| member.bits.is_none()) {
                    self.describe_parts(whole, start + member.offset, &member.ty);
                }
            }
            _ => {}
        }
    }

    /// Null, one of the arguments that may be `returned`, or an object of the function's own, which may be an earlier result.
    fn pointer_result(&mut self, name: &str, pointee: &Type, returned: &[&Value]) -> Expr {
        let size = pointee.size().filter(|&size| size > 1);
        if size.is_none() && pointee.record().is_none() {
            self.assume(format!(
                "a buffer that `{name}` returns has {BUFFER_SIZE} bytes, of which the last is 0"
            ));
        }
        let width = self.target.pointer_width();
        let (result, done) = (self.graph.temporary(width, Kind::Pointer), self.graph.node());
        let count = Expr::Const(2 + returned.len() as u128, self.target.int().width(&self.target));
        let which = self.graph.choose(&self.target.int(), Choice::Ndet(count));
        self.graph.emit(Op::Assign(result, self.word(0)));
        let null = self.graph.split(nonzero(which.clone()));
        self.graph.join([null], done);
        for (index, argument) in (2..).zip(returned) {
            let other = self.graph.split(equals(which.clone(), index));
            self.graph.emit(Op::Assign(result, argument.expr.clone()));
            self.graph.jump(done);
            self.graph.at = other;
        }
        self.own_object(result, pointee, size);
        self.graph.enter(done);
        Expr::Var(result, width)
    }

    fn own_object(&mut self, result: Var, pointee: &Type, known_size: Option<u64>) {
        let layout = pointee.record().and(known_size).map(|_| Box::new(pointee.layout()));
        let (size, alignment) =
            (self.word(known_size.unwrap_or(BUFFER_SIZE)), self.word(pointee.align(&self.target)));
        let address = Expr::Var(result, size.width());
        self.graph.emit(Op::Allocate {
            result,
            size: size.clone(),
            alignment,
            storage: Storage::Foreign,
            layout,
        });
        self.graph.emit(Op::Havoc(address.clone(), Extent::Bytes(size)));
        if known_size.is_none() {
            self.graph
                .emit(Op::Store { address: offset(address, BUFFER_SIZE - 1), value: Expr::Const(0, 8) });
        }
    }
}
