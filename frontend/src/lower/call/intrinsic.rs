//! The library functions that C cannot express. Each call is replaced by its meaning.

use super::primitive::{PREFIX, is_primitive};
use super::print::Printer;
use crate::Target;
use crate::cfg::{BinaryOp, Choice, Condition, Expr, Kind, Op, Role, StopReason, Storage};
use crate::lower::bits::{and, base_of, below, equals};
use crate::lower::monitor::Event;
use crate::lower::prescan::Hook;
use crate::lower::system::Ending;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Rank, Shape, Signature, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Intrinsic {
    Coin,
    Ndet,
    Uniform,
    Rand,
    Random,
    Drand48,
    Reward,
    NamedReward,
    Nondet,
    Assume,
    Assert,
    Error,
    Abort,
    Exit,
    ExitAtOnce,
    Copy,
    Move,
    Fill,
    Malloc,
    Calloc,
    Alloca,
    Free,
    SetJump,
    SignalSetJump,
    LongJump,
    ErrnoLocation,
    Print(Printer),
    Concurrent,
}

impl Intrinsic {
    /// With the prefix `__qprover_builtin_`, it is the intrinsic even if the program defines the name.
    fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("__qprover_builtin_").unwrap_or(name) {
            "coin" => Self::Coin,
            "ndet" => Self::Ndet,
            "uniform" => Self::Uniform,
            "rand" => Self::Rand,
            "random" => Self::Random,
            "drand48" => Self::Drand48,
            "reward" => Self::Reward,
            "named_reward" => Self::NamedReward,
            "__VERIFIER_assume" => Self::Assume,
            "assert" | "__VERIFIER_assert" => Self::Assert,
            "reach_error" | "__VERIFIER_error" => Self::Error,
            "__assert_fail" | "__assert_perror_fail" | "__assert" | "__assert_func" => Self::Error,
            "abort" => Self::Abort,
            "exit" => Self::Exit,
            "_exit" | "_Exit" => Self::ExitAtOnce,
            "memcpy" => Self::Copy,
            "memmove" => Self::Move,
            "memset" => Self::Fill,
            "malloc" => Self::Malloc,
            "calloc" => Self::Calloc,
            "alloca" => Self::Alloca,
            "free" => Self::Free,
            "setjmp" | "_setjmp" => Self::SetJump,
            "sigsetjmp" | "__sigsetjmp" => Self::SignalSetJump,
            "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => Self::LongJump,
            "__errno_location" => Self::ErrnoLocation,
            "fork" | "vfork" | "_Fork" | "forkpty" | "clone" | "pthread_create" | "thrd_create" => {
                Self::Concurrent
            }
            _ if let Some(printer) = Printer::named(name) => Self::Print(printer),
            _ => return nondet_suffix(name).map(|_| Self::Nondet),
        })
    }

    /// The types of the arguments that matter.
    fn parameters(self, target: &Target) -> Vec<Type> {
        let pointer = || target.pointer();
        match self {
            Self::Coin | Self::Reward => vec![Type::REAL],
            Self::NamedReward => vec![pointer(), Type::REAL],
            Self::Ndet | Self::Uniform | Self::Exit | Self::ExitAtOnce => vec![target.int()],
            Self::Assume | Self::Assert => vec![Type::BOOL],
            Self::Copy | Self::Move => vec![pointer(), pointer(), target.size()],
            Self::Fill => vec![pointer(), target.int(), target.size()],
            Self::Malloc | Self::Alloca => vec![target.size()],
            Self::Calloc => vec![target.size(), target.size()],
            Self::SignalSetJump | Self::LongJump => vec![pointer(), target.int()],
            Self::Free | Self::SetJump => vec![pointer()],
            _ => Vec::new(),
        }
    }
}

pub(in crate::lower) fn is_intrinsic(name: &str) -> bool {
    Intrinsic::named(name).is_some() || is_primitive(name)
}

/// Whether the function is an intrinsic whose meaning does not depend on types that the signature leaves open.
pub(in crate::lower) fn needs_no_types(name: &str, signature: &Signature) -> bool {
    match Intrinsic::named(name) {
        Some(Intrinsic::Print(printer)) => printer.format < signature.parameters.len(),
        intrinsic => intrinsic.is_some_and(|intrinsic| intrinsic.parameters(&Target::default()).is_empty()),
    }
}

