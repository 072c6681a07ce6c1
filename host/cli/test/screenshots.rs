//! Pictures of what a test's page showed when it failed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use tokio::sync::OnceCell;

use crate::command::{ScreenshotOptions, Target};
use crate::unix::private_temporary_folder;
use crate::{Command, Reply, Session};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Where they go: the output folder, or else a private one, which is made for the first.
#[derive(Default)]
pub struct Screenshots(OnceCell<PathBuf>);

impl Screenshots {
    /// Saves `image` under a new name that starts with `slug`.
    pub async fn keep(&self, out: Option<&Path>, slug: &str, image: &[u8]) -> io::Result<PathBuf> {
        let make_folder = async || match out {
            Some(out) => fs::create_dir_all(out).map(|()| out.to_owned()),
            None => Ok(private_temporary_folder(env::temp_dir(), "tabwarden-test-")?.keep()),
        };
        let folder = self.0.get_or_try_init(make_folder).await?;
        let mut file = tempfile::Builder::new().prefix(&format!("{slug}-")).suffix(".png").tempfile_in(folder)?;
        file.write_all(image)?;
        Ok(file.keep()?.1)
    }
}

/// What the active tab shows, if it is still there and may be read.
pub async fn take(session: &Session) -> Option<Vec<u8>> {
    let Reply::Contexts(contexts) = session.execute(Command::Contexts).await.ok()? else { return None };
    let tab = contexts.iter().filter(|context| context.active_tab.is_some()).max_by_key(|context| context.active)?;
    let command = Command::Screenshot { target: Target::page(tab.active_tab?), options: ScreenshotOptions::default() };
    let Reply::Bytes(image) = session.execute(command.within(TIMEOUT)).await.ok()? else { return None };
    Some(image.0)
}
