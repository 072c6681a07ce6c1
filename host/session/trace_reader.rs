//! Reading a trace back, for replays and reports.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde_json::Value;

use super::trace::{MAX_BYTES, VERSION};
use crate::command::{Error, Result};

/// Reads the lines of a trace in order, its first too. A last line that a crash left torn is passed over.
pub fn read_trace(path: &Path) -> Result<impl Iterator<Item = Result<Value>> + use<>> {
    let name = path.display().to_string();
    let bad = move |why: String| Error::invalid(format!("cannot read the trace {name}: {why}"));
    let file = File::open(path).map_err(|error| bad(error.to_string()))?;
    let mut reader = BufReader::new(file).take(MAX_BYTES as u64 + 1);
    let mut number = 0;
    let mut next_line = move || -> Result<Option<Value>, String> {
        loop {
            let mut bytes = Vec::new();
            reader.read_until(b'\n', &mut bytes).map_err(|error| error.to_string())?;
            number += 1;
            if reader.limit() == 0 {
                return Err(format!("it is over the limit of {MAX_BYTES} bytes"));
            }
            let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            match serde_json::from_slice(line) {
                Ok(json) => return Ok(Some(json)),
                Err(_) if !bytes.ends_with(b"\n") => return Ok(None),
                Err(_) if line.is_empty() => {}
                Err(error) => return Err(format!("line {number} is not JSON ({error})")),
            }
        }
    };
    let first = next_line().map_err(&bad)?.filter(|first| first["type"] == "trace");
    let first = first.ok_or_else(|| bad("it is not a file that --trace wrote".into()))?;
    if first["version"] != VERSION {
        return Err(bad(format!("this tabwarden reads traces of version {VERSION}, not {}", first["version"])));
    }
    Ok(std::iter::once(Ok(first)).chain(std::iter::from_fn(move || next_line().map_err(&bad).transpose())))
}
