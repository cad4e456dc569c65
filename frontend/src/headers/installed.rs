//! Where toolchains and distributions put the headers of a target's C library. No compiler is asked.

use std::env;
use std::path::{Path, PathBuf};

use crate::build::SystemHeaders;
use crate::target::{Family, Model, Platform, System};

const HOST_FOLDER: &str = "/usr/include";

/// The folder under `include` for what depends on the processor, where Debian keeps several side by side.
fn multiarch(platform: &Platform) -> String {
    platform.to_string().replace("i686", "i386")
}

/// Whether the host's C library serves the target too, as on x86 where the 32-bit one is installed.
fn shares_hosts(platform: &Platform, host: &Platform) -> bool {
    let stubs = match platform.model {
        Model::Ilp32 => "gnu/stubs-32.h",
        Model::WideIlp32 => "gnu/stubs-x32.h",
        _ => "gnu/stubs-64.h",
    };
    let folders = [Path::new(HOST_FOLDER).join(multiarch(host)), HOST_FOLDER.into()];
    (platform.family, platform.system, host.family) == (Family::X86, System::Glibc, Family::X86)
        && folders.iter().any(|folder| folder.join(stubs).is_file())
}

/// Whether the header describes the host's processor, and so is wrong for the target.
pub(crate) fn is_hosts_alone(header: &Path, platform: &Platform) -> bool {
    let (Ok(header), Some(host)) = (header.canonicalize(), Platform::host()) else { return false };
    let is_in = |folder: &&str| header.starts_with(Path::new(HOST_FOLDER).join(folder));
    [&*multiarch(&host), "bits", "gnu", "asm"].iter().any(is_in) && !shares_hosts(platform, &host)
}

/// The folders in the order in which they are searched, if the headers are installed.
pub(super) fn folders(platform: &Platform, wanted: &SystemHeaders) -> Option<Vec<PathBuf>> {
    let has_libc = |folders: &Vec<PathBuf>| folders.iter().any(|folder| folder.join("stdlib.h").is_file());
    let under = |root: &Path| {
        let folders =
            ["usr/local/include", &format!("usr/include/{}", multiarch(platform)), "include", "usr/include"];
        Vec::from(folders.map(|folder| root.join(folder)))
    };
    let is_hosts =
        |root: &PathBuf| root.canonicalize().is_ok_and(|it| it == Path::new("/") || it == Path::new("/usr"));
    // Debian has one compiler for both sizes of RISC-V.
    let triple = platform.to_string().replace("riscv32-unknown", "riscv64-unknown");
    let usual = (PathBuf::from(format!("{triple}-gcc")), triple.clone());

    let mut roots = Vec::from_iter(wanted.sysroot.clone());
    let picolibc = Path::new("/usr/lib/picolibc").join(&triple);
    roots.extend(wanted.are_picolibc.then(|| picolibc.clone()));
    for (compiler, triple) in wanted.toolchain.iter().chain([&usual]) {
        let Some(home) = locate(compiler).and_then(|it| Some(it.parent()?.parent()?.join(triple))) else {
            continue;
        };
        roots.extend([home.join("libc"), home.join("sysroot"), home]);
    }
    roots.extend([Path::new("/usr").join(&triple), Path::new("/usr/lib").join(&triple), picolibc]);
    let candidates = roots.into_iter().filter(|root| !is_hosts(root)).map(|root| under(&root));

    let in_host = |name: String| Path::new(HOST_FOLDER).join(name);
    let beside_host = match Platform::host() {
        _ if platform.system != System::Glibc => vec![in_host(multiarch(platform))],
        _ if in_host(multiarch(platform)).join("bits").is_dir() => {
            vec![in_host(multiarch(platform)), HOST_FOLDER.into()]
        }
        Some(host) if shares_hosts(platform, &host) => vec![in_host(multiarch(&host)), HOST_FOLDER.into()],
        _ => Vec::new(),
    };
    candidates.chain([beside_host]).find(|folders| has_libc(folders) && serves(folders, platform))
}

/// glibc has a file of stubs for each ABI that its headers are installed for. A toolchain's own may be another
/// than the one that flags such as `-m64` choose.
fn serves(folders: &[PathBuf], platform: &Platform) -> bool {
    let has = |name: &str| folders.iter().any(|folder| folder.join("gnu").join(name).is_file());
    let stubs: &[&str] = match (platform.family, platform.model, platform.big_endian) {
        (Family::X86 | Family::PowerPc, Model::Ilp32, _) => &["stubs-32.h"],
        (Family::X86, Model::WideIlp32, _) => &["stubs-x32.h"],
        (Family::X86, ..) => &["stubs-64.h"],
        (Family::PowerPc, ..) => &["stubs-64-v1.h", "stubs-64-v2.h"],
        (Family::Aarch64, Model::Lp64, false) => &["stubs-lp64.h"],
        (Family::Aarch64, Model::Lp64, true) => &["stubs-lp64_be.h"],
        (Family::Aarch64, ..) => &["stubs-ilp32.h", "stubs-ilp32_be.h"],
        (Family::Mips, Model::Lp64, _) => &["stubs-n64_hard.h", "stubs-n64_soft.h"],
        (Family::Mips, Model::WideIlp32, _) => &["stubs-n32_hard.h", "stubs-n32_soft.h"],
        (Family::Riscv, Model::Ilp32, _) => &["stubs-ilp32.h", "stubs-ilp32d.h"],
        _ => return true,
    };
    !has("stubs.h") || stubs.iter().any(|name| has(name))
}

/// The file that a compiler's path or bare name stands for, behind any links.
fn locate(compiler: &Path) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).find_map(|folder| folder.join(compiler).canonicalize().ok())
}
