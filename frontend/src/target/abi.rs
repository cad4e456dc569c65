//! What each platform's ABI and compiler make of C's types, before any flag.

use super::{Compiler, Dialect, Family, LongDouble, Model, Platform, System, Target};
use crate::cfg::{Architecture, Rounding};
use crate::types::{Integer, Rank, Shape, Type};

impl LongDouble {
    /// The IEEE 754 format of that size.
    pub(crate) fn binary(size: u64, biggest_alignment: u64) -> Self {
        let digits = match size {
            4 => 24,
            8 => 53,
            _ => 113,
        };
        Self { size, alignment: size.min(biggest_alignment), digits }
    }

    /// The 80 bits of the x87, padded to 12 bytes or 16.
    pub(crate) fn extended(size: u64) -> Self {
        Self { size, alignment: if size == 12 { 4 } else { 16 }, digits: 64 }
    }

    /// PowerPC's sum of two doubles.
    pub(crate) const PAIR: Self = Self { size: 16, alignment: 16, digits: 106 };
}

impl Target {
    pub(crate) fn of(platform: Platform) -> Self {
        use Family::{Aarch64, Arm, Avr, Mips, Msp430, PowerPc, Riscv, S390, X86};
        let Platform { family, model, system, big_endian, .. } = platform;
        let (is_gcc, is_bare) = (!platform.is_clang(), system == System::Bare);
        let (int, long, pointer_width) = match model {
            Model::Ip16 => (2, 4, 16),
            Model::Ilp32 | Model::WideIlp32 => (4, 4, 32),
            Model::Lp64 => (4, 8, 64),
        };
        let biggest_alignment = match (family, model) {
            (Avr, _) => 1,
            (Msp430, _) => 2,
            (Arm | S390, _) | (Mips, Model::Ilp32) => 8,
            _ => 16,
        };
        let scalar_alignment = if (family, model) == (X86, Model::Ilp32) { 4 } else { biggest_alignment };
        let long_double = match (family, model) {
            (X86, Model::Ilp32) => LongDouble::extended(12),
            (X86, _) => LongDouble::extended(16),
            (PowerPc, _) if system == System::Glibc || is_bare && !is_gcc => LongDouble::PAIR,
            (Avr, _) => LongDouble::binary(4, biggest_alignment),
            (Arm | Msp430 | PowerPc, _) | (Mips, Model::Ilp32) => LongDouble::binary(8, biggest_alignment),
            _ => LongDouble::binary(16, biggest_alignment),
        };
        let architecture = Architecture {
            pointer_width,
            big_endian,
            // Without an operating system, devices and memory start at the lowest addresses.
            guard: if is_bare { 2 } else { 4096 },
            // The allocators of firmware promise less than the ABI's greatest alignment.
            heap_alignment: if is_bare { biggest_alignment.min(8) } else { biggest_alignment },
            long_double_size: long_double.size,
            rounding: Rounding::Strict,
        };
        Self {
            architecture,
            integer_sizes: [2, int, long, 8],
            double_size: if family == Avr { 4 } else { 8 },
            long_double,
            scalar_alignment,
            biggest_alignment,
            char_is_signed: match family {
                X86 | Mips | Avr => true,
                Arm | Aarch64 | Riscv | PowerPc | S390 => false,
                Msp430 => !is_gcc,
            },
            wide_character: match family {
                Arm | Aarch64 => (Rank::Int, false),
                X86 | PowerPc | Msp430 if is_gcc && model != Model::Lp64 => (Rank::Long, true),
                _ => (Rank::Int, true),
            },
            short_enums: family == Arm && is_bare && is_gcc,
            packs_structs: false,
            member_alignment: None,
            dialect: Dialect::default(),
            platform,
        }
    }

    /// That of `size_t` and `ptrdiff_t`.
    pub(super) fn size_rank(&self) -> Rank {
        let fits_int = self.integer(Rank::Int, false).width == self.pointer_width();
        if fits_int && self.platform.family != Family::Aarch64 { Rank::Int } else { Rank::Long }
    }

    /// `int8_t` and its kin, by their size. `char16_t` and `char32_t` are the unsigned ones.
    pub(crate) fn exact_integer(&self, size: u64, signed: bool) -> Integer {
        let is_bare_gcc = self.platform.system == System::Bare && !self.platform.is_clang();
        let preferred = match size {
            2 if self.platform.family != Family::Avr => Rank::Short,
            4 if is_bare_gcc => Rank::Long,
            _ => Rank::Char,
        };
        let preferred = self.integer(preferred, signed);
        if preferred.size == size { preferred } else { self.integer_of_size(size, signed) }
    }

    /// Whether a pointer that is converted to a wider integer is extended by its top bit.
    pub(crate) fn extends_pointers_by_sign(&self) -> bool {
        !self.platform.is_clang()
    }

    /// Whether a floating constant may have more precision than its type.
    pub(crate) fn has_extended_constants(&self) -> bool {
        self.architecture.rounding == Rounding::Extended && self.dialect.standard_excess_precision
    }

    /// The size of the machine mode `word`.
    pub(crate) fn word_size(&self) -> u64 {
        match self.platform.family {
            Family::Avr if !self.platform.is_clang() => 1,
            _ if self.platform.has_wide_registers() => 8,
            _ => (self.pointer_width() / 8).into(),
        }
    }

    /// How many words the struct behind a `va_list` has, if there is one, and whether it is an array's element.
    pub(super) fn va_list_struct(&self) -> Option<(u64, bool)> {
        Some(match (self.platform.family, self.platform.model) {
            (Family::X86, Model::Lp64) | (Family::PowerPc, Model::Ilp32) => (3, true),
            (Family::X86, Model::WideIlp32) | (Family::S390, _) => (4, true),
            (Family::Arm, _) => (1, false),
            (Family::Aarch64, model) => (if model == Model::Lp64 { 4 } else { 5 }, false),
            _ => return None,
        })
    }

    pub(crate) fn align_scalar(&self, ty: &Type) -> u64 {
        let is_old_clang = matches!(self.platform.compiler, Some(Compiler::Clang(None | Some(..=14))));
        match ty.integer() {
            // Even for AVR, where nothing else is aligned.
            Some(Integer { rank: Rank::Short, size, .. }) if is_old_clang => size,
            _ if matches!(ty.shape, Shape::Float(65.., _)) => self.long_double.alignment,
            _ => ty.size().unwrap_or(1).next_power_of_two().min(self.scalar_alignment),
        }
    }

    /// The size of the largest type that `_Atomic` aligns to its size.
    pub(crate) fn widest_atomic(&self) -> u64 {
        match self.platform.model {
            _ if !self.platform.is_clang() => 16,
            Model::Ip16 => 0,
            _ if self.platform.family == Family::Riscv => 16,
            Model::Ilp32 if matches!(self.platform.family, Family::Mips | Family::PowerPc) => 4,
            _ => 2 * self.word_size(),
        }
    }

    pub(crate) fn align_vector(&self, size: u64) -> u64 {
        let is_limited = matches!(self.platform.family, Family::Arm | Family::Aarch64);
        size.clamp(1, if is_limited { self.biggest_alignment } else { u64::MAX })
    }

    /// Whether a bit-field with no name aligns its struct as one with a name does.
    pub(crate) fn aligns_by_unnamed_bit_fields(&self) -> bool {
        matches!(self.platform.family, Family::Arm | Family::Aarch64)
    }

    /// Whether a bit-field takes the next free bit even if it then spans more bytes than its type has.
    pub(crate) fn packs_bit_fields(&self) -> bool {
        self.platform.family == Family::Avr && !self.platform.is_clang()
    }
}
