//! What differs between two snapshots.

use std::collections::HashMap;

/// How many times a stretch is split again. The cap keeps the work near linear; past it, the stretch counts as changed.
const MAX_DEPTH: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Edit<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

/// Lists the lines that went (`- `) and came (`+ `). Each group follows the unchanged line before it.
pub(crate) fn changes(before: &str, after: &str) -> String {
    let mut lines = Vec::new();
    let mut context = None;
    for edit in edits(&before.lines().collect::<Vec<_>>(), &after.lines().collect::<Vec<_>>(), 0) {
        let (sign, line) = match edit {
            Edit::Kept(line) => {
                context = Some(line);
                continue;
            }
            Edit::Removed(line) => ('-', line),
            Edit::Added(line) => ('+', line),
        };
        lines.extend(context.take().map(|kept| format!("  {kept}")));
        lines.push(format!("{sign} {line}"));
    }
    if lines.is_empty() { "Nothing has changed since the last snapshot.".to_owned() } else { lines.join("\n") }
}

/// A patience diff. It suits snapshots, where refs make many lines unique.
fn edits<'a>(before: &[&'a str], after: &[&'a str], depth: usize) -> Vec<Edit<'a>> {
    let same = |(old, new): &(&&str, &&str)| old == new;
    let (head, before) = before.split_at(before.iter().zip(after).take_while(same).count());
    let after = &after[head.len()..];
    let shared_end = before.iter().rev().zip(after.iter().rev()).take_while(same).count();
    let (before, tail) = before.split_at(before.len() - shared_end);
    let after = &after[..after.len() - shared_end];

    let mut all: Vec<_> = head.iter().copied().map(Edit::Kept).collect();
    let anchors = if depth < MAX_DEPTH { anchors(before, after) } else { Vec::new() };
    if anchors.is_empty() {
        all.extend(before.iter().copied().map(Edit::Removed));
        all.extend(after.iter().copied().map(Edit::Added));
    } else {
        let (mut old_start, mut new_start) = (0, 0);
        for (old, new) in anchors {
            all.extend(edits(&before[old_start..old], &after[new_start..new], depth + 1));
            all.push(Edit::Kept(after[new]));
            (old_start, new_start) = (old + 1, new + 1);
        }
        all.extend(edits(&before[old_start..], &after[new_start..], depth + 1));
    }
    all.extend(tail.iter().copied().map(Edit::Kept));
    all
}

/// The positions, on both sides, of as many lines as keep their order. A line must be as frequent on each side,
/// and its occurrences are paired in turn.
fn anchors(before: &[&str], after: &[&str]) -> Vec<(usize, usize)> {
    let mut places: HashMap<&str, [Vec<usize>; 2]> = HashMap::new();
    for (side, lines) in [before, after].into_iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            places.entry(line).or_default()[side].push(index);
        }
    }
    let balanced = places.into_values().filter(|[old, new]| old.len() == new.len());
    let mut pairs: Vec<_> = balanced.flat_map(|[old, new]| old.into_iter().zip(new)).collect();
    pairs.sort_unstable();

    // The longest increasing subsequence: `ends[n]` is the pair that best ends one of length n + 1.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, (_, new)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < *new);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let chain = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut anchors: Vec<_> = chain.map(|index| pairs[index]).collect();
    anchors.reverse();
    anchors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_each_change_under_the_line_before_it() {
        assert_eq!(changes("a\nb\nc\nd\ne", "a\nB\nc\nd\ne\nf"), "  a\n- b\n+ B\n  e\n+ f");
        assert_eq!(changes("a\nb\nc", "c\na\nb"), "+ c\n  b\n- c");
        assert_eq!(changes("a\nx\nx\nb", "A\nx\nx\nB"), "- a\n+ A\n  x\n- b\n+ B");
        assert_eq!(changes("a", "a"), "Nothing has changed since the last snapshot.");
    }

    #[test]
    fn the_edits_hold_both_texts() {
        let mut rng = fastrand::Rng::with_seed(1);
        let words = ["a", "b", "c", "d", "e", "f", "g", ""];
        for _ in 0..2000 {
            let [before, after]: [Vec<_>; 2] =
                std::array::from_fn(|_| (0..rng.usize(..20)).map(|_| words[rng.usize(..words.len())]).collect());
            let (mut old, mut new) = (Vec::new(), Vec::new());
            for edit in edits(&before, &after, 0) {
                if let Edit::Kept(line) | Edit::Removed(line) = edit {
                    old.push(line);
                }
                if let Edit::Kept(line) | Edit::Added(line) = edit {
                    new.push(line);
                }
            }
            assert_eq!((old, new), (before, after));
        }
    }
}
