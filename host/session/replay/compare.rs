//! Whether a command is the one in a trace, from which secrets have been struck.

use serde_json::Value;

use crate::session::redact::REDACTED;

/// Reading a float back from JSON can change its last digit.
const FLOAT_TOLERANCE: f64 = 1e-12;

/// `[redacted]` stands for any text. All else must be the same.
pub(super) fn agrees(asked: &Value, recorded: &Value) -> bool {
    match (asked, recorded) {
        (_, Value::String(recorded)) if recorded == REDACTED => true,
        (Value::String(asked), Value::String(recorded)) => fits(asked, recorded),
        (Value::Array(asked), Value::Array(recorded)) => {
            asked.len() == recorded.len() && asked.iter().zip(recorded).all(|(asked, recorded)| agrees(asked, recorded))
        }
        (Value::Object(asked), Value::Object(recorded)) => {
            asked.len() == recorded.len()
                && asked.iter().all(|(key, asked)| recorded.get(key).is_some_and(|recorded| agrees(asked, recorded)))
        }
        (Value::Number(asked), Value::Number(recorded)) if asked.is_f64() && recorded.is_f64() => {
            let pair = asked.as_f64().zip(recorded.as_f64());
            pair.is_some_and(|(asked, recorded)| (asked - recorded).abs() <= recorded.abs() * FLOAT_TOLERANCE)
        }
        _ => asked == recorded,
    }
}

fn fits(text: &str, pattern: &str) -> bool {
    let pieces: Vec<_> = pattern.split(REDACTED).collect();
    let [first, between @ .., last] = &pieces[..] else { return text == pattern };
    let Some(rest) = text.strip_prefix(first) else { return false };
    let rest = between.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_fits_itself_with_any_secret_struck_and_nothing_else_changed() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut word = |length| (0..length).map(|_| random.char('x'..='z')).collect::<String>();
            let (text, secret) = (format!("<{}>", word(20)), word(2));
            let pattern = text.replace(&secret, REDACTED);
            assert!(fits(&text, &pattern), "{text} {pattern}");
            assert!(!fits(&format!("{text}!"), &pattern) && !fits(&text[1..], &pattern), "{text} {pattern}");
        }
        assert!(!fits("aba", "ab[redacted]ba"));
    }
}
