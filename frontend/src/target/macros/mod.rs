//! The macros that a target's compiler predefines.

mod arm;
mod numbers;
mod processor;

use std::fmt::Display;

use indexmap::IndexMap;

use super::{Compiler, Model, System, Target};

/// The versions that are assumed of a compiler whose name has none.
const GCC_VERSION: u32 = 12;
const CLANG_VERSION: u32 = 14;

/// Those for which clang's `__has_feature` and `__has_extension` hold.
const CLANG_FEATURES: [&str; 6] =
    ["c_alignas", "c_alignof", "c_atomic", "c_generic_selections", "c_static_assert", "c_thread_local"];

/// Definitions and removals of macros, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Macros {
    /// A name has its parameters. One with no text is removed.
    texts: IndexMap<String, Option<String>>,
    /// How the names start whose values are not known, each with the part of the target that is the cause.
    unknown: Vec<(&'static str, String)>,
}

impl Macros {
    /// All that the compiler defines for the target, but for what the standard and the build's flags decide.
    pub(crate) fn of(target: &Target) -> Self {
        let (mut macros, platform) = (Self::default(), &target.platform);
        macros.compiler(target);
        macros.numbers(target);
        macros.processor(target);
        macros.flags("__ELF__ __NO_INLINE__ __GNUC_STDC_INLINE__ __PRAGMA_REDEFINE_EXTNAME");
        macros.define("__USER_LABEL_PREFIX__", "");
        macros.define("__REGISTER_PREFIX__", "");
        if platform.system != System::Bare {
            macros.flags("__linux __linux__ linux __unix __unix__ unix");
            macros.flags_if(platform.system == System::Glibc || platform.is_clang(), "__gnu_linux__");
        }
        macros.flags_if(platform.model == Model::Lp64, "_LP64 __LP64__");
        for (value, order) in
            ["RELAXED", "CONSUME", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST"].iter().enumerate()
        {
            macros.define(format!("__ATOMIC_{order}"), value);
        }
        macros
    }

    /// Those that make one compiler for the target pass for the other.
    pub(crate) fn of_compiler(target: &Target) -> Self {
        let mut macros = Self::default();
        macros.compiler(target);
        macros.standard_integers(target);
        macros
    }

    fn compiler(&mut self, target: &Target) {
        let platform = &target.platform;
        let compiler = platform.compiler.unwrap_or(if platform.is_clang() {
            Compiler::Clang(None)
        } else {
            Compiler::Gcc(None)
        });
        let mut version = |names: [&str; 3], numbers: [u32; 3]| {
            names.into_iter().zip(numbers).for_each(|(name, number)| self.define(name, number));
        };
        let (gnu, clang) = (
            ["__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"],
            ["__clang_major__", "__clang_minor__", "__clang_patchlevel__"],
        );
        match compiler {
            Compiler::Gcc(major) => {
                let major = major.unwrap_or(GCC_VERSION);
                version(gnu, [major, if major < 5 { 9 } else { 2 }, 0]);
                self.define("__VERSION__", format!("\"{major}\""));
                clang.into_iter().chain(["__clang__", "__llvm__"]).for_each(|name| self.remove(name));
            }
            Compiler::Clang(major) => {
                let major = major.unwrap_or(CLANG_VERSION);
                version(gnu, [4, 2, 1]);
                version(clang, [major, 0, 0]);
                self.define("__VERSION__", format!("\"Clang {major}\""));
                self.define("__clang_version__", format!("\"{major}\""));
                self.flags("__clang__ __llvm__");
                self.flags(if platform.big_endian { "__BIG_ENDIAN__" } else { "__LITTLE_ENDIAN__" });
                self.flags_if(matches!(platform.model, Model::Ilp32 | Model::WideIlp32), "_ILP32 __ILP32__");
                for test in ["__has_feature(name)", "__has_extension(name)"] {
                    self.define(test, "__qprover_has_##name");
                }
                CLANG_FEATURES.iter().for_each(|name| self.define(format!("__qprover_has_{name}"), 1));
                self.define("__has_warning(name)", 0);
            }
        }
    }

    pub(crate) fn define(&mut self, name: impl Into<String>, text: impl Display) {
        self.texts.insert(name.into(), Some(text.to_string()));
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        matches!(self.texts.get(name), Some(Some(_)))
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.texts.insert(name.into(), None);
    }

    /// Defines each of the words as 1.
    pub(crate) fn flags(&mut self, names: &str) {
        names.split_whitespace().for_each(|name| self.define(name, 1));
    }

    fn flags_if(&mut self, condition: bool, names: &str) {
        self.flags(if condition { names } else { "" });
    }

    /// Notes that `cause` leaves open the macros whose names start with one of the words.
    fn doubt(&mut self, prefixes: &'static str, cause: &str) {
        self.unknown.extend(prefixes.split_whitespace().map(|prefix| (prefix, cause.to_owned())));
    }

    /// Removes those such as `linux`, as a strict standard does.
    pub(crate) fn keep_reserved_names(&mut self) {
        let is_reserved = |name: &str| matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
        self.texts.retain(|name, _| is_reserved(name));
    }

    /// For the preprocessor.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        self.texts.iter().map(|(name, text)| match text {
            Some(text) => format!("-D{name}={text}"),
            None => format!("-U{name}"),
        })
    }

    pub(crate) fn has_unknown(&self) -> bool {
        !self.unknown.is_empty()
    }

    /// The part of the target that leaves this macro open, if one does.
    pub(crate) fn doubt_about(&self, name: &str) -> Option<&str> {
        self.unknown.iter().find(|(prefix, _)| name.starts_with(prefix)).map(|(_, cause)| &**cause)
    }
}
