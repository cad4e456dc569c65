//! The library functions that C cannot express. Each call is replaced by its meaning.

use crate::cfg::{BinaryOp, Choice, Expr, Fault, Kind, Op, Role, Step, Stop, Storage};
use crate::lower::bits::FALSE;
use crate::lower::monitor::Event;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{Integer, Rank, Shape, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Intrinsic {
    Coin,
    Ndet,
    Uniform,
    Rand,
    Random,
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
    Fill,
    Malloc,
    Calloc,
    Alloca,
    Free,
    SetJump,
    SignalSetJump,
    LongJump,
    ErrnoLocation,
    /// Changes nothing that the program can see.
    Output,
    Concurrent,
    Room,
    Unmodelled,
    GiveUp,
    Assumption,
    Undefined,
}

impl Intrinsic {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "coin" => Self::Coin,
            "ndet" => Self::Ndet,
            "uniform" => Self::Uniform,
            "rand" => Self::Rand,
            "random" => Self::Random,
            "reward" => Self::Reward,
            "named_reward" => Self::NamedReward,
            "__VERIFIER_assume" => Self::Assume,
            "assert" | "__VERIFIER_assert" => Self::Assert,
            "reach_error" | "__VERIFIER_error" | "__assert_fail" | "__assert_perror_fail" | "__assert" => {
                Self::Error
            }
            "abort" => Self::Abort,
            "exit" => Self::Exit,
            "_exit" | "_Exit" => Self::ExitAtOnce,
            "memcpy" | "memmove" => Self::Copy,
            "memset" => Self::Fill,
            "malloc" => Self::Malloc,
            "calloc" => Self::Calloc,
            "alloca" => Self::Alloca,
            "free" => Self::Free,
            "setjmp" | "_setjmp" => Self::SetJump,
            "sigsetjmp" | "__sigsetjmp" => Self::SignalSetJump,
            "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => Self::LongJump,
            "__errno_location" => Self::ErrnoLocation,
            "printf" | "fprintf" | "dprintf" | "vprintf" | "vfprintf" | "vdprintf" | "wprintf"
            | "fwprintf" | "puts" | "putchar" | "fputs" | "fputc" | "putc" | "fwrite" | "fflush"
            | "perror" | "psignal" | "herror" | "putchar_unlocked" | "fputs_unlocked" | "fputc_unlocked"
            | "putc_unlocked" | "fwrite_unlocked" | "fflush_unlocked" | "setbuf" | "setvbuf"
            | "setlinebuf" | "syslog" | "vsyslog" | "openlog" | "closelog" | "warn" | "warnx" | "vwarn"
            | "vwarnx" | "srand" | "srandom" => Self::Output,
            "fork" | "vfork" | "clone" | "pthread_create" | "thrd_create" => Self::Concurrent,
            "__qprover_room" => Self::Room,
            "__qprover_unmodelled" => Self::Unmodelled,
            "__qprover_give_up" => Self::GiveUp,
            "__qprover_assumption" => Self::Assumption,
            "__qprover_ub" => Self::Undefined,
            _ => return nondet_suffix(name).map(|_| Self::Nondet),
        })
    }

    /// The types of the arguments that matter.
    fn parameters(self) -> Vec<Type> {
        let pointer = || Type::VOID.pointer();
        match self {
            Self::Coin | Self::Reward => vec![Type::DOUBLE],
            Self::NamedReward => vec![pointer(), Type::DOUBLE],
            Self::Ndet | Self::Uniform | Self::Exit | Self::ExitAtOnce => vec![Type::INT],
            Self::Assume | Self::Assert => vec![Type::BOOL],
            Self::Copy => vec![pointer(), pointer(), Type::SIZE],
            Self::Fill => vec![pointer(), Type::INT, Type::SIZE],
            Self::Malloc | Self::Alloca => vec![Type::SIZE],
            Self::Calloc => vec![Type::SIZE, Type::SIZE],
            Self::SignalSetJump | Self::LongJump => vec![pointer(), Type::INT],
            Self::Free | Self::SetJump | Self::Room | Self::Unmodelled | Self::GiveUp | Self::Assumption => {
                vec![pointer()]
            }
            _ => Vec::new(),
        }
    }
}

pub(in crate::lower) fn is_intrinsic(name: &str) -> bool {
    Intrinsic::named(name).is_some()
}

/// Whether the function is an intrinsic that means the same whatever it is given.
pub(in crate::lower) fn ignores_arguments(name: &str) -> bool {
    Intrinsic::named(name).is_some_and(|intrinsic| intrinsic.parameters().is_empty())
}

fn nondet_suffix(name: &str) -> Option<&str> {
    name.strip_prefix("__VERIFIER_").unwrap_or(name).strip_prefix("nondet_")
}

/// The type that an undeclared `nondet_T` returns.
fn nondet_type(suffix: &str) -> Type {
    let unsigned = suffix.starts_with('u') || suffix == "size_t";
    let rank =
        match suffix.trim_start_matches("unsigned").trim_start_matches(['u', '_']).trim_end_matches("_t") {
            "bool" | "Bool" => return Type::BOOL,
            "float" => return Shape::Float(32).into(),
            "double" => return Type::DOUBLE,
            "pointer" => return Type::VOID.pointer(),
            "char" | "schar" | "int8" | "8" => Rank::Char,
            "short" | "int16" | "16" => Rank::Short,
            "long" | "longlong" | "long_long" | "size" | "int64" | "64" => Rank::Long,
            "int128" => Rank::Int128,
            _ => Rank::Int,
        };
    Integer::new(rank, !unsigned).into()
}

