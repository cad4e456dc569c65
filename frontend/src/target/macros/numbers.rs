//! The macros that describe types, on which the freestanding headers are built.

use super::Macros;
use crate::cfg::mask;
use crate::target::{Family, System, Target};
use crate::types::{Integer, Rank};

const SIZES: [u64; 4] = [1, 2, 4, 8];

/// The suffix that gives a constant the type after the integer promotions.
fn suffix(integer: Integer, target: &Target) -> String {
    let promoted = integer.promoted(target);
    let length = match promoted.rank {
        Rank::Long => "L",
        Rank::LongLong => "LL",
        _ => "",
    };
    format!("{}{length}", if promoted.signed { "" } else { "U" })
}

/// `int_fast8_t` and its kin, which the C library picks.
fn fast_integer(size: u64, signed: bool, target: &Target) -> Integer {
    let (platform, int) = (&target.platform, target.integer(Rank::Int, signed));
    let is_clangs =
        platform.is_clang() && (platform.system == System::Bare || target.dialect.is_freestanding);
    match (platform.system, size) {
        _ if is_clangs || platform.family == Family::Avr => target.exact_integer(size, signed),
        (System::Glibc | System::Uclibc, 2 | 4) if target.pointer_width() == 64 => {
            target.integer(Rank::Long, signed)
        }
        (System::Bare, 1) | (_, 2 | 4) if size <= int.size => int,
        _ => target.exact_integer(size, signed),
    }
}

impl Macros {
    pub(super) fn numbers(&mut self, target: &Target) {
        self.basic_integers(target);
        self.standard_integers(target);
        self.floats(target);
        for (order, value) in [("LITTLE", 1234), ("BIG", 4321), ("PDP", 3412)] {
            self.define(format!("__ORDER_{order}_ENDIAN__"), value);
        }
        let order =
            if target.architecture.big_endian { "__ORDER_BIG_ENDIAN__" } else { "__ORDER_LITTLE_ENDIAN__" };
        self.define("__BYTE_ORDER__", order);
        self.define("__FLOAT_WORD_ORDER__", order);
        self.define("__BIGGEST_ALIGNMENT__", target.biggest_alignment);
    }

    fn basic_integers(&mut self, target: &Target) {
        self.define("__CHAR_BIT__", 8);
        self.flags_if(!target.char_is_signed, "__CHAR_UNSIGNED__");
        self.limits("SCHAR", target.integer(Rank::Char, true), target);
        for (name, short_name, rank) in [
            ("SHORT", "SHRT", Rank::Short),
            ("INT", "INT", Rank::Int),
            ("LONG", "LONG", Rank::Long),
            ("LONG_LONG", "LONG_LONG", Rank::LongLong),
        ] {
            self.limits(short_name, target.integer(rank, true), target);
            self.define(format!("__SIZEOF_{name}__"), target.integer(rank, true).size);
        }
        self.define("__SIZEOF_POINTER__", target.pointer_width() / 8);
        if target.platform.has_wide_registers() {
            self.define("__SIZEOF_INT128__", 16);
        }
    }

    pub(super) fn standard_integers(&mut self, target: &Target) {
        let (platform, widest) = (&target.platform, target.integer(Rank::LongLong, true).size);
        for (prefix, signed) in [("INT", true), ("UINT", false)] {
            for size in SIZES.into_iter().filter(|&size| size <= widest) {
                let (bits, exact) = (8 * size, target.exact_integer(size, signed));
                self.integer(&format!("{prefix}{bits}"), exact, target);
                self.constant(&format!("{prefix}{bits}"), exact, target);
                self.integer(&format!("{prefix}_LEAST{bits}"), exact, target);
                self.integer(&format!("{prefix}_FAST{bits}"), fast_integer(size, signed, target), target);
            }
            self.integer(&format!("{prefix}MAX"), target.exact_integer(widest, signed), target);
            self.constant(&format!("{prefix}MAX"), target.exact_integer(widest, signed), target);
            let address = target.integer_of_size((target.pointer_width() / 8).into(), signed);
            self.integer(&format!("{prefix}PTR"), address, target);
        }
        let is_wint_signed = platform.family == Family::Avr
            || platform.is_clang() && platform.system == System::Bare && platform.family != Family::Riscv;
        for (name, rank, signed) in [
            ("SIZE", target.size_rank(), false),
            ("PTRDIFF", target.size_rank(), true),
            ("WCHAR", target.wide_character.0, target.wide_character.1),
            ("WINT", Rank::Int, is_wint_signed),
            ("SIG_ATOMIC", if platform.family == Family::Avr { Rank::Char } else { Rank::Int }, true),
        ] {
            let integer = target.integer(rank, signed);
            self.integer(name, integer, target);
            self.define(format!("__SIZEOF_{name}_T__"), integer.size);
            let least = if signed {
                format!("(-__{name}_MAX__ - 1)")
            } else {
                format!("0{}", suffix(integer, target))
            };
            self.define(format!("__{name}_MIN__"), least);
        }
        self.define("__CHAR16_TYPE__", target.exact_integer(2, false));
        self.define("__CHAR32_TYPE__", target.exact_integer(4, false));
    }

