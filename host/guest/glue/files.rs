use super::Started;
use crate::command::{Bytes, Command, Id};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

impl crate::guest::bindings::files::Host for Guest {
    fn read_file(&mut self, path: String) -> Started<PendingBytes> {
        self.start_plain(Command::ReadFile { path: path.into() })
    }

    fn write_file(&mut self, path: String, content: Vec<u8>, options: Options) -> Started<PendingText> {
        self.start(options, |options| {
            Ok(Command::WriteFile { path: path.into(), content: Bytes(content), append: options.take("append")? })
        })
    }

    fn save_download(&mut self, download: Id, path: Option<String>, options: Options) -> Started<PendingText> {
        self.start_with(options, Command::SaveDownload { download, path: path.map(Into::into) })
    }
}
