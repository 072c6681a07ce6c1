//! The globals and Node modules that scripts get.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, repo};

#[test]
fn globals_and_modules_give_what_they_give_in_node() {
    let script = repo("tests/guests/like-node.mjs");
    let ours = Run::path(&script).finish().value();
    let print = "console.log(JSON.stringify(await (await import(process.argv[1])).default()))";
    let node = Command::new("node")
        .args(["--input-type=module", "-e", print])
        .arg(&script)
        .envs([("TZ", "UTC"), ("LC_ALL", "en_US")])
        .output()
        .unwrap();
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let theirs: Value = serde_json::from_slice(&node.stdout).unwrap();
    for (topic, expected) in theirs.as_object().unwrap() {
        assert_eq!(&ours[topic], expected, "{topic}");
    }
}

#[test]
fn each_run_has_its_own_randomness_and_no_environment() {
    let run =
        || Run::body("return [Math.random(), crypto.randomUUID(), process.env, Date.now() > 1.7e12];").finish().value();
    let (first, second) = (run(), run());
    assert!(first[0] != second[0] && first[1] != second[1], "{first} and {second}");
    assert_eq!([&first[2], &first[3]], [&json!({}), &json!(true)]);
}

#[test]
fn the_console_goes_to_stderr_even_with_half_a_surrogate_pair() {
    let body = "console.log('%s is', 'a', { b: [1] }); console.error('😀'.slice(0, 1)); return '😀'.slice(0, 1);";
    assert_eq!(Run::body(body).finish().assert_stderr("a is { b: [ 1 ] }\n\u{fffd}\n").value(), json!("\u{fffd}"));
}

#[test]
fn files_are_read_and_written_in_granted_folders() {
    let flow = "import fs from 'node:fs/promises';
        export default async () => {
          await fs.mkdir('out/deep', { recursive: true });
          await fs.writeFile('out/deep/a.txt', await fs.readFile('in/a.txt'));
          const refused = await fs.writeFile('a.txt', '').catch((error) => error.code);
          fs.appendFile('out/deep/a.txt', '2');
          return [await fs.readFile('in/a.txt', 'utf8'), refused];
        };";
    let finished = Run::script(flow).file("in/a.txt", "é1").args(["--dir", "in", "--out", "out"]).finish();
    assert_eq!(finished.value(), json!(["é1", "denied"]));
    assert_eq!(std::fs::read_to_string(finished.folder().join("out/deep/a.txt")).unwrap(), "é12");
}

#[test]
fn what_is_not_offered_says_so() {
    for (body, message) in [
        ("(1).toLocaleString('de-DE');", "the locale de-DE is not offered"),
        ("new Intl.DateTimeFormat();", "Intl.DateTimeFormat is not offered"),
        ("await fetch('http://127.0.0.1:9/');", "use context.request"),
        ("await import('node:net');", "Cannot find module 'node:net'"),
    ] {
        Run::body(body).finish().assert_status(1).assert_stderr(message);
    }
}
