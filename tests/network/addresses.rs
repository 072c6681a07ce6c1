//! Names and addresses, as a real browser spells them to the proxy.

use serde_json::{Value, json};

use crate::support::{Run, Site};

/// Opens each URL, and gives its heading or the error.
fn open_each(urls: impl Into<Value>) -> Run {
    Run::body(
        "const results = [];
         for (const url of input) {
           results.push(await page.goto(url).then(() => page.innerText('h1'), (error) => error.message));
         }
         return results;",
    )
    .input(urls)
}

#[test]
fn no_spelling_gets_past_a_denial() {
    let denied = Site::at("127.0.0.2").pages(&[("/", "<h1>Denied</h1>")]);
    let spellings = ["127.0.0.2", "2130706434", "0x7f.2", "0177.0.0.2", "127.2", "127.0.0.2.", "[::ffff:127.0.0.2]"];
    let urls = spellings.map(|host| format!("http://{host}:{}/", denied.port()));
    let images: String = urls.iter().map(|url| format!("<img src='{url}'>")).collect();
    let site = Site::pages(&[("/", &format!("<h1>Loaded</h1>{images}"))]);

    let run = open_each([&[site.url("/")][..], &urls].concat()).args(["--allow-all", "--deny", "127.0.0.2"]);
    let results = run.finish().value();
    assert_eq!(results[0], "Loaded");
    for result in &results.as_array().unwrap()[1..] {
        assert!(result.as_str().unwrap().contains("--deny 127.0.0.2"), "{result}");
    }
    denied.assert_untouched();
}

#[test]
fn a_literal_or_localhost_covers_itself_on_its_port_alone() {
    let [granted, other] = [(); 2].map(|()| Site::pages(&[("/", "<h1>Four</h1>")]));
    let second = Site::at("127.0.0.2").pages(&[("/", "<h1>Two</h1>")]);
    let on_localhost = |site: &Site| format!("http://localhost:{}/", site.port());
    let run = open_each([on_localhost(&granted), second.url("/"), on_localhost(&other), other.url("/")]);
    let results = run.args(["--allow", &format!("localhost:{}", granted.port())]).allow(&second).finish().value();
    assert_eq!(results.as_array().unwrap()[..2], [json!("Four"), json!("Two")]);
    for result in &results.as_array().unwrap()[2..] {
        assert!(result.as_str().unwrap().contains("to allow it: --allow"), "{result}");
    }
    other.assert_untouched();
}

#[test]
fn a_failed_connection_names_its_real_cause() {
    // A socket that is bound and not listening refuses connections, and keeps its port from other tests.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let urls = [format!("http://{}/", closed.local_addr().unwrap()), "http://nowhere.invalid/".into()];
    let results = open_each(urls).arg("--allow-all").finish().value();
    assert!(results[0].as_str().unwrap().contains("refused"), "{results}");
    assert!(results[1].as_str().unwrap().contains("no such name"), "{results}");
}
