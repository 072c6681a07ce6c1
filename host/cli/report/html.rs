//! Markup in which nothing but a literal can be a tag.

use std::fmt::{self, Display};

use crate::policy::printable;

/// Trusted markup. It comes from [`html!`], whose arguments must be markup too.
#[derive(Default)]
pub struct Html(pub(super) String);

/// As `format!`, with `{}` alone, and each argument escaped unless it is [`Html`].
macro_rules! html {
    ($template:literal $(, $part:expr)* $(,)?) => {
        // `concat!` keeps `format!` from capturing a variable, which would not be escaped.
        Html(format!(concat!($template) $(, Html::from($part))*))
    };
}
pub(super) use html;

impl From<&str> for Html {
    fn from(text: &str) -> Self {
        let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
        Self(escapes.iter().fold(printable(text), |text, (character, escape)| text.replace(*character, escape)))
    }
}

impl From<String> for Html {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Option<Html>> for Html {
    fn from(markup: Option<Html>) -> Self {
        markup.unwrap_or_default()
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<Parts: IntoIterator<Item = Html>>(parts: Parts) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl Display for Html {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
