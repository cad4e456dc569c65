//! Where a path leads, and how the file there is replaced atomically.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags};
use tempfile::{Builder, NamedTempFile};

/// What follows the name of a file that is set aside.
const ASIDE: &str = "qprover-old";

/// The kernel follows no more symbolic links than this.
const MOST_LINKS: usize = 40;

/// The permissions of a new file, before the umask narrows them.
const USUAL_MODE: u32 = 0o666;

/// What all the names of one file have in common, be they symbolic links or hard ones.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Inode {
        device: u64,
        number: u64,
    },
    /// The resolved path of a file that does not exist.
    Absent(PathBuf),
}

pub(super) struct Target {
    pub(super) identity: Identity,
    /// The resolved path. A pipe or a device has none, since it must be written in place. So must `/dev/stdout`, even
    /// if the shell has sent it to a file.
    file: Option<PathBuf>,
    /// Those of the file that is replaced.
    permissions: Option<Permissions>,
}

/// A temporary file in the target's folder, which takes the target's place once it is complete.
enum Draft {
    /// It vanishes with the process, so no signal leaves it behind.
    Nameless(File),
    /// For the file systems that have no `O_TMPFILE`.
    Named(NamedTempFile),
}

impl Identity {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(metadata) => Ok(Self::of_inode(&metadata)),
            Err(_) => resolve(path)?.map(Self::Absent).ok_or(ErrorKind::NotFound.into()),
        }
    }

    fn of_inode(metadata: &Metadata) -> Self {
        Self::Inode { device: metadata.dev(), number: metadata.ino() }
    }
}

impl Target {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let file = match &existing {
            Some(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(found) if !found.is_file() => None,
            Some(found) if found.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
            _ => resolve(path)?,
        };
        Ok(Self { identity: Identity::of(path)?, file, permissions: existing.map(|it| it.permissions()) })
    }

    pub(super) fn is_stream(&self) -> bool {
        self.file.is_none()
    }

    /// Renames the file, and gives its new path. A stream stays where it is.
    pub(super) fn set_aside(&self) -> io::Result<Option<PathBuf>> {
        let Some(file) = &self.file else { return Ok(None) };
        let aside = file.with_added_extension(ASIDE);
        fs::rename(file, &aside).map(|()| Some(aside))
    }

    /// Removes what this run or an earlier one has set aside, if anything.
    pub(super) fn remove_aside(&self) {
        _ = fs::remove_file(self.path().with_added_extension(ASIDE));
    }

    /// Whether both are one file. The paths are compared too, since a file that has been set aside leaves its
    /// path without an inode.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.identity == other.identity || (self.file.is_some() && self.file == other.file)
    }

    /// The standard stream that the shell has sent to this file.
    pub(super) fn redirected_stream(&self) -> Option<&'static str> {
        let goes_here = |path| fs::metadata(path).is_ok_and(|it| Identity::of_inode(&it) == self.identity);
        [("stdout", "/dev/stdout"), ("stderr", "/dev/stderr")]
            .into_iter()
            .find(|it| goes_here(it.1))
            .map(|it| it.0)
    }

    /// Finds out whether the file could be replaced.
    pub(super) fn try_draft(&self) -> io::Result<()> {
        self.draft().map(drop)
    }

    /// After a failure the file is as it was before.
    pub(super) fn replace(&self, contents: &[u8]) -> io::Result<()> {
        let draft = self.draft()?;
        let mut file = match &draft {
            Draft::Nameless(file) => file,
            Draft::Named(named) => named.as_file(),
        };
        file.write_all(contents)?;
        self.permissions.clone().map_or(Ok(()), |it| file.set_permissions(it))?;
        file.sync_data()?;
        let named = match draft {
            Draft::Named(named) => named.into_temp_path(),
            Draft::Nameless(file) => {
                let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
                let link = |name: &Path| {
                    Ok(rustix::fs::linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
                };
                match link(self.path()) {
                    Ok(()) => return Ok(()),
                    // Linking fails if the target exists. The draft then gets a name first, and is renamed over it.
                    Err(_) => {
                        Builder::new().prefix(".qprover").make_in(self.folder(), link)?.into_temp_path()
                    }
                }
            }
        };
        Ok(named.persist(self.path())?)
    }

    fn draft(&self) -> io::Result<Draft> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        match rustix::fs::open(self.folder(), flags, Mode::from_raw_mode(USUAL_MODE)) {
            Ok(descriptor) => Ok(Draft::Nameless(descriptor.into())),
            Err(_) => Builder::new()
                .prefix(".qprover")
                .permissions(Permissions::from_mode(USUAL_MODE))
                .tempfile_in(self.folder())
                .map(Draft::Named),
        }
    }

    fn path(&self) -> &Path {
        self.file.as_deref().expect("a stream has no draft")
    }

    fn folder(&self) -> &Path {
        self.path().parent().expect("a resolved path has a folder")
    }
}

pub(super) fn append(stream: &Path, contents: &[u8]) -> io::Result<()> {
    File::options().append(true).open(stream)?.write_all(contents)
}

/// The absolute path with no symbolic link in it, whether the file exists or not. An open descriptor has none.
fn resolve(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let is_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), is_folder) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        let folder = folder.canonicalize()?;
        if folder.starts_with("/proc") && folder.ends_with("fd") {
            return Ok(None);
        }
        match fs::read_link(folder.join(name)) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(rustix::io::Errno::LOOP.into())
}
