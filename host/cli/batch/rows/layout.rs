//! Finds a CSV file's separator and header. A wrong guess would act on the wrong data, so doubt is an error.

use std::io::BufRead;
use std::num::NonZeroU64;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::Source;
use super::records::{Record, Records};

const SEPARATORS: [u8; 4] = *b",;\t|";
const SAMPLE_RECORDS: usize = 100;

/// What the user has said of a CSV file.
#[derive(Args, Default)]
pub struct Layout {
    /// What separates a CSV file's cells: , ; | or tab [default: found]
    #[arg(long, value_name = "CHAR", value_parser = separator, requires = "each")]
    pub(super) separator: Option<u8>,
    /// The line of a CSV file that names its columns [default: found]
    #[arg(long, value_name = "N", requires = "each")]
    pub(super) header_line: Option<NonZeroU64>,
}

fn separator(text: &str) -> Result<u8> {
    match text.to_lowercase().as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        [byte] if SEPARATORS.contains(byte) => Ok(*byte),
        _ => bail!("it must be , ; | or tab"),
    }
}

/// The first records that are not blank, as one separator splits them.
struct Sample {
    separator: u8,
    records: Vec<Record>,
    /// The index of the header.
    header: usize,
}

impl Layout {
    pub(super) fn is_given(&self) -> bool {
        self.separator.is_some() || self.header_line.is_some()
    }

    /// The separator, and the line of the header.
    pub(super) fn find(&self, source: &Source<'_>) -> Result<(u8, u64)> {
        // Excel's way to name the separator.
        let named = match source.open()?.fill_buf()? {
            [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => Some(*separator),
            _ => None,
        };
        let first_line = self.header_line.map_or(if named.is_some() { 2 } else { 1 }, NonZeroU64::get);
        let candidates = self.separator.or(named).map_or(SEPARATORS.to_vec(), |separator| vec![separator]);
        let sample = |&separator: &u8| {
            let records = Records::new(source.open()?, separator, first_line)?.map_while(Result::ok);
            let records: Vec<_> = records.filter(|record| !record.is_blank()).take(SAMPLE_RECORDS).collect();
            let header = if self.header_line.is_some() { 0 } else { below_titles(&records) };
            Ok(Sample { separator, records, header })
        };
        let mut samples = candidates.iter().map(sample).collect::<Result<Vec<_>>>()?;
        samples.sort_by_key(|sample| std::cmp::Reverse(sample.fit()));
        if let [best, next, ..] = &samples[..]
            && best.fit() > 0
            && best.fit() == next.fit()
        {
            let (line, one, other) = (best.records[best.header].line, best.separator as char, next.separator as char);
            bail!("line {line}: either {one:?} or {other:?} could separate the cells; say which with --separator");
        }
        let best = &samples[0];
        let Some(header) = best.records.get(best.header).filter(|_| self.header_line.is_none()) else {
            return Ok((best.separator, first_line));
        };
        ensure!(
            !best.has_doubtful_header(),
            "line {0} may or may not name the columns; say which line does, as in --header-line {0}",
            header.line
        );
        Ok((best.separator, header.line))
    }
}

impl Sample {
    /// How many records suit a header of several cells.
    fn fit(&self) -> usize {
        let Some(header) = self.records.get(self.header).filter(|header| header.cells.len() > 1) else { return 0 };
        let suits = |record: &&Record| (record.width()..=record.cells.len()).contains(&header.width());
        self.records[self.header..].iter().filter(suits).count()
    }

    fn has_doubtful_header(&self) -> bool {
        let (titles, header) = (&self.records[..self.header], &self.records[self.header]);
        let next = self.records.get(self.header + 1);
        // `name`, then `Smith, Ann`: one column, or a title above two?
        let could_be_a_row = header.is_spaced() && titles.last().is_some_and(|title| !is_apart(title, header));
        // `Orders`, a gap, then `id`: a title, or a header above an empty row?
        let could_be_a_title = next.is_some_and(|next| {
            is_apart(header, next)
                && !has_data(next)
                && (header.cells.len() == 1 || (header.is_spaced() && !next.is_spaced()))
        });
        // `Orders`, then `url`, then the URLs.
        let below = &self.records[self.header + 1..];
        let is_mostly_data = below.iter().filter(|record| has_data(record)).count() * 2 > below.len();
        let is_above_a_name = header.cells.len() == 1 && is_mostly_data && next.is_some_and(|next| !has_data(next));
        has_data(header) || could_be_a_row || could_be_a_title || is_above_a_name
    }
}

/// The index of the first record that is no title. A title is narrower than the table below it.
fn below_titles(records: &[Record]) -> usize {
    let is_title = |index: usize| {
        let (record, width) = (&records[index], records[index].filled().count());
        // With no gap after it, a line of several cells could be a header that lacks a name.
        let is_header_below =
            |next: &Record| is_apart(record, next) && !has_data(next) && next.filled().count() > width;
        width == 1 || records.get(index + 1).is_some_and(is_header_below)
    };
    let Some(header) = (0..records.len()).find(|&index| !is_title(index)) else { return 0 };
    // In a file of one column, a few cells may hold what looks like a separator.
    let narrow = records[header..].iter().filter(|record| record.cells.len() == 1).count();
    if narrow * 2 >= records.len() - header { 0 } else { header }
}

fn is_apart(above: &Record, below: &Record) -> bool {
    let inner_lines: usize = above.cells.iter().map(|cell| cell.text.matches('\n').count()).sum();
    below.line > above.line + inner_lines as u64 + 1
}

/// Whether a cell is a number, date, URL or email address, as a column's name seldom is.
fn has_data(record: &Record) -> bool {
    record.filled().any(|text| {
        let is_number = text.contains(char::is_numeric) && !text.contains(char::is_alphabetic);
        is_number || text.contains("://") || text.split_once('@').is_some_and(|(_, domain)| domain.contains('.'))
    })
}
