//! `--fingerprint`, by which a bench tells whether the files that a job reads have changed.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// The headers below this folder belong to the machine, and may differ between the nodes of a cluster.
const SYSTEM_FOLDER: &str = "/usr";

/// Hashes of all the files that a job reads, even those that no argument names. A bench's journal stores it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub(crate) own: String,
    /// Of the machine's headers.
    system: String,
}

/// The [`Fingerprint`] of these files, as JSON. Just the contents count, so a project may move.
pub(super) fn of<'a>(files: impl Iterator<Item = &'a PathBuf>) -> String {
    let [mut own, mut system] = [(); 2].map(|()| FnvHasher::default());
    for file in files.collect::<IndexSet<_>>().into_iter().filter(|file| file.is_file()) {
        let hasher = if file.starts_with(SYSTEM_FOLDER) { &mut system } else { &mut own };
        // No text has a zero byte, so one marks the end of each file.
        let end = u8::from(feed(hasher, file).is_err());
        hasher.write_u8(end);
    }
    let [own, system] = [own, system].map(|hasher| format!("{:016x}", hasher.finish()));
    serde_json::to_string(&Fingerprint { own, system }).expect("every key is a string")
}

/// Hashes a file in pieces. A child inherits its parent's peak of memory, so a bench must keep its own low.
pub(crate) fn feed(hasher: &mut impl Hasher, file: &Path) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(file)?);
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        hasher.write(bytes);
        reader.consume(length);
    }
    Ok(())
}
