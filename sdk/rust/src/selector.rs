//! Spells selectors. A script's text only ever appears quoted, so it stays text.

use std::fmt;

use crate::Locator;

/// Text to look for. A plain string matches any text that holds it, in any letter case; see also [`exact`].
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    text: &'a str,
    exact: bool,
}

/// Matches this whole text alone, in this letter case.
pub fn exact(text: &str) -> Text<'_> {
    Text { text, exact: true }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Text<'a> {
    fn from(text: &'a T) -> Self {
        Self { text: text.as_ref(), exact: false }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", quote(self.text), if self.exact { 's' } else { 'i' })
    }
}

pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Finds elements, in a page or inside other elements.
pub trait Find {
    /// By CSS, or any other selector.
    fn locator(&self, selector: &str) -> Locator;

    /// By ARIA role and accessible name. An empty name matches any.
    fn get_by_role<'a>(&self, role: &'static str, name: impl Into<Text<'a>>) -> Locator {
        self.locator(&match name.into() {
            Text { text, exact: true } => format!("role={role}[name={}]", quote(text)),
            Text { text: "", .. } => format!("role={role}"),
            Text { text, .. } => format!("role={role}[name*={} i]", quote(text)),
        })
    }

    /// By the text that they show.
    fn get_by_text<'a>(&self, text: impl Into<Text<'a>>) -> Locator {
        self.locator(&format!("text={}", text.into()))
    }

    /// By their label.
    fn get_by_label<'a>(&self, text: impl Into<Text<'a>>) -> Locator {
        self.locator(&format!("label={}", text.into()))
    }

    /// By their placeholder.
    fn get_by_placeholder<'a>(&self, text: impl Into<Text<'a>>) -> Locator {
        self.locator(&format!("placeholder={}", text.into()))
    }

    /// By their `data-testid`.
    fn get_by_test_id(&self, id: &str) -> Locator {
        self.locator(&format!("testid={}", exact(id)))
    }
}
