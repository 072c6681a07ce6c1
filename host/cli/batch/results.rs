//! Where each row's one result goes, and what earlier runs of the batch left there.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde::Deserialize;

use super::journal::{Entry, Fingerprint, Journal, LineFile, path_beside};
use super::progress;
use super::verdict::{Status, Verdict};
use crate::Error;
use crate::command::Code;

/// The results of one batch, in a file or on stdout.
pub struct Results {
    files: Option<(LineFile, Journal)>,
    tally: Mutex<Tally>,
    /// The id under which the rows went to workers, if they did.
    pub submitted: Option<String>,
}

#[derive(Default)]
struct Tally {
    count: u64,
    finished: RowSet,
    acted: RowSet,
    /// How many rows have each [`Status`].
    statuses: [u64; 3],
    closed: bool,
}

impl Results {
    /// Carries on from what is at `path`, if that is of the same batch.
    pub fn open(path: Option<&Path>, batch: &Fingerprint, accept_script_change: bool) -> Result<Self> {
        let tally = Tally { count: batch.count, ..Tally::default() };
        let mut results = Self { files: None, tally: Mutex::new(tally), submitted: None };
        let Some(path) = path else { return Ok(results) };
        let (name, is_new) = (path.display(), !path.exists());
        let file = LineFile::open(path)?;
        let has_results = !file.is_empty()?;
        let no_journal =
            || format!("{name} is not empty, and has no journal beside it to say what it is the results of");
        ensure!(!has_results || path_beside(path).exists(), no_journal());
        let journal = Journal::open(path)?;
        let earlier = results.replay_journal(&journal)?;
        let may_have_acted = results.has_acted_at_all() || results.submitted.is_some();
        if is_new && may_have_acted {
            fs::remove_file(path)?;
            bail!("{name} is gone, but its rows may have acted; to run them all anew, delete {name}.journal too");
        }

        if has_results || may_have_acted {
            let earlier = earlier.with_context(no_journal)?;
            let afresh = "name another --results file to run every row anew";
            ensure!(earlier.rows == batch.rows, "the rows or --input have changed since {name} was begun; {afresh}");
            ensure!(
                earlier.script == batch.script || accept_script_change,
                "the script has changed since {name} was begun; {afresh}, or let `run` carry on with --accept-script-change"
            );
            file.replay(|line| results.replay_result(line))?;
            file.drop_torn_line()?;
            if earlier != *batch {
                journal.write(&Entry::Batch(batch.clone()))?;
            }
        } else {
            journal.restart(batch)?;
        }
        results.files = Some((file, journal));
        Ok(results)
    }

    fn replay_journal(&mut self, journal: &Journal) -> Result<Option<Fingerprint>> {
        let mut earlier = None;
        journal.replay(|entry| {
            match entry {
                Entry::Version(_) => {}
                Entry::Batch(batch) => earlier = Some(batch),
                Entry::Acting(row) => {
                    ensure!(earlier.as_ref().is_some_and(|batch| row <= batch.count), "there is no row {row}");
                    self.tally.get_mut().acted.insert(row);
                }
                Entry::Submitted(id) => self.submitted = Some(id),
            }
            Ok(())
        })?;
        Ok(earlier)
    }

    fn replay_result(&mut self, line: &[u8]) -> Result<()> {
        #[derive(Deserialize)]
        struct Line {
            row: u64,
            status: Status,
        }
        let Line { row, status } = serde_json::from_slice(line).context("it is no row's result")?;
        self.tally.get_mut().finish(row, status)
    }

    /// Shows the progress bar from now on.
    pub fn show_progress(&self) {
        let finished = self.finished();
        let count = self.tally.lock().count;
        if finished > 0 {
            progress::print(&format!("resuming: {finished} of {count} rows have a result"));
        }
        progress::start(finished, count);
    }

    pub fn finished(&self) -> u64 {
        self.tally.lock().statuses.iter().sum()
    }

    pub fn has_result(&self, row: u64) -> bool {
        self.tally.lock().finished.contains(row)
    }

    pub fn has_acted(&self, row: u64) -> bool {
        self.tally.lock().acted.contains(row)
    }

    pub fn has_acted_at_all(&self) -> bool {
        !self.tally.lock().acted.0.is_empty()
    }

    /// Returns once it is on record that `row` acts.
    pub fn mark(&self, row: u64) -> Result<()> {
        self.write_journal(&Entry::Acting(row))?;
        let mut tally = self.tally.lock();
        ensure!(!tally.closed, "the batch has stopped");
        tally.acted.insert(row);
        Ok(())
    }

    pub fn write_journal(&self, entry: &Entry) -> Result<()> {
        self.files.as_ref().map_or(Ok(()), |(_, journal)| journal.write(entry))
    }

    /// A line that a power cut takes back leaves its row as one that was cut off, so it need not wait for the disk.
    pub fn record(&self, row: u64, verdict: &Verdict) -> Result<()> {
        let (line, mut tally) = (verdict.line(row), self.tally.lock());
        tally.finish(row, verdict.status())?;
        match &self.files {
            Some((file, _)) => file.append(&line)?,
            None => progress::above(|| io::stdout().write_all(line.as_bytes())).context("cannot print a result")?,
        }
        if let Some(error) = verdict.error().filter(|_| self.files.is_some()) {
            progress::print(&format!("[row {row}] error: {error}"));
        }
        let [_, failed, unknown] = tally.statuses;
        progress::advance(failed + unknown);
        Ok(())
    }

    /// Lets no more rows begin to act. With no journal to remember those that were cut off, it reports them now.
    pub fn close(&self) {
        let count = {
            let mut tally = self.tally.lock();
            tally.closed = true;
            tally.count
        };
        if self.files.is_none() {
            for row in (1..=count).filter(|&row| self.has_acted(row) && !self.has_result(row)) {
                let _ = self.record(row, &Verdict::cut_off());
            }
        } else if self.finished() < count {
            progress::print(&format!("stopped before all {count} rows had a result; the same command resumes"));
        }
        progress::end();
    }

    /// Sums up, and fails unless every row is done.
    pub fn conclude(&self) -> Result<()> {
        self.files.as_ref().map(|(file, _)| file.sync()).transpose()?;
        let Tally { count, statuses: [done, failed, unknown], .. } = *self.tally.lock();
        let summary = format!("{count} rows: {done} done, {failed} failed, {unknown} unknown");
        ensure!(done == count, Error::new(Code::Script, summary));
        progress::print(&summary);
        Ok(())
    }
}

impl Drop for Results {
    fn drop(&mut self) {
        progress::end();
    }
}

impl Tally {
    fn finish(&mut self, row: u64, status: Status) -> Result<()> {
        ensure!((1..=self.count).contains(&row), "there is no row {row}");
        ensure!(!self.finished.contains(row), "row {row} has a result already");
        self.finished.insert(row);
        self.statuses[status as usize] += 1;
        Ok(())
    }
}

/// One bit for each row.
#[derive(Default)]
struct RowSet(Vec<u64>);

impl RowSet {
    fn insert(&mut self, row: u64) {
        let word = (row / 64) as usize;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (row % 64);
    }

    fn contains(&self, row: u64) -> bool {
        self.0.get((row / 64) as usize).is_some_and(|word| word & 1 << (row % 64) != 0)
    }
}
