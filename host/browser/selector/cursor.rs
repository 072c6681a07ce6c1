//! The tokens that every kind of selector part is made of.

/// A value, or the cause of a syntax error.
pub(super) type Parsed<T> = Result<T, String>;

/// The text that is still to be parsed. Copy it to look ahead.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Consumes `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_space();
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// The cause to give when `wanted` should have come next.
    pub fn expected(&self, wanted: &str) -> String {
        match self.peek() {
            Some(found) => format!("expected {wanted}, found {found:?}"),
            None => format!("expected {wanted} at the end"),
        }
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn skip_space(&mut self) {
        self.take_while(|c| c.is_ascii_whitespace());
    }

    /// What was consumed since this cursor was at `start`.
    pub fn since(&self, start: Self) -> &'a str {
        &start.rest[..start.rest.len() - self.rest.len()]
    }

    pub fn at_part_end(mut self) -> bool {
        self.skip_space();
        self.rest.is_empty() || self.rest.starts_with(">>")
    }

    /// Consumes the rest of the part. Quotes in it mean nothing.
    pub fn bare(&mut self) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(">>").unwrap_or(self.rest.len()));
        self.rest = rest;
        taken.trim()
    }

    pub fn at_quote(&self) -> bool {
        matches!(self.peek(), Some('"' | '\''))
    }

    /// Consumes a quoted string, and gives what is between its quotes, still escaped.
    pub fn quoted(&mut self) -> Parsed<&'a str> {
        if !self.at_quote() {
            return Err(self.expected("a quoted string"));
        }
        let quote = self.advance();
        let start = *self;
        while self.peek() != quote {
            if self.advance().ok_or("a quote is never closed")? == '\\' {
                self.advance();
            }
        }
        let content = self.since(start);
        self.advance();
        Ok(content)
    }

    /// Consumes a JSON string. In one that is not quite JSON, a backslash just protects the next character.
    pub fn string(&mut self) -> Parsed<String> {
        let start = *self;
        let mut content = self.quoted()?.chars();
        Ok(serde_json::from_str(self.since(start)).unwrap_or_else(|_| {
            std::iter::from_fn(|| content.next().and_then(|c| if c == '\\' { content.next() } else { Some(c) }))
                .collect()
        }))
    }

    /// Consumes `/source/flags`, if that comes next and `ends` holds after it.
    pub fn regex(&mut self, ends: impl Fn(Self) -> bool) -> Option<(String, String)> {
        let mut ahead = *self;
        if !ahead.eat("/") {
            return None;
        }
        let start = ahead;
        let mut in_class = false;
        loop {
            let source = ahead.since(start);
            match ahead.advance()? {
                '\\' => drop(ahead.advance()),
                '[' => in_class = true,
                ']' => in_class = false,
                '/' if !in_class => {
                    let flags = ahead.take_while(|c| "dgimsuvy".contains(c));
                    if ends(ahead) {
                        *self = ahead;
                        return Some((source.to_owned(), flags.to_owned()));
                    }
                }
                _ => {}
            }
        }
    }
}
