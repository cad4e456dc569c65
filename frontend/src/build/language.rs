//! The flags that mean the same for every target: the standard, the dialect, and those that just predefine macros.

use super::Compilation;
use crate::target::{Compiler, Macros, Overflow};
use crate::types::Rank;

/// An edition of C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Standard {
    /// That of `__STDC_VERSION__`, or 1989.
    year: u32,
    /// Whether it is ISO C, and not GNU C.
    pub(crate) is_strict: bool,
}

impl Default for Standard {
    fn default() -> Self {
        Self { year: 2017, is_strict: false }
    }
}

impl Standard {
    fn named(name: &str) -> Option<Self> {
        let edition = ["gnu", "c", "iso9899:"].into_iter().find_map(|prefix| name.strip_prefix(prefix))?;
        let year = match edition {
            "89" | "90" | "1990" => 1989,
            "199409" => 1994,
            "99" | "9x" | "1999" | "199x" => 1999,
            "11" | "1x" | "2011" => 2011,
            "17" | "18" | "2017" | "2018" => 2017,
            "2x" => 2020,
            "23" | "2024" => 2023,
            _ => return None,
        };
        Some(Self { year, is_strict: !name.starts_with("gnu") })
    }

    /// In a spelling that older compilers take too.
    pub(crate) fn flag(self) -> String {
        let edition = match self.year {
            1994 => return "-std=iso9899:199409".into(),
            2020.. => "2x".into(),
            year => (year % 100).to_string(),
        };
        format!("-std={}{edition}", if self.is_strict { "c" } else { "gnu" })
    }

    /// Adds what the standard predefines, and the keywords of C23 that were macros before it.
    pub(crate) fn define(self, macros: &mut Macros) {
        if self.is_strict {
            macros.keep_reserved_names();
            macros.flags("__STRICT_ANSI__");
        }
        if self.year < 1999 {
            macros.remove("__GNUC_STDC_INLINE__");
            macros.flags("__GNUC_GNU_INLINE__");
        }
        if self.year >= 2023 {
            macros.define("__STDC_VERSION__", "202311L");
            macros.define("alignas", "_Alignas");
            macros.define("alignof", "_Alignof");
            macros.define("nullptr", "((void *)0)");
            macros.define("static_assert", "_Static_assert");
            macros.define("thread_local", "_Thread_local");
        }
    }
}

fn set_standard(standard: Standard, compilation: &mut Compilation) {
    compilation.standard = standard;
    compilation.target.dialect.c90_constants = standard.year < 1999;
    compilation.target.dialect.standard_excess_precision |= standard.is_strict;
}

/// Sets the standard that the compiler's version has by default.
pub(super) fn start(compilation: &mut Compilation) {
    let year = match compilation.target.platform.compiler {
        Some(Compiler::Gcc(Some(..5))) => 1989,
        Some(Compiler::Gcc(Some(5..8)) | Compiler::Clang(Some(..11))) => 2011,
        Some(Compiler::Gcc(Some(15..))) => 2023,
        _ => return,
    };
    set_standard(Standard { year, is_strict: false }, compilation);
}

/// Returns whether the flag is one of these.
pub(super) fn read(flag: &str, compilation: &mut Compilation) -> bool {
    let name = flag.strip_prefix("-std=").or((flag == "-ansi").then_some("c89"));
    if let Some(standard) = name.and_then(Standard::named) {
        set_standard(standard, compilation);
    } else if let Some(mode) = ["-trigraphs", "-ffreestanding", "-fhosted"].into_iter().find(|&it| it == flag)
    {
        compilation.modes.push(mode);
        let is_freestanding = &mut compilation.target.dialect.is_freestanding;
        *is_freestanding = mode == "-ffreestanding" || *is_freestanding && mode != "-fhosted";
    } else if change_meaning(flag, compilation) {
        compilation.host_flags.push(flag.into());
    } else {
        return predefine(flag, &mut compilation.macros);
    }
    true
}

