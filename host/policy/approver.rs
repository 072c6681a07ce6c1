//! Asking a person.

use async_trait::async_trait;

use super::Site;
use crate::command::Effect;

/// Decides what the policy leaves to the user. A session asks one question at a time, and its clocks stop meanwhile.
///
/// ```
/// use tabwarden::command::Effect;
/// use tabwarden::{Answer, Approver, Question, async_trait};
///
/// struct LookOnly;
///
/// #[async_trait]
/// impl Approver for LookOnly {
///     async fn approve(&self, question: &Question) -> Answer {
///         if question.effect == Effect::Navigate { Answer::Once } else { Answer::No }
///     }
/// }
/// ```
#[async_trait]
pub trait Approver: Send + Sync {
    /// Answers one question. The future is dropped if the action is cancelled first.
    async fn approve(&self, question: &Question) -> Answer;
}

/// An action that waits for approval.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Question {
    /// What will happen and where, on one line with no control characters:
    /// `click button "Pay $40" on shop.example.com`.
    pub action: String,
    /// The kind of action.
    pub effect: Effect,
    /// What [`Answer::Always`] would allow. Opening and closing tabs has no site.
    pub site: Option<Site>,
}

/// What the user decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// This action may go ahead. A page that it opens can be read.
    Once,
    /// The site may be opened, read and sent input for the rest of the session.
    Always,
    /// The action is denied.
    No,
}

/// Escapes what could move a terminal's cursor, or hide or reorder text. Line feeds and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let invisible = matches!(character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        if invisible || (character.is_control() && !matches!(character, '\n' | '\t')) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
