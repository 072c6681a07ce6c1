//! All that the program says on stderr, and the prompt that asks the user.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use crate::policy::printable;
use crate::unix::stdin;
use crate::{Answer, Approver, Question, async_trait};

/// Long enough for a person to see that the question they were answering is gone.
const PAUSE_AFTER_WITHDRAWAL: Duration = Duration::from_millis(1500);

/// What was printed while a question was open. It waits, so that no script can paint over the question.
static HELD: Mutex<Option<String>> = Mutex::new(None);

/// Prints `text` and a line feed to stderr, with its control characters escaped.
pub fn print(text: &str) {
    let line = printable(text) + "\n";
    match &mut *HELD.lock() {
        Some(held) => held.push_str(&line),
        None => write(&line),
    }
}

fn write(text: &str) {
    // With stderr closed there is nowhere left to complain.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Asks the person at the terminal.
pub struct Prompt(());

impl Prompt {
    /// None if nobody is there to see a question and answer it.
    pub fn if_attended() -> Option<Self> {
        (io::stdin().is_terminal() && io::stderr().is_terminal()).then_some(Self(()))
    }
}

#[async_trait]
impl Approver for Prompt {
    async fn approve(&self, question: &Question) -> Answer {
        static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let _turn = ONE_AT_A_TIME.lock().await;
        let mut floor = Floor::take().await;
        let always = question.site.as_ref().map_or("always".into(), |site| format!("always for {site}"));
        let answer = loop {
            // Keys that were typed before the question appeared do not answer it.
            if stdin::discard_typed().is_err() {
                break Answer::No;
            }
            write(&format!("\ntabwarden: the script wants to\n  {}\n", question.action));
            write(&format!("Allow it? [y] once, [a] {always}, [n] no: "));
            match stdin::read_line().await.unwrap_or_default().trim().to_lowercase().as_str() {
                "y" | "yes" | "o" | "once" => break Answer::Once,
                "a" | "always" => break Answer::Always,
                "n" | "no" | "" => break Answer::No,
                _ => {}
            }
        };
        floor.answered = true;
        answer
    }
}

/// A question's hold on the terminal.
struct Floor {
    answered: bool,
}

/// Whether the last question was cancelled before it was answered.
static WITHDRAWN: AtomicBool = AtomicBool::new(false);

impl Floor {
    async fn take() -> Self {
        if WITHDRAWN.load(Ordering::Relaxed) {
            tokio::time::sleep(PAUSE_AFTER_WITHDRAWAL).await;
        }
        *HELD.lock() = Some(String::new());
        Self { answered: false }
    }
}

impl Drop for Floor {
    fn drop(&mut self) {
        WITHDRAWN.store(!self.answered, Ordering::Relaxed);
        let mut held = HELD.lock();
        if !self.answered {
            write("(withdrawn)\n");
        }
        write(&held.take().unwrap_or_default());
    }
}
