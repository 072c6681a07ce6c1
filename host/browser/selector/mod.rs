//! Parses selectors into the steps that `page/query.ts` follows. `docs/selectors.md` has the grammar.

mod css;
mod cursor;
mod role;
mod step;
#[cfg(test)]
mod tests;

use cursor::{Cursor, Parsed};
use serde_json::{Value, json};
use step::{Pattern, Step};

use crate::command::{Error, Id, Result};

const MAX_BYTES: usize = 64 * 1024;
const MAX_NESTING: usize = 16;
const MAX_COMPOUNDS: usize = 256;
/// How much of a bad selector its error repeats, in characters.
const SHOWN: usize = 200;

/// A selector, split where it enters frames.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Selector {
    pub start: Start,
    /// The steps for each document. There is at least one hop, and each but the last picks an iframe.
    /// An empty one means the root itself.
    pub hops: Vec<Value>,
}

/// The root of a selector's first hop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    Main,
    Frame(Id),
    Ref(u32),
}

impl Selector {
    pub fn parse(source: &str) -> Result<Self> {
        if source.len() > MAX_BYTES {
            return Err(Error::invalid(format!(
                "a selector of {} bytes is over the limit of {MAX_BYTES}",
                source.len()
            )));
        }
        let path = Path::parse(source, 0).map_err(|cause| {
            let shown: String = source.chars().take(SHOWN).collect();
            let cut = if shown.len() < source.len() { "…" } else { "" };
            Error::invalid(format!("invalid selector `{}{cut}`: {cause}", shown.replace(char::is_control, " ")))
        })?;
        let hops = path.frames.iter().chain([&path.steps]).map(|steps| json!(steps)).collect();
        Ok(Self { start: path.start, hops })
    }
}

/// A selector as far as it has been parsed.
struct Path {
    start: Start,
    /// The steps that led to each frame that was entered.
    frames: Vec<Vec<Step>>,
    steps: Vec<Step>,
}

impl Path {
    fn parse(source: &str, depth: usize) -> Parsed<Self> {
        let mut path = Self { start: Start::Main, frames: Vec::new(), steps: Vec::new() };
        let mut cursor = Cursor { rest: source.trim_start() };
        if cursor.rest.is_empty() {
            return Ok(path);
        }
        match start(&mut cursor)? {
            Some(start) => path.start = start,
            None => path.add_part(&mut cursor, depth)?,
        }
        while !cursor.rest.trim_start().is_empty() {
            cursor.expect(">>")?;
            path.add_part(&mut cursor, depth)?;
        }
        Ok(path)
    }

    fn add_part(&mut self, cursor: &mut Cursor, depth: usize) -> Parsed<()> {
        cursor.skip_space();
        let mut ahead = *cursor;
        if ahead.eat("enter-frame") && ahead.at_part_end() {
            *cursor = ahead;
            self.frames.push(std::mem::take(&mut self.steps));
            return Ok(());
        }
        let step = match engine(cursor).unwrap_or_else(|| implied_engine(*cursor)) {
            "css" => css::parse(cursor, depth)?,
            "xpath" => Step::Xpath { path: xpath(cursor)? },
            "role" => Step::Role(role::parse(cursor)?),
            "text" => Step::Text { pattern: pattern(cursor)? },
            "label" => Step::Label { pattern: pattern(cursor)? },
            "placeholder" => Step::Attribute { name: "placeholder", pattern: pattern(cursor)? },
            "alt" => Step::Attribute { name: "alt", pattern: pattern(cursor)? },
            "title" => Step::Attribute { name: "title", pattern: pattern(cursor)? },
            "testid" => Step::Attribute { name: "data-testid", pattern: pattern(cursor)? },
            "id" => attribute_equal_to("id", cursor)?,
            "data-testid" => attribute_equal_to("data-testid", cursor)?,
            "data-test-id" => attribute_equal_to("data-test-id", cursor)?,
            "data-test" => attribute_equal_to("data-test", cursor)?,
            "nth" => Step::Nth { index: cursor.bare().parse().map_err(|_| "nth= takes a whole number")? },
            "visible" => Step::Visible { wanted: cursor.bare().parse().map_err(|_| "visible= takes true or false")? },
            "has-text" => Step::HasText { pattern: pattern(cursor)?, wanted: true },
            "has-not-text" => Step::HasText { pattern: pattern(cursor)?, wanted: false },
            "has" => Step::Has { steps: self.inner(cursor, depth)?, wanted: true },
            "has-not" => Step::Has { steps: self.inner(cursor, depth)?, wanted: false },
            "and" => Step::And { steps: self.inner(cursor, depth)? },
            "or" => Step::Or { steps: self.inner(cursor, depth)? },
            name @ ("ref" | "frame") => return Err(format!("{name}= can only be the first part")),
            name => return Err(format!("there is no {name}= selector")),
        };
        self.steps.push(step);
        Ok(())
    }

