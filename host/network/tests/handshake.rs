//! The SOCKS5 handshake, on bytes in memory.

use std::io;

use super::socks_request;
use crate::network::address::{Endpoint, parse_host};
use crate::network::socks::handshake;

/// Gives the result and what was sent back.
async fn shake(input: &[u8]) -> (io::Result<Endpoint>, Vec<u8>) {
    let mut client = tokio::io::join(input, Vec::new());
    (handshake(&mut client).await, client.into_inner().1)
}

#[tokio::test]
async fn reads_each_kind_of_address() {
    let ipv4 = vec![5, 2, 2, 0, 5, 1, 0, 1, 10, 0, 0, 1, 1, 187];
    let ipv6 = [&[5, 1, 0, 5, 1, 0, 4][..], &[0; 15], &[1, 0, 80]].concat();
    for (input, expected) in [(ipv4, "10.0.0.1:443"), (ipv6, "[::1]:80"), (socks_request("::1", 8), "[::1]:8")] {
        let (endpoint, sent) = shake(&input).await;
        assert_eq!((endpoint.unwrap().to_string(), sent), (expected.into(), vec![5, 0]));
    }
}

#[tokio::test]
async fn refuses_udp_listening_logins_and_other_protocols() {
    for command in [2, 3] {
        let (endpoint, sent) = shake(&[5, 1, 0, 5, command, 0, 1, 10, 0, 0, 1, 0, 80]).await;
        assert!(endpoint.is_err());
        assert_eq!(sent[3], 7);
    }
    assert_eq!(shake(&[5, 1, 2]).await.1, [5, 0xff]);
    let (endpoint, sent) = shake(b"GET / HTTP/1.1\r\n\r\n").await;
    assert!(endpoint.is_err() && sent.is_empty());
}

#[tokio::test]
async fn mangled_handshakes_fail_or_give_a_clean_host() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let host = random.choice(["shop.example.com", "0x7f.1", "::ffff:10.0.0.1", "a%2e.", "bücher.de"]).unwrap();
        let mut input = socks_request(host, random.u16(..));
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..input.len());
            match random.u8(..8) {
                0 => input.truncate(at + 1),
                1 => input.insert(at, random.u8(..)),
                2..5 => input[at] = random.choice(*b"\0\x01\x03\x04\x05\r\n .:%[]/@").unwrap(),
                _ => input[at] = random.u8(..),
            }
        }
        if let (Ok(Endpoint { host, .. }), _) = shake(&input).await {
            accepted += 1;
            let text = host.to_string();
            assert!(text.bytes().all(|byte| byte.is_ascii_graphic() && !b"/@%#?".contains(&byte)), "{input:?}");
            assert_eq!(parse_host(&text), Some(host), "{input:?}");
        }
    }
    assert!(accepted > 1_000, "only {accepted} inputs got past the framing");
}
