//! Requests that the host sends itself.

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::internet::PUBLIC;
use super::{Bench, assert_error};
use crate::command::{Code, Fetched, Outcome, Result};
use crate::network::forward::read_head;
use crate::network::{Reach, send};

/// A bench whose `shop.test` answers with a redirect that holds the request's head, or for `/drop`, with nothing.
async fn shop() -> Bench {
    let bench = Bench::new(Reach::Public).await;
    bench.internet.name("shop.test", &[PUBLIC]);
    let answer = async |mut stream: TcpStream| {
        let head = read_head(&mut stream).await?;
        if !head.starts_with(b"GET /drop") {
            stream.write_all(b"HTTP/1.1 302 Found\r\nLocation: /b\r\nSet-Cookie: a\r\nSet-Cookie: b\r\n\r\n").await?;
            stream.write_all(&head).await?;
        }
        Ok(())
    };
    bench.internet.serve(PUBLIC, 80, answer).await;
    bench
}

async fn get(bench: &Bench, url: &str, headers: &[(&str, &str)], max_bytes: u64) -> Result<Fetched> {
    let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    send(bench.proxy.address(), &url.parse().unwrap(), "GET", &headers, None, max_bytes).await
}

#[tokio::test]
async fn one_hop_is_sent_with_true_framing() {
    let headers = [("X-Token", "7"), ("Content-Length", "9"), ("Host", "shop.test")];
    let fetched = get(&shop().await, "http://shop.test/a", &headers, 999).await.unwrap();
    assert_eq!((fetched.status, fetched.status_text.as_str()), (302, "Found"));
    assert_eq!(fetched.headers.iter().filter(|(name, _)| name == "set-cookie").count(), 2);
    let head = String::from_utf8(fetched.body.0).unwrap();
    assert!(head.starts_with("GET /a ") && head.contains("x-token: 7") && !head.contains("content-length"), "{head}");
}

#[tokio::test]
async fn failures_say_how_far_the_request_got() {
    let bench = shop().await;
    for (url, code, outcome) in [
        ("http://denied.test/", Code::Network, Outcome::NotStarted),
        ("http://shop.test/drop", Code::Network, Outcome::Unknown),
        ("http://shop.test/long", Code::Limit, Outcome::Completed),
        ("ftp://shop.test/", Code::Invalid, Outcome::NotStarted),
    ] {
        let error = get(&bench, url, &[], 10).await.unwrap_err();
        assert_eq!((error.code, error.outcome), (code, outcome), "{url}: {error}");
    }
    assert_eq!(*bench.grants.blocked.lock(), ["denied.test:80"]);
}

#[tokio::test]
async fn headers_cannot_name_another_site_or_add_lines() {
    let bench = shop().await;
    for (header, cause) in [(("Host", "denied.test"), "own host"), (("A", "b\r\nHost: denied.test"), "character")] {
        assert_error(&get(&bench, "http://shop.test/", &[header], 999).await.unwrap_err(), Code::Invalid, cause);
    }
    assert!(bench.internet.dialled.lock().is_empty());
}
