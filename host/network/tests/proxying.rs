//! Direct connections.

use std::io;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::internet::PUBLIC;
use super::{Bench, assert_echoes, assert_error};
use crate::command::Code;
use crate::network::Reach;
use crate::network::proxy::{MAX_CONNECTIONS, MAX_FAILURES};

#[tokio::test]
async fn carries_every_byte_both_ways_past_a_half_close() {
    let bench = Bench::new(Reach::Public).await;
    bench.internet.name("shop.test", &[PUBLIC]);
    bench.internet.echo(PUBLIC, 443).await;
    let (mut from, mut to) = bench.connect("shop.test", 443).await.unwrap().into_split();
    let (mut sent, mut received) = (vec![0; 4 << 20], Vec::new());
    fastrand::Rng::with_seed(4).fill(&mut sent);
    let sending = async { to.write_all(&sent).await.and(to.shutdown().await) };
    tokio::try_join!(sending, from.read_to_end(&mut received)).unwrap();
    assert!(received == sent);
}

#[tokio::test]
async fn a_denied_name_is_never_looked_up() {
    let bench = Bench::new(Reach::Private).await;
    for spelling in ["denied.test", "DENIED.test."] {
        assert_error(&bench.refusal(spelling, 80).await, Code::Denied, "by the rules");
    }
    assert!(bench.internet.lookups.lock().is_empty());
    assert_eq!(*bench.grants.blocked.lock(), ["denied.test:80"; 2]);
}

#[tokio::test]
async fn a_public_grant_reaches_no_private_address() {
    let bench = Bench::new(Reach::Public).await;
    for ip in ["127.0.0.1", "0.0.0.0", "10.0.0.1", "100.64.0.1", "::1", "::ffff:192.168.0.1", "64:ff9b::a00:1"] {
        bench.internet.name("shop.test", &[ip]);
        assert_error(&bench.refusal("shop.test", 80).await, Code::Denied, "--allow-private shop.test");
    }
    for spelling in ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "[::ffff:7f00:1]"] {
        assert_error(&bench.refusal(spelling, 80).await, Code::Denied, "--allow 127.0.0.1:80");
    }
    assert!(bench.internet.dialled.lock().is_empty());
    assert_eq!(bench.grants.blocked.lock().len(), 12);
}

#[tokio::test]
async fn no_grant_reaches_a_link_local_address() {
    let bench = Bench::new(Reach::Private).await;
    bench.internet.name("shop.test", &["169.254.1.1", "fe80::1"]);
    for host in ["shop.test", "169.254.1.1", "[64:ff9b::a9fe:101]"] {
        assert_error(&bench.refusal(host, 80).await, Code::Denied, "no flag allows it");
    }
    assert!(bench.internet.dialled.lock().is_empty());
}

#[tokio::test]
async fn a_name_that_changes_its_address_is_judged_each_time() {
    let bench = Bench::new(Reach::Public).await;
    bench.internet.echo(PUBLIC, 80).await;
    bench.internet.echo("10.0.0.1", 80).await;
    bench.internet.name("shop.test", &[PUBLIC]);
    assert_echoes(&mut bench.connect("shop.test", 80).await.unwrap()).await;
    bench.internet.name("shop.test", &["10.0.0.1"]);
    assert_error(&bench.refusal("shop.test", 80).await, Code::Denied, "resolves to 10.0.0.1");
    bench.internet.name("shop.test", &["10.0.0.1", PUBLIC]);
    assert_echoes(&mut bench.connect("shop.test", 80).await.unwrap()).await;

    assert_eq!(bench.failure("shop.test", 80), None);
    assert_eq!(*bench.internet.dialled.lock(), ["11.0.0.1:80"; 2]);
    assert_eq!(bench.internet.lookups.lock().len(), 3, "one lookup serves both the check and the connection");
}

#[tokio::test]
async fn localhost_is_loopback_whatever_the_resolver_says() {
    let bench = Bench::new(Reach::Private).await;
    bench.internet.name("app.localhost", &[PUBLIC]);
    bench.internet.echo("::1", 80).await;
    assert_echoes(&mut bench.connect("app.localhost", 80).await.unwrap()).await;
    assert_eq!(*bench.internet.dialled.lock(), ["127.0.0.1:80", "[::1]:80"]);
    assert!(bench.internet.lookups.lock().is_empty());
}

