//! Runs the system's C preprocessor.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

use super::{read_text, unplaced};
use crate::headers::Headers;
use crate::target::{Compiler, Macros, System};
use crate::{Compilation, Diagnostic, HEADERS, Input, Place};

/// The most text in one file, before preprocessing and after.
const MOST_MIB: u64 = 16;

const MISSING: &str = "cannot find the header";

/// `cc -E`, set up for one program.
pub(super) struct Preprocessor<'a> {
    input: &'a Input,
    /// Holds the [`HEADERS`], and the folders of [`Headers`].
    include: TempDir,
}

/// What makes `cc` read one file as its own compiler would.
pub(super) struct Setup {
    pub(super) compilation: Compilation,
    /// Those to predefine. For the host, just what differs from `cc`'s own.
    pub(super) macros: Macros,
    /// The names of the macros that `-D` or `-U` decides.
    pub(super) given: Vec<String>,
    /// Those of the system's headers, unless `cc` is to search its own.
    pub(super) folders: Vec<PathBuf>,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(input: &'a Input) -> Result<Self, Diagnostic> {
        let include = tempfile::tempdir().map_err(no_temporary)?;
        for (name, text) in HEADERS {
            fs::write(include.path().join(name), text).map_err(no_temporary)?;
        }
        for file in &input.files {
            Headers(include.path()).write(&input.compilation(file)).map_err(no_temporary)?;
        }
        Ok(Self { input, include })
    }

    /// Writes a file beside the headers, and returns its path.
    pub(super) fn supply(&self, name: &str, text: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.include.path().join(name);
        fs::write(&path, text).map_err(no_temporary).map(|()| path)
    }

    pub(super) fn setup(&self, path: &Path) -> Setup {
        let compilation = self.input.compilation(path);
        let platform = &compilation.target.platform;
        let mut macros = match platform.compiler {
            _ if !platform.is_host() => Macros::of(&compilation.target),
            Some(compiler) if Some(compiler) != cc() => Macros::of_compiler(&compilation.target),
            _ => Macros::default(),
        };
        compilation.standard.define(&mut macros);
        let is_searched = !platform.is_host() && !compilation.system_headers.are_excluded;
        let folders =
            if is_searched { Headers(self.include.path()).folders(&compilation) } else { Vec::new() };
        let recorded = compilation.preprocessing.chunks(2).filter(|pair| pair[0] == "-D" || pair[0] == "-U");
        let given =
            recorded.filter_map(|pair| pair[1].to_str()).chain(self.input.defines.iter().map(String::as_str));
        let given = given.filter_map(|it| it.split('=').next()).map(str::to_owned).collect();
        Setup { compilation, macros, given, folders }
    }

    /// The file's preprocessed text, with line markers and macro definitions.
    pub(super) fn run(&self, path: &Path, setup: &Setup) -> Result<Vec<u8>, Diagnostic> {
        read_text(path, MOST_MIB)?;
        let (compilation, headers) = (&setup.compilation, Headers(self.include.path()));
        let target = &compilation.target;
        let mut command = compiler();
        command.args(["-dD", "-D__QPROVER__", "-isystem"]).arg(self.include.path());
        if compilation.macros.defines("__OPTIMIZE__") && target.platform.system == System::Glibc {
            command.arg("-isystem").arg(headers.glibc());
        }
        // The build's `-iquote` would otherwise be searched before the user's `-I`.
        for flag in ["-I"].into_iter().chain(compilation.has_quote_folders().then_some("-iquote")) {
            command.args(self.input.include_dirs.iter().flat_map(|folder| [flag.into(), operand(folder)]));
        }
        command.args(setup.macros.arguments());
        if target.platform.is_host() {
            command.args(compilation.host_flags());
        } else {
            // The sign of `char` shows in `#if`.
            command.args([
                "-undef",
                "-nostdinc",
                if target.char_is_signed { "-fsigned-char" } else { "-funsigned-char" },
            ]);
            command.arg(compilation.standard.flag()).args(&compilation.modes);
            command.args(compilation.macros.arguments()).args(&compilation.preprocessing);
        }
        command.args(setup.folders.iter().flat_map(|folder| ["-isystem".as_ref(), folder.as_os_str()]));
        if compilation.system_headers.are_excluded {
            // `<qprover.h>` needs one of these.
            command.args(["-nostdinc", "-idirafter"]).arg(headers.compiler());
        }
        for header in &self.input.includes {
            command.arg("-include").arg(operand(header));
        }
        command.args(self.input.defines.iter().filter(|it| !it.is_empty()).map(|it| format!("-D{it}")));
        output(command.arg(operand(path)).stdin(Stdio::null()), path.display()).map_err(|mut error| {
            if let Some(Place::Line { file, .. }) = &mut error.place {
                self.shorten(file);
            }
            if error.message.starts_with(MISSING) && setup.folders.contains(&headers.libc()) {
                error.hint = Some(format!(
                    "name its directory with -I, or if it is the C library's, install the headers for {target}"
                ));
            }
            error
        })
    }

