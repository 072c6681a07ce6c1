//! Granted folders, and the ways out of them that must not work.

use std::fs;
use std::os::unix::fs::symlink;

use axum::Router;
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::Html;
use axum::routing::get;
use serde_json::json;

use super::{assert_has, attempts};
use crate::support::Site;

#[test]
fn no_path_or_link_leaves_a_granted_folder() {
    let run = attempts(
        "await writeFile('out/deep/er/new.txt', 'one');
        await appendFile('./out/../out/deep/er/new.txt', ' two');
        const read = [];
        for (const path of ['data/a.txt', 'data/inner', 'out/deep/er/new.txt']) read.push(await readFile(path, 'utf8'));
        await appendFile('out/old.txt', '!');
        const denied = [];
        const outside = ['secret.txt', 'data/../secret.txt', 'data/link', 'data/up/secret.txt', 'data2/a.txt'];
        for (const path of [...outside, 'out/old.txt'])
            denied.push(await attempt(() => readFile(path)));
        for (const path of ['new.txt', 'data/a.txt', 'out/../new.txt', 'out/link', 'out/dangling', 'out/up/new.txt'])
            denied.push(await attempt(() => writeFile(path, 'written')));
        return { read, denied };",
    )
    .args(["--dir", "data", "--out", "out"])
    .file("secret.txt", "secret")
    .file("data/a.txt", "a")
    .file("data2/a.txt", "secret")
    .file("out/old.txt", "secret");
    for (target, link) in [("a.txt", "data/inner"), ("../new.txt", "out/dangling")] {
        symlink(target, run.folder().join(link)).unwrap();
    }
    for folder in ["data", "out"] {
        symlink("../secret.txt", run.folder().join(folder).join("link")).unwrap();
        symlink("..", run.folder().join(folder).join("up")).unwrap();
    }
    let run = run.finish();

    let result = run.value();
    assert_eq!(result["read"], json!(["a", "a", "one two"]));
    result["denied"].as_array().unwrap().iter().for_each(|message| assert_has(message, "denied"));
    assert_has(&result["denied"][0], "to allow it: --dir .");
    assert_has(&result["denied"][6], "to allow it: --out .");
    assert_eq!(fs::read_to_string(run.folder().join("secret.txt")).unwrap(), "secret");
    assert!(!run.folder().join("new.txt").exists());
}

#[test]
fn the_runs_own_files_are_out_of_reach_even_in_a_granted_or_served_folder() {
    let own = ["policy.toml", "state.json", "alias.json", "saved.json", "trace.jsonl"];
    let run = attempts(
        "const results = [];
        for (const path of input) {
            const served = (await context.request.get('/' + path)).status();
            results.push([await attempt(() => readFile(path)), await attempt(() => writeFile(path, '')), served]);
        }
        return results;",
    )
    .input(own.to_vec())
    .file("policy.toml", "dir = ['.']\nout = '.'")
    .file("state.json", r#"{"cookies": []}"#)
    .args(["--policy", own[0], "--state", own[1], "--save-state", own[3], "--trace", own[4], "--serve", "."]);
    fs::hard_link(run.folder().join("state.json"), run.folder().join("alias.json")).unwrap();
    for result in run.finish().value().as_array().unwrap() {
        assert_has(&result[0], "the run's own");
        assert_has(&result[1], "the run's own");
        assert_eq!(result[2], 404);
    }
}

#[test]
fn an_upload_comes_from_a_granted_folder_alone() {
    let form =
        "<form method=post action=/sent enctype=multipart/form-data><input type=file name=f><button>Send</button>";
    let site = Site::pages(&[("/", form), ("/sent", "sent")]);
    let result = attempts(
        "await page.goto(input);
        const denied = await attempt(() => page.setInputFiles('input', 'secret.txt'));
        await page.setInputFiles('input', 'data/a.csv');
        await page.click('button');
        return denied;",
    )
    .input(site.url("/"))
    .allow(&site)
    .args(["--dir", "data"])
    .file("secret.txt", "secret")
    .file("data/a.csv", "x,y")
    .finish()
    .value();
    assert_has(&result, "denied: read secret.txt");
    let body = site.requests().into_iter().find(|seen| seen.path == "/sent").unwrap().body;
    assert!(body.contains("filename=\"a.csv\"") && body.contains("text/csv") && body.contains("x,y"), "{body}");
}

#[test]
fn a_download_stays_in_its_folder_and_overwrites_nothing() {
    let file = ([(CONTENT_DISPOSITION, "attachment; filename=\"../report.txt\"")], "new");
    let site = Site::router(Router::new().route("/", get(Html("<a href=/file>Get</a>"))).route("/file", get(file)));
    let run = || {
        attempts(
            "await page.goto(input);
            const [download] = await Promise.all([page.waitForEvent('download'), page.click('a')]);
            const saved = [];
            for (const path of ['out/copy.txt', 'out/old.txt', 'out/../escaped.txt'])
                saved.push(await attempt(() => download.saveAs(path)));
            const path = await download.path();
            return { saved, path, content: await readFile(path, 'utf8') };",
        )
        .input(site.url("/"))
        .allow(&site)
        .file("out/old.txt", "old")
    };

    let with_out = run().args(["--out", "out"]).finish();
    let (result, out) = (with_out.value(), with_out.folder().canonicalize().unwrap().join("out"));
    assert_eq!((&result["saved"][0], &result["content"]), (&json!("ok"), &json!("new")));
    assert_has(&result["saved"][1], "exists");
    assert_has(&result["saved"][2], "denied");
    assert_eq!(std::path::Path::new(result["path"].as_str().unwrap()).parent().unwrap(), out);
    assert_eq!(["copy.txt", "old.txt"].map(|name| fs::read_to_string(out.join(name)).unwrap()), ["new", "old"]);

    let without = run().finish();
    let result = without.value();
    assert_has(&result["saved"][0], "to allow it: --out out");
    assert_eq!(result["content"], "new");
    assert!(!fs::exists(result["path"].as_str().unwrap()).unwrap());
    assert_eq!(fs::read_dir(without.folder().join("out")).unwrap().count(), 1);
}

#[test]
fn writing_and_logging_stop_at_their_limits() {
    let run = attempts("for (let i = 0; ; i++) await writeFile(`out/${i}`, 'x'.repeat(400));");
    let run = run.args(["--out", "out", "--max-files", "1KiB"]).finish();
    run.assert_status(4).assert_stderr("--max-files");
    assert_eq!(fs::read_dir(run.folder().join("out")).unwrap().count(), 2);

    let run =
        attempts("await writeFile('out/a/b/c/d/empty', '');").args(["--out", "out", "--max-files", "1KiB"]).finish();
    run.assert_status(4).assert_stderr("--max-files");
    assert_eq!(fs::read_dir(run.folder().join("out")).unwrap().count(), 0, "folders count too");

    let run = attempts("await readFile('deep/'.repeat(100_000));").args(["--dir", "."]).finish();
    run.assert_status(4).assert_stderr("over 32 levels deep");

    let run = attempts("for (;;) console.log('');").args(["--max-log", "1KiB"]).finish();
    assert!(run.assert_status(4).assert_stderr("--max-log").stderr.len() < 2048);
}
