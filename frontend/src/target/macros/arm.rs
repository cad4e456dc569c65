//! The macros of the Arm C Language Extensions, for 32-bit processors.

use super::Macros;
use super::processor::ATOMICS;
use crate::target::{Compiler, FloatAbi, System, Target};

/// Each architecture, as `__ARM_ARCH_*__` names it, with its processors.
const ARCHITECTURES: [(&str, &str); 12] = [
    ("4T", "arm7tdmi arm7tdmi-s arm920t arm922t"),
    ("5TE", "arm946e-s arm966e-s arm968e-s"),
    ("5TEJ", "arm926ej-s"),
    ("6", ""),
    ("6KZ", "arm1176jz-s arm1176jzf-s"),
    ("6M", "cortex-m0 cortex-m0plus cortex-m1"),
    ("7M", "cortex-m3"),
    ("7EM", "cortex-m4 cortex-m7"),
    ("7R", "cortex-r4 cortex-r4f cortex-r5 cortex-r7 cortex-r8"),
    ("7A", "cortex-a5 cortex-a7 cortex-a8 cortex-a9 cortex-a15 cortex-a17"),
    ("8M_BASE", "cortex-m23"),
    ("8M_MAIN", "cortex-m33 cortex-m35p"),
];

/// Each floating-point unit, with the bits of `__ARM_FP`, and whether it has a fused multiply-add.
const UNITS: [(&str, u32, bool); 5] = [
    ("vfp vfpv2 vfpv3 vfpv3-d16 neon neon-vfpv3", 12, false),
    ("vfpv3-fp16 vfpv3-d16-fp16 neon-fp16", 14, false),
    ("vfpv3xd", 4, false),
    ("vfpv4 vfpv4-d16 fpv5-d16 neon-vfpv4", 14, true),
    ("fpv4-sp-d16 fpv5-sp-d16", 4, true),
];

const PROCESSOR_MACROS: &str = "__ARM_ARCH __ARM_FEATURE_ __ARM_32BIT __thumb __THUMBE";
const UNIT_MACROS: &str =
    "__ARM_FP __ARM_NEON __ARM_FEATURE_FMA __ARM_FEATURE_MVE __ARM_FEATURE_CRYPTO __FP_FAST";

/// `armv7e-m` and `armv7em` are `7EM`.
fn architecture_named(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("armv")?.replace('-', "").replace('.', "_").to_uppercase();
    let name = match &*name {
        "7" => "7A",
        "6SM" => "6M",
        name => name,
    };
    ARCHITECTURES.iter().map(|it| it.0).find(|&it| it == name)
}

impl Macros {
    pub(super) fn arm(&mut self, target: &Target) {
        let (platform, processor) = (&target.platform, &target.platform.processor);
        let is_hard = processor.float_abi == Some(FloatAbi::Hard);
        let usual = match platform.system {
            System::Bare => "4T",
            _ if is_hard => "7A",
            _ => "5TE",
        };
        let of_cpu =
            |cpu: &str| ARCHITECTURES.iter().find(|it| it.1.split(' ').any(|it| it == cpu)).map(|it| it.0);
        let given = match (&processor.cpu, &processor.architecture) {
            (Some(cpu), _) => of_cpu(cpu).ok_or(format!("-mcpu={cpu}")),
            (_, Some(name)) => architecture_named(name).ok_or(format!("-march={name}")),
            _ => Ok(usual),
        };
        let is_debian_default = usual == "7A" && !platform.is_clang();
        let name = given.clone().unwrap_or(usual);
        let thumb = name.contains('M') || processor.thumb.unwrap_or(is_debian_default);
        self.instructions(name, thumb, target);
        if let Err(flag) = given {
            self.doubt(PROCESSOR_MACROS, &flag);
            self.doubt(ATOMICS, &flag);
        }
        for flag in &processor.features {
            self.doubt(if flag == "-mcmse" { "__ARM_FEATURE_CMSE" } else { "__ARM_FEATURE_UNALIGNED" }, flag);
        }
        self.flags("__arm__ __APCS_32__ __ARM_EABI__ __VFP_FP__");
        self.flags(if is_hard { "__ARM_PCS_VFP" } else { "__ARM_PCS" });
        self.flags(if platform.big_endian { "__ARMEB__ __ARM_BIG_ENDIAN" } else { "__ARMEL__" });
        self.flags_if(thumb, if platform.big_endian { "__THUMBEB__" } else { "__THUMBEL__" });
        self.arm_sizes(target);
        self.floating_point_unit(target);
    }

    pub(super) fn arm_sizes(&mut self, target: &Target) {
        self.define("__ARM_SIZEOF_MINIMAL_ENUM", if target.short_enums { 1 } else { 4 });
        self.define("__ARM_SIZEOF_WCHAR_T", "__SIZEOF_WCHAR_T__");
    }

