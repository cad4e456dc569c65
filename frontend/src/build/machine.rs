//! The flags that belong to one family of processors.

use super::Compilation;
use super::harmless::is_listed;
use crate::target::Family::{Aarch64, Arm, Avr, Mips, Msp430, PowerPc, Riscv, S390, X86};
use crate::target::{Family, FloatAbi, LongDouble, Model, Platform};

/// The flags that add or remove a feature, without their `-m` or `-mno-`. They change just macros.
fn features(family: Family) -> &'static str {
    match family {
        X86 => {
            "mmx 3dnow* sse sse2 sse3 ssse3 sse4* avx* amx* fma fma4 f16c xop bmi bmi2 tbm abm adx aes vaes pclmul \
            vpclmulqdq gfni sha popcnt lzcnt movbe crc32 cx16 sahf rdrnd rdseed fsgsbase fxsr xsave* rtm hle prfchw \
            clflushopt clwb 80387 general-regs-only fpmath=*"
        }
        Arm => "unaligned-access cmse",
        Aarch64 => "general-regs-only strict-align branch-protection=*",
        Mips => "ips16 micromips dsp dspr2 msa fp32 fp64 fpxx single-float",
        PowerPc => "altivec vsx crypto htm power8-vector spe",
        S390 => "vx zvector htm",
        Riscv | Avr | Msp430 => "",
    }
}

/// Applies a flag that picks the word size, the byte order or the processor, and returns whether it is one.
/// Those for the processor are added to `host_flags`.
pub(super) fn choose_platform(flag: &str, platform: &mut Platform, host_flags: &mut Vec<String>) -> bool {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    if !value.chars().all(|it| it.is_ascii_alphanumeric() || "+-_.,".contains(it)) {
        return false;
    }
    let processor = &mut platform.processor;
    match (platform.family, name, value) {
        (X86 | PowerPc, "-m32", "") | (Mips, "-mabi", "32") => platform.model = Model::Ilp32,
        (X86 | PowerPc | S390, "-m64", "") | (Mips, "-mabi", "64") | (Aarch64, "-mabi", "lp64") => {
            platform.model = Model::Lp64;
        }
        (X86, "-mx32", "") | (Mips, "-mabi", "n32") | (Aarch64, "-mabi", "ilp32") => {
            platform.model = Model::WideIlp32
        }
        (Riscv, "-mabi", "ilp32" | "ilp32e" | "ilp32f" | "ilp32d" | "lp64" | "lp64f" | "lp64d") => {
            platform.model = if value.starts_with("lp64") { Model::Lp64 } else { Model::Ilp32 };
            processor.float_abi = Some(match value.as_bytes() {
                [.., b'd'] => FloatAbi::Hard,
                [.., b'f'] => FloatAbi::Single,
                _ => FloatAbi::Soft,
            });
        }
        (_, "-mbig-endian" | "-EB", "") | (PowerPc, "-mbig", "") | (Mips, "-meb", "") => {
            platform.big_endian = true
        }
        (_, "-mlittle-endian" | "-EL", "") | (PowerPc, "-mlittle", "") | (Mips, "-mel", "") => {
            platform.big_endian = false;
        }
        (Arm, "-mfloat-abi", "softfp") => processor.float_abi = Some(FloatAbi::SoftArguments),
        (Arm, "-mfloat-abi", "soft") | (Arm | Mips | PowerPc, "-msoft-float", "") => {
            processor.float_abi = Some(FloatAbi::Soft);
        }
        (Arm, "-mfloat-abi", "hard") | (Arm | Mips | PowerPc, "-mhard-float", "") => {
            processor.float_abi = Some(FloatAbi::Hard);
        }
        _ if choose_processor(flag, platform) => host_flags.push(flag.into()),
        _ => return false,
    }
    true
}

fn choose_processor(flag: &str, platform: &mut Platform) -> bool {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    let (family, processor) = (platform.family, &mut platform.processor);
    let feature = flag.strip_prefix("-mno-").or(flag.strip_prefix("-m"));
    match (family, name) {
        _ if feature.is_some_and(|feature| is_listed(feature, features(family))) => {
            processor.features.push(flag.into());
        }
        (Arm, "-mthumb" | "-marm") => processor.thumb = Some(name == "-mthumb"),
        (Mips, "-mips1" | "-mips2" | "-mips3" | "-mips4") => processor.architecture = Some(name[2..].into()),
        (Mips, _) if is_listed(flag, "-mips32* -mips64*") => processor.architecture = Some(name[2..].into()),
        _ if value.is_empty() => return false,
        (Riscv, "-march") => {
            platform.model = if value.starts_with("rv32") { Model::Ilp32 } else { Model::Lp64 };
            processor.architecture = Some(value.into());
        }
        (X86 | Arm | Aarch64 | Mips | S390, "-march") => processor.architecture = Some(value.into()),
        (Arm | Aarch64 | Riscv | PowerPc | Msp430, "-mcpu") => processor.cpu = Some(value.into()),
        (Avr | Msp430, "-mmcu") => processor.device = Some(value.into()),
        (Arm, "-mfpu") => processor.fpu = Some(value.into()),
        _ => return false,
    }
    true
}

/// Applies a flag that changes a size or an alignment, and returns whether it is one.
pub(super) fn change_types(flag: &str, compilation: &mut Compilation) -> bool {
    let target = &mut compilation.target;
    let (biggest, is_narrow) = (target.biggest_alignment, target.platform.model == Model::Ilp32);
    let binary = |size| LongDouble::binary(size, biggest);
    let is_extended = target.long_double.digits == 64;
    match (target.platform.family, flag) {
        (X86, "-malign-double" | "-mno-align-double") if is_narrow => {
            target.scalar_alignment = if flag == "-malign-double" { 8 } else { 4 };
            if target.platform.is_clang() && target.long_double.size == 12 && flag == "-malign-double" {
                return false;
            }
        }
        (X86, "-malign-double") => {}
        (X86, "-m96bit-long-double") if is_narrow && is_extended => {
            target.long_double = LongDouble::extended(12)
        }
        (X86, "-m128bit-long-double") if is_extended => target.long_double = LongDouble::extended(16),
        (X86, "-mlong-double-80") => {
            target.long_double = LongDouble::extended(if is_narrow { 12 } else { 16 })
        }
        (X86 | PowerPc | S390, "-mlong-double-64") | (Avr, "-mlong-double=64") => {
            target.long_double = binary(8)
        }
        (X86 | S390, "-mlong-double-128") | (PowerPc, "-mabi=ieeelongdouble") => {
            target.long_double = binary(16)
        }
        (PowerPc, "-mlong-double-128") if target.long_double.size == 16 => {}
        (PowerPc, "-mlong-double-128" | "-mabi=ibmlongdouble") => target.long_double = LongDouble::PAIR,
        // Just gcc derives the size of enumerations from these.
        (Arm, "-mabi=aapcs" | "-mabi=aapcs-linux") => {
            let is_chosen = compilation.host_flags.iter().any(|it| it.ends_with("short-enums"));
            if !is_chosen && !target.platform.is_clang() {
                target.short_enums = flag == "-mabi=aapcs";
            }
        }
        (Avr, "-mint8") => target.integer_sizes = [1, 1, 2, 4],
        (Avr, "-mdouble=32") => target.double_size = 4,
        (Avr, "-mdouble=64") => (target.double_size, target.long_double) = (8, binary(8)),
        (Avr, "-mlong-double=32") => (target.double_size, target.long_double) = (4, binary(4)),
        _ => return false,
    }
    compilation.host_flags.push(flag.into());
    true
}
