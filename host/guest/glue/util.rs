use url::{Url, quirks};

use super::convert::Convert;
use crate::command::Glob;
use crate::guest::bindings::{types, util};
use crate::guest::state::Guest;

/// Chromium's own limit. A longer text would only cost the host time.
const MAX_URL_BYTES: usize = 2 << 20;

impl util::Host for Guest {
    fn parse_url(&mut self, text: String, base: Option<String>) -> wasmtime::Result<Option<util::Url>> {
        let url = match base {
            Some(base) => parse(&base, None).and_then(|base| parse(&text, Some(&base))),
            None => parse(&text, None),
        };
        Ok(url.as_ref().map(parts))
    }

    fn set_url_part(&mut self, href: String, part: String, value: String) -> wasmtime::Result<Option<util::Url>> {
        let url = parse(&href, None).filter(|_| value.len() <= MAX_URL_BYTES);
        Ok(url.and_then(|url| with_part(url, &part, &value)).as_ref().map(parts))
    }

    fn glob_matches(&mut self, glob: String, url: String) -> wasmtime::Result<Result<bool, types::Error>> {
        Ok(Glob::new(&glob).map(|glob| glob.matches(&url)).map_err(Convert::convert))
    }

    fn encode_utf8(&mut self, text: String) -> wasmtime::Result<Vec<u8>> {
        Ok(text.into_bytes())
    }

    fn decode_utf8(&mut self, bytes: Vec<u8>) -> wasmtime::Result<String> {
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn random_bytes(&mut self, length: u16) -> wasmtime::Result<Vec<u8>> {
        let mut bytes = vec![0; length.into()];
        self.random.fill_bytes(&mut bytes);
        Ok(bytes)
    }
}

fn parse(text: &str, base: Option<&Url>) -> Option<Url> {
    (text.len() <= MAX_URL_BYTES).then(|| Url::options().base_url(base).parse(text).ok())?
}

fn with_part(mut url: Url, part: &str, value: &str) -> Option<Url> {
    // On the web, a setter that fails is silent.
    match part {
        "protocol" => quirks::set_protocol(&mut url, value).unwrap_or(()),
        "username" => quirks::set_username(&mut url, value).unwrap_or(()),
        "password" => quirks::set_password(&mut url, value).unwrap_or(()),
        "host" => quirks::set_host(&mut url, value).unwrap_or(()),
        "hostname" => quirks::set_hostname(&mut url, value).unwrap_or(()),
        "port" => quirks::set_port(&mut url, value).unwrap_or(()),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        "hash" => quirks::set_hash(&mut url, value),
        _ => return None,
    }
    Some(url)
}

fn parts(url: &Url) -> util::Url {
    util::Url {
        href: quirks::href(url).into(),
        origin: quirks::origin(url),
        protocol: quirks::protocol(url).into(),
        username: quirks::username(url).into(),
        password: quirks::password(url).into(),
        host: quirks::host(url).into(),
        hostname: quirks::hostname(url).into(),
        port: quirks::port(url).into(),
        pathname: quirks::pathname(url).into(),
        search: quirks::search(url).into(),
        hash: quirks::hash(url).into(),
    }
}
