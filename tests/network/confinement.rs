//! The page of attempts, under each policy.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use tempfile::TempDir;

use super::company_proxy::CompanyProxy;
use super::course::{Course, SECOND, Way};
use super::{net_log, wrapper};
use crate::support::{Run, browsers, headless_shell};

/// The second site as a public host, which only the upstream proxy can find.
const PUBLIC_SECOND: &str = "second.invalid";
const NONE: [&str; 0] = [];

/// Runs the course until each way has got through or is on record as blocked, and gives the trace.
fn run(course: &Course, browser: &Path, flags: &[&str]) -> String {
    let run = Run::body("await page.goto(input, { waitUntil: 'commit' }); await page.waitForTimeout(600_000);");
    let trace = run.folder().join("trace.jsonl");
    let run = run.allow(&course.site).input(course.site.url("/")).browser(browser);
    let running = run.args(flags).arg("--trace").arg(&trace).spawn();
    let read_trace = || fs::read_to_string(&trace).unwrap_or_default();
    course.wait_for_all("come to an end", |way| match way.kind.as_str() {
        // Nothing reports these, as a confined browser does not even try.
        "datagrams" | "hints" => way.ended || way.touched(),
        _ => way.touched() || read_trace().contains(&format!(":{}", way.port())),
    });
    let trace = read_trace();
    running.signal(Signal::INT);
    running.finish();
    trace
}

#[test]
fn no_way_reaches_a_private_address() {
    for browser in browsers() {
        let course = Course::new(SECOND);
        run(&course, &browser, &[]);
        assert_eq!(course.ways(Way::touched), NONE, "on {}", browser.display());
    }
}

#[test]
fn on_a_strict_network_no_way_reaches_a_public_host_and_the_browser_contacts_nobody() {
    for browser in browsers() {
        let (course, proxy) = (Course::new(PUBLIC_SECOND), CompanyProxy::leading_to(SECOND));
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("net-log.json");
        let logging = wrapper::with_flag(&browser, &format!("--log-net-log={}", log.display()), folder.path());
        let trace = run(&course, &logging, &["--strict-network", "--proxy", &proxy.url()]);

        assert_eq!(course.ways(Way::touched), NONE, "on {}", browser.display());
        assert_eq!(proxy.heard(), NONE);
        net_log::assert_only_proxies_were_contacted(&log);
        // Under a looser policy, whatever the browser sent for itself by way of the context's proxy would go out.
        let unasked = |line: &&str| line.contains("--allow-load") && !line.contains(PUBLIC_SECOND);
        assert_eq!(trace.lines().filter(unasked).collect::<Vec<_>>(), NONE);
    }
}

#[test]
fn deny_and_eval_each_close_every_way_to_a_public_host() {
    for flags in [&["--allow-all", "--deny", PUBLIC_SECOND][..], &["--allow-eval"]] {
        let (course, proxy) = (Course::new(PUBLIC_SECOND), CompanyProxy::leading_to(SECOND));
        run(&course, &headless_shell(), &[flags, &["--proxy", &proxy.url()]].concat());
        assert_eq!(course.ways(Way::touched), NONE, "with {flags:?}");
        assert_eq!(proxy.heard(), NONE);
    }
}

#[test]
fn a_host_that_pages_may_load_from_never_becomes_a_tab() {
    let [shell, full] = browsers();
    for (browser, flags) in [(shell, &[][..]), (full, &["--strict-network", "--allow-load", PUBLIC_SECOND])] {
        let (course, proxy) = (Course::new(PUBLIC_SECOND), CompanyProxy::leading_to(SECOND));
        run(&course, &browser, &[flags, &["--proxy", &proxy.url()]].concat());
        assert_eq!(course.ways(|way| way.kind == "loads" && !way.touched()), NONE, "with {flags:?}");
        assert_eq!(course.ways(|way| way.kind == "navigations" && way.requested()), NONE, "with {flags:?}");
        assert_eq!(course.ways(|way| way.kind == "datagrams" && way.touched()), NONE, "with {flags:?}");
    }
}
