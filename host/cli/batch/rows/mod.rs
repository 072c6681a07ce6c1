//! Row files. One is checked whole before any row runs, and only one row is in memory at a time.

mod json;
mod layout;
mod records;
mod table;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub use layout::Layout;

const MAX_ROW_BYTES: usize = 16 << 20;

/// One run's input.
pub struct Row {
    /// Its place among the rows, from 1.
    pub number: u64,
    pub input: Value,
}

/// The rows of a file, from a private copy that no later change to the file can reach.
pub struct Rows {
    copy: io::Lines<BufReader<File>>,
    taken: u64,
    pub count: u64,
    /// Stays the same when the file is only saved in another way.
    pub digest: String,
    /// The size as JSON, and the number, of the largest row.
    pub largest: (usize, u64),
    /// The line that was taken for the header, if lines above it were passed over unasked.
    pub guessed_header: Option<u64>,
}

impl Rows {
    pub fn read(path: &Path, layout: &Layout, shared: Option<&Value>) -> Result<Self> {
        let mut copy = BufWriter::new(tempfile::tempfile().context("cannot make a temporary file for the rows")?);
        let (mut count, mut digest, mut largest) = (0, Sha256::new(), (0, 0));
        let keep = |mut input: Value| {
            shared.map(|shared| add_fields(&mut input, shared)).transpose()?;
            let line = format!("{input}\n");
            count += 1;
            digest.update(&line);
            largest = largest.max((line.len(), count));
            copy.write_all(line.as_bytes()).context("cannot write the rows to a temporary file")
        };
        let guessed_header =
            parse(path, layout, keep).with_context(|| format!("cannot take rows from {}", path.display()))?;
        ensure!(count > 0, "{} has no rows", path.display());
        let mut copy = copy.into_inner()?;
        copy.rewind()?;
        Ok(Self {
            copy: BufReader::new(copy).lines(),
            taken: 0,
            count,
            digest: format!("{:x}", digest.finalize()),
            largest,
            guessed_header,
        })
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        let line = self.copy.next()?;
        self.taken += 1;
        let input = line.and_then(|line| Ok(serde_json::from_str(&line)?)).context("cannot read the copy of the rows");
        Some(input.map(|input| Row { number: self.taken, input }))
    }
}

/// Gives [`Rows::guessed_header`].
fn parse(path: &Path, layout: &Layout, mut keep: impl FnMut(Value) -> Result<()>) -> Result<Option<u64>> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    let source = Source { path, since_row: Rc::default() };
    let keep = |input| {
        source.since_row.set(0);
        keep(input)
    };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv" | "tsv" | "txt") => {
            table::read(&source, layout, keep).map(|line| (line > 1 && layout.header_line.is_none()).then_some(line))
        }
        Some("json" | "jsonl" | "ndjson") if layout.is_given() => bail!("--separator and --header-line are for CSV"),
        Some("jsonl" | "ndjson") => json::read_lines(source.open()?, keep).map(|()| None),
        Some("json") => json::read_array(source.open()?, keep).map(|()| None),
        _ => bail!("its name must end in .csv, .tsv, .jsonl or .json"),
    }
}

fn add_fields(input: &mut Value, shared: &Value) -> Result<()> {
    let (Some(fields), Some(shared)) = (input.as_object_mut(), shared.as_object()) else {
        bail!("--input adds its fields to each row, so both must be objects");
    };
    for (name, value) in shared {
        ensure!(fields.insert(name.clone(), value.clone()).is_none(), "{name:?} is in --input too");
    }
    Ok(())
}

/// A row file, which fails to be read once too much of it has given no row.
struct Source<'a> {
    path: &'a Path,
    since_row: Rc<Cell<usize>>,
}

struct Capped {
    file: File,
    since_row: Rc<Cell<usize>>,
}

impl Source<'_> {
    /// The text from its start, without a byte order mark.
    fn open(&self) -> Result<BufReader<Capped>> {
        self.since_row.set(0);
        let mut reader = BufReader::new(Capped { file: File::open(self.path)?, since_row: self.since_row.clone() });
        let start = reader.fill_buf()?;
        ensure!(!start.contains(&0), "it is not UTF-8 text; save it as that (in a spreadsheet, as CSV UTF-8)");
        let mark = "\u{feff}".as_bytes();
        if start.starts_with(mark) {
            reader.consume(mark.len());
        }
        Ok(reader)
    }
}

impl Read for Capped {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since_row.get() > MAX_ROW_BYTES {
            return Err(io::Error::other(format!("a row is over the limit of {MAX_ROW_BYTES} bytes")));
        }
        self.file.read(buffer).inspect(|length| self.since_row.update(|read| read + length))
    }
}
