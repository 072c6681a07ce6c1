//! Keys and typed text, for an element or for whatever has focus.

use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType, InsertTextParams};
use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::json;

use super::Aim;
use super::keys::Key;

use super::turn::{Ack, Landing, Turn, hold, irreversible};
use crate::browser::job::{Job, Try};
use crate::browser::world::{Document, ElementId};
use crate::command::{Id, KeyInput, Result};

/// The element that has focus.
#[derive(Deserialize)]
struct Holder {
    frame: Option<ElementId>,
    secret: bool,
}

impl Turn<'_> {
    pub fn modifiers(&self) -> i64 {
        self.hands.keys.iter().fold(0, |bits, key| bits | key.modifier_bit())
    }

    fn key_event(&self, kind: DispatchKeyEventType, key: Key) -> DispatchKeyEventParams {
        let definition = key.under(self.modifiers());
        DispatchKeyEventParams {
            modifiers: Some(self.modifiers()),
            key: Some(definition.key.into()),
            code: Some(definition.code.into()),
            windows_virtual_key_code: Some(definition.key_code),
            location: Some(key.location()).filter(|location| *location < 3),
            is_keypad: Some(key.location() == 3),
            ..DispatchKeyEventParams::new(kind)
        }
    }

    pub fn key_down(&mut self, key: Key) -> Ack {
        let repeats = self.hands.keys.contains(&key);
        self.hands.keys.extend((!repeats).then_some(key));
        let text = key.text(self.modifiers()).map(str::to_owned);
        let kind = if text.is_some() { DispatchKeyEventType::KeyDown } else { DispatchKeyEventType::RawKeyDown };
        let commands = key.editing_command(self.modifiers()).map(|command| vec![command.to_owned()]);
        let event = self.key_event(kind, key);
        self.link
            .call_as(DispatchKeyEventParams {
                unmodified_text: text.clone(),
                text,
                commands,
                auto_repeat: Some(repeats),
                ..event
            })
            .boxed()
    }

    fn key_up(&mut self, key: Key) -> Ack {
        self.hands.keys.retain(|held| *held != key);
        self.link.call_as(self.key_event(DispatchKeyEventType::KeyUp, key)).boxed()
    }

    pub fn let_go_of_keys(&mut self) -> Vec<Ack> {
        let pressed = self.hands.keys.get(self.kept.1..).unwrap_or_default().to_vec();
        pressed.into_iter().rev().map(|key| self.key_up(key)).collect()
    }

    pub fn insert(&self, text: &str) -> Ack {
        self.link.call_as(InsertTextParams::new(text)).boxed()
    }

    /// Presses `keys` in order, and releases them in reverse.
    pub async fn strike(&mut self, keys: &[Key], delay: f64) -> Result<()> {
        let mut acks: Vec<Ack> = keys.iter().map(|key| self.key_down(*key)).collect();
        hold(delay).await;
        acks.extend(keys.iter().rev().map(|key| self.key_up(*key)));
        self.delivered(acks).await
    }

    /// Refuses keys that, with those held already, would copy, cut or paste without the grant.
    fn allow_keys(&self, keys: &[Key]) -> Result<()> {
        let modifiers = keys.iter().fold(self.modifiers(), |bits, key| bits | key.modifier_bit());
        if keys.iter().any(|key| key.uses_clipboard(modifiers)) { self.job.driver.gate.clipboard() } else { Ok(()) }
    }
}