    /// Takes the temporary directory, which differs from run to run, out of a file's name.
    pub(super) fn shorten(&self, file: &mut String) {
        if let Ok(name) = Path::new(file).strip_prefix(self.include.path()) {
            *file = name.display().to_string();
        }
    }
}

/// `text` preprocessed with no macros but its own.
pub(super) fn expand(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let mut file = tempfile::tempfile().map_err(no_temporary)?;
    file.write_all(text.as_bytes()).and_then(|()| file.rewind()).map_err(no_temporary)?;
    output(compiler().args(["-P", "-undef", "-nostdinc", "-"]).stdin(file), "the formula")
}

/// Which compiler `cc` is, with no version.
fn cc() -> Option<Compiler> {
    static CC: LazyLock<Option<Compiler>> = LazyLock::new(|| {
        let macros = output(compiler().args(["-dM", "-"]).stdin(Stdio::null()), "nothing").ok()?;
        let is_clang = String::from_utf8_lossy(&macros).contains("#define __clang__ ");
        Some(if is_clang { Compiler::Clang(None) } else { Compiler::Gcc(None) })
    });
    *CC
}

fn compiler() -> Command {
    let mut command = Command::new("cc");
    command.env("LC_ALL", "C").env(crate::PREPROCESSOR_MARK, "").args(["-E", "-std=gnu17", "-w", "-x", "c"]);
    command
}

/// The path in a form that the compiler takes for neither an option nor a file of options.
fn operand(path: &Path) -> OsString {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@') => Path::new(".").join(path).into(),
        _ => path.into(),
    }
}

/// What `command` makes of `subject`. A few macros can expand without end, so just so much is read.
fn output(command: &mut Command, subject: impl Display) -> Result<Vec<u8>, Diagnostic> {
    let cannot_run = |error| {
        Diagnostic::plain(format!("cannot run the C preprocessor `cc`: {error}"))
            .hint("install gcc or clang, so that `cc` is on the PATH")
    };
    let mut log = tempfile::tempfile().map_err(no_temporary)?;
    command.stdout(Stdio::piped()).stderr(log.try_clone().map_err(no_temporary)?);
    let mut child = command.spawn().map_err(cannot_run)?;
    let mut text = Vec::new();
    // The pipe is closed after this, which ends a preprocessor that has more to write.
    let read = child.stdout.take().expect("it is piped").take((MOST_MIB << 20) + 1).read_to_end(&mut text);
    let status = read.and(child.wait()).map_err(cannot_run)?;
    if text.len() as u64 > MOST_MIB << 20 {
        return Err(Diagnostic::plain(format!("{subject} expands to more than {MOST_MIB} MiB"))
            .hint("look for a macro or an #include that multiplies itself"));
    } else if status.success() {
        return Ok(text);
    }
    let mut messages = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut messages)).map_err(no_temporary)?;
    let messages = String::from_utf8_lossy(&messages);
    Err(messages
        .lines()
        .find_map(compiler_error)
        .unwrap_or_else(|| unplaced(format!("the C preprocessor failed ({status}): {}", messages.trim()))))
}

/// Reads `file:line:column: error: message`, where the column or the whole place may be missing.
fn compiler_error(line: &str) -> Option<Diagnostic> {
    let (place, message) = line.split_once(": fatal error: ").or_else(|| line.split_once(": error: "))?;
    let numbered = |text| str::rsplit_once(text, ':').and_then(|(rest, n)| Some((rest, n.parse().ok()?)));
    let place = numbered(place)
        .map(|(rest, last)| numbered(rest).unwrap_or((rest, last)))
        .map(|(file, line)| Place::Line { file: file.into(), line });
    let missing = message.strip_suffix(": No such file or directory");
    Some(match missing.or_else(|| message.strip_prefix('\'')?.strip_suffix("' file not found")) {
        Some(header) => {
            Diagnostic::new(format!("{MISSING} `{header}`"), place).hint("name its directory with -I")
        }
        None => Diagnostic::new(message, place),
    })
}

fn no_temporary(error: std::io::Error) -> Diagnostic {
    unplaced(format!("cannot write a temporary file: {error}"))
}
