//! The macros that name a processor and its features.
//!
//! There are thousands of processors. For one that is not described here, the macros of the family's baseline are
//! defined, so that the C library's headers can be read, and those that may differ are noted as unknown.

use super::Macros;
use crate::target::{Family, FloatAbi, Model, Platform, Target};

/// How the names start that depend on the processor in every family.
pub(super) const ATOMICS: &str = "__GCC_ATOMIC_ __GCC_HAVE_SYNC_";

/// The first flag that makes the processor other than one of the `usual` architectures.
fn deviation(platform: &Platform, usual: &[&str]) -> Option<String> {
    let processor = &platform.processor;
    let architecture = processor.architecture.as_ref().filter(|it| !usual.contains(&it.as_str()));
    let architecture = architecture.map(|it| format!("-march={it}"));
    architecture
        .or(processor.cpu.as_ref().map(|it| format!("-mcpu={it}")))
        .or(processor.features.first().cloned())
}

impl Macros {
    pub(super) fn processor(&mut self, target: &Target) {
        let platform = &target.platform;
        match platform.family {
            Family::X86 => self.x86(target),
            Family::Arm => self.arm(target),
            Family::Aarch64 => self.aarch64(target),
            Family::Riscv => self.riscv(target),
            Family::Mips => self.mips(target),
            Family::PowerPc => self.power_pc(target),
            Family::S390 => self.s390(target),
            Family::Avr => self.avr(target),
            Family::Msp430 => self.msp430(target),
        }
    }

    fn doubt_unless(&mut self, platform: &Platform, usual: &[&str], prefixes: &'static str) {
        if let Some(flag) = deviation(platform, usual) {
            self.doubt(prefixes, &flag);
            self.doubt(ATOMICS, &flag);
        }
    }

    fn x86(&mut self, target: &Target) {
        let platform = &target.platform;
        let features = &platform.processor.features;
        let mut arithmetic = features.iter().filter_map(|it| it.strip_prefix("-mfpmath="));
        if arithmetic.next_back().map_or(platform.model == Model::Ilp32, |unit| unit != "sse")
            || platform.model == Model::Ilp32 && !features.iter().any(|it| it == "-msse2")
        {
            self.define("__FLT_EVAL_METHOD__", 2);
        }
        self.flags(match platform.model {
            Model::Ilp32 => "i386 __i386 __i386__ __i686 __i686__",
            _ => "__x86_64 __x86_64__ __amd64 __amd64__ __MMX__ __SSE__ __SSE2__ __SSE_MATH__ __SSE2_MATH__ __FXSR__",
        });
        self.flags_if(platform.model != Model::Lp64, "_ILP32 __ILP32__");
        self.flags_if(deviation(platform, &["i686", "x86-64"]).is_some(), "__FP_FAST_FMAF");
        self.lock_free(8, target);
        let prefixes = "__i486 __i586 __i686 __MMX __SSE __SSSE __AVX __FMA __FP_FAST __F16C __BMI __ADX __AES __PCLMUL \
            __SHA __GFNI __VAES __POPCNT __LZCNT __MOVBE __CRC32 __RDRND __RDSEED __XOP __XSAVE __FXSR __RTM";
        self.doubt_unless(platform, &["i686", "x86-64"], prefixes);
    }

    fn aarch64(&mut self, target: &Target) {
        let platform = &target.platform;
        self.flags("__aarch64__ __ARM_64BIT_STATE __ARM_ARCH_ISA_A64 __ARM_PCS_AAPCS64 __ARM_NEON __ARM_FP16_FORMAT_IEEE");
        self.flags("__ARM_FEATURE_CLZ __ARM_FEATURE_FMA __ARM_FEATURE_IDIV __ARM_FEATURE_UNALIGNED");
        self.flags("__ARM_FEATURE_NUMERIC_MAXMIN __FP_FAST_FMA __FP_FAST_FMAF");
        self.flags(if platform.big_endian { "__AARCH64EB__ __ARM_BIG_ENDIAN" } else { "__AARCH64EL__" });
        self.flags_if(!platform.is_clang(), "__ARM_ARCH_8A");
        self.flags_if(platform.model != Model::Lp64, "_ILP32 __ILP32__");
        self.define("__ARM_ARCH", 8);
        self.define("__ARM_ARCH_PROFILE", 65);
        self.define("__ARM_FP", 14);
        self.arm_sizes(target);
        self.lock_free(8, target);
        self.doubt_unless(platform, &["armv8-a"], "__ARM_ARCH __ARM_FEATURE_ __ARM_NEON __ARM_FP __FP_FAST");
    }

