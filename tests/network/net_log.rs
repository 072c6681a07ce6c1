//! Chromium's own record of its sockets and lookups, which shows traffic that no listener of ours could.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

/// Fails the test if the browser did anything but open TCP connections to 127.0.0.1, where its proxies are.
#[track_caller]
pub fn assert_only_proxies_were_contacted(log: &Path) {
    let log = fs::read_to_string(log).unwrap();
    // The browser is killed with its log unfinished, but each line stands alone.
    let mut lines = log.lines().map(|line| line.trim_end_matches(','));
    let header: Value = serde_json::from_str(&format!("{}}}", lines.next().unwrap())).unwrap();
    let mut events: HashMap<_, Vec<_>> = HashMap::new();
    for event in lines.filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        events.entry(event["type"].as_u64()).or_default().push(event);
    }
    let mut of_type = |name: &str| {
        let number = header["constants"]["logEventTypes"][name].as_u64();
        assert!(number.is_some(), "this Chromium has no event called {name}");
        events.remove(&number).unwrap_or_default()
    };

    for name in ["HOST_RESOLVER_MANAGER_JOB", "UDP_BYTES_SENT"] {
        assert_eq!(of_type(name), [] as [Value; 0], "{name}");
    }
    let attempts = of_type("TCP_CONNECT_ATTEMPT");
    let addresses: Vec<_> = attempts.iter().filter_map(|event| event["params"]["address"].as_str()).collect();
    assert!(!addresses.is_empty() && addresses.iter().all(|to| to.starts_with("127.0.0.1:")), "{addresses:?}");
}
