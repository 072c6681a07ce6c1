//! Playwright's URL globs: `*` stops at a slash, `**` does not, `{a,b}` picks one, `\` escapes.

use super::{Error, Result};

/// A compiled URL glob. Matching takes linear time.
#[derive(Debug, Clone)]
pub(crate) struct Glob(regex::Regex);

impl Glob {
    pub fn new(glob: &str) -> Result<Self> {
        let mut pattern = String::from("^");
        let mut in_group = false;
        let mut chars = glob.chars().peekable();
        while let Some(next) = chars.next() {
            match next {
                '*' if chars.next_if_eq(&'*').is_some() => {
                    let whole_segments = pattern.ends_with('/') && chars.next_if_eq(&'/').is_some();
                    pattern.push_str(if whole_segments { "(?:.*/)?" } else { ".*" });
                }
                '*' => pattern.push_str("[^/]*"),
                '{' | '}' => {
                    in_group = next == '{';
                    pattern.push_str(if in_group { "(?:" } else { ")" });
                }
                ',' if in_group => pattern.push('|'),
                _ => {
                    let literal = if next == '\\' { chars.next().unwrap_or(next) } else { next };
                    pattern.push_str(&regex::escape(literal.encode_utf8(&mut [0; 4])));
                }
            }
        }
        pattern.push('$');
        let compiled = regex::Regex::new(&pattern);
        compiled
            .map(Self)
            .map_err(|_| Error::invalid(format!("the URL pattern {glob:?} has unmatched braces or is too long")))
    }

    pub fn matches(&self, url: &str) -> bool {
        // `https://example.com` names the same page as `https://example.com/`.
        let bare_origin = url.strip_suffix('/').filter(|rest| rest.matches('/').count() == 2);
        self.0.is_match(url) || bare_origin.is_some_and(|origin| self.0.is_match(origin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_in_playwright() {
        for (glob, url, matches) in [
            ("**/api/**", "http://a.test/api/items/1", true),
            ("**/*.{png,jpg}", "http://a.test/x/y.jpg", true),
            ("**/*.{png,jpg}", "http://a.test/x/y.gif", false),
            ("http://a.test/*", "http://a.test/x/y", false),
            ("http://a.test/**/y", "http://a.test/y", true),
            ("http://a.test/?q=1", "http://a.test/?q=1", true),
            ("http://a.test/?q=1", "http://a.test/xq=1", false),
            ("http://a.test", "http://a.test/", true),
            ("**/a\\*", "http://a.test/ab", false),
        ] {
            assert_eq!(Glob::new(glob).unwrap().matches(url), matches, "{glob} on {url}");
        }
        assert!(Glob::new("**/{a").is_err());
    }
}
