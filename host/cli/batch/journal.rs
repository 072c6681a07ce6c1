//! The journal beside a results file: what the batch is, and which of its rows have begun to act.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What must stay the same for a batch to be resumed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub script: String,
    pub rows: String,
    pub count: u64,
}

/// One line of a journal.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// The first line. It covers the form of the results file too.
    Version(u32),
    /// It comes again when a change to the script is accepted.
    Batch(Fingerprint),
    /// This row is about to send its first input, eval or request.
    Acting(u64),
    /// The rows go to workers, as the batch of this id.
    Submitted(String),
}

pub fn path_beside(results: &Path) -> PathBuf {
    // Every link to a results file must lead to the same journal.
    let mut path = results.canonicalize().unwrap_or_else(|_| results.to_owned()).into_os_string();
    path.push(".journal");
    path.into()
}

pub struct Journal(LineFile);

impl Journal {
    pub fn open(results: &Path) -> Result<Self> {
        LineFile::open(&path_beside(results)).map(Self)
    }

    pub fn replay(&self, mut take: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        self.0.replay(|line| match serde_json::from_slice(line).context("it is no entry of a journal")? {
            Entry::Version(version) if version != VERSION => {
                bail!("this tabwarden reads journals of version {VERSION}, not {version}")
            }
            entry => take(entry),
        })?;
        self.0.drop_torn_line()
    }

    /// Forgets all that it held.
    pub fn restart(&self, batch: &Fingerprint) -> Result<()> {
        self.0.truncate(0)?;
        self.write(&Entry::Version(VERSION))?;
        self.write(&Entry::Batch(batch.clone()))?;
        // A new file survives a power cut only once its folder does.
        let folder = self.0.path.canonicalize()?.with_file_name("");
        File::open(&folder)
            .and_then(|folder| folder.sync_all())
            .with_context(|| format!("cannot write {}", folder.display()))
    }

    /// Returns once `entry` is on the disk.
    pub fn write(&self, entry: &Entry) -> Result<()> {
        self.0.append(&(serde_json::to_string(entry)? + "\n"))?;
        self.0.sync()
    }
}

/// A file of lines that this process alone appends to.
pub struct LineFile {
    path: PathBuf,
    file: File,
    /// The length of its whole lines. Whatever follows was torn by a crash or a full disk.
    whole: Mutex<u64>,
}

impl LineFile {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        ensure!(path.is_file() || !path.exists(), "cannot keep results in {name}: it is not a regular file");
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot write {name}"))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), file, whole: Mutex::new(0) }),
            Err(TryLockError::WouldBlock) => bail!("{name} is in use by another tabwarden"),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {name}")),
        }
    }

    pub fn is_empty(&self) -> io::Result<bool> {
        Ok(self.file.metadata()?.len() == 0)
    }

    /// Passes on each whole line. It changes nothing, since the file may turn out to be someone else's.
    pub fn replay(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (mut reader, mut line) = (BufReader::new(&self.file), Vec::new());
        for number in 1_u64.. {
            line.clear();
            reader.read_until(b'\n', &mut line).with_context(|| format!("cannot read {}", self.path.display()))?;
            if !line.ends_with(b"\n") {
                break;
            }
            if !line.trim_ascii().is_empty() {
                take(&line).with_context(|| format!("cannot resume from {}: line {number}", self.path.display()))?;
            }
            *self.whole.lock() += line.len() as u64;
        }
        Ok(())
    }

    pub fn drop_torn_line(&self) -> Result<()> {
        let whole = *self.whole.lock();
        self.truncate(whole)
    }

    fn truncate(&self, length: u64) -> Result<()> {
        *self.whole.lock() = length;
        self.file.set_len(length).with_context(|| self.cannot_write())
    }

    pub fn append(&self, line: &str) -> Result<()> {
        let mut whole = self.whole.lock();
        // No later line may be joined to half of this one.
        (&self.file)
            .write_all(line.as_bytes())
            .inspect_err(|_| _ = self.file.set_len(*whole))
            .with_context(|| self.cannot_write())?;
        *whole += line.len() as u64;
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
