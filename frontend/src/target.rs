//! The machine that a program is compiled for, with the flags that change what its C means.

use crate::cfg::{Architecture, Width};
use crate::types::{Integer, Length, Opaque, Rank, Shape, Type};

/// The sizes, alignments, signs and byte order of one translation unit. Sizes and alignments are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) architecture: Architecture,
    pub(crate) int_size: u64,
    pub(crate) long_size: u64,
    pub(crate) double_size: u64,
    pub(crate) long_double_size: u64,
    /// A scalar is aligned to its size, but to no more than this.
    pub(crate) scalar_alignment: u64,
    /// What the attribute `aligned` gives with no argument.
    pub(crate) biggest_alignment: u64,
    /// An array variable of at least this size is aligned to it.
    pub(crate) large_array_alignment: u64,
    pub(crate) char_is_signed: bool,
    /// That of `size_t` and `ptrdiff_t`.
    pub(crate) size_rank: Rank,
    /// `wchar_t`, and whether it has a sign.
    pub(crate) wide_character: (Rank, bool),
    /// How many pointers a `va_list` has room for.
    pub(crate) va_list_words: u64,
    /// Whether an enumeration is as small as its values allow.
    pub(crate) short_enums: bool,
    /// Whether every struct is packed.
    pub(crate) packs_structs: bool,
    /// The greatest alignment of a member, where no pragma gives one.
    pub(crate) member_alignment: Option<u64>,
    /// Whether signed overflow wraps.
    pub(crate) wraps: bool,
}

impl Default for Target {
    /// x86-64 Linux.
    fn default() -> Self {
        Self {
            architecture: Architecture {
                pointer_width: 64,
                big_endian: false,
                guard: 4096,
                heap_alignment: 16,
            },
            int_size: 4,
            long_size: 8,
            double_size: 8,
            long_double_size: 16,
            scalar_alignment: 16,
            biggest_alignment: 16,
            large_array_alignment: 16,
            char_is_signed: true,
            size_rank: Rank::Long,
            wide_character: (Rank::Int, true),
            va_list_words: 3,
            short_enums: false,
            packs_structs: false,
            member_alignment: None,
            wraps: false,
        }
    }
}

impl Target {
    /// The same with signed overflow wrapping, as under `-fwrapv`.
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// As the C library was compiled, which a program's own flags do not change.
    pub(crate) fn of_library(&self) -> Self {
        Self { packs_structs: false, member_alignment: None, ..self.clone() }
    }

    pub(crate) fn pointer_width(&self) -> Width {
        self.architecture.pointer_width
    }

    pub(crate) fn integer(&self, rank: Rank, signed: bool) -> Integer {
        let size = match rank {
            Rank::Bool | Rank::PlainChar | Rank::Char => 1,
            Rank::Short => 2,
            Rank::Int => self.int_size,
            Rank::Long => self.long_size,
            Rank::LongLong => 8,
            Rank::Int128 => 16,
        };
        Integer::new(rank, signed, size)
    }

    /// The first of C's integer types that has `size` bytes.
    pub(crate) fn integer_of_size(&self, size: u64, signed: bool) -> Integer {
        let ranks = [Rank::Int, Rank::Char, Rank::Short, Rank::Long, Rank::LongLong];
        let mut types = ranks.into_iter().map(|rank| self.integer(rank, signed));
        types.find(|integer| integer.size == size).unwrap_or(self.integer(Rank::Int128, signed))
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
        self.integer(self.size_rank, false).into()
    }

    /// `ptrdiff_t`.
    pub(crate) fn difference(&self) -> Type {
        self.integer(self.size_rank, true).into()
    }

    pub(crate) fn double(&self) -> Type {
        Shape::Float(8 * self.double_size as Width).into()
    }

    pub(crate) fn long_double(&self) -> Type {
        match self.long_double_size {
            size @ (4 | 8) => Shape::Float(8 * size as Width).into(),
            size => Shape::Opaque(Opaque::long_double(size, self.align_scalar(size))).into(),
        }
    }

    /// `void *`.
    pub(crate) fn pointer(&self) -> Type {
        Type::VOID.pointer(self)
    }

    /// An array with the size and the alignment of gcc's `va_list`.
    pub(crate) fn va_list(&self) -> Type {
        self.pointer().array(Length::Fixed(self.va_list_words))
    }

    pub(crate) fn align_scalar(&self, size: u64) -> u64 {
        size.next_power_of_two().min(self.scalar_alignment)
    }

    /// What the ABI promises of the address of a variable of that type.
    pub(crate) fn align_variable(&self, ty: &Type) -> u64 {
        let is_large = matches!(ty.shape, Shape::Array(..)) && ty.size() >= Some(self.large_array_alignment);
        ty.align(self).max(if is_large { self.large_array_alignment } else { 1 })
    }
}
