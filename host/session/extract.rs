//! Reading a page once it has settled, and having the model fill in a schema from it.

use std::time::Duration;

use serde_json::Value;

use super::ticket::Ticket;
use super::{DEFAULT_TIMEOUT, Open, Session, wrong_reply};
use crate::command::{Code, Command, Error, Extracted, LoadState, Range, Reply, Result, Target};
use crate::model::{Chat, Extraction, Schema};

/// How long a page that has loaded may go on fetching its content. Some never stop.
const SETTLING: Duration = Duration::from_secs(3);
const LOOKS: usize = 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
const FRAMES_SHOWN: usize = 10;

impl Session {
    pub(super) async fn extract(
        &self,
        open: &Open,
        ticket: &Ticket<'_>,
        target: &Target,
        schema: Option<&Value>,
        prompt: Option<&str>,
    ) -> Result<Extracted> {
        let Some(schema) = schema else {
            return match prompt {
                Some(_) => Err(Error::invalid("a prompt needs a schema")),
                None => read_settled(open, ticket, target).await,
            };
        };
        let schema = Schema::new(schema)?;
        let extraction = Extraction { chat: Chat::new(&self.0.launcher.model, &self.0.model_calls)?, schema, prompt };
        let page = read_settled(open, ticket, target).await?;
        ticket.announce()?;
        Ok(Extracted { value: extraction.from(&page.text).await?, ..page })
    }
}

async fn read_settled(open: &Open, ticket: &Ticket<'_>, target: &Target) -> Result<Extracted> {
    let execute = async |command, timeout| open.driver.execute(&command, ticket, timeout).await;
    let reach = |state| Command::WaitForLoad { target: Target::page(target.tab), state };
    execute(reach(LoadState::Load), DEFAULT_TIMEOUT).await?;
    execute(reach(LoadState::NetworkIdle), SETTLING).await.ok();

    let mut text = String::new();
    for _ in 0..LOOKS {
        let read = Command::Markdown { target: target.clone(), range: Range::default() };
        let Reply::Excerpt(whole) = execute(read, DEFAULT_TIMEOUT).await? else { return Err(wrong_reply()) };
        text = whole.text;
        if !is_blank(&text) {
            break;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
    let Reply::Frames(frames) = open.own(Command::Frames { tab: target.tab }).await? else { return Err(wrong_reply()) };
    let (main, inner) = frames.split_first().ok_or_else(wrong_reply)?;
    if is_blank(&text) {
        let what = if target.selector.is_empty() { &main.url } else { &target.selector };
        let error = Error::new(Code::Model, format!("there is nothing to extract: {what} shows no text"));
        let frames = inner.iter().take(FRAMES_SHOWN);
        return Err(frames.fold(error, |error, frame| error.note(format!("it may be in the frame of {}", frame.url))));
    }
    Ok(Extracted { value: Value::Null, url: main.url.clone(), text })
}

/// The driver's note in the place of a frame is none of the page's text.
fn is_blank(markdown: &str) -> bool {
    markdown.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("(not shown: "))
}
