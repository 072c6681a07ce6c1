//! Rows from CSV: objects of strings, named by the header.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::records::{Record, Records};
use super::{Layout, Source};

const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];
const LONGEST_UNIT: usize = 5;

/// Gives the line of the header.
pub fn read(source: &Source<'_>, layout: &Layout, mut keep: impl FnMut(Value) -> Result<()>) -> Result<u64> {
    let (separator, header_line) = layout.find(source)?;
    let records = Records::new(source.open()?, separator, header_line)?;
    let mut records = records.filter(|record| !record.as_ref().is_ok_and(Record::is_blank));
    let Some(first) = records.next().transpose()? else { return Ok(header_line) };
    let header = Header::new(&first).with_context(|| format!("line {}", first.line))?;
    for (index, record) in records.enumerate() {
        let record = record?;
        let line = record.line;
        if let Some(kind) = other_than_a_row(&record, index).filter(|_| layout.header_line.is_none()) {
            bail!("line {line} looks like {kind}; remove it, or run every line with --header-line {}", header.line);
        }
        header.row(record).and_then(&mut keep).with_context(|| format!("line {line}"))?;
    }
    Ok(header.line)
}

/// What spreadsheets put among their rows, and what no script should act on.
fn other_than_a_row(record: &Record, index: usize) -> Option<&'static str> {
    let label = record.filled().next()?.trim_end_matches(':');
    let mut figures = record.filled().skip(1).peekable();
    let has_only_figures = figures.peek().is_some() && figures.all(|text| text.contains(char::is_numeric));
    let is_unit =
        |text: &str| text.chars().count() <= LONGEST_UNIT && !text.contains(|digit: char| digit.is_ascii_digit());
    if has_only_figures && TOTALS.iter().any(|total| label.eq_ignore_ascii_case(total)) {
        Some("a total")
    } else if index == 0 && record.cells[0].text.is_empty() && record.filled().all(is_unit) {
        Some("the columns' units")
    } else {
        None
    }
}

struct Header {
    line: u64,
    /// Empty for a column with no name, which must then stay empty.
    names: Vec<String>,
    /// A file that is typed as `name, city` has spaces that are no part of its cells.
    is_spaced: bool,
}

impl Header {
    fn new(record: &Record) -> Result<Self> {
        let mut seen = HashSet::new();
        for name in record.filled() {
            ensure!(seen.insert(name), "two columns are named {name:?}");
        }
        let names = record.cells[..record.width()].iter().map(|cell| cell.text.trim().to_owned()).collect();
        Ok(Self { line: record.line, names, is_spaced: record.is_spaced() })
    }

    fn row(&self, record: Record) -> Result<Value> {
        let (cells, columns, line) = (record.cells.len(), self.names.len(), self.line);
        let hint = "quote a cell that holds the separator, or name another header with --header-line";
        ensure!(cells >= columns, "it has {cells} of the {columns} cells that the header on line {line} names");
        ensure!(!record.filled().eq(self.names.iter().filter(|name| !name.is_empty())), "it repeats the header");
        let mut fields = Map::new();
        for (index, cell) in record.cells.into_iter().enumerate() {
            let text = if self.is_spaced && !cell.quoted { cell.text.trim().to_owned() } else { cell.text };
            match self.names.get(index).filter(|name| !name.is_empty()) {
                Some(name) => _ = fields.insert(name.clone(), text.into()),
                None => ensure!(
                    text.trim().is_empty(),
                    "cell {} has no name in the header on line {line}; {hint}",
                    index + 1
                ),
            }
        }
        Ok(fields.into())
    }
}
