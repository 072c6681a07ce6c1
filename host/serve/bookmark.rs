//! Where a client stopped in a long read. Later parts come from the same read, so they fit together and cost little.

use parking_lot::Mutex;

use super::agent::Agent;
use super::report::Report;
use crate::command::{Command, Reply, Result};

#[derive(Default)]
pub(super) struct Bookmark(Mutex<Option<Place>>);

struct Place {
    read: Command,
    whole: Reply,
    next_offset: u64,
}

impl Bookmark {
    pub fn forget(&self) {
        *self.0.lock() = None;
    }
}

impl Agent {
    /// Reports on the part at `offset`, which `cut` takes from the whole reply to `read`.
    pub async fn read_part(
        &self,
        read: Command,
        offset: u32,
        cut: impl FnOnce(&Reply) -> Result<Report>,
    ) -> Result<Report> {
        let marked =
            self.bookmark.0.lock().take_if(|place| place.read == read && place.next_offset == u64::from(offset));
        let whole = match marked {
            Some(place) => place.whole,
            None => self.execute(read.clone()).await?,
        };
        let report = cut(&whole)?;
        let next_offset = report.fields.get("nextOffset").and_then(|offset| offset.as_u64());
        let mut place = self.bookmark.0.lock();
        match next_offset {
            Some(next_offset) => *place = Some(Place { read, whole, next_offset }),
            None => _ = place.take_if(|older| older.read == read),
        }
        Ok(report)
    }
}
