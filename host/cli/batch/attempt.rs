//! One attempt at a row, in a fresh context that was opened ahead.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::progress;
use super::repeats::Attempt;
use super::rows::Row;
use crate::command::Code;
use crate::{Error, Host, Script, Session, SessionBuilder};

/// A browser that cannot open a context this often in a row is broken, and would fail every row.
const TRIES_TO_OPEN: usize = 3;

type Mark = Box<dyn Fn() -> Result<()> + Send + Sync>;

/// A session with its first tab open, for one attempt at any one row.
pub struct Stage {
    session: Session,
    occupant: Arc<OnceLock<Occupant>>,
}

struct Occupant {
    row: u64,
    mark: Mark,
    /// What came of `mark`, once the script has tried to act.
    marked: Mutex<Option<Result<()>>>,
}

/// A stage that is being opened in the background.
pub struct Opening(AbortOnDropHandle<Result<Stage>>);

impl Opening {
    pub fn start(builder: SessionBuilder) -> Self {
        Self(AbortOnDropHandle::new(tokio::spawn(Stage::open(builder))))
    }

    pub async fn ready(self) -> Result<Stage> {
        self.0.await?
    }
}

impl Stage {
    async fn open(builder: SessionBuilder) -> Result<Self> {
        let occupant = Arc::<OnceLock<Occupant>>::default();
        let (logger, actor) = (occupant.clone(), occupant.clone());
        let session = builder
            .log(move |_, text| logger.get().into_iter().for_each(|occupant| occupant.log(text)))
            .before_first_action(move || actor.get().map_or(Ok(()), Occupant::before_action))
            .build()?;
        let mut opened = session.warm().await;
        for _ in 1..TRIES_TO_OPEN {
            if opened.is_err() {
                opened = session.warm().await;
            }
        }
        opened?;
        Ok(Self { session, occupant })
    }

    /// Runs `script` on `row`. Nothing is sent to a site until `mark` has put on record that the row acts.
    pub async fn run(
        self,
        host: &Host,
        script: &Script,
        row: &Row,
        mark: impl Fn() -> Result<()> + Send + Sync + 'static,
    ) -> Result<Attempt> {
        let occupant =
            self.occupant.get_or_init(|| Occupant { row: row.number, mark: Box::new(mark), marked: Mutex::default() });
        let result = host.run(script, &self.session, &row.input).await;
        let acted = occupant.marked.lock().take().transpose()?.is_some();
        Ok(Attempt { result, acted })
    }
}

impl Occupant {
    fn log(&self, text: &str) {
        progress::print(&format!("[row {}] {text}", self.row));
    }

    /// Once the mark has failed, every action does: the script is not told enough to carry on rightly.
    fn before_action(&self) -> crate::Result<()> {
        match self.marked.lock().get_or_insert_with(|| tokio::task::block_in_place(&self.mark)) {
            Ok(()) => Ok(()),
            Err(_) => Err(Error::new(Code::File, "the row cannot be put on record, so it may not act")),
        }
    }
}
