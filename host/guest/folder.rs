//! A script's own folder, as the only part of the file system that the module resolver can see.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata};
use oxc_resolver::{FileMetadata, FileSystem, ResolveError};

#[derive(Clone)]
pub(super) struct Folder {
    root: PathBuf,
    dir: Option<Arc<Dir>>,
    max_file_bytes: u64,
}

impl Folder {
    /// Opens the folder whose real path is `root`.
    pub fn open(root: &Path, max_file_bytes: usize) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(root, ambient_authority())?;
        Ok(Self { root: root.to_owned(), dir: Some(Arc::new(dir)), max_file_bytes: max_file_bytes as u64 })
    }

    fn enter<'a>(&'a self, path: &'a Path) -> io::Result<(&'a Dir, &'a Path)> {
        self.dir.as_deref().zip(path.strip_prefix(&self.root).ok()).ok_or_else(|| ErrorKind::NotFound.into())
    }

    fn describe(&self, path: &Path, ask: impl Fn(&Dir, &Path) -> io::Result<Metadata>) -> io::Result<FileMetadata> {
        // The resolver walks down to the folder through its ancestors.
        if self.root.starts_with(path) {
            return Ok(FileMetadata::new(false, true, false));
        }
        let (dir, inside) = self.enter(path)?;
        let metadata = ask(dir, inside)?;
        Ok(FileMetadata::new(metadata.is_file(), metadata.is_dir(), metadata.is_symlink()))
    }
}

impl FileSystem for Folder {
    /// A folder with nothing in it.
    fn new() -> Self {
        Self { root: PathBuf::new(), dir: None, max_file_bytes: 0 }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (dir, inside) = self.enter(path)?;
        let metadata = dir.metadata(inside)?;
        // Opening a named pipe would block for ever.
        if !metadata.is_file() {
            return Err(ErrorKind::NotFound.into());
        }
        if metadata.len() > self.max_file_bytes {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::new();
        dir.open(inside)?.take(self.max_file_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        String::from_utf8(self.read(path)?).map_err(|_| io::Error::other("it is not UTF-8 text"))
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.describe(path, |dir, inside| dir.metadata(inside))
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.describe(path, |dir, inside| dir.symlink_metadata(inside))
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        let (dir, inside) = self.enter(path)?;
        Ok(dir.read_link(inside)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let (dir, inside) = self.enter(path)?;
        Ok(self.root.join(dir.canonicalize(inside)?))
    }
}
