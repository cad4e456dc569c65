//! Reads one command. Each flag goes to the part that honours it, or is harmless, or is refused.

use std::path::Path;

use super::command::{self, Flag};
use super::compiler::Driver;
use super::search::Search;
use super::{Compilation, harmless, language, machine, refusal};
use crate::{Diagnostic, Target};

/// `directory` is where the command runs. `target` overrides the compiler's own, and that of `--target`.
pub(super) fn read(
    words: &[String],
    directory: &Path,
    target: Option<&Target>,
) -> Result<Compilation, Diagnostic> {
    let (driver, arguments) = Driver::of(words)?;
    let mut flags = command::flags(&Vec::from_iter(driver.implied.map(str::to_owned)))?;
    flags.extend(command::flags(arguments)?);
    let last =
        |name: &str| flags.iter().rfind(|flag| flag.name == name).and_then(|flag| flag.value.as_deref());
    if let Some(language) = last("-x").filter(|it| !matches!(*it, "c" | "cpp-output" | "none")) {
        return Err(refusal(format!("the file is compiled as `{language}`, and not as C"), ""));
    }
    // The header that it stands for is named too where CMake writes this flag.
    if last("-include-pch").is_some() && last("-include").is_none() {
        return Err(refusal(
            "the flag `-include-pch` is not supported",
            "name the header itself, with -include",
        ));
    }
    let mut platform = match (target, last("-target")) {
        (Some(target), _) => target.platform.clone(),
        (_, Some(triple)) => triple.parse()?,
        _ => driver.platform()?,
    };
    platform.compiler = driver.compiler;

    // The platform decides the defaults that the other flags change, wherever they stand.
    let mut host_flags = Vec::new();
    flags.retain(|flag| !machine::choose_platform(&flag.name, &mut platform, &mut host_flags));
    if !platform.is_supported() {
        return Err(refusal(
            "the flags ask for a word size or a byte order that is not supported for this target",
            "",
        ));
    }
    let mut compilation = Compilation { host_flags, ..Compilation::of(Target::of(platform)) };
    language::start(&mut compilation);
    let mut search = Search::new(directory, &flags);
    for flag in &flags {
        let is_read = search.read(flag)?
            || language::read(&flag.name, &mut compilation)
            || machine::change_types(&flag.name, &mut compilation)
            || harmless::is_harmless(flag, compilation.target.platform.family);
        if !is_read {
            return Err(unsupported(flag, &compilation.target));
        }
    }
    compilation.target.architecture.long_double_size = compilation.target.long_double.size;
    (compilation.preprocessing, compilation.system_headers) = search.finish();
    if target.is_none() && !driver.prefix.is_empty() {
        let path = if driver.path.contains('/') { directory.join(driver.path) } else { driver.path.into() };
        compilation.system_headers.toolchain = Some((path, driver.prefix.into()));
    }
    Ok(compilation)
}

fn unsupported(flag: &Flag, target: &Target) -> Diagnostic {
    let hint = "if it does not change what the program does, take it out of a copy of the database";
    match harmless::effect(&flag.name) {
        Some(effect) => {
            refusal(format!("the flag `{flag}` is not supported: it {effect}"), "check a build without it")
        }
        None if flag.name.starts_with("-m") => {
            refusal(format!("the flag `{flag}` is not known for {target}"), hint)
        }
        None => refusal(format!("the flag `{flag}` is not known"), hint),
    }
}
