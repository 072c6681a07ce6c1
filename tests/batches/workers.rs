//! `submit` and `worker`.

use std::os::unix::fs::symlink;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;

use super::nats::Nats;
use super::shop::{Shop, by_row, done, statuses};
use crate::languages::build;
use crate::support::{Site, eventually, repo};

const RESULTS: &str = "--results results.jsonl";
const LONGER_THAN_A_LEASE: Duration = Duration::from_secs(4);

#[test]
fn every_row_has_one_result_though_a_worker_the_server_and_the_submitter_die() {
    let mut modes = ["ok"; 24];
    modes[..3].copy_from_slice(&["hold-after", "hold-before", "hold-after"]);
    let (shop, mut nats) = (Shop::new(&modes), Nats::start(""));
    let doomed = nats.worker(&shop, "--jobs 2");
    let submitter = nats.submit(&shop, RESULTS).spawn();
    shop.wait_for("order", 1);
    shop.wait_for("form", 2);
    let _survivors = [(); 2].map(|()| nats.worker(&shop, "--jobs 2 --rate 3"));
    shop.wait_for("order", 3);
    doomed.signal(Signal::KILL);
    shop.wait_for_results(2);
    nats.restart_after(LONGER_THAN_A_LEASE);
    // All but rows 2 and 3 end. The lease on row 3 has run out, but its worker is alive.
    shop.wait_for_results(22);
    submitter.signal(Signal::KILL);
    submitter.finish();
    shop.release();

    nats.submit(&shop, RESULTS).finish().assert_status(1).assert_stderr("24 rows: 23 done, 0 failed, 1 unknown");
    let lines = by_row(&shop.read("results.jsonl"));
    assert_eq!(lines[0]["status"], "unknown");
    assert_eq!(lines[1..], Vec::from_iter((2..=24).map(done)));
    assert_eq!(shop.seen("order"), Vec::from_iter(1..=24));
}

#[test]
fn a_cluster_keeps_every_row_when_the_server_that_leads_its_records_dies() {
    let (shop, mut servers) = (Shop::new(&["hold-after", "hold-before", "ok", "ok"]), Nats::cluster());
    let _worker = servers[0].worker(&shop, "--jobs 2 --replicas 3");
    servers[0].submit(&shop, "--replicas 1").finish().assert_status(2).assert_stderr("made with --replicas 3");
    let submitter = servers[0].submit(&shop, RESULTS).spawn();
    shop.wait_for("order", 1);
    shop.wait_for("form", 2);
    let leads = |server: &Nats| server.log().contains("new stream leader for '$G > tabwarden-records'");
    servers.iter_mut().find(|server| leads(server)).unwrap().kill();
    shop.release();
    submitter.finish().assert_status(0);
    assert_eq!(by_row(&shop.read("results.jsonl")), [1, 2, 3, 4].map(done));
    assert_eq!(shop.seen("order"), [1, 2, 3, 4]);
}

#[test]
fn a_component_gives_the_same_results_here_and_on_a_worker() {
    let (shop, nats, pantry) = (Shop::new(&[]), Nats::start(""), Site::folder(repo("guest-examples/rust/site")));
    std::fs::copy(build("rust", Some("race")), shop.path("race.wasm")).unwrap();
    shop.write("rows.csv", format!("url,query\n{0},coffee\n{0},milk\n", pantry.url("/")));
    let _worker = nats.worker(&shop, &format!("--allow {}", pantry.host()));
    let coffee = json!([{ "name": "Coffee", "url": pantry.url("/?query=coffee#Coffee") }]);
    for command in ["run --jobs 2".to_owned(), format!("submit --nats {}", nats.address)] {
        let finished = shop.command(&format!("{command} race.wasm --each rows.csv")).allow(&pantry).finish();
        let lines = by_row(&finished.assert_status(0).stdout);
        assert_eq!([&lines[0]["value"], &lines[1]["value"]], [&coffee, &json!([])]);
    }
}

#[test]
fn a_long_row_keeps_its_lease_and_a_stopping_worker_finishes_it() {
    let (shop, nats) = (Shop::new(&["hold-before"]), Nats::start(""));
    let mut worker = nats.worker(&shop, "--jobs 2");
    let detached = nats.submit(&shop, "--detach").finish();
    let batch = detached.assert_status(0).stderr.split_whitespace().last().unwrap();
    shop.wait_for("form", 1);
    std::thread::sleep(LONGER_THAN_A_LEASE);
    worker.signal(Signal::TERM);
    worker.wait_for_stderr("finishing the rows under way");
    shop.release();
    worker.finish().assert_status(0);
    assert_eq!(nats.submit(&shop, &format!("--batch {batch}")).finish().value(), done(1));
    assert_eq!((shop.seen("form"), shop.seen("order")), (vec![1], vec![1]));
    let changed = nats.submit(&shop, &format!("--batch {batch} --idempotent")).finish();
    changed.assert_status(2).assert_stderr("was submitted with another");
}