fn change_meaning(flag: &str, compilation: &mut Compilation) -> bool {
    let target = &mut compilation.target;
    let (is_gcc, usual_wide) = (!target.platform.is_clang(), target.of_library().wide_character);
    let Some(name) = flag.strip_prefix("-f") else { return false };
    let (name, is_on) = name.strip_prefix("no-").map_or((name, true), |name| (name, false));
    let dialect = &mut target.dialect;
    match (name, is_on) {
        ("signed-char", _) => target.char_is_signed = is_on,
        ("unsigned-char", _) => target.char_is_signed = !is_on,
        ("short-enums", _) => target.short_enums = is_on,
        ("short-wchar", _) => target.wide_character = if is_on { (Rank::Short, false) } else { usual_wide },
        // clang takes the flag for `-fpack-struct=1`.
        ("pack-struct", _) if !is_gcc => target.member_alignment = is_on.then_some(1),
        ("pack-struct", _) => target.packs_structs = is_on,
        (_, true)
            if let Some(Ok(limit @ (1 | 2 | 4 | 8 | 16))) =
                name.strip_prefix("pack-struct=").map(str::parse) =>
        {
            target.member_alignment = Some(limit);
        }
        // clang ignores these.
        ("signed-bitfields", _) => dialect.unsigned_bit_fields = is_gcc && !is_on,
        ("unsigned-bitfields", _) => dialect.unsigned_bit_fields = is_gcc && is_on,
        ("single-precision-constant", _) => dialect.single_precision_constants = is_gcc && is_on,
        ("ms-extensions" | "plan9-extensions", _) => dialect.named_anonymous_members = is_on,
        ("wrapv", true) | ("strict-overflow", false) => dialect.overflow = Overflow::Wraps,
        ("trapv", true) => dialect.overflow = Overflow::Traps,
        ("wrapv", false) | ("strict-overflow", true) if dialect.overflow == Overflow::Traps => {}
        ("trapv", false) if dialect.overflow == Overflow::Wraps => {}
        ("wrapv" | "trapv" | "strict-overflow", _) => dialect.overflow = Overflow::Undefined,
        ("trivial-auto-var-init=zero", true) => dialect.zeroed_locals = true,
        ("trivial-auto-var-init=uninitialized", true) => dialect.zeroed_locals = false,
        ("excess-precision=standard", true) => dialect.standard_excess_precision = true,
        ("fp-contract=off", true) => dialect.never_fuses = true,
        ("fp-contract=on" | "fp-contract=fast", true) => dialect.never_fuses = false,
        _ => return false,
    }
    true
}

/// The flags whose one effect on meaning is through macros.
fn predefine(flag: &str, macros: &mut Macros) -> bool {
    let mut set = |names: &str, value: Option<u32>| {
        for name in names.split(' ') {
            match value {
                Some(value) => macros.define(name, value),
                None => macros.remove(name),
            }
        }
    };
    match flag {
        "-O0" | "-O" | "-O1" | "-O2" | "-O3" | "-O4" | "-Og" | "-Os" | "-Oz" => {
            set("__OPTIMIZE__", (flag != "-O0").then_some(1));
            set("__NO_INLINE__", (flag == "-O0").then_some(1));
            set("__OPTIMIZE_SIZE__", matches!(flag, "-Os" | "-Oz").then_some(1));
        }
        "-pthread" => set("_REENTRANT", Some(1)),
        "-fpic" | "-fPIC" | "-fpie" | "-fPIE" => {
            let size = Some(if flag.contains('P') { 2 } else { 1 });
            set("__pic__ __PIC__", size);
            set("__pie__ __PIE__", size.filter(|_| flag.ends_with(['e', 'E'])));
        }
        "-fno-pic" | "-fno-PIC" | "-fno-pie" | "-fno-PIE" => set("__pic__ __PIC__ __pie__ __PIE__", None),
        "-fgnu89-inline" | "-fno-gnu89-inline" => {
            set("__GNUC_GNU_INLINE__", (flag == "-fgnu89-inline").then_some(1));
            set("__GNUC_STDC_INLINE__", (flag != "-fgnu89-inline").then_some(1));
        }
        "-fstack-protector" => set("__SSP__", Some(1)),
        "-fstack-protector-all" => set("__SSP_ALL__", Some(2)),
        "-fstack-protector-strong" => set("__SSP_STRONG__", Some(3)),
        "-fno-stack-protector" => set("__SSP__ __SSP_ALL__ __SSP_STRONG__", None),
        "-fexceptions" | "-fno-exceptions" => set("__EXCEPTIONS", (flag == "-fexceptions").then_some(1)),
        "-fno-math-errno" => set("__NO_MATH_ERRNO__", Some(1)),
        _ => return false,
    }
    true
}
