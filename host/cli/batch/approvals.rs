//! One person's answers, for all the rows of a batch.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::progress;
use crate::cli::terminal::Prompt;
use crate::{Answer, Approver, Question, Site, async_trait};

/// Asks one question at a time, and lets "always" hold for every row. Clones share the answers.
#[derive(Clone)]
pub struct Approvals(Arc<Mutex<Desk>>);

struct Desk {
    prompt: Prompt,
    always: Vec<Option<Site>>,
}

impl Approvals {
    pub fn new(prompt: Prompt) -> Self {
        Self(Arc::new(Mutex::new(Desk { prompt, always: Vec::new() })))
    }
}

#[async_trait]
impl Approver for Approvals {
    async fn approve(&self, question: &Question) -> Answer {
        let mut desk = self.0.lock().await;
        if desk.always.contains(&question.site) {
            return Answer::Always;
        }
        let _hidden = progress::hide();
        let answer = desk.prompt.approve(question).await;
        if answer == Answer::Always {
            desk.always.push(question.site.clone());
        }
        answer
    }
}