    fn limits(&mut self, name: &str, integer: Integer, target: &Target) {
        self.define(format!("__{name}_MAX__"), format!("{:#x}{}", integer.max(), suffix(integer, target)));
        self.define(format!("__{name}_WIDTH__"), integer.width);
    }

    fn integer(&mut self, name: &str, integer: Integer, target: &Target) {
        self.define(format!("__{name}_TYPE__"), integer);
        self.limits(name, integer, target);
    }

    fn constant(&mut self, name: &str, integer: Integer, target: &Target) {
        let suffix = suffix(integer, target);
        self.define(
            format!("__{name}_C(c)"),
            if suffix.is_empty() { "c".into() } else { format!("c ## {suffix}") },
        );
    }

    fn floats(&mut self, target: &Target) {
        let double = if target.double_size == 4 { 24 } else { 53 };
        self.float("FLT", 24, "F");
        self.float("DBL", double, "");
        self.float("LDBL", target.long_double.digits, "L");
        self.define("__SIZEOF_FLOAT__", 4);
        self.define("__SIZEOF_DOUBLE__", target.double_size);
        self.define("__SIZEOF_LONG_DOUBLE__", target.long_double.size);
        self.define("__DECIMAL_DIG__", "__LDBL_DECIMAL_DIG__");
        self.define("__FLT_RADIX__", 2);
        self.define("__FLT_EVAL_METHOD__", 0);
        self.define("__FINITE_MATH_ONLY__", 0);
    }

    /// The characteristics of C17 5.2.4.2.2, for the format whose significand has so many bits.
    fn float(&mut self, name: &str, digits: u32, suffix: &str) {
        let (least, greatest) = match digits {
            24 => (-125, 128),
            53 => (-1021, 1024),
            106 => (-968, 1024),
            _ => (-16381, 16384),
        };
        let (precision, decimal) = (digits as i32, |bits: i32| f64::from(bits) * std::f64::consts::LOG10_2);
        let mut define = |part: &str, text: String| self.define(format!("__{name}_{part}__"), text);
        define("MANT_DIG", digits.to_string());
        define("DIG", decimal(precision - 1).floor().to_string());
        define("DECIMAL_DIG", (1.0 + decimal(precision)).ceil().to_string());
        define("MIN_EXP", format!("({least})"));
        define("MAX_EXP", greatest.to_string());
        define("MIN_10_EXP", format!("({})", decimal(least - 1).ceil()));
        define("MAX_10_EXP", decimal(greatest).floor().to_string());
        // In a sum of two doubles, the lesser may be as small as it likes, and is less than half a unit of the greater.
        let (epsilon, gap) = if digits == 106 { (least - precision, 1 << 52) } else { (1 - precision, 0) };
        let number = |significand: u128, exponent: i32| format!("{significand:#x}p{exponent}{suffix}");
        define("MAX", number(mask(digits) - gap, greatest - precision));
        define("MIN", number(1, least - 1));
        define("EPSILON", number(1, epsilon));
        define("DENORM_MIN", number(1, least - precision));
        ["HAS_DENORM", "HAS_INFINITY", "HAS_QUIET_NAN"].into_iter().for_each(|part| define(part, "1".into()));
    }

    /// Says that atomic objects of up to `most` bytes need no lock.
    pub(super) fn lock_free(&mut self, most: u64, target: &Target) {
        let size = |rank| target.integer(rank, true).size;
        for (name, size) in [
            ("BOOL", 1),
            ("CHAR", 1),
            ("CHAR16_T", 2),
            ("CHAR32_T", 4),
            ("WCHAR_T", size(target.wide_character.0)),
            ("SHORT", size(Rank::Short)),
            ("INT", size(Rank::Int)),
            ("LONG", size(Rank::Long)),
            ("LLONG", size(Rank::LongLong)),
            ("POINTER", (target.pointer_width() / 8).into()),
        ] {
            self.define(format!("__GCC_ATOMIC_{name}_LOCK_FREE"), if size <= most { 2 } else { 1 });
        }
        for size in SIZES.into_iter().filter(|&size| size <= most) {
            self.define(format!("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{size}"), 1);
        }
        self.flags("__GCC_ATOMIC_TEST_AND_SET_TRUEVAL");
    }
}
