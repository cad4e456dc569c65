//! The machine that a program is compiled for, with the flags that change what its C means.

mod abi;
mod macros;
mod platform;
mod triple;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::macros::Macros;
pub(crate) use self::platform::{Compiler, Family, FloatAbi, Model, Platform, System};
use crate::Diagnostic;
use crate::cfg::{Architecture, Width};
use crate::types::{Field, FloatRank, Integer, Length, Packing, Rank, Record, Shape, Type};

/// The sizes, alignments, signs and byte order of one translation unit. Sizes and alignments are in bytes.
///
/// It is read from a triple, such as `arm-none-eabi`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) platform: Platform,
    pub(crate) architecture: Architecture,
    /// Those of `short`, `int`, `long` and `long long`.
    pub(crate) integer_sizes: [u64; 4],
    pub(crate) double_size: u64,
    pub(crate) long_double: LongDouble,
    /// Any other scalar is aligned to its size, but to no more than this.
    pub(crate) scalar_alignment: u64,
    /// What the attribute `aligned` gives with no argument.
    pub(crate) biggest_alignment: u64,
    pub(crate) char_is_signed: bool,
    /// `wchar_t`, and whether it has a sign.
    pub(crate) wide_character: (Rank, bool),
    /// Whether an enumeration is as small as its values allow.
    pub(crate) short_enums: bool,
    /// Whether every struct is packed.
    pub(crate) packs_structs: bool,
    /// The greatest alignment of a member, where no pragma gives one.
    pub(crate) member_alignment: Option<u64>,
    pub(crate) dialect: Dialect,
}

/// The format of `long double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LongDouble {
    pub(crate) size: u64,
    pub(crate) alignment: u64,
    /// The bits of its significand.
    pub(crate) digits: u32,
}

/// The ways in which flags make the language differ from GNU C17.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(crate) overflow: Overflow,
    /// A decimal constant may have the type `unsigned long`, as in C90.
    pub(crate) c90_constants: bool,
    /// A floating constant with no suffix is a `float`.
    pub(crate) single_precision_constants: bool,
    /// A bit-field has no sign unless it is declared `signed`.
    pub(crate) unsigned_bit_fields: bool,
    /// A struct or union is an anonymous member even if it has a tag or a typedef name.
    pub(crate) named_anonymous_members: bool,
    /// An automatic variable with no initialiser starts at zero.
    pub(crate) zeroed_locals: bool,
    /// There is no C library to pick the types of `<stdint.h>`.
    pub(crate) is_freestanding: bool,
    /// A product is always rounded before it is added to.
    pub(crate) never_fuses: bool,
    /// Constants too are evaluated in the precision of `FLT_EVAL_METHOD`.
    pub(crate) standard_excess_precision: bool,
}

/// What a signed overflow does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overflow {
    /// It is undefined where its result is used.
    #[default]
    Undefined,
    Wraps,
    /// It may end the program, whatever becomes of its result.
    Traps,
}

impl Default for Target {
    /// x86-64 Linux.
    fn default() -> Self {
        Self::of(Platform::new(Family::X86, Model::Lp64, System::Glibc))
    }
}

impl FromStr for Target {
    type Err = Diagnostic;

    fn from_str(triple: &str) -> Result<Self, Diagnostic> {
        triple.parse().map(Self::of)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.platform.fmt(f)
    }
}

impl Target {
    /// The same with signed overflow wrapping, as under `-fwrapv`.
    pub fn wrapping(self) -> Self {
        Self { dialect: Dialect { overflow: Overflow::Wraps, ..self.dialect }, ..self }
    }

    /// As the C library was compiled, which a program's own flags do not change.
    pub(crate) fn of_library(&self) -> Self {
        let library = Self {
            architecture: self.architecture,
            double_size: self.double_size,
            long_double: self.long_double,
            ..Self::of(self.platform.clone())
        };
        if self.dialect.overflow == Overflow::Wraps { library.wrapping() } else { library }
    }

    /// Whether code for both can be linked into one program that works. Signs and the layouts of structs and
    /// enumerations may differ, since each file then reads the same bytes in its own way.
    pub(crate) fn links_with(&self, other: &Self) -> bool {
        let abi = |it: &Self| {
            let Platform { family, model, big_endian, system, .. } = it.platform;
            (family, model, big_endian, system, it.integer_sizes, it.double_size, it.long_double.digits)
        };
        abi(self) == abi(other)
    }

    pub(crate) fn pointer_width(&self) -> Width {
        self.architecture.pointer_width
    }

