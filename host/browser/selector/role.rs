//! Parses `button[name="Save"][pressed]`.

use serde_json::Value;

use super::cursor::{Cursor, Parsed};
use super::step::{Comparison, RoleQuery};

const OPERATORS: [&str; 6] = ["=", "*=", "^=", "$=", "|=", "~="];

pub(super) fn parse(cursor: &mut Cursor) -> Parsed<RoleQuery> {
    let mut query = RoleQuery { role: word(cursor).to_ascii_lowercase(), ..RoleQuery::default() };
    if query.role.is_empty() {
        return Err(cursor.expected("a role"));
    }
    while cursor.eat("[") {
        match word(cursor) {
            "name" => query.name = Some(comparison(cursor)?),
            "description" => query.description = Some(comparison(cursor)?),
            "include-hidden" => query.include_hidden = state("include-hidden", cursor)? == true,
            name @ ("checked" | "pressed" | "selected" | "expanded" | "disabled" | "level") => {
                query.states.insert(name.to_owned(), state(name, cursor)?);
            }
            other => {
                return Err(format!(
                    "a role takes name, description, checked, pressed, selected, expanded, disabled, level \
                     and include-hidden, not {other:?}"
                ));
            }
        }
        cursor.expect("]")?;
        cursor.skip_space();
    }
    Ok(query)
}

/// Consumes a word and the space around it.
fn word<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    cursor.skip_space();
    let word = cursor.take_while(|c| c.is_ascii_alphanumeric() || c == '-');
    cursor.skip_space();
    word
}

/// Consumes a value, quoted or not.
fn value(cursor: &mut Cursor) -> Parsed<String> {
    cursor.skip_space();
    if cursor.at_quote() {
        return cursor.string();
    }
    match cursor.take_while(|c| c != ']' && !c.is_whitespace()) {
        "" => Err(cursor.expected("a value")),
        bare => Ok(bare.to_owned()),
    }
}

fn comparison(cursor: &mut Cursor) -> Parsed<Comparison> {
    let operator = OPERATORS.into_iter().find(|operator| cursor.eat(operator));
    let operator = operator.ok_or_else(|| cursor.expected("`=` and a value"))?;
    cursor.skip_space();
    if let Some((source, flags)) = cursor.regex(|after| after.rest.trim_start().starts_with(']')) {
        return match operator {
            "=" => Ok(Comparison::Regex { source, flags }),
            _ => Err(format!("a regular expression takes `=`, not `{operator}`")),
        };
    }
    let text = value(cursor)?;
    let ignore_case = match word(cursor) {
        "i" | "I" => true,
        "s" | "S" | "" => false,
        other => return Err(format!("expected `i`, `s` or `]` after {text:?}, found {other:?}")),
    };
    Ok(Comparison::Text { operator, text, ignore_case })
}

fn state(name: &str, cursor: &mut Cursor) -> Parsed<Value> {
    let value = if cursor.eat("=") { value(cursor)? } else { "true".to_owned() };
    match (name, value.as_str()) {
        ("level", level) => level.parse::<u32>().map(Value::from).map_err(|_| "level takes a number".to_owned()),
        (_, "true") => Ok(true.into()),
        (_, "false") => Ok(false.into()),
        ("checked" | "pressed", "mixed") => Ok("mixed".into()),
        _ => Err(format!("{name} cannot be {value:?}")),
    }
}
