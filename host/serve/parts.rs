//! Long results, in parts that a model has room for. A part that is not the last says where to read on.

use serde::Serialize;
use serde_json::json;

use super::report::Report;
use crate::command::{Excerpt, Range};

/// The most text in one result, in UTF-16 units.
pub(super) const TEXT_LIMIT: u32 = 64_000;
/// Outlines and JSON take more tokens than prose of the same length.
pub(super) const OUTLINE_LIMIT: u32 = 48_000;

/// Adds `excerpt` as the field `name`, with its whole length and whether it was cut.
pub(super) fn with_part(report: Report, name: &str, excerpt: Excerpt) -> Report {
    with_rest(report.quoting(name, excerpt.text).with("length", excerpt.length), excerpt.next_offset)
}

pub(super) fn with_rest(report: Report, next_offset: Option<u32>) -> Report {
    let report = report.with("truncated", next_offset.is_some());
    match next_offset {
        Some(offset) => report.with("nextOffset", offset).advise("There is more: read on with offset = nextOffset."),
        None => report,
    }
}

/// The first `limit` units of `text`.
pub(super) fn head(text: String, limit: u32) -> Excerpt {
    Excerpt::of(text, Range { offset: 0, limit: Some(limit) })
}

/// Leaves an unfinished last line to the next part, since half a ref would name another element.
pub(super) fn whole_lines(mut excerpt: Excerpt) -> Excerpt {
    if let (Some(next), Some(line_end)) = (&mut excerpt.next_offset, excerpt.text.rfind('\n')) {
        *next -= excerpt.text.split_off(line_end + 1).encode_utf16().count() as u32;
    }
    excerpt
}

/// As many items from `offset` on as fit in one result, and at least one; and the offset of those that are left.
pub(super) fn fitting<T: Serialize>(items: impl IntoIterator<Item = T>, offset: u32) -> (Vec<T>, Option<u32>) {
    let (mut taken, mut size) = (Vec::new(), 0);
    for item in items.into_iter().skip(offset as usize) {
        size += json!(item).to_string().len();
        if size > OUTLINE_LIMIT as usize && !taken.is_empty() {
            let next = offset + taken.len() as u32;
            return (taken, Some(next));
        }
        taken.push(item);
    }
    (taken, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_whole_lines_add_up_to_the_text() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let line = |_| ["a", "é", "😀"][random.usize(..3)].repeat(random.usize(..5)) + "\n";
            let text: String = (0..30).map(line).collect();
            let (mut read, mut next) = (String::new(), Some(0));
            while let Some(offset) = next {
                let part = whole_lines(Excerpt::of(text.clone(), Range { offset, limit: Some(12) }));
                assert!(part.text.ends_with('\n'));
                read += &part.text;
                next = part.next_offset;
            }
            assert_eq!(read, text);
        }
    }
}
