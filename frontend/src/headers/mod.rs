//! The system headers of a target that is not the host.
//!
//! Those that belong to a compiler, such as `<stddef.h>`, are our own. The C library's are the target's if they
//! are installed, and else a few of our own. The host's are never searched.

mod installed;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) use self::installed::is_hosts_alone;
use crate::Compilation;

macro_rules! folder {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../headers/", $folder, "/", $name)))),*]
    };
}

type Folder = &'static [(&'static str, &'static str)];

const COMPILER: Folder = folder!["compiler":
    "float.h", "iso646.h", "limits.h", "stdalign.h", "stdarg.h", "stdatomic.h", "stdbool.h", "stddef.h", "stdint.h",
    "stdnoreturn.h"
];
const LIBC: Folder = folder!["libc": "assert.h", "ctype.h", "inttypes.h", "stdio.h", "stdlib.h", "string.h"];
const GLIBC: Folder = folder![".": "features.h"];

/// Our own headers, written out for the preprocessor. Messages name them by these folders.
pub(crate) struct Headers<'a>(pub(crate) &'a Path);

impl Headers<'_> {
    /// Writes those that the compilation may need.
    pub(crate) fn write(&self, compilation: &Compilation) -> io::Result<()> {
        let write = |folder: PathBuf, files: Folder| match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            made => made
                .and_then(|()| files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))),
        };
        if !compilation.target.platform.is_host() || compilation.system_headers.are_excluded {
            write(self.compiler(), COMPILER)?;
            write(self.libc(), LIBC)?;
        }
        if compilation.macros.defines("__OPTIMIZE__") {
            write(self.glibc(), GLIBC)?;
        }
        Ok(())
    }

    pub(crate) fn compiler(&self) -> PathBuf {
        self.0.join("<compiler>")
    }

    pub(crate) fn libc(&self) -> PathBuf {
        self.0.join("<libc>")
    }

    /// What adapts glibc's headers to an optimising build. It is searched before them.
    pub(crate) fn glibc(&self) -> PathBuf {
        self.0.join("<glibc>")
    }

    /// The folders that the target's compiler would search by itself, in order.
    pub(crate) fn folders(&self, compilation: &Compilation) -> Vec<PathBuf> {
        let installed = installed::folders(&compilation.target.platform, &compilation.system_headers);
        [vec![self.compiler()], installed.unwrap_or_else(|| vec![self.libc()])].concat()
    }
}