#[test]
fn a_row_that_is_cancelled_before_it_acts_never_acts() {
    let (shop, nats) = (Shop::new(&["hold-before", "ok"]), Nats::start(""));
    let mut worker = nats.worker(&shop, "--jobs 1");
    nats.submit(&shop, RESULTS).arg("--detach").finish().assert_status(0);
    shop.wait_for("form", 1);
    // Neither this machine nor another server knows which rows have acted.
    shop.run(RESULTS).finish().assert_status(2).assert_stderr("went to workers");
    nats.submit(&shop, RESULTS).args(["--queue", "other"]).finish().assert_status(2).assert_stderr("has no batch");
    nats.submit(&shop, RESULTS).arg("--cancel").finish().assert_status(1);
    shop.release();
    worker.wait_for_stderr("row 1: it was cancelled");
    assert_eq!(statuses(&shop.read("results.jsonl")), "failed failed");
    assert!(shop.seen("order").is_empty());
}

#[test]
fn the_rule_about_repeats_holds_on_workers() {
    let (shop, nats) = (Shop::new(&["hold-after", "throw-before", "throw-after"]), Nats::start(""));
    let doomed = nats.worker(&shop, "--jobs 1");
    let submitter = nats.submit(&shop, "--idempotent").spawn();
    shop.wait_for("order", 1);
    doomed.signal(Signal::KILL);
    doomed.finish();
    shop.release();
    let _worker = nats.worker(&shop, "--jobs 2");
    assert_eq!(statuses(&submitter.finish().stdout), "done failed failed");
    assert_eq!((shop.seen("form"), shop.seen("order")), (vec![1, 1, 2, 3], vec![1, 1, 3]));
    assert_eq!(statuses(&nats.submit(&shop, "--retries 1").finish().stdout), "done failed failed");
    assert_eq!((shop.seen("form"), shop.seen("order")), (vec![1, 1, 1, 2, 2, 2, 3, 3], vec![1, 1, 1, 3, 3]));
}

#[test]
fn a_job_can_narrow_the_workers_policy_and_limits_but_not_widen_them() {
    let (shop, nats, other) = (Shop::new(&["ok"]), Nats::start(""), Site::pages(&[]));
    let _worker = nats.worker(&shop, "--max-result 100");
    let code = |flags: &str| by_row(&nats.submit(&shop, flags).finish().stdout)[0]["error"]["code"].clone();
    assert_eq!(code(&format!("--allow-read {}", shop.site.host())), "denied");
    assert_eq!((shop.seen("form"), shop.seen("order")), (vec![1], vec![]));
    assert_eq!(code("--max-result 5"), "limit");
    for (body, flags, expected) in [
        (format!("page.goto('{}')", other.url("/")), "--allow-all", "denied"),
        ("page.evaluate('1')".into(), "--allow-all", "denied"),
        ("writeFileSync('files/a', '')".into(), "--out files", "denied"),
        ("'x'.repeat(200)".into(), "--max-result 1MiB", "limit"),
    ] {
        shop.write(
            "flow.mjs",
            format!("import {{ writeFileSync }} from 'node:fs'; export default ({{ page }}) => {body};"),
        );
        assert_eq!(code(flags), expected, "{body}");
    }
    other.assert_untouched();
    shop.write("flow.mjs", "export { default } from './other.mjs';");
    nats.submit(&shop, "").finish().assert_status(2).assert_stderr("other.mjs");
}

#[test]
fn files_and_large_results_come_back_and_overwrite_nothing() {
    let (shop, nats) = (Shop::new(&[]), Nats::start(""));
    let _worker = nats.worker(&shop, "--out spool --jobs 1");
    let paths =
        ["files/a/b.txt", "files/a/b.txt", "files/../escaped.txt", "files/link/escaped.txt", "files/results.jsonl"];
    shop.write(
        "rows.csv",
        format!("id,path\n{}", String::from_iter((1..).zip(paths).map(|(id, path)| format!("{id},{path}\n")))),
    );
    shop.write(
        "flow.mjs",
        "import { writeFileSync } from 'node:fs';
         export default ({ input: { id, path } }) => { writeFileSync(path, id.repeat(2e6)); return id.repeat(2e6); };",
    );
    std::fs::create_dir(shop.path("files")).unwrap();
    symlink("..", shop.path("files/link")).unwrap();
    let finished = nats.submit(&shop, "--out files --results files/results.jsonl").finish();
    let results = shop.read("files/results.jsonl");
    assert_eq!(statuses(&results), "done done failed failed done", "{finished}");
    assert!(by_row(&results)[0]["value"] == json!("1".repeat(2_000_000)));
    assert!(shop.read("files/a/b.txt") == "1".repeat(2_000_000));
    assert!(shop.read("files/a/b (row 2).txt") == "2".repeat(2_000_000));
    assert!(!shop.path("escaped.txt").exists());
    // What stays is the empty folder of the context that is kept ready.
    eventually("the spool to empty", || (shop.path("spool").read_dir().unwrap().count() <= 1).then_some(()));
}
