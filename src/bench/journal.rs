//! The results on disk: a folder of files with one record on each line.
//!
//! A file has one writer, which just appends, so a kill can damage no more than its last line. A plain run
//! writes `results.jsonl`, and holds the folder alone. Shares hold it together, and each writes a file of its
//! own, since appends from several machines to one file can overlap.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::record::{FORMAT, Key, Record};
use crate::cli::flags::Share;
use diagnostics::{Diagnostic, Place};

const MERGED: &str = "results.jsonl";
const RECORD_START: &[u8] = b"{\"format\":";

pub(super) struct Journal {
    /// What all the files say of each job: a record for each provenance.
    pub(super) records: HashMap<Key, Vec<Record>>,
    path: PathBuf,
    file: File,
    _folder_lock: File,
}

impl Journal {
    /// Without a share, this also moves what the shares have written into the merged file.
    pub(super) fn open(folder: &Path, share: Option<Share>) -> Result<Self, Diagnostic> {
        let path = folder.join(share.map_or(MERGED.to_owned(), |share| format!("{share}.jsonl")));
        let open = |path: &Path| File::options().read(true).append(true).create(true).open(path);
        let (lock, file) = fs::create_dir_all(folder)
            .and_then(|()| Ok((open(&folder.join(".lock"))?, open(&path)?)))
            .map_err(|error| failure(&path, &error))?;
        // Some clusters' file systems have no locks, which is no reason to refuse them.
        let locks = [if share.is_some() { lock.try_lock_shared() } else { lock.try_lock() }, file.try_lock()];
        if locks.iter().any(|result| matches!(result, Err(TryLockError::WouldBlock))) {
            return Err(Diagnostic::plain(format!("another bench is at work in {}", folder.display()))
                .hint("wait for it, or name another folder with --results"));
        }
        let mut journal = Self { records: HashMap::new(), path, file, _folder_lock: lock };
        let own = Contents::read(&journal.path)?;
        journal.repair_end(&own).map_err(|error| failure(&journal.path, &error))?;
        own.records.into_iter().for_each(|record| journal.remember(record));
        for other in journal.others(folder).map_err(|error| failure(folder, &error))? {
            let records = Contents::read(&other)?.records;
            if share.is_some() {
                records.into_iter().for_each(|record| journal.remember(record));
            } else {
                records.into_iter().try_for_each(|record| journal.add(record))?;
                fs::remove_file(&other).map_err(|error| failure(&other, &error))?;
            }
        }
        Ok(journal)
    }

    fn others(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name == MERGED || name.starts_with("share-") && name.ends_with(".jsonl") {
                paths.push(folder.join(name));
            }
        }
        paths.retain(|path| *path != self.path);
        paths.sort();
        Ok(paths)
    }

    /// Makes the file end with a whole line.
    fn repair_end(&mut self, contents: &Contents) -> io::Result<()> {
        self.file.set_len(contents.intact as u64)?;
        self.file.write_all(if contents.lacks_line_end { b"\n" } else { b"" })
    }

    /// Whether to keep a record. Of those for one job, build and set of files, the first is kept, but a retry replaces
    /// a failure. A retry is told from a mere copy of the failure by its running time.
    fn is_new(&self, record: &Record) -> bool {
        let old =
            self.records.get(&record.job).into_iter().flatten().find(|old| old.has_provenance_of(record));
        old.is_none_or(|old| old.has_failed() && old.seconds != record.seconds)
    }

    fn remember(&mut self, record: Record) {
        if self.is_new(&record) {
            let all = self.records.entry(record.job.clone()).or_default();
            all.retain(|old| !old.has_provenance_of(&record));
            all.push(record);
        }
    }

    /// When this returns, the record is on the disk.
    pub(super) fn add(&mut self, record: Record) -> Result<(), Diagnostic> {
        if self.is_new(&record) {
            let line = serde_json::to_string(&record).expect("every key is a string") + "\n";
            self.append(&line).map_err(|error| failure(&self.path, &error))?;
            self.remember(record);
        }
        Ok(())
    }

    /// On a full disk, the part that was written is taken back, or the next line would be joined to it.
    fn append(&mut self, line: &str) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        self.file.write_all(line.as_bytes()).inspect_err(|_| _ = self.file.set_len(length))?;
        self.file.sync_data()
    }
}

struct Contents {
    records: Vec<Record>,
    /// The length without a last line that was cut short.
    intact: usize,
    lacks_line_end: bool,
}

impl Contents {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = fs::read(path).map_err(|error| failure(path, &error))?;
        let mut contents = Self { records: Vec::new(), intact: 0, lacks_line_end: false };
        for (whole, line) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            let text = whole.strip_prefix("\u{feff}".as_bytes()).unwrap_or(whole).trim_ascii();
            let is_ended = whole.ends_with(b"\n");
            match parse(text) {
                Ok(record) => contents.records.push(record),
                Err(_) if text.is_empty() => {}
                Err(_) if !is_ended && is_torn(text) => break,
                Err(error) => {
                    return Err(error.at(Place::Line { file: path.display().to_string(), line }));
                }
            }
            (contents.intact, contents.lacks_line_end) = (contents.intact + whole.len(), !is_ended);
        }
        Ok(contents)
    }
}

/// Whether this is the start of a record. After a power cut, zeros may stand for its rest.
fn is_torn(text: &[u8]) -> bool {
    let written = text.split(|&byte| byte == 0).next().unwrap_or(text);
    written.iter().zip(RECORD_START).all(|(found, expected)| found == expected)
        && serde_json::from_slice::<serde::de::IgnoredAny>(text).is_err()
}

fn parse(text: &[u8]) -> Result<Record, Diagnostic> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }
    let damaged = |error| {
        Diagnostic::plain(format!("this is no result of a bench: {error}"))
            .hint("delete the line, and its job will run again")
    };
    match serde_json::from_slice::<Head>(text).map_err(damaged)?.format {
        FORMAT => serde_json::from_slice(text).map_err(damaged),
        other => {
            Err(Diagnostic::plain(format!("this result is in format {other}, and qprover reads {FORMAT}"))
                .hint("use a later release"))
        }
    }
}

fn failure(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::plain(format!("cannot keep results in {}: {error}", path.display()))
}
