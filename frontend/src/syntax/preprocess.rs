//! Runs the system's C preprocessor.

use std::ffi::OsString;
use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::unplaced;
use crate::{Diagnostic, HEADERS, Input, Place};

/// `cc -E`, set up for one program.
pub(super) struct Preprocessor<'a> {
    input: &'a Input,
    /// Holds the [`HEADERS`].
    include: TempDir,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(input: &'a Input) -> Result<Self, Diagnostic> {
        let include = tempfile::tempdir().map_err(no_temporary)?;
        for (name, text) in HEADERS {
            fs::write(include.path().join(name), text).map_err(no_temporary)?;
        }
        Ok(Self { input, include })
    }

    /// The file's preprocessed text, with line markers and macro definitions.
    pub(super) fn run(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let name = path.display();
        let text = fs::read(path).map_err(|error| unplaced(format!("cannot read {name}: {error}")))?;
        if text.contains(&0) {
            return Err(unplaced(format!("{name} is a binary file, not C text")));
        }
        let mut command = compiler();
        command.args(["-dD", "-D__QPROVER__", "-isystem"]).arg(self.include.path());
        for directory in &self.input.include_dirs {
            command.arg("-I").arg(operand(directory));
        }
        command.args(self.input.flags.get(path).into_iter().flatten());
        for header in &self.input.includes {
            command.arg("-include").arg(operand(header));
        }
        command.args(self.input.defines.iter().filter(|it| !it.is_empty()).map(|it| format!("-D{it}")));
        output(command.arg(operand(path)).stdin(Stdio::null())).map_err(|mut error| {
            if let Some(Place::Line { file, .. }) = &mut error.place {
                self.shorten(file);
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
    output(compiler().args(["-P", "-undef", "-nostdinc", "-"]).stdin(file))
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

fn output(command: &mut Command) -> Result<Vec<u8>, Diagnostic> {
    let output = command.output().map_err(|error| Diagnostic {
        message: format!("cannot run the C preprocessor `cc`: {error}"),
        place: None,
        hint: Some("install gcc or clang, so that `cc` is on the PATH".into()),
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    Err(messages.lines().find_map(compiler_error).unwrap_or_else(|| {
        unplaced(format!("the C preprocessor failed ({}): {}", output.status, messages.trim()))
    }))
}

/// Reads `file:line:column: error: message`, where the column or the whole place may be missing.
fn compiler_error(line: &str) -> Option<Diagnostic> {
    let (place, message) = line.split_once(": fatal error: ").or_else(|| line.split_once(": error: "))?;
    let numbered = |text| str::rsplit_once(text, ':').and_then(|(rest, n)| Some((rest, n.parse().ok()?)));
    let place = numbered(place)
        .map(|(rest, last)| numbered(rest).unwrap_or((rest, last)))
        .map(|(file, line)| Place::Line { file: file.into(), line });
    Some(match message.strip_suffix(": No such file or directory") {
        Some(header) => Diagnostic {
            message: format!("cannot find the header `{header}`"),
            place,
            hint: Some("name its directory with -I".into()),
        },
        None => Diagnostic { message: message.into(), place, hint: None },
    })
}

fn no_temporary(error: std::io::Error) -> Diagnostic {
    unplaced(format!("cannot write a temporary file: {error}"))
}