    /// `name` is one of [`ARCHITECTURES`].
    fn instructions(&mut self, name: &str, thumb: bool, target: &Target) {
        let (version, cpu) =
            (name.as_bytes()[0] - b'0', target.platform.processor.cpu.as_deref().unwrap_or(""));
        let profile = name.bytes().find(|letter| b"ARM".contains(letter));
        let is_microcontroller = profile == Some(b'M');
        let has_thumb2 = version >= 7 && name != "8M_BASE";
        // The first Thumb has just 16-bit instructions, and lacks most features.
        let is_full = has_thumb2 || !thumb;
        let has_dsp = is_full && version >= 5 && name != "7M" && (name != "8M_MAIN" || !cpu.is_empty());
        let divides = is_microcontroller && version >= 7
            || name == "7R" && (thumb || !matches!(cpu, "" | "cortex-r4" | "cortex-r4f"))
            || matches!(cpu, "cortex-a7" | "cortex-a15" | "cortex-a17");
        let exclusive = match name {
            "6" if is_full => 4,
            _ if is_microcontroller && version >= 7 => 7,
            _ if is_full && version >= 6 => 15,
            _ => 0,
        };
        self.define("__ARM_ARCH", version);
        self.flags(&format!("__ARM_ARCH_{name}__"));
        self.flags_if(name == "6KZ", "__ARM_ARCH_6ZK__");
        profile.into_iter().for_each(|profile| self.define("__ARM_ARCH_PROFILE", profile));
        self.define("__ARM_ARCH_ISA_THUMB", if has_thumb2 { 2 } else { 1 });
        self.flags_if(!is_microcontroller, "__ARM_ARCH_ISA_ARM");
        self.flags_if(thumb, if has_thumb2 { "__thumb__ __thumb2__" } else { "__thumb__" });
        self.flags_if(is_full, "__ARM_32BIT_STATE");
        self.flags_if(is_full && version >= 5, "__ARM_FEATURE_CLZ __ARM_FEATURE_QBIT");
        self.flags_if(is_full && version >= 6, "__ARM_FEATURE_SAT");
        // With no operating system, clang did not count on it before version 19.
        let is_strict = target.platform.system == System::Bare
            && matches!(target.platform.compiler, Some(Compiler::Clang(None | Some(..19))));
        self.flags_if(is_full && version >= 6 && !is_strict, "__ARM_FEATURE_UNALIGNED");
        self.flags_if(
            has_dsp,
            if version >= 6 { "__ARM_FEATURE_DSP __ARM_FEATURE_SIMD32" } else { "__ARM_FEATURE_DSP" },
        );
        self.flags_if(divides, "__ARM_FEATURE_IDIV __ARM_ARCH_EXT_IDIV__");
        self.flags_if(version == 8, "__ARM_FEATURE_CMSE");
        if exclusive != 0 {
            self.define("__ARM_FEATURE_LDREX", exclusive);
        }
        self.lock_free(if exclusive == 15 { 8 } else { exclusive & 4 }, target);
        self.doubt("__ARM_FEATURE_COPROC", "the choice of an ARM processor");
    }

    fn floating_point_unit(&mut self, target: &Target) {
        let (platform, processor) = (&target.platform, &target.platform.processor);
        // By default, clang uses the unit of a processor that has one, and gcc does not.
        let is_soft = processor.float_abi.map_or(!platform.is_clang(), |abi| abi == FloatAbi::Soft);
        if is_soft {
            return self.flags("__SOFTFP__");
        }
        let is_usual = platform.system != System::Bare && processor.cpu.is_none() && !platform.is_clang();
        let name = processor.fpu.as_deref().unwrap_or(if is_usual { "vfpv3-d16" } else { "auto" });
        let unit = UNITS.iter().find(|unit| unit.0.split(' ').any(|it| it == name));
        let &(_, formats, fuses) = unit.unwrap_or(&UNITS[4]);
        self.define("__ARM_FP", formats);
        self.flags_if(fuses, "__ARM_FEATURE_FMA __FP_FAST_FMAF");
        self.flags_if(fuses && formats & 8 != 0, "__FP_FAST_FMA");
        if name.starts_with("neon") {
            self.flags("__ARM_NEON __ARM_NEON__");
            self.define("__ARM_NEON_FP", formats & 6);
        }
        if unit.is_none() {
            self.doubt(UNIT_MACROS, &format!("-mfpu={name}"));
            self.doubt(
                if processor.float_abi.is_none() { "__SOFTFP__" } else { "" },
                "the lack of -mfloat-abi",
            );
        }
    }
}
