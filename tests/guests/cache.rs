//! The compile cache.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{component, run_wasm};

fn run_with(cache: &Path) {
    assert_eq!(run_wasm(component("", "i32.const 0")).env("TABWARDEN_CACHE", cache).finish().value(), json!(42));
}

fn entries(cache: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(cache.join("guests")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "compiled")).collect()
}

#[test]
fn an_entry_is_private_reused_and_rebuilt_when_corrupt() {
    let cache = tempfile::tempdir().unwrap();
    run_with(cache.path());
    let [entry] = &entries(cache.path())[..] else { panic!("expected one entry") };
    let first = entry.metadata().unwrap();
    assert_eq!(first.mode() & 0o077, 0);
    run_with(cache.path());
    assert_eq!(entry.metadata().unwrap().ino(), first.ino());

    let good = fs::read(entry).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for corrupt in [&flipped[..], &good[..good.len() / 2], &[]] {
        fs::write(entry, corrupt).unwrap();
        run_with(cache.path());
        assert!(fs::read(entry).unwrap() == good, "the entry was not rebuilt");
    }
}

#[test]
fn a_cache_that_others_can_write_to_or_that_cannot_be_made_is_not_used() {
    let cache = tempfile::tempdir().unwrap();
    fs::create_dir(cache.path().join("guests")).unwrap();
    fs::set_permissions(cache.path().join("guests"), Permissions::from_mode(0o777)).unwrap();
    run_with(cache.path());
    assert!(entries(cache.path()).is_empty());

    fs::write(cache.path().join("file"), "").unwrap();
    run_with(&cache.path().join("file"));
}
