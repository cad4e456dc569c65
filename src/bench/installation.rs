//! Where the running qprover lies, so that a bench can start it again and tell when it has changed.

use std::io;
use std::path::{Path, PathBuf};

/// This is the same program even after it is rebuilt or removed.
const THIS_BINARY: &str = "/proc/self/exe";

pub(crate) enum Installation {
    /// The process is qprover's own binary.
    Binary,
    /// The process is an interpreter, whose `script` has loaded qprover as a shared `library`. Both paths are absolute.
    Script { script: PathBuf, library: PathBuf },
}

impl Installation {
    /// What this process runs to start a job.
    pub(super) fn program(&self) -> &Path {
        match self {
            Self::Binary => THIS_BINARY.as_ref(),
            Self::Script { script, .. } => script,
        }
    }

    /// What another process runs to start qprover.
    pub(super) fn command(&self) -> io::Result<PathBuf> {
        match self {
            Self::Binary => std::env::current_exe(),
            Self::Script { script, .. } => Ok(script.clone()),
        }
    }

    /// The file that holds qprover's machine code.
    pub(super) fn code(&self) -> &Path {
        match self {
            Self::Binary => THIS_BINARY.as_ref(),
            Self::Script { library, .. } => library,
        }
    }
}
