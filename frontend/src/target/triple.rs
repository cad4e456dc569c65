//! Triples, as gcc, clang and Debian spell them: `ARCHITECTURE[-VENDOR][-SYSTEM][-ABI]`.

use std::fmt;
use std::str::FromStr;

use super::{Family, FloatAbi, Model, Platform, System};
use crate::Diagnostic;

/// What a misspelt triple is compared with.
const USUAL: &str = "x86_64-linux-gnu x86_64-linux-gnux32 x86_64-linux-musl i686-linux-gnu arm-none-eabi \
    armeb-none-eabi arm-linux-gnueabi arm-linux-gnueabihf armeb-linux-gnueabi aarch64-linux-gnu aarch64-none-elf \
    aarch64_be-linux-gnu riscv32-unknown-elf riscv32-linux-gnu riscv64-unknown-elf riscv64-linux-gnu mips-linux-gnu \
    mipsel-linux-gnu mips64-linux-gnuabi64 mips64el-linux-gnuabi64 powerpc-linux-gnu powerpc64-linux-gnu \
    powerpc64le-linux-gnu s390x-linux-gnu avr msp430";

/// Any word may be a vendor, but these stand for other systems, which have their own ABIs.
const OTHER_SYSTEMS: [&str; 10] =
    ["apple", "bsd", "cygwin", "haiku", "mingw", "nto", "rtems", "solaris", "vxworks", "win"];

impl FromStr for Platform {
    type Err = Diagnostic;

    fn from_str(triple: &str) -> Result<Self, Diagnostic> {
        parse(&triple.to_ascii_lowercase()).filter(Self::is_supported).ok_or_else(|| {
            Diagnostic::plain(format!("the target `{triple}` is not known"))
                .maybe_hint(diagnostics::did_you_mean(triple, USUAL.split_whitespace()))
        })
    }
}

fn parse(triple: &str) -> Option<Platform> {
    let triple = triple.replacen("x86-64", "x86_64", 1);
    let words: Vec<&str> = triple.split('-').collect();
    let mut platform = architecture(words[0])?;
    let (vendor, is_linux, abi) = match words[1..] {
        [] | ["unknown" | "none"] | ["unknown", "unknown"] => return Some(platform),
        [ref vendor @ .., system @ ("linux" | "none")] => (vendor, system == "linux", ""),
        [ref vendor @ .., system @ ("linux" | "none" | "unknown"), abi] => (vendor, system == "linux", abi),
        [ref vendor @ .., abi] => (vendor, false, abi),
    };
    match vendor {
        [] => {}
        [vendor] if !OTHER_SYSTEMS.iter().any(|it| vendor.starts_with(it) || vendor.ends_with(it)) => {}
        _ => return None,
    }
    let libraries =
        [("gnu", System::Glibc), ("musl", System::Musl), ("uclibc", System::Uclibc), ("", System::Glibc)];
    let (variant, system) = match is_linux {
        true => libraries.into_iter().find_map(|(name, system)| Some((abi.strip_prefix(name)?, system)))?,
        false => (abi, System::Bare),
    };
    platform.system = system;
    match (platform.family, variant.strip_prefix("gnu").filter(|_| is_linux).unwrap_or(variant)) {
        (_, "") | (Family::Arm | Family::PowerPc, "eabi") => {}
        (Family::Arm, "eabihf") => platform.processor.float_abi = Some(FloatAbi::Hard),
        (Family::Arm, _) => return None,
        (_, "elf" | "embed") if !is_linux => {}
        (Family::Mips, "abi64") if platform.model == Model::Lp64 => {}
        (Family::X86, "x32") | (Family::Mips, "abin32") | (Family::Aarch64, "_ilp32")
            if platform.model == Model::Lp64 =>
        {
            platform.model = Model::WideIlp32;
        }
        _ => return None,
    }
    Some(platform)
}

