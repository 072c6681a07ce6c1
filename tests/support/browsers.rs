//! Finds the two builds of Chromium. They differ: only the full one puts a second site's frames in another process.

use std::env;
use std::path::PathBuf;

const USUAL_FOLDERS: &[&str] = &["/usr/lib/chromium", "/Applications"];

/// The headless shell, which tests use unless they say otherwise. `TEST_HEADLESS_SHELL` overrides it.
pub fn headless_shell() -> PathBuf {
    find("TEST_HEADLESS_SHELL", &["chromium-headless-shell", "chrome-headless-shell"])
}

/// A full Chromium or Chrome. `TEST_CHROMIUM` overrides it.
pub fn full_chromium() -> PathBuf {
    let names = [
        "chromium",
        "chromium-browser",
        "google-chrome",
        "Chromium.app/Contents/MacOS/Chromium",
        "Google Chrome.app/Contents/MacOS/Google Chrome",
    ];
    find("TEST_CHROMIUM", &names)
}

/// The headless shell, then full Chromium.
pub fn browsers() -> [PathBuf; 2] {
    [headless_shell(), full_chromium()]
}

fn find(variable: &str, names: &[&str]) -> PathBuf {
    if let Some(path) = env::var_os(variable) {
        return path.into();
    }
    let path = env::var_os("PATH").unwrap_or_default();
    USUAL_FOLDERS
        .iter()
        .map(PathBuf::from)
        .chain(env::split_paths(&path))
        .flat_map(|folder| names.iter().map(move |name| folder.join(name)))
        .find(|candidate| candidate.is_file())
        .unwrap_or_else(|| panic!("{} is not installed: run `make test`, or set {variable}", names[0]))
}