/// Whether a program that declares the intrinsic like this means it, and not a function of its own with that name.
pub(super) fn is_meant(name: &str, signature: &Signature) -> bool {
    match Intrinsic::named(name) {
        Some(Intrinsic::Print(printer)) if signature.prototyped => printer.is_declared_by(signature),
        _ => true,
    }
}

fn nondet_suffix(name: &str) -> Option<&str> {
    name.strip_prefix("__VERIFIER_").unwrap_or(name).strip_prefix("nondet_")
}

/// The type that an undeclared `nondet_T` returns.
fn nondet_type(suffix: &str, target: &Target) -> Type {
    let unsigned = suffix.starts_with('u') || suffix == "size_t";
    let integer = |rank| target.integer(rank, !unsigned);
    let integer =
        match suffix.trim_start_matches("unsigned").trim_start_matches(['u', '_']).trim_end_matches("_t") {
            "bool" | "Bool" => return Type::BOOL,
            "float" => return Shape::float(32).into(),
            "double" => return target.double(),
            "pointer" => return target.pointer(),
            "size" => return target.size(),
            "char" if !unsigned => return target.char(),
            "char" | "schar" | "int8" | "8" => integer(Rank::Char),
            "short" | "int16" | "16" => integer(Rank::Short),
            "int32" | "32" => target.integer_of_size(4, !unsigned),
            "long" => integer(Rank::Long),
            "longlong" | "long_long" | "int64" | "64" => target.integer_of_size(8, !unsigned),
            "int128" => integer(Rank::Int128),
            _ => integer(Rank::Int),
        };
    integer.into()
}