/// With the system that it has if the triple names none.
fn architecture(name: &str) -> Option<Platform> {
    use Family::{Aarch64, Avr, Mips, Msp430, PowerPc, S390, X86};
    use Model::{Ilp32, Ip16, Lp64, WideIlp32};
    let (family, model, big_endian, architecture) = match name {
        "x86_64" | "amd64" => (X86, Lp64, false, None),
        "x32" => (X86, WideIlp32, false, None),
        "i686" | "x86" => (X86, Ilp32, false, None),
        "i386" | "i486" | "i586" => (X86, Ilp32, false, Some(name)),
        "aarch64" | "arm64" => (Aarch64, Lp64, false, None),
        "aarch64_be" => (Aarch64, Lp64, true, None),
        "mips" | "mipseb" | "mipsel" => (Mips, Ilp32, name != "mipsel", None),
        "mips64" | "mips64el" => (Mips, Lp64, name == "mips64", None),
        "mipsisa32r6" | "mipsisa32r6el" => (Mips, Ilp32, !name.ends_with("el"), Some("mips32r6")),
        "mipsisa64r6" | "mipsisa64r6el" => (Mips, Lp64, !name.ends_with("el"), Some("mips64r6")),
        "powerpc" | "ppc" | "ppc32" => (PowerPc, Ilp32, true, None),
        "powerpcle" | "ppcle" | "ppc32le" => (PowerPc, Ilp32, false, None),
        "powerpc64" | "ppc64" => (PowerPc, Lp64, true, None),
        "powerpc64le" | "ppc64le" | "ppc64el" => (PowerPc, Lp64, false, None),
        "s390x" | "systemz" => (S390, Lp64, true, None),
        "avr" => (Avr, Ip16, false, None),
        "msp430" => (Msp430, Ip16, false, None),
        _ => return arm(name).or_else(|| riscv(name)),
    };
    let system = if model == Ip16 { System::Bare } else { System::Glibc };
    let mut platform = Platform { big_endian, ..Platform::new(family, model, system) };
    platform.processor.architecture = architecture.map(str::to_owned);
    Some(platform)
}

/// Such as `arm`, `armebv7r`, `armv7l` or `thumbv8m.main`.
fn arm(name: &str) -> Option<Platform> {
    let mut platform = Platform::new(Family::Arm, Model::Ilp32, System::Bare);
    let rest = name.strip_prefix("arm").or(name.strip_prefix("thumb"))?;
    let big = rest.strip_prefix("eb").or(rest.strip_suffix("eb")).or(rest.strip_suffix('b'));
    platform.big_endian = big.is_some();
    platform.processor.thumb = name.starts_with("thumb").then_some(true);
    match big.unwrap_or(rest).trim_end_matches(['h', 'l']).as_bytes() {
        [] => {}
        version @ [b'v', b'4'..=b'9', ..] => {
            platform.processor.architecture = Some(format!("arm{}", str::from_utf8(version).ok()?));
        }
        _ => return None,
    }
    Some(platform)
}

/// Such as `riscv64` or `riscv32imac`.
fn riscv(name: &str) -> Option<Platform> {
    let rest = name.strip_prefix("riscv")?;
    let (width, extensions) = if rest.is_empty() { ("32", "") } else { rest.split_at_checked(2)? };
    let mut platform = match width {
        "32" => Platform::new(Family::Riscv, Model::Ilp32, System::Bare),
        "64" => Platform::new(Family::Riscv, Model::Lp64, System::Glibc),
        _ => return None,
    };
    platform.processor.architecture = (!extensions.is_empty()).then(|| format!("rv{rest}"));
    (extensions.is_empty() || extensions.starts_with(['i', 'e', 'g'])).then_some(platform)
}

