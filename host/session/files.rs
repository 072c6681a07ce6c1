//! A script's files. Each is reached through a handle on a granted folder, which no link or `..` can leave.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use parking_lot::Mutex;
use tempfile::TempDir;

use super::paths::{normalized, resolved, safe_name, same_file};
use super::ticket::Ticket;
use super::warden;
use crate::command::{Bytes, Code, Error, Outcome, Result, Upload};
use crate::policy::{Policy, Ruling};
use crate::unix::private_temporary_folder;

/// Empty files and folders use up a disk too.
const BYTES_PER_FILE: u64 = 256;
/// Each name in a path is looked up, with all those before it, while the script cannot be stopped.
const MAX_DEPTH: usize = 32;

pub(super) struct Files {
    readable: Vec<Folder>,
    out: Option<Folder>,
    /// Where downloads are kept when there is no output folder.
    scratch: OnceLock<(Folder, TempDir)>,
    protected: Vec<PathBuf>,
    /// Files that hold only what the script wrote, and that it may therefore read back.
    own: Mutex<HashSet<PathBuf>>,
    limit: u64,
    written: AtomicU64,
}

struct Folder {
    dir: Dir,
    rule: String,
    /// The path as the user gave it, made absolute.
    named: PathBuf,
    /// The same with links resolved.
    real: PathBuf,
    used: AtomicBool,
}

/// A path inside a folder.
struct Entry<'a> {
    folder: &'a Folder,
    inside: PathBuf,
}

