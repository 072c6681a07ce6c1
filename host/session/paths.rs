//! Paths and file names, as scripts and sites spell them.

use std::path::{self, Component, Path, PathBuf};

use crate::unix::file_identity;

const MAX_NAME_BYTES: usize = 200;

/// The absolute form of `path`, with each `..` taking away the name before it.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path::absolute(path).unwrap_or_default().components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// Where `path` leads, or would if it were made.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_default();
    let resolve = |ancestor: &Path| {
        let rest = path.strip_prefix(ancestor).ok()?;
        Some(normalized(&ancestor.canonicalize().ok()?.join(rest)))
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}

/// Whether two paths lead to one file, by any kind of link, or would once it is made.
pub(super) fn same_file(a: &Path, b: &Path) -> bool {
    match (file_identity(a), file_identity(b)) {
        (Some(a), Some(b)) => a == b,
        // Some file systems ignore case.
        _ => resolved(a).as_os_str().eq_ignore_ascii_case(resolved(b)),
    }
}

/// A plain, visible file name, whatever a site suggested.
pub(super) fn safe_name(suggested: &str) -> String {
    let last = suggested.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain = |character: char| character.is_alphanumeric() || " .-_()+,=@".contains(character);
    let plain = last.replace(|character| !is_plain(character), "_");
    // The end is kept, for its extension.
    let end = &plain[plain.ceil_char_boundary(plain.len().saturating_sub(MAX_NAME_BYTES))..];
    Some(end.trim_matches(['.', ' ', '-'])).filter(|name| !name.is_empty()).unwrap_or("download").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_becomes_a_plain_visible_one() {
        for (suggested, safe) in [
            ("Bericht März.csv", "Bericht März.csv"),
            ("../../.bashrc", "bashrc"),
            ("..\\..\\a.exe", "a.exe"),
            ("..", "download"),
            ("-rf $(x)\n\u{202e}.txt", "rf _(x)__.txt"),
        ] {
            assert_eq!(safe_name(suggested), safe);
        }
        let long = safe_name(&format!("{}.pdf", "é".repeat(500)));
        assert!(long.len() <= MAX_NAME_BYTES && long.ends_with(".pdf"));
    }
}
