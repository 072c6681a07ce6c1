//! CSV, split into records. Unlike the usual parsers this refuses a stray quote, which would swallow rows.

use std::io::BufRead;

use anyhow::{Context, Result, bail, ensure};

const MAX_CELLS: usize = 16_384;

pub struct Record {
    /// Where it starts, from 1.
    pub line: u64,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub text: String,
    pub quoted: bool,
}

impl Record {
    /// The cells that hold more than spaces.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.trim()).filter(|text| !text.is_empty())
    }

    /// How many cells it has, without the empty ones at its end.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.trim().is_empty()).map_or(0, |last| last + 1)
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    /// Whether a space follows a separator, as in a sentence or in a file that was typed.
    pub fn is_spaced(&self) -> bool {
        self.cells.iter().skip(1).any(|cell| !cell.quoted && cell.text.starts_with(' '))
    }
}

pub struct Records<R> {
    reader: R,
    separator: u8,
    line: u64,
}

impl<R: BufRead> Records<R> {
    /// Starts at `first_line`, whatever the lines above it hold.
    pub fn new(reader: R, separator: u8, first_line: u64) -> Result<Self> {
        let mut records = Self { reader, separator, line: 1 };
        while records.line < first_line && records.next_byte()?.is_some() {}
        Ok(records)
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    /// The next byte, with every kind of line end as a line feed.
    fn next_byte(&mut self) -> Result<Option<u8>> {
        let Some(byte) = self.peek()? else { return Ok(None) };
        self.reader.consume(1);
        if byte == b'\r' && self.peek()? == Some(b'\n') {
            self.reader.consume(1);
        }
        let ends_line = matches!(byte, b'\r' | b'\n');
        self.line += u64::from(ends_line);
        Ok(Some(if ends_line { b'\n' } else { byte }))
    }

    fn record(&mut self) -> Result<Option<Record>> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let mut record = Record { line: self.line, cells: Vec::new() };
        loop {
            let (cell, is_last) = self.cell()?;
            record.cells.push(cell);
            ensure!(record.cells.len() <= MAX_CELLS, "it is over the limit of {MAX_CELLS} cells");
            if is_last {
                return Ok(Some(record));
            }
        }
    }

    /// A cell, and whether it ends its record.
    fn cell(&mut self) -> Result<(Cell, bool)> {
        let (mut bytes, mut quoted, mut only_spaces) = (Vec::new(), false, true);
        let is_last = loop {
            match self.next_byte()? {
                None | Some(b'\n') => break true,
                Some(byte) if byte == self.separator => break false,
                Some(b' ') if quoted => {}
                Some(_) if quoted => bail!("text follows a closing quote; inside quotes, write a quote as \"\""),
                Some(b'"') if only_spaces => (bytes, quoted) = (self.up_to_closing_quote()?, true),
                Some(byte) => {
                    only_spaces &= byte == b' ';
                    bytes.push(byte);
                }
            }
        };
        let text = String::from_utf8(bytes).ok().context("it is not UTF-8 text; save the file as CSV UTF-8")?;
        Ok((Cell { text, quoted }, is_last))
    }

    fn up_to_closing_quote(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let byte = self.next_byte()?.context("a quote is never closed")?;
            if byte == b'"' {
                if self.peek()? != Some(b'"') {
                    return Ok(bytes);
                }
                self.next_byte()?;
            }
            bytes.push(byte);
        }
    }
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        let line = self.line;
        self.record().with_context(|| format!("line {line}")).transpose()
    }
}
