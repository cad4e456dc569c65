//! Which compiler a command runs. Its name alone tells, since it is never asked.

use super::refusal;
use crate::Diagnostic;
use crate::target::{Compiler, Platform, System};

/// The programs that run the rest of their command.
const LAUNCHERS: [&str; 9] =
    ["ccache", "sccache", "buildcache", "distcc", "icecc", "pump", "env", "nice", "time"];

/// The variables of the environment that change what a compiler reads.
const SEARCH_VARIABLES: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "GCC_EXEC_PREFIX", "SDKROOT"];

/// What the name of a compiler says.
#[derive(Debug, Default)]
pub(super) struct Driver<'a> {
    /// As it is written.
    pub(super) path: &'a str,
    /// None for `cc`, which may be either.
    pub(super) compiler: Option<Compiler>,
    /// What comes before the compiler's own name, as in `arm-none-eabi-gcc`.
    pub(super) prefix: &'a str,
    /// The flag that it implies.
    pub(super) implied: Option<&'static str>,
    is_known: bool,
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

impl<'a> Driver<'a> {
    /// The compiler of a command, and its arguments.
    pub(super) fn of(mut words: &'a [String]) -> Result<(Self, &'a [String]), Diagnostic> {
        while let [first, rest @ ..] = words
            && !first.starts_with('-')
        {
            match first.split_once('=').filter(|(name, _)| !name.contains('/')) {
                Some((name, _)) if SEARCH_VARIABLES.contains(&name) => {
                    return Err(refusal(
                        format!("the variable `{name}` is not supported"),
                        "name the folders with -I",
                    ));
                }
                None if !LAUNCHERS.contains(&file_name(first)) => return Ok((Self::named(first), rest)),
                _ => words = rest,
            }
        }
        // `distcc -c main.c` runs `cc`.
        Ok((Self::named("cc"), words))
    }

    fn named(path: &'a str) -> Self {
        let name = file_name(path);
        let (stem, version) = match name {
            "c89" | "c99" => (name, ""),
            _ => name.split_at(name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').len()),
        };
        let version = version.split('.').next().and_then(|major| major.parse().ok());
        let stem = stem.trim_end_matches('-');
        let (prefix, own) = stem.rsplit_once('-').unwrap_or(("", stem));
        let (gcc, clang) = (Some(Compiler::Gcc(version)), Some(Compiler::Clang(version)));
        let (compiler, implied) = match own {
            "cc" => (gcc.filter(|_| !prefix.is_empty()), None),
            "gcc" => (gcc, None),
            "clang" | "armclang" => (clang, None),
            "c89" => (None, Some("-std=c89")),
            "c99" => (None, Some("-std=c99")),
            "c++" | "g++" => (gcc, Some("-xc++")),
            "clang++" => (clang, Some("-xc++")),
            _ => return Self { path, ..Self::default() },
        };
        Self { path, compiler, prefix, implied, is_known: true }
    }

    /// What it compiles for, unless a flag says otherwise.
    pub(super) fn platform(&self) -> Result<Platform, Diagnostic> {
        let hint = "give --target, to read the command as one of gcc's for that target";
        let unknown = || refusal(format!("the compiler `{}` is not known", file_name(self.path)), hint);
        let host = || Platform::host().unwrap_or_else(|| crate::Target::default().platform);
        match self.prefix {
            _ if !self.is_known => Err(unknown()),
            "" => Ok(host()),
            "musl" => Ok(Platform { system: System::Musl, ..host() }),
            // This is the older port of gcc, whose types differ from those of `msp430-elf-gcc`.
            "msp430" if matches!(self.compiler, Some(Compiler::Gcc(_))) => Err(unknown()),
            triple => triple.parse().map_err(|_| unknown()),
        }
    }
}
