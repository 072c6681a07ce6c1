//! Connections through a company's proxy.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::internet::{PUBLIC, echo};
use super::{Bench, assert_echoes, assert_error};
use crate::command::Code;
use crate::network::address::{Endpoint, parse_host};
use crate::network::forward::{read_head, readdress};
use crate::network::{Reach, Upstream, send};

const URL: &str = "http://ann:p%40ss+w&rd@10.0.0.9:3128";
const LOGIN: &str = "Proxy-Authorization: Basic YW5uOnBAc3MrdyZyZA==\r\n";

type Heard = Arc<Mutex<Vec<String>>>;

/// Wants a login, tunnels to an echo on port 443 alone, and answers plain requests with their body.
async fn company_proxy(mut stream: TcpStream, heard: Heard) -> io::Result<()> {
    loop {
        let head = String::from_utf8(read_head(&mut stream).await?).unwrap();
        let request = head.split(" HTTP/").next().unwrap();
        heard.lock().push(request.into());
        if !head.contains(LOGIN) {
            return stream.write_all(b"HTTP/1.1 407 Who\r\n\r\n").await;
        } else if request.ends_with(":443") {
            stream.write_all(b"HTTP/1.0 200 Connected\r\nVia: test\r\n\r\n").await?;
            return echo(stream).await;
        } else if request.starts_with("CONNECT") {
            return stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n").await;
        }
        let mut body = [0; 4];
        stream.read_exact(&mut body).await?;
        stream.write_all(&[b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n", &body[..]].concat()).await?;
    }
}

async fn behind(url: &str, no_proxy: &str, reach: Reach) -> (Bench, Heard) {
    let bench = Bench::behind(Some(Upstream::parse(url, no_proxy).unwrap()), reach).await;
    let heard = Heard::default();
    let log = heard.clone();
    bench.internet.serve("10.0.0.9", 3128, move |stream| company_proxy(stream, log.clone())).await;
    (bench, heard)
}

#[tokio::test]
async fn tunnels_by_name_whether_or_not_we_can_resolve_it() {
    let (bench, heard) = behind(URL, "", Reach::Public).await;
    bench.internet.name("shop.test", &[PUBLIC]);
    for host in ["shop.test", "unknown.test", "2a00::1"] {
        assert_echoes(&mut bench.connect(host, 443).await.unwrap()).await;
    }
    assert_eq!(*heard.lock(), ["CONNECT shop.test:443", "CONNECT unknown.test:443", "CONNECT [2a00::1]:443"]);
}

#[tokio::test]
async fn the_rules_hold_before_the_upstream_hears_anything() {
    let (bench, heard) = behind(URL, "", Reach::Public).await;
    bench.internet.name("mixed.test", &[PUBLIC, "10.0.0.1"]);
    for host in ["denied.test", "mixed.test", "10.0.0.1", "169.254.1.1", "localhost", "wiki", "wiki.corp"] {
        assert_eq!(bench.refusal(host, 443).await.code, Code::Denied, "{host}");
    }
    assert!(heard.lock().is_empty());
}

#[tokio::test]
async fn loopback_and_listed_hosts_go_direct() {
    let (bench, heard) = behind(URL, ".shop.test", Reach::Private).await;
    bench.internet.name("www.shop.test", &[PUBLIC]);
    bench.internet.echo(PUBLIC, 443).await;
    bench.internet.echo("127.0.0.1", 443).await;
    for host in ["www.shop.test", "localhost", "127.0.0.1", "wiki"] {
        assert_echoes(&mut bench.connect(host, 443).await.unwrap()).await;
    }
    assert_eq!(*heard.lock(), ["CONNECT wiki:443"]);
}

#[tokio::test]
async fn plain_http_is_forwarded_where_tunnels_are_refused() {
    let (bench, heard) = behind(URL, "", Reach::Public).await;
    for (url, body) in [("http://shop.test/a?b", "one!"), ("http://shop.test/c", "two!")] {
        let url = url.parse().unwrap();
        let fetched = send(bench.proxy.address(), &url, "POST", &vec![], Some(body.into()), 99).await.unwrap();
        assert_eq!(fetched.body.0, body.as_bytes());
    }
    heard.lock().retain(|request| request != "CONNECT shop.test:80");
    assert_eq!(*heard.lock(), ["POST http://shop.test/a?b", "POST http://shop.test/c"]);

    let mut tls = bench.connect("shop.test", 8443).await.unwrap();
    tls.write_u8(0x16).await.unwrap();
    assert!(tls.read_u8().await.is_err());
    assert_error(&bench.failure("shop.test", 8443).unwrap(), Code::Network, "refused a tunnel, with status 403");
}

#[test]
fn a_forwarded_request_cannot_name_another_site_or_hide_a_second_request() {
    let to = Endpoint { host: parse_host("shop.test").unwrap(), port: 8080 };
    let readdressed = |head: &str| readdress(format!("{head}\r\n\r\n").as_bytes(), &to, "");
    assert_eq!(
        readdressed("PUT //other.test/ HTTP/1.1\r\nContent-Length: 3"),
        Some((b"PUT http://shop.test:8080//other.test/ HTTP/1.1\r\nContent-Length: 3\r\n\r\n".into(), 3))
    );
    for head in [
        "GET http://other.test/ HTTP/1.1",
        "GET @other.test/ HTTP/1.1",
        "CONNECT other.test:443 HTTP/1.1",
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked",
        "POST / HTTP/1.1\r\nContent-Length: 1\r\ncontent-length: 2",
        "POST / HTTP/1.1\r\nContent-Length: -1",
        "GET / HTTP/1.1\r\nUpgrade: websocket",
    ] {
        assert_eq!(readdressed(head), None, "{head}");
    }
}

#[tokio::test]
async fn failures_name_the_proxy_and_never_its_login() {
    for (url, cause) in [
        ("ann:secret@10.0.0.9:3128", "the proxy 10.0.0.9:3128 refused the login"),
        ("10.0.0.9:3128", "wants a login"),
        ("ann:secret@10.0.0.9:1", "the proxy 10.0.0.9:1 failed"),
    ] {
        let (bench, _) = behind(url, "", Reach::Public).await;
        let error = bench.refusal("shop.test", 443).await;
        assert_error(&error, Code::Network, cause);
        assert!(!format!("{error:?} {:?}", bench.network.upstream).contains("secret"));
    }
    for url in ["socks5://ann:secret@proxy", "ann:secret", "http://ann:12/secret@proxy", "http://ann:secret#@proxy"] {
        let error = Upstream::new(Some(url)).unwrap_err();
        assert_error(&error, Code::Invalid, "--proxy");
        assert!(!error.message.contains("secret"));
    }
    assert!(Upstream::new(Some("")).unwrap().is_none());
}

#[test]
fn no_proxy_takes_names_ports_and_ranges() {
    let upstream =
        Upstream::parse(URL, "A.test, *.b.test;c.test:8080 10.0.0.0/8,::2,[::3]:80,fd00::/8,<local>,").unwrap();
    let skips = |host: &str| upstream.skips(&parse_host(host).unwrap(), 80);
    for host in ["a.test", "www.a.test", "b.test", "10.9.9.9", "::2", "::3", "fd12::1"] {
        assert!(skips(host), "{host}");
    }
    for host in ["nota.test", "c.test", "11.0.0.1", "::4", "test"] {
        assert!(!skips(host), "{host}");
    }
    assert!(Upstream::parse(URL, "*").unwrap().skips(&parse_host("any.test").unwrap(), 80));
}
