//! Output files. Each is written whole or not at all, and none takes the place of an input.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use models::calculus::EXPORT_MARK;
use tempfile::NamedTempFile;

use crate::message::Message;

/// An output with such a name is an input that was taken for the value of the flag before it.
const SOURCE_EXTENSIONS: [&str; 12] =
    ["c", "h", "i", "props", "pctl", "csl", "prism", "pm", "nm", "sm", "pi", "spa"];

/// Checks, before the work starts, that each path can be written, and is neither an input nor another output.
/// Each comes with the flag that names it.
pub(crate) fn check(outputs: &[(&str, &Path)], inputs: &[PathBuf]) -> Result<(), Message> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for &(flag, path) in outputs {
        let Some((target, _)) = prepare(path).map_err(|error| failure(path, &error))? else { continue };
        let is_source = path.extension().is_some_and(|it| SOURCE_EXTENSIONS.iter().any(|known| it == *known));
        if inputs.contains(&target) || is_source && target.exists() && !is_earlier_output(&target) {
            return Err(Message::new(format!("{flag} would overwrite the input {}", path.display()))
                .hint(format!("give the file to write right after {flag}")));
        }
        if let Some((other, _)) = taken.iter().find(|(_, earlier)| *earlier == target) {
            return Err(Message::new(format!("{other} and {flag} would both write {}", path.display())));
        }
        taken.push((flag, target));
    }
    Ok(())
}

/// How a witness starts. It is a C file, but no input.
pub(crate) const WITNESS_MARK: &str = "/* qprover witness, format ";

fn is_earlier_output(path: &Path) -> bool {
    fs::read(path)
        .is_ok_and(|bytes| [WITNESS_MARK, EXPORT_MARK].iter().any(|mark| bytes.starts_with(mark.as_bytes())))
}

/// Gives the file at `path` these contents. After a failure it is as it was before.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Message> {
    let write = || match prepare(path)? {
        Some((target, mut draft)) => {
            draft.write_all(contents.as_ref())?;
            draft.persist(target)?;
            Ok(())
        }
        None => fs::OpenOptions::new().append(true).open(path)?.write_all(contents.as_ref()),
    };
    write().map_err(|error| failure(path, &error))
}

/// The file that `path` leads to, and an empty draft beside it. A pipe or a device has neither, since it must be
/// written in place. So must `/dev/stdout`, even if the shell has sent it to a file.
fn prepare(path: &Path) -> io::Result<Option<(PathBuf, NamedTempFile)>> {
    let existing = fs::metadata(path).ok();
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it));
    let target = match (&existing, path.file_name()) {
        (Some(found), _) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        (Some(found), _) if !found.is_file() || is_descriptor => return Ok(None),
        (Some(found), _) if found.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        (Some(_), _) => path.canonicalize()?,
        (None, Some(name)) if !path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
            folder(&std::path::absolute(path)?).canonicalize()?.join(name)
        }
        (None, _) => return Err(ErrorKind::IsADirectory.into()),
    };
    // The umask narrows these, as for any new file.
    let usual = Permissions::from_mode(0o666);
    let draft =
        tempfile::Builder::new().prefix(".qprover").permissions(usual).tempfile_in(folder(&target))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(Some((target, draft)))
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The kind alone is given, since the error's own text may name the draft.
fn failure(path: &Path, error: &io::Error) -> Message {
    let cause = match error.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        kind => kind.to_string(),
    };
    Message::new(format!("cannot write {}: {cause}", path.display()))
}
