//! What a triple and the name of a compiler say.

use std::env::consts;

/// A processor, a system and a compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Platform {
    pub(crate) family: Family,
    pub(crate) model: Model,
    pub(crate) big_endian: bool,
    pub(crate) system: System,
    /// None unless a build names one.
    pub(crate) compiler: Option<Compiler>,
    pub(crate) processor: Processor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    X86,
    Arm,
    Aarch64,
    Riscv,
    Mips,
    PowerPc,
    S390,
    Avr,
    Msp430,
}

/// A data model: which of `int`, `long` and pointers have how many bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Model {
    Ip16,
    Ilp32,
    /// On a processor with 64-bit registers, as in x32 and MIPS's n32.
    WideIlp32,
    Lp64,
}

/// Linux with one of its C libraries, or no operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum System {
    Glibc,
    Musl,
    Uclibc,
    Bare,
}

/// Each with its major version, if its name has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compiler {
    Gcc(Option<u32>),
    Clang(Option<u32>),
}

/// The member of a family. It decides no layout, but it shows in the predefined macros. What is not given is as
/// in Debian's gcc for the triple.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Processor {
    /// As for `-march`.
    pub(crate) architecture: Option<String>,
    /// As for `-mcpu`.
    pub(crate) cpu: Option<String>,
    /// As for `-mmcu`.
    pub(crate) device: Option<String>,
    /// As for `-mfpu`.
    pub(crate) fpu: Option<String>,
    pub(crate) float_abi: Option<FloatAbi>,
    pub(crate) thumb: Option<bool>,
    /// The flags that add or remove single features, as they are written.
    pub(crate) features: Vec<String>,
}

/// Which floating-point arguments travel in floating-point registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatAbi {
    /// None, and no such register is used at all.
    Soft,
    /// None, but the registers are used for arithmetic.
    SoftArguments,
    Single,
    Hard,
}

impl Platform {
    /// With the usual byte order of the family.
    pub(crate) fn new(family: Family, model: Model, system: System) -> Self {
        let big_endian = matches!(family, Family::Mips | Family::PowerPc | Family::S390);
        Self { family, model, big_endian, system, compiler: None, processor: Processor::default() }
    }

    /// The machine that qprover runs on, if it is one of the targets.
    pub(crate) fn host() -> Option<Self> {
        let mut host: Self = format!("{}-{}", consts::ARCH, consts::OS).parse().ok()?;
        host.big_endian = cfg!(target_endian = "big");
        Some(host)
    }

    /// Whether `cc` compiles for it, so that its macros and its headers are the right ones.
    pub(crate) fn is_host(&self) -> bool {
        let key = |it: &Self| (it.family, it.model, it.big_endian, it.system);
        Self::host().is_some_and(|host| key(&host) == key(self))
    }

    /// Whether clang's rules hold where they differ from gcc's. For MSP430 they do unless a build names gcc.
    pub(crate) fn is_clang(&self) -> bool {
        self.compiler.map_or(self.family == Family::Msp430, |it| matches!(it, Compiler::Clang(_)))
    }

    pub(crate) fn has_wide_registers(&self) -> bool {
        matches!(self.model, Model::WideIlp32 | Model::Lp64)
    }

    /// Whether there is such an ABI, and its rules are known.
    pub(crate) fn is_supported(&self) -> bool {
        use Family::{Aarch64, Arm, Avr, Mips, Msp430, PowerPc, Riscv, S390, X86};
        let is_bare = self.system == System::Bare;
        match (self.family, self.model) {
            (X86 | Riscv | Avr | Msp430, _) if self.big_endian => false,
            (X86 | Arm | Riscv | Mips | PowerPc, Model::Ilp32) | (X86 | Aarch64 | Riscv, Model::Lp64) => true,
            (X86 | Aarch64 | Mips, Model::WideIlp32) | (Mips | PowerPc, Model::Lp64) => !is_bare,
            (S390, Model::Lp64) => !is_bare && self.big_endian,
            (Avr | Msp430, Model::Ip16) => is_bare,
            _ => false,
        }
    }
}
