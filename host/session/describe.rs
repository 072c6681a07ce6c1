//! Commands in plain words, for prompts and denials.

use url::Url;

use crate::command::{Action, Button, Choice, Command, HistoryStep, KeyInput, MouseInput, RouteAnswer, Upload};
use crate::policy::Site;

const MAX_SHOWN: usize = 200;

/// Says what `command` would do at `site`. What it types is shown only with `reveal`.
pub(super) fn describe(command: &Command, site: Option<&Url>, subject: Option<&str>, reveal: bool) -> String {
    let typed = |text: &str| if reveal { quoted(text) } else { "hidden text".into() };
    let url = || site.map_or("a URL".into(), shown_url);
    let action = match command {
        Command::Navigate { .. } => return format!("open {}", url()),
        Command::Request { options, .. } => {
            let method = shortened(options.method.as_deref().unwrap_or("GET"));
            let body = options.body.as_ref().map(|body| format!(" with a body of {} bytes", body.0.len()));
            return format!("send {method} {}{}", url(), body.unwrap_or_default());
        }
        Command::History { step: HistoryStep::Back, .. } => "go back".into(),
        Command::History { step: HistoryStep::Forward, .. } => "go forward".into(),
        Command::History { step: HistoryStep::Reload, .. } => "reload the page".into(),
        Command::Act { target, action } | Command::Batch { target, action } => {
            let element = match subject {
                Some(subject) => shortened(subject),
                None if target.selector.is_empty() => "the page".into(),
                None => shortened(&target.selector),
            };
            describe_action(action, &element, typed)
        }
        Command::Keyboard { input, .. } => {
            let keys = match input {
                KeyInput::Down { key } => format!("hold down {}", typed(key)),
                KeyInput::Up { key } => format!("release {}", typed(key)),
                KeyInput::Press { key, .. } => format!("press {}", typed(key)),
                KeyInput::Type { text, .. } | KeyInput::Insert { text } => format!("type {}", typed(text)),
            };
            format!("{keys} in {}", subject.map_or("whatever has focus".into(), shortened))
        }
        Command::Mouse { input, .. } => {
            let over = subject.map(|subject| format!(" over {}", shortened(subject)));
            describe_mouse(input) + &over.unwrap_or_default()
        }
        Command::Dialog { accept: true, text, .. } => {
            let answer = text.as_deref().map(|text| format!(" with {}", typed(text)));
            format!("accept {}{}", subject.map_or("the dialog".into(), shortened), answer.unwrap_or_default())
        }
        other => plain_words(other).into(),
    };
    match site {
        Some(site) => format!("{action} on {}", place(site)),
        None => action,
    }
}

fn describe_action(action: &Action, element: &str, typed: impl Fn(&str) -> String) -> String {
    match action {
        Action::Click { options } => format!("{} {element}", click(options.button, options.click_count.unwrap_or(1))),
        Action::Hover { .. } => format!("hover over {element}"),
        Action::Check { checked: true, .. } => format!("check {element}"),
        Action::Check { checked: false, .. } => format!("uncheck {element}"),
        Action::Drag { to, .. } => format!("drag {element} onto {}", quoted(to)),
        Action::Fill { text, .. } | Action::Type { text, .. } => format!("type {} into {element}", typed(text)),
        Action::Press { key, .. } => format!("press {} in {element}", typed(key)),
        Action::Select { choices, .. } => format!("select {} in {element}", listed(choices.iter().map(choice_name))),
        Action::Upload { files } => format!("upload {} to {element}", listed(files.iter().map(upload_name))),
        Action::Focus => format!("focus {element}"),
        Action::Blur => format!("take the focus from {element}"),
        Action::SelectText => format!("select the text of {element}"),
        Action::ScrollIntoView => format!("scroll to {element}"),
        Action::Scroll { .. } => format!("scroll {element}"),
        Action::Dispatch { event, .. } => format!("dispatch a {} event to {element}", quoted(event)),
    }
}

fn describe_mouse(input: &MouseInput) -> String {
    match *input {
        MouseInput::Move { to, .. } => format!("move the mouse to {}, {}", to.x, to.y),
        MouseInput::Down { .. } => "press a mouse button".into(),
        MouseInput::Up { .. } => "release a mouse button".into(),
        MouseInput::Click { at, button, click_count, .. } => {
            format!("{} at {}, {}", click(button, click_count), at.x, at.y)
        }
        MouseInput::Wheel { .. } => "turn the mouse wheel".into(),
    }
}

fn click(button: Button, count: u8) -> String {
    let verb = match button {
        Button::Left => "click",
        Button::Right => "right-click",
        Button::Middle => "middle-click",
    };
    if count > 1 { format!("{verb} {count} times") } else { verb.into() }
}

fn plain_words(command: &Command) -> &'static str {
    match command {
        Command::NewContext { .. } => "open a context",
        Command::SelectContext { .. } => "switch to a context",
        Command::CloseContext { .. } => "close a context",
        Command::NewTab { .. } => "open a tab",
        Command::SelectTab { .. } => "switch to a tab",
        Command::CloseTab { .. } => "close a tab",
        Command::Close => "close every tab",
        Command::SetViewport { .. } => "resize a tab",
        Command::GrantPermissions { .. } => "grant permissions to pages",
        Command::Intercept { .. } => "intercept requests",
        Command::Dialog { .. } => "dismiss a dialog",
        Command::Route { answer: RouteAnswer::Fulfill { .. }, .. } => "answer a request with the script's own content",
        Command::Route { answer: RouteAnswer::Rewrite { .. }, .. } => "rewrite a request",
        Command::Route { .. } => "release a request",
        Command::Eval { .. } | Command::WaitForFunction { .. } => "run the script's own code",
        Command::AddInitScript { .. } => "add an init script",
        Command::SetContent { .. } => "replace a page's content",
        Command::Cookies { .. } | Command::StorageState { .. } => "read cookies",
        Command::AddCookies { .. } => "set cookies",
        Command::ClearCookies { .. } => "delete cookies",
        Command::Extract { schema: Some(_), .. } => "send a page to the model",
        _ => "read",
    }
}

fn choice_name(choice: &Choice) -> String {
    let name = choice.label.as_ref().or(choice.value_or_label.as_ref()).or(choice.value.as_ref());
    name.map_or_else(|| format!("option {}", choice.index.unwrap_or_default()), |name| quoted(name))
}

fn upload_name(upload: &Upload) -> String {
    match upload {
        Upload::Path(path) => quoted(&path.to_string_lossy()),
        Upload::Content { name, content, .. } => format!("{} ({} bytes)", quoted(name), content.0.len()),
    }
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let list = names.collect::<Vec<_>>().join(", ");
    if list.is_empty() { "nothing".into() } else { shortened(&list) }
}

/// The site of `url` as a person would name it.
pub(super) fn place(url: &Url) -> String {
    Site::of(url).map_or_else(|| shown_url(url), |site| site.to_string())
}

/// A URL without its login, which is secret and can pass for a host.
pub(super) fn shown_url(url: &Url) -> String {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    shortened(url.as_str())
}

fn quoted(text: &str) -> String {
    let (start, rest) = cut(text);
    format!("{start:?}{rest}")
}

fn shortened(text: &str) -> String {
    let (start, rest) = cut(text);
    format!("{start}{rest}")
}

/// Long text could push the rest of a question off the screen.
fn cut(text: &str) -> (&str, String) {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => (&text[..end], format!("… ({} more characters)", text[end..].chars().count())),
        None => (text, String::new()),
    }
}