/// Whether a format has the conversion `%n`, which writes through a pointer.
fn counts_output(format: &str) -> bool {
    let modifier = |c: char| c.is_ascii_digit() || "hljztq$".contains(c);
    format.replace("%%", "").split('%').skip(1).any(|rest| rest.trim_start_matches(modifier).starts_with('n'))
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
        let intrinsic = Intrinsic::named(name).expect("the caller has checked");
        let parameters = intrinsic.parameters();
        if given.len() < parameters.len()
            || given.len() > parameters.len()
                && parameters.first().is_some_and(|first| first.pointee().is_none())
        {
            return Err(self.wrong_count(&format!("`{name}`"), parameters.len(), given.len()));
        }
        if name.ends_with("printf")
            && given
                .iter()
                .take(2)
                .filter_map(|v| self.literal_at(&v.expr))
                .take(1)
                .any(|f| counts_output(&f))
        {
            self.graph.give_up("the conversion `%n`");
        }
        let converted =
            given.into_iter().zip(&parameters).map(|(value, ty)| Ok(self.convert(value, ty)?.expr));
        let arguments = converted.collect::<Result<Vec<_>>>()?;
        let argument = |index: usize| arguments[index].clone();
        let pointer = |expr| Value::new(expr, Type::VOID.pointer());
        let ty = &declared.cloned().unwrap_or(Type::INT);
        Ok(match intrinsic {
            Intrinsic::Coin => self.labelled(name, Role::Draw, |this| this.coin(argument(0)))?,
            Intrinsic::Ndet => {
                self.labelled(name, Role::Draw, |this| this.draw(name, argument(0), Choice::Ndet))?
            }
            Intrinsic::Uniform => {
                self.labelled(name, Role::Draw, |this| this.draw(name, argument(0), Choice::Uniform))?
            }
            Intrinsic::Rand => self.labelled(name, Role::Draw, |this| this.random(Type::INT)),
            Intrinsic::Random => self.labelled(name, Role::Draw, |this| this.random(Type::LONG)),
            Intrinsic::Nondet => {
                let ty = declared.cloned().unwrap_or_else(|| nondet_type(nondet_suffix(name).unwrap_or("")));
                self.labelled(name, Role::Draw, |this| this.pick(&ty, Choice::Any))
            }
            Intrinsic::Copy | Intrinsic::Fill => {
                if intrinsic == Intrinsic::Copy {
                    self.copy(argument(0), argument(1), argument(2))?;
                } else {
                    self.check_access(&argument(0), &argument(2))?;
                    self.graph.emit(Op::Fill {
                        to: argument(0),
                        byte: argument(1).resized(8),
                        size: argument(2),
                    });
                }
                self.memory_written(Some(&argument(0)))?;
                pointer(argument(0))
            }
            Intrinsic::Malloc => pointer(self.allocation(argument(0), Storage::Heap)),
            Intrinsic::Alloca => pointer(self.allocation(argument(0), Storage::Stack)),
            Intrinsic::Calloc => pointer(
                self.allocation(Expr::binary(BinaryOp::Mul, argument(0), argument(1)), Storage::ZeroedHeap),
            ),
            Intrinsic::SetJump => self.set_jump(argument(0), Expr::Const(0, 32))?,
            Intrinsic::SignalSetJump => self.set_jump(argument(0), argument(1))?,
            Intrinsic::ErrnoLocation => self.errno().and_then(|errno| self.address_of(errno))?,
            Intrinsic::Output if used => self.unmodelled(ty, format!("the result of `{name}`")),
            Intrinsic::Output => Value::zero(ty),
            Intrinsic::Concurrent => {
                self.refuse(format!("`{name}` is not supported: the program must be sequential"));
                Value::zero(ty)
            }
            Intrinsic::Room => Value::new(
                self.graph.compute(64, Kind::Integer, |var| Op::Room(var, argument(0))),
                Type::SIZE,
            ),
            Intrinsic::Unmodelled => self.unmodelled(&Type::LONG, self.phrase(&arguments)),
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
            Intrinsic::NamedReward => {
                self.reward(Some(Value::new(argument(0), Type::CHAR.pointer())), argument(1))?
            }
            Intrinsic::Assume => {
                self.graph.stop_if(crate::lower::bits::equals(argument(0), 0), self.watch.blocked())
            }
            Intrinsic::Assert => {
                let holds = self.graph.split(crate::lower::bits::equals(argument(0), 0));
                self.observe(Event::Error)?;
                self.graph.at = holds;
            }
            Intrinsic::Error => self.observe(Event::Error)?,
            Intrinsic::Abort => self.observe(Event::Abort)?,
            Intrinsic::Exit => self.exit(argument(0))?,
            Intrinsic::ExitAtOnce => self.observe(Event::End(argument(0)))?,
            Intrinsic::Free => self.graph.emit(Op::Free(argument(0))),
            Intrinsic::LongJump => self.long_jump(argument(0), argument(1))?,
            Intrinsic::GiveUp => self.graph.give_up(self.phrase(arguments)),
            Intrinsic::Assumption => self.assume(self.phrase(arguments)),
            _ => self.unreachable()?,
        }
        Ok(())
    }

    pub(super) fn unreachable(&mut self) -> Result<()> {
        if self.checks_undefined() {
            return self.require(FALSE, Fault::Unreachable);
        }
        self.graph.end(Step::Stop(Stop::Unmodelled(Fault::Unreachable.to_string())));
        Ok(())
    }

    fn allocation(&mut self, size: Expr, storage: Storage) -> Expr {
        self.graph.compute(64, Kind::Pointer, |var| Op::Allocate(var, size, storage, None))
    }

    /// The text that a library model passes to describe something.
    fn phrase(&self, arguments: &[Expr]) -> String {
        self.literal_at(&arguments[0]).unwrap_or_else(|| "a library call".to_owned())
    }
}