/// The triple that Debian gives it, which also names the folder of its headers.
impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by_order = |big, little| if self.big_endian { big } else { little };
        let is_hard = self.processor.float_abi == Some(FloatAbi::Hard);
        let (architecture, variant) = match (self.family, self.model) {
            (Family::X86, Model::Ilp32) => ("i686", ""),
            (Family::X86, Model::WideIlp32) => ("x86_64", "x32"),
            (Family::X86, _) => ("x86_64", ""),
            (Family::Arm, _) => (by_order("armeb", "arm"), if is_hard { "eabihf" } else { "eabi" }),
            (Family::Aarch64, Model::Lp64) => (by_order("aarch64_be", "aarch64"), ""),
            (Family::Aarch64, _) => (by_order("aarch64_be", "aarch64"), "_ilp32"),
            (Family::Riscv, Model::Lp64) => ("riscv64", ""),
            (Family::Riscv, _) => ("riscv32", ""),
            (Family::Mips, Model::Ilp32) => (by_order("mips", "mipsel"), ""),
            (Family::Mips, Model::Lp64) => (by_order("mips64", "mips64el"), "abi64"),
            (Family::Mips, _) => (by_order("mips64", "mips64el"), "abin32"),
            (Family::PowerPc, Model::Lp64) => (by_order("powerpc64", "powerpc64le"), ""),
            (Family::PowerPc, _) => (by_order("powerpc", "powerpcle"), ""),
            (Family::S390, _) => ("s390x", ""),
            (Family::Avr, _) => return f.write_str("avr"),
            (Family::Msp430, _) => return f.write_str("msp430-elf"),
        };
        match (self.system, self.family) {
            (System::Glibc, _) => write!(f, "{architecture}-linux-gnu{variant}"),
            (System::Musl, _) => write!(f, "{architecture}-linux-musl{variant}"),
            (System::Uclibc, _) => write!(f, "{architecture}-linux-uclibc{variant}"),
            (System::Bare, Family::Arm | Family::PowerPc) => write!(f, "{architecture}-none-eabi"),
            (System::Bare, Family::Aarch64) => write!(f, "{architecture}-none-elf"),
            (System::Bare, _) => write!(f, "{architecture}-unknown-elf"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_triple_is_its_own_name() {
        for triple in USUAL.split_whitespace().filter(|&it| it != "msp430") {
            assert_eq!(triple.parse::<Platform>().unwrap().to_string(), triple);
        }
    }

    #[test]
    fn other_spellings_mean_the_same() {
        for (usual, others) in [
            (
                "arm-none-eabi",
                "arm ARM-none-eabi thumbv7em-none-eabihf armv7m-unknown-none-eabi arm-zephyr-eabi",
            ),
            ("arm-none-eabi", "thumbv8m.main-none-eabi arm-eabi arm-arm-none-eabi armv6m-none-unknown-eabi"),
            ("armeb-none-eabi", "armebv7r-none-eabi armv7eb-none-eabi thumbeb-none-eabi"),
            ("arm-linux-gnueabihf", "armv7l-unknown-linux-gnueabihf arm-none-linux-gnueabihf"),
            ("arm-linux-gnueabi", "arm-linux armv5tel-softfloat-linux-gnueabi arm-poky-linux-gnueabi"),
            ("arm-linux-uclibceabi", "arm-buildroot-linux-uclibcgnueabi"),
            ("x86_64-linux-gnu", "x86_64 amd64 x86-64-linux-gnu x86_64-pc-linux-gnu x86_64-redhat-linux"),
            ("i686-linux-gnu", "i386 i586-pc-linux-gnu"),
            ("aarch64-none-elf", "aarch64-elf aarch64-unknown-none arm64-none-elf"),
            ("riscv32-unknown-elf", "riscv32 riscv32imac-unknown-none-elf riscv-none-embed riscv32-esp-elf"),
            ("mipsel-linux-musl", "mipsel-openwrt-linux-musl"),
            ("powerpc64le-linux-gnu", "ppc64le ppc64el-linux-gnu"),
            ("avr", "avr-unknown-unknown avr-none avr-elf"),
        ] {
            for other in others.split(' ') {
                assert_eq!(
                    other.parse::<Platform>().map(|it| it.to_string()).as_deref(),
                    Ok(usual),
                    "{other}"
                );
            }
        }
    }

    #[test]
    fn other_abis_are_refused() {
        let others = "x86_64-w64-mingw32 x86_64-pc-windows-gnu arm64-apple-darwin armv7-netbsd-eabi arm-elf \
            aarch64-linux-android x86_64-unknown-freebsd xtensa-esp32-elf avr-linux i686-linux-gnux32 \
            arm-linx-gnueabihf s390-linux-gnu riscv128 armor - é riscvé";
        for triple in others.split_whitespace().chain([""]) {
            assert!(triple.parse::<Platform>().is_err(), "{triple}");
        }
    }
}