    /// Parses a quoted selector. It runs in this one's document, so it may repeat the way there, but go nowhere else.
    fn inner(&self, cursor: &mut Cursor, depth: usize) -> Parsed<Vec<Step>> {
        let inner = Self::parse(&cursor.string()?, deeper(depth)?)?;
        let stays = inner.start == Start::Main && inner.frames.is_empty();
        if !stays && (inner.start != self.start || inner.frames != self.frames) {
            return Err("an inner selector cannot have a frame or ref of its own".to_owned());
        }
        Ok(inner.steps)
    }
}

fn deeper(depth: usize) -> Parsed<usize> {
    if depth < MAX_NESTING { Ok(depth + 1) } else { Err(format!("it is nested more than {MAX_NESTING} deep")) }
}

/// Consumes `ref=e12` or `frame=3`, if that comes next.
fn start(cursor: &mut Cursor) -> Parsed<Option<Start>> {
    let mut ahead = *cursor;
    let start = match engine(&mut ahead) {
        Some("ref") => {
            let number = ahead.bare().strip_prefix('e').and_then(|digits| digits.parse().ok());
            Start::Ref(number.ok_or("a ref looks like e12, and comes from a snapshot")?)
        }
        Some("frame") => Start::Frame(ahead.bare().parse().map_err(|_| "frame= takes a frame's id")?),
        _ => return Ok(None),
    };
    *cursor = ahead;
    Ok(Some(start))
}

/// Consumes `name=`, if that comes next.
fn engine<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let mut ahead = *cursor;
    let name = ahead.take_while(|c| c.is_ascii_alphanumeric() || "-_:*".contains(c));
    ahead.skip_space();
    if name.is_empty() || !ahead.eat("=") {
        return None;
    }
    ahead.skip_space();
    *cursor = ahead;
    Some(name)
}

fn implied_engine(cursor: Cursor) -> &'static str {
    if cursor.at_quote() {
        "text"
    } else if cursor.rest.starts_with("..") || cursor.rest.trim_start_matches('(').starts_with("//") {
        "xpath"
    } else {
        "css"
    }
}

fn pattern(cursor: &mut Cursor) -> Parsed<Pattern> {
    if let Some((source, flags)) = cursor.regex(Cursor::at_part_end) {
        return Ok(Pattern::Regex { source, flags });
    }
    let mut ahead = *cursor;
    if let Ok(text) = ahead.string() {
        let pattern = if ahead.eat("i") {
            Pattern::Contains { text }
        } else if ahead.eat("s") {
            Pattern::Exact { text }
        } else {
            Pattern::Quoted { text }
        };
        if ahead.at_part_end() {
            *cursor = ahead;
            return Ok(pattern);
        }
    }
    match cursor.bare() {
        "" => Err(cursor.expected("a text")),
        text => Ok(Pattern::Contains { text: text.to_owned() }),
    }
}

fn attribute_equal_to(name: &'static str, cursor: &mut Cursor) -> Parsed<Step> {
    let text = if cursor.at_quote() { cursor.string()? } else { cursor.bare().to_owned() };
    Ok(Step::Attribute { name, pattern: Pattern::Exact { text } })
}

fn xpath(cursor: &mut Cursor) -> Parsed<String> {
    let start = *cursor;
    // XPath strings have no escapes.
    let mut open_quote = None;
    while open_quote.is_some() || !cursor.rest.is_empty() && !cursor.rest.starts_with(">>") {
        match cursor.advance().ok_or("a quote is never closed")? {
            c if open_quote == Some(c) => open_quote = None,
            c @ ('"' | '\'') => open_quote = open_quote.or(Some(c)),
            _ => {}
        }
    }
    match cursor.since(start).trim() {
        "" => Err(cursor.expected("an XPath")),
        path => Ok(path.to_owned()),
    }
}
