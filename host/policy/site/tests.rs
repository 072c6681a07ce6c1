use super::*;

fn covers(site: &str, url: &str) -> bool {
    site.parse::<Site>().unwrap().covers(&Endpoint::of(&url.parse().unwrap()).unwrap())
}

#[test]
fn each_form_covers_what_it_says() {
    for (site, inside, outside) in [
        ("example.com", "http://www.example.com:81", "http://shop.example.com"),
        (" EXAMPLE.com./ ", "wss://example.com.", "http://notexample.com"),
        ("example.com", "https://example.com", "https://example.com.evil.test"),
        ("example.com", "https://evil.test@example.com", "https://example.com@evil.test"),
        ("example.com:8443", "https://example.com:8443", "https://example.com"),
        ("HTTPS://example.com", "wss://example.com", "http://example.com:443"),
        ("https://example.com", "https://www.example.com", "https://example.com:8443"),
        ("*.example.com", "http://a.b.example.com", "http://aexample.com"),
        ("*.example.com", "http://example.com", "http://com"),
        ("Bücher.example", "http://xn--bcher-kva.example", "http://bucher.example"),
        ("127.0.0.1", "http://0x7f.1:9", "http://localhost"),
        ("2130706433", "http://[::ffff:127.0.0.1]", "http://127.0.0.2"),
        ("::1", "http://[0::1]:9", "http://127.0.0.1"),
        ("[::1]:9", "http://[::1]:9", "http://[::1]:10"),
        ("*:8080", "http://a.test:8080", "http://a.test"),
    ] {
        assert!(covers(site, inside), "{site} should cover {inside}");
        assert!(!covers(site, outside), "{site} should not cover {outside}");

        let pattern = format!("^(?:{})", site.parse::<Site>().unwrap().origin_pattern());
        let origin = |url: &str| Url::parse(&url.replace("wss:", "https:")).unwrap().origin().ascii_serialization();
        let matches = |url| regex::Regex::new(&pattern).unwrap().is_match(&origin(url));
        assert!(matches(inside) && !matches(outside), "{pattern}");
    }
}

#[test]
fn a_bad_site_is_refused_with_the_cause() {
    for (site, cause) in [
        ("https://Example.com/admin", "use https://example.com"),
        ("example.com?q", "use example.com"),
        ("", "no host name"),
        ("a b", "no host name"),
        (".example.com", "no host name"),
        ("a.com;b.com", "no host name"),
        ("a.*.com", "can only stand first"),
        ("*.10.0.0.1", "no subdomains"),
        ("example.com:99999", "port"),
        ("file:///etc", "scheme"),
        ("me@example.com", "user name"),
    ] {
        let message = site.parse::<Site>().unwrap_err().message;
        assert!(message.contains(cause), "{site}: {message}");
    }
}

#[test]
fn whatever_parses_prints_as_itself_and_covers_no_stranger() {
    let pieces =
        ["a", "B", "www", "é", ".", ".", "*", "*.", ":", "80", "1", "/", "https://", "[", "]", "::", "%2e", " ", "。"];
    let stranger = Endpoint::of(&"https://stranger.test".parse().unwrap()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let Ok(site) = text.parse::<Site>() else { continue };
        parsed += 1;
        assert_eq!(site.to_string().parse().as_ref(), Ok(&site), "{text:?}");
        assert!(site.host.is_none() || !site.covers(&stranger), "{text:?}");
    }
    assert!(parsed > 1000);
}

#[test]
fn a_cookie_belongs_to_the_sites_that_receive_it() {
    let site: Site = "app.example.com:8443".parse().unwrap();
    for (domain, received) in
        [("app.example.com", true), (".example.com", true), ("example.com", false), (".ample.com", false)]
    {
        assert_eq!(site.receiver_of(domain).is_some(), received, "{domain}");
    }
}
