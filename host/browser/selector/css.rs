//! Splits CSS at its combinators and takes out Playwright's pseudo-classes. The browser judges the rest.

use super::cursor::{Cursor, Parsed};
use super::deeper;
use super::step::{Complex, Compound, Pattern, Pseudo, Step};

pub(super) fn parse(cursor: &mut Cursor, depth: usize) -> Parsed<Step> {
    let start = *cursor;
    let list = list(cursor, depth)?;
    let native = is_native(&list, false).then(|| cursor.since(start).trim().to_owned());
    Ok(Step::Css { list, native })
}

/// Whether the browser reads `list` as we do. Only a `relative` one, in `:has()`, may start with a combinator.
fn is_native(list: &[Complex], relative: bool) -> bool {
    list.iter().flatten().all(|compound| {
        compound.pseudos.iter().all(|pseudo| match pseudo {
            Pseudo::Scope => relative && compound.css.is_empty(),
            // Inside `:has()`, the browser would let these look above the subject, and refuses another `:has()`.
            Pseudo::Is { list } | Pseudo::Not { list } => !relative && is_native(list, false),
            Pseudo::Has { list } => !relative && is_native(list, true),
            _ => false,
        })
    })
}

fn list(cursor: &mut Cursor, depth: usize) -> Parsed<Vec<Complex>> {
    let mut list = vec![complex(cursor, depth)?];
    // A number after a comma is the last argument of `:nth-match()`.
    while cursor.eat(",") && !cursor.rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
        list.push(complex(cursor, depth)?);
    }
    Ok(list)
}

fn complex(cursor: &mut Cursor, depth: usize) -> Parsed<Complex> {
    let mut compounds = Vec::new();
    loop {
        cursor.skip_space();
        if cursor.at_part_end() || matches!(cursor.peek(), Some(',' | ')')) {
            return if compounds.is_empty() { Err(cursor.expected("a CSS selector")) } else { Ok(compounds) };
        }
        let combinator = cursor.peek().filter(|c| ">+~".contains(*c));
        if combinator.is_some() {
            cursor.advance();
            cursor.skip_space();
            if compounds.is_empty() {
                compounds.push(Compound { combinator: ' ', css: String::new(), pseudos: vec![Pseudo::Scope] });
            }
        }
        if compounds.len() == super::MAX_COMPOUNDS {
            return Err(format!("it has more than {} combinators in a row", super::MAX_COMPOUNDS));
        }
        compounds.push(compound(cursor, combinator.unwrap_or(' '), depth)?);
    }
}

fn compound(cursor: &mut Cursor, combinator: char, depth: usize) -> Parsed<Compound> {
    let mut css = String::new();
    let mut pseudos = Vec::new();
    loop {
        let start = *cursor;
        match cursor.peek() {
            Some('[') => skip_group(cursor, '[', ']')?,
            Some('*') => drop(cursor.advance()),
            Some('.' | '#') => {
                cursor.advance();
                name(cursor)?;
            }
            Some(':') => {
                cursor.advance();
                if let Some(pseudo) = pseudo(cursor, depth)? {
                    pseudos.push(pseudo);
                    continue;
                }
            }
            Some(c) if is_in_name(c) || c == '\\' => drop(name(cursor)?),
            _ => break,
        }
        css.push_str(cursor.since(start));
    }
    if css.is_empty() {
        if pseudos.is_empty() {
            return Err(cursor.expected("a CSS selector"));
        }
        css.push('*');
    }
    Ok(Compound { combinator, css, pseudos })
}

/// Consumes a pseudo-class. Gives none for one that is the browser's.
fn pseudo(cursor: &mut Cursor, depth: usize) -> Parsed<Option<Pseudo>> {
    let name = name(cursor)?.to_ascii_lowercase();
    let arguments = *cursor;
    let has_arguments = cursor.eat("(");
    let pseudo = match (name.as_str(), has_arguments) {
        ("scope", false) => Pseudo::Scope,
        ("visible", false) => Pseudo::Visible,
        (_, false) => return Ok(None),
        ("is" | "where", _) => Pseudo::Is { list: list(cursor, deeper(depth)?)? },
        ("not", _) => Pseudo::Not { list: list(cursor, deeper(depth)?)? },
        ("has", _) => Pseudo::Has { list: list(cursor, deeper(depth)?)? },
        ("has-text", _) => Pseudo::HasText { pattern: Pattern::Contains { text: string(cursor)? } },
        ("text", _) => Pseudo::Text { pattern: Pattern::Contains { text: string(cursor)? } },
        ("text-is", _) => Pseudo::Text { pattern: Pattern::Quoted { text: string(cursor)? } },
        ("text-matches", _) => {
            let source = string(cursor)?;
            let flags = if cursor.eat(",") { string(cursor)? } else { String::new() };
            Pseudo::Text { pattern: Pattern::Regex { source, flags } }
        }
        ("nth-match", _) => {
            let list = list(cursor, deeper(depth)?)?;
            cursor.skip_space();
            let position = cursor.take_while(|c| c.is_ascii_digit()).parse().ok().filter(|position| *position > 0);
            Pseudo::NthMatch { list, position: position.ok_or(":nth-match() ends with a position, from 1")? }
        }
        ("left-of" | "right-of" | "above" | "below" | "near" | "light", _) => {
            return Err(format!(":{name}() is not offered"));
        }
        _ => {
            *cursor = arguments;
            skip_group(cursor, '(', ')')?;
            return Ok(None);
        }
    };
    if has_arguments {
        cursor.expect(")")?;
    }
    Ok(Some(pseudo))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_' || !c.is_ascii()
}

/// Consumes an identifier, and gives it still escaped.
fn name<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    let start = *cursor;
    cursor.take_while(is_in_name);
    while cursor.eat("\\") {
        escaped(cursor);
        cursor.take_while(is_in_name);
    }
    Some(cursor.since(start)).filter(|name| !name.is_empty()).ok_or_else(|| cursor.expected("a name"))
}

/// Consumes what follows a backslash: a character, or its code in up to six hex digits and an optional space.
fn escaped(cursor: &mut Cursor) -> Option<char> {
    let length = cursor.rest.bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
    let (digits, rest) = cursor.rest.split_at(length);
    let Ok(code) = u32::from_str_radix(digits, 16) else { return cursor.advance() };
    cursor.rest = rest;
    cursor.eat(" ");
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// Consumes a CSS string and the space around it.
fn string(cursor: &mut Cursor) -> Parsed<String> {
    cursor.skip_space();
    let mut content = Cursor { rest: cursor.quoted()? };
    cursor.skip_space();
    Ok(std::iter::from_fn(|| if content.eat("\\") { escaped(&mut content) } else { content.advance() }).collect())
}

fn skip_group(cursor: &mut Cursor, open: char, close: char) -> Parsed<()> {
    let mut unclosed = 0;
    loop {
        if cursor.at_quote() {
            cursor.quoted()?;
            continue;
        }
        match cursor.advance().ok_or_else(|| format!("`{open}` is never closed"))? {
            '\\' => drop(cursor.advance()),
            c if c == open => unclosed += 1,
            c if c == close && unclosed == 1 => return Ok(()),
            c if c == close => unclosed -= 1,
            _ => {}
        }
    }
}
