//! Key names and chords, as Playwright spells them, on a US keyboard.

use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT};

use crate::command::{Error, Result};

pub(super) const ALT: i64 = 1;
pub(super) const CONTROL: i64 = 2;
pub(super) const META: i64 = 4;
pub(super) const SHIFT: i64 = 8;

/// The modifier of shortcuts such as select-all.
const SHORTCUT: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };

/// The key table has these two on the number pad alone.
static ASTERISK: KeyDefinition = KeyDefinition { key: "*", key_code: 56, code: "Digit8", text: None };
static PLUS: KeyDefinition = KeyDefinition { key: "+", key_code: 187, code: "Equal", text: None };
static LAYOUT: [KeyDefinition; 244] = USKEYBOARD_LAYOUT;

#[derive(Debug, Clone, Copy)]
pub(super) struct Key(&'static KeyDefinition);

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.0.code == other.0.code
    }
}

fn definitions() -> impl DoubleEndedIterator<Item = &'static KeyDefinition> {
    LAYOUT.iter().filter(|key| !key.code.starts_with("Numpad")).chain([&ASTERISK, &PLUS])
}

impl Key {
    /// The key with this name (`a`, `Enter`) or this code (`KeyA`).
    pub fn named(name: &str) -> Result<Self> {
        let wanted = match name {
            "ControlOrMeta" => SHORTCUT,
            "\n" | "\r" | "NumpadEnter" => "Enter",
            "\t" => "Tab",
            other => other,
        };
        let found =
            definitions().find(|key| key.key == wanted).or_else(|| LAYOUT.iter().find(|key| key.code == wanted));
        found.map(Self).ok_or_else(|| {
            let error = Error::invalid(format!("unknown key {name:.40?}"));
            let alias = if wanted.eq_ignore_ascii_case("ctrl") { "Control" } else { wanted };
            match definitions().find(|key| key.key.eq_ignore_ascii_case(alias)) {
                Some(near) => error.note(format_args!("did you mean {:?}?", near.key)),
                None => error.note("keys are named like a, A, Enter, ArrowLeft, F5 or KeyA"),
            }
        })
    }

    /// The key that types `character`, if the keyboard has one.
    pub fn typing(character: char) -> Option<Self> {
        Self::named(character.encode_utf8(&mut [0; 4])).ok()
    }

    pub fn modifier(name: &str) -> Result<Self> {
        let not_one = || Error::invalid(format!("{name:.40?} is not Alt, Control, ControlOrMeta, Meta or Shift"));
        Self::named(name).ok().filter(|key| key.modifier_bit() != 0).ok_or_else(not_one)
    }

    /// The keys of a chord such as `Control+Shift+T` or `Control++`, in the order that they go down.
    pub fn chord(chord: &str) -> Result<Vec<Self>> {
        let (mut keys, mut rest) = (Vec::new(), chord);
        // A plus that starts a name is the key itself.
        while let Some((at, _)) = rest.char_indices().skip(1).find(|(_, character)| *character == '+') {
            keys.push(Self::named(&rest[..at])?);
            rest = &rest[at + 1..];
            if keys.len() > 8 {
                return Err(Error::invalid("a chord has too many keys"));
            }
        }
        keys.push(Self::named(rest)?);
        Ok(keys)
    }

    pub fn modifier_bit(self) -> i64 {
        match self.0.key {
            "Alt" => ALT,
            "Control" => CONTROL,
            "Meta" => META,
            "Shift" => SHIFT,
            _ => 0,
        }
    }

    /// The key as it is under `modifiers`.
    pub fn under(self, modifiers: i64) -> &'static KeyDefinition {
        let shifted = || definitions().rfind(|key| key.code == self.0.code);
        if modifiers & SHIFT != 0 && self.0.key.len() == 1 { shifted().unwrap_or(self.0) } else { self.0 }
    }

    /// The text that the key types under `modifiers`.
    pub fn text(self, modifiers: i64) -> Option<&'static str> {
        let key = self.under(modifiers);
        key.text.or((key.key.len() == 1).then_some(key.key)).filter(|_| modifiers & !SHIFT == 0)
    }

    /// 1 or 2 for the left or right of a pair, and 3 for the number pad.
    pub fn location(self) -> i64 {
        match self.0.code {
            code if code.starts_with("Numpad") => 3,
            code if self.modifier_bit() != 0 => 1 + i64::from(code.ends_with("Right")),
            _ => 0,
        }
    }

    pub fn uses_clipboard(self, modifiers: i64) -> bool {
        let key = self.0;
        (modifiers & (CONTROL | META) != 0 && (["KeyC", "KeyV", "KeyX"].contains(&key.code) || key.key == "Insert"))
            || (modifiers & SHIFT != 0 && ["Insert", "Delete"].contains(&key.key))
    }

    /// On macOS the system turns shortcuts into editing commands, so the browser must be told them.
    pub fn editing_command(self, modifiers: i64) -> Option<&'static str> {
        match (self.0.code, modifiers) {
            _ if !cfg!(target_os = "macos") => None,
            ("KeyA", META) => Some("selectAll"),
            ("KeyC", META) => Some("copy"),
            ("KeyV", META) => Some("paste"),
            ("KeyX", META) => Some("cut"),
            ("KeyZ", META) => Some("undo"),
            ("KeyZ", held) if held == META | SHIFT => Some("redo"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(chord: &str) -> Vec<&'static str> {
        Key::chord(chord).unwrap().into_iter().map(|key| key.under(0).key).collect()
    }

    #[test]
    fn chords_split_at_pluses_that_are_not_keys() {
        assert_eq!(names("Control+Shift+KeyT"), ["Control", "Shift", "t"]);
        assert_eq!(names("Control++"), ["Control", "+"]);
        assert_eq!(names("+"), ["+"]);
        assert_eq!(names("Space"), [" "]);
        assert!(Key::chord("Ctrl+a").unwrap_err().message.contains("\"Control\""));
        assert!(Key::chord("a+").is_err() && Key::chord("").is_err());
    }

    #[test]
    fn every_printable_character_types_itself() {
        for character in ' '..='~' {
            assert_eq!(Key::typing(character).unwrap().text(0), Some(character.to_string().as_str()));
        }
        for (plain, shifted) in "a1=/8'".chars().zip(["A", "!", "+", "?", "*", "\""]) {
            assert_eq!(Key::typing(plain).unwrap().text(SHIFT), Some(shifted));
        }
        assert_eq!(Key::typing('a').unwrap().text(CONTROL), None);
    }

    #[test]
    fn any_chord_parses_to_its_keys_or_fails() {
        let mut random = fastrand::Rng::with_seed(7);
        let known = ["Control", "Shift", "+", "a", "Z", "Enter", "F5", "~"];
        for _ in 0..2000 {
            let keys: Vec<_> = (0..random.usize(1..6)).map(|_| known[random.usize(..known.len())]).collect();
            assert_eq!(names(&keys.join("+")), keys);
            let noise: String =
                (0..random.usize(..8)).map(|_| random.choice(['+', 'é', 'a', '😀', '\n']).unwrap()).collect();
            assert!(Key::chord(&noise).is_err() || !noise.contains(['é', '😀']));
        }
    }
}
