//! Reads a `Set-Cookie` header as RFC 6265, section 5, has a browser do.

use std::time::{SystemTime, UNIX_EPOCH};

use url::{Host, Url};

use crate::command::Cookie;

/// A time that has passed. Zero and less would mean a session cookie.
const EXPIRED: f64 = 1.0;
/// Browsers keep no cookie for longer than 400 days.
const MAX_AGE: f64 = 400.0 * 86_400.0;
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The cookie that `url` may set with `header`.
pub(super) fn parse(header: &str, url: &Url) -> Option<Cookie> {
    let mut parts = header.split(';');
    let (name, value) = parts.next()?.split_once('=')?;
    let host = url.host_str()?;
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    let mut cookie = Cookie {
        name: name.trim().into(),
        value: value.trim().into(),
        domain: host.into(),
        path: folder.unwrap_or("/").into(),
        ..Cookie::default()
    };
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let (mut by_date, mut by_age) = (None, None);
    for attribute in parts {
        let (name, value) = attribute.split_once('=').unwrap_or((attribute, ""));
        let value = value.trim();
        match name.trim().to_ascii_lowercase().as_str() {
            "expires" => by_date = parse_date(value).or(by_date),
            "max-age" => by_age = value.parse::<i64>().ok().map(|age| if age > 0 { now + age as f64 } else { EXPIRED }),
            "domain" if !value.is_empty() => {
                let domain = format!(".{}", value.trim_start_matches('.').to_ascii_lowercase());
                match url.host()? {
                    Host::Domain(_) if format!(".{host}").ends_with(&domain) => cookie.domain = domain,
                    _ if domain[1..] == *host => {}
                    _ => return None,
                }
            }
            "path" if value.starts_with('/') => cookie.path = value.into(),
            "secure" => cookie.secure = true,
            "httponly" => cookie.http_only = true,
            "samesite" => cookie.same_site = same_site(value),
            _ => {}
        }
    }
    cookie.expires = by_age.or(by_date).map(|time| time.clamp(EXPIRED, now + MAX_AGE));
    Some(cookie)
}

/// The browser's spelling of a `SameSite` value.
pub(super) fn same_site(value: &str) -> Option<String> {
    ["Strict", "Lax", "None"].into_iter().find(|known| known.eq_ignore_ascii_case(value.trim())).map(String::from)
}

/// Seconds since 1970, from a date in any of the forms that servers send.
fn parse_date(text: &str) -> Option<f64> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(|character: char| !character.is_ascii_alphanumeric() && character != ':') {
        let numbers: Vec<i64> = token.split(':').map_while(|part| part.parse::<u16>().ok().map(i64::from)).collect();
        match numbers[..] {
            [hours, minutes, seconds] => time = time.or(Some(hours * 3600 + minutes * 60 + seconds)),
            [number] if day.is_none() && token.len() <= 2 => day = Some(number),
            [number] => year = year.or(Some(number)),
            _ => month = month.or(MONTHS.iter().position(|name| token.to_ascii_lowercase().starts_with(name))),
        }
    }
    let year = match year? {
        short @ 0..70 => short + 2000,
        short @ 70..100 => short + 1900,
        full => full,
    };
    // Counting years from March puts the leap day last.
    let (year, month) = if month? < 2 { (year - 1, month? as i64 + 10) } else { (year, month? as i64 - 2) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day? - 719_469;
    Some((days * 86_400 + time?) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url() -> Url {
        "https://app.example.com/a/b".parse().unwrap()
    }

    #[test]
    fn dates_are_read_in_all_three_forms() {
        for date in ["Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"] {
            assert_eq!(parse_date(date), Some(784_111_777.0), "{date}");
        }
        assert_eq!(parse_date("Thu, 01 Jan 1970 00:00:00 GMT"), Some(0.0));
        assert_eq!(parse_date("tomorrow"), None);
    }

    #[test]
    fn attributes_and_their_defaults() {
        let plain = parse("id=a=b", &url()).unwrap();
        assert_eq!(
            (&*plain.value, &*plain.domain, &*plain.path, plain.expires),
            ("a=b", "app.example.com", "/a", None)
        );
        let full = parse("id=1; Domain=Example.com; PATH=/; Secure; samesite=lax; Max-Age=0", &url()).unwrap();
        assert_eq!((&*full.domain, &*full.path, full.secure, full.expires), (".example.com", "/", true, Some(EXPIRED)));
    }

    #[test]
    fn no_header_sets_a_cookie_for_another_site() {
        let pieces =
            ["a=1", ";", "=", " ", "Domain=", ".", "example.com", "ample.com", "é", "Expires=", "Jan", "99", "1:2:3"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let rest: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let cookie = parse(&format!("a=1;{rest}"), &url());
            assert!(
                cookie.is_none_or(|cookie| ["app.example.com", ".example.com"].contains(&&*cookie.domain)),
                "{rest}"
            );
        }
    }
}
