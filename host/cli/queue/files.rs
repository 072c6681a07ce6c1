//! The way of a row's files: from a private folder on its worker, through the object store, to the submitter's.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::messages::WrittenFile;
use super::store::Queue;
use crate::cli::batch::print;
use crate::command::{Bytes, Code};
use crate::unix::private_temporary_folder;
use crate::{Command, Error, Host, Limits, Policy, Session, SessionBuilder};

pub(super) fn private_folder(inside: &Path) -> Result<TempDir> {
    private_temporary_folder(inside, "row-").with_context(|| format!("cannot use --out {}", inside.display()))
}

/// Stores every file in `root`, as objects whose names start with `prefix`.
pub(super) async fn send(queue: &Queue, root: &Path, prefix: &str) -> Result<Vec<WrittenFile>> {
    let unreadable = "the worker cannot read what the row wrote";
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).context(unreadable)? {
            let entry = entry.context(unreadable)?;
            let path = folder.join(entry.file_name());
            if entry.file_type().context(unreadable)?.is_dir() {
                folders.push(path);
            } else {
                let object = format!("{prefix}-{}", files.len());
                queue.put(&object, &tokio::fs::read(entry.path()).await.context(unreadable)?).await;
                files.push(WrittenFile { path, object });
            }
        }
    }
    Ok(files)
}

/// An error as a row's result has it, with `code` unless it has its own.
pub(super) fn row_error(error: &anyhow::Error, code: Code) -> Error {
    Error::new(error.downcast_ref::<Error>().map_or(code, |own| own.code), format!("{error:#}"))
}

/// The submitter's output folder. Workers are trusted no further with it than scripts are.
pub struct Delivery {
    folder: PathBuf,
    /// Confines the writes, as it would a script's.
    session: Session,
    /// For one row's files together.
    limit: usize,
}

impl Delivery {
    pub fn new(host: &Host, folder: PathBuf, own_files: &[PathBuf], limit: u64) -> Result<Self> {
        let builder = host.session(Policy { out: Some(folder.clone()), ..Policy::default() });
        let builder = builder.limits(Limits { file_bytes: u64::MAX, ..Limits::default() });
        let session = own_files.iter().fold(builder, SessionBuilder::protect).build()?;
        Ok(Self { folder, session, limit: limit.try_into().unwrap_or(usize::MAX) })
    }

    pub(super) async fn receive(&self, queue: &Queue, row: u64, files: &[WrittenFile]) -> Result<()> {
        let mut room = self.limit;
        for file in files {
            let keep = async {
                let is_inside = file.path.components().all(|part| matches!(part, Component::Normal(_)));
                ensure!(is_inside && file.path.file_name().is_some(), Error::new(Code::Denied, "it is outside --out"));
                let content = queue.get(&file.object, room).await?;
                room -= content.len();
                if let Some(path) = free_path(self.folder.join(&file.path), row, &content) {
                    self.session.execute(Command::WriteFile { path, content: Bytes(content), append: false }).await?;
                }
                Ok(())
            };
            keep.await.with_context(|| format!("the row's file {} cannot be kept", file.path.display()))?;
        }
        Ok(())
    }
}

/// Where `content` overwrites nothing, or none if it is there already. Rows on workers cannot see each other's files.
fn free_path(wanted: PathBuf, row: u64, content: &[u8]) -> Option<PathBuf> {
    let (mut path, mut tries) = (wanted.clone(), 0);
    while let Ok(there) = path.symlink_metadata() {
        if there.is_file() && there.len() == content.len() as u64 && fs::read(&path).is_ok_and(|held| held == content) {
            return None;
        }
        tries += 1;
        let mut name = wanted.file_stem().unwrap_or_default().to_owned();
        name.push(if tries == 1 { format!(" (row {row})") } else { format!(" (row {row}, {tries})") });
        path = wanted.with_file_name(name).with_added_extension(wanted.extension().unwrap_or_default());
    }
    if tries > 0 {
        print(&format!("[row {row}] {} exists, so this row's is {}", wanted.display(), path.display()));
    }
    Some(path)
}