    fn riscv(&mut self, target: &Target) {
        let (platform, processor) = (&target.platform, &target.platform.processor);
        let is_small = platform.model == Model::Ilp32 && platform.system == crate::target::System::Bare;
        let usual = if is_small { "imac" } else { "gc" };
        let extensions = processor.architecture.as_ref().and_then(|it| it.get(4..)).unwrap_or(usual);
        let mut parts = extensions.split('_');
        let letters = parts.next().unwrap_or_default().replace('g', "imafd");
        let has = |letter| letters.contains(letter);
        self.flags("__riscv __riscv_arch_test");
        self.define("__riscv_xlen", target.pointer_width());
        self.flags_if(has('e'), "__riscv_32e");
        self.flags_if(has('m'), "__riscv_mul __riscv_div __riscv_muldiv");
        self.flags_if(has('a'), "__riscv_atomic");
        self.flags_if(has('c'), "__riscv_compressed");
        self.flags_if(has('f'), "__riscv_fdiv __riscv_fsqrt __FP_FAST_FMAF");
        self.flags_if(has('d'), "__FP_FAST_FMA");
        if has('f') {
            self.define("__riscv_flen", if has('d') { 64 } else { 32 });
        }
        // The value is the version of the extension.
        for (letter, minor) in [('i', 1), ('e', 0), ('m', 0), ('a', 1), ('f', 2), ('d', 2), ('c', 0)] {
            if has(letter) {
                self.define(format!("__riscv_{letter}"), 2_000_000 + 1000 * minor);
            }
        }
        self.flags(
            match processor.float_abi.unwrap_or(if has('d') { FloatAbi::Hard } else { FloatAbi::Soft }) {
                FloatAbi::Hard => "__riscv_float_abi_double",
                FloatAbi::Single => "__riscv_float_abi_single",
                FloatAbi::Soft | FloatAbi::SoftArguments => "__riscv_float_abi_soft",
            },
        );
        self.lock_free(if has('a') { target.word_size() } else { 0 }, target);
        let cause = format!("-march=rv{}{extensions}", target.pointer_width());
        // Compilers disagree on these.
        self.doubt(
            "__riscv_zi __riscv_cmodel __GCC_ATOMIC_CHAR_ __GCC_ATOMIC_SHORT_ __GCC_ATOMIC_BOOL_",
            &cause,
        );
        let is_plain =
            letters.chars().all(|it| "iemafdc".contains(it)) && parts.all(|it| it.starts_with("zi"));
        let usual = processor.architecture.as_deref().filter(|_| is_plain);
        self.doubt_unless(
            platform,
            usual.as_slice(),
            "__riscv_b __riscv_v __riscv_x __riscv_z __riscv_misaligned",
        );
        if let Some(cpu) = processor.cpu.as_ref().filter(|_| processor.architecture.is_none()) {
            self.doubt("__riscv_", &format!("-mcpu={cpu}"));
        }
    }

    fn mips(&mut self, target: &Target) {
        let platform = &target.platform;
        let bits = if platform.has_wide_registers() { 64 } else { 32 };
        self.flags("mips _mips __mips__ _LANGUAGE_C __LANGUAGE_C __LANGUAGE_C__");
        let order = if platform.big_endian { "MIPSEB" } else { "MIPSEL" };
        self.flags(&format!("{order} _{order} __{order} __{order}__"));
        self.flags_if(bits == 64, "__mips64");
        let (abi, number) = match platform.model {
            Model::Lp64 => ("_ABI64", 3),
            Model::WideIlp32 => ("_ABIN32", 2),
            _ => ("_ABIO32", 1),
        };
        self.define(abi, number);
        self.define("_MIPS_SIM", abi);
        self.define("_MIPS_SZINT", 32);
        self.define("_MIPS_SZLONG", 8 * target.integer_sizes[2]);
        self.define("_MIPS_SZPTR", target.pointer_width());
        self.define("__mips", bits);
        self.define("_MIPS_ISA", format!("_MIPS_ISA_MIPS{bits}"));
        self.define(format!("_MIPS_ARCH_MIPS{bits}R2"), 1);
        self.define("__mips_isa_rev", 2);
        self.define("__mips_fpr", if bits == 64 { 64 } else { 0 });
        let is_soft = platform.processor.float_abi == Some(FloatAbi::Soft);
        self.flags(if is_soft { "__mips_soft_float" } else { "__mips_hard_float" });
        self.flags_if(
            platform.processor.architecture.as_ref().is_some_and(|it| it.ends_with("r6")),
            "__FP_FAST_FMAF",
        );
        self.lock_free(target.word_size(), target);
        let prefixes =
            "_MIPS_ARCH _MIPS_ISA __mips_isa __mips_dsp __mips_msa __mips_fpr __mips_micromips __mips16";
        self.doubt_unless(platform, &[&format!("mips{bits}r2")], prefixes);
    }