    pub(crate) fn integer(&self, rank: Rank, signed: bool) -> Integer {
        let size = match rank {
            Rank::Bool | Rank::PlainChar | Rank::Char => 1,
            Rank::Short => self.integer_sizes[0],
            Rank::Int => self.integer_sizes[1],
            Rank::Long => self.integer_sizes[2],
            Rank::LongLong => self.integer_sizes[3],
            Rank::Int128 => 16,
        };
        Integer::new(rank, signed, size)
    }

    /// The first of C's integer types that has `size` bytes, or else one of gcc's.
    pub(crate) fn integer_of_size(&self, size: u64, signed: bool) -> Integer {
        let ranks = [Rank::Int, Rank::Char, Rank::Short, Rank::Long, Rank::LongLong];
        let mut types = ranks.into_iter().map(|rank| self.integer(rank, signed));
        types.find(|integer| integer.size == size).unwrap_or(Integer::new(Rank::Int128, signed, size))
    }

    pub(crate) fn char(&self) -> Type {
        self.integer(Rank::PlainChar, self.char_is_signed).into()
    }

    pub(crate) fn int(&self) -> Type {
        self.integer(Rank::Int, true).into()
    }

    pub(crate) fn long(&self) -> Type {
        self.integer(Rank::Long, true).into()
    }

    /// `size_t`.
    pub(crate) fn size(&self) -> Type {
        self.integer(self.size_rank(), false).into()
    }

    /// `ptrdiff_t`.
    pub(crate) fn difference(&self) -> Type {
        self.integer(self.size_rank(), true).into()
    }

    pub(crate) fn double(&self) -> Type {
        Shape::Float(8 * self.double_size as Width, FloatRank::Double).into()
    }

    pub(crate) fn long_double(&self) -> Type {
        Shape::Float(8 * self.long_double.size as Width, FloatRank::Long).into()
    }

    /// `void *`.
    pub(crate) fn pointer(&self) -> Type {
        Type::VOID.pointer(self)
    }

    /// A type with the size and the alignment of gcc's `va_list`, and that is passed as it is. Just its first
    /// word is used.
    pub(crate) fn va_list(&self) -> Type {
        let Some((words, is_array)) = self.va_list_struct() else { return self.pointer() };
        let (record, ty) = (Record::new(false, "__va_list"), self.pointer().array(Length::Fixed(words)));
        let field = Field { name: Some("__next".into()), ty, bit_width: None, packing: Packing::default() };
        record.define(vec![field], Packing::default(), self);
        let record = Type::from(Shape::Record(record.into()));
        if is_array { record.array(Length::Fixed(1)) } else { record }
    }

    /// Whether a `va_list` is itself the pointer to the next argument, and not memory that holds it.
    pub(crate) fn va_list_is_pointer(&self) -> bool {
        self.va_list_struct().is_none()
    }

    /// What the attribute `aligned` asks for if it names no number.
    pub(crate) fn default_alignment(&self) -> u64 {
        if self.platform.family == Family::Msp430 && self.platform.is_clang() {
            16
        } else {
            self.biggest_alignment
        }
    }

    /// What `__alignof__` gives. 32-bit x86, and clang for AVR, prefer more for `long long` and `double` than the ABI asks.
    pub(crate) fn preferred_alignment(&self, ty: &Type) -> u64 {
        match &ty.shape {
            _ if ty.aligned.is_some() => ty.align(self),
            Shape::Array(element, _) => self.preferred_alignment(element),
            _ if self.platform.family == Family::Avr && self.platform.is_clang() => match ty.shape {
                Shape::Float(_, FloatRank::Double) | Shape::Integer(Integer { rank: Rank::LongLong, .. }) => {
                    ty.size().unwrap_or(1)
                }
                _ => ty.align(self),
            },
            _ if self.platform.family != Family::X86 => ty.align(self),
            Shape::Integer(_) | Shape::Float(..=64, _) => ty.size().unwrap_or(1),
            _ => ty.align(self),
        }
    }

    /// What the ABI promises of the address of a variable of that type. On x86-64, an array of 16 bytes or more
    /// is aligned to 16.
    pub(crate) fn align_variable(&self, ty: &Type) -> u64 {
        let is_large = matches!(ty.shape, Shape::Array(..)) && ty.size() >= Some(16);
        let is_x86_64 = self.platform.family == Family::X86 && self.platform.model != Model::Ilp32;
        ty.align(self).max(if is_large && is_x86_64 { 16 } else { 1 })
    }
}