#[tokio::test]
async fn a_silent_address_family_does_not_hold_up_the_other() {
    let bench = Bench::new(Reach::Public).await;
    bench.internet.name("shop.test", &["2a00::1", "2a00::2", PUBLIC]);
    bench.internet.swallow("2a00::1", 80);
    bench.internet.echo(PUBLIC, 80).await;
    assert_echoes(&mut bench.connect("shop.test", 80).await.unwrap()).await;
    assert_eq!(bench.internet.dialled.lock()[..2], ["[2a00::1]:80", "11.0.0.1:80"]);
}

#[tokio::test]
async fn own_ports_are_refused_under_any_grant() {
    let bench = Bench::new(Reach::Private).await;
    let other = bench.network.proxy(bench.grants.clone()).await.unwrap();
    bench.network.reserve_port(10049);
    bench.internet.name("shop.test", &["::ffff:127.0.0.1"]);
    for port in [bench.proxy.address().port(), other.address().port(), 10049] {
        for host in ["127.0.0.1", "localhost", "0.0.0.0", "shop.test"] {
            assert_error(&bench.refusal(host, port).await, Code::Denied, "tabwarden's own");
        }
    }
    assert_error(&bench.refusal("127.0.0.2", 10049).await, Code::Denied, "tabwarden's own");
    assert!(bench.internet.dialled.lock().is_empty());

    bench.internet.echo(PUBLIC, 10049).await;
    assert_echoes(&mut bench.connect(PUBLIC, 10049).await.unwrap()).await;
}

#[tokio::test]
async fn the_real_cause_of_recent_failures_is_kept() {
    let bench = Bench::new(Reach::Public).await;
    assert_error(&bench.refusal("nowhere.test", 80).await, Code::Network, "no such name");
    assert_error(&bench.refusal(PUBLIC, 80).await, Code::Network, "refused");
    for number in 1..MAX_FAILURES {
        bench.refusal(&format!("{number}.test"), 80).await;
    }
    assert!(bench.failure("nowhere.test", 80).is_none() && bench.failure(PUBLIC, 80).is_some());
    assert!(bench.grants.blocked.lock().is_empty());
}

#[tokio::test]
async fn a_reset_is_passed_on_as_a_reset() {
    let bench = Bench::new(Reach::Public).await;
    let reset = async |mut stream: TcpStream| stream.read_u8().await.and_then(|_| stream.set_zero_linger());
    bench.internet.serve(PUBLIC, 80, reset).await;
    let mut stream = bench.connect(PUBLIC, 80).await.unwrap();
    stream.write_u8(1).await.unwrap();
    assert_eq!(stream.read_u8().await.unwrap_err().kind(), io::ErrorKind::ConnectionReset);
}

#[tokio::test]
async fn dropping_the_proxy_cuts_its_connections_and_frees_its_port() {
    let bench = Bench::new(Reach::Public).await;
    bench.internet.echo(PUBLIC, 80).await;
    let mut stream = bench.connect(PUBLIC, 80).await.unwrap();
    drop(bench.proxy);
    assert!(stream.read_u8().await.is_err());
    assert!(bench.network.own.lock().proxies.is_empty());
}

#[tokio::test]
async fn connections_past_the_limit_wait_their_turn() {
    // Both ends of each connection are in this process, which is more than the usual allowance.
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.current.max(Some(4096)), ..limit }).unwrap();
    let bench = Bench::new(Reach::Public).await;
    bench.internet.echo(PUBLIC, 80).await;
    let mut idle = Vec::new();
    for _ in 0..MAX_CONNECTIONS {
        idle.push(TcpStream::connect(bench.proxy.address()).await.unwrap());
    }
    let mut next = Box::pin(bench.connect(PUBLIC, 80));
    assert!(timeout(Duration::from_millis(100), &mut next).await.is_err());
    idle.pop();
    assert_echoes(&mut next.await.unwrap()).await;
}
