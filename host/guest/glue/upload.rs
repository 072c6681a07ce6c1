use super::Started;
use crate::command::{Action, Bytes, Id, Upload};
use crate::guest::bindings::pending::PendingDone;
use crate::guest::bindings::types::Options;
use crate::guest::bindings::upload::{File, FileContent};
use crate::guest::state::Guest;

impl crate::guest::bindings::upload::Host for Guest {
    fn set_files(&mut self, tab: Id, selector: String, files: Vec<File>, options: Options) -> Started<PendingDone> {
        let files = files.into_iter().map(|file| match file {
            File::Path(path) => Upload::Path(path.into()),
            File::Content(FileContent { name, mime_type, content }) => {
                Upload::Content { name, mime_type, content: Bytes(content) }
            }
        });
        self.act(tab, selector, options, |_| Ok(Action::Upload { files: files.collect() }))
    }
}
