//! Reads a file that the user names, and refuses what is no text of a workable size.

use std::fs;
use std::path::Path;

use crate::Diagnostic;

/// The bytes of a regular file of at most `most_mib` MiB. To read a device or a FIFO might never end.
pub fn read_text(path: &Path, most_mib: u64) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display();
    let refuse = |message, hint: &str| Err(Diagnostic::plain(message).hint(hint));
    let unreadable = |error| super::unplaced(format!("cannot read {name}: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return refuse(format!("{name} is a directory"), "name the files in it");
    } else if !metadata.is_file() {
        return refuse(format!("{name} is not a regular file"), "save the text in one");
    } else if metadata.len() > most_mib << 20 {
        return refuse(format!("{name} is larger than {most_mib} MiB"), "split it into several files");
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    if bytes.contains(&0) {
        return refuse(format!("{name} is a binary file, or is in UTF-16"), "save it as UTF-8 text");
    }
    Ok(bytes)
}