impl Files {
    /// With `diverted`, what the script writes in the output folder lands there instead.
    pub fn new<'a>(
        policy: &Policy,
        diverted: Option<&Path>,
        protected: impl Iterator<Item = &'a PathBuf>,
        limit: u64,
    ) -> Result<Self> {
        let unusable =
            |flag, path: &Path, error| Error::invalid(format!("cannot use {flag} {}: {error}", path.display()));
        let readable = policy
            .dir
            .iter()
            .map(|path| Folder::open("--dir", path, path).map_err(|error| unusable("--dir", path, error)));
        let readable = readable.collect::<Result<_>>()?;
        let out = policy.out.as_deref().map(|named| {
            let path = diverted.unwrap_or(named);
            let opened = fs::create_dir_all(path).and_then(|()| Folder::open("--out", named, path));
            opened.map_err(|error| unusable("--out", path, error))
        });
        Ok(Self {
            readable,
            out: out.transpose()?,
            scratch: OnceLock::new(),
            protected: protected.map(|path| resolved(path)).collect(),
            own: Mutex::default(),
            limit,
            written: 0.into(),
        })
    }

    /// The folders that were read from, and the one that was written to.
    pub fn used_folders(&self) -> (Vec<PathBuf>, Option<PathBuf>) {
        let if_used = |folder: &Folder| folder.used.load(Ordering::Relaxed).then(|| folder.named.clone());
        (self.readable.iter().filter_map(if_used).collect(), self.out.as_ref().and_then(if_used))
    }

    pub fn renew_limit(&self) {
        self.written.store(0, Ordering::Relaxed);
    }

    pub fn read(&self, ticket: &Ticket<'_>, path: &Path) -> Result<Vec<u8>> {
        self.read_up_to(ticket, path, self.limit)
    }

    fn read_up_to(&self, ticket: &Ticket<'_>, path: &Path, room: u64) -> Result<Vec<u8>> {
        let written_to = self.out.iter().chain(self.scratch.get().map(|(folder, _)| folder));
        let own =
            written_to.filter(|folder| folder.entry(path).is_some_and(|entry| self.own.lock().contains(&entry.path())));
        let entry = self.locate(ticket, self.readable.iter().chain(own), "read", "--dir", path)?;
        let failed = |error| failure("read", path, &error);
        let metadata = entry.folder.dir.metadata(&entry.inside).map_err(failed)?;
        // Opening a pipe or a device could block for ever.
        if !metadata.is_file() {
            return Err(failed(io::Error::other("it is not a regular file")));
        }
        if metadata.len() > room {
            return Err(self.over_limit(&format!("reading {}", path.display())));
        }
        entry.folder.dir.read(&entry.inside).map_err(failed)
    }

    /// Puts content in the place of each path. Together they may be as large as one file.
    pub fn load_uploads(&self, ticket: &Ticket<'_>, files: &[Upload]) -> Result<Vec<Upload>> {
        let mut room = self.limit;
        let load = |file: &Upload| {
            let Upload::Path(path) = file else { return Ok(file.clone()) };
            let content = self.read_up_to(ticket, path, room)?;
            room = room.saturating_sub(content.len() as u64);
            Ok(Upload::Content {
                name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                mime_type: mime_guess::from_path(path).first_or_octet_stream().to_string(),
                content: Bytes(content),
            })
        };
        files.iter().map(load).collect()
    }

    pub fn write(&self, ticket: &Ticket<'_>, path: &Path, content: &[u8], append: bool) -> Result<PathBuf> {
        let entry = self.locate(ticket, &self.out, "write", "--out", path)?;
        let mut options = OpenOptions::new();
        options.create(true).write(true).append(append).truncate(!append);
        ticket.announce()?;
        self.store(&entry, &options, append, content, content.len() as u64)
    }

    /// Reads a download, which the driver keeps in a private folder.
    pub fn read_download(&self, file: &Path) -> Result<Vec<u8>> {
        fs::read(file).map_err(|error| failure("read", Path::new("the download"), &error))
    }

    /// Copies a download to `path`, or else to a free name like `name`. It overwrites nothing.
    pub fn keep_download(&self, ticket: &Ticket<'_>, file: &Path, name: &str, path: Option<&Path>) -> Result<PathBuf> {
        let failed = |error| failure("keep", Path::new("the download"), &error);
        let entry = match path {
            Some(path) => self.locate(ticket, &self.out, "write", "--out", path)?,
            None => {
                let folder = self.download_folder().map_err(failed)?;
                self.locate(ticket, [folder], "write", "--out", &self.free_entry(folder, name).path())?
            }
        };
        let source = fs::File::open(file).map_err(failed)?;
        let size = source.metadata().map_err(failed)?.len();
        ticket.announce()?;
        self.store(&entry, OpenOptions::new().write(true).create_new(true), false, source, size)
    }

    /// Writes a file that the host made, such as a screenshot, where a download would go.
    pub fn keep(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let folder = self.download_folder().map_err(|error| failure("keep", Path::new(name), &error))?;
        let entry = self.free_entry(folder, name);
        self.store(&entry, OpenOptions::new().write(true).create_new(true), false, content, content.len() as u64)
    }

    fn download_folder(&self) -> io::Result<&Folder> {
        if let Some(folder) = self.out.as_ref().or(self.scratch.get().map(|(folder, _)| folder)) {
            return Ok(folder);
        }
        let scratch = private_temporary_folder(std::env::temp_dir(), "tabwarden-downloads-")?;
        let folder = Folder::open("the private folder", scratch.path(), scratch.path())?;
        Ok(&self.scratch.get_or_init(|| (folder, scratch)).0)
    }

    fn free_entry<'a>(&self, folder: &'a Folder, suggested: &str) -> Entry<'a> {
        let name = safe_name(suggested);
        let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
        let mut entry = Entry { folder, inside: name.as_str().into() };
        let mut copies = 0;
        while folder.dir.symlink_metadata(&entry.inside).is_ok() || self.protected.contains(&entry.path()) {
            copies += 1;
            entry.inside = format!("{stem} ({copies}){extension}").into();
        }
        entry
    }

    fn store(
        &self,
        entry: &Entry<'_>,
        options: &OpenOptions,
        append: bool,
        mut content: impl Read,
        size: u64,
    ) -> Result<PathBuf> {
        let (dir, path) = (&entry.folder.dir, entry.path());
        let failed = |error| failure("write", &path, &error);
        let existing = dir.symlink_metadata(&entry.inside).ok();
        match &existing {
            Some(link) if link.is_symlink() => return Err(denial("write", &path, "it is a link")),
            Some(other) if !other.is_file() => return Err(failed(io::Error::other("it is not a regular file"))),
            _ => {}
        }
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !dir.is_dir(folder);
        let new_folders = entry.inside.ancestors().skip(1).take_while(is_missing).count() as u64;
        let cost = if existing.is_some() { size } else { size.max(BYTES_PER_FILE) + new_folders * BYTES_PER_FILE };
        let within_limit = |written: u64| written.checked_add(cost).filter(|total| *total <= self.limit);
        if self.written.fetch_update(Ordering::Relaxed, Ordering::Relaxed, within_limit).is_err() {
            return Err(self.over_limit(&format!("writing {}", path.display())));
        }
        if let Some(parent) = entry.inside.parent().filter(is_missing) {
            dir.create_dir_all(parent).map_err(failed)?;
        }
        let mut file = dir.open_with(&entry.inside, options).map_err(failed)?;
        io::copy(&mut content, &mut file).map_err(|error| failed(error).with_outcome(Outcome::Unknown))?;
        if !append || existing.is_none() {
            self.own.lock().insert(path.clone());
        }
        Ok(path)
    }

    /// Decides whether `path` may be touched: it must lie in one of `folders`, and be none of the run's own files.
    fn locate<'a>(
        &self,
        ticket: &Ticket<'_>,
        folders: impl IntoIterator<Item = &'a Folder>,
        verb: &str,
        flag: &str,
        path: &Path,
    ) -> Result<Entry<'a>> {
        let action = || format!("{verb} {}", path.display());
        let Some(entry) = folders.into_iter().find_map(|folder| folder.entry(path)) else {
            let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let ruling = Ruling::deny("it is in no granted folder", Some(format!("{flag} {}", folder.display())));
            return Err(warden::denial(&ruling, &action()));
        };
        if entry.inside.components().count() > MAX_DEPTH {
            let message = format!("cannot {verb} a file that is over {MAX_DEPTH} levels deep in its granted folder");
            return Err(Error::new(Code::Limit, message));
        }
        let target = resolved(&entry.path());
        if !target.starts_with(&entry.folder.real) {
            return Err(denial(verb, path, "a link leads out of the granted folder"));
        }
        self.refuse_protected(verb, &target)?;
        entry.folder.used.store(true, Ordering::Relaxed);
        ticket.apply(Ruling::allow(&entry.folder.rule), None)?;
        Ok(entry)
    }

    /// Denies a path, whose links are resolved, if it is a protected file or lies in a protected folder.
    pub fn refuse_protected(&self, verb: &str, path: &Path) -> Result<()> {
        if self.protected.iter().any(|protected| path.ancestors().any(|part| same_file(protected, part))) {
            return Err(denial(verb, path, "it is the run's own policy, state, trace, results or cache"));
        }
        Ok(())
    }

    fn over_limit(&self, what: &str) -> Error {
        Error::new(Code::Limit, format!("{what} would pass the limit of {} bytes on files (--max-files)", self.limit))
    }
}

impl Folder {
    /// The folder at `path`, which the script knows as `named`.
    fn open(flag: &str, named: &Path, path: &Path) -> io::Result<Self> {
        Ok(Self {
            dir: Dir::open_ambient_dir(path, ambient_authority())?,
            rule: format!("{flag} {}", named.display()),
            named: normalized(named),
            real: path.canonicalize()?,
            used: false.into(),
        })
    }

    fn entry(&self, path: &Path) -> Option<Entry<'_>> {
        let path = normalized(path);
        let inside = path.strip_prefix(&self.real).or_else(|_| path.strip_prefix(&self.named)).ok()?;
        Some(Entry { folder: self, inside: if inside.as_os_str().is_empty() { ".".into() } else { inside.into() } })
    }
}

impl Entry<'_> {
    fn path(&self) -> PathBuf {
        self.folder.real.join(&self.inside)
    }
}

fn denial(verb: &str, path: &Path, why: &str) -> Error {
    warden::denial(&Ruling::deny(why, None), &format!("{verb} {}", path.display()))
}

fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(Code::File, format!("cannot {verb} {}: {error}", path.display()))
}