impl Job<'_> {
    pub(in crate::browser) async fn keyboard(&self, tab: Id, input: &KeyInput) -> Result<()> {
        let key = match input {
            KeyInput::Press { key, delay } => return self.press(tab, None, key, *delay).await,
            KeyInput::Type { text, delay } => return self.type_text(tab, None, text, *delay).await,
            KeyInput::Down { key } | KeyInput::Up { key } => Some(Key::named(key)?),
            KeyInput::Insert { .. } => None,
        };
        self.retry(|| async {
            let (document, mut turn) = self.begin_keys(tab, None, "keys").await?;
            turn.allow_keys(key.filter(|_| matches!(input, KeyInput::Down { .. })).as_slice())?;
            self.proceed(&document.site)?;
            let ack = match (input, key) {
                (KeyInput::Down { .. }, Some(key)) => turn.key_down(key),
                (_, Some(key)) => turn.key_up(key),
                (KeyInput::Insert { text }, _) => turn.insert(text),
                _ => return Ok(()),
            };
            turn.delivered(vec![ack]).await?;
            turn.judge(&document, false).await?;
            turn.kept.1 = turn.hands.keys.len();
            turn.finish(&document, true).await
        })
        .await
    }

    /// Takes the turn, and arms the guard for keys to the element, or else to whatever has focus.
    async fn begin_keys(&self, tab: Id, aim: Option<&Aim>, gesture: &str) -> Try<(Document, Turn<'_>)> {
        let Some(aim) = aim else {
            let mut turn = self.take_turn(tab).await?;
            return Ok((self.follow_focus(&mut turn).await?, turn));
        };
        let (place, mut turn) = self.begin(aim).await?;
        let holder = place.document.call("prepareKeys", json!([place.spec, gesture])).await?;
        if self.note_holder(&mut turn, &place.document, holder).await?.is_some() {
            return Ok((self.follow_focus(&mut turn).await?, turn));
        }
        Ok((place.document, turn))
    }

    /// Takes note of what has focus in a document that was just armed. Gives the child frame, if it is one.
    async fn note_holder(&self, turn: &mut Turn<'_>, document: &Document, holder: Holder) -> Result<Option<Id>> {
        turn.armed(document);
        if holder.secret {
            self.permit.conceal();
        }
        let Some(owner) = holder.frame else { return Ok(None) };
        self.child_in(document, owner).await
    }

    /// Finds the document that has focus, clears the input for its site, and arms its guard.
    async fn follow_focus(&self, turn: &mut Turn<'_>) -> Try<Document> {
        let main = self.driver.state.lock().tab(turn.tab)?.main().id;
        let mut document = self.document(turn.tab, main).await?;
        loop {
            let holder = document.call("keysAnywhere", json!([])).await?;
            let Some(child) = self.note_holder(turn, &document, holder).await? else { break };
            document = self.document(turn.tab, child).await?;
        }
        self.refuse_error_page(&document)?;
        self.clear(&document.site, None).await?;
        Ok(document)
    }

    pub(super) async fn press(&self, tab: Id, aim: Option<&Aim>, chord: &str, delay: f64) -> Result<()> {
        let keys = Key::chord(chord)?;
        self.retry(|| async {
            let (document, mut turn) = self.begin_keys(tab, aim, "keys").await?;
            turn.allow_keys(&keys)?;
            self.proceed(&document.site)?;
            turn.strike(&keys, delay).await?;
            // An open drop-down list takes keys before the page does.
            turn.judge(&document, false).await?;
            turn.finish(&document, true).await
        })
        .await
    }

    pub(super) async fn type_text(&self, tab: Id, aim: Option<&Aim>, text: &str, delay: f64) -> Result<()> {
        // Past a tab or a line break, focus may rightly be somewhere else.
        let runs: Vec<&str> = text.split_inclusive(['\t', '\n', '\r']).collect();
        self.retry(|| async {
            let (mut document, mut turn) = self.begin_keys(tab, aim, "text").await?;
            // The whole text goes on record now, before it is known which fields its later runs will reach.
            if runs.len() > 1 && document.call("mayHoldPassword", json!([])).await? {
                self.permit.conceal();
            }
            for (index, run) in runs.iter().enumerate() {
                if index == 0 {
                    self.type_run(&mut turn, &document, run, delay).await?;
                    continue;
                }
                document = self.follow_focus(&mut turn).await.map_err(irreversible)?;
                self.type_run(&mut turn, &document, run, delay).await.map_err(irreversible)?;
            }
            turn.finish(&document, true).await
        })
        .await
    }

    async fn type_run(&self, turn: &mut Turn<'_>, document: &Document, text: &str, delay: f64) -> Try<()> {
        turn.allow_keys(&text.chars().filter_map(Key::typing).collect::<Vec<_>>())?;
        self.proceed(&document.site)?;
        for character in text.chars() {
            // Each key is waited for, so that the page's timers run between keys as they do for a person.
            match Key::typing(character) {
                Some(key) => turn.strike(&[key], delay).await?,
                None => {
                    hold(delay).await;
                    turn.delivered(vec![turn.insert(character.encode_utf8(&mut [0; 4]))]).await?;
                }
            }
            if turn.landing().is_some_and(|landing| landing != Landing::Landed) {
                break;
            }
        }
        turn.judge(document, false).await
    }
}
