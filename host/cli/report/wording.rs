//! A trace's JSON in few words. It goes by field names, so that it also serves for commands of other versions.

use serde_json::Value;

/// Bytes of a text that stands alone, and of one inside a line.
pub const LONG: usize = 4000;
const SHORT: usize = 120;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn cut(text: &str, bytes: usize) -> String {
    let end = text.floor_char_boundary(bytes);
    match text.len() - end {
        0 => text.into(),
        left => format!("{}… ({left} more bytes)", &text[..end]),
    }
}

pub fn pretty(value: &Value) -> String {
    value.as_str().map_or_else(|| cut(&format!("{value:#}"), LONG), |text| cut(text, LONG))
}

pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1000.0),
    }
}

/// What a command does, and to what.
pub fn command(command: &Value) -> (String, String) {
    let inner = command.get("action").or(command.get("input")).unwrap_or(&Value::Null);
    let verb = inner["kind"].as_str().or(command["step"].as_str()).unwrap_or(text(&command["op"])).replace('-', " ");
    let named = [
        &command["property"],
        &command["state"],
        &command["options"]["method"],
        &command["url"],
        &command["pattern"],
        &command["path"],
        &command["target"]["selector"],
        &command["source"],
    ];
    let named = named.into_iter().map(text).filter(|word| !word.is_empty()).map(|word| cut(word, SHORT));
    let quoted = [&inner["text"], &inner["key"], &command["prompt"]].into_iter().filter_map(Value::as_str);
    (verb, named.chain(quoted.map(|words| format!("“{}”", cut(words, SHORT)))).collect::<Vec<_>>().join(" "))
}

/// The part of a reply that says most in a few characters, if any does.
pub fn gist(reply: &Value) -> String {
    let paths =
        ["/text", "/flag", "/texts", "/value", "/matches/count", "/navigated/response/status", "/fetched/status"];
    paths.iter().find_map(|path| reply.pointer(path)).map(|value| cut(&value.to_string(), SHORT)).unwrap_or_default()
}

/// Words for the events that a reader cares about.
pub fn event(line: &Value) -> Option<String> {
    let words = match text(&line["event"]) {
        "navigated" if line["main"] == true && line["url"] != "about:blank" => text(&line["url"]).into(),
        "tab-opened" if !line["opener"].is_null() => "opened a popup".into(),
        "tab-crashed" => "crashed".into(),
        "dialog" => format!("{}: {}", text(&line["dialog"]["kind"]), text(&line["dialog"]["message"])),
        "download" => format!("download: {}", text(&line["suggestedName"])),
        "console" => format!("console: {}", text(&line["text"])),
        "page-error" => format!("{}: {}", text(&line["name"]), text(&line["message"])),
        _ => return None,
    };
    Some(cut(&words, LONG))
}

/// A policy as the flags that would grant it.
pub fn flags(policy: &Value) -> Vec<String> {
    let rules = policy.as_object().into_iter().flatten();
    let flags = rules.flat_map(|(flag, value)| match value {
        Value::Bool(true) => vec![format!("--{flag}")],
        Value::String(folder) => vec![format!("--{flag} {folder}")],
        Value::Array(items) => items.iter().map(|item| format!("--{flag} {}", text(item))).collect(),
        _ => Vec::new(),
    });
    flags.collect()
}