    fn power_pc(&mut self, target: &Target) {
        let platform = &target.platform;
        self.flags("__powerpc__ __PPC__ _ARCH_PPC");
        self.flags(if platform.big_endian {
            "_BIG_ENDIAN __BIG_ENDIAN__"
        } else {
            "_LITTLE_ENDIAN __LITTLE_ENDIAN__"
        });
        if platform.model == Model::Lp64 {
            self.flags("__powerpc64__ __PPC64__ _ARCH_PPC64 _ARCH_PPCGR");
            self.define("_CALL_ELF", if platform.big_endian { 1 } else { 2 });
        } else {
            self.flags("_CALL_SYSV");
            self.flags_if(!platform.is_clang(), "PPC powerpc __PPC __powerpc");
        }
        if platform.model == Model::Lp64 && !platform.big_endian {
            self.flags("_ARCH_PWR4 _ARCH_PWR5 _ARCH_PWR6 _ARCH_PWR7 _ARCH_PWR8 __ALTIVEC__ __VSX__ __POWER8_VECTOR__");
            self.flags("__CRYPTO__");
            self.define("__VEC__", 10206);
        }
        self.flags(match target.long_double.digits {
            106 => "__LONG_DOUBLE_128__ __LONG_DOUBLE_IBM128__",
            113 => "__LONG_DOUBLE_128__ __LONG_DOUBLE_IEEE128__",
            _ => "",
        });
        let is_soft = platform.processor.float_abi == Some(FloatAbi::Soft);
        self.flags(if is_soft {
            "_SOFT_FLOAT _SOFT_DOUBLE __NO_FPRS__"
        } else {
            "__FP_FAST_FMA __FP_FAST_FMAF"
        });
        self.lock_free(target.word_size(), target);
        self.doubt_unless(
            platform,
            &[],
            "_ARCH_PW _ARCH_PPCGR __ALTIVEC __VEC __VSX __POWER8 __POWER9 __CRYPTO __SPE__",
        );
    }

    fn s390(&mut self, target: &Target) {
        self.flags("__s390__ __s390x__ __zarch__ __FP_FAST_FMA __FP_FAST_FMAF");
        self.flags_if(target.long_double.size == 16, "__LONG_DOUBLE_128__");
        self.define("__ARCH__", 9);
        self.lock_free(8, target);
        self.doubt_unless(&target.platform, &["z196"], "__ARCH__ __VX__ __VEC__ __HTM__");
    }

    fn avr(&mut self, target: &Target) {
        self.flags(
            "AVR __AVR __AVR__ __AVR_2_BYTE_PC__ __AVR_HAVE_16BIT_SP__ __AVR_HAVE_SPH__ __WITH_AVRLIBC__",
        );
        // Without this, avr-libc's `assert` fails by calling `abort`, and not as an error.
        self.flags("__ASSERT_USE_STDERR __FLASH");
        self.define("__flash", "");
        self.lock_free(0, target);
        let device = target.platform.processor.device.as_deref();
        let is_xmega = device.is_some_and(|it| it.contains("xmega"));
        self.define("__AVR_ARCH__", if is_xmega { 102 } else { device.map_or(2, |_| 5) });
        self.define("__AVR_SFR_OFFSET__", if is_xmega { "0x0" } else { "0x20" });
        if let Some(device) = device {
            let name = device
                .to_uppercase()
                .replace("XMEGA", "xmega")
                .replace("MEGA", "mega")
                .replace("TINY", "tiny");
            self.flags(&format!("__AVR_{name}__"));
            self.define("__AVR_DEVICE_NAME__", device);
            let prefixes = "__AVR_ARCH__ __AVR_HAVE_ __AVR_MEGA__ __AVR_XMEGA__ __AVR_TINY__ __AVR_ENHANCED__ __AVR_2_ \
                __AVR_3_ __AVR_SFR_ __AVR_ISA_ __FLASH1";
            self.doubt(prefixes, &format!("-mmcu={device}"));
        }
    }

    fn msp430(&mut self, target: &Target) {
        self.flags("MSP430 __MSP430__");
        self.lock_free(0, target);
        if let Some(device) = &target.platform.processor.device {
            self.flags(&format!("__{}__", device.to_uppercase()));
        }
        self.doubt("__MSP430X__ __MSP430_HAS_", "the choice of an MSP430");
    }
}