impl Lowerer<'_> {
    /// `declared` is the result's type, if the program declares one.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        declared: Option<&Type>,
        given: Vec<Value>,
        used: bool,
    ) -> Result<Value> {
        let Some(intrinsic) = Intrinsic::named(name) else {
            return self.primitive(&name[PREFIX.len()..], given);
        };
        let ty = &declared.cloned().unwrap_or(self.target.int());
        if let Intrinsic::Print(printer) = intrinsic {
            return self.print(name, printer, given, used);
        }
        let parameters = intrinsic.parameters(&self.target);
        if given.len() < parameters.len()
            || given.len() > parameters.len()
                && parameters.first().is_some_and(|first| first.pointee().is_none())
        {
            return Err(self.wrong_count(&format!("`{name}`"), parameters.len(), given.len()));
        }
        let converted =
            given.into_iter().zip(&parameters).map(|(value, ty)| Ok(self.convert(value, ty)?.expr));
        let arguments = converted.collect::<Result<Vec<_>>>()?;
        let argument = |index: usize| arguments[index].clone();

        Ok(match intrinsic {
            Intrinsic::Coin => self.labelled(name, Role::Draw, |this| this.coin(argument(0)))?,
            Intrinsic::Ndet => {
                self.labelled(name, Role::Draw, |this| this.draw(name, argument(0), Choice::Ndet))?
            }
            Intrinsic::Uniform => {
                self.labelled(name, Role::Draw, |this| this.draw(name, argument(0), Choice::Uniform))?
            }
            Intrinsic::Rand | Intrinsic::Random => {
                self.take_for_random(name, "__qprover_draw")?;
                let ty = if intrinsic == Intrinsic::Rand { Target::int } else { Target::long };
                self.labelled(name, Role::Draw, |this| this.random(ty(&this.target.of_library())))
            }
            Intrinsic::Drand48 => self.fraction(name)?,
            Intrinsic::Nondet => {
                let ty = declared
                    .cloned()
                    .unwrap_or_else(|| nondet_type(nondet_suffix(name).unwrap_or(""), &self.target));
                self.labelled(name, Role::Draw, |this| this.pick(&ty, Choice::Any))
            }
            Intrinsic::Copy | Intrinsic::Move | Intrinsic::Fill => {
                let (to, source, size) = (argument(0), argument(1), argument(2));
                if intrinsic == Intrinsic::Copy
                    && base_of(&to).zip(base_of(&source)).is_none_or(|(a, b)| a == b)
                {
                    self.check(Condition::Disjoint(to.clone(), source.clone(), size.clone()));
                }
                self.graph.emit(match intrinsic {
                    Intrinsic::Fill => Op::Fill { to, byte: source.resized(8), size },
                    _ => Op::Copy { to, from: source, size },
                });
                self.memory_written(Some(&argument(0)))?;
                Value::new(argument(0), self.target.pointer())
            }
            Intrinsic::Malloc => self.allocation(argument(0), None, Storage::Heap)?,
            Intrinsic::Alloca => self.allocation(argument(0), None, Storage::Stack)?,
            Intrinsic::Calloc => {
                let width = self.target.pointer_width();
                let [count, size] = [0, 1].map(|index| argument(index).resized(2 * width));
                let fits = below(Expr::binary(BinaryOp::Mul, count, size), 1 << width);
                let product = Expr::binary(BinaryOp::Mul, argument(0), argument(1));
                self.allocation_if(fits, product, None, Storage::ZeroedHeap)?
            }
            Intrinsic::SetJump => self.set_jump(argument(0), self.zero(&self.target.int()).expr)?,
            Intrinsic::SignalSetJump => self.set_jump(argument(0), argument(1))?,
            Intrinsic::ErrnoLocation => self.errno().and_then(|errno| self.address_of(errno))?,
            Intrinsic::Concurrent => {
                self.refuse(format!("`{name}` is not supported: the program must be sequential"));
                self.zero(ty)
            }
            _ => {
                self.procedure(intrinsic, &arguments)?;
                Value::void()
            }
        })
    }

    /// An intrinsic with no result.
    fn procedure(&mut self, intrinsic: Intrinsic, arguments: &[Expr]) -> Result<()> {
        let argument = |index: usize| arguments[index].clone();
        match intrinsic {
            Intrinsic::Reward => self.reward(None, argument(0))?,
            Intrinsic::NamedReward => self.reward(
                Some(Value::new(argument(0), self.target.char().pointer(&self.target))),
                argument(1),
            )?,
            Intrinsic::Assume | Intrinsic::Assert => {
                let holds = self.graph.split(equals(argument(0), 0));
                self.observe(Event::Stop(if intrinsic == Intrinsic::Assume {
                    StopReason::Blocked
                } else {
                    StopReason::Error
                }))?;
                self.graph.at = holds;
            }
            Intrinsic::Error => self.observe(Event::Stop(StopReason::Error))?,
            Intrinsic::Abort => {
                if self.linker.has(Hook::SignalHandlers) {
                    self.call_library("__qprover_raise_abort", Vec::new())?;
                }
                self.observe(Event::Stop(StopReason::Abort))?;
            }
            Intrinsic::Exit => self.exit(Value::new(argument(0), self.target.int()), true)?,
            Intrinsic::ExitAtOnce => self.end(Ending::AtOnce, self.status_byte(argument(0)))?,
            Intrinsic::Free => self.graph.emit(Op::Free(argument(0))),
            _ => self.long_jump(argument(0), argument(1))?,
        }
        Ok(())
    }

    /// A new object, aligned as `malloc` does it unless `alignment` is given.
    pub(super) fn allocation(
        &mut self,
        size: Expr,
        alignment: Option<Expr>,
        storage: Storage,
    ) -> Result<Value> {
        self.allocation_if(crate::lower::bits::TRUE, size, alignment, storage)
    }

    /// An allocation fails just if its size does not `fit` a `size_t`, or is above `PTRDIFF_MAX`.
    fn allocation_if(
        &mut self,
        fits: Expr,
        size: Expr,
        alignment: Option<Expr>,
        storage: Storage,
    ) -> Result<Value> {
        const ENOMEM: u128 = 12;
        let width = self.target.pointer_width();
        let (result, size) = (self.graph.temporary(width, Kind::Pointer), self.graph.share(size));
        let is_possible = and(fits, below(size.clone(), 1 << (width - 1)));
        let allocates = self.graph.split(if storage == Storage::Stack {
            crate::lower::bits::FALSE
        } else {
            is_possible.inverted()
        });
        let errno = self.errno()?;
        self.assign(&errno, self.integer(ENOMEM, self.target.int()))?;
        self.graph.emit(Op::Assign(result, self.word(0)));
        let done = std::mem::replace(&mut self.graph.at, allocates);
        let alignment = alignment.unwrap_or(self.word(self.program.architecture.heap_alignment));
        self.graph.emit(Op::Allocate { result, size, alignment, storage, layout: None });
        self.graph.enter(done);
        Ok(Value::new(Expr::Var(result, width), self.target.pointer()))
    }
}
