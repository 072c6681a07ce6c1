//! Spellings and ranges, as pure functions.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::Host;

use crate::network::address::{Scope, parse_host};

#[track_caller]
fn assert_scope(scope: Scope, addresses: &str) {
    for ip in addresses.split_whitespace() {
        assert_eq!(Scope::of(ip.parse().unwrap()), scope, "{ip}");
    }
}

#[test]
fn ranges_end_where_their_registries_say() {
    assert_scope(
        Scope::Public,
        "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255
         169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.1 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0
         223.255.255.255 2001:200::1 2606:4700::1 2a00::1 3fff:1000::1",
    );
    assert_scope(
        Scope::Private,
        "0.0.0.0 0.1.2.3 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.255 172.16.0.0
         172.31.255.255 192.0.0.1 192.0.2.1 192.168.0.0 192.168.255.255 198.18.0.0 198.19.255.255 198.51.100.1
         203.0.113.1 240.0.0.1 :: ::1 100::1 2001:db8::1 3fff::1 fc00::1 fdff::1 fec0::1",
    );
    assert_scope(
        Scope::Forbidden,
        "169.254.0.0 169.254.169.254 169.254.170.2 100.100.100.200 168.63.129.16 192.0.0.192 224.0.0.1
         239.255.255.250 255.255.255.255 fe80::1 febf::1 ff02::1 fd00:ec2::254 fd20:ce::254",
    );
}

#[test]
fn no_ipv6_form_is_freer_than_the_ipv4_address_it_carries() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let any = random.u16(..).to_be_bytes();
        let [a, b] = random.choice([[169, 254], [127, 0], [192, 168], any]).unwrap();
        let ip = Ipv4Addr::new(a, b, random.u8(..), random.u8(..));
        let (scope, bits) = (Scope::of(ip.into()), u128::from(ip.to_bits()));
        let scope_of = |bits: u128| Scope::of(Ipv6Addr::from_bits(bits).into());
        for routed in [0xffff << 32 | bits, 0x0064_ff9b << 96 | bits, 0x2002 << 112 | bits << 80 | 1] {
            assert_eq!(scope_of(routed), scope, "{ip}");
        }
        for local in [bits, 0xffff << 48 | bits, 0x0064_ff9b_0001 << 80 | bits, 0x2001 << 112 | (bits ^ 0xffff_ffff)] {
            assert_eq!(scope_of(local), scope.max(Scope::Private), "{ip}");
        }
    }
}

#[test]
fn every_spelling_of_an_ipv4_address_is_that_address() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1_000 {
        let ip = Ipv4Addr::from_bits(random.u32(..));
        let ([a, b, c, d], bits) = (ip.octets(), ip.to_bits());
        for spelling in [
            format!("{bits}"),
            format!("0X{bits:X}"),
            format!("0{a:o}.0{b:o}.0x{c:x}.{d}"),
            format!("{a}.{}", bits & 0xff_ffff),
            format!("{a}.{b}.{}", bits & 0xffff),
            format!("{ip}."),
            format!("{ip}.."),
            format!("{a}。{b}%2e{c}.{d}"),
            format!("::ffff:{ip}"),
            format!("[::FFFF:{:x}:{:x}]", bits >> 16, bits & 0xffff),
        ] {
            assert_eq!(parse_host(&spelling), Some(Host::Ipv4(ip)), "{spelling}");
        }
    }
}

#[test]
fn a_name_has_one_spelling() {
    for spelling in ["Bücher.Example", "xn--bcher-kva.example.", "BÜCHER。example%2E"] {
        assert_eq!(parse_host(spelling), Some(Host::Domain("xn--bcher-kva.example".into())));
    }
    for malformed in ["", ".", "a b", "a\r\nb", "a\0b", "a/b", "a@b", "a:80", "fe80::1%eth0", "1.2.3.4.5"] {
        assert_eq!(parse_host(malformed), None, "{malformed:?}");
    }
}
